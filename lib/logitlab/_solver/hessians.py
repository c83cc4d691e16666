"""The Hessian of logistic regression, ready to solve with: in full, by its products, or roughly.

The first two kinds also say whether it has kept its rank. It loses rank when some direction has
pushed the probabilities that it touches to 0 or 1, as a separating direction does.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from logitlab._checks.inputs import EPSILON, Array
from logitlab._checks.runs import ConvergenceError
from logitlab._solver.algebra import blocks, conjugate_gradients, invert_upper, weighted_grams
from logitlab._solver.design import FAR
from logitlab._solver.objective import Objective, Point

# Bounds on the least eigenvalue of a Hessian that is scaled to a unit diagonal.
ACCURATE = 1e-13  # above this, Newton's step can be believed in every direction
STRAINED = 1e-10  # below this, outliers may be rounding the other rows away
RIDGES = (1e-15, 1e-13, 1e-11, 1e-8, 1.0)  # added in turn, until it can be factored

MOST_NUMBERS = 10_000_000  # in any one array that is made only to help: 80 MB
PROBED = 1e-4  # how nearly the logits of a probe must be recovered


class Factor(NamedTuple):
    """H = (R·size)ᵀ(R·size), where R is upper triangular with columns of length 1."""

    R: Array
    size: Array
    #: H⁻¹ = root·rootᵀ.
    root: Array
    #: At most the least eigenvalue of RᵀR, and near it.
    least: float

    @property
    def curvature(self) -> float:
        """About the least eigenvalue of H."""
        return self.least * min(1, self.size.min()) ** 2


class Factored:
    """The Hessian at a point, as a triangular factor."""

    def __init__(self, objective: Objective, point: Point) -> None:
        self.objective, self.factor = objective, _factor(objective.hessian(point))
        if self.factor.least < STRAINED and objective.design.reach > FAR:
            self._add_outliers_apart(point)
        #: Whether the step can be believed in every direction.
        self.accurate = self.factor.least > ACCURATE

    def step(self, gradient: Array, exact: bool = True) -> Array:
        """−H⁻¹g, always in full."""
        root = self.factor.root
        return -(root @ (gradient.ravel() @ root)).reshape(gradient.shape)

    def full_rank(self) -> bool:
        """Whether the least eigenvalue stands clear of rounding error."""
        return self.factor.curvature > _rank_floor(self.objective)

    def _add_outliers_apart(self, point: Point) -> None:
        """Squared, an outlier at 1e9 rounds the other rows away. QR adds it without squaring."""
        objective = self.objective
        distance = np.abs(objective.design.standard).max(axis=1)
        room = 2 * MOST_NUMBERS // (objective.K**2 * len(self.factor.R))
        far = np.argsort(-distance)[: min(room, (distance > FAR).sum())]
        near = _factor(objective.hessian(point, without=far))
        if near.least > self.factor.least:
            rows = np.vstack([objective.hessian_root(point, far) / near.size, near.R])
            R = np.asarray(np.linalg.qr(rows[np.argsort(-np.abs(rows).max(axis=1))], "r"))
            self.factor = near._replace(R=R, root=invert_upper(R) / near.size[:, None])


class Implicit:
    """The Hessian at a point, known only by its products: conjugate gradients solve with it."""

    accurate = False

    def __init__(self, objective: Objective, point: Point) -> None:
        self.objective, self.point, self.floor = objective, point, _rank_floor(objective)
        self.whitening = Whitening(objective, point, every_row=True)

    def step(self, gradient: Array, exact: bool = False) -> Array:
        """−H⁻¹g. Three digits are enough to go downhill, but can miss a separating direction."""
        return -self._solve(gradient, tolerance=1e-10 if exact else 1e-3, damping=1e-14)

    def full_rank(self) -> bool:
        """Whether a random change of logits can be recovered from its product with H."""
        if self.whitening.curvature <= self.floor:
            return False
        probe = np.random.default_rng(0).normal(size=self.objective.shape)
        product = self.objective.hessian_times(self.point, probe)
        found = self._solve(product, tolerance=1e-11, damping=max(1e-14, PROBED * self.floor))
        return bool(np.abs(self.objective.logits(found - probe)).max() < PROBED)

    def _solve(self, right: Array, tolerance: float, damping: float) -> Array:
        T = self.whitening

        def times(U: Array) -> Array:
            return T.transposed(self.objective.hessian_times(self.point, T(U))) + damping * U

        white = T.transposed(right)
        size = np.abs(white).max() or 1.0
        return T(size * conjugate_gradients(times, white / size, tolerance))


class Whitening:
    """A linear map T that would make TᵀHT the identity if all classes were alike."""

    def __init__(self, objective: Objective, point: Point, every_row: bool = False) -> None:
        K = objective.K
        A, p = (objective.A, point.p) if every_row else _sampled(objective, point)
        pairs = (p[1:] * np.cumsum(p[:-1], axis=0)).sum(axis=0)  # Σ pₖpₗ over k < l
        weights = pairs * (2 / (K - 1) if K > 2 else 1) / len(A)
        self.classes = np.linalg.cholesky(np.linalg.inv(objective.coupling))
        if objective.ridge is None:  # too wide for a matrix, so only its diagonal
            squares = sum(weights[rows] @ A[rows] ** 2 for rows in blocks(A))
            diagonal = np.maximum(squares + objective.design.penalty, 1e-300)
            self.columns, self.curvature = diagonal**-0.5, diagonal.min()
        else:
            factor = _factor(weighted_grams(A, weights[None])[0] + objective.ridge)
            self.columns, self.curvature = factor.root, factor.curvature
        self._times = np.multiply if objective.ridge is None else np.matmul

    def __call__(self, U: Array) -> Array:
        return self._times(self.classes @ U, self.columns.T)

    def transposed(self, G: Array) -> Array:
        """TᵀG."""
        return self._times(self.classes.T @ G, self.columns)

    def solve(self, G: Array) -> Array:
        """TTᵀG, which is roughly H⁻¹G."""
        return self(self.transposed(G))


def class_by_class(objective: Objective, point: Point) -> Callable[[Array], Array]:
    """A closer H⁻¹ than ``Whitening.solve``, in which each class has a curvature of its own."""
    K, R = objective.K, objective.shape[1]
    if K == 2 or objective.ridge is None or K * R**2 > MOST_NUMBERS:
        return Whitening(objective, point).solve
    A, p = _sampled(objective, point)
    inverses = weighted_grams(A, p * (1 - p) / len(A))
    for k, gram in enumerate(inverses):
        root = _factor(gram + objective.ridge).root
        inverses[k] = root @ root.T

    def solve(G: Array) -> Array:
        every_class = np.concatenate([-G.sum(axis=0, keepdims=True), G])  # gradients sum to 0
        W = (inverses @ every_class[:, :, None])[:, :, 0]
        return W[1:] - W[0]

    return solve


def _sampled(objective: Objective, point: Point) -> tuple[Array, Array]:
    """Rows of A that stand for them all, with their probabilities."""
    if objective.design.sample is None:
        return objective.A, point.p
    rows, some = objective.design.sample
    return some.A, point.p[:, rows]


def _rank_floor(objective: Objective) -> float:
    """Rounding in X can make separable classes overlap, and leave about this much curvature."""
    design = objective.design
    mixed = 0 if design.basis is None else EPSILON * design.reach  # from the change of basis
    return 10 * max(ACCURATE, design.noise, mixed)


def _factor(H: Array) -> Factor:
    """Cholesky's factor of H, which is overwritten."""
    size = np.sqrt(np.maximum(H.diagonal(), 1e-300))
    H /= size * size[:, None]
    for ridge in RIDGES:
        H.flat[:: len(H) + 1] = 1 + ridge
        try:
            R = np.asarray(np.linalg.cholesky(H).T, float)
        except np.linalg.LinAlgError:
            continue
        if np.isnan(R[-1, -1]):  # in WebAssembly, NumPy fails with NaNs and no exception
            continue
        inverse = invert_upper(R)
        least = 1 / np.vdot(inverse, inverse) if ridge == RIDGES[0] else 0.0
        return Factor(R, size, inverse / size[:, None], least)
    raise ConvergenceError("The Hessian overflowed; rescale the columns of X.")
