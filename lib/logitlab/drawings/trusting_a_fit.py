"""The figures of the chapter on uncertainty and decisions."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from logitlab import logistic, metrics
from logitlab.activations import logit, sigmoid
from logitlab.drawings.flight_record import (
    DEGREES,
    Array,
    Drawing,
    draw_record,
    with_minus_signs,
)
from logitlab.drawings.flights import FORECAST, stacked
from logitlab.figures import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, PURPLE

#: The posterior's curves are written z = c + θ (x − CENTRE).
CENTRE = 70
#: How far from the true weight the line that tips a bowl has its handle.
LEVER = 0.25
#: A Gaussian in the plane has 95% of its total within this many standard deviations of its centre.
RADIUS_95 = np.sqrt(-2 * np.log(0.05))
#: Where the readings' curves are named, as a temperature and a probability.
READING_LABELS = {
    "three shapes": (32.5, 1.05),
    "optimist": (40.5, 0.865),
    "sceptic": (32.5, 0.715),
    "both at once": (32.5, 0.56),
}
READING_COLOURS = {"optimist": ORANGE, "sceptic": BLUE, "both at once": PURPLE}


class Pile(NamedTuple):
    """The scale of a histogram of weights, with two bars at its left for those that are off it."""

    edges: Array
    beyond: float  # where the bar stands for the finite weights that are too steep for the scale
    separable: float  # and the bar for the infinite ones
    ticks: list[float]
    label: str


WEIGHTS = Pile(np.linspace(-0.8, 0.12, 24), -0.88, -1.02, [-0.6, -0.4, -0.2, 0], "refitted weight")
ERRORS = Pile(
    np.linspace(-5, 3.5, 18), -5.75, -6.75, [-4, -2, 0, 2], "distance, in our fit's standard errors"
)


def one_flight_changed(x: Array, t: Array) -> Drawing:
    """The fit to the record, and to the record with one flight's outcome reversed."""

    def still(ax: Axes) -> None:
        draw_record(ax, x, t)
        ax.plot(DEGREES, logistic.fit(x, t).predict_proba(DEGREES)[:, 1], color=INK)

    def moving(ax: Axes, flight: int) -> str:
        i, changed = flight - 1, t.copy()
        changed[i] = 1 - t[i]
        model = logistic.fit(x, changed)
        ax.plot([x[i], x[i]], [t[i], changed[i]], ":", color=GREEN, linewidth=1.2)
        ax.plot(x[i], changed[i], "s", color=GREEN)
        ax.plot(DEGREES, model.predict_proba(DEGREES)[:, 1], "--", color=GREEN)
        cold = model.predict_proba([FORECAST])[0, 1]
        return with_minus_signs(f"weight {model.weights[0]:.3f}; at {FORECAST} °F, p = {cold:.4f}")

    return still, moving


def label_pile(ax: Axes, pile: Pile) -> None:
    """The horizontal axis of a pile of weights."""
    numbers = [with_minus_signs(f"{tick:g}") for tick in pile.ticks]
    ax.set_xticks([pile.separable, pile.beyond, *pile.ticks], ["−∞", "…", *numbers])
    width = pile.edges[1] - pile.edges[0]
    ax.set(xlim=(pile.separable - 1.5 * width, pile.edges[-1]), xlabel=pile.label)


def draw_pile(ax: Axes, pile: Pile, weights: Array, unit: float) -> None:
    """A histogram of weights, on which ``unit`` of them make a bar of height 1."""
    edges, width = pile.edges, pile.edges[1] - pile.edges[0]
    beyond = np.isfinite(weights) & (weights < edges[0])
    ax.stairs(np.histogram(weights, edges)[0] / unit, edges, fill=True, color=BLUE, alpha=0.6)
    ax.bar(pile.beyond, beyond.sum() / unit, width, color=BLUE)
    ax.bar(pile.separable, np.isneginf(weights).sum() / unit, width, color=ORANGE)


