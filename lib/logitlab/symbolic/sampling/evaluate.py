"""The value of a term at given numbers, in floats or at high precision."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
import sympy as sp
from sympy import Expr

from ..language.terms import (
    KINKS,
    Apply,
    Binder,
    Cases,
    Delta,
    Entry,
    Inverse,
    Limit,
    Maximum,
    Product,
    Total,
    Variable,
    height,
    is_infinite,
    order,
    symbols,
)
from .quadrature import mp, precise_integral, quick_integral

Point = dict[Expr, Any]
Rule = Callable[["Numbers", Point], Any]
UNDEFINED = (ArithmeticError, ValueError, np.linalg.LinAlgError)


class Numbers:
    """A source of values for names. Arithmetic is in floats unless `precise`."""

    def __init__(self, precise: bool = False) -> None:
        self.precise = precise
        self.memo: dict[Any, Any] = {}

    def entry(self, name: Expr, indices: tuple[int, ...]) -> Any:
        raise NotImplementedError

    def apply(self, name: Expr, orders: tuple[int, ...], inputs: list[Any]) -> Any:
        raise NotImplementedError

    def value(self, term: Expr, point: Point | None = None) -> Any:
        """Raises one of UNDEFINED where the term has no finite value."""
        found = compiled(term)(self, point or {})
        if not (mp if self.precise else math).isfinite(found):
            raise ArithmeticError
        return found


@lru_cache(maxsize=50_000)
def compiled(term: Expr) -> Rule:
    if term.is_Integer:
        whole = int(term)
        return lambda at, point: whole
    if term.is_Rational:
        top, bottom = term.p, term.q
        return lambda at, point: mp.mpf(top) / bottom if at.precise else top / bottom
    if is_infinite(term):
        return lambda at, point: float(term)
    if term is sp.pi or term is sp.E:
        return lambda at, point: mp.mpf(term.evalf(mp.dps)) if at.precise else float(term)
    if term.is_Symbol:
        return lambda at, point: point[term] if term in point else at.entry(term, ())
    if isinstance(term, Binder):
        return _remembered(term, _binder(term))
    if isinstance(term, Apply):
        name, orders = term.args[0], tuple(map(int, term.args[1]))
        inputs = list(map(compiled, term.args[2:]))
        return lambda at, point: at.apply(name, orders, [f(at, point) for f in inputs])
    if isinstance(term, Entry):
        name, indices = term.args[0], list(map(compiled, term.args[1:]))
        return lambda at, point: at.entry(name, tuple([int(f(at, point)) for f in indices]))
    args = list(map(compiled, term.args))
    if term.is_Add:
        return lambda at, point: sum([f(at, point) for f in args])
    if term.is_Mul:
        return lambda at, point: math.prod([f(at, point) for f in args])
    if isinstance(term, Cases):
        return lambda at, point: _choose(args, at, point)
    if isinstance(term, Inverse):
        low = compiled(term.args[0].args[1][1])
        return lambda at, point: args[0](at, point)[
            tuple(int(f(at, point) - low(at, point)) for f in args[1:])
        ]
    rule = _RULES.get(term.func, _no_value)
    return lambda at, point: rule(at, *[f(at, point) for f in args])


def _no_value(at: Numbers, *values: Any) -> Any:
    raise ArithmeticError


def _choose(args: list[Rule], at: Numbers, point: Point) -> Any:
    test = args[0](at, point)
    if isinstance(test, np.ndarray):
        return np.select([test < 0, test == 0, test > 0], [f(at, point) for f in args[1:]], np.nan)
    return args[2 + int(mp.sign(test))](at, point)


def _power(at: Numbers, base: Any, exponent: Any) -> Any:
    if isinstance(base, np.ndarray):  # the nodes of an integral, all at once
        return base**exponent
    if base < 0 and exponent != int(exponent):
        raise ArithmeticError
    return (mp.mpf(base) if at.precise else float(base)) ** exponent


def _function(name: str) -> Callable[[Numbers, Any], Any]:
    def rule(at: Numbers, x: Any) -> Any:
        if isinstance(x, np.ndarray):
            return getattr(np, name)(x)
        if x <= 0 if name == "log" else abs(x) > 1e100:
            raise ArithmeticError
        return getattr(mp if at.precise else math, name)(x)

    return rule


_RULES: dict[type, Callable[..., Any]] = {
    sp.Pow: _power,
    Maximum: lambda at, a, b: max(a, b) if at.precise else np.maximum(a, b),
    Delta: lambda at, a, b: int(a == b),
    **{kind: lambda at, x: abs(x) for kind in KINKS},
    **{getattr(sp, name): _function(name) for name in ("exp", "log", "sin", "cos")},
}


def _remembered(term: Expr, rule: Rule) -> Rule:
    """A sum inside a sum is met again and again with the same outer indices."""
    top = height(term.args[-1][0])
    outer = sorted((s for s in symbols(term) if height(s) > top or s.is_Dummy), key=order)

    def recall(at: Numbers, point: Point) -> Any:
        key = (term, *[point.get(name) for name in outer])
        if any(isinstance(value, np.ndarray) for value in key):
            return rule(at, point)
        if key not in at.memo:
            at.memo[key] = rule(at, point)
        return at.memo[key]

    return recall


def _binder(term: Expr) -> Rule:
    body = compiled(term.args[0])
    names = [name for name, _, _ in term.args[1:]]
    ends = [(compiled(low), compiled(high)) for _, low, high in term.args[1:]]

    def values(at: Numbers, point: Point) -> Iterator[Any]:
        ranges = [range(int(low(at, point)), int(high(at, point)) + 1) for low, high in ends]
        return (body(at, {**point, **dict(zip(names, each))}) for each in product(*ranges))

    def inverse(at: Numbers, point: Point) -> Any:
        entries = list(values(at, point))
        rows = np.reshape(np.array(entries, dtype=object), (math.isqrt(len(entries)), -1))
        if np.linalg.cond(rows.astype(float)) > 1e8:
            raise ArithmeticError
        return mp.inverse(rows.tolist()) if at.precise else np.linalg.inv(rows.astype(float))

    def limit(at: Numbers, point: Point) -> Any:
        precise, memo = at.precise, at.memo
        at.precise, at.memo = True, {}
        try:
            with mp.workdps(400):
                near, far = (body(at, {**point, names[0]: mp.mpf(10) ** n}) for n in (50, 60))
        finally:
            at.precise, at.memo = precise, memo
        if abs(near - far) > 1e-42 * (1 + abs(far)):
            raise ArithmeticError
        return mp.chop(far, 1e-45) if precise else float(mp.chop(far, 1e-45))

    def integral(at: Numbers, point: Point) -> Any:
        low, high = (end(at, point) for end in ends[0])
        if any(isinstance(value, np.ndarray) for value in map(point.get, symbols(term))):
            raise ArithmeticError  # an integral inside another is not sampled
        rule = precise_integral if at.precise else quick_integral
        return rule(lambda x: body(at, {**point, names[0]: x}), low, high)

    if isinstance(term, (Total, Product)):
        gather: Any = sum if isinstance(term, Total) else math.prod
        return lambda at, point: gather(values(at, point))
    return inverse if term.whole else limit if isinstance(term, Limit) else integral


def points(at: Numbers, letters: tuple[Variable, ...], fine: bool = False) -> Iterator[Point]:
    """Every value of the indices, and a spread of values of the other letters."""
    if not letters:
        yield {}
        return
    *others, last = letters
    for point in points(at, tuple(others), fine):
        low, high = (compiled(end)(at, point) for end in (last.low, last.high))
        if last.is_integer:
            values: list[Any] = list(range(int(low), int(high) + 1))
        else:
            count = 48 if fine and len(letters) == 1 else 8
            shares = range(0, count + 1) if last.closed else range(1, count)
            values = [between(low, high, share / count) for share in shares]
        yield from ({**point, last: value} for value in values if not math.isinf(value))


def between(low: Any, high: Any, share: float) -> Any:
    """A point of an interval, which may be endless, for each share from 0 to 1."""
    if math.isinf(low) and math.isinf(high):
        return 12 * (share - 0.5)
    if math.isinf(low) or math.isinf(high):
        return low + 6 * share if math.isinf(high) else high - 6 * (1 - share)
    return low + (high - low) * share
