"""The figures of the chapter on the exponential family."""

from collections.abc import Callable
from math import comb, prod
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import minimize
from scipy.special import entr, factorial, ndtr, ndtri

from logitlab import logistic, maxent
from logitlab.activations import logit, sigmoid, softplus
from logitlab.drawings import strokes
from logitlab.drawings.flight_record import (
    DEGREES,
    Array,
    Drawing,
    draw_record,
    with_minus_signs,
)
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, scatter_classes

#: For each curve: its probability of no damage, 1 − F(z), and the colour and dashes of its line.
RIVALS: dict[str, tuple[Callable[[Array], Array], str, str]] = {
    "sigmoid": (lambda z: sigmoid(-z), INK, "-"),
    "probit": (lambda z: ndtr(-z), GREEN, "--"),
    "cloglog": (lambda z: np.exp(-np.exp(z)), PURPLE, "-."),
}
#: An imagined record has this many flights at each of three temperatures.
GROUP_SIZE, GROUP_DEGREES = 600, (60, 70, 80)
#: The numbers of damaged flights that the reader may try in its middle group.
MIDDLE_COUNTS = list(range(110, 191, 2))


def fitted_rival(name: str, x: Array, t: Array) -> Callable[[Array], Array]:
    """The probability of damage at any temperature, by the most likely curve of that shape."""
    undamaged = RIVALS[name][0]

    def chance(theta: Array, degrees: Array) -> Array:
        return 1 - undamaged(theta[0] + theta[1] * (degrees - x.mean()) / x.std())

    def surprise(theta: Array) -> float:
        return float(-np.log(np.where(t == 1, chance(theta, x), 1 - chance(theta, x))).sum())

    best = minimize(surprise, [0.1, -0.1], method="Nelder-Mead", tol=1e-9).x
    return lambda degrees: chance(best, degrees)


def three_curves(x: Array, t: Array) -> Drawing:
    """Three fitted curves over the flights, read off at one temperature."""
    fits = {name: fitted_rival(name, x, t) for name in RIVALS}

    def still(ax: Axes) -> None:
        draw_record(ax, x, t)
        lines = [
            ax.plot(DEGREES, fits[name](DEGREES), dashes, color=colour, label=name)[0]
            for name, (_, colour, dashes) in RIVALS.items()
        ]
        ax.legend(handles=lines, loc="upper right", bbox_to_anchor=(1.05, 0.8))

    def moving(ax: Axes, degrees: float) -> str:
        chances = {name: float(fit(np.array(degrees))) for name, fit in fits.items()}
        ax.plot([degrees, degrees], [0, max(chances.values())], color=GREY, linewidth=1)
        ax.plot(degrees, chances["sigmoid"], "o", color=INK)
        return ", ".join(f"{name} {p:.4f}" for name, p in chances.items())

    return still, moving


def bell(x: Array, mean: float, width: float) -> Array:
    """The Gaussian density."""
    return np.exp(-(((x - mean) / width) ** 2) / 2) / (width * np.sqrt(2 * np.pi))


def factors(ax: Axes) -> None:
    """What multiplies the error, F′ / (p (1 − p)), for each curve."""
    z, nudge = np.linspace(-3, 3, 121), 1e-6
    label_at = {"sigmoid": (1.8, 1.12), "probit": (-2.6, 3.15), "cloglog": (1.45, 3.6)}
    for name, (undamaged, colour, dashes) in RIVALS.items():
        slope = (undamaged(z - nudge) - undamaged(z + nudge)) / (2 * nudge)
        ax.plot(z, slope / (undamaged(z) * (1 - undamaged(z))), dashes, color=colour)
        ax.text(*label_at[name], name, color=colour)
    ax.set(xlim=(-3, 3), ylim=(0, 4), yticks=range(5))
    ax.set(xlabel="score $z$", ylabel="factor on the error")