def flying_again(x: Array, t: Array, records: Array, weights: Array) -> Drawing:
    """The fits to the first so many invented records, and the pile of their weights."""
    degrees, most_curves = np.linspace(45, 85, 41), 50
    truth = logistic.fit(x, t)

    @cache
    def curve(number: int) -> Array:
        damaged = records[number]
        if np.isfinite(weights[number]):
            return logistic.fit(x, damaged).predict_proba(degrees)[:, 1]
        return 1.0 * (degrees <= x[damaged].max(initial=0))  # a separable record's step

    def still(curves: Axes, pile: Axes) -> None:
        curves.set(xlim=(45, 85), ylim=(-0.07, 1.07), yticks=[0, 0.5, 1])
        curves.set(xlabel="temperature (°F)", ylabel="probability of damage")
        label_pile(pile, WEIGHTS)
        pile.axvline(truth.weights[0], color=INK, linestyle=":", linewidth=1.2)
        pile.set(ylim=(0, 1.05), yticks=[], ylabel="records")

    def moving(curves: Axes, pile: Axes, flown: int) -> str:
        latest, so_far = flown - 1, weights[:flown]
        for number in range(min(latest, most_curves)):
            curves.plot(degrees, curve(number), color=GREY, linewidth=0.7, alpha=0.5)
        curves.plot(degrees, truth.predict_proba(degrees)[:, 1], color=INK)
        curves.plot(degrees, curve(latest), "--", color=GREEN)
        curves.plot(x, records[latest], "s", color=GREEN, markersize=4, markeredgewidth=0)
        draw_pile(pile, WEIGHTS, so_far, unit=6 + flown / 6)  # the scale shrinks as the pile grows
        separable = np.isinf(so_far).sum()
        return with_minus_signs(f"Latest weight {so_far[-1]:.2f}. Separable so far: {separable}.")

    return still, moving


def two_bowls_tipped() -> Drawing:
    """A shallow parabola and a sharp one, each with the same straight line added."""
    moves, curvatures = np.linspace(-0.4, 0.4, 81), (100, 400)

    def still(*panels: Axes) -> None:
        for ax, curvature in zip(panels, curvatures, strict=True):
            ax.plot(moves, curvature * moves**2 / 2, ":", color=GREY)
            ax.axvline(0, color=GREY, linewidth=0.8)
            ax.set(xlim=(-0.4, 0.4), ylim=(-6, 8), yticks=[], title=f"$I = {curvature}$")
            ax.set(xlabel="weight, less the true weight", ylabel="summed loss")

    def moving(shallow: Axes, sharp: Axes, g: float) -> str:
        for ax, curvature in zip((shallow, sharp), curvatures, strict=True):
            lowest = -g / curvature
            ax.plot(moves, g * moves, color=ORANGE, linewidth=1.2)
            ax.plot(moves, curvature * moves**2 / 2 + g * moves, color=BLUE)
            ax.plot(lowest, g * lowest / 2, "o", color=INK)
        shallow.plot(LEVER, LEVER * g, "o", color=ORANGE)
        far, near = (abs(g) / curvature for curvature in curvatures)
        return f"The lowest point moves by {far:g} in the shallow bowl and {near:g} in the sharp."

    return still, moving


def own_error_bars(weight: float, trials: Mapping[str, tuple[Array, Array]]) -> Drawing:
    """The first records' weights, each give or take two of its own errors, against the truth."""
    shown, floor = 100, -1.25
    numbers = np.arange(1, shown + 1)

    def still(ax: Axes) -> None:
        ax.axhline(weight, color=INK, linewidth=1.2, zorder=3)
        ax.set(xlim=(-1, shown + 2), ylim=(floor, 0.25))
        ax.set(xlabel="simulated record", ylabel="weight ± two standard errors")

    def moving(ax: Axes, trial: str) -> str:
        weights, errors = trials[trial]
        low, high = weights - 2 * errors, weights + 2 * errors
        too_flat, too_steep, holds = low > weight, high < weight, (low <= weight) & (weight <= high)
        for chosen, colour, thickness in (holds, BLUE, 1), (too_flat | too_steep, ORANGE, 2.5):
            rows = np.flatnonzero(chosen[:shown])
            bars = np.column_stack([low[rows], high[rows], np.full(len(rows), np.nan)])
            ax.plot(np.repeat(numbers[rows], 3), bars.ravel(), color=colour, linewidth=thickness)
            ax.plot(numbers[rows], weights[rows], ".", color=colour, markersize=4)
        separable = np.isinf(weights)
        stranded = numbers[separable[:shown]]
        ax.plot(stranded, np.full(len(stranded), floor + 0.05), "v", color=ORANGE)
        return (
            f"Of {len(weights)}: {holds.sum()} hold the truth, {too_flat.sum()} too flat, "
            f"{too_steep.sum()} too steep, {separable.sum()} separable."
        )

    return still, moving


