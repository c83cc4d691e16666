"""The files that go back to Moodle or Canvas: personal copies, grades and feedback."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from logitlab.classroom import files
from logitlab.classroom.platforms import PLATFORMS, Export, Grade, Seat, canvas, moodle
from logitlab.classroom.reports import feedback
from logitlab.classroom.results import Row
from logitlab.classroom.roster import Student
from logitlab.classroom.worksheet import Worksheet

PLACES = 2  # of a grade; both platforms show no more


@dataclass
class Uploads:
    """What was written for a platform, and what the lecturer should know before uploading it."""

    platform: str
    paths: list[Path] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def write_copies(out: Path, sheet: Worksheet, export: Export, copies: dict[Student, str]) -> Path:
    """One zip of everybody's copy. Moodle deals them out; Canvas can only list them."""

    def name(student: Student) -> str:
        number = export.seats[student.id].number
        if export.platform == moodle.NAME:
            return moodle.feedback_name(student.name, number, f"{sheet.name}.ipynb")
        return "-".join([sheet.name, *re.findall(r"[^\W_]+", student.name), number]) + ".ipynb"

    path = out / f"{export.platform.lower()}-copies.zip"
    files.write(path, files.zipped((name(student), text) for student, text in copies.items()))
    return path


def write_marks(
    folder: Path, sheet: Worksheet, rows: list[Row], export: Export | None, assignment: str | None
) -> Uploads | None:
    """The grade file and the feedback, of those students whose marks are final."""
    for old in (*folder.glob("*-grades.csv"), *folder.glob("*-feedback.zip")):
        old.unlink()
    senders = Counter(row.sender.platform for row in rows if row.sender)
    if not (senders or export):
        return None
    platform = senders.most_common(1)[0][0] if senders or not export else export.platform
    export = export if export and export.platform == platform else None
    uploads = Uploads(platform)
    final = [row for row in rows if row.student.id and not row.pending]
    seats = _seats(rows, platform, export)
    if unseated := [r.student.id for r in final if r.total is not None and r.key not in seats]:
        uploads.remarks.append(f"{platform}'s number is not known for {', '.join(unseated)}.")
    seated = [(row, seats[row.key]) for row in final if row.key in seats]
    column, most = _column(uploads, sheet, export, assignment)
    if grades := _grades(uploads, seated, most):
        if platform == moodle.NAME:
            uploads.remarks.append(
                "If Moodle's preview leaves grades out, upload again with 'Allow updating "
                "records' ticked."
            )
        text = PLATFORMS[platform].grade_file(grades, column, f"{most or rows[0].out_of:g}")
        _write(uploads, folder / f"{platform.lower()}-grades.csv", text)
    named = _moodle_feedback if platform == moodle.NAME else _canvas_feedback
    if members := _feedback(uploads, sheet, seated, named):
        _write(uploads, folder / f"{platform.lower()}-feedback.zip", files.zipped(members))
    return uploads


def _write(uploads: Uploads, path: Path, content: str | bytes) -> None:
    files.write(path, content)
    uploads.paths.append(path)


def _seats(rows: list[Row], platform: str, export: Export | None) -> dict[str, Seat]:
    """Moodle's numbers differ from one assignment to the next, so the download's come first."""
    sent = {r.key: r.sender.number for r in rows if r.sender and r.sender.platform == platform}
    listed = {r.key: export.seats.get(r.student.id) for r in rows} if export else {}
    seats = {key: seat for key, seat in listed.items() if seat}
    if any(seats[key].number != number for key, number in sent.items() if key in seats):
        seats = {}
    return {key: Seat(number) for key, number in sent.items() if number.isdigit()} | seats


def _column(
    uploads: Uploads, sheet: Worksheet, export: Export | None, assignment: str | None
) -> tuple[str, float | None]:
    """The grades' column, and the most that the platform allows in it, if that is known."""
    points = export.points if export else {}
    column: str | None = "Grade"
    if uploads.platform == canvas.NAME:
        column = canvas.column_for(
            points, [assignment] if assignment else [sheet.name, sheet.title]
        )
    if column is None:
        column = assignment or sheet.title
        uploads.remarks.append(
            f"Canvas will ask which assignment '{column}' is, unless one has that title. "
            "To settle it here, add --assignment TITLE, and --students with a fresh export."
        )
    if re.fullmatch(r"\d+([.,]\d+)?", most := points.get(column, "")):
        return column, float(most.replace(",", ".")) or None
    return column, None


def _grades(uploads: Uploads, seated: list[tuple[Row, Seat]], most: float | None) -> list[Grade]:
    marked = [(row, seat, row.total) for row, seat in seated if row.total is not None]
    if not marked:
        return []
    out_of = marked[0][0].out_of
    if most is None:
        uploads.remarks.append(f"The grades are out of {out_of:g}: see that the assignment is too.")
    elif most != out_of:
        uploads.remarks.append(
            f"The grades are scaled from {out_of:g} to the assignment's {most:g}."
        )
    scale = (most or out_of) / out_of
    return [
        Grade(row.student.name or row.student.id, seat, f"{round(total * scale, PLACES):g}")
        for row, seat, total in marked
    ]


Member = tuple[str, str | bytes]


def _feedback(
    uploads: Uploads,
    sheet: Worksheet,
    seated: list[tuple[Row, Seat]],
    named: Callable[[Worksheet, Row, Seat], Member | None],
) -> list[Member]:
    due = [(row, seat) for row, seat in seated if row.sender or row.total is not None]
    members = {row.student.id: named(sheet, row, seat) for row, seat in due}
    if by_hand := [id for id, member in members.items() if member is None]:
        uploads.remarks.append(
            f"Canvas has no notebook to attach feedback to for {', '.join(by_hand)}. "
            "Send them their pages yourself."
        )
    return [member for member in members.values() if member]


def _moodle_feedback(sheet: Worksheet, row: Row, seat: Seat) -> Member:
    name = moodle.feedback_name(row.student.name, seat.number, f"{sheet.name}-feedback.html")
    return name, feedback.page(sheet, row)


def _canvas_feedback(sheet: Worksheet, row: Row, seat: Seat) -> Member | None:
    """Canvas gives a comment's file the name of the student's own, so it must be of that type."""
    name = row.sender.file if row.sender and row.sender.upload else ""
    if name.lower().endswith(".zip"):
        return name, files.zipped([(f"{sheet.name}-feedback.html", feedback.page(sheet, row))])
    if name and (row.file or name.lower().endswith(".ipynb")):
        return name, feedback.notebook(sheet, row)
    return None
