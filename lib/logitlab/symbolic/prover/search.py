"""The search for a proof of one step. Its effort is counted, never timed."""

import math
from functools import partial

import sympy as sp
from sympy import Expr

from ..errors import Undecided
from ..language.calculus import derivative
from ..language.facts import ALLOWED, MIRROR, OPPOSITE, Fact
from ..language.terms import (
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
    holds_any,
    is_infinite,
    live_parts,
    order,
    substitute,
    symbols,
    values_of,
    variable,
    variables_in,
)
from .context import Context, Exhausted
from .rules import linear
from .rules.algebra import cleared, is_zero, multiply, powers, terms_of
from .rules.hints import cases_for, hints_for, open_condition
from .rules.shapes import ends_of, gathered, likeness, spread, under_binder, unshared
from .rules.signs import power_signs, product_signs

SUBGOALS, COST_OF_SUBGOAL, DEPTHS = 80, 100, (1, 2, 4, 8)


def prove(known: Context, left: Expr, relation: str, right: Expr = ZERO) -> bool:
    """Whether `left relation right` is shown to follow. Both sides must be known to be defined."""
    budget = known.budget
    budget.left = budget.allowed
    try:
        return _prove(known, left, relation, right)
    except Exhausted:
        return False
    finally:
        budget.most, budget.left = max(budget.most, budget.allowed - budget.left), math.inf


def _prove(known: Context, left: Expr, relation: str, right: Expr) -> bool:
    search = Search()
    for search.depth in DEPTHS:  # a short proof is found before effort goes down a false trail
        search.cut_short = False
        if search.prove(known, left, relation, right):
            return True
        if not search.cut_short:
            break
    return relation != "=" and _by_contradiction(known, Fact(left - right, OPPOSITE[relation]))


def _by_contradiction(known: Context, denial: Fact) -> bool:
    try:
        return known.assume(denial).absurd
    except Undecided:
        return False


