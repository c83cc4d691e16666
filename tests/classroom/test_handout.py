import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from worksheets import MASTERS, Course

from logitlab.classroom.handout import hand_out, start_master
from logitlab.classroom.worksheet import load_master
from logitlab.cli import main


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_command_writes_one_copy_for_everybody_and_keeps_solutions_apart(course):
    assert main(["handout", str(course.master), "--out", str(course.out)]) == 0
    assert os.listdir(course.out / "students") == ["quiz.ipynb"]
    assert (course.out / "solutions/quiz-solutions.ipynb").exists()
    notebook = json.loads((course.out / "students/quiz.ipynb").read_text(encoding="utf-8"))
    assert notebook["metadata"]["logitlab"]["format"] == 1


def test_numbers_depend_on_the_id_and_the_secret_alone(course, tmp_path):
    course.hand_out("a", "b")
    course.hand_out("c", "b", out=tmp_path / "again")
    path = Path("students/quiz-b.ipynb")
    assert contents(course.out)[path] == contents(tmp_path / "again")[path]
    other = Course(tmp_path / "other")
    other.hand_out("b")
    data = [
        n["data-1"]["source"].split("#")[0] for n in (*map(course.blank, "ab"), other.blank("b"))
    ]
    assert len(set(data)) == 3


def test_the_secret_is_private_and_in_nothing_that_is_handed_out(course):
    shutil.rmtree(course.private)
    course.hand_out("a")
    secret = (course.private / "secret").read_bytes().strip()
    assert len(secret) == 64
    assert not any(secret in data for data in contents(course.out).values())
    if sys.platform != "win32":
        assert (course.private / "secret").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_sees_no_secret_record_solutions_or_marks(course):
    course.hand_out("a")
    course.hand_in("a.ipynb", course.blank("a"))
    course.mark()
    subprocess.run(["git", "init", "-q"], cwd=course.folder, check=True)
    seen = subprocess.check_output(["git", "status", "-suall"], cwd=course.folder, text=True)
    assert "handout/students/quiz-a.ipynb" in seen
    assert not [word for word in ("secret", "handouts", "solutions", "marks") if word in seen]


def test_a_handout_says_nothing_of_the_answers_not_even_a_hash(course, tmp_path):
    course.hand_out("a")
    course.edit_master("Number(needed,", "Number(needed + 1,")
    course.edit_master('f\\"e^(', 'f\\"2 e^(')
    course.edit_master("- b) / w", "+ b) / w")
    course.edit_master("rng.uniform(0.1, 0.9, 5)", "rng.uniform(0.2, 0.9, 6)")
    course.hand_out("a", out=tmp_path / "again")
    assert contents(course.out / "students") == contents(tmp_path / "again/students")
    assert contents(course.out / "solutions") != contents(tmp_path / "again/solutions")


def test_work_is_never_overwritten_but_a_late_student_is_added(course):
    course.hand_out("a")
    path = course.out / "students/quiz-a.ipynb"
    path.write_text(work := json.dumps(course.solved("a").json))
    done = course.hand_out("a", "b")
    assert path.read_text() == work
    assert [p.name for p in done.written] == ["quiz-b.ipynb", "quiz-b-solutions.ipynb"]


def test_new_questions_are_not_mixed_into_an_old_folder(course):
    course.hand_out("b")
    before = contents(course.out)
    course.edit_master("1.1, 3, 3", "4, 5, 3")
    with pytest.raises(ValueError, match="Nothing was written"):
        course.hand_out("a", "b")
    assert contents(course.out) == before


def test_any_id_gives_a_file_of_its_own_inside_the_folder(course):
    ids = ["../x", "..\\x", "x", "=1+1", "<b>", "b", "CON", "学生", "学校", "y" * 300]
    done = course.hand_out(*ids)
    assert {path.parent for path in done.written} == {done.students, done.solutions}
    assert len(os.listdir(done.students)) == len(ids)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("within=1e-5", "within=needed / 1e5", "could give the answer away"),
        ("draw(rng, 2, 6)", "np.random.uniform(2, 6)", "something else on each run"),
        ("- b) / w", "+ bias) / w + wanted", "uses 'wanted', which a student does not have"),
        ("draw(rng, 2, 6)", "missing", "problem dose fails: NameError"),
        ("import numpy as np", "%matplotlib inline", "cell 2: SyntaxError"),
        ("def diminishing_returns", "def dose", "two problems are called dose"),
        ('{\\"slope\\":', '{\\"doses_for\\":', "would mean two things"),
    ],
)
def test_a_faulty_master_is_refused_before_anything_is_written(course, old, new, cause):
    course.edit_master(old, new)
    with pytest.raises(ValueError, match=cause):
        course.hand_out("a")
    assert not course.out.exists()


def test_the_private_folder_may_not_be_among_the_copies(course):
    with pytest.raises(ValueError, match="is for sharing"):
        hand_out(course.master, course.out, private=course.out / "students/private")


def test_a_students_notebook_is_never_run_as_a_master(course):
    course.hand_out("a")
    path = course.hand_in("a.ipynb", course.blank("a").add("Worksheet(1 / 0)", after="setup"))
    with pytest.raises(ValueError, match="is not a master"):
        load_master(path)


def test_a_private_master_starts_outside_the_checkout_and_overwrites_nothing(tmp_path, capsys):
    with pytest.raises(ValueError, match="inside the course's own folder"):
        start_master(MASTERS[0].with_name("exam"))
    command = ["new-master", str(tmp_path / "Exam 1.ipynb"), "--like", str(MASTERS[1])]
    assert main(command) == 0
    assert load_master(tmp_path / "Exam 1.ipynb").name == "exam-1"
    assert main(command) == 1
    assert "is there already" in capsys.readouterr().err


def test_the_preview_works_where_logitlab_is_not_installed(course):
    course.hand_out("a")
    code = "import sys; sys.modules['logitlab'] = None\n" + course.blank("a")["preview"]["source"]
    code += "\nfrom logitlab_preview.classroom.formula_preview import reading"
    code += "\nfor text in ('', '1/2x', '2y'): print(reading(text, 'x'))"
    environment = os.environ | {"TMPDIR": str(course.folder), "PYTHONUTF8": "1"}
    shown = subprocess.check_output([sys.executable, "-c", code], env=environment, encoding="utf-8")
    blank, read, unread = shown.splitlines()
    assert blank == "Not answered yet."
    assert r"\frac{1}{2}" in read
    assert unread.startswith("**Could not read that.**")
