"""Entropy, and the distribution with the most of it among those that meet given constraints.

Logarithms are natural, and 0·log 0 = 0. A target within rounding of the edge of what is
possible is taken to be on it, or refused if that rounding is coarse. The table of features may
hold up to 5 million numbers and 300 constraints; for ``fit_conditional`` these count as
N·K²·(D + 1) and K·(D + 1).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import distributions, inputs
from logitlab._checks.inputs import Array
from logitlab._checks.runs import ConvergenceError
from logitlab._solver import balance, moments
from logitlab.activations import log_softmax, logsumexp

MAX_STEPS = 1000
ROUNDING = 1e-13  # in log Z
MET = 1e-12  # what is left of a constraint, as a share of its terms
SETTLED = 1e-6  # a relative change in P this small leaves an error of about its square
NEGLIGIBLE, FLOOR = 1e-60, 1e-100  # probabilities: one that may go on falling, and the least


@dataclass(frozen=True, eq=False)
class Distribution:
    """The ``probabilities`` pₖ ∝ widthₖ·exp(λ·fₖ) of K outcomes, and their ``entropy``.

    ``multipliers`` holds λ, one for each constraint; ``density`` is pₖ/widthₖ. If the
    constraints force some pₖ to 0, no finite λ exists, and the multipliers that run away are
    ±∞. ``notes`` says so, and says when redundant constraints leave λ not unique.
    """

    probabilities: Array
    multipliers: Array
    entropy: float
    density: Array
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Conditional:
    """The N × K table of ``probabilities`` p(y∣xᵢ) for the sorted ``classes``, and its ``entropy``.

    ``multipliers`` is K × (D + 1): a row βᵧ for each class, with the constant feature's first,
    shifted so that each column sums to 0. If the classes are ``separated``, balance forces some
    probabilities to 0, and the multipliers that run away are ±∞. ``notes`` says so in words.
    """

    probabilities: Array
    multipliers: Array
    entropy: float
    classes: NDArray[Any]
    separated: bool
    notes: tuple[str, ...]


def entropy(p: ArrayLike, widths: ArrayLike = 1.0) -> Any:
    """H = −Σₖ pₖ log pₖ along the last axis, where p must sum to 1.

    If pₖ is the mass in a grid's cell, give the cells' ``widths`` to get the entropy of the
    density, −Σₖ pₖ log(pₖ/widthₖ).
    """
    p = distributions.one(p, "p")
    density = p / distributions.widths(widths, p.shape[-1])
    return distributions.plain(-np.sum(p * np.log(np.where(p > 0, density, 1)), axis=-1))


def kl(p: ArrayLike, q: ArrayLike) -> Any:
    """KL(p, q) = Σₖ pₖ log(pₖ/qₖ) along the last axis: ∞ if q rules out something p allows."""
    p, q = distributions.pair(p, q)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = np.where(p > 0, p * (np.log(p) - np.log(q)), 0)
    return distributions.plain(np.maximum(terms.sum(axis=-1), 0))  # rounding may dip below 0


def fit(features: ArrayLike, targets: ArrayLike, widths: ArrayLike = 1.0) -> Distribution:
    """The distribution of greatest entropy that has Σₖ pₖ fₖ = ``targets``.

    ``features`` is K outcomes × M constraints, or a flat list for one constraint. For a density,
    make the outcomes the cells of a grid and give their ``widths``. Constraints that no
    distribution meets raise a ValueError.
    """
    features = inputs.matrix(features, "features")
    widths = distributions.widths(widths, len(features))
    problem = moments.constraints(features, targets, widths)
    p = np.zeros(len(widths))
    p[problem.possible], lam = solve_dual(problem.G[problem.possible], widths[problem.possible])
    problem.confirm(p)
    return Distribution(p, problem.multipliers(lam), entropy(p, widths), p / widths, problem.notes)


def solve_dual(G: Array, widths: Array) -> tuple[Array, Array]:
    """The p and λ with pₖ ∝ widthₖ·exp(λ·gₖ) and Eₚ g = 0.

    Row k of G is gₖ = fₖ − targets. Eₚ g is the gradient of the convex
    function log Z(λ), so go downhill by Newton's method.
    """
    lam, log_p = np.zeros(G.shape[1]), log_softmax(np.log(widths))
    for _ in range(MAX_STEPS):
        p = np.exp(log_p)
        gradient = p @ G
        # Using E ggᵀ for the covariance only shortens the step, and not at
        # all as E g → 0.
        step = -moments.solve(G, p, gradient)
        # Halve the step until the change in log Z, on the left, is a real fall.
        while logsumexp(log_p + G @ step) > gradient @ step / 4 + ROUNDING:
            step /= 2
        lam, log_p = lam + step, log_softmax(log_p + G @ step)
        if np.all(abs(gradient) <= MET * (p @ abs(G))):
            return np.exp(log_p), lam
    raise ConvergenceError(moments.NOT_CONVERGED)


def fit_conditional(X: ArrayLike, t: ArrayLike) -> Conditional:
    """The table p(y∣xᵢ) of greatest mean entropy that meets the balance equations::

        Σᵢ p(y∣xᵢ) xᵢ = Σᵢ [tᵢ = y] xᵢ   for each class y

    X is N × D, and gains a constant feature; t holds N labels. The unknowns are the N·K
    probabilities themselves: no softmax is assumed, and no likelihood is computed. If rounding
    in X would decide the answer, as it can in the cube of a year, a ValueError says so.
    """
    names, precision, X = inputs.column_names(X), inputs.precision(X), inputs.matrix(X)
    classes, t = inputs.labels(t, rows=len(X))
    problem = balance.equations(X, t, len(classes), precision, names)
    P, beta = solve_primal(problem.G, problem.possible)
    problem.confirm(P)
    H, separated = float(entropy(P).mean()), not problem.possible.all()
    return Conditional(P, problem.multipliers(beta), H, classes, separated, problem.notes)


def solve_primal(G: Array, possible: NDArray[np.bool_]) -> tuple[Array, Array]:
    """Maximise −Σ P log P subject to Σ P g = 0, with rows of P that sum to 1.

    P is N × K, and stays 0 where it is not ``possible``. G (N × K × M) holds
    g = f(xᵢ, y) − f(xᵢ, tᵢ). Each step P ← P(1 + u) maximises the entropy's
    quadratic model under the constraints. That gives u = β·g − log P + λᵢ,
    and two sets of multipliers: λᵢ keeps the sum of row i, and β, which is
    returned with P, makes the new table balance.
    """
    P = possible / possible.sum(axis=1, keepdims=True)
    beta = np.zeros(G.shape[2])
    for _ in range(MAX_STEPS):
        centred = G - np.einsum("iy,iym->im", P, G)[:, None]
        u = G @ beta - np.log(np.where(possible, P, 1))
        u -= np.sum(P * u, axis=1, keepdims=True)  # this is λᵢ
        imbalance = np.einsum("iy,iym->m", P * (1 + u), G)
        change = -moments.solve(centred, P, imbalance)
        beta, u = beta + change, u + centred @ change
        settled = (abs(u) < SETTLED) | ((u < 0) & (P < NEGLIGIBLE)) | ~possible
        # Never step to 0 or below.
        P = possible * np.maximum(P * np.maximum(1 + u, 0.01), FLOOR)
        P /= P.sum(axis=1, keepdims=True)
        if settled.all():
            return P, beta
    raise ConvergenceError(moments.NOT_CONVERGED)
