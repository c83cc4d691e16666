"""The SymPy terms that stand for a line of mathematics.

Arithmetic, `exp`, `log`, `sin` and `cos` are SymPy's. Indexing, kinks and everything that binds a
variable are ours, because SymPy's own versions capture indices and evaluate without conditions.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Expr

ZERO, ONE = sp.S.Zero, sp.S.One


class Binary(sp.Symbol):
    """A name whose values are 0 and 1."""


class Variable(sp.Dummy):
    """A letter that stands for any point of its range, and is equal to no other letter."""

    __slots__ = ("low", "high", "closed", "label")


def variable(
    low: Expr = -sp.oo,
    high: Expr = sp.oo,
    *,
    whole: bool = False,
    closed: bool = False,
    label: str = "",
) -> Variable:
    new = Variable("v", integer=True) if whole else Variable("v", real=True)
    new.low, new.high, new.closed, new.label = low, high, closed or whole, label
    return new


def copy_of(old: Variable, mapping: Mapping[Expr, Expr] | None = None) -> Variable:
    low, high = (substitute(end, mapping or {}) for end in (old.low, old.high))
    return variable(low, high, whole=bool(old.is_integer), closed=old.closed, label=old.label)


def values_of(index: Variable) -> list[Expr] | None:
    """Every value of an index whose ends are numbers, or None."""
    if index.is_integer and index.low.is_Integer and index.high.is_Integer:
        return [sp.Integer(n) for n in range(index.low, index.high + 1)]
    return None


class Term(Expr):
    is_real = True
    is_commutative = True
    is_number = False


class Entry(Term):
    """Entry(name, *indices): one entry of an array."""


class Apply(Term):
    """Apply(name, orders, *arguments): an unspecified function, or a derivative of one."""


class Magnitude(Term):
    """The absolute value."""

    def __new__(cls, inner: Expr) -> Expr:
        return abs(inner) if inner.is_Rational else super().__new__(cls, inner)


class Maximum(Term):
    """The larger of two numbers."""


class Cases(Term):
    """Cases(test, below, at, above): one of three values, by the sign of the test."""


class Delta(Term):
    """The Kronecker delta."""

    def __new__(cls, first: Expr, second: Expr) -> Expr:
        if (first - second).is_Rational:
            return ONE if first == second else ZERO
        return super().__new__(cls, *sorted((first, second), key=order))


class Binder(Term):
    """Binder(body, *(name, low, high)).

    Bound names are `_1`, `_2`, ..., numbered outwards, so two terms that differ only in the choice
    of a bound letter are equal. Work on the body only through `opened` and `over`.
    """

    whole = False

    @classmethod
    def over(cls, variables: Sequence[Variable], body: Expr) -> Expr:
        parts = [body, *(end for v in variables for end in (v.low, v.high))]
        top = max((height(s) for part in parts for s in symbols(part)), default=0)
        names = {v: sp.Symbol(f"_{top + n}", real=True) for n, v in enumerate(variables, 1)}
        return cls(body.xreplace(names), *(sp.Tuple(names[v], v.low, v.high) for v in variables))

    def opened(self) -> tuple[list[Variable], Expr]:
        fresh = {name: variable(low, high, whole=self.whole) for name, low, high in self.args[1:]}
        return list(fresh.values()), self.args[0].xreplace(fresh)


class Total(Binder):
    """A sum over one or more indices."""

    whole = True


class Product(Binder):
    whole = True


class Integral(Binder):
    pass


class Unsettled(Binder):
    """The part of an integral that is not known to converge: zero says that it converges."""


class Limit(Binder):
    """The limit as the bound variable tends to infinity."""


class Matrix(Binder):
    """A square matrix as a function of its row and column."""

    whole = True


class Inverse(Term):
    """Inverse(matrix, row, column): one entry of the inverse."""


KINKS = (Magnitude, sp.Abs)


def height(name: Expr) -> int:
    """The number of a bound name, and 0 for any other symbol."""
    return int(name.name[1:]) if name.name[0] == "_" else 0


@lru_cache(maxsize=50_000)
def symbols(term: Expr) -> frozenset[Expr]:
    return frozenset([term]) if term.is_Symbol else frozenset().union(*map(symbols, term.args))


@lru_cache(maxsize=50_000)
def order(term: Expr) -> tuple[Any, ...]:
    """A sort key that never depends on hashing."""
    if isinstance(term, Variable):
        return ("Variable", "", term.dummy_index, ())
    if not term.args:
        return (type(term).__name__, term.name if term.is_Symbol else str(term), 0, ())
    keys = tuple(map(order, term.args))
    return (type(term).__name__, "", 0, tuple(sorted(keys)) if term.is_Add or term.is_Mul else keys)


def variables_in(*terms: Expr) -> list[Variable]:
    found = {s for term in terms for s in symbols(term) if isinstance(s, Variable)}
    return sorted(found, key=order)


@lru_cache(maxsize=20_000)
def is_closed(term: Expr) -> bool:
    """Whether a part of a larger term has a meaning by itself, with no name bound outside it."""
    inside = {b[0] for part in parts_of(term) if isinstance(part, Binder) for b in part.args[1:]}
    return all(s in inside for s in symbols(term) if height(s))


@lru_cache(maxsize=20_000)
def parts_of(term: Expr) -> tuple[Expr, ...]:
    """Every subterm once, the innermost first."""
    return tuple(dict.fromkeys([*(p for arg in term.args for p in parts_of(arg)), term]))


def parts(term: Expr, *kinds: type) -> Iterator[Any]:
    return (part for part in parts_of(term) if isinstance(part, kinds))


def live_parts(term: Expr) -> Iterator[Expr]:
    """The parts that are defined wherever the whole is, the innermost first."""
    for arg in term.args[:1] if isinstance(term, Cases) else term.args:
        yield from live_parts(arg)
    if is_closed(term):
        yield term


def holds_any(term: Expr, *kinds: type) -> bool:
    return next(parts(term, *kinds), None) is not None


def substitute(term: Expr, mapping: Mapping[Expr, Expr]) -> Expr:
    """Replace symbols all at once, capturing nothing."""
    if symbols(term).isdisjoint(mapping):
        return term
    if not any(holds_any(value, Binder) for value in mapping.values()):
        return term.xreplace(mapping)
    if term.is_Symbol:
        return mapping[term]
    if isinstance(term, Binder):
        old, body = term.opened()
        new = [copy_of(v, mapping) for v in old]
        return term.over(new, substitute(body, {**mapping, **dict(zip(old, new))}))
    return term.func(*(substitute(arg, mapping) for arg in term.args))


def total(index: Variable, body: Expr) -> Expr:
    """The sum over an index, written out when its ends are numbers."""
    if (values := values_of(index)) is not None:
        return sp.Add(*(substitute(body, {index: n}) for n in values))
    return Total.over([index], body) if body != 0 else ZERO


def product(index: Variable, body: Expr) -> Expr:
    if (values := values_of(index)) is not None:
        return sp.Mul(*(substitute(body, {index: n}) for n in values))
    return Product.over([index], body)


def name_of(term: Expr) -> Expr | None:
    """The declared name whose sign and kind this term shares, if any."""
    if isinstance(term, Entry) or isinstance(term, Apply) and not any(term.args[1]):
        return term.args[0]
    return term if term.is_Symbol else None


def is_whole(term: Expr) -> bool:
    if term.is_Add or term.is_Mul:
        return all(map(is_whole, term.args))
    if term.is_Pow:
        return bool(term.exp.is_Integer and term.exp > 0 and is_whole(term.base))
    name = name_of(term)
    return bool(term.is_Integer or isinstance(term, Delta) or name is not None and name.is_integer)


def is_infinite(term: Expr) -> bool:
    return term is sp.oo or term is sp.S.NegativeInfinity
