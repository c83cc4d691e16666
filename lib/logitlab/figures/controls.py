"""The controls of a live figure. Each offers a finite list of values."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Control:
    """`texts[i]` is how `values[i]` is shown; `start` is the position the figure opens at."""

    kind: str
    label: str
    values: tuple[Any, ...]
    texts: tuple[str, ...]
    start: int
    printed: int | None = None  # the position that print shows, if not `start`

    def __post_init__(self) -> None:
        if len(self.values) < 2:
            raise ValueError(f"The control {self.label!r} needs at least two values.")
        if len(set(self.texts)) < len(self.texts):
            raise ValueError(f"Two values of the control {self.label!r} are shown alike.")


@dataclass(frozen=True)
class Handle:
    """A place in the picture that the reader drags, to set one slider or two.

    `at` takes the keywords that `moving` takes, and returns the place in the panel's coordinates.
    """

    controls: str | tuple[str, ...]
    at: Callable[..., Any]
    panel: int = 0


def steps(first: float, last: float, step: float) -> list[float]:
    """first, first + step, ... up to and including last, free of rounding dust."""
    count = int(np.floor((last - first) / step + 1e-9)) + 1
    return [round(first + i * step, 10) + 0 for i in range(count)]


def _numeric(
    kind: str, label: str, values: Iterable[Any], start: Any, format: str, printed: Any
) -> Control:
    numbers = np.array(list(values))

    def place(value: Any, verb: str) -> int | None:
        if value is None:
            return None
        matches = np.flatnonzero(np.isclose(numbers, value, 1e-9, 0))
        if len(matches) == 0:
            raise ValueError(
                f"The control {label!r} cannot {verb} at {value}: not one of its values."
            )
        return int(matches[0])

    texts = tuple(f"{number:{format}}".replace("-", "−") for number in numbers)
    places = place(start, "start") or 0, place(printed, "be printed")
    return Control(kind, label, tuple(numbers.tolist()), texts, *places)


def Slider(
    label: str, values: Iterable[Any], start: Any = None, format: str = "g", printed: Any = None
) -> Control:
    """A slider over the given numbers. Print shows it at `printed`, or else at `start`."""
    return _numeric("slider", label, values, start, format, printed)


def Play(
    label: str, values: Iterable[Any], start: Any = None, format: str = "g", printed: Any = None
) -> Control:
    """A slider with a button that runs through its values, as for the epochs of training."""
    return _numeric("play", label, values, start, format, printed)


def Choice(label: str, options: Iterable[str] | Mapping[str, Any], start: str = "") -> Control:
    """Named options. The figure receives the name or, from a mapping, the name's value."""
    names = tuple(options)
    values = tuple(options.values()) if isinstance(options, Mapping) else names
    if start and start not in names:
        raise ValueError(f"The control {label!r} cannot start at {start!r}: not one of {names}.")
    return Control("choice", label, values, names, names.index(start) if start else 0)
