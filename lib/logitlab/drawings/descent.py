"""The landscape of the flights' loss, and the paths that descent takes over it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import QuadContourSet
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from logitlab import logistic
from logitlab.activations import softplus
from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, arrow, plane

Array = NDArray[np.float64]

LEVELS = (0.45, 0.48, 0.53, 0.6, 0.7, 0.9)
LABEL_PLACES = ((-1.2, -0.28), (-1.4, -0.36), (-1.7, -0.56), (0.1, -0.36), (-2.3, -0.03))
PIVOT = 70  # °F: the map names a curve by its logit here
MAP_LEVELS, MAP_WEIGHTS = (-3.5, 0.9), (-0.6, 0.1)
LEVEL_GROUND = 0.05  # a slope whose arrow would be shorter than its own head
TWIN_GAP = 0.33  # degrees between flights that would hide each other
GAUGES = {"damaged flights": range(0, 16, 5), "their mean temperature (°F)": range(55, 76, 5)}
GAUGE_HEIGHTS, GAUGE_COLOURS = (1.1, 0), (ORANGE, BLUE)


def _in_units(
    bias: Array, weight: Array, x: Array, zero: float, unit: float
) -> tuple[Array, Array]:
    """Standardised weights, for temperatures measured from ``zero`` in steps of ``unit``."""
    return bias + weight * (zero - x.mean()) / x.std(), weight * unit / x.std()


def _contours(
    ax: Axes, x: Array, t: Array, zero: float, unit: float, levels: Sequence[float]
) -> QuadContourSet:
    # The grid is laid out in standard units, where it cannot miss a narrow ravine.
    bias, weight = np.meshgrid(np.linspace(-5, 2, 70), np.linspace(-5, 1.5, 70))
    z = bias[..., None] + weight[..., None] * (x - x.mean()) / x.std()
    heights = (softplus(z) - t * z).mean(axis=-1)
    places = _in_units(bias, weight, x, zero, unit)
    return ax.contour(*places, heights, levels, colors=GREY, linewidths=0.7)


def draw_contours(
    ax: Axes, x: Array, t: Array, zero: float = 0, unit: float = 1, levels: Sequence[float] = LEVELS
) -> None:
    """Contours of the loss over (bias, weight), and a star at its lowest point.

    The temperatures x are measured from ``zero``, in steps of ``unit``.
    """
    _contours(ax, x, t, zero, unit, levels)
    best = logistic.fit(((x - x.mean()) / x.std())[:, None], t)
    star = _in_units(best.bias, best.weights[0], x, zero, unit)
    ax.plot(*star, "*", color=INK, markersize=12, zorder=3)


def draw_labelled_map(ax: Axes, x: Array, t: Array) -> None:
    """Contours of the loss over (logit at 70 °F, weight), each with its height, and no star."""
    ax.set(xlim=MAP_LEVELS, ylim=MAP_WEIGHTS, xlabel=f"logit at {PIVOT} °F", ylabel="weight")
    ax.set_box_aspect(1)
    lines = _contours(ax, x, t, zero=PIVOT, unit=1, levels=LEVELS)
    ax.clabel(lines, manual=LABEL_PLACES, fmt="%.2f", fontsize=10, colors=INK, inline_spacing=2)


def side_by_side(x: Array, t: Array) -> Array:
    """The temperatures, with flights that would hide each other set a little apart."""
    twins = (x[:, None] == x) & (t[:, None] == t)
    earlier, later = np.tril(twins, -1).sum(axis=1), np.triu(twins, 1).sum(axis=1)
    return np.asarray(x + TWIN_GAP * (earlier - later) / 2)


def draw_pulls(
    landscape: Axes, curve: Axes, x: Array, t: Array, level: float, weight: float
) -> str:
    """Each flight's pull on one curve, and their joint effect as an arrow on the labelled map."""
    z, degrees = level + weight * (x - PIVOT), np.linspace(50, 85, 36)
    ends, places = np.column_stack([expit(z), t]), side_by_side(x, t)
    for label, colour in enumerate((BLUE, ORANGE)):
        own = t == label
        curve.plot(np.repeat(places[own], 3), parted(ends[own]), color=colour, linewidth=1.1)
    curve.plot(degrees, expit(level + weight * (degrees - PIVOT)), color=GREEN, linewidth=2.2)
    pulls = t - expit(z)
    lift, turn = pulls.mean(), pulls @ (x - PIVOT) / len(x)
    # Measured in sides of the square map, so that the arrow crosses the contours at right angles.
    sides = np.array([np.ptp(MAP_LEVELS), np.ptp(MAP_WEIGHTS)])
    downhill = sides * [lift, turn]
    steepness = np.linalg.norm(downhill)
    if steepness > LEVEL_GROUND:
        step = 0.24 * np.tanh(2 * steepness) * sides * downhill / steepness
        arrow(landscape, (level, weight), step, GREEN, linewidth=2.4, mutation_scale=16)
    landscape.plot(level, weight, "o", color=GREEN, markersize=6, zorder=4)
    up, down = pulls[t == 1].sum(), -pulls[t == 0].sum()
    told = f"Pulls: {up:.1f} up, {down:.1f} down. Turn: {round(turn * len(x))}.".replace("-", "−")
    return f"L = {np.mean(softplus(z) - t * z):.4f}. {told}"


def least_over_bias(x: Array, t: Array, weights: Array) -> Array:
    """The least loss at each weight, among a fine grid of logits at the gap between the classes."""
    gap = (x[t == 1].max() + x[t == 0].min()) / 2
    z = np.linspace(-3, 3, 121)[:, None, None] + np.outer(weights, x - gap)
    return np.asarray((softplus(z) - t * z).mean(axis=-1).min(axis=0))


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
