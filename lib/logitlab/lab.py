"""What lets the lab's cells stay plain on any table: methods, records, groups and printing."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import datasets, least_squares, logistic, metrics, mlp
from ._solver.scaling import standardise
from .activations import softmax
from .datasets import Dataset

Array = NDArray[Any]

MOST_STEPS = 25  # in an epoch: a longer table gets larger batches, and so trains in seconds
PENALTIES = (1, 0.1, 0.01, 0.001, 0.0001)
FEW_VALUES = 8  # a feature with no more has a group for each
BAND_TOPS = (0.2, 0.4, 0.6, 0.8, 1)  # the quantiles that cut any other


@dataclass(frozen=True)
class Groups:
    """A feature cut into groups, each of the values up to its top."""

    feature: str
    tops: Array
    are_bands: bool

    @classmethod
    def along(cls, rows: Dataset, feature: str) -> Self:
        """A group for each value, or five bands of about one size if there are many values."""
        values = rows.column(feature)
        are_bands = len(np.unique(values)) > FEW_VALUES
        tops = np.quantile(values, BAND_TOPS, method="lower") if are_bands else values
        return cls(feature, np.unique(tops), are_bands)

    def members(self, rows: Dataset) -> Array:
        """An indicator for each row and each group. The last also takes any greater value."""
        group = np.searchsorted(self.tops[:-1], rows.column(self.feature))
        return group[:, None] == np.arange(len(self.tops))


class Promises(NamedTuple):
    """For each group: its size, its mean forecast, the margin for luck, and the share found."""

    rows: Array
    promised: Array
    margin: Array
    happened: Array


class Forecasts:
    """The record of a test: N ``rows``, and the N × K probabilities ``p`` of the ``classes``.

    Each row has its true class in ``truth``, its most probable one in ``guesses``, its surprise
    in ``losses``, and the number of its fold in ``folds``. A probability too small for a float
    counts as the least float, so a loss is at most 708.
    """

    def __init__(self, rows: Dataset, p: Array, classes: Array, folds: ArrayLike = 0) -> None:
        self.rows, self.truth, self.p, self.classes = rows, rows.t, p, classes
        self.folds = np.broadcast_to(folds, len(p))
        self.guesses = classes[p.argmax(axis=1)]
        given = p[self.truth[:, None] == classes]
        self.losses = -np.log(np.maximum(given, np.finfo(float).tiny))
        self.loss = float(self.losses.mean())
        self.accuracy = float(np.mean(self.guesses == self.truth))

    def probability_of(self, label: object) -> Array:
        """The N probabilities of one class."""
        return self.p[:, is_class(self.classes, label).argmax()]

    def loss_by_fold(self) -> Array:
        return np.bincount(self.folds, self.losses) / np.bincount(self.folds)

    def promises(self, label: object, members: Array) -> Promises:
        """How the forecasts of one class fared in the groups that are the columns of ``members``.

        Each row is a coin with the variance p(1 − p), and the margin is two standard errors.
        """
        p, sizes = self.probability_of(label), members.sum(axis=0)
        margin = 2 * np.sqrt((p * (1 - p)) @ members) / sizes
        found = members[self.truth == label].sum(axis=0)
        return Promises(sizes, p @ members / sizes, margin, found / sizes)

    def confusion(self) -> Array:
        """K × K counts, with a row for each true class and a column for each guessed one."""
        met, counts = metrics.confusion(self.truth, self.guesses)
        places = np.searchsorted(self.classes, met)  # a lone row's class may never come up
        whole = np.zeros((len(self.classes),) * 2, dtype=int)
        whole[np.ix_(places, places)] = counts
        return whole


def pool(records: Sequence[Forecasts]) -> Forecasts:
    """One record from those of the folds."""
    X = np.vstack([record.rows.X for record in records])
    t = np.concatenate([record.truth for record in records])
    p = np.vstack([record.p for record in records])
    folds = np.repeat(range(len(records)), [len(record.truth) for record in records])
    return Forecasts(replace(records[0].rows, X=X, t=t, filled={}), p, records[0].classes, folds)


@dataclass(frozen=True)
class Fitted:
    """A model that picks its own ``features`` from new rows, and scales them as it learnt to."""

    model: Any
    features: tuple[str, ...]
    scaling: Any
    l2: float = 0.0
    groups: Groups | None = None

    def logits(self, X: Array) -> Any:
        """The logits for an array of this model's columns, in the file's units."""
        return self.model.logits(self.scaling.apply(X))

    def forecast(self, rows: Dataset) -> Array:
        """A probability for each row and each class."""
        return softmax(self.logits(_columns(rows, self.features, self.groups)))

    def predict(self, rows: Dataset) -> Any:
        """Each row's most probable class, or its predicted quantity."""
        return self.model.predict(self.scaling.apply(_columns(rows, self.features, self.groups)))

    def test_on(self, rows: Dataset) -> Forecasts:
        """The record of its forecasts for these rows."""
        return Forecasts(rows, self.forecast(rows), self.model.classes)

    def losses(self, rows: Dataset) -> Any:
        """Each row's surprise at its class, or its squared error."""
        return self.test_on(rows).losses if rows.categorical else (rows.t - self.predict(rows)) ** 2


