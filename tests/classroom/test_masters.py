"""What must hold for every master, over 20 students."""

import itertools
import json
import re
from functools import cache

import nbformat
import pytest
from worksheets import MASTERS, run_here

from logitlab.classroom import judging, student_copy, submissions
from logitlab.classroom.derivations import Checker, gives_itself_away
from logitlab.classroom.execution import confinement
from logitlab.classroom.execution.notebook_run import Runner
from logitlab.classroom.records import Copy
from logitlab.classroom.roster import Student
from logitlab.classroom.student_work import lift
from logitlab.classroom.worksheet import load_master
from logitlab.exercises import Code, Derive, Formula, Number, Proof

SECRET = "a secret for these tests, and for nothing else"
COPY = Copy(Student("s001"), "0123456789", {})
pytestmark = pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)


@cache
def class_of(master):
    sheet = load_master(master)
    return sheet, [sheet.variant(SECRET, f"s{number:03}") for number in range(20)]


def marks(sheet, parts, solved, run=run_here, runner=None):
    handout, handed_in = (
        submissions.parse(student_copy.notebook(sheet, COPY, parts, filled), "")
        for filled in (False, solved)
    )
    lifted = lift(handed_in, handout.cells)
    ran = run(runner, lifted.cells, judging.requests(parts))
    return [judging.judge(part, lifted.work[part.label], ran, Checker()).mark for part in parts]


def full_marks(parts):
    return [None if isinstance(p.question.answer, Proof) else p.question.marks for p in parts]


def test_has_every_kind_of_question_and_rubrics_that_add_up(master):
    questions = [part.question for part in class_of(master)[1][0]]
    kinds = {type(question.answer) for question in questions}
    assert kinds > {Formula, Number, Code} and kinds & {Derive, Proof}
    assert sum(question.marks for question in questions) == 20
    for question in questions:
        if isinstance(question.answer, Proof):
            shares = [int(re.match(r"\((\d) mark", point)[1]) for point in question.answer.points]
            assert sum(shares) == question.marks
        elif isinstance(question.answer, Derive):
            assert not gives_itself_away(question.answer)


def test_solutions_earn_full_marks_and_a_blank_earns_nothing(master):
    sheet, variants = class_of(master)
    for parts in variants:
        assert marks(sheet, parts, solved=True) == full_marks(parts)
        assert marks(sheet, parts, solved=False) == [0] * len(parts)


def test_solutions_earn_full_marks_in_a_real_kernel(master):
    sheet, (parts, *_) = class_of(master)
    runner = Runner(confinement.choose(hidden=[master]))
    assert marks(sheet, parts, solved=True, run=Runner.run, runner=runner) == full_marks(parts)


def test_no_students_formula_or_number_is_right_for_another(master):
    for ours, theirs in itertools.combinations(class_of(master)[1], 2):
        for our, their in zip(ours, theirs):
            if isinstance(our.question.answer, Formula):
                verdict = our.question.answer.check(their.question.answer.solution)
                assert verdict.status == "wrong", our.label


def test_a_handout_is_a_valid_notebook_with_no_solution_in_it(master):
    sheet, variants = class_of(master)
    for parts in variants[:3]:
        notebook = student_copy.notebook(sheet, COPY, parts)
        nbformat.validate(nbformat.from_dict(notebook))
        text = student_copy.as_text(notebook)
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
        for secret in hidden:
            assert json.dumps(secret, ensure_ascii=False)[1:-1] not in text


def test_nothing_of_a_master_is_in_the_built_site(master, site):
    parts = load_master(master).sample()
    phrases = [max(re.findall("[a-z ]+", p.question.solution), key=len).strip() for p in parts]
    hidden = [phrase for phrase in phrases if len(phrase) > 40]
    hidden += [f"def {part.name}(" for part in parts if isinstance(part.question.answer, Code)]
    assert len(hidden) >= 2  # some prose and some code
    assert not list(site.rglob(f"{master.stem}*"))
    for path in site.rglob("*"):
        if path.is_file() and path.suffix in (".html", ".ipynb", ".md", ".txt", ".js"):
            text = path.read_text(encoding="utf-8")
            assert not [phrase for phrase in hidden if phrase in text], path
