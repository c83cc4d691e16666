"""Watching a training run: its history, when to stop it, and whether it blew up."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import inputs
from logitlab._checks.inputs import Array, NotFiniteError

Loss = Callable[[Array, Array, Array], float]
Data = tuple[ArrayLike, ArrayLike]

MOST_KEPT = 10_000_000  # numbers in a history of parameters: 80 MB
GROWN = 1.1  # a run that ends at this many times its first loss has diverged
LEAPT = 100  # and so has one that ever passes this many times
CLIMB = 10  # epochs, each worse than the last
FLAT = 1e-13  # an eigenvalue of a Hessian, scaled to a unit diagonal, that may be rounding error
ROUNDING = 1e-15  # a difference that is no more than this share of a number
NARROW = 1e-4  # a column's spread on which descent stalls, outright or as a share of its size
HUGE = 1e5  # a column's size on which it stalls, if it is also this many times another's
LARGE = 30  # a column's size from which scaling is worth advising
SETTLED = 1e-9  # a last step of Newton's, as a share of the entry that it moves


class ConvergenceError(ValueError):
    """A solver did not reach the optimum, so there is no fit to return."""


class DivergenceError(ConvergenceError):
    """Training made the loss grow."""


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The history of a run. Entry n of each array is the state after n epochs; 0 is the start."""

    #: The last parameters or, with ``patience``, the best.
    theta: Array
    #: The loss on all the training rows.
    losses: Array
    #: The loss on the held-out rows; empty if there were none.
    held_out_losses: Array
    #: The parameters. Empty if the epochs asked for could need over ten million numbers.
    thetas: Array
    #: The epoch that ``theta`` comes from.
    epoch: int
    #: Why it ended: "epochs" (they ran out), "patience", "overflow" or, for Newton, "converged".
    stopped: str

    def __repr__(self) -> str:
        why = {"epochs": "ran out of epochs", "patience": "stopped improving"}
        return (
            f"Run(loss {self.losses[0]:.4g} at the start, {self.losses[self.epoch]:.4g} at epoch "
            f"{self.epoch} of {len(self.losses) - 1}; {why.get(self.stopped, self.stopped)})"
        )


def examples(X: ArrayLike, t: ArrayLike, name: str = "") -> tuple[Array, Array]:
    """Finite inputs and targets with the same number of rows."""
    X, t = inputs.matrix(X, f"{name}X"), np.atleast_1d(inputs.numbers(t, f"{name}t"))
    inputs.same_length(len(X), t, f"{name}t")
    return X, t


def schedule(rate: float | Callable[[int], float]) -> Callable[[int], float]:
    """A checked rate for each epoch, from a number or from a function of the epoch."""
    return lambda n: inputs.positive(rate(n) if callable(rate) else rate, "rate", or_zero=True)


def refuse_unfit_rule(rule: object, theta: Array) -> None:
    """Refuse what is not a rule for steps, or is one that remembers other parameters."""
    if rule is not None and (isinstance(rule, type) or not callable(rule)):
        raise ValueError(f"rule must be optimize.Momentum() or optimize.Adam(), not {rule!r}.")
    if (shape := np.shape(getattr(rule, "v", 0))) not in ((), theta.shape):
        raise ValueError(
            f"This rule remembers parameters of shape {shape}, but theta has shape {theta.shape}. "
            "Make a new rule for each model."
        )


