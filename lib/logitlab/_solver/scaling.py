"""Columns brought to a common size for a solver, and its weights carried back.

Standardising changes no model, since w·(x − m)/s + c = θ·x + b with θ = w/s and b = c − θ·m.
It changes the arithmetic: timestamps and micrometres become numbers near 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logitlab._checks.inputs import EPSILON, Array


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map x → (x − centre) / scale. Each field has one entry a column."""

    centre: Array
    scale: Array
    constant: NDArray[np.bool_]

    def apply(self, X: Array) -> Array:
        """The N × D matrix X in standard units. Columns that were constant become 0."""
        Z = X - self.centre
        Z /= self.scale
        Z[:, self.constant] = 0
        return Z

    def scores(self, X: Array, model: Callable[[Array], Array]) -> Array:
        """The N × K scores that a model in standard units gives X, refused if they overflow."""
        with np.errstate(over="ignore", invalid="ignore"):
            z = model(self.apply(X))
            lost = ~np.isfinite(2 * z).all(axis=1)  # their differences must be finite too
        if lost.any():
            raise ValueError(f"Row {lost.argmax()} of X is too far from the training data.")
        return z

    def restore(self, weights: Array, bias: Array | float) -> tuple[Array, Array]:
        """Weights (D, or K × D) and bias for standard units, in the columns' own units.

        Predict with ``apply`` and the standard weights: with a large centre, the restored
        θ·x and b nearly cancel and digits are lost.
        """
        theta = np.where(self.constant, 0.0, weights / self.scale)
        return theta, bias - theta @ self.centre


def standardise(X: Array, floor: float = 0.0) -> tuple[Array, Scaling]:
    """X (N × D, finite) with each column at mean 0 and variance 1, and the map that did it.

    The mean is rounded like any float, so after a large offset the columns are centred only
    roughly. A solver should still fit its own bias. No column is divided by less than ``floor``.
    """
    low, high, constant = extent(X)
    # Work in a unit near the column's range, so that no square overflows or underflows.
    unit = np.where(constant, 1.0, high - low)
    U = X - low
    U /= unit
    mean = U.mean(axis=0)
    U -= mean
    deviation = unit * np.sqrt(np.einsum("ij,ij->j", U, U) / len(U))
    del U
    scale = np.maximum(np.where(constant, 1.0, deviation), floor)
    scaling = Scaling(np.where(constant, low, low + unit * mean), scale, constant)
    return scaling.apply(X), scaling


def extent(X: Array) -> tuple[Array, Array, NDArray[np.bool_]]:
    """Each column's least and greatest value, and whether they differ by rounding alone."""
    low, high = X.min(axis=0), X.max(axis=0)
    size = np.maximum(-low, high)
    if (size > 1e307).any():
        raise ValueError(f"Column {size.argmax()} is too large to compute with; change its units.")
    return low, high, high - low <= 2 * EPSILON * size
