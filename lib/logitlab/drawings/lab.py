"""The lab's pictures of its folds, of its forecasts by group, and of a threshold."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from logitlab.figures import GREEN, GREY, INK, ORANGE, PAPER, Handle, LiveFigure, diagnostics
from logitlab.figures.panels import plain
from logitlab.lab import Forecasts

FOLDS = 5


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


def promises_by_group(
    ax: Axes, tops: ArrayLike, groups: ArrayLike, feature: str, wanted: object
) -> None:
    """Each group is a mean forecast, its margin and the share that came true."""
    promised, margin, happened = np.asarray(groups).T
    places = np.arange(len(promised))
    ax.errorbar(places, promised, margin, color=INK, linewidth=1.2, capsize=4, label="promised")
    ax.plot(places, happened, "o", color=ORANGE, zorder=3, label="happened")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
    ax.set_xticks(places, [f"{top:.4g}" for top in np.asarray(tops)])
    ax.set(xlim=(-0.5, len(places) - 0.5), ylim=(-0.04, 1.04))
    ax.set(
        xlabel=f"{plain(feature, 20)} (top of each group)", ylabel=f"share of {plain(wanted, 20)}"
    )


def threshold_between(held: Forecasts, wanted: object, miss: float) -> LiveFigure | None:
    """The figure of ``diagnostics.threshold``, labelled with the names of the classes."""
    figure = diagnostics.threshold(held.of(wanted), held.truth == wanted, miss)
    if figure is None:
        return None
    scene, name = figure.scene, plain(wanted, 14)
    others = [plain(label, 14) for label in held.classes if label != wanted]
    labels = [others[0] if len(others) == 1 else f"not {name}", name]
    top = scene.axes[0].get_ylim()[1] / 1.1  # where the threshold's line ends

    def still(counts: Axes, curve: Axes) -> None:
        scene.still(counts, curve)
        legend = counts.get_legend()
        for text, label in zip(legend.get_texts() if legend else [], labels):
            text.set_text(label)
        counts.set_xlabel(f"probability of {name}")

    return LiveFigure(
        figure.name, still, scene.moving, scene.controls, caption=figure.caption, alt=figure.alt,
        handles=[Handle("tau", lambda tau: (tau, top))], panels=2,
    )  # fmt: skip
