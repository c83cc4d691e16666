"""What the search may try: cases to split into, and true facts to add."""

from collections.abc import Iterator
from itertools import combinations

import sympy as sp
from sympy import Expr

from ...language.building import substitute
from ...language.facts import ALLOWED, OPPOSITE, Fact, range_facts
from ...language.subterms import live_parts, parts, variables_in
from ...language.terms import (
    KINKS,
    Binary,
    Cases,
    Delta,
    Magnitude,
    Term,
    Total,
    Variable,
    name_of,
    order,
    symbols,
    values_of,
)
from .context import Context
from .knowledge import Knowledge
from .shapes import spread, under_binder

MOST_MULTIPLIED = 6  # inequalities whose products are offered, two at a time


def cases_for(known: Knowledge, term: Expr) -> list[Fact] | None:
    """Exhaustive cases that rid a normal form of a kink, delta, binary unknown or listed index."""
    for part in (live := list(live_parts(term, is_normal=True))):
        if isinstance(part, (Magnitude, Cases, Delta)):
            test = part.args[0] - (part.args[1] if isinstance(part, Delta) else 0)
            if isinstance(part, Cases):
                return [Fact(test, r) for r in ("<", "=", ">") if ALLOWED[r] <= known.signs(test)]
            return [Fact(test, r) for r in (("=", "!=") if part.func is Delta else (">=", "<"))]
        if isinstance(part, Variable) and (values := values_of(part)) is not None:
            return [Fact(part - n, "=") for n in values]
    arrays = {part.args[0] for part in parts(term, Term) if name_of(part) is not None}
    for part in live:
        if isinstance(name_of(part), Binary) and part not in arrays:
            return [Fact(part, "="), Fact(part - 1, "=")]
    return None


def open_condition(known: Context) -> Fact | None:
    """The first undecided condition of an earlier chain."""
    for conditions, _ in known.reserve:
        test = next((c for c in conditions if not known.shows(c)), None)
        if test and not known.shows(Fact(test.term, OPPOSITE[test.relation])):
            return test
    return None


def hints_for(known: Knowledge, a: Expr, b: Expr) -> Iterator[Fact]:
    """Truths that the sides show as written, and that multiplying out would hide."""
    found = [fact for term in (a, b, *spread(a), *spread(b)) for fact in known.sign_facts(term)]
    both = sp.Tuple(a, b)
    live = dict.fromkeys(live_parts(both))
    for size in (part for part in live if isinstance(part, KINKS)):
        if (bound := _triangle(size.args[0])) != size:
            found.append(Fact(bound - size, ">="))
    points = sorted({*variables_in(both), *known.particular}, key=order)
    for whole in (part for part in live if isinstance(part, Total)):
        (index, *more), body = whole.opened()
        if not more and known.shows(Fact(body, ">=")):
            within = [point for point in points if known.within(index, point)]
            found += [Fact(whole - substitute(body, {index: v}), ">=") for v in within]
    plain = [f for f in known.facts if f.relation[0] == ">" and not f.over and f.term.is_Add]
    plain += [f for v in variables_in(both) if not v.is_integer for f in range_facts(v)]
    near = [f for f in plain if not symbols(f.term).isdisjoint(symbols(both))][:MOST_MULTIPLIED]
    for f, g in combinations(near, 2):
        found.append(Fact(f.term * g.term, ">" if f.relation == g.relation == ">" else ">="))
    for fact in found:
        if not (term := known.normal(fact.term)).is_Rational:
            yield Fact(term, fact.relation)


def _triangle(term: Expr) -> Expr:
    """A bound on the size of a term, by the triangle inequality."""
    if term.is_Add:
        return sp.Add(*map(_triangle, term.args))
    if term.is_Mul and (split := under_binder(term)):
        return Magnitude(split[0]) * _triangle(split[1])
    if isinstance(term, Total):
        letters, body = term.opened()
        return term.over(letters, Magnitude(body))
    return Magnitude(term)
