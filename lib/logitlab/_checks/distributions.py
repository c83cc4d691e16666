"""Checks on distributions, and on the cells of the grid that they may lie on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import inputs, scores
from logitlab._checks.inputs import Array


def one(values: ArrayLike, name: str) -> Array:
    """Probabilities that sum to 1 along the last axis, to within single precision."""
    p = np.atleast_1d(inputs.numbers(values, name))
    total = p.sum(axis=-1, keepdims=True)
    if (wrong := abs(total - 1) > scores.OFF_ONE).any():
        raise ValueError(f"{name} sums to {total[wrong][0]:.8g}, not 1.")
    return scores.probabilities(p / total, name)


def pair(p: ArrayLike, q: ArrayLike) -> tuple[Array, Array]:
    """Two distributions on the same outcomes; either may be a table with one in each row."""
    p, q = one(p, "p"), one(q, "q")
    if any(m != n for m, n in zip(p.shape[::-1], q.shape[::-1])):
        raise ValueError(f"p has shape {p.shape} but q has {q.shape}; the outcomes must match.")
    return p, q


def widths(values: ArrayLike, K: int) -> Array:
    """A positive width for each of K cells. One number serves for all."""
    given = inputs.vector(values, "widths")
    if len(given) not in (1, K):
        raise ValueError(f"There are {K} outcomes but {len(given)} widths.")
    if (given <= 0).any():
        raise ValueError(f"Every width must be above zero, but one is {given.min():g}.")
    return np.broadcast_to(given, K)


def plain(result: Any) -> Any:
    """One number as a Python float, and never −0."""
    return result + 0.0 if np.ndim(result) else float(result) + 0.0
