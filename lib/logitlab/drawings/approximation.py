"""The pictures of chapter 9. Each function gives a figure's still part and its moving part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import NDArray
from scipy.special import dawsn

from logitlab import mlp
from logitlab.activations import relu, sigmoid
from logitlab.approximation import broken_line, relu_network, staircase
from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, arrow
from logitlab.symbolic import curvature_bound

Array = NDArray[np.float64]
Curve = Callable[[Array], Array]
Parts = tuple[Callable[..., None], Callable[..., str]]

TURN = 2 * np.pi
ANGLES = np.linspace(0, TURN, 161)
#: The style of the curve that a network is to follow.
TARGET: dict[str, Any] = {"color": GREY, "linewidth": 4, "alpha": 0.55}
BOTH = "$f$ and the network $g$"


def _with_minus_signs(text: str) -> str:
    return text.replace("-", "−")


def _one_turn(ax: Axes) -> None:
    ax.set(xlim=(-0.2, TURN + 0.2), xlabel="$x$")
    ax.set_xticks([0, np.pi, TURN], ["0", "π", "2π"])


def _sine(ax: Axes, reach: float = 1.2) -> None:
    ax.plot(ANGLES, np.sin(ANGLES), **TARGET)
    ax.set(ylim=(-reach, reach), yticks=[-1, 0, 1], ylabel=BOTH)
    _one_turn(ax)


def place_the_knots() -> Parts:
    """Three chords of the sine, between two corners that move."""

    def moving(ax: Axes, first: float, second: float) -> str:
        knots, x = np.array([0, first, second, TURN]), np.linspace(0, TURN, 1001)
        line = np.interp(x, knots, np.sin(knots))
        gaps = np.abs(np.sin(x) - line)
        worst = gaps.argmax()
        ax.plot([x[worst]] * 2, [line[worst], np.sin(x[worst])], color=ORANGE, linewidth=2.6)
        ax.plot(knots, np.sin(knots), "o-", color=BLUE, markersize=5)
        return f"Widest gap: {gaps[worst]:.2f}. The customer allows 0.001."

    def still(ax: Axes) -> None:
        _sine(ax)
        ax.set(xlabel="angle $x$", ylabel="sine")

    return still, moving


def one_bend() -> Parts:
    """A line of slope one half, a weighted ReLU and their sum."""

    def still(ax: Axes) -> None:
        ax.plot([0, 4], [0, 2], ":", color=GREY, label="the line")
        ax.plot([], [], "--", color=ORANGE, label="the unit")
        ax.plot([], [], color=BLUE, label="their sum")
        ax.legend(loc="upper left")
        ax.set(xlim=(0, 4.2), ylim=(-3.6, 4), xticks=range(5), xlabel="$x$", ylabel="height")

    def moving(ax: Axes, knot: float, v: float) -> str:
        x = np.array([0, knot, 4])
        unit = v * relu(x - knot)
        ax.plot(x, unit, "--", color=ORANGE)
        ax.plot(x, x / 2 + unit, "o-", color=BLUE, markersize=5, markevery=[1, 2])
        return _with_minus_signs(f"Slope before the knot: 0.50. After it: {0.5 + v:.2f}.")

    return still, moving


def one_relu_at_a_time(knots: Array, v: Array) -> Parts:
    """The partial sums of the ReLUs with weights v that follow the sine."""
    ramps = relu(knots[:, None] - knots[:-1]) * v

    def still(total: Axes, weights: Axes) -> None:
        _sine(total, reach=2.2)
        total.plot(knots, np.sin(knots), "o", color=INK, markersize=3.5)
        total.set(ylabel="sum so far")
        weights.axhline(0, color=GREY, linewidth=0.8)
        weights.set(ylim=(-1, 1), yticks=[-1, 0, 1], ylabel="weight $v_j$")
        _one_turn(weights)

    def moving(total: Axes, weights: Axes, count: int) -> str:
        newest = count - 1
        total.plot(knots, ramps[:, :newest].sum(axis=1), ":", color=BLUE, linewidth=1.2)
        total.plot(knots, ramps[:, :count].sum(axis=1), color=BLUE)
        total.plot(knots[newest], np.sin(knots[newest]), "o", color=ORANGE)
        for j in range(count):
            colour = ORANGE if j == newest else BLUE
            weights.plot([knots[j]] * 2, [0, v[j]], "o-", color=colour, linewidth=3, markevery=[1])
        before, after = v[:newest].sum(), v[:count].sum()
        return _with_minus_signs(
            f"The slope goes from {before:z.3f} to {after:z.3f}, so the weight is {v[newest]:z.3f}."
        )

    return still, moving


def gap_of_a_chord() -> Parts:
    """One chord of the sine, and its gap beside the parabola's."""

    def still(curve: Axes, gap: Axes) -> None:
        _sine(curve)
        curve.set(ylabel="the sine and a chord")
        gap.set(xlim=(-1.05, 1.05), ylim=(0, 0.53), xticks=[-1, -0.5, 0, 0.5, 1])
        gap.set(xlabel="distance from the middle", ylabel="size of the gap")

    def moving(curve: Axes, gap: Axes, middle: float, h: float) -> str:
        offset = np.linspace(-h / 2, h / 2, 33)
        x = middle + offset
        chord = np.linspace(np.sin(x[0]), np.sin(x[-1]), len(x))
        size = np.abs(np.sin(x) - chord)
        curve.fill_between(x, chord, np.sin(x), color=ORANGE, alpha=0.35, linewidth=0)
        curve.plot(x[::16], chord[::16], "o-", color=BLUE, markersize=4)
        gap.fill_between(offset, size, color=ORANGE, alpha=0.35, linewidth=0)
        gap.plot(offset, size, color=ORANGE)
        gap.plot(offset, (h**2 / 4 - offset**2) / 2, "--", color=INK, linewidth=1)
        return f"Widest gap: {size.max():.3f}. Top of the dashed arch: {h**2 / 8:.3f}."

    return still, moving