def fit_baseline(rows: Dataset) -> Fitted:
    """The model that looks at no feature: each class's share, or a quantity's mean."""
    return fit_linear(rows.select(), l2=1)  # there is no weight for the penalty to act on


def fit_linear(rows: Dataset, l2: float | None = None, indicators_for: str | None = None) -> Fitted:
    """Logistic or softmax regression on standardised features; least squares for a quantity.

    With no ``l2``, it takes the penalty that does best in three-fold cross-validation on these
    rows. The feature named in ``indicators_for`` also gets an indicator for each of its groups.
    """
    groups = None if indicators_for is None else Groups.along(rows, indicators_for)
    Z, scaling = standardise(_columns(rows, rows.feature_names, groups))
    if not rows.categorical:
        return Fitted(least_squares.fit(Z, rows.t), rows.feature_names, scaling, groups=groups)
    if l2 is None:
        l2 = _best_penalty(rows, indicators_for)
    return Fitted(logistic.fit(Z, rows.t, l2), rows.feature_names, scaling, l2, groups)


def _best_penalty(rows: Dataset, indicators_for: str | None) -> float:
    folds = rows.folds(3)

    def validation_loss(l2: float) -> float:
        return sum(
            fit_linear(fitting, l2, indicators_for).losses(validation).sum()
            for fitting, validation in folds
        )

    return min(PENALTIES, key=validation_loss)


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


def _columns(rows: Dataset, names: Sequence[str], groups: Groups | None) -> Array:
    """The named features and the groups' indicators. With none, zeros leave only the bias."""
    X = rows.select(*names).X if names else np.zeros((len(rows.t), 1))
    return X if groups is None else np.hstack([X, groups.members(rows)])


def is_class(labels: Array, label: object) -> Array:
    """Which of the ``labels`` are this one. It must be among them."""
    if label not in (known := np.unique(labels).tolist()):
        raise ValueError(f"There is no class {label!r} here. They are {known}.")
    return np.asarray(labels == label)


def rarest_class(rows: Dataset) -> Any:
    """The smallest class that can be tested, which takes two rows."""
    classes, counts = np.unique(rows.t, return_counts=True)
    return classes.tolist()[np.where(counts > 1, counts, np.inf).argmin()]


def telling_columns(rows: Dataset) -> list[str]:
    """The features, ordered by the share of their variance that the classes account for."""
    X = standardise(rows.X)[0]
    groups = [X[rows.t == label] for label in np.unique(rows.t)]
    explained = np.sum([len(group) * group.mean(axis=0) ** 2 for group in groups], axis=0)
    return [rows.feature_names[j] for j in np.argsort(-explained, kind="stable")]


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


def print_promises(result: Forecasts, feature: str, wanted: object) -> None:
    """The mean forecast of a class and its true share, in each group along a feature."""
    groups = Groups.along(result.rows, feature)
    kept = result.promises(wanted, groups.members(result.rows))
    names = [f"{'to ' if groups.are_bands else ''}{top:.10g}" for top in groups.tops]
    print_table(names, ["promised", "margin", "happened"], np.transpose(kept[1:]), ".2f")


def print_worst(result: Forecasts, count: int = 5) -> None:
    """The rows with the largest losses, one to a column, each under its true class."""
    worst = np.argsort(-result.losses, kind="stable")[:count]
    numbers = [*result.rows.X[worst].T, result.losses[worst].round(1)]
    print_table([*result.rows.feature_names, "loss"], result.truth[worst], numbers)


def print_weights(rows: Dataset) -> Array | None:
    """Print and return the unpenalised weights and their standard errors, or say why not."""
    fit: Any = logistic.fit if rows.categorical else least_squares.fit
    try:
        with warnings.catch_warnings(action="ignore"):  # the notes repeat them
            model = fit(standardise(rows.X)[0], rows.t, names=rows.feature_names)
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
