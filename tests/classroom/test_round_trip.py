"""A Moodle class and a Canvas class go from the roster to the uploads, through confined kernels."""

import io
import json
import re
import shutil
import zipfile

import nbformat
import pytest
from platform_files import Canvas, Moodle, Person, unzipped, zipped
from worksheets import MASTERS, Course, read_csv

from logitlab.cli import main

pytestmark = pytest.mark.slow
PEOPLE = {
    "borrower": Person("7713", "Learner", "Twin"),
    "twin": Person("7714", "Learner", "Twin"),
    "lender": Person("7717", "Learner", "Lender"),
    "copier": Person("7718", "Learner", "Copier"),
    "absent": Person("7719", "Learner", "Absent"),
    "paper": Person("7720", "Learner", "Paper"),
    "zipper": Person("7721", "Zoë", "O'Zipper", late=True),
    "untidy": Person("7722", "Learner", "Untidy"),
}
ID = {role: person.id for role, person in PEOPLE.items()}
NAIVE = """
def noisy_loss(z, t, a, c):
    one = (1 - c) / (1 + np.exp(-z)) + a / (1 + np.exp(z))
    return -np.mean(np.log(np.where(t == 1, one, 1 - one)))"""
# The marks for 1a, 1b, 2a, 2b, 2c, 3 and the proof, and what the status must say.
EXPECTED = {
    "borrower": ("", "another student's copy (7717)"),
    "twin": ("2 2 3 2 4 3 pending", "2 files"),
    "lender": ("2 2 3 2 4 3 pending", "handed in by 7713"),
    "copier": ("", "another student's copy (7719)"),
    "absent": ("", "no submission"),
    "paper": ("2 2 3 0 3 3 pending", "q2b: close, perhaps only rounded"),
    "zipper": ("2 2 3 2 4 3 pending", "late"),
    "untidy": ("2 2 3 2 4 3 pending", "as it stood when its cell ran"),
}


def _uploads(course):
    blank, solved = (lambda role, of=of: of(ID[role]) for of in (course.blank, course.solved))
    paper = solved("paper").write("proof-4", "").write("answer-2c", NAIVE)
    number = float(paper["answer-2b"]["source"].split()[2])
    paper.write("answer-2b", f"answer_2b = {round(number, 4)}")
    assert abs(number - round(number, 4)) > 1e-5

    untidy = solved("untidy").write(
        "answer-1a",
        'answer_1a = "z + n log(hit_rate/false_alarm_rate)'
        ' + m log((1 - hit_rate)/(1 - false_alarm_rate))"',
    )
    helper = untidy["answer-2c"]["source"].rpartition("\n")[0].replace("noisy_loss", "f")
    wrapper = "def noisy_loss(z, t, a, c):\n    return f(z, t, a, c)"
    untidy.write("answer-2c", f"{helper}\n{wrapper}").add("def f(x):\n    return x", after="end")
    untidy["answer-3"]["source"] = "import math, torch_absent\n" + untidy["answer-3"]["source"]
    untidy.add(f"raise ValueError(open({str(course.folder / 'old.csv')!r}).read())", after="setup")

    draft = blank("twin").write("answer-1b", "answer_1b = 0")
    inside = {"work/quiz.ipynb": solved("zipper").bytes, "__MACOSX/._quiz.ipynb": b"x"}
    uploads = {
        "borrower": {"quiz-7717.ipynb": blank("lender").bytes},
        "twin": {
            "quiz draft with a long name.ipynb": draft.bytes,
            "quiz.ipynb": solved("twin").bytes,
        },
        "lender": {"quiz-7717.ipynb": solved("lender").bytes},
        "copier": {"absentlearner_7719_1_quiz-7719.ipynb": solved("absent").bytes},
        "paper": {"quiz.ipynb": paper.bytes, "Scan.pdf": b"%PDF-1.4 a proof on paper"},
        "zipper": {"work.zip": zipped(inside)},
        "untidy": {"Untitled (3).ipynb": untidy.bytes},
    }
    return {ID[role]: files for role, files in uploads.items()}


