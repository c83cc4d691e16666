"""The normal form: a sum of monomials whose bases are themselves in normal form.

Every rule keeps the value of a term wherever the term is defined and the context's facts hold.
That it is defined is shown beforehand, from the text as the author wrote it.
"""

import sympy as sp
from sympy import Expr

from ...errors import Undecided
from ...language.building import exponential_of, log_of, power_of, rebuilt
from ...language.terms import (
    KINKS,
    ONE,
    ZERO,
    Apply,
    Cases,
    Delta,
    Entry,
    Integral,
    Inverse,
    Limit,
    Magnitude,
    Matrix,
    Maximum,
    Product,
    Total,
    Unsettled,
    is_infinite,
)
from . import integrals, limits, sums
from .algebra import (
    factorise,
    is_exponential,
    multiply,
    powers,
    primitive,
    proper,
    raised,
    terms_of,
    tidy,
)
from .knowledge import Knowledge

HIGHEST_EXPANDED_POWER = 200
LARGEST_MULTIPLE = 8  # of an angle, that is taken apart
LARGEST_TRIAL_PRIME = 10_000


def normalise(known: Knowledge, term: Expr) -> Expr:
    normal, args = known.normal, term.args
    if term.is_Rational or term is sp.pi or term is sp.E:
        return term
    if term.is_Symbol:
        return known.rewrite(term)
    if term.is_Add:
        return sp.Add(*map(normal, args))
    if term.is_Mul:
        return proper(multiply(map(normal, args)))
    if term.is_Pow:
        return _power(known, normal(term.base), normal(term.exp))
    if isinstance(term, sp.exp):
        return _exponential(known, normal(args[0]))
    if isinstance(term, sp.log):
        return _logarithm(known, normal(args[0]))
    if isinstance(term, (sp.sin, sp.cos)):
        return _wave(term.func, normal(args[0]))
    if isinstance(term, KINKS):
        return _magnitude(known, args[0])
    if isinstance(term, Maximum):
        return (normal(args[0] + args[1]) + _magnitude(known, args[0] - args[1])) / 2
    if isinstance(term, Cases):
        branches = {args[2 + sign] for sign in known.signs(args[0])}
        return normal(branches.pop()) if len(branches) == 1 else Cases(normal(args[0]), *args[1:])
    if isinstance(term, Delta):
        signs = known.signs(args[0] - args[1])
        return ZERO if 0 not in signs else ONE if signs == {0} else Delta(*map(normal, args))
    if isinstance(term, Entry):
        return known.rewrite(Entry(args[0], *map(normal, args[1:])))
    if isinstance(term, Apply):
        return known.rewrite(Apply(*args[:2], *map(normal, args[2:])))
    if isinstance(term, Inverse):
        indices, entry = args[0].opened()
        return Inverse(Matrix.over(indices, normal(entry)), *map(normal, args[1:]))
    if isinstance(term, Total):
        return sums.normal_total(known, term)
    if isinstance(term, Product):
        return sums.normal_product(known, term)
    if isinstance(term, (Integral, Unsettled)):
        return integrals.normal_integral(known, term)
    if isinstance(term, Limit) and not is_infinite(value := limits.value_of(known, term)):
        return normal(value)
    raise Undecided(f"{type(term).__name__} is not a finite real number that has a normal form")


def _power(known: Knowledge, base: Expr, power: Expr) -> Expr:
    """A power with a symbol in it is an exponential only if the base is shown to be positive."""
    if not power.is_Rational:
        if known.signs(base) <= {1}:
            return _exponential(known, multiply([power, _logarithm(known, base)]))
        return ZERO if base == 0 and known.signs(power) <= {1} else base**power
    if power.is_Integer and power >= 0:
        if power > HIGHEST_EXPANDED_POWER and base.is_Add:
            raise Undecided(f"a sum is multiplied out to at most power {HIGHEST_EXPANDED_POWER}")
        return proper(multiply([base] * int(power)) if base.is_Add else tidy(power_of(base, power)))
    coefficient, factors = factorise(base)
    if coefficient == 0 and power < 0:
        raise Undecided("a denominator is zero")
    if power.is_Integer:
        pieces = [raised(factor, count * power) for factor, count in factors.items()]
        return proper(multiply([power_of(coefficient, power), *map(tidy, pieces)]))
    # A root is taken only of what is not negative, so each factor may be replaced by its size.
    pieces = [_size(known, factor, count, power) for factor, count in factors.items()]
    return proper(multiply([power_of(abs(coefficient), power), *pieces]))


