"""What lets the lab's cells stay plain on any table: methods, records, groups and printing."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import datasets, least_squares, logistic, metrics, mlp, optimize
from ._solver.scaling import standardise
from .activations import softmax
from .datasets import Dataset

Array = NDArray[Any]

UNITS, RATE, MOST_EPOCHS, PATIENCE = 32, 0.03, 300, 50  # of the network, and its training
PENALTIES = (1, 0.1, 0.01, 0.001, 0.0001)
FEW_VALUES = 8  # a feature with no more has a group for each
BAND_TOPS = (0.2, 0.4, 0.6, 0.8, 1)  # the quantiles that cut any other
LEVELS = (0, 0.2, 0.4, 0.6, 0.8, 1)  # the edges of the bins of forecasts
LINE, LONGEST_NAME = 40, 20  # in letters, to suit a phone


def groups_along(rows: Dataset, feature: str) -> tuple[Array, Array]:
    """A group for each value of a feature, or five bands of about one size if it has many.

    Returns an indicator for each row and each group, and each group's least and greatest value.
    """
    values = rows.column(feature)
    are_few = len(np.unique(values)) <= FEW_VALUES
    tops = np.unique(values if are_few else np.quantile(values, BAND_TOPS, method="lower"))
    members = np.searchsorted(tops, values)[:, None] == np.arange(len(tops))
    return members, np.column_stack([[values[group].min() for group in members.T], tops])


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

    def levels(self, label: object) -> tuple[Array, Array]:
        """The rows binned by their forecasts of one class, as ``groups_along`` gives groups."""
        bins = np.searchsorted(LEVELS[1:-1], self.probability_of(label), side="right")
        used = np.unique(bins)
        return bins[:, None] == used, np.array(LEVELS)[np.column_stack([used, used + 1])]

    def mistakes(self, label: object, threshold: float) -> tuple[int, int]:
        """The misses and the false alarms, if a forecast that reaches the threshold is flagged."""
        flagged, is_wanted = self.probability_of(label) >= threshold, self.truth == label
        return int(np.sum(is_wanted & ~flagged)), int(np.sum(~is_wanted & flagged))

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

    def logits(self, X: Array) -> Any:
        """The logits for an array of this model's columns, in the file's units."""
        return self.model.logits(self.scaling.apply(X))

    def forecast(self, rows: Dataset) -> Array:
        """A probability for each row and each class."""
        return softmax(self.logits(_columns(rows, self.features)))

    def predict(self, rows: Dataset) -> Any:
        """Each row's most probable class, or its predicted quantity."""
        return self.model.predict(self.scaling.apply(_columns(rows, self.features)))

    def test_on(self, rows: Dataset) -> Forecasts:
        """The record of its forecasts for these rows."""
        return Forecasts(rows, self.forecast(rows), self.model.classes)

    def losses(self, rows: Dataset) -> Any:
        """Each row's surprise at its class, or its squared error."""
        return self.test_on(rows).losses if rows.categorical else (rows.t - self.predict(rows)) ** 2


def fit_baseline(rows: Dataset) -> Fitted:
    """The model that looks at no feature: each class's share, or a quantity's mean."""
    return fit_linear(rows.select(), l2=1)  # there is no weight for the penalty to act on


def fit_linear(rows: Dataset, l2: float | None = None) -> Fitted:
    """Logistic or softmax regression on standardised features; least squares for a quantity.

    With no ``l2``, it takes the penalty that does best in three-fold cross-validation on these
    rows.
    """
    Z, scaling = standardise(_columns(rows, rows.feature_names))
    if not rows.categorical:
        return Fitted(least_squares.fit(Z, rows.t), rows.feature_names, scaling)
    if l2 is None:
        l2 = _best_penalty(rows)
    return Fitted(logistic.fit(Z, rows.t, l2), rows.feature_names, scaling, l2)


def _best_penalty(rows: Dataset) -> float:
    folds = rows.folds(3)

    def validation_loss(l2: float) -> float:
        return sum(
            fit_linear(fitting, l2).losses(validation).sum() for fitting, validation in folds
        )

    return min(PENALTIES, key=validation_loss)


def fit_network(rows: Dataset, epochs: int | None = None) -> Fitted:
    """One hidden layer of tanh units, trained by Adam, with one step on all the rows an epoch.

    With no ``epochs``, it trains for as long as suited a validation quarter of these rows.
    """
    if epochs is None:
        fitting, validation = rows.split(0.25)
        stopping = {"patience": PATIENCE, "held_out": (validation.X, validation.t)}
        epochs = max(1, _train(fitting, MOST_EPOCHS, **stopping).run.epoch)
    Z, scaling = standardise(rows.X)
    return Fitted(_train(replace(rows, X=Z), epochs), rows.feature_names, scaling)


def _train(rows: Dataset, epochs: int, **stopping: Any) -> mlp.Model:
    output = "softmax" if rows.categorical else "identity"
    descent: dict[str, Any] = {"rule": optimize.Adam(), "rate": RATE, "batch_size": None}
    # Unchecked, since a run that is cut short may well end above the loss that it began with.
    return mlp.fit(
        rows.X, rows.t, UNITS, "tanh", output, epochs=epochs, check=False, **descent, **stopping
    )


