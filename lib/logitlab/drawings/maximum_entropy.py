"""The drawings of the chapter on maximum entropy. Most functions give `still` and `moving`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import lgamma

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab import maxent
from logitlab.activations import softmax
from logitlab.drawings import strokes
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, PAPER

Array = NDArray[np.float64]
Drawing = tuple[Callable[..., None], Callable[..., str]]

FACES = np.arange(1, 7)


def _frame_for_a_die(ax: Axes, top: float) -> None:
    ax.set(xlim=(0.4, 6.6), ylim=(-0.07 * top, top), xticks=FACES)
    ax.set(xlabel="face $k$", ylabel="probability $p_k$")
    ax.axhline(0, color=GREY, linewidth=0.8)


def _die(ax: Axes, p: Array) -> None:
    """Six bars, each with its probability, balanced on a wedge at their mean."""
    bars = ax.bar(FACES, p, color=BLUE, width=0.7)
    ax.bar_label(bars, fmt="%.3f", padding=12, fontsize=10)
    ax.plot(p @ FACES, ax.get_ylim()[0] / 2, "^", color=INK, markersize=9)


def die_with_sixes(sixes: float, mean: float) -> Array:
    """A die with this chance of a six and this mean, whose other faces are as even as can be."""
    others = maxent.fit(FACES[:-1], [round((mean - 6 * sixes) / (1 - sixes), 9)])
    return np.append((1 - sixes) * others.probabilities, sixes)


def dice_of_one_mean(mean: float) -> Drawing:
    """One of the many dice that have the given mean."""

    def still(ax: Axes) -> None:
        _frame_for_a_die(ax, 0.82)

    def moving(ax: Axes, sixes: float) -> str:
        p = die_with_sixes(sixes, mean)
        _die(ax, p)
        return f"The probabilities add up to {p.sum():.0f}, and the average is {p @ FACES:.1f}."

    return still, moving


def coin_entropy(heads: Array | float) -> Array:
    """The entropy of a coin with this chance of heads."""
    return np.asarray(maxent.entropy(np.stack([heads, 1 - heads], axis=-1)))


def coin() -> Drawing:
    """The arch of a coin's entropy, and its two terms as blocks."""
    chances = np.linspace(0, 1, 101)
    sides = {"heads (left)": (ORANGE, 0.6), "tails (right)": (GREEN, 0.6)}

    def still(arch: Axes, blocks: Axes) -> None:
        arch.plot(chances, coin_entropy(chances), color=BLUE)
        arch.set(xlim=(-0.04, 1.04), ylim=(-0.04, 0.78))
        arch.set(xlabel="probability of heads", ylabel="entropy $H$")
        blocks.set(xlim=(0, 1), ylim=(0, 3.1), ylabel="surprise")
        blocks.set(xlabel="the two probabilities, end to end")
        for name, colour in sides.items():
            blocks.plot([], [], "s", color=colour, label=name)
        blocks.legend(loc="upper center")

    def moving(arch: Axes, blocks: Axes, heads: float) -> str:
        arch.plot(heads, coin_entropy(heads), "o", color=INK)
        widths = np.array([p for p in (heads, 1 - heads) if p > 0])
        middles = np.cumsum(widths) - widths / 2
        colours = list(sides.values())[: len(widths)]  # a lone block has no height to colour
        blocks.bar(middles, -np.log(widths), widths, color=colours, edgecolor=PAPER)
        terms = " + ".join(f"{p:.2f} × {abs(np.log(p)):.2f}" for p in widths)
        return f"H = {terms} = {abs(coin_entropy(heads)):.2f}"

    return still, moving


def kept_rolls(kept: NDArray[np.int8], best: Array) -> Drawing:
    """How often each face occurs in the first few rows of rolls, against the best die."""

    def still(ax: Axes) -> None:
        ax.plot(FACES, best, "_", color=INK, markersize=30, zorder=3)
        ax.plot([], [], color=INK, linewidth=1, label="the robot's die")
        ax.legend(loc="upper left")
        ax.set(xlim=(0.4, 6.6), ylim=(0, 0.55), xticks=FACES)
        ax.set(xlabel="face $k$", ylabel="share of the kept rolls")

    def moving(ax: Axes, throws: int) -> str:
        shares = np.array([np.mean(kept[:throws] == face) for face in FACES])
        ax.bar(FACES, shares, color=(BLUE, 0.6), width=0.6)
        return "Shares: " + ", ".join(f"{share:.3f}" for share in shares)

    return still, moving


