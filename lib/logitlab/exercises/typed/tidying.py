"""Bring Unicode, LaTeX and Python's spellings to one plain form, before anything is parsed."""

import re
import unicodedata

from ..verdict import Unreadable
from .notation import LIMITS, NOTATION, say

COMMAND = re.compile(r"\\([dtc]?frac|sqrt)(?![A-Za-z])")
ROOT = re.compile(r"\s*\[([^\]]*)\]")
BARE_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|[^\s{}\\])")
DIFFERENTIAL = re.compile(r"\s*(\\partial|∂|d(?!elta))")


def tidy(text: str) -> str:
    refuse_if_long(text)
    text = " ".join(text.split())
    text = unicodedata.normalize("NFKC", _rewritten(text, "raised_and_lowered"))
    return _rewritten(_without_commands(_rewritten(text, "latex")), "plain")


def refuse_if_long(text: str) -> None:
    if len(text) > LIMITS["characters"]:
        raise Unreadable(say("too_long", limit=LIMITS["characters"]))


def _rewritten(text: str, rules: str) -> str:
    for pattern, replacement in NOTATION[rules]:
        text = re.sub(pattern, replacement, text)
    return text


def _without_commands(text: str) -> str:
    r"""Write \frac and \sqrt with / and brackets. No pattern can match their nested braces."""
    while command := COMMAND.search(text):
        name, at = command[1], command.end()
        root = ROOT.match(text, at) if name == "sqrt" else None
        first, at = _argument(text, root.end() if root else at, name)
        if name == "sqrt":
            plain = f"{{{{{first}}}^{{1/{{{root[1]}}}}}}}" if root else f" sqrt{{{first}}}"
        else:
            second, at = _argument(text, at, name)
            plain = _fraction(first, second)
        text = text[: command.start()] + plain + text[at:]
    return text


def _fraction(top: str, bottom: str) -> str:
    if DIFFERENTIAL.match(top) and DIFFERENTIAL.match(bottom) and "/" not in bottom:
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
