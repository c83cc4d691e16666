"""Chapter 4's pictures: a penguin to drag, its logits as planes, and the digits' weights."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab import logistic, losses, metrics
from logitlab.activations import softmax
from logitlab.datasets import Dataset
from logitlab.drawings.regions import positive_part, rectangle, regions
from logitlab.figures import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    SIGNED,
    Handle,
    LiveFigure,
    Slider,
    plane,
    scatter_classes,
    steps,
)

Array = NDArray[np.float64]
Parts = tuple[Callable[..., None], Callable[..., str]]

SPECIES = ["Adélie", "Chinstrap", "Gentoo"]
BILLS, FLIPPERS = (30, 62), (168, 235)  # the plane that is shown, in millimetres
FRAME = rectangle(BILLS, FLIPPERS)
STRONG = 0.2  # of the largest weight: such pixels are dotted, for those who cannot see the colour
SURE = (0.5, 0.75, 0.9, 0.99)  # the probabilities at which a species' tint deepens
CORNERS = [(9 * (digit % 5), 13 * (digit // 5)) for digit in range(10)]  # of the ten pictures


def penguin_plane(ax: Axes, birds: Dataset) -> None:
    """The birds by bill and flipper, under a legend."""
    scatter_classes(ax, birds.X, birds.t, SPECIES, size=3.5)
    ax.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=0.6,
        handletextpad=0, markerscale=1.6, borderaxespad=0,
    )  # fmt: skip
    ax.set(xlim=BILLS, ylim=FLIPPERS, xlabel="bill length (mm)", ylabel="flipper length (mm)")


def star(ax: Axes, bill: float, flipper: float) -> None:
    """The bird whose species is not known."""
    ax.plot(bill, flipper, "*", color=INK, markersize=12, markeredgewidth=0)


def draw_claims(ax: Axes, models: Sequence[logistic.Model]) -> None:
    """Draw each yes-or-no model's boundary, and tint the side on which it says yes."""
    for model, colour in zip(models, COLOURS):
        claim = positive_part(rectangle((0, 99), (99, 299)), model.weights, float(model.bias))
        ax.fill(*claim.T, facecolor=(colour, 0.2), edgecolor=colour, linewidth=1.5, zorder=0)


def draw_regions(ax: Axes, W: Array, b: Array) -> None:
    """Tint and outline the region in which each species has the largest logit."""
    for region, colour in zip(regions(W, b, FRAME), COLOURS):
        ax.fill(*region.T, facecolor=(colour, 0.22), edgecolor=INK, linewidth=1, zorder=0)


def shade_confidence(ax: Axes, logits: Callable[[Array], ArrayLike]) -> None:
    """Draw the borders, and tint each species' region more deeply where it is more probable."""
    bill, flipper, points = plane(ax, 60)
    z = np.asarray(logits(points)).T.reshape(-1, *bill.shape)
    for k, colour in enumerate(COLOURS[: len(z)]):
        rivals = np.delete(z, k, axis=0)
        log_odds = z[k] - np.logaddexp.reduce(rivals)
        for p in SURE:
            above = [np.log(p / (1 - p)), np.inf]
            ax.contourf(bill, flipper, log_odds, above, colors=[colour], alpha=0.08, zorder=0)
        ax.contour(bill, flipper, z[k] - rivals.max(axis=0), [0], colors=[GREY], linewidths=0.7)


def bird_to_drag(
    name: str,
    birds: Dataset,
    answers: Callable[[Array], ArrayLike],
    backdrop: Callable[[Axes], None],
    *,
    caption: str,
    alt: str,
) -> LiveFigure:
    """A movable bird over a ``backdrop``, and the three ``answers`` for it."""

    def still(ax: Axes, bars: Axes) -> None:
        penguin_plane(ax, birds)
        backdrop(ax)
        bars.axhline(1, color=GREY, linestyle="--", linewidth=0.8)
        bars.set_xticks(range(4), [*SPECIES, "total"])
        bars.set(xlim=(-0.6, 3.6), ylim=(0, 2.1), ylabel="probability")

    def moving(ax: Axes, bars: Axes, bill: float, flipper: float) -> str:
        p = np.ravel(answers(np.array([[bill, flipper]])))
        star(ax, bill, flipper)
        bars.bar(range(3), p, width=0.6, color=COLOURS[:3])
        bars.bar(3, p, bottom=p.cumsum() - p, width=0.6, color=COLOURS[:3])
        each = ", ".join(f"{species} {share:.2f}" for species, share in zip(SPECIES, p))
        return f"{each}. Total: {p.sum():.2f}."

    controls = {
        "bill": Slider("bill (mm)", steps(33, 57, 2), start=45),
        "flipper": Slider("flipper (mm)", steps(175, 230, 5), start=205),
    }
    return LiveFigure(
        name, still, moving, controls, panels=2, caption=caption, alt=alt,
        handles=[Handle(("bill", "flipper"), lambda bill, flipper: (bill, flipper))],
    )  # fmt: skip


