"""Making terms from other terms, within limits on their size.

SymPy works out a power of numbers as soon as it is written, however long that takes. So powers and
exponentials of what a user wrote are made here, after a look at how large they would be.

SymPy also simplifies a root or a function by the signs of the numbers inside it, which it finds in
floating point. So these are made here too, and never of a number whose sign it could get wrong.
"""

import math
from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy import Expr

from .. import effort
from ..errors import DerivationError, Undecided
from .intervals import may_be_zero
from .subterms import holds_any, parts, parts_of
from .terms import ZERO, Binder, Maximum, Product, Total, Variable, symbols, values_of, variable

HIGHEST_POWER = 1_000
MOST_DIGITS = 3_000
LARGEST_EXPONENT = 10_000  # of e
MOST_PARTS, DEEPEST = 20_000, 60  # of one term, with its definitions and short sums written out
NEAR_ONE = 1e-5  # SymPy rounds a number much nearer to 1, and takes its logarithm to be exactly 0


def _digits(number: Expr) -> float:
    return math.log10(max(abs(number.p), number.q))


def _require_digits(count: float) -> None:
    if count > MOST_DIGITS:
        raise DerivationError(f"a number may have at most {MOST_DIGITS:,} digits")


@effort.remembered
def _clear(term: Expr) -> Expr:
    """The term, if each irrational sum, logarithm, sine and cosine in it is seen not to be 0."""
    for part in parts(term, sp.Add, sp.log, sp.sin, sp.cos):
        if part.is_number and not part.has(sp.zoo, sp.nan, sp.I) and may_be_zero(part):
            raise Undecided("a number inside a root or a function cannot be told apart from 0")
    return term


def log_of(x: Expr) -> Expr:
    if _clear(x).is_number and x.is_positive and x != 1 and abs(x.evalf() - 1) < NEAR_ONE:
        return sp.log(Maximum(x, ZERO))  # which is x, in a form that SymPy cannot evaluate
    return sp.log(x)


def rebuilt(kind: type, *args: Expr) -> Expr:
    """A term of this kind, with these parts."""
    if kind in (sp.sin, sp.cos, sp.Abs):
        return kind(*map(_clear, args))
    careful: dict[type, Any] = {sp.Pow: power_of, sp.exp: exponential_of, sp.log: log_of}
    return careful.get(kind, kind)(*args)


def power_of(base: Expr, exponent: Expr) -> Expr:
    for factor in sp.Mul.make_args(base) if exponent.is_Rational else ():
        inner, power = factor.as_base_exp()
        power = power.as_coeff_Mul()[0] * exponent
        if abs(power) > HIGHEST_POWER and abs(exponent) > 1:
            raise DerivationError(f"a power may be at most {HIGHEST_POWER:,}")
        if inner.is_Rational:
            _require_digits(_digits(inner) * min(abs(power.p), MOST_DIGITS**2))
    return (base if exponent.is_Integer else _clear(base)) ** exponent


def exponential_of(exponent: Expr) -> Expr:
    effort.spend(len(parts_of(exponent)) / 4)  # SymPy asks many questions of a new exponent
    for term in sp.Add.make_args(exponent):
        if term.is_number and term.is_finite and abs(term.evalf()) > LARGEST_EXPONENT:
            raise DerivationError(f"an exponent of e may be at most {LARGEST_EXPONENT:,} in size")
    # SymPy turns c log b into the logarithm of b to the power c.
    inside = [n for log in parts(exponent, sp.log) for n in parts(log, sp.Rational)]
    if digits := max(map(_digits, inside), default=0):
        for product in parts(exponent, sp.Mul):
            if holds_any(product, sp.log):
                _require_digits(digits * min(abs(product.as_coeff_Mul()[0].p), MOST_DIGITS**2))
    return sp.exp(_clear(exponent))


@effort.remembered
def measure(term: Expr) -> tuple[int, int]:
    """How many parts a term has, and how deeply they are nested. Raises past the limits."""
    if term.is_Rational:
        _require_digits(_digits(term))
    inner = list(map(measure, term.args))
    count, depth = 1 + sum(n for n, _ in inner), 1 + max((d for _, d in inner), default=0)
    if count > MOST_PARTS or depth > DEEPEST:
        raise DerivationError(
            f"written out, an expression may have at most {MOST_PARTS:,} parts, nested at most "
            f"{DEEPEST} deep"
        )
    return count, depth


def substitute(term: Expr, mapping: Mapping[Expr, Expr]) -> Expr:
    """Replace symbols all at once, capturing nothing."""
    if symbols(term).isdisjoint(mapping):
        return term
    if term.is_Symbol:
        return mapping[term]
    effort.spend(1 / 2)
    if isinstance(term, Binder) and any(holds_any(value, Binder) for value in mapping.values()):
        old, body = term.opened()
        new = [copy_of(v, mapping) for v in old]
        return term.over(new, substitute(body, {**mapping, **dict(zip(old, new))}))
    return rebuilt(term.func, *(substitute(arg, mapping) for arg in term.args))


def copy_of(old: Variable, mapping: Mapping[Expr, Expr] | None = None) -> Variable:
    low, high = (substitute(end, mapping or {}) for end in (old.low, old.high))
    return variable(low, high, whole=bool(old.is_integer), closed=old.closed, label=old.label)


def total(index: Variable, body: Expr) -> Expr:
    """The sum over an index, written out when its ends are numbers."""
    if (values := values_of(index)) is not None:
        return sp.Add(*(substitute(body, {index: n}) for n in values))
    return Total.over([index], body) if body != 0 else ZERO


def product(index: Variable, body: Expr) -> Expr:
    if (values := values_of(index)) is not None:
        return sp.Mul(*(substitute(body, {index: n}) for n in values))
    return Product.over([index], body)
