"""Witnesses for a set of hypotheses, and counterexamples to a step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sympy import Expr

from ..language.facts import ALLOWED, Fact
from ..language.terms import Integral, Variable, holds_any
from .evaluate import UNDEFINED, Point, mp, points
from .worlds import MOST_WORK, Example, World

ATTEMPTS = 48


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, Any]
    left: float
    right: float
    what: tuple[str, str] = ("the left side", "the right side")

    @property
    def is_plain(self) -> bool:
        """Whether a reader could check it by hand: round values, and sides that differ visibly."""
        numbers = [value for value in self.values.values() if not isinstance(value, str)]
        apart = abs(self.left - self.right) > 0.01 * (0.1 + abs(self.left))
        return (apart or self.left == self.right) and all(x * 16 % 1 == 0 for x in numbers)

    def sides(self, digits: int) -> tuple[str, str]:
        """The two values, with as many more digits as it takes to tell them apart."""
        while digits < 17 and self.left != self.right and len(set(self._rounded(digits))) == 1:
            digits += 1
        return self._rounded(digits)

    def _rounded(self, digits: int) -> tuple[str, str]:
        return f"{self.left:.{digits}g}", f"{self.right:.{digits}g}"

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {_short(value)}" for name, value in self.values.items())
        sides = " and ".join(f"{what} is {value}" for what, value in zip(self.what, self.sides(6)))
        return f"at {values}, {sides}" if values else sides


def _short(value: Any) -> str:
    return value if isinstance(value, str) else f"{float(value):.6g}"


class Sampler:
    """Worlds that meet the hypotheses, found as they are needed and always in the same order."""

    def __init__(self, facts: Sequence[Fact], example: Example) -> None:
        self.facts = [fact.upright() for fact in facts]
        self.example = example
        self._worlds: dict[int, World | None] = {}
        self._work = 0
        self._sharp: dict[int, bool] = {}

    def worlds(self) -> Iterator[World]:
        for number in range(ATTEMPTS):
            if number not in self._worlds:
                if self._work > MOST_WORK:
                    return
                world = World(number, self.example if number < 12 or number % 2 else {})
                self._worlds[number] = world if world.settle(self.facts) else None
                self._work += world.work
            if found := self._worlds[number]:
                yield found

    def _is_sharp(self, world: World) -> bool:
        if world.number not in self._sharp:
            self._sharp[world.number] = world.sharpen(self.facts)
        return self._sharp[world.number]

    def has_witness(self) -> bool:
        return any(map(self._is_sharp, self.worlds()))

    @property
    def is_exhaustive(self) -> bool:
        """Whether a world is tested against all that the hypotheses say, not at some points."""
        return all(letter.is_integer for fact in self.facts for letter in fact.over)

    @property
    def spot_checks(self) -> int:
        """How many worlds to try a proved step in. Meeting equations makes each one dear."""
        if not self.is_exhaustive:
            return 0
        return 1 if any(fact.relation == "=" for fact in self.facts) else 2

    def search(
        self,
        left: Expr,
        relation: str,
        right: Expr,
        over: tuple[Variable, ...],
        count: int,
        precise: bool,
    ) -> tuple[Counterexample | None, int]:
        """A counterexample if one is met, and the number of worlds in which the step held.

        A suspicion raised in floats is always confirmed at high precision.
        """
        held, fallback = 0, None
        noise = 1e-7 if holds_any(left - right, Integral) else 1e-9
        for world in islice(self.worlds(), count):
            try:
                for point in list(points(world, over)):
                    if not precise and _holds(world, left, relation, right, point, noise, -1):
                        continue
                    if not self._is_sharp(world):
                        raise ArithmeticError
                    if found := _confirmed(world, left, relation, right, point):
                        if found.is_plain:
                            return found, held
                        fallback = fallback or found
                        break
                else:
                    held += 1
            except UNDEFINED:
                continue
        return fallback, held


def _holds(
    world: World, left: Expr, relation: str, right: Expr, point: Point, noise: float, doubt: int
) -> bool:
    """Within the noise a strict relation fails if `doubt` is negative, else only at a tie."""
    a, b = world.value(left, point), world.value(right, point)
    if abs(a - b) > noise * (1 + abs(a) + abs(b)):
        return int(mp.sign(a - b)) in ALLOWED[relation]
    return 0 in ALLOWED[relation] or doubt > 0 and (a != b or world.rough)


def _confirmed(
    world: World, left: Expr, relation: str, right: Expr, point: Point
) -> Counterexample | None:
    noise = 1e-6 if world.rough else 1e-15 if holds_any(left - right, Integral) else 1e-25
    try:
        world.use_precision(not world.rough)
        world.touched.clear()
        world.memo.clear()
        if _holds(world, left, relation, right, point, noise, 1):
            return None
        sides = [float(world.value(side, point)) for side in (left, right)]
        if 0 not in ALLOWED[relation] and sides[0] == sides[1] and world.precise:
            with mp.workdps(400):  # σ(200) < 1, though not in the first 50 digits
                world.memo.clear()
                if not holds_any(left - right, Integral) and world.value(left - right, point):
                    return None
        values = {
            k: v if isinstance(v, (str, int)) else float(v) for k, v in world.report().items()
        }
        if point:
            values["entry"] = str(list(point.values()))
        return Counterexample(values, sides[0], sides[1])
    finally:
        world.use_precision(False)
