"""The lab's picker of two columns, which draws a model's regions over any table.

Names from the reader's file go only on axes, in legends and on controls, as plain text.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..datasets import Dataset
from ..lab import Fitted
from .controls import Choice
from .figure import LiveFigure
from .panels import MOST_NAMED, along_one, canvas, mark, over_two, plain

MOST_POINTS = 600  # drawn in one panel
MOST_ROWS = 2000  # fitted at each click of the column picker


def regions(
    fitters: Mapping[str, Callable[[Dataset], Fitted]],
    train: Dataset,
    held_out: Dataset,
    columns: Sequence[str],
) -> LiveFigure:
    """The regions of the picked classifier, fitted to the two picked ``columns``."""
    classes, rows = np.unique(train.t), _at_most(train, MOST_ROWS)
    drawn = _at_most(held_out, MOST_POINTS)
    named = classes if len(classes) <= MOST_NAMED else classes[:0]

    @cache
    def fitted(names: tuple[str, ...]) -> dict[str, Fitted]:
        return {name: fit(rows.select(*names)) for name, fit in fitters.items()}

    def still(frame: Axes) -> None:
        frame.set_axis_off()
        if len(named):
            marks = [Line2D([], [], **mark(k)) for k in range(len(named))]
            labels = [plain(label, 11) for label in named]
            spacing: dict[str, Any] = {"ncols": 3, "columnspacing": 0.6, "handletextpad": 0}
            frame.figure.legend(marks, labels, loc="outside lower center", **spacing)

    def moving(frame: Axes, kind: str, across: str = columns[0], up: str = columns[0]) -> str:
        names = tuple(sorted({across, up}))  # so that swapping the axes shows the same model
        models, ax = fitted(names), canvas(frame, 1.15 if across == up else 0.75)
        if across == up:
            along_one(ax, models[kind], rows.select(across), drawn.select(across), classes)
        else:
            pair = rows.select(across, up), drawn.select(across, up)
            over_two(ax, models[kind], *pair, classes, swapped=names[0] != across)
        scores = (f"{name}, {_score(model, held_out)}" for name, model in models.items())
        return f"Held out: {'; '.join(scores)}."

    train.select(*columns)  # refuses an unknown name now, and not at a later click
    axes = ["across", "up"] if len(columns) > 1 else []
    controls = {key: Choice(key, columns, columns[i]) for i, key in enumerate(axes)}
    return LiveFigure(
        "lab-regions", still, moving, controls | {"kind": Choice("model", list(fitters))},
        height=3.3 + 0.21 * -(-len(named) // 3),
        caption=f"""Decision regions of a model fitted to the chosen columns alone, on up to about
        {MOST_ROWS:,} training rows. The marks are the first fold's rows, spread a little where
        a column has few values.""",
        alt="The model's regions over the chosen columns, with the held-out rows marked on them.",
    )  # fmt: skip


def _score(model: Fitted, rows: Dataset) -> str:
    return f"{np.sum(model.predict(rows) == rows.t)} of {len(rows.t)} right"


def _at_most(data: Dataset, most: int) -> Dataset:
    """About ``most`` rows at random, with at least one of every class."""
    return data if len(data.t) <= most else data.split(1 - most / len(data.t))[0]
