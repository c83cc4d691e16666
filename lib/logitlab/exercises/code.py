"""Mark a function by what it returns on seeded and edge cases."""

import ast
import copy
import inspect
import sys
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .verdict import NOT_ANSWERED, Verdict, fenced, is_blank, prose

Case = tuple[Any, ...]
LONGEST_SHOWN = 600  # characters of one value


@dataclass(frozen=True)
class Raised:
    """The outcome of a call that raised an exception."""

    kind: str
    text: str


@dataclass(frozen=True, repr=False, kw_only=True)
class FailedCase(Verdict):
    """A wrong function, with the parts of the message, for a page that lays them out itself."""

    fault: str
    slip: str  # the author's explanation, if the function does what a known slip does
    report: str


def run(function: Callable[..., Any], cases: Iterable[Case]) -> list[Any]:
    """Return the outcome of each case. The function gets copies, so it cannot spoil them."""
    outcomes = []
    for case in cases:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            try:
                outcomes.append(copy.deepcopy(function(*copy.deepcopy(case))))
            except (Exception, SystemExit) as error:
                outcomes.append(Raised(type(error).__name__, str(error)[:LONGEST_SHOWN]))
    return outcomes


class Code:
    """A function to be written, right if it returns what the solution does on every case.

    `cases` may be a dict of named groups, among which a worksheet can share its marks. `sample`
    is a further case, which a worksheet shows to its students and does not mark.
    """

    kind = "code"

    def __init__(
        self,
        solution: Callable[..., Any],
        cases: Iterable[Any] | Callable[[np.random.Generator], Iterable[Any]],
        *,
        sample: Any = None,
        slips: Mapping[Callable[..., Any], str] | None = None,
        rtol: float = 1e-7,
        atol: float = 1e-12,
        seed: int = 0,
    ) -> None:
        self.solution, self.name, self.rtol, self.atol = solution, solution.__name__, rtol, atol
        given = cases(np.random.default_rng(seed)) if callable(cases) else cases
        self.cases: list[Case] = []
        self.groups: dict[str, slice] = {}
        for group, its_cases in given.items() if isinstance(given, Mapping) else [("", given)]:
            start = len(self.cases)
            self.cases += map(_as_case, its_cases)
            if len(self.cases) == start:
                raise ValueError(f"{self.name} needs at least one case{group and f' of {group}'}.")
            self.groups |= {group: slice(start, len(self.cases))} if group else {}
        self.sample = None if sample is None else _as_case(sample)
        self._expected = self._solve(self.cases)
        self._solve([] if self.sample is None else [self.sample])
        self.slips: dict[Callable[..., Any], str] = {}
        self._slip_outcomes: list[tuple[list[Any], str]] = []
        for slip, explanation in (slips or {}).items():
            outcomes = run(slip, self.cases)
            if self._first_failure(outcomes, self._expected) is None or self._slip(outcomes):
                raise ValueError(
                    f"No case tells {slip.__name__} from the solution and other slips."
                )
            self.slips[slip] = prose(explanation, f"The slip {slip.__name__}")
            self._slip_outcomes.append((outcomes, self.slips[slip]))

    @property
    def source(self) -> str:
        """The solution's own source."""
        try:
            source = textwrap.dedent(inspect.getsource(self.solution)).strip()
        except (OSError, TypeError):
            source = ""
        if not source.startswith("def "):
            raise ValueError(f"To be shown, {self.name} must be a plain def in a cell or a file.")
        return source

    @property
    def starter(self) -> str:
        """The solution's signature and docstring, with its body left out."""
        source = self.source
        function = ast.parse(source).body[0]
        assert isinstance(function, ast.FunctionDef)
        if ast.get_docstring(function) is None:
            raise ValueError(f"{self.name} needs a docstring, to tell the reader what it returns.")
        docstring = function.body[0]
        kept = source.splitlines()[: docstring.end_lineno]
        return "\n".join([*kept, " " * docstring.col_offset + "..."])

    def check(self, given: Any = None) -> Verdict:
        """Run a function on the cases, and mark it."""
        if is_blank(given):
            return NOT_ANSWERED
        if not callable(given):
            return Verdict("unreadable", f"Give the function itself, `{self.name}`, uncalled.")
        return self.judge(run(given, self.cases))

    def cases_of(self, group: str = "") -> list[Case]:
        """Return the cases of a group or, with no group named, all of them."""
        return self.cases[self._span(group)]

    def judge(self, outcomes: Sequence[Any], group: str = "") -> Verdict:
        """Mark the outcomes of `run(function, self.cases_of(group))`, wherever that was run."""
        cases, expected = self.cases_of(group), self._expected[self._span(group)]
        count = len(cases)
        if len(outcomes) != count:
            return Verdict("unreadable", f"There are {count} cases, but {len(outcomes)} results.")
        if all(map(_is_unwritten, outcomes)):
            message = f"Not answered yet: `{self.name}` returns nothing."
            return Verdict("unreadable", message, blank=True)
        failure = self._first_failure(outcomes, expected)
        if failure is None:
            passed = "its one case" if count == 1 else f"all {count} cases"
            return Verdict("right", f"`{self.name}` passes {passed}.")
        index, fault = failure
        fault, slip = f"Case {index + 1} of {count} fails: {fault}.", self._slip(outcomes, group)
        call, wanted = self._call(cases[index]), _labelled("expected", expected[index])
        report = "\n".join([call, _outcome(outcomes[index]), wanted])
        paragraphs = filter(None, [fault, slip, fenced(report)])  # arrays can be long, so come last
        return FailedCase("wrong", "\n\n".join(paragraphs), fault=fault, slip=slip, report=report)

    def instructions(self) -> str:
        return "Write this function."

    def _span(self, group: str) -> slice:
        return self.groups[group] if group else slice(None)

    def _solve(self, cases: list[Case]) -> list[Any]:
        outcomes = run(self.solution, cases)
        for case, outcome in zip(cases, outcomes):
            if isinstance(outcome, Raised) or outcome is None or _holds_nan(outcome):
                raise ValueError(f"The solution fails:\n{self._call(case)}\n{_outcome(outcome)}")
        return outcomes

    def _slip(self, outcomes: Sequence[Any], group: str = "") -> str:
        for its_outcomes, why in self._slip_outcomes:
            if not self._first_failure(outcomes, its_outcomes[self._span(group)]):
                return why
        return ""

    def _first_failure(self, got: Sequence[Any], expected: list[Any]) -> tuple[int, str] | None:
        faults = enumerate(map(self._fault, got, expected))
        return next(((index, fault) for index, fault in faults if fault), None)

    def _fault(self, got: Any, expected: Any) -> str:
        """Return how one outcome differs from another, or "" if it does not."""
        if isinstance(got, Raised) or isinstance(expected, Raised):
            same = type(got) is type(expected) and got.kind == expected.kind
            return "" if same else "the call raises an error"
        if isinstance(expected, dict):
            if not isinstance(got, dict) or got.keys() != expected.keys():
                return "the result should be a dict with the keys shown"
            got, expected = [got[key] for key in expected], tuple(expected.values())
        target = _numbers(expected)
        if isinstance(expected, tuple) or (isinstance(expected, list) and target is None):
            got = list(got) if isinstance(got, np.ndarray) and got.ndim else got
            if not isinstance(got, tuple | list) or len(got) != len(expected):
                return f"the result should have {len(expected)} parts"
            return next(filter(None, map(self._fault, got, expected)), "")
        if target is None:
            return "" if np.array_equal(_objects(got), _objects(expected)) else "the result differs"
        values = _numbers(got)
        if values is None:
            return "the result should be real numbers"
        if values.shape != target.shape:
            return f"the result has shape {values.shape}, not {target.shape}"
        rtol = 0 if np.asarray(expected).dtype.kind in "biu" else self.rtol  # counts are exact
        close = np.isclose(values, target, rtol=rtol, atol=self.atol, equal_nan=True)
        if close.all():
            return ""
        at = tuple(map(int, np.argwhere(~close)[0]))
        where = f"entry {list(at)}" if at else "the result"
        return f"{where} is {values[at]:.10g}, not {target[at]:.10g}"

    def _call(self, case: Case) -> str:
        names = list(inspect.signature(self.solution).parameters)
        if len(names) < len(case):
            names = [f"argument {number}" for number in range(1, len(case) + 1)]
        return "\n".join(_labelled(f"{name} =", value) for name, value in zip(names, case))


