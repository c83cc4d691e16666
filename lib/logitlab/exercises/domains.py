"""Where a formula's variables range, and the seeded points at which it is compared."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

from .typed.evaluation import Point

# Far enough out to catch clipping, near enough that e^z still has digits left to cancel.
FAR = ("7.5", "40", "300", "1000")
NEAR = ("0.001", "1e-20")
EXACT = Context(prec=60)
MOST_COMBINATIONS = 256
FEW_COMBINATIONS = 4  # each of so few is tried with every choice of signs
ORDINARY_POINTS = 16  # one for each way to pick the signs of four variables
FEWEST_POINTS = 8


def _decimal(number: Any) -> Decimal:
    return Decimal(repr(float(number)))


def _text(number: Decimal) -> str:
    return f"{EXACT.normalize(number):f}"


@dataclass(frozen=True)
class Interval:
    """The real numbers strictly between two ends, either of which may be infinite."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError(f"The interval from {self.low} to {self.high} is empty.")

    def ordinary(self, rng: random.Random, upper: bool, reach: int) -> str:
        """Return a short decimal from the lower or upper half of the part nearest zero."""
        low, high = _decimal(self.low), _decimal(self.high)
        if not (high - low).is_finite() or high - low > 2 * reach:
            start = min(max(low, Decimal(-reach)), high - reach)
            low, high = start, min(high, max(start, Decimal(0)) + reach)
        share = Decimal(rng.random() * 0.46 + (0.52 if upper else 0.02))
        step = Decimal(1).scaleb(((high - low) / 50).adjusted())
        return _text((low + (high - low) * share).quantize(step))

    def extreme(self) -> list[str]:
        """Return values far out, beside zero and beside each end."""
        low, high = _decimal(self.low), _decimal(self.high)
        values = [sign * Decimal(size) for size in (*FAR, "1e-6") for sign in (1, -1)]
        for end, inward in ((low, 1), (high, -1)):
            if end.is_finite():
                values += [EXACT.add(end, inward * Decimal(gap)) for gap in (*NEAR, *FAR[:2])]
        if (high - low).is_finite():
            values.append(low + (high - low) * Decimal("0.57"))
        return list(dict.fromkeys(_text(value) for value in values if low < value < high))

    def tex(self, name: str) -> str:
        low, high = (f"{float(end):g}" for end in (self.low, self.high))
        if math.isinf(self.high):
            return rf"{name} \in \mathbb{{R}}" if math.isinf(self.low) else f"{name} > {low}"
        return f"{name} < {high}" if math.isinf(self.low) else f"{low} < {name} < {high}"


@dataclass(frozen=True)
class Integers:
    """The integers from low to high, both included; either may be infinite."""

    low: float = -math.inf
    high: float = math.inf

    def __post_init__(self) -> None:
        ends = [end for end in (self.low, self.high) if math.isfinite(end)]
        if not self.low < self.high or any(end != int(end) for end in ends):
            raise ValueError(f"Integers needs whole ends, in order; not {self.low}, {self.high}.")

    def ordinary(self, rng: random.Random, upper: bool, reach: int) -> str:
        low = int(max(self.low, min(-2 * reach, self.high - 4 * reach)))
        high = int(min(self.high, low + 4 * reach))
        middle = (low + high) // 2
        return str(rng.randint(middle + 1, high) if upper else rng.randint(low, middle))

    def extreme(self) -> list[str]:
        values = [self.low, self.low + 1, self.high, 0, 1, -1, 2, 40, -40, 301, -301, 1000, -1000]
        inside = [x for x in values if math.isfinite(x) and self.low <= x <= self.high]
        return [str(int(x)) for x in dict.fromkeys(inside)]

    def tex(self, name: str) -> str:
        if math.isinf(self.low):
            bound = "" if math.isinf(self.high) else rf",\ {name} \le {int(self.high)}"
            return rf"{name} \in \mathbb{{Z}}{bound}"
        low = int(self.low)
        last = "" if math.isinf(self.high) else f", {int(self.high)}"
        if self.high - low < 4:
            return OneOf(*range(low, int(self.high) + 1)).tex(name)
        return rf"{name} \in \{{{low}, {low + 1}, \dots{last}\}}"


class OneOf:
    """A few values, every one of which is tried."""

    def __init__(self, *values: float) -> None:
        if not values or not all(map(math.isfinite, values)):
            raise ValueError("OneOf needs at least one value, and finite ones.")
        self.values = [_text(_decimal(value)) for value in values]

    def tex(self, name: str) -> str:
        return rf"{name} \in \{{{', '.join(self.values)}\}}"


Domain = Interval | Integers | OneOf

REAL = Interval(-math.inf, math.inf)
POSITIVE = Interval(0, math.inf)


def domain_of(symbol: Any) -> Domain:
    """Return the domain that a SymPy symbol's assumptions describe."""
    low = 0 if symbol.is_nonnegative else -math.inf
    high = 0 if symbol.is_nonpositive else math.inf
    if symbol.is_integer:
        return Integers(1 if symbol.is_positive else low, -1 if symbol.is_negative else high)
    return Interval(low, high)


def sample(domains: Mapping[str, Domain], usable: Callable[[Point], bool]) -> list[Point]:
    """Return usable points: ordinary ones first, since they make the plainest counterexamples."""
    finite = {name: d.values for name, d in domains.items() if isinstance(d, OneOf)}
    ranges = {name: d for name, d in domains.items() if not isinstance(d, OneOf)}
    if math.prod(map(len, finite.values())) > MOST_COMBINATIONS:
        raise ValueError(f"The finite sets have more than {MOST_COMBINATIONS} combinations.")
    choices = [dict(zip(finite, values)) for values in itertools.product(*finite.values())]
    rng = random.Random(0)

    def draws(choice: Point, signs: int, reach: int, tries: int) -> Iterator[Point]:
        """Each bit of `signs` picks the half of one variable's range, on the first try."""
        for _ in range(tries):
            drawn = {
                name: domain.ordinary(rng, not signs >> j & 1, reach)
                for j, (name, domain) in enumerate(ranges.items())
            }
            yield {name: (drawn | choice)[name] for name in domains}
            signs = rng.getrandbits(len(ranges))

    def first(candidates: Iterator[Point]) -> list[Point]:
        return list(itertools.islice(filter(usable, candidates), 1))

    points: list[Point] = []
    every_sign = min(2 ** len(ranges), ORDINARY_POINTS) if len(choices) <= FEW_COMBINATIONS else 1
    rounds = max(ORDINARY_POINTS // len(choices), every_sign)
    for round_, choice in itertools.product(range(rounds if ranges else 1), choices):
        signs = round_ + ORDINARY_POINTS * rng.getrandbits(len(ranges))
        points += first(draws(choice, signs, reach=3, tries=30))
    if len(points) < (FEWEST_POINTS if ranges else 1):
        raise ValueError("The answer has no real value on most of its domain. Narrow it with over.")

    # One variable goes far out while the others stay small, so that a product stays in reach.
    for name, domain in ranges.items():
        for value in domain.extreme():
            for choice in choices if len(choices) <= 2 else rng.sample(choices, 2):
                signs = rng.getrandbits(len(ranges))
                points += first(draws(choice | {name: value}, signs, 1, tries=len(ranges)))
    return list({tuple(point.values()): point for point in points}.values())
