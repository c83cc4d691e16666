"""The lab's pictures of its folds, and of a threshold to drag."""

import numpy as np
from matplotlib.axes import Axes

from logitlab.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAPER,
    Handle,
    LiveFigure,
    Slider,
    steps,
)
from logitlab.figures.panels import plain
from logitlab.lab import Forecasts

FOLDS = 5
WORDS_WIDTH = 7  # in bins of the histogram of forecasts


def shares_of_rows(ax: Axes) -> None:
    """A strip for each round of cross-validation, and one for the forecasts that they pool."""
    for strip in range(FOLDS):
        ax.text(-0.1, strip, f"round {strip + 1}", ha="right", va="center", fontsize=9)
        for fold in range(FOLDS):
            colour, alpha, words = (GREEN, 0.45, "test") if fold == strip else (GREY, 0.2, "train")
            ax.barh(strip, 1, 0.85, fold, color=colour, alpha=alpha, edgecolor=PAPER, lw=2)
            ax.text(fold + 0.5, strip, words, ha="center", va="center", fontsize=9)
    pooled = FOLDS + 0.4
    ax.barh(pooled, FOLDS, 0.85, color=GREEN, alpha=0.45, edgecolor=PAPER, lw=2)
    ax.text(-0.1, pooled, "pooled", ha="right", va="center", fontsize=9)
    ax.text(FOLDS / 2, pooled, "a forecast for every row", ha="center", va="center", fontsize=9)
    ax.set(xlim=(-0.9, FOLDS), ylim=(pooled + 0.5, -0.5))
    ax.axis("off")


def threshold_between(record: Forecasts, wanted: object, miss: float) -> LiveFigure:
    """The forecasts of the wanted class above an axis and the others' below, cut by a threshold."""
    p, is_wanted = record.probability_of(wanted), record.truth == wanted
    edges = np.linspace(0, 1, 21).round(2)
    above, below = (np.histogram(p[rows], edges)[0] for rows in (is_wanted, ~is_wanted))
    room = 0.3 * max(above.max(), below.max())  # for the words
    top, bottom = above.max() + room, -below.max() - room
    name = plain(wanted, 14)
    others = [plain(label, 14) for label in record.classes if label != wanted]
    other_name = others[0] if len(others) == 1 else f"not {name}"

    def still(ax: Axes) -> None:
        ax.stairs(above, edges, fill=True, color=ORANGE, alpha=0.25)
        ax.stairs(-below, edges, fill=True, color=BLUE, alpha=0.25)
        ax.axhline(0, color=INK, linewidth=0.8)
        ax.set(xlim=(-0.04, 1.04), ylim=(bottom, top), xlabel=f"forecast for {name}")
        ax.yaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")
        ax.set_ylabel(f"← {other_name}     rows     {name} →")
        ax.text(0, above[:WORDS_WIDTH].max() + room / 4, "missed", color=ORANGE)
        under = -below[-WORDS_WIDTH:].max() - room / 4
        ax.text(1, under, "false alarms", color=BLUE, ha="right", va="top")

    def moving(ax: Axes, tau: float) -> str:
        flagged, bin_is_flagged = p >= tau, edges[:-1] >= round(tau, 2)
        ax.stairs(above * ~bin_is_flagged, edges, fill=True, color=ORANGE)
        ax.stairs(-below * bin_is_flagged, edges, fill=True, color=BLUE)
        ax.plot([tau, tau], [bottom + room, top - room], color=INK, linewidth=1.2)
        ax.plot(tau, 0, "o", color=INK)
        missed, false = np.sum(is_wanted & ~flagged), np.sum(~is_wanted & flagged)
        return f"Missed: {missed}. False alarms: {false}. Cost: {miss * missed + false:g}."

    return LiveFigure(
        "lab-threshold", still, moving, {"tau": Slider("threshold", steps(0, 1, 0.05), start=0.5)},
        handles=[Handle("tau", lambda tau: (tau, 0))], height=3.3,
        caption="""The rows by their held-out forecasts, with the wanted class above the axis and
        the rest below. Those to the right of the threshold are flagged. Mistakes are solid.""",
        alt="""Two histograms of forecasts, one hanging below the other, are cut by an upright
        line. The upper one is solid to its left, and the lower one to its right.""",
    )  # fmt: skip