def entropy_as_area(mean: float) -> Drawing:
    """The same dice, with a block for each face: probability wide, and surprise tall."""
    wide_enough_to_name = 0.04

    def still(bars: Axes, blocks: Axes) -> None:
        _frame_for_a_die(bars, 0.82)
        blocks.set(xlim=(0, 1), ylim=(0, 5.5), ylabel=r"surprise $-\log p_k$")
        blocks.set(xlabel="the six probabilities, end to end")

    def moving(bars: Axes, blocks: Axes, sixes: float) -> str:
        p = die_with_sixes(sixes, mean)
        _die(bars, p)
        widths, faces = p[p > 0], FACES[p > 0]
        middles = np.cumsum(widths) - widths / 2
        blocks.bar(middles, -np.log(widths), widths, color=(ORANGE, 0.45), edgecolor=PAPER)
        for face, middle, width in zip(faces, middles, widths):
            if width > wide_enough_to_name:
                blocks.text(middle, 0.06, str(face), ha="center", va="bottom", fontsize=10)
        return f"The total area is the entropy, H = {maxent.entropy(p):.3f}."

    return still, moving


def best_die(mean: float) -> maxent.Distribution:
    """The die of greatest entropy with this mean."""
    return maxent.fit(FACES, [mean])


def loaded_dice() -> Drawing:
    """The best die for each mean, and its entropy above those of dice drawn at random."""
    others = np.random.default_rng(0).dirichlet(np.full(6, 0.5), 200)
    frontier = softmax(np.outer(np.sinh(np.linspace(-2.8, 2.8, 101)), FACES))

    def still(bars: Axes, curve: Axes) -> None:
        _frame_for_a_die(bars, 1.05)
        curve.set(xlim=(0.7, 6.3), ylim=(-0.1, 2.05), xticks=FACES)
        curve.set(xlabel="average $F$", ylabel="entropy $H$")
        strokes.dots(curve, others @ FACES, np.asarray(maxent.entropy(others)), GREY, 2)
        curve.plot(frontier @ FACES, maxent.entropy(frontier), color=BLUE)

    def moving(bars: Axes, curve: Axes, mean: float) -> str:
        die = best_die(mean)
        beta, H = round(die.multipliers[0], 6) + 0, die.entropy
        strokes.bars(bars, FACES, die.probabilities, BLUE)
        bars.plot(mean, bars.get_ylim()[0] / 2, "^", color=INK, markersize=9)
        curve.plot(mean, H, "o", color=ORANGE)
        if np.isinf(beta):
            curve.plot([mean, mean], [0, 0.9], color=ORANGE, linewidth=1.3)
            return "H = 0. The tangent is vertical, and no finite β will do."
        reach = np.array([-0.9, 0.9])
        curve.plot(mean + reach, H - beta * reach, color=ORANGE, linewidth=1.3)
        chances = ", ".join(f"{p:.3f}" for p in die.probabilities)
        return f"β = {beta:.3f}, H = {H:.3f}, p = ({chances}).".replace("-", "−")

    return still, moving


def mean_surprise(heads: float, belief: Array | float) -> Array:
    """The mean surprise at a coin with this chance of heads, for one who believes otherwise."""
    return np.asarray(-heads * np.log(belief) - (1 - heads) * np.log(1 - belief))


def wrong_belief(heads: float) -> Drawing:
    """Mean surprise against belief, and each outcome's gap between log u and u − 1."""
    beliefs, u = np.linspace(0.05, 0.99, 95), np.linspace(0.15, 3, 96)
    least = float(mean_surprise(heads, heads))

    def still(surprise: Axes, tangent: Axes) -> None:
        surprise.plot(beliefs, mean_surprise(heads, beliefs), color=BLUE)
        surprise.axhline(least, color=GREY, linestyle="--", linewidth=1)
        surprise.text(0.03, least - 0.04, "entropy of the coin", va="top", fontsize=10)
        surprise.set(xlim=(0, 1), ylim=(0, 1.6))
        surprise.set(xlabel="your probability of heads", ylabel="your mean surprise")
        tangent.plot(u, u - 1, "--", color=GREY, linewidth=1, label="$u - 1$")
        tangent.plot(u, np.log(u), color=BLUE, label=r"$\log u$")
        tangent.legend(loc="upper left")
        tangent.set(xlim=(-0.1, 3), ylim=(-2.9, 2))
        tangent.set(xlabel="$u$ = your probability ÷ the true one")

    def moving(surprise: Axes, tangent: Axes, belief: float) -> str:
        yours = float(mean_surprise(heads, belief))
        surprise.plot([belief, belief], [least, yours], color=ORANGE, linewidth=2.4)
        surprise.plot(belief, yours, "o", color=INK)
        outcomes = [
            (f"heads\n{heads:.0%}", belief / heads, 0.25),
            (f"tails\n{1 - heads:.0%}", (1 - belief) / (1 - heads), -0.85),
        ]
        for name, ratio, lift in outcomes:
            ends = [np.log(ratio), ratio - 1]
            tangent.plot([ratio, ratio], ends, "o-", color=ORANGE, linewidth=2.4, markersize=3)
            height = (max(ends) if lift > 0 else min(ends)) + lift
            tangent.text(ratio, height, name, ha="right" if ratio > 2 else "center", fontsize=10)
        return f"Mean surprise {yours:.3f} = entropy {least:.3f} + KL {yours - least:.3f}."

    return still, moving


