"""Logistic regression for two classes, and softmax regression for more.

X is N × D. In the bare formulas a constant column carries the bias and the penalty λ‖θ‖²/2
covers every weight. ``fit`` and ``fit_sgd`` add a bias of their own and leave it free.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab import losses, optimize
from logitlab._checks import inputs, runs, scores
from logitlab._checks.inputs import Array
from logitlab._checks.runs import ConvergenceError, Data, Run
from logitlab._solver import notes
from logitlab._solver.descent import solve
from logitlab._solver.design import design
from logitlab._solver.scaling import Scaling, standardise
from logitlab._solver.separation import SeparationError
from logitlab.activations import sigmoid, softmax

__all__ = [
    "fit", "fit_sgd", "Model", "loss", "gradient", "hessian", "newton", "softmax_loss",
    "softmax_gradient", "softmax_hessian", "with_ones", "SeparationError", "ConvergenceError",
]  # fmt: skip

NEWTON_STEPS = 30  # many more, and a runaway weight would round its own gradient to 0
SETTLED = 1e-6  # a step this short, in logits, leaves an error of about its square
ROUNDING = 1e-12  # a rise in the loss that may be no more than rounding error


def with_ones(X: ArrayLike) -> Array:
    """X with a first column of ones, whose weight is the bias."""
    return np.insert(inputs.matrix(X), 0, 1, axis=1)


def loss(
    theta: ArrayLike,
    X: ArrayLike,
    t: ArrayLike,
    l2: float = 0.0,
) -> float:
    """L = (1/N) Σᵢ (sp(zᵢ) − tᵢzᵢ) + λ‖θ‖²/2, with zᵢ = θ·xᵢ and tᵢ 0 or 1."""
    theta, X = scores.linear(theta, X, l2)
    return losses.binary_cross_entropy(X @ theta, t) + _penalty(theta, l2)


def gradient(
    theta: ArrayLike,
    X: ArrayLike,
    t: ArrayLike,
    l2: float = 0.0,
) -> Array:
    """∇L = (1/N) Σᵢ (pᵢ − tᵢ) xᵢ + λθ, of length D."""
    theta, X = scores.linear(theta, X, l2)
    z, t = scores.binary(X @ theta, t)
    return X.T @ (sigmoid(z) - t) / len(X) + l2 * theta


def hessian(theta: ArrayLike, X: ArrayLike, *, l2: float = 0.0) -> Array:
    """∇²L = (1/N) Σᵢ pᵢ(1 − pᵢ) xᵢxᵢᵀ + λI, D × D. Labels play no part."""
    theta, X = scores.linear(theta, X, l2)
    z = X @ theta
    variance = sigmoid(z) * sigmoid(-z)  # p(1 − p), even where p rounds to 1
    return (X.T * variance) @ X / len(X) + l2 * np.eye(len(theta))


def newton(X: ArrayLike, t: ArrayLike, l2: float = 0.0) -> Array:
    """The θ with the least ``loss``, by Newton's method on the numbers as they are."""
    X = inputs.matrix(X)
    theta = np.zeros(X.shape[1])
    for _ in range(NEWTON_STEPS):
        g, H = gradient(theta, X, t, l2), hessian(theta, X, l2=l2)
        runs.refuse_flat(H)
        step = -np.linalg.solve(H, g)
        if np.abs(X @ step).max() < SETTLED:  # no logit would move
            return theta + step
        while loss(theta + step, X, t, l2) > loss(theta, X, t, l2) + ROUNDING:
            step /= 2  # the quadratic model was trusted too far
        theta = theta + step
    raise ConvergenceError("The weights did not settle. Are the classes separable?")


def softmax_loss(W: ArrayLike, X: ArrayLike, t: ArrayLike, l2: float = 0.0) -> float:
    """L = (1/N) Σᵢ −log softmax(Wxᵢ)[tᵢ] + λ‖W‖²/2. W is K × D; t is one-hot or class numbers."""
    W, X = scores.linear(W, X, l2, axes=2)
    return losses.cross_entropy(X @ W.T, t) + _penalty(W, l2)


def softmax_gradient(
    W: ArrayLike,
    X: ArrayLike,
    t: ArrayLike,
    l2: float = 0.0,
) -> Array:
    """∂L/∂Wₖⱼ = (1/N) Σᵢ (pᵢₖ − tᵢₖ) xᵢⱼ + λWₖⱼ, which is K × D."""
    W, X = scores.linear(W, X, l2, axes=2)
    z, t = scores.categorical(X @ W.T, t)
    return (softmax(z) - t).T @ X / len(X) + l2 * W


def softmax_hessian(W: ArrayLike, X: ArrayLike, *, l2: float = 0.0) -> Array:
    """KD × KD, for W flattened. Block (k, l) is (1/N) Σᵢ pᵢₖ(δₖₗ − pᵢₗ) xᵢxᵢᵀ; then add λI."""
    W, X = scores.linear(W, X, l2, axes=2)
    p, classes = softmax(X @ W.T).T, range(len(W))
    blocks = [[(X.T * p[k] * ((k == l) - p[l])) @ X for l in classes] for k in classes]
    return np.block(blocks) / len(X) + l2 * np.eye(W.size)


