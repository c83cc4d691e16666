"""The search for a proof: which rule to try next, and when to give up.

A mistake here can lose a proof but cannot make one, for every True comes from `rules.reductions`.
"""

from contextlib import suppress
from functools import partial

from sympy import Expr

from .. import effort
from ..errors import Undecided
from ..language.facts import MIRROR, Fact
from ..language.terms import ZERO
from .rules import reductions
from .rules.context import Context
from .rules.reductions import Goal, Prove

MOST_SUBGOALS = 80
COST_OF_A_SUBGOAL = 20
DEPTHS = (1, 2, 4, 8)  # a short proof is found before effort goes down a false trail
MOST_SLOPES = 2  # arguments from a slope, one inside another


def prove(known: Context, left: Expr, relation: str, right: Expr = ZERO) -> bool:
    """Whether `left relation right` is shown to follow. Both sides must be known to have values.

    Raises Exhausted if the effort runs out first.
    """
    goal, search = Goal(known, left, relation, right), Search()
    with effort.allowing(effort.FOR_A_SEARCH):
        for depth in DEPTHS:
            search.cut_short = False
            if search.prove(goal, depth):
                return True
            if not search.cut_short:
                break
        with suppress(Undecided):
            return relation != "=" and reductions.by_contradiction(goal)
    return False


class Search:
    def __init__(self) -> None:
        self.subgoals = 0
        self.cut_short = False  # whether a deeper search would have more to try
        self.splits: list[Fact] = []  # the first case of each split that is under way
        self.not_combinations: set[Goal] = set()

    def prove(self, goal: Goal, depth: int, slopes: int = 0) -> bool:
        again = partial(self.prove, depth=depth, slopes=slopes)
        if goal.relation[0] == "<":
            return again(goal.to(goal.b, goal.a, MIRROR[goal.relation]))
        if (goals := reductions.for_each_value(goal)) is not None:
            return all(map(again, goals))
        with suppress(Undecided):
            if reductions.at_sight(goal):
                return True
            if (goal.a - goal.b).is_Rational:
                return False
            if goal.relation == "!=":
                return any(again(goal.to(goal.a, goal.b, either)) for either in "><")
            self.subgoals += 1
            effort.spend(COST_OF_A_SUBGOAL)
            return self.subgoals <= MOST_SUBGOALS and (
                self._combine(goal) or self._reduce(goal, depth, slopes) or self._split(goal, again)
            )
        return False

    def _combine(self, goal: Goal) -> bool:
        if goal not in self.not_combinations and reductions.by_combination(goal):
            return True
        self.not_combinations.add(goal)
        return False

    def _reduce(self, goal: Goal, depth: int, slopes: int) -> bool:
        if depth == 0:
            self.cut_short = True
            return False
        deeper = partial(self.prove, depth=depth - 1, slopes=slopes)
        rules = (reductions.termwise, reductions.by_likeness, reductions.by_squares)
        if any(rule(goal, deeper) for rule in rules):
            return True
        steeper = partial(deeper, slopes=slopes + 1)
        return slopes < MOST_SLOPES and reductions.by_slope(goal, steeper)

    def _split(self, goal: Goal, again: Prove) -> bool:
        cases = reductions.exhaustive_cases(goal, again)
        if not cases or cases[0] in self.splits:
            return False
        self.splits.append(cases[0])
        try:
            return reductions.in_every_case(goal, cases, again)
        finally:
            self.splits.pop()
