"""Constraints on moments, made fit for a solver: possible, independent and in sensible units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import inputs
from logitlab._checks.inputs import EPSILON, Array, Indices
from logitlab._checks.runs import ConvergenceError
from logitlab._solver import cone
from logitlab._solver.algebra import solve_lower, solve_upper, triangle

MAX_ENTRIES = 5_000_000
MAX_CONSTRAINTS = 300
ROUNDING = 8 * EPSILON
MET = 1e-8  # how nearly a solution must meet a constraint, as a share of its terms
UNMOVED = 1e-12  # an entry of a direction that is this share of its largest is rounding error
LONGEST_STEP = 1e200  # beyond this, the next product would overflow
# How far the features spread in a direction, in units of their rounding error.
CLEAR = 100  # enough to tell whether a constraint is met
FIRM = 1e5  # enough to tell whether a target is on the edge of what is possible

NOT_CONVERGED = (
    "The search for the greatest entropy did not converge. The constraints are nearly dependent, "
    "nearly impossible, or span too many orders of magnitude; centre the features or drop some."
)
NOT_UNIQUE = "The multipliers are not unique: to within rounding, some constraints are redundant."
BLURRED = (
    "Rounding in {} hides {}. The columns are nearly dependent, as the powers of a year are, or "
    "vary only in their last digits. Centre each column before taking its powers, and drop "
    "any that repeats the others."
)


@dataclass(frozen=True, eq=False)
class Problem:
    """Independent constraints Σ p g = 0, which some p > 0 on the ``possible`` outcomes meets.

    ``multipliers`` turns the solver's multipliers into those of the constraints as given.
    ``confirm`` refuses a solution that misses any of them, including those that were set aside.
    """

    G: Array
    possible: NDArray[np.bool_]
    multipliers: Callable[[Array], Array]
    confirm: Callable[[Array], None]
    notes: tuple[str, ...]


def constraints(F: Array, targets: ArrayLike, widths: Array) -> Problem:
    """The constraints E f = targets, or a ValueError if no distribution meets them."""
    b = _targets(F, targets)
    check_size(*F.shape)
    # A feature of one sign cannot cancel, so its target shows the size of the values that count.
    one_sign = ((F >= 0).all(axis=0) | (F <= 0).all(axis=0)) & (b != 0)
    unit = np.where(one_sign, abs(b), np.maximum(abs(b), _typical(F)))
    unit = np.maximum(unit, 1e-100 * abs(F).max(axis=0))
    G, errors = (F - b) / unit, ROUNDING * np.maximum(abs(F) / unit, 1)
    noise = np.linalg.norm(errors, axis=1)
    possible, columns, direction = cone.support(G, noise)
    plain = possible.all() and len(columns) == len(b)
    basis = np.eye(len(b))[:, columns]

    start = widths / widths.sum()
    if (abs(start @ G) <= np.minimum(start @ errors, MET * start @ abs(G))).all():
        # With no constraints at all they are met already. A solver would only chase rounding.
        notes = () if plain else (NOT_UNIQUE,)
        return Problem(G[:, :0], widths > 0, lambda _: np.zeros(len(b)), lambda p: None, notes)
    if not possible.any():
        raise ValueError(f"No distribution meets the constraints: {_why_infeasible(F, b)}.")
    spread, V = _directions(G, noise)
    if ((spread > 1) & (spread < FIRM)).any():
        # To be within rounding of an edge, or of the other columns, is then not to be near them.
        if not plain or (spread.min() < CLEAR and spread.max() > FIRM):
            return _clearest(G, noise, unit, V[:, spread > CLEAR])
        basis = V

    def multipliers(solved: Array) -> Array:
        return run_away(basis @ solved / unit, direction)

    def confirm(p: Array) -> None:
        floor = np.where(b == 0, _typical(F), abs(b))
        if (abs(p @ (F - b)) > MET * (p @ abs(F - b)) + 100 * ROUNDING * floor).any():
            raise ConvergenceError(NOT_CONVERGED)

    return Problem(G @ basis, possible, multipliers, confirm, _notes(possible, columns, len(b)))


def _notes(possible: NDArray[np.bool_], columns: Indices, M: int) -> tuple[str, ...]:
    if not possible.all():
        return (
            f"The targets are on the boundary of what is possible: they force {np.sum(~possible)} "
            f"of the {len(possible)} probabilities to 0, so no finite multipliers exist.",
        )
    if spare := np.setdiff1d(np.arange(M), columns).tolist():
        return (
            f"The multipliers are not unique: the constraints in columns {spare} are redundant, "
            "and theirs are set to 0.",
        )
    return ()


def _clearest(G: Array, noise: Array, unit: Array, clear: Array) -> Problem:
    """The constraints on nearly dependent features, in the directions that are ``clear``.

    The answer stands only if the other directions ask for nothing more. So the weakest clear one
    is held back, as a witness: ``confirm`` demands that it be met unasked, like the blurred ones.
    """
    V = clear[:, :-1]
    refusal = ValueError(BLURRED.format("the features", "which constraints bind"))
    possible, columns, _ = cone.support(G @ V, noise)
    if not clear.size or not possible.all() or len(columns) < V.shape[1]:
        raise refusal

    def confirm(p: Array) -> None:
        if np.linalg.norm(p @ G) > p @ noise:
            raise refusal

    return Problem(G @ V, possible, lambda solved: V @ solved / unit, confirm, (NOT_UNIQUE,))


def solve(G: Array, p: Array, right: Array) -> Array:
    """The x with (Σ p g gᵀ) x = right, found by QR: forming that matrix would lose digits."""
    if not right.size:
        return right
    R = triangle((np.sqrt(p)[..., None] * G).reshape(p.size, -1))
    if len(R) < len(right) or not R.diagonal().all():
        raise ConvergenceError(NOT_CONVERGED)
    x = solve_upper(R, solve_lower(R.T, right))
    if not (abs(x) < LONGEST_STEP).all():
        raise ConvergenceError(NOT_CONVERGED)
    return x


def _targets(F: Array, targets: ArrayLike) -> Array:
    b = inputs.vector(targets, "targets")
    if F.shape[1] != len(b):
        raise ValueError(
            f"features has shape {F.shape} but there are {len(b)} targets. It needs a row for "
            "each outcome and a column for each target."
        )
    return b


def check_size(rows: int, columns: int) -> None:
    """Refuse a table of constraints that is past the stated limits."""
    if columns > MAX_CONSTRAINTS or rows * columns > MAX_ENTRIES:
        raise ValueError(
            f"{rows:,} probabilities under {columns:,} constraints are too many: the limit is "
            f"{MAX_CONSTRAINTS} constraints, and {MAX_ENTRIES:,} for the product."
        )


def _directions(G: Array, noise: Array) -> tuple[Array, Array]:
    """How far the rows spread along each principal direction, in units of noise; and those."""
    _, sizes, Vt = np.linalg.svd(G / noise[:, None], full_matrices=False)
    return sizes / np.sqrt(len(G)), Vt.T


def _typical(F: Array) -> Array:
    """The median size of each column's non-zero entries, or 1 if it has none."""
    return np.array([np.median(f[f > 0]) if f.any() else 1.0 for f in abs(F).T])


def run_away(finite: Array, direction: Array) -> Array:
    """The ``finite`` multipliers, with ±∞ for those that ``direction`` moves."""
    size = abs(direction).max(initial=0)
    return np.where(abs(direction) > UNMOVED * size, np.copysign(np.inf, direction), finite)


def _why_infeasible(F: Array, b: Array) -> str:
    low, high = F.min(axis=0), F.max(axis=0)
    slack = ROUNDING * abs(b)
    for j in np.flatnonzero((b < low - slack) | (b > high + slack)):
        return (
            f"the mean of column {j} must lie in [{low[j]:.15g}, {high[j]:.15g}], "
            f"so its target {b[j]:.15g} is infeasible"
        )
    return "each target is possible alone, but together they are infeasible"