def _oblique(points: Array, height: ArrayLike) -> Array:
    """Where heights above some birds fall on the page, seen from in front and above."""
    along, back = ((points - FRAME[0]) / (FRAME[2] - FRAME[0])).T
    return np.array([along + 0.12 * back, 0.58 * back + np.asarray(height)])


def three_planes(birds: Dataset, W: Array, b: Array) -> Parts:
    """``still`` and ``moving`` for the highest logit over the plane, and a cut at one flipper."""
    bills, styles = np.linspace(*BILLS, 65), ("-", "--", ":")

    def on_top(points: Array) -> Array:
        return _oblique(points, 0.66 + 0.015 * (points @ W.T + b).max(axis=1))

    def still(space: Axes, cut: Axes) -> None:
        for k, (region, colour) in enumerate(zip(regions(W, b, FRAME), COLOURS)):
            space.fill(*_oblique(region, 0), facecolor=(colour, 0.15), edgecolor=GREY, lw=0.8)
            space.fill(*on_top(region), facecolor=(colour, 0.4), edgecolor=INK, linewidth=1)
            for level in range(4, 22, 2):  # level lines, which show the slope
                above = positive_part(region, W[k], b[k] - level)
                space.fill(*on_top(above), fill=False, edgecolor=colour, linewidth=0.5)
        for name, (across, up) in zip(SPECIES, [(0.13, 0.04), (0.8, 0.04), (0.27, 0.5)]):
            space.text(across, up, name, ha="center", va="center")
        meeting = np.linalg.solve(W[1:] - W[0], b[0] - b[1:])
        for foot in np.vstack([FRAME[:3], meeting])[:, None]:
            space.plot(*np.hstack([_oblique(foot, 0), on_top(foot)]), ":", color=GREY, lw=1)
        scatter_classes(space, _oblique(birds.X, 0).T, birds.t, size=2.6)
        space.text(0.5, -0.03, "bill length →", ha="center", va="top")
        space.text(1.13, 0.28, "flipper →", ha="center", va="center", rotation=74)
        space.set(xlim=(-0.03, 1.2), ylim=(-0.12, 1.48), title="the highest of three planes")
        space.axis("off")
        cut.set(xlim=BILLS, ylim=(-20, 30), xlabel="bill length (mm)", ylabel="logit")
        cut.set_title("all three, along the cut")
        for style, colour, name in zip(styles, COLOURS, SPECIES):
            cut.plot([], [], style, color=colour, label=name)
        cut.legend(loc="upper center")

    def moving(space: Axes, cut: Axes, flipper: float) -> str:
        points = np.column_stack([bills, np.full_like(bills, flipper)])
        z = points @ W.T + b
        space.plot(*on_top(points), color=INK, linewidth=2)
        space.plot(*_oblique(points[[0, -1]], 0), "--", color=INK, linewidth=1)
        cut.plot(bills, z.max(axis=1), color=INK, linewidth=5, alpha=0.35)
        for logit, colour, style in zip(z.T, COLOURS, styles):
            cut.plot(BILLS, logit[[0, -1]], style, color=colour)
        winners = [SPECIES[k] for k in dict.fromkeys(z.argmax(axis=1))]
        return f"Highest, from left to right: {', then '.join(winners)}."

    return still, moving


def smooth_maximum(third: ArrayLike) -> Array:
    """The log-sum-exp of the logits 2, 1 and ``third``."""
    return np.asarray(np.logaddexp(np.logaddexp(2, 1), third))


def rounded_corner() -> Parts:
    """``still`` and ``moving`` for log-sum-exp against the third of three logits."""
    thirds = np.linspace(-2.3, 6.3, 87)

    def still(ax: Axes) -> None:
        ax.plot(thirds, smooth_maximum(thirds), color=BLUE, label="log-sum-exp")
        ax.plot(thirds, np.maximum(2, thirds), "--", color=INK, lw=1, label="largest logit")
        ax.plot(thirds, thirds, color=GREY, linewidth=0.8, label="third logit", zorder=1)
        ax.legend(loc="upper left")
        ax.set(xlim=(-2.3, 6.3), ylim=(-2.4, 6.4), xlabel="third logit $z_3$", ylabel="height")

    def moving(ax: Axes, third: float) -> str:
        level = float(smooth_maximum(third))
        ax.plot([third, third], [third, level], color=ORANGE, linewidth=2.6)
        ax.plot(third, level, "o", color=INK)
        return f"lse = {level:.2f}. Loss {level - third:.2f}, and p₃ = {np.exp(third - level):.2f}."

    return still, moving


def pushed_logits(start: Sequence[float], true_class: int, count: int) -> Array:
    """The logits of the probabilities ``start``, and after each of ``count`` steps at rate 1."""
    path, label = [np.log(start) - np.log(start).mean()], np.eye(len(start))[true_class]
    for _ in range(count):
        path.append(path[-1] + label - softmax(path[-1]))
    return np.array(path)


