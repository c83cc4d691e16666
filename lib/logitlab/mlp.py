"""The multilayer perceptron, with backpropagation written out.

A layer with weights W (inputs × units) and bias b turns h into f(Wᵀh + b). Examples are rows,
so in code that reads ``f(h @ W + b)``. The last layer has no f: it gives the logits z.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from logitlab import optimize
from logitlab._checks import inputs, networks
from logitlab._checks.inputs import Array
from logitlab._checks.runs import Data, Run
from logitlab._solver.coding import Coding, encode
from logitlab.activations import ACTIVATIONS
from logitlab.losses import OUTPUTS

Layers = Sequence[tuple[Array, Array]]

ROWS_AT_A_TIME = 256


@dataclass(frozen=True, eq=False)
class Network:
    """Weights and biases, with the names of the hidden activation and of the output."""

    #: One pair (W, b) for each layer, from the input on.
    layers: Layers
    #: "none", "sigmoid", "tanh" or "relu".
    hidden: str = "tanh"
    #: "identity", "sigmoid" or "softmax". The loss is the one that goes with it.
    output: str = "softmax"

    def __post_init__(self) -> None:
        inputs.choice(self.hidden, ACTIVATIONS, "hidden")
        inputs.choice(self.output, OUTPUTS, "output")
        if self.output == "softmax" and len(self.layers[-1][1]) < 2:
            raise ValueError('A softmax needs at least two outputs; for one, use "sigmoid".')

    def __call__(self, X: ArrayLike) -> Array:
        """The outputs o(z), N × K."""
        return OUTPUTS[self.output].o(logits(self, X))

    @property
    def theta(self) -> Array:
        """All the parameters as one vector."""
        return flatten(self.layers)

    def at(self, theta: Array) -> "Network":
        """The same architecture with the parameters ``theta``."""
        return Network(networks.unflatten(theta, self.layers), self.hidden, self.output)


def flatten(layers: Layers) -> Array:
    """Pairs (W, b), or their gradients, as one vector."""
    return np.concatenate([part for layer in layers for part in layer], axis=None, dtype=float)


def initialise(
    sizes: Sequence[int],
    hidden: str = "tanh",
    output: str = "softmax",
    *,
    scale: float = 1.0,
    rng: Generator | int = 0,
) -> Network:
    """A random network with ``sizes`` = (inputs, hidden units …, outputs).

    A bias is drawn as the weight of one more input. The variance is 1 / inputs, which keeps a
    signal's size from layer to layer, and twice that into a ReLU, which drops half of it.
    ``scale`` multiplies every parameter: 0 gives a network of zeros.
    """
    rng, sizes, layers = np.random.default_rng(rng), networks.sizes(sizes), []
    for depth, (n, m) in enumerate(pairwise(sizes), start=2):
        gain = 2 if hidden == "relu" and depth < len(sizes) else 1
        W = scale * rng.normal(0, np.sqrt(gain / (n + 1)), (n + 1, m))
        layers.append((W[1:], W[0]))
    return Network(layers, hidden, output)


def forward(network: Network, X: Array) -> list[Array]:
    """Every layer's values on the rows of X: X, then each hidden h, then z."""
    f, values = ACTIVATIONS[network.hidden].f, [X]
    for W, b in network.layers[:-1]:
        values.append(f(values[-1] @ W + b))
    V, c = network.layers[-1]
    return [*values, values[-1] @ V + c]


def backward(network: Network, values: list[Array], t: Array) -> Layers:
    """The mean loss's gradient in each (W, b).

    The values are those of ``forward``, and the targets t are N × K.
    """
    slope, z = ACTIVATIONS[network.hidden].slope, values[-1]
    o = OUTPUTS[network.output].o
    d = (o(z) - t.reshape(z.shape)) / len(z)  # the error e = o(z) − t
    gradients = []
    for depth in reversed(range(len(network.layers))):
        (W, _), h = network.layers[depth], values[depth]
        gradients.append((h.T @ d, d.sum(axis=0)))  # its input times its error
        if depth > 0:
            d = slope(h) * (d @ W.T)  # the error, one layer further back
    return gradients[::-1]


def logits(network: Network, X: ArrayLike) -> Array:
    """z alone, N × K. Taking the rows a few at a time keeps the hidden values small."""
    return _logits(network, networks.rows_for(network.layers, X))


def _logits(network: Network, X: Array) -> Array:
    starts = range(0, len(X) or 1, ROWS_AT_A_TIME)
    return np.concatenate([forward(network, X[i : i + ROWS_AT_A_TIME])[-1] for i in starts])


