"""Coordinates in which a linear model is well conditioned, whatever the columns were.

Columns are centred and scaled by medians, since one outlier would drag a mean away and squeeze
the other rows into its last digits. That is enough for most data. Columns that depend on each
other, or nearly, are replaced by an orthogonal basis as well.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from logitlab._checks import inputs
from logitlab._checks.inputs import EPSILON, Array, Indices, Names
from logitlab._solver import dependence
from logitlab._solver.scaling import Scaling, extent

WIDEST = 2500  # beyond this many columns, no columns × columns matrix is formed
FAR = 1e3  # in standard units, where an outlier begins
NOISIEST = 1e-3  # the most rounding error that is allowed for, as a share of a column's spread
WELL_CONDITIONED = 1e-7  # the least eigenvalue of the columns' correlations that needs no care
ROWS_TO_TRANSPOSE = 512  # at a time, so that they stay in the cache
ROWS_FOR_A_MEDIAN = 500
ROWS_FOR_A_COLUMN = 200  # enough of a tall table to estimate how its columns go together
WORTH_SAMPLING = 3  # if that is one row in this many, or fewer


@dataclass(frozen=True, eq=False)
class Design:
    """X in standard units, and the basis that a solver works in."""

    scaling: Scaling
    #: N × P: a column of ones, then the columns that vary, in standard units.
    standard: Array
    #: P: the L2 penalty on each standard weight.
    penalty: Array
    #: P: the relative rounding error that each column came with.
    precision: Array
    #: P: how far from zero each column's centre was, in standard units.
    offset: Array
    #: The largest entry of ``standard``: how far out the worst outlier lies.
    reach: float
    #: The rounding error already in X, relative to the spread in its thinnest direction.
    noise: float
    #: The columns of X that add nothing to the bias and the other columns.
    dependent: Indices
    #: N × R, equal to ``standard @ basis``.
    A: Array
    #: P × R, or None where the standard columns serve as they are.
    basis: Array | None = None
    #: P × R: a change of basis that makes nearly dependent columns plainly different.
    distinct: Array | None = None
    #: The dependent columns that may only seem so, for want of digits.
    blurred: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    #: Of a tall table, evenly spaced rows that stand for them all, and the design for those.
    sample: "tuple[slice, Design] | None" = None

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

    def standard_errors(self, root: Array) -> Array:
        """Those of the bias and weights for X, if the weights on A have covariance root·rootᵀ."""
        W = self.unpack(root.T)
        weights, bias = self.scaling.restore(W[:, 1:], W[:, 0])
        return np.hypot.reduce(np.column_stack([bias, weights]), initial=0)

    def refuse_blur(self, names: Names) -> None:
        """Refuse to go on without a column that only rounding has made dependent."""
        if len(self.blurred):
            raise ValueError(
                f"Rounding in X hides whether column {inputs.column(self.blurred[0], names)} adds "
                "anything to the others. They are nearly dependent, as the powers of a year are, "
                "or vary only in their last digits. Centre each column before taking its powers, "
                "work in float64, and drop any column that repeats the others."
            )


def design(X: Array, l2: float, precision: Array | float = EPSILON, widest: int = WIDEST) -> Design:
    """The design for N × D inputs, whose columns came with the relative errors ``precision``."""
    scaling, standard, reach = _in_median_units(X, l2)
    varying, constant = np.flatnonzero(~scaling.constant), np.flatnonzero(scaling.constant)

    def with_bias(first: float, by_column: Array) -> Array:
        return np.concatenate([[first], by_column[varying]])

    penalty = with_bias(0, np.sqrt(l2) / scaling.scale) ** 2
    offset = with_bias(0, np.abs(scaling.centre / scaling.scale))
    errors = with_bias(EPSILON, precision + np.zeros(X.shape[1]))
    noise = min((errors * (1 + offset)).max(), NOISIEST)
    plain = Design(scaling, standard, penalty, errors, offset, reach, noise, constant, standard)
    N, P = standard.shape
    if widest < P:
        return plain
    # More rows cannot make columns dependent, unless they are outliers that swamp the rest.
    rows = slice(None, None, N // (ROWS_FOR_A_COLUMN * P))
    if rows.step >= WORTH_SAMPLING and reach < FAR:
        some = np.asfortranarray(standard[rows])
        if _well_conditioned(some, plain):
            return replace(plain, sample=(rows, replace(plain, standard=some, A=some)))
    if (l2 or N >= P) and _well_conditioned(standard, plain):
        return plain
    found = dependence.analyse(standard, offset, errors, penalty if l2 else standard.var(axis=0))
    A, basis = dependence.orthogonalise(standard, found, penalty)
    return replace(
        plain,
        A=A,
        basis=basis,
        distinct=found.distinct,
        noise=min(max(noise, found.noise), NOISIEST),
        dependent=np.union1d(constant, varying[found.dropped - 1]),
        blurred=np.sort(varying[found.blurred - 1]),
    )


def _in_median_units(X: Array, l2: float) -> tuple[Scaling, Array, float]:
    """The scaling, ``Design.standard`` and ``Design.reach``."""
    standard = np.empty((len(X), 1 + X.shape[1]), order="F")  # the solver reads by columns
    standard[:, 0] = 1
    Z = standard[:, 1:]
    for start in range(0, len(X), ROWS_TO_TRANSPOSE):
        Z[start : start + ROWS_TO_TRANSPOSE] = X[start : start + ROWS_TO_TRANSPOSE]
    low, high, constant = extent(Z)
    some = np.sort(X[:: 1 + len(X) // ROWS_FOR_A_MEDIAN], axis=0)
    centre = some[len(some) // 2]  # a value of the column, so that its ties become exact zeros
    gaps = np.sort(np.abs(some - centre), axis=0)
    ties = (gaps <= 2 * EPSILON * np.abs(centre)).sum(axis=0)
    typical = gaps[(ties + len(gaps) - 1) // 2, np.arange(len(centre))]
    scale = np.where(constant, 1, np.where(ties < len(gaps), typical, high - low))
    # The floors keep squares, and the penalty in standard units, from overflowing.
    scale = np.maximum(scale, np.maximum(1e-100 * (high - low), np.sqrt(l2)))
    varying = np.flatnonzero(~constant)
    for place, j in enumerate(varying):  # a column at a time, while it is in the cache
        column = np.subtract(Z[:, j], centre[j], out=Z[:, place])
        column /= scale[j]
    reach = float((np.maximum(high - centre, centre - low) / scale)[varying].max(initial=1))
    return Scaling(centre.copy(), scale, constant), standard[:, : 1 + len(varying)], reach


def _well_conditioned(S: Array, plain: Design) -> bool:
    """Whether the standard columns, with the penalty, are far from dependent on the rows S."""
    gram = S.T @ S / len(S) + np.diag(plain.penalty)
    size = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    least = max(WELL_CONDITIONED, (10 * plain.noise) ** 2) * len(plain.standard) / len(S)
    return bool(np.linalg.eigvalsh(gram / size / size[:, None])[0] > least)
