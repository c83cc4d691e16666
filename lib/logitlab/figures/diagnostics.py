"""The lab's figures, which must suit any table: classes or a number, one column or many.

Names from the reader's file go only on axes, in legends and on controls, as plain text.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from .. import metrics
from .._solver.scaling import standardise
from ..datasets import Dataset
from ..lab import Fitted, Forecasts
from .controls import Choice, Handle, Slider, steps
from .figure import LiveFigure, StillFigure
from .panels import (
    MOST_NAMED,
    Marks,
    against_target,
    along_one,
    canvas,
    limits,
    mark,
    over_two,
    plain,
    spread_ties,
    ticks,
)
from .style import BLUE, COLOURS, GREY, INK, ORANGE, PANEL_HEIGHT

Array = NDArray[Any]

MOST_POINTS = 600  # drawn in one panel
MISTAKE = COLOURS[3]  # none of the colours of the first three classes
MOST_ROWS = 2000  # fitted at each click of the column picker


def telling_columns(data: Dataset) -> list[str]:
    """The features, ordered by the share of their variance that the target accounts for."""
    X = standardise(data.X)[0]
    if data.categorical:
        groups = [X[data.t == label] for label in np.unique(data.t)]
        explained = np.sum([len(group) * group.mean(axis=0) ** 2 for group in groups], axis=0)
    else:
        explained = ((data.t - data.t.mean()) @ X) ** 2  # up to a factor that all columns share
    return [data.feature_names[j] for j in np.argsort(-explained, kind="stable")]


def calibration(classes: Array, t: Array, p: Array) -> metrics.Calibration:
    """For each occupied fifth of [0, 1]: the mean forecast, the share that came true, the count.

    Every entry of p (N × K) is a forecast. Of two classes only the second is used, since the
    first would mirror it and hide a lean to one side.
    """
    first = int(len(classes) == 2)
    happened, p = (t[:, None] == classes)[:, first:].ravel(), p[:, first:].ravel()
    return metrics.calibration(happened, p, bins=5, classes=[False, True])


def look(data: Dataset, columns: Sequence[str], name: str = "lab-look") -> LiveFigure:
    """The target against one of the ``columns``, with a control to choose which."""
    classes, drawn = np.unique(data.t), _at_most(data, MOST_POINTS)

    def moving(frame: Axes, column: str = columns[0]) -> None:
        rows = drawn.select(column)
        against_target(canvas(frame, 1.15), replace(rows, X=spread_ties(rows.X)), classes)

    return _picker(
        name, Axes.set_axis_off, moving, {"column": ("column", 1)}, data, columns,
        height=_height(len(classes) if data.categorical else 0),
        caption=f"""The target against one column, for up to about {MOST_POINTS} rows.
        So that they can be seen, the marks are spread at random within a class, and sideways too
        if the column has few values.""",
        alt="A scatter plot with the chosen column across and the target up, one mark to a row.",
    )  # fmt: skip


def weights(names: Sequence[str], values: Array, standard_errors: Array) -> StillFigure:
    """The largest weights, each with a bar of two standard errors to either side."""
    order = np.argsort(-abs(values), kind="stable")[:MOST_NAMED]
    places = range(len(order))

    def draw(ax: Axes) -> None:
        ax.axvline(0, color=GREY, linestyle="--", linewidth=1)
        ax.errorbar(values[order], places, xerr=2 * standard_errors[order], fmt="o", color=INK)
        ax.set_yticks(places, [plain(names[j], 20) for j in order])
        ax.set(ylim=(len(order) - 0.5, -0.5), xlabel="weight, per standard deviation")

    return StillFigure(
        "lab-weights", draw, height=_height(len(order)),
        caption="The weights, largest first. Each bar reaches two standard errors to either side.",
        alt="A dot and a level bar for each feature, beside an upright line at zero.",
    )  # fmt: skip


def comparison(results: Mapping[str, Forecasts], sizes: Sequence[int]) -> StillFigure:
    """Each model's loss in folds of these ``sizes``, and its gain on the model before it."""
    ends, folds = np.cumsum(sizes)[:-1], range(1, len(sizes) + 1)

    def by_fold(losses: Array) -> list[float]:
        return [part.mean() for part in np.split(losses, ends)]

    def draw(scores: Axes, gains: Axes) -> None:
        for k, (name, result) in enumerate(results.items()):
            style: dict[str, Any] = mark(k) | {"ls": "-", "lw": 1.2}
            scores.plot(folds, by_fold(result.losses), label=name, **style)
        scores.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
        scores.set(xticks=folds, xlabel="fold", ylabel="held-out loss")
        pairs = list(pairwise(results))
        for place, (old, new) in enumerate(pairs):
            gain = results[old].losses - results[new].losses
            margin = 2 * gain.std() / np.sqrt(len(gain))
            gains.plot(by_fold(gain), np.full(len(sizes), place + 0.2), **mark(place + 1))
            gains.errorbar(gain.mean(), place, xerr=margin, fmt="o", color=INK, ms=4, capsize=3)
        gains.axvline(0, color=GREY, linestyle="--", linewidth=1)
        gains.set_yticks(range(len(pairs)), [f"{new}\non {old}" for old, new in pairs])
        gains.set(ylim=(len(pairs) - 0.5, -0.5), xlabel="gain in loss")

    return StillFigure(
        "lab-comparison", draw, panels=2,
        caption="""First each model's loss in each fold. Then each model's gain on the one before:
        a bar for the mean and its margin, and under it a mark for each fold.""",
        alt="""A line for each model runs across the folds. Beside them, a level bar for each pair
        of models lies near an upright line at zero gain.""",
    )  # fmt: skip


