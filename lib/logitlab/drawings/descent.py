"""The landscape of the flights' loss, and the paths that descent takes over it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import QuadContourSet
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from logitlab import logistic
from logitlab.activations import softplus
from logitlab.figures import BLUE, GREY, INK, ORANGE, plane

Array = NDArray[np.float64]

LEVELS = (0.45, 0.48, 0.53, 0.6, 0.7, 0.9)
LABEL_PLACES = ((-1.2, -0.28), (-1.4, -0.36), (-1.7, -0.56), (0.1, -0.36), (-2.3, -0.03))
GAUGES = {"damaged flights": range(0, 16, 5), "their mean temperature (°F)": range(55, 76, 5)}
GAUGE_HEIGHTS, GAUGE_COLOURS = (1.1, 0), (ORANGE, BLUE)


def _in_units(
    bias: Array, weight: Array, x: Array, zero: float, unit: float
) -> tuple[Array, Array]:
    """Standardised weights, for temperatures measured from ``zero`` in steps of ``unit``."""
    return bias + weight * (zero - x.mean()) / x.std(), weight * unit / x.std()


def _contours(ax: Axes, x: Array, t: Array, zero: float, unit: float) -> QuadContourSet:
    # The grid is laid out in standard units, where it cannot miss a narrow ravine.
    bias, weight = np.meshgrid(np.linspace(-5, 2, 70), np.linspace(-5, 1.5, 70))
    z = bias[..., None] + weight[..., None] * (x - x.mean()) / x.std()
    heights = (softplus(z) - t * z).mean(axis=-1)
    places = _in_units(bias, weight, x, zero, unit)
    return ax.contour(*places, heights, LEVELS, colors=GREY, linewidths=0.7)


def draw_contours(ax: Axes, x: Array, t: Array, zero: float = 0, unit: float = 1) -> None:
    """Contours of the loss over (bias, weight), and a star at its lowest point.

    The temperatures x are measured from ``zero``, in steps of ``unit``.
    """
    _contours(ax, x, t, zero, unit)
    best = logistic.fit(((x - x.mean()) / x.std())[:, None], t)
    star = _in_units(best.bias, best.weights[0], x, zero, unit)
    ax.plot(*star, "*", color=INK, markersize=12, zorder=3)


def draw_labelled_map(ax: Axes, x: Array, t: Array) -> None:
    """Contours of the loss over (logit at 70 °F, weight), each with its height, and no star."""
    lines = _contours(ax, x, t, zero=70, unit=1)
    ax.clabel(lines, manual=LABEL_PLACES, fmt="%.2f", fontsize=9, colors=INK, inline_spacing=2)


def trail(X: Array, t: ArrayLike, rate: float, counts: Sequence[int]) -> Array:
    """The weights after each count of steps, the first count being 0.

    The loop is kept lean enough to run a million times.
    """
    theta, push, labels = np.zeros(X.shape[1]), rate * X.T / len(X), np.asarray(t, dtype=float)
    visited = [theta]
    for more in np.diff(counts):
        for _ in range(more):
            theta = theta - push.dot(expit(X.dot(theta)) - labels)
        visited.append(theta)
    return np.array(visited)


def _totals(x: Array, chances: Array) -> tuple[Array, Array]:
    """The number of damaged flights that these chances expect, and their mean temperature."""
    count = chances.sum(axis=-1)
    return count, chances @ x / count


def _gauge_places(count: Array, temperature: Array) -> list[float]:
    """How far along each gauge a reading lies, from 0 to 1."""
    readings = zip((count, temperature), GAUGES.values(), strict=True)
    return [(float(value) - ticks[0]) / (ticks[-1] - ticks[0]) for value, ticks in readings]


def draw_balance(landscape: Axes, gauges: Axes, x: Array, t: Array, zero: float) -> None:
    """The map with the line along which each total balances, and gauges that mark the record's."""
    landscape.set(xlim=(-2.8, 0.4), ylim=(-0.52, 0.06))
    landscape.set(xlabel=f"logit at {zero:g} °F", ylabel="weight")
    draw_contours(landscape, x, t, zero)
    level, weight, _ = plane(landscape, 40)
    expected = _totals(x, expit(level[..., None] + weight[..., None] * (x - zero)))
    observed = _totals(x, t)
    for heights, target, colour, style in zip(
        expected, observed, GAUGE_COLOURS, ("--", ":"), strict=True
    ):
        landscape.contour(level, weight, heights, [target], colors=colour, linestyles=style)
    for (name, ticks), height, place in zip(
        GAUGES.items(), GAUGE_HEIGHTS, _gauge_places(*observed), strict=True
    ):
        gauges.text(0, height + 0.42, name, fontweight="bold")
        gauges.plot([0, 1], [height - 0.1] * 2, color=GREY, linewidth=0.8)
        for along, tick in zip(np.linspace(0, 1, len(ticks)), ticks, strict=True):
            gauges.text(along, height - 0.15, str(tick), ha="center", va="top", fontsize=10)
        gauges.plot([place] * 2, [height - 0.1, height + 0.17], color=INK, zorder=4)
        gauges.text(place, height + 0.21, "observed", ha="center", fontsize=10)
    gauges.set(xlim=(-0.06, 1.06), ylim=(-0.4, 1.7))
    gauges.axis("off")


def fill_gauges(gauges: Axes, x: Array, t: Array, chances: Array) -> str:
    """Fill each gauge as far as these chances of damage expect."""
    expected, observed = _totals(x, chances), _totals(x, t)
    for place, height, colour in zip(
        _gauge_places(*expected), GAUGE_HEIGHTS, GAUGE_COLOURS, strict=True
    ):
        gauges.plot([0, place], [height] * 2, color=colour, linewidth=12, solid_capstyle="butt")
    words = "{:.1f} flights, at {:.1f} °F"
    return f"Expected: {words.format(*expected)}. Observed: {words.format(*observed)}."
