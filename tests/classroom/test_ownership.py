"""Nobody gains or loses marks through another's upload, and no file goes unread."""

import os

import pytest
from platform_files import Canvas, Moodle, Person, zipped
from worksheets import Notebook, read_csv

from logitlab.classroom import downloads
from logitlab.classroom.handout import hand_out

pytestmark = pytest.mark.usefixtures("no_kernels")
A, B, C = (
    Person("7713", "Learner", "Twin"),
    Person("7714", "Learner", "Twin"),
    Person("7717", "Learner", "Third"),
)
PDF = b"%PDF-1.4"


def totals(rows):
    return {id: row["total"] for id, row in rows.items() if id}


def download(course, platform, uploads):
    course.handed_in = course.folder / "download.zip"
    course.handed_in.write_bytes(platform.download(uploads))


def from_export(course, platform):
    (course.folder / "export.csv").write_bytes(platform.export())
    hand_out(course.master, course.out, course.folder / "export.csv", course.private)


@pytest.mark.parametrize("Platform", [Moodle, Canvas])
class TestWithARosterOfOnesOwn:
    """The platform's numbers are not on it, unless they happen to be its ids."""

    @pytest.fixture(autouse=True)
    def _handed_out(self, course):
        course.hand_out(*((p.id, f"{p.first} {p.last}") for p in (A, B, C)))

    def test_a_borrowed_blank_costs_its_owner_nothing(self, course, Platform):
        uploads = {A.id: {"quiz-7717.ipynb": course.blank(C.id).bytes}}
        uploads[C.id] = {"x.ipynb": course.solved(C.id).bytes}
        download(course, Platform([A, B, C]), uploads)
        assert totals(course.mark()) == {A.id: "", B.id: "", C.id: "7"}
        assert "quiz-7717.ipynb" not in (course.marks / "feedback/quiz-7717.html").read_text(
            "utf-8"
        )

    def test_a_borrowed_finished_copy_earns_its_owner_nothing(self, course, Platform):
        download(
            course, Platform([A, B, C]), {A.id: {"quiz-7717.ipynb": course.solved(C.id).bytes}}
        )
        rows = course.mark()
        assert totals(rows) == {A.id: "", B.id: "", C.id: ""}
        assert "no submission" in rows[C.id]["status"]

    def test_a_stranger_earns_nobody_anything(self, course, Platform):
        stranger = Person("8000", "Some", "Body")
        uploads = {"8000": {"quiz-7717.ipynb": course.solved(C.id).bytes}}
        uploads[A.id] = {"a.ipynb": course.solved(A.id).bytes}
        download(course, Platform([A, stranger]), uploads)
        rows = course.mark()
        assert totals(rows) == {A.id: "7", B.id: "", C.id: ""}
        assert "not certainly anybody" in rows[""]["status"]

    def test_an_export_given_at_marking_tells_namesakes_apart(self, course, Platform):
        platform = Platform([A, B, C])
        download(course, platform, {A.id: {"x.ipynb": course.solved(B.id).bytes}})
        (course.folder / "export.csv").write_bytes(platform.export())
        for options in ({"students": course.folder / "export.csv"}, {}):  # it is remembered
            rows = course.mark(**options)
            assert totals(rows) == {A.id: "", B.id: "", C.id: ""}
            assert "another student's copy (7714)" in rows[A.id]["status"]


def test_the_export_of_another_moodle_assignment_lends_none_of_its_numbers(course):
    from_export(course, Moodle([A, B, C]))
    platform = Moodle([A, B, C], first_number=5500)
    notebook = course.solved(C.id).write("proof-2", "")
    download(course, platform, {C.id: {"x.ipynb": notebook.bytes}})
    course.mark()
    assert platform.import_grades(course.marks / "upload/moodle-grades.csv") == {C.id: 70}


def test_canvas_says_which_upload_is_later_and_a_person_sees_what_only_the_other_has(course):
    from_export(course, platform := Canvas([C]))
    later = course.blank(C.id)
    later["answer-1b"]["source"] = course.solved(C.id)["answer-1b"]["source"]
    download(
        course, platform, {C.id: {"z.ipynb": course.solved(C.id).bytes, "a.ipynb": later.bytes}}
    )
    row = course.mark()[C.id]
    assert row["file"].endswith("a.ipynb")
    assert [row[q] for q in ("q1a", "q1b", "q1c")] == ["pending", "2", "pending"]


def test_a_draft_that_unpacking_left_newer_is_passed_over(course):
    course.hand_out("s001")
    final = course.hand_in("final.ipynb", course.solved("s001"))
    draft = course.hand_in("draft.ipynb", course.blank("s001").write("answer-1b", "answer_1b = 1"))
    os.utime(draft, (0, final.stat().st_mtime + 0.004))
    assert course.mark()["s001"]["total"] == "7"


