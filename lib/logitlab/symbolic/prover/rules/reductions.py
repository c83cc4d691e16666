"""Rules that reduce a goal to simpler goals. Each answers True only if those are proved.

A goal says that `a relation b` wherever the facts hold. Its relation is =, >= or >, and both its
sides have values there; each rule keeps that so for the goals that it makes. The function `prove`
is the search, which may give up but never says True of its own accord.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp
from sympy import Expr

from ...language.building import substitute
from ...language.calculus import derivative
from ...language.facts import ALLOWED, NEGATIVE, NOT_NEGATIVE, OPPOSITE, POSITIVE, Fact
from ...language.subterms import holds_any, live_parts, variables_in
from ...language.terms import (
    ONE,
    ZERO,
    Apply,
    Binary,
    Cases,
    Delta,
    Magnitude,
    Maximum,
    Product,
    Term,
    Total,
    Variable,
    extent_of,
    is_infinite,
    order,
    symbols,
    values_of,
    variable,
)
from . import linear
from .algebra import cleared, is_zero, multiply, powers, terms_of
from .assuming import assume, branch
from .context import Context
from .hints import cases_for, hints_for, open_condition
from .shapes import ends_of, gathered, likeness, spread, under_binder, unshared
from .signs import of_factors

MOST_PAIRS = 6
LIKELY_PARTNERS = 2  # that are tried for a part, when no sign singles one out
MOST_TERMS_FOR_A_SIGN = 3  # an equation this short is also tried as two inequalities
MOST_MOVING_NAMES = 2


@dataclass(frozen=True)
class Goal:
    known: Context
    a: Expr
    relation: str
    b: Expr = ZERO

    @property
    def weak(self) -> str:
        return ">=" if self.relation == ">" else self.relation

    def to(self, a: Expr, b: Expr = ZERO, relation: str | None = None) -> "Goal":
        """Another goal under the same facts, by default with the same relation."""
        return Goal(self.known, a, relation or self.relation, b)


Prove = Callable[[Goal], bool]


def at_sight(goal: Goal) -> bool:
    """The difference of the sides has the normal form 0, or only the signs that are wanted."""
    gap = goal.a - goal.b
    if gap.is_Rational:
        return goal.known.shows(Fact(gap, goal.relation)) or goal.known.absurd
    if goal.relation == "=":
        return is_zero(goal.known.normal(gap))
    return goal.known.shows(Fact(gap, goal.relation))


def for_each_value(goal: Goal) -> list[Goal] | None:
    """One goal for each value of a short index, which no fact and no other range speaks of."""
    letters = variables_in(goal.a - goal.b)
    in_ranges = symbols(sp.Tuple(*(end for v in letters for end in (v.low, v.high))))
    for index in letters:
        values = values_of(index)
        if values is not None and index not in goal.known.particular | in_ranges:
            return [goal.to(*(substitute(x, {index: n}) for x in (goal.a, goal.b))) for n in values]
    return None


def by_combination(goal: Goal) -> bool:
    """The goal is a combination of the facts, perhaps once factors of known sign are cleared."""
    known, relation = goal.known, goal.relation
    gap = known.normal(goal.a - goal.b)
    if relation != "=" or any(fact.relation == "=" for fact in known.facts):
        hints = [] if relation == "=" else list(hints_for(known, goal.a, goal.b))
        if linear.follows(known, gap, relation, hints):
            return True
        top, outside = cleared(gap)
        signs = of_factors(known, ONE, outside)
        if outside and (relation == "=" or signs in (POSITIVE, NEGATIVE)):
            turned = multiply([-ONE if signs == NEGATIVE else ONE, top])
            if linear.follows(known, turned, relation, hints):
                return True
    is_short = len(terms_of(gap)) <= MOST_TERMS_FOR_A_SIGN
    return relation == "=" and bool(known.facts) and is_short and known.signs(gap) <= {0}


def by_contradiction(goal: Goal) -> bool:
    """The denial of the goal contradicts the facts."""
    return assume(goal.known, Fact(goal.a - goal.b, OPPOSITE[goal.relation])).absurd


def by_likeness(goal: Goal, prove: Prove) -> bool:
    """The sides have the same shape, and the relation holds between the parts that differ."""
    a, b = goal.a, goal.b
    if a.is_Add or b.is_Add:
        ours, theirs = unshared(sp.Add.make_args(a), sp.Add.make_args(b))
        if len(ours) < len(sp.Add.make_args(a)) and 1 in (len(ours), len(theirs)):
            return prove(goal.to(sp.Add(*ours), sp.Add(*theirs)))
        return _in_pairs(goal, ours, theirs, prove)
    if a.is_Mul or b.is_Mul:
        return _by_factors(goal, prove)
    if a.func is not b.func or not a.args:
        return False
    if isinstance(a, Product):
        return ends_of(a) == ends_of(b) and _factor_by_factor(goal, prove)
    return _by_arguments(goal, prove) if goal.relation == "=" else _by_increase(goal, prove)


def _factor_by_factor(goal: Goal, prove: Prove) -> bool:
    """Products over one range: ≥ needs the smaller factors to be ≥ 0, and > is not attempted."""
    ((i,), x), ((j,), y) = goal.a.opened(), goal.b.opened()
    y = substitute(y, {j: i})
    is_signed = goal.relation == "=" or (goal.relation == ">=" and prove(goal.to(y)))
    return is_signed and prove(goal.to(x, y))


def _by_arguments(goal: Goal, prove: Prove) -> bool:
    """One function has equal values at equal arguments."""
    ours, theirs = goal.a.args, goal.b.args
    if isinstance(goal.a, Apply):  # whose name and orders of derivatives come first
        if ours[:2] != theirs[:2]:
            return False
    elif not isinstance(goal.a, (sp.Pow, sp.Function, Magnitude, Maximum)):
        return False
    return all(x == y or prove(goal.to(x, y)) for x, y in zip(ours, theirs))


def _by_increase(goal: Goal, prove: Prove) -> bool:
    """exp, log, max and odd powers keep order. Other powers keep or turn it from 0 upwards."""
    a, b = goal.a, goal.b
    if isinstance(a, (sp.exp, sp.log, Maximum)):
        return all(prove(goal.to(x, y)) for x, y in zip(a.args, b.args))
    if not (a.is_Pow and a.exp == b.exp and a.exp.is_Rational):
        return False
    high, low = (a.base, b.base) if a.exp > 0 else (b.base, a.base)
    is_signed = (a.exp > 0 and a.exp.is_odd) or prove(goal.to(low, ZERO, ">="))
    return is_signed and prove(goal.to(high, low))


def _by_factors(goal: Goal, prove: Prove) -> bool:
    """Cancel a shared factor of known sign; or compare factors, if the smaller are all signed."""
    ours, theirs = unshared(sp.Mul.make_args(goal.a), sp.Mul.make_args(goal.b))
    shared = sp.Mul(*(f for f in sp.Mul.make_args(goal.a) if f not in ours))
    known, relation = goal.known, goal.relation
    if shared is not ONE:
        signs, x, y = known.signs(shared), sp.Mul(*ours), sp.Mul(*theirs)
        if relation == "=" or signs <= ALLOWED[relation]:
            return prove(goal.to(x, y))
        return {-sign for sign in signs} <= ALLOWED[relation] and prove(goal.to(y, x))
    is_signed = relation == "=" or all(known.shows(Fact(f, relation)) for f in theirs)
    return is_signed and _in_pairs(goal, ours, theirs, prove)


def _in_pairs(goal: Goal, ours: list[Expr], theirs: list[Expr], prove: Prove) -> bool:
    """Each part has a partner of its own, and for > one pair is strict."""
    if len(ours) != len(theirs) or not 1 < len(ours) <= MOST_PAIRS:
        return False
    theirs, pairs = list(theirs), []
    for x in ours:
        likely = sorted(theirs, key=partial(likeness, x), reverse=True)
        evident = [y for y in likely if goal.known.shows(Fact(x - y, goal.weak))]
        tried = evident or likely[:LIKELY_PARTNERS]
        partner = next((y for y in tried if prove(goal.to(x, y, goal.weak))), None)
        if partner is None:
            return False
        theirs.remove(partner)
        pairs.append((x, partner))
    return goal.relation != ">" or any(prove(goal.to(x, y)) for x, y in pairs)


def termwise(goal: Goal, prove: Prove) -> bool:
    """Put both sides under one sum or integral, and compare what is inside."""
    gap = goal.known.normal(goal.a - goal.b)
    if goal.relation == "=":
        has_cases = holds_any(gap, Binary, Magnitude, Cases, Delta)
        return (has_cases and _inside(goal.to(gap), prove)) or _inside(goal, prove)
    return _inside(goal, prove) or (gap != goal.a - goal.b and _inside(goal.to(gap), prove))


def _inside(goal: Goal, prove: Prove) -> bool:
    """For >, the range must not be empty. What stands outside is compared apart, or is shared out
    over a range that is finite and not empty."""
    found = [under_binder(term) for side in (goal.a, goal.b) for term in spread(side)]
    for kind, ends in dict.fromkeys((f[1].func, e) for f in found if f for e in ends_of(f[1])):
        letter = variable(*ends, whole=kind.whole)
        (x, x_rest), (y, y_rest) = (gathered(side, kind, ends, letter) for side in (goal.a, goal.b))
        is_filled, is_strict = goal.known.is_filled(letter), goal.relation == ">"
        if (is_filled or not is_strict) and prove(goal.to(x_rest, y_rest, goal.weak)):
            if prove(goal.to(x, y)):
                return True
            if is_strict and kind is Total and _strict_once(goal.to(x, y), letter, prove):
                return True
        if is_filled and x_rest != y_rest and not any(map(is_infinite, ends)):
            extent = extent_of(letter)
            if prove(goal.to(x + x_rest / extent, y + y_rest / extent)):
                return True
    return False


def _strict_once(goal: Goal, index: Variable, prove: Prove) -> bool:
    """≥ at every index, and > at one that the facts speak of."""
    points = [v for v in sorted(goal.known.particular, key=order) if goal.known.within(index, v)]
    there = (goal.to(*(substitute(side, {index: v}) for side in (goal.a, goal.b))) for v in points)
    return prove(goal.to(goal.a, goal.b, ">=")) and any(map(prove, there))


def exhaustive_cases(goal: Goal, prove: Prove) -> list[Fact]:
    """Cases of which one must hold, or none if no split looks useful."""
    known, gap = goal.known, goal.a - goal.b
    if (cases := cases_for(known, known.normal(gap))) is not None:
        return cases
    if goal.relation == ">" and prove(goal.to(goal.a, goal.b, ">=")):
        # Only strictness is missing: try apart the case in which a factor vanishes.
        for factor in (f for part in live_parts(gap) if part.is_Mul for f in part.args):
            if known.signs(factor) == NOT_NEGATIVE:
                return [Fact(factor, "="), Fact(factor, ">")]
    test = open_condition(known)
    return [test, Fact(test.term, OPPOSITE[test.relation])] if test else []


def in_every_case(goal: Goal, cases: Sequence[Fact], prove: Prove) -> bool:
    """The cases must come from `exhaustive_cases`. In each, the goal holds or the facts do not."""
    branches = (branch(goal.known, case) for case in cases)
    return bool(cases) and all(b.absurd or prove(replace(goal, known=b)) for b in branches)


def by_squares(goal: Goal, prove: Prove) -> bool:
    """Compare squares, to be rid of a root. The larger side must be ≥ 0, and for = both."""
    factors = (pair for side in (goal.a, goal.b) for pair in powers(side)[1].items())
    if not any(power.q == 2 and base.func is not sp.exp for base, power in factors):
        return False
    for high, low in ((goal.a, goal.b), (-goal.b, -goal.a)):
        signed = (high, low) if goal.relation == "=" else (high,)
        if all(goal.known.shows(Fact(side, ">=")) for side in signed):
            return prove(goal.to(high**2, low**2))
    return False


def by_slope(goal: Goal, prove: Prove) -> bool:
    """It holds at 0, at 1 or where two names agree, and the gap only grows away from there."""
    gap = goal.a - goal.b
    gap = goal.known.normal(gap) if holds_any(gap, Term) else gap
    names = sorted((s for s in symbols(gap) if not s.is_integer), key=order)
    is_curved = holds_any(gap, sp.exp, sp.log, sp.sin, sp.cos) and not holds_any(gap, Term)
    if goal.relation == "=" or not is_curved or len(names) > MOST_MOVING_NAMES:
        return False
    anchors = ((x, anchor) for x in names for anchor in (ZERO, ONE, *names) if anchor != x)
    return any(_grows(goal.to(gap), x, anchor, prove) for x, anchor in anchors)


def _grows(goal: Goal, x: Expr, anchor: Expr, prove: Prove) -> bool:
    """The mean value theorem. The gap must be smooth from the anchor to x, ends included."""
    known, gap, slopes = goal.known, goal.a, []
    for side in sorted(known.signs(x - anchor) - {0}):
        there = assume(known, Fact(side * (x - anchor), ">"))
        ends = (anchor, x) if side > 0 else (x, anchor)
        t = variable(*ends, closed=True)
        if not there.regular(substitute(gap, {x: t}), {t}, smooth=True):
            return False
        t = variable(*ends)
        slopes.append((there, side * derivative(substitute(gap, {x: t}), t)))
    if not slopes or not known.shows(Fact(start := substitute(gap, {x: anchor}), ">=")):
        return False
    must_rise = goal.relation == ">" and not known.shows(Fact(start, ">"))
    if must_rise and 0 in known.signs(x - anchor):
        return False
    return all(prove(Goal(there, slope, ">" if must_rise else ">=")) for there, slope in slopes)
