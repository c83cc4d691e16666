"""How good a classifier's answers are: its labels, its ranking of the rows, its probabilities.

t holds the N true labels, of any kind. With two classes the one that sorts second is the positive
one, as in ``logistic.fit``, and a model's N × 2 table serves in place of its second column.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import inputs, predictions
from logitlab._checks.inputs import Array, Indices


class Confusion(NamedTuple):
    """``counts[k, l]`` rows of the class ``classes[k]`` were taken for ``classes[l]``."""

    classes: NDArray[Any]
    counts: Indices


class Roc(NamedTuple):
    """The shares of each class that are called positive, for a score of at least each threshold."""

    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array


class Calibration(NamedTuple):
    """For each bin that has rows: their mean probability, share of positives, and number."""

    predicted: Array
    observed: Array
    counts: Indices


def confusion(t: ArrayLike, predicted: ArrayLike) -> Confusion:
    """The confusion matrix, with a row for each true class and a column for each predicted."""
    classes, true, said = predictions.labels(t, predicted)
    K = len(classes)
    return Confusion(classes, np.bincount(K * true + said, minlength=K * K).reshape(K, K))


def accuracy(t: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the rows whose label is predicted correctly."""
    _, true, said = predictions.labels(t, predicted)
    return float(np.mean(true == said))


def precision(t: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the rows called positive that are positive."""
    positive, called = predictions.calls(t, predicted)
    if not called.any():
        raise ValueError("No row was called positive, so there is no precision.")
    return float(positive[called].mean())


def recall(t: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the positive rows that are called positive."""
    positive, called = predictions.calls(t, predicted)
    if not positive.any():
        raise ValueError("No row is positive, so there is no recall.")
    return float(called[positive].mean())


def roc(t: ArrayLike, scores: ArrayLike) -> Roc:
    """The ROC curve, from (0, 0) at a threshold of ∞, with a point for each different score."""
    positive, scores = predictions.ranking(t, scores)
    values, rank = np.unique(scores, return_inverse=True)

    def share_from_the_top(rows: NDArray[np.bool_]) -> Array:
        counts = np.bincount(rank[rows], minlength=len(values))
        return np.append(0, counts[::-1].cumsum()) / rows.sum()

    thresholds = np.append(np.inf, values[::-1].astype(float))
    return Roc(share_from_the_top(~positive), share_from_the_top(positive), thresholds)


def auc(t: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: the chance that a positive row outscores a negative one.

    A tie counts as half. Logits are better scores than probabilities, which tie once they round
    to 1.
    """
    x, y, _ = roc(t, scores)
    return float(np.trapezoid(y, x))


def log_loss(t: ArrayLike, p: ArrayLike, classes: ArrayLike | None = None) -> float:
    """The mean of −log pᵢ[tᵢ]. Nothing is clipped: it is ∞ if what happened was ruled out.

    p is N × K, or the N probabilities of the positive class. If t may lack a class, give the
    ``classes`` of p's columns, such as ``model.classes``.
    """
    true, P = predictions.table(t, p, classes)
    with np.errstate(divide="ignore"):
        return float(0 - np.log(P[np.arange(len(P)), true]).mean())


def brier(t: ArrayLike, p: ArrayLike, classes: ArrayLike | None = None) -> float:
    """The mean of (pᵢ − tᵢ)², for the positive class's probability and tᵢ 0 or 1."""
    t, p = predictions.chances(t, p, classes)
    return float(np.mean((p - t) ** 2))


def calibration(
    t: ArrayLike, p: ArrayLike, bins: int = 10, classes: ArrayLike | None = None
) -> Calibration:
    """How often the positive class came up, against its probability, in equal ``bins`` of [0, 1].

    A probability on the edge between two bins belongs to the lower.
    """
    t, p = predictions.chances(t, p, classes)
    inner_edges = np.arange(1, inputs.count(bins, "bins")) / bins
    _, place, counts = np.unique(
        np.searchsorted(inner_edges, p), return_inverse=True, return_counts=True
    )
    return Calibration(np.bincount(place, p) / counts, np.bincount(place, t) / counts, counts)
