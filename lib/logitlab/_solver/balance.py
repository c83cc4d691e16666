"""The balance equations of a labelled table, as constraints for the entropy's solver.

The columns are prepared as for ``logistic.fit``, so the two agree on which are dependent.
"""

import numpy as np

from logitlab._checks.inputs import Array, Indices, Names
from logitlab._solver import cone, moments
from logitlab._solver.design import NOISIEST, Design, design

BALANCED = 1000  # the most that any equation may be off, in units of its rounding error
HARMLESS = 1e-11  # rounding error, in standard units, that can tie only rows that were meant to tie


def equations(X: Array, t: Indices, K: int, precision: Array, names: Names) -> moments.Problem:
    """The balance equations, with a block of features (1, x) for each class after the first.

    The first class's equations follow from the others, since each row of the table sums to 1.
    ``precision`` is the relative rounding error in each column of X.
    """
    N, D = X.shape
    moments.check_size(N * K, K * (D + 1))
    prepared = design(X, 0.0, precision)
    prepared.refuse_blur(names)
    basis = np.eye(prepared.standard.shape[1]) if prepared.distinct is None else prepared.distinct
    Z, scaling = prepared.standard @ basis, prepared.scaling
    blocks = (np.eye(K) - np.eye(K)[t][:, None])[:, :, 1:]
    G = np.einsum("iyc,ij->iycj", blocks, Z).reshape(N, K, -1)
    possible, columns, direction = _support(G, prepared, basis)

    def per_class(flat: Array) -> Array:
        beta = np.zeros((K, D + 1))
        beta[1:, np.r_[True, ~scaling.constant]] = flat.reshape(K - 1, -1) @ basis.T
        beta[:, 0] -= beta[:, 1:] @ (scaling.centre / scaling.scale)
        return beta - beta.mean(axis=0)

    def multipliers(solved: Array) -> Array:
        flat = np.zeros(G.shape[2])
        flat[columns] = solved
        return moments.run_away(per_class(flat) / np.r_[1, scaling.scale], per_class(direction))

    def confirm(P: Array) -> None:
        allowed = BALANCED * np.tile(np.add(*_errors(prepared)).sum(axis=0) @ abs(basis), K - 1)
        if (abs(np.einsum("iy,iym->m", P, G)) > allowed).any():
            raise ValueError(moments.BLURRED.format("X", "whether the classes overlap"))

    notes = []
    if not possible.all():
        how = "completely" if possible.sum() == N else "partly"
        notes.append(
            f"The classes are {how} separable: balance forces {np.sum(~possible)} of the {N * K} "
            "probabilities to 0, so no finite multipliers exist."
        )
    elif len(columns) < (K - 1) * (D + 1):
        notes.append("The multipliers are not unique: the columns of X are constant or dependent.")
    possible = possible.reshape(N, K)
    return moments.Problem(G[:, :, columns], possible, multipliers, confirm, tuple(notes))


def _errors(prepared: Design) -> tuple[Array, Array]:
    """The rounding error in each standard entry: from computing with it, and from X as given."""
    size = np.maximum(abs(prepared.standard), 1)
    return moments.ROUNDING * size, 2 * prepared.precision * (size + prepared.offset)


def _support(G: Array, prepared: Design, basis: Array) -> cone.Support:
    """Which probabilities can be above 0, or a ValueError if rounding is what decides it.

    Rows that differ by rounding count as tied. That is safe while rounding is tiny, but pulling
    nearly dependent columns apart magnifies it, until rows that do differ would be tied too.
    """
    K, rows = G.shape[1], G.reshape(-1, G.shape[2])
    computed, inherited = (
        np.repeat(np.linalg.norm(errors @ abs(basis), axis=1), K) for errors in _errors(prepared)
    )
    given = computed + inherited
    blur = np.median(given)
    if blur > NOISIEST:
        raise ValueError(moments.BLURRED.format("X", "what tells the columns apart"))
    found = cone.support(rows, given)
    if blur > HARMLESS:
        exact = cone.support(rows, computed)
        if len(exact.columns) != len(found.columns) or (exact.possible != found.possible).any():
            raise ValueError(moments.BLURRED.format("X", "whether the classes overlap"))
    return found
