"""The passage between a reader's data and the numbers that a network trains on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import inputs
from logitlab._checks.inputs import Array
from logitlab._solver.scaling import Scaling, standardise
from logitlab.activations import softmax
from logitlab.losses import OUTPUTS


@dataclass(frozen=True, eq=False)
class Coding:
    """How inputs and targets were turned into a network's numbers."""

    columns: Scaling
    names: inputs.Names
    #: For classification: the labels, and the row of targets that stands for each.
    classes: NDArray[Any] | None = None
    codes: Array | None = None
    #: For regression: the targets are (t − centre) / scale. The centre has the shape of a row of t.
    centre: Array | float = 0.0
    scale: float = 1.0

    def scores(self, X: ArrayLike, model: Callable[[Array], Array]) -> Array:
        """The logits that ``model`` gives the reader's X."""
        return self.columns.scores(self._matrix(X, "X"), model)

    def held_out(self, X: ArrayLike, t: ArrayLike) -> tuple[Array, Array]:
        """Further rows, coded as the training rows were."""
        Z = self.columns.apply(self._matrix(X, "the held-out X"))
        if self.classes is None or self.codes is None:
            return Z, (inputs.matrix(t, "the held-out t") - self.centre) / self.scale
        return Z, self.codes[inputs.positions(t, self.classes, "the held-out t")]

    def class_logits(self, z: Array) -> Array:
        """N × K, from the network's logits, of which a sigmoid has only one."""
        if self.classes is None:
            raise ValueError("A regression network gives values, not probabilities; use predict.")
        return z if z.shape[1] > 1 else np.insert(z, 0, 0, axis=1)

    def probabilities(self, z: Array) -> Array:
        """N × K, from logits."""
        return softmax(self.class_logits(z))

    def predictions(self, z: Array) -> NDArray[Any]:
        """Labels, or values in the target's units, from logits."""
        if self.classes is not None:
            return self.classes[self.probabilities(z).argmax(axis=1)]
        return (self.centre + self.scale * z).reshape(len(z), *np.shape(self.centre))

    def loss(self, standard: float) -> float:
        """A loss in the target's units."""
        return float(standard) * self.scale * self.scale

    def _matrix(self, X: ArrayLike, name: str) -> Array:
        return inputs.matrix(X, name, columns=len(self.columns.scale), names=self.names)


def encode(X: ArrayLike, t: ArrayLike, output: str, rescale: bool) -> tuple[Coding, Array, Array]:
    """The coding for this kind of output, with the N × D inputs and N × K targets it gives."""
    inputs.choice(output, OUTPUTS, "output")
    names, X = inputs.column_names(X), inputs.matrix(X)
    D = X.shape[1]
    Z, columns = (
        standardise(X) if rescale else (X, Scaling(np.zeros(D), np.ones(D), np.zeros(D, bool)))
    )
    if output == "identity":
        T = inputs.matrix(t, "t")
        inputs.same_length(len(X), T, "t")
        target = standardise(T)[1]
        # One scale for all the outputs, or their shares of the loss would change.
        scale = float(target.scale[~target.constant].max(initial=0)) or 1.0
        centre = target.centre.reshape(np.shape(t)[1:])
        return Coding(columns, names, centre=centre, scale=scale), Z, (T - centre) / scale
    classes, labels = inputs.labels(t, rows=len(X))
    if output == "sigmoid" and len(classes) > 2:
        raise ValueError(
            f"A sigmoid output tells two classes apart, but t has {len(classes)}: "
            f'{classes[:10].tolist()}. Use output="softmax".'
        )
    codes = np.eye(len(classes))[:, output == "sigmoid" :]
    return Coding(columns, names, classes, codes), Z, codes[labels]
