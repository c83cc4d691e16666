"""A world gives a number to every name. Gauss and Newton's method moves it onto the hypotheses."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np
import sympy as sp
from sympy import Expr

from ..language.calculus import derivative
from ..language.facts import Fact
from ..language.terms import Binary, Entry, Integral, Unsettled, Variable, holds_any, symbols
from .evaluate import UNDEFINED, Numbers, between, compiled, mp, points

Key = tuple[Expr, tuple[int, ...]]
Example = Mapping[Expr, tuple[tuple[Expr, ...], Expr]]  # a name's parameters and formula
MOST_WORK = 1_500_000  # for one set of hypotheses: a count, where a clock would not be repeatable
CLEARLY = 1e-6  # how far from zero a strict hypothesis must be


class World(Numbers):
    """Values are drawn when first asked for, from a seed that depends on the name alone."""

    def __init__(self, number: int, example: Example) -> None:
        super().__init__()
        self.number, self.example = number, example
        self.values: dict[Key, Any] = {}
        self.touched: dict[Key, None] = {}
        self.functions: dict[Expr, tuple[tuple[Expr, ...], Expr]] = {}
        self.work = 0  # values looked up
        self.rough = False  # the hypotheses are met only to the accuracy of floats

    def entry(self, name: Expr, indices: tuple[int, ...]) -> Any:
        key = (name, indices)
        self.touched[key] = None
        self.work += 1
        if name in self.example:
            parameters, formula = self.example[name]
            return _signed(name, self.value(formula, dict(zip(parameters, indices))))
        if key not in self.values:
            self.values[key] = self._draw(name, indices)
        value = self.values[key]
        return value if name.is_integer else mp.mpf(value) if self.precise else float(value)

    def _draw(self, name: Expr, indices: tuple[int, ...]) -> Any:
        label = name.label if isinstance(name, Variable) else name.name
        level = self.number % 8 == 7  # all entries of an array alike
        random = Random(f"{self.number} {label} {() if level else indices}")
        if isinstance(name, Variable):
            low, high = (compiled(end)(self, {}) for end in (name.low, name.high))
            if name.is_integer:
                return random.randint(int(low), int(high))
            edge = int(not name.closed)
            return between(low, high, random.randint(edge, 16 - edge) / 16)
        if isinstance(name, Binary):
            return random.randint(0, 1)
        if name.is_integer:
            sizes = (2,) if self.number == 0 else (2, 3) if self.number < 4 else (1, 2, 2, 3, 3, 4)
            return random.choice(sizes) if name.is_positive else random.randint(-2, 4)
        if self.number % 4 == 3:  # where strict inequalities tend to fail
            value = float(random.choice((-1, 0, 0, 1, 2)))
        else:
            value = random.choice((-1, 1)) * random.randint(1, 8) / 4
            value *= random.choice((1 / 8, 1, 4)) if self.number > 11 else 1
        return (
            (abs(value) or 0.5)
            if name.is_positive
            else abs(value)
            if name.is_nonnegative
            else value
        )

    def apply(self, name: Expr, orders: tuple[int, ...], inputs: list[Any]) -> Any:
        if name not in self.functions:
            bell = bool(name.is_nonnegative) or self.number % 3 == 2
            self.functions[name] = self.example.get(name) or _family(name, len(orders), bell)
        parameters, formula = self.functions[name]
        value = compiled(_slope(formula, parameters, orders))(self, dict(zip(parameters, inputs)))
        return _signed(name, value) if name in self.example and not any(orders) else value

    def set(self, key: Key, value: Any) -> None:
        self.values[key] = value
        self.memo.clear()

    def use_precision(self, precise: bool) -> None:
        if precise != self.precise:
            self.precise = precise
            self.memo.clear()

    def residuals(self, facts: Sequence[Fact], margin: float, fine: bool = False) -> list[Any]:
        """How far each hypothesis is from holding with the margin to spare."""
        found = []
        for fact in facts:
            for point in points(self, fact.over, fine):
                value = self.value(fact.term, point)
                room = margin if fact.relation == ">=" else max(margin, CLEARLY)
                if fact.over and not all(letter.is_integer for letter in fact.over):
                    room = 0.0 if value > 0 or fact.relation == ">=" else room  # a density's tails
                if isinstance(fact.term, Unsettled):
                    found.append(0.0)
                elif fact.relation == "=":
                    found.append(value)
                else:
                    found.append(min(0.0, (abs(value) if fact.relation == "!=" else value) - room))
        return found

    def meets(self, facts: Sequence[Fact], tolerance: float, fine: bool = False) -> bool:
        return all(abs(r) <= tolerance for r in self.residuals(facts, 0.0, fine))

    def settle(self, facts: Sequence[Fact]) -> bool:
        """Move onto the hypotheses, taking in one more whenever the later ones can be evaluated."""
        self.rough = any(holds_any(f.term, Integral, Unsettled) for f in facts)
        margin = (0.25, 0.125, 0.01, 0.25, 0.0)[self.number % 5]
        try:
            done = 0
            while done < len(facts):
                done += 1
                while done < len(facts) and self._defined(facts[done]):
                    done += 1
                if not self._descend(facts[:done], margin):
                    return False
            self._round(facts, math.inf, 1e-13)  # round numbers make better counterexamples
            return self.meets(facts, 1e-9, fine=True) and all(map(self._holds_far_out, facts))
        except UNDEFINED:
            return False

    def _round(self, facts: Sequence[Fact], reach: float, tolerance: float) -> bool:
        """Move values that are within reach to the nearest eighth, if the hypotheses allow it."""
        before = self.values.copy()
        for key, value in before.items():
            near = round(float(value) * 8) / 8
            if (
                abs(value - near) < reach
                and not key[0].is_integer
                and (near or not key[0].is_positive)
            ):
                self.set(key, near)
        with suppress(*UNDEFINED):
            if self.meets(facts, tolerance, fine=True):
                return True
        self.values, self.memo = before, {}
        return False

    def _holds_far_out(self, fact: Fact) -> bool:
        """An inequality for all x must not fail plainly towards the ends of x's range."""
        if fact.relation[0] != ">" or len(fact.over) != 1 or fact.over[0].is_integer:
            return True
        (x,) = fact.over
        low, high = (compiled(end)(self, {}) for end in (x.low, x.high))
        for end, inward in ((low, 1), (high, -1)):
            for far in (30.0, 1e3, 1e6, 1e12):
                point = -inward * far if math.isinf(end) else end + inward / far
                with suppress(*UNDEFINED):
                    if low < point < high and self.value(fact.term, {x: point}) < -1e-6:
                        return False
        return True

    def _defined(self, fact: Fact) -> bool:
        try:
            self.residuals([fact], 0.0)
        except UNDEFINED:
            return False
        return True

    def _slopes(self, facts: Sequence[Fact], margin: float) -> tuple[list[Key], np.ndarray]:
        """The Jacobian of the residuals; a positive name moves by its logarithm."""
        self.touched.clear()
        self.memo.clear()
        here = np.array(self.residuals(facts, margin), dtype=float)
        keys = [key for key in self.touched if key in self.values and not key[0].is_integer]
        columns = []
        for key in keys:
            old = self.values[key]
            self.set(key, _moved(key, old, 1e-7))
            columns.append((np.array(self.residuals(facts, margin), dtype=float) - here) / 1e-7)
            self.set(key, old)
        return keys, np.reshape(columns, (len(keys), len(here))).T

    def _descend(self, facts: Sequence[Fact], margin: float) -> bool:
        tolerance = 1e-10 if self.rough else 1e-13
        for _ in range(30):
            if self.meets(facts, tolerance):
                return True
            if self.work > MOST_WORK:
                return False
            residuals = self.residuals(facts, margin)
            keys, slopes = self._slopes(facts, margin)
            step = np.linalg.lstsq(slopes, -np.array(residuals, dtype=float), rcond=1e-6)[0]
            start = [self.values[key] for key in keys]
            for length in (1, 0.5, 0.2, 0.05):
                length /= max(1, np.abs(step).max(initial=0) / 4)
                for key, old, change in zip(keys, start, step):
                    self.set(key, _moved(key, old, float(length * change)))
                try:
                    if math.hypot(*self.residuals(facts, margin)) < 0.99 * math.hypot(*residuals):
                        break
                except UNDEFINED:
                    continue
            else:
                break
        return self.meets(facts, 1e-9)

    def sharpen(self, facts: Sequence[Fact]) -> bool:
        """Meet the hypotheses to 40 digits, so that a near miss cannot pass for a witness."""
        if self.rough:
            return True
        try:
            self.use_precision(True)
            # Newton's method finds a double root only roughly, but it is often a round number.
            if self.meets(facts, 1e-40) or self._round(facts, 1e-4, 1e-40):
                return True
            self.use_precision(False)
            keys, slopes = self._slopes(facts, 1e-6)
            self.use_precision(True)
            for _ in range(8):
                residuals = np.array(self.residuals(facts, 0.0), dtype=float)
                if np.abs(residuals).max() <= 1e-40:
                    return True
                for key, change in zip(keys, np.linalg.lstsq(slopes, -residuals, rcond=1e-6)[0]):
                    self.set(key, _moved(key, mp.mpf(self.values[key]), mp.mpf(change)))
            return False
        except UNDEFINED:
            return False
        finally:
            self.use_precision(False)

    def report(self) -> dict[str, Any]:
        """The values used since `touched` was cleared: numbers, lists, and formulas as text."""
        found: dict[str, Any] = {}
        touched = list(self.touched)
        for name, indices in sorted(touched, key=lambda key: (_label(key[0]), key[1])):
            if not _label(name).endswith("#"):
                where = f"[{', '.join(map(str, indices))}]" if indices else ""
                found[_label(name) + where] = self.entry(name, indices)
        for name, (parameters, formula) in sorted(self.functions.items(), key=lambda f: f[0].name):
            entries = formula.atoms(Entry) if name not in self.example else ()
            numbers = {e: sp.Float(self.value(e), 4) for e in entries}
            letters = {p: sp.Symbol(f"u{n or ''}") for n, p in enumerate(parameters)}
            call = f"{name}({', '.join(map(str, letters.values()))})"
            if any(key[0] in symbols(formula) for key in touched) or name in self.example:
                found[call] = str(formula.xreplace({**numbers, **letters}))
        return found


