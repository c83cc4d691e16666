"""Personal papers and their key, from the command to the printed page."""

import json
import re
import subprocess

import nbformat
import pytest
from markupsafe import Markup
from worksheets import EXAM, Course

from logitlab.classroom.printing import print_papers
from logitlab.classroom.worksheet import load_master
from logitlab.cli import main

AWKWARD = '"><b>Bold</b> $x$ *a* ![a](b)'
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
IMPORTS = """
import numpy as np
from logitlab.classroom.worksheet import Problem, Question, Worksheet
from logitlab.exercises import Choice, Formula, Number, Vector
sheet = Worksheet("quiz", "Quiz")
"""


def printed(course, *students):
    """The roster is the one that the course handed out to."""
    course.hand_out(*students)
    roster = course.folder / "roster.csv" if students else None
    return print_papers(course.master, course.folder / "paper", roster, course.private)


def texts(path):
    """The words of each student's part of a file."""
    found = re.findall("<article.*?</article>", path.read_text("utf-8"), flags=re.DOTALL)
    return [Markup(article).striptags() for article in found]


def set_problem(course, arguments):
    source = f"{IMPORTS}\n@sheet.problem('One')\ndef one(rng):\n    return Problem({arguments})"
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), course.master
    )


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_paper_has_the_code_and_numbers_of_the_notebook_and_the_key_its_answer(course):
    done = printed(course, "s001", "s002")
    sheet, secret = load_master(course.master), (course.private / "secret").read_text()
    for id, paper, key in zip(["s001", "s002"], texts(done.papers), texts(done.key), strict=True):
        notebook = course.blank(id)
        assert notebook.read().stamp.copy in paper and notebook.read().stamp.copy in key
        numbers = re.findall(r"\d+\.\d+", notebook["problem-1"]["source"])
        assert numbers and all(number in paper for number in numbers)
        answer = re.search(r"1b ?(\S+) to within", key)[1]
        assert sheet.variant(secret, id)[1].question.answer.check(answer).status == "right"
        assert answer[:6] not in paper and "Rubric" not in paper
    assert all(secret not in path.read_text("utf-8") for path in (done.papers, done.key))


def test_git_sees_the_papers_but_not_the_key(course):
    out = printed(course).papers.parent
    subprocess.run(["git", "init", "-q", out], check=True)
    seen = subprocess.check_output(["git", "-C", out, "status", "--porcelain", "-uall"], text=True)
    assert seen == "?? quiz-papers.html\n"


def test_nothing_is_overwritten_with_something_different(course, capsys):
    done = printed(course, "s001")
    out, roster = done.papers.parent, course.folder / "roster.csv"
    command = ["print", str(course.master), "--out", str(out), "--students", str(roster)]
    before, records = contents(out), contents(course.private)
    done.key.unlink()
    assert main(command) == 0
    assert contents(out) == before and contents(course.private) == records
    assert "1 paper." in capsys.readouterr().out

    done.papers.unlink()
    before = contents(out)
    roster.write_text("id\ns001\ns002\n")
    assert main(command) != 0
    assert "quiz-key.html is there already" in capsys.readouterr().err
    assert contents(out) == before


@pytest.mark.parametrize(
    "text, answer, complaint",
    [
        ("f'Is it {np.random.default_rng().random()}?'", "Number(1)", "something else on each run"),
        ("'Find it.'", "Number(0.5, within=rng.random())", "could give the answer away"),
        ("'![A](gone.png)'", "Number(1)", "there is no .*gone.png"),
        ("'![A](https://example.invalid/a.png)'", "Number(1)", "is on the web"),
    ],
)
def test_a_faulty_master_prints_nothing(course, text, answer, complaint):
    set_problem(course, f"'Here.', Question({text}, {answer}, marks=1, solution='So.')")
    with pytest.raises(ValueError, match=complaint):
        print_papers(course.master, course.folder / "paper")
    assert not (course.folder / "paper").exists()


def test_the_key_gives_each_kind_of_answer_in_full(course):
    answers = ["Number('sqrt(2)')", "Number(123456789012)", "Formula('1.234567 x')"]
    answers += [
        "Vector([[1, 2], [3, 0.25]], within=0)",
        "Choice({'A': 'no', 'B': 'so'}, right='b')",
    ]
    questions = (f"Question('Find it.', {answer}, marks=1.5, solution='So.')" for answer in answers)
    set_problem(course, f"'Here.', {', '.join(questions)}")
    (key,) = texts(printed(course).key)
    for shown in (
        "1.414213562",
        "123456789012",
        "1.234567",
        "(1, 2) (3, 0.25)",
        "(b) B",
        "7.5 marks",
    ):
        assert shown in key


def test_data_pictures_and_names_are_all_on_the_page(course, visit):
    given = "{'wide': np.arange(1000, 1060).reshape(2, 30), 'table': np.eye(2), 'word': '<i>'}"
    question = "Question('Find it.', Number(1), marks=1, solution='So.')"
    set_problem(course, f"{json.dumps(f'![A dot]({PIXEL})')}, {question}, given={given}")
    page = visit(printed(course, ("s001", AWKWARD)).papers)
    page.wait_for_selector(".page")
    assert page.inner_text(".who dd") == AWKWARD
    assert page.locator("footer").first.inner_text().startswith(f"{AWKWARD}, s001")
    assert page.locator("main b, main i").count() == 0
    assert page.locator("img").count() == 1 and page.locator(".datum td").count() == 4
    assert all(str(number) in page.inner_text(".data") for number in range(1000, 1060))
    assert page.evaluate("document.body.scrollWidth == document.body.clientWidth")
    assert page.locator(".page").count() == 2  # one, and its blank back


@pytest.mark.parametrize("paragraphs", [38, 75])  # two sides of Letter and one of A4; three and two
def test_a_question_taller_than_a_page_keeps_the_papers_apart(course, visit, paragraphs):
    question = "Question('Find it.', Number(1), marks=1, solution='So.')"
    set_problem(course, f"'A line.\\n\\n' * {paragraphs}, {question}")
    page = visit(printed(course, "s001").papers)
    page.wait_for_selector(".page")
    sides = [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=s))) for s in ("A4", "Letter")]
    assert sides[0] == sides[1] and sides[0] % 2 == 0


def test_every_paper_of_the_exam_starts_on_a_new_sheet(tmp_path, visit):
    page = visit(printed(Course(tmp_path, like=EXAM), "s001", "s002").papers)
    page.wait_for_selector(".page")
    pages = [paper.locator(".page").count() for paper in page.locator(".paper").all()]
    assert [count % 2 for count in pages] == [0, 0]
    assert page.locator(".katex").count() and not page.locator(".katex-error").count()
    for size in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=size))) == sum(pages)
