"""Penguins' bills, and the boundaries that are drawn among them."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab import datasets, features, logistic
from logitlab.activations import logit
from logitlab.drawings.strokes import parted
from logitlab.figures import INK, ORANGE, PURPLE, scatter_classes

Array = NDArray[np.float64]

FAR = 100  # a length that leaves any of these pictures
CONTOURS = ((0.1, ":", 1.2), (0.5, "-", 1.8), (0.9, "--", 1.0))  # probability, style and width


def draw_birds(
    ax: Axes, X: ArrayLike, t: ArrayLike, names: Sequence[str] = ("Adélie", "Chinstrap")
) -> None:
    """Each bird at the length and depth of its bill."""
    scatter_classes(ax, X, t, names, size=3.8)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, columnspacing=0.8,
              handletextpad=0, markerscale=1.5)  # fmt: skip
    ax.set(xlim=(31, 59), ylim=(15, 22), xlabel="bill length (mm)", ylabel="bill depth (mm)")


def draw_ticks(ax: Axes, along: Array, heights: Array, t: Array) -> None:
    """A tick for each bird. One broken line for a class paints faster than so many markers."""
    for k in (0, 1):
        across = np.column_stack([along, along])[t == k]
        up = np.add.outer(heights[t == k], [-0.015, 0.015])
        ax.plot(parted(across), parted(up), color=f"C{k}", linewidth=1.4)


def _ends(theta: Array, b: float) -> Array:
    """Two distant points of the line θ·x + b = 0."""
    nearest = -b * theta / (theta @ theta)
    along = FAR * np.array([-theta[1], theta[0]]) / np.linalg.norm(theta)
    return np.array([nearest - along, nearest + along])


def draw_line(ax: Axes, theta: Array, b: float, style: str = "-", width: float = 1.8) -> None:
    """The line θ·x + b = 0."""
    ax.plot(*_ends(theta, b).T, style, color=INK, linewidth=width)


def draw_contours(ax: Axes, theta: Array, b: float) -> None:
    """The lines on which σ(θ·x + b) is 0.1 (dotted), 0.5 (solid) and 0.9 (dashed)."""
    for p, style, width in CONTOURS:
        draw_line(ax, theta, b - float(logit(p)), style, width)


def tint_class_one(ax: Axes, theta: Array, b: float) -> None:
    """Tint the side of the line on which θ·x + b is positive."""
    ends = _ends(theta, b)
    beyond = ends[::-1] + FAR * theta / np.linalg.norm(theta)
    ax.fill(*np.vstack([ends, beyond]).T, color=ORANGE, alpha=0.12, linewidth=0, zorder=0)


def unit_vector(degrees: ArrayLike) -> Array:
    """The unit vector at this angle from the first axis, or a column for each of several."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def fits_to_samples(
    penguins: datasets.Dataset, degrees: Sequence[int], samples: int
) -> tuple[Callable[..., None], Callable[..., str]]:
    """A panel for each degree, with the Chinstraps' boundary from several halves of the birds."""
    lengths, depths = np.meshgrid(np.linspace(37, 56, 90), np.linspace(15, 21.5, 90))
    grid = np.column_stack([lengths.ravel(), depths.ravel()])
    halves = [penguins.split(held_out=0.5, rng=seed) for seed in range(samples)]

    def fit(train: datasets.Dataset, held: datasets.Dataset, degree: int) -> tuple[Array, Array]:
        """The logit over the grid, and the held-out birds that it gets wrong."""

        def phi(X: Array) -> Array:
            return features.polynomial((X - train.X.mean(axis=0)) / train.X.std(axis=0), degree)

        model = logistic.fit(phi(train.X), train.t == "Chinstrap", l2=1e-6)
        wrong = model.predict(phi(held.X)) != (held.t == "Chinstrap")
        return model.logits(phi(grid))[:, 1].reshape(lengths.shape), held.X[wrong]

    fits = {degree: [fit(train, held, degree) for train, held in halves] for degree in degrees}

    def still(*axes: Axes) -> None:
        for ax, degree in zip(axes, degrees, strict=True):
            ax.set(xlim=(37, 56), ylim=(15, 21.5), xticks=[40, 45, 50, 55])
            ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", title=f"degree {degree}")
            for z, _ in fits[degree]:
                ax.contour(lengths, depths, z, [0], colors=PURPLE, linewidths=1.1)

    def moving(*axes: Axes, sample: int) -> str:
        train, counts = halves[sample - 1][0], []
        for ax, degree in zip(axes, degrees, strict=True):
            z, missed = fits[degree][sample - 1]
            scatter_classes(ax, train.X, train.t == "Chinstrap", size=4.5)
            ax.contourf(lengths, depths, z, [0, np.inf], colors=[ORANGE], alpha=0.15, zorder=0)
            ax.contour(lengths, depths, z, [0], colors=INK, linewidths=2.2)
            ax.plot(*missed.T, "x", color=INK, markersize=5)
            counts.append(f"{len(missed)} at degree {degree}")
        return f"Mistakes on held-out birds: {', '.join(counts)}."

    return still, moving
