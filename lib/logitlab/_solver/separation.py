"""Telling separable classes, which have no best weights, from a sound fit.

The classes are separable if some change of weights lowers no row's margin (its own logit minus
another) and raises one. The size of the weights says nothing either way, and a search for that
change costs several fits, so cheaper evidence is tried first.
"""

import numpy as np

from logitlab._checks import inputs
from logitlab._checks.inputs import Array, Indices, Names
from logitlab._checks.runs import ConvergenceError
from logitlab._solver.algebra import blocks
from logitlab._solver.mixture import Mixture
from logitlab._solver.objective import Objective, Point
from logitlab._solver.scaling import extent

MOST_WEIGHTS = 2000  # in the search for a separating direction, whose cost grows as their cube
SHARP = 1e-12  # with more noise in X than this, Newton's step is no witness
TIE = 1e-11, 1e-5  # limits on a margin that counts as 0, as a share of its terms
CLEAR = 1e3  # a margin counts as raised at this many times that
ADVICE = "Add an L2 penalty, such as l2=0.01."


class SeparationError(ValueError):
    """The classes are separable: the loss falls for ever, and no finite weights are best."""


def refuse(X: Array, objective: Objective, point: Point, step: Array, names: Names) -> None:
    """Raise SeparationError if the classes are separable, given where Newton's method ended."""
    complete = objective.hopeless(point)
    column = _separating_column(X, objective.labels, names)
    if complete or column or _along(objective, step) or by_search(objective):
        raise _error(complete, column)


def refuse_by_column(X: Array, labels: Indices, names: Names) -> None:
    """Raise SeparationError if one column is enough to separate the classes."""
    if column := _separating_column(X, labels, names):
        raise _error(False, column)


def _error(complete: bool, column: str | None) -> SeparationError:
    kind = "complete separation" if complete else "separation of at least some rows"
    cause = f" Column {column} is enough: past some value it rules a class out." if column else ""
    return SeparationError(
        f"The classes are separable ({kind}), so no finite weights are best.{cause} {ADVICE}"
    )


def disturbance(objective: Objective, point: Point, step: Array) -> float:
    """The largest abs(dz − Σₖ pₖ dzₖ) in Newton's step. Below ½, it shows that an optimum exists.

    The numbers p·(1 + dz − Σₖ pₖ dzₖ) meet the balance equations exactly. If they are all
    positive and the Hessian has full rank, no direction raises a margin without lowering another.
    """
    return float(np.abs(objective.relative_change(point, step) * (point.p > 0)).max())


def _separating_column(X: Array, labels: Indices, names: Names) -> str | None:
    """A column with a threshold that no class straddles, though some lie on either side."""
    extremes = []
    for k in range(labels.max() + 1):
        rows = (labels == k)[:, None]
        extremes.append(
            [X.min(0, where=rows, initial=np.inf), X.max(0, where=rows, initial=-np.inf)]
        )
    low, high = np.swapaxes(extremes, 0, 1)
    constant = extent(np.vstack([low, high]))[2]
    for threshold in high:
        above = low >= threshold
        splits = (above | (high <= threshold)).all(axis=0) & above.any(axis=0) & ~constant
        if splits.any():
            return inputs.column(int(splits.argmax()), names)
    return None


def _along(objective: Objective, step: Array) -> bool:
    """Whether Newton's last step, which runs off along any separating direction, is one."""
    design = objective.design
    if design.noise > SHARP:  # nearly dependent columns blur the margins; the search copes
        return False
    harm, raised = _effect(design.standard, objective.labels, design.lift(step), design.noise)
    return raised and not harm.any()


def by_search(objective: Objective) -> bool:
    """Whether a separating direction exists, found as a least-squares problem.

    Each margin has a gradient g in the weights. Make d = Σ (1 + y) g as short as y ≥ 0 allows.
    If d = 0, positive weights balance, so nothing separates. Otherwise d lowers no margin, or more
    of that g would shorten it, and it raises one.
    """
    design, K, labels = objective.design, objective.K, objective.labels
    S = design.standard if design.distinct is None else design.standard @ design.distinct
    if (K - 1) * S.shape[1] > MOST_WEIGHTS:
        raise ConvergenceError(
            "Some probabilities have gone to 0 or 1, a sign of separation, and the data are too "
            f"large to check whether the classes are separable. {ADVICE}"
        )
    distance, e = np.maximum(S.max(axis=1), -S.min(axis=1)), np.eye(K)[:, 1:]
    mixture = Mixture(((K * (labels == np.arange(1, K)[:, None]) - 1) / distance @ S).ravel())
    for _ in range(30 * (len(mixture.target) + 9)):
        if mixture.reached():
            return False
        direction = mixture.residual.reshape(K - 1, -1)
        harm, raised = _effect(S, labels, direction, design.noise)
        if not harm.any():
            return raised
        row = int((harm / distance).argmax())
        rival = (e @ direction @ S[row]).argmax()
        mixture.add(row, np.kron(e[rival] - e[labels[row]], S[row] / distance[row]))
    raise ConvergenceError(
        f"The classes are separable, or so nearly that rounding hides the difference. {ADVICE}"
    )


def _effect(S: Array, labels: Indices, direction: Array, noise: float) -> tuple[Array, bool]:
    """How far these weights lower each row's margins, beyond rounding, and if they raise any."""
    size, tolerance = np.abs(direction).max(axis=0), np.clip(10 * noise, *TIE)
    W = np.vstack([np.zeros(S.shape[1]), direction])
    harm, raised = np.zeros(len(S)), False
    for rows in blocks(S):
        z = S[rows] @ W.T
        margins = np.take_along_axis(z, labels[rows, None], axis=1) - z
        rounding = np.abs(S[rows]) @ (tolerance * size + 1e-14 * size.max())
        harm[rows] = np.maximum(-margins.min(axis=1) - rounding, 0)
        raised |= bool((margins.max(axis=1) > CLEAR * rounding).any())
    return harm, raised
