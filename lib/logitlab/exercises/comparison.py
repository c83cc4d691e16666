"""Compare what was typed with values worked out in advance. The site's marker does the same."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import mpmath
from mpmath import mpf

from .typed.evaluation import Evaluator, Point, Value, digits_for
from .typed.notation import LIMITS, Tree, is_numeral, parts
from .typed.typesetting import to_figures


class Tolerance(NamedTuple):
    relative: float
    absolute: float
    figures: int = 0  # if not 0, a value that rounds to these significant figures is right too


EXACT = Tolerance(1e-30, 0)
ROUNDED = Tolerance(1e-12, 1e-14)  # for a formula that holds a float, such as 0.6931471805599453
THREE_FIGURES = Tolerance(1e-4, 0, figures=3)

# At a point: its value as a decimal, or None where it has no real value.
Sample = tuple[Point, str | None]


@dataclass(frozen=True)
class Difference:
    point: Point
    got: str | None
    expected: str | None
    certain: bool  # False if the numbers were too large or small to tell


def holds_a_float(tree: Tree) -> bool:
    numerals = (str(part) for part in parts(tree) if is_numeral(part))
    return any(
        "." in numeral and len(numeral.replace(".", "").strip("0")) >= LIMITS["rounded_digits"]
        for numeral in numerals
    )


def decimal(number: mpf | None) -> str | None:
    return None if number is None else mpmath.nstr(number, 40)


def reference_value(tree: Tree, point: Point) -> Value:
    """Return an author's expression at a point, to the precision that its span asks for."""
    evaluator = Evaluator(tree)
    value = evaluator.at(point)
    if 3 < value.span <= LIMITS["answer_span"]:
        return Value(evaluator.at(point, digits_for(2 * value.span)).number, value.span)
    return value


def first_difference(
    evaluator: Evaluator, samples: list[Sample], tolerance: Tolerance
) -> Difference | None:
    """Return the first certain difference; failing that, an uncertain one; failing that, None."""
    doubt = None
    for point, expected in samples:
        got, span = evaluator.at(point)
        if got is not None and _agree(got, expected, tolerance, zero=0):
            continue
        if span > LIMITS["typed_span"]:
            doubt = doubt or Difference(point, None, expected, certain=False)
            continue
        for spare in (span, 2 * span):  # the first is usually enough, at a quarter of the cost
            got = evaluator.at(point, digits_for(spare)).number
            if _agree(got, expected, tolerance, zero=mpf(10) ** -(40 + span)):
                break
        else:
            return Difference(point, decimal(got), expected, certain=True)
    return doubt


def _agree(got: mpf | None, expected: str | None, tolerance: Tolerance, zero: mpf) -> bool:
    if got is None or expected is None:
        return got is None and expected is None
    with mpmath.workdps(LIMITS["digits"]):
        target = mpf(expected)
        allowed = mpf(repr(tolerance.relative)) * abs(target) + mpf(repr(tolerance.absolute))
        # The last factor lets in a value that is on the boundary, whichever way it was rounded.
        if abs(got - target) <= (allowed or zero) * mpf("1.000000001"):
            return True
    return bool(tolerance.figures) and _rounds_alike(str(decimal(got)), expected, tolerance.figures)


def _rounds_alike(got: str, expected: str, figures: int) -> bool:
    """True if `got`, rounded, is within half a unit of its last figure. A tie may go either way."""
    rounded, target = to_figures(got, figures), Decimal(expected)
    unit = Decimal(1).scaleb(min(rounded.adjusted(), target.adjusted()) - figures + 1)
    return bool(rounded and target) and abs(rounded - target) <= unit * Decimal("0.500000001")


def within_a_hundredth(got: str, expected: str) -> bool:
    return abs(mpf(got) - mpf(expected)) < abs(mpf(expected)) / 100