def pushes(path: Array, true_class: int) -> Parts:
    """``still`` and ``moving`` for three logits along a ``path``, and the push on each."""
    label, places = np.eye(3)[true_class], np.arange(3)

    def still(logits: Axes, chances: Axes) -> None:
        logits.set(ylim=(path.min() - 0.4, path.max() + 0.4), ylabel="logit")
        chances.hlines(label, places - 0.4, places + 0.4, color=INK, linestyle="--", linewidth=1.2)
        chances.set(ylim=(-0.04, 1.04), ylabel="probability")
        for ax in (logits, chances):
            ax.set_xticks(places, SPECIES)
            ax.set_xlim(-0.6, 2.6)

    def moving(logits: Axes, chances: Axes, step: int) -> str:
        z, p = path[step], softmax(path[step])
        push = label - p
        logits.hlines(z, places - 0.3, places + 0.3, color=COLOURS[:3], linewidth=3)
        logits.plot(true_class, z[true_class], "o", color=INK, markersize=4)
        logits.quiver(
            places + 0.2, z, 0 * push, push, angles="xy", scale_units="xy", scale=1,
            width=0.007, color=INK, zorder=3,
        )  # fmt: skip
        chances.bar(places, p, width=0.6, color=COLOURS[:3])
        chances.vlines(places + 0.2, p, label, color=INK, linewidth=1.6)
        each = ", ".join(f"{name} {size:+.2f}" for name, size in zip(SPECIES, push))
        return f"Pushes: {each}. Loss {-np.log(p[true_class]):.2f}.".replace("-", "−")

    return still, moving


def _frames(ax: Axes) -> None:
    across, down = np.array([[0, 8, 8, 0, 0], [0, 0, 8, 8, 0]]) - 0.5
    for digit, (left, top) in enumerate(CORNERS):
        ax.text(left + 3.5, top - 1.2, str(digit), ha="center")
        ax.plot(left + across, top + down, color=GREY, linewidth=0.5)
    ax.set(xlim=(-1, 44), ylim=(22, -4), aspect="equal")
    ax.axis("off")


def _tiles(ax: Axes, W: Array) -> None:
    sheet = np.zeros((21, 44))
    for row, (left, top) in zip(W / np.abs(W).max(), CORNERS):
        sheet[top : top + 8, left : left + 8] = row.reshape(8, 8)
    ax.imshow(sheet, cmap=SIGNED, vmin=-0.7, vmax=0.7, interpolation="none")
    down, across = np.nonzero(sheet > STRONG)
    ax.plot(across, down, ".", color=INK, markersize=2.5, markeredgewidth=0)


def ten_rows(W: Array, images: Dataset) -> Callable[[Axes], None]:
    """A drawing of each digit's 64 weights as a picture, under the mean image of that digit."""
    band = 19.5  # from the top of one row of mean images to the top of the next

    def draw(ax: Axes) -> None:
        for digit, row in enumerate(W / np.abs(W).max()):
            left, top = 8.5 * (digit % 5), band * (digit // 5)
            ink = images.X[images.t == digit].mean(axis=0).reshape(8, 8, 1)
            grey = np.dstack([np.full((8, 8, 3), 0.45), ink])  # clear where there is no ink
            ax.imshow(grey, extent=(left, left + 8, top + 8, top), interpolation="none")
            below = (left, left + 8, top + 16.5, top + 8.5)
            style: dict[str, Any] = {"cmap": SIGNED, "vmin": -0.7, "vmax": 0.7}
            ax.imshow(row.reshape(8, 8), extent=below, interpolation="none", **style)
            across, down = 8 * np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
            ax.plot(left + across, top + 8.5 + down, color=GREY, linewidth=0.6, clip_on=False)
        ax.axhline(band - 1.5, color=GREY, linewidth=0.6)
        ax.set(xlim=(0, 42), ylim=(band + 16.5, 0))
        ax.axis("off")

    return draw


def digit_weights(train: Dataset, held_out: Dataset, powers: Sequence[float]) -> Parts:
    """``still`` and ``moving`` for the ten rows of W, with the penalty at each power of ten."""
    models: Mapping[float, logistic.Model] = {
        power: logistic.fit(train.X, train.t, l2=10**power) for power in powers
    }

    def right(power: float, images: Dataset) -> float:
        return metrics.accuracy(images.t, models[power].predict(images.X))

    def still(tiles: Axes, curve: Axes) -> None:
        _frames(tiles)
        penalties = 10.0 ** np.array(powers)
        curve.semilogx(penalties, [right(n, train) for n in powers], "--", color=GREY)
        curve.semilogx(penalties, [right(n, held_out) for n in powers], color=INK)
        curve.legend(["training", "held out"], loc="lower left", bbox_to_anchor=(0.06, 0))
        curve.set(ylim=(0.8, 1.01), xlabel=r"penalty $\lambda$", ylabel="share right")

    def moving(tiles: Axes, curve: Axes, power: float) -> str:
        W = models[power].weights
        largest = np.abs(W).max()
        _tiles(tiles, W)
        share = right(power, held_out)
        curve.plot(10**power, share, "o", color=ORANGE)
        loss = losses.cross_entropy(models[power].logits(held_out.X), held_out.t)
        return f"Largest weight ±{largest:.2f}. Held out: {share:.1%} right, loss {loss:.2f}."

    return still, moving
