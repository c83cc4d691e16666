"""A problem and its questions, as an author writes them for one student's numbers."""

import dis
import inspect
import keyword
import pprint
import re
import textwrap
from collections.abc import Mapping
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from logitlab import exercises
from logitlab.classroom.execution.kernel_agent import pack, unpack
from logitlab.exercises import Choice, Code, Derive, Formula, Proof, Vector
from logitlab.exercises.verdict import prose

Answer: TypeAlias = Formula | Vector | Choice | Code | Derive | Proof


class Point(NamedTuple):
    """One line of a rubric."""

    text: str
    marks: float


class Question:
    """What is asked, how it is marked, and the worked solution. Texts are Markdown.

    For a function whose cases are in named groups, `marks` may give each group its share.
    """

    def __init__(
        self, text: str, answer: Answer, *, marks: float | Mapping[str, float], solution: str
    ) -> None:
        if not isinstance(answer, Answer):
            raise TypeError(
                "a question's answer is a Formula, Number, Vector, Choice, Code, Derive or Proof"
            )
        self.text, self.solution = prose(text, "A question"), prose(solution, "A solution")
        self.answer, self.shares = answer, _shares(answer, marks)
        self.marks = round(sum(self.shares.values()), 6)
        if min(self.shares.values()) <= 0 or not self.marks < 1000:
            raise ValueError(f"marks must be above 0 and below 1000, not {marks}")
        if isinstance(answer, Code):
            # Refuse now what could not pass between the marker and a student's kernel.
            outcomes = exercises.run(answer.solution, unpack(pack(answer.cases)))
            if answer.judge(unpack(pack(outcomes))).status != "right":
                raise ValueError(f"{answer.name} does not give the same results twice")

    @property
    def rubric(self) -> tuple[Point, ...]:
        """A proof's points share its marks as their "(2 marks)" say, or else equally."""
        if not isinstance(self.answer, Proof):
            return ()
        stated = [re.match(r"\((\d*\.?\d+) marks?\)\s*", point) for point in self.answer.points]
        weights = [float(found[1]) if found else 0 for found in stated]
        weights = weights if all(weights) else [1] * len(weights)
        return tuple(
            Point(point[found.end() if found else 0 :], self.marks * weight / sum(weights))
            for point, found, weight in zip(self.answer.points, stated, weights)
        )


def _shares(answer: Answer, marks: float | Mapping[str, float]) -> dict[str, float]:
    """The marks for each group of cases. The group "" is the whole answer."""
    if not isinstance(marks, Mapping):
        return {"": float(marks)}
    groups = list(answer.groups) if isinstance(answer, Code) else []
    if not groups or set(marks) != set(groups):
        raise ValueError(
            f"marks are shared among {list(marks)}, but the cases' groups are {groups}"
        )
    return {group: float(marks[group]) for group in groups}


class Problem:
    """A setting and its questions. Each item of `given` becomes a variable in the handout."""

    def __init__(
        self, setting: str, *questions: Question, given: Mapping[str, Any] | None = None
    ) -> None:
        if not 1 <= len(questions) <= 26 or not all(isinstance(q, Question) for q in questions):
            raise TypeError("a problem is its setting, followed by 1 to 26 of Question(...)")
        self.setting, self.questions = prose(setting, "A problem's setting"), questions
        self.given = dict(given or {})
        self.data = "\n".join(_assignment(name, value) for name, value in self.given.items())

    def runnable(self, code: Code) -> str:
        """The solution's source, after the imports that it needs in a student's notebook."""
        seen = inspect.getclosurevars(code.solution)
        used = {n: code.solution.__globals__.get(n) for n in _globals_of(code.solution.__code__)}
        lines = []
        for name, value in sorted((used | dict(seen.nonlocals)).items()):
            if value is None or name in (*self.given, code.name) or (name == "np" and value is np):
                continue
            module = getattr(value, "__module__", None)
            if inspect.ismodule(value):
                lines.append(_import(value.__name__, name))
            elif callable(value) and module and module != code.solution.__module__:
                lines.append(f"from {module} {_import(value.__name__, name)}")
            else:
                raise ValueError(
                    f"{code.name} uses '{name}', which a student does not have. Make it an "
                    "argument, define it inside the function, or put it in `given`."
                )
        return "\n".join([*lines, code.source])


def _import(name: str, alias: str) -> str:
    return f"import {name}" if name == alias else f"import {name} as {alias}"


def _globals_of(code: CodeType) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(_globals_of(c) for c in code.co_consts if isinstance(c, CodeType)))


def _assignment(name: str, value: Any) -> str:
    """Python source that sets `name`, with every number written out in full."""
    if not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError(f"'{name}' in `given` cannot be the name of a variable")
    array = np.asarray(value)
    if array.dtype.kind not in "biufU" or (
        array.dtype.kind == "f" and not np.isfinite(array).all()
    ):
        raise ValueError(f"'{name}' in `given` must be finite numbers, text, or an array of them")
    written = pprint.pformat(array.tolist(), width=88, compact=True)
    if not isinstance(value, np.ndarray):
        return f"{name} = {written}"
    if "\n" in written:
        written = f"\n{textwrap.indent(written, '    ')}\n"
    return f"{name} = np.array({written})"
