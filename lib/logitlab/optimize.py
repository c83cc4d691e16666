"""Going downhill: SGD, with momentum or Adam; Newton's method; and a check on gradients.

θ is an array of any shape. For SGD, ``loss(theta, X, t)`` and ``gradient(theta, X, t)`` are
means over the rows that they are given.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import differences, inputs, runs
from logitlab._checks import progress as bar
from logitlab._checks.differences import GradientCheck
from logitlab._checks.inputs import Array, NotFiniteError
from logitlab._checks.runs import ConvergenceError, Data, DivergenceError, Loss, Run

__all__ = [
    "sgd_epoch", "sgd", "decay", "Momentum", "Adam", "newton_step", "line_search", "newton",
    "numerical_gradient", "check_gradient", "Run", "GradientCheck", "ConvergenceError",
    "DivergenceError",
]  # fmt: skip

Gradient = Callable[[Array, Array, Array], Array]
Schedule = Callable[[int], float]
Function = Callable[[Array], float]
Derivative = Callable[[Array], Array]

RATE = 0.1  # suits plain SGD on standardised columns
ENOUGH = 1e-4  # the share of its promised gain that a step must earn
ROUNDING = 1e-14  # of a loss: near the optimum, a sound step may seem to lose this much
MOST_HALVINGS = 200


def sgd_epoch(
    gradient: Gradient,
    theta: Array,
    X: Array,
    t: Array,
    rate: float,
    size: int,
    rng: Generator,
) -> Array:
    """One pass through the shuffled rows: θ ← θ − αg for each batch."""
    order = rng.permutation(len(X))
    for start in range(0, len(X), size):
        batch = order[start : start + size]
        theta = theta - rate * gradient(theta, X[batch], t[batch])
    return theta


@dataclass(eq=False)
class Momentum:
    """Call it with each gradient g to get v ← βv + g, and step along −v instead of −g.

    Pulls that agree add up, to 1/(1 − β) times one of them, and pulls that alternate cancel.
    """

    beta: float = 0.9
    v: Any = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        inputs.fraction(self.beta, "beta")

    def __call__(self, g: Array) -> Array:
        self.v = self.beta * self.v + g
        return self.v


@dataclass(eq=False)
class Adam:
    """Call it with each gradient g to get m/√v, and step along minus that instead of −g.

    m and v are running means of g and g², so each entry moves by about the rate, in any units.
    """

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    m: Any = field(default=0.0, init=False, repr=False)
    v: Any = field(default=0.0, init=False, repr=False)
    steps: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        inputs.fraction(self.beta1, "beta1")
        inputs.fraction(self.beta2, "beta2")
        inputs.positive(self.epsilon, "epsilon")

    def __call__(self, g: Array) -> Array:
        self.steps += 1
        self.m = self.beta1 * self.m + (1 - self.beta1) * g
        self.v = self.beta2 * self.v + (1 - self.beta2) * g * g
        # Both began at 0, so divide by the weight that real gradients have had.
        m = self.m / (1 - self.beta1**self.steps)
        v = self.v / (1 - self.beta2**self.steps)
        return m / (np.sqrt(v) + self.epsilon)


def usual_rate(rule: Momentum | Adam | None, plain: float = RATE) -> float:
    """A rate for this rule, on a problem where plain SGD would take the rate ``plain``."""
    if isinstance(rule, Adam):
        return 0.001
    return plain * (1 - rule.beta) if isinstance(rule, Momentum) else plain


def sgd(
    loss: Loss,
    gradient: Gradient,
    theta: ArrayLike,
    X: ArrayLike,
    t: ArrayLike,
    *,
    rate: float | Schedule | None = None,
    rule: Momentum | Adam | None = None,
    epochs: int = 100,
    batch_size: int | None = 32,
    held_out: Data | None = None,
    patience: int | None = None,
    rng: Generator | int = 0,
    check: bool = True,
    scaled: bool = False,
    progress: bool | None = None,
) -> Run:
    """Minibatch SGD from ``theta``, on the columns as they are. Returns the run's history.

    ``rate`` is a number, or a function of the epoch such as ``decay(0.5, 20)``. By default it is
    0.1, or what suits the ``rule``: a ``Momentum()`` or an ``Adam()``, which carries on from any
    run that it was last given to.
    ``batch_size=None`` is plain gradient descent. With ``patience``, stop once that many epochs
    bring no new best loss, on ``held_out=(X, t)`` if given, and keep the best θ. A growing loss
    is refused, and so are columns of a hopeless size unless you vouch that they are ``scaled``;
    ``check=False`` allows both. Long runs show their ``progress``.
    """
    theta, (X, t) = inputs.numbers(theta, "theta").copy(), runs.examples(X, t)
    size = len(X) if batch_size is None else inputs.count(batch_size, "batch_size")
    rng = np.random.default_rng(rng)
    rates = runs.schedule(usual_rate(rule) if rate is None else rate)
    runs.refuse_unfit_rule(rule, theta)
    direction = gradient if rule is None else lambda theta, X, t: rule(gradient(theta, X, t))
    if check and not scaled:
        runs.refuse_hopeless_scale(X)
    with np.errstate(all="ignore"):  # an overflow is reported once, below, by its cause
        watch = runs.Watch(loss, theta, (X, t), held_out, epochs, patience)
        inputs.shaped_like(theta, gradient(theta, X[:size], t[:size]), "The gradient")
        work = epochs * len(X) * (4 * theta.size + bar.CALL / min(size, len(X)))
        with bar.progress("epoch", work, epochs, progress) as report:
            for epoch in range(epochs):
                try:
                    theta = sgd_epoch(direction, theta, X, t, rates(epoch), size, rng)
                    watch.record(theta)
                except NotFiniteError:
                    watch.stopped = "overflow"
                report(watch.losses[-1])
                if watch.stopped != "epochs":
                    break
        if check:
            watch.refuse_growth(rates(epoch))
    return watch.run()


def decay(rate: float, halved_after: float) -> Schedule:
    """The schedule αₙ = rate / (1 + n / halved_after), for which Σαₙ = ∞ and Σαₙ² < ∞."""
    rate = inputs.positive(rate, "rate")
    halved_after = inputs.positive(halved_after, "halved_after")
    return lambda epoch: rate / (1 + epoch / halved_after)


def newton_step(gradient: Array, hessian: Array) -> NDArray[Any]:
    """−(∇²L)⁻¹∇L: the step to the bottom of the loss's quadratic model."""
    return -np.linalg.solve(hessian, gradient)