def two_bells(x: Array, t: Array, width: float) -> Drawing:
    """A bell for each class, scaled by the class's share, and what Bayes's rule makes of them."""
    degrees, share, calm_mean = np.linspace(40, 100, 121), t.mean(), x[t == 0].mean()
    calm = (1 - share) * bell(degrees, calm_mean, width)

    def still(bells: Axes, curve: Axes) -> None:
        bells.plot(degrees, calm, color=BLUE, label="no damage")
        bells.plot([], [], "--", color=ORANGE, label="damage")
        scatter_classes(bells, np.column_stack([x, -0.003 - 0.003 * t]), t, ["_", "_"])
        bells.legend(loc="upper left", ncols=2, columnspacing=1)
        bells.set(ylim=(-0.009, 0.062), yticks=[], ylabel="share × density")
        curve.set(ylim=(-0.05, 1.05), yticks=[0, 0.5, 1], ylabel="probability of damage")
        for ax in bells, curve:
            ax.set(xlim=(40, 100), xlabel="temperature (°F)")

    def moving(bells: Axes, curve: Axes, mean: float, stretch: float) -> str:
        damaged = share * bell(degrees, mean, stretch * width)
        bells.plot(degrees, damaged, "--", color=ORANGE)
        bells.plot(mean, bell_top(share, stretch * width), "o", color=ORANGE)
        curve.plot(degrees, damaged / (damaged + calm), color=INK)
        if stretch != 1:
            return "Not a sigmoid of a line: the logit is a parabola."
        return with_minus_signs(f"A sigmoid, with weight θ = {(mean - calm_mean) / width**2:.3f}.")

    return still, moving


def bell_top(share: float, width: float) -> float:
    """The height of a bell whose area is ``share``."""
    return float(share / (width * np.sqrt(2 * np.pi)))


def tilting_a_coin() -> Drawing:
    """The two sides of a coin at each step of a tilt by z, and the mean at every z."""
    stages, tilts, width = np.arange(3), np.linspace(-5, 5, 61), 0.32

    def still(amounts: Axes, means: Axes) -> None:
        amounts.plot([], [], "s", color=BLUE, label="side 0 (left)")
        amounts.plot([], [], "s", color=ORANGE, label="side 1 (right)")
        amounts.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, columnspacing=1)
        amounts.set_xticks(
            stages, ["start\nlevel", "multiply\nby $e^{zt}$", "divide by\nthe total"]
        )
        amounts.set(xlim=(-0.5, 2.5), ylim=(0, 3.8), yticks=range(4), ylabel="amount")
        means.plot(tilts, sigmoid(tilts), color=INK)
        means.set(xlim=(-5, 5), ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
        means.set(xlabel="score $z$", ylabel="mean target")

    def moving(amounts: Axes, means: Axes, z: float) -> str:
        factor = np.exp([0, z])
        p = factor / factor.sum()
        for side, colour in enumerate([BLUE, ORANGE]):
            heights = np.array([1, factor[side], p[side]])
            strokes.bars(amounts, stages + (side - 0.5) * width, heights, colour, 0.9 * width)
        means.plot(z, p[1], "o", color=ORANGE)
        return f"1 and {factor[1]:.2f}, divided by {factor.sum():.2f}: {p[0]:.2f} and {p[1]:.2f}"

    return still, moving


def tilting_a_bell() -> Drawing:
    """The Gaussian bell at each step of a tilt by z, and its mean at every z."""
    targets = np.linspace(-4.5, 4.5, 91)
    base = bell(targets, 0, 1)

    def still(amounts: Axes, means: Axes) -> None:
        amounts.fill(targets, base, color=(GREY, 0.35), linewidth=0, label="base")
        amounts.plot([], [], ":", color=GREEN, label="factor $e^{zt}$")
        amounts.plot([], [], "--", color=BLUE, linewidth=1.2, label="their product")
        amounts.plot([], [], color=ORANGE, label="÷ the total")
        amounts.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, columnspacing=1)
        amounts.set(xlim=(-4.5, 4.5), ylim=(0, 1.3), yticks=[0, 0.5, 1])
        amounts.set(xlabel="target $t$", ylabel="amount")
        means.plot([-2, 2], [-2, 2], color=INK)
        means.set(xlim=(-2, 2), ylim=(-2, 2), xticks=range(-2, 3), yticks=range(-2, 3))
        means.set(xlabel="score $z$", ylabel="mean target")

    def moving(amounts: Axes, means: Axes, z: float) -> str:
        factor, total = np.exp(z * targets), np.exp(z**2 / 2)
        amounts.plot(targets[factor < 2], factor[factor < 2], ":", color=GREEN)
        amounts.plot(targets, base * factor, "--", color=BLUE, linewidth=1.2)
        amounts.plot(targets, base * factor / total, color=ORANGE)
        means.plot(z, z, "o", color=ORANGE)
        return with_minus_signs(f"The total is {total:.2f}, and the mean is {z:z.2f}.")

    return still, moving