def _penalty(weights: Array, l2: float | Array) -> float:
    return float(np.sum(l2 * weights * weights)) / 2


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted model. With two classes, σ(weights·x + bias) is the second one's probability."""

    #: The K labels, sorted.
    classes: NDArray[Any]
    #: D for two classes. Otherwise K × D, shifted so that each column sums to 0.
    weights: Array
    #: A float for two classes, otherwise K.
    bias: Any
    #: The mean loss on the training rows, without the penalty.
    loss: float
    #: What to know before reading the weights, such as that they are not unique.
    notes: tuple[str, ...]
    #: The history from ``fit_sgd``, with parameters in standard units; None from ``fit``.
    run: Run | None
    _scaling: Scaling
    _standard: Array
    _names: inputs.Names
    _errors: Array | None

    @property
    def standard_errors(self) -> Array:
        """The bias's, then each weight's: the roots of the diagonal of (N·∇²L)⁻¹.

        They hold for many independent rows and a model that is right. A ValueError refuses them
        unless this is a two-class ``fit``, with no penalty and with unique weights.
        """
        if self._errors is None:
            raise ValueError(notes.why_no_errors(len(self.classes), self.run, self.notes))
        return self._errors

    def logits(self, X: ArrayLike) -> Array:
        """N × K. With two classes the first logit is 0."""
        X = inputs.matrix(X, columns=self.weights.shape[-1], names=self._names)
        # In standard units, since after a large offset weights·x and the bias nearly cancel.
        return self._scaling.scores(X, lambda Z: Z @ self._standard[:, 1:].T + self._standard[:, 0])

    def predict_proba(self, X: ArrayLike) -> Array:
        """N × K probabilities, in the order of ``classes``."""
        return softmax(self.logits(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable label for each row."""
        return self.classes[self.logits(X).argmax(axis=1)]

    def __repr__(self) -> str:
        head = f"classes={self.classes.tolist()}, features={self.weights.shape[-1]}"
        return "\n".join([f"Model({head}, loss={self.loss:.6g})", *self.notes])


def fit(
    X: ArrayLike,
    t: ArrayLike,
    l2: float = 0.0,
    *,
    method: str = "auto",
    names: Sequence[str] | None = None,
) -> Model:
    """Minimise the mean loss plus ``l2``·‖weights‖²/2, for any labels and any units.

    It ends where ``newton`` would. It adds a bias, works in units that suit the data, and takes
    large problems by L-BFGS, unless ``method`` is "newton" or "lbfgs". It raises SeparationError
    if no finite weights are best, and ConvergenceError if they were not found. Messages call the
    columns by their ``names``, which by default are a data frame's own.
    """
    own_names, precision, X = inputs.column_names(X), inputs.precision(X), inputs.matrix(X)
    names = own_names if names is None else inputs.given_names(names, X.shape[1])
    classes, t = inputs.labels(t, rows=len(X))
    l2 = inputs.positive(l2, "l2", or_zero=True)
    inputs.choice(method, ("auto", "newton", "lbfgs"), "method")
    # A penalty gives rounding errors no weight, so then the numbers are taken as exact.
    columns = design(X, l2, inputs.EPSILON if l2 else precision)
    best, errors = solve(X, t, columns, method, names)
    remarks = () if l2 else notes.on_dependence(columns.dependent, names)
    W = columns.unpack(best.V)
    return _model(classes, W, columns.scaling, best.loss, remarks, None, names, errors)


def fit_sgd(
    X: ArrayLike, t: ArrayLike, l2: float = 0.0, *, held_out: Data | None = None, **options: Any
) -> Model:
    """The same model by ``optimize.sgd``, which takes the ``options``, on standardised columns.

    SGD stops when its epochs or its patience run out, so this is near the optimum at best.
    The losses in the model's ``run`` include the penalty.
    """
    names, X = inputs.column_names(X), inputs.matrix(X)
    classes, t = inputs.labels(t, rows=len(X))
    Z, scaling = standardise(X, floor=inputs.positive(l2, "l2", or_zero=True) ** 0.5)
    A, K = with_ones(Z), len(classes)
    ridge = np.append(0, (l2**0.5 / scaling.scale) ** 2)  # the same penalty, in standard units
    if held_out is not None:
        X_held = inputs.matrix(held_out[0], "the held-out X", columns=X.shape[1], names=names)
        t_held = inputs.positions(held_out[1], classes, "the held-out t")
        held_out = with_ones(scaling.apply(X_held)), t_held
    L, g = (loss, gradient) if K == 2 else (softmax_loss, softmax_gradient)
    start = np.zeros(A.shape[1] if K == 2 else (K, A.shape[1]))
    run = optimize.sgd(
        lambda W, A, t: L(W, A, t) + _penalty(W, ridge),
        lambda W, A, t: g(W, A, t) + ridge * W,
        start, A, t, held_out=held_out, scaled=True, **options,
    )  # fmt: skip
    W = run.theta[None] if K == 2 else run.theta[1:] - run.theta[0]
    remarks = notes.on_sgd(run, A @ W.T, t, l2)
    return _model(classes, W, scaling, L(run.theta, A, t), remarks, run, names)


def _model(
    classes: NDArray[Any],
    W: Array,
    scaling: Scaling,
    mean_loss: float,
    remarks: tuple[str, ...],
    run: Run | None,
    names: inputs.Names,
    errors: Array | None = None,
) -> Model:
    """The model whose classes after the first have the standard bias and weights W."""
    W = np.vstack([np.zeros(W.shape[1]), W])
    if len(classes) > 2:
        W -= W.mean(axis=0)
    weights, bias = scaling.restore(W[:, 1:], W[:, 0])
    if len(classes) == 2:
        weights, bias = weights[1], bias[1].item()
    return Model(classes, weights, bias, mean_loss, remarks, run, scaling, W, names, errors)
