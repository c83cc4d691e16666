"""Recognise a row of totals or averages by its numbers, whatever it is called."""

import math
from decimal import Decimal

import numpy as np

from .columns import Column

MOST_SUSPECTS = 5  # rows tried at the foot, and again in the middle
FEWEST_TERMS = 3
ROUNDING = 1e-3  # relative: fractions may have been rounded after they were added up
COINCIDENCE = 5e-5  # the chance that we accept of taking an example for a summary
COINCIDENCE_WITHIN = 5e-6  # less in the middle of a file, where any row might match
COMMON = 0.1  # a match as likely as this is no evidence, in however many columns
ODD_ROW = 1e-3  # the chance that an example has the one gap, word or long fraction of a column


def refuse_totals(columns: list[Column], last_row: int) -> None:
    rows, N = columns[0].rows, len(columns[0].rows)
    foot = range(max(FEWEST_TERMS, N - MOST_SUSPECTS), N)
    suspects = [(i, slice(i), f"skipfooter={last_row - rows[i] + 1}") for i in foot]
    suspects.append((0, slice(1, N), f"skiprows=[{rows[0] - 1}]"))
    for i, others, cure in suspects:
        if (luck := _luck(columns, i, others)) is not None:
            odd = any(_stands_out(column, i, others) for column in columns)
            if luck * (ODD_ROW if odd else 1) < COINCIDENCE:
                raise ValueError(
                    f"Row {rows[i]} holds the totals or averages of the other rows. Pass {cure} "
                    "to leave it out, or skipfooter=0 if it is an example like them."
                )
    for i in _doubling_rows(columns)[:MOST_SUSPECTS]:
        if (luck := _luck(columns, i, slice(i))) is not None and luck < COINCIDENCE_WITHIN:
            raise ValueError(
                f"Row {rows[i]} holds the totals of the rows above it. Delete it and any other "
                "subtotals from the file. Pass skipfooter=0 if it is an example like the others."
            )


def _doubling_rows(columns: list[Column]) -> np.ndarray:
    """The rows at which most running totals double, as they do at the first subtotal."""
    doubled = sum(np.isclose(np.nancumsum(c.floats), 2 * c.floats, ROUNDING, 0) for c in columns)
    numbers = sum(~np.isnan(c.floats) for c in columns)
    rows = np.flatnonzero((doubled > numbers / 2) & (doubled > 1))  # one alone may do so by chance
    return rows[rows >= FEWEST_TERMS]


def _luck(columns: list[Column], i: int, others: slice) -> float | None:
    """The chance that an example matches as well as row i; None if most of its numbers do not."""
    chances = [_chance(c, i, others) for c in columns if c.cells[i] in c.numbers]
    agreeing = [chance for chance in chances if chance is not None]
    return math.prod(agreeing) if agreeing and len(agreeing) >= len(chances) / 2 else None


def _chance(column: Column, i: int, others: slice) -> float | None:
    """How easily the cell could be the others' sum or mean by luck; None if it is neither."""
    value, rest = column.floats[i], column.floats[others]
    if len(rest := rest[~np.isnan(rest)]) < FEWEST_TERMS:
        return None
    last_place = _last_place(value)
    slack = last_place / 2 + (ROUNDING * abs(value) if (rest % 1).any() else 0)
    is_sum = abs(value - rest.sum()) <= slack
    if is_sum and abs(value) > abs(rest).max() + slack:
        return 0.1 ** np.count_nonzero(rest)  # 1 + 2 = 3 proves little, and each term adds more
    if not is_sum and abs(value - rest.mean()) > slack:
        return None
    if value % 1 and not (rest % 1).any():
        return ODD_ROW
    chance = max(np.mean(abs(rest - value) <= slack), 2 * slack / max(np.ptp(rest), 2 * slack))
    return chance if chance < COMMON else 1


def _stands_out(column: Column, i: int, others: slice) -> bool:
    cell, rest = column.cells[i], set(column.cells[others])
    if cell in column.numbers:
        places = (_last_place(column.numbers[c]) for c in rest & column.numbers.keys())
        return _last_place(column.numbers[cell]) < min(places, default=0)
    repeats = all(c in column.numbers or column.counts[c] != 1 for c in rest)
    return cell not in rest and (repeats or not cell)


def _last_place(value: float) -> float:
    """0.01 for 3.25, and 1 for a whole number."""
    return 10.0 ** int(Decimal(str(value)).as_tuple().exponent) if value % 1 else 1
