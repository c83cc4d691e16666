"""Chapter 6's pictures: lines through penguins' masses, and the ways of scoring them."""

from collections.abc import Callable, Sequence
from itertools import combinations, product

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE

Array = NDArray[np.float64]
Parts = tuple[Callable[..., None], Callable[..., str]]

FLIPPERS = np.array([172, 228])  # the ends of the axis, in millimetres
GRIPS = (175, 225)  # the flipper lengths at which a line is held
RULES = ["sum of sizes", "sum of squares", "worst error"]
TALLEST_BAR = 100  # per cent above a rule's best score
SHAPE = 0.9  # height over width of the panel with squares, which must be known to draw them square
WALL = 3**0.5  # where the flat density of standard deviation 1 ends
DEAREST = 9  # the top of the axis of costs
#: For each noise of spread 1: its cost above the least, its density at 0, its colour and its line.
NOISES: dict[str, tuple[Callable[[Array], Array], float, str, str]] = {
    "Gaussian": (lambda r: r**2 / 2, (2 * np.pi) ** -0.5, ORANGE, "-"),
    "Laplace": (lambda r: 2**0.5 * np.abs(r), 2**-0.5, BLUE, "--"),
    "flat": (lambda r: np.where(np.abs(r) <= WALL, 0, np.inf), 1 / (2 * WALL), GREEN, ":"),
}


def flipper_and_mass(ax: Axes, low: float = 2400, high: float = 6200) -> None:
    """The axes of every picture of the birds."""
    ax.set(xlim=FLIPPERS, ylim=(low, high))
    ax.set(xlabel="flipper length $x$ (mm)", ylabel="mass $y$ (g)")


def three_rules(x: Array, y: Array, lefts: Sequence[float], rights: Sequence[float]) -> Parts:
    """``still`` and ``moving`` for a line held at the ``GRIPS`` and scored in three ways."""

    def scores(left: float, right: float) -> Array:
        sizes = np.abs(y - np.interp(x, GRIPS, [left, right]))
        return np.array([sizes.sum(), sizes @ sizes, sizes.max()])

    best = np.min([scores(left, right) for left, right in product(lefts, rights)], axis=0)

    def still(birds: Axes, bars: Axes) -> None:
        birds.plot(x, y, "o", color=BLUE, markersize=5, zorder=3)
        flipper_and_mass(birds)
        bars.set_xticks(range(3), ["\n".join(rule.rsplit(" ", 1)) for rule in RULES])
        bars.set(xlim=(-0.6, 2.6), ylim=(0, TALLEST_BAR), ylabel="% above its best score")

    def moving(birds: Axes, bars: Axes, left: float, right: float) -> str:
        birds.vlines(x, y, np.interp(x, GRIPS, [left, right]), color=ORANGE, linewidth=1.3)
        birds.plot(GRIPS, [left, right], "o-", color=INK)
        excess = 100 * (scores(left, right) / best - 1)
        bars.bar(range(3), excess.clip(max=TALLEST_BAR), width=0.6, color=ORANGE)
        verdicts = ["its best" if over == 0 else f"+{over:.1f}%" for over in excess]
        return "; ".join(map(": ".join, zip(RULES, verdicts))).capitalize() + "."

    return still, moving


def one_guess(readings: Array) -> Parts:
    """``still`` and ``moving`` for one number that stands for several, scored by the ``RULES``."""
    rows = np.arange(1, len(readings) + 1)
    guesses = np.linspace(0, 14, 141)

    def scores(guess: float) -> Array:
        sizes = np.abs(readings - guess)
        return np.array([sizes.sum(), sizes @ sizes, sizes.max()])

    curves = np.array([scores(guess) for guess in guesses])
    best = curves.min(axis=0)

    def still(line: Axes, losses: Axes) -> None:
        line.plot(readings, rows, "o", color=BLUE, zorder=3)
        line.set(ylim=(-0.4, len(rows) + 0.6), yticks=rows, xlabel="value", ylabel="reading")
        looks = zip(RULES, (BLUE, ORANGE, GREY), ("--", "-", ":"), strict=True)
        for curve, (rule, colour, style) in zip((curves / best).T, looks, strict=True):
            losses.plot(
                guesses, curve, style, color=colour, label=rule.split()[-1 if "sum" in rule else 0]
            )
        losses.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 0.98),
            ncols=3,
            columnspacing=0.8,
            handlelength=1.4,
        )
        losses.set(ylim=(0.95, 2), xlabel="guess $m$", ylabel="score, over its best")
        for ax in (line, losses):
            ax.set(xlim=(0, 14), xticks=range(1, 14, 2))

    def moving(line: Axes, losses: Axes, m: float) -> str:
        strokes = np.column_stack([readings, np.full(len(rows), m)])
        line.plot(parted(strokes), np.repeat(rows, 3), color=ORANGE, linewidth=1.3)
        line.plot([m, m], [0, len(rows) + 0.6], "o-", color=INK, markevery=[0])
        losses.plot([m, m], [0.95, 2], color=INK, linewidth=1)
        told = [f"{rule}: {score:g}" for rule, score in zip(RULES, scores(m), strict=True)]
        return "; ".join(told).capitalize() + "."

    return still, moving


