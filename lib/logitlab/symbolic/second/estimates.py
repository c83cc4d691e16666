"""Limits and integrals. Each comes with an estimate of its error, or not at all."""

import math
from collections.abc import Callable
from functools import cache
from itertools import count

from .arithmetic import (
    FAILURES,
    Floats,
    Intervals,
    NoValue,
    Number,
    Unsure,
    Value,
    each,
    iv,
    middle,
)

Curve = Callable[[Number], Value]

DISTANCES = (2.0**-200, 2.0**-100, 2.0**-50)  # from the point at which a limit is taken
SETTLED = 1e-6  # the most that a limit may still move, and the most of its last move but one
STEPS = (1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64)  # of the trapezium rule, in the variable t
AGREEMENT = 1e-6  # of two steps' sums; the finer is then good to about twice as many digits
NEGLIGIBLE = 1e-12  # a term this small beside the integral ends the walk along t
FARTHEST = 60  # t
WINDOW = 1024.0  # kinks and poles are looked for within this distance of 0
PINPOINT = 12  # decimal places to which they are found
MOST_BISECTIONS = 600


def is_endless(x: Number) -> bool:
    return type(x) is float and math.isinf(x)


def limit(numbers: Floats, curve: Curve, point: Number, sides: tuple[int, ...]) -> Value:
    """The limit from the given sides (1 is from above), which may be infinite."""
    if is_endless(point):
        paths = [[numbers.real(math.copysign(1 / d, point)) for d in DISTANCES]]
    else:
        paths = [[numbers.add(point, numbers.real(s * d)) for d in DISTANCES] for s in sides]

    def common(a: Number, b: Number) -> Number:
        if a != b if is_endless(a) or is_endless(b) else numbers.apart(a, b):
            raise NoValue
        return a

    found = [each(_tendency, *map(curve, path)) for path in paths]
    return each(common, found[0], found[-1])


def _tendency(nearest: Number, nearer: Number, near: Number) -> Number:
    nearest, nearer, near = map(iv.mpf, (nearest, nearer, near))
    last, before = nearest - nearer, nearer - near
    for sign in (1, -1):
        if sign * before > 1 and sign * last > sign * before:
            return sign * math.inf
    moved = abs(last).b
    if moved < SETTLED and moved <= SETTLED * abs(before).b + DISTANCES[0]:
        return nearest + iv.mpf([-2 * moved, 2 * moved])
    raise Unsure


def integral(numbers: Floats, curve: Curve, low: Number, high: Number) -> Value:
    """By the double exponential rule, on each piece between the integrand's kinks and poles."""
    start, end = middle(low), middle(high)
    if start > end:
        raise Unsure
    cuts = _cuts(curve, start, end) if isinstance(numbers, Intervals) else []
    if cuts and numbers.level:
        raise Unsure  # a jump that moves adds to the derivative
    if start < 0 < end and 0 not in cuts:
        cuts = sorted([*cuts, 0])
    ends = [low, *map(numbers.real, cuts), high]
    found = 0
    for a, b in zip(ends, ends[1:]):
        found = each(numbers.add, found, _piece(numbers, curve, a, b))
    return found


def _cuts(curve: Curve, start: float, end: float) -> list[float]:
    """Where the integrand changes its formula: on any interval about such a point it is unsure."""
    found = set[float]()
    waiting = [(max(start, -WINDOW), min(end, WINDOW))]
    for _ in range(MOST_BISECTIONS):
        if not waiting:
            return sorted(x for x in found if round(start, PINPOINT) < x < round(end, PINPOINT))
        a, b = waiting.pop()
        try:
            curve(iv.mpf([a, b]))
        except Unsure:
            if b - a < 10.0**-PINPOINT / 4:
                found.add(round(a, PINPOINT))
            else:
                waiting += [(a, (a + b) / 2), ((a + b) / 2, b)]
    raise Unsure


def _piece(n: Floats, curve: Curve, low: Number, high: Number) -> Value:
    endless = is_endless(low) or is_endless(high)

    @cache
    def term(t: float) -> tuple[Value, float]:
        """The integrand times dx/dt, which dies away as t goes to either infinity."""
        if endless:
            reach = math.exp(t - math.exp(-t))
            start, sign = (high, -1) if is_endless(low) else (low, 1)
            x, weight = n.add(start, n.real(sign * reach)), reach * (1 + math.exp(-t))
        else:
            share, length = 1 / (1 + math.exp(math.pi * math.sinh(abs(t)))), n.subtract(high, low)
            x = n.add(high if t > 0 else low, n.multiply(length, -share if t > 0 else share))
            weight = n.multiply(length, math.pi * math.cosh(t) * share * (1 - share))
        value = each(n.multiply, curve(x), weight)
        return value, n.size(value)

    # Floats underflow in a density's tail, so only intervals walk on to look for a second peak.
    outer = math.log(WINDOW) if endless and isinstance(n, Intervals) else 2
    before = None
    for step in STEPS:
        total, size = term(0.0)
        for direction, at_least in ((1, outer), (-1, 2)):
            last = size
            for t in count(step, step):
                try:
                    value, last = term(direction * t)
                except FAILURES:
                    if last > AGREEMENT * size or isinstance(n, Intervals):
                        raise Unsure from None
                    break
                total, size = each(n.add, total, value), size + last
                if t >= at_least and last <= NEGLIGIBLE * size:
                    break
                if t > FARTHEST or math.isinf(size):
                    raise Unsure
        total, size = each(n.multiply, total, step), size * step
        change = math.inf if before is None else n.size(each(n.subtract, total, before))
        if change <= AGREEMENT * size < math.inf:
            return n.blurred(total, 10 * change + 1000 * NEGLIGIBLE * size)
        before = total
    raise Unsure
