"""A class that version 0.1.0 handed out and marked, with marks given by hand, marks the same.

first_edition.zip is as that version left it. One student's proof is a PDF, which it could not
show, and so the lecturer typed 3 over its 0.
"""

import zipfile
from pathlib import Path

import pytest
from worksheets import MASTERS, read_csv

from logitlab.classroom.marking import mark

pytestmark = pytest.mark.usefixtures("no_kernels")


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("first_edition.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def mark_again(old, master):
    mark(master, old / "handed-in", old / "marks", private=old / "private")
    return read_csv(old / "marks/marks.csv")


def without(rows, *columns):
    return [{key: value for key, value in row.items() if key not in columns} for row in rows]


@pytest.mark.parametrize("whose", ["its own", "today's"])
def test_it_marks_the_same_with_either_master(old, whose):
    marks, proofs = read_csv(old / "marks/marks.csv"), read_csv(old / "marks/proofs.csv")
    assert [row["total"] for row in marks] == ["19.5", "10", "19", "0", "0", "2"]
    for _ in range(2):
        now = mark_again(old, old / "week-1.ipynb" if whose == "its own" else MASTERS[0])
        assert without(now, "status", "late", "ref") == without(marks, "status", "ref")
        assert without(read_csv(old / "marks/proofs.csv"), "ref") == without(proofs, "ref")
    changed = {a["id"]: a["status"] for a, b in zip(now, marks) if a["status"] != b["status"]}
    assert changed == {"s003": "ok"}


def test_old_copies_of_its_files_can_still_be_typed_in(old):
    path = old / "marks/proofs.csv"
    text = path.read_text("utf-8")
    mark_again(old, old / "week-1.ipynb")
    path.write_text(text.replace("Three,q4,4,3,", "Three,q4,4,1,"), "utf-8")
    assert mark_again(old, old / "week-1.ipynb")[2]["q4"] == "1"


def test_its_mark_does_not_carry_over_to_a_later_pdf(old):
    mark_again(old, old / "week-1.ipynb")
    next(old.rglob("proof.pdf")).write_bytes(b"%PDF-1.4 another proof")
    row = mark_again(old, old / "week-1.ipynb")[2]
    assert row["q4"] == "pending"
    assert "changed since it was given 3 by hand" in row["status"]
