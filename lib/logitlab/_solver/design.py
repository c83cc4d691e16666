"""Coordinates in which logistic regression is well conditioned, whatever the columns were.

Columns are centred and scaled by medians, since one outlier would drag a mean away and squeeze
the other rows into its last digits. That is enough for most data. Columns that depend on each
other, or nearly, are replaced by an orthogonal basis as well.
"""

from dataclasses import dataclass

import numpy as np

from logitlab._checks.inputs import EPSILON, Array, Indices
from logitlab._solver.algebra import invert_upper, pivots, solve_lower, solve_upper
from logitlab._solver.scaling import Scaling, extent

WIDEST = 2500  # beyond this many columns, no columns × columns matrix is formed


@dataclass(frozen=True, eq=False)
class Design:
    """X in standard units, and the basis that the solver works in."""

    scaling: Scaling
    #: N × P: a column of ones, then the columns that vary, in standard units.
    standard: Array
    #: P: the L2 penalty on each standard weight.
    penalty: Array
    #: N × R, equal to ``standard @ basis``.
    A: Array
    #: P × R, or None where the standard columns serve as they are.
    basis: Array | None
    #: R × R: AᵀA / N, or None past ``WIDEST``.
    gram: Array | None
    #: The columns of X that add nothing to the bias and the other columns.
    dependent: Indices
    #: The rounding error already in X, relative to the spread in its thinnest direction.
    noise: float
    #: The largest entry of ``standard``: how far out the worst outlier lies.
    reach: float
    #: P × rank: a change of basis that makes nearly dependent columns plainly different.
    distinct: Array | None = None

    def lift(self, V: Array) -> Array:
        """Rows of weights on A, as weights on the standard columns."""
        return V if self.basis is None else V @ self.basis.T

    def lower(self, G: Array) -> Array:
        """Rows of a gradient in the standard weights, as a gradient in the weights on A."""
        return G if self.basis is None else G @ self.basis

    def unpack(self, V: Array) -> Array:
        """Rows of weights on A, as a bias followed by a standard weight for every column of X."""
        W = np.zeros((len(V), 1 + len(self.scaling.constant)))
        W[:, np.concatenate([[True], ~self.scaling.constant])] = self.lift(V)
        return W


def design(X: Array, l2: float, precision: float = EPSILON) -> Design:
    """The design for N × D inputs whose relative rounding error is ``precision``."""
    scaling, standard, reach = _in_median_units(X, l2)
    varying, constant = np.flatnonzero(~scaling.constant), np.flatnonzero(scaling.constant)
    penalty = np.concatenate([[0], (np.sqrt(l2) / scaling.scale[varying]) ** 2])
    offset = np.concatenate([[0], np.abs(scaling.centre / scaling.scale)[varying]])
    noise = min(precision * (1 + offset.max()), 1e-3)
    N, P = standard.shape
    gram = standard.T @ standard / N if P <= WIDEST else None
    if gram is None or _well_conditioned(gram + np.diag(penalty), noise):
        return Design(scaling, standard, penalty, standard, None, gram, constant, noise, reach)
    cost = penalty if l2 else np.ones(P)
    basis, dropped, distinct, thinnest = _independent(standard, offset, precision, cost)
    A, basis = _orthogonal(standard, basis, dropped, penalty)
    dependent, gram = np.union1d(constant, varying[dropped - 1]), A.T @ A / N
    noise = min(noise / thinnest, 1e-3)
    return Design(scaling, standard, penalty, A, basis, gram, dependent, noise, reach, distinct)