def errors(results: Mapping[str, Forecasts]) -> LiveFigure:
    """Each model's mistakes on held-out rows, and whether it was as sure as it should be."""
    classes = next(iter(results.values())).classes
    return LiveFigure(
        "lab-errors", *_class_errors(classes), {"result": Choice("model", results)},
        panels=2, height=max(3.4, min(_height(len(classes)), 4.4)),
        caption="""The pooled forecasts. First the confusion matrix, shaded by each cell's share
        of its row. Then the calibration, with a 95% interval for each share. With more than two
        classes, the forecasts for all of them are binned together.""",
        alt="""A grid counts the rows by true and predicted class. A second panel plots how
        often forecasts came true against their probability, beside the diagonal.""",
    )  # fmt: skip


def residuals(models: Mapping[str, Fitted], train: Dataset, held_out: Dataset) -> LiveFigure:
    """The same two questions, for models of a quantity."""
    return LiveFigure(
        "lab-quantity", *_number_errors(train, held_out), {"model": Choice("model", models)},
        panels=2,
        caption="""The first fold. First the true values against the predicted ones. Then the
        residuals, under the Gaussian whose variance is the model's training MSE.""",
        alt="""A scatter plot of true against predicted values, with the diagonal. A second panel
        shows a histogram of the residuals and a bell curve.""",
    )  # fmt: skip


def threshold(p: Array, is_wanted: Array, miss: float) -> LiveFigure | None:
    """A threshold on the probabilities p of one class, and its place on the ROC curve.

    A ``miss`` costs that many false alarms. There is no curve unless the rows are of both kinds.
    """
    if is_wanted.all() or not is_wanted.any():
        return None
    false_rate, true_rate, _ = metrics.roc(is_wanted, p)
    edges = np.linspace(0, 1, 21)
    wanted, others = (np.histogram(p[rows], edges)[0] for rows in (is_wanted, ~is_wanted))
    top = 1.15 * max(wanted.max(), others.max())

    def still(counts: Axes, curve: Axes) -> None:
        counts.stairs(others, edges, fill=True, color=BLUE, alpha=0.4, label="the others")
        counts.stairs(wanted, edges, color=ORANGE, hatch="///", label="wanted")
        counts.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
        counts.set(xlim=(-0.04, 1.04), ylim=(0, 1.1 * top))
        counts.set(xlabel="probability of the wanted class", ylabel="rows")
        curve.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
        curve.plot(false_rate, true_rate, color=INK)
        curve.text(1, 0.03, f"area {metrics.auc(is_wanted, p):.2f}", ha="right")
        curve.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
        curve.set(xlabel="false alarm rate", ylabel="recall")

    def moving(counts: Axes, curve: Axes, tau: float) -> str:
        flagged = p >= tau
        counts.plot([tau, tau], [0, top], "o-", color=INK, markevery=[1], linewidth=1.2)
        curve.plot(flagged[~is_wanted].mean(), flagged[is_wanted].mean(), "o", color=ORANGE)
        missed, false = np.sum(is_wanted & ~flagged), np.sum(~is_wanted & flagged)
        return f"Missed: {missed}. False alarms: {false}. Cost: {miss * missed + false:g}."

    return LiveFigure(
        "lab-threshold", still, moving, {"tau": Slider("threshold", steps(0, 1, 0.05), start=0.5)},
        handles=[Handle("tau", lambda tau: (tau, top))], panels=2,
        caption="""The rows by their held-out forecasts: those to the right of the threshold are
        flagged. Then the ROC curve, with a dot for this threshold.""",
        alt="""Two histograms of forecasts are cut by an upright line. Beside them a curve climbs
        from one corner of a square to the opposite one, and a dot on it follows the line.""",
    )  # fmt: skip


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