def _label(name: Expr) -> str:
    return (name.label if isinstance(name, Variable) else name.name).rstrip("_")


def _moved(key: Key, value: Any, change: Any) -> Any:
    if key[0].is_nonnegative:
        return value * (math.exp(change) if isinstance(change, float) else mp.exp(change))
    return value + change


def _signed(name: Expr, value: Any) -> Any:
    """An example must respect the declaration."""
    if isinstance(value, np.ndarray):
        return np.where(value < 0, np.nan, value) if name.is_nonnegative else value
    wrong = name.is_nonnegative and value < 0 or name.is_integer and value != int(value)
    if wrong or name.is_positive and value == 0 or isinstance(name, Binary) and value > 1:
        raise ArithmeticError
    return value


@lru_cache(maxsize=1_000)
def _family(name: Expr, count: int, bell: bool) -> tuple[tuple[Expr, ...], Expr]:
    """A smooth function with free coefficients: a wavy parabola, or a wavy bell."""
    parameters = sp.symbols(f"u:{count}", cls=sp.Dummy, real=True)
    numbers = (Entry(sp.Symbol(f"{name}#", real=True), sp.Integer(n)) for n in range(100))
    formula = next(numbers) + next(numbers) * sp.sin(sp.Add(*parameters) + 1) / 2
    for u in parameters:
        curve = next(numbers)
        formula += next(numbers) * u / 2 + (-(1 + curve**2) if bell else curve) * u**2 / 8
    return parameters, sp.exp(formula) if bell else formula


@lru_cache(maxsize=1_000)
def _slope(formula: Expr, parameters: tuple[Expr, ...], orders: tuple[int, ...]) -> Expr:
    for parameter, count in zip(parameters, orders):
        for _ in range(count):
            formula = derivative(formula, parameter)
    return formula
