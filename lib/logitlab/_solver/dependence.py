"""Which columns say something new, and which only repeat the others to within rounding."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logitlab._checks.inputs import Array, Indices
from logitlab._solver.algebra import invert_upper, pivots, solve_lower, solve_upper, triangle

MARGIN = 4  # what is new in a column must be this many times its rounding error
FINEST, COARSEST = 1e-13, 1e-3  # limits on that allowance, as a share of the column's length
THIN = 1e-3  # a column of which no more than this share is new is nearly dependent
FAINT = 0.1  # a column's part in another, in allowances, that only rounding put there
INEXACT = 1e-4  # a leftover, in roundings, that an exact combination would not leave
FEW_DIGITS, FEW_ROUNDINGS = 1e-6, 500  # a doubt above both leaves a column few digits


class Dependence(NamedTuple):
    """What was found about P columns, of which ``rank`` are kept."""

    #: P × rank: the cheapest weights on all the columns that do each kept one's work.
    basis: Array
    #: The columns that the others explain.
    dropped: Indices
    #: Those of them that may have had more to say, had rounding not drowned it.
    blurred: Indices
    #: P × rank: a change of basis that makes nearly dependent columns plainly different.
    distinct: Array
    #: The most, in any direction, that rounding makes up of what the kept columns span.
    noise: float


def analyse(standard: Array, offset: Array, precision: Array, cost: Array) -> Dependence:
    """Sort N × P columns, the first of them all ones, into kept and dropped.

    Each was centred by taking away its ``offset``, and came with the relative error ``precision``.
    A weight w on it costs ``cost``·w².
    """
    # Scaling a row changes no dependence, and stops an outlier from speaking for every row.
    shrink = 1 / np.abs(standard).max(axis=1)
    B = standard * shrink[:, None]
    lengths = np.linalg.norm(B, axis=0)
    rounding = precision * (lengths + offset * np.linalg.norm(shrink))
    allowance = np.clip(MARGIN * rounding, FINEST * lengths, COARSEST * lengths)
    allowance[0] = FINEST / 100 * lengths[0]  # the ones are exact: chosen first, never dropped
    B /= allowance
    R = triangle(B)
    order = pivots(R)
    R = triangle(R[:, order])
    rank = int((np.abs(R.diagonal()) > 1).sum())
    kept, dropped = order[:rank], order[rank:]
    new = np.abs(R.diagonal()[:rank]) * allowance[kept]  # what each adds to those before it

    separate = invert_upper(R[:rank, :rank]) / allowance[kept, None]
    noise = np.linalg.norm(rounding[kept, None] * separate, axis=0).max()
    distinct = np.zeros((len(order), rank))
    distinct[kept] = separate * lengths[0] if (new < THIN * lengths[kept]).any() else np.eye(rank)

    recipe = solve_upper(R[:rank, :rank], R[:rank, rank:])
    recipe[np.abs(recipe * R.diagonal()[:rank, None]) < FAINT] = 0
    recipe *= allowance[dropped] / allowance[kept, None]
    leftover = np.linalg.norm(R[rank:, rank:], axis=0) * (allowance / rounding)[dropped]
    share = rounding / lengths
    coarser = np.where(precision[dropped] > precision[kept, None], share[dropped], 0)
    doubts = np.maximum(share[kept, None], coarser) * (lengths[kept] / new)[:, None]
    doubt = np.where(recipe != 0, doubts, 0).max(axis=0)
    blurred = dropped[_blurred(leftover, doubt, precision[dropped])]
    return Dependence(_cheapest(recipe, kept, dropped, cost), dropped, blurred, distinct, noise)


def orthogonalise(standard: Array, found: Dependence, penalty: Array) -> tuple[Array, Array]:
    """Orthogonal columns with the span of the kept ones, and the weights that make each."""
    N, basis = len(standard), found.basis
    kept = np.delete(standard, found.dropped, axis=1)
    stacked = np.vstack([kept, np.sqrt(N * penalty)[:, None] * basis])
    del kept
    # With the largest rows first, the small rows keep their digits beside an outlier.
    rows, order = np.argsort(-np.abs(stacked).max(axis=1)), pivots(stacked)
    stacked = stacked[np.ix_(rows, order)]
    Q, R = np.linalg.qr(stacked)
    del stacked
    Q *= np.sqrt(N)
    basis = solve_lower(R.T, basis[:, order].T).T * np.sqrt(N)
    return np.asfortranarray(Q[np.argsort(rows)[:N]]), basis


def _blurred(leftover: Array, doubt: Array, precision: Array) -> NDArray[np.bool_]:
    """Whether a dropped column may be the next of a series, like the cube of a year.

    Each power of a year adds far less than the last, so the one before the one that is lost has
    few digits left. ``doubt`` is the most that rounding makes up of what is new in the columns
    that explain the dropped one, at its precision if that is coarser. ``leftover`` is what they
    leave unexplained, in units of its own rounding.
    """
    inexact, beyond_one_rounding = leftover > INEXACT, leftover > 0.5
    few_digits = doubt > np.maximum(FEW_DIGITS, FEW_ROUNDINGS * precision)
    half_the_digits = doubt > np.sqrt(precision) / MARGIN
    return (inexact & few_digits) | (beyond_one_rounding & half_the_digits)


def _cheapest(recipe: Array, kept: Indices, dropped: Indices, cost: Array) -> Array:
    """``Dependence.basis``, given that the dropped columns are ``kept @ recipe``.

    Weight can move from the kept columns to the dropped without changing any score. How much
    should move is a ridge regression, solved by the singular value decomposition.
    """
    price = np.sqrt(np.maximum(cost, 1e-300))
    moved = np.zeros((len(dropped), len(kept)))
    involved = recipe.any(axis=1) & (kept > 0)  # the bias is free
    if involved.any():
        saving = price[kept[involved], None] * recipe[involved] / price[dropped]
        U, s, Vt = np.linalg.svd(saving, full_matrices=False)
        share = (Vt.T * (s / np.hypot(1, s) / np.hypot(1, s))) @ U.T
        moved[:, involved] = share * price[kept[involved]] / price[dropped, None]
    basis = np.empty((len(cost), len(kept)))
    basis[kept], basis[dropped] = np.eye(len(kept)) - recipe @ moved, moved
    return basis[:, np.argsort(kept)]