def _size(known: Knowledge, factor: Expr, count: Expr, power: Expr) -> Expr:
    """|factor| to the power count * power."""
    power *= count
    signs = known.signs(factor) if count.is_Integer else {0, 1}
    if signs <= {0, 1} or (power / 2).is_Integer:
        return tidy(raised(factor, power))
    if signs <= {-1, 0}:
        return tidy((-1) ** power * factor**power if power.is_Integer else (-factor) ** power)
    if isinstance(factor, Product) and power == 1:
        indices, body = factor.opened()
        return known.normal(Product.over(indices, Magnitude(body)))
    size = known.rewrite(Magnitude(factor))
    if power.is_Integer:
        return multiply([size, tidy(factor ** (power - 1))])
    return tidy(size**power)


def _magnitude(known: Knowledge, inner: Expr) -> Expr:
    signs = known.signs(inner)
    if signs <= {0, 1} or signs <= {-1, 0}:
        return known.normal(inner if signs <= {0, 1} else -inner)
    coefficient, factors = factorise(known.normal(inner))
    sizes = [_size(known, factor, count, ONE) for factor, count in factors.items()]
    return proper(multiply([abs(coefficient), *sizes]))


def _exponential(known: Knowledge, exponent: Expr) -> Expr:
    pieces = []
    for term in terms_of(exponent):
        coefficient, rest = term.as_coeff_Mul()
        if isinstance(rest, sp.log):
            pieces.append(_power(known, rest.args[0], coefficient))
        else:
            pieces.append(exponential_of(term))
    return proper(multiply(pieces))


def _logarithm(known: Knowledge, inner: Expr) -> Expr:
    """The argument is positive, so it is the product of the sizes of its factors."""
    coefficient, factors = factorise(inner)
    if coefficient == 0:
        raise Undecided("a logarithm is taken of zero")
    pieces = [_log_of_number(abs(coefficient))]
    for factor, count in factors.items():
        if is_exponential(factor):
            piece = factor.args[0] if factor.args else ONE
        elif factor.is_Rational:
            piece = _log_of_number(factor)
        else:
            size = _size(known, factor, ONE, ONE) if count.is_Integer else factor
            piece = known.rewrite(log_of(size))
        pieces.append(count * piece)
    return sp.Add(*pieces)


def _log_of_number(number: Expr) -> Expr:
    primes = sp.factorrat(number, limit=LARGEST_TRIAL_PRIME, use_rho=False, use_pm1=False)
    return sp.Add(*(count * sp.log(prime) for prime, count in primes.items()))


def _wave(kind: type, angle: Expr) -> Expr:
    """Sines and cosines of sums and whole multiples, in terms of those of single terms."""
    first = angle.args[0] if angle.is_Add else angle
    count = powers(first)[0]
    if count.is_Integer and 1 < abs(count) <= LARGEST_MULTIPLE:
        first = sp.sign(count) * primitive(first)[1]
    if first == angle:
        return rebuilt(kind, angle)
    sin, cos = (_wave(wave, first) for wave in (sp.sin, sp.cos))
    sin_rest, cos_rest = (_wave(wave, angle - first) for wave in (sp.sin, sp.cos))
    if kind is sp.sin:
        return multiply([sin, cos_rest]) + multiply([cos, sin_rest])
    return multiply([cos, cos_rest]) - multiply([sin, sin_rest])
