"""A worksheet, the master notebook that defines it, and each student's variant of it."""

import json
import linecache
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from logitlab.classroom import files, records, submissions
from logitlab.classroom.pictures import Album, picture, without_drawings
from logitlab.classroom.questions import Problem, Question
from logitlab.exercises import Choice, Code, Derive, Proof
from logitlab.exercises.verdict import fenced, prose

__all__ = ["Problem", "Question", "Worksheet", "draw", "load_master", "picture"]

Maker = Callable[[np.random.Generator], Problem]
SAMPLE_SECRET = "sample"
DRAWS = 10


def draw(rng: np.random.Generator, low: float, high: float, places: int = 2) -> float:
    """A random number with few decimals, so that the text shows exactly the number used."""
    return round(float(rng.uniform(low, high)), places)


@dataclass(frozen=True)
class Part:
    """A question in its place on the sheet."""

    label: str  # 2b, or 3 if the problem has one question
    number: str  # the problem's
    title: str
    problem: Problem
    question: Question

    @property
    def name(self) -> str:
        """What the student's answer is called in their notebook."""
        answer = self.question.answer
        return answer.name if isinstance(answer, Code) else f"answer_{self.label}"

    @property
    def asked(self) -> str:
        """Fingerprints of the numbers and of the words that the student saw, and of no answer."""
        answer = self.question.answer
        form = answer.starter if isinstance(answer, Code) else answer.kind
        if isinstance(answer, Derive):
            setting = answer.task["setting"]
            start = answer.task["find"].partition("=")[0]
            form = files.digest(setting["given"], setting["define"], start, answer.task["show"])
        text = without_drawings(f"{self.problem.setting}\n{self.question.text}{self._options}")
        numbers = sorted(set(re.findall(r"\d+(?:\.\d+)?", text)))
        return f"{files.digest(numbers, self.problem.data, answer.kind)} {files.digest(text, form)}"

    @property
    def statement(self) -> str:
        """The question with its setting, for a page that shows it alone."""
        text = f"{self.problem.setting}\n\n{self.question.text}{self._options}"
        return f"{text}\n\n{self.task}".strip()

    @property
    def task(self) -> str:
        """A derivation's definitions, hypotheses and goal. It is empty for any other question."""
        if not isinstance(answer := self.question.answer, Derive):
            return ""
        return f"{answer.preamble}\n\n{answer.instructions()}".strip()

    @property
    def solution(self) -> str:
        answer = self.question.answer
        routes = answer.worked_routes() if isinstance(answer, Derive) else ""
        return f"{self.question.solution}\n\n{routes}".strip()

    @property
    def wording(self) -> str:
        """The question as the student reads it."""
        question, answer = self.question, self.question.answer
        marks = f"{question.marks:g} mark{'s' * (question.marks != 1)}"
        how = "" if isinstance(answer, Code | Derive | Proof) else f"\n\n*{answer.instructions()}*"
        if "" not in question.shares:
            shares = (f"{share:g} for {group}" for group, share in question.shares.items())
            how = f"\n\n*Marks: {', '.join(shares)}.*"
        return f"**Question {self.label}** ({marks})\n\n{question.text}{self._options}{how}"

    @property
    def _options(self) -> str:
        answer = self.question.answer
        options = answer.options if isinstance(answer, Choice) else {}
        return "".join(f"\n\n**({letter})** {option}" for letter, option in options.items())

    @property
    def rubric(self) -> str:
        """Empty unless the question is a proof."""
        if not isinstance(answer := self.question.answer, Proof):
            return ""
        return "**Rubric**\n\n" + "\n".join(f"- {point}" for point in answer.points)

    @property
    def worked(self) -> str:
        return f"**Solution.** {self.solution}\n\n{self.rubric}".strip()


