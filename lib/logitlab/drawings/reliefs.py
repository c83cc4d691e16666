"""Two scenes in three dimensions, drawn in oblique view: a fit's landscape, and XOR lifted."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab.activations import sigmoid
from logitlab.drawings.strokes import dots, parted
from logitlab.figures import BLUE, GREY, INK, ORANGE, scatter_classes

Array = NDArray[np.float64]

LENGTHS, DEPTHS = (31, 59), (15, 22)  # the floor of the landscape, in millimetres
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])  # in order round the square
DIFFER = np.array([0, 1, 0, 1])
ROOF = np.array([[0.5, 0], [1, 0], [1, 1], [0, 1], [0, 0.5]])  # where the plane is above the floor
POLE = 1.3  # the height of the axis that stands on the corner (1, 1)
SHOWN = (-0.45, 1.45)  # the range of each input, seen from above


def _over_bills(length: ArrayLike, depth: ArrayLike, p: ArrayLike, tilt: float) -> Array:
    """Where a height p above a bill falls on the page, from overhead (tilt 0) to oblique (1)."""
    back = np.asarray(depth) - DEPTHS[0]
    # The eye moves down and to the left, so that the bank faces us and hides nothing.
    up = tilt * np.asarray(p) + (0.21 - 0.14 * tilt) * back
    return np.array(np.broadcast_arrays(length - 2.4 * tilt * back, up))


def front_edge(ax: Axes) -> None:
    """The one axis of the landscape that stays put as the view tilts, and the legend."""
    for name, colour in (("Adélie (p near 0)", BLUE), ("Chinstrap (p near 1)", ORANGE)):
        ax.plot([], [], "o", color=colour, markersize=4, label=name)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, handletextpad=0)
    ax.set(xlim=(13, 60), ylim=(0, 1.55), xticks=range(35, 56, 5), yticks=[])
    ax.set_xlabel("bill length (mm), along the front edge")
    ax.spines["left"].set_visible(False)
    ax.spines["bottom"].set_bounds(*LENGTHS)


def landscape(ax: Axes, X: Array, t: ArrayLike, theta: Array, b: float, tilt: float) -> None:
    """The surface σ(θ·x + b) over a ruled floor, with each bird standing on it."""

    def on_surface(length: Array, depth: Array) -> Array:
        return _over_bills(length, depth, sigmoid(theta[0] * length + theta[1] * depth + b), tilt)

    depths = np.linspace(*DEPTHS, 8)
    halfway = -(theta[1] * depths + b) / theta[0]
    rules = _over_bills(
        np.array([LENGTHS[0], *range(35, 56, 5), LENGTHS[1]])[:, None], DEPTHS, 0, tilt
    )
    ax.plot(parted(rules[0]), parted(rules[1]), color=GREY, linewidth=0.4)
    ax.plot(*_over_bills(LENGTHS, DEPTHS[1], 0, tilt), color=GREY, linewidth=0.4)
    for end, colour, birds in zip(
        LENGTHS, (BLUE, ORANGE), (X[np.logical_not(t)], X[np.asarray(t)]), strict=True
    ):
        cuts = on_surface(
            halfway[:, None] + np.outer(end - halfway, np.linspace(0, 1, 24) ** 2), depths[:, None]
        )
        ax.fill(*np.hstack([cuts[:, 0], cuts[:, -1, ::-1]]), color=colour, alpha=0.15, linewidth=0)
        ax.plot(parted(cuts[0]), parted(cuts[1]), color=colour, linewidth=0.5)
        ax.plot(*cuts[:, 0], color=INK, linewidth=1.2)
        across, up = on_surface(*birds.T)
        dots(ax, across, up, colour, size=3.8)
    ax.plot(*_over_bills(halfway, depths, 0, tilt), "--", color=INK, linewidth=1.2)
    ax.plot(*_over_bills(halfway, depths, 0.5, tilt), color=INK, linewidth=2.2)
    across, up = _over_bills(LENGTHS[0] - 1, np.mean(DEPTHS), 0, tilt)
    ax.text(across, up, "depth", ha="right", va="top")


def over_square(x1: ArrayLike, x2: ArrayLike, height: ArrayLike) -> Array:
    """Where a height above the unit square falls on the page, seen from in front and above."""
    back = np.asarray(x2)
    return np.array(np.broadcast_arrays(x1 + 0.42 * back, np.asarray(height) + 0.5 * back))


def _on_plane(x1: ArrayLike, x2: ArrayLike) -> Array:
    """Where the plane x₁ + x₂ − 2 height = 1/2 passes over an input."""
    return over_square(x1, x2, (np.add(x1, x2) - 0.5) / 2)


def _floor_and_pole(space: Axes) -> None:
    """The unit square with its two axes, and a height axis on its far corner."""
    space.fill(*over_square(CORNERS[:, 0], CORNERS[:, 1], 0), color=GREY, alpha=0.18, linewidth=0)
    space.plot(*over_square([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], 0), color=GREY, linewidth=1)
    for x1, x2, words in ((0, -0.26, "(0, 0)"), (1.1, -0.26, "(1, 0)"), (-0.26, 1, "(0, 1)"),
                          (1.22, 0.7, "(1, 1)")):  # fmt: skip
        across, up = over_square(x1, x2, 0)
        space.text(across, up, words, ha="center", va="center", fontsize=10)
    space.plot(*over_square(1, 1, [0, POLE]), color=INK, linewidth=1)
    for height in (0, 0.5, 1):
        across, up = over_square(1, 1, height)
        space.plot([across, across + 0.03], [up, up], color=INK, linewidth=1)
        space.text(across + 0.1, up, f"{height:g}", va="center", fontsize=10)
    across, up = over_square(1, 1, POLE)
    space.text(across, up + 0.04, "height", ha="center")


def square_and_plane(space: Axes, inputs: Axes) -> None:
    """The square of XOR under a sloping plane, and the same square from above."""
    _floor_and_pole(space)
    roof = _on_plane(*ROOF.T)
    space.fill(*roof, color=ORANGE, alpha=0.2, linewidth=0)
    space.fill(*roof, fill=False, edgecolor=ORANGE, linewidth=1.4)
    for total in (0.75, 1, 1.25, 1.5, 1.75):  # level lines, which show the slope
        x1 = np.array([max(total - 1, 0), min(total, 1)])
        space.plot(*_on_plane(x1, total - x1), color=ORANGE, linewidth=0.5)
    for corner in CORNERS[DIFFER == 1]:
        post = np.column_stack([over_square(corner[0], corner[1], 0), _on_plane(*corner)])
        space.plot(*post, color=INK, linewidth=1.2)
    space.plot(*_on_plane(1, 1), "o", color=ORANGE, markersize=4)
    space.text(0.1, 1.12, "class 1 is under\nthe roof", color=ORANGE)
    space.set(xlim=(-0.28, 1.72), ylim=(-0.22, 1.95), title="with a third feature")
    space.axis("off")
    scatter_classes(inputs, CORNERS, DIFFER, size=11)
    inputs.set(xlim=SHOWN, ylim=SHOWN, aspect="equal", title="among the inputs")
    inputs.set(xticks=[0, 1], yticks=[0, 1], xlabel="$x_1$", ylabel="$x_2$")


def _draw_hyperbola(inputs: Axes, lift: float) -> None:
    """The curve x₁ + x₂ − 2 lift x₁x₂ = 1/2, with its positive side tinted."""
    low, high = SHOWN[0] - 0.1, SHOWN[1] + 0.1
    asymptote = min(1 / (2 * lift), high) if lift else high
    # Crowd the points towards the asymptote, where the curve turns.
    shares = np.linspace(0.01, 1, 30) ** 2
    for end, tinted_to in ((low, high), (high, low)):
        if end == asymptote:
            continue
        x1 = asymptote + shares * (end - asymptote)
        x2 = np.clip((0.5 - x1) / (1 - 2 * lift * x1), low, high)
        inputs.fill_between(x1, x2, tinted_to, color=ORANGE, alpha=0.15, linewidth=0, zorder=0)
        inputs.plot(x1, x2, color=INK)
    if np.isclose(lift, 1):  # the hyperbola has closed up into a cross
        inputs.plot([asymptote] * 2, [low, high], color=INK)


def lift_corner(space: Axes, inputs: Axes, lift: float) -> str:
    """Give every point the height ``lift`` × x₁x₂, and show what the plane then cuts off."""
    x1, x2 = CORNERS.T
    heights = lift * x1 * x2
    along, ends = np.meshgrid(np.linspace(0, 1, 6), [0, 1], indexing="ij")
    u, v = np.vstack([along, ends]), np.vstack([ends, along])
    net = over_square(u, v, lift * u * v)  # the lifted floor: each of its threads stays straight
    space.plot(parted(net[0]), parted(net[1]), color=BLUE, linewidth=0.6)
    scatter_classes(space, over_square(x1, x2, heights).T, DIFFER, size=11)
    _draw_hyperbola(inputs, lift)
    under = x1 + x2 - 2 * heights > 0.5
    where = "under" if under[2] else "above"
    return f"The far circle is {where} the roof. Right on {np.sum(under == DIFFER)} of the 4."