def loss(network: Network, X: ArrayLike, t: ArrayLike) -> float:
    """The mean loss that goes with the network's output."""
    return OUTPUTS[network.output].loss(logits(network, X), t)


def gradient(network: Network, X: ArrayLike, t: ArrayLike) -> Array:
    """The gradient of ``loss``, as one vector in the order of ``network.theta``."""
    values = forward(network, networks.rows_for(network.layers, X))
    _, t = OUTPUTS[network.output].check(values[-1], t)
    return flatten(backward(network, values, t))


def train(
    network: Network, X: ArrayLike, t: ArrayLike, l2: float = 0.0, **options: Any
) -> tuple[Network, Run]:
    """Train on the numbers as they are, by ``optimize.sgd``, which takes the ``options``.

    Returns the trained network and the history; ``network.at(run.thetas[n])`` is epoch n.
    To carry on, pass the trained network and the same ``rng`` (a Generator) and ``rule``.
    Each step also descends the penalty ``l2``·‖W‖²/2, which the recorded losses leave out.
    """
    X, l2 = networks.rows_for(network.layers, X), inputs.positive(l2, "l2", or_zero=True)
    _, t = OUTPUTS[network.output].check(np.zeros((len(X), len(network.layers[-1][1]))), t)
    ridge = flatten([(np.full(np.shape(W), l2), np.zeros(len(b))) for W, b in network.layers])
    current = network.at(slots := network.theta)  # its layers are views into ``slots``

    def batch_gradient(theta: Array, X: Array, t: Array) -> Array:
        slots[:] = theta
        g = flatten(backward(current, forward(current, X), t))
        return g + ridge * theta if l2 else g

    def mean_loss(theta: Array, X: Array, t: Array) -> float:
        slots[:] = theta
        return OUTPUTS[network.output].loss(_logits(current, X), t)

    run = optimize.sgd(mean_loss, batch_gradient, network.theta, X, t, **options)
    return network.at(run.theta), run


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained network that takes the data's own units and answers in its own labels."""

    #: The network, which works in standard units.
    network: Network
    #: Its training history, also in standard units.
    run: Run
    _coding: Coding

    @property
    def classes(self) -> NDArray[Any] | None:
        """The sorted labels; None for regression."""
        return self._coding.classes

    @property
    def loss(self) -> float:
        """The mean loss on the training rows, in the target's own units."""
        return self._coding.loss(self.run.losses[self.run.epoch])

    def logits(self, X: ArrayLike) -> Array:
        """N × K, in the order of ``classes``. With a sigmoid output the first logit is 0."""
        return self._coding.class_logits(self._logits(X))

    def predict_proba(self, X: ArrayLike) -> Array:
        """N × K probabilities, in the order of ``classes``."""
        return self._coding.probabilities(self._logits(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable label for each row or, for regression, the predicted value."""
        return self._coding.predictions(self._logits(X))

    def _logits(self, X: ArrayLike) -> Array:
        return self._coding.scores(X, lambda Z: logits(self.network, Z))

    def __repr__(self) -> str:
        units = [len(b) for _, b in self.network.layers[:-1]]
        return f"Model({self.network.hidden} units {units}, {self.network.output}; {self.run})"


def fit(
    X: ArrayLike,
    t: ArrayLike,
    units: int | Sequence[int] = 100,
    hidden: str = "relu",
    output: str = "softmax",
    *,
    standardise: bool = True,
    held_out: Data | None = None,
    rng: Generator | int = 0,
    **options: Any,
) -> Model:
    """Initialise and ``train`` a network with these hidden ``units``, a number for each layer.

    t holds any labels or, for the "identity" output, numbers. The columns are standardised
    unless you say that they already share a sensible unit, as pixels do. The default
    ``rate`` is a cautious one for the network's width; a higher one is often faster.
    """
    coding, Z, T = encode(X, t, output, standardise)
    rng = np.random.default_rng(rng)
    sizes = [Z.shape[1], *np.atleast_1d(units).tolist(), T.shape[1]]
    held_out = None if held_out is None else coding.held_out(*held_out)
    network = initialise(sizes, hidden, output, rng=rng)
    if options.get("rate") is None:
        safe = networks.safe_rate(sizes, hidden, output)
        options["rate"] = optimize.usual_rate(options.get("rule"), safe)
    return Model(*train(network, Z, T, held_out=held_out, rng=rng, **options), coding)
