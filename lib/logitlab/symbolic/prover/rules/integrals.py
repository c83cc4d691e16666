"""Definite integrals: linearity, closed forms, and what is left to show convergent.

Once each integral as written is known to converge, it may be split into monomials that need not:
integration extends to a linear map on all of them, and only convergent ones are given a value.
"""

from collections.abc import Mapping

import sympy as sp
from sympy import Expr

from ... import effort
from ...errors import Undecided
from ...language.building import exponential_of, power_of, substitute
from ...language.calculus import derivative, domain
from ...language.subterms import is_closed, live_parts, parts
from ...language.terms import (
    ONE,
    ZERO,
    Cases,
    Magnitude,
    Term,
    Total,
    Unsettled,
    Variable,
    is_infinite,
    symbols,
    variable,
)
from . import limits, sums
from .algebra import coefficients, is_zero, monomial_of, multiply, powers, proper, terms_of
from .knowledge import Knowledge

HIGHEST_MOMENT = 20


def normal_integral(known: Knowledge, term: Expr) -> Expr:
    (x,), body = sums.with_normal_ends(known, term)
    if term.func is Unsettled and _continuous(known, x, body):
        return ZERO
    body = known.normal(body)
    sums.require_values(known, x, body)
    for kink in (p for p in live_parts(body, is_normal=True) if isinstance(p, (Magnitude, Cases))):
        if (point := _crossing(known, x, kink.args[0])) is not None:
            halves = (variable(x.low, point), variable(point, x.high))
            return sp.Add(*(known.normal(term.over([u], body.xreplace({x: u}))) for u in halves))
    return _integrate(known, term.func, x, body)


def _crossing(known: Knowledge, x: Variable, test: Expr) -> Expr | None:
    """Where a linear function changes sign, if that is known to be inside the range."""
    line = coefficients(test, x, 1) if x in symbols(test) else None
    if not line or 0 in known.signs(line[1]):
        return None
    point = known.normal(-line[0] / line[1])
    closed = variable(x.low, x.high, closed=True)
    return point if point not in (x.low, x.high) and known.within(closed, point) else None


def _integrate(known: Knowledge, kind: type[Expr], x: Variable, body: Expr) -> Expr:
    done, left = [], []
    for term in terms_of(body):
        coefficient, found = powers(term)
        inside = {base: power for base, power in found.items() if x in symbols(base)}
        outside = {base: power for base, power in found.items() if base not in inside}
        constant = coefficient * monomial_of(outside)
        nested = next((b for b, p in inside.items() if isinstance(b, Total) and p >= 1), None)
        if nested is not None and x not in symbols(sp.Tuple(*nested.args[1:])):
            indices, summand = nested.opened()
            rest = constant * monomial_of({**inside, nested: inside[nested] - 1})
            value = _integrate(known, kind, x, proper(multiply([rest, summand])))
            for index in reversed(indices):
                value = sums.sum_over(known, index, value)
            done.append(value)
        elif (value := _standard(known, x, monomial_of(inside))) is not None:
            done.append(ZERO if kind is Unsettled else known.normal(constant * value))
        elif not (kind is Unsettled and _continuous(known, x, monomial_of(inside))):
            left.append((constant, monomial_of(inside)))
    explicit = [pair for pair in left if _may_have_closed_form(known, x, pair[1])]
    if explicit and (value := _by_antiderivative(known, x, explicit)) is not None:
        done.append(ZERO if kind is Unsettled else value)
        left = [pair for pair in left if pair not in explicit]
    done += [multiply([c, known.rewrite(kind.over([x], inside))]) for c, inside in left]
    return proper(sp.Add(*done))


def _may_have_closed_form(known: Knowledge, x: Variable, monomial: Expr) -> bool:
    """SymPy is not asked about an unspecified function, or a bell that is not seen to decay."""
    shape = _bell(monomial, x)
    is_explicit = not any(x in symbols(part) for part in parts(monomial, Term))
    return is_explicit and (shape is None or _decays(known, x, *shape[1:]))


def _continuous(known: Knowledge, x: Variable, body: Expr) -> bool:
    """Whether the range is finite and the body is continuous on it, ends included."""
    if is_infinite(x.low) or is_infinite(x.high):
        return False
    point = variable(x.low, x.high, closed=True)
    return known.regular(body.xreplace({x: point}), {point}, smooth=False)


def _bell(monomial: Expr, x: Variable) -> tuple[int, Expr, Expr] | None:
    """n, b and a, if the monomial is x^n exp(b x + a x²) times a constant."""
    found = {base: p for base, p in powers(monomial)[1].items() if x in symbols(base)}
    n = found.pop(x, ZERO)
    is_moment = n.is_Integer and 0 <= n <= HIGHEST_MOMENT
    if not (is_moment and all(isinstance(base, sp.exp) for base in found)):
        return None
    exponent = coefficients(sp.Add(*(base.args[0] * p for base, p in found.items())), x, 2)
    return (int(n), exponent[1], exponent[2]) if exponent else None


