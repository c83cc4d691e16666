"""Limits, all put as w → ∞.

The limit laws are applied with the signs that the hypotheses give. In an indeterminate form, each
sum gives up its largest term as a factor, and what is left goes to l'Hôpital's rule.
"""

from typing import Any

import sympy as sp
from sympy import Expr

from ... import effort
from ...errors import Undecided
from ...language.analysis import approach
from ...language.building import exponential_of, log_of, power_of, rebuilt, substitute
from ...language.calculus import derivative, regularity
from ...language.facts import ALLOWED, ANY, POSITIVE, Signs
from ...language.subterms import holds_any
from ...language.terms import (
    KINKS,
    ZERO,
    Apply,
    Cases,
    Magnitude,
    Maximum,
    Total,
    Variable,
    is_infinite,
    symbols,
    variable,
)
from .algebra import factorise, monomial_of, powers, terms_of
from .knowledge import Knowledge
from .signs import power_signs, product_signs

MOST_RETRIES = 5  # rewritings of an indeterminate form, one after another
RETRIES_FOR_A_SIGN = 2


def towards(known: Knowledge, term: Expr, x: Expr, point: Expr, side: int) -> Expr:
    w = variable(ZERO)
    return limit(known, substitute(term, {x: approach(point, side, w)}), w)


def value_of(known: Knowledge, term: Expr) -> Expr:
    (w,), body = term.opened()
    return limit(known, body, w)


def limit(known: Knowledge, term: Expr, w: Variable, patience: int = MOST_RETRIES) -> Expr:
    """A finite term or ±∞. Raises Undecided if the limit is not shown to exist."""
    if (value := _by_laws(known, term, w, patience)) is not None:
        return value
    if patience:
        normal = known.normal(term)
        coefficient, factors = factorise(normal)
        for form in dict.fromkeys([normal, factored := coefficient * monomial_of(factors)]):
            if form != term and (value := _by_laws(known, form, w, 0)) is not None:
                return value
        for form in dict.fromkeys([term, factored, _as_one_fraction(known, term, w)]):
            if (value := _by_size(known, form, w, patience - 1)) is not None:
                return value
    raise Undecided("a limit could not be found")


def eventual_signs(
    known: Knowledge, term: Expr, w: Variable, patience: int = RETRIES_FOR_A_SIGN
) -> Signs:
    """The signs that the term may take for all large enough w."""
    signs = known.signs(term)
    if len(signs) == 1 or w not in symbols(term):
        return signs
    coefficient, factors = factorise(known.normal(term))
    if list(factors.values()) != [1]:
        each = (
            power_signs(eventual_signs(known, b, w, patience), abs(p)) for b, p in factors.items()
        )
        return signs & product_signs([known.signs(coefficient), *each])
    if (value := _found(known, term, w, patience)) is None:
        return signs
    found = _signs(known, value)
    return signs & (ANY if 0 in found else found)


def _signs(known: Knowledge, value: Expr) -> Signs:
    return frozenset({int(sp.sign(value))}) if is_infinite(value) else known.signs(value)


def _by_laws(known: Knowledge, term: Expr, w: Variable, patience: int) -> Expr | None:
    """The limit from those of the parts, or None for an indeterminate form."""
    effort.spend(1)
    if w not in symbols(term):
        return term
    if term == w:
        return sp.oo
    if isinstance(term, (Cases, Maximum, *KINKS)):
        args = term.args
        if not isinstance(term, Cases):
            first, second = args if len(args) == 2 else (args[0], -args[0])
            args = (first - second, second, first, first)
        branches = {args[2 + sign] for sign in eventual_signs(known, args[0], w)}
        if len(branches) == 1:
            return _by_laws(known, branches.pop(), w, patience)
        if isinstance(term, Cases):
            return None
    if isinstance(term, Total) and not any(w in symbols(ends) for ends in term.args[1:]):
        indices, body = term.opened()
        value = _by_laws(known, body, w, patience)
        return None if value is None or is_infinite(value) else Total.over(indices, value)
    simple = (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.sin, sp.cos, Apply, Maximum, *KINKS)
    if not isinstance(term, simple):
        return None
    values = [_found(known, arg, w, patience) for arg in term.args]
    if None in values:
        return None
    infinite = [value for value in values if is_infinite(value)]
    if term.is_Pow:
        return _power(known, term, w, *values)
    if isinstance(term, sp.log) and not infinite:
        signs = known.signs(values[0])
        return log_of(values[0]) if signs <= {1} else -sp.oo if signs == {0} else None
    if not infinite:
        known.smoothness.note(term)
        return rebuilt(term.func, *values)
    if term.is_Add:
        return infinite[0] if len(set(infinite)) == 1 else None
    if term.is_Mul:
        signs_of = [_signs(known, value) for value in values]
        if all(signs in ({1}, {-1}) for signs in signs_of):
            return sp.oo * sp.Mul(*(min(signs) for signs in signs_of))
    if isinstance(term, sp.exp) or (isinstance(term, sp.log) and infinite[0] > 0):
        return term.func(infinite[0])
    return None


