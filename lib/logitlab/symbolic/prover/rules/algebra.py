"""Polynomial arithmetic on sums of monomials: a base may be any term, a power any fraction."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from math import floor

import sympy as sp
from sympy import Expr

from ... import effort
from ...errors import Undecided
from ...language.building import power_of
from ...language.terms import ONE, ZERO, Binary, Delta, Magnitude, name_of, order, symbols

Powers = dict[Expr, Expr]
MOST_TERMS = 20_000  # in one product, multiplied out
MOST_TERMS_TO_FACTOR, MOST_BASES_TO_FACTOR, HIGHEST_DEGREE_TO_FACTOR = 40, 10, 24
ROUNDS_OF_CLEARING = 4  # since a denominator may hold denominators
COST_OF_A_RING = 50
MOST_DIVISIONS = 24  # of one monomial


def terms_of(polynomial: Expr) -> tuple[Expr, ...]:
    return () if polynomial is ZERO else sp.Add.make_args(polynomial)


@effort.remembered
def monomials(polynomial: Expr) -> dict[Expr, Fraction]:
    """Each monomial, with the rational number that multiplies it."""
    split = (term.as_coeff_Mul() for term in terms_of(polynomial))
    return {_first_seen(monomial): Fraction(c.p, c.q) for c, monomial in split}


@effort.remembered
def _first_seen(term: Expr) -> Expr:
    """One object for all equal terms, which a dictionary then need not compare part by part."""
    return term


@effort.remembered
def coefficients(polynomial: Expr, x: Expr, degree: int) -> list[Expr] | None:
    """From the constant up, if it is a polynomial in the base x of at most this degree."""
    found = [ZERO] * (degree + 1)
    for monomial in terms_of(polynomial):
        power = powers(monomial)[1].get(x, ZERO)
        rest = monomial / x**power
        if not (power.is_Integer and 0 <= power <= degree) or symbols(x) <= symbols(rest):
            return None
        found[power] += rest
    return found


@effort.remembered
def powers(monomial: Expr) -> tuple[Expr, Powers]:
    """The rational coefficient, and the power of each base; exp(2x) is exp(x) squared."""
    effort.spend(1 + len(monomial.args) / 2)
    coefficient, rest = monomial.as_coeff_Mul()
    found: Powers = {}
    for factor in () if rest is ONE else sp.Mul.make_args(rest):
        if isinstance(factor, sp.exp):
            power, inner = factor.args[0].as_coeff_Mul()
            base = sp.exp(inner)
        elif factor.is_Pow and factor.exp.is_Rational:
            base, power = factor.args
        else:
            base, power = factor, ONE
        found[base] = found.get(base, ZERO) + power
    return coefficient, found


def is_exponential(base: Expr) -> bool:
    return isinstance(base, sp.exp) or base is sp.E


def raised(base: Expr, power: Expr) -> Expr:
    return sp.exp(base.args[0] * power) if isinstance(base, sp.exp) else power_of(base, power)


def monomial_of(found: Powers) -> Expr:
    effort.spend(len(found))
    return sp.Mul(*(raised(base, power) for base, power in found.items()))


def multiply(factors: Iterable[Expr]) -> Expr:
    """The product of polynomials, multiplied out."""
    result = ONE
    for factor in factors:
        left, right = terms_of(result), terms_of(factor)
        if len(left) * len(right) > MOST_TERMS:
            raise Undecided(f"multiplied out, it has more than the limit of {MOST_TERMS:,} terms")
        effort.spend(len(left) * len(right))
        result = sp.Add(*(tidy(a * b) for a in left for b in right))
    return result


@effort.remembered
def tidy(monomial: Expr) -> Expr:
    """Multiply out whatever a product of monomials has left whole, such as sqrt(1 + x) squared."""
    if monomial.is_Add:
        return sp.Add(*map(tidy, monomial.args))
    coefficient, found = powers(monomial)
    for base, power in found.items():
        if base.is_Add and power >= 1:
            effort.spend(floor(power))
            left, extra = power - floor(power), [base] * floor(power)
        elif isinstance(base, Magnitude) and power >= 2:
            left, extra = power - 2, [base.args[0]] * 2
        elif isinstance(base, sp.sin) and power >= 2:
            left, extra = power - 2, [1 - sp.cos(base.args[0]) ** 2]
        elif (isinstance(base, Delta) or isinstance(name_of(base), Binary)) and power > 1:
            left, extra = ONE, []
        else:
            continue
        return multiply([coefficient * monomial_of({**found, base: left}), *extra])
    return monomial


def cleared(polynomial: Expr) -> tuple[Expr, Powers]:
    """Write a polynomial as another, with no denominators and no common base, times a monomial."""
    outside: Powers = {}
    for _ in range(ROUNDS_OF_CLEARING):
        split = [powers(term) for term in terms_of(polynomial)]
        bases = dict.fromkeys(base for _, found in split for base in found)
        least = {base: min(found.get(base, ZERO) for _, found in split) for base in bases}
        least = {base: power for base, power in least.items() if power != 0}
        if not least:
            break
        for base, power in least.items():
            outside[base] = outside.get(base, ZERO) + power
        left = ((c, {b: own.get(b, 0) - least.get(b, ZERO) for b in bases}) for c, own in split)
        polynomial = sp.Add(*(tidy(c * monomial_of(found)) for c, found in left))
    return polynomial, outside


def is_zero(polynomial: Expr) -> bool:
    return polynomial is ZERO or polynomial.is_Add and cleared(polynomial)[0] is ZERO


@effort.remembered
def primitive(polynomial: Expr) -> tuple[Expr, Expr]:
    """A rational number, and the multiple of the polynomial that stands for all its multiples."""
    effort.spend(2 * len(polynomial.args))
    split = [term.as_coeff_Mul() for term in terms_of(polynomial)]
    content = reduce(lambda a, b: a.gcd(b), (abs(c) for c, _ in split))
    if max(split, key=lambda pair: (pair[1] is not ONE, order(pair[1])))[0] < 0:
        content = -content
    return content, sp.Add(*(c / content * rest for c, rest in split))


@effort.remembered
def factorise(polynomial: Expr) -> tuple[Expr, Powers]:
    """A rational number and the powers of the factors, each of them a base or irreducible."""
    if not polynomial.is_Add:
        return powers(polynomial)
    top, outside = cleared(polynomial)
    if top is ZERO:
        return ZERO, {}
    found = dict(outside)
    coefficient, pieces = _irreducibles(top) if top.is_Add else (ONE, [(top, 1)])
    for piece, count in pieces:
        if piece.is_Add:
            content, base = primitive(piece)
            inner = {base: ONE}
        else:
            content, inner = powers(piece)
        coefficient *= content**count
        for base, power in inner.items():
            found[base] = found.get(base, ZERO) + power * count
    return coefficient, {base: power for base, power in found.items() if power != 0}


def _irreducibles(polynomial: Expr) -> tuple[Expr, list[tuple[Expr, int]]]:
    split = [powers(term) for term in polynomial.args]
    bases = sorted({base for _, found in split for base in found}, key=order)
    used = {base: [found[base] for _, found in split if base in found] for base in bases}
    unit = {
        base: reduce(lambda a, b: a.gcd(b), used[base] + ([] if is_exponential(base) else [ONE]))
        for base in bases
    }
    linear = any(used[base] == [unit[base]] for base in bases)
    negative = any(power < 0 for base in bases for power in used[base])
    steep = any(
        power / unit[base] > HIGHEST_DEGREE_TO_FACTOR for base in bases for power in used[base]
    )
    large = len(split) > MOST_TERMS_TO_FACTOR or len(bases) > MOST_BASES_TO_FACTOR
    if linear or negative or steep or large:
        return ONE, [(polynomial, 1)]
    effort.spend(COST_OF_A_RING)
    ring = sp.ring([f"g{n}" for n in range(len(bases))], sp.QQ)[0]
    exponents = [tuple(int(found.get(b, 0) / unit[b]) for b in bases) for _, found in split]
    factored = effort.ask_sympy(ring({e: c for e, (c, _) in zip(exponents, split)}).factor_list)
    if factored is None:
        return ONE, [(polynomial, 1)]
    content, factors = factored

    def back(exponent: tuple[int, ...], c: object) -> Expr:
        return sp.QQ.to_sympy(c) * monomial_of({b: n * unit[b] for b, n in zip(bases, exponent)})

    pieces = [(sp.Add(*(back(e, c) for e, c in f.terms())), n) for f, n in factors]
    return sp.QQ.to_sympy(content), pieces


def proper(polynomial: Expr, patience: int = MOST_DIVISIONS) -> Expr:
    """Divide numerators by denominators, so that x/(1 + x) becomes 1 - 1/(1 + x).

    A sum is split monomial by monomial, so equal summands must have the same monomials. Only a
    base that the monomial holds, or an exponential, is divided by, so nothing becomes undefined.
    """
    return sp.Add(*(_proper(term, patience) for term in terms_of(polynomial)))


@effort.remembered
def _proper(monomial: Expr, patience: int) -> Expr:
    coefficient, found = powers(monomial)
    for base, power in found.items():
        if not (patience and base.is_Add and power <= -1 and (division := _division(base))):
            continue
        main, degree, highest, lowest = division
        present = found.get(main, ZERO)
        end = highest if present >= degree else lowest if present < 0 else None
        if end is not None:
            # 1 = (base - (base - end)) / end
            share = dict(found)
            for other, amount in powers(end)[1].items():
                share[other] = share.get(other, ZERO) - amount
            scale = coefficient / powers(end)[0]
            whole = tidy(scale * monomial_of({**share, base: power + 1}))
            rest = multiply([scale * monomial_of(share), base - end])
            return proper(whole - rest, patience - 1)
    return monomial


@effort.remembered
def _division(denominator: Expr) -> tuple[Expr, Expr, Expr, Expr | None] | None:
    """The base to divide by, its degree, and the end terms that can never be zero."""
    split = {term: powers(term)[1] for term in denominator.args}
    for main in sorted({base for found in split.values() for base in found}, key=order):
        if main.is_number or main.is_Add:
            continue
        degree = max(found.get(main, ZERO) for found in split.values())
        ends = []
        for power in (degree, ZERO):
            at_power = [term for term, found in split.items() if found.get(main, ZERO) == power]
            safe = len(at_power) == 1 and all(
                base == main or is_exponential(base) for base in split[at_power[0]]
            )
            ends.append(at_power[0] if safe else None)
        if ends[0] is not None and degree > 0:
            return main, degree, ends[0], ends[1]
    return None
