"""The primer's pictures of a matrix: mixes of its columns, what it stretches, and how it bends."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike, NDArray

from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREY, INK, ORANGE, PAPER, arrow

Array = NDArray[np.float64]

SHOWN = (-0.5, 9.5)  # the range in which the mixes of two columns are drawn
FAR = 12  # a number of steps that leaves the picture
LEVELS = (1, 3, 5, 7, 9, 11)  # the heights of the contours
FLATTEN = 0.3  # shrinks the saddle's heights, so that its near side hides little
TILES = 8  # along each side of a surface
VIEW = 20  # degrees by which the floor under a surface is turned
TILT, UPRIGHT = 0.3, 0.45  # how far up the page a unit of depth goes, and a unit of height


def two_columns(ax: Axes, columns: Array, target: tuple[float, float]) -> None:
    """The grid of whole steps along the columns of a 2 × 2 matrix, and a star."""
    for along, across in (columns.T, columns.T[::-1]):
        for steps in range(-6, 7):
            ends = steps * across + np.outer([-FAR, FAR], along)
            ax.plot(*ends.T, color=GREY, linewidth=0.3)
    ax.plot(*target, "*", color=INK, markersize=20, markerfacecolor="none")
    ticks = range(10)
    ax.set(xlim=SHOWN, ylim=SHOWN, aspect="equal", xticks=ticks, yticks=ticks)
    ax.set(xlabel="Ann's bill", ylabel="Ben's bill")


def walk_along_columns(ax: Axes, columns: Array, v: Array) -> str:
    """Take v₁ whole steps along the first column, and then v₂ along the second."""
    end = np.zeros(2)
    for column, steps, colour in zip(columns.T, v, (BLUE, ORANGE), strict=True):
        for _ in range(int(steps)):
            arrow(ax, end, column, colour, linewidth=3.2, mutation_scale=24)
            end = end + column
    ax.plot(*end, "o", color=INK)
    first, second, total = (f"({x:g}, {y:g})" for x, y in (*columns.T, end))
    return f"{v[0]:g} × {first} + {v[1]:g} × {second} = {total}"


def valley(ax: Axes, reach: float) -> None:
    """Contours of x² + xy + y², at equal steps of height."""
    x, y = np.meshgrid(np.linspace(-reach, reach, 50), np.linspace(-reach, reach, 50))
    ax.contour(x, y, x**2 + x * y + y**2, LEVELS, colors=GREY, linewidths=0.6)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel="$x$", ylabel="$y$")
    ax.set(xticks=range(-2, 3), yticks=range(-2, 3))


def direction(degrees: ArrayLike) -> Array:
    """The unit vector at this angle from the first axis, or a column for each of several."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def in_space(x: ArrayLike, y: ArrayLike, height: ArrayLike) -> Array:
    """Where a height above (x, y) falls on the page, seen from in front and a little above."""
    cos, sin = direction(VIEW)
    x, y = np.asarray(x), np.asarray(y)
    back = y * cos - x * sin
    return np.array([x * cos + y * sin, TILT * back + UPRIGHT * np.asarray(height)])


def plane_and_image(before: Axes, after: Axes, matrix: Array) -> None:
    """A square grid and the unit circle, and what the matrix makes of them."""
    across, up = np.meshgrid(np.linspace(-1, 1, 5), [-1, 1], indexing="ij")
    grid = np.array([np.append(parted(across), parted(up)), np.append(parted(up), parted(across))])
    circle = direction(np.linspace(0, 360, 73))
    for ax, change, colour in ((before, np.eye(2), BLUE), (after, matrix, ORANGE)):
        ax.plot(*change @ grid, color=GREY, linewidth=0.5)
        ax.fill(*change @ circle, facecolor=(colour, 0.15), edgecolor=colour)
        ax.set(xlim=(-3.1, 3.1), ylim=(-3.1, 3.1), aspect="equal")
        ax.set(xticks=range(-3, 4), yticks=range(-3, 4))
    before.set_title("before: $v$")
    after.set_title("after: $Hv$")


def axes_for_saddle(space: Axes, cuts: Axes) -> None:
    """Room for a surface, and the axes of two cuts through it."""
    space.axis("off")
    space.set(xlim=(-2.7, 2.7), ylim=(-1.2, 2.5))
    cuts.axhline(0, color=GREY, linewidth=0.8)
    cuts.plot([], [], color=ORANGE, label="along (1, 1)")
    cuts.plot([], [], "--", color=INK, label="along (1, −1)")
    cuts.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, columnspacing=0.8)
    cuts.set(xlim=(-2, 2), ylim=(-4.5, 12.5), xlabel="distance $s$", ylabel="height")


