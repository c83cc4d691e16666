"""The other forms of a new fact that are worth keeping, and what it may be solved for."""

import math
from itertools import product

import sympy as sp
from sympy import Expr

from ... import effort
from ...language.building import exponential_of, log_of, substitute
from ...language.facts import ALLOWED, Fact
from ...language.subterms import parts_of
from ...language.terms import (
    Apply,
    Binder,
    Entry,
    Magnitude,
    Total,
    Variable,
    is_whole,
    order,
    order_of,
    symbols,
    values_of,
)
from . import signs
from .algebra import cleared, factorise, multiply, powers, terms_of
from .knowledge import Equation, Knowledge

# How good a base is to eliminate: the lower, the better. A derivative is better than an entry.
NUMBER, ENTRY, COMPOUND, WHOLE_NUMBER = range(4)
MOST_TERMS_TO_DIVIDE = 4  # in an equation that is solved by dividing by more than a number


def split(known: Knowledge, fact: Fact) -> list[Fact]:
    """Facts that together say the same: a sum of squares is zero only if each one is.

    No term may be negative, and a sum is opened only if it is shown to have a term.
    """
    term = fact.term
    if fact.relation not in ("=", ">=") or term.is_Rational:
        return [fact]
    side = -1 if fact.relation == ">=" or term.could_extract_minus_sign() else 1
    pieces = [side * piece for piece in terms_of(term)]
    if not all(known.signs(piece) in ({0}, {0, 1}) for piece in pieces):
        return [fact]
    found = []
    for piece in pieces:
        factors = [f for f in sp.Mul.make_args(piece) if 0 in known.signs(f)]
        core, over = sp.Mul(*factors), fact.over
        indices, body = core.opened() if isinstance(core, Total) else ([], core)
        if indices and all(map(known.is_filled, indices)) and known.shows(Fact(body, ">=")):
            found += split(known, Fact(body, "=", (*over, *indices)))
        elif (core.is_Pow and core.exp.is_Rational) or isinstance(core, Magnitude):
            found += split(known, Fact(core.args[0], "=", over))
        else:
            found.append(Fact(core, "=", over))
    return found


def squared(known: Knowledge, fact: Fact) -> Fact | None:
    """From ‖u‖ = 1 or h ≤ √c, the same between the squares. The smaller side must be ≥ 0."""
    terms = terms_of(fact.term)
    roots = [p for term in terms for b, p in powers(term)[1].items() if not b.is_number]
    if len(terms) != 2 or fact.relation == "!=" or not any(p.q == 2 for p in roots):
        return None
    for high, low in (terms, terms[::-1]):
        if fact.relation == "=" or known.signs(low) <= {-1, 0}:
            return Fact(high**2 - low**2, fact.relation, fact.over)
    return None


def unlogged(known: Knowledge, fact: Fact) -> Fact | None:
    """From log p + c = 0, that p = exp(-c). The factor of the logarithm must not be 0."""
    found = [
        (base, monomial)
        for monomial in terms_of(fact.term)
        for base, power in powers(monomial)[1].items()
        if isinstance(base, sp.log)
        and power == 1
        and _rank(base.args[0], fact.over) in (NUMBER, ENTRY)
    ]
    for log, monomial in found if fact.relation == "=" else ():
        rest = monomial - fact.term
        if not rest.has(log) and 0 not in known.signs(monomial / log):
            return Fact(log.args[0] - exponential_of(rest * log / monomial), "=", fact.over)
    return None


def logged(known: Knowledge, fact: Fact) -> Fact | None:
    """From exp(c) Z = 1, that c + log Z = 0. Both sides must be positive."""
    terms = sorted(terms_of(fact.term), key=lambda term: max(known.signs(term), default=0))
    curved = any(isinstance(base, sp.exp) for term in terms for base in powers(term)[1])
    solved = any(_rank(term.as_coeff_Mul()[1], fact.over) in (NUMBER, ENTRY) for term in terms)
    is_worth_it = fact.relation == "=" and curved and not solved
    if is_worth_it and list(map(known.signs, terms)) == [{-1}, {1}]:
        return Fact(log_of(terms[1]) - log_of(-terms[0]), "=", fact.over)
    return None


