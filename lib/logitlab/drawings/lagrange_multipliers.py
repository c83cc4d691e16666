"""The drawings of the chapter on Lagrange multipliers. Each function gives `still` and `moving`."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab.drawings import strokes, triangle
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, arrow

Array = NDArray[np.float64]
Drawing = tuple[Callable[..., None], Callable[..., str]]

TURN = np.linspace(0, 2 * np.pi, 97)
RING = np.array([np.cos(TURN), np.sin(TURN)])
THICK, THIN = 3.2, 1.3


def _signed(number: float) -> str:
    """Two decimals, with a true minus sign and no minus zero."""
    return f"{round(number, 9) + 0:.2f}".replace("-", "−")


def _legend_above(ax: Axes) -> None:
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3, columnspacing=1)


def _name_gradients(ax: Axes) -> None:
    ax.plot([], [], color=ORANGE, linewidth=THICK, label=r"$\nabla f$")
    ax.plot([], [], color=BLUE, linewidth=THIN, label=r"$\nabla g$")


def _gradients(ax: Axes, point: Array, of_f: ArrayLike, of_g: ArrayLike) -> None:
    too_short_to_draw = 0.03
    arrow(ax, point, of_f, ORANGE, linewidth=THICK)
    if np.linalg.norm(of_g) > too_short_to_draw:
        arrow(ax, point, of_g, BLUE, linewidth=THIN)
    ax.plot(*point, "o", color=INK, zorder=5)


def _hillside(ax: Axes, reach: float) -> None:
    """The contours of x + y."""
    for level in np.arange(-4, 6, 0.5):
        ax.plot([-reach, reach], [level + reach, level - reach], color=GREY, lw=0.5, alpha=0.6)
    ax.set(xticks=range(-2, 3), yticks=range(-2, 3))
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel="$x$", ylabel="$y$")


def _contour_through(ax: Axes, point: Array) -> None:
    ends = np.array(ax.get_xlim())
    ax.plot(ends, point.sum() - ends, "--", color=ORANGE, linewidth=1.1)


def can_of_radius(r: float, volume: float) -> tuple[float, float]:
    """The radius and the height of the can with this volume."""
    return r, volume / (np.pi * r**2)


def cans(volume: float) -> Drawing:
    """Every can of one volume as a curve, and the chosen can drawn to scale."""
    radii = np.linspace(1.8, 7, 105)
    heights, too_close_to_see = volume / (np.pi * radii**2), 0.001

    def still(shapes: Axes, picture: Axes) -> None:
        shapes.plot(radii, heights, color=INK, label=f"holds {volume:g} ml")
        shapes.plot([], [], "--", color=ORANGE, linewidth=THIN, label="uses the same metal")
        shapes.plot([], [], color=GREEN, linewidth=5, label="cheaper cans")
        shapes.legend(loc="upper right")
        shapes.set(xlim=(1.8, 7), ylim=(0, 23), xlabel="radius $r$ (cm)", ylabel="height $h$ (cm)")
        picture.set(xlim=(-12, 12), ylim=(-2, 22), aspect="equal")
        picture.set_axis_off()

    def moving(shapes: Axes, picture: Axes, r: float) -> str:
        _, h = can_of_radius(r, volume)
        area = 2 * np.pi * r * (r + h)
        same_metal = area / (2 * np.pi * radii) - radii
        cheaper = heights < same_metal - too_close_to_see
        shapes.plot(radii[cheaper], heights[cheaper], color=GREEN, linewidth=5)
        shapes.plot(radii, same_metal, "--", color=ORANGE, linewidth=THIN)
        shapes.plot(r, h, "o", color=INK)
        x, y = r * RING[0], 0.22 * r * RING[1]  # an end of the can, seen from a little above
        front = len(TURN) // 2
        wall = np.r_[x[front:], x[front:][::-1]], np.r_[y[front:], y[front:][::-1] + h]
        picture.fill(*wall, facecolor=(BLUE, 0.35), edgecolor=BLUE)
        picture.fill(x, y + h, facecolor=(BLUE, 0.12), edgecolor=BLUE)
        return f"{2 * r:.1f} cm wide and {h:.1f} cm tall, it needs {area:.1f} cm² of metal."

    return still, moving


def on_the_circle(angle: float) -> Array:
    """The point of the unit circle at this angle, in degrees."""
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


def footpath() -> Drawing:
    """A point of the unit circle with both gradients, and the height x + y all round the circle."""

    def still(above: Axes, walk: Axes) -> None:
        _hillside(above, 2.25)
        above.text(2.2, 2.2, "high", color=INK, ha="right", va="top")
        above.text(-2.15, -2.15, "low", color=INK, va="bottom")
        above.plot(*RING, color=INK, linewidth=THIN)
        _name_gradients(above)
        _legend_above(above)
        walk.plot(np.degrees(TURN), RING.sum(axis=0), color=INK, linewidth=THIN)
        walk.set(xlim=(-10, 370), ylim=(-1.8, 1.8), xticks=range(0, 361, 90), yticks=[-1, 0, 1])
        walk.set(xlabel="angle (degrees)", ylabel="height $f$ on the path")

    def moving(above: Axes, walk: Axes, angle: float) -> str:
        scale, point, reach = 0.6, on_the_circle(angle), np.array([-35, 35])
        along = np.array([-point[1], point[0]])
        slope = round(along.sum(), 9)
        _contour_through(above, point)
        _gradients(above, point, [scale, scale], 2 * scale * point)
        walk.plot(angle + reach, point.sum() + slope * np.radians(reach), color=GREEN, lw=2.4)
        walk.plot(angle, point.sum(), "o", color=INK)
        verdict = " The gradients are in line." if slope == 0 else ""
        return f"f = {_signed(point.sum())}, slope going anticlockwise = {_signed(slope)}.{verdict}"

    return still, moving


def split_gradient() -> Drawing:
    """The gradient of x + y at a point of the circle, as the long side of a right triangle."""
    of_f, clear = np.ones(2), 0.17  # how far a label stands from its arrow

    def still(ax: Axes) -> None:
        ax.plot(*RING, color=INK, linewidth=THIN)
        ax.text(0, -0.9, "the path", ha="center", va="bottom")
        ax.set(xlim=(-1.1, 2.2), ylim=(-1.05, 2.25), aspect="equal")
        ax.set_axis_off()

    def moving(ax: Axes, angle: float) -> str:
        point = on_the_circle(angle)
        lam = -point.sum() / 2
        across = 2 * lam * point
        v = of_f + across
        speed = round(float(np.linalg.norm(v)), 9)
        ahead = v / speed if speed else np.array([-point[1], point[0]])
        beside_f = np.sign(ahead[1] - ahead[0]) * np.array([1, -1]) / np.sqrt(2)
        sides = [
            (point, of_f, beside_f, r"$\nabla f$", ORANGE),
            (point + of_f, across, 1.3 * ahead, r"$\lambda\nabla g$", PURPLE),
        ]
        if speed:
            sides.append((point, v, 1.5 * v - 0.8 * point, "$v$", GREEN))
            corner = point + v + 0.1 * np.array([point, point - ahead, -ahead])
            ax.plot(*corner.T, color=INK, linewidth=0.8)
        for tail, vector, outwards, name, colour in sides:
            arrow(ax, tail, vector, colour, linewidth=2.4, mutation_scale=16)
            x, y = tail + vector / 2 + clear * outwards
            ax.text(x, y, name, color=colour, ha="center", va="center")
        ax.plot(*point, "o", color=INK, zorder=5)
        left = f"v = ({_signed(v[0])}, {_signed(v[1])})" if speed else "nothing: v = 0"
        return f"λ = {_signed(lam)} cancels the part across the path, and leaves {left}."

    return still, moving


def growing_circle() -> Drawing:
    """The best point of the circle x² + y² = c, and the best value as a function of c."""
    allowances = np.linspace(0, np.sqrt(2.6), 60) ** 2

    def still(above: Axes, value: Axes) -> None:
        _hillside(above, 2.9)
        above.set(xlim=(-1.7, 2.9), ylim=(-1.7, 2.9))
        _name_gradients(above)
        _legend_above(above)
        value.plot(allowances, np.sqrt(2 * allowances), color=INK, linewidth=THIN)
        value.set(xlim=(0, 2.6), ylim=(0, 2.6), xlabel="allowance $c$", ylabel="best value $F(c)$")

    def moving(above: Axes, value: Axes, c: float) -> str:
        point, best = np.full(2, np.sqrt(c / 2)), np.sqrt(2 * c)
        above.plot(*np.sqrt(c) * RING, color=INK, linewidth=THIN)
        _contour_through(above, point)
        _gradients(above, point, [0.8, 0.8], 1.6 * point)
        reach = np.array([-0.6, 0.6])
        value.plot(c + reach, best + reach / best, ":", color=GREEN, linewidth=2.4)
        value.plot(c, best, "o", color=INK)
        return f"F = {best:.2f}, λ = −{1 / best:.2f}, and the tangent has slope {1 / best:.2f}."

    return still, moving


def bead_on_a_spring() -> Drawing:
    """Where a bead rests under the pull (1, 1) and the force 2λ(x, y): on top of the Lagrangian."""
    coils = np.r_[0, 0, np.tile([0.05, -0.05], 6), 0, 0]  # how far each bend lies to one side
    out = np.linspace(-1.4, 2.6, 61)  # distances from the centre, along the line x = y
    hillside, pins = np.sqrt(2) * out, np.array([-1, 1])
    drops = np.array([0.15, 0.45, 0.75, 1.05])  # how far each contour lies below the top

    def still(above: Axes, side: Axes) -> None:
        above.plot(*RING, "--", color=INK, linewidth=THIN)
        above.plot(0, 0, "+", color=INK)
        above.plot([], [], color=ORANGE, linewidth=THICK, label=r"pull $\nabla f$")
        above.plot([], [], color=PURPLE, linewidth=THICK, label=r"spring $\lambda\nabla g$")
        above.set(xlim=(-1.1, 1.9), ylim=(-1.1, 1.9), aspect="equal", xlabel="$x$", ylabel="$y$")
        above.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        side.plot(out, hillside, color=ORANGE, linewidth=THIN, label="hillside $f$")
        side.plot([], [], color=BLUE, label=r"dome $\Lambda$")
        side.vlines(pins, -1.8, np.sqrt(2) * pins, color=INK, linestyles="--", linewidth=THIN)
        side.text(1.08, -1.65, "the circle")
        side.set(xlim=(-1.4, 2.6), ylim=(-1.8, 2.4), xticks=range(-1, 3), yticks=range(-1, 3))
        side.set(xlabel="distance north-east of the centre", ylabel="height")
        _legend_above(above)
        _legend_above(side)

    def moving(above: Axes, side: Axes, lam: float) -> str:
        bead = np.full(2, -1 / (2 * lam))
        x, y = (bead[0] + np.outer(np.sqrt(-drops / lam), wave[::2]) for wave in RING)
        above.plot(strokes.parted(x), strokes.parted(y), color=BLUE, linewidth=0.7, alpha=0.7)
        along = np.linspace(0, bead[0], len(coils))
        above.plot(along + coils, along - coils, color=GREY, linewidth=0.9)
        arrow(above, bead, [0.4, 0.4], ORANGE, linewidth=THICK)
        arrow(above, bead, [-0.4, -0.4], PURPLE, linewidth=THICK)
        above.plot(*bead, "o", color=INK, markersize=8, zorder=5)
        side.plot(out, hillside + lam * (out**2 - 1), color=BLUE)
        top = bead.sum() + lam * (bead @ bead - 1)
        side.plot(np.linalg.norm(bead), top, "o", color=INK, markersize=8)
        g = round(bead @ bead, 2)
        if g == 1:
            return "At rest, x² + y² = 1.00. The spring does just what the hoop did."
        return f"At rest, x² + y² = {g:.2f}. The spring is too {'stiff' if g < 1 else 'slack'}."

    return still, moving


def evenest_die() -> Drawing:
    """The triangle of dice, with the straight line that two multipliers cancel in a die's bars."""
    levels, ends = [0.35, 0.42, 0.5, 0.6, 0.75], np.array([0.5, 3.5])
    frame, chosen = triangle.dice(lambda p: np.sum(p**2, axis=-1), "f", levels)
    # The total and the average fix the least-squares line, so any feasible die gives the same one.
    line = np.polyfit(triangle.FACES, triangle.die(0.6), deg=1)

    def still(ax: Axes, chances: Axes) -> None:
        frame(ax, chances)
        chances.plot([], [], color=PURPLE, label="cancelled")
        chances.plot([], [], color=INK, linewidth=THICK, label="left over")
        _legend_above(chances)

    def moving(ax: Axes, chances: Axes, threes: float) -> str:
        readout = chosen(ax, chances, threes)
        chances.plot(ends, np.polyval(line, ends), color=PURPLE)
        cancelled = np.polyval(line, triangle.FACES)
        chances.vlines(triangle.FACES, cancelled, triangle.die(threes), color=INK, lw=THICK)
        return readout

    return still, moving


