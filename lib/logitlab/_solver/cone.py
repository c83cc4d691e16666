"""Which outcomes can have any probability, if a set of vectors must average to zero.

Weights pₖ ≥ 0 with Σ pₖ gₖ = 0 can use outcome k just when −gₖ is a positive mixture of the
other vectors. If instead some direction d has d·g ≤ 0 for every g, each outcome with d·g < 0
must have p = 0. This one question decides whether moments are possible, whether they are on the
edge of the possible, and whether classes are separated. A linear program would answer it only
to about 1e-7; here each vector carries its own rounding error, and that is the only tolerance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logitlab._checks.inputs import EPSILON, Array, Indices
from logitlab._checks.runs import ConvergenceError
from logitlab._solver.algebra import pivots
from logitlab._solver.mixture import Mixture


class Support(NamedTuple):
    """The ``possible`` rows, independent ``columns`` on them, and a ``direction`` d as above."""

    possible: NDArray[np.bool_]
    columns: Indices
    direction: Array


def support(G: Array, noise: Array) -> Support:
    """Sort the rows of G (K × M), each known to within a distance of its ``noise``.

    Rows that can cancel one another are possible. So is anything that can cancel up to a
    multiple of them, so project them away and look again, until no rows can cancel.
    """
    M = G.shape[1]
    basis, direction = np.empty((0, M)), np.zeros(M)
    own, inherited = noise, np.zeros_like(G)  # each projection passes on one row's error
    while (left := np.flatnonzero(_length(G) > noise)).size:
        length = _length(G[left])
        units = G[left] / length[:, None]
        mixture = _nearest_to_origin(units)
        nearest = mixture @ units
        doubt = _length(mixture * noise[left] / length) / 2 + 8 * EPSILON * np.sqrt(M)
        if _length(nearest) > doubt:
            direction = -nearest
            break
        # Take the best-known row first, or its error would spread to the others, magnified.
        heavy = left[mixture > mixture.max() / 1000]
        while (clarity := _length(G[heavy]) / noise[heavy]).max() > 1:
            k = heavy[clarity.argmax()]
            size = _length(G[k])
            inherited[k, len(basis)] = own[k]
            basis = np.vstack([basis, G[k] / size])
            share = G @ basis[-1] / size
            G = G - np.outer(share, G[k]) if len(basis) < M else 0 * G
            inherited -= np.outer(share, inherited[k])
            noise = np.hypot(own, _length(inherited))
    # The slight tilt settles ties in favour of the earlier column.
    order = pivots(basis * (1 - 1e-6 * np.arange(M))) if basis.size else np.arange(0)
    return Support(_length(G) <= noise, np.sort(order[: len(basis)]), direction)


def _nearest_to_origin(units: Array) -> Array:
    """The weights, up to a factor near 1, of the shortest mixture of some unit vectors."""
    K, M = units.shape
    vectors, mixture = np.c_[units, np.ones(K)], Mixture(np.r_[np.zeros(M), 1])
    for _ in range(100 * (M + 9)):
        gains = vectors @ mixture.residual
        gains[mixture.keys] = 0
        k = int(gains.argmax())
        if mixture.reached() or gains[k] <= 8 * EPSILON * _length(mixture.residual):
            return np.bincount(mixture.keys, mixture.weights, minlength=K).astype(float)
        mixture.add(k, vectors[k])
    raise ConvergenceError("Rounding hides which outcomes are possible; drop some constraints.")


def _length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)