def counts_by_year(ax: Axes, years: Array, counts: Array, means: Array) -> None:
    """Each year's count, and the mean that a model gives it."""
    ax.plot(years, counts, "o", color=BLUE, markersize=3.5, markeredgewidth=0)
    ax.plot(years, means, color=INK)
    ax.set(xlabel="year", ylabel="explosions", ylim=(-0.3, 6.4))


def poisson(counts: Array, mean: float) -> Array:
    """The Poisson probability of each count."""
    return mean**counts * np.exp(-mean) / factorial(counts)


def geometric(counts: Array, mean: float) -> Array:
    """The geometric probability of each count: a level base, tilted to have this mean."""
    return (mean / (1 + mean)) ** counts / (1 + mean)


def poisson_counts(years: Array, counts: Array, early: Array) -> Drawing:
    """Each year's count against one mean, and two distributions beside the ``early`` counts."""
    possible = np.arange(10)
    shares = np.bincount(early, minlength=len(possible)) / len(early)
    members = {"geometric": (geometric, "s--", GREEN), "Poisson": (poisson, "o-", ORANGE)}

    def still(record: Axes, chances: Axes) -> None:
        record.plot(years, counts, "o", color=BLUE, markersize=3.5, markeredgewidth=0)
        record.set(xlabel="year", ylabel="explosions", ylim=(-0.3, 6.4))
        chances.bar(possible, shares, color=(BLUE, 0.35), label="years before 1890")
        for name, (_, style, colour) in members.items():
            chances.plot([], [], style, color=colour, lw=1.2, markersize=4, label=name)
        chances.legend(loc="upper right")
        chances.set(xlim=(-0.7, 9.6), ylim=(0, 0.62), xticks=possible)
        chances.set(xlabel="count $t$", ylabel="probability")

    def moving(record: Axes, chances: Axes, mean: float) -> str:
        record.plot(years[[0, -1]], [mean, mean], color=INK, linewidth=0.7)
        for member, style, colour in members.values():
            chances.plot(possible, member(possible, mean), style, color=colour, lw=1.2, ms=4)
        level, uneven = geometric(possible, mean)[0], poisson(possible, mean)[0]
        return f"A year with no explosion: geometric {level:.0%}, Poisson {uneven:.0%}."

    return still, moving


class Hump(NamedTuple):
    """A measure of uncertainty G(p), the score −G′(p), and the name of the resulting curve."""

    height: Callable[[Array], Array]
    score: Callable[[Array], Array]
    curve: str


HUMPS = {
    "entropy": Hump(lambda p: entr(p) + entr(1 - p), logit, "the sigmoid"),
    "variance": Hump(lambda p: p * (1 - p), lambda p: 2 * p - 1, "a straight line"),
    "made to order": Hump(lambda p: bell(ndtri(p), 0, 1), ndtri, "the probit"),
}


