"""Hypotheses and conclusions as facts, and the side conditions that they need."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace

import sympy as sp

from ..errors import DerivationError, Undecided
from ..language.facts import ALLOWED, OPPOSITE, Fact
from ..language.meaning import Bindings, Condition, Meaning
from ..language.syntax import Tree, called, sides, text_of
from ..language.tensors import Tensor, entrywise, squared_length
from ..language.terms import ZERO, Unsettled, variables_in
from .context import Context
from .rules import integrals, limits
from .search import prove


def compared(left: Tensor, relation: str, right: Tensor) -> Fact:
    """Arrays are compared entry by entry, except that they differ if any one entry does."""
    gap = entrywise(lambda a, b: a - b, left, right)
    if relation == "!=" and gap.axes:
        return Fact(squared_length(gap), ">")
    return Fact(gap.entry, relation)


def read_statement(
    meaning: Meaning, tree: Tree, extra: Bindings | None = None
) -> tuple[list[Fact], list[Condition]]:
    """What a hypothesis says, which includes that its integrals converge, and what it needs."""
    kinds, facts = ["converges"], []
    if called(tree) in ("finite", "invertible") and isinstance(tree, ast.Call) and tree.args:
        inverse = ast.Call(ast.Name("inv"), tree.args, [])
        kinds += ["invertible"] if called(tree) == "invertible" else []
        _, conditions = meaning.read(inverse if len(kinds) > 1 else ast.List(tree.args[:1]), extra)
    else:
        trees, relations = sides(tree)
        if not relations:
            raise DerivationError(f"`{text_of(tree)}` is not an equation or an inequality")
        read = [meaning.read(side, extra) for side in trees]
        conditions = [condition for _, found in read for condition in found]
        facts = [compared(a[0], r, b[0]) for a, r, b in zip(read, relations, read[1:])]
    said = [c for c in conditions if c.kind in kinds and not (c.guards or c.nudges or c.far)]
    implied = [_settled(c) if c.kind == "converges" else c.fact for c in said]
    return implied + facts, [c for c in conditions if c not in said]


def _settled(condition: Condition) -> Fact:
    return Fact(Unsettled(*condition.fact.term.args), "=")


def unmet(known: Context, conditions: Iterable[Condition]) -> Iterator[Condition]:
    for condition in dict.fromkeys(conditions):
        try:
            if not _is_met(known, condition):
                yield condition
        except Undecided as reason:
            yield replace(condition, need=f"{condition.need} ({reason})")


def _is_met(known: Context, condition: Condition) -> bool:
    fact = condition.fact
    for guard in condition.guards:
        if known.shows(Fact(guard.term, OPPOSITE[guard.relation])):
            return True
        known = known.assume(guard)
    if fact.term.has(sp.zoo, sp.nan, sp.I):
        return False
    if condition.kind == "exists":
        return known.normal(fact.term) is not None
    if condition.kind == "converges":
        if condition.nudges:
            rest = dict.fromkeys(condition.nudges, ZERO)
            return integrals.differentiable(known, fact.term, rest)
        fact = _settled(condition)
    # "Eventually" at each point of an integral's range is not "eventually" for the integral.
    far, letters = condition.far, variables_in(fact.term)
    if (
        far
        and condition.kind == "sign"
        and all(v.is_integer or v.label or v == far for v in letters)
    ):
        allowed = ALLOWED[fact.relation]
        if limits.eventual_signs(known, fact.term, far) <= allowed:
            return True
    return prove(known, fact.term, fact.relation)