def orders() -> dict[str, tuple[Curve, float]]:
    """Three functions, each with a bound on the size of its second derivative from −2 to 2."""
    x = sp.Symbol("x", real=True)
    menu = {"wave": sp.sin(3 * x), "bell": sp.exp(-4 * x**2), "cubic": x**3 / 8}
    return {name: (sp.lambdify(x, f), curvature_bound(f, -2, 2)) for name, f in menu.items()}


def order_a_network() -> Parts:
    """The network for one of the ``orders``, and its error as a share of the tolerance."""

    def still(curve: Axes, errors: Axes) -> None:
        for ax in (curve, errors):
            ax.set(xlim=(-2, 2), ylim=(-1.15, 1.15), xlabel="$x$")
        for level in (-1, 1):
            errors.axhline(level, color=GREY, linestyle="--", linewidth=1)
        curve.set(ylabel=BOTH)
        errors.set(ylabel="error $f - g$", yticks=[-1, 0, 1], yticklabels=["−ε", "0", "ε"])

    def moving(curve: Axes, errors: Axes, order: tuple[Curve, float], tolerance: float) -> str:
        f, B = order
        g = relu_network(f, -2, 2, tolerance, curvature=B)
        n = g.units - 1
        x, closely = np.linspace(-2, 2, n * max(8, 200 // n) + 1), np.linspace(-2, 2, 20_001)
        curve.plot(x, f(x), **TARGET)
        curve.plot(g.knots, g(g.knots), "o-", color=BLUE, linewidth=1.2, markersize=2.5)
        errors.plot(x, (f(x) - g(x)) / tolerance, color=ORANGE, linewidth=1.1)
        measured = np.abs(f(closely) - g(closely)).max()
        return (
            f"B = {B:.1f}, so {n} pieces. Proved error: at most {g.bound:.4f}. "
            f"Measured: {measured:.4f}."
        )

    return still, moving


def boxes_round_a_curve() -> Parts:
    """The square root and its chords, with the least box that holds each piece."""
    x = np.linspace(0, 1, 101) ** 2

    def still(ax: Axes) -> None:
        ax.plot(x, np.sqrt(x), **TARGET)
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.05, 1.05), xlabel="$x$", ylabel=BOTH)

    def moving(ax: Axes, n: int) -> str:
        knots = np.linspace(0, 1, n + 1)
        y = np.sqrt(knots)
        heights = np.diff(y)
        for side in ("steps-pre", "steps-post"):  # the curve rises, so two staircases box it in
            ax.plot(knots, y, drawstyle=side, color=ORANGE, linewidth=0.9)
        ax.add_patch(Rectangle((0, 0), 1 / n, heights[0], color=ORANGE, alpha=0.2, lw=0))
        ax.plot(knots, y, color=BLUE, linewidth=1.4)
        closely = np.linspace(0, 1, 4097)
        gap = np.abs(np.sqrt(closely) - np.interp(closely, knots, y)).max()
        return f"Tallest box: {heights.max():.3f}. Widest gap: {gap:.3f}."

    return still, moving


