"""The files of a Canvas course and assignment.

The formats are those of Canvas's source: gradebook_exporter.rb, gradebook_importer.rb and
content_zipper.rb under lib/, and infer_comment_context_from_filename for the upload of comments.
"""

import re

from logitlab.classroom import spreadsheets
from logitlab.classroom.platforms.terms import Grade, Seat, Sender
from logitlab.classroom.spreadsheets import Row, Table

NAME = "Canvas"
_POINTS = "Points Possible"
_COLUMNS = ("SIS User ID", "SIS Login ID", "Section")
_NAMED = re.compile(
    r"(?P<name>\w*?)(?P<late>_LATE)?_(?P<number>[1-9]\d*)_"
    r"((?P<upload>[1-9]\d*)_.|(text|link)\.html$)"
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<number>anon_\w{5})_(?P<upload>\d+)_")


def is_export(table: Table) -> bool:
    return {"id", "sisloginid", "section"} <= set(table.titles)


def is_student(row: Row) -> bool:
    """False for the rows of posting policies and of points, and for Canvas's own test student."""
    name = row.get("student", f"{row.get('lastname')}, {row.get('firstname')}")
    if not row["id"]:
        return bool(name.strip(", ")) and not name.startswith(_POINTS)
    is_hash = re.fullmatch(r"[0-9a-f]{40}", row["sisloginid"])
    return not (name == "Student, Test" or (is_hash and not row.get("sisuserid")))


def seat(row: Row) -> Seat:
    return Seat(row["id"], "", {c: row.get(spreadsheets.heading(c), "") for c in _COLUMNS})


def points(table: Table) -> dict[str, str]:
    row = next((row for _, row in table.rows if _POINTS in row.values()), {})
    columns = {key: title for key, title in table.titles.items() if re.search(r" \(\d+\)$", title)}
    return {title: row.get(key, "") for key, title in columns.items()}


def sender_of(part: str) -> Sender | None:
    """From `lastfirst_LATE_7713_551009_week-1.ipynb`: the student's number, then the file's."""
    if not (found := _ANONYMOUS.match(part) or _NAMED.match(part)):
        return None
    name, upload = found.groupdict().get("name", ""), int(found["upload"] or 0)
    return Sender(NAME, found["number"], name, bool(found["late"]), upload, part)


def column_for(export_points: dict[str, str], titles: list[str]) -> str | None:
    """The one assignment that has one of these titles or ids. A near match might be another."""
    wanted = {spreadsheets.heading(title) for title in titles}
    matching = [
        column
        for column in export_points
        if wanted & {spreadsheets.heading(text) for text in (column, *column.rsplit(" ", 1))}
    ]
    return matching[0] if len(matching) == 1 else None


def grade_file(grades: list[Grade], column: str, most: str) -> str:
    rows = [
        [g.name, g.seat.number, *(g.seat.cells.get(name, "") for name in _COLUMNS), g.mark]
        for g in grades
    ]
    points_row = [f"    {_POINTS}", "", *("" for _ in _COLUMNS), most]
    return spreadsheets.as_csv([["Student", "ID", *_COLUMNS, column], points_row, *rows])