def forms_of(known: Knowledge, fact: Fact) -> list[Fact]:
    """The fact, and what it says once denominators and factors of known sign are gone."""
    term, relation, over = fact.term, fact.relation, fact.over
    if term.is_Rational:
        return [] if sp.sign(term) in ALLOWED[relation] else [Fact(-sp.S.One, ">=")]
    forms = [fact]
    if relation in (">", "!="):
        forms += [Fact(base, "!=", over) for base in factorise(term)[1]]
    if relation == ">" and is_whole(term):
        forms.append(Fact(term - 1, ">=", over))
    top, outside = cleared(term)
    sign = signs.of_factors(known, sp.S.One, outside)
    if outside and (sign in ({1}, {-1}) or (relation == "=" and 0 not in sign)):
        forms.append(Fact(multiply([sp.Integer(max(sign, default=1)), top]), relation, over))
    return forms


def solved(known: Knowledge, fact: Fact, term: Expr) -> Equation | None:
    """Solve an equation for a base that occurs in it once, with a factor that is not 0."""
    choices = []
    for monomial in terms_of(term):
        for base, power in powers(monomial)[1].items():
            rank = _rank(base, fact.over) if power == 1 else None
            if rank is None:
                continue
            factor, rest = monomial / base, term - monomial
            if any(match(base, p, fact.over) is not None for p in parts_of(sp.Tuple(factor, rest))):
                continue
            is_short = len(terms_of(term)) <= MOST_TERMS_TO_DIVIDE
            if factor.is_Rational or (is_short and 0 not in known.signs(factor)):
                # Prefer what the author wrote alone on the left.
                key = (not factor.is_Rational, base not in terms_of(fact.term), rank)
                choices.append((key, order(base), (base, -rest / factor, fact.over)))
    return min(choices, key=lambda choice: choice[:2])[2] if choices else None


def written_out(fact: Fact) -> list[Fact]:
    """One fact for each value of the indices whose ends are numbers."""
    listed = {v: values for v in fact.over if (values := values_of(v)) is not None}
    over = tuple(v for v in fact.over if v not in listed)
    if any(not symbols(sp.Tuple(v.low, v.high)).isdisjoint(listed) for v in over):
        return [fact]
    effort.spend(math.prod(map(len, listed.values())))
    points = (dict(zip(listed, point)) for point in product(*listed.values()))
    return [Fact(substitute(fact.term, point), fact.relation, over) for point in points]


def _rank(base: Expr, over: tuple[Variable, ...]) -> int | None:
    """How good a base is to eliminate; None if a rule could not recognise it."""
    if isinstance(base, (Entry, Apply)):
        plain = all(arg in over or symbols(arg).isdisjoint(over) for arg in base.args)
        if plain and set(over) <= set(base.args):
            return ENTRY - (order_of(base) if isinstance(base, Apply) else 0)
    elif not over and not base.is_number:
        if base.is_Symbol:
            return WHOLE_NUMBER if base.is_integer else NUMBER
        if isinstance(base, (Binder, Magnitude, sp.log)):
            return COMPOUND
    return None


def match(pattern: Expr, base: Expr, over: tuple[Variable, ...]) -> dict[Variable, Expr] | None:
    """The values of the letters that make the pattern the base, if there are any."""
    if not over:
        return {} if pattern == base else None
    if pattern.func is not base.func or len(pattern.args) != len(base.args):
        return None
    mapping: dict[Variable, Expr] = {}
    for wanted, found in zip(pattern.args, base.args):
        if (mapping.setdefault(wanted, found) if wanted in over else wanted) != found:
            return None
    return mapping
