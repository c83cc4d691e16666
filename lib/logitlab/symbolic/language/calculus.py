"""Derivatives of terms, and the conditions under which a term is continuous or smooth."""

from collections.abc import Iterator, Set

import sympy as sp
from sympy import Expr

from .. import effort
from ..errors import DerivationError, Undecided
from .building import log_of, substitute
from .facts import Fact
from .subterms import is_closed, parts
from .terms import (
    KINKS,
    ONE,
    ZERO,
    Apply,
    Binder,
    Cases,
    Entry,
    Integral,
    Maximum,
    Product,
    Total,
    extent_of,
    is_infinite,
    is_whole,
    order_of,
    symbols,
)

NEVER = Fact(ZERO, "!=")


class Smoothness(dict[str, int]):
    """How many continuous derivatives each unspecified function has been taken to have."""

    def note(self, term: Expr, least: int = 0) -> None:
        """Take the functions in a term to be continuous, with the derivatives that it shows."""
        for call in parts(term, Apply):
            self[call.args[0].name] = max(self.get(call.args[0].name, 0), order_of(call), least)

    def note_derivatives(self, term: Expr) -> None:
        for call in filter(order_of, parts(term, Apply)):
            self[call.args[0].name] = max(self.get(call.args[0].name, 0), order_of(call))

    def note_moved(self, term: Expr, moving: Set[Expr], least: int = 0) -> None:
        for call in parts(term, Apply):
            if not symbols(call).isdisjoint(moving):
                self.note(call, least)


def how_smooth(derivatives: int) -> str:
    times = {1: "", 2: "twice "}.get(derivatives, f"{derivatives} times ")
    return f"{times}continuously differentiable" if derivatives else "continuous"


def derivative(term: Expr, x: Expr) -> Expr:
    """The derivative wherever the term is smooth. That it is smooth is for the caller to show."""
    if x not in symbols(term):
        return ZERO
    if term == x:
        return ONE
    effort.spend(2 * len(term.args))
    args = term.args
    if term.is_Add:
        return sp.Add(*(derivative(arg, x) for arg in args))
    if term.is_Mul:
        slopes = [derivative(arg, x) for arg in args]
        return sp.Add(*(sp.Mul(*args[:n], d, *args[n + 1 :]) for n, d in enumerate(slopes) if d))
    if term.is_Pow:
        base, power = args
        slope = power * base ** (power - 1) * derivative(base, x)
        return slope + term * log_of(base) * derivative(power, x) if x in symbols(power) else slope
    if isinstance(term, (sp.exp, sp.log, sp.sin, sp.cos)):
        return term.fdiff() * derivative(args[0], x)
    if isinstance(term, KINKS):
        return term / args[0] * derivative(args[0], x)
    if isinstance(term, Maximum):
        first, second = (derivative(arg, x) for arg in args)
        return Cases(args[0] - args[1], second, first, first)
    if isinstance(term, Cases):
        return Cases(args[0], *(derivative(arg, x) for arg in args[1:]))
    if isinstance(term, Apply):
        name, orders, *inputs = args
        raised = (sp.Tuple(*orders[:n], k + 1, *orders[n + 1 :]) for n, k in enumerate(orders))
        return sp.Add(*(Apply(name, r, *inputs) * derivative(u, x) for r, u in zip(raised, inputs)))
    if isinstance(term, Integral):
        (u,), body = term.opened()
        ends = [
            side * substitute(body, {u: end}) * derivative(end, x)
            for end, side in ((u.high, 1), (u.low, -1))
            if not is_infinite(end) and x in symbols(end)
        ]
        inside = derivative(body, x)
        return sp.Add(Integral.over([u], inside) if inside != 0 else ZERO, *ends)
    if isinstance(term, (Total, Product)) and not any(x in symbols(ends) for ends in args[1:]):
        indices, body = term.opened()
        if isinstance(term, Product):
            return term * Total.over(indices, derivative(body, x) / body)
        return Total.over(indices, derivative(body, x))
    raise Undecided(f"there is no rule to differentiate this {type(term).__name__.lower()}")


def regularity(term: Expr, moving: Set[Expr], smooth: bool) -> Iterator[Fact]:
    """Conditions that make a term continuous, or smooth, in the moving symbols.

    Unspecified functions are taken to be as smooth as is needed, which the page then says.
    """
    if term.is_Symbol or symbols(term).isdisjoint(moving):
        return
    effort.spend(1)
    inner = term.args
    if term.is_Pow:
        if not term.exp.is_Integer:
            gentle = term.exp.is_Rational and term.exp > 0 and not smooth
            yield Fact(term.base, ">=" if gentle else ">")
        elif term.exp < 0:
            yield Fact(term.base, "!=")
    elif isinstance(term, sp.log):
        yield Fact(inner[0], ">")
    elif isinstance(term, (*KINKS, Maximum)):
        if smooth:
            yield Fact(inner[0] - sp.Add(*inner[1:]), "!=")
    elif isinstance(term, Cases):
        if not symbols(inner[0]).isdisjoint(moving):
            yield Fact(inner[0], "!=")
    elif isinstance(term, (Total, Product)) and symbols(sp.Tuple(*inner[1:])).isdisjoint(moving):
        inner = (term.opened()[1],)
        if smooth and isinstance(term, Product):  # whose derivative divides by each factor
            yield Fact(inner[0], "!=")
    elif not isinstance(term, (sp.Add, sp.Mul, sp.exp, sp.sin, sp.cos, Apply, Entry)):
        yield NEVER
        return
    for part in inner:
        yield from regularity(part, moving, smooth)


def domain(term: Expr) -> Iterator[Fact]:
    """Conditions under which a term has a value, whichever branch of its cases is taken.

    An array or function has a value everywhere, since it can be extended in keeping with its sign.
    """
    if isinstance(term, sp.log):
        yield Fact(term.args[0], ">")
    elif term.is_Pow and not (term.exp.is_Integer and term.exp > 0):
        is_root = term.exp.is_Rational and term.exp > 0
        yield Fact(term.base, "!=" if is_whole(term.exp) else ">=" if is_root else ">")
    letters, body = term.opened() if isinstance(term, Binder) else ([], None)
    yield from (Fact(extent_of(letter), ">=") for letter in letters)
    for part in (body, *term.args[1:]) if letters else term.args:
        yield from domain(part)


def variation(functional: Expr, function: Expr, point: Expr) -> Expr:
    """δJ/δf at a point, by the Euler–Lagrange formula under each integral that holds f.

    That the integrands are smooth enough for it is for the caller to show.
    """
    masks = {p: sp.Dummy(real=True) for p in parts(functional, Integral) if function in symbols(p)}
    outside = functional.xreplace(masks)
    if function in symbols(outside) or not all(map(is_closed, masks)):
        raise DerivationError("a functional must hold its function only inside plain integrals")
    found = ZERO
    for integral, mask in masks.items():
        (x,), body = integral.opened()
        slots = {c: sp.Dummy(real=True) for c in parts(body, Apply) if c.args[::2] == (function, x)}
        masked, back = body.xreplace(slots), {slot: call for call, slot in slots.items()}
        if function in symbols(sp.Tuple(masked, x.low, x.high)):
            raise DerivationError("the integrand may hold the function only at the point itself")
        for call, slot in slots.items():
            term = derivative(masked, slot).xreplace(back)
            for _ in range(call.args[1][0]):
                term = -derivative(term, x)
            found += derivative(outside, mask) * substitute(term, {x: point})
    return substitute(found, {mask: integral for integral, mask in masks.items()})
