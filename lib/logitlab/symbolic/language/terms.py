"""The SymPy terms that stand for a line of mathematics.

Arithmetic, `exp`, `log`, `sin` and `cos` are SymPy's. Indexing, kinks and everything that binds a
variable are ours, because SymPy's own versions capture indices and evaluate without conditions.
"""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy import Expr

from .. import effort
from ..errors import Undecided

ZERO, ONE = sp.S.Zero, sp.S.One
PRINTABLE_BITS = 14_000  # Python will not turn a longer number into text
MOST_VALUES = 64  # a longer range is treated as if its ends were symbols


class NotNegative(sp.Symbol):
    """A name's sign is kept from SymPy, which would conclude that 1/(NK) ≥ 1 for sizes N and K."""


class Positive(NotNegative):
    """A name whose values are above 0."""


class Binary(NotNegative):
    """A name whose values are 0 and 1."""


class Variable(sp.Dummy):
    """A letter that stands for any point of its range, and is equal to no other letter.

    If the range may be empty, what is shown of the letter says nothing about anything else.
    """

    __slots__ = ("low", "high", "closed", "label")


def variable(
    low: Expr = -sp.oo,
    high: Expr = sp.oo,
    *,
    whole: bool = False,
    closed: bool = False,
    label: str = "",
) -> Variable:
    effort.spend(2)
    new = Variable("v", integer=True) if whole else Variable("v", real=True)
    new.low, new.high, new.closed, new.label = low, high, closed or whole, label
    return new


def values_of(index: Variable) -> list[Expr] | None:
    """Every value of an index whose ends are numbers, unless there are too many to write out."""
    ends_are_numbers = index.is_integer and index.low.is_Integer and index.high.is_Integer
    if ends_are_numbers and index.high - index.low < MOST_VALUES:
        return [sp.Integer(n) for n in range(index.low, index.high + 1)]
    return None


def extent_of(letter: Variable) -> Expr:
    """How many values an index has, or the length of an interval; an endless one counts as 1."""
    if is_infinite(letter.low) or is_infinite(letter.high):
        return ONE
    return letter.high - letter.low + int(bool(letter.is_integer))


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
        effort.spend(len(symbols(body)) + top)
        return cls(body.xreplace(names), *(sp.Tuple(names[v], v.low, v.high) for v in variables))

    def opened(self) -> tuple[list[Variable], Expr]:
        fresh = {name: variable(low, high, whole=self.whole) for name, low, high in self.args[1:]}
        return list(fresh.values()), self.args[0].xreplace(fresh)


class Total(Binder):
    """A sum over one or more indices."""

    whole = True


class Product(Binder):
    """A product over one index."""

    whole = True


class Integral(Binder):
    """A definite integral, which may be improper."""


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


@effort.remembered
def symbols(term: Expr) -> frozenset[Expr]:
    return frozenset([term]) if term.is_Symbol else frozenset().union(*map(symbols, term.args))


@effort.remembered
def order(term: Expr) -> tuple[Any, ...]:
    """A sort key that never depends on hashing."""
    if isinstance(term, Variable):
        return ("Variable", "", term.dummy_index, ())
    if not term.args:
        if term.is_Rational and max(abs(term.p), term.q).bit_length() > PRINTABLE_BITS:
            raise Undecided("a number has grown past the limit on digits")
        return (type(term).__name__, term.name if term.is_Symbol else str(term), 0, ())
    keys = tuple(map(order, term.args))
    return (type(term).__name__, "", 0, tuple(sorted(keys)) if term.is_Add or term.is_Mul else keys)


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


def order_of(call: Apply) -> int:
    """How many times an unspecified function has been differentiated."""
    return int(sum(call.args[1]))
