"""Checks for approximating a function on an interval: its values, the knots, the error."""

from collections.abc import Callable

import numpy as np

from logitlab._checks import inputs
from logitlab._checks.inputs import EPSILON, Array

Function = Callable[[Array], Array]

MAX_UNITS = 100_000
GOLDEN = (5**0.5 - 1) / 2


def interval(a: float, b: float) -> tuple[float, float]:
    """The ends of [a, b], finite and in order."""
    a, b = float(inputs.numbers(a, "a")), float(inputs.numbers(b, "b"))
    if not 0 < b - a < np.inf:
        raise ValueError(f"The interval needs a < b and a finite length, but it is [{a}, {b}].")
    return a, b


def setting(value: float, name: str, *, or_zero: bool = False) -> float:
    """A positive number, which may be one of SymPy's."""
    return inputs.positive(float(inputs.numbers(value, name)), name, or_zero=or_zero)


def pieces(n: float) -> int:
    """n rounded up, unless that many pieces and a constant need more than MAX_UNITS units."""
    if not n <= MAX_UNITS - 1:
        raise ValueError(
            f"That needs more units than the limit of {MAX_UNITS:,}. Loosen the tolerance; "
            "but if f has a jump or a pole, no network can follow it."
        )
    return max(1, int(np.ceil(n)))


def knots(a: float, b: float, n: int) -> Array:
    """The n + 1 evenly spaced points from a to b."""
    a, b = interval(a, b)
    n = pieces(inputs.count(n, "n"))
    if (b - a) / n < 64 * EPSILON * max(abs(a), abs(b)):
        raise ValueError(f"Floating point cannot cut [{a}, {b}] into {n} even pieces.")
    return np.linspace(a, b, n + 1)


def values(f: Function, x: Array) -> Array:
    """f(x), as one finite number for each x."""
    try:
        with np.errstate(all="ignore"):
            given = f(x.copy())
    except TypeError as error:
        raise ValueError(
            f"f must be a function that takes an array, such as np.sin, but: {error}"
        ) from error
    y = inputs.floats(given, "f(x)")
    if y.shape not in ((), x.shape):
        raise ValueError(f"f must give one number for each x, not shape {y.shape} for {x.shape}.")
    y = np.broadcast_to(y, x.shape)
    if not np.isfinite(y).all():
        raise ValueError(f"f is not finite at x = {x[~np.isfinite(y)][0]:g}.")
    return y


def largest(error: Function, knots: Array) -> float:
    """The largest error found at the knots, just after them, and at 50,000 or more other points."""
    a, b, count = knots[0], knots[-1], max(50_000, 12 * len(knots))
    # Uneven steps, because a wave in time with an even grid would be invisible on it.
    steps = np.arange(count) + np.arange(count) * GOLDEN % 1
    x = np.concatenate([knots, np.nextafter(knots, b), np.minimum(a + (b - a) / count * steps, b)])
    errors = error(x)
    worst, gap = x[errors.argmax()], 2 * (b - a) / count
    closer = np.linspace(max(a, worst - gap), min(b, worst + gap), 1001)
    return float(max(errors.max(), error(closer).max()))


def change(f: Function, knots: Array) -> float:
    """The largest change found in f between a point and the knot on either side of it."""
    y = values(f, knots)

    def from_knots(x: Array) -> Array:
        j, fx = np.maximum(np.searchsorted(knots, x), 1), values(f, x)
        return np.maximum(abs(fx - y[j - 1]), abs(fx - y[j]))

    return largest(from_knots, knots)


def rounding(size: float, tolerance: float) -> float:
    """An allowance for rounding in a pairwise sum whose terms' sizes add up to ``size``."""
    allowance = 32 * EPSILON * float(size)
    if not allowance <= tolerance / 2:
        raise ValueError(
            f"A tolerance of {tolerance:g} is lost in the network's rounding, about "
            f"{allowance:.1g}. Loosen it; but if f has a jump or a pole, no network can follow it."
        )
    return allowance


def fewest(bound: Callable[[int], float], tolerance: float, start: float) -> tuple[int, float]:
    """A number of pieces n, from ``start`` up, with bound(n) ≤ tolerance; and that bound.

    Strides grow until one succeeds, then halve. If the bound only falls, n is within 1% of best.
    """
    high = first = pieces(start)
    low = high - 1
    while (found := bound(high)) > tolerance:
        low, high = high, min(pieces(high + 1) + (high - first) // 2, MAX_UNITS - 1)
    while high - low > max(1, high // 100):
        middle = (low + high) // 2
        if (trial := bound(middle)) <= tolerance:
            high, found = middle, trial
        else:
            low = middle
    return high, found


def confirm(sampled: float, proved: float, name: str) -> float:
    """The proved bound, unless a sample shows that the number it rests on is false."""
    if sampled > proved:
        raise ValueError(
            f"The {name} given is too small for f, or f is not smooth: it promises an error of "
            f"at most {proved:.3g}, but a sample found {sampled:.3g}."
        )
    return proved