def refitted_weights(weight: float, trials: Mapping[str, tuple[Array, float]]) -> Drawing:
    """Each trial's weights, in its standard errors from the truth, beside the promised bell."""
    fine, width = np.linspace(-4, 3.5, 91), ERRORS.edges[1] - ERRORS.edges[0]

    def still(ax: Axes) -> None:
        label_pile(ax, ERRORS)
        ax.plot(fine, width * np.exp(-(fine**2) / 2) / np.sqrt(2 * np.pi), color=INK, zorder=3)
        ax.vlines([-2, 2], 0, 0.26, color=GREY, linestyle=":", linewidth=1.2)
        ax.set(ylim=(0, 0.26), yticks=[0, 0.1, 0.2], ylabel="share of the records")

    def moving(ax: Axes, trial: str) -> str:
        weights, error = trials[trial]
        misses = (weights - weight) / error
        draw_pile(ax, ERRORS, misses, unit=len(weights))
        steeper, flatter = np.mean(misses < -2), np.mean(misses > 2)
        return f"{steeper:.1%} lie to the left of the dotted lines, and {flatter:.1%} to the right."

    return still, moving


def levels_holding(posterior: Array, shares: list[float]) -> Array:
    """For each share, the height above which the posterior holds that much of its total."""
    ranked = np.sort(posterior, axis=None)[::-1]
    return ranked[np.searchsorted(ranked.cumsum(), shares)]


def label_plane(ax: Axes) -> None:
    """The plane in which each point is a curve."""
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set(xlabel=f"logit $c$ at {CENTRE} °F", ylabel=r"weight $\theta$")


def growing_posterior(
    x: Array, t: Array, grid: tuple[Array, Array], after: Callable[[int], Array]
) -> Drawing:
    """The posterior ``after`` so many flights, and some curves that are typical of it."""
    cs, thetas = grid
    degrees, marks = np.linspace(45, 85, 33), stacked(x, t)
    typical = (np.arange(20) + np.random.default_rng(0).random(20)) / 20  # one in each twentieth

    def still(plane: Axes, curves: Axes) -> None:
        label_plane(plane)
        plane.set(xlim=(cs.min(), cs.max()), ylim=(thetas.min(), thetas.max()))
        curves.plot(*marks.T, "o", color=GREY, markersize=4.5, mfc="none", markeredgewidth=0.8)
        curves.set(xlim=(45, 85), ylim=(-0.17, 1.12), yticks=[0, 0.5, 1])
        curves.set(xlabel="temperature (°F)", ylabel="probability of damage")

    def shade(plane: Axes, inside: Array) -> None:
        # The loss is convex, so each row of the grid crosses the region in one stretch.
        rows = np.flatnonzero(inside.any(axis=1))
        stretches = np.ma.masked_array(cs[rows], ~inside[rows])
        ends = stretches.min(axis=1), stretches.max(axis=1)
        plane.fill_betweenx(thetas[rows, 0], *ends, color=BLUE, alpha=0.25, linewidth=0)

    def moving(plane: Axes, curves: Axes, seen: int) -> str:
        posterior = after(seen)
        for level in levels_holding(posterior, [0.95, 0.5]):
            shade(plane, posterior >= level)
        picks = np.searchsorted(posterior.cumsum(), typical)
        c, theta = cs.flat[picks], thetas.flat[picks]
        plane.plot(c, theta, ".", color=INK, markersize=4)
        broken = np.append(degrees, np.nan)  # so that all the curves are one path
        heights = 1 / (1 + np.exp(-c[:, None] - theta[:, None] * (broken - CENTRE)))
        curves.plot(np.tile(broken, len(picks)), heights.ravel(), color=GREY, linewidth=0.8)
        for label, colour in enumerate([BLUE, ORANGE]):
            shown = marks[:seen][t[:seen] == label]
            curves.plot(*shown.T, MARKERS[label], color=colour, markersize=6, markeredgewidth=0)
        if seen == 0:
            return "No flights yet: every curve on the grid has the same share."
        outcome = "damage" if t[seen - 1] else "no damage"
        return f"The latest flight, at {x[seen - 1]:.0f} °F, had {outcome}."

    return still, moving


