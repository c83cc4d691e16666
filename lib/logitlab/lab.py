"""What lets the lab's cells stay plain on any table: scaling, odd targets and printing."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import datasets, least_squares, logistic, metrics, mlp
from ._solver.scaling import standardise
from .activations import softmax
from .datasets import Dataset

Array = NDArray[Any]

MOST_STEPS = 25  # in an epoch: a longer table gets larger batches, and so trains in seconds


class Forecasts:
    """N true labels, and the N × K probabilities ``p`` that were given to the sorted ``classes``.

    ``guesses`` holds each row's most probable class, and ``losses`` its surprise at the true one.
    A probability too small for a float counts as the least float, so a loss is at most 708.
    """

    def __init__(self, truth: ArrayLike, p: ArrayLike, classes: Array) -> None:
        self.truth, self.p, self.classes = np.asarray(truth), np.asarray(p), classes
        self.guesses = classes[self.p.argmax(axis=1)]
        given = self.p[self.truth[:, None] == classes]
        self.losses = -np.log(np.maximum(given, np.finfo(float).tiny))

    def of(self, label: object) -> Array:
        """The N probabilities of one class."""
        if label not in self.classes.tolist():
            raise ValueError(f"There is no class {label!r}. They are {self.classes.tolist()}.")
        return self.p[:, self.classes.tolist().index(label)]

    def confusion(self) -> Array:
        """K × K counts, with a row for each true class and a column for each guessed one."""
        met, counts = metrics.confusion(self.truth, self.guesses)
        places = np.searchsorted(self.classes, met)  # a lone row's class may never come up
        whole = np.zeros((len(self.classes),) * 2, dtype=int)
        whole[np.ix_(places, places)] = counts
        return whole


@dataclass(frozen=True)
class Fitted:
    """A model that picks its own ``features`` from new rows, and scales them as it learnt to."""

    model: Any
    features: tuple[str, ...]
    scaling: Any
    l2: float = 0.0

    def logits(self, X: Array) -> Any:
        """The logits for an array of this model's features, in the file's units."""
        return self.model.logits(self.scaling.apply(X))

    def forecast(self, rows: Dataset) -> Array:
        """A probability for each row and each class."""
        return softmax(self.logits(_columns(rows, self.features)))

    def predict(self, rows: Dataset) -> Any:
        """Each row's most probable class, or its predicted quantity."""
        return self.model.predict(self.scaling.apply(_columns(rows, self.features)))

    def losses(self, rows: Dataset) -> Any:
        """Each row's surprise at its class, or its squared error."""
        if rows.categorical:
            return Forecasts(rows.t, self.forecast(rows), self.model.classes).losses
        return (rows.t - self.predict(rows)) ** 2


def fit_linear(rows: Dataset, l2: float = 0.001) -> Fitted:
    """Logistic or softmax regression on standardised features; least squares for a quantity."""
    Z, scaling = standardise(_columns(rows, rows.feature_names))
    if rows.categorical:
        return Fitted(logistic.fit(Z, rows.t, l2), rows.feature_names, scaling, l2)
    return Fitted(least_squares.fit(Z, rows.t), rows.feature_names, scaling)


def fit_network(rows: Dataset, units: int = 32) -> Fitted:
    """One hidden layer, trained on all the rows for as long as suited a validation quarter."""
    fitting, validation = rows.split(0.25)
    design = units, "tanh", "softmax" if rows.categorical else "identity"
    batch = max(32, len(rows.t) // MOST_STEPS)
    held_out = validation.X, validation.t
    patience = 20 if rows.categorical else 50  # a squared error pauses once the line is found
    stopping: dict[str, Any] = {"epochs": 200, "patience": patience, "held_out": held_out}
    trial = mlp.fit(fitting.X, fitting.t, *design, batch_size=batch, **stopping)
    Z, scaling = standardise(rows.X)
    model = mlp.fit(Z, rows.t, *design, batch_size=batch, epochs=max(1, trial.run.epoch))
    return Fitted(model, rows.feature_names, scaling)


def _columns(rows: Dataset, names: Sequence[str]) -> Array:
    """The named features. With none, a column of zeros leaves a model only its bias."""
    return rows.select(*names).X if names else np.zeros((len(rows.t), 1))


def as_classes(rows: Dataset) -> Dataset:
    """Classes stay as they are. A quantity becomes the question of whether it passes its median."""
    if rows.categorical:
        return rows
    lower = rows.t[rows.t < rows.t.max()]
    cut = min(np.median(rows.t), lower.max())  # so that neither class is empty
    _say(f"The target is a quantity. For now, we ask only whether it is over {cut:g}.")
    labels = np.where(rows.t > cut, f"over {cut:g}", f"at most {cut:g}")
    return replace(rows, t=labels, categorical=True)


def new_row(rows: Dataset, values: dict[str, float]) -> Dataset:
    """One row with these ``values``, and every other feature at its median. Ignore its target."""
    rows.select(*values)  # refuses an unknown name
    medians = zip(rows.feature_names, np.median(rows.X, axis=0))
    return replace(rows.rows(np.array([0])), X=np.array([[values.get(*m) for m in medians]]))


def print_table(names: Iterable[Any], heads: Iterable[Any], rows: Any, style: str = "g") -> None:
    """Rows of numbers in the format ``style``, lined up beside their names and under the heads."""
    texts = [[f"{value:{style}}" for value in row] for row in rows]
    lines = np.column_stack([["", *map(str, names)], [list(map(str, heads)), *texts]])
    widths = np.char.str_len(lines).max(axis=0)
    for name, *rest in lines:
        print(name.ljust(widths[0]), *map(str.rjust, rest, widths[1:] + 1))


def print_notes(rows: Dataset) -> None:
    """The table's size, and what became of each column."""
    _say(str(rows))


def print_ranges(rows: Dataset) -> None:
    """The least, median and greatest value of each feature, and the size of each class."""
    ranges = np.quantile(rows.X, [0, 0.5, 1], axis=0).T
    print_table(rows.feature_names, ["min", "median", "max"], ranges)
    classes, counts = np.unique(rows.t, return_counts=True)
    print_table(classes, ["rows"], counts[:, None], "d")
    if counts.min() == 1:
        _say("A class with one row is always trained on, and never tested.")


def print_weights(rows: Dataset) -> Array | None:
    """Print and return the unpenalised weights and their standard errors, or say why not."""

    class Named(np.ndarray):
        columns = rows.feature_names  # where the library looks for a data frame's names

    fit: Any = logistic.fit if rows.categorical else least_squares.fit
    try:
        with warnings.catch_warnings(action="ignore"):  # the notes repeat them
            model = fit(standardise(rows.X)[0].view(Named), rows.t)
        for note in getattr(model, "notes", ()):
            _say(note)
        errors = model.standard_errors[1:]  # the first is the bias's
    except (ValueError, logistic.ConvergenceError) as refusal:
        _say(str(refusal))
        return None
    weights = np.column_stack([model.weights, errors])
    print_table(rows.feature_names, ["weight", "standard error"], weights, "#.3g")
    return weights


def try_reading(file: str | Path, target: str, options: dict[str, Any]) -> None:
    """Print what ``read_csv`` makes of the file, or why it refuses."""
    try:
        print_notes(datasets.read_csv(file, target, **options))
    except ValueError as refusal:
        _say(f"Refused: {refusal}")


def _say(text: str) -> None:
    for line in text.splitlines():
        print(fill(line, subsequent_indent="  "))
