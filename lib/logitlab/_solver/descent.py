"""Damped Newton's method for ``logistic.fit``: it ends at the optimum, or says why not."""

from collections.abc import Callable

import numpy as np

from logitlab._checks.inputs import Array, Indices, Names
from logitlab._checks.progress import progress
from logitlab._checks.runs import ConvergenceError
from logitlab._solver import separation, steps
from logitlab._solver.design import Design, design
from logitlab._solver.objective import Objective, Point
from logitlab.optimize import line_search

LARGEST_HESSIAN = 2000  # rows: 32 MB
MOST_STEPS = 1000  # an outlier, or a tiny penalty, costs about two steps for each power of ten


def solve(
    X: Array, labels: Indices, l2: float, method: str, names: Names, precision: float
) -> tuple[Design, Point]:
    """The optimum, and the coordinates that it is given in."""
    K = int(labels.max()) + 1
    size = (K - 1) * (X.shape[1] + 1)
    large = method == "lbfgs" or (method == "auto" and size > LARGEST_HESSIAN)

    def column() -> str | None:
        return separation.separating_column(X, labels, names)

    def hopeless(point: Point) -> bool:
        return not l2 and separation.all_correct(point)

    if large and not l2 and (culprit := column()):
        raise separation.error(False, culprit)
    objective = Objective(design(X, l2, precision), labels, K)
    work = objective.N * size * (200 if large else 5 * size)
    # A trial step may overflow. Its loss is then not lower, and the line search halves it.
    with progress("step", work) as report, np.errstate(over="ignore", invalid="ignore"):
        V = steps.lbfgs(objective, report, hopeless) if large else np.zeros(objective.shape)
        kind = steps.Implicit if large else steps.Factored
        point, step, converged, attained = _newton(objective, V, kind, report, hopeless)
        if not (l2 or attained):
            complete, culprit = hopeless(point), column()
            if (
                complete
                or culprit
                or separation.along(objective, step)
                or separation.by_search(objective)
            ):
                raise separation.error(complete, culprit)
    if not converged:
        raise ConvergenceError(f"The fit did not converge. {_likely_cause(objective)}")
    return objective.design, point


def _newton(
    objective: Objective,
    V: Array,
    kind: type[steps.Factored] | type[steps.Implicit],
    report: Callable[[float], None],
    hopeless: Callable[[Point], bool],
) -> tuple[Point, Array, bool, bool]:
    """The last point and step, whether the loss is at its floor, and if that is shown attained."""
    point, step, converged, idle = objective.at(V), V, False, 0
    most_idle = 20 + 2 * np.log(objective.design.reach)
    for _ in range(MOST_STEPS):
        if hopeless(point) or idle > most_idle:
            break
        before, hessian, gradient = point, kind(objective, point), objective.gradient(point)
        step = hessian.step(gradient)
        slope = float(np.vdot(gradient, step))
        if not point.V.any():
            # From zero the step is a least-squares fit, which falls short by about 1 − R²
            # (by exactly that for two Gaussian classes). Making it up saves a step or two.
            step = step / max(1 + slope / (objective.K - 1), 1 / 3)
        rounding = objective.rounding(point)
        try:
            point = objective.at(line_search(objective.value, point.V, step, slope, rounding))
        except ConvergenceError:
            break
        report(point.value)
        # A small promised gain is not enough: one far outlier can hold every step back while
        # the other rows are still badly fitted. Neither further test is deceived by that.
        small = -slope <= 1e-10 * point.value
        change = separation.disturbance(objective, before, step) if small else np.inf
        converged = small and (change < 0.5 and hessian.accurate or objective.balanced(point))
        if converged and (change < (1e-3 if idle < 4 else 0.5) or -slope <= 1e-15 * point.value):
            break
        idle = idle + 1 if point.value > before.value * (1 - 1e-10) else 0
    if not converged or objective.penalised:
        return point, step, converged, converged
    if kind is steps.Implicit:
        step = hessian.step(gradient, exact=True)
        change = separation.disturbance(objective, before, step)
    return point, step, True, change < 0.5 and hessian.full_rank()


def _likely_cause(objective: Objective) -> str:
    distance = np.abs(objective.design.standard).max(axis=1)
    if distance.max() > 1e5:
        return (
            f"Row {distance.argmax()} of X is an outlier, {distance.max():.1g} times as far out "
            "as a typical row. Is it a code for a missing value?"
        )
    return "The classes may be nearly separable, or the columns nearly dependent; raise l2."
