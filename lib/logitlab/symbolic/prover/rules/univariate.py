"""The sign of a polynomial in one unknown, wherever the facts about that unknown allow it to be.

The roots of all the polynomials cut the line into gaps, and none changes its sign within a gap.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import sympy as sp
from sympy import Expr

from ... import effort
from ...errors import Undecided
from ...language.facts import ALLOWED, ANY, Signs, range_facts
from ...language.intervals import bounds
from ...language.terms import Variable
from .algebra import coefficients, monomials, powers
from .knowledge import Knowledge

X = sp.Dummy("x")
HIGHEST_DEGREE = 12
COST_OF_A_SIGN = 5
FIRST_WIDTH = sp.Rational(1, 16)  # of the intervals that hold the roots


def signs(known: Knowledge, term: Expr) -> Signs:
    unknowns = {base for part in monomials(term) for base in powers(part)[1] if not base.is_number}
    if len(unknowns) != 1 or not term.is_Add:
        return ANY
    (unknown,) = unknowns
    facts = [fact for fact in known.facts if not fact.over]
    facts += range_facts(unknown) if isinstance(unknown, Variable) else []
    limits = [(p, ALLOWED[f.relation]) for f in facts if (p := _in(f.term, unknown)) is not None]
    goal = _in(term, unknown)
    if goal is None or all(p.diff(X).is_Rational for p in (goal, *(p for p, _ in limits))):
        return ANY  # linear facts about a linear term have been tried already
    polynomials, allowed = zip((X, known.signs(unknown)), *limits)
    try:
        cells = _cells((goal, *polynomials))
    except Undecided:
        return ANY
    possible = (own for own, *others in cells if all(a & b for a, b in zip(others, allowed)))
    return frozenset().union(*possible)


@effort.remembered
def _in(term: Expr, unknown: Expr) -> Expr | None:
    """The term as a polynomial in X, if it is one whose roots can be found."""
    found = coefficients(term, unknown, HIGHEST_DEGREE)
    if not (found and all(c.is_number for c in found)):
        return None
    polynomial = sp.Add(*(c * X**power for power, c in enumerate(found)))
    return polynomial if polynomial.has(X) and _rational_multiple(polynomial) is not None else None


@effort.remembered
def _rational_multiple(polynomial: Expr) -> Expr | None:
    """A polynomial other than 0, with rational coefficients, that has every root of this one."""
    roots = {p for p in polynomial.atoms(sp.Pow) if p.base.is_Rational and p.exp == sp.S.Half}
    for root in roots if len(roots) == 1 else ():
        polynomial = sp.expand(polynomial * polynomial.xreplace({root: -root}))
    is_rational = all(c.is_Rational for c in polynomial.as_coefficients_dict(X).values())
    return polynomial if is_rational and polynomial.has(X) else None


def _cells(polynomials: Sequence[Expr]) -> Iterator[tuple[Signs, ...]]:
    """Their signs in each gap and at each root. There must be a root."""
    factors, width = [_factors(_rational_multiple(p)) for p in polynomials], FIRST_WIDTH
    while True:  # no two irreducible factors share a root, so they come apart in the end
        found = ((*ends, f) for f in frozenset().union(*factors) for ends in _roots(f, width))
        roots = sorted(found, key=lambda root: root[0])
        if all(a[1] < b[0] for a, b in pairwise(roots)):
            break
        width **= 2
    points = [roots[0][0] - 1, *((a[1] + b[0]) / 2 for a, b in pairwise(roots)), roots[-1][1] + 1]
    effort.spend(len(points) * len(polynomials) / 4)
    are_roots = ([factor in own for *_, factor in roots] for own in factors)
    return zip(*(_along(p, points, is_root) for p, is_root in zip(polynomials, are_roots)))


@effort.remembered
def _factors(polynomial: Expr) -> frozenset[sp.Poly]:
    if (found := effort.ask_sympy(sp.Poly(polynomial, X, domain=sp.QQ).factor_list)) is None:
        raise Undecided("a polynomial is too large to factorise")
    return frozenset(factor.monic() for factor, _ in found[1])


@effort.remembered
def _roots(factor: sp.Poly, width: Expr) -> list[tuple[Expr, Expr]]:
    """Each real root of an irreducible monic polynomial, between two numbers this close."""
    if factor.degree() == 1:
        return [(-factor.TC(), -factor.TC())]
    if (found := effort.ask_sympy(partial(factor.intervals, eps=width, sqf=True))) is None:
        raise Undecided("the roots of a polynomial could not be told apart")
    return found


def _along(polynomial: Expr, points: Sequence[Expr], is_root: Sequence[bool]) -> Iterator[Signs]:
    """The signs at the points, and then at the one place between each two where it might be 0."""
    in_gaps = [_sign_at(polynomial, point) for point in points]
    yield from in_gaps
    for (left, right), is_root_of_multiple in zip(pairwise(in_gaps), is_root):
        if not is_root_of_multiple:
            yield left
        elif _rational_multiple(polynomial) == polynomial or left.isdisjoint(right):
            yield frozenset({0})
        else:
            yield left | {0}


@effort.remembered
def _sign_at(polynomial: Expr, point: Expr) -> Signs:
    effort.spend(COST_OF_A_SIGN)
    value = polynomial.xreplace({X: point})
    low, high = (value, value) if value.is_Rational else bounds(value)
    return frozenset({int(sp.sign(low))}) if low > 0 or high < 0 else ANY
