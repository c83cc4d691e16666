"""Sums and products of symbolic length.

A sum is split into monomials. In each, nested sums are flattened, Kronecker deltas collapsed,
constants taken outside, unconnected indices parted, and the indices put in a standard order.
A range may be empty but never runs backwards: that is a side condition of the text.
"""

from itertools import permutations

import sympy as sp
from sympy import Expr

from ... import effort
from ...errors import Undecided
from ...language.building import (
    exponential_of,
    log_of,
    measure,
    power_of,
    product,
    substitute,
    total,
)
from ...language.calculus import domain
from ...language.subterms import looked_into, parts
from ...language.terms import (
    ONE,
    ZERO,
    Binder,
    Delta,
    Entry,
    Product,
    Total,
    Variable,
    extent_of,
    is_whole,
    order,
    symbols,
    values_of,
    variable,
)
from .algebra import Powers, factorise, monomial_of, multiply, powers, proper, raised, terms_of
from .knowledge import Knowledge

MOST_INDICES = 6  # that are summed together; each of their orders is looked at
MOST_END_TERMS = 4  # that are moved in or out of a range
HIGHEST_SUMMED_POWER = 30


def with_normal_ends(known: Knowledge, binder: Expr) -> tuple[list[Variable], Expr]:
    ends = [
        sp.Tuple(name, *(end if end.is_infinite else known.normal(end) for end in pair))
        for name, *pair in binder.args[1:]
    ]
    if any(symbols(new) - symbols(old) for new, old in zip(ends, binder.args[1:])):
        return looked_into(binder)  # the new ends might hold bound names of their own
    return looked_into(binder.func(binder.args[0], *ends))


def normal_total(known: Knowledge, term: Expr) -> Expr:
    indices, body = with_normal_ends(known, term)
    body = known.normal(body)
    for index in reversed(indices):
        body = sum_over(known, index, body)
    return body


def sum_over(known: Knowledge, index: Variable, body: Expr) -> Expr:
    """The normal form of a sum whose body is in normal form."""
    if values_of(index) is not None:
        return known.normal(total(index, body))
    return proper(sp.Add(*(_sum_monomial(known, [index], term) for term in terms_of(body))))


def _sum_monomial(known: Knowledge, indices: list[Variable], monomial: Expr) -> Expr:
    for index in indices:  # first, since a nested sum is about to lose its place inside
        require_values(known, index, monomial)
    coefficient, found = powers(monomial)
    bound = set(indices)
    for base, power in found.items():
        nested = isinstance(base, Total) and power >= 1 and not bound.isdisjoint(symbols(base))
        if nested and all(bound.isdisjoint(symbols(ends)) for ends in base.args[1:]):
            more, inner = base.opened()
            rest = coefficient * monomial_of({**found, base: power - 1})
            body = proper(multiply([rest, inner]))
            return sp.Add(*(_sum_monomial(known, indices + more, t) for t in terms_of(body)))
    for index in indices:
        if (simpler := _collapse(known, index, monomial)) is not None:
            others = [other for other in indices if other != index]
            if not others:
                return simpler
            return sp.Add(*(_sum_monomial(known, others, term) for term in terms_of(simpler)))
    constant = {base: power for base, power in found.items() if bound.isdisjoint(symbols(base))}
    pieces = [coefficient * monomial_of(constant)]
    for group in _connected(indices, found):
        inside = {b: p for b, p in found.items() if not symbols(b).isdisjoint(group)}
        pieces.append(_close(known, group, monomial_of(inside)))
    return multiply(pieces)


def require_values(known: Knowledge, index: Variable, body: Expr) -> None:
    """If a range may be empty, the parts of the body that do not hold its letter must have values.

    They are about to leave the sum, or to be reasoned about apart from it.
    """
    if not known.is_filled(index):
        needed = (fact for fact in domain(body) if index not in symbols(fact.term))
        if not all(map(known.shows, needed)):
            raise Undecided("a range may be empty; say that it is not")


def _collapse(known: Knowledge, index: Variable, monomial: Expr) -> Expr | None:
    """Σ_j δ(j, k) f(j) = f(k), if k is one of the values of j."""
    for base, power in powers(monomial)[1].items():
        if isinstance(base, Delta) and power == 1:
            gap = base.args[0] - base.args[1]
            for point in (index - gap, index + gap):
                if index not in symbols(point) and is_whole(point) and known.within(index, point):
                    return known.normal(substitute(monomial, {index: point}))
    return None


