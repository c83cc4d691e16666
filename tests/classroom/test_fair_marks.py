"""Shares, samples, choices, vectors and pictures; and answers that later cells disturb."""

import base64
import json

import nbformat
import pytest
from worksheets import Course

from logitlab.classroom.worksheet import Question
from logitlab.exercises import Code, Vector

pytestmark = pytest.mark.usefixtures("no_kernels")
PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")
MASTER = '''
import numpy as np
from matplotlib.figure import Figure
from logitlab.classroom.worksheet import Problem, Question, Worksheet, draw, picture
from logitlab.exercises import Choice, Code, Formula, Vector

sheet = Worksheet("quiz", "Quiz")

@sheet.problem("All sorts")
def sorts(rng):
    rate = draw(rng, 1.1, 9)
    figure = Figure((1, 1))
    figure.add_artist(figure.text(0, 0, str(rate)))

    def softplus(z):
        """Return log(1 + e^z)."""
        return np.logaddexp(0, z)

    choice = Choice({"Up": "No: down.", "Down": "Yes."}, right="b")
    vector = Vector([rate, -1 / 3], within=1e-4, slips=[([-rate, 1 / 3], "Signs.")])
    code = Code(softplus, {"ordinary logits": [0.0, 2.0], "huge logits": [1000.0]}, sample=-1.5)
    return Problem(
        "See ![a dot](dot.gif) and " + picture(figure, "The rate"),
        Question("Pick.", choice, marks=1, solution="b"),
        Question("Both.", vector, marks=2, solution="So."),
        Question("Write.", code, marks={"ordinary logits": 3, "huge logits": 1}, solution="So."),
        Question("Give.", Formula(f"{rate} x - 2"), marks=1, solution="So."),
        given={"rate": rate, "pair": np.array([5, -2])},
    )
'''


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(MASTER)]), course.master
    )
    (tmp_path / "dot.gif").write_bytes(PIXEL)
    course.hand_out("a")
    return course


def marked(course, notebook):
    course.hand_in("a.ipynb", notebook)
    return course.mark()["a"]


def test_the_solutions_earn_everything_and_the_blank_copy_nothing(course):
    assert [marked(course, course.solved("a"))[key] for key in ("total", "status")] == ["8", "ok"]
    assert "nothing is answered" in marked(course, course.blank("a"))["status"]


def test_pictures_travel_in_the_copy_and_a_missing_one_stops_only_the_handout(course):
    setting = course.blank("a")["problem-1"]["source"]
    assert f"![a dot](data:image/gif;base64,{base64.b64encode(PIXEL).decode()})" in setting
    assert "![The rate](data:image/png;base64," in setting
    marked(course, course.solved("a"))
    assert (course.marks / "feedback/quiz-a.html").read_text("utf-8").count('alt="a dot"') == 4
    (course.folder / "dot.gif").unlink()
    course.edit_master("Figure((1, 1))", "Figure((2, 1))")
    assert marked(course, course.solved("a"))["status"] == "ok"
    with pytest.raises(ValueError, match="shows the picture dot.gif"):
        course.hand_out("b")


def test_the_sample_runs_and_no_marked_case_is_shown(course, capsys):
    notebook = course.solved("a")
    exec("\n".join(notebook[id]["source"] for id in ("setup", "answer-1c", "sample-1c")), {})
    yours, expected = (float(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert yours == expected == pytest.approx(0.2014132779827524)
    assert "1000" not in json.dumps([c for c in notebook.cells if c["id"].endswith("1c")])


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("label", "code", "mark", "said"),
    [
        ("1a", "answer_1a = '(B)'", "1", ""),
        ("1a", "answer_1a = 'a'", "0", "No: down."),
        ("1a", "answer_1a = ['a', 'b']", "0", "one value is wanted"),
        ("1b", "answer_1b = np.array([[rate], [-0.33333]])", "2", ""),
        ("1b", "answer_1b = (-rate, 1 / 3)", "0", "Signs."),
        ("1b", "answer_1b = [rate, -0.333]", "0", "rounded too much"),
        ("1b", "answer_1b = rate", "0", "shape (1,), not (2,)"),
        ("1c", "def softplus(z): return np.log(1 + np.exp(z))", "3", "Huge logits: 0 of 1"),
        ("1c", "def softplus(z): return z if z > 9 else object()", "1", "cannot be marked"),
        ("1d", "answer_1d = 'rate x + pair[1]'", "1", ""),
        ("1d", "x, mine = 3, 2 * rate\nanswer_1d = 'mine*x/2 - 2'", "1", ""),
        ("1d", "answer_1d = 'np x + unknown'", "0", ""),
    ],
)
def test_each_kind_of_answer(course, label, code, mark, said):
    assert marked(course, course.solved("a").write(f"answer-{label}", code))[f"q{label}"] == mark
    assert said in (course.marks / "feedback/quiz-a.html").read_text("utf-8")


@pytest.mark.parametrize(
    "rough_work",
    ["np = None", "def softplus(z): return 0", "del softplus", "answer_1b = [0, 0]", "rate = 0"],
)
def test_rough_work_further_down_spoils_nothing(course, rough_work):
    notebook = course.solved("a").write("answer-1d", "answer_1d = 'rate x - 2'")
    assert marked(course, notebook.add(rough_work, after="end"))["total"] == "8"


def test_a_helper_mended_further_down_counts_but_a_second_guess_does_not(course):
    notebook = course.solved("a").write("answer-1c", "f = abs\ndef softplus(z): return f(z)")
    notebook.write("answer-1a", "answer_1a = 'a'")
    row = marked(course, notebook.add("f = lambda z: np.logaddexp(0, z)\nanswer_1a = 'b'", "end"))
    assert (row["q1a"], row["q1c"]) == ("0", "4")


def test_shares_must_be_of_the_groups_that_there_are():
    def double(x):
        return 2 * x

    for answer in (Code(double, {"small": [1]}), Vector([1], within=0)):
        with pytest.raises(ValueError, match="marks are shared among"):
            Question("Write.", answer, marks={"large": 1}, solution="So.")
