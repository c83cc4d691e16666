"""What marking finds, for one question and for one student."""

from dataclasses import dataclass, field, replace

from logitlab.classroom import files
from logitlab.classroom.platforms import Sender
from logitlab.classroom.questions import Point
from logitlab.classroom.roster import Student
from logitlab.classroom.student_work import Work


@dataclass(frozen=True)
class Result:
    label: str
    out_of: float
    is_proof: bool
    # Or right, partly right, wrong, blank, unreadable, failed, pending, by hand.
    verdict: str = "not marked"
    mark: float | None = None
    message: str = ""  # Markdown, for the student
    flag: str = ""  # for the status column; it names no student and no file
    slips: tuple[str, ...] = ()  # Markdown: the known mistakes that it makes
    work: Work = field(default_factory=Work)
    question: str = ""
    solution: str = ""  # this and the rubric are for the lecturer
    rubric: tuple[Point, ...] = ()
    comment: str = ""  # the lecturer's
    in_notebook: str = ""  # the fingerprint of the notebook's own work, if `work` has more

    @property
    def cell(self) -> str:
        return "pending" if self.verdict == "pending" else as_number(self.mark)

    @property
    def is_short(self) -> bool:
        return self.mark is None or self.mark < self.out_of

    @property
    def is_doubtful(self) -> bool:
        """It has its mark, but a remark suggests that the mark may be harsh."""
        by_program = self.verdict not in ("pending", "by hand")
        return by_program and bool(self.flag and self.work and self.is_short)

    def held(self, flag: str = "") -> "Result":
        """The result, left for a person to give."""
        return replace(self, verdict="pending", mark=None).flagged(flag)

    def flagged(self, flag: str) -> "Result":
        return replace(self, flag=", ".join(filter(None, [self.flag, flag])))


@dataclass(frozen=True)
class Row:
    student: Student
    file: str
    results: list[Result]
    notes: list[str]
    concerns: list[str]  # they may name others, so the student never sees them
    others: list[str] = field(default_factory=list)  # the paths of files for a person to read
    sender: Sender | None = None
    late: str = ""

    @property
    def key(self) -> str:
        """Stands for the student in a spreadsheet, which may rewrite an id such as 007."""
        return files.digest(self.student.id or self.file, length=10)

    def ref(self, result: Result) -> str:
        """Says whose answer this is, to which question, and which version of their work."""
        return f"p{self.key}-{result.label}-{result.work.fingerprint}"

    @property
    def total(self) -> float | None:
        marks = [result.mark for result in self.results if result.mark is not None]
        return sum(marks) if marks else None

    @property
    def pending(self) -> float:
        return sum(result.out_of for result in self.results if result.verdict == "pending")

    @property
    def out_of(self) -> float:
        return sum(result.out_of for result in self.results)

    @property
    def remarks(self) -> list[str]:
        """Everything that the lecturer should look at."""
        flags = [f"q{result.label}: {result.flag}" for result in self.results if result.flag]
        return [*filter(None, [self.late]), *self.concerns, *self.notes, *flags]

    @property
    def status(self) -> str:
        waiting = [result.is_proof for result in self.results if result.verdict == "pending"]
        pending = ["proof pending" if all(waiting) else "marks pending"] * bool(waiting)
        return "; ".join(self.remarks + pending) or "ok"


def as_number(mark: float | None) -> str:
    return "" if mark is None else f"{round(mark, 3):g}"
