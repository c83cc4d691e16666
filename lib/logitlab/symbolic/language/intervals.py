"""Interval arithmetic: rational bounds that are certain to enclose a term's values."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy as sp
from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_rational
from sympy import Expr

iv = MPIntervalContext()
iv.prec = 160
# mpmath rounds outwards from an estimate, and so takes exp(2**-100) to be exactly 1 + 2**-100.
MARGIN = 1 + iv.mpf([-4, 4]) / 2**iv.prec  # for constants; a bound over a box ends as a float
FUNCTIONS = {sp.exp: iv.exp, sp.log: iv.log, sp.sin: iv.sin, sp.cos: iv.cos}


class Unbounded(ValueError):
    """The term may be undefined, or not smooth, somewhere in the box."""


def enclose(term: Expr, box: Mapping[Expr, Any], memo: dict[Expr, Any] | None = None) -> Any:
    """An interval that holds every value. Success also shows the term to be smooth on the box."""
    memo = dict(box) if memo is None else memo
    if term not in memo:
        memo[term] = _combine(term, [enclose(arg, box, memo) for arg in term.args])
    return memo[term]


def _combine(term: Expr, args: list[Any]) -> Any:
    if term.is_Rational:
        return iv.mpf(term.p) / term.q
    if term is sp.pi or term is sp.E:
        return +iv.pi if term is sp.pi else +iv.e
    if term.is_Add or term.is_Mul:
        return reduce(add if term.is_Add else mul, args)
    if term.is_Pow and term.exp.is_Integer:
        if term.exp < 0 and 0 in args[0]:
            raise Unbounded(f"{term.base} may be zero")
        return args[0] ** int(term.exp)
    if (term.is_Pow or term.func is sp.log) and not args[0].a > 0:
        raise Unbounded(f"{term.args[0]} may fail to be positive")
    if term.is_Pow:
        return iv.exp(args[1] * iv.log(args[0]) * MARGIN) * (MARGIN if term.is_number else 1)
    if term.func is sp.Abs:
        if 0 in args[0]:
            raise Unbounded(f"there may be a kink where {term.args[0]} is zero")
        return abs(args[0])
    if term.func is sp.atan:
        return iv.atan2(args[0], iv.mpf(1))
    if term.func is sp.erf:
        return iv.mpf([-1, 1])
    if term.func in FUNCTIONS:
        if term.func is not sp.log and abs(args[0]).b > 1e9:
            raise Unbounded(f"{term} is too large")
        return FUNCTIONS[term.func](args[0]) * (MARGIN if term.is_number else 1)
    raise Unbounded(f"{term} is not known to be smooth")


def ends(interval: Any) -> tuple[Expr, Expr]:
    tiny = iv.mpf(2) ** -10_000  # anything nearer to zero is rounded outwards
    low, high = interval.a, interval.b
    low = (-tiny if low < 0 else iv.zero) if abs(low) < tiny else low
    high = (tiny if high > 0 else iv.zero) if abs(high) < tiny else high
    if not (abs(low) < 1 / tiny and abs(high) < 1 / tiny):
        raise Unbounded("the values are too large")
    return sp.Rational(*to_rational(low._mpi_[0])), sp.Rational(*to_rational(high._mpi_[1]))


@lru_cache(maxsize=5_000)
def bounds(number: Expr) -> tuple[Expr, Expr]:
    try:
        return ends(enclose(number, {}))
    except Unbounded:
        return -sp.oo, sp.oo


def may_be_zero(number: Expr) -> bool:
    try:
        return 0 in enclose(number, {})
    except Unbounded:
        return True
