"""Whose file it is, which secret and questions it had, and what is lifted from it."""

import copy
import json

import pytest
from worksheets import Course, Notebook

from logitlab.classroom.execution.notebook_run import Answers, Runner

pytestmark = pytest.mark.usefixtures("no_kernels")


@pytest.mark.parametrize(
    "name",
    [
        "Untitled3 (2).ipynb",
        "Zoë One_4417_assignsubmission_file_/quiz-1.ipynb",
        "onezoe_LATE_2_88123_quiz-1-2.ipynb",
        "Quiz_1_attempt_2026-02-02-10-12-02_quiz-1 (2).ipynb",
        "Zoe One/Copy of quiz-1.ipynb",
    ],
)
def test_a_mangled_name_and_its_stray_numbers_change_nothing(course, name):
    course.hand_out(("1", "Zoë One"), ("2", "Learner Two"), ("12", "Zoë One"))
    course.hand_in(name, course.solved("1"))
    rows = course.mark()
    assert (rows["1"]["total"], rows["1"]["q2"]) == ("7", "pending")
    assert rows["2"]["status"] == rows["12"]["status"] == "no submission"


@pytest.mark.parametrize("name", ["quiz-s002.ipynb", "Learner Two_17_file/quiz-s001.ipynb"])
def test_another_students_notebook_earns_nothing_and_both_are_named(course, name):
    course.hand_out("s001", ("s002", "Learner Two"))
    course.hand_in(name, course.solved("s001"))
    rows = course.mark()
    assert rows["s002"]["total"] == rows["s001"]["total"] == ""
    assert "another student's copy (s001)" in rows["s002"]["status"]
    assert "handed in by s002" in rows["s001"]["status"]


def test_cells_pasted_from_another_copy_are_noticed(course):
    course.hand_out("s001", "s002")
    notebook = course.blank("s002")
    notebook["answer-1b"]["source"] = course.solved("s001")["answer-1b"]["source"]
    course.hand_in("x.ipynb", notebook)
    row = course.mark()["s002"]
    assert (row["q1b"], row["status"]) == ("0", "has cells from another student's copy (s001)")


def test_answers_typed_into_a_fresh_notebook_are_marked_by_its_name(course):
    course.hand_out("s001")
    notebook = course.solved("s001")
    notebook.cells[:] = [c for c in notebook.cells if c["id"].startswith(("answer", "proof"))]
    for cell in notebook.without_metadata().cells:
        cell["source"] = cell["source"].rpartition("\n")[0]
    course.hand_in("s001.ipynb", notebook)
    row = course.mark()["s001"]
    assert (row["total"], row["q2"]) == ("7", "pending")
    assert "no stamp" in row["status"]


def test_of_two_answer_cells_the_last_counts_and_the_status_says_so(course):
    course.hand_out("s001")
    notebook = course.solved("s001")
    notebook.cells.insert(-1, copy.deepcopy(notebook["answer-1b"]))
    course.hand_in("x.ipynb", notebook.write("answer-1b", "answer_1b = 0"))
    row = course.mark()["s001"]
    assert row["q1b"] == "2"
    assert "q1b: 2 answer cells, the last counts" in row["status"]


def test_cells_of_the_wrong_type_and_a_proof_in_a_new_cell_still_count(course):
    course.hand_out("s001")
    notebook = course.solved("s001").delete("proof-2").add("By calculus.", "end", "markdown")
    notebook["answer-1b"]["cell_type"] = "markdown"
    course.hand_in("x.ipynb", notebook)
    row = course.mark()["s001"]
    assert (row["total"], row["q2"]) == ("7", "pending")


@pytest.mark.parametrize("form", ["np.array([{}])", "np.float32({})", "'{}'", "sp.Float({})"])
def test_a_number_may_come_in_any_wrapping_and_a_formula_from_sympy(course, form):
    course.hand_out("s001")
    notebook = course.solved("s001").add("import sympy as sp", "setup")
    number = notebook["answer-1b"]["source"].split()[2]
    notebook.write("answer-1b", f"answer_1b = {form.format(number)}")
    notebook.write("answer-1a", "answer_1a = sp.exp(slope * sp.Symbol('x') + bias)")
    course.hand_in("x.ipynb", notebook)
    assert course.mark()["s001"]["total"] == "7"


def test_a_formula_that_is_only_rounded_is_brought_to_the_lecturers_notice(course):
    course.hand_out("s001")
    notebook = course.solved("s001")
    notebook.write("answer-1a", "answer_1a = f'{np.exp(bias):.5f} e^({slope} x)'")
    course.hand_in("x.ipynb", notebook)
    assert "q1a: close, perhaps only rounded" in course.mark()["s001"]["status"]


def test_a_newer_blank_does_not_displace_work(course):
    course.hand_out("s001")
    course.hand_in("a.ipynb", course.solved("s001"))
    course.hand_in("a (1).ipynb", course.blank("s001"))
    assert course.mark()["s001"]["total"] == "7"


