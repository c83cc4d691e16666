"""Linear algebra that NumPy leaves out, so that no fit needs anything but NumPy."""

from collections.abc import Callable

import numpy as np

from logitlab._checks.inputs import EPSILON, Array, Indices

SMALL = 48  # a triangle with no more rows than this goes to NumPy's general solver


def solve_upper(R: Array, B: Array) -> Array:
    """R⁻¹B for an upper triangular R, by back substitution, half of the rows at a time."""
    if len(R) <= SMALL:
        return np.linalg.solve(R, B)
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
        return np.linalg.inv(R)
    half, inverse = len(R) // 2, np.zeros(R.shape)
    top = inverse[:half, :half] = invert_upper(R[:half, :half])
    bottom = inverse[half:, half:] = invert_upper(R[half:, half:])
    inverse[:half, half:] = -top @ R[:half, half:] @ bottom
    return inverse


def pivots(A: Array) -> Indices:
    """An order for A's columns in which each is the furthest from the span of those before it."""
    rest = np.linalg.qr(A, mode="r").T.copy()  # a row for each column, with the same angles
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


class Mixture:
    """Some vectors, with the positive ``weights`` that bring their sum nearest to a target.

    Adding a vector that points along the ``residual``, until there is none, is the method of
    Lawson and Hanson for non-negative least squares. The vectors are kept as the factors QR.
    """

    def __init__(self, target: Array) -> None:
        self.target = self.residual = target
        self.keys, self.weights = np.empty(0, np.intp), np.empty(0)
        self._Q, self._R = np.empty((len(target), 0)), np.empty((0, 0))
        self._inside = np.empty(0)  # the target is Q @ _inside + residual

    def add(self, key: int, vector: Array) -> None:
        """Take in a vector, and let go of those whose weights it would turn negative."""
        new = self._beyond_span(vector)
        length, n = np.linalg.norm(new), len(self.keys)
        R = np.zeros((n + 1, n + 1))
        R[:n, :n], R[:n, n], R[n, n] = self._R, vector @ self._Q, length
        self._Q, self._R = np.column_stack([self._Q, new / length]), R
        self.keys, self.weights = np.append(self.keys, key), np.append(self.weights, 0)
        self._inside = np.append(self._inside, self.residual @ new / length)
        self.residual = self._beyond_span(self.residual)
        while ((best := solve_upper(self._R, self._inside)) < 0).any():
            # Go towards the best weights until the first reaches 0.
            falling = np.flatnonzero(best < 0)
            shares = self.weights[falling] / (self.weights - best)[falling]
            self.weights = np.maximum(self.weights + shares.min() * (best - self.weights), 0)
            self._remove(falling[shares.argmin()])
        self.weights = best

    def reached(self) -> bool:
        """Whether the target is a positive mixture of the vectors, to within rounding."""
        return bool(np.linalg.norm(self.residual) <= EPSILON * np.linalg.norm(self.target))

    def _remove(self, j: int) -> None:
        self.keys, self.weights = np.delete(self.keys, j), np.delete(self.weights, j)
        R = np.delete(self._R, j, axis=1)
        turn, R[j:, j:] = np.linalg.qr(R[j:, j:], mode="complete")
        self._Q[:, j:], self._inside[j:] = self._Q[:, j:] @ turn, self._inside[j:] @ turn
        self.residual = self.residual + self._Q[:, -1] * self._inside[-1]
        self._Q, self._R, self._inside = self._Q[:, :-1], R[:-1], self._inside[:-1]

    def _beyond_span(self, vector: Array) -> Array:
        for _ in range(2):  # the second round removes the rounding errors of the first
            vector = vector - self._Q @ (vector @ self._Q)
        return vector
