"""A class that version 0.1.0 handed out and marked, with marks given by hand, marks the same.

first_edition.zip is as that version left it. One student's proof is a PDF, which it could not
show, and so the lecturer typed 3 over its 0.
"""

import zipfile
from pathlib import Path

import pytest
from worksheets import MASTERS, read_csv

from logitlab.classroom import marking
from logitlab.classroom.marking import mark
from logitlab.classroom.worksheet import load_master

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


def assert_the_same(old, master):
    marks, proofs = read_csv(old / "marks/marks.csv"), read_csv(old / "marks/proofs.csv")
    assert [row["total"] for row in marks] == ["19.5", "10", "19", "0", "0", "2"]
    now = mark_again(old, master)
    assert without(now, "status", "late", "ref") == without(marks, "status", "ref")
    assert without(read_csv(old / "marks/proofs.csv"), "ref") == without(proofs, "ref")
    changed = {a["id"]: a["status"] for a, b in zip(now, marks) if a["status"] != b["status"]}
    assert changed == {"s003": "ok"}


def test_it_marks_the_same_when_given_todays_master(old):
    assert_the_same(old, MASTERS[0])


def test_each_of_its_masters_still_asks_the_same_or_is_known_to_differ():
    editions = "78f28b6bde12859a b94e8a6bdc540c7e c30566120ea6df2b"
    editions += " d65e0c41c34eb87e aeba5b32dbf6bbd6 8cb983122e3fc543"
    changed = [
        old for old, path in zip(editions.split(), MASTERS) if load_master(path).edition != old
    ]
    assert changed == list(marking.FIRST_EDITIONS)


def test_where_todays_master_differs_the_kept_one_is_used(old, monkeypatch):
    monkeypatch.setattr(marking, "FIRST_EDITIONS", [load_master(MASTERS[0]).edition])
    changed = old / "changed.ipynb"
    changed.write_text(MASTERS[2].read_text("utf-8").replace('"week-3', '"week-1'), "utf-8")
    assert_the_same(old, changed)


def test_it_marks_the_same_with_its_own_master_and_the_marking_can_go_on(old):
    master, proofs = old / "week-1.ipynb", old / "marks/proofs.csv"
    still_open = proofs.read_text("utf-8")
    assert_the_same(old, master)

    proofs.write_text(still_open.replace("Three,q4,4,3,", "Three,q4,4,1,"), "utf-8")
    assert mark_again(old, master)[2]["q4"] == "1"

    next(old.rglob("proof.pdf")).write_bytes(b"%PDF-1.4 another proof")
    row = mark_again(old, master)[2]
    assert row["q4"] == "pending"
    assert "changed since it was given 1 by hand" in row["status"]