def sliding_line(x: Array, y: Array) -> Parts:
    """``still`` and ``moving`` for a line that pivots about the mean, and its likelihood."""
    across, above = x - x.mean(), y - y.mean()
    slopes = np.linspace(12, 74, 187)

    def squares(slope: Array | float) -> Array:
        return np.asarray(np.sum((above - np.multiply.outer(slope, across)) ** 2, axis=-1))

    least = squares(float(across @ above / (across @ across)))

    def still(birds: Axes, scores: Axes) -> None:
        birds.plot(x, y, "o", color=BLUE, markersize=5, zorder=3)
        flipper_and_mass(birds, high=6400)
        birds.set_box_aspect(SHAPE)
        birds.text(FLIPPERS[0] + 2.5, 6200, "total", va="top")
        scores.plot(slopes, squares(slopes) / least, "--", color=ORANGE, label="squared error")
        scores.plot([], [], color=BLUE, label="likelihood")
        scores.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
        scores.set(xlim=(12, 74), ylim=(0, 1.05 * squares(slopes).max() / least))
        scores.set(xlabel=r"slope $\theta$ (g per mm)", ylabel="relative to its best value")

    def moving(birds: Axes, scores: Axes, slope: float, s: float) -> str:
        r = above - slope * across
        sides = abs(r) * SHAPE * np.ptp(birds.get_xlim()) / np.ptp(birds.get_ylim())
        inwards = np.where(across > 0, -sides, sides)
        corners = x[:, None] + np.outer(inwards, [0, 0, 1, 1, 0])
        heights = y[:, None] - np.outer(r, [0, 1, 1, 0, 0])
        birds.fill(parted(corners), parted(heights), facecolor=(ORANGE, 0.25), edgecolor=ORANGE)
        birds.plot(FLIPPERS, y.mean() + slope * (FLIPPERS - x.mean()), color=INK)
        birds.plot(GRIPS[1], y.mean() + slope * (GRIPS[1] - x.mean()), "o", color=INK)
        scores.plot(slopes, np.exp((least - squares(slopes)) / (2 * s**2)), color=BLUE)
        sse = float(squares(slope))
        side = np.sqrt(sse) / np.ptp(birds.get_ylim())  # as a share of the panel's height
        total = 0.02 + SHAPE * side * np.array([0, 0, 1, 1]), 0.98 - side * np.array([0, 1, 1, 0])
        birds.fill(*total, facecolor=(ORANGE, 0.25), edgecolor=ORANGE, transform=birds.transAxes)
        share = np.exp((least - sse) / (2 * s**2))
        scores.plot([slope, slope], [share, sse / least], "o-", color=INK, linewidth=1)
        return f"SSE = {sse / 1e6:.2f} kg². The likelihood is {share:.1%} of its greatest value."

    return still, moving


def density(noise: str, r: Array) -> Array:
    """The height of one of the ``NOISES`` at the residual r."""
    cost, peak, *_ = NOISES[noise]
    return peak * np.exp(-cost(r))


def density_and_cost(noises: Sequence[str]) -> Parts:
    """``still`` and ``moving`` for a residual on each density, and on minus its logarithm."""
    walls = np.outer([-WALL, WALL], [0.999, 1.001])
    misses = np.union1d(np.linspace(-4.2, 4.2, 85), walls)

    def still(heights: Axes, costs: Axes) -> None:
        for noise in noises:
            cost, _, colour, style = NOISES[noise]
            heights.plot(misses, density(noise, misses), style, color=colour, label=noise)
            costs.plot(misses, cost(misses).clip(max=2 * DEAREST), style, color=colour)
        if len(noises) > 1:
            heights.legend(loc="upper left", handlelength=1.2, borderaxespad=0)
        heights.set(
            ylim=(-0.02, 1.15 * max(NOISES[noise][1] for noise in noises)), ylabel="density $q$"
        )
        costs.set(ylim=(-0.3, DEAREST), ylabel=r"cost: $-\log q$, above its least")
        for ax in (heights, costs):
            ax.set(xlim=(-4.3, 4.3), xlabel="residual $r$, in widths")

    def moving(heights: Axes, costs: Axes, r: Array) -> str:
        for noise in noises:
            heights.plot(r, density(noise, r), "o", color=INK)
            costs.plot(r, NOISES[noise][0](r), "o", color=INK)
        names = [f"{noise} " for noise in noises] if len(noises) > 1 else [""]
        told = ", ".join(f"{name}{NOISES[noise][0](r):.2f}" for name, noise in zip(names, noises))
        return f"Cost: {told}.".replace("inf", "infinite")

    return still, moving


def least_absolute(x: Array, y: Array) -> tuple[float, float]:
    """The slope and bias with the least sum of absolute errors, from every pair of points."""
    lines = []
    for i, k in combinations(range(len(x)), 2):
        if x[i] != x[k]:
            slope = (y[k] - y[i]) / (x[k] - x[i])
            lines.append((slope, y[i] - slope * x[i]))
    return min(lines, key=lambda line: abs(y - line[0] * x - line[1]).sum())


def one_bad_bird(x: Array, y: Array, bad: int) -> Parts:
    """``still`` and ``moving`` for both losses' lines, as the mass of bird ``bad`` is changed."""

    def still(birds: Axes) -> None:
        birds.plot(np.delete(x, bad), np.delete(y, bad), "o", color=GREY, markersize=5)
        birds.plot([], [], color=ORANGE, label="least squares")
        birds.plot([], [], "--", color=BLUE, label="least absolute")
        birds.legend(loc="upper left")
        flipper_and_mass(birds, 0, 9500)

    def moving(birds: Axes, mass: float) -> str:
        copied = np.where(np.arange(len(y)) == bad, mass, y)
        squared, absolute = np.polyfit(x, copied, deg=1), least_absolute(x, copied)
        birds.plot(FLIPPERS, np.polyval(squared, FLIPPERS), color=ORANGE)
        birds.plot(FLIPPERS, np.polyval(absolute, FLIPPERS), "--", color=BLUE)
        birds.plot(x[bad], mass, "D", color=INK)
        return f"Slope by least squares: {squared[0]:.1f}; by absolute errors: {absolute[0]:.1f}."

    return still, moving