class Search:
    def __init__(self) -> None:
        self.left = SUBGOALS
        self.slopes = self.depth = 0
        self.cut_short = False
        self.splits: list[Fact] = []
        self.combined: set[tuple[Context, Expr, str, Expr]] = set()

    def prove(self, known: Context, a: Expr, relation: str, b: Expr = ZERO) -> bool:
        if relation[0] == "<":
            return self.prove(known, b, MIRROR[relation], a)
        gap = a - b
        if gap.is_Rational:
            return known.shows(Fact(gap, relation)) or known.absurd
        for index in variables_in(gap):
            if (values := values_of(index)) is not None and _is_free(known, index, gap):
                sides = ([substitute(side, {index: n}) for side in (a, b)] for n in values)
                return all(self.prove(known, x, relation, y) for x, y in sides)
        try:
            if is_zero(known.normal(gap)) if relation == "=" else known.shows(Fact(gap, relation)):
                return True
            if relation == "!=":
                return self.prove(known, a, ">", b) or self.prove(known, b, ">", a)
            self.left -= 1
            known.budget.spend(COST_OF_SUBGOAL)
            return self.left >= 0 and self.search(known, a, relation, b)
        except Undecided:
            return False

    def search(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        if (known, a, relation, b) not in self.combined:
            if self.combine(known, a, relation, b):
                return True
            self.combined.add((known, a, relation, b))
        if self.depth == 0:
            self.cut_short = True
        else:
            self.depth -= 1
            try:
                methods = (self.termwise, self.alike, self.by_squares, self.by_slope)
                if any(method(known, a, relation, b) for method in methods):
                    return True
            finally:
                self.depth += 1
        return self.by_cases(known, a, relation, b)

    def combine(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        """The step is a combination of the facts, with or without its denominators."""
        gap = known.normal(a - b)
        if relation == "=" and not any(fact.relation == "=" for fact in known.facts):
            return bool(known.facts) and len(terms_of(gap)) < 4 and known.signs(gap) <= {0}
        hints = [] if relation == "=" else list(hints_for(known, a, b))
        if linear.follows(known, gap, relation, hints):
            return True
        top, outside = cleared(gap)
        signs = product_signs(power_signs(known.signs(base), p) for base, p in outside.items())
        if outside and (relation == "=" or signs in ({1}, {-1})):
            flipped = multiply([sp.Integer(max(signs, default=1) or 1), top])
            if linear.follows(known, flipped, relation, hints):
                return True
        return relation == "=" and len(terms_of(gap)) < 4 and known.signs(gap) <= {0}

    def alike(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        """The sides have the same shape, and the relation holds between the parts that differ."""
        if a.is_Add or b.is_Add:
            ours, theirs = unshared(sp.Add.make_args(a), sp.Add.make_args(b))
            if len(ours) < len(sp.Add.make_args(a)) and 1 in (len(ours), len(theirs)):
                return self.prove(known, sp.Add(*ours), relation, sp.Add(*theirs))
            return self.in_pairs(known, ours, relation, theirs)
        if a.is_Mul or b.is_Mul:
            return self.factors(known, a, relation, b)
        if a.func is not b.func or not a.args:
            return False
        if isinstance(a, Product) and ends_of(a) == ends_of(b):
            (i,), x = a.opened()
            (j,), y = b.opened()
            y = substitute(y, {j: i})
            signed = relation == "=" or relation == ">=" and self.prove(known, y, ">=")
            return signed and self.prove(known, x, relation, y)
        if relation == "=":
            plain = a.is_Pow or isinstance(a, (sp.Function, Apply, Magnitude, Maximum))
            return (
                plain
                and all(
                    x == y or not isinstance(x, sp.Tuple) and self.prove(known, x, "=", y)
                    for x, y in zip(a.args[isinstance(a, Apply) :], b.args[isinstance(a, Apply) :])
                )
                and (not isinstance(a, Apply) or a.args[0] == b.args[0])
            )
        if isinstance(a, (sp.exp, sp.log)):
            return self.prove(known, a.args[0], relation, b.args[0])
        if isinstance(a, Maximum):
            return all(self.prove(known, x, relation, y) for x, y in zip(a.args, b.args))
        if a.is_Pow and a.exp == b.exp and a.exp.is_Rational:
            high, low = (a.base, b.base) if a.exp > 0 else (b.base, a.base)
            signed = a.exp > 0 and a.exp.is_odd or self.prove(known, low, ">=")
            return signed and self.prove(known, high, relation, low)
        return False

    def factors(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        ours, theirs = unshared(sp.Mul.make_args(a), sp.Mul.make_args(b))
        shared = sp.Mul(*(f for f in sp.Mul.make_args(a) if f not in ours))
        if shared is not ONE:
            signs = known.signs(shared)
            x, y = sp.Mul(*ours), sp.Mul(*theirs)
            if relation == "=" or signs <= ALLOWED[relation]:
                return self.prove(known, x, relation, y)
            return {-s for s in signs} <= ALLOWED[relation] and self.prove(known, y, relation, x)
        if relation != "=" and not all(known.shows(Fact(f, relation)) for f in theirs):
            return False
        return self.in_pairs(known, ours, relation, theirs)

    def in_pairs(self, known: Context, ours: list[Expr], relation: str, theirs: list[Expr]) -> bool:
        """Pair each part with the one most like it, and prove the relation for every pair."""
        if len(ours) != len(theirs) or not 1 < len(ours) < 7:
            return False
        theirs, pairs = list(theirs), []
        weak = ">=" if relation == ">" else relation
        for x in ours:
            likely = sorted(theirs, key=partial(likeness, x), reverse=True)
            likely = [y for y in likely if known.shows(Fact(x - y, weak))] or likely[:2]
            y = next((y for y in likely if self.prove(known, x, weak, y)), None)
            if y is None:
                return False
            theirs.remove(y)
            pairs.append((x, y))
        return relation != ">" or any(self.prove(known, x, ">", y) for x, y in pairs)

    def termwise(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        """Put both sides under one sum or integral, and compare what is inside."""
        gap = known.normal(a - b)
        if relation == "=" and _has_cases_inside(gap) and self.inside(known, gap, relation, ZERO):
            return True
        if self.inside(known, a, relation, b):
            return True
        return relation != "=" and gap != a - b and self.inside(known, gap, relation, ZERO)

    def inside(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        found = [under_binder(term) for side in (a, b) for term in spread(side)]
        ranges = dict.fromkeys((f[1].func, ends) for f in found if f for ends in ends_of(f[1]))
        for kind, ends in ranges:
            letter = variable(*ends, whole=kind.whole)
            (x, x_rest), (y, y_rest) = (gathered(side, kind, ends, letter) for side in (a, b))
            endless = is_infinite(letter.low) or is_infinite(letter.high)
            length = ONE if endless else letter.high - letter.low + int(kind.whole)
            filled = known.signs(length) <= {1}
            weak = ">=" if relation == ">" else relation
            if (filled or relation != ">") and self.prove(known, x_rest, weak, y_rest):
                if self.prove(known, x, relation, y):
                    return True
                if relation == ">" and kind is Total and self.once(known, letter, x, y):
                    return True
            shared = (x + x_rest / length, relation, y + y_rest / length)
            if filled and not endless and x_rest != y_rest and self.prove(known, *shared):
                return True
        return False

    def once(self, known: Context, index: Variable, x: Expr, y: Expr) -> bool:
        """x ≥ y at every index, and x > y at one that the facts speak of."""
        points = [v for v in sorted(known.particular, key=order) if known.within(index, v)]
        return self.prove(known, x, ">=", y) and any(
            self.prove(known, substitute(x, {index: v}), ">", substitute(y, {index: v}))
            for v in points
        )

    def by_cases(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        cases = cases_for(known, known.normal(a - b))
        if cases is None and relation == ">" and self.prove(known, a, ">=", b):
            # Only strictness is missing: try apart the case in which a factor vanishes.
            factors = [f for part in live_parts(a - b) if part.is_Mul for f in part.args]
            weak = next((f for f in factors if known.signs(f) == {0, 1}), None)
            cases = None if weak is None else [Fact(weak, "="), Fact(weak, ">")]
        if cases is None and (test := open_condition(known)):
            cases = [test, Fact(test.term, OPPOSITE[test.relation])]
        if not cases or cases[0] in self.splits:
            return False
        self.splits.append(cases[0])
        try:
            branches = map(known.branch, cases)
            return all(branch.absurd or self.prove(branch, a, relation, b) for branch in branches)
        finally:
            self.splits.pop()

    def by_squares(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        roots = (
            p.q == 2
            for side in (a, b)
            for base, p in powers(side)[1].items()
            if base.func is not sp.exp
        )
        if not any(roots):
            return False
        for high, low in ((a, b), (-b, -a)):
            if all(known.shows(Fact(x, ">=")) for x in (high, low)[: 1 + (relation == "=")]):
                return self.prove(known, high**2, relation, low**2)
        return False

    def by_slope(self, known: Context, a: Expr, relation: str, b: Expr) -> bool:
        """It holds at 0, at 1 or where two names agree, and the gap only grows away from there."""
        gap = known.normal(a - b) if holds_any(a - b, Term) else a - b
        names = sorted((s for s in symbols(gap) if not s.is_integer), key=order)
        curved = holds_any(gap, sp.exp, sp.log, sp.sin, sp.cos) and not holds_any(gap, Term)
        if relation == "=" or not curved or self.slopes > 1 or len(names) > 2:
            return False
        self.slopes += 1
        try:
            return any(
                self.grows(known, gap, relation, x, c)
                for x in names
                for c in (ZERO, ONE, *names)
                if c != x
            )
        finally:
            self.slopes -= 1

    def grows(self, known: Context, gap: Expr, relation: str, x: Expr, anchor: Expr) -> bool:
        sides = []
        for side in sorted(known.signs(x - anchor) - {0}):
            branch = known.assume(Fact(side * (x - anchor), ">"))
            ends = (anchor, x) if side > 0 else (x, anchor)
            t = variable(*ends, closed=True)
            if not branch.regular(substitute(gap, {x: t}), {t}, smooth=True):
                return False
            t = variable(*ends)
            sides.append((branch, side * derivative(substitute(gap, {x: t}), t)))
        start = substitute(gap, {x: anchor})
        if not sides or not known.shows(Fact(start, ">=")):
            return False
        if relation == ">" and not known.shows(Fact(start, ">")):
            if 0 in known.signs(x - anchor):
                return False
        else:
            relation = ">="
        return all(self.prove(branch, slope, relation) for branch, slope in sides)


def _is_free(known: Context, index: Variable, term: Expr) -> bool:
    others = [end for v in variables_in(term) for end in (v.low, v.high)]
    return index not in known.particular and not any(index in symbols(end) for end in others)


def _has_cases_inside(term: Expr) -> bool:
    return holds_any(term, Binary, Magnitude, Cases, Delta)
