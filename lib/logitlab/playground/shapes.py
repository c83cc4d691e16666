"""Made-up data in the playground's square, and points placed there by hand."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from logitlab.datasets import Dataset
from logitlab.playground.settings import LETTERS, REACH

Floats = NDArray[np.float64]
#: From each point's number, counted from 0, to its place before any noise and its class's number.
Shape = Callable[[NDArray[np.int_], Generator], tuple[Floats, NDArray[np.int_]]]

AXES = ("x₁", "x₂")
FEWEST_HELD_OUT = 50


def _clouds(spread: float, *centres: tuple[float, float]) -> Shape:
    def shape(i: NDArray[np.int_], rng: Generator) -> tuple[Floats, NDArray[np.int_]]:
        k = i % len(centres)
        return np.array(centres)[k] + rng.normal(0, spread, (len(i), 2)), k

    return shape


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _stripes(i: NDArray[np.int_], rng: Generator) -> tuple[Floats, NDArray[np.int_]]:
    across = np.array([-1.3, 0, 1.3, 0])[i % 4] + rng.uniform(-0.2, 0.2, len(i))
    return np.column_stack([across, rng.uniform(-1.6, 1.6, len(i))]), i % 2


def _xor(i: NDArray[np.int_], rng: Generator) -> tuple[Floats, NDArray[np.int_]]:
    corners = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])[i % 4]
    return corners * rng.uniform(0.3, 1.6, (len(i), 2)), i % 2


def _ring(i: NDArray[np.int_], rng: Generator) -> tuple[Floats, NDArray[np.int_]]:
    u = rng.random(len(i))
    radius = np.where(i % 2, 1.25 + 0.35 * u, 0.7 * np.sqrt(u))
    return _polar(radius, rng.uniform(0, 2 * np.pi, len(i))), i % 2


def _moons(i: NDArray[np.int_], rng: Generator) -> tuple[Floats, NDArray[np.int_]]:
    upper = _polar(1.15, rng.uniform(0, np.pi, len(i))) - (0.55, 0.3)
    return upper * (1 - 2 * (i % 2))[:, None], i % 2


def _spirals(i: NDArray[np.int_], rng: Generator) -> tuple[Floats, NDArray[np.int_]]:
    along = np.sqrt(rng.uniform(0.01, 1, len(i)))
    return _polar(1.8 * along, 2.5 * np.pi * along + np.pi * (i % 2)), i % 2


CLASSES: dict[str, Shape] = {
    "clouds": _clouds(0.55, (-0.6, -0.4), (0.6, 0.4)),
    "apart": _clouds(0.25, (-1, -0.7), (1, 0.7)),
    "three": _clouds(0.45, (-0.9, -0.5), (0.9, -0.5), (0, 0.9)),
    "four": _clouds(0.35, (-1.1, -0.5), (0.3, -1.1), (1.1, 0.5), (-0.3, 1.1)),
    "stripes": _stripes,
    "xor": _xor,
    "ring": _ring,
    "moons": _moons,
    "spirals": _spirals,
}


def draw(name: str, size: int, noise: float, sample: int) -> tuple[Dataset, Dataset]:
    """``size`` training points of a shape, and half as many (but at least 50) to hold out.

    ``noise`` is the standard deviation added to each coordinate, and ``sample`` is the seed.
    """
    train, held_out = np.random.default_rng(sample).spawn(2)
    return (
        _sample(name, size, noise, train),
        _sample(name, max(FEWEST_HELD_OUT, size // 2), noise, held_out),
    )


def _sample(name: str, size: int, noise: float, rng: Generator) -> Dataset:
    if name == "wave":
        x = REACH * ((np.arange(size) + rng.random(size)) * 2 / size - 1)  # one in each stretch
        y = np.sin(2.5 * x) + rng.normal(0, noise, size)
        return Dataset(x[:, None].round(2), y.round(2), ("x",), "y", False, ("x",))
    X, k = CLASSES[name](np.arange(size), rng)
    # Two decimals are all that an address holds, so moving one point leaves the others as they are.
    X = (X + rng.normal(0, noise, X.shape)).clip(-REACH, REACH).round(2)
    return Dataset(X, np.array(list(LETTERS))[k], AXES, "class", True, AXES)


def placed(points: Sequence[tuple[str, float, float]]) -> Dataset:
    """Points given as (class, x₁, x₂)."""
    X = np.array([point[1:] for point in points], dtype=float).reshape(-1, 2)
    return Dataset(X, np.array([point[0] for point in points], str), AXES, "class", True, AXES)


def from_address(text: str) -> tuple[Dataset, Dataset]:
    """The training and held-out points of ``A,-1,0.5;b,1,0``. Small letters are held out."""
    cells = [point.split(",") for point in text.split(";") if point]
    data = placed([(letter.upper(), float(x), float(y)) for letter, x, y in cells])
    held = np.array([letter.islower() for letter, _, _ in cells], dtype=bool)
    return data.rows(~held), data.rows(held)