def _power(known: Knowledge, term: Expr, w: Variable, base: Expr, power: Expr) -> Expr | None:
    """A power with a symbol in it is an exponential only if the base is positive in the end."""
    if not term.exp.is_Rational:
        if not eventual_signs(known, term.base, w) <= POSITIVE:
            return None
        return _by_laws(known, sp.exp(term.exp * log_of(term.base), evaluate=False), w, 0)
    if is_infinite(base):
        return base**power if base > 0 or power.is_Integer else None
    signs = known.signs(base)
    if power > 0 or 0 not in signs:
        return power_of(base, power)
    if signs == {0} and (side := eventual_signs(known, term.base, w)) in ({1}, {-1}):
        return sp.oo * (min(side) if power.is_odd else 1)
    return None


@effort.remembered
def _found(known: Knowledge, term: Expr, w: Variable, patience: int) -> Any:
    """The limit, or None."""
    try:
        return limit(known, term, w, patience)
    except Undecided:
        return None


def _grows(known: Knowledge, term: Expr, w: Variable, patience: int) -> bool:
    """Whether the size of a term tends to infinity. Its sign need not be known."""
    if term.is_Pow and term.exp.is_Rational and term.exp < 0:
        value = _found(known, term.base, w, patience)
        return value is not None and _signs(known, value) == {0}
    return is_infinite(_found(known, term, w, patience))


def _as_one_fraction(known: Knowledge, term: Expr, w: Variable) -> Expr:
    """∞ − ∞ as a product, with the highest power of each growing factor taken out of the sum."""
    highest: dict[Expr, Expr] = {}
    for part in term.args if term.is_Add else ():
        for base, power in powers(part)[1].items():
            if abs(power) > abs(highest.get(base, 0)) and _grows(known, base**power, w, 0):
                highest[base] = power
    common = monomial_of(highest)
    return common * sp.Add(*(part / common for part in terms_of(term)))


def _scaled(known: Knowledge, term: Expr, w: Variable, patience: int) -> Expr:
    """An equal term for large w, in which a sum that grows is its largest term times the rest."""
    if isinstance(term, KINKS) and len(side := eventual_signs(known, term.args[0], w)) == 1:
        return _scaled(known, min(side) * term.args[0], w, patience)
    is_open = isinstance(term, (sp.Add, sp.Mul, sp.log)) or term.is_Pow and term.exp.is_Rational
    if not is_open or w not in symbols(term):
        return term
    args = [_scaled(known, arg, w, patience) for arg in term.args]
    if term.is_Add:
        args = sp.Add.make_args(sp.Add(*args))
        for lead in (x for x in args if is_infinite(_found(known, x, w, patience))):
            ratios = [x / lead for x in args]
            values = (_found(known, ratio, w, patience) for ratio in ratios)
            if all(value is not None and not is_infinite(value) for value in values):
                return lead * sp.Add(*ratios)
    elif not term.is_Mul and args[0].is_Mul and not (term.is_Pow and term.exp.is_Integer):
        # What is under a root or a logarithm is the product of the sizes of its factors.
        pieces = [rebuilt(term.func, Magnitude(factor), *args[1:]) for factor in args[0].args]
        pieces = [x if holds_any(x, sp.Add) else known.normal(x) for x in pieces]
        return sp.Mul(*pieces) if term.is_Pow else sp.Add(*pieces)
    return rebuilt(term.func, *args)


def _by_size(known: Knowledge, term: Expr, w: Variable, patience: int) -> Expr | None:
    """Set aside the factors that neither grow nor vanish, and weigh the others."""
    term = _scaled(known, term, w, patience)
    if not term.is_Mul:
        return _by_laws(known, term, w, patience)
    large = small = rest = sp.S.One
    for factor in term.args:
        if _grows(known, factor, w, patience):
            large *= factor
        elif (value := _found(known, factor, w, patience)) is None:
            return None
        elif w in symbols(factor) and known.signs(value) == {0}:
            small *= factor
        else:
            rest *= factor
    if 1 in (large, small):
        return _by_laws(known, term, w, patience)
    core = large * small
    others = [factor for factor in core.args if not isinstance(factor, sp.exp)]
    if len(others) == len(core.args) or holds_any(sp.Tuple(*others), sp.Add):
        # A logarithm that grows is better differentiated as it stands.
        is_slow = any(isinstance(b, sp.log) and p > 0 for b, p in powers(large)[1].items())
        top, bottom = (large, 1 / small) if is_slow else (small, 1 / large)
        value = _by_lhopital(known, top, bottom, w, patience)
    elif (side := eventual_signs(known, core, w, patience)) in ({1}, {-1}):  # compare the exponents
        value = _found(known, known.normal(log_of(min(side) * core)), w, patience)
        if value is not None:
            value = min(side) * (sp.exp(value) if is_infinite(value) else exponential_of(value))
    else:
        return None
    if value is None:
        return None
    alike = w * sp.sign(value) if is_infinite(value) else value  # it has the limit of the core
    return _by_laws(known, alike * rest, w, patience)


def _by_lhopital(
    known: Knowledge, top: Expr, bottom: Expr, w: Variable, patience: int
) -> Expr | None:
    """Top and bottom both tend to 0, or both to infinity in size. In the end they must be smooth,
    and the bottom's slope not be 0."""
    for fact in (*regularity(top, {w}, smooth=True), *regularity(bottom, {w}, smooth=True)):
        if not eventual_signs(known, fact.term, w, patience) <= ALLOWED[fact.relation]:
            return None
    slope = derivative(bottom, w)
    if 0 in eventual_signs(known, slope, w, patience):
        return None
    ratio = sp.Add(*(part / slope for part in terms_of(derivative(top, w))))
    known.smoothness.note(sp.Tuple(slope, derivative(top, w)))
    return _found(known, ratio, w, patience)
