"""The verdict on each of a reader's lines, in words and numbers that are fit to show."""

from dataclasses import dataclass, field, replace
from typing import Any

from .errors import DerivationError
from .language.chains import Record, declarations_of, size_choices
from .language.syntax import parse
from .language.tex import Printer
from .prover.walk import Resolver, Walk
from .records.presentation import listed
from .second import Counterexample
from .verdicts import outcomes

SHOWN_DIGITS = 4
BADNESS = {"refuted": 2, "undecided": 1}


@dataclass(frozen=True)
class Line:
    """One line of an audited chain, with the verdict on the step that leads to it."""

    tex: str
    relation: str
    reason: str
    status: str  # "start", "proved", "refuted" or "undecided"
    counterexample: dict[str, Any] = field(default_factory=dict)
    message: str = ""
    needs: str = ""  # for an undecided line, a condition that the hypotheses were not seen to give
    lacks_only_proof: bool = False  # undecided, though it held wherever it was tried


def audited(record: Record, resolve: Resolver) -> list[Line]:
    """Each line is judged against the one above it, at whichever sizes it fares worst."""
    printer, worst = Printer(declarations_of(record)), list[Line]()
    for sizes in size_choices(record):
        walk, found = Walk(record, sizes, resolve), []
        for step, outcome in outcomes(walk, sizes):
            if step.is_first:
                found.append(Line(printer(step.left.tree), "", "", "start"))
            tex, reason = printer(step.right.tree), step.line.get("reason", "")
            line = Line(tex, step.relation, reason, outcome.status, needs=outcome.needs)
            line = replace(line, lacks_only_proof=outcome.lacks_only_proof)
            if example := outcome.counterexample:
                message = _for_reader(example, printer)
                found.append(replace(line, counterexample=example.values, message=message))
            else:
                found.append(replace(line, message=_sentence(outcome.message)))
        worst = list(map(_worse, worst or found, found))
    return worst


def _worse(first: Line, second: Line) -> Line:
    """A line that stands at two sizes owns up to the smoothness that it takes at each."""
    if BADNESS.keys() & {first.status, second.status} or second.message in first.message:
        return max(first, second, key=lambda line: BADNESS.get(line.status, 0))
    return replace(first, message=f"{first.message} {second.message}".strip())


def _sentence(words: str) -> str:
    return words and f"{words[0].upper()}{words[1:]}."


def _for_reader(example: Counterexample, printer: Printer) -> str:
    def typeset(value: Any) -> str:
        text = value if isinstance(value, str) else f"{value:.{SHOWN_DIGITS}g}"
        try:
            return printer(parse(text))
        except DerivationError:  # a number or a function that is past the limits of a line
            return text

    values = {name: value for name, value in example.values.items() if name != "entry"}
    at = [f"${typeset(name)} = {typeset(value)}$" for name, value in values.items()]
    left, right = map(typeset, example.sides(SHOWN_DIGITS))
    where = [f"at {listed(at)}"] if at else []
    if place := str(example.values.get("entry", "")).strip("[]"):
        row, *rest = place.split(", ")
        where.append(f"in row {row}, column {rest[0]}" if len(rest) == 1 else f"in entry {place}")
    sides = f"{example.what[0]} is ${left}$ and {example.what[1]} is ${right}$"
    return _sentence(", ".join([*where, sides]))