@pytest.mark.parametrize(
    "text", ["", "[]", "null", '{"cells": 3}', '{"cells": [{}]}', '{"cells": []}', "[" * 100_000]
)
def test_a_broken_file_is_named_and_stops_nothing(course, text):
    course.hand_out("s001", "s002")
    (course.handed_in / "s001.ipynb").write_text(text)
    course.hand_in("x.ipynb", course.solved("s002"))
    rows = course.mark()
    assert (rows["s001"]["total"], rows["s002"]["total"]) == ("", "7")
    assert rows["s001"]["status"].startswith("s001.ipynb: ")


@pytest.mark.parametrize(
    "sent",
    ["[", "7", '{"value": {"array": [1], "shape": [9, 9], "kind": "f"}}', '{"value": NaN}']
    + ['{"calls": [1, 2]}', '{"calls": 3}', '{"calls": [{"error": 1}, {}]}', '{"value": true}']
    + [
        '{"value": "\\ud800"}',
        '{"value": {"list": [{"dict": {}}]}}',
        '{"value": 1e999}',
        '{"value": 1, "calls": 3}',
    ],
)
def test_whatever_a_kernel_sends_is_only_data(course, monkeypatch, sent):
    answers = dict.fromkeys(["answer_1a", "answer_1b", "doses_for"], sent)
    monkeypatch.setattr(Runner, "run", lambda *_: Answers(answers))
    course.hand_out("s001")
    course.hand_in("x.ipynb", course.solved("s001"))
    row = course.mark()["s001"]
    assert row["total"] == "0"
    assert "q1c: " in row["status"]


def test_with_no_roster_each_file_is_a_student(course):
    course.hand_out()
    course.hand_in("one.ipynb", Notebook(course.out / "solutions/quiz-solutions.ipynb"))
    course.hand_in("two.ipynb", Notebook(course.out / "students/quiz.ipynb"))
    rows = course.mark()
    assert (rows["one.ipynb"]["total"], rows["two.ipynb"]["total"]) == ("7", "0")
    assert "holds cells of the solutions copy" in rows["one.ipynb"]["status"]


def test_another_class_stays_out_and_a_late_student_comes_in(course, tmp_path):
    course.hand_out("a", "b")
    course.hand_out("late")
    course.hand_out("x", "y", out=tmp_path / "other-class")
    for id in ("a", "late"):
        course.hand_in(f"quiz-{id}.ipynb", course.solved(id))
    assert {id: row["total"] for id, row in course.mark().items()} == {
        "a": "7",
        "b": "",
        "late": "7",
    }


class TestWhatChangedSinceTheHandout:
    @pytest.fixture(autouse=True)
    def _handed_in(self, course):
        course.hand_out("s001")
        course.hand_in("x.ipynb", course.solved("s001"))

    def test_a_changed_secret_is_refused(self, course):
        (course.private / "secret").write_text("f" * 64)
        with pytest.raises(ValueError, match="is not the one quiz was handed out with"):
            course.mark()

    def test_a_lost_secret_is_not_replaced(self, course):
        (course.private / "secret").unlink()
        for action in (course.mark, course.hand_out):
            with pytest.raises(ValueError, match="there is no secret"):
                action()

    def test_a_colleagues_private_folder_is_refused(self, course, tmp_path):
        colleague = Course(tmp_path / "colleague")
        colleague.hand_out("s001")
        course.private = colleague.private
        with pytest.raises(ValueError, match="none of these notebooks was handed out with"):
            course.mark()

    def test_changed_numbers_are_refused_even_as_a_rewording(self, course):
        course.edit_master("0.6, 0.95", "0.1, 0.5")
        with pytest.raises(ValueError, match="the handout's numbers in 1b"):
            course.mark(reworded=["1b"])
        assert not (course.marks / "marks.csv").exists()

    def test_changed_words_need_saying_so(self, course):
        course.edit_master("Which dose", "What dose")
        with pytest.raises(ValueError, match="--reworded 1b"):
            course.mark()
        assert course.mark(reworded=["1b"])["s001"]["total"] == "7"

    def test_a_mended_solution_changes_the_marks_and_runs_nothing_again(self, course, monkeypatch):
        assert course.mark()["s001"]["q1b"] == "2"
        monkeypatch.setattr(Runner, "run", None)
        course.edit_master("Number(needed,", "Number(needed + 1,")
        assert course.mark()["s001"]["q1b"] == "0"

    def test_installing_a_package_runs_the_notebooks_again(self, course, monkeypatch, tmp_path):
        course.mark()
        description = tmp_path / "packages/plots-1.dist-info/METADATA"
        description.parent.mkdir(parents=True)
        description.write_text("Name: plots\nVersion: 1\n")
        monkeypatch.syspath_prepend(tmp_path / "packages")
        runs = []
        monkeypatch.setattr(Runner, "run", lambda *asked: runs.append(asked) or Answers())
        course.mark()
        assert len(runs) == 1

    def test_a_handout_of_a_later_format_is_named(self, course):
        text = json.dumps(course.solved("s001").json).replace("[logitlab 1 ", "[logitlab 2 ")
        (course.handed_in / "x.ipynb").write_text(text)
        assert "handout format 2" in course.mark()["s001"]["status"]

    def test_marks_are_not_written_among_the_submissions(self, course):
        course.marks = course.handed_in / "marks"
        with pytest.raises(ValueError, match="never changed"):
            course.mark()