def line_search(
    loss: Function, theta: Array, step: Array, slope: float, rounding: float = 0.0
) -> Array:
    """θ + α·step for the first α of 1, ½, ¼, … that earns a share of what the slope promises.

    ``slope`` is ∇L·step, and ``rounding`` is any known error in computing the loss.
    """
    start = loss(theta)
    rounding += ROUNDING * abs(start)
    for halvings in range(MOST_HALVINGS):
        alpha = 0.5**halvings
        trial = theta + alpha * step
        if loss(trial) <= start + ENOUGH * alpha * slope + rounding:
            return trial
    raise ConvergenceError("No step in this direction lowers the loss.")


def newton(
    loss: Function, gradient: Derivative, hessian: Derivative, theta: ArrayLike, steps: int = 100
) -> Run:
    """Damped Newton's method on a strictly convex function of the vector θ, with its history."""
    path = [inputs.vector(theta, "theta")]
    for _ in range(inputs.count(steps, "steps")):
        theta = path[-1]
        g, H = gradient(theta), hessian(theta)
        runs.refuse_flat(H)
        step = newton_step(g, H)
        path.append(line_search(loss, theta, step, float(g @ step)))
        if runs.settled(path):
            losses = np.array([loss(point) for point in path])
            return Run(path[-1], losses, np.empty(0), np.array(path), len(path) - 1, "converged")
    raise ConvergenceError(f"Newton's method has not converged after {steps} steps.")


def numerical_gradient(f: Function, theta: ArrayLike, step: float = 1e-5) -> Array:
    """Central differences (f(θ + εeⱼ) − f(θ − εeⱼ)) / 2ε for each entry j, with ε = ``step``."""
    theta = inputs.numbers(theta, "theta")
    gradient = np.zeros(theta.shape)
    for j in np.ndindex(theta.shape):
        nudge = np.zeros(theta.shape)
        nudge[j] = step
        gradient[j] = (f(theta + nudge) - f(theta - nudge)) / (2 * step)
    return gradient


def check_gradient(f: Function, gradient: Derivative, theta: ArrayLike) -> GradientCheck:
    """Compare ``gradient(theta)`` with central differences of f, entry by entry."""
    point = inputs.numbers(theta, "theta")
    claimed = inputs.shaped_like(point, gradient(point.copy()), "The gradient")
    unit = np.maximum(1, np.abs(point))  # a large entry needs a step to match

    def estimate(step: float) -> Array:
        return numerical_gradient(lambda u: f(point + unit * u), 0 * point, step) / unit

    return differences.compare(claimed, estimate, f(point) / unit)
