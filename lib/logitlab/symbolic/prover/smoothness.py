"""What follows from taking unspecified functions to be smooth, and whether they can be."""

from collections.abc import Iterable, Iterator, Mapping

import sympy as sp

from ..language.building import substitute
from ..language.calculus import derivative, how_smooth, regularity
from ..language.facts import ALLOWED, Fact
from ..language.functions import Formula
from ..language.subterms import parts
from ..language.terms import Apply, Unsettled, Variable, is_infinite, order_of, symbols, variable
from .rules.context import Context

MOST_DERIVATIVES = 3  # of a hypothesis


def slopes_of(known: Context, fact: Fact) -> Iterator[Fact]:
    """An equation that holds along an interval may be differentiated along it.

    The interval must have length, and no more smoothness is used than has been taken already.
    """
    for x in fact.over if fact.relation == "=" else ():
        term, taken = fact.term, known.smoothness
        if any(x in symbols(c) and c.args[0].name not in taken for c in parts(term, Apply)):
            continue  # the function may jump, even if no slope shows its derivative
        for _ in range(0 if x.is_integer or not known.is_filled(x) else MOST_DERIVATIVES):
            if not all(map(known.shows, regularity(term, {x}, smooth=True))):
                break
            term = derivative(term, x)
            calls = list(parts(term, Apply))
            if not calls or any(order_of(c) > taken.get(c.args[0].name, 0) for c in calls):
                break
            yield Fact(term, "=", fact.over)


def conflict(known: Context, supposed: Iterable[Fact], example: Mapping[str, Formula]) -> str:
    """The name of a function that is taken to be smoother than its hypotheses or example allow.

    Smoothness is taken everywhere, so a hypothesis on an open interval must hold at its ends too.
    """
    for name, count in known.smoothness.items():
        if formula := example.get(name):
            conditions = regularity(formula.body, set(formula.parameters), smooth=count > 0)
            if not all(map(known.shows, conditions)):
                return name
        for fact in supposed:
            calls = [call for call in parts(fact.term, Apply) if call.args[0].name == name]
            points = (x for x in fact.over if not x.is_integer and x in symbols(sp.Tuple(*calls)))
            if not all(_extends(known, fact, x, smooth=count > 0) for x in points):
                return name
    return ""


def _extends(known: Context, fact: Fact, x: Variable, smooth: bool) -> bool:
    if isinstance(fact.term, Unsettled):
        return True
    point = variable(x.low, x.high, closed=True)
    term = substitute(fact.term, {x: point})
    if not all(map(known.shows, regularity(term, {point}, smooth and fact.relation == "="))):
        return False
    at_ends = (substitute(term, {point: end}) for end in (x.low, x.high) if not is_infinite(end))
    return all(known.signs(value) & (ALLOWED[fact.relation] | {0}) for value in at_ends)


def in_words(name: str, count: int) -> str:
    return f"`{name.rstrip('_')}` to be {how_smooth(count)}"
