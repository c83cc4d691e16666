"""The reader's CSV file: its bytes, read by `datasets.read_csv` with the page's options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np

from logitlab import datasets
from logitlab.datasets import Dataset
from logitlab.playground import advice

MOST_BYTES = 5_000_000
MOST_ROWS = 20_000
MOST_CLASSES = 20

#: The options that find the header, and so are needed to list the columns.
LAYOUT = ("sep", "encoding", "skiprows")
#: Each option that the page offers, and how its control's value becomes the option's.
OPTIONS: dict[str, Any] = {
    **dict.fromkeys(("missing", "case", "sep", "decimal", "thousands", "encoding"), str),
    **dict.fromkeys(("skiprows", "skipfooter", "stray_row"), lambda text: int(float(text))),
    **dict.fromkeys(("drop", "numbers", "categories"), list),
    "na_values": lambda text: text.split(";"),
    "keep_default_na": lambda text: text != "False",
}


@dataclass(frozen=True)
class Reading:
    """The arguments of the `read_csv` that gave the data."""

    name: str
    target: str
    options: dict[str, Any]


@dataclass(frozen=True)
class ColumnFate:
    name: str
    fate: str = ""


@dataclass(frozen=True)
class Report:
    """What became of the file. After a refusal it still lists the columns, if they were found."""

    columns: list[ColumnFate] = field(default_factory=list)
    target: str = ""
    notes: list[str] = field(default_factory=list)
    refusal: str = ""
    cures: list[advice.Cure] = field(default_factory=list)


class File:
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        self.data: Dataset | None = None
        self.reading: Reading | None = None
        self.refusal = "It has not been read."

    def read(self, target: str | None, chosen: Mapping[str, Any]) -> Report:
        """Read it to predict ``target`` or, if it has no such column, its last column."""
        self.data = self.reading = None
        names: list[str] = []
        try:
            options = {name: OPTIONS[name](value) for name, value in chosen.items()}
            if row := options.pop("stray_row", None):
                options["skiprows"] = [*range(options.get("skiprows", 0)), row - 1]
            self._refuse_size()
            layout = {name: options[name] for name in LAYOUT if name in options}
            names = list(datasets.column_names(BytesIO(self.content), **layout))
            target = target if target is not None and target in names else names[-1]
            data = datasets.read_csv(BytesIO(self.content), target, **options)
            _refuse_too_much(data)
        except ValueError as error:
            self.refusal, target = advice.cause(str(error)), target or ""
            cures = advice.cures(str(error), target, chosen)
            return Report([ColumnFate(name) for name in names], target, [], self.refusal, cures)
        self.data, self.reading = data, Reading(self.name, target, options)
        columns = [
            ColumnFate(note.name, _fate(note.text, note.missing)) for note in data.column_notes
        ]
        # What the table of columns says is not said again.
        told = ["Used as numbers", *(note.text for note in data.column_notes)]
        others = [note for note in data.notes if not any(text in note for text in told)]
        others = [advice.reworded(note).replace(", thousands=", " and ") for note in others]
        return Report(columns, target, [f"{len(data.t):,} rows are used.", *others])

    def _refuse_size(self) -> None:
        if len(self.content) > MOST_BYTES:
            raise ValueError(f"The file is over the limit of {MOST_BYTES // 10**6} MB.")


def _fate(text: str, missing: int) -> str:
    gaps = f" {missing:,} of its cells had no value." if missing else ""
    return f"It {advice.reworded(text).rstrip('.')}.{gaps}"


def _refuse_too_much(data: Dataset) -> None:
    if len(data.t) > MOST_ROWS:
        raise ValueError(
            f"It has {len(data.t):,} rows, and the limit here is {MOST_ROWS:,}. "
            "The lab's notebook takes more."
        )
    if data.categorical and (count := len(np.unique(data.t))) > MOST_CLASSES:
        raise ValueError(
            f"The target {data.target_name!r} has {count} classes, and the limit here is "
            f"{MOST_CLASSES}. Choose another column to predict."
        )
