"""Chapter 5's pictures: convex sets, a segment among the penguins' regions, and blends."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab import logistic
from logitlab.datasets import Dataset
from logitlab.drawings.regions import positive_part, rectangle, regions
from logitlab.figures import BLUE, COLOURS, GREY, INK, ORANGE, PAPER, scatter_classes, shade_classes

Array = NDArray[np.float64]
Parts = tuple[Callable[..., None], Callable[..., str]]

SPECIES = ["Adélie", "Chinstrap", "Gentoo"]
STYLES = ["-", "--", ":"]
#: Bills and flippers at which an end of the segment may rest. Most lie close to a border.
PLACES = np.array([
    [32, 213], [38, 207], [43.7, 201], [34, 192], [40, 174], [43.5, 174], [50, 187], [46.7, 200.5],
    [60, 198], [53, 209], [60, 218], [58, 225], [49, 219], [45.5, 207], [39, 214], [33, 220],
])  # fmt: skip
#: Where the sketch puts the digits 0 to 9, and the inputs at which its wall can be held.
CLUMPS = np.array([
    [1.4, 1.2], [2.2, 6.8], [8.3, 1.2], [8.5, 6.7], [1.5, 4.1],
    [4.9, 1.4], [10.7, 3.7], [5.2, 7.0], [6.9, 4.3], [4.2, 4.3],
])  # fmt: skip
GRIPS = (0.2, 11.8)


def legend_above(ax: Axes, labels: Sequence[str]) -> None:
    """A key to three lines, in the classes' colours and styles."""
    for label, colour, style in zip(labels, COLOURS, STYLES):
        ax.plot([], [], style, color=colour, label=label)
    ax.legend(
        loc="lower center", bbox_to_anchor=(0.45, 1), ncols=3, columnspacing=0.8,
        borderaxespad=0,
    )  # fmt: skip


def segment_in_regions(W: Array, b: Array) -> Parts:
    """``still`` and ``moving`` for a segment between two of the ``PLACES``, counted from 1."""

    def still(plane: Axes, leads: Axes) -> None:
        plane.set(xlim=(29, 63), ylim=(166, 235))
        plane.set(xlabel="bill length (mm)", ylabel="flipper length (mm)")
        shade_classes(plane, lambda points: points @ W.T + b)
        meeting = np.linalg.solve(W[1:] - W[0], b[0] - b[1:])
        for k in range(3):
            normal = W[k] - W[k - 1]
            along = np.array([-normal[1], normal[0]]) / np.linalg.norm(normal)
            along *= np.sign((W[k] - W[k - 2]) @ along)  # away from the third class
            plane.plot(*np.transpose([meeting, meeting + 60 * along]), color=GREY, linewidth=1.2)
            plane.plot(*np.transpose([meeting, meeting - 60 * along]), "--", color=GREY, lw=0.7)
        plane.plot(*PLACES.T, ".", color=GREY)
        for name, (bill, flipper) in zip(SPECIES, [(34, 180), (56, 176), (39, 228)]):
            plane.text(bill, flipper, name, ha="center")
        leads.axhline(0, color=GREY, linewidth=0.8)
        leads.set(xlim=(0, 1), ylim=(-25, 25), xlabel=r"$\lambda$", ylabel="margin of $u$'s class")
        leads.set_xticks([0, 0.5, 1], ["0, at $u$", "0.5", "1, at $v$"])

    def moving(plane: Axes, leads: Axes, first: int, second: int) -> str:
        ends = PLACES[[first - 1, second - 1]]
        plane.plot(*ends.T, "-", color=INK, linewidth=1.4)
        plane.plot(*ends.T, "o", color=PAPER, markeredgecolor=INK, markersize=12)
        for end, letter in zip(ends, "uv"):
            plane.plot(*end, marker=f"${letter}$", color=INK, markersize=6, markeredgewidth=0)
        z = ends @ W.T + b
        k = z[0].argmax()
        for l, height in zip(sorted({0, 1, 2} - {k}), (-17, -22)):  # each with its line of the key
            leads.plot([0.04, 0.14], [height, height], STYLES[l], color=COLOURS[l])
            leads.text(0.17, height, f"over {SPECIES[l]}", va="center")
            leads.plot([0, 1], z[:, k] - z[:, l], STYLES[l], color=COLOURS[l])
        met = [SPECIES[l] for l in dict.fromkeys(np.linspace(z[0], z[1], 2001).argmax(axis=1))]
        if len(met) == 1:
            return f"Both ends are {met[0]}, and so is every point between."
        return f"The ends differ. From u to v: {', then '.join(met)}."

    return still, moving