OUTSIDE, JUMP, SQUARES = FAULTS = ("outside the interval", "a jump", "squaring units")


def _squares_for_the_cube(n: int) -> Curve:
    """n squaring units, fitted at the four points where the best quadratic errs most."""
    centres, points = np.linspace(-1, 1, n), np.array([-1, -0.5, 0.5, 1])
    weight = np.sqrt([1, 2, 2, 1])
    units = weight[:, None] * (points[:, None] - centres) ** 2
    v = np.linalg.lstsq(units, weight * points**3, rcond=1e-10)[0]
    return lambda x: (x[:, None] - centres) ** 2 @ v


def break_the_theorem() -> Parts:
    """A network of n units with one of the ``FAULTS``."""
    wide, inside = np.linspace(-1.8, 1.8, 361), np.linspace(-1, 1, 201)
    targets: dict[str, Curve] = {
        OUTSIDE: lambda x: np.sin(3 * x),
        JUMP: lambda x: np.where(x < 0, 0.0, 1.0),
        SQUARES: lambda x: x**3,
    }

    def still(ax: Axes) -> None:
        for end in (-1, 1):
            ax.axvline(end, color=GREY, linestyle=":", linewidth=1)
        ax.set(xlim=(-1.8, 1.8), ylim=(-2.4, 1.4), xticks=[-1, 0, 1], xlabel="$x$", ylabel=BOTH)

    def moving(ax: Axes, fault: str, n: int) -> str:
        f, x = targets[fault], wide if fault == OUTSIDE else inside
        g = _squares_for_the_cube(n) if fault == SQUARES else broken_line(f, -1, 1, n)
        at_the_jump = (fault == JUMP) & np.isclose(x, 0)
        ax.plot(x, np.where(at_the_jump, np.nan, f(x)), **TARGET)
        ax.plot(x, g(x), color=BLUE, linewidth=1.4)
        within, overall = (np.abs(g(points) - f(points)).max() for points in (inside, x))
        beyond = f" In the whole picture: {overall:.2f}." if fault == OUTSIDE else ""
        return f"Worst error on [−1, 1]: {within:.3f}.{beyond}"

    return still, moving


@dataclass(frozen=True)
class Rival:
    """A ReLU network for the sine, with each unit's knot and whether it is on to the right."""

    g: Curve
    knots: Array
    faces_right: NDArray[np.bool_]


def rivals(trained: Sequence[mlp.Model], X: Array) -> dict[str, Rival]:
    """The broken line of eight pieces, and the networks that were trained on the angles X."""

    def rival(model: mlp.Model) -> Rival:
        (w,), b = model.network.layers[0]
        knots = X.mean() - X.std() * b / w  # the network works in standard units
        order = np.argsort(knots)
        return Rival(lambda x: model.predict(x[:, None]), knots[order], w[order] > 0)

    built = broken_line(np.sin, 0, TURN, 8)
    named = {f"seed {seed}": rival(model) for seed, model in enumerate(trained)}
    return {"built": Rival(built, built.knots[:-1], built.w[1:] > 0)} | named