def straight_surprise(mean: float) -> Drawing:
    """A rival die, and where its probabilities balance on its own surprise and on the robot's."""
    robot = -np.log(best_die(mean).probabilities)
    disc_of_certainty = 700  # an area, in square points

    def still(bars: Axes, lines: Axes) -> None:
        _frame_for_a_die(bars, 0.75)
        bars.set(ylabel="rival's probability $p_k$")
        lines.axvline(mean, color=GREY, linestyle=":", linewidth=1)
        lines.plot(FACES, robot, color=ORANGE, linewidth=1.5, label="robot's")
        lines.plot([], [], "--", color=BLUE, linewidth=1.2, label="rival's own")
        lines.plot([], [], "X", color=GREY, mec=INK, mew=0.8, markersize=8, label="mean")
        lines.legend(loc="lower left")
        lines.set(xlim=(0.5, 6.6), ylim=(0, 4.3), xticks=FACES, yticks=range(5))
        lines.set(xlabel="face $k$", ylabel="surprise")

    def moving(bars: Axes, lines: Axes, sixes: float) -> str:
        p = die_with_sixes(sixes, mean)
        own = -np.log(p)
        strokes.bars(bars, FACES, p, BLUE)
        bars.plot(p @ FACES, bars.get_ylim()[0] / 2, "^", color=INK, markersize=9)
        lines.plot(FACES, own, "--", color=BLUE, linewidth=1.2)
        for surprise, colour in (own, BLUE), (robot, ORANGE):
            lines.scatter(FACES, surprise, disc_of_certainty * p, color=colour, alpha=0.5, lw=0)
            lines.plot(p @ FACES, p @ surprise, "X", color=colour, mec=INK, mew=0.8, markersize=10)
        return f"Mean surprise: the robot's {p @ robot:.3f}, the rival's own {p @ own:.3f}."

    return still, moving


AXIS = np.linspace(-4, 4, 321)


def power_density(a: float) -> tuple[Array, float]:
    """The density ∝ exp(−|x/w|ᵃ) of variance 1 on `AXIS`, and its exact entropy."""
    w = np.exp((lgamma(1 / a) - lgamma(3 / a)) / 2)
    log_Z = np.log(2 * w / a) + lgamma(1 / a)
    return np.exp(-(np.abs(AXIS / w) ** a) - log_Z), 1 / a + log_Z


def rivals_of_the_gaussian(powers: list[float]) -> Drawing:
    """Densities of variance 1 from a spike to a box, and their entropies."""

    def still(shape: Axes, score: Axes) -> None:
        shape.set(xlim=(-4, 4), ylim=(0, 1.1), xlabel="$x$", ylabel="density")
        score.set(xscale="log", xlim=(0.7, 60), ylim=(1.22, 1.44))
        score.set(xlabel="power $a$", ylabel="entropy $H$")
        score.set_xticks([1, 2, 5, 10, 50], ["1", "2", "5", "10", "50"])
        score.minorticks_off()

    def moving(shape: Axes, score: Axes, a: float) -> str:
        density, H = power_density(a)
        shape.plot(AXIS, density, color=BLUE)
        passed = [power for power in powers if power <= a]
        score.plot(passed, [power_density(power)[1] for power in passed], color=BLUE)
        score.plot(a, H, "o", color=ORANGE)
        return f"H = {H:.4f}." + (" This is the Gaussian." if a == 2 else "")

    return still, moving


def _wavy(x: Array) -> Array:
    return (1 + 0.6 * np.sin(np.pi * x) + 0.3 * np.cos(np.pi * x / 4)) / 4