def _as_case(given: Any) -> Case:
    return given if isinstance(given, tuple) else (given,)


def _numbers(value: Any) -> np.ndarray | None:
    """Return a value as an array of floats, or None if it is anything else."""
    try:
        array = np.asarray(value)
        if array.dtype == object and not any(isinstance(x, str | None) for x in array.flat):
            return array.astype(float)  # Fractions, or SymPy's numbers
    except (ValueError, TypeError, OverflowError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _objects(value: Any) -> np.ndarray:
    try:
        return np.asarray(value, dtype=object)
    except ValueError:  # arrays of several shapes
        return np.asarray(None)


def _holds_nan(value: Any) -> bool:
    if isinstance(value, dict | tuple):
        return any(map(_holds_nan, value.values() if isinstance(value, dict) else value))
    array = _numbers(value)
    return array is not None and bool(np.isnan(array).any())


def _is_unwritten(outcome: Any) -> bool:
    if isinstance(outcome, Raised):
        return outcome.kind == "NotImplementedError"
    return outcome is None or outcome is ...


def _outcome(outcome: Any) -> str:
    if isinstance(outcome, Raised):
        return f"raised {outcome.kind}: {outcome.text}"[:LONGEST_SHOWN]
    return _labelled("returned", outcome)


def _labelled(label: str, value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        return f"{label} an integer of {value.bit_length()} bits"
    with np.printoptions(threshold=60, precision=8):
        text = f"the function {value.__name__}" if inspect.isfunction(value) else repr(value)
    text = text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " ..."
    return f"{label} " + text.replace("\n", "\n" + " " * (len(label) + 1))
