"""Networks with one hidden layer that follow a function on [a, b], built and not trained.

A bound is called proved only when it follows from a bound on a derivative that you supply,
and it includes an allowance for rounding. Otherwise it is called sampled, and a spike narrower
than about (b − a)/50,000 can escape it. More than 100,000 units are refused.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import grids, inputs
from logitlab._checks.grids import Function
from logitlab._checks.inputs import Array
from logitlab.activations import relu, sigmoid


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """The function Σᵢ vᵢ φ(wᵢx + bᵢ). Call it on a number or an array.

    Unit 0 has w₀ = 0 and carries the constant f(a), so n pieces between the ``knots`` take
    n + 1 ``units``. ``bound`` is the most it differs from f on [a, b], and ``status`` says how
    that is known: "proved", "sampled", or "unknown" for a network built with no tolerance.
    """

    phi: Function
    v: Array
    w: Array
    b: Array
    knots: Array
    bound: float = np.inf
    status: str = "unknown"

    @property
    def units(self) -> int:
        """The number of hidden units."""
        return len(self.v)

    def terms(self, x: ArrayLike) -> Array:
        """What each unit adds at x, along a new last axis."""
        return self.v * self.phi(self.w * inputs.floats(x, "x")[..., None] + self.b)

    def __call__(self, x: ArrayLike) -> Array:
        x = inputs.floats(x, "x")
        blocks = np.array_split(x.ravel(), 1 + x.size * self.units // 100_000)  # to spare memory
        sums = np.concatenate([self.terms(part).sum(axis=1) for part in blocks])
        return sums.reshape(x.shape)[()]

    def __repr__(self) -> str:
        bound = f", within {self.bound:.3g} of f ({self.status})" if self.bound < np.inf else ""
        return f"Network of {self.units} {self.phi.__name__} units{bound}"


def broken_line(f: Function, a: float, b: float, n: int) -> Network:
    """The ReLU network through f at the knots xⱼ = a + jh, h = (b − a)/n::

        g(x) = f(a) + Σⱼ (mⱼ − mⱼ₋₁) ReLU(x − xⱼ)

    Here mⱼ is the slope after xⱼ, and m₋₁ = 0.
    """
    x = grids.knots(a, b, n)
    y = grids.values(f, x)
    m = np.diff(y) / np.diff(x)
    bends = np.diff(m, prepend=0)
    return Network(
        relu,
        v=np.r_[y[0], bends],
        w=np.r_[0, np.ones(n)],
        b=np.r_[1, -x[:-1]],
        knots=x,
    )


def staircase(f: Function, a: float, b: float, n: int, c: float) -> Network:
    """The sigmoid network with a step of steepness c midway between each pair of knots::

        g(x) = f(a) + Σⱼ (f(xⱼ) − f(xⱼ₋₁)) σ(c(x − xⱼ + h/2))

    Since σ(0) = 1/2, the constant's unit has the weight 2f(a).
    """
    x, c = grids.knots(a, b, n), grids.setting(c, "c")
    y = grids.values(f, x)
    middles = x[1:] - np.diff(x) / 2
    v = np.r_[2 * y[0], np.diff(y)]
    return Network(sigmoid, v, w=np.r_[0, np.full(n, c)], b=np.r_[0, -c * middles], knots=x)


def relu_network(
    f: Function, a: float, b: float, tolerance: float, curvature: float | None = None
) -> Network:
    """A broken line within ``tolerance`` of f, a function of arrays, on [a, b].

    If f is C² and ``curvature`` is a number B ≥ abs(f″), the error is proved to be at most
    Bh²/8, so n ≥ (b − a)√(B/(8ε)) pieces reach a tolerance ε. Without it the error is sampled.
    """
    (a, b), tolerance = grids.interval(a, b), grids.setting(tolerance, "tolerance")
    B = None if curvature is None else grids.setting(curvature, "curvature", or_zero=True)

    def bound(n: int) -> float:
        g = broken_line(f, a, b, n)
        y, h = grids.values(f, g.knots), np.diff(g.knots).max()
        rounding = grids.rounding(abs(y[0]) + abs(g.v[1:]).sum() * (b - a), tolerance)
        error = grids.largest(lambda x: abs(grids.values(f, x) - np.interp(x, g.knots, y)), g.knots)
        if B is None:
            return 1.01 * error + rounding  # a little extra, as no sample hits the very top
        return grids.confirm(error, float(B * h * h / 8 + rounding), "curvature")

    n, found = grids.fewest(bound, tolerance, start=(b - a) * np.sqrt((B or 0) / (8 * tolerance)))
    status = "sampled" if B is None else "proved"
    return replace(broken_line(f, a, b, n), bound=found, status=status)


def sigmoid_network(
    f: Function, a: float, b: float, tolerance: float, slope: float | None = None
) -> Network:
    """A staircase within ``tolerance`` of f, a function of arrays, on [a, b].

    If f changes by at most ω over a distance h, the error is at most ω(1 + nσ(−ch/2)), and c is
    chosen to make that 1.01ω. If ``slope`` ≥ abs(f′), then ω ≤ slope·h and the bound is proved.
    Without it ω is sampled.
    """
    (a, b), tolerance = grids.interval(a, b), grids.setting(tolerance, "tolerance")
    L = None if slope is None else grids.setting(slope, "slope", or_zero=True)

    def bound(n: int) -> float:
        knots = grids.knots(a, b, n)
        y, h = grids.values(f, knots), np.diff(knots).max()
        rounding = grids.rounding(abs(y[0]) + abs(np.diff(y)).sum(), tolerance)
        sampled = 1.01 * grids.change(f, knots)
        if L is None:
            return sampled + rounding
        return grids.confirm(sampled, float(1.01 * L * h + rounding), "slope")

    n, found = grids.fewest(bound, tolerance, start=(b - a) * 1.01 * (L or 0) / tolerance)
    c = 2 * np.log(100 * n) * n / (b - a)  # so that σ(−ch/2) < 1/(100n)
    return replace(
        staircase(f, a, b, n, c), bound=found, status="sampled" if L is None else "proved"
    )
