"""The lab's pictures of its folds, of a threshold to drag, and of a network that trains on."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from logitlab.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAPER,
    Choice,
    Handle,
    LiveFigure,
    Slider,
    steps,
)
from logitlab.figures.panels import plain
from logitlab.lab import Forecasts

FOLDS = 5


def shares_of_rows(ax: Axes) -> None:
    """A strip for each round of cross-validation, and one for the forecasts that they pool."""
    for strip in range(FOLDS):
        ax.text(-0.1, strip, f"round {strip + 1}", ha="right", va="center")
        for fold in range(FOLDS):
            colour, alpha, words = (GREEN, 0.45, "test") if fold == strip else (GREY, 0.2, "train")
            ax.barh(strip, 1, 0.85, fold, color=colour, alpha=alpha, edgecolor=PAPER, lw=2)
            ax.text(fold + 0.5, strip, words, ha="center", va="center")
    pooled = FOLDS + 0.4
    ax.barh(pooled, FOLDS, 0.85, color=GREEN, alpha=0.45, edgecolor=PAPER, lw=2)
    ax.text(-0.1, pooled, "pooled", ha="right", va="center")
    ax.text(FOLDS / 2, pooled, "a forecast for every row", ha="center", va="center")
    ax.set(xlim=(-1.1, FOLDS), ylim=(pooled + 0.5, -0.5))
    ax.axis("off")


def threshold_between(records: Mapping[str, Forecasts], wanted: object, miss: float) -> LiveFigure:
    """Each method's forecasts cut by a threshold, beside the cost of the mistakes."""
    edges, rule = np.linspace(0, 1, 21).round(2), 1 / (1 + miss)
    counts, costs = {}, {}
    for method, record in records.items():
        p, is_wanted = record.probability_of(wanted), record.truth == wanted
        counts[method] = [np.histogram(p[rows], edges)[0] for rows in (is_wanted, ~is_wanted)]
        costs[method] = np.array([record.mistakes(wanted, tau) for tau in edges]) @ [miss, 1]
    highest, lowest = np.max(list(counts.values()), axis=(0, 2))
    room = 0.2 * max(highest, lowest)  # for the words
    dearest = 1.05 * np.max(list(costs.values()))
    name = plain(wanted, 14)
    others = [plain(label, 14) for label in record.classes if label != wanted]
    other_name = others[0] if len(others) == 1 else f"not {name}"

    def still(rows: Axes, bill: Axes) -> None:
        rows.axhline(0, color=INK, linewidth=0.8)
        rows.set(xlim=(-0.04, 1.04), ylim=(-lowest - room, highest + room))
        rows.set(xlabel=f"forecast for {name}", ylabel="rows")
        rows.yaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")
        rows.text(0, highest + room / 3, f"{name}: missed", color=ORANGE)
        alarms = f"{other_name}: false alarms"
        rows.text(1, -lowest - room / 3, alarms, color=BLUE, ha="right", va="top")
        for cost in costs.values():
            bill.plot(edges, cost, color=GREY, linewidth=1, alpha=0.6)
        bill.axvline(rule, color=GREY, linewidth=1, linestyle="--")
        bill.text(rule + 0.02, 0.92 * dearest, f"the rule: {rule:.2g}")
        bill.set(xlim=(-0.04, 1.04), ylim=(0, dearest), xlabel="threshold", ylabel="cost")

    def moving(rows: Axes, bill: Axes, tau: float, method: str) -> str:
        (above, below), bin_is_flagged = counts[method], edges[:-1] >= round(tau, 2)
        rows.stairs(above, edges, fill=True, color=ORANGE, alpha=0.25)
        rows.stairs(-below, edges, fill=True, color=BLUE, alpha=0.25)
        rows.stairs(above * ~bin_is_flagged, edges, fill=True, color=ORANGE)
        rows.stairs(-below * bin_is_flagged, edges, fill=True, color=BLUE)
        rows.plot([tau, tau], [-lowest, highest], color=INK, linewidth=1.2)
        rows.plot(tau, -0.6 * lowest, "o", color=INK)
        missed, false = records[method].mistakes(wanted, tau)
        bill.plot(edges, costs[method], color=GREEN)
        bill.plot(tau, miss * missed + false, "o", color=INK)
        return f"Missed: {missed}. False alarms: {false}. Cost: {miss * missed + false:g}."

    threshold = Slider("threshold", steps(0, 1, 0.05), start=0.5)
    model = Choice("model", list(records))
    return LiveFigure(
        "lab-threshold", still, moving, {"tau": threshold, "method": model},
        handles=[Handle("tau", lambda tau, method: (tau, -0.6 * lowest))], panels=2,
        caption="""First the rows by their held-out forecasts. Those to the right of the threshold
        are flagged, and mistakes are solid. Then the cost of the mistakes at every threshold, in
        green for the chosen model.""",
        alt="""Two histograms of forecasts, one hanging below the other, are cut by an upright
        line. Beside them a dot moves along a curve of cost against threshold.""",
    )  # fmt: skip


def training_on(
    trained: Mapping[int, Forecasts], held_out: Mapping[int, Forecasts], wanted: object
) -> LiveFigure:
    """A network's two losses and its promises, from its records after each number of epochs."""
    epochs = list(held_out)
    top = 1.1 * max(record.loss for record in [*trained.values(), *held_out.values()])

    def still(losses: Axes, promises: Axes) -> None:
        losses.plot(epochs, [held_out[n].loss for n in epochs], color=ORANGE, label="held-out rows")
        losses.plot(
            epochs, [trained[n].loss for n in epochs], "--", color=BLUE, label="training rows"
        )
        losses.set(xscale="log", ylim=(0, top), xlabel="epochs", ylabel="loss")
        losses.xaxis.set_major_formatter("{x:g}")
        losses.legend(loc="upper left")
        promises.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
        promises.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel="mean forecast")
        promises.set_ylabel(f"share of {plain(wanted, 14)}")

    def moving(losses: Axes, promises: Axes, n: int) -> str:
        old, new = trained[n], held_out[n]
        losses.plot([n, n], [0, max(old.loss, new.loss)], color=INK, linewidth=1)
        losses.plot([n, n], [old.loss, new.loss], "o", color=INK, markersize=4)
        kept = new.promises(wanted, new.levels(wanted)[0])
        low, high = kept.promised - kept.margin, kept.promised + kept.margin
        promises.vlines(kept.promised, low, high, color=BLUE, alpha=0.5, linewidth=10)
        promises.plot(kept.promised, kept.happened, "o", color=ORANGE)
        return f"Right: {old.accuracy:.0%} of training rows, {new.accuracy:.0%} of held-out rows."

    return LiveFigure(
        "lab-training", still, moving, {"n": Slider("epochs", epochs, start=epochs[-1])},
        handles=[Handle("n", lambda n: (n, 0.08 * top))], panels=2,
        caption="""First the network's loss as training goes on. Then its held-out promises at the
        chosen epoch: the bars are what it promised, and the dots what happened.""",
        alt="""The two losses fall together, and then the held-out loss turns and climbs.
        As it climbs, five dots swing away from the diagonal towards a level line.""",
    )  # fmt: skip
