"""A rigorous bound on a second derivative, by interval arithmetic."""

import heapq
import math
from numbers import Number
from typing import Any

import sympy as sp
from sympy import Expr

from ..language.intervals import Unbounded, enclose, ends, iv

MOST_PIECES, NARROWEST, SLACK = 1_500, 2.0**-40, 1.02
AS_EXPONENTIALS = {
    sp.tanh: lambda u: 1 - 2 / (1 + sp.exp(2 * u)),
    sp.sinh: lambda u: (sp.exp(u) - sp.exp(-u)) / 2,
    sp.cosh: lambda u: (sp.exp(u) + sp.exp(-u)) / 2,
    sp.tan: lambda u: sp.Mul(sp.sin(u), 1 / sp.cos(u)),
}


def curvature_bound(expression: Expr, a: float, b: float) -> float:
    """A number B with |f″| ≤ B on [a, b], usually within 2% of the least.

    Raises ValueError unless f, an expression in one symbol, is shown to be smooth on all of [a, b]:
    kinks, jumps and poles are refused. What SymPy cancelled on the way here cannot be seen.
    """
    f, x = _prepared(expression)
    low, high = (_exact(end) for end in (a, b))
    if not low < high:
        raise ValueError(f"the interval needs a < b, not a = {a} and b = {b}")
    low, high = ends(enclose(low, {}))[0], ends(enclose(high, {}))[1]
    pieces = _smooth_pieces(f, x, low, high)
    # No kink was met, so one sign holds.
    f = f.replace(sp.Abs, lambda u: u * sp.sign(u.subs(x, low)))
    second = f.diff(x, 2)
    third = second.diff(x)
    reached, heap = sp.S.Zero, list[tuple[Expr, Expr, Expr]]()
    for _ in range(MOST_PIECES):
        for left, right in pieces:
            middle = enclose(second, {x: _interval((left + right) / 2, (left + right) / 2)})
            box = _interval(left, right)
            reached = max(reached, ends(abs(middle))[0])
            try:
                # The mean value form is tight on narrow pieces, the plain one on wide pieces.
                reach = _interval(left - right, right - left) / 2
                sloped = middle + enclose(third, {x: box}) * reach
                bound = min(ends(abs(form))[1] for form in (enclose(second, {x: box}), sloped))
            except Unbounded:
                bound = sp.oo
            heapq.heappush(heap, (-bound, left, right))
        worst, left, right = heapq.heappop(heap)
        if -worst <= SLACK * reached + sp.Rational(1, 10**30):
            break
        pieces = [(left, (left + right) / 2), ((left + right) / 2, right)]
    if not math.isfinite(found := float(-worst)):
        raise ValueError(f"the second derivative of {expression} could not be bounded there")
    return found if sp.Rational(found) >= -worst else math.nextafter(found, math.inf)


def _prepared(expression: Expr) -> tuple[Expr, Expr]:
    if isinstance(expression, str) or callable(expression) and not isinstance(expression, sp.Basic):
        raise ValueError("curvature_bound takes a SymPy expression in one symbol")
    f = sp.sympify(expression, strict=True)
    if len(f.free_symbols) > 1:
        raise ValueError(f"{f} must have one symbol only, not {len(f.free_symbols)}")
    x = sp.Dummy("x", real=True)
    with sp.evaluate(False):  # or a pole might cancel, as in tan(x) cos(x)
        f = f.xreplace({name: x for name in f.free_symbols})
        f = f.xreplace({number: sp.Rational(number) for number in f.atoms(sp.Float)})
        for kind, formula in AS_EXPONENTIALS.items():
            f = f.replace(kind, formula)
        for kind, side in ((sp.Max, 1), (sp.Min, -1)):
            f = f.replace(kind, lambda u, *v, s=side, k=kind: (u + k(*v) + s * abs(u - k(*v))) / 2)
    return f, x


def _exact(end: Any) -> Expr:
    number = sp.sympify(end, strict=True) if isinstance(end, Number) else end
    if not (isinstance(number, Expr) and number.is_number and number.is_real):
        raise ValueError(f"the ends of the interval must be finite numbers, not {end}")
    return sp.Rational(number) if number.is_Float else number


def _interval(low: Expr, high: Expr) -> Any:
    return iv.mpf([enclose(low, {}).a, enclose(high, {}).b])


def _smooth_pieces(f: Expr, x: Expr, low: Expr, high: Expr) -> list[tuple[Expr, Expr]]:
    """Pieces that cover the interval, on each of which every part of f is defined and smooth."""
    done, waiting = list[tuple[Expr, Expr]](), [(low, high)]
    while waiting:
        left, right = waiting.pop()
        try:
            enclose(f, {x: _interval(left, right)})
            done.append((left, right))
        except Unbounded as reason:
            if right - left < NARROWEST * (high - low) or len(done) > MOST_PIECES:
                cause = str(reason).replace("_x", "x")
                raise ValueError(
                    f"f is not shown to be twice differentiable near {float(left):.6g}: {cause}"
                ) from None
            waiting += [((left + right) / 2, right), (left, (left + right) / 2)]
    return done
