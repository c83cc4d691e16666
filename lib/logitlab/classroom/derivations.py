"""What a derivation earns. A line that the checker cannot settle is left to a person."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from logitlab.classroom import files
from logitlab.exercises import Derive
from logitlab.exercises.verdict import fenced

RULES = 1  # raise it when the rules of credit change, so that kept results are not reused
UNSETTLED = ("undecided", "needs", "unreadable")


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
        key = files.digest(answer.task, answer.routes, answer.slips, repr(lines), RULES, length=32)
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
    good = _worth_something(lines)
    # True lines are easy to write without getting anywhere, and only a person can tell.
    routes = [
        route for worked in answer.worked if good <= (route := _worth_something(worked.lines))
    ]
    if not routes:
        return Credit(None, message, "unfinished, with true lines that are on none of your routes")
    steps = min(map(len, routes))
    return Credit(max(0, min(len(good), steps - 1)) / max(steps, 1), message)


def _worth_something(lines: Any) -> set[str]:
    """The lines that follow, less arithmetic, A = A, and what goes on from a false line."""
    found, is_astray = set(), False
    for line in lines:
        tex = re.sub(r"\s|\\,", "", line.tex)
        goes_on = re.match(r"[=<>]|\\[lg]e(?!ft)", tex)
        is_astray = line.status == "does not follow" or bool(is_astray and goes_on)
        has_a_name = re.search(r"[A-Za-z]", re.sub(r"\\(frac|left|right|cdot|le|ge)", "", tex))
        left, _, right = tex.partition("=")
        if line.status == "follows" and has_a_name and left != right and not is_astray:
            found.add(tex)
    return found