def bowl_or_saddle(space: Axes, cuts: Axes, c: float) -> str:
    """The surface x² + cxy + y² in shaded tiles, and its cuts along the two eigenvectors."""

    def surface(u: Array, w: Array) -> Array:
        """The place of the point that lies u along the first eigenvector, and w along the other."""
        return in_space(u, w, FLATTEN * ((2 + c) * u**2 + (2 - c) * w**2) / 2)

    edges = np.linspace(-2, 2, TILES + 1)
    # The far tiles come first, so that the near ones cover them.
    w, u = (grid.ravel() for grid in np.meshgrid(edges[-2::-1], edges[:-1], indexing="ij"))
    side = edges[1] - edges[0]
    corners = surface(np.add.outer(u, [0, side, side, 0]), np.add.outer(w, [0, 0, side, side]))
    shades = 0.45 - 0.3 * np.tanh(((2 - c) * (w + side / 2) - (2 + c) * (u + side / 2)) / 8)
    tiles = list(corners.transpose(1, 2, 0).repeat(2, axis=0))  # each is blank, and then tinted
    faces = [face for shade in shades for face in ((PAPER, 1.0), (BLUE, float(shade)))]
    space.add_collection(PolyCollection(tiles, facecolors=faces, edgecolors=BLUE, linewidths=0.4))
    s = np.linspace(-2, 2, 17)
    for along, bend, colour, style in (((1, 0), 2 + c, ORANGE, "-"), ((0, 1), 2 - c, INK, "--")):
        space.plot(*surface(*np.outer(along, s)), style, color=colour, linewidth=2.2)
        cuts.plot(s, bend * s**2 / 2, style, color=colour, linewidth=2.2)
    shape = "a bowl" if c < 2 else "a saddle" if c > 2 else "a trough with a level floor"
    return f"The eigenvalues are {2 + c:g} and {2 - c:g}: {shape}.".replace("-", "−")


def eigenvectors_and_plank(plane: Axes, plank: Axes) -> None:
    """The unit circle with the bowl's eigenvectors, and a plank for their eigenvalues."""
    plane.plot(*direction(np.linspace(0, 360, 73)), color=GREY, linewidth=0.8)
    for name, degrees, colour in (("$u$", 45, ORANGE), ("$w$", -45, BLUE)):
        plane.plot(*np.outer(direction(degrees), [-1.25, 1.25]), color=colour, linewidth=0.8)
        x, y = 1.4 * direction(degrees)
        plane.text(x, y, name, color=colour, fontsize=13, ha="center", va="center")
    plane.set(
        xlim=(-1.25, 1.25), ylim=(-1.25, 1.25), aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1]
    )
    for name, colour in (("$a$", ORANGE), ("$b$", BLUE)):
        plane.plot([], [], color=colour, linewidth=5, solid_capstyle="butt", label=name)
    plane.legend(loc="lower center", bbox_to_anchor=(0.5, 0.94), ncols=2, fontsize=13)
    plank.axhline(0, color=INK)
    plank.text(3, 1.08, "$a^2$", color=ORANGE, fontsize=13, ha="center")
    plank.text(1, 1.08, "$b^2$", color=BLUE, fontsize=13, ha="center")
    plank.set(xlim=(0.5, 3.5), ylim=(-0.15, 1.25), xticks=[1, 2, 3], yticks=[0, 0.5, 1])
    plank.set(xlabel="bend", ylabel="weight")


def weigh_eigenvalues(plane: Axes, plank: Axes, angle: float) -> str:
    """A unit vector's shadows on the eigenvectors, and their squares as weights on the plank."""
    v, weights = direction(angle), []
    for eigenvalue, degrees, colour in ((3, 45, ORANGE), (1, -45, BLUE)):
        length = float(v @ direction(degrees))
        shadow = length * direction(degrees)
        plane.plot(*np.outer(shadow, [0, 1]), color=colour, linewidth=5, solid_capstyle="butt")
        plane.plot(*np.transpose([v, shadow]), ":", color=INK, linewidth=1.2)
        plank.plot(
            [eigenvalue] * 2, [0, length**2], color=colour, linewidth=18, solid_capstyle="butt"
        )
        weights.append(length**2)
    bend = 3 * weights[0] + weights[1]
    plane.plot(*np.outer(v, [0, 1]), "o-", color=INK, markevery=[1])
    plank.plot(bend, -0.05, "^", color=INK, markersize=11)
    return f"The bend is 3 × {weights[0]:.3f} + 1 × {weights[1]:.3f} = {bend:.2f}."
