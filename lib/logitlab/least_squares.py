"""Linear regression: the most likely θ·x + b when the noise is Gaussian."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import inputs
from logitlab._checks.inputs import Array, Names
from logitlab._solver.design import design
from logitlab._solver.scaling import Scaling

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
    _errors: Array | None = field(repr=False)

    @property
    def standard_errors(self) -> Array:
        """The bias's, then each weight's: the roots of the diagonal of (Σᵢ xᵢxᵢᵀ/sᵢ²)⁻¹.

        If no variances were given, s² is estimated as ``sse`` / (N − D − 1). A ValueError refuses
        them if θ is not unique, or if no residual is left to estimate s² from.
        """
        if self._errors is None:
            why = NOT_UNIQUE if self.notes else "There are only as many rows as parameters."
            raise ValueError(f"There are no standard errors. {why}")
        return self._errors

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


def fit(
    X: ArrayLike,
    y: ArrayLike,
    variances: ArrayLike | None = None,
    *,
    names: Sequence[str] | None = None,
) -> Fit:
    """Minimise χ² = Σᵢ (yᵢ − θ·xᵢ − b)²/sᵢ², for X (N × D) and N numbers y.

    The known ``variances`` sᵢ² are one number or N. If columns are constant or dependent, many θ
    fit equally well; the one returned is the shortest once the columns are standardised.
    Messages call the columns by their ``names``, which by default are a data frame's own.
    """
    own_names, precision, X = inputs.column_names(X), inputs.precision(X), inputs.matrix(X)
    names = own_names if names is None else inputs.given_names(names, X.shape[1])
    y, (N, D) = inputs.vector(y, "y", rows=len(X)), X.shape
    s = inputs.deviations(1.0 if variances is None else variances, N)
    columns = design(X, 0.0, precision, widest=D + 1)
    columns.refuse_blur(names)

    rows = np.argsort(s, kind="stable")  # QR is most accurate with the surest rows first
    level = y[rows[0]]  # taken out, so that a large offset in y costs no digits
    A = (columns.A / s[:, None])[rows]
    theta = solve(A, ((y - level) / s)[rows])
    r = (y - level) - columns.A @ theta
    sse, chi_squared = float(r @ r), float(np.sum((r / s) ** 2))

    standard = columns.unpack(theta[None])[0]
    w, c = standard[1:], standard[0] + level
    weights, bias = columns.scaling.restore(w, c)
    notes, errors = (NOT_UNIQUE,) if len(columns.dependent) else (), None
    if not notes and (variances is not None or N > D + 1):
        spread = np.sqrt(sse / (N - D - 1)) if variances is None else 1.0
        errors = spread * columns.standard_errors(np.linalg.inv(np.linalg.qr(A, mode="r")))
    scaled = columns.scaling, w, c
    return Fit(weights, float(bias), r, sse, chi_squared, notes, scaled, names, errors)
