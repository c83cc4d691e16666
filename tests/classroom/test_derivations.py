"""A derivation earns all, a share for its lines, or a person's reading; never an unread 0."""

import os
import subprocess
import sys

import nbformat
import pytest
from worksheets import Course

from logitlab.classroom import derivations

pytestmark = pytest.mark.usefixtures("no_kernels")
MASTER = r"""
from logitlab.classroom.worksheet import Problem, Question, Worksheet
from logitlab.exercises import Derive
from logitlab.symbolic import Scope

sheet = Worksheet("quiz", "Quiz")
slope = Derive(
    Scope(real="z", define={"p": "sigma(z)"}),
    find="dp/dz = p(1 - p)",
    routes=["p = 1/(1 + e^-z)\n1 - p = e^-z p\ndp/dz = e^-z/(1 + e^-z)^2\n= p(1 - p)"],
    slips={"-p(1 - p)": "A second minus sign."},
)

@sheet.problem("The slope")
def the_slope(rng):
    return Problem("A sigmoid.", Question("Differentiate it.", slope, marks=4, solution="So."))
"""


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    cell = nbformat.v4.new_code_cell(MASTER)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), course.master)
    return course


ATTEMPTS = {
    "right": ("dp/dz = e^-z/(1 + e^-z)^2\n= p(1 - p)", "4", "ok"),
    "slip": ("p = 1/(1 + e^-z)\ndp/dz = -p(1 - p)", "1", "ok"),
    "long": ("p = 1/(1 + e^-z)\np > 0\np < 1\n1 - p = e^-z p", "pending", "on none of your routes"),
    "half": ("p = 1/(1 + e^-z)\n1-p = e^(-z) p", "2", "ok"),
    "idle": ("1 + 1 = 2\nz = z\ndp/dz = p", "0", "ok"),
    "condition": ("dp/dz = z e^-z/(z (1 + e^-z)^2)\n= p", "pending", "could not settle"),
    "words": ("It is the chain rule!", "pending", "could not settle"),
    "blank": ("", "pending", "no lines reached"),
}


def test_what_each_attempt_earns(course, monkeypatch):
    course.hand_out(*ATTEMPTS, "prose", "untouched")
    for id, (lines, _, _) in ATTEMPTS.items():
        course.hand_in(f"{id}.ipynb", course.blank(id).write("answer-1", f"answer_1 = {lines!r}"))
    course.hand_in(
        "prose.ipynb", course.blank("prose").add("$p' = p(1-p)$", "answer-1", "markdown")
    )
    course.hand_in("untouched.ipynb", course.blank("untouched"))
    rows = course.mark()
    for id, (_, mark, status) in ATTEMPTS.items():
        assert (rows[id]["q1"], status in rows[id]["status"]) == (mark, True), id
    assert (rows["prose"]["q1"], rows["untouched"]["q1"]) == ("pending", "0")
    assert "A second minus sign." in (course.marks / "summary.html").read_text("utf-8")
    monkeypatch.setattr(derivations, "_credit", None)  # a second run checks nothing again
    assert course.mark() == rows


def test_a_goal_that_needs_only_copying_is_refused(course):
    course.edit_master("find=", "show=")
    with pytest.raises(ValueError, match="copying it out would earn full marks"):
        course.hand_out("a")


def test_a_copy_shows_how_lines_are_read_without_logitlab_and_hides_the_result(course):
    course.hand_out("a")
    assert "1 - p" not in course.blank("a").bytes.decode()
    code = "import sys; sys.modules['logitlab'] = None\n" + course.blank("a")["preview"]["source"]
    code += "\nfrom logitlab_preview.classroom.formula_preview import reading_of_lines"
    code += "\nprint(reading_of_lines('dp/dz = 1/p\\n= (', '1'))"
    environment = os.environ | {"TMPDIR": str(course.folder)}
    read, _, unread = subprocess.check_output(
        [sys.executable, "-c", code], env=environment, text=True
    ).splitlines()
    assert r"\frac{1}{p}" in read
    assert unread.startswith("2. **Could not read that.**")