def built_or_trained() -> Parts:
    """One of the ``rivals``, with a row for each unit so that close knots can be told apart."""

    def still(curve: Axes, rows: Axes) -> None:
        _sine(curve, reach=1.25)
        _one_turn(rows)
        rows.set(ylim=(0.4, 8.6), yticks=range(1, 9), ylabel="unit")
        rows.hlines(range(1, 9), 0, TURN, color=GREY, linewidth=0.5)

    def moving(curve: Axes, rows: Axes, rival: Rival) -> str:
        inside = (rival.knots >= 0) & (rival.knots < TURN)
        knots, numbers = rival.knots[inside], np.arange(1, 9)
        x = np.sort(np.r_[0, knots, TURN])
        curve.plot(x, rival.g(x), color=BLUE, linewidth=1.4)
        curve.plot(knots, rival.g(knots), "o", color=INK, markersize=4)
        ends = np.where(rival.faces_right, TURN, 0)
        rows.hlines(numbers, rival.knots.clip(0, TURN), ends, color=BLUE, linewidth=3)
        rows.plot(knots, numbers[inside], "o", color=INK, markersize=6)
        closely = np.linspace(0, TURN, 2001)
        error = rival.g(closely) - np.sin(closely)
        return (
            f"{len(knots)} of the 8 knots lie in the interval. Worst error "
            f"{np.abs(error).max():.2f}, typical error {np.sqrt(np.mean(error**2)):.3f}."
        )

    return still, moving


def folding_a_tent() -> Parts:
    """What enters and leaves the last of some layers, each of which is a tent of two ReLUs."""

    def still(before: Axes, after: Axes) -> None:
        before.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
        for ax, title in [(before, "the last layer folds"), (after, "and stretches")]:
            ax.set(xlim=(0, 1), ylim=(-0.05, 1.05), xlabel="$x$", title=title)
            ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])

    def moving(before: Axes, after: Axes, layers: int) -> str:
        x = entering = leaving = np.linspace(0, 1, 2**layers + 1)  # every corner is one of these
        for _ in range(layers):
            entering, leaving = leaving, 2 * relu(leaving) - 4 * relu(leaving - 0.5)
        for ax, y in [(before, entering), (after, leaving)]:
            for half, colour in [(entering <= 0.5, BLUE), (entering >= 0.5, ORANGE)]:
                ax.plot(x, np.where(half, y, np.nan), color=colour, linewidth=1.3)
        folded = np.where(entering >= 0.5, 1 - entering, np.nan)
        before.plot(x, folded, "--", color=ORANGE, linewidth=1.3)
        arrow(before, (0.97 if layers == 1 else x[entering.argmax()], 0.85), (0, -0.7), INK)
        corners = np.count_nonzero(np.diff(leaving, 2))
        return f"{2 * layers} units draw {corners + 1} pieces."

    return still, moving


def staircase_of_sigmoids() -> Parts:
    """n sigmoids of steepness c that follow the sine."""
    x = np.linspace(0, TURN, 769)

    def moving(ax: Axes, n: int, c: float) -> str:
        g = staircase(np.sin, 0, TURN, n, c)(x)
        ax.plot(x, g, color=BLUE, linewidth=1.4)
        return f"Worst error: {np.abs(g - np.sin(x)).max():.2f}."

    return _sine, moving


