"""The table of examples that every loader returns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True)
class ColumnNote:
    """What became of one column of the reader's table."""

    name: str
    role: str  # "target", "number", "indicators" or "left out"
    text: str  # completes the sentence "The column ..."
    features: tuple[str, ...]
    missing: int  # how many of its cells had no value


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """N examples of D features, and their targets.

    ``X`` is N × D floats, with a name for each column in ``feature_names``. ``t`` holds
    the N targets: class labels if ``categorical``, and otherwise numbers to predict.
    ``measurements`` names the columns that hold quantities, as opposed to indicators of
    0 or 1. ``notes`` says what was done to the file, and ``credit`` gives the source and
    the licence of shipped data. ``dropped_rows`` and ``filled_rows`` list the rows of your
    own file that had missing values, numbered as in a spreadsheet, ``filled`` marks the
    examples in which a feature holds a median for want of a value, and ``column_notes``
    tells what became of each column.
    """

    X: np.ndarray
    t: np.ndarray
    feature_names: tuple[str, ...]
    target_name: str
    categorical: bool
    measurements: tuple[str, ...]
    notes: tuple[str, ...] = ()
    credit: str = ""
    dropped_rows: tuple[int, ...] = ()
    filled_rows: tuple[int, ...] = ()
    column_notes: tuple[ColumnNote, ...] = ()
    filled: dict[str, np.ndarray] = field(default_factory=dict)

    def __repr__(self) -> str:
        N, D = self.X.shape
        kind = f"{len(np.unique(self.t))} classes" if self.categorical else "a number"
        features = "1 feature" if D == 1 else f"{D} features"
        summary = f"Dataset of {N} rows and {features}; the target {self.target_name!r} is {kind}"
        return "\n".join([summary, *self.notes])

    def column(self, name: str) -> np.ndarray:
        """The N values of one feature."""
        return self.select(name).X[:, 0]

    def select(self, *names: str) -> Dataset:
        """The same examples with only the named features, in the order given."""
        for name in names:
            if name not in self.feature_names:
                known = ", ".join(self.feature_names)
                raise ValueError(f"There is no feature {name!r}. The features are: {known}.")
        return replace(
            self,
            X=self.X[:, [self.feature_names.index(name) for name in names]],
            feature_names=names,
            measurements=tuple(name for name in names if name in self.measurements),
        )

    def rows(self, which: np.ndarray) -> Dataset:
        """The examples picked by a mask or by indices, as in ``data.rows(data.t != "Gentoo")``."""
        filled = {name: gap[which] for name, gap in self.filled.items() if len(gap) == len(self.t)}
        return replace(self, X=self.X[which], t=self.t[which], filled=filled)

    def split(
        self, held_out: float = 0.25, rng: np.random.Generator | int = 0
    ) -> tuple[Dataset, Dataset]:
        """A random training set and held-out set; ``rng`` is a generator or a seed.

        Each class gives up the fraction ``held_out`` of its rows, to the nearest row, but
        keeps at least one for training. Gaps that were filled are filled again, in both
        sets, from the training rows alone.
        """
        if not 0 < held_out < 1:
            raise ValueError(f"held_out is a fraction between 0 and 1, not {held_out}.")
        order = np.random.default_rng(rng).permutation(len(self.t))
        groups = [order[self.t[order] == k] for k in np.unique(self.t)] if self.categorical else []
        held = np.zeros(len(self.t), dtype=bool)
        for group in groups or [order]:
            held[group[: min(int(held_out * len(group) + 0.5), len(group) - 1)]] = True
        if not held.any():
            raise ValueError(f"{len(self.t)} rows are too few to hold out {held_out:.0%} of them.")
        refilled = self._filled_from(~held)
        return refilled.rows(~held), refilled.rows(held)

    def folds(
        self, count: int = 5, rng: np.random.Generator | int = 0
    ) -> list[tuple[Dataset, Dataset]]:
        """``count`` pairs of a training set and a held-out set, for cross-validation.

        Each row is held out once, and each class is dealt evenly. The only row of a class
        is always trained on. Gaps are filled again as ``split`` fills them.
        """
        order = np.random.default_rng(rng).permutation(len(self.t))
        if self.categorical:
            groups = [order[self.t[order] == k] for k in np.unique(self.t)]
            order = np.array([row for group in groups if len(group) > 1 for row in group])
        if not 2 <= count <= len(order):
            raise ValueError(f"{len(order)} rows to hold out cannot make {count} folds.")
        pairs = []
        for fold in range(count):
            held = np.isin(np.arange(len(self.t)), order[fold::count])
            refilled = self._filled_from(~held)
            pairs.append((refilled.rows(~held), refilled.rows(held)))
        return pairs

    def _filled_from(self, training: np.ndarray) -> Dataset:
        X, medians = self.X.copy(), []
        for name, column in zip(self.feature_names, X.T):
            gap = self.filled.get(name, np.zeros(0))
            # The reader may have put other rows or other features in the place of X.
            if len(gap) == len(column) and len(set(column[gap])) == 1:
                known = column[training & ~gap]
                column[gap] = median = np.median(known) if len(known) else 0
                medians.append(f"{name!r} with {median:.10g}")
        note = f"The split filled the gaps again, from its training rows: {', '.join(medians)}."
        return replace(self, X=X, notes=(*self.notes, note)) if medians else self