def _columns(rows: Dataset, names: Sequence[str]) -> Array:
    """The named features. With none, zeros leave only the bias."""
    return rows.select(*names).X if names else np.zeros((len(rows.t), 1))


def is_class(labels: Array, label: object) -> Array:
    """Which of the ``labels`` are this one. It must be among them."""
    if label not in (known := np.unique(labels).tolist()):
        raise ValueError(f"There is no class {label!r} here. They are {known}.")
    return np.asarray(labels == label)


def rarest_class(rows: Dataset) -> Any:
    """The smallest class that can be tested, which takes two rows. Of equals, the last."""
    classes, counts = np.unique(rows.t, return_counts=True)
    return classes.tolist()[::-1][np.where(counts > 1, counts, np.inf)[::-1].argmin()]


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
    for name in values.keys() - rows.feature_names:
        if indicators := [one for one in rows.feature_names if one.startswith(f"{name}=")]:
            raise ValueError(
                f"{name!r} became the indicators {indicators}. Give 1 to the one that applies and "
                "0 to the rest, or 0 to all for the reference label."
            )
    rows.select(*values)  # refuses an unknown name
    medians = zip(rows.feature_names, np.median(rows.X, axis=0))
    return replace(rows.rows(np.array([0])), X=np.array([[values.get(*m) for m in medians]]))


def print_table(names: Iterable[Any], heads: Iterable[Any], rows: Any, style: str = "g") -> None:
    """Rows of numbers in the format ``style``, lined up beside their names and under the heads."""
    texts = [[f"{value:{style}}" for value in row] for row in rows]
    lines = np.column_stack([["", *map(str, names)], [list(map(str, heads)), *texts]])
    widths = np.char.str_len(lines).max(axis=0)
    room = max(len(name) for name in lines[:, 0] if len(name) <= LONGEST_NAME)
    for name, *rest in lines:
        if len(name) > room:
            _say(name)
        beside = name if len(name) <= room else ""
        print(beside.ljust(room), *map(str.rjust, rest, widths[1:] + 1))


def rounded(value: float, digits: int = 3) -> str:
    """A number to so many significant digits, with no exponent."""
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def print_notes(rows: Dataset) -> None:
    """The table's size, and what became of each column."""
    _say(str(rows))


def print_ranges(rows: Dataset) -> None:
    """The least, median and greatest value of each feature, and the size of each class."""
    ranges = np.quantile(rows.X, [0, 0.5, 1], axis=0).T
    print_table(rows.feature_names, ["min", "median", "max"], ranges, ".8g")
    classes, counts = np.unique(rows.t, return_counts=True)
    print_table(classes, ["rows"], counts[:, None], "d")
    if counts.min() == 1:
        _say("A class with one row is always trained on, and never tested.")


def print_promises(record: Forecasts, wanted: object) -> None:
    """At each level of forecast, how many of the ``wanted`` class were promised, and found."""
    members, ends = record.levels(wanted)
    kept = record.promises(wanted, members)
    counts = zip(kept.rows, *(kept.rows * share for share in kept[1:]))
    _say(f"Counting {wanted}:")
    texts = [
        [n, f"{promised:.0f} ± {margin:.0f}", round(found)] for n, promised, margin, found in counts
    ]
    print_table(
        [f"{low:g} to {high:g}" for low, high in ends], ["rows", "promised", "found"], texts, ""
    )


def print_worst(result: Forecasts, count: int = 5) -> None:
    """The rows with the largest losses, one to a column, each under its true class."""
    worst = np.argsort(-result.losses, kind="stable")[:count]
    numbers = [*result.rows.X[worst].T, result.losses[worst].round(1)]
    print_table([*result.rows.feature_names, "loss"], result.truth[worst], numbers)


def print_weights(rows: Dataset, wanted: object = None) -> Array | None:
    """Print and return the unpenalised weights and their standard errors, or say why not.

    With a ``wanted`` class, they are the weights for that class against all the rest.
    """
    fit: Any = logistic.fit if rows.categorical else least_squares.fit
    t = rows.t if wanted is None else is_class(rows.t, wanted)
    try:
        with warnings.catch_warnings(action="ignore"):  # the notes repeat them
            model = fit(standardise(rows.X)[0], t, names=rows.feature_names)
        for note in getattr(model, "notes", ()):
            _say(note)
        errors = model.standard_errors[1:]  # the first is the bias's
    except (ValueError, logistic.ConvergenceError) as refusal:
        _say(str(refusal))
        return None
    weights = np.column_stack([model.weights, errors])
    if rows.categorical:
        _say(f"Towards {np.unique(rows.t)[-1] if wanted is None else wanted}:")
    texts = [map(rounded, pair) for pair in weights]
    print_table(rows.feature_names, ["weight", "standard error"], texts, "")
    return weights


def try_reading(file: str | Path, target: str, options: dict[str, Any]) -> None:
    """Print what ``read_csv`` makes of the file, or why it refuses."""
    try:
        print_notes(datasets.read_csv(file, target, **options))
    except ValueError as refusal:
        _say(f"Refused: {refusal}")


def _say(text: str) -> None:
    for line in text.splitlines():
        print(fill(line, LINE, subsequent_indent="  "))
