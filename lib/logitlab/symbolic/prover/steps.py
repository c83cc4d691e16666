"""The prover's attempt at one step: its side conditions, and then the relation itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import factorial

import sympy as sp
from sympy import Expr

from ..errors import DerivationError, Undecided, Unmet
from ..language.building import measure, substitute
from ..language.calculus import derivative
from ..language.chains import Record
from ..language.facts import ALLOWED, Fact
from ..language.meaning import Condition
from ..language.subterms import holds_any
from ..language.syntax import Tree, called
from ..language.tensors import Tensor, compared
from ..language.terms import ZERO, Apply, Variable, is_infinite
from .conditions import is_uniform, unmet
from .rules import limits
from .rules.algebra import multiply, powers, terms_of
from .rules.assuming import assume
from .rules.context import Context
from .search import prove

HIGHEST_ORDER = 12  # of a remainder O(h**n)


@dataclass(frozen=True)
class Side:
    tree: Tree
    value: Tensor
    conditions: tuple[Condition, ...]
    order: tuple[Expr, int] | None  # (h, n) if the line ends in + O(h**n)


@dataclass(frozen=True)
class Obligation:
    """One step, with all that it may use."""

    number: int  # from 0, through all the chains
    left: Side
    relation: str
    right: Side
    line: Record
    known: Context
    supposed: tuple[Fact, ...]  # the hypotheses and theorems among what is known
    spoken_of: frozenset[str]  # the names that they depend on
    particular: frozenset[Variable]  # the letters that they do not hold for all values of
    is_first: bool  # in its chain
    left_has_value: bool  # because the step before it was accepted


@dataclass(frozen=True)
class Attempt:
    proved: bool
    reason: str = ""  # why not, if there is more to say than that no proof was found
    needs: str = ""  # a condition that the hypotheses would have to give, and were not seen to


def attempt(step: Obligation) -> Attempt:
    """Raises Undecided or Exhausted where no rule applies, or the effort runs out."""
    if failure := _unmet_condition(step):
        return failure
    if _is_infinite_limit(step):
        directions = [c.fact.term for c in _own_conditions(step.left) if c.kind == "exists"]
        values = {limits.value_of(step.known, limit) for limit in directions}
        return Attempt(values == {step.right.value.entry})
    left, relation, right = compared(step.left.value, step.relation, step.right.value)
    if step.left.order or step.right.order:
        return Attempt(all(prove(step.known, c, "=") for c in _coefficients(step, left - right)))
    return Attempt(prove(step.known, left, relation, right))


def require_form(step: Obligation) -> None:
    """Refuse a step whose sides cannot be compared, whatever is known."""
    sides_of = step.left.value, step.right.value
    if not _is_infinite_limit(step) and any(is_infinite(side.entry) for side in sides_of):
        raise DerivationError("oo can stand alone only in `limit(y, x, a) = oo`")
    compared(sides_of[0], step.relation, sides_of[1])


def makes_sense(step: Obligation) -> Attempt:
    """For a step that is only to be sampled: just that no denominator, root or log is amiss."""
    return _unmet_condition(step, ["sign"]) or Attempt(True)


def _unmet_condition(step: Obligation, kinds: Sequence[str] = ()) -> Attempt | None:
    """The first side condition of these kinds that is not shown, as a failed attempt."""
    known, conditions = step.known, list(() if step.left_has_value else step.left.conditions)
    if _is_infinite_limit(step):
        conditions = [c for c in conditions if c not in _own_conditions(step.left)]
    conditions = [c for c in (*conditions, *step.right.conditions) if not kinds or c.kind in kinds]
    if order := step.right.order or step.left.order:
        # A series speaks only of small h other than 0.
        conditions = [c for c in conditions if not _holds_near_zero(known, c, order[0])]
        known = assume(known, Fact(order[0], "!="))
    if (failure := next(unmet(known, conditions), None)) is None:
        return None
    if failure.kind in ("sign", "invertible") or holds_any(failure.fact.term, Apply):
        return Attempt(False, str(Unmet(failure.need)), failure.need)
    return Attempt(False, f"it needs {failure.need}, which the checker could not show")


def _is_infinite_limit(step: Obligation) -> bool:
    is_limit = called(step.left.tree) == "limit" and not step.left.value.axes and step.is_first
    return is_limit and step.relation == "=" and is_infinite(step.right.value.entry)


def _own_conditions(side: Side) -> Sequence[Condition]:
    """That a side which is a limit exists, from each direction. A limit inside it is not meant."""
    return [condition for condition in side.conditions if condition.source is side.tree]


def _holds_near_zero(known: Context, condition: Condition, h: Expr) -> bool:
    """It does if it holds strictly at 0, and its term is continuous there."""
    term, relation = condition.fact.term, condition.fact.relation
    return (
        condition.kind == "sign"
        and relation != "="
        and is_uniform(term, h)
        and known.regular(term, {h}, smooth=False, at={h: ZERO})
        and known.signs(substitute(term, {h: ZERO})) <= ALLOWED[relation] - {0}
    )


def _coefficients(step: Obligation, gap: Expr) -> Iterator[Expr]:
    """The Taylor coefficients that must be 0 for the gap to be O(h^n).

    No hypothesis may speak of h, and the gap, times a power of h, must be smooth at 0.
    """
    before, after, known = step.left.order, step.right.order, step.known
    is_kept = after and (not before or (before[0] == after[0] and before[1] >= after[1]))
    if step.relation != "=" or after is None or not is_kept:
        raise Undecided("a remainder O(...) can be kept or weakened, with =, but not improved")
    h, count = after
    is_free = h.is_Symbol and not (isinstance(h, Variable) or h.is_integer)
    if not is_free or h.name in step.spoken_of or count > HIGHEST_ORDER:
        raise Undecided(
            f"O(h**n) needs a real h that no hypothesis mentions, and n at most {HIGHEST_ORDER}"
        )
    if not known.regular(gap, {h}, smooth=True, at={h: ZERO}):
        gap = known.normal(gap)
        pole = -min([0, *(sp.floor(powers(term)[1].get(h, 0)) for term in terms_of(gap))])
        gap, count = multiply([gap, h**pole]), count + pole
        if not known.regular(gap, {h}, smooth=True, at={h: ZERO}):
            raise Undecided(f"the sides are not shown to be smooth at `{h} = 0`")
    for power in range(count):
        yield substitute(gap, {h: ZERO}) / factorial(power)
        measure(gap := derivative(gap, h))
        known.smoothness.note_derivatives(gap)
