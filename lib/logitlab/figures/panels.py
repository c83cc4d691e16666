"""Single panels for the lab: a table's rows and a model's predictions, on any columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from ..canvas import limits, short
from ..datasets import Dataset
from .marks import _colour, plane, shade_classes
from .style import COLOURS, GREY, MARKERS

Array = NDArray[Any]

MOST_NAMED = 20  # classes named in a legend, or on an axis
FEW_VALUES = 30  # a column with no more than these piles its marks up
SPECK = Path([(-0.03, 0), (0.03, 0)], [Path.MOVETO, Path.LINETO])  # round ends make it a dot


class Marks(Line2D):
    """Markers drawn as one path. A browser is slow to swap in hundreds of separate elements."""

    def draw(self, renderer: RendererBase) -> None:
        centres = self.get_transform().transform(self.get_xydata())
        if not len(centres):
            return
        is_dot, style = self.get_marker() == "o", MarkerStyle(self.get_marker())
        shape = SPECK if is_dot else style.get_path().transformed(style.get_transform())
        corners = renderer.points_to_pixels(self.get_markersize()) * np.asarray(shape.vertices)
        codes = np.tile(np.asarray(shape.codes), len(centres))
        path = Path((centres[:, None] + corners).reshape(-1, 2), codes)
        path.should_simplify = False
        pen: dict[str, Any] = {"lw": self.get_markersize() if is_dot else 0, "capstyle": "round"}
        patch = PathPatch(path, color=self.get_color(), fill=not is_dot, snap=False, **pen)
        patch.set_transform(IdentityTransform())
        patch.draw(renderer)


def against_target(ax: Axes, rows: Dataset, classes: Array) -> None:
    """The target against the rows' one column; classes are spread a little, to be seen."""
    x = rows.X[:, 0]
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(x))
    _scatter(ax, x, np.searchsorted(classes, rows.t) + jitter, rows, classes)
    ax.set_yticks(*ticks(classes), fontsize=10 if len(classes) <= 10 else 8)
    ax.set_ylim(len(classes) - 0.5, -0.5)
    ax.set_xlabel(plain(rows.feature_names[0]))


def spread_ties(x: Array, seed: int = 1) -> Array:
    """A column of few values, each moved at random by under a third of the least gap."""
    values = np.unique(x)
    if not 1 < len(values) <= FEW_VALUES:
        return x
    return x + np.diff(values).min() * np.random.default_rng(seed).uniform(-0.3, 0.3, x.shape)


def along_one(ax: Axes, model: Any, train: Dataset, rows: Dataset, classes: Array) -> None:
    """The rows against their one column, with the model's regions."""
    against_target(ax, rows, classes)
    ax.set_xlim(limits(train.X, rows.X))
    _shade(ax, lambda points: model.logits(points[:, :1]), classes)


def over_two(
    ax: Axes, model: Any, train: Dataset, rows: Dataset, classes: Array, swapped: bool
) -> None:
    """The model over two columns, which are ``swapped`` if it takes them in the other order."""
    order = [1, 0] if swapped else [0, 1]
    x, y = spread_ties(rows.X[:, 0]), spread_ties(rows.X[:, 1], seed=2)
    xlim, ylim = limits(train.X[:, 0], x), limits(train.X[:, 1], y)
    xlabel, ylabel = map(plain, rows.feature_names)
    ax.set(xlim=xlim, ylim=ylim, xlabel=xlabel, ylabel=ylabel)
    _scatter(ax, x, y, rows, classes)
    _shade(ax, lambda points: model.logits(points[:, order]), classes)


def _shade(ax: Axes, logits: Callable[[Array], Array], classes: Array) -> None:
    """Tint the regions. Once the colours repeat, outline and name them too."""
    shade_classes(ax, logits)
    if len(classes) <= len(COLOURS):
        return
    u, v, points = plane(ax)
    z = logits(points)
    for k in np.unique(z.argmax(axis=1)):
        margin = (z[:, k] - np.delete(z, k, axis=1).max(axis=1)).reshape(u.shape)
        ax.contour(u, v, margin, [0], colors=GREY, linewidths=0.6)
        cells = np.argwhere(margin > 0)
        if len(cells) > margin.size / 30:
            i, j = cells[np.argmin(np.sum((cells - cells.mean(axis=0)) ** 2, axis=1))]
            ax.text(u[i, j], v[i, j], plain(classes[k], 8), ha="center", va="center", fontsize=8)


def _scatter(ax: Axes, x: Array, y: Array, rows: Dataset, classes: Array) -> None:
    """A class keeps its mark even when some of the ``classes`` have no rows here."""
    groups = [rows.t == label for label in classes]
    for k, group in enumerate(groups):
        ax.add_line(Marks(x[group], y[group], **mark(k)))
    ax.autoscale_view()


def mark(k: int) -> dict[str, Any]:
    """How a row of class k is drawn."""
    marker = MARKERS[k % len(MARKERS)]
    return {"ls": "none", "marker": marker, "color": _colour(k), "ms": 4.5, "mew": 0}


def canvas(frame: Axes, left: float = 0.75) -> Axes:
    """Axes of a setting's own, since it may not change the frame's. ``left`` is in inches."""
    width, height = np.array(frame.bbox.size) / frame.figure.dpi
    x, y = left / width, 0.5 / height
    ax = frame.inset_axes((x, y, 0.96 - x, 0.95 - y))
    ax.locator_params(nbins=5)
    ax.ticklabel_format(scilimits=(-3, 5))
    return ax


def plain(name: object, most: int = 30) -> str:
    """A name cut in the middle to fit, whose dollar signs matplotlib will not take for maths."""
    return short(name, most).replace("$", r"\$")


def ticks(classes: Array) -> tuple[range, list[str]]:
    """Places and names for the classes on an axis, thinned out if they are many."""
    places = range(0, len(classes), -(-len(classes) // MOST_NAMED))
    return places, [plain(classes[k], 12) for k in places]
