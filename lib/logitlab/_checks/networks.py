"""A network's shapes, and a rate that is safe for them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from logitlab._checks import inputs
from logitlab._checks.inputs import Array

Layers = Sequence[tuple[Array, Array]]


def sizes(given: Sequence[int]) -> list[int]:
    """The widths of at least an input and an output layer."""
    if np.ndim(given) != 1 or len(given) < 2:
        raise ValueError(f"sizes must list the inputs, any hidden units and the outputs: {given}.")
    return [inputs.count(size, "The size of a layer") for size in given]


def safe_rate(sizes: Sequence[int], hidden: str, output: str) -> float:
    """A default rate: 0.1, or less in a wide network, since curvature grows with width."""
    if output == "identity":
        return min(0.1, 1 / (2 + sum(sizes[:-1])))
    # Sigmoid units all sit near ½, so a step moves their contributions in the same direction.
    return min(0.1, (2 if hidden == "sigmoid" else 4) / max(sizes[1:-1], default=1))


def rows_for(layers: Layers, X: ArrayLike) -> Array:
    """X as a matrix for these layers, which must fit each other."""
    width = len(layers[0][0])
    for depth, (W, b) in enumerate(layers):
        if np.ndim(b) != 1 or np.shape(W) != (width, len(b)):
            raise ValueError(
                f"Layer {depth} takes {width} inputs, so W must be {width} × M and b of length M, "
                f"but their shapes are {np.shape(W)} and {np.shape(b)}."
            )
        width = len(b)
    return inputs.matrix(X, columns=len(layers[0][0]))


def unflatten(theta: Array, like: Layers) -> Layers:
    """The vector ``theta`` cut into pairs (W, b) with the shapes of ``like``. Nothing is copied."""
    needed = sum((len(W) + 1) * len(b) for W, b in like)
    if theta.shape != (needed,):
        raise ValueError(f"The network has {needed} parameters, but theta has shape {theta.shape}.")
    layers, start = [], 0
    for W, b in like:
        middle = start + len(W) * len(b)
        layers.append((theta[start:middle].reshape(len(W), -1), theta[middle : middle + len(b)]))
        start = middle + len(b)
    return layers
