"""The sign of a polynomial in one unknown, wherever the facts about that unknown allow it to be."""

import math
from collections.abc import Set
from functools import partial
from itertools import pairwise

import sympy as sp
from sympy import Expr

from ... import effort
from ...errors import Undecided
from ...language.facts import ALLOWED, ANY, Fact, Signs, range_facts
from ...language.terms import ZERO, Variable
from .algebra import powers, terms_of
from .intervals import bounds
from .knowledge import Knowledge

X = sp.Dummy("x")
HIGHEST_DEGREE = 12
COST_OF_A_SIGN = 5
FIRST_WIDTH = sp.Rational(1, 16)  # of the intervals that hold the roots


@effort.remembered
def _in(term: Expr, unknown: Expr) -> Expr | None:
    """The term as a polynomial in X with numbers for coefficients, if it is one."""
    found = ZERO
    for monomial in terms_of(term):
        power = powers(monomial)[1].get(unknown, ZERO)
        coefficient = monomial / unknown**power
        if not (power.is_Integer and 0 <= power <= HIGHEST_DEGREE and coefficient.is_number):
            return None
        found += coefficient * X**power
    return found


@effort.remembered
def _rational_multiple(polynomial: Expr) -> sp.Poly | None:
    """A polynomial with rational coefficients that has every root of this one."""
    roots = {p for p in polynomial.atoms(sp.Pow) if p.base.is_Rational and p.exp == sp.S.Half}
    for root in roots if len(roots) == 1 else ():
        polynomial = sp.expand(polynomial * polynomial.xreplace({root: -root}))
    if all(c.is_Rational for c in polynomial.as_coefficients_dict(X).values()):
        return sp.Poly(polynomial, X, domain=sp.QQ)
    return None


@effort.remembered
def _sign_at(polynomial: Expr, point: Expr) -> Signs:
    effort.spend(COST_OF_A_SIGN)
    value = sp.expand(polynomial.xreplace({X: point}))
    low, high = (value, value) if value.is_Rational else bounds(value)
    return frozenset({int(sp.sign(low))}) if low * high > 0 or value == 0 else ANY


def signs(known: Knowledge, term: Expr) -> Signs:
    unknowns = {b for t in terms_of(term) for b in powers(t)[1] if not b.is_number}
    if len(unknowns) != 1 or not term.is_Add:
        return ANY
    (unknown,) = unknowns
    goal = _in(term, unknown)
    if goal is None or (multiple := _rational_multiple(goal)) is None:
        return ANY
    facts = [fact for fact in known.facts if not fact.over]
    facts += range_facts(unknown) if isinstance(unknown, Variable) else []
    if multiple.degree() < 2 and all(
        len(powers(t)[1]) < 1 or unknown in t.args[1:] or t == unknown
        for fact in facts
        for t in terms_of(fact.term)
    ):
        return ANY  # linear facts about a linear term have been tried already
    limits: list[tuple[Expr, Signs]] = [(X, known.signs(unknown))]
    for fact in facts:
        if (polynomial := _as_limit(fact, unknown)) is not None:
            limits.append((polynomial, ALLOWED[fact.relation]))
    try:
        every = [multiple.as_expr(), *(polynomial for polynomial, _ in limits)]
        cells = _cells({factor for polynomial in every for factor in _factors(polynomial)})
    except Undecided:
        return ANY
    found: set[int] = set()
    for low, high in cells:
        effort.spend(1)
        if all(not _sign_on(p, low, high).isdisjoint(allowed) for p, allowed in limits):
            found |= _sign_on(goal, low, high)
    return frozenset(found)


def _as_limit(fact: Fact, unknown: Expr) -> Expr | None:
    polynomial = _in(fact.term, unknown)
    if polynomial is None or not polynomial.has(X):
        return None
    rational = all(c.is_Rational for c in polynomial.as_coefficients_dict(X).values())
    return polynomial if rational else None


@effort.remembered
def _factors(polynomial: Expr) -> list[sp.Poly]:
    found = effort.ask_sympy(sp.Poly(polynomial, X, domain=sp.QQ).factor_list)
    if found is None:
        raise Undecided("a polynomial is too large to factorise")
    return [factor.monic() for factor, _ in found[1]]


def _cells(factors: Set[sp.Poly]) -> list[tuple[Expr, Expr]]:
    """Each real root, exactly or between two numbers, and a point in each gap between roots."""
    exact = [(-f.TC(), -f.TC()) for f in factors if f.degree() == 1]
    rest = math.prod((f for f in factors if f.degree() > 1), start=sp.Poly(1, X, domain=sp.QQ))
    width = FIRST_WIDTH
    while True:
        if (apart := effort.ask_sympy(partial(rest.intervals, eps=width))) is None:
            raise Undecided("the roots of a polynomial could not be told apart")
        roots = sorted(exact + [ends for ends, _ in apart])
        if all(a[1] < b[0] for a, b in pairwise(roots)):
            break
        width **= 2
    gaps = [(a[1] + b[0]) / 2 for a, b in pairwise(roots)]
    return roots + [(point, point) for point in (roots[0][0] - 1, *gaps, roots[-1][1] + 1)]


def _sign_on(polynomial: Expr, low: Expr, high: Expr) -> Signs:
    """The sign at the one point of interest from low to high, the only place it can be zero."""
    left, right = _sign_at(polynomial, low), _sign_at(polynomial, high)
    if low == high:
        return left
    if ANY in (left, right):
        return ANY
    if left != right:
        return frozenset({0})
    multiple = _rational_multiple(polynomial)
    return left | {0} if multiple is None or multiple.count_roots(low, high) else left
