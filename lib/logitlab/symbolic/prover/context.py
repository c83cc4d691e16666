"""What is known at a point of a derivation, with the normal forms and signs that follow from it."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from sympy import Expr

from ..language.calculus import regularity
from ..language.facts import ALLOWED, ANY, Fact, Signs, range_facts
from ..language.terms import (
    Apply,
    Cases,
    Delta,
    Magnitude,
    Variable,
    copy_of,
    holds_any,
    is_whole,
    parts,
    substitute,
    symbols,
    variables_in,
)
from .rules import consequences, linear, normal, signs
from .rules.algebra import terms_of
from .rules.consequences import Rule


class Smoothness(dict[str, int]):
    """How many continuous derivatives each unspecified function has been taken to have."""

    def note(self, term: Expr, smooth: bool, least: int = 0) -> None:
        for call in parts(term, Apply):
            name, count = call.args[0].name, int(sum(call.args[1]))
            if count >= least:
                self[name] = max(self.get(name, 0), count, int(smooth))


class Exhausted(Exception):
    """The search has used the effort that it was allowed."""


@dataclass
class Budget:
    """Effort is counted in terms handled, so that a verdict never depends on the machine."""

    allowed: int = 150_000  # to one search
    left: float = math.inf
    most: float = 0  # that any search has used

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Exhausted


DEEPEST = 24  # questions about signs, one inside another


class Context:
    """A set of facts. Adding one gives a new context, so each can remember what it has found."""

    def __init__(self, parent: "Context | None" = None) -> None:
        self.smoothness: Smoothness = parent.smoothness if parent else Smoothness()
        self.budget: Budget = parent.budget if parent else Budget()
        self.facts: tuple[Fact, ...] = ()
        self.rules: tuple[Rule, ...] = ()
        self.reserve: tuple[tuple[tuple[Fact, ...], tuple[Fact, ...]], ...] = ()
        self._branches: dict[Fact, Context] = {}
        self._asking = 0
        self._doubtful: list[Expr] = []
        self._normal: dict[Expr, Expr] = {}
        self._signs: dict[Expr, Signs] = {}
        self._rewriting: set[Expr] = set()
        self.instances: dict[tuple[Expr, bool], list[Fact]] = {}

    def _with(self, facts: Iterable[Fact], rules: tuple[Rule, ...]) -> "Context":
        new = Context(self)
        new.facts, new.rules, new.reserve = tuple(dict.fromkeys(facts)), rules, self.reserve
        return new

    def assume(self, *facts: Fact) -> "Context":
        known = self
        for fact in facts:
            for instance in (
                i
                for part in consequences.split(known, fact.upright())
                for i in consequences.written_out(part)
            ):
                known = known._assume_fully(instance)
        return known

    def provided(self, conditions: Sequence[Fact], facts: Sequence[Fact]) -> "Context":
        """Keep some facts in reserve, for a case in which their conditions hold."""
        new = self._with(self.facts, self.rules)
        new.reserve = (*self.reserve, (tuple(conditions), tuple(facts)))
        return new

    def branch(self, case: Fact) -> "Context":
        if case not in self._branches:
            self._branches[case] = self.assume(case).awakened()
        return self._branches[case]

    def awakened(self) -> "Context":
        ready = [entry for entry in self.reserve if all(map(self.shows, entry[0]))]
        known = self._with(self.facts, self.rules) if ready else self
        known.reserve = tuple(entry for entry in self.reserve if entry not in ready)
        return known.assume(*(fact for _, facts in ready for fact in facts))

    def _assume_fully(self, fact: Fact) -> "Context":
        normal = Fact(self.normal(fact.term), fact.relation, fact.over)
        known = self
        for form in (
            consequences.unlogged(self, normal),
            consequences.logged(self, normal),
            fact,
            consequences.squared(self, fact) or consequences.squared(self, normal),
        ):
            known = known._assume(form) if form else known
        return known

    def _assume(self, fact: Fact) -> "Context":
        term = self.normal(fact.term)
        if term.is_Rational and sp.sign(term) in ALLOWED[fact.relation]:
            return self
        rule = consequences.rule_from(self, fact, term) if fact.relation == "=" else None
        rules = (*self.rules, rule) if rule else self.rules
        known = self._with(
            [*self.facts, *consequences.forms_of(self, Fact(term, fact.relation, fact.over))], rules
        )
        # The new fact may change the normal form of the old ones.
        stale = [
            old
            for old in self.facts
            if holds_any(old.term, Magnitude, Cases)
            or (rule and symbols(rule[0]) - set(rule[2]) <= symbols(old.term))
        ]
        renewed = [Fact(known.normal(old.term), old.relation, old.over) for old in stale]
        forms = [form for new in renewed for form in consequences.forms_of(known, new)]
        known = known._with([*known.facts, *forms], rules) if forms else known
        for old, new in zip(stale, renewed):
            if rule and new.relation == "=" and new.term.is_Add and new.term != old.term:
                known = known._assume_fully(new) if len(known.rules) < 24 else known
        return known

    def rewrite(self, base: Expr) -> Expr:
        """What the equations among the facts turn a base into."""
        for pattern, value, over in self.rules:
            mapping = consequences.match(pattern, base, over)
            if mapping is None or base in self._rewriting or len(self._rewriting) > 8:
                continue
            self._rewriting.add(base)
            try:
                if self.admits(mapping):
                    return self.normal(substitute(value, mapping))
            finally:
                self._rewriting.remove(base)
        return base

    def normal(self, term: Expr) -> Expr:
        if term not in self._normal:
            self._normal[term] = found = normal.normalise(self, term)
            if self._asking and holds_any(found, Magnitude, Cases, Delta):
                self._doubtful.append(term)
            self.budget.spend(len(terms_of(found)))
        return self._normal[term]

    def signs(self, term: Expr) -> Signs:
        """The signs that the term may take: a quick look, where `prove` makes a search."""
        if term.is_Rational:
            return frozenset({(term.p > 0) - (term.p < 0)})
        if term not in self._signs:
            self._find_signs(term)
        return self._signs[term]

    def _find_signs(self, term: Expr) -> None:
        self._asking += 1
        try:
            self._signs[term] = ANY  # what a circular question is told
            self._signs[term] = signs.by_shape(self, term)
            if len(self._signs[term]) > 1 and self._asking < DEEPEST:
                self._signs[term] &= signs.by_algebra(self, term)
        except Exhausted:
            del self._signs[term]
            raise
        finally:
            self._asking -= 1
        # A kink may have been left standing only because its sign was still being worked out.
        while self._doubtful and not self._asking:
            self._normal.pop(doubtful := self._doubtful.pop(), None)
            if doubtful != term and len(self._signs.get(doubtful, ())) > 1:
                del self._signs[doubtful]

    def shows(self, fact: Fact) -> bool:
        return self.signs(fact.term) <= ALLOWED[fact.relation]

    def within(self, letter: Variable, point: Expr) -> bool:
        if letter.is_integer and not is_whole(point):
            return False
        same = isinstance(point, Variable) and (point.low, point.high) == (letter.low, letter.high)
        if same and (letter.closed or not point.closed):
            return True
        return all(map(self.shows, range_facts(letter, point)))

    def admits(self, mapping: Mapping[Variable, Expr]) -> bool:
        """Whether a fact that holds for all values of some letters holds for these."""
        return all(self.within(copy_of(v, mapping), point) for v, point in mapping.items())

    def regular(
        self, term: Expr, moving: Set[Expr], smooth: bool, at: Mapping[Expr, Expr] | None = None
    ) -> bool:
        """Whether the term is continuous, or smooth, in the moving symbols."""
        conditions = regularity(term, moving, smooth)
        found = all(self.shows(Fact(substitute(c.term, at or {}), c.relation)) for c in conditions)
        for call in parts(term, Apply) if found else ():
            if not symbols(call).isdisjoint(moving):
                self.smoothness.note(call, smooth)
        return found

    @cached_property
    def particular(self) -> frozenset[Variable]:
        """The letters that some fact speaks of in particular, and so cannot be generalised."""
        found = {v for fact in self.facts for v in variables_in(fact.term) if v not in fact.over}
        return frozenset(found)

    @cached_property
    def absurd(self) -> bool:
        """Whether the facts are seen to contradict each other."""
        return any(
            self.signs(fact.term).isdisjoint(ALLOWED[fact.relation])
            for fact in self.facts
            if not fact.over
        ) or linear.contradictory(self, [f for f in self.facts if not f.over])