def hessian_ellipse(x: Array, t: Array) -> Array:
    """The outline, as a row of c and a row of θ, that would hold 95% if the loss were quadratic."""
    model = logistic.fit(x - CENTRE, t)
    best = np.array([model.bias, model.weights[0]])
    information = len(t) * logistic.hessian(best, logistic.with_ones(x - CENTRE))
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = RADIUS_95 * np.array([np.cos(angles), np.sin(angles)])
    return best[:, None] + np.linalg.cholesky(np.linalg.inv(information)) @ circle


def draw_posterior(ax: Axes, grid: tuple[Array, Array], posterior: Array) -> None:
    """The regions of the plane that hold the likeliest 95% and 50% of the posterior."""
    for level in levels_holding(posterior, [0.95, 0.5]):
        ax.contourf(*grid, posterior, [level, 1], colors=[BLUE], alpha=0.25)
    label_plane(ax)
    ax.set(xlim=(-4.3, 1.3), ylim=(-0.85, 0.15))


def posterior_and_ellipse(
    x: Array, t: Array, grid: tuple[Array, Array], posterior: Array
) -> Callable[[Axes], None]:
    """The posterior over (c, θ), under the Hessian's sketch of it."""

    def still(ax: Axes) -> None:
        draw_posterior(ax, grid, posterior)
        ax.plot(*hessian_ellipse(x, t), "--", color=ORANGE)

    return still


def posterior_and_band(
    x: Array, t: Array, grid: tuple[Array, Array], posterior: Array, drawn: tuple[Array, Array]
) -> Drawing:
    """The posterior over (c, θ), and the curve of one point of it over the band of the drawn."""
    degrees = DEGREES[::2]
    curves = sigmoid(drawn[0][:, None] + drawn[1][:, None] * (degrees - CENTRE))

    def still(plane: Axes, band: Axes) -> None:
        draw_posterior(plane, grid, posterior)
        draw_record(band, x, t)
        low, high = np.quantile(curves, [0.025, 0.975], axis=0)
        band.fill_between(degrees, low, high, color=BLUE, alpha=0.25, linewidth=0)

    def moving(plane: Axes, band: Axes, c: float, theta: float) -> str:
        plane.plot(c, theta, "o", color=INK)
        band.plot(degrees, sigmoid(c + theta * (degrees - CENTRE)), color=INK)
        nearest = np.argmin(np.hypot(grid[0] - c, grid[1] - theta))
        ratio = posterior.flat[nearest] / posterior.max()
        cold = sigmoid(c + theta * (FORECAST - CENTRE))
        height = f"{ratio:.1%}" if ratio >= 0.001 else "Under 0.1%"
        chance = "> 0.999" if cold > 0.999 else "< 0.001" if cold < 0.001 else f"= {cold:.3f}"
        return f"{height} as probable as the best curve. At {FORECAST} °F, p {chance}."

    return still, moving


def choosing_a_penalty(
    x: Array,
    t: Array,
    penalties: list[float],
    left_out: Callable[[float], float],
    weights: Array,
    likelihood: Array,
) -> Drawing:
    """The loss on flights fitted and left out, and each penalty's prior over the ``weights``.

    ``likelihood`` has an entry for each weight, already added up over the other parameter.
    """
    fits = {l2: logistic.fit(x, t, l2=l2) for l2 in penalties}

    def still(losses: Axes, beliefs: Axes) -> None:
        losses.plot(penalties, [left_out(l2) for l2 in penalties], color=ORANGE, label="left out")
        fitted = [fit.loss for fit in fits.values()]
        losses.plot(penalties, fitted, "--", color=BLUE, label="fitted")
        losses.legend(loc="upper left")
        losses.set(xscale="log", ylim=(0.42, 0.66), xlabel=r"penalty $\lambda$", ylabel="mean loss")
        losses.minorticks_off()
        beliefs.plot([], [], "--", color=GREEN, label="prior")
        beliefs.plot([], [], color=INK, label="posterior")
        beliefs.legend(loc="upper left", ncols=2)
        beliefs.set(xlim=(-0.8, 0.3), ylim=(0, 1.25), yticks=[])
        beliefs.set(xlabel=r"weight $\theta$", ylabel="relative probability")

    def moving(losses: Axes, beliefs: Axes, l2: float) -> str:
        prior = np.exp(-len(t) * l2 * weights**2 / 2)
        losses.plot(l2, left_out(l2), "o", color=ORANGE)
        beliefs.plot(weights, prior, "--", color=GREEN)
        beliefs.plot(weights, prior * likelihood / np.max(prior * likelihood), color=INK)
        width, weight = (len(t) * l2) ** -0.5, fits[l2].weights[0]
        text = f"prior width {width:.2f}, weight {weight:.3f}, loss left out {left_out(l2):.3f}"
        return with_minus_signs(text)

    return still, moving