def _connected(indices: list[Variable], found: Powers) -> list[list[Variable]]:
    groups = [[index] for index in indices]
    for base in found:
        touched = [group for group in groups if not symbols(base).isdisjoint(group)]
        if len(touched) > 1:
            groups = [g for g in groups if g not in touched] + [sum(touched, [])]
    return groups


def _close(known: Knowledge, indices: list[Variable], body: Expr) -> Expr:
    if len(indices) == 1:
        (index,) = indices
        power = powers(body)[1].get(index, ZERO)
        if power.is_Integer and 0 <= power <= HIGHEST_SUMMED_POWER and body == index**power:
            # Faulhaber's formula
            ends = (sp.bernoulli(power + 1, end) for end in (index.high + 1, index.low))
            return known.normal((next(ends) - next(ends)) / (power + 1))
        return _standard_range(known, index, body)
    if len(indices) > MOST_INDICES:
        raise Undecided(f"at most {MOST_INDICES} indices are summed together")

    def ends_of(index: Variable) -> tuple[object, ...]:
        return order(index.low), order(index.high)

    ranges = sorted(map(ends_of, indices))
    orders = [p for p in permutations(indices) if list(map(ends_of, p)) == ranges]
    effort.spend(len(orders) * measure(body)[0] / 2)
    return known.rewrite(min((Total.over(p, body) for p in orders), key=order))


def _standard_range(known: Knowledge, index: Variable, body: Expr) -> Expr:
    """Shift x[j - 1] to x[j], and move end terms in or out until the range is 1..n.

    Equal sums then look alike however they were indexed, and telescoping sums cancel. A term is
    moved out only of a sum that has one, and moved in only if it has a value at any index.
    """
    offsets = [at - index for entry in parts(body, Entry) for at in entry.args[1:]]
    shift = max((offset for offset in offsets if offset.is_Integer), default=ZERO)
    low, high = index.low + shift, index.high + shift
    taken = ZERO
    if shift == 0:
        above, is_tail = high.as_coeff_Add()[0], not low.is_Integer
        near = low.is_Integer and abs(low) + abs(above) <= MOST_END_TERMS and not high.is_Integer
        if near and (low < 1 or above > 0) and known.is_filled(index):
            taken = substitute(body, {index: low if low < 1 else high})
            low, high = (low + 1, high) if low < 1 else (low, high - 1)
        elif near and (low > 1 or above < 0) and _has_any_value(known, body, index):
            low, high = (low - 1, high) if low > 1 else (low, high + 1)
            taken = -substitute(body, {index: low if index.low > 1 else high})
        elif is_tail and known.signs(low - 1) <= {0, 1} and _has_any_value(known, body, index):
            whole, start = (variable(ONE, end, whole=True) for end in (high, low - 1))
            heads = [total(u, substitute(body, {index: u})) for u in (whole, start)]
            return known.normal(heads[0] - heads[1])
        else:
            return known.rewrite(Total.over([index], body))
    new = variable(low, high, whole=True)
    return known.normal(taken + total(new, substitute(body, {index: new - shift})))


def _has_any_value(known: Knowledge, body: Expr, index: Variable) -> bool:
    """Whether a term may be added and taken away again, even at an index outside the range."""
    anywhere = variable(whole=True)
    body = substitute(body, {index: anywhere})
    moving_ends = any(anywhere in symbols(b) for x in parts(body, Binder) for b in x.args[1:])
    return not moving_ends and all(map(known.shows, domain(body)))


def normal_product(known: Knowledge, term: Expr) -> Expr:
    """A product of the products of the factors; a positive factor goes through its logarithm."""
    (index,), body = with_normal_ends(known, term)
    if values_of(index) is not None:
        return known.normal(product(index, body))
    body = known.normal(body)
    require_values(known, index, body)
    coefficient, factors = factorise(body)
    pieces = []
    for base, power in [(coefficient, ONE), *factors.items()]:
        signs = known.signs(base)
        if signs <= {-1} and base != -1:
            pieces.append((-1) ** (power * extent_of(index)))
            base, signs = -base, frozenset({1})
        if signs <= {1}:
            pieces.append(exponential_of(power * total(index, log_of(base))))
        elif index not in symbols(base):
            pieces.append(power_of(raised(base, power), extent_of(index)))
        elif power.is_Integer:
            pieces.append(Product.over([index], base) ** power)
        else:
            pieces.append(Product.over([index], base**power))
    settled = [p if isinstance(p.as_base_exp()[0], Product) else known.normal(p) for p in pieces]
    return proper(multiply(settled))
