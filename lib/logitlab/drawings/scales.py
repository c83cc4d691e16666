"""One chance on three rulers: as a probability, as odds and as a logit; and as a divided bar."""

import numpy as np
from matplotlib.axes import Axes

from logitlab.activations import sigmoid
from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREY, INK, ORANGE, PAPER

HEIGHTS = (2, 1, 0)
HALF_BAR = 0.45  # half the width of the bar on the sigmoid, in logits
LARGEST_ODDS, LARGEST_LOGIT = 20, 3.2


def _across(p: float) -> list[float]:
    """Where p falls on each ruler, from 0 at the left edge to 1 at the right."""
    odds = p / (1 - p)
    return [p, odds / LARGEST_ODDS, _logit_across(np.log(odds))]


def _logit_across(z: float) -> float:
    return 0.5 + z / (2 * LARGEST_LOGIT)


def rulers(ax: Axes) -> None:
    """The three rulers, with a thread through them for each tenth of probability."""
    for p in np.arange(1, 10) / 10:
        ax.plot(_across(p), HEIGHTS, color=GREY, linewidth=0.6, alpha=0.5)
    ticks = {
        "probability": {p: f"{p:g}" for p in (0, 0.25, 0.5, 0.75, 1)},
        "odds": {odds / LARGEST_ODDS: str(odds) for odds in (0, 1, 3, 5, 10, 15)},
        "logit": {_logit_across(z): str(z).replace("-", "−") for z in range(-3, 4)},
    }
    clearing = {"facecolor": PAPER, "linewidth": 0, "pad": 1}  # keeps the threads off a number
    for height, (name, labels) in zip(HEIGHTS, ticks.items(), strict=True):
        ax.plot([0, 1], [height, height], color=INK, linewidth=1.2)
        ax.plot(list(labels), [height] * len(labels), "|", color=INK, markersize=7)
        above = height == HEIGHTS[0]  # where no thread runs
        ax.text(1.02, height + (0.38 if above else 0.14), name, ha="right", fontweight="bold")
        for place, label in labels.items():
            level = height + (0.22 if above else -0.18)
            ax.text(place, level, label, ha="center", va="center", fontsize=10, bbox=clearing)
    ax.plot([1.01, 1.01], HEIGHTS[1:], ">", color=INK, markersize=5)  # the ends that are open
    ax.plot(-0.01, HEIGHTS[2], "<", color=INK, markersize=5)
    ax.set(xlim=(-0.05, 1.05), ylim=(-0.35, 2.6))
    ax.axis("off")


def thread(ax: Axes, p: float) -> str:
    """Mark p on all three rulers."""
    ax.plot(_across(p), HEIGHTS, "o-", color=ORANGE)
    odds = p / (1 - p)
    return f"probability {p:.2f}, odds {odds:.2f}, logit {np.log(odds):.2f}".replace("-", "−")


def sigmoid_graph(ax: Axes) -> None:
    """The sigmoid between its two asymptotes."""
    z = np.linspace(-5, 5, 101)
    for level in (0, 1):
        ax.axhline(level, color=GREY, linestyle="--", linewidth=0.8)
    ax.plot(z, sigmoid(z), color=INK)
    for name, colour in (("for", ORANGE), ("against", BLUE)):
        ax.plot([], [], "s", color=colour, alpha=0.7, markersize=10, markeredgewidth=0, label=name)
    ax.legend(loc="center", bbox_to_anchor=(0.5, 0.97), ncols=2, fontsize=12, handletextpad=0)
    ax.set(xlim=(-5, 5), ylim=(-0.11, 1.11), yticks=[0, 0.5, 1])
    ax.set(xlabel="logit $z$", ylabel=r"probability $\sigma(z)$")


def split_bar(ax: Axes, z: float) -> str:
    """A bar cut at σ(z), with its shorter part marked off along the longer."""
    p, sides = float(sigmoid(z)), z + np.array([-HALF_BAR, HALF_BAR])
    ax.fill_between(sides, 0, p, color=ORANGE, alpha=0.7, linewidth=0)
    ax.fill_between(sides, p, 1, color=BLUE, alpha=0.7, linewidth=0)
    shorter = min(p, 1 - p)
    from_end = np.arange(shorter, 1, shorter)
    notches = from_end if z < 0 else 1 - from_end
    across = parted(np.tile(sides, (len(notches), 1)))
    ax.plot(across, np.repeat(notches, 3), color=PAPER, linewidth=1.2)
    ax.plot(z, p, "o", color=INK)
    odds = f"{np.exp(z):.3g} to 1" if z >= 0 else f"1 to {np.exp(-z):.3g}"
    return f"logit {z:.2f}, odds {odds}, probability {p:.3f}".replace("-", "−")
