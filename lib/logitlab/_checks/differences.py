"""Judging a gradient against central differences, which have errors of their own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logitlab._checks.inputs import EPSILON, Array


@dataclass(frozen=True, eq=False, repr=False)
class GradientCheck:
    """A gradient beside its numerical estimate. True in an ``if`` when the two agree."""

    #: Whether every entry agrees, to six digits or to the accuracy of the differences.
    passed: bool
    #: The index of the entry that is furthest outside that allowance.
    worst: tuple[int, ...]
    #: The gradient that was checked.
    claimed: Array
    #: The central differences.
    numerical: Array

    @property
    def error(self) -> float:
        """The largest absolute difference."""
        return float(np.abs(self.claimed - self.numerical).max())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            return f"The gradient agrees with central differences (entries: {self.claimed.size})."
        return (
            f"The gradient is wrong at {list(self.worst)}: it gives "
            f"{self.claimed[self.worst]:.6g}, central differences {self.numerical[self.worst]:.6g}."
        )


def compare(claimed: Array, estimate: Callable[[float], Array], value: Array) -> GradientCheck:
    """Compare with ``estimate(step)``, at the step that suits each entry.

    ``value`` is f(θ), over the unit in which each entry is stepped: it sets the rounding error.
    """
    numerical, doubt = np.zeros(claimed.shape), np.full(claimed.shape, np.inf)
    for step in (1e-5, 1e-7, 1e-9, 1e-11, 1e-13, 1e-15):
        near, far = estimate(step), estimate(2 * step)
        truncation, rounding = np.abs(near - far), 50 * EPSILON * abs(value) / step
        better = truncation + rounding < doubt
        numerical = np.where(better, near, numerical)
        doubt = np.where(better, truncation + rounding, doubt)
        if (doubt <= 1e-7 * np.abs(numerical) + 100 * rounding).all():
            break  # a shorter step would only add rounding error
    if not np.isfinite(doubt).all():
        raise ValueError("The function is not finite around theta, so it has no gradient there.")
    allowed = 1e-6 * np.abs(numerical) + doubt + 1e-12 * np.abs(numerical).max() + 1e-300
    with np.errstate(over="ignore"):
        excess = np.abs(claimed - numerical) / allowed
    worst = tuple(map(int, np.unravel_index(excess.argmax(), excess.shape)))
    return GradientCheck(bool((excess <= 1).all()), worst, claimed, numerical)
