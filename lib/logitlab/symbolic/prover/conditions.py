"""Hypotheses and conclusions as facts, and the side conditions that they need."""

import ast
from collections.abc import Iterable, Iterator

import sympy as sp
from sympy import Expr

from ..errors import DerivationError, Undecided
from ..language.facts import ALLOWED, OPPOSITE, Fact, has_a_value
from ..language.meaning import Bindings, Condition, Meaning
from ..language.subterms import variables_in
from ..language.syntax import Tree, called, sides, text_of
from ..language.tensors import Tensor, compared
from ..language.terms import ZERO, Unsettled
from .rules import integrals, limits
from .rules.assuming import assume
from .rules.context import Context
from .search import prove


def fact_of(left: Tensor, relation: str, right: Tensor) -> Fact:
    first, relation, second = compared(left, relation, right)
    return Fact(first - second, relation)


def read_statement(
    meaning: Meaning, tree: Tree, extra: Bindings | None = None
) -> tuple[list[Fact], list[Condition]]:
    """What a hypothesis says, which includes that its integrals converge, and what it needs."""
    inverse, facts = None, []
    if called(tree) in ("finite", "invertible") and isinstance(tree, ast.Call):
        inverse = ast.Call(ast.Name("inv"), tree.args, []) if called(tree) != "finite" else None
        _, conditions = meaning.read(inverse or tree.args[0], extra)
    else:
        trees, relations = sides(tree)
        if not relations:
            raise DerivationError(f"`{text_of(tree)}` is not an equation or an inequality")
        read = [meaning.read(side, extra) for side in trees]
        conditions = [condition for _, found in read for condition in found]
        facts = [fact_of(a[0], r, b[0]) for a, r, b in zip(read, relations, read[1:])]
    said = [c for c in conditions if (inverse and c.source is inverse) or _is_written(meaning, c)]
    implied = [_settled(c) if c.kind == "converges" else c.fact for c in said]
    # Under an empty range, a hypothesis would say nothing of an integral.
    filled = [
        Condition(has_a_value(x), "its ranges not to be empty") for c in said for x in c.inside
    ]
    return implied + facts, [c for c in conditions if c not in said] + filled


def _is_written(meaning: Meaning, c: Condition) -> bool:
    """Whether it is about an integral in the text. An array is read whole, though z[1] says nothing
    of the integral in z[2], so no letter in it may be an array's axis."""
    is_plain = c.kind == "converges" and not (c.guards or c.nudges or c.far)
    return is_plain and {*meaning.letters.values(), *c.inside} >= {*variables_in(c.fact.term)}


def _settled(condition: Condition) -> Fact:
    return Fact(Unsettled(*condition.fact.term.args), "=")


def unmet(known: Context, conditions: Iterable[Condition]) -> Iterator[Condition]:
    for condition in dict.fromkeys(conditions):
        try:
            if not _is_met(known, condition):
                yield condition
        except Undecided:
            yield condition


def _is_met(known: Context, condition: Condition) -> bool:
    fact, far, unguarded = condition.fact, condition.far, known
    for guard in condition.guards:
        if known.shows(Fact(guard.term, OPPOSITE[guard.relation])):
            return True
        known = assume(known, guard)
    if fact.term.has(sp.zoo, sp.nan, sp.I):
        return False
    if condition.kind == "exists":
        return known.normal(fact.term) is not None
    if condition.kind == "converges":
        if condition.nudges:
            rest = dict.fromkeys(condition.nudges, ZERO)
            return integrals.differentiable(known, fact.term, rest)
        fact = _settled(condition)
    allowed = ALLOWED[fact.relation]
    # A guard may hold at only some points of a limit's path, so it is of no use along the path.
    in_the_end = far and condition.kind == "sign" and is_uniform(fact.term, far)
    if far and in_the_end and limits.eventual_signs(unguarded, fact.term, far) <= allowed:
        return True
    return prove(known, fact.term, fact.relation)


def is_uniform(term: Expr, moving: Expr) -> bool:
    """Whether what holds in the end at each value of a term's bound letters holds for all at once.

    It does for indices whose ranges stay still, and not for the points of an integral's range.
    """
    bound = [v for v in variables_in(term) if not v.label and v != moving]
    ends = sp.Tuple(*(end for v in bound for end in (v.low, v.high)))
    is_fixed = not bound or (not ends.has(moving) and is_uniform(ends, moving))
    return is_fixed and all(v.is_integer for v in bound)