def humps_and_curves() -> Drawing:
    """A measure of uncertainty with its tangent, and the curve that its slopes trace out."""
    chances, run = sigmoid(np.linspace(-6, 6, 61)), np.array([-0.15, 0.15])

    def still(humps: Axes, curves: Axes) -> None:
        humps.set(xlim=(0, 1), ylim=(0, 0.8), xlabel="probability $p$", ylabel="uncertainty $G$")
        curves.set(xlim=(-4, 4), ylim=(-0.05, 1.05), xlabel="score $z$", ylabel="probability $p$")

    def moving(humps: Axes, curves: Axes, p: float, hump: str) -> str:
        height, score, curve = HUMPS[hump]
        top, z = float(height(np.array(p))), float(score(np.array(p)))
        humps.plot(chances, height(chances), color=BLUE)
        humps.plot(p + run, top - z * run, color=ORANGE, linewidth=1.2)
        humps.plot(p, top, "o", color=ORANGE)
        curves.plot(score(chances), chances, color=INK)
        curves.plot(z, p, "o", color=ORANGE)
        return with_minus_signs(f"Slope {-z:z.2f}, so z = {z:z.2f}. The curve is {curve}.")

    return still, moving


def tally_of_records(x: Array, t: Array, records: list[tuple[int, ...]]) -> Drawing:
    """Sets of damaged flights, in a shuffled order, and each flight's share of those so far."""
    rows_shown, flights = 10, np.arange(len(x))
    damaged = np.array([np.isin(flights, record) for record in records])[:, np.argsort(x)]
    damaged = np.random.default_rng(0).permutation(damaged)
    temperatures, degrees = np.sort(x), np.linspace(51, 83, 65)
    curve = fitted_rival("sigmoid", x, t)

    def still(table: Axes, tally: Axes) -> None:
        table.set(xlim=(-0.8, len(x) - 0.2), ylim=(rows_shown - 0.4, -0.6), yticks=[])
        table.set_xticks(flights[[0, -1]], ["coldest", "warmest"])
        table.set(xlabel=f"the {len(x)} flights, in order", ylabel="one record in each row")
        rows, columns = np.indices((rows_shown, len(x)), dtype=float).reshape(2, -1)
        strokes.dots(table, columns, rows, GREY, 2)
        tally.plot(degrees, curve(degrees), color=INK, linewidth=1.2, label="fitted sigmoid")
        tally.plot([], [], "o", color=ORANGE, label="counted")
        tally.legend(loc="upper right", bbox_to_anchor=(1.03, 0.93))
        tally.set(xlim=(51, 83), ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
        tally.set(xlabel="temperature (°F)", ylabel="share of the records")

    def moving(table: Axes, tally: Axes, counted: int) -> str:
        so_far = damaged[: int(counted)]
        rows, columns = np.argwhere(so_far[-rows_shown:]).astype(float).T
        strokes.dots(table, columns, rows, ORANGE, 8)
        strokes.dots(tally, temperatures, so_far.mean(axis=0), ORANGE, 6)
        coldest, warmest = so_far.sum(axis=0)[[0, -1]]
        return f"Of {len(so_far)}, the coldest flight is in {coldest} and the warmest in {warmest}."

    return still, moving


def split_with(middle: int) -> tuple[int, int, int]:
    """The damage in each group, if 510 flights in all are damaged, totalling 33,300 degrees."""
    return 375 - middle // 2, middle, 135 - middle // 2


def ways_to_share() -> Drawing:
    """A split of the damage among three groups, and how many records give each such split."""
    ways = {m: prod(comb(GROUP_SIZE, k) for k in split_with(m)) for m in MIDDLE_COUNTS}
    shares = {middle: count / max(ways.values()) for middle, count in ways.items()}
    degrees = np.linspace(56, 84, 29)

    def still(groups: Axes, hill: Axes) -> None:
        groups.set(xlim=(56, 84), ylim=(0, 0.65), xticks=GROUP_DEGREES)
        groups.set(xlabel="temperature (°F)", ylabel="share damaged")
        hill.vlines(MIDDLE_COUNTS, 0, list(shares.values()), color=BLUE, linewidth=2)
        hill.set(ylim=(-0.05, 1.08), yticks=[0, 0.5, 1], xticks=MIDDLE_COUNTS[::10])
        hill.set(xlabel="damaged at 70 °F", ylabel="ways, as a share of the most")

    def moving(groups: Axes, hill: Axes, middle: int) -> str:
        split = split_with(int(middle))
        damaged = np.array(split) / GROUP_SIZE
        through_the_ends = np.polyfit(GROUP_DEGREES[::2], logit(damaged[::2]), deg=1)
        groups.plot(degrees, sigmoid(np.polyval(through_the_ends, degrees)), color=INK, lw=1.2)
        groups.plot(GROUP_DEGREES[::2], damaged[::2], ":", color=GREY, linewidth=1.2)
        groups.plot(GROUP_DEGREES, damaged, "o", color=ORANGE)
        hill.plot(middle, shares[middle], "o", color=ORANGE)
        odds = ", ".join(f"{k / (GROUP_SIZE - k):.3f}" for k in split)
        return f"Damaged: {', '.join(map(str, split))}. Odds: {odds}."

    return still, moving


def held_to(total: float, x: Array, count: int) -> tuple[float, Array]:
    """The weight and the probabilities of greatest entropy, for a count and a total temperature."""
    X = logistic.with_ones(x - x.mean())
    wanted = np.array([count, total - count * x.mean()])
    theta = minimize(
        lambda theta: softplus(X @ theta).sum() - theta @ wanted,
        np.zeros(2),
        jac=lambda theta: X.T @ sigmoid(X @ theta) - wanted,
        tol=1e-10,
    ).x
    return float(theta[1]), sigmoid(X @ theta)


def entropy_at(total: float, x: Array, count: int) -> float:
    """The entropies of those probabilities, added up."""
    _, p = held_to(total, x, count)
    return float(maxent.entropy(np.column_stack([p, 1 - p])).sum())


def beads_on_wires(x: Array, t: Array, totals: list[float]) -> Drawing:
    """The flights' probabilities, held away from a half by two totals, and what that costs."""
    count, nudge = int(t.sum()), 0.01

    def still(beads: Axes, hill: Axes) -> None:
        beads.axhline(0.5, color=GREY, linestyle=":", linewidth=1.2)
        beads.set(xlim=(51, 83), ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
        beads.set(xlabel="temperature (°F)", ylabel="probability of damage")
        hill.plot(totals, [entropy_at(total, x, count) for total in totals], color=BLUE)
        hill.axvline(float(t @ x), color=GREY, linestyle=":", linewidth=1.2)
        hill.text(t @ x + 2, 3.4, "the record", fontsize=10)
        hill.set(xlim=(426, 545), ylim=(3, 15.5))
        hill.set(xlabel="total temperature demanded", ylabel="greatest entropy")

    def moving(beads: Axes, hill: Axes, total: float) -> str:
        weight, p = held_to(total, x, count)
        below, height, above = (entropy_at(total + h, x, count) for h in (-nudge, 0, nudge))
        slope, run = (above - below) / (2 * nudge), np.array([-8, 8])
        beads.vlines(x, 0.5, p, color=GREY, linewidth=1)
        beads.plot(x, p, "o", color=INK, markersize=5)
        hill.plot(total + run, height + slope * run, color=ORANGE, linewidth=1.2)
        hill.plot(total, height, "o", color=ORANGE)
        return with_minus_signs(f"weight θ = {weight:z.3f}; slope of the hill {slope:z.3f}")

    return still, moving
