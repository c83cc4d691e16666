"""A statement about the sign of a term."""

from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Expr

from .building import copy_of, substitute
from .subterms import variables_in
from .terms import Variable, extent_of, is_infinite

Signs = frozenset[int]
ANY = frozenset({-1, 0, 1})
POSITIVE, NEGATIVE, NOT_NEGATIVE = frozenset({1}), frozenset({-1}), frozenset({0, 1})
ALLOWED: dict[str, Signs] = {
    "=": frozenset({0}),
    ">": frozenset({1}),
    ">=": frozenset({0, 1}),
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "!=": frozenset({-1, 1}),
}
MIRROR = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


@dataclass(frozen=True)
class Fact:
    """`term relation 0`, for all values of the variables in `over`."""

    term: Expr
    relation: str
    over: tuple[Variable, ...] = ()

    def allows(self, sign: int) -> bool:
        return sign in ALLOWED[self.relation]

    def upright(self) -> "Fact":
        """The same fact without < or <=."""
        if self.relation[0] == "<":
            return Fact(-self.term, MIRROR[self.relation], self.over)
        return self

    def for_all_but(self, particular: Iterable[Expr]) -> "Fact":
        """Generalise over every other variable, using copies that nothing else can mention."""
        copies: dict[Expr, Expr] = {}
        kept = set(particular)
        for old in variables_in(self.term):
            if old not in kept:
                copies[old] = copy_of(old, copies)
        return Fact(substitute(self.term, copies), self.relation, tuple(copies.values()))


def range_facts(letter: Variable, point: Expr | None = None) -> list[Fact]:
    """What it takes for a point, by default the letter itself, to lie in the letter's range."""
    point = letter if point is None else point
    relation = ">=" if letter.closed else ">"
    ends = ((letter.low, 1), (letter.high, -1))
    return [Fact(side * (point - end), relation) for end, side in ends if not is_infinite(end)]


def has_a_value(letter: Variable) -> Fact:
    """What it takes for a letter's range not to be empty."""
    is_closed_interval = letter.closed and not letter.is_integer
    return Fact(extent_of(letter), ">=" if is_closed_interval else ">")
