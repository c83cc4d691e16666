"""The loss, gradient and Hessian of ``logistic``, arranged for a solver that must not be fooled.

The formulas are those of the public functions. Here they share one pass over the data, and never
form 1 − p by subtraction: telling separation from a sound fit rests on the smallest residuals.

The parameters V are (K − 1) × R, for class 0 keeps the logit 0. Arrays over rows are K × N.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from logitlab._checks.inputs import EPSILON, Array, Indices
from logitlab._solver.design import Design, blocks, weighted_gram


@dataclass(frozen=True, eq=False)
class Point:
    """What one pass over the data tells about the parameters V."""

    V: Array
    z: Array
    p: Array
    #: p − t
    residuals: Array
    #: Each row's loss.
    losses: Array
    #: The mean loss with the penalty.
    value: float


class Objective:
    """The penalised mean loss on a design, for labels numbered from 0 to K − 1."""

    def __init__(self, design: Design, labels: Indices, K: int) -> None:
        self.design, self.A, self.labels, self.K, self.N = design, design.A, labels, K, len(labels)
        self.shape = (K - 1, self.A.shape[1])
        self.own = labels * self.N + np.arange(self.N)  # each row's class, in a flat K × N array
        self.penalised = bool(design.penalty.any())
        # Of all the weights with the same differences, those that sum to 0 over the classes have
        # the least penalty. Two classes have a single vector of weights.
        self.coupling = np.eye(K - 1) - (K > 2) / K
        root = np.sqrt(design.penalty)
        self.ridge = None if design.gram is None else design.lower(np.diag(root))
        if self.ridge is not None:
            self.ridge = self.ridge.T @ self.ridge
        self._last: Point | None = None

    def logits(self, V: Array) -> Array:
        """K × N."""
        z = np.zeros((self.K, self.N))
        np.matmul(V, self.A.T, out=z[1:])
        return z

    def at(self, V: Array) -> Point:
        """The point V. The last is remembered, as a line search has usually just been there."""
        if self._last is not None and self._last.V is V:
            return self._last
        z = self.logits(V)
        shifted = z - z.max(axis=0)
        p = np.exp(shifted)
        own = p.take(self.own)
        p.put(self.own, 0)
        others = p.sum(axis=0)
        losses = np.log1p(others + (own - 1)) - shifted.take(self.own)
        total = others + own
        p /= total
        residuals = p.copy()
        residuals.put(self.own, -others / total)
        p.put(self.own, own / total)
        value = losses.sum() / self.N
        if self.penalised:
            value += np.vdot(self.design.lift(V), self.pull(V)) / 2
        self._last = Point(V, z, p, residuals, losses, float(value))
        return self._last

    def value(self, V: Array) -> float:
        """The mean loss with the penalty."""
        return self.at(V).value

    def pull(self, V: Array) -> Array:
        """The penalty's gradient in the standard weights."""
        return self.coupling @ self.design.lift(V) * self.design.penalty

    def gradient(self, point: Point) -> Array:
        """(K − 1) × R."""
        return self._gathered(point.residuals, point.V)

    def hessian(self, point: Point, without: Indices | None = None) -> Array:
        """Square, for V flattened, leaving out the rows ``without``.

        It uses diag(p) − ppᵀ = Σ pₖpₗ (eₖ − eₗ)(eₖ − eₗ)ᵀ, summed over the pairs k < l.
        """
        p, gram = point.p, None if point.V.any() else self.design.gram
        if without is not None:
            p, gram = p.copy(), None
            p[:, without] = 0
        K, R = self.K, self.shape[1]
        H = np.zeros((K - 1, R, K - 1, R))
        for k, l in combinations(range(K), 2):
            block = weighted_gram(self.A, p[k] * p[l] / self.N) if gram is None else gram / K**2
            H[l - 1, :, l - 1] += block
            if k:
                H[k - 1, :, k - 1] += block
                H[k - 1, :, l - 1] = H[l - 1, :, k - 1] = -block
        if self.penalised:
            ridge = np.diag(self.design.penalty) if self.ridge is None else self.ridge
            H += self.coupling[:, None, :, None] * ridge[:, None, :]
        return H.reshape((K - 1) * R, -1)

    def hessian_root(self, point: Point, rows: Indices) -> Array:
        """A matrix B for which BᵀB is what these ``rows`` add to the Hessian."""
        p, e = point.p[:, rows], np.eye(self.K)[:, 1:]
        return np.vstack([
            np.kron(e[k] - e[l], np.sqrt(p[k] * p[l] / self.N)[:, None] * self.A[rows])
            for k, l in combinations(range(self.K), 2)
        ])  # fmt: skip

    def rounding(self, point: Point) -> float:
        """How much of the loss may be rounding error, passed on from huge logits."""
        if self.design.reach < 1e3:
            return 0.0
        return 4 * EPSILON * float(np.vdot(np.abs(point.residuals), np.abs(point.z))) / self.N

    def hessian_times(self, point: Point, V: Array) -> Array:
        """The Hessian applied to V, without forming it."""
        return self._gathered(point.p * self.relative_change(point, V), V)

    def relative_change(self, point: Point, step: Array) -> Array:
        """dz − Σₖ pₖ dzₖ: to first order, the change in log p that a step makes. K × N."""
        dz = self.logits(step)
        dz -= dz.take(self.own)
        return dz - (point.p * dz).sum(axis=0)

    def balanced(self, point: Point) -> bool:
        """Whether Σ (p − t) x, with the penalty, is 0 for each class and standard column."""
        S, pull = self.design.standard, self.pull(point.V)
        imbalance = np.abs(point.residuals[1:] @ S / self.N + pull)
        allowed = 1e-10 * point.value + 1e-8 * np.abs(pull).max(axis=0)
        if (imbalance <= allowed).all():
            return True
        # Large entries bring large rounding errors, into their terms and into their logits. But
        # the allowance is capped, or an outlier would excuse any imbalance in its column.
        size, terms, rounding = np.abs(self.design.lift(point.V)).max(axis=0), 0.0, 0.0
        for rows in blocks(S):
            entries, residuals = np.abs(S[rows]), np.abs(point.residuals[:, rows]).max(axis=0)
            terms += residuals @ entries / self.N
            rounding += 8 * EPSILON * (residuals * (1 + entries @ size)) @ entries / self.N
        allowed = allowed + np.minimum(rounding, 1e-6 * point.value)
        if self.shape[1] < S.shape[1]:  # a dropped column balances as nearly as it was dependent
            allowed = allowed + 10 * self.design.noise * np.minimum(terms, 10 * point.value)
        return bool((imbalance <= allowed).all())

    def _gathered(self, by_row: Array, V: Array) -> Array:
        total = by_row[1:] @ self.A / self.N
        return total + self.design.lower(self.pull(V)) if self.penalised else total