def convex_or_not(ax: Axes) -> None:
    """An oval and a letter C, each with a segment between two of its points."""
    turn, arc = np.linspace(0, 2 * np.pi, 60), np.linspace(0.5, 2 * np.pi - 0.5, 50)
    ax.fill(1.3 * np.cos(turn), np.sin(turn), color=BLUE, alpha=0.3, linewidth=0)
    rim = np.concatenate([np.exp(1j * arc), 0.5 * np.exp(1j * arc[::-1])])
    ax.fill(3 + rim.real, rim.imag, color=ORANGE, alpha=0.3, linewidth=0)
    for centre, across, words in [(0, [-0.7, 0.6], "convex"), (3, [3.45, 3.45], "not convex")]:
        ax.plot(across, [-0.6, 0.6], "o-", color=INK, linewidth=1.4, markersize=4)
        ax.text(centre, -1.15, words, ha="center", va="top")
    ax.set(xlim=(-1.5, 4.3), ylim=(-1.5, 1.1), aspect="equal")
    ax.axis("off")


def two_hulls() -> Parts:
    """``still`` and ``moving`` for two clouds whose nearest corners are a ``gap`` apart."""
    corners = np.array([[0, 0], [0.9, 1.3], [2.4, 1.5], [3.1, 0.2], [2.3, -1.2], [1.2, -1]])
    cloud = np.vstack([corners, [[1.5, 0.6], [2.2, 0.8], [1.9, -0.4], [2.5, -0.1], [1.3, -0.5]]])

    def hull(ax: Axes, points: Array, colour: str, marker: str) -> None:
        ax.fill(*points[: len(corners)].T, color=colour, alpha=0.2)
        ax.plot(*points.T, marker, color=colour, markersize=5)

    def still(ax: Axes) -> None:
        hull(ax, -cloud, BLUE, "o")
        ax.set(xlim=(-3.4, 4.7), ylim=(-1.9, 1.9), aspect="equal")
        ax.axis("off")

    def moving(ax: Axes, gap: float) -> str:
        hull(ax, cloud + np.array([gap, 0]), ORANGE, "^")
        if gap > 0:
            ax.axvline(gap / 2, color=INK, linewidth=1.2)
            return "The hulls are apart, and a line separates the classes."
        ax.plot(gap / 2, 0, "*", color=INK, markersize=11, markeredgewidth=0)
        return "The star is a blend of each class, so no line separates them."

    return still, moving


def ten_clumps() -> Parts:
    """``still`` and ``moving`` for ten made-up clumps, cut by one wall and into ten regions."""
    turns = np.linspace(0, 2 * np.pi, 7, endpoint=False)
    ring = 0.72 * np.column_stack([np.cos(turns), np.sin(turns)])
    jitter = np.random.default_rng(0).normal(scale=0.08, size=(70, 2))
    points = (CLUMPS[:, None] + ring).reshape(-1, 2) + jitter
    odd = np.repeat(np.arange(10) % 2, len(ring))
    frame = rectangle((-0.5, 12.5), (-0.5, 8.5))

    def still(wall: Axes, cells: Axes) -> None:
        # These logits give each point to the nearest clump.
        for digit, region in enumerate(regions(CLUMPS, -(CLUMPS**2).sum(axis=1) / 2, frame)):
            cells.fill(*region.T, facecolor=(COLOURS[digit % 2], 0.2), edgecolor=INK, lw=0.8)
        for ax, title in ((wall, "two classes: one wall"), (cells, "ten classes, merged")):
            scatter_classes(ax, points, odd, size=4.5)
            for digit, (across, up) in enumerate(CLUMPS):
                ax.text(across, up, str(digit), ha="center", va="center", fontsize=12)
            ax.set(xlim=(-0.5, 12.5), ylim=(-0.5, 8.5), aspect="equal", title=title)
            ax.axis("off")

    def moving(wall: Axes, cells: Axes, left: float, right: float) -> str:
        theta = np.array([left - right, GRIPS[1] - GRIPS[0]])
        b = -theta @ [GRIPS[0], left]
        for sign, colour in ((1, ORANGE), (-1, BLUE)):
            side = positive_part(frame, sign * theta, sign * b)
            wall.fill(*side.T, facecolor=(colour, 0.2), edgecolor=INK, linewidth=0.8, zorder=0)
        wall.plot(GRIPS, [left, right], "o-", color=INK)
        wrong = np.sum((points @ theta + b > 0) != odd)
        return f"The wall is wrong on {wrong} of the {len(odd)} points."

    return still, moving


