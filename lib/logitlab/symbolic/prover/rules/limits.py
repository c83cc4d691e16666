"""Limits, all put as w → ∞.

The limit laws are applied with the signs that the hypotheses give. SymPy's own `limit` takes
parameters to be generic, so it sees only indeterminate forms that have none.
"""

from functools import partial

import sympy as sp
from sympy import Expr
from sympy.series.gruntz import mrv_leadterm

from ... import effort
from ...errors import Undecided
from ...language.analysis import approach
from ...language.building import exponential_of, power_of, substitute
from ...language.calculus import derivative, regularity
from ...language.facts import ALLOWED, ANY, POSITIVE, Signs
from ...language.subterms import holds_any, parts_of
from ...language.terms import (
    KINKS,
    ZERO,
    Apply,
    Cases,
    Maximum,
    Term,
    Total,
    Variable,
    is_infinite,
    symbols,
    variable,
)
from .algebra import factorise, monomial_of, terms_of
from .intervals import bounds
from .knowledge import Knowledge
from .signs import power_signs, product_signs

MOST_RETRIES = 4  # uses of l'Hôpital's rule, one after another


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
        for form in dict.fromkeys([normal, coefficient * monomial_of(factors)]):
            if form != term and (value := _by_laws(known, form, w, 0)) is not None:
                return value
        for method, form in ((_by_sympy, term), (_by_sympy, normal), (_by_lhopital, term)):
            if (value := method(known, form, w, patience)) is not None:
                return value
    raise Undecided("a limit could not be found")


def eventual_signs(known: Knowledge, term: Expr, w: Variable) -> Signs:
    """The signs that the term may take for all large enough w."""
    signs = known.signs(term)
    if len(signs) == 1 or w not in symbols(term):
        return signs
    coefficient, factors = factorise(known.normal(term))
    if list(factors.values()) != [1]:
        each = (power_signs(eventual_signs(known, b, w), abs(p)) for b, p in factors.items())
        return signs & product_signs([known.signs(coefficient), *each])
    try:
        value = limit(known, term, w, 1)
    except Undecided:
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
    try:
        values = [limit(known, arg, w, patience) for arg in term.args]
    except Undecided:
        return None
    infinite = [value for value in values if is_infinite(value)]
    if term.is_Pow:
        return _power(known, term, w, *values)
    if isinstance(term, sp.log) and not infinite:
        signs = known.signs(values[0])
        return sp.log(values[0]) if signs <= {1} else -sp.oo if signs == {0} else None
    if not infinite:
        known.smoothness.note(term)
        return exponential_of(*values) if term.func is sp.exp else term.func(*values)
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
        return _by_laws(known, sp.exp(term.exp * sp.log(term.base), evaluate=False), w, 0)
    if is_infinite(base):
        return base**power if base > 0 or power.is_Integer else None
    signs = known.signs(base)
    if power > 0 or 0 not in signs:
        return power_of(base, power)
    if signs == {0} and (side := eventual_signs(known, term.base, w)) in ({1}, {-1}):
        return sp.oo * (min(side) if power.is_odd else 1)
    return None


def _by_sympy(known: Knowledge, term: Expr, w: Variable, patience: int) -> Expr | None:
    """Gruntz's algorithm, once constant factors are set aside and w is rescaled.

    What it sees holds no parameter, kink or wave, and each scale has a known sign.
    """
    constant, moving = term.as_independent(w, as_Add=False) if term.is_Mul else (sp.S.One, term)
    products = [part for part in parts_of(moving) if part.is_Mul and w in part.args]
    scales = [sp.S.One, *(part / w for part in products if w not in symbols(part / w))]
    u = sp.Dummy(positive=True)
    for scale in scales:
        if (signs := known.signs(scale)) not in ({1}, {-1}):
            continue
        scaled = substitute(moving, {w: u / (scale * min(signs))})
        outer, plain = scaled.as_independent(u, as_Add=False)
        if symbols(plain) != {u} or holds_any(plain, Term, sp.Abs, sp.sin, sp.cos):
            continue
        if (value := effort.ask_sympy(partial(_gruntz, plain, u))) is None:
            return None
        if not is_infinite(value):
            return constant * outer * value if value.is_real else None
        if (signs := known.signs(constant * outer)) in ({1}, {-1}):
            return value * min(signs)
    return None


def _gruntz(term: Expr, u: Expr) -> Expr | None:
    """SymPy takes a leading coefficient not to be 0 unless it sees that it is. So we must see."""
    for lead in (part for part in parts_of(term) if part.is_Add or part.func is sp.log):
        while lead.has(u):
            lead = mrv_leadterm(lead, u)[0]
        if bounds(lead)[0] <= 0 <= bounds(lead)[1]:
            return None
    return sp.gruntz(term, u, sp.oo)


def _by_lhopital(known: Knowledge, term: Expr, w: Variable, patience: int) -> Expr | None:
    """Top and bottom must tend to 0 and be smooth in the end, and the bottom's slope not be 0."""
    coefficient, factors = factorise(known.normal(term))
    top, bottom = coefficient, sp.S.One
    for base, power in factors.items():
        value = _by_laws(known, factor := monomial_of({base: power}), w, 0)
        if value is not None and is_infinite(value):
            bottom /= factor
        else:
            top *= factor
    vanishing = [_by_laws(known, part, w, 0) for part in (top, bottom)]
    if any(value is None or _signs(known, value) != {0} for value in vanishing):
        return None
    for fact in (*regularity(top, {w}, smooth=True), *regularity(bottom, {w}, smooth=True)):
        if not eventual_signs(known, fact.term, w) <= ALLOWED[fact.relation]:
            return None
    slope = derivative(bottom, w)
    if 0 in eventual_signs(known, slope, w):
        return None
    ratio = sp.Add(*(part / slope for part in terms_of(derivative(top, w))))
    known.smoothness.note(sp.Tuple(slope, derivative(top, w)))
    return limit(known, known.normal(ratio), w, patience - 1)
