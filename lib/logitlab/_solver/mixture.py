"""Non-negative least squares, one vector at a time."""

import numpy as np

from logitlab._checks.inputs import EPSILON, Array
from logitlab._solver.algebra import solve_upper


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
