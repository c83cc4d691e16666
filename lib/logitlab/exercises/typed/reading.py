"""Read mathematics as people type it. The text becomes a tree, and is never run."""

import re
from typing import NamedTuple

from ..verdict import Unreadable
from .notation import (
    GREEK,
    LIMITS,
    NOTATION,
    Tree,
    Vocabulary,
    Word,
    say,
    variable_name,
    vocabulary,
)
from .parser import Parser
from .scalars import written_out
from .tidying import refuse_if_long, tidy
from .tokens import longest

SUBSCRIPT = re.compile(r"_\{[A-Za-z0-9, ]+\}|_?[0-9]+|_[A-Za-z]+|")
GROUPED_DIGITS = re.compile(r"[^()]*[0-9],[0-9]")


class Line(NamedTuple):
    """A line of a derivation."""

    sides: list[tuple[str, Tree]]  # each expression, after its mark: "", "=", "<=", "let", "if"…
    remark: str  # the reader's words at the end


def read_line(text: str, known: Vocabulary) -> Line:
    """Return what a line of a derivation says, or raise Unreadable with the reason."""
    refuse_if_long(text)
    text = re.sub(NOTATION["lead_in"], "", text)
    remark = re.search(NOTATION["remark"], text)
    mathematics, words = (text[: remark.start()], text[remark.start() :]) if remark else (text, "")
    mathematics = tidy(mathematics, known)
    return Line(_sides(mathematics, known) if mathematics.strip() else [], words.strip(" ,#/"))


def read_answer(text: str, known: Vocabulary) -> list[Tree]:
    """Return the sides of `a = b = c`, less a first that only names the answer, as `y =` does."""
    text = tidy(text, known)
    if label := re.match(NOTATION["label"], text):
        text = text if _is_a_value(label[0][:-1], known) else text[label.end() :]
    if GROUPED_DIGITS.match(text):
        raise Unreadable(say("grouped_digits"))
    sides = _sides(text, known)
    if other := next((mark for mark, _ in sides if mark not in ("", "=")), None):
        raise Unreadable(say("comma" if other == "and" and "," in text else "equation"))
    return [_shallow(written_out(tree, known)) for _, tree in sides]


def read(text: str, known: Vocabulary) -> Tree:
    """Return the expression that an answer ends with."""
    return read_answer(text, known)[-1]


def _is_a_value(text: str, known: Vocabulary) -> bool:
    try:
        tree = written_out(_sides(text, known)[0][1], known)
    except Unreadable:
        return False
    return not isinstance(tree, str) and len(tree) > 1


def _sides(text: str, known: Vocabulary) -> list[tuple[str, Tree]]:
    return [(mark, _shallow(tree)) for mark, tree in Parser(text, known).sides()]


def _shallow(tree: Tree, depth: int = 0) -> Tree:
    """Return the tree, unless it is too deep for what walks it later."""
    if depth > LIMITS["depth"]:
        raise Unreadable(say("too_deep"))
    for branch in () if isinstance(tree, str) else tree[1:]:
        _shallow(branch, depth + 1)
    return tree


def variables_in(text: str, declared: list[str]) -> list[str]:
    """Return the undeclared variables of an author's text: letters, with their subscripts."""
    usual = {word: one for word, one in vocabulary(declared).items() if one.kind != "keyword"}
    known = {word: Word("new", word) for word in GREEK} | usual
    if known["E"].kind == "constant":
        del known["E"]
    text, found, at, letters = tidy(text), [], 0, 0
    while at < len(text):
        word = longest(text[at:], known) or text[at]
        kind = known[word].kind if word in known else "new" if word.isalpha() else "other"
        is_family = word in known and known[word].axes
        if kind == "new" or is_family or (kind != "other" and text.startswith("_", at + len(word))):
            word += SUBSCRIPT.findall(text[at + len(word) :])[0]
            found.append(variable_name(word))
        letters = letters + 1 if kind == "new" else 0
        if letters == 3:
            raise ValueError(
                f"{text!r} has an unknown word. If it is variables, list them in over."
            )
        at += len(word)
    return list(dict.fromkeys(found))
