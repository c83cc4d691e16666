"""The class list: a spreadsheet of one's own, or a platform's export as it comes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from logitlab.classroom import spreadsheets
from logitlab.classroom.platforms import PLATFORMS, Export
from logitlab.classroom.spreadsheets import Row, Table, tidy

# In order of preference: a learning platform's export has several of these.
ID_COLUMNS = (
    *("id", "studentid", "studentnumber", "studentno", "idnumber", "userid", "username"),
    *("login", "email", "emailaddress"),
)
LAST_RESORTS = ("student", "name", "fullname", "studentname", "identifier")
NAME_COLUMNS = ("name", "fullname", "studentname", "student")
NAME_PARTS = ("firstname", "givenname", "forename", "lastname", "familyname", "surname")
MAX_STUDENTS = 5000


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""


EVERYBODY = Student("")


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    export: Export | None
    aliases: dict[str, set[str]]  # for each id, everything else that identifies that student

    def export_for(self, others: list[Student]) -> Export | None:
        """The export under the ids of another list of the same class, such as a handout's."""
        if self.export is None:
            return None
        by_alias = _unique(
            [(a.casefold(), id) for id, known in self.aliases.items() for a in known]
        )
        found = {other.id: by_alias.get(other.id.casefold()) for other in others}
        taken = set(found.values())
        by_name = _unique([(_name_key(s), s.id) for s in self.students if s.id not in taken])
        for key, id in _unique([(_name_key(o), o.id) for o in others if not found[o.id]]).items():
            found[id] = by_name.get(key)
        seats = {id: self.export.seats[ours] for id, ours in found.items() if ours}
        return replace(self.export, seats=seats)


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """The students of a CSV file with an id column and, if it has them, names."""
    wanted = (spreadsheets.heading(id_column),) if id_column else (*ID_COLUMNS, *LAST_RESORTS)
    table = spreadsheets.read(
        path,
        lambda header: any(column in header for column in wanted),
        f"a column called '{id_column or 'id'}'",
        matters=lambda column: column in (*wanted, *NAME_COLUMNS, *NAME_PARTS),
    )
    platform = next((p for p in PLATFORMS.values() if p.is_export(table)), None)
    rows = [(line, row) for line, row in table.rows if not platform or platform.is_student(row)]
    if not rows:
        raise ValueError(f"{path} lists no students")
    if len(rows) > MAX_STUDENTS:
        raise ValueError(f"{path} lists more than {MAX_STUDENTS} students")
    columns = _id_columns(table, wanted)
    students, lines, seats, aliases = [], dict[str, int](), {}, {}
    for line, row in rows:
        student = _student(row, columns, f"{path}, line {line}")
        # Ids that differ only in case would share a file on Windows and macOS.
        first = lines.setdefault(student.id.casefold(), line)
        if first != line:
            raise ValueError(f"{path}, line {line}: the id {student.id} is on line {first} too")
        students.append(student)
        others = (*ID_COLUMNS, "sisuserid", "sisloginid", "identifier")
        aliases[student.id] = {student.id, *(tidy(row[c]) for c in others if row.get(c))}
        if platform:
            seats[student.id] = seat = platform.seat(row)
            if not re.fullmatch("[0-9]+", seat.number):
                raise ValueError(
                    f"{path}, line {line}: '{seat.number}' is not one of {platform.NAME}'s "
                    "numbers for a student. Export the file again, and leave it unedited."
                )
    export = Export(platform.NAME, seats, platform.points(table)) if platform else None
    return Roster(students, export, aliases)


def _id_columns(table: Table, wanted: tuple[str, ...]) -> list[str]:
    """Where a row's id is looked for, in order. A name never stands in for a missing id."""
    present = [column for column in wanted if column in table.titles]
    columns = [column for column in present if column not in LAST_RESORTS]
    if "identifier" not in present:
        return columns or present[:1]
    # Moodle's own number serves where the site hides addresses and two students share a name.
    names = [row[present[0]].casefold() for _, row in table.rows]
    return [*(columns or present[:1] * (len(set(names)) == len(names))), "identifier"]


def _student(row: Row, columns: list[str], where: str) -> Student:
    column = next((column for column in columns if tidy(row[column])), None)
    if column is None:
        raise ValueError(
            f"{where}: the column '{columns[0]}' is empty; fill it, or use --id-column"
        )
    id = tidy(row[column])
    if not any(character.isalnum() for character in id):
        raise ValueError(f"{where}: '{id}' is no id, since it has no letter or digit")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", id, re.IGNORECASE):
        raise ValueError(
            f"{where}: a spreadsheet has rounded the id to {id}. "
            "Format the column as text and export it again."
        )
    whole = [row[key] for key in NAME_COLUMNS if key in row and key != column]
    name = whole[0] if whole else " ".join(row.get(key, "") for key in NAME_PARTS)
    return Student(id, tidy(name))


def _name_key(student: Student) -> str:
    return " ".join(sorted(re.findall(r"\w+", (student.name or student.id).casefold())))


def _unique(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """The pairs whose first item belongs to only one second."""
    counts = Counter(key for key, _ in set(pairs))
    return {key: value for key, value in pairs if counts[key] == 1}
