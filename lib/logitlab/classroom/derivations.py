"""What a derivation earns. A line that the checker cannot settle is left to a person."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from logitlab.classroom import files
from logitlab.exercises import Derive
from logitlab.exercises.verdict import fenced

UNSETTLED = ("undecided", "needs", "unreadable")
# True lines are easy to write without getting anywhere, so they alone never earn more than this.
MOST_FOR_LINES = 0.5


@dataclass(frozen=True)
class Credit:
    share: float | None  # of the question's marks; None if a person must decide
    message: str  # Markdown, with each line's verdict
    flag: str = ""


class Checker:
    """Checks derivations, which takes seconds, and keeps the results in a folder if given one."""

    def __init__(self, folder: Path | None = None, again: bool = False) -> None:
        self.folder, self.again = folder, again

    def credit(self, answer: Derive, lines: Any) -> Credit:
        if self.folder is None:
            return _credit(answer, lines)
        key = files.digest(answer.task, answer.routes, answer.slips, repr(lines), length=32)
        path = self.folder / f"{key}.json"
        if path.exists() and not self.again:
            return Credit(**json.loads(path.read_text(encoding="utf-8")))
        credit = _credit(answer, lines)
        files.write(path, json.dumps(asdict(credit)))
        return credit


def gives_itself_away(answer: Derive) -> bool:
    """True if copying out what is to be shown would earn full marks."""
    return answer.check(answer.task["show"]).status == "right"


def _credit(answer: Derive, given: Any) -> Credit:
    try:
        verdict = answer.check(given)
    except Exception as error:  # the checker's failure is not the student's
        return Credit(None, fenced(repr(error)[:300]), "the checker failed on this derivation")
    message, lines = verdict._repr_markdown_(), getattr(verdict, "lines", ())
    if verdict.status == "right":
        return Credit(1, message)
    if not lines or any(line.status in UNSETTLED for line in lines):
        return Credit(None, message, "the checker could not settle every line")
    good, needed = _count(lines), min(_count(route.lines) for route in answer.worked)
    share = min(MOST_FOR_LINES, good / max(needed, 1))
    return Credit(share, message, "credit for the lines that follow" if share else "")


def _count(lines: Any) -> int:
    """The different lines that follow, other than arithmetic and those of the form A = A."""

    def says_something(tex: str) -> bool:
        sides = ["".join(side.split()) for side in tex.split("=")]
        has_a_name = re.search(r"[A-Za-z]", re.sub(r"\\(frac|left|right|cdot|le|ge)\b", "", tex))
        return bool(has_a_name) and (len(sides) == 1 or len(set(sides)) > 1)

    return len({l.tex for l in lines if l.status == "follows" and says_something(l.tex)})
