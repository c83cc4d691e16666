"""Running one student's cells and fetching the answers, whatever the cells do."""

import json
import re
import threading
import time
from dataclasses import asdict, dataclass, field
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from logitlab.classroom import files
from logitlab.classroom.execution.confinement import Command
from logitlab.classroom.execution.kernel import (
    AGENT,
    Kernel,
    Limits,
    Reply,
    fresh_kernel,
    stopped_by,
)

_SHELL = "__import__('IPython').get_ipython()"


@dataclass(frozen=True)
class CodeCell:
    code: str
    question: str = ""  # the label of the question it stands under, if any
    is_answer: bool = False

    def defines(self, name: str) -> bool:
        return bool(re.search(rf"\bdef\s+{name}\b|\b{name}\s*(:[^=\n]+)?=(?!=)", self.code))


@dataclass(frozen=True)
class Request:
    """An answer to fetch: a variable, or a function's results on `cases` (packed arguments)."""

    question: str
    name: str
    as_text: bool = False
    cases: list[Any] | None = None
    group: str = ""  # of cases
    earlier: bool = False  # as it stood after its own cell, and not at the notebook's end

    @property
    def key(self) -> str:
        return f"{self.name} {self.group}{' earlier' * self.earlier}".strip()

    @property
    def sent(self) -> str:
        return json.dumps([self.name, self.as_text, self.cases, self.earlier])


@dataclass(frozen=True)
class Trouble:
    question: str
    cause: str
    limit: bool
    in_answer: bool = False  # it happened in the answer's own cell


@dataclass(frozen=True)
class Answers:
    """What came back: for each request's key, the JSON text that the kernel sent."""

    sent: dict[str, str] = field(default_factory=dict)
    troubles: list[Trouble] = field(default_factory=list)


@dataclass(frozen=True)
class Runner:
    """Runs notebooks, each in a kernel of its own."""

    confinement: Command
    limits: Limits = Limits()
    stop: threading.Event = field(default_factory=threading.Event)

    def run(self, cells: list[CodeCell], requests: list[Request]) -> Answers:
        """Run the cells in order, then fetch each answer.

        A cell that fails does not stop the rest. One that takes the kernel with it is left out,
        and the others run again in a new kernel.
        """
        attempt = _Attempt(list(cells), list(requests), self.limits)
        while attempt.requests:
            with fresh_kernel(self.confinement, self.limits, self.stop) as kernel:
                if attempt.run_cells(kernel):
                    attempt.fetch_answers(kernel)
        return Answers(attempt.sent, list(dict.fromkeys(attempt.troubles)))

    def run_once(
        self, cells: list[CodeCell], requests: list[Request], folder: Path, again: bool = False
    ) -> Answers:
        """`run`, unless `folder` holds the result for the same code, inputs, limits and packages.

        Only the answers are kept, not their marks, so a mended solution takes effect at once.
        """
        same = [*map(asdict, cells), *map(asdict, requests), asdict(self.limits), self._packages]
        path = folder / f"{files.digest(same, bool(self.confinement), length=32)}.json"
        if path.exists() and not again:
            kept = json.loads(path.read_text(encoding="utf-8"))
            return Answers(kept["sent"], [Trouble(**trouble) for trouble in kept["troubles"]])
        answers = self.run(cells, requests)
        files.write(path, json.dumps(asdict(answers)))
        return answers

    @cached_property
    def _packages(self) -> list[str]:
        """What students can import. A notebook that failed for want of a package may run now."""
        return sorted({f"{found.name} {found.version}" for found in metadata.distributions()})


def own_cell(name: str, cells: list[CodeCell]) -> CodeCell | None:
    """The last answer cell that defines a name or, failing that, the last cell that does."""
    defining = [cell for cell in cells if cell.defines(name)]
    return max(reversed(defining), key=lambda cell: cell.is_answer, default=None)


class _Attempt:
    """What is left to do for one notebook, and the time left to do it in."""

    def __init__(self, cells: list[CodeCell], requests: list[Request], limits: Limits) -> None:
        self.cells, self.requests, self.limits = cells, requests, limits
        self.own_cells = {request.name: own_cell(request.name, cells) for request in requests}
        self.spent = 0.0
        self.finished: set[CodeCell] = set()
        self.sent: dict[str, str] = {}
        self.troubles: list[Trouble] = []

    def run_cells(self, kernel: Kernel) -> bool:
        """False if the kernel was lost."""
        queue = [(cell, True) for cell in self.cells]
        for cell, first_try in queue:
            # What ran before a kernel was lost gets the time to run again.
            if self.spent > self.limits.notebook_seconds * (2 if cell in self.finished else 1):
                cause = f"not run: the notebook's {self.limits.notebook_seconds:g} s were used up"
                self._note(cell.question, stopped_by(cause))
                continue
            start = time.monotonic()
            reply = kernel.run(cell.code, self.limits.cell_seconds)
            answered = [name for name, own in self.own_cells.items() if own is cell]
            if answered and kernel.alive:
                keep = "\n".join(f"{AGENT}.keep({_SHELL}, {name!r})" for name in answered)
                kernel.run(keep, self.limits.cell_seconds)
            self.spent += time.monotonic() - start
            lacks_a_name = any(cause.startswith("NameError") for cause in reply.causes)
            if lacks_a_name and cell.is_answer and first_try and kernel.alive:
                # Students define a helper further down and scroll back up to use it.
                queue.append((cell, False))
                continue
            self._note(cell.question, reply, in_answer=bool(answered))
            if reply.limit or not kernel.alive:
                self.cells = [other for other in self.cells if other is not cell]
            else:
                self.finished.add(cell)
            if not kernel.alive:
                return False
        return True

    def fetch_answers(self, kernel: Kernel) -> None:
        # Plain values first: fetching them runs none of the student's code.
        self.requests.sort(key=lambda request: request.cases is not None)
        while self.requests:
            request = self.requests.pop(0)
            code = f"{AGENT}.report({_SHELL}, {request.sent!r})"
            reply = kernel.run(code, self.limits.cell_seconds)
            self._note(request.question, reply)
            self.sent[request.key] = reply.payload
            if not kernel.alive:
                return

    def _note(self, question: str, reply: Reply, in_answer: bool = False) -> None:
        if reply.causes:  # the later ones mostly follow from the first
            self.troubles.append(Trouble(question, reply.causes[0], reply.limit, in_answer))
