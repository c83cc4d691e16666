"""Two arithmetics: floats, which raise suspicions, and intervals, which alone can confirm one.

Whole numbers stay Python's. A derivative is carried along as a dual number.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath.ctx_iv import MPIntervalContext

Number = Any  # an int, a float, an interval or a Dual
Value = Any  # a number, or an array: a dict from each index to a value
Pay = Callable[[int], None]  # is told of work as it is done, and may raise to end it

iv = MPIntervalContext()
iv.prec = 640  # bits: enough for a second difference with a step of 2**-200
NOISE = 1e-9  # floats that are relatively this close may be equal
LARGEST_WHOLE = 2**64
LARGEST_EXPONENT = 1e200
MOST_DERIVATIVES = 6
MOST_WORK = 600_000  # for one claim in one world: a count, where a clock would not be repeatable
INSTALMENT = 100  # operations that are done before they are paid for


class NoValue(Exception):
    """The expression makes no sense here: a division by zero, say, or a slope at a kink."""


class Unsure(Exception):
    """Nothing can be said here, for want of precision, of effort or of a method."""


FAILURES = (NoValue, Unsure, ArithmeticError, ValueError, LookupError, TypeError, RecursionError)


@dataclass(slots=True)
class Dual:
    """value + slope · ε, where ε is infinitely smaller than that of any lower level."""

    level: int
    value: Number
    slope: Number


def split(x: Number, level: int) -> tuple[Number, Number]:
    return (x.value, x.slope) if type(x) is Dual and x.level == level else (x, 0)


def plain(x: Number) -> Number:
    return plain(x.value) if type(x) is Dual else x


def each(rule: Callable[..., Value], *values: Value) -> Value:
    """Apply a rule entry by entry. A number goes with every entry of an array."""
    for value in values:
        if type(value) is dict:
            break
    else:
        return rule(*values)
    arrays = [value for value in values if type(value) is dict]
    if any(array.keys() != arrays[0].keys() for array in arrays):
        raise Unsure
    return {n: each(rule, *[v[n] if type(v) is dict else v for v in values]) for n in arrays[0]}


def entries(value: Value, where: tuple[int, ...] = ()) -> list[tuple[tuple[int, ...], Number]]:
    if type(value) is not dict:
        return [(where, value)]
    return [pair for n, row in value.items() for pair in entries(row, (*where, n))]


def parts(value: Value) -> list[Number]:
    """Every plain number in a value, slopes included."""
    if type(value) is dict:
        return [part for row in value.values() for part in parts(row)]
    return parts(value.value) + parts(value.slope) if type(value) is Dual else [value]


def middle(x: Number) -> float:
    x = plain(x)
    return float(x.mid if hasattr(x, "mid") else x)


class Floats:
    library: Any = math
    margin: Any = 1
    cost = 1  # of one operation, in units of work

    def __init__(self, pay: Pay = lambda work: None) -> None:
        self.pay, self.operations, self.paid = pay, 0, 0
        self.allowed: float = MOST_WORK
        self.level = 0  # how many derivatives are being taken
        self.kinks: set[int] = set()  # the levels whose ε has decided a comparison

    @property
    def work(self) -> int:
        return self.operations * self.cost

    def renew(self) -> None:
        self.allowed = self.work + MOST_WORK

    def spend(self, operations: int) -> None:
        """Operations are counted as they are done, but only this stops the work."""
        self.operations += operations
        if (due := self.operations - self.paid) > INSTALMENT:
            self.paid = self.operations
            self.pay(min(due * self.cost, MOST_WORK))
            if self.work > self.allowed:
                raise Unsure

    def real(self, x: Any) -> Number:
        return float(x)

    def plain_sign(self, x: Number) -> int:
        return int(x > 0) - int(x < 0)

    def apart(self, a: Number, b: Number) -> int:
        """The sign of a - b if it is beyond doubt, and otherwise 0."""
        if not math.isfinite(a - b):
            raise Unsure
        return self.plain_sign(a - b) if abs(a - b) > NOISE * (1 + abs(a) + abs(b)) else 0

    def size(self, value: Value) -> float:
        return abs(value) if type(value) is float else sum(map(abs, parts(value)))

    def blurred(self, value: Value, error: float) -> Value:
        return value

    def sign(self, x: Number) -> int:
        if type(x) is not Dual:
            return self.plain_sign(x)
        if found := self.sign(x.value):
            return found
        self.kinks.add(x.level)
        if found := self.sign(x.slope):
            return found
        raise Unsure

    def singular(self) -> Exception:
        """Beside a kink, a formula that is singular at the point may still have a slope there."""
        return Unsure() if self.kinks else NoValue()

    def add(self, a: Number, b: Number) -> Number:
        self.operations += 1
        if type(a) is not Dual and type(b) is not Dual:
            return a + b
        if getattr(a, "level", 0) < getattr(b, "level", 0):
            a, b = b, a
        if getattr(b, "level", 0) < a.level:
            return Dual(a.level, self.add(a.value, b), a.slope)
        return Dual(a.level, self.add(a.value, b.value), self.add(a.slope, b.slope))

    def subtract(self, a: Number, b: Number) -> Number:
        if type(a) is not Dual and type(b) is not Dual:
            return a - b
        return self.add(a, self.multiply(-1, b))

    def multiply(self, a: Number, b: Number) -> Number:
        self.operations += 1
        if type(a) is not Dual and type(b) is not Dual:
            found = a * b
            return self.real(found) if type(found) is int and abs(found) > LARGEST_WHOLE else found
        if getattr(a, "level", 0) < getattr(b, "level", 0):
            a, b = b, a
        if getattr(b, "level", 0) < a.level:
            return self.chain(a, self.multiply(a.value, b), b)
        slope = self.add(self.multiply(a.slope, b.value), self.multiply(a.value, b.slope))
        return Dual(a.level, self.multiply(a.value, b.value), slope)

    def divide(self, a: Number, b: Number) -> Number:
        if type(a) is Dual or type(b) is Dual:
            return self.multiply(a, self.power(b, -1))
        if self.plain_sign(b) == 0:
            raise self.singular()
        self.operations += 1
        return a // b if type(a) is int and type(b) is int and a % b == 0 else self.real(a) / b

    def chain(self, x: Dual, value: Number, slope: Number) -> Dual:
        return Dual(x.level, value, self.multiply(slope, x.slope))

    def power(self, x: Number, n: Number) -> Number:
        self.operations += 1
        if type(n) is not int:
            return self.real_power(x, n)
        if n == 0:
            return 1
        if type(x) is float and n > 0:
            return x**n
        if type(x) is Dual:
            slope = self.multiply(n, self.power(x.value, n - 1))
            return self.chain(x, self.power(x.value, n), slope)
        if n < 0:
            return self.divide(1, self.power(x, -n))
        stays_whole = type(x) is int and n * math.log2(abs(x) or 1) < math.log2(LARGEST_WHOLE)
        return x**n if stays_whole else self.real(x) ** n

    def real_power(self, x: Number, n: Number) -> Number:
        sign, nearest = self.plain_sign(plain(x)), round(middle(n))
        if sign > 0 and type(x) is not Dual and type(n) is not Dual and n == 0.5:
            return self.library.sqrt(x)  # exact at a square
        if sign > 0:
            return self.exp(self.multiply(n, self.log(x)))
        if type(n) is Dual:
            raise Unsure
        if self.plain_sign(n - nearest) == 0:
            return self.power(x, nearest)
        if sign == 0 and self.plain_sign(n) > 0:
            if type(x) is not Dual:
                return 0
            if not self.apart(plain(x.slope), 0):
                raise Unsure
        raise self.singular()

    def exp(self, x: Number) -> Number:
        if type(x) is Dual:
            value = self.exp(x.value)
            return self.chain(x, value, value)
        return self.from_library("exp", x)

    def log(self, x: Number) -> Number:
        if type(x) is Dual:
            return self.chain(x, self.log(x.value), self.divide(1, x.value))
        if self.plain_sign(x) <= 0:
            raise self.singular()
        return self.from_library("log", x)

    def sin(self, x: Number) -> Number:
        if type(x) is Dual:
            return self.chain(x, self.sin(x.value), self.cos(x.value))
        return self.from_library("sin", x)

    def cos(self, x: Number) -> Number:
        if type(x) is Dual:
            return self.chain(x, self.cos(x.value), self.multiply(-1, self.sin(x.value)))
        return self.from_library("cos", x)

    def from_library(self, name: str, x: Number) -> Number:
        self.operations += 4
        if name != "log" and (abs(x) > LARGEST_EXPONENT) is not False:
            raise Unsure
        return getattr(self.library, name)(x) * (1 if x == 0 else self.margin)

    def slope(self, moved: Callable[[Number], Value]) -> Value:
        """The derivative of moved(h) at h = 0. At a kink, both sides must agree."""
        if self.level == MOST_DERIVATIVES:
            raise Unsure
        level = self.level = self.level + 1

        def agree(ahead: Number, here: Number, behind: Number) -> None:
            (a, da), (b, db) = split(ahead, level), split(behind, level)
            for gap in (self.subtract(a, here), self.subtract(b, here), self.add(da, db)):
                if any(self.apart(part, 0) for part in parts(gap)):
                    raise NoValue

        try:
            ahead = moved(Dual(level, 0, 1))
            if level in self.kinks:
                each(agree, ahead, moved(0), moved(Dual(level, 0, -1)))
        finally:
            self.level -= 1
            self.kinks.discard(level)
        return each(lambda y: split(y, level)[1], ahead)


class Intervals(Floats):
    """Every number is an interval that holds the true value, so rounding decides nothing."""

    library = iv
    margin = 1 + iv.mpf([-4, 4]) / 2**iv.prec  # mpmath's own ends can miss by part of a last bit
    cost = 5

    def real(self, x: Any) -> Number:
        return iv.mpf(x)

    def plain_sign(self, x: Number) -> int:
        if (found := self.apart(x, 0)) or x == 0:
            return found
        raise Unsure

    def apart(self, a: Number, b: Number) -> int:
        return 1 if a > b else -1 if a < b else 0  # intervals that overlap give None

    def size(self, value: Value) -> float:
        """What may be 0 counts as 0, and what is too small for a float does not."""
        sizes = (abs(middle(part)) for part in parts(value) if self.apart(part, 0))
        return sum(max(size, 1e-300) for size in sizes)

    def blurred(self, value: Value, error: float) -> Value:
        def blur(x: Number) -> Number:
            if type(x) is Dual:
                return Dual(x.level, blur(x.value), blur(x.slope))
            return x + iv.mpf([-error, error])

        return each(blur, value)
