"""The questions that a rule may ask about what is known. `context.Context` answers them.

Every answer is about the points at which the facts hold and the term has a value. So a rule may
ask only about terms that are known to have one, such as the live parts of the step in hand.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from functools import cached_property

from sympy import Expr

from ...language.building import copy_of, substitute
from ...language.calculus import Smoothness, regularity
from ...language.facts import ALLOWED, POSITIVE, Fact, Signs, range_facts
from ...language.subterms import variables_in
from ...language.terms import Variable, extent_of, is_whole

Equation = tuple[Expr, Expr, tuple[Variable, ...]]  # a base equals a value, for all these letters


class Knowledge(ABC):
    def __init__(
        self, smoothness: Smoothness, facts: Iterable[Fact] = (), equations: Iterable[Equation] = ()
    ) -> None:
        self.smoothness = smoothness
        self.facts = tuple(dict.fromkeys(facts))  # no letter in a fact's `over` has an empty range
        self.equations = tuple(equations)
        self.instances: dict[tuple[Expr, bool, bool], list[Fact]] = {}  # kept by `instances_at`

    @abstractmethod
    def normal(self, term: Expr) -> Expr:
        """An equal term in normal form. Raises Undecided if it has none."""

    @abstractmethod
    def signs(self, term: Expr) -> Signs:
        """The signs that the term may take: a quick look, where `prove` makes a search."""

    @abstractmethod
    def rewrite(self, base: Expr) -> Expr:
        """What the equations among the facts turn a base into."""

    def shows(self, fact: Fact) -> bool:
        return self.signs(fact.term) <= ALLOWED[fact.relation]

    def sign_facts(self, term: Expr) -> list[Fact]:
        signs = self.signs(term)
        return [Fact(s * term, ">=" if 0 in signs else ">") for s in (1, -1) if -s not in signs]

    def is_filled(self, letter: Variable) -> bool:
        """Whether an index is shown to have a value, or an interval to have some length."""
        return self.signs(extent_of(letter)) <= POSITIVE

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
        """Whether the term is continuous, or smooth, in the moving symbols.

        Its unspecified functions are from then on taken to be so, which the verdict states.
        """
        conditions = regularity(term, moving, smooth)
        found = all(self.shows(Fact(substitute(c.term, at or {}), c.relation)) for c in conditions)
        if found:
            self.smoothness.note_moved(term, moving, least=int(smooth))
        return found

    @cached_property
    def particular(self) -> frozenset[Variable]:
        """The letters that some fact speaks of in particular, and so cannot be generalised."""
        found = {v for fact in self.facts for v in variables_in(fact.term) if v not in fact.over}
        return frozenset(found)
