"""Taking the two sides of a step apart as they were written."""

import sympy as sp
from sympy import Expr

from ...language.building import substitute
from ...language.subterms import parts_of
from ...language.terms import ZERO, Integral, Total, Variable


def ends_of(binder: Expr) -> tuple[tuple[Expr, Expr], ...]:
    return tuple((low, high) for _, low, high in binder.args[1:])


def unshared(a: tuple[Expr, ...], b: tuple[Expr, ...]) -> tuple[list[Expr], list[Expr]]:
    return [x for x in a if x not in b], [y for y in b if y not in a]


def likeness(x: Expr, y: Expr) -> float:
    ours, theirs = set(parts_of(x)), set(parts_of(y))
    return len(ours & theirs) / len(ours | theirs) + (x.func is y.func) / 4


def spread(term: Expr) -> list[Expr]:
    """The terms of a side, with brackets multiplied out only where they hide a sum or integral."""
    if term.is_Add:
        return [piece for arg in term.args for piece in spread(arg)]
    for n, factor in enumerate(term.args if term.is_Mul else ()):
        if factor.is_Add and any(map(under_binder, factor.args)) and not under_binder(term):
            rest = sp.Mul(*term.args[:n], *term.args[n + 1 :])
            return [piece for arg in factor.args for piece in spread(rest * arg)]
    return [term]


def under_binder(term: Expr) -> tuple[Expr, Expr] | None:
    for factor in sp.Mul.make_args(term):
        if isinstance(factor, (Total, Integral)):
            return term / factor, factor
    return None


def gathered(
    side: Expr, kind: type, ends: tuple[Expr, Expr], letter: Variable
) -> tuple[Expr, Expr]:
    """What a side has under binders of this kind and range, and what it has besides."""
    inside, rest = ZERO, ZERO
    for term in spread(side):
        factors = sp.Mul.make_args(term)
        binder = next((f for f in factors if f.func is kind and ends in ends_of(f)), None)
        if binder is None:
            rest += term
        else:
            others, body = binder.opened()
            old = others.pop(ends_of(binder).index(ends))
            body = binder.over(others, body) if others else body
            inside += term / binder * substitute(body, {old: letter})
    return inside, rest
