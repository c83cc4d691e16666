"""The loss, gradient and Hessian of ``logistic``, arranged for a solver that must not be fooled.

The formulas are those of the public functions. Here they share one pass over the data, and never
form 1 − p by subtraction: telling separation from a sound fit rests on the smallest residuals.

The parameters V are (K − 1) × R, for class 0 keeps the logit 0. Arrays over rows are K × N.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from logitlab._checks.inputs import EPSILON, Array, Indices
from logitlab._solver.algebra import blocks, weighted_grams
from logitlab._solver.design import FAR, WIDEST, Design

BALANCE = 1e-10  # the imbalance allowed in a standard column, as a share of the loss
BALANCE_OF_PULL = 1e-8  # and besides, as a share of the penalty's pull
MOST_EXCUSED = 1e-6  # the most of the loss that rounding may add to that allowance
LARGEST_EXPONENT = 700  # whose exponential does not overflow
CLEARLY_RIGHT = 0.69  # a row's loss just under log 2: its own class outweighs all the others


@dataclass(eq=False)
class Point:
    """What one pass over the data tells about the parameters V."""

    V: Array
    #: p − t, for the classes after the first.
    residuals: Array
    #: Each row's loss.
    losses: Array
    #: Their mean.
    loss: float
    #: The mean loss with the penalty.
    value: float
    _probabilities: Callable[[], Array]
    #: The gradient, once it has been asked for.
    gradient: Array | None = None

    @cached_property
    def p(self) -> Array:
        """The probabilities. Most points need only their loss and gradient, so these can wait."""
        return self._probabilities()


class Objective:
    """The penalised mean loss on a design, for labels numbered from 0 to K − 1."""

    def __init__(self, design: Design, labels: Indices, K: int) -> None:
        self.design, self.A, self.labels, self.K, self.N = design, design.A, labels, K, len(labels)
        self.shape = (K - 1, self.A.shape[1])
        self.own = labels * self.N + np.arange(self.N)  # each row's class, in a flat K × N array
        self.signs = 1.0 - 2 * labels  # with two classes, the way in which a logit is wrong
        self.penalised = bool(design.penalty.any())
        # Of all the weights with the same differences, those that sum to 0 over the classes have
        # the least penalty. Two classes have a single vector of weights.
        self.coupling = np.eye(K - 1) - (K > 2) / K
        self.pairs = np.array(list(combinations(range(K), 2))).T
        #: R × R: the penalty's Hessian for one class, unless that is too wide to form.
        self.ridge: Array | None = None
        if design.basis is not None:
            self.ridge = (design.basis.T * design.penalty) @ design.basis
        elif self.shape[1] <= WIDEST:
            self.ridge = np.diag(design.penalty)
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
        residuals, losses, p = self._two_classes(V) if self.K == 2 else self._many_classes(V)
        value = loss = float(losses.sum()) / self.N
        if self.penalised:
            value += float(np.vdot(self.design.lift(V), self.pull(V))) / 2
        self._last = Point(V, residuals, losses, loss, value, p)
        return self._last

    def value(self, V: Array) -> float:
        """The mean loss with the penalty."""
        return self.at(V).value

    def pull(self, V: Array) -> Array:
        """The penalty's gradient in the standard weights."""
        return self.coupling @ self.design.lift(V) * self.design.penalty

    def gradient(self, point: Point) -> Array:
        """(K − 1) × R."""
        if point.gradient is None:
            point.gradient = self._gathered(point.residuals, point.V)
        return point.gradient

    def first_step(self, step: Array, slope: float) -> Array:
        """Newton's step from zero, lengthened.

        It is a least-squares fit, which falls short by about 1 − R² (by exactly that for two
        Gaussian classes). Making that up, to at most three times, saves a step or two.
        """
        return step / max(1 + slope / (self.K - 1), 1 / 3)

    def hopeless(self, point: Point) -> bool:
        """Whether every row is classified correctly, with no penalty to stop the weights."""
        return not self.penalised and bool(point.losses.max() < CLEARLY_RIGHT)

    def hessian(self, point: Point, without: Indices | None = None) -> Array:
        """Square, for V flattened, leaving out the rows ``without``.

        It uses diag(p) − ppᵀ = Σ pₖpₗ (eₖ − eₗ)(eₖ − eₗ)ᵀ, summed over the pairs k < l.
        """
        (k, l), K, R = self.pairs, self.K, self.shape[1]
        weights = np.asarray(point.p.take(k, axis=0) * point.p.take(l, axis=0) / self.N)
        if without is not None:
            weights[:, without] = 0
        H = weighted_grams(self.A, weights)
        if K > 2:
            table = np.zeros((K, K, R, R))
            table[k, l] = table[l, k] = -H
            table.reshape(K * K, R, R)[:: K + 1] = -table.sum(axis=1)  # the diagonal
            H = table[1:, 1:].swapaxes(1, 2)
        H = H.reshape(K - 1, R, K - 1, R)
        if self.penalised:
            ridge = np.diag(self.design.penalty) if self.ridge is None else self.ridge
            H += self.coupling[:, None, :, None] * ridge[:, None, :]
        return H.reshape((K - 1) * R, -1)

    def hessian_root(self, point: Point, rows: Indices) -> Array:
        """A matrix B for which BᵀB is what these ``rows`` add to the Hessian."""
        p, e = point.p[:, rows], np.eye(self.K)[:, 1:]
        return np.vstack([
            np.kron(e[k] - e[l], np.sqrt(p[k] * p[l] / self.N)[:, None] * self.A[rows])
            for k, l in self.pairs.T
        ])  # fmt: skip

    def rounding(self, point: Point) -> float:
        """How much of the loss may be rounding error, passed on from huge logits."""
        if self.design.reach < FAR:
            return 0.0
        z = self.logits(point.V)[1:]
        return 4 * EPSILON * float(np.vdot(np.abs(point.residuals), np.abs(z))) / self.N

    def hessian_times(self, point: Point, V: Array) -> Array:
        """The Hessian applied to V, without forming it."""
        return self._gathered((point.p * self.relative_change(point, V))[1:], V)

    def relative_change(self, point: Point, step: Array) -> Array:
        """dz − Σₖ pₖ dzₖ: to first order, the change in log p that a step makes. K × N."""
        dz = self.logits(step)
        dz -= dz.take(self.own)
        dz -= np.einsum("kn,kn->n", point.p, dz)
        return dz

    def balanced(self, point: Point, excusing: bool = True) -> bool:
        """Whether Σ (p − t) x, with the penalty, is 0 for each class and standard column.

        ``excusing`` allows for rounding errors, which takes a slow pass over the data.
        """
        S, pull = self.design.standard, self.pull(point.V)
        plain = self.design.basis is None
        imbalance = abs(self.gradient(point) if plain else point.residuals @ S / self.N + pull)
        allowed = BALANCE * point.value + BALANCE_OF_PULL * np.abs(pull).max(axis=0)
        if (imbalance <= allowed).all():
            return True
        if not excusing:
            return False
        # Large entries bring large rounding errors, into their terms and into their logits. But
        # the allowance is capped, or an outlier would excuse any imbalance in its column.
        size, terms, rounding = np.abs(self.design.lift(point.V)).max(axis=0), 0.0, 0.0
        for rows in blocks(S):
            entries, residuals = np.abs(S[rows]), point.residuals[:, rows]
            residuals = np.maximum(np.abs(residuals).max(axis=0), np.abs(residuals.sum(axis=0)))
            terms += residuals @ entries / self.N
            rounding += 8 * EPSILON * (residuals * (1 + entries @ size)) @ entries / self.N
        allowed = allowed + np.minimum(rounding, MOST_EXCUSED * point.value)
        if self.shape[1] < S.shape[1]:  # a dropped column balances as nearly as it was dependent
            allowed = allowed + 10 * self.design.noise * np.minimum(terms, 10 * point.value)
        return bool((imbalance <= allowed).all())

    # The next two give the residuals, the losses and a function for the probabilities. They work
    # in place, since on a tall table a fresh array costs more than the arithmetic.

    def _two_classes(self, V: Array) -> tuple[Array, Array, Callable[[], Array]]:
        against = self.A @ V[0]
        against *= self.signs  # the log-odds against each row's own class
        odds = np.minimum(against, LARGEST_EXPONENT)
        against -= odds
        np.exp(odds, out=odds)
        losses = np.log1p(odds)
        losses += against
        residuals = np.add(1, odds, out=against)
        np.divide(odds, residuals, out=residuals)
        residuals *= self.signs
        labels = self.labels

        def probabilities() -> Array:
            right, wrong = 1 / (1 + odds), np.abs(residuals)
            return np.where(labels == np.arange(2)[:, None], right, wrong)

        return residuals[None], losses, probabilities

    def _many_classes(self, V: Array) -> tuple[Array, Array, Callable[[], Array]]:
        p = self.logits(V)
        p -= p.max(axis=0)
        own_logit = p.take(self.own)
        np.exp(p, out=p)
        own, residuals = p.take(self.own), p.copy()
        residuals.ravel()[self.own] = 0
        others = residuals.sum(axis=0)
        residuals.ravel()[self.own] = -others
        total = own + others
        residuals /= total
        p /= total
        return residuals[1:], np.log1p(others + (own - 1)) - own_logit, lambda: p

    def _gathered(self, by_row: Array, V: Array) -> Array:
        total = by_row @ self.A / self.N
        return total + self.design.lower(self.pull(V)) if self.penalised else total
