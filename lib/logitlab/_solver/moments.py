"""Constraints on moments, made fit for a solver: possible, independent and in sensible units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import inputs
from logitlab._checks.inputs import EPSILON, Array
from logitlab._checks.runs import ConvergenceError
from logitlab._solver import cone
from logitlab._solver.algebra import solve_lower, solve_upper

MAX_ENTRIES = 5_000_000
MAX_CONSTRAINTS = 300
ROUNDING = 8 * EPSILON

NOT_CONVERGED = (
    "The search for the greatest entropy did not converge. The constraints are nearly dependent, "
    "nearly impossible, or span too many orders of magnitude; centre the features or drop some."
)
BLURRED = (
    "Rounding in {} hides {}. The columns are nearly dependent, as the powers of a year are, or "
    "vary only in their last digits. Centre each column before taking its powers, and drop "
    "any that repeats the others."
)


@dataclass(frozen=True, eq=False)
class Problem:
    """Independent constraints Σ p g = 0, which some p > 0 on the ``possible`` outcomes meets.

    ``multipliers`` turns the solver's multipliers into those of the constraints as given.
    """

    G: Array
    possible: NDArray[np.bool_]
    multipliers: Callable[[Array], Array]
    notes: tuple[str, ...]


def constraints(features: ArrayLike, targets: ArrayLike) -> Problem:
    """The constraints E f = targets, or a ValueError if no distribution meets them."""
    F, b = _moments(features, targets)
    check_size(*F.shape)
    # A feature of one sign cannot cancel, so its target shows the size of the values that count.
    one_sign = ((F >= 0).all(axis=0) | (F <= 0).all(axis=0)) & (b != 0)
    unit = np.where(one_sign, abs(b), np.maximum(abs(b), _typical(F)))
    unit = np.maximum(unit, 1e-100 * abs(F).max(axis=0))
    G = (F - b) / unit
    noise = ROUNDING * np.linalg.norm(np.maximum(abs(F) / unit, 1), axis=1)
    possible, columns, direction = cone.support(G, noise)
    if not possible.any():
        raise ValueError(f"No distribution meets the constraints: {_why_infeasible(F, b)}.")
    if (not possible.all() or len(columns) < len(b)) and _coarse(G, noise):
        raise ValueError(BLURRED.format("the features", "which constraints bind"))

    def multipliers(solved: Array) -> Array:
        lam = np.zeros(len(b))
        lam[columns] = solved
        return run_away(lam / unit, direction)

    notes = []
    if not possible.all():
        notes.append(
            f"The targets are on the boundary of what is possible: they force {np.sum(~possible)} "
            f"of the {len(F)} probabilities to 0, so no finite multipliers exist."
        )
    elif len(columns) < len(b):
        spare = np.setdiff1d(np.arange(len(b)), columns).tolist()
        notes.append(
            f"The multipliers are not unique: the constraints in columns {spare} are redundant, "
            "and theirs are set to 0."
        )
    return Problem(G[:, columns], possible, multipliers, tuple(notes))


def solve(G: Array, p: Array, right: Array) -> Array:
    """The x with (Σ p g gᵀ) x = right, found by QR: forming that matrix would lose digits."""
    if not right.size:
        return right
    R = np.linalg.qr((np.sqrt(p)[..., None] * G).reshape(p.size, -1), mode="r")
    if len(R) < len(right) or not R.diagonal().all():
        raise ConvergenceError(NOT_CONVERGED)
    x = solve_upper(R, solve_lower(R.T, right))
    if not (abs(x) < 1e200).all():
        raise ConvergenceError(NOT_CONVERGED)
    return x


def confirm(p: Array, features: ArrayLike, targets: ArrayLike) -> None:
    """Refuse a solution that misses any constraint, including those set aside as redundant."""
    F, b = _moments(features, targets)
    floor = np.where(b == 0, _typical(F), abs(b))
    if (abs(p @ (F - b)) > 1e-8 * (p @ abs(F - b)) + 100 * ROUNDING * floor).any():
        raise ConvergenceError(NOT_CONVERGED)


def _moments(features: ArrayLike, targets: ArrayLike) -> tuple[Array, Array]:
    F, b = inputs.matrix(features, "features"), inputs.vector(targets, "targets")
    if F.shape[1] != len(b):
        raise ValueError(
            f"features has shape {F.shape} but there are {len(b)} targets. It needs a row for "
            "each outcome and a column for each target."
        )
    return F, b


def check_size(rows: int, columns: int) -> None:
    """Refuse a table of constraints that is past the stated limits."""
    if columns > MAX_CONSTRAINTS or rows * columns > MAX_ENTRIES:
        raise ValueError(
            f"{rows:,} probabilities under {columns:,} constraints are too many: the limit is "
            f"{MAX_CONSTRAINTS} constraints, and {MAX_ENTRIES:,} for the product."
        )


def _coarse(G: Array, noise: Array) -> bool:
    """Whether the rows spread in some direction by more than rounding, but by under five digits.

    To be within rounding of an edge, or of the other columns, is then not to be near them.
    """
    spread = np.linalg.svd(G / noise[:, None], compute_uv=False) / np.sqrt(len(G))
    return bool(((spread > 1) & (spread < 1e5)).any())


def _typical(F: Array) -> Array:
    """The median size of each column's non-zero entries, or 1 if it has none."""
    return np.array([np.median(f[f > 0]) if f.any() else 1.0 for f in abs(F).T])


def run_away(finite: Array, direction: Array) -> Array:
    """The ``finite`` multipliers, with ±∞ for those that ``direction`` moves."""
    size = abs(direction).max(initial=0)
    return np.where(abs(direction) > 1e-12 * size, np.copysign(np.inf, direction), finite)


def _why_infeasible(F: Array, b: Array) -> str:
    low, high = F.min(axis=0), F.max(axis=0)
    slack = ROUNDING * abs(b)
    for j in np.flatnonzero((b < low - slack) | (b > high + slack)):
        return (
            f"the mean of column {j} must lie in [{low[j]:.15g}, {high[j]:.15g}], "
            f"so its target {b[j]:.15g} is infeasible"
        )
    return "each target is possible alone, but together they are infeasible"
