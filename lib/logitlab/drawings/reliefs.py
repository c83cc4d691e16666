"""Two scenes in three dimensions, drawn in oblique view: a fit's landscape, and XOR lifted."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab.activations import sigmoid
from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREY, INK, ORANGE, scatter_classes

Array = NDArray[np.float64]

LENGTHS, DEPTHS = (31, 59), (15, 22)  # the floor of the landscape, in millimetres
RULED = np.arange(35, 56, 5)  # the lengths that are marked on it
TURN, DIP = 52, 58  # the degrees by which a full tilt takes the eye round, and down
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])  # in order round the square
DIFFER = np.array([0, 1, 0, 1])
ROOF = np.array([[0.5, 0], [1, 0], [1, 1], [0, 1], [0, 0.5]])  # where the plane is above the floor
POLE = 1.3  # the height of the axis that stands on the corner (1, 1)
SHOWN = (-0.45, 1.45)  # the range of each input, seen from above


def _over_bills(length: ArrayLike, depth: ArrayLike, p: ArrayLike, tilt: float) -> Array:
    """Where a height p above a bill falls on the page, from overhead (tilt 0) to oblique (1)."""
    along = (np.asarray(length) - np.mean(LENGTHS)) / np.ptp(LENGTHS)
    back = (np.asarray(depth) - np.mean(DEPTHS)) / np.ptp(DEPTHS)
    # The eye goes round sooner than it goes down, so that the plateau does not hide the bank.
    turn, dip = np.radians(TURN * np.sqrt(tilt)), np.radians(DIP * tilt)
    cos, sin = np.array([np.cos(turn), np.sin(turn)]) / (np.cos(turn) + np.sin(turn))
    up = np.cos(dip) * (sin * along + cos * back) + np.sin(dip) * (np.asarray(p) - 0.5) / 2
    nearer = 1 + 0.12 * tilt**2  # a low view is flatter, and leaves room to come closer
    across = cos * along - sin * back - 0.05 * tilt
    return np.array(np.broadcast_arrays(nearer * across, nearer * up))


def legend_and_frame(ax: Axes) -> None:
    """All of the landscape that stays put as the view tilts."""
    scatter_classes(ax, np.full((2, 2), np.nan), [0, 1], ["Adélie", "Chinstrap"], size=6)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.96), ncols=2, handletextpad=0)
    ax.set(xlim=(-0.66, 0.64), ylim=(-0.66, 0.58))
    ax.axis("off")


def _scales(ax: Axes, tilt: float) -> None:
    """Length and depth along the two near edges of the floor, and probability up its corner."""

    def write(place: Array, words: str, **style: Any) -> None:
        ax.text(place[0], place[1], words, ha="center", va="center", **style)

    def slant(edge: Array) -> float:
        across, up = ax.transData.transform(edge[:, 1]) - ax.transData.transform(edge[:, 0])
        return float(np.degrees(np.arctan2(up, across)))

    front = _over_bills(LENGTHS, DEPTHS[0], 0, tilt)
    side = _over_bills(LENGTHS[0], DEPTHS[::-1], 0, tilt)
    ax.plot(*np.hstack([side, front]), color=INK, linewidth=1)
    for length in RULED:
        write(_over_bills(length, DEPTHS[0] - 0.5 - 0.2 * tilt, 0, tilt), str(length), fontsize=10)
    for depth in (16, 18, 20):
        write(_over_bills(LENGTHS[0] - 1.6 - tilt, depth, 0, tilt), str(depth), fontsize=10)
    below = _over_bills(np.mean(LENGTHS), DEPTHS[0] - 1 - 0.7 * tilt, 0, tilt)
    beside = _over_bills(LENGTHS[0] - 3.6 - 3.4 * tilt, np.mean(DEPTHS), 0, tilt)
    write(below, "bill length (mm)", rotation=slant(front))
    write(beside, "bill depth (mm)", rotation=slant(side))
    if tilt < 0.25:  # too nearly overhead for the heights to be told apart
        return
    pole = _over_bills(LENGTHS[1], DEPTHS[0], [0, 0.5, 1], tilt)
    ax.plot(*pole, color=INK, linewidth=1, marker="_")
    for place, words in zip(pole.T, ["0", "0.5", "1"], strict=True):
        write(place + [0.07, 0], words, fontsize=10)
    write(pole[:, -1] + [0.07, 0.08], "$p$")


def landscape(ax: Axes, X: Array, t: ArrayLike, theta: Array, b: float, tilt: float) -> None:
    """The solid under σ(θ·x + b), with each bird standing on it."""

    def on_surface(length: ArrayLike, depth: ArrayLike) -> Array:
        z = theta[0] * np.asarray(length) + theta[1] * np.asarray(depth) + b
        return _over_bills(length, depth, sigmoid(z), tilt)

    depths = np.linspace(*DEPTHS, 8)
    halfway = -(theta[1] * depths + b) / theta[0]
    front = on_surface(np.linspace(*LENGTHS, 85), DEPTHS[0])
    foot = _over_bills(LENGTHS[::-1], DEPTHS[0], 0, tilt)
    ax.fill(*np.hstack([front, foot]), color=GREY, alpha=0.3, linewidth=0)
    posts = np.dstack([_over_bills(RULED, DEPTHS[0], 0, tilt), on_surface(RULED, DEPTHS[0])])
    ax.plot(parted(posts[0]), parted(posts[1]), color=GREY, linewidth=0.4)
    for end, colour in zip(LENGTHS, (BLUE, ORANGE), strict=True):
        cuts = on_surface(
            halfway[:, None] + np.outer(end - halfway, np.linspace(0, 1, 24) ** 2), depths[:, None]
        )
        ax.fill(*np.hstack([cuts[:, 0], cuts[:, -1, ::-1]]), color=colour, alpha=0.15, linewidth=0)
        ax.plot(parted(cuts[0]), parted(cuts[1]), color=colour, linewidth=0.5)
    ax.plot(*front, color=INK, linewidth=1.2)
    scatter_classes(ax, on_surface(*X.T).T, t, size=3.8)
    ax.plot(*_over_bills(halfway, depths, 0.5, tilt), color=INK, linewidth=2.2)
    _scales(ax, tilt)


def over_square(x1: ArrayLike, x2: ArrayLike, height: ArrayLike) -> Array:
    """Where a height above the unit square falls on the page, seen from in front and above."""
    back = np.asarray(x2)
    return np.array(np.broadcast_arrays(x1 + 0.42 * back, np.asarray(height) + 0.5 * back))


def _on_plane(x1: ArrayLike, x2: ArrayLike) -> Array:
    """Where the plane x₁ + x₂ − 2 height = 1/2 passes over an input."""
    return over_square(x1, x2, (np.add(x1, x2) - 0.5) / 2)


def _floor_and_pole(space: Axes) -> None:
    """The unit square with its two axes, and a height axis on its far corner."""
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
    space.fill(*roof, color=ORANGE, alpha=0.3, linewidth=0)
    space.fill(*roof, fill=False, edgecolor=ORANGE, linewidth=2)
    for corner in CORNERS[DIFFER == 1]:
        post = np.column_stack([over_square(corner[0], corner[1], 0), _on_plane(*corner)])
        space.plot(*post, color=INK, linewidth=1.2)
    space.plot(*_on_plane(1, 1), "o", color=ORANGE, markersize=4)
    space.text(0.1, 1.12, "class 1 is under\nthe roof", color=ORANGE)
    space.text(0.5, -0.13, "the floor", color=BLUE, ha="center", va="center")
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
    along, ends = np.meshgrid(np.linspace(0, 1, 4), [0, 1], indexing="ij")
    u, v = np.vstack([along, ends]), np.vstack([ends, along])
    net = over_square(u, v, lift * u * v)  # the lifted floor: each of its threads stays straight
    space.plot(parted(net[0]), parted(net[1]), color=BLUE, linewidth=1.2)
    scatter_classes(space, over_square(x1, x2, heights).T, DIFFER, size=11)
    _draw_hyperbola(inputs, lift)
    under = x1 + x2 - 2 * heights > 0.5
    where = "under" if under[2] else "above"
    return f"The far circle is {where} the roof. Right on {np.sum(under == DIFFER)} of the 4."
