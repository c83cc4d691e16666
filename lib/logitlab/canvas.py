"""A chart's panels as strokes and labels, which need only NumPy and so can be made in the page.

The page draws them as SVG (site/browser/cells/chart.js), and everywhere else matplotlib does
(figures/strokes.py). Lengths are in points, from a panel's top left corner.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

# These are the width and the colours of figures/style.py, which needs matplotlib.
WIDTH = 302.4
BLUE, ORANGE, GREEN, PURPLE, GREY = "#1f83c9", "#d55e00", "#009e73", "#cc79a7", "#808080"
INK = "#000000"

TEXT, SMALL_TEXT, LINE_OF_TEXT = 11, 10, 14
LETTER = 6.4  # the width allowed for a letter of small text
SPECK = 0.1  # a stroke this short, with round ends, is a dot
TICK, KEY_SAMPLE, RIGHT_MARGIN = 3, 14, 12
MOST_TICKS = 6
LEAST_WITH_EXPONENT = 1e8

Limits = tuple[float, float]


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    width: float = 1.6
    opacity: float = 1
    dashed: bool = False
    round: bool = False


@dataclass(frozen=True)
class Stroke:
    """Some broken lines, each a list of points."""

    lines: list[list[list[float]]]
    pen: Pen


@dataclass(frozen=True)
class Label:
    """Plain text, whose ``anchor`` ("start", "middle" or "end") stands at x and y."""

    text: str
    x: float
    y: float
    anchor: str = "middle"
    size: float = SMALL_TEXT


AXIS = Pen(width=0.8)


class Panel:
    """A pair of axes under a title and a key. Its methods take the data's own units."""

    def __init__(
        self,
        title: str,
        xlim: Limits,
        ylim: Limits,
        height: float,
        *,
        xlabel: str = "",
        key: Sequence[tuple[str, Pen]] = (),
        left: float = 38,
        tick_lines: int = 1,
    ) -> None:
        self.xlim, self.ylim, self.height = xlim, ylim, height
        self.strokes: list[Stroke] = []
        self.labels = [Label(title, 2, LINE_OF_TEXT, "start", TEXT)]
        self.left, self.right = left, WIDTH - RIGHT_MARGIN
        self.top = self._add_key(key) + LINE_OF_TEXT
        self.bottom = height - 8 - LINE_OF_TEXT * (tick_lines + bool(xlabel))
        self.strokes.append(Stroke([[[left, self.bottom], [self.right, self.bottom]]], AXIS))
        if xlabel:
            self.labels.append(Label(xlabel, (left + self.right) / 2, height - 5, size=TEXT))

    def _add_key(self, key: Sequence[tuple[str, Pen]]) -> float:
        """Return how far down it reaches."""
        x, y = WIDTH, LINE_OF_TEXT
        for name, pen in key:
            width = KEY_SAMPLE + LETTER * (len(name) + 2)
            if x + width > WIDTH:
                x, y = 2, y + LINE_OF_TEXT + 2
            middle, reach = x + KEY_SAMPLE / 2, SPECK if pen.round else KEY_SAMPLE / 2
            self.strokes.append(Stroke([[[middle - reach, y - 3], [middle + reach, y - 3]]], pen))
            self.labels.append(Label(name, x + KEY_SAMPLE + 3, y, "start"))
            x += width
        return y

    def _places(self, x: ArrayLike, y: ArrayLike) -> Any:
        (x0, x1), (y0, y1) = self.xlim, self.ylim
        across = self.left + (np.asarray(x) - x0) / (x1 - x0) * (self.right - self.left)
        down = self.bottom - (np.asarray(y) - y0) / (y1 - y0) * (self.bottom - self.top)
        return np.stack(np.broadcast_arrays(across, down), axis=-1).round(2)

    def line(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        self.strokes.append(Stroke([self._places(x, y).tolist()], pen))

    def bars(self, start: tuple[Any, Any], end: tuple[Any, Any], pen: Pen) -> None:
        """A straight stroke from each (x, y) of ``start`` to its partner in ``end``."""
        pairs = np.stack([self._places(*start), self._places(*end)], axis=-2)
        self.strokes.append(Stroke(pairs.reshape(-1, 2, 2).tolist(), pen))

    def dots(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        specks = self._places(x, y).reshape(-1, 1, 2) + np.array([[0, 0], [SPECK, 0]])
        self.strokes.append(Stroke(specks.tolist(), pen))

    def text(
        self, x: float, y: float, text: str, anchor: str = "middle", right: float = 0, up: float = 0
    ) -> None:
        """Text beside a point of the data, moved ``right`` and ``up`` by so many points."""
        across, down = self._places(x, y).tolist()
        self.labels.append(Label(text, across + right, down - up + TICK, anchor))

    def names_below(self, places: ArrayLike, names: Sequence[str]) -> None:
        """Names of one line or more, under the axis. If they would collide, some are left out."""
        room = (self.right - self.left) / len(names)
        longest = max(len(line) for name in names for line in name.splitlines())
        step = int(np.ceil(LETTER * longest / room))
        for x, name in list(zip(np.asarray(places), names))[::step]:
            for number, line in enumerate(name.splitlines(), 1):
                self.text(x, self.ylim[0], line, up=TICK - LINE_OF_TEXT * number)

    def numbers_below(self, values: ArrayLike | None = None) -> None:
        values = round_values(self.xlim) if values is None else np.asarray(values)
        ticks = [[[x, y], [x, y + TICK]] for x, y in self._places(values, self.ylim[0]).tolist()]
        self.strokes.append(Stroke(ticks, AXIS))
        self.names_below(values, numerals(values))

    def numbers_beside(self, values: ArrayLike | None = None) -> None:
        """An upright axis on the left, with its numbers."""
        values = round_values(self.ylim) if values is None else np.asarray(values)
        ticks = [[[x, y], [x - TICK, y]] for x, y in self._places(self.xlim[0], values).tolist()]
        self.strokes.append(Stroke(ticks, AXIS))
        self.line(self.xlim[0], self.ylim, AXIS)
        for y, name in zip(values, numerals(values)):
            self.text(self.xlim[0], y, name, "end", right=-TICK - 2)


def limits(*values: ArrayLike) -> Limits:
    """An axis's ends, with a margin round all the values."""
    every = np.concatenate([np.ravel(some) for some in values])
    low, high = float(every.min()), float(every.max())
    margin = 0.06 * (high - low or abs(low) or 1)
    return low - margin, high + margin


def round_values(ends: Limits) -> Any:
    """A few multiples of 1, 2 or 5 times a power of ten, between the ends."""
    low, high = ends
    least = (high - low) / MOST_TICKS
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[steps >= least][0]
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0  # never -0


def numerals(values: ArrayLike) -> list[str]:
    """The values with five digits, or as many more as tell them apart."""
    for digits in range(5, 18):
        texts = [_numeral(value, digits) for value in np.asarray(values)]
        if len(set(texts)) == len(np.unique(values)):
            break
    return texts


def _numeral(value: float, digits: int) -> str:
    text = f"{value:.{digits}g}"
    return f"{float(text):.0f}" if "e+" in text and abs(value) < LEAST_WITH_EXPONENT else text


def short(name: object, most: int = 18) -> str:
    """A name on one line, cut in the middle to fit."""
    text = " ".join("".join(c if c.isprintable() else " " for c in str(name)).split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"