def picture(ax: Axes, pixels: Array, left: float, top: float = 0, size: float = 8) -> None:
    """One framed image of 8 × 8 pixels."""
    box = (left, left + size, top + size, top)
    ax.imshow(pixels.reshape(8, 8), cmap="gray_r", vmin=0, vmax=1, extent=box, interpolation="none")
    across, down = size * np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
    ax.plot(left + across, top + down, color=GREY, linewidth=0.6)


def odd_and_even(digits: Dataset) -> Callable[..., None]:
    """A drawing of two images of each digit, the odd ones in one panel and the even in the next."""

    def draw(*panels: Axes) -> None:
        for ax, first, word in zip(panels, (1, 0), ("odd", "even")):
            for column, digit in enumerate(range(first, 10, 2)):
                for row, image in enumerate(digits.X[digits.t == digit][2:4]):
                    picture(ax, image, 9 * column, 9 * row)
            ax.set(xlim=(-2, 46), ylim=(17.3, -0.3), title=word)
            ax.axis("off")

    return draw


def two_blends(digits: Dataset, shares: Array) -> Parts:
    """``still`` and ``moving`` for blends of the ``count`` odd and even images of largest share."""
    sides = [shares * (digits.t % 2 == side) for side in (1, 0)]

    def still(*panels: Axes) -> None:
        for ax, word, own in zip(panels, ("odd", "even"), sides):
            first = ", ".join(str(digit) for digit in digits.t[np.argsort(-own)[:6]])
            ax.set(xlim=(-0.3, 24.3), ylim=(14.3, -0.3), aspect="equal")
            ax.set_title(f"{word} digits: {first}, …")
            ax.text(9, 7, "→", ha="center", va="center")
            ax.axis("off")

    def moving(*panels: Axes, count: int) -> str:
        blends = []
        for ax, own in zip(panels, sides):
            chosen = np.argsort(-own)[:count]
            for n, i in enumerate(chosen[:6]):
                picture(ax, digits.X[i], 4.2 * (n % 2), 1 + 4.2 * (n // 2), 3.6)
            blends.append(np.average(digits.X[chosen], axis=0, weights=own[chosen]))
            picture(ax, blends[-1], 10.2, 0, 14)
        gap = np.abs(blends[0] - blends[1]).max()
        if gap < 1e-10:
            return "The two pictures agree in every pixel."
        return f"In the worst pixel, the two pictures differ by {gap:.1%} of full ink."

    return still, moving


def walk_between(digits: Dataset, reader: logistic.Model) -> Parts:
    """``still`` and ``moving`` for one image fading into another, as the ``reader`` sees it."""
    fine = np.linspace(0, 1, 101)

    def fade(pair: tuple[int, int], shares: Array) -> Array:
        start, end = digits.X[list(pair)]
        return np.outer(shares, end) + np.outer(1 - shares, start)

    def still(images: Axes, leads: Axes) -> None:
        images.set(xlim=(-0.2, 20.2), ylim=(10.2, -0.2), aspect="equal")
        images.text(2, 8.4, "$u$", ha="center")
        images.text(18, 8.4, "$v$", ha="center")
        images.axis("off")
        leads.plot([], [], color=ORANGE, label="best odd")
        leads.plot([], [], "--", color=BLUE, label="best even")
        leads.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
        leads.set(xlim=(-0.04, 1.04), ylim=(0, 9), xlabel=r"$\lambda$", ylabel="logit")

    def moving(images: Axes, leads: Axes, pair: tuple[int, int], share: float) -> str:
        x = fade(pair, np.array([share]))
        picture(images, digits.X[pair[0]], 0, 3, 4)
        picture(images, x, 5, 0, 10)
        picture(images, digits.X[pair[1]], 16, 3, 4)
        z = reader.logits(fade(pair, fine))
        leads.plot(fine, z[:, 1::2].max(axis=1), color=ORANGE)
        leads.plot(fine, z[:, ::2].max(axis=1), "--", color=BLUE)
        leads.plot([share, share], [0, 9], color=INK, linewidth=1)
        leads.plot(share, 0.7, "o", color=INK)
        digit = reader.predict(x)[0]
        return f"The model reads {digit}, which is {'odd' if digit % 2 else 'even'}."

    return still, moving
