"""What must hold for every master, over 20 students."""

import itertools
import json
import re
from functools import cache

import nbformat
import pytest
from markupsafe import Markup
from worksheets import EXAM, MASTERS, run_here

from logitlab.classroom import judging, student_copy, submissions
from logitlab.classroom.derivations import Checker, gives_itself_away
from logitlab.classroom.execution import confinement
from logitlab.classroom.execution.notebook_run import Runner
from logitlab.classroom.records import Copy
from logitlab.classroom.reports import papers
from logitlab.classroom.reports.rendering import as_html
from logitlab.classroom.roster import Student
from logitlab.classroom.student_work import lift
from logitlab.classroom.worksheet import load_master
from logitlab.exercises import Code, Derive, Formula, Number, Proof

SECRET = "a secret for these tests, and for nothing else"
COPY = Copy(Student("s001"), "0123456789", {})
each_master = pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)
pytestmark = [pytest.mark.slow, each_master]


sheet_of = cache(load_master)


@cache
def class_of(master):
    sheet = sheet_of(master)
    return sheet, [sheet.variant(SECRET, f"s{number:03}") for number in range(20)]


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    """Everybody has the same derivations, so each is checked once."""
    return Checker(tmp_path_factory.mktemp("derivations"))


def marks(sheet, parts, checker, solved, run=run_here, runner=None):
    handout, handed_in = (
        submissions.parse(student_copy.notebook(sheet, COPY, parts, filled), "")
        for filled in (False, solved)
    )
    lifted = lift(handed_in, handout.cells)
    ran = run(runner, lifted.cells, judging.requests(parts))
    return [judging.judge(part, lifted.work[part.label], ran, checker).mark for part in parts]


def full_marks(parts):
    return [None if isinstance(p.question.answer, Proof) else p.question.marks for p in parts]


def test_has_every_kind_of_question_and_rubrics_that_add_up(master):
    questions = [part.question for part in class_of(master)[1][0]]
    kinds = {type(question.answer) for question in questions}
    assert kinds > {Formula, Number, Code} and kinds & {Derive, Proof}
    assert sum(question.marks for question in questions) == (60 if master == EXAM else 20)
    for question in questions:
        if isinstance(question.answer, Proof):
            shares = [int(re.match(r"\((\d) mark", point)[1]) for point in question.answer.points]
            assert sum(shares) == question.marks
        elif isinstance(question.answer, Derive):
            assert not gives_itself_away(question.answer)


def test_solutions_earn_full_marks_and_a_blank_earns_nothing(master, checker):
    sheet, variants = class_of(master)
    for parts in variants:
        assert marks(sheet, parts, checker, solved=True) == full_marks(parts)
    assert marks(sheet, parts, checker, solved=False) == [0] * len(parts)  # all blanks are alike


def test_solutions_earn_full_marks_in_a_real_kernel(master, checker):
    sheet, (parts, *_) = class_of(master)
    runner = Runner(confinement.choose(hidden=[master]))
    earned = marks(sheet, parts, checker, solved=True, run=Runner.run, runner=runner)
    assert earned == full_marks(parts)


def test_no_students_formula_or_number_is_right_for_another(master):
    for ours, theirs in itertools.combinations(class_of(master)[1], 2):
        for our, their in zip(ours, theirs):
            # A calculator's numbers are marked too loosely to tell every pair of students apart.
            is_loose = master == EXAM and isinstance(our.question.answer, Number)
            if isinstance(our.question.answer, Formula) and not is_loose:
                verdict = our.question.answer.check(their.question.answer.solution)
                assert verdict.status == "wrong", our.label


def test_a_handout_is_a_valid_notebook_with_no_solution_in_it(master):
    sheet, variants = class_of(master)
    for parts in variants[:3]:
        notebook = student_copy.notebook(sheet, COPY, parts)
        nbformat.validate(nbformat.from_dict(notebook))
        text = student_copy.as_text(notebook)
        for secret in secrets_of(parts):
            assert json.dumps(secret, ensure_ascii=False)[1:-1] not in text


def test_a_paper_has_every_question_and_no_solution(master):
    sheet = sheet_of(master)
    parts = sheet.sample()
    paper, key, worked = (
        words(page(sheet, [(COPY, parts)]))
        for page in (papers.questions, papers.key, papers.solutions)
    )
    for part in parts:
        assert words(as_html(part.wording)) in paper
        assert words(as_html(part.solution)) in worked
        for point in part.question.rubric:
            assert words(as_html(point.text)) in key
    for secret in secrets_of(parts):
        assert secret.replace("$", "") not in paper
    assert "..." not in paper


def words(page):
    """The text of some HTML, less its styles and scripts."""
    return Markup(re.sub(r"<(style|script)>.*?</\1>", "", page, flags=re.DOTALL)).striptags()


def secrets_of(parts):
    hidden = [SECRET, "Rubric"]
    for question in (part.question for part in parts):
        answer = question.answer
        hidden += [question.solution[:60], *getattr(answer, "points", [])]
        if isinstance(answer, Code):
            hidden.append(answer.source.splitlines()[-1].strip())
        elif isinstance(answer, Derive):
            hidden += [line for line in answer.solution.splitlines() if len(line) > 15]
        elif isinstance(answer, Number):
            hidden.append(f"{abs(float(answer.solution)):.9f}"[:7])
        elif isinstance(answer, Formula):
            hidden.append(answer.solution)
    return hidden


def test_nothing_of_a_master_is_in_the_built_site(master, site):
    parts = sheet_of(master).sample()
    phrases = [max(re.findall("[a-z ]+", p.question.solution), key=len).strip() for p in parts]
    hidden = [phrase for phrase in phrases if len(phrase) > 40]
    hidden += [f"def {part.name}(" for part in parts if isinstance(part.question.answer, Code)]
    assert len(hidden) >= 2  # some prose and some code
    assert not list(site.rglob(f"{master.stem}*"))
    for path in site.rglob("*"):
        if path.is_file() and path.suffix in (".html", ".ipynb", ".md", ".txt", ".js"):
            text = path.read_text(encoding="utf-8")
            assert not [phrase for phrase in hidden if phrase in text], path
