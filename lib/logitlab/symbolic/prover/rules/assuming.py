"""Adding a fact to a context, in every form that is worth keeping.

The caller must have shown that the fact's term has a value, and that its letters have values.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

import sympy as sp

from ... import effort
from ...language.facts import ALLOWED, Fact
from ...language.subterms import holds_any
from ...language.terms import Cases, Magnitude, symbols
from . import consequences
from .context import Context
from .knowledge import Equation

MOST_EQUATIONS = 24  # past which old equations are not solved again


def assume(known: Context, *facts: Fact) -> Context:
    for fact in facts:
        for part in consequences.split(known, fact.upright()):
            for instance in consequences.written_out(part):
                known = _in_every_form(known, instance)
    return known


def provided(known: Context, conditions: Sequence[Fact], facts: Sequence[Fact]) -> Context:
    """Keep some facts in reserve, for a case in which their conditions hold."""
    reserve = (*known.reserve, (tuple(conditions), tuple(facts)))
    return Context(known.smoothness, known.facts, known.equations, reserve)


def awakened(known: Context) -> Context:
    """Take up the facts in reserve whose conditions are now shown."""
    ready = [entry for entry in known.reserve if all(map(known.shows, entry[0]))]
    if not ready:
        return known
    waiting = [entry for entry in known.reserve if entry not in ready]
    known = Context(known.smoothness, known.facts, known.equations, waiting)
    return assume(known, *(fact for _, facts in ready for fact in facts))


def branch(known: Context, case: Fact) -> Context:
    if case not in known.branches:
        known.branches[case] = awakened(assume(known, case))
    return known.branches[case]


def _in_every_form(known: Context, fact: Fact) -> Context:
    normal = Fact(known.normal(fact.term), fact.relation, fact.over)
    forms = (
        consequences.unlogged(known, normal),
        consequences.logged(known, normal),
        fact,
        consequences.squared(known, fact) or consequences.squared(known, normal),
    )
    return reduce(_in_one_form, filter(None, forms), known)


def _in_one_form(before: Context, fact: Fact) -> Context:
    term = before.normal(fact.term)
    if term.is_Rational and sp.sign(term) in ALLOWED[fact.relation]:
        return before
    solved = consequences.solved(before, fact, term) if fact.relation == "=" else None
    forms = consequences.forms_of(before, Fact(term, fact.relation, fact.over))
    known = _with(before, forms, [solved] if solved else [])

    def is_stale(old: Fact) -> bool:
        """Whether the new fact may change the normal form of an old one."""
        is_rewritten = solved is not None and symbols(solved[0]) - {*solved[2]} <= symbols(old.term)
        return is_rewritten or holds_any(old.term, Magnitude, Cases)

    stale = list(filter(is_stale, before.facts))
    renewed = [Fact(known.normal(old.term), old.relation, old.over) for old in stale]
    if forms := [form for new in renewed for form in consequences.forms_of(known, new)]:
        known = _with(known, forms, [])
    for old, new in zip(stale, renewed) if solved else ():
        is_changed_equation = new.relation == "=" and new.term.is_Add and new.term != old.term
        if is_changed_equation and len(known.equations) < MOST_EQUATIONS:
            known = _in_every_form(known, new)
    return known


def _with(known: Context, facts: Iterable[Fact], equations: Iterable[Equation]) -> Context:
    effort.spend(len(known.facts))
    facts, equations = (*known.facts, *facts), (*known.equations, *equations)
    return Context(known.smoothness, facts, equations, known.reserve)
