"""Find the first line of a derivation that does not follow. The checker knows which it is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ..symbolic import Line, Scope
from ..symbolic.language.syntax import continues, parse, sides
from .choice import Choice
from .verdict import prose

RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
SOUND = ("start", "proved")


class WrongLine(Choice):
    """Lines written as for `scope.derive`, with a false step in them; `why` names the mistake."""

    kind = "wrong-line"
    noun = "number"

    def __init__(self, scope: Scope, *lines: Any, why: str, **hypotheses: Any) -> None:
        audit = dict(enumerate(_as_written(lines, scope.audit(*lines, **hypotheses)), 1))
        first = next((n for n, line in audit.items() if line.status not in SOUND), None)
        if first is None:
            raise ValueError("Every line follows from the one before: there is none to find.")
        if audit[first].status != "refuted":
            raise ValueError(f"Line {first} is neither proved nor refuted. {audit[first].message}")
        self.solution = str(first)
        self.preamble = scope.preamble(*lines, **hypotheses)
        self.options = {str(n): rf"$\displaystyle {line.tex}$" for n, line in audit.items()}
        self.reasons = {str(n): line.reason for n, line in audit.items() if line.reason}
        self.explanations = {str(n): _not_it(n, line, first) for n, line in audit.items()}
        self.explanations[self.solution] = f"{prose(why, 'why')} {audit[first].message}"

    def instructions(self) -> str:
        return "Pick the first line that does not follow."


def _as_written(lines: Iterable[Any], audit: list[Line]) -> Iterator[Line]:
    """The audit has an entry for each side of a relation. Join those written on one line."""
    entries = iter(audit)
    for line in lines:
        text = line if isinstance(line, str) else line[0]
        count = len(sides(parse(f"_ {text}"))[1] if continues(text) else sides(parse(text))[0])
        joined = list(islice(entries, count))
        tex = " ".join(f"{RELATIONS.get(one.relation, one.relation)} {one.tex}" for one in joined)
        worst = max(
            joined[::-1], key=lambda one: (one.status == "refuted", one.status not in SOUND)
        )
        yield replace(worst, tex=tex.strip())


def _not_it(number: int, line: Line, first: int) -> str:
    """Return what is true of a line other than the first false one."""
    if line.status == "start":
        return f"Line {number} only says where a chain starts, and claims nothing."
    if number < first:
        return f"Line {number} is sound, and so is everything above it. Look further down."
    if line.status == "proved":
        return f"Line {number} follows from what is above it, but the harm is already done."
    if line.status == "refuted":
        return f"The step to line {number} is false too, but it is not the first."
    return f"Something has already gone wrong above line {number}."
