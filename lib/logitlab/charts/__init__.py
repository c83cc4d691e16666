"""The lab's charts. They suit any table, and are drawn again in the page from the reader's own."""

from collections.abc import Mapping
from itertools import cycle, pairwise

import numpy as np

from .. import lab, metrics
from ..canvas import (
    BLUE,
    GREEN,
    GREY,
    LETTER,
    ORANGE,
    PURPLE,
    Panel,
    Pen,
    limits,
    numerals,
    round_values,
    short,
)
from ..datasets import Dataset
from ..lab import Array, Forecasts, Promises
from .chart import Chart

HEIGHT = 230
MOST_COLUMNS, MOST_WEIGHTS, MOST_DOTS = 4, 20, 600
LONG_NAME, SHORT_RANGE = 34, 7  # in letters
SHARES = (-0.03, 1.03)

CURVE, GUIDE = Pen(), Pen(GREY, 1, dashed=True)
DOT, SMALL_DOT = Pen(width=6, round=True), Pen(BLUE, 3.5, 0.8, round=True)
LUCK, HAPPENED = Pen(BLUE, 10, 0.5), Pen(ORANGE, 7, round=True)
PROMISE_KEY = [("promised, ± luck", LUCK), ("happened", HAPPENED)]
MODELS = [Pen(GREY, dashed=True), Pen(GREEN, 1), Pen(BLUE, 2.4), Pen(ORANGE, dashed=True)]


def columns(rows: Dataset, wanted: object) -> Chart:
    """The share of the ``wanted`` class along each of the most telling features."""
    is_wanted, panels = lab.is_class(rows.t, wanted), []
    for feature in lab.telling_columns(rows)[:MOST_COLUMNS]:
        members, ends = lab.groups_along(rows, feature)
        shares = [is_wanted[group].mean() for group in members.T]
        places = np.arange(len(shares))
        panel = Panel(
            f"share of {short(wanted, LONG_NAME)}", (-0.5, len(shares) - 0.5), (0, 1), 160,
            xlabel=short(feature, LONG_NAME), tick_lines=2,
        )  # fmt: skip
        panel.numbers_beside([0, 0.5, 1])
        panel.bars((places, 0), (places, shares), Pen(ORANGE, 22, 0.8))
        panel.line(panel.xlim, is_wanted.mean(), Pen(width=1, dashed=True))
        panel.names_below(places, _names(ends))
        panels.append(panel)
    return Chart(
        "lab-look", panels,
        "The features that go most closely with the target. One with many values is cut into "
        "bands. The dashed line is the share in the whole table.",
        "A bar chart for each feature, with the share of the wanted class in each group of rows.",
    )  # fmt: skip


def comparison(results: Mapping[str, Forecasts]) -> Chart:
    """Each method's loss in each fold, and its gain on the method before it."""
    losses = [result.loss_by_fold() for result in results.values()]
    folds = np.arange(1, len(losses[0]) + 1)
    key = list(zip(map(short, results), cycle([*MODELS, Pen(PURPLE)])))
    ticks = round_values(limits(losses))
    step = ticks[1] - ticks[0]
    ends = max(0, ticks[0] - step), ticks[-1] + step  # so that every line has a number above it
    scores = Panel("held-out loss", limits(folds), limits(ends), HEIGHT, xlabel="fold", key=key)
    scores.numbers_beside()
    scores.numbers_below(folds)
    for loss, (_, pen) in zip(losses, key):
        scores.line(folds, loss, pen)

    pairs = list(pairwise(results))
    each = np.array([results[old].losses - results[new].losses for old, new in pairs])
    gain, margin = each.mean(axis=1), 2 * each.std(axis=1) / np.sqrt(each.shape[1])
    names = [f"{short(new)} gains on {short(old)}" for old, new in pairs]
    gains = _intervals("gain, with its margin", "loss saved on each row", names, gain, margin)
    return Chart(
        "lab-comparison", [scores, gains],
        "First each method's loss in each fold. Then each method's gain on the one before. A bar "
        "that crosses the dashed line at zero could be luck.",
        "A line for each method runs across the folds. Beside them, a level bar for each pair of "
        "methods lies near an upright line at zero gain.",
    )  # fmt: skip


def calibration(results: Mapping[str, Forecasts], wanted: object) -> Chart:
    """For each method, what was promised and what happened in each fifth of the forecasts."""
    panels = []
    for name, result in results.items():
        kept = result.promises(wanted, result.levels(wanted)[0])
        title = f"{short(name)}: share of {short(wanted, 22)}"
        panel = Panel(title, SHARES, SHARES, HEIGHT, xlabel="mean forecast", key=PROMISE_KEY)
        panel.numbers_beside()
        panel.numbers_below()
        panel.line([0, 1], [0, 1], GUIDE)
        _draw_promises(panel, kept.promised, kept)
        panels.append(panel)
    return Chart(
        "lab-errors", panels,
        "The rows in five bins, by their held-out forecasts. If the forecasts are right, a dot "
        "falls within its bar about 19 times in 20.",
        "For each method, dots show how often forecasts came true, beside bars on the diagonal.",
    )  # fmt: skip


def by_feature(result: Forecasts, feature: str, wanted: object) -> Chart:
    """What was promised and what happened in each group of rows along one feature."""
    members, ends = lab.groups_along(result.rows, feature)
    kept = result.promises(wanted, members)
    places = np.arange(len(kept.rows))
    names = [f"{name}\n({size})" for name, size in zip(_names(ends), kept.rows)]
    panel = Panel(
        f"share of {short(wanted, LONG_NAME)}", (-0.5, len(places) - 0.5), SHARES, HEIGHT + 30,
        xlabel=short(feature, LONG_NAME), key=PROMISE_KEY,
        tick_lines=max(len(name.splitlines()) for name in names),
    )  # fmt: skip
    panel.numbers_beside()
    panel.names_below(places, names)
    panel.line(places, kept.promised, Pen(BLUE))
    _draw_promises(panel, places, kept)
    return Chart(
        "lab-by-feature", [panel],
        "The promises, with the rows grouped by one feature. Each group's size is in brackets.",
        "A line with a bar at each group shows the forecasts, and a dot shows what happened.",
    )  # fmt: skip


