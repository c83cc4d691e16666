"""Cut tidied text into words, one at a time, since what a word means depends on where it stands."""

import re
from typing import NamedTuple

from ..verdict import Unreadable
from .notation import NOTATION, Vocabulary, say, variable_tex

NUMERAL = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
WORD = re.compile(r"\w+")
MARKS = [(name, re.compile(pattern)) for name, pattern, _ in NOTATION["marks"]]
SIGNS = {sign: sign for sign in "+-*·/^_',|@"} | dict.fromkeys("([{", "(")
SIGNS |= dict.fromkeys(")]}", ")")
LONGEST_QUOTED = 40  # characters of an unknown word


class Token(NamedTuple):
    kind: str  # a word's kind, "numeral", "mark", "end", or the sign itself
    word: str  # as typed
    name: str = ""
    axes: int = 0


class Tokens:
    """A place in the text."""

    def __init__(self, text: str, known: Vocabulary) -> None:
        self.text, self.known, self.at = text, known, 0

    def peek(self) -> Token:
        start = self._start()
        rest = self.text[start:]
        if not rest:
            return Token("end", "")
        word = longest(rest, self.known)
        for name, pattern in MARKS:
            if (mark := pattern.match(rest)) and len(mark[0]) > len(word):
                return Token("," if mark[0] == "," else "mark", mark[0], name)
        if word:
            kind, name, axes = self.known[word]
            return Token(kind, word, name, axes)
        if numeral := NUMERAL.match(rest):
            return Token("numeral", numeral[0], numeral[0])
        if rest[0] in SIGNS:
            return Token(SIGNS[rest[0]], rest[0])
        raise self.unknown(start)

    def take(self) -> Token:
        token = self.peek()
        self.at = self._start() + len(token.word)
        return token

    def sees(self, pattern: str) -> re.Match[str] | None:
        """Match a pattern right here, with no space skipped."""
        return re.compile(pattern).match(self.text, self.at)

    def skip(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def unknown(self, at: int) -> Unreadable:
        """Return the complaint about the word that holds this place."""
        if not WORD.match(self.text, at):
            return Unreadable(say("unknown_character", word=self.text[at]))
        while at and self.text[at - 1].isalpha():
            at -= 1
        return unknown_name(WORD.findall(self.text[at:])[0], self.known)

    def _start(self) -> int:
        return len(self.text) - len(self.text[self.at :].lstrip())


def unknown_name(word: str, known: Vocabulary) -> Unreadable:
    names = [one.name for one in known.values() if one.kind == "variable"]
    names = [name for name in names if not (known[name].axes and f"{name}_1" in known)]
    variables = ", ".join(map(variable_tex, dict.fromkeys(names)))
    message = "unknown_name" if names else "unknown_word"
    return Unreadable(say(message, word=word[:LONGEST_QUOTED], variables=variables))


def longest(text: str, known: Vocabulary) -> str:
    """Return the longest known word that the text begins with."""
    words = [word for word in known if text.startswith(word) and known[word].kind != "split"]
    # log2(x) has base 2, but log2 alone is the logarithm of 2.
    words = [w for w in words if w.lower() not in ("log2", "log10") or text.startswith(f"{w}(")]
    return max(words, key=len, default="")