def test_where_nothing_says_which_is_later_a_person_sees_both_answers(course):
    from_export(course, platform := Moodle([C]))
    wrong = course.solved(C.id).write("answer-1b", f"answer_1b = 0  # {'long ' * 20}")
    uploads = {"a.ipynb": wrong.bytes, "b.ipynb": course.solved(C.id).bytes}
    download(course, platform, {C.id: uploads})
    row = course.mark()[C.id]
    assert [row[q] for q in ("q1a", "q1b", "q1c")] == ["2", "pending", "3"]
    assert (course.marks / "proofs.html").read_text("utf-8").count("<pre>answer_1b = ") == 2


def test_a_borrower_is_told_why_and_work_that_has_gone_is_missed(course):
    from_export(course, platform := Moodle([A, C]))
    theirs = {"x.ipynb": course.solved(C.id).bytes}
    download(course, platform, {A.id: theirs | {"p.pdf": PDF}, C.id: theirs})
    course.mark()
    assert "made for somebody else" in (course.marks / "feedback/quiz-7713.html").read_text("utf-8")
    assert course.done.remarks == []
    download(course, platform, {A.id: theirs})
    course.mark()
    assert "The work of 7717 was marked last time" in course.done.remarks[0]


def test_names_that_only_look_like_canvass_are_read_as_before(course):
    course.hand_out(("s001", "Learner One"), ("s002", "Learner Two"))
    for id in ("s001", "s002"):
        course.hand_in(f"quiz_2026_10_{id}.ipynb", course.solved(id))
    assert totals(course.mark()) == {"s001": "7", "s002": "7"}
    assert not (course.marks / "upload").exists()


def test_with_no_roster_a_senders_files_still_go_together(course):
    course.hand_out()
    notebook = Notebook(course.out / "students/quiz.ipynb").write("answer-1b", "answer_1b = 0")
    download(course, Moodle([C]), {C.id: {"a.pdf": PDF, "x.ipynb": notebook.bytes}})
    (row,) = course.mark().values()
    assert (row["name"], row["q2"]) == ("Learner Third", "pending")


@pytest.mark.parametrize(
    ("name", "data", "marks"),
    [
        ("7713-proof.pdf", PDF, "pending 0 3 pending"),
        ("7713/IMG_0001.jpg", b"\xff\xd8", "pending 0 3 pending"),
        ("7713 final.ipynb", b'{"cells": [', "pending pending 3 pending"),
        ("7713.docx", b"PK", "pending pending 3 pending"),
        ("7713.zip", b"PK damaged", "pending pending 3 pending"),
        ("7713.txt", b"", "0 0 3 0"),
    ],
)
def test_no_zero_is_final_while_a_file_is_unread(course, name, data, marks):
    course.hand_out("7713")
    notebook = course.solved("7713").write("proof-2", "").write("answer-1b", "answer_1b = 0")
    notebook["answer-1a"]["source"] = course.blank("7713")["answer-1a"]["source"]
    course.hand_in("x.ipynb", notebook)
    course.hand_in(name, data)
    row = course.mark()["7713"]
    assert " ".join(row[q] for q in ("q1a", "q1b", "q1c", "q2")) == marks


def test_a_zip_gives_up_its_notebook_and_its_scan_and_writes_nothing_outside(course):
    course.hand_out("s001")
    inner = zipped({"../../../escape.ipynb": course.solved("s001").write("proof-2", "").bytes})
    course.hand_in("work.zip", zipped({"inner.zip": inner, "scan.pdf": PDF}))
    (row,) = course.mark().values()
    assert (row["total"], row["q2"]) == ("7", "pending")
    assert not list(course.folder.parent.rglob("escape.ipynb"))


def test_a_platforms_zip_may_lie_in_a_folder_beside_work_sent_by_mail(course):
    from_export(course, platform := Moodle([A, C]))
    course.hand_in(
        "all.zip",
        platform.download({A.id: {"x.ipynb": course.solved(A.id).write("proof-2", "").bytes}}),
    )
    course.hand_in("mailed.ipynb", course.solved(C.id).write("proof-2", ""))
    course.mark()
    assert [row["Grade"] for row in read_csv(course.marks / "upload/moodle-grades.csv")] == [
        "70"
    ] * 2


@pytest.mark.parametrize(
    "members", [{f"{n}.txt": "x" for n in range(201)}, {"a": "0" * 600, "b": "0" * 600}]
)
def test_a_zip_past_its_allowance_is_left_shut_and_named(course, monkeypatch, members):
    monkeypatch.setattr(downloads, "STUDENT_ZIP", downloads.Allowance(files=200, bytes=1000))
    course.hand_out("s001", "s002")
    course.hand_in("s001.zip", zipped(members))
    course.hand_in("s002.ipynb", course.solved("s002"))
    rows = course.mark()
    assert totals(rows) == {"s001": "", "s002": "7"}
    assert "too many files, or too much" in rows["s001"]["status"]


def test_a_download_that_broke_off_is_refused(course):
    course.hand_out("s001")
    course.handed_in = course.hand_in("all.zip", zipped({"a.ipynb": "x" * 99})[:-30])
    with pytest.raises(ValueError, match="not a folder or a whole zip"):
        course.mark()