def roc(result: Forecasts, wanted: object) -> Chart:
    """Recall against the false alarm rate."""
    p, is_wanted = result.probability_of(wanted), lab.is_class(result.truth, wanted)
    false_rate, recall, _ = metrics.roc(is_wanted, p)
    drawn = np.unique(np.linspace(0, len(recall) - 1, MOST_DOTS).astype(int))
    title = f"recall of {short(wanted, LONG_NAME)}"
    panel = Panel(title, SHARES, SHARES, HEIGHT, xlabel="false alarm rate")
    panel.numbers_beside()
    panel.numbers_below()
    panel.line([0, 1], [0, 1], GUIDE)
    panel.line(false_rate[drawn], recall[drawn], CURVE)
    panel.text(1, 0.1, f"area {metrics.auc(is_wanted, p):.2f}", "end")
    return Chart(
        "lab-roc", [panel], "The ROC curve of the held-out forecasts.",
        "A curve climbs from one corner of a square to the opposite one, beside the diagonal.",
    )  # fmt: skip


def weights(rows: Dataset, table: Array | None, wanted: object) -> Chart | None:
    """The largest weights in the table that ``lab.print_weights`` returned, if it had one."""
    if table is None:
        return None
    order = np.argsort(-abs(table[:, 0]), kind="stable")[:MOST_WEIGHTS]
    names, (values, errors) = [short(rows.feature_names[j], 30) for j in order], table[order].T
    title = f"weight towards {short(wanted, 28)}"
    return Chart(
        "lab-weights", [_intervals(title, "per standard deviation", names, values, 2 * errors)],
        "The weights, largest first. Each bar reaches two standard errors to either side.",
        "A dot and a level bar for each feature, beside an upright line at zero.",
    )  # fmt: skip


def residuals(model: lab.Fitted, train: Dataset, test: Dataset) -> Chart:
    """A quantity against its prediction, and the residuals under the model's Gaussian."""
    predicted = model.predict(test)
    ends, drawn = limits(predicted, test.t), slice(None, None, 1 + len(test.t) // MOST_DOTS)
    left = LETTER * (1 + max(map(len, numerals(ends))))
    title = f"true {short(test.target_name, 30)}"
    cloud = Panel(title, ends, ends, HEIGHT, xlabel="predicted", left=left)
    cloud.numbers_beside()
    cloud.numbers_below()
    cloud.line(ends, ends, GUIDE)
    cloud.dots(predicted[drawn], test.t[drawn], SMALL_DOT)

    r, s = test.t - predicted, np.sqrt(model.losses(train).mean())
    reach = max(3 * s, abs(r).max()) or 1
    counts, edges = np.histogram(r, np.linspace(-reach, reach, 16))
    u, step = np.linspace(-reach, reach, 121), edges[1] - edges[0]
    bell = len(r) * step * np.exp(-((u / s) ** 2) / 2) / (s * np.sqrt(2 * np.pi)) if s else 0 * u
    bell = np.minimum(bell, len(r))
    spread = Panel("rows", limits(u), (0, limits(counts, bell)[1]), HEIGHT, xlabel="residual")
    spread.numbers_beside()
    spread.numbers_below()
    middles = edges[:-1] + step / 2
    spread.bars((middles, 0), (middles, counts), Pen(BLUE, 14, 0.4))
    spread.line(u, bell, CURVE)
    return Chart(
        "lab-quantity", [cloud, spread],
        "First the held-out values against the predicted ones. Then the residuals, under the "
        "Gaussian whose variance is the model's mean squared error in training.",
        "A scatter plot with the diagonal, and a histogram under a bell curve.",
    )  # fmt: skip


def _names(ends: Array) -> list[str]:
    """Each group's one value, or its range. Long ranges take two lines."""
    pairs = np.reshape(numerals(ends.ravel()), (-1, 2)).tolist()
    fit = all(len(low + high) < SHORT_RANGE and "-" not in low for low, high in pairs)
    joint = "–" if fit else " to\n"
    return [low if low == high else low + joint + high for low, high in pairs]


def _draw_promises(panel: Panel, places: Array, kept: Promises) -> None:
    low, high = np.clip([kept.promised - kept.margin, kept.promised + kept.margin], 0, 1)
    panel.bars((places, low), (places, high), LUCK)
    panel.dots(places, kept.happened, HAPPENED)


def _intervals(title: str, xlabel: str, names: list[str], values: Array, margins: Array) -> Panel:
    """A named level bar for each value, from the top down."""
    low, high, places = values - margins, values + margins, -np.arange(len(names))
    height, ylim = max(HEIGHT, 64 + 32 * len(names)), (0.5 - len(names), 0.5)
    panel = Panel(title, limits(low, high, 0), ylim, height, xlabel=xlabel, left=12)
    panel.numbers_below()
    panel.line(0, ylim, GUIDE)
    panel.bars((0, places), (values, places), Pen(GREY, 0.8))
    panel.bars((low, places), (high, places), LUCK)
    panel.dots(values, places, DOT)
    has_room_on_the_right = sum(panel.xlim) > 0
    anchor, right = ("start", 5) if has_room_on_the_right else ("end", -5)
    for place, name in zip(places.tolist(), names):
        panel.text(0, place, name, anchor, right, up=13)
    return panel
