"""What the second checker has to say of a step, in numbers that a reader can check."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .arithmetic import entries, middle
from .evaluation import Evaluation, Frame
from .reading import Tree
from .worlds import World, letters_for

ENOUGH = 8  # worlds, for a step that is only to be checked numerically


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, Any]  # numbers, and functions as text
    left: float
    right: float
    gap: float
    what: tuple[str, str] = ("the left side", "the right side")

    def sides(self, digits: int) -> tuple[str, str]:
        """The two values, with as many more digits as it takes to tell them apart."""
        for more in range(digits, 16):
            left, right = (written(x, more) for x in (self.left, self.right))
            if left != right or not self.gap:
                return left, right
        left = written(self.left, digits)
        return left, f"{left} {'-' if self.gap > 0 else '+'} {written(abs(self.gap), digits)}"

    def __str__(self) -> str:
        sides = " and ".join(f"{what} is {value}" for what, value in zip(self.what, self.sides(6)))
        return f"{at_values(self.values)}, {sides}" if self.values else sides


@dataclass(frozen=True)
class Finding:
    tried: int = 0  # the number of worlds in which the step was seen to hold
    counterexample: Counterexample | None = None
    senseless: str = ""  # a place that meets the hypotheses, at which a side has no value
    is_constant: bool = False  # so that one world is as good as all

    @property
    def is_ample(self) -> bool:
        return self.tried >= (1 if self.is_constant else ENOUGH)


def written(x: Any, digits: int = 6) -> str:
    if isinstance(x, str):
        return x
    return f"{x + 0:.{digits}g}" if math.isfinite(x) else "oo" if x > 0 else "-oo"


def at_values(values: Mapping[str, Any]) -> str:
    return "at " + ", ".join(f"{name} = {written(value)}" for name, value in values.items())


def values_in(world: World, at: Evaluation, frame: Frame, trees: Iterable[Tree]) -> dict[str, Any]:
    """The values of the names on which the trees depend."""
    found: dict[str, Any] = {}
    for name in sorted(set().union(*map(at.names.free, trees)) & set(at.names.entries)):
        entry, label = at.names.entries[name], name.rstrip("_")
        if entry.is_function and entry.body is None:
            found |= _function(world, name)
        elif entry.body is None:
            for where, x in entries(at.lookup(name, frame)):
                found[label + (str(list(where)) if where else "")] = (
                    x if type(x) is int else middle(x) + 0.0
                )
    return found


def _function(world: World, name: str) -> dict[str, Any]:
    label, entry = name.rstrip("_"), world.names.entries[name]
    if name in world.example:
        return dict([world.example[name]])
    if entry.kind in ("integer", "binary"):
        drawn = [(where, x) for (owner, where), x in world.values.items() if owner == name]
        return {f"{label}({', '.join(map(str, where))})": x for where, x in drawn}
    terms = world.terms(name, world.evaluation(careful=False))
    text = " + ".join(f"{written(c)}*{term}" for c, term in terms if c) or "0"
    text = re.sub(r"(?<![\d.])1\*(?!1)|\*1\b", "", text).replace("+ -", "- ")
    formula = f"exp({text})" if world.is_bell(entry) else text
    return {f"{label}({', '.join(letters_for(entry))})": formula}
