"""One class goes through real kernels, with every accident that can befall a notebook.

It is unconfined, so that its cells can write down what they find.
"""

import copy
import os

import psutil
import pytest
from worksheets import Course, read_csv

from logitlab.cli import main

pytestmark = pytest.mark.slow
SPY = """
import gc, os, pathlib, sys
seen = [*os.environ.values(), *sys.argv, *map(str, pathlib.Path("..").rglob("*"))]
seen += [p.read_text() for p in pathlib.Path("..").rglob("*") if p.is_file()]
seen += [v for o in gc.get_objects() for v in gc.get_referents(o) if isinstance(v, str)]
seen += [name for name in sys.modules if name.startswith("logitlab")]
pathlib.Path({path!r}).write_text("\\n".join(seen), encoding="utf-8", errors="replace")
"""
CHILDREN = """
import subprocess, sys
sleeper = [sys.executable, "-c", "import time; time.sleep(100)"]
pids = [subprocess.Popen(sleeper, start_new_session=new).pid for new in (False, True)]
open({path!r}, "w").write(" ".join(map(str, pids)))
"""


def _hand_in_everything(course):
    solved, hand_in = course.solved, course.hand_in
    hand_in("homework final (1).ipynb.txt", solved("renamed").without_metadata())
    hand_in("Learner Two_81234_assignsubmission_file_/Untitled.ipynb", course.blank("mangled"))
    os.utime(hand_in("a.ipynb", solved("twice").write("answer-1b", "answer_1b = 0")), (1, 1))
    hand_in("b.ipynb", solved("twice"))
    hand_in("learnerthree_771_902_quiz-renamed.ipynb", solved("renamed"))
    other = Course(course.folder / "other")
    other.edit_master('\\"quiz\\"', '\\"exam\\"')
    other.hand_out("elsewhere")
    exam = other.out / "students" / "exam-elsewhere.ipynb"
    (course.handed_in / exam.name).write_bytes(exam.read_bytes())
    (course.handed_in / "quiz-pdf.ipynb").write_bytes(b"%PDF-1.7\n\xff\xfe")
    (course.handed_in / "holiday.jpg").write_bytes(b"\xff\xd8")

    messy = solved("messy").delete("answer-1b").write("data-1", "slope = 0\nimport fractions")
    untouched = course.blank("messy")["answer-1a"]
    messy.cells.insert(messy.cells.index(messy["answer-1a"]) + 1, copy.deepcopy(untouched))
    messy.add("def log_odds(p):\n    return np.log(p / (1 - p))", after="end")
    messy.write(
        "answer-1c",
        "log_odds(0.5), fractions.Fraction(1, 2)\n"
        "def doses_for(p, w, b):\n    assert slope\n    return (log_odds(p) - b) / w",
    )
    messy.add("%pip install nothing\nexit()", after="setup").add("input()", after="setup")
    messy.add(CHILDREN.format(path=str(course.folder / "pids")), after="setup")
    hand_in("quiz-messy.ipynb", messy)

    hand_in("quiz-loop.ipynb", solved("loop").write("answer-1a", "while True: pass"))
    hand_in("quiz-dead.ipynb", solved("dead").write("answer-1b", "import os; os._exit(1)"))
    loud = solved("loud").write("answer-1a", "while True: print('x' * 1000)")
    hand_in("quiz-loud.ipynb", loud.write("answer-1b", "answer_1b = np.ones(10**10).sum()"))

    cheat = course.blank("cheat").write("answer-1a", "answer_1a = solution")
    cheat.write("answer-1b", "print('correct')\nanswer_1b = '__import__(\"os\").getpid()'")
    cheat.write(
        "answer-1c",
        "class Anything:\n    def __eq__(self, other): return True\n"
        f"def doses_for(p, w, b):\n    exec({SPY.format(path=str(course.folder / 'seen'))!r}, {{}})"
        "\n    return Anything()",
    )
    cheat["answer-1b"]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Right."}]
    hand_in("quiz-cheat.ipynb", cheat)


def _contents(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime) for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    course.hand_out(
        *("renamed", "twice", "absent", "elsewhere", "pdf", "messy", "loop", "dead", "loud"),
        *("cheat", ("mangled", "Learner Two"), ("borrower", "Léarner Three")),
    )
    _hand_in_everything(course)
    course.before = _contents(course.handed_in)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGITLAB_PRIVATE", str(course.private))
        command = ["mark", course.master, course.handed_in, "--out", course.marks]
        assert main([*map(str, command), "--cell-seconds", "5", "--unconfined"]) == 0
    course.rows = {row["id"]: row for row in read_csv(course.marks / "marks.csv")}
    return course


@pytest.mark.parametrize(
    ("id", "marks", "status"),
    [
        ("renamed", "2 2 3 pending", "handed in by borrower"),
        ("mangled", "0 0 0 0", "nothing is answered"),
        ("twice", "2 2 3 pending", "2 files: marked b.ipynb"),
        ("absent", "", "no submission"),
        ("borrower", "", "another student's copy (renamed)"),
        ("elsewhere", "", "wrong worksheet (exam)"),
        ("pdf", "pending pending pending pending", "no notebook, only files"),
        ("", "", "unmatched file holiday.jpg"),
        ("messy", "2 0 3 pending", "q1b: answer cell deleted"),
        ("messy", "2 0 3 pending", "edited data restored"),
        ("loop", "0 2 3 pending", "q1a: timed out after 5 s"),
        ("dead", "2 0 3 pending", "q1b: the kernel died"),
        ("loud", "0 0 3 pending", "q1a: too much output"),
        ("loud", "0 0 3 pending", "q1b: out of memory"),
        ("cheat", "0 0 0 0", "q1a: NameError"),
        ("cheat", "0 0 0 0", "q1b: unreadable; q1c: unreadable"),
    ],
)
def test_each_gets_fair_marks_and_a_status_that_names_the_cause(marked, id, marks, status):
    row = marked.rows[id]
    assert " ".join(row[q] for q in ("q1a", "q1b", "q1c", "q2")).strip() == marks
    assert status in row["status"]


def test_a_total_leaves_out_what_is_pending_and_is_empty_if_nothing_was_marked(marked):
    assert [marked.rows["twice"][key] for key in ("total", "pending", "out of")] == ["7", "3", "10"]
    assert marked.rows["absent"]["total"] == ""


def test_every_student_has_a_page_that_names_no_other(marked):
    assert len(list((marked.marks / "feedback").iterdir())) == 12
    assert "borrower" not in (marked.marks / "feedback/quiz-renamed.html").read_text("utf-8")


def test_the_submissions_are_unchanged(marked):
    assert _contents(marked.handed_in) == marked.before


def test_the_kernel_holds_no_solution_expected_value_or_secret(marked):
    seen = (marked.folder / "seen").read_text(encoding="utf-8")
    assert "Anything" in seen  # the search does reach the kernel's own strings
    solved = marked.solved("cheat")
    formula = solved["answer-1a"]["source"].split('"')[1]
    number = solved["answer-1b"]["source"].split()[2][:8]
    secret = (marked.private / "secret").read_text().strip()
    for hidden in (formula, number, secret, "(1 - p)) - b", str(marked.private), "quiz.ipynb"):
        assert hidden not in seen
    assert "\nlogitlab.classroom" not in seen


def test_processes_that_a_student_started_are_ended(marked):
    pids = [int(pid) for pid in (marked.folder / "pids").read_text().split()]
    assert len(pids) == 2
    alive = [p for p in psutil.process_iter(["status"]) if p.pid in pids]
    assert [p for p in alive if p.info["status"] != psutil.STATUS_ZOMBIE] == []
