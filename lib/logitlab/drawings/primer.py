"""The primer's pictures of a matrix: mixes of its columns, and the valley that it bends."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab.figures import BLUE, GREY, INK, ORANGE, arrow

Array = NDArray[np.float64]

REACH = 6.6  # how far from the origin the mixes of two columns are shown
FAR = 12  # a number of steps that leaves the picture


def two_columns(ax: Axes, columns: Array, target: tuple[float, float]) -> None:
    """The columns of a 2 × 2 matrix as arrows, the grid of whole steps along them, and a star."""
    for along, across in (columns.T, columns.T[::-1]):
        for steps in range(-6, 7):
            ends = steps * across + np.outer([-FAR, FAR], along)
            ax.plot(*ends.T, color=GREY, linewidth=0.3)
    for column, colour in zip(columns.T, (BLUE, ORANGE), strict=True):
        arrow(ax, (0, 0), column, colour, linewidth=2.6)
    ax.plot(*target, "*", color=INK, markersize=15, markerfacecolor="none")
    ticks = range(-6, 7, 3)
    ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), aspect="equal", xticks=ticks, yticks=ticks)
    ax.set(xlabel="first entry", ylabel="second entry")


def walk_along_columns(ax: Axes, columns: Array, v: Array) -> str:
    """Walk v₁ times along the first column, and then v₂ times along the second."""
    corner, end = v[0] * columns[:, 0], columns @ v + 0.0  # adding zero turns −0 into 0
    ax.plot([0, corner[0]], [0, corner[1]], "--", color=BLUE, linewidth=1.5)
    ax.plot(*np.transpose([corner, end]), "--", color=ORANGE, linewidth=1.5)
    ax.plot(*end, "o", color=INK)
    first, second, total = (f"({x:g}, {y:g})" for x, y in (*columns.T, end))
    sign = "+" if v[1] >= 0 else "-"
    return f"{v[0]:g} × {first} {sign} {abs(v[1]):g} × {second} = {total}".replace("-", "−")


def valley(ax: Axes, reach: float) -> None:
    """Contours of x² + xy + y², at equal steps of height."""
    x, y = np.meshgrid(np.linspace(-reach, reach, 50), np.linspace(-reach, reach, 50))
    ax.contour(x, y, x**2 + x * y + y**2, [1, 3, 5, 7, 9, 11], colors=GREY, linewidths=0.6)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel="$x$", ylabel="$y$")
    ax.set(xticks=range(-2, 3), yticks=range(-2, 3))
