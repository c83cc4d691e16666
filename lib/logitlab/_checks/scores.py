"""Checks on logits, probabilities and the targets that a loss compares them with."""

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks.inputs import Array, NotFiniteError, floats, matrix, numbers, positive

OFF_ONE = 1e-6  # how far from 1 probabilities may sum: single precision needs this much


def logits(values: ArrayLike) -> Array:
    """Logits with the classes along the last axis. −∞ is allowed, but not for every class."""
    z = floats(values, "z")
    if z.ndim == 0 or z.shape[-1] == 0:
        raise ValueError(f"z needs one logit for each class, but it has shape {z.shape}.")
    if np.count_nonzero(np.isfinite(z)) < z.size:
        top = numbers(z, "z", infinite=True).max(axis=-1)
        if (top == -np.inf).any():
            raise NotFiniteError("All of an example's logits are -inf: every class is impossible.")
        if (top == np.inf).any():
            raise NotFiniteError("A logit is +inf. To make a class certain, give the others -inf.")
    return z


def probabilities(values: ArrayLike, name: str) -> Array:
    """Numbers in [0, 1], of any shape."""
    p = numbers(values, name)
    if p.min(initial=0) < 0 or p.max(initial=1) > 1:
        outside = (p < 0) | (p > 1)
        raise ValueError(f"{name} must lie between 0 and 1, but it holds {p[outside][0]:g}.")
    return p


def paired(z: ArrayLike, t: ArrayLike) -> tuple[Array, Array]:
    """Outputs and targets in the shape of z. A column and a flat list must never broadcast."""
    z, t = numbers(z, "z", infinite=True), numbers(t, "t")
    if _without_column(z.shape) != _without_column(t.shape) or z.size == 0:
        raise ValueError(f"The outputs have shape {z.shape} and t {t.shape}; one target for each.")
    return z, t.reshape(z.shape)


def binary(z: ArrayLike, t: ArrayLike) -> tuple[Array, Array]:
    """Logits, and targets in [0, 1] of the same shape."""
    t = numbers(t, "t")
    if ((t < 0) | (t > 1)).any():
        found = ", ".join(f"{label:g}" for label in np.unique(t)[:10])
        raise ValueError(f"This loss expects the labels 0 and 1, but t holds {found}.")
    return paired(z, t)


def categorical(z: ArrayLike, t: ArrayLike) -> tuple[Array, Array]:
    """Logits (N × K, or K), and one-hot targets made from class numbers if need be."""
    z, t = logits(z), numbers(t, "t")
    K = z.shape[-1]
    if z.ndim > 2 or z.size == 0 or K < 2:
        raise ValueError(f"The logits must be N × K with K ≥ 2, not of shape {z.shape}.")
    if t.shape == z.shape:
        sums = np.atleast_1d(probabilities(t, "t") @ np.ones(K))
        row = np.abs(sums - 1).argmax()
        if abs(sums[row] - 1) > OFF_ONE:
            raise ValueError(f"Row {row} of t sums to {sums[row]:g}, not 1.")
        return z, t
    if _without_column(t.shape) != _without_column(z.shape[:-1]):
        raise ValueError(f"The logits have shape {z.shape} and t {t.shape}; one target a row.")
    one_hot = t.reshape(*z.shape[:-1], 1) == np.arange(K)
    if not one_hot.any(axis=-1).all():
        found = ", ".join(f"{label:g}" for label in np.unique(t)[:10])
        raise ValueError(f"This loss expects the labels 0 to {K - 1}, but t holds {found}.")
    return z, one_hot.astype(np.float64)


def linear(weights: ArrayLike, X: ArrayLike, l2: float, axes: int = 1) -> tuple[Array, Array]:
    """The weights of a linear model (D, or K × D with ``axes=2``) and its N × D inputs."""
    positive(l2, "l2", or_zero=True)
    weights, X = numbers(weights, "The weight array"), matrix(X)
    if weights.ndim != axes or weights.shape[-1] != X.shape[1]:
        wanted = f"({X.shape[1]},)" if axes == 1 else f"(K, {X.shape[1]})"
        raise ValueError(
            f"X has shape {X.shape}, so the weights need shape {wanted}, not {weights.shape}. "
            "A bias needs a column of ones in X."
        )
    return weights, X


def _without_column(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (shape or (1,))[:1] if shape[1:] in ((), (1,)) else shape
