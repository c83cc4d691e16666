"""Feature maps φ. The logit θ·φ(x) is still linear in θ, but its boundary can bend.

Neither map adds a constant column, since every fit has its own bias. A result of more than
50 million numbers is refused.
"""

from itertools import combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import inputs
from logitlab._checks.inputs import Array

MAX_ENTRIES = 50_000_000


def polynomial(X: ArrayLike, degree: int) -> Array:
    """Every product of 1 to ``degree`` columns of X (N × D), lowest degree first.

    Two columns at degree 2 give x₁, x₂, x₁², x₁x₂, x₂².
    """
    X, degree = inputs.matrix(X), inputs.count(degree, "degree")
    N, D = X.shape
    _check_size(N, comb(D + degree, degree) - 1)
    terms = [j for d in range(1, degree + 1) for j in combinations_with_replacement(range(D), d)]
    with np.errstate(over="ignore", invalid="ignore"):
        phi = np.column_stack([X[:, j].prod(axis=1) for j in terms])
    if not np.isfinite(phi).all():
        raise ValueError(f"Powers of degree {degree} overflow; rescale the columns of X first.")
    return phi


def gaussian(X: ArrayLike, centres: ArrayLike, width: float = 1.0) -> Array:
    """A bump φₘ(x) = exp(−‖x − cₘ‖² / (2 width²)) at each centre.

    X is N × D and the centres are M × D, which gives N × M.
    """
    X, width = inputs.matrix(X), inputs.positive(width, "width")
    centres = inputs.matrix(centres, "centres", columns=X.shape[1])
    _check_size(len(X), len(centres))
    # Subtract first: ‖x‖² − 2x·c + ‖c‖² loses everything to a large offset.
    squares = [(((X - c) / width) ** 2).sum(axis=1) for c in centres]
    return np.exp(-np.column_stack(squares) / 2)


def _check_size(N: int, M: int) -> None:
    if not 0 < N * M <= MAX_ENTRIES:
        raise ValueError(
            f"That makes {N:,} rows of {M:,} features; the limit is 1 to {MAX_ENTRIES:,} numbers."
        )
