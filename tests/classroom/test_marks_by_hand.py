"""What a lecturer types survives a second run, and a spreadsheet."""

import csv

import pytest
from worksheets import read_csv

from logitlab.classroom import files


@pytest.fixture(autouse=True)
def _marked_once(course, no_kernels):
    course.hand_out(("007", "=1+1"), ("008", "x;=1+1"), "009")
    for id in ("007", "008"):
        course.hand_in(f"quiz-{id}.ipynb", course.solved(id))
    course.mark()


def edit(path, id, delimiter=",", encoding="utf-8-sig", **cells):
    """Type into a row, and save as a spreadsheet does: sorted anew, with ids turned to numbers."""
    rows = read_csv(path)
    for row in rows:
        row.update(cells if row["id"].lstrip("0") == id.lstrip("0") else {})
        row["id"] = row["id"].lstrip("0")
    with path.open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(rows))


@pytest.mark.parametrize(
    ("delimiter", "encoding", "typed"),
    [
        (",", "utf-8", "2.5"),
        (";", "utf-8-sig", "2,5"),
        (",", "utf-8", "2,50"),
        ("\t", "utf-8", "2.5"),
    ],
)
def test_a_proofs_mark_and_comment_survive(course, delimiter, encoding, typed):
    comment = "- Good; but\nwhy is $z > 0$?"
    edit(course.marks / "proofs.csv", "007", delimiter, encoding, mark=typed, comment=comment)
    for _ in range(2):
        rows = course.mark()
        assert [rows["007"][key] for key in ("q2", "total", "status")] == ["2.5", "9.5", "ok"]
        assert rows["008"]["q2"] == "pending"
    assert read_csv(course.marks / "proofs.csv")[0]["comment"] == "'" + comment
    assert "Good; but" in (course.marks / "feedback/quiz-007.html").read_text(encoding="utf-8")


def test_marks_typed_straight_into_marks_csv_survive_too(course):
    edit(course.marks / "marks.csv", "007", q2="0", q1a="1,5")
    edit(course.marks / "marks.csv", "009", q2="3")
    for _ in range(2):
        rows = course.mark()
        assert [rows["007"][key] for key in ("q1a", "q2", "total")] == ["1.5", "0", "6.5"]
        assert (rows["007"]["status"], rows["009"]["total"]) == ("q1a: mark set by hand", "3")


def test_an_old_copy_of_marks_csv_saved_over_the_new_overrides_nothing(course):
    old = (course.marks / "marks.csv").read_bytes()
    course.edit_master("Number(needed,", "Number(needed + 1,")
    course.mark()
    (course.marks / "marks.csv").write_bytes(old)
    assert course.mark()["007"]["q1b"] == "0"


def test_a_changed_proof_is_pending_again_and_its_old_mark_is_kept(course):
    edit(course.marks / "proofs.csv", "007", mark="3")
    course.hand_in("quiz-007.ipynb", course.solved("007").write("proof-2", "It is clear."))
    row = course.mark()["007"]
    assert row["q2"] == "pending"
    assert "q2: changed since it was given 3 by hand" in row["status"]
    course.hand_in("quiz-007.ipynb", course.solved("007"))
    assert course.mark()["007"]["q2"] == "3"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"mark": "good"}, "line 3: 'good' is not a mark"),
        ({"mark": "02. Mai"}, "is not a mark"),
        ({"mark": "-1"}, "is not a mark"),
        ({"mark": "4"}, "out of 3"),
        ({"mark": "2", "ref": ""}, "ref is missing"),
    ],
)
def test_a_mark_that_makes_no_sense_is_refused_and_nothing_is_lost(course, cells, cause):
    edit(course.marks / "proofs.csv", "007", **cells)
    before = (course.marks / "proofs.csv").read_bytes()
    with pytest.raises(ValueError, match=cause):
        course.mark()
    assert (course.marks / "proofs.csv").read_bytes() == before


def test_two_files_that_disagree_are_refused(course):
    edit(course.marks / "proofs.csv", "007", mark="1")
    edit(course.marks / "marks.csv", "007", q2="2")
    with pytest.raises(ValueError, match="q2 is 2 here but 1 in proofs.csv"):
        course.mark()


def test_other_edits_are_kept_in_a_copy(course):
    edit(course.marks / "marks.csv", "007", status="see me")
    course.mark()
    (kept,) = (course.marks / "edited").iterdir()
    assert "see me" in kept.read_text(encoding="utf-8")


@pytest.mark.parametrize("failing", ["ledger.json", "proofs.csv", "marks.csv"])
def test_a_crash_while_writing_loses_no_mark(course, monkeypatch, failing):
    edit(course.marks / "marks.csv", "007", q2="2")
    write = files.write

    def crash(path, text):
        if path.name == failing:
            raise KeyboardInterrupt
        write(path, text)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files, "write", crash)
        course.mark()
    assert course.mark()["007"]["q2"] == "2"


def test_no_name_becomes_a_formula(course):
    for name in ("marks.csv", "proofs.csv"):
        assert [row["name"] for row in read_csv(course.marks / name)][:2] == ["'=1+1", "x;'=1+1"]
