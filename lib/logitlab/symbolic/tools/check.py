"""`check`: the verdict on one relation between ordinary SymPy objects."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from .. import effort
from ..errors import DerivationError
from ..language.facts import ALLOWED
from ..prover.walk import Walk
from ..records import index
from ..verdicts import outcomes
from .sympy_objects import Transcript, Unreadable


@dataclass(frozen=True)
class Check:
    status: str  # "proved", "refuted" or "undecided"
    counterexample: dict[Any, Any] | None = None  # ready for `.subs`
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == "proved"


def check(lhs: Any, rhs: Any, relation: str = "=", given: Iterable[Any] = ()) -> Check:
    """Whether `lhs relation rhs` for all real values that meet the hypotheses in `given`.

    The symbols' own assumptions count as hypotheses. Only what SymPy left can be seen: `x/x` is 1,
    and `sqrt(x)**2` is x, before it gets here. `Scope.derive` reads text, and misses nothing.
    """
    relation = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}.get(relation, relation)
    if relation not in ALLOWED:
        raise ValueError(f"the relation must be one of {' '.join(ALLOWED)}, not {relation!r}")
    if isinstance(given, Mapping):
        raise ValueError("given takes a list of relations, such as [x > 0, Eq(y, 1)]")
    hypotheses = list(given) if isinstance(given, Iterable) else [given]
    if any(isinstance(x, str) for x in (lhs, rhs, *hypotheses)):
        raise ValueError("check takes SymPy objects; for text, use Scope(...).audit")
    if any(isinstance(x, (bool, Boolean)) and not isinstance(x, sp.Symbol) for x in (lhs, rhs)):
        raise ValueError('check compares two expressions; for x > 0, write check(x, 0, ">")')
    write = Transcript()
    if any(h is sp.false or isinstance(h, bool) for h in hypotheses):
        raise ValueError("a hypothesis is True or False as it stands; write Eq(a, b) or Ne(a, b)")
    try:
        lines = [{"text": write.relation(lhs, relation, rhs)}]
        parts = (part for both in hypotheses for part in sp.And.make_args(both))
        texts = [write(h) for h in parts if h is not sp.true]
    except Unreadable as reason:
        return Check("undecided", message=str(reason))
    except RecursionError:
        return Check("undecided", message="it is nested more deeply than Python's limit allows")
    if both := [x for x in write.names if isinstance(x, sp.IndexedBase) and x.label in write.names]:
        return Check("undecided", message=f"{both[0]} names both a symbol and an array")
    record = {"scope": {"declare": write.declare}, "given": write.given + texts, "lines": lines}
    originals = {name: thing for thing, name in write.names.items()}

    def named(text: str) -> str:
        return re.sub(r"\bs\d+\b", lambda found: str(originals[found[0]]), text)

    try:
        with effort.limited():
            ((_, verdict),) = outcomes(Walk(record, {}, index.find), {})
    except DerivationError as reason:
        return Check("undecided", message=named(str(reason)))
    if not verdict.counterexample:
        return Check(verdict.status, None, named(verdict.message))
    if write.unread:  # the counterexample may break an assumption
        return Check("undecided", message=f"an assumption on {write.unread[0]} cannot be used")
    values = {
        originals.get(name, named(name)): named(x) if isinstance(x, str) else sp.Rational(repr(x))
        for name, x in verdict.counterexample.values.items()
    }
    return Check(verdict.status, values, named(verdict.message))