class Worksheet:
    """Problems in order. `name` goes into file names and stamps; students see `title`."""

    def __init__(self, name: str, title: str, introduction: str = "") -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,59}", name):
            raise ValueError(f"'{name}' cannot name a worksheet: use a-z, digits and hyphens")
        self.name, self.title = name, title
        self.introduction = introduction and prose(introduction, "The introduction")
        self.album = Album()
        self._makers: dict[str, tuple[str, Maker]] = {}

    def problem(self, title: str) -> Callable[[Maker], Maker]:
        """Add the decorated function as the next problem. In a notebook, show a sample of it."""

        def add(maker: Maker) -> Maker:
            if "get_ipython" in maker.__globals__:
                self._makers[maker.__name__] = title, maker  # a cell may be run again
                self._show(maker.__name__)
            elif self._makers.setdefault(maker.__name__, (title, maker))[1] is not maker:
                raise ValueError(f"two problems are called {maker.__name__}; rename one")
            return maker

        return add

    def variant(self, secret: str, student: str) -> list[Part]:
        """One student's questions. They depend on nothing but the arguments and the master."""
        parts = [part for name in self._makers for part in self._parts(name, secret, student)]
        given = {part.number: part.problem.given for part in parts}.values()
        names = Counter([*(name for g in given for name in g), *(part.name for part in parts)])
        for name, count in (names + Counter(["np", "math", "preview"])).items():
            if count > 1:
                raise ValueError(f"the name '{name}' would mean two things in a student's notebook")
        return parts

    def sample(self) -> list[Part]:
        """The variant that the master itself shows."""
        return self.variant(SAMPLE_SECRET, "")

    @property
    def edition(self) -> str:
        """Tells versions of a master apart by what they ask."""
        return files.digest({part.label: part.asked for part in self.sample()})

    def file_stem(self, student: str) -> str:
        return f"{self.name}-{files.safe_name(student)}" if student else self.name

    def _parts(self, name: str, secret: str, student: str) -> list[Part]:
        title, maker = self._makers[name]
        number = str(list(self._makers).index(name) + 1)
        problem = _make(maker, int(records.keyed(secret, "seed", self.name, name, student), 16))
        letters = "abcdefghijklmnopqrstuvwxyz" if len(problem.questions) > 1 else [""]
        return [
            Part(number + letter, number, title, problem, question)
            for letter, question in zip(letters, problem.questions)
        ]

    def _show(self, name: str) -> None:
        from IPython.display import display

        parts = self._parts(name, SAMPLE_SECRET, "")
        problem, heading = parts[0].problem, f"{parts[0].number}. {parts[0].title}"
        blocks = [f"## {heading}", problem.setting, problem.data and fenced(problem.data, "python")]
        for part in parts:
            answer = part.question.answer
            starter = fenced(answer.starter, "python") if isinstance(answer, Code) else ""
            blocks += [part.wording, part.task, starter, part.worked]
        markdown = "\n\n".join(filter(None, blocks))
        display({"text/markdown": markdown, "text/plain": f"Problem {heading}"}, raw=True)


def _make(maker: Maker, seed: int) -> Problem:
    """A ValueError means unlucky numbers, such as those that make a slip right: draw again."""
    for attempt in range(DRAWS):
        try:
            problem = maker(np.random.default_rng([seed, attempt]))
        except ValueError as error:
            failure = error
            continue
        except Exception as error:
            raise ValueError(f"problem {maker.__name__} fails: {error!r}") from error
        if not isinstance(problem, Problem):
            raise ValueError(f"problem {maker.__name__} must return a Problem")
        return problem
    raise ValueError(f"problem {maker.__name__} fails on {DRAWS} draws: {failure}") from failure


def load_master(path: Path) -> Worksheet:
    """Run a master's code cells, here in the lecturer's process, and return its worksheet."""
    if not path.exists():
        raise ValueError(f"there is no master at {path}")
    master = submissions.read(path.resolve(), path.name)
    if master.problem:
        raise ValueError(f"{path}: {master.problem}")
    # A student's notebook given by mistake must not run with the lecturer's secret at hand.
    if master.stamps or not any("Worksheet(" in cell.source for cell in master.cells):
        raise ValueError(f"{path} is not a master: that is the notebook with `Worksheet(...)`")
    namespace: dict[str, Any] = {"__name__": "master"}
    for number, cell in enumerate(master.cells, 1):
        if cell.kind == "code":
            name = f"<{path.name}, cell {number}, {files.digest(cell.source, length=6)}>"
            lines = (cell.source + "\n").splitlines(keepends=True)
            linecache.cache[name] = len(cell.source), None, lines, name  # for inspect.getsource
            try:
                exec(compile(cell.source, name, "exec"), namespace)
            except Exception as error:
                raise ValueError(f"{path}, cell {number}: {error!r}") from error
    sheets = {value for value in namespace.values() if isinstance(value, Worksheet)}
    if len(sheets) != 1 or not (sheet := sheets.pop())._makers:
        raise ValueError(f"{path} must make one Worksheet, with at least one problem")
    sheet.album = Album(path.parent, _pasted_pictures(path))
    return sheet


def _pasted_pictures(master: Path) -> dict[str, str]:
    cells = json.loads(master.read_text(encoding="utf-8-sig"))["cells"]
    return {
        f"attachment:{name}": f"data:{kind};base64,{''.join(''.join(data).split())}"
        for cell in cells
        for name, forms in (cell.get("attachments") or {}).items()
        for kind, data in forms.items()
    }
