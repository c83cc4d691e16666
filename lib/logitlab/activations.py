"""From logits to probabilities and back, and the activations of hidden units.

Every function takes numbers, lists or arrays and computes in float64. None overflows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import scores
from logitlab._checks.inputs import Array, floats


def sigmoid(z: ArrayLike) -> Array:
    """σ(z) = 1 / (1 + exp(−z)), entry by entry."""
    z = floats(z, "z")
    small = np.exp(-np.abs(z))  # at most 1, so it cannot overflow
    return np.where(z >= 0, 1, small) / (1 + small)


def logit(p: ArrayLike) -> Array:
    """The log-odds log(p / (1 − p)), which undoes σ. It is −∞ at p = 0 and ∞ at p = 1."""
    p = scores.probabilities(p, "p")
    with np.errstate(divide="ignore"):
        return np.log(p / (1 - p))


def softplus(z: ArrayLike) -> Array:
    """softplus(z) = log(1 + exp(z)), entry by entry."""
    z = floats(z, "z")
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def softmax(z: ArrayLike) -> Array:
    """pₖ = exp(zₖ) / Σₗ exp(zₗ) along the last axis.

    A logit of −∞ rules its class out.
    """
    z = scores.logits(z)
    terms = np.exp(z - z.max(axis=-1, keepdims=True))  # at most 1: no overflow
    return terms / terms.sum(axis=-1, keepdims=True)


def log_softmax(z: ArrayLike) -> Array:
    """log pₖ = zₖ − lse(z) along the last axis, accurate however near pₖ is to 0 or 1."""
    z = scores.logits(z)
    largest = z.argmax(axis=-1, keepdims=True)
    z = z - np.take_along_axis(z, largest, axis=-1)
    # The largest term is exactly 1. Left out of the sum, it cannot swamp the others.
    terms = np.exp(z)
    np.put_along_axis(terms, largest, 0, axis=-1)
    return z - np.log1p(terms @ np.ones((z.shape[-1], 1)))


def logsumexp(z: ArrayLike) -> Array:
    """lse(z) = log Σₖ exp(zₖ) along the last axis."""
    z = scores.logits(z)
    return z.max(axis=-1) - log_softmax(z).max(axis=-1)


def relu(z: ArrayLike) -> Array:
    """ReLU(z) = max(0, z), entry by entry."""
    return np.maximum(floats(z, "z"), 0)


def tanh(z: ArrayLike) -> Array:
    """tanh z = 2σ(2z) − 1, entry by entry."""
    return np.tanh(floats(z, "z"))


def identity(z: ArrayLike) -> Array:
    """z itself: no activation."""
    return floats(z, "z")


class Activation(NamedTuple):
    """A hidden unit's function h = f(a), and its slope f′(a) written in terms of h."""

    #: From a to h.
    f: Callable[[ArrayLike], Array]
    #: From h to f′(a).
    slope: Callable[[Array], Array]


#: The activations of hidden units, by name: "none", "sigmoid", "tanh" and "relu".
#: ReLU has no slope at 0; we take 0 there.
#:
#: :meta hide-value:
ACTIVATIONS = {
    "none": Activation(identity, np.ones_like),
    "sigmoid": Activation(sigmoid, lambda h: h * (1 - h)),
    "tanh": Activation(tanh, lambda h: 1 - h**2),
    "relu": Activation(relu, np.sign),
}