def _logitlab(course, command, *arguments):
    words = [command, course.master, *arguments, "--private", course.private]
    assert main(list(map(str, words))) == 0


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The two classes write the same code, so the second need not run it again."""
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module", params=[Moodle, Canvas])
def trip(request, tmp_path_factory, runs):
    shutil.rmtree(folder := tmp_path_factory.getbasetemp() / "trip", ignore_errors=True)
    course = Course(folder, like=MASTERS[0])
    course.platform = platform = request.param(PEOPLE.values())
    (folder / "old.csv").write_text("a classmate's marks")
    (folder / "before.csv").write_bytes(platform.export())
    _logitlab(course, "handout", "--students", folder / "before.csv", "--out", course.out)

    (folder / "download.zip").write_bytes(platform.download(_uploads(course)))
    (folder / "after.csv").write_bytes(platform.export(after_the_deadline=True))
    shutil.copytree(runs, course.marks / ".marking/runs")
    marking = ["mark", folder / "download.zip", "--out", course.marks]
    _logitlab(course, *marking, "--students", folder / "after.csv")
    shutil.copytree(course.marks / ".marking/runs", runs, dirs_exist_ok=True)
    course.rows = {row["id"]: row for row in read_csv(course.marks / "marks.csv")}
    course.graded_early = list(course.marks.glob("upload/*.csv"))

    proofs = course.marks / "proofs.csv"
    proofs.write_text(re.sub(r",q4,4,,", ",q4,4,3,", proofs.read_text("utf-8")), "utf-8")
    _logitlab(course, *marking)
    return course


def test_the_copies_go_out_in_one_upload(trip):
    path = trip.out / f"{trip.platform.name}-copies.zip"
    own = {id: (trip.out / f"students/quiz-{id}.ipynb").read_bytes() for id in ID.values()}
    if isinstance(trip.platform, Moodle):
        assert trip.platform.import_files(path) == {id: {"quiz.ipynb": own[id]} for id in own}
    else:
        assert unzipped(path)["quiz-Lender-Learner-7717.ipynb"] == own["7717"]
        assert len(unzipped(path)) == len(PEOPLE)


@pytest.mark.parametrize("role", PEOPLE)
def test_each_gets_fair_marks_and_a_status_that_names_the_cause(trip, role):
    row, (marks, status) = trip.rows[ID[role]], EXPECTED[role]
    assert " ".join(mark for key, mark in row.items() if key.startswith("q")).strip() == marks
    assert status in row["status"]
    assert bool(row["late"]) == PEOPLE[role].late
    assert len(trip.rows) == len(PEOPLE)


def test_an_unused_import_is_remarked_on_and_a_planted_file_stays_unread(trip):
    status = trip.rows[ID["untidy"]]["status"]
    assert "q3: right, though its cell met ModuleNotFoundError" in status
    kept = [path.read_bytes() for path in trip.marks.rglob("*") if path.is_file()]
    assert not [data for data in kept if b"a classmate's marks" in data]
    assert [data for data in kept if b"old.csv" in data]  # it was tried


def test_a_proof_on_paper_stands_beside_the_rubric(trip):
    (pdf,) = (trip.marks / "files").iterdir()
    assert pdf.read_bytes() == b"%PDF-1.4 a proof on paper"
    assert f'data-src="files/{pdf.name}' in (trip.marks / "proofs.html").read_text("utf-8")


def test_the_platform_imports_the_final_grades_on_its_own_scale(trip):
    assert trip.graded_early == []
    platform = trip.platform
    grades = platform.import_grades(trip.marks / f"upload/{platform.name}-grades.csv")
    totals = {"twin": 19, "lender": 19, "paper": 16, "zipper": 19, "untidy": 19}
    assert grades == {ID[role]: total * platform.most / 20 for role, total in totals.items()}


def test_each_gets_their_own_feedback_in_a_file_that_opens(trip):
    platform = trip.platform
    given = platform.import_files(trip.marks / f"upload/{platform.name}-feedback.zip")
    assert set(given) == set(ID.values()) - {ID["absent"]}
    for role, id in ID.items():
        for name, data in given.get(id, {}).items():
            if name.endswith(".zip"):
                data = zipfile.ZipFile(io.BytesIO(data)).read("quiz-feedback.html")
            elif name.endswith(".ipynb"):
                nbformat.validate(nbformat.from_dict(json.loads(data)))
            else:
                assert name == "quiz-feedback.html"
            text = data.decode().partition("</main>")[0]
            assert PEOPLE[role].last.removeprefix("O'") in text
            others = {p.last for p in PEOPLE.values()} - {PEOPLE[role].last}
            assert not [other for other in others if other in text]
            assert ("No notebook of yours" in text) == (role in ("borrower", "copier"))
