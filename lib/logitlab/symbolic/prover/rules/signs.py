"""The signs that a term can take, as a subset of {-1, 0, 1}."""

from collections.abc import Iterable
from functools import reduce

import sympy as sp
from sympy import Expr

from ...errors import Undecided
from ...language.building import log_of
from ...language.facts import ANY, NEGATIVE, NOT_NEGATIVE, POSITIVE, Signs
from ...language.intervals import bounds
from ...language.subterms import holds_any, looked_into
from ...language.terms import (
    KINKS,
    Cases,
    Delta,
    Integral,
    Maximum,
    NotNegative,
    Positive,
    Product,
    Total,
    name_of,
)
from . import linear, univariate
from .algebra import Powers, factorise, is_exponential, powers, terms_of
from .knowledge import Knowledge

LARGEST_POWER, MOST_OTHER_TERMS = 4, 2  # in a sum of logarithms that is exponentiated


def product_signs(factors: Iterable[Signs]) -> Signs:
    return reduce(lambda ours, theirs: frozenset(a * b for a in ours for b in theirs), factors)


def sum_signs(terms: Iterable[Signs]) -> Signs:
    found = frozenset({0})
    for signs in terms:
        found = frozenset(c for a in found for b in signs for c in (ANY if a * b < 0 else [a or b]))
        if found == ANY:
            break
    return found


def power_signs(base: Signs, power: Expr) -> Signs:
    if not power.is_Rational:
        return POSITIVE if base <= {1} else NOT_NEGATIVE if base <= {0, 1} else ANY
    signs = base if power.is_odd else frozenset(map(abs, base))
    return signs - {0} if power < 0 and signs != {0} else signs


def of_factors(known: Knowledge, coefficient: Expr, factors: Powers) -> Signs:
    each = [power_signs(known.signs(base), power) for base, power in factors.items()]
    return product_signs([known.signs(coefficient), *each])


def by_shape(known: Knowledge, term: Expr) -> Signs:
    """What the outermost operation and the signs of its parts tell."""
    args = term.args
    if (name := name_of(term)) is not None:
        signs = NOT_NEGATIVE if isinstance(name, NotNegative) else ANY
        return POSITIVE if isinstance(name, Positive) else signs
    if is_exponential(term) or term is sp.pi:
        return POSITIVE
    if term.is_Add:
        return sum_signs(map(known.signs, args))
    if term.is_Mul:
        return product_signs(map(known.signs, args))
    if term.is_Pow:
        return power_signs(known.signs(term.base), term.exp)
    if isinstance(term, sp.log):
        return known.signs(args[0] - 1)
    if isinstance(term, KINKS):
        return frozenset(map(abs, known.signs(args[0])))
    if isinstance(term, Maximum):
        return frozenset(max(a, b) for a in known.signs(args[0]) for b in known.signs(args[1]))
    if isinstance(term, Delta):
        return NOT_NEGATIVE
    if isinstance(term, (Total, Product, Integral)):
        letters, body = looked_into(term)
        signs = known.signs(body)
        if isinstance(term, Product):
            return signs | {1} | ({-1} & signs)
        if signs <= {0, 1} or signs <= {-1, 0}:
            return signs if all(map(known.is_filled, letters)) else signs | {0}
    return ANY


def by_algebra(known: Knowledge, term: Expr, found: Signs) -> Signs:
    """What the normal form, its factors and the facts tell, beyond what has been found."""
    try:
        normal = known.normal(term)
    except Undecided:
        return ANY
    if normal != term:
        return known.signs(normal)
    if term.is_number:
        low, high = bounds(term)
        return POSITIVE if low > 0 else NEGATIVE if high < 0 else ANY
    if term.is_Add:
        coefficient, factors = factorise(term)
        if list(factors.values()) != [1] or not next(iter(factors)).is_Add:
            found &= of_factors(known, coefficient, factors)
        elif coefficient != 1:
            return of_factors(known, coefficient, factors)
    if len(found) > 1:
        found = linear.signs(known, term, found)
    for method in (_by_monotony, univariate.signs):
        if len(found) > 1:
            found &= method(known, term)
    return found


def _by_monotony(known: Knowledge, term: Expr) -> Signs:
    """Compare two exponentials by their exponents, two logarithms by their arguments, and a root
    with a positive number by their squares."""
    terms = terms_of(term)
    if len(terms) < 2 or holds_any(term, Cases):
        return ANY
    logs = [t for t in terms if isinstance(t.as_coeff_Mul()[1], sp.log)]
    if logs and all(powers(t)[0].is_Integer and abs(powers(t)[0]) <= LARGEST_POWER for t in logs):
        rest = term - sp.Add(*logs)
        if not holds_any(rest, sp.exp, sp.log) and len(terms_of(rest)) <= MOST_OTHER_TERMS:
            # Only a verdict from the factors is used, since comparing exponents would lead back.
            return of_factors(known, *factorise(known.normal(sp.exp(term, evaluate=False) - 1)))
    if len(terms) == 2:
        first, second = terms
        if known.signs(first) <= {-1, 0}:
            first, second = second, first
        bases = {**powers(first)[1], **powers(second)[1]}
        signs = known.signs(first) | known.signs(-second)
        if signs <= {1} and all(map(is_exponential, bases)):
            return known.signs(log_of(first) - log_of(-second))
        if signs <= {0, 1} and any(power.q == 2 and not b.is_number for b, power in bases.items()):
            return known.signs(first**2 - second**2)
    return ANY
