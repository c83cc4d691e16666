"""The triangle of all distributions over three faces, with the line of those that average 7/3."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab.drawings.strokes import bars
from logitlab.figures import BLUE, GREY, INK, ORANGE

Array = NDArray[np.float64]

FACES = np.arange(1.0, 4)
CORNERS = np.array([[0, 0], [0.5, np.sqrt(3) / 2], [1, 0]])


def die(threes: float) -> Array:
    """The three-faced die that averages 7/3 and has this chance of a three."""
    return np.array([threes - 1 / 3, 4 / 3 - 2 * threes, threes])


def place(threes: float) -> Array:
    """Where that die lies in the triangle."""
    return die(threes) @ CORNERS


def dice(
    score: Callable[[Array], Array], name: str, levels: Sequence[float]
) -> tuple[Callable[..., None], Callable[..., str]]:
    """`still` and `moving` for a die's bars, and the contours of a score along the last axis."""
    a, b = np.meshgrid(np.linspace(0, 1, 41), np.linspace(0, 1, 41))
    grid = np.stack([a * (1 - b), 1 - a, a * b], axis=-1)
    across, up = np.moveaxis(grid @ CORNERS, -1, 0)
    heights = score(grid)

    def still(ax: Axes, chances: Axes) -> None:
        ax.fill(*CORNERS.T, facecolor="none", edgecolor=GREY)
        ax.contour(across, up, heights, levels, colors=GREY, linewidths=0.5)
        ax.plot(*np.transpose([place(1 / 3), place(2 / 3)]), color=INK)
        for face, (x, y) in enumerate(CORNERS, start=1):
            ax.text(x, y + (0.03 if y else -0.08), f"always {face}", ha="center", fontsize=10)
        ax.set(xlim=(-0.13, 1.13), ylim=(-0.1, 0.95), aspect="equal")
        ax.set_axis_off()
        chances.set(xlim=(0.4, 3.6), ylim=(0, 0.7), xticks=FACES)
        chances.set(xlabel="face $k$", ylabel="probability $p_k$")

    def moving(ax: Axes, chances: Axes, threes: float) -> str:
        p = die(threes)
        level = float(score(p))
        ax.contour(across, up, heights, [level], colors=ORANGE, linewidths=1.3, linestyles="--")
        ax.plot(*place(threes), "o", color=INK)
        bars(chances, FACES, p, BLUE)
        return f"p = ({p[0]:.2f}, {p[1]:.2f}, {p[2]:.2f}), and {name} = {level:.4f}."

    return still, moving
