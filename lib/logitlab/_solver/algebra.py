"""Linear algebra that NumPy leaves out, so that no fit needs anything but NumPy."""

from collections.abc import Callable
from typing import cast

import numpy as np

from logitlab._checks.inputs import Array, Indices

SMALL = 48  # a triangle with no more rows than this goes to NumPy's general solver
BLOCK = 200_000  # numbers that fit in the processor's cache
FEWEST_ROWS = 1024  # in a block, or products of blocks would be slow


def blocks(A: Array) -> list[slice]:
    """The rows of A a block at a time, so that temporary arrays stay small."""
    size = max(FEWEST_ROWS, BLOCK // A.shape[1])
    return [slice(start, start + size) for start in range(0, len(A), size)]


def weighted_grams(A: Array, weights: Array) -> Array:
    """Aᵀ diag(w) A for each row w of ``weights``. Written as BBᵀ, it takes half the work."""
    if len(weights) * A.size <= BLOCK:
        B = np.sqrt(weights[:, None]) * A.T
        return B @ B.mT
    grams = np.zeros((len(weights), A.shape[1], A.shape[1]))
    for rows in blocks(A):
        part, roots = A[rows].T, np.sqrt(weights[:, None, rows])
        together = max(1, BLOCK // part.size)
        for first in range(0, len(weights), together):
            B = roots[first : first + together] * part
            grams[first : first + together] += B @ B.mT
    return grams


def triangle(A: Array) -> Array:
    """The R of A = QR."""
    return cast(Array, np.linalg.qr(A, mode="r"))


def solve_upper(R: Array, B: Array) -> Array:
    """R⁻¹B for an upper triangular R, by back substitution, half of the rows at a time."""
    if len(R) <= SMALL:
        return cast(Array, np.linalg.solve(R, B))
    half = len(R) // 2
    bottom = solve_upper(R[half:, half:], B[half:])
    top = solve_upper(R[:half, :half], B[:half] - R[:half, half:] @ bottom)
    return np.concatenate([top, bottom])


def solve_lower(L: Array, B: Array) -> Array:
    """L⁻¹B for a lower triangular L, which is an upper one read backwards."""
    return solve_upper(np.ascontiguousarray(L[::-1, ::-1]), B[::-1])[::-1]


def invert_upper(R: Array) -> Array:
    """R⁻¹ for an upper triangular R."""
    if len(R) <= SMALL:
        return cast(Array, np.linalg.inv(R))
    half, inverse = len(R) // 2, np.zeros(R.shape)
    top = inverse[:half, :half] = invert_upper(R[:half, :half])
    bottom = inverse[half:, half:] = invert_upper(R[half:, half:])
    inverse[:half, half:] = -top @ R[:half, half:] @ bottom
    return inverse


def pivots(A: Array) -> Indices:
    """An order for A's columns in which each is the furthest from the span of those before it."""
    rest = triangle(A).T.copy()  # a row for each column, with the same angles
    order = np.arange(len(rest))
    for j in range(rest.shape[1]):
        squares = np.einsum("ij,ij->i", rest[j:], rest[j:])
        if not squares.any():
            break
        best = j + squares.argmax()
        rest[[j, best]], order[[j, best]] = rest[[best, j]], order[[best, j]]
        unit = rest[j] / np.sqrt(squares.max())
        rest[j + 1 :] -= np.outer(rest[j + 1 :] @ unit, unit)
    return order


def conjugate_gradients(
    times: Callable[[Array], Array], right: Array, tolerance: float, steps: int = 1000
) -> Array:
    """The x with ``times(x)`` = ``right``, for a positive definite linear map, or the last try."""
    x, residual, direction = np.zeros(right.shape), right, right
    square = np.vdot(right, right)
    enough = tolerance**2 * square
    for _ in range(steps):
        if square <= enough:
            break
        product = times(direction)
        curvature = np.vdot(direction, product)
        if not curvature > 0:
            break
        x = x + square / curvature * direction
        residual = residual - square / curvature * product
        before, square = square, np.vdot(residual, residual)
        direction = residual + square / before * direction
    return x