def two_costs() -> Drawing:
    """Each action's expected cost, by the probability of trouble. An alarm costs 1."""

    def still(ax: Axes) -> None:
        ax.plot([], [], color=BLUE, label="keep quiet: $p(a + m)$")
        ax.plot([0, 1], [1, 1], "--", color=ORANGE, label="raise the alarm: $a$")
        ax.legend(loc="upper left")
        ax.set(xlim=(0, 1.03), ylim=(0, 10.7))
        ax.set(xlabel="probability $p$ of trouble", ylabel="average cost")

    def moving(ax: Axes, miss: float) -> str:
        threshold = 1 / (1 + miss)
        ax.fill_between([threshold, 1], 0, 10.7, color=ORANGE, alpha=0.1, linewidth=0)
        ax.plot([0, 1], [0, 1 + miss], "-o", color=BLUE, markevery=[1])
        ax.plot(threshold, 1, "o", color=INK)
        return f"Raise the alarm when p is above {threshold:.2f}."

    return still, moving


def roc_point(eight: Array, p: Array, threshold: float) -> tuple[float, float]:
    """The shares of the other digits and of the eights that a threshold flags."""
    return float(np.mean(p[eight == 0] > threshold)), float(np.mean(p[eight == 1] > threshold))


def threshold_on_roc(eight: Array, p: Array, miss: int) -> Drawing:
    """The ROC curve and the two classes' forecasts, cut at a threshold. A false alarm costs 1."""
    edges, marks = np.linspace(-12, 6, 37), np.array([0.0001, 0.01, 0.5, 0.99])
    z = np.clip(logit(p), edges[0], edges[-1])

    def still(roc: Axes, piles: Axes) -> None:
        roc.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.2)
        roc.plot(*metrics.roc(eight, p)[:2], color=INK)
        roc.set(xlim=(-0.04, 1.03), ylim=(-0.04, 1.05))
        roc.set(xlabel="share of the others flagged", ylabel="share of the eights flagged")
        for label, name, colour in (0, "others", BLUE), (1, "eights", ORANGE):
            counts = np.histogram(z[eight == label], edges)[0]
            piles.stairs(counts, edges, fill=True, color=colour, alpha=0.6, label=name)
        piles.legend(loc="upper left", ncols=2, columnspacing=1)
        piles.set_xticks(logit(marks), [f"{mark:g}" for mark in marks])
        piles.set(xlim=(-12, 6), ylim=(0, 125), ylabel="images")
        piles.set(xlabel="chance of an eight (logit scale)")

    def moving(roc: Axes, piles: Axes, threshold: float) -> str:
        roc.plot(*roc_point(eight, p, threshold), "o", color=GREEN)
        piles.plot([logit(threshold)] * 2, [0, 100], color=GREEN)
        (_, alarms), (misses, _) = metrics.confusion(eight, 1 * (p > threshold)).counts
        accuracy, cost = 1 - (alarms + misses) / len(p), alarms + miss * misses
        return f"{misses} missed, {alarms} false alarms: accuracy {accuracy:.1%}, cost {cost}"

    return still, moving


def six_readings(x: Array, t: Array, degrees: Array, forecasts: Mapping[str, Array]) -> Drawing:
    """Each reading's forecast at these ``degrees``, and how far one of them falls if we wait."""

    def still(ax: Axes) -> None:
        draw_record(ax, x, t)
        for name, forecast in forecasts.items():
            ax.plot(degrees, forecast, color=READING_COLOURS.get(name, GREY), linewidth=1)
        for name, place in READING_LABELS.items():
            ax.text(*place, name, color=READING_COLOURS.get(name, INK), fontsize=10, va="center")

    def moving(ax: Axes, reading: str) -> str:
        now, later = np.interp([FORECAST, CENTRE], degrees, forecasts[reading])
        ax.plot(degrees, forecasts[reading], color=READING_COLOURS.get(reading, INK), lw=2.4)
        ax.plot([FORECAST, CENTRE], [later, later], "--", color=GREEN, linewidth=1)
        ax.plot([FORECAST, FORECAST], [later, now], color=GREEN, linewidth=3)
        ax.plot([FORECAST, CENTRE], [now, later], "o", color=INK)
        return f"{now:.2f} at {FORECAST} °F and {later:.2f} at {CENTRE} °F."

    return still, moving


