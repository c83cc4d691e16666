"""The shuttle flights, drawn alike wherever they appear."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab.figures import GREY, INK, scatter_classes

FORECAST = 31  # °F, for the morning of the launch
WARMEST_SHOWN = 85


def stacked(x: ArrayLike, t: ArrayLike, stack: float = 0.05, clear: float = 0) -> NDArray[Any]:
    """Each flight's place in a picture: its temperature, and ``clear`` outside its label.

    Flights that would hide each other are stacked ``stack`` apart: outwards, or inwards if it is
    negative.
    """
    x, t = np.asarray(x), np.asarray(t)
    twins = np.array([np.sum((x[:i] == x[i]) & (t[:i] == t[i])) for i in range(len(x))])
    return np.column_stack([x, t + (clear + stack * twins) * (2 * t - 1)])


def draw_flights(
    ax: Axes, x: ArrayLike, t: ArrayLike, left: float = 25, stack: float = 0.05
) -> None:
    """The flights, `stacked`, on an axis that starts at ``left`` °F."""
    scatter_classes(ax, stacked(x, t, stack), t, ["no damage", "damage"], size=6)
    ax.legend(loc="lower right", bbox_to_anchor=(1.03, 0.97), ncols=2, columnspacing=0.6,
              handletextpad=0)  # fmt: skip
    ax.set(xlim=(left, WARMEST_SHOWN), ylim=(-0.17, 1.12), yticks=[0, 0.5, 1])
    ax.set(xlabel="temperature (°F)", ylabel="probability of damage")
    if left < FORECAST:
        ax.axvline(FORECAST, color=GREY, linestyle=":", linewidth=1.2)
        ax.text(FORECAST, 1.02, f"{FORECAST} °F", color=INK, ha="center", va="bottom",
                transform=ax.get_xaxis_transform())  # fmt: skip