def ideal_staircase() -> Parts:
    """Six sigmoid steps of width 1, and the curve G whose distant steps are perfect."""

    def f(x: Array) -> Array:
        return 1 + x - 0.7 * np.sin(np.pi * x / 3)

    knots, span = np.arange(7.0), np.linspace(0, 6, 121)
    y, steps = f(knots), np.arange(1, 7)
    rises, centres = np.diff(y), steps - 0.5

    def still(curve: Axes, bars: Axes) -> None:
        curve.plot(span, f(span), label="$f$", **TARGET)
        curve.plot([], [], color=BLUE, label="$g$")
        curve.plot([], [], "--", color=ORANGE, label="$G$")
        curve.legend(loc="upper left")
        for k in range(6):
            curve.add_patch(Rectangle((k, y[k]), 1, rises[k], fill=False, color=GREY, lw=0.6))
        curve.set(xlim=(-0.15, 6.15), ylim=(-0.5, 7.2), xlabel="$x$", ylabel="height")
        bars.set(xlim=(0.4, 6.6), ylim=(-0.06, 1.08), xticks=steps, yticks=[0, 0.5, 1])
        bars.set(xlabel="step $j$", ylabel="$S_j$ and $T_j$")

    def moving(curve: Axes, bars: Axes, x: float, c: float) -> str:
        k = int(x)  # the nearest step, counted from 0
        S = sigmoid(c * (x - centres))
        T = np.r_[np.ones(k), S[k], np.zeros(5 - k)]
        curve.add_patch(Rectangle((k, y[k]), 1, rises[k], color=ORANGE, alpha=0.15, lw=0))
        curve.plot(span, staircase(f, 0, 6, 6, c)(span), color=BLUE, linewidth=1.3)
        across = np.append(np.linspace(-0.5, 0.5, 17), np.nan)  # the gap parts the pieces
        share = np.append(sigmoid(c * across[:-1]), np.nan)
        G = y[:-1, None] + rises[:, None] * share
        curve.plot((centres[:, None] + across).ravel(), G.ravel(), "--", color=ORANGE)
        curve.plot([x, x], [0, y[0] + rises @ T], "o:", color=INK, linewidth=1, markersize=4)
        bars.vlines(steps, 0, S, color=BLUE, linewidth=12, alpha=0.6)
        bars.plot(steps, T, "o", color=ORANGE, markerfacecolor="none", markeredgewidth=2, ms=9)
        return (
            f"The nearest step is k = {k + 1}. The furthest that a bar is from its ring: "
            f"{np.abs(S - T).max():.3f}, and η = {sigmoid(-c / 2):.3f}."
        )

    return still, moving


def six_relus() -> Parts:
    """The first few of six units that follow x³ + x² − x − 1."""
    v = np.array([-1, -1, -1, 1, 1, 1])
    w = np.array([-5, -1.2, 1.2, 1.2, 2, 5])
    b = np.array([-7.7, -1.3, 1, -0.2, -1.1, -5])
    corners, x = np.r_[-2, -b / w, 1.5], np.linspace(-2, 1.5, 141)
    parts = v * relu(w * corners[:, None] + b)

    def still(total: Axes, units: Axes) -> None:
        total.plot(x, x**3 + x**2 - x - 1, **TARGET)
        units.plot(corners, parts, color=GREY, linewidth=0.7)
        total.set(ylabel="the cubic and the sum")
        units.set(ylabel="the six units")
        for ax in (total, units):
            ax.set(xlim=(-2, 1.5), ylim=(-3.6, 3.6), xticks=[-2, -1, 0, 1], xlabel="$x$")

    def moving(total: Axes, units: Axes, count: int) -> str:
        m, knots = count - 1, list(range(1, count + 1))
        total.plot(corners, parts[:, :count].sum(axis=1), "o-", color=BLUE, ms=4, markevery=knots)
        units.plot(corners, parts[:, :count], color=BLUE, linewidth=1.1)
        units.plot(corners, parts[:, m], "o-", color=ORANGE, linewidth=2.6, markevery=[count])
        outer, inner = ("+" if number > 0 else "-" for number in (v[m], b[m]))
        knot = sp.Rational(f"{-b[m]:g}") / sp.Rational(f"{w[m]:g}")
        return _with_minus_signs(
            f"Unit {count} is {outer}ReLU({w[m]:g}x {inner} {abs(b[m]):g}), "
            f"with its knot at {knot}."
        )

    return still, moving


Landscape = Callable[[Array, Array], Array]

REACH = 3  # half the side of the square of inputs under a landscape
#: The way across the ground towards the viewer, and how far the line of sight climbs in one step.
TO_THE_EYE, CLIMB = np.array([0.5, -(3**0.5) / 2]), 0.22


def _on_the_page(x1: Array, x2: Array, height: Array) -> tuple[Array, Array]:
    nearness = TO_THE_EYE[0] * x1 + TO_THE_EYE[1] * x2
    return TO_THE_EYE[0] * x2 - TO_THE_EYE[1] * x1, height - CLIMB * nearness