def gradient_on_a_grid() -> Drawing:
    """A density cut into cells, and the gradient of its entropy by their heights."""
    fine = np.linspace(0, 4, 161)

    def still(density: Axes, slope: Axes) -> None:
        density.plot(fine, _wavy(fine), color=INK, linewidth=1)
        density.set(xlim=(0, 4), ylim=(0, 0.52), xlabel="$x$", ylabel="density $p(x)$")
        slope.axhline(0, color=GREY, linewidth=0.8)
        slope.plot(fine, -np.log(_wavy(fine)) - 1, color=INK, linewidth=1)
        slope.plot([], [], "o", color=BLUE, markersize=4, label="gradient ÷ $h$")
        slope.bar([-1], [0], color=ORANGE, label="gradient")
        slope.legend(loc="upper left")
        slope.set(xlim=(0, 4), ylim=(-0.5, 2.6), xlabel="$x$", ylabel="slope of the entropy")

    def moving(density: Axes, slope: Axes, cells: int) -> str:
        h, edges = 4 / cells, np.linspace(0, 4, cells + 1)
        centres = edges[1:] - h / 2
        heights = _wavy(centres)
        gradient = h * (-np.log(heights) - 1)
        density.stairs(heights, edges, fill=True, color=BLUE, alpha=0.4)
        slope.stairs(gradient, edges, fill=True, color=ORANGE)
        strokes.dots(slope, centres, gradient / h, BLUE, 4)
        return f"h = {h:.3f}. The largest entry of the gradient is {gradient.max():.3f}."

    return still, moving


@dataclass(frozen=True)
class Search:
    """A search on cells of this `width` at `x`: its first guess, its means, and the true answer."""

    x: Array
    width: float
    guess: Array
    means: list[float]  # of x, then of x²
    answer: Array

    def path(self, climb: Callable[[Array, Array], Array], steps: int) -> list[Array]:
        """Tilt the guess until it meets the constraints, then keep every step of the climb."""
        A = np.vander(self.x, len(self.means) + 1, increasing=True)
        path = [maxent.fit(A, [1, *self.means], widths=self.guess).probabilities / self.width]
        for _ in range(steps):
            path.append(climb(path[-1], A))
        return path


def _lumps(x: Array, *centres: float) -> Array:
    return np.exp(-((np.subtract.outer(x, centres) / 0.4) ** 2)).sum(axis=1)


def searches() -> dict[str, Search]:
    """Four lumpy guesses, by what is known."""
    h, levels = 0.04, np.arange(5.0)
    box, half, line = (np.arange(low + h / 2, high, h) for low, high in [(-1, 2), (0, 14), (-6, 6)])
    boltzmann = maxent.fit(levels, [1]).probabilities
    exponential, gaussian = np.exp(-half), np.exp(-(line**2) / 2) / np.sqrt(2 * np.pi)
    return {
        "a range": Search(box, h, _lumps(box, -0.4, 1.2) + 0.1, [], np.full(len(box), 1 / 3)),
        "five levels, mean 1": Search(levels, 1, np.array([1, 6, 0.3, 1, 0.1]), [1], boltzmann),
        "x ≥ 0, mean 1": Search(
            half, h, _lumps(half, 0.7, 2) + 0.2 * np.exp(-1.2 * half), [1], exponential
        ),
        "mean 0, variance 1": Search(
            line, h, _lumps(line, -1, 1) + 0.1 * np.exp(-(line**2) / 1.6), [0, 1], gaussian
        ),
    }


def climbs(climb: Callable[[Array, Array], Array], steps: int) -> Drawing:
    """Each of the searches, step by step, with its entropy so far."""
    problems = searches()
    paths = {known: search.path(climb, steps) for known, search in problems.items()}
    left, right = -3.5, 4.5

    def still(shape: Axes, score: Axes) -> None:
        shape.set(xlim=(left, right), ylim=(0, 1.15), xlabel="$x$", ylabel="$p$")
        score.set(xlim=(-0.5, steps + 0.5), ylim=(0.6, 1.5), xticks=range(0, steps + 1, 5))
        score.set(xlabel="step", ylabel="entropy $H$")

    def moving(shape: Axes, score: Axes, known: str, step: int) -> str:
        search, so_far = problems[known], np.array(paths[known][: step + 1])
        x, h, answer = search.x, search.width, search.answer
        if h == 1:
            shape.bar(x, so_far[-1], color=BLUE, alpha=0.45, width=0.5)
            shape.plot(x, answer, "_", color=INK, markersize=20)
        else:
            seen = (x > left - h) & (x < right + h)
            shape.fill_between(x[seen], so_far[-1, seen], color=BLUE, alpha=0.45, linewidth=0)
            shape.plot(x[seen], answer[seen], "--", color=INK, linewidth=1.2)
        entropies, top = maxent.entropy(so_far * h, h), -h * np.sum(answer * np.log(answer))
        score.axhline(top, color=INK, linestyle="--", linewidth=1.2)
        score.plot(entropies, "o-", color=BLUE, markersize=3)
        return f"H = {entropies[-1]:.3f}; the formula gives {top:.3f}."

    return still, moving
