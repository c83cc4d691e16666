"""Bring Unicode, LaTeX and Python's spellings to one plain form, before anything is parsed."""

import re
import unicodedata

from ..verdict import Unreadable
from .notation import LIMITS, NOTATION, Vocabulary, say

COMMAND = re.compile(r"\\([dtc]?frac|sqrt)(?![A-Za-z])")
ROOT = re.compile(r"\s*\[([^\]]*)\]")
BARE_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|[^\s{}\\])")
PARTIAL = r"\s*(\\partial|∂)"
DIFFERENTIAL = rf"{PARTIAL}|\s*d(?!elta|et\b|ot\b|iff\b)"


def tidy(text: str, known: Vocabulary | None = None) -> str:
    """Where the known words make d a name, a fraction that begins with it is no derivative."""
    refuse_if_long(text)
    d = PARTIAL if known and "d" in known and known["d"].kind != "keyword" else DIFFERENTIAL
    text = " ".join(text.split())
    text = unicodedata.normalize("NFKC", _rewritten(text, "raised_and_lowered"))
    return _rewritten(_without_commands(_rewritten(text, "latex"), d), "plain")


def refuse_if_long(text: str) -> None:
    if len(text) > LIMITS["characters"]:
        raise Unreadable(say("too_long", limit=LIMITS["characters"]))


def _rewritten(text: str, rules: str) -> str:
    for pattern, replacement in NOTATION[rules]:
        text = re.sub(pattern, replacement, text)
    return text


def _without_commands(text: str, differential: str) -> str:
    r"""Write \frac and \sqrt with / and brackets. No pattern can match their nested braces."""
    while command := COMMAND.search(text):
        name, at = command[1], command.end()
        root = ROOT.match(text, at) if name == "sqrt" else None
        first, at = _argument(text, root.end() if root else at, name)
        if name == "sqrt":
            plain = f"{{{{{first}}}^{{1/{{{root[1]}}}}}}}" if root else f" sqrt{{{first}}}"
        else:
            second, at = _argument(text, at, name)
            plain = _fraction(first, second, differential)
        text = text[: command.start()] + plain + text[at:]
    return text


def _fraction(top: str, bottom: str, differential: str) -> str:
    if re.match(differential, top) and re.match(differential, bottom) and "/" not in bottom:
        return f" {top}/{{{bottom}}} "
    return f"{{{{{top}}}/{{{bottom}}}}}"


def _argument(text: str, at: int, command: str) -> tuple[str, int]:
    """Return what LaTeX takes for the next argument, and where it ends."""
    if bare := BARE_ARGUMENT.match(text, at):
        return bare[1], bare.end()
    start, depth = len(text) - len(text[at:].lstrip()), 0
    for end in range(start, len(text) if text.startswith("{", start) else start):
        depth += {"{": 1, "}": -1}.get(text[end], 0)
        if not depth:
            return text[start + 1 : end], end + 1
    raise Unreadable(say("latex_argument", word=command))