def blocks(A: Array) -> list[slice]:
    """The rows of A a block at a time, so that temporary arrays stay small."""
    size = max(1024, 100_000 // A.shape[1])
    return [slice(start, start + size) for start in range(0, len(A), size)]


def weighted_gram(A: Array, weights: Array) -> Array:
    """Aᵀ diag(weights) A. Written as BᵀB, it takes half the multiplications."""
    total, roots = None, np.sqrt(weights)
    for rows in blocks(A):
        B = A[rows] * roots[rows, None]
        total = B.T @ B if total is None else total + B.T @ B
    return np.asarray(total)


def _in_median_units(X: Array, l2: float) -> tuple[Scaling, Array, float]:
    standard = np.empty((len(X), 1 + X.shape[1]), order="F")  # the solver reads by columns
    standard[:, 0] = 1
    for rows in blocks(standard):
        standard[rows, 1:] = X[rows]
    Z = standard[:, 1:]
    low, high, constant = extent(Z)
    sample = np.sort(Z[:: 1 + len(Z) // 500], axis=0)
    centre = sample[len(sample) // 2]  # a value of the column, so that its ties become exact zeros
    gaps = np.sort(np.abs(sample - centre), axis=0)
    ties = (gaps <= 2 * EPSILON * np.abs(centre)).sum(axis=0)
    typical = gaps[(ties + len(gaps) - 1) // 2, np.arange(len(centre))]
    scale = np.where(constant, 1, np.where(ties < len(gaps), typical, high - low))
    # The floors keep squares, and the penalty in standard units, from overflowing.
    scale = np.maximum(scale, np.maximum(1e-100 * (high - low), np.sqrt(l2)))
    Z -= centre
    Z /= scale
    if constant.any():
        varying = np.flatnonzero(~constant)
        for place, column in enumerate(varying):
            Z[:, place] = Z[:, column]
        standard = standard[:, : 1 + len(varying)]
    reach = float((np.maximum(high - centre, centre - low) / scale)[~constant].max(initial=1))
    return Scaling(centre, scale, constant), standard, reach


def _well_conditioned(gram: Array, noise: float) -> bool:
    size = np.sqrt(np.diag(gram))
    return bool(np.linalg.eigvalsh(gram / size / size[:, None])[0] > max(1e-7, 100 * noise**2))


def _independent(
    standard: Array, offset: Array, precision: float, cost: Array
) -> tuple[Array, Indices, Array, float]:
    """Sort the columns into kept and dropped.

    Returns the cheapest weights on all columns that do each kept one's work, the dropped columns,
    ``Design.distinct``, and the least share of a kept column that the others fail to explain.
    """
    # Scaling a row changes no dependence, and stops an outlier from speaking for every row.
    rows = 1 / np.abs(standard).max(axis=1)
    B = standard * rows[:, None]
    lengths = np.linalg.norm(B, axis=0)
    rounding = precision * (lengths + offset * np.linalg.norm(rows))
    rounding = np.clip(4 * rounding, 1e-13 * lengths, 1e-3 * lengths)
    rounding[0] = 1e-15 * lengths[0]  # the bias is exact: it is chosen first and never dropped
    B /= rounding
    R = np.linalg.qr(B, mode="r")
    order = pivots(R)
    R = np.linalg.qr(R[:, order], mode="r")
    rank = int((np.abs(np.diag(R)) > 1).sum())
    kept, dropped = order[:rank], order[rank:]
    identity = np.eye(len(order))
    thinnest = float((np.abs(np.diag(R)[:rank]) * (rounding / lengths)[kept]).min())
    distinct = identity[:, kept]
    if thinnest < 1e-3:
        distinct = distinct / rounding[kept] @ invert_upper(R[:rank, :rank])
        distinct *= lengths[0]
    if not len(dropped):
        return identity, dropped, distinct, thinnest
    recipe = solve_upper(R[:rank, :rank], R[:rank, rank:])
    recipe[np.abs(recipe * np.diag(R)[:rank, None]) < 0.1] = 0  # only rounding put these there
    null = identity[:, dropped] - identity[:, kept] @ (
        recipe * rounding[dropped] / rounding[kept, None]
    )
    # Adding a null vector changes no logit, so add the one that makes the weights cheapest.
    price = np.sqrt(np.maximum(cost, 1e-300))[:, None]
    price[0] = 0
    null /= np.abs(price * null).max(axis=0)
    basis = identity[:, np.sort(kept)]
    basis -= null @ np.linalg.lstsq(price * null, price * basis)[0]
    return basis, dropped, distinct, thinnest


def _orthogonal(
    standard: Array, basis: Array, dropped: Indices, penalty: Array
) -> tuple[Array, Array]:
    """Orthogonal columns with the span of the kept ones, and the weights that make each."""
    N = len(standard)
    stacked = np.vstack([np.delete(standard, dropped, 1), np.sqrt(N * penalty)[:, None] * basis])
    # With the largest rows first, the small rows keep their digits beside an outlier.
    rows = np.argsort(-np.abs(stacked).max(axis=1))
    stacked = stacked[rows]
    order = pivots(stacked)
    stacked = stacked[:, order]
    Q, R = np.linalg.qr(stacked)
    del stacked
    Q *= np.sqrt(N)
    basis = solve_lower(R.T, basis[:, order].T).T * np.sqrt(N)
    return np.asfortranarray(Q[np.argsort(rows)[:N]]), basis
