"""The verdict on one step: its side conditions, then a proof, and failing that a counterexample."""

from dataclasses import dataclass, replace
from math import factorial

import sympy as sp
from sympy import Expr

from ..errors import DerivationError, Undecided
from ..language.calculus import derivative
from ..language.chains import Record
from ..language.facts import ALLOWED, Fact
from ..language.meaning import Condition
from ..language.syntax import Tree, called
from ..language.tensors import Tensor, entrywise, squared_length
from ..language.terms import ZERO, Variable, is_infinite, substitute, symbols
from ..sampling.sampler import Counterexample, Sampler
from .conditions import unmet
from .context import Context
from .rules import limits
from .rules.algebra import multiply, powers, terms_of
from .search import prove

SAMPLES, ENOUGH_SAMPLES = 24, 8


@dataclass(frozen=True)
class Side:
    tree: Tree
    value: Tensor
    conditions: tuple[Condition, ...]
    order: tuple[Expr, int] | None  # (h, n) if the line ends in + O(h**n)


@dataclass(frozen=True)
class Obligation:
    left: Side
    right: Side
    relation: str
    known: Context
    sampler: Sampler
    line: Record
    is_first: bool

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (*(self.left.conditions if self.is_first else ()), *self.right.conditions)


@dataclass(frozen=True)
class Finding:
    """status: "proved", "refuted", "undecided", or as asked "checked numerically" or "argued"."""

    status: str
    message: str = ""
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Goal:
    left: Expr
    relation: str
    right: Expr
    over: tuple[Variable, ...] = ()
    what: tuple[str, str] = Counterexample.what


def is_proved(link: Obligation) -> bool:
    """The exact verdict alone, with no sampling."""
    try:
        return _missing(link) is None and _prove(link, _goals(link))
    except Undecided:
        return False


def judge(link: Obligation) -> Finding:
    mode = link.line.get("mode")
    missing = _missing(link)
    try:
        goals = _goals(link)
    except Undecided as reason:
        return Finding("argued") if mode == "argued" else Finding("undecided", str(reason))
    exact = mode not in ("numerically", "argued")
    proved = exact and missing is None and _prove(link, goals)
    # A proof is put to the test as well, unless a sample could not be trusted over it.
    count = link.sampler.spot_checks if proved else SAMPLES
    least = count
    for goal in goals:
        claim = (goal.left, goal.relation, goal.right, goal.over)
        found, held = link.sampler.search(*claim, count, precise=mode == "numerically")
        if not (found or proved or mode == "numerically"):
            found, _ = link.sampler.search(*claim, 2, precise=True)
        if found:
            found = replace(found, what=goal.what)
            return Finding("refuted", f"it is false: {found}", found)
        least = min(least, held)
    if mode == "argued":
        return Finding("argued")
    if missing is not None and (exact or missing.kind == "sign"):
        return Finding("undecided", f"it needs {missing.need}, which the hypotheses do not give")
    if mode == "numerically":
        if least >= ENOUGH_SAMPLES and goals:
            return Finding("checked numerically")
        return Finding("undecided", f"it could be evaluated at only {least} samples")
    if proved:
        return Finding("proved")
    return Finding(
        "undecided",
        f"no proof was found, and no counterexample in {least} samples. Try a smaller step",
    )


def _missing(link: Obligation) -> Condition | None:
    conditions, known = list(link.conditions), link.known
    if _infinite_limit(link):
        conditions = [c for c in conditions if c.kind not in ("exists", "agree")]
    if order := link.right.order or link.left.order:
        # A series speaks only of small h other than 0.
        h = order[0]
        near = [c for c in conditions if not _holds_at_zero(known, c, h)]
        return next(unmet(known.assume(Fact(h, "!=")), near), None)
    return next(unmet(known, conditions), None)


def _holds_at_zero(known: Context, condition: Condition, h: Expr) -> bool:
    term, relation = condition.fact.term, condition.fact.relation
    return (
        condition.kind == "sign"
        and relation != "="
        and known.regular(term, {h}, smooth=False, at={h: ZERO})
        and known.signs(substitute(term, {h: ZERO})) <= ALLOWED[relation] - {0}
    )


def _infinite_limit(link: Obligation) -> bool:
    is_limit = called(link.left.tree) == "limit" and not link.left.value.axes
    return (
        is_infinite(link.right.value.entry) and is_limit and link.relation == "=" and link.is_first
    )


def _prove(link: Obligation, goals: list[Goal]) -> bool:
    if _infinite_limit(link):
        both_sides = [c.fact.term for c in link.left.conditions if c.kind == "exists"]
        try:
            values = {limits.value_of(link.known, limit) for limit in both_sides}
        except Undecided:
            return False
        return values == {link.right.value.entry}
    return all(prove(link.known, goal.left, goal.relation, goal.right) for goal in goals)


def _goals(link: Obligation) -> list[Goal]:
    if _infinite_limit(link):
        return []
    left, right = link.left.value, link.right.value
    if is_infinite(left.entry) or is_infinite(right.entry):
        raise DerivationError("oo can stand alone only in `limit(...) = oo`")
    pair = entrywise(sp.Tuple, left, right)
    if link.left.order or link.right.order:
        return _series(link, pair)
    if link.relation == "!=" and pair.axes:
        return [Goal(squared_length(Tensor(pair.entry[0] - pair.entry[1], pair.axes)), ">", ZERO)]
    return [Goal(pair.entry[0], link.relation, pair.entry[1], pair.axes)]


def _series(link: Obligation, pair: Tensor) -> list[Goal]:
    """The sides differ by O(h^n) if their difference is smooth and starts with that power."""
    before, after, known = link.left.order, link.right.order, link.known
    if (
        link.relation != "="
        or after is None
        or before
        and (before[0] != after[0] or before[1] < after[1])
    ):
        raise Undecided("a remainder O(...) can be kept or weakened, with =, but not improved")
    h, count = after
    free = h.is_Symbol and not (isinstance(h, Variable) or h.is_integer)
    if not free or count > 12 or any(h in symbols(fact.term) for fact in link.sampler.facts):
        raise Undecided("O(h**n) needs a real h that no hypothesis mentions, and n at most 12")
    gap, pole = pair.entry[0] - pair.entry[1], 0
    if not known.regular(gap, {h}, smooth=True, at={h: ZERO}):
        gap = known.normal(gap)
        pole = -min([0, *(sp.floor(powers(term)[1].get(h, 0)) for term in terms_of(gap))])
        gap = multiply([gap, h**pole])
        if not known.regular(gap, {h}, smooth=True, at={h: ZERO}):
            raise Undecided(f"the sides are not shown to be smooth at {h} = 0")
    goals = []
    for power in range(count + pole):
        coefficient = substitute(gap, {h: ZERO}) / factorial(power)
        what = (f"the difference of the sides at order {power - pole}", "what it should be")
        goals.append(Goal(coefficient, "=", ZERO, pair.axes, what))
        gap = derivative(gap, h)
    known.smoothness.note(gap, smooth=False, least=1)
    return goals