class Watch:
    """Records each epoch of a run and says when the run should stop."""

    def __init__(
        self,
        loss: Loss,
        theta: Array,
        data: tuple[Array, Array],
        held_out: Data | None,
        epochs: int,
        patience: int | None,
    ) -> None:
        self.loss, self.data = loss, data
        self.held_out = None if held_out is None else examples(*held_out, "the held-out ")
        self.patience = None if patience is None else inputs.count(patience, "patience")
        self.keep = (inputs.count(epochs, "epochs") + 1) * theta.size <= MOST_KEPT
        self.losses: list[float] = []
        self.held_out_losses: list[float] = []
        self.thetas: list[Array] = []
        self.theta, self.epoch, self.stopped = theta, 0, "epochs"
        self.record(theta)

    def record(self, theta: Array) -> None:
        """Add an epoch. Raises NotFiniteError, and adds nothing, if its loss overflows."""
        value = self.loss(theta, *self.data)
        if not (np.isfinite(value) and np.isfinite(theta).all()):
            raise NotFiniteError("The loss is not finite. Are the inputs or targets too large?")
        if self.held_out is not None:
            self.held_out_losses.append(self.loss(theta, *self.held_out))
        self.losses.append(value)
        if self.keep:
            self.thetas.append(theta)
        watched, epoch = self.held_out_losses or self.losses, len(self.losses) - 1
        if self.patience is None or watched[epoch] < watched[self.epoch]:
            self.theta, self.epoch = theta, epoch
        elif epoch - self.epoch >= self.patience:
            self.stopped = "patience"

    def refuse_growth(self, rate: float) -> None:
        """Raise DivergenceError if the run overflowed, or ended clearly worse than it began."""
        start, epochs = self.losses[0], len(self.losses) - 1
        recent = self.losses[-max(1, epochs // 4) :]
        late = max(recent[-1], sum(recent) / len(recent))
        peak = int(np.argmax(self.losses))
        if self.stopped == "overflow":
            what = f"at epoch {epochs + 1} it overflowed"
        elif late > start + (GROWN - 1) * abs(start) and (
            self._climbing() or late > GROWN * self._no_model()
        ):
            what = f"by epoch {epochs} it had gone from {start:.4g} to {late:.4g}"
        elif (
            self.losses[peak] > LEAPT * abs(start) and self.losses[peak] > LEAPT * self._no_model()
        ):
            # Saturated units can fall back to a low loss, but with weights that mean nothing.
            what = f"at epoch {peak} it had leapt from {start:.4g} to {self.losses[peak]:.4g}"
        else:
            return
        raise DivergenceError(
            f"Training diverged. The loss is growing: {what}. Lower the learning rate "
            f"(it was {rate:g}).{_advice_on_scale(self.data[0])}"
        )

    def _climbing(self) -> bool:
        return len(self.losses) > CLIMB and bool((np.diff(self.losses[-CLIMB - 1 :]) > 0).all())

    def _no_model(self) -> float:
        """The loss at θ = 0. A run started near the optimum jitters upwards, but not past this."""
        try:
            return float(np.fmax(self.loss(np.zeros_like(self.theta), *self.data), -np.inf))
        except (ValueError, ArithmeticError):  # the reader's own loss need not be defined at 0
            return -np.inf

    def run(self) -> Run:
        """The history so far."""
        histories = map(np.array, (self.losses, self.held_out_losses, self.thetas))
        losses, held_out_losses, thetas = histories
        return Run(self.theta, losses, held_out_losses, thetas, self.epoch, self.stopped)


def refuse_hopeless_scale(X: Array) -> None:
    """Refuse columns on which descent would stall without a sign, whatever the rate."""
    low, high = X.min(axis=0), X.max(axis=0)
    spread, size = high - low, np.maximum(-low, high)
    varies = spread > ROUNDING * size
    hopeless = varies & ((spread < NARROW * size) | (spread[varies].max(initial=0) < NARROW))
    hopeless |= varies & (size > HUGE) & (size > HUGE * size[size > 0].min(initial=np.inf))
    if hopeless.any():
        j = hopeless.argmax()
        raise ValueError(
            f"Column {j} of X runs from {low[j]:.12g} to {high[j]:.12g}, a scale on which "
            "gradient descent stalls. Standardise the columns, or pass check=False to watch it."
        )


def refuse_flat(hessian: Array) -> None:
    """Refuse a Hessian whose quadratic model has no lowest point that rounding lets us find."""
    size = np.sqrt(np.maximum(np.diag(hessian), 0))
    if not size.all() or np.linalg.eigvalsh(hessian / size / size[:, None])[0] < FLAT:
        raise ConvergenceError(
            "The Hessian is not positive definite, so Newton's step is undefined. Dependent "
            "columns, separable classes or a large offset in a column can all cause this."
        )


def settled(path: list[Array]) -> bool:
    """Whether Newton's last step moved each entry by next to nothing, for that entry's size."""
    size = np.abs(path).max(axis=0)
    allowed = SETTLED * size + ROUNDING * max(1, size.max())
    return bool((np.abs(path[-1] - path[-2]) <= allowed).all())


def _advice_on_scale(X: Array) -> str:
    size = np.abs(X).max(axis=0, initial=0)
    if size.max(initial=0) < LARGE:
        return ""
    return f" Or scale the inputs: column {size.argmax()} reaches {size.max():.3g}."
