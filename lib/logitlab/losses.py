"""The three losses of the course, each a mean over N examples, computed from raw scores z.

Going through probabilities would turn a confident mistake into log 0. All three gradients have
one form, (o(z) − t) / N, where o is the matching output: identity, sigmoid or softmax.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import scores
from logitlab._checks.inputs import Array
from logitlab.activations import identity, log_softmax, sigmoid, softmax, softplus


def squared_error(z: ArrayLike, t: ArrayLike) -> float:
    """The mean of ℓ = ‖z − t‖² / 2. Both z and t are N, or N × K."""
    z, t = scores.paired(z, t)
    return float(np.sum((z - t) ** 2) / (2 * _examples(z)))


def squared_error_gradient(z: ArrayLike, t: ArrayLike) -> Array:
    """∂L/∂z = (z − t) / N, in the shape of z."""
    z, t = scores.paired(z, t)
    return (z - t) / _examples(z)


def binary_cross_entropy(z: ArrayLike, t: ArrayLike) -> float:
    """The mean of ℓ = −t log σ(z) − (1 − t) log(1 − σ(z)), for N logits and labels 0 or 1."""
    z, t = scores.binary(z, t)
    # This is sp(z) − tz, arranged so that no two large numbers are subtracted.
    each = _times(t, softplus(-z)) + _times(1 - t, softplus(z))
    return float(each.sum() / _examples(z))


def binary_cross_entropy_gradient(z: ArrayLike, t: ArrayLike) -> Array:
    """∂L/∂z = (σ(z) − t) / N, in the shape of z."""
    z, t = scores.binary(z, t)
    return (sigmoid(z) - t) / _examples(z)


def cross_entropy(z: ArrayLike, t: ArrayLike) -> float:
    """The mean of ℓ = −Σₖ tₖ log softmax(z)ₖ.

    z is N × K, or K for one example. t is one-hot in that shape, or the class numbers from 0.
    """
    z, t = scores.categorical(z, t)
    return float(_times(t, -log_softmax(z)).sum() / len(np.atleast_2d(z)))


def cross_entropy_gradient(z: ArrayLike, t: ArrayLike) -> Array:
    """∂L/∂z = (softmax(z) − t) / N, in the shape of z."""
    z, t = scores.categorical(z, t)
    return (softmax(z) - t) / len(np.atleast_2d(z))


def _times(t: Array, x: Array) -> Array:
    """t·x, with 0·∞ = 0."""
    return t * np.where(t > 0, x, 0)


def _examples(z: Array) -> int:
    return len(np.atleast_1d(z))


class Output(NamedTuple):
    """An output function o, the loss whose gradient is o(z) − t, and the check on its targets."""

    #: From raw scores z to predictions.
    o: Callable[[ArrayLike], Array]
    #: The mean loss, from z and t.
    loss: Callable[[ArrayLike, ArrayLike], float]
    #: Returns z and t in one shape, or raises a ValueError.
    check: Callable[[ArrayLike, ArrayLike], tuple[Array, Array]]


#: The output layers of a network, by name: "identity", "sigmoid" and "softmax".
#:
#: :meta hide-value:
OUTPUTS = {
    "identity": Output(identity, squared_error, scores.paired),
    "sigmoid": Output(sigmoid, binary_cross_entropy, scores.binary),
    "softmax": Output(softmax, cross_entropy, scores.categorical),
}
