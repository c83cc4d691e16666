"""Checks on true labels, and on the labels, scores or probabilities that are set against them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import distributions, inputs
from logitlab._checks.inputs import Array, Indices
from logitlab._checks.scores import probabilities

Flags = NDArray[np.bool_]


def labels(t: ArrayLike, predicted: ArrayLike) -> tuple[NDArray[Any], Indices, Indices]:
    """The sorted classes in either, and the position of each true and each predicted label."""
    t, predicted = inputs.label_array(t), inputs.label_array(predicted, "predicted")
    _same_length(t, predicted, "predicted")
    if (t.dtype.kind in "biuf") != (predicted.dtype.kind in "biuf"):
        raise ValueError(
            f"t and predicted hold different kinds of label: {t[:1].tolist()[0]!r} and "
            f"{predicted[:1].tolist()[0]!r}."
        )
    for name, given in ("t", t), ("predicted", predicted):
        if given.dtype.kind == "f":
            inputs.refuse_measurements(np.unique(given), len(given), name)
    classes, index = np.unique(np.concatenate([t, predicted]), return_inverse=True)
    return classes, index[: len(t)], index[len(t) :]


def calls(t: ArrayLike, predicted: ArrayLike) -> tuple[Flags, Flags]:
    """Which rows are positive, and which were called positive."""
    classes, true, said = labels(t, predicted)
    _two(classes)
    return true == 1, said == 1


def ranking(t: ArrayLike, scores: ArrayLike) -> tuple[Flags, NDArray[Any]]:
    """Which rows are positive, and a score for each."""
    classes, true = inputs.labels(t)
    _two(classes)
    values = inputs.numbers(scores, "scores", infinite=True)
    if np.asarray(scores).dtype.kind in "iu":  # as floats, large whole numbers could tie
        values = np.asarray(scores)
    if values.shape[1:] == (2,):
        sums = values.sum(axis=1)
        if values[:, 0].any() and not np.allclose(sums, 1):
            raise ValueError("Two columns of scores must be a model's probabilities or logits.")
        values = values[:, 1]
    values = inputs.flat(values, "scores")
    _same_length(true, values, "scores")
    return true == 1, values


def table(t: ArrayLike, p: ArrayLike, classes: ArrayLike | None) -> tuple[Indices, Array]:
    """Each row's class, and N × K probabilities."""
    t, p = inputs.label_array(t), probabilities(p, "p")
    if p.ndim > 2:
        raise ValueError(f"p must be a table of rows and classes, not of shape {p.shape}.")
    if p.shape[1:] in ((), (1,)):
        p = np.column_stack([1 - p.ravel(), p.ravel()])
    _same_length(t, p, "p")
    if classes is None:
        all_zeros = p.shape[1] == 2 and t.dtype.kind in "biuf" and not t.any()
        classes = [0, 1] if all_zeros else np.unique(t)
    classes = inputs.label_array(classes, "classes")
    if len(set(classes.tolist())) != p.shape[1] or len(classes) != p.shape[1]:
        raise ValueError(
            f"p is for {p.shape[1]} classes, but the labels are {classes[:10].tolist()}. "
            "If t lacks one, pass classes=model.classes."
        )
    return inputs.positions(t, classes, "t"), distributions.one(p, "A row of p")


def chances(t: ArrayLike, p: ArrayLike, classes: ArrayLike | None) -> tuple[Indices, Array]:
    """Labels 0 and 1, and the probabilities of 1."""
    true, P = table(t, p, classes)
    if P.shape[1] != 2:
        raise ValueError(f"This measure is for two classes, but p has {P.shape[1]}.")
    return true, P[:, 1]


def _two(classes: NDArray[Any]) -> None:
    if len(classes) != 2:
        raise ValueError(
            f"This measure is for two classes, but the labels are {classes[:10].tolist()}."
        )


def _same_length(t: NDArray[Any], other: NDArray[Any], name: str) -> None:
    if len(t) != len(other):
        raise ValueError(f"t has {len(t)} rows but {name} has {len(other)}; they must match.")
    if not len(t):
        raise ValueError("t has no rows.")
