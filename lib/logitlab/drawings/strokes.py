"""Many marks drawn as one path, which a browser redraws far faster than a path for each."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

#: The length of the stroke that stands for a dot, as a share of the axes' width.
SPECK = 0.0006


def parted(rows: ArrayLike) -> Array:
    """The rows end to end, with gaps between them at which ``plot`` lifts its pen."""
    lines = np.asarray(rows, dtype=float)
    return np.column_stack([lines, np.full(len(lines), np.nan)]).ravel()


def dots(ax: Axes, x: Array, y: Array, colour: str, size: float) -> None:
    """A dot at each point. The axes' limits must already be set."""
    across = np.column_stack([x, x + SPECK * np.ptp(ax.get_xlim())])
    up = np.column_stack([y, y])
    # Snapped to the pixels, so short a stroke may have no length, and not be drawn.
    ax.plot(parted(across), parted(up), color=colour, lw=size, solid_capstyle="round", snap=False)


def bars(ax: Axes, places: ArrayLike, heights: Array, colour: str, width: float = 0.7) -> None:
    """A bar at each place, as one outline that runs along zero between them."""
    across = np.add.outer(places, width / 2 * np.array([-1, -1, 1, 1]))
    ax.fill(across.ravel(), np.outer(heights, [0, 1, 1, 0]).ravel(), color=colour, linewidth=0)
