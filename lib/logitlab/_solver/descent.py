"""The search behind ``logistic.fit``: it ends at the optimum, or says why there is none."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logitlab._checks.inputs import Array, Indices, Names
from logitlab._checks.progress import progress
from logitlab._solver import quasi_newton, separation
from logitlab._solver.design import FAR, Design
from logitlab._solver.hessians import Factored, Implicit
from logitlab._solver.objective import Objective, Point
from logitlab.optimize import ConvergenceError, line_search, newton_step

LARGEST_HESSIAN = 2000  # rows: 32 MB
COSTLY_HESSIAN = 2e7  # multiplications, from which L-BFGS is the quicker way to get close
FEW_WEIGHTS = 20  # with no more, a Hessian costs little more than a gradient
PLAIN_STEPS = 10
MOST_STEPS = 1000  # an outlier, or a tiny penalty, costs about two steps for each power of ten

# Gains that Newton's step promises or makes, as shares of the loss.
NEARLY_THERE = 1e-5
SMALL_GAIN = 1e-10
SHORT_STEP = 5e-13
NO_GAIN = 1e-15
# Bounds on ``separation.disturbance``, the most that a step changes any log p.
PROOF_OF_OPTIMUM = 0.5
SETTLED = 1e-3  # the error left after such a step is about its square
PATIENCE = 4  # steps without gain, after which the proof is enough


class Ending(NamedTuple):
    """Where a search ended."""

    point: Point
    #: Whether the loss is at its floor.
    converged: bool
    #: Whether finite weights are shown to attain that floor.
    attained: bool
    #: Newton's last step, which runs off along any separating direction.
    step: Array
    #: The Hessian, if that step was too short to have changed it.
    hessian: Factored | Implicit | None = None


def solve(
    X: Array, labels: Indices, design: Design, method: str, names: Names
) -> tuple[Point, Array | None]:
    """The optimum and, for two classes with unique weights and no penalty, its standard errors.

    A quick method gets close. Careful Newton steps then finish, and show that it is the optimum.
    """
    objective = Objective(design, labels, int(labels.max()) + 1)
    size = (objective.K - 1) * (X.shape[1] + 1)
    large = method == "lbfgs" or (method == "auto" and size > LARGEST_HESSIAN)
    costly = size > FEW_WEIGHTS and objective.N * size**2 > COSTLY_HESSIAN
    if large and not objective.penalised:  # a long search is not needed to see this
        separation.refuse_by_column(X, labels, names)

    work = objective.N * size * (200 if large else 5 * size)
    # A trial step may overflow. Its loss is then not lower, and the line search halves it.
    with progress("step", work) as report, np.errstate(over="ignore", invalid="ignore"):
        if large:
            point, finished = quasi_newton.descend(objective, MOST_STEPS, report)
        elif design.reach > FAR:  # only careful steps can be trusted beside an outlier
            point, finished = objective.at(np.zeros(objective.shape)), False
        elif costly and method == "auto":  # past these passes, Newton would have been as quick
            point, finished = quasi_newton.descend(objective, max(FEW_WEIGHTS, size // 4), report)
        else:
            point, finished = _plain_newton(objective, report), False
        if finished:
            end = Ending(point, converged=True, attained=True, step=0 * point.V)
        else:
            short = quasi_newton.CLOSE if costly else SHORT_STEP
            end = _careful_newton(objective, point, Implicit if large else Factored, short, report)
        if not (objective.penalised or end.attained):
            separation.refuse(X, objective, end.point, end.step, names)
    design.refuse_blur(names)
    if not end.converged:
        raise ConvergenceError(f"The fit did not converge. {_likely_cause(design)}")
    return end.point, _standard_errors(objective, end)


def _plain_newton(objective: Objective, report: Callable[[float], None]) -> Point:
    """A few damped Newton steps from zero, which stop at the first sign of trouble."""
    point = objective.at(np.zeros(objective.shape))
    for count in range(min(PLAIN_STEPS, MOST_STEPS)):
        gradient = objective.gradient(point)
        try:
            step = newton_step(gradient.ravel(), objective.hessian(point)).reshape(gradient.shape)
            slope = float(np.vdot(gradient, step))
            if not slope < 0:
                break
            step = step if count else objective.first_step(step, slope)
            point = objective.at(line_search(objective.value, point.V, step, slope))
        except (np.linalg.LinAlgError, ConvergenceError):
            break
        report(point.value)
        if -slope <= NEARLY_THERE * point.value or objective.hopeless(point):
            break
    return point


def _careful_newton(
    objective: Objective,
    point: Point,
    kind: type[Factored] | type[Implicit],
    short: float,
    report: Callable[[float], None],
) -> Ending:
    """Damped Newton's method from ``point``. A step that promises a ``short`` gain is the last."""
    step, converged, idle = point.V, False, 0
    most_idle = 20 + 2 * np.log(objective.design.reach)
    for _ in range(MOST_STEPS):
        if objective.hopeless(point) or idle > most_idle:
            break
        before, hessian, gradient = point, kind(objective, point), objective.gradient(point)
        step = hessian.step(gradient)
        slope = float(np.vdot(gradient, step))
        if -slope <= short * point.value and hessian.accurate and _barely_moves(objective, step):
            # The quadratic model is exact to rounding, which saves two passes over the data.
            point = replace(point, V=point.V + step, loss=point.loss + slope / 2)
            return Ending(point, True, hessian.full_rank(), step, hessian)
        rounding = objective.rounding(point)
        try:
            point = objective.at(line_search(objective.value, point.V, step, slope, rounding))
        except ConvergenceError:
            break
        report(point.value)
        # A small promised gain is not enough: one far outlier can hold every step back while
        # the other rows are still badly fitted. Neither further test is deceived by that.
        converged = False
        if -slope <= SMALL_GAIN * point.value:
            change = separation.disturbance(objective, before, step)
            proved = change < PROOF_OF_OPTIMUM and hessian.accurate
            converged = proved or objective.balanced(point)
            settled = change < (SETTLED if idle < PATIENCE else PROOF_OF_OPTIMUM)
            if converged and (settled or -slope <= NO_GAIN * point.value):
                break
        idle = idle + 1 if point.value > before.value * (1 - SMALL_GAIN) else 0
    if not converged or objective.penalised:
        return Ending(point, converged, converged, step)
    if kind is Implicit:
        step = hessian.step(gradient, exact=True)
        change = separation.disturbance(objective, before, step)
    return Ending(point, True, change < PROOF_OF_OPTIMUM and hessian.full_rank(), step)


def _barely_moves(objective: Objective, step: Array) -> bool:
    """Whether an unpenalised step is seen to be ``SETTLED`` without a pass over the data."""
    most = objective.design.reach * np.abs(objective.design.lift(step)).sum()
    return not objective.penalised and bool(most < SETTLED)


def _standard_errors(objective: Objective, end: Ending) -> Array | None:
    """The estimate's covariance is the inverse of the summed loss's Hessian."""
    design, unique = objective.design, not len(objective.design.dependent)
    if objective.K > 2 or objective.penalised or not unique or design.A.shape[1] > LARGEST_HESSIAN:
        return None
    hessian = end.hessian if isinstance(end.hessian, Factored) else Factored(objective, end.point)
    if not hessian.accurate:
        return None
    return design.standard_errors(hessian.factor.root / np.sqrt(objective.N))


def _likely_cause(design: Design) -> str:
    distance = np.abs(design.standard).max(axis=1)
    if distance.max() > 100 * FAR:
        return (
            f"Row {distance.argmax()} of X is an outlier, {distance.max():.1g} times as far out "
            "as a typical row. Is it a code for a missing value?"
        )
    return "The classes may be nearly separable, or the columns nearly dependent; raise l2."
