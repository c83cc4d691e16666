"""Looking inside a term."""

from collections.abc import Iterator
from typing import Any

from sympy import Expr

from .. import effort
from .terms import Binder, Cases, Variable, height, order, symbols


def variables_in(*terms: Expr) -> list[Variable]:
    found = {s for term in terms for s in symbols(term) if isinstance(s, Variable)}
    return sorted(found, key=order)


@effort.remembered
def is_closed(term: Expr) -> bool:
    """Whether a part of a larger term has a meaning by itself, with no name bound outside it."""
    inside = {b[0] for part in parts_of(term) if isinstance(part, Binder) for b in part.args[1:]}
    return all(s in inside for s in symbols(term) if height(s))


@effort.remembered
def parts_of(term: Expr) -> tuple[Expr, ...]:
    """Every subterm once, the innermost first."""
    return tuple(dict.fromkeys([*(p for arg in term.args for p in parts_of(arg)), term]))


@effort.remembered
def looked_into(binder: Binder) -> tuple[list[Variable], Expr]:
    """`opened`, but always with the same letters, so that what is found out can be remembered.

    The letters may be asked about, but no answer and no fact may keep one.
    """
    return binder.opened()


def parts(term: Expr, *kinds: type) -> Iterator[Any]:
    return (part for part in parts_of(term) if isinstance(part, kinds))


def live_parts(term: Expr, is_normal: bool = False) -> Iterator[Expr]:
    """The parts that are defined wherever the whole is, the innermost first.

    A range may be empty, so only in a normal form is a part of its body known to have a value.
    """
    inside = () if isinstance(term, Binder) and not is_normal else term.args
    for arg in inside[:1] if isinstance(term, Cases) else inside:
        yield from live_parts(arg, is_normal)
    if is_closed(term):
        yield term


def holds_any(term: Expr, *kinds: type) -> bool:
    return next(parts(term, *kinds), None) is not None
