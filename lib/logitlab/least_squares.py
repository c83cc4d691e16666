"""Linear regression: the most likely θ·x + b when the noise is Gaussian."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import inputs
from logitlab._checks.inputs import Array, Names
from logitlab._solver import span
from logitlab._solver.scaling import Scaling, standardise

NOT_UNIQUE = "The weights are not unique: the columns of X are constant or dependent."


@dataclass(frozen=True, eq=False)
class Fit:
    """The D ``weights`` θ and the ``bias`` b, with the N ``residuals`` rᵢ = yᵢ − θ·xᵢ − b.

    ``sse`` is Σ rᵢ², and ``chi_squared`` is Σ rᵢ²/sᵢ². ``notes`` says if θ is not unique.
    """

    weights: Array
    bias: float
    residuals: Array = field(repr=False)
    sse: float
    chi_squared: float
    notes: tuple[str, ...]
    _standard: tuple[Scaling, Array, float] = field(repr=False)
    _names: Names = field(repr=False)

    def predict(self, X: ArrayLike) -> Array:
        """θ·x + b for each row of X."""
        scaling, w, c = self._standard
        return scaling.apply(inputs.matrix(X, columns=len(w), names=self._names)) @ w + c


def solve(X: Array, y: Array) -> Array:
    """Solve the normal equation XᵀXθ = Xᵀy, for X (N × D) of rank D.

    Forming XᵀX would lose twice as many digits as need be. Instead write
    X = QR, with orthonormal columns in Q and R triangular, and the equation
    becomes Rθ = Qᵀy.
    """
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


def fit(X: ArrayLike, y: ArrayLike, variances: ArrayLike = 1.0) -> Fit:
    """Minimise χ² = Σᵢ (yᵢ − θ·xᵢ − b)²/sᵢ², for X (N × D) and N numbers y.

    The known ``variances`` sᵢ² are one number or N. If columns are constant or dependent, many θ
    fit equally well; the one returned is the shortest once the columns are standardised.
    """
    names, precision, X = inputs.column_names(X), inputs.precision(X), inputs.matrix(X)
    y, s = inputs.vector(y, "y", rows=len(X)), span.deviations(variances, len(X))
    Z, scaling = standardise(X)
    V = span.directions(Z, scaling, precision)
    rows = np.argsort(s, kind="stable")  # QR is most accurate with the surest rows first
    design, level = np.c_[np.ones(len(X)), Z @ V], y[rows[0]]
    theta = solve((design / s[:, None])[rows], ((y - level) / s)[rows])
    w, c = V @ theta[1:], theta[0] + level
    weights, bias = scaling.restore(w, c)
    r = (y - level) - design @ theta
    notes = (NOT_UNIQUE,) if V.shape[1] < X.shape[1] else ()
    sse, chi_squared = float(r @ r), float(np.sum((r / s) ** 2))
    return Fit(weights, float(bias), r, sse, chi_squared, notes, (scaling, w, c), names)