def _in_view(landscape: Landscape, x1: Array, x2: Array) -> NDArray[np.bool_]:
    """Whether the line of sight from each point of the landscape clears the rest of it."""
    distance = np.linspace(0.1, 6, 60)[:, None]
    u, v = x1 + TO_THE_EYE[0] * distance, x2 + TO_THE_EYE[1] * distance
    over_the_square = np.maximum(abs(u), abs(v)) <= REACH
    blocked = over_the_square & (landscape(u, v) > landscape(x1, x2) + CLIMB * distance)
    return np.asarray(~blocked.any(axis=0))


def _draw_landscape(ax: Axes, landscape: Landscape) -> None:
    """A net laid over the landscape: orange where it is above the ground, and blue below."""
    level = 0.06  # heights within this of zero count as the ground
    lines, along = np.meshgrid(*(np.linspace(-REACH, REACH, n) for n in (25, 73)), indexing="ij")
    x1, x2 = parted(np.vstack([lines, along])), parted(np.vstack([along, lines]))
    height, seen = landscape(x1, x2), _in_view(landscape, x1, x2)
    across, up = _on_the_page(x1, x2, height)
    bands = [(abs(height) <= level, GREY), (height < -level, BLUE), (height > level, ORANGE)]
    for band, colour in bands:
        joined = seen & (band | np.roll(band, 1))  # one point more, to meet the next colour
        ax.plot(across, np.where(joined, up, np.nan), color=colour, linewidth=0.75)


def bump_from_ridges() -> Parts:
    """The mean of some copies of one ridge, turned to evenly spaced directions."""
    # Averaged over all directions, this profile gives exactly exp(−r²).
    ridge = broken_line(lambda s: 1 - 2 * s * dawsn(s), -4.5, 4.5, 60)
    side = np.linspace(-REACH, REACH, 61)
    cuts: list[tuple[str, tuple[Array, Array], dict[str, Any]]] = [
        ("$x_1$", (side, 0 * side), {"color": INK, "linewidth": 1.4}),
        ("$x_2$", (0 * side, side), {"color": GREEN, "linewidth": 2, "linestyle": "--"}),
    ]

    def still(view: Axes, cut: Axes) -> None:
        view.set(xlim=(-4.2, 4.2), ylim=(-1.1, 1.75))
        for name, end in [("$x_1$", (REACH, 0, 0)), ("$x_2$", (0, -REACH, 0))]:
            across, up = _on_the_page(*np.outer(end, [1, 1.3, 1.5]))
            view.plot(across[:2], up[:2], color=GREY, linewidth=1.2)  # the axis, beyond the net
            view.text(across[2], up[2], name, ha="center", va="center")
        for name, _, style in cuts:
            cut.plot([], [], label=f"along {name}", **style)
        cut.legend(loc="upper center", ncols=2)
        view.axis("off")
        cut.axhline(0, color=GREY, linewidth=0.8)
        cut.plot(side, np.exp(-(side**2)), **TARGET)
        cut.set(xlim=(-3, 3), ylim=(-0.4, 1.4), yticks=[0, 0.5, 1])
        cut.set(xlabel="place along the cut", ylabel="height")

    def moving(view: Axes, cut: Axes, count: int, ditches: bool) -> str:
        profile = ridge(ridge.knots) if ditches else relu(ridge(ridge.knots))

        def landscape(x1: Array, x2: Array) -> Array:
            along = [x1 * np.cos(a) + x2 * np.sin(a) for a in np.pi * np.arange(count) / count]
            return np.asarray(np.interp(along, ridge.knots, profile).mean(axis=0))

        _draw_landscape(view, landscape)
        for _, path, style in cuts:
            height = landscape(*path)
            cut.plot(side, height, **style)
            across, up = _on_the_page(*path, height)
            view.plot(across, np.where(_in_view(landscape, *path), up, np.nan), **style)
        x1, x2 = np.meshgrid(side, side)
        worst = np.abs(landscape(x1, x2) - np.exp(-(x1**2) - x2**2)).max()
        return f"Widest gap from the bell, anywhere in the landscape: {worst:.2f}."

    return still, moving
