"""Newton's step for logistic regression, with the Hessian and without it.

Both kinds also say whether the Hessian has kept its rank. It loses rank when some direction has
pushed the probabilities that it touches to 0 or 1, as a separating direction does.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from logitlab._checks.inputs import EPSILON, Array
from logitlab._solver.algebra import conjugate_gradients, invert_upper
from logitlab._solver.design import blocks, weighted_gram
from logitlab._solver.objective import Objective, Point
from logitlab.optimize import ConvergenceError, line_search

FAR = 1e3  # in standard units, where an outlier begins


class Factored:
    """The Hessian at a point, as a triangular factor."""

    def __init__(self, objective: Objective, point: Point) -> None:
        self.floor = _rank_floor(objective)
        _, self.inverse, self.size, self.least = _cholesky(objective.hessian(point))
        self.curvature = self.least * min(1, self.size.min()) ** 2
        if self.least < 1e-10 and objective.design.reach > FAR:
            self._add_outliers_apart(objective, point)
        #: Whether the step can be believed in every direction.
        self.accurate = self.least > 1e-13

    def step(self, gradient: Array, exact: bool = True) -> Array:
        """−H⁻¹g, always in full."""
        solution = self.inverse @ (gradient.ravel() / self.size @ self.inverse)
        return -(solution / self.size).reshape(gradient.shape)

    def full_rank(self) -> bool:
        """Whether the least eigenvalue stands clear of rounding error."""
        return self.curvature > self.floor

    def _add_outliers_apart(self, objective: Objective, point: Point) -> None:
        """Squared, an outlier at 1e9 rounds the other rows away. QR adds it without squaring."""
        distance = np.abs(objective.design.standard).max(axis=1)
        room = 20_000_000 // (objective.K**2 * len(self.size))
        far = np.argsort(-distance)[: min(room, (distance > FAR).sum())]
        factor, _, size, least = _cholesky(objective.hessian(point, without=far))
        if least > self.least:
            root = np.vstack([objective.hessian_root(point, far) / size, factor])
            root = root[np.argsort(-np.abs(root).max(axis=1))]
            self.inverse = invert_upper(np.linalg.qr(root, "r"))
            self.size, self.least = size, least
            self.curvature = least * min(1, size.min()) ** 2


class Implicit:
    """The Hessian at a point, known only by its products: conjugate gradients solve with it."""

    accurate = False

    def __init__(self, objective: Objective, point: Point) -> None:
        self.objective, self.point, self.floor = objective, point, _rank_floor(objective)
        self.whiten, self.whiten_transposed, self.curvature = _whitening(objective, point)

    def step(self, gradient: Array, exact: bool = False) -> Array:
        """−H⁻¹g. Three digits are enough to go downhill, but can miss a separating direction."""
        return -self._solve(gradient, 1e-10 if exact else 1e-3, 1e-14)

    def full_rank(self) -> bool:
        """Whether a random change of logits can be recovered from its product with H."""
        if self.curvature <= self.floor:
            return False
        probe = np.random.default_rng(0).normal(size=self.objective.shape)
        product = self.objective.hessian_times(self.point, probe)
        found = self._solve(product, 1e-11, max(1e-14, 1e-4 * self.floor))
        return bool(np.abs(self.objective.logits(found - probe)).max() < 1e-4)

    def _solve(self, right: Array, tolerance: float, damping: float) -> Array:
        def times(U: Array) -> Array:
            product = self.objective.hessian_times(self.point, self.whiten(U))
            return self.whiten_transposed(product) + damping * U

        white = self.whiten_transposed(right)
        size = np.abs(white).max() or 1.0
        return self.whiten(size * conjugate_gradients(times, white / size, tolerance))


def lbfgs(
    objective: Objective, report: Callable[[float], None], stop: Callable[[Point], bool]
) -> Array:
    """Parameters near the optimum, by L-BFGS from zero, or the first that ``stop``."""
    point = objective.at(np.zeros(objective.shape))
    whiten, whiten_transposed, _ = _whitening(objective, point)
    gradient, history = objective.gradient(point), deque[tuple[Array, Array]](maxlen=20)
    for _ in range(1000):
        step, shares = -gradient, []
        for s, y in reversed(history):
            shares.append(np.vdot(s, step) / np.vdot(s, y))
            step = step - shares[-1] * y
        step = whiten(whiten_transposed(step))
        if history:
            s, y = history[-1]
            step *= np.vdot(s, y) / np.sum(whiten_transposed(y) ** 2)
        for s, y in history:
            step += (shares.pop() - np.vdot(y, step) / np.vdot(s, y)) * s
        before, slope = point, float(np.vdot(gradient, step))
        try:
            point = objective.at(line_search(objective.value, point.V, step, slope))
        except ConvergenceError:
            break
        report(point.value)
        if stop(point) or before.value - point.value <= 1e-11:
            break
        gradient, previous = objective.gradient(point), gradient
        if np.vdot(point.V - before.V, gradient - previous) > 0:
            history.append((point.V - before.V, gradient - previous))
    return point.V


def _rank_floor(objective: Objective) -> float:
    """Rounding in X can make separable classes overlap, and leave about this much curvature."""
    design = objective.design
    mixed = 0 if design.basis is None else EPSILON * design.reach  # from the change of basis
    return max(1e-12, 10 * design.noise, 10 * mixed)


def _cholesky(H: Array) -> tuple[Array, Array, Array, float]:
    """R with RᵀR = H at a unit diagonal, R⁻¹, the scale that took, about the least eigenvalue."""
    size = np.sqrt(np.maximum(H.diagonal(), 1e-300))
    H /= size * size[:, None]
    for ridge in (1e-15, 1e-13, 1e-11, 1e-8, 1.0):
        H.flat[:: len(H) + 1] = 1 + ridge
        try:
            factor = np.linalg.cholesky(H).T
        except np.linalg.LinAlgError:
            continue
        inverse = invert_upper(factor)
        return factor, inverse, size, 1 / np.vdot(inverse, inverse) if ridge == 1e-15 else 0.0
    raise ConvergenceError("The Hessian overflowed; rescale the columns of X.")


def _whitening(
    objective: Objective, point: Point
) -> tuple[Callable[[Array], Array], Callable[[Array], Array], float]:
    """A map T that would make TᵀHT the identity if all classes were alike.

    Returns T, its transpose, and about the least curvature that it had to undo.
    """
    A, K = objective.A, objective.K
    pairs = (point.p[1:] * np.cumsum(point.p[:-1], axis=0)).sum(axis=0)  # Σ pₖpₗ over k < l
    weights = pairs * (2 / (K - 1) if K > 2 else 1) / objective.N
    classes = np.linalg.cholesky(np.linalg.inv(objective.coupling))
    if objective.ridge is None:
        diagonal = sum(weights[rows] @ A[rows] ** 2 for rows in blocks(A))
        size = np.sqrt(np.maximum(diagonal + objective.design.penalty, 1e-300))
        return (lambda U: classes @ U / size), (lambda G: classes.T @ G / size), size.min() ** 2
    _, inverse, size, least = _cholesky(weighted_gram(A, weights) + objective.ridge)
    columns = inverse.T / size
    curvature = least * min(1, size.min()) ** 2
    return (lambda U: classes @ U @ columns), (lambda G: classes.T @ G @ columns.T), curvature
