"""The lab's one picture that does not depend on the table: how its rows are shared out."""

from matplotlib.axes import Axes

from logitlab.figures import GREEN, GREY, PAPER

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