def _picker(
    name: str,
    still: Callable[..., object],
    moving: Callable[..., str | None],
    controls: Mapping[str, tuple[str, int]],
    data: Dataset,
    columns: Sequence[str],
    **options: Any,
) -> LiveFigure:
    """Each control, a label and a starting place, picks a column. One column needs no control."""
    data.select(*columns)  # refuses an unknown name now, and not at a later click
    if len(columns) > 1:
        choices = {key: Choice(label, columns, columns[i]) for key, (label, i) in controls.items()}
        return LiveFigure(name, still, moving, choices, **options)

    def draw(*frames: Axes) -> None:
        still(*frames)
        moving(*frames)

    return StillFigure(name, draw, **options)


def _class_errors(classes: Array) -> tuple[Callable[..., None], Callable[..., str]]:
    K = len(classes)

    def still(grid: Axes, curve: Axes) -> None:
        grid.set(xlim=(-0.5, K - 0.5), ylim=(K - 0.5, -0.5), xlabel="predicted", ylabel="true")
        places, names = ticks(classes)
        size, upright = 10 if K <= 10 else 8, len(names) * max(map(len, names)) <= 30
        grid.set_xticks(places, names, rotation=0 if upright else 90, fontsize=size)
        grid.set_yticks(places, names, fontsize=size)
        curve.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
        curve.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
        curve.set(xlabel="forecast probability", ylabel="share that came true")

    def moving(grid: Axes, curve: Axes, result: Forecasts) -> str:
        counts = result.confusion()
        for k, l in np.argwhere(counts):
            tint = to_rgba(GREY if k == l else MISTAKE, 0.2 + 0.4 * counts[k, l] / counts[k].sum())
            grid.fill_between([l - 0.5, l + 0.5], k - 0.5, k + 0.5, color=tint, linewidth=0)
            if K <= MOST_NAMED:
                size = min(11, 90 / K)
                grid.text(l, k, str(counts[k, l]), ha="center", va="center", fontsize=size)
        forecast, share, n = calibration(classes, result.truth, result.p)
        # Wilson's interval stays honest when a bin holds a few forecasts that all came true.
        middle = (n * share + 1.92) / (n + 3.84)
        half = 1.96 * np.sqrt(n * share * (1 - share) + 0.96) / (n + 3.84)
        curve.vlines(forecast, middle - half, middle + half, color=INK, linewidth=1.2)
        curve.plot(forecast, share, "o", color=INK)
        score = f"{counts.trace()} of {counts.sum()} right, with loss {result.losses.mean():.3f}"
        return f"{score}. Forecasts behind each dot: {', '.join(map(str, n))}."

    return still, moving


def _number_errors(train: Dataset, rows: Dataset) -> tuple[Callable[..., None], Callable[..., str]]:
    drawn = _at_most(rows, MOST_POINTS)

    def still(*frames: Axes) -> None:
        for frame in frames:
            frame.set_axis_off()

    def moving(first: Axes, second: Axes, model: Any) -> str:
        ax, predicted = canvas(first), model.predict(drawn)
        ends = limits(predicted, drawn.t)
        ax.plot(ends, ends, "--", color=GREY, linewidth=1)
        ax.add_line(Marks(predicted, drawn.t, **mark(0)))
        ax.set(xlim=ends, ylim=ends, xlabel="predicted", ylabel=plain(rows.target_name))
        ax, r = canvas(second), rows.t - model.predict(rows)
        s = np.sqrt(np.mean((train.t - model.predict(train)) ** 2))
        edges = np.linspace(-1, 1, 22) * (max(3 * s, abs(r).max()) or 1)
        ax.stairs(np.histogram(r, edges)[0], edges, fill=True, color=BLUE, alpha=0.4)
        if s > 0:
            u = np.linspace(-4, 4, 81)
            peak = len(r) * (edges[1] - edges[0]) / (s * np.sqrt(2 * np.pi))
            ax.set_ylim(0, max(ax.get_ylim()[1], min(1.05 * peak, len(r))))
            ax.plot(s * u, peak * np.exp(-(u**2) / 2), color=INK)
        ax.set(xlabel="residual", ylabel="rows")
        within = np.mean(abs(r) <= 2 * s)
        return f"{_score(model, rows)}. Within two widths, where 95% are expected: {within:.0%}."

    return still, moving


def _score(model: Any, rows: Dataset) -> str:
    predicted = model.predict(rows)
    if rows.categorical:
        return f"{np.sum(predicted == rows.t)} of {len(rows.t)} right"
    return f"root mean squared error {np.sqrt(np.mean((predicted - rows.t) ** 2)):.3g}"


def _height(K: int) -> float:
    return min(max(PANEL_HEIGHT, 1 + 0.22 * K), 6)


def _at_most(data: Dataset, most: int) -> Dataset:
    """About ``most`` rows at random, with at least one of every class."""
    return data if len(data.t) <= most else data.split(1 - most / len(data.t))[0]
