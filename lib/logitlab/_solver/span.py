"""The directions in which the columns of a table really vary, as opposed to by rounding."""

from typing import Any

import numpy as np

from logitlab._checks import inputs
from logitlab._checks.inputs import EPSILON, Array
from logitlab._solver.scaling import Scaling


def directions(Z: Array, scaling: Scaling, precision: float) -> Array:
    """Orthonormal columns V (D × rank) such that Z V holds all there is in the standardised Z.

    The columns came with a relative error of ``precision``. One far from zero has few digits
    left after centring, so each has its own noise.
    """
    _, sizes, Vt = np.linalg.svd(np.linalg.qr(Z - Z.mean(axis=0), mode="r"), full_matrices=False)
    offset = np.where(scaling.constant, 0, abs(scaling.centre) / scaling.scale)
    given = np.linalg.norm(Vt * np.minimum(precision * (1 + offset), 1e-3), axis=1)
    return Vt[sizes > np.sqrt(len(Z)) * given + 16 * EPSILON * sizes.max(initial=0)].T


def deviations(variances: Any, rows: int) -> Array:
    """The standard deviation of each row's noise, from one variance or one for each row."""
    given = np.full(rows, variances) if np.ndim(variances) == 0 else variances
    s2 = inputs.vector(given, "variances", rows=rows)
    if (s2 <= 0).any():
        raise ValueError(
            f"Every variance must be above zero, but row {s2.argmin()} has {s2.min()}."
        )
    return np.sqrt(s2)