def safe_returns() -> Drawing:
    """The posterior of the chance q that damage is fatal, from a flat prior."""
    q = np.linspace(0, 1, 61) ** 2  # closer together near 0, where the curves are steep

    def still(ax: Axes) -> None:
        ax.plot([0, 1], [1, 1], "--", color=GREY)
        ax.text(0.98, 1.03, "flat prior", color=INK, ha="right")
        ax.set(xlim=(0, 1), ylim=(-0.07, 1.13), yticks=[0, 0.5, 1])
        ax.set(xlabel="chance $q$ that damage is fatal", ylabel="share of the worlds that remain")

    def moving(ax: Axes, returns: int) -> str:
        remaining, mean = (1 - q) ** returns, 1 / (returns + 2)
        ax.fill_between(q, remaining, color=BLUE, alpha=0.25, linewidth=0)
        ax.plot(q, remaining, color=BLUE)
        ax.plot(mean, -0.035, "^", color=ORANGE, markersize=9, clip_on=False)
        return f"The posterior's mean of q is {mean:.3f}."

    return still, moving


def launch_map(savings: tuple[float, float], means: Mapping[str, float]) -> Drawing:
    """Where postponing is the better choice, for the least and the greatest fall in damage.

    ``means`` has the posterior's mean of q under each prior, by the prior's name.
    """
    q = np.array([5e-5, 1])
    least, most = savings

    def still(ax: Axes) -> None:
        ax.fill_between(q, 1 / (least * q), 1e6, color=ORANGE, alpha=0.2, linewidth=0)
        ax.fill_between(q, 0.1, 1 / (most * q), color=BLUE, alpha=0.2, linewidth=0)
        for prior, mean in means.items():
            ax.axvline(mean, color=GREY, linestyle=":", linewidth=1.2)
            ax.text(0.9 * mean, 1.2e5, prior, rotation=90, ha="right", va="top", fontsize=10)
        ax.text(0.34, 15000, "postpone", ha="center")
        ax.text(0.0006, 15, "launch", ha="center")
        ax.set(xscale="log", yscale="log", xlim=(7e-5, 1), ylim=(0.7, 1.5e5))
        ax.set_xticks([1e-4, 1e-3, 1e-2, 0.1, 1], ["0.0001", "0.001", "0.01", "0.1", "1"])
        ax.set(xlabel="chance $q$ that damage is fatal", ylabel="cost of disaster ÷ cost of delay")
        ax.minorticks_off()

    def moving(ax: Axes, q: float, ratio: float) -> str:
        ax.plot(q, ratio, "o", color=INK, clip_on=False)
        low, high = least * q * ratio, most * q * ratio
        if high < 0.01:
            return "Launch: waiting saves less than a hundredth of what it costs."
        verdict = "Postpone" if low > 1 else "Launch" if high < 1 else "It depends on the reading"
        worth = " to ".join(
            np.format_float_positional(gain, 2, fractional=False, trim="-") for gain in (low, high)
        )
        return f"{verdict}: waiting saves {worth} times what it costs."

    return still, moving


def reliability(eight: Array, forecasts: Mapping[str, Array]) -> Drawing:
    """How often an eight came up against the forecast, in ten bins."""

    def still(ax: Axes) -> None:
        ax.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.2)
        ax.set(xlim=(-0.05, 1.05), ylim=(-0.07, 1.07))
        ax.set(xlabel="mean forecast in the bin", ylabel="share that were eights")

    def moving(ax: Axes, model: str) -> str:
        p = forecasts[model]
        predicted, observed, counts = metrics.calibration(eight, p)
        ax.plot(predicted, observed, color=PURPLE, linewidth=1)
        ax.scatter(predicted, observed, s=10 * np.sqrt(counts), color=PURPLE, linewidths=0)
        return f"mean loss {metrics.log_loss(eight, p):.3f}, AUC {metrics.auc(eight, p):.3f}"

    return still, moving
