"""A set of facts that remembers the normal forms and signs which it has worked out."""

from collections.abc import Iterable
from functools import cached_property

from sympy import Expr

from ... import effort
from ...errors import Exhausted
from ...language.building import substitute
from ...language.calculus import Smoothness
from ...language.facts import ALLOWED, ANY, Fact, Signs
from ...language.subterms import holds_any
from ...language.terms import Cases, Delta, Magnitude
from . import consequences, linear, normal, signs
from .algebra import terms_of
from .knowledge import Equation, Knowledge

DEEPEST_QUESTION = 24  # questions about signs, one inside another
DEEPEST_REWRITING = 8
Reserve = tuple[tuple[Fact, ...], tuple[Fact, ...]]  # some conditions, and what holds if they do


class Context(Knowledge):
    """The facts never change. `assuming` makes a new context for a new fact."""

    def __init__(
        self,
        smoothness: Smoothness,
        facts: Iterable[Fact] = (),
        equations: Iterable[Equation] = (),
        reserve: Iterable[Reserve] = (),
    ) -> None:
        super().__init__(smoothness, facts, equations)
        self.reserve = tuple(reserve)
        self.branches: dict[Fact, Context] = {}  # kept here by `assuming.branch`
        self._normal: dict[Expr, Expr] = {}
        self._signs: dict[Expr, Signs] = {}
        self._asking = 0  # how many questions about signs are open
        self._doubtful: list[Expr] = []  # normal forms found while one was
        self._rewriting: set[Expr] = set()

    def rewrite(self, base: Expr) -> Expr:
        for pattern, value, over in self.equations:
            mapping = consequences.match(pattern, base, over)
            busy = base in self._rewriting or len(self._rewriting) > DEEPEST_REWRITING
            if mapping is None or busy:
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
            effort.spend(len(terms_of(found)))
        return self._normal[term]

    def signs(self, term: Expr) -> Signs:
        if term.is_Rational:
            return frozenset({(term.p > 0) - (term.p < 0)})
        if term not in self._signs:
            self._find_signs(term)
        return self._signs[term]

    def _find_signs(self, term: Expr) -> None:
        effort.spend(1)
        self._asking += 1
        try:
            self._signs[term] = ANY  # what a circular question is told
            self._signs[term] = signs.by_shape(self, term)
            if len(self._signs[term]) > 1 and self._asking < DEEPEST_QUESTION:
                self._signs[term] &= signs.by_algebra(self, term, self._signs[term])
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

    @cached_property
    def absurd(self) -> bool:
        """Whether the facts are seen to contradict each other."""
        plain = [fact for fact in self.facts if not fact.over]
        denied = (self.signs(fact.term).isdisjoint(ALLOWED[fact.relation]) for fact in plain)
        return any(denied) or linear.contradictory(self, plain)
