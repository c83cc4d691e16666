"""Mark a vector or a matrix of numbers, entry by entry."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .verdict import NOT_ANSWERED, Verdict, is_blank, prose

ROUNDED_WITHIN = 0.005  # of an entry's size: about three significant figures


class Vector:
    """An array for a worksheet, right if every entry is `within` a distance of the answer's."""

    kind = "vector"

    def __init__(
        self, answer: Any, *, within: float, slips: Iterable[tuple[Any, str]] = ()
    ) -> None:
        self.solution, self.within = np.array(answer, dtype=float), within
        if self.solution.ndim not in (1, 2) or not np.isfinite(self.solution).all():
            raise ValueError("A Vector's answer is a vector or a matrix of finite numbers.")
        if not 0 <= within < math.inf:
            raise ValueError(f"within must be a distance, not {within}.")
        self._slips = [(np.array(slip, dtype=float), prose(why, "A slip")) for slip, why in slips]
        if any(self._agree(slip, self.solution) for slip, _ in self._slips):
            raise ValueError("A slip cannot be told from the right answer.")

    @property
    def slips(self) -> dict[str, str]:
        return {str(slip.tolist()): why for slip, why in self._slips}

    def check(self, given: Any = None) -> Verdict:
        """Mark a list or an array. A vector may be given as a row or as a column."""
        if is_blank(given):
            return NOT_ANSWERED
        try:
            values = np.array(given, dtype=float)
        except (ValueError, TypeError):
            return Verdict("unreadable", "Give a list or an array of numbers, such as `[1, 0.5]`.")
        if self.solution.ndim == 1 and values.size == max(values.shape, default=1):
            values = values.ravel()
        if self._agree(values, self.solution):
            return Verdict("right", "Every entry is right.")
        explanation = next((why for slip, why in self._slips if self._agree(values, slip)), "")
        if values.shape != self.solution.shape:
            fault = f"This has shape {values.shape}, not {self.solution.shape}."
            return Verdict("wrong", f"{fault} {explanation}".strip())
        at = tuple(map(int, np.argwhere(~self._close(values, self.solution))[0]))
        side = "too high" if values[at] > self.solution[at] else "too low"
        fault = f"Entry {list(at)} is {'not a number' if np.isnan(values[at]) else side}."
        close = np.allclose(values, self.solution, rtol=ROUNDED_WITHIN, atol=self.within)
        if close and not explanation:
            explanation = "Every entry is close, so you may have rounded too much."
        return Verdict("wrong", f"{fault} {explanation}".strip(), close=close)

    def instructions(self) -> str:
        size = " by ".join(map(str, self.solution.shape))
        what = (
            f"a list or array of {size} numbers" if self.solution.ndim == 1 else f"a {size} array"
        )
        distance = np.format_float_positional(self.within, trim="-")
        return f"Give {what}, {f'each to within {distance}' if self.within else 'exactly'}."

    def _close(self, values: np.ndarray, target: np.ndarray) -> np.ndarray:
        # The relative part lets in an entry on the boundary, whichever way it was rounded.
        return np.isclose(values, target, rtol=1e-12, atol=self.within)

    def _agree(self, values: np.ndarray, target: np.ndarray) -> bool:
        return values.shape == target.shape and bool(self._close(values, target).all())
