"""Mark a number, which is a formula with no variables."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from mpmath import mpf

from .comparison import THREE_FIGURES, Tolerance, within_a_hundredth
from .formula import Formula, functions_named
from .typed.notation import FUNCTIONS, LIMITS, Tree, say
from .typed.typesetting import function_tex, number_tex, to_figures
from .verdict import listed


class Number(Formula):
    """A number: to three significant figures, `within` a distance, or exactly if it is an int."""

    kind = "number"

    def __init__(
        self,
        answer: Any,
        *,
        within: float | None = None,
        slips: Mapping[Any, str] | None = None,
        without: Iterable[str] = (),
    ) -> None:
        if within is not None and not 0 <= within < float("inf"):
            raise ValueError(f"within must be a distance, not {within}.")
        if within:
            self._tolerance = Tolerance(0.0, float(within))
            self._precision = f"to within ${number_tex(repr(float(within)))}$"
        elif within == 0 or isinstance(answer, numbers.Integral):
            self._precision = "exactly"
        else:
            self._tolerance, self._precision = THREE_FIGURES, "to three significant figures"
        # sigma(2) is the question, not its answer.
        arithmetic = ("exp", "log", "log2", "log10", "sqrt")
        self._barred = functions_named(without)
        barred = [*self._barred, *(name for name in FUNCTIONS if name not in arithmetic)]
        super().__init__(answer, slips=slips)
        self._without = barred
        if self.domains:
            raise ValueError(f"A Number has no variables, but {answer!r} has. Use a Formula.")
        if self._fault_of_form(self._authors(self.solution)):
            self.solution = repr(float(str(self._samples[0][1])))

    def instructions(self) -> str:
        barred = (
            f", without {listed(map(function_tex, self._barred), 'or')}" if self._barred else ""
        )
        return f"Give a number, {self._precision}{barred}."

    def for_site(self) -> dict[str, Any]:
        return super().for_site() | {"exact": self._precision == "exactly"}

    def _closeness(self, tree: Tree, got: str, expected: str) -> str:
        if self._precision == "exactly" and mpf(expected) % 1 == 0:
            return ""
        for count in range(2, LIMITS["rounded_digits"]):
            if to_figures(got, LIMITS["rounded_digits"]) == to_figures(expected, count):
                return say("figures", count=count)
        is_near = self._tolerance == THREE_FIGURES and within_a_hundredth(got, expected)
        return say("third_figure") if is_near else ""
