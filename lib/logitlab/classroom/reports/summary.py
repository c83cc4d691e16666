"""How the class did on each question, and its commonest slips. The page names nobody."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass

from logitlab.classroom.reports.rendering import render
from logitlab.classroom.results import Result, Row
from logitlab.classroom.ticks import History
from logitlab.classroom.worksheet import Worksheet
from logitlab.exercises.verdict import fenced

BANDS = ("full marks", "some marks", "no marks", "not answered", "pending")
MOST_SLIPS = 5
BARS = 10


@dataclass(frozen=True)
class QuestionSummary:
    label: str
    title: str
    text: str  # with sample numbers
    out_of: float
    mean: float | None  # of the marks that are given
    bands: dict[str, int]
    slips: list[tuple[str, int]]


def page(sheet: Worksheet, rows: list[Row], history: History) -> str:
    marked = [row for row in rows if row.total is not None or row.pending]
    totals = [row.total for row in marked if row.total is not None and not row.pending]
    return render(
        "summary.html",
        title=sheet.title,
        album=sheet.album,
        students=sum(bool(row.student.id) for row in rows),
        marked=len(marked),
        late=sum(bool(row.late) for row in rows),
        final=len(totals),
        out_of=rows[0].out_of,
        mean=statistics.mean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        bars=_histogram(totals, rows[0].out_of),
        questions=questions(sheet, marked, history),
    )


def questions(sheet: Worksheet, rows: list[Row], history: History) -> list[QuestionSummary]:
    summaries = []
    for place, part in enumerate(sheet.sample()):
        pairs = [(row, row.results[place]) for row in rows]
        pairs = [(row, result) for row, result in pairs if result.verdict != "not marked"]
        marks = [result.mark for _, result in pairs if result.mark is not None]
        bands = Counter(_band(result) for _, result in pairs)
        summaries.append(
            QuestionSummary(
                part.label,
                part.title,
                part.statement,
                part.question.marks,
                statistics.mean(marks) if marks else None,
                {band: bands[band] for band in BANDS},
                _commonest([_slips(row, result, history) for row, result in pairs]),
            )
        )
    return summaries


def _band(result: Result) -> str:
    if result.mark is None:
        return "pending"
    if result.verdict == "blank":
        return "not answered"
    return "no marks" if not result.mark else "some marks" if result.is_short else "full marks"


def _slips(row: Row, result: Result, history: History) -> list[str]:
    if _band(result) not in ("some marks", "no marks"):
        return []
    slips = list(result.slips)
    if result.rubric and (points := history.points(row.ref(result), result.mark)) is not None:
        slips += [f"Missed: {p.text}" for n, p in enumerate(result.rubric) if n not in points]
    slips += [f"Comment: {line}" for line in result.comment.splitlines() if line.strip()]
    if result.flag and result.verdict != "by hand":
        slips.append(fenced(result.flag.partition(":")[0]))  # an error's kind, without its details
    return slips or ["Wrong in a way that the master does not foresee."] * (
        result.verdict == "wrong"
    )


def _commonest(each_students: list[list[str]]) -> list[tuple[str, int]]:
    """One slip may be explained with each student's own decimals."""
    texts, counts = dict[str, str](), Counter[str]()
    for slips in each_students:
        alike = {re.sub(r"\d+\.\d+", "", slip): slip for slip in slips}
        texts = alike | texts
        counts.update(list(alike))
    return [(texts[key], count) for key, count in counts.most_common(MOST_SLIPS)]


def _histogram(totals: list[float], out_of: float) -> list[tuple[float, int]]:
    """Each bar's least total, and its count. Full marks fall in the last."""
    counts = Counter(min(BARS - 1, int(round(BARS * total / out_of, 9))) for total in totals)
    return [(bar * out_of / BARS, counts[bar]) for bar in range(BARS)]