def _decays(known: Knowledge, x: Variable, b: Expr, a: Expr) -> bool:
    """Whether exp(b x + a x²) dies away at each infinite end."""
    slopes = [a if a != 0 else b * sp.sign(end) for end in (x.low, x.high) if is_infinite(end)]
    return all(known.signs(slope) <= {-1} for slope in slopes)


def _standard(known: Knowledge, x: Variable, monomial: Expr) -> Expr | None:
    """The moments of a constant, an exponential or a Gaussian, by parts.

    It must decay at each infinite end, and a Gaussian's finite end must be its centre.
    """
    if not (shape := _bell(monomial, x)) or not _decays(known, x, *shape[1:]):
        return None
    n, b, a = shape
    if a == 0 and b == 0:
        return (x.high ** (n + 1) - x.low ** (n + 1)) / (n + 1)

    def boundary(power: int) -> Expr:
        ends = [(end, side) for end, side in ((x.high, 1), (x.low, -1)) if not is_infinite(end)]
        return sp.Add(
            *(side * end**power * exponential_of(b * end + a * end**2) for end, side in ends)
        )

    if a == 0:
        if 0 in known.signs(b):
            return None
        moment = ZERO
        for power in range(n + 1):
            moment = (boundary(power) - power * moment) / b
        return moment
    finite = [end for end in (x.low, x.high) if not is_infinite(end)]
    if len(finite) == 2 or (finite and not is_zero(known.normal(b + 2 * a * finite[0]))):
        return None
    whole_line = power_of(sp.pi / -a, sp.S.Half) * exponential_of(-(b**2) / (4 * a))
    before, moment = ZERO, whole_line / (1 + len(finite))
    for power in range(n):
        before, moment = moment, (boundary(power) - power * before - b * moment) / (2 * a)
    return moment


def _by_antiderivative(
    known: Knowledge, x: Variable, pieces: list[tuple[Expr, Expr]]
) -> Expr | None:
    """SymPy proposes an antiderivative; we check it, its domain, smoothness and limits."""
    body = sp.Add(*(constant * inside for constant, inside in pieces))
    masks = {part: sp.Dummy(real=True) for part in parts(body, Term) if is_closed(part)}
    masks[x] = u = sp.Dummy(real=True)
    if not body.is_rational_function(x) and body.has(sp.exp) and body.has(sp.log):
        return None
    quick = {"conds": "none", "meijerg": False, "heurisch": False, "manual": False}
    proposal = effort.ask_sympy(lambda: sp.integrate(body.xreplace(masks), u, **quick))
    if proposal is None or proposal.has(sp.Integral, sp.Piecewise, sp.RootSum, sp.I):
        return None
    proposal = proposal.replace(sp.log, lambda inner: sp.log(Magnitude(inner)))
    proposal = substitute(proposal, {mask: part for part, mask in masks.items()})
    try:
        if not known.regular(proposal, symbols(proposal), smooth=True):
            return None
        proposal = known.normal(proposal)
        has_values = known.is_filled(x) and all(map(known.shows, domain(proposal)))
        if not (has_values and is_zero(known.normal(derivative(proposal, x) - body))):
            return None
        ends = [limits.towards(known, proposal, x, *end) for end in ((x.high, -1), (x.low, 1))]
        return None if any(map(is_infinite, ends)) else known.normal(ends[0] - ends[1])
    except Undecided:
        return None


def differentiable(known: Knowledge, integral: Expr, rest: Mapping[Expr, Expr]) -> bool:
    """Whether Leibniz's rule holds for nudges near the values in `rest`.

    It does for a smooth integrand on a closed interval, and under a decaying exponential. There
    too the integrand, as it is written, must be smooth at an end that moves.
    """
    (x,), body = integral.opened()
    low, high = substitute(x.low, rest), substitute(x.high, rest)
    is_finite = not (is_infinite(low) or is_infinite(high))
    point, ends_move = variable(low, high, closed=True), (low, high) != (x.low, x.high)
    if ends_move:  # the integrand's values there are used, even if nothing lies between the ends
        sums.require_values(known, point, substitute(body, {**rest, x: point}))
    if is_finite or ends_move:
        is_smooth = known.regular(body.xreplace({x: point}), {point, *rest}, smooth=True, at=rest)
        if is_finite or not is_smooth:
            return is_smooth
    shapes = [_bell(term, x) for term in terms_of(known.normal(body))]
    return all(
        shape is not None
        and (shape[2] == 0 or substitute(shape[2], rest) != 0)
        and _decays(known, x, *(substitute(ONE * c, rest) for c in shape[1:]))
        for shape in shapes
    )
