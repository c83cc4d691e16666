"""From the settings to what a model is given: the rows, their features and their targets."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np

from logitlab import datasets, features
from logitlab.datasets import Dataset
from logitlab.playground import shapes
from logitlab.playground.settings import MOST_FEATURES, REACH, SHAPES, TABLES, Settings
from logitlab.playground.shapes import Floats

HELD_OUT = 0.25
FEWEST_TO_SPLIT = 30  # a smaller table is all needed for training
VARIED = 8  # a column with fewer different values makes a poor axis
#: By the number of columns: how many bumps stand along each axis.
BUMPS = {1: 9, 2: 5}


class Refusal(ValueError):
    """These settings cannot be fitted. The message is for the reader."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Training and held-out rows, and how they become a model's numbers."""

    settings: Settings
    train: Dataset
    held_out: Dataset
    #: The names of all the data's columns, and of the one or two in the picture.
    offered: tuple[str, ...]
    shown: tuple[str, ...]

    @property
    def is_table(self) -> bool:
        """A table's columns are standardised. The square's coordinates are of a good size."""
        return self.settings.data == "file" or self.settings.data in TABLES

    @cached_property
    def classes(self) -> np.ndarray:
        """The sorted labels of the training rows; none if the target is a number."""
        return np.unique(self.train.t) if self.train.categorical else np.array([])

    @property
    def output(self) -> str:
        if not self.train.categorical:
            return "identity"
        return "sigmoid" if len(self.classes) == 2 else "softmax"

    @cached_property
    def units(self) -> tuple[Floats, Floats]:
        """The centre and the scale of each column."""
        X = self.train.X
        if not self.is_table:
            return np.zeros(X.shape[1]), np.ones(X.shape[1])
        return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)

    @cached_property
    def target_units(self) -> tuple[float, float]:
        """The centre and the scale of a target that is a number."""
        if self.train.categorical or not self.is_table:
            return 0.0, 1.0
        return float(self.train.t.mean()), float(self.train.t.std())

    def phi(self, X: Floats) -> Floats:
        """The features of rows in the data's own units."""
        centre, scale = self.units
        Z = (X - centre) / scale
        if self.settings.features == "bumps":
            return features.gaussian(Z, *bumps(Z.shape[1]))
        return Z if self.settings.degree == 1 else features.polynomial(Z, self.settings.degree)

    def coded(self, rows: Dataset) -> tuple[Floats, Floats]:
        """The features of some rows, and their targets with a column for each output."""
        if rows.categorical:
            one_hot = (rows.t[:, None] == self.classes).astype(float)
            return self.phi(rows.X), one_hot[:, 1:] if self.output == "sigmoid" else one_hot
        centre, scale = self.target_units
        return self.phi(rows.X), (rows.t[:, None] - centre) / scale

    @cached_property
    def learning(self) -> tuple[Floats, Floats]:
        return self.coded(self.train)

    @cached_property
    def examined(self) -> Dataset:
        """The held-out rows that can be scored: those of a class that the model has met."""
        if not self.train.categorical:
            return self.held_out
        return self.held_out.rows(np.isin(self.held_out.t, self.classes))

    @cached_property
    def examination(self) -> tuple[Floats, Floats] | None:
        return self.coded(self.examined) if len(self.examined.t) else None

    def check(self) -> None:
        """Raise a Refusal if no model can be fitted."""
        D = self.train.X.shape[1]
        if self.train.categorical and len(self.classes) < 2:
            if self.is_table:
                raise Refusal("The target is the same in every row, so there is nothing to learn.")
            raise Refusal("Place points of at least two classes: choose a class, then a place.")
        if not self.train.categorical and np.ptp(self.train.t) == 0:
            raise Refusal(
                "The target is the same in every training row: there is nothing to learn."
            )
        cure = "Fit on the two columns shown, or choose other features."
        if self.settings.features == "bumps" and D not in BUMPS:
            raise Refusal(f"Bumps need one or two columns, and here there are {D}. {cure}")
        count = comb(D + self.settings.degree, D) - 1
        if count > MOST_FEATURES:
            raise Refusal(
                f"That makes {count:,} features, and the limit is {MOST_FEATURES}. {cure}"
            )


def bumps(columns: int) -> tuple[Floats, float]:
    """The centres of a grid of bumps over the square, and their width."""
    along = np.linspace(-REACH, REACH, BUMPS[columns])
    centres = np.stack(np.meshgrid(*[along] * columns), axis=-1).reshape(-1, columns)
    return centres, 0.75 * float(along[1] - along[0])


def pose(settings: Settings, file: Dataset | None) -> Problem:
    """The problem that the settings describe. ``file`` is the reader's table, if there is one."""
    if settings.data == "points":
        train, held_out = shapes.from_address(settings.points)
    elif settings.data in SHAPES:
        size, noise, sample = int(settings.size), float(settings.noise), int(settings.sample)
        train, held_out = shapes.draw(settings.data, size, noise, sample)
    else:
        return _pose_table(settings, _shipped(settings.data) if settings.data in TABLES else file)
    return Problem(settings, train, held_out, train.feature_names, train.feature_names)


@lru_cache
def _shipped(name: str) -> Dataset:
    load = {
        "challenger": datasets.challenger,
        "penguins": datasets.penguins,
        "digits": datasets.digits,
    }
    return load[name]()


def _pose_table(settings: Settings, data: Dataset | None) -> Problem:
    if data is None:
        raise Refusal("Choose a CSV file, or drop one here. It stays in your browser.")
    if len(data.t) < FEWEST_TO_SPLIT:
        train, held_out = data, data.rows(np.arange(0))
    else:
        train, held_out = data.split(HELD_OUT, rng=int(settings.sample))
    shown = _shown(train, int(settings.across), int(settings.up))
    if settings.columns == "shown":
        train, held_out = train.select(*shown), held_out.select(*shown)
    return Problem(settings, train, held_out, data.feature_names, shown)


def _shown(train: Dataset, across: int, up: int) -> tuple[str, ...]:
    """The picture's columns. They are asked for by number, from 1; 0 leaves the choice to us.

    The same column on both axes is shown once, against the target.
    """
    names = train.feature_names
    if max(across, up) > len(names):
        raise Refusal(f"There is no column {max(across, up)} to show: the data has {len(names)}.")
    first = across - 1 if across else _most_telling(train, besides=up - 1 if up else None)
    second = up - 1 if up else _most_telling(train, besides=first)
    return (names[first],) if first == second else (names[first], names[second])


def _most_telling(train: Dataset, besides: int | None) -> int:
    """The column that goes most closely with the target, once the column ``besides`` is known."""
    T = train.t[:, None] == np.unique(train.t) if train.categorical else train.t[:, None]
    Z, T = _unit_columns(train.X), _unit_columns(T.astype(float))
    if besides is not None:
        Z = _unit_columns((Z - np.outer(Z[:, besides], Z[:, besides] @ Z)).round(9))
    closeness = ((Z.T @ T) ** 2).mean(axis=1).round(9)
    closeness += [len(np.unique(column)) >= VARIED for column in train.X.T]
    if besides is not None:
        closeness[besides] = -1
    return int(closeness.argmax())


def _unit_columns(X: Floats) -> Floats:
    """Each column centred and of length 1, or 0 if it is constant."""
    spread = np.ptp(X, axis=0)
    Z = (X - X.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    return Z / np.where(spread > 0, np.linalg.norm(Z, axis=0), 1)
