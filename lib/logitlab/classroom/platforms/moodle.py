"""The files of a Moodle assignment, in English.

The formats are those of mod/assign in Moodle's source: gradingtable.php for the grading
worksheet, classes/downloader.php for the download, and importgradeslib.php and importziplib.php
under feedback/ for the two uploads.
"""

import re

from logitlab.classroom import spreadsheets
from logitlab.classroom.platforms.terms import Grade, Seat, Sender
from logitlab.classroom.spreadsheets import Row, Table

NAME = "Moodle"
_PARTICIPANT = re.compile(r"Participant\s*(\d+)")
_MODIFIED = "Last modified (grade)"


def is_export(table: Table) -> bool:
    """Only an assignment's grading worksheet has the numbers that its download goes by."""
    return any(_PARTICIPANT.fullmatch(row.get("identifier", "")) for _, row in table.rows)


def is_student(row: Row) -> bool:
    return True


def seat(row: Row) -> Seat:
    # A status reads "Submitted for grading - 2 days 3 hours late - Graded".
    late = re.search(r"\d[\w ]* late\b", row.get("status", ""))
    modified = row.get(spreadsheets.heading(_MODIFIED)) or "-"
    number = _PARTICIPANT.sub(r"\1", row["identifier"])
    return Seat(number, late[0] if late else "", {_MODIFIED: modified})


def points(table: Table) -> dict[str, str]:
    """A worksheet is of one assignment. It has no maximum if that is graded on a scale."""
    return {"Grade": table.rows[0][1].get("maximumgrade", "")}


def sender_of(part: str) -> Sender | None:
    """From `Full Name_4417_assignsubmission_file`, a folder or the start of a file's name."""
    if found := re.match(r"([^_]*)_(\d+)_assignsubmission_[a-z]+(_|$)", part):
        return Sender(NAME, found[2], "" if found[1] == "Participant" else found[1])
    return None


def grade_file(grades: list[Grade], column: str, most: str) -> str:
    """It has no column of comments, which would replace any that were typed in Moodle."""
    header = ["Identifier", "Full name", column, "Maximum Grade", _MODIFIED]
    rows = [
        [f"Participant {g.seat.number}", g.name, g.mark, most, g.seat.cells.get(_MODIFIED, "")]
        for g in grades
    ]
    # Moodle's "-" for "never" would get an apostrophe here, and an empty cell means the same.
    return spreadsheets.as_csv([header, *([*row[:-1], row[-1].strip("-")] for row in rows)])


def feedback_name(name: str, number: str, file: str) -> str:
    """The name under which Moodle gives `file` to this student, submission or none."""
    plain = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
    return f"{plain}_{number}_assignsubmission_file_{file}"