def cusp() -> Drawing:
    """The point (t², t³) of the curve y² = x³, with the gradients of x and of y² − x³."""
    trace = np.linspace(-1.15, 1.15, 93)

    def still(ax: Axes) -> None:
        for level in np.arange(-0.5, 1.8, 0.25):
            ax.axvline(level, color=GREY, linewidth=0.5, alpha=0.6)
        ax.plot(trace**2, trace**3, color=INK, linewidth=THIN)
        ax.set(xlim=(-0.7, 1.8), ylim=(-1.8, 1.8), aspect="equal", xlabel="$x$", ylabel="$y$")
        _name_gradients(ax)
        _legend_above(ax)

    def moving(ax: Axes, t: float) -> str:
        of_g = np.array([-3 * t**4, 2 * t**3])
        _gradients(ax, np.array([t**2, t**3]), [0.35, 0], 0.35 * of_g)
        size = f"has length {np.linalg.norm(of_g):.4f}" if t else "is zero"
        return f"f = {t**2:.3f}, and ∇g {size}."

    return still, moving


def _orbit(lam: float, t: Array | float) -> Array:
    """The solution of q'' = 2λq that leaves (1, 0) with velocity (0, 1)."""
    k = np.sqrt(complex(-2 * lam))
    return np.array([np.cos(k * t), t * np.sinc(k * t / np.pi)]).real


def circling_mass() -> Drawing:
    """The path of a unit mass under the force 2λq."""
    keeps_the_circle = -0.5

    def still(ax: Axes) -> None:
        ax.plot(*RING, "--", color=GREY, linewidth=3.5, alpha=0.5)
        ax.plot(0, 0, "+", color=INK)
        ax.set(xlim=(-1.8, 1.8), ylim=(-1.8, 1.8), aspect="equal", xlabel="$x$", ylabel="$y$")

    def moving(ax: Axes, lam: float) -> str:
        ax.plot(*_orbit(lam, TURN), color=BLUE, linewidth=THIN)
        mass = _orbit(lam, 0.9)
        if lam:
            arrow(ax, mass, 0.4 * 2 * lam * mass, PURPLE, linewidth=THICK)
        ax.plot(*mass, "o", color=INK, markersize=9, zorder=5)
        if lam < keeps_the_circle:
            return "Too strong: the mass falls inside the circle."
        if lam == keeps_the_circle:
            return "The mass stays on the circle."
        if lam < 0:
            return "Too weak: the mass swings outside the circle."
        return "A push: the mass is driven away." if lam else "No force: the mass goes straight on."

    return still, moving
