"""Stand-ins for Moodle and Canvas, which write and read files as the platforms' source does.

No live platform is tried. Each method names the file of moodle/moodle or instructure/canvas-lms
whose behaviour it follows.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True)
class Person:
    id: str  # Canvas's number, and the university's "ID number" in Moodle
    first: str
    last: str
    late: bool = False


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(
                zipfile.ZipInfo(name, (2026, 10, 5, 9, 0, 0)), data, zipfile.ZIP_DEFLATED
            )
    return stream.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _csv(rows):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(rows)
    return ("\ufeff" + stream.getvalue()).encode()


def _rows(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


class Moodle:
    name, most = "moodle", 100

    def __init__(self, people, first_number=4400):
        self.people = {str(first_number + n): person for n, person in enumerate(people)}

    def export(self, after_the_deadline=False):
        """mod/assign/gradingtable.php, downloaded."""
        header = ["Identifier", "Full name", "ID number", "Email address", "Status", "Grade"]
        header += ["Maximum Grade", "Grade can be changed", "Last modified (submission)"]
        rows = [[*header, "Last modified (grade)", "Feedback comments"]]
        for number, p in self.people.items():
            status = "Submitted for grading" + " - 1 day 2 hours late" * p.late
            status = status if after_the_deadline else "No submission"
            modified = "Monday, 28 September 2026, 9:00 AM" if after_the_deadline else "-"
            who = [f"Participant {number}", f"{p.first} {p.last}", p.id, f"{p.id}@example.org"]
            rows.append([*who, status, "", "100.00", "Yes", "-", modified, ""])
        return _csv(rows)

    def download(self, uploads):
        """mod/assign/classes/downloader.php."""
        members = {}
        for number, p in self.people.items():
            for name, data in uploads.get(p.id, {}).items():
                members[f"{p.first} {p.last}_{number}_assignsubmission_file/{name}"] = data
        return zipped(members)

    def import_grades(self, path):
        """mod/assign/feedback/offline/importgradeslib.php, and locallib.php beside it."""
        header, *rows = _rows(path)
        id, grade, _ = map(header.index, ("Identifier", "Grade", "Last modified (grade)"))
        given = {self.people[row[id][len("Participant ") :]].id: row[grade] for row in rows}
        return {who: float(g) for who, g in given.items() if g and 0 <= float(g) <= self.most}

    def import_files(self, path):
        """mod/assign/feedback/file/importziplib.php. Gives each person's files, by name."""
        found = {}
        for name, data in unzipped(path).items():
            _, number, kind, plugin, rest = name.split("_", 4)
            assert (kind, plugin) == ("assignsubmission", "file")
            found.setdefault(self.people[number].id, {})[rest] = data
        return found


class Canvas:
    name, most = "canvas", 10

    def __init__(self, people):
        self.people, self.attachments = {person.id: person for person in people}, {}

    def export(self, after_the_deadline=False):
        """lib/gradebook_exporter.rb."""
        totals = ["Assignments Current Score", "Assignments Current Score", "Current Score"]
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows = [[*header, "Quiz 10 (310)", "Quiz (311)", *totals]]
        rows.append([*[""] * 5, "Manual Posting", "", "", "", ""])
        rows.append(["    Points Possible", *[""] * 4, "5.00", "10.00", *["(read only)"] * 3])
        for p in self.people.values():
            rows.append([f"{p.last}, {p.first}", p.id, f"u{p.id}", f"{p.id}@example.org", "A"])
        rows.append(["Student, Test", "9999", "", "0f" * 20, "A"])
        return _csv([row + [""] * (10 - len(row)) for row in rows])

    def download(self, uploads):
        """lib/content_zipper.rb."""
        members = {}
        for p in self.people.values():
            start = re.sub(r"\W", "", f"{p.last}, {p.first}".lower() + "_LATE" * p.late)
            for name, data in uploads.get(p.id, {}).items():
                number = str(551000 + len(self.attachments))
                self.attachments[number] = p.id, name
                members[f"{start}_{p.id}_{number}_{name}"] = data
        return zipped(members)

    def import_grades(self, path):
        """lib/gradebook_importer.rb. An empty cell would wipe a grade out, so none may come."""
        header, points, *rows = _rows(path)
        assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (311)"]
        assert "Points Possible" in points[0] and float(points[5]) == self.most
        return {self.people[row[1]].id: float(row[5]) for row in rows}

    def import_files(self, path):
        """infer_comment_context_from_filename. A file takes the name of the student's own."""
        found = {}
        for name, data in unzipped(path).items():
            user, attachment = [p for p in PurePosixPath(name).name.split("_") if p.isdigit()][:2]
            owner, shown_as = self.attachments[attachment]
            assert owner == user
            found.setdefault(user, {})[shown_as] = data
        return found
