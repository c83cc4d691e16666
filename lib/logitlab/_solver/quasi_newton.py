"""L-BFGS, for problems on which a Hessian costs many passes over the data.

It starts from a rough inverse of the Hessian, and corrects that by how the gradient changed
over the last few steps.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from logitlab._checks.inputs import Array
from logitlab._solver import hessians
from logitlab._solver.objective import Objective, Point
from logitlab.optimize import ConvergenceError, line_search

MEMORY = 10  # steps
CLOSE = 2e-11  # a promised gain, as a share of the loss, from which one Newton step finishes
EXHAUSTED = 1e-24  # a promised gain that is rounding error
CRAWL = 1e-10  # with no penalty, a few gains this small may be a run along a separating direction
MOST_CRAWLS = 3
PASSES_OVER_A_SAMPLE = 4

#: A step s, the change y that it made in the gradient, and s·y.
Secant = tuple[Array, Array, float]


def descend(
    objective: Objective, passes: int, report: Callable[[float], None]
) -> tuple[Point, bool]:
    """A point near the optimum, and whether it is shown to be the optimum.

    Only a penalised one can be: otherwise it takes Newton's step to show that an optimum exists.
    """
    point = _start(objective)
    rough_inverse = _rough_inverse(objective, point)
    history: deque[Secant] = deque(maxlen=MEMORY)
    renew_at = max(2, objective.shape[1] // 8)  # about what a renewal costs, in passes
    if objective.design.sample is not None:  # its curvature is already that of a rough fit
        renew_at *= 2
    gradient, crawls = objective.gradient(point), 0
    for count in range(passes):
        if count == renew_at:
            rough_inverse, renew_at = _rough_inverse(objective, point), 4 * renew_at
        step = _step(gradient, history, rough_inverse)
        slope = float(np.vdot(gradient, step))
        if -slope <= CLOSE * point.value:
            if objective.penalised and objective.balanced(point, excusing=False):
                return point, True
            if not objective.penalised or -slope <= EXHAUSTED * point.value:
                break
        if not point.V.any():
            step = objective.first_step(step, slope)
        try:
            after = objective.at(line_search(objective.value, point.V, step, slope))
        except ConvergenceError:
            break
        s, y = after.V - point.V, objective.gradient(after) - gradient
        if (curvature := float(np.vdot(s, y))) > 0:
            history.append((s, y, curvature))
        crawls += not objective.penalised and point.value - after.value <= CRAWL
        point, gradient = after, objective.gradient(after)
        report(point.value)
        if objective.hopeless(point) or crawls == MOST_CRAWLS:
            break
    return point, False


def _start(objective: Objective) -> Point:
    """Zero or, for a tall table, a rough fit to a sample of its rows, if that is better."""
    if objective.design.sample is not None:
        rows, some = objective.design.sample
        smaller = Objective(some, objective.labels[rows], objective.K)
        point = objective.at(descend(smaller, PASSES_OVER_A_SAMPLE, lambda loss: None)[0].V)
        if point.value < np.log(objective.K):
            return point
    return objective.at(np.zeros(objective.shape))


def _rough_inverse(objective: Objective, point: Point) -> Callable[[Array], Array]:
    if point.V.any():
        return hessians.class_by_class(objective, point)
    return hessians.Whitening(objective, point).solve  # at zero, all classes are alike


def _step(
    gradient: Array, history: deque[Secant], rough_inverse: Callable[[Array], Array]
) -> Array:
    """−H⁻¹g, for the H nearest the rough one that agrees with the history: the two-loop rule."""
    step, shares = -gradient, []
    for s, y, curvature in reversed(history):
        shares.append(np.vdot(s, step) / curvature)
        step -= shares[-1] * y
    step = rough_inverse(step)
    if history:
        _, y, curvature = history[-1]
        step *= curvature / np.vdot(y, rough_inverse(y))
    for s, y, curvature in history:
        step += (shares.pop() - np.vdot(y, step) / curvature) * s
    return step
