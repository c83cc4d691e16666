"""Every exercise in the book, found by its tag, is marked as its author meant."""

import ast
import re
from collections import Counter

import pytest
from book import CHAPTERS, NOTEBOOKS
from exercise_sets import answer, exercises_in, feedback, run_cell, tags

from logitlab.exercises import Choice, Code, Formula, Proof
from logitlab.exercises.exercise import DIFFICULTIES, PREDICT

pytestmark = pytest.mark.slow
WITH_EXERCISES = [path for path in NOTEBOOKS if '"exercise"' in path.read_text(encoding="utf-8")]
each_notebook = pytest.mark.parametrize("path", WITH_EXERCISES, ids=lambda path: path.stem)
BAD_FORMULAS = "document.querySelectorAll('.exercise .katex-error').length"


def marked_on_the_site(path):
    found = (one.exercise for one in exercises_in(path))
    return [exercise for exercise in found if isinstance(exercise.answer, Formula | Choice)]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_has_a_full_set(path):
    found = [one.exercise for one in exercises_in(path) if one.exercise.difficulty != PREDICT]
    assert len(found) >= 6
    assert len(marked_on_the_site(path)) >= 4
    assert {"code", "proof"} <= {exercise.answer.kind for exercise in found}
    assert (found[0].difficulty, found[-1].difficulty) == (DIFFICULTIES[0], DIFFICULTIES[-1])


def test_the_chapters_have_120_exercises_that_are_marked_on_the_page():
    kinds = [one.exercise.answer.kind for path in CHAPTERS for one in exercises_in(path)]
    assert len(kinds) - kinds.count("proof") - kinds.count("code") >= 120


def test_no_two_exercises_share_a_name():
    names = Counter(one.exercise.name for path in WITH_EXERCISES for one in exercises_in(path))
    assert [name for name, count in names.items() if count > 1] == []


@each_notebook
def test_in_python_the_solution_is_right_a_blank_is_not_and_each_slip_is_named(path):
    for exercise in (one.exercise for one in exercises_in(path)):
        marker = exercise.answer
        assert exercise.check("").status != "right", exercise.name
        if isinstance(marker, Proof):
            continue
        assert exercise.check(marker.solution).status == "right", exercise.name
        assert len(set(marker.slips.values())) == len(marker.slips), exercise.name
        for slip, explanation in marker.slips.items():
            verdict = exercise.check(slip)
            assert verdict.status == "wrong", (exercise.name, slip)
            before_the_case = verdict.message.partition("\n\n```text")[0]
            assert before_the_case.endswith(explanation), (exercise.name, slip)


@each_notebook
def test_the_readers_cell_follows_each_exercise_unanswered(path):
    variables = Counter(one.variable for one in exercises_in(path))
    assert max(variables.values()) == 1, "each exercise needs a variable of its own"
    for exercise, variable, cell, names_before in exercises_in(path):
        marker = exercise.answer
        if isinstance(marker, Proof):
            continue
        assert cell and cell.cell_type == "code" and "remove-cell" in tags(cell), exercise.name
        namespace = {variable: exercise}
        run_cell(cell.source, namespace, f"<answer to {exercise.name}>")
        call = ast.unparse(ast.parse(cell.source).body[-1])
        assert call.startswith(f"{variable}.check(") and eval(call, namespace).blank, exercise.name
        if isinstance(marker, Code):
            assert marker.starter in cell.source, f"{exercise.name} should start:\n{marker.starter}"
            assert marker.name not in names_before, f"the reader would redefine {marker.name}"


@each_notebook
def test_on_the_site_the_solution_is_right_a_blank_is_not_and_each_slip_is_named(path, site, visit):
    page = visit(site / "chapters" / f"{path.stem}.html")
    assert page.locator(".exercise").count() == len(exercises_in(path))
    assert page.locator(".self-check").count() == len(marked_on_the_site(path))
    for exercise in marked_on_the_site(path):
        name, marker = exercise.name, exercise.answer
        assert answer(page, name, "") == ("blank", "Not answered yet."), name
        assert answer(page, name, marker.solution)[0] == "right", name
        assert page.evaluate(BAD_FORMULAS) == 0, name
        for n, (slip, explanation) in enumerate(marker.slips.items()):
            status, words = answer(page, name, slip)
            own = feedback(page, name, slip if isinstance(marker, Choice) else n)
            assert status == "wrong" and words.endswith(own), (name, slip)
            assert plain_words(explanation) <= set(re.findall("[a-z]+", own.lower())), (name, slip)
            assert page.evaluate(BAD_FORMULAS) == 0, (name, slip)


def plain_words(markdown):
    """The longer words of the prose, which no format changes."""
    prose = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$|```.*?```|(\{[\w:]+\})?`.*?`|\]\(.*?\)", " ", markdown)
    return set(re.findall("[a-z]{4,}", prose.lower()))


def test_the_latex_holds_every_exercise_and_its_solution(built):
    text = (built("latex") / "logitlab.tex").read_text(encoding="utf-8")
    pieces = re.split(r"\\label\{((?:exercise|solution):[a-z0-9-]+)\}", text.lower())
    words = {
        label: set(re.findall("[a-z]+", body)) for label, body in zip(pieces[1::2], pieces[2::2])
    }
    for exercise in (one.exercise for path in WITH_EXERCISES for one in exercises_in(path)):
        asked = [
            exercise.title,
            exercise.question,
            *getattr(exercise.answer, "options", {}).values(),
        ]
        for label, texts in (("exercise", asked), ("solution", [exercise.hint, exercise.solution])):
            missing = plain_words("\n".join(texts)) - words[f"{label}:{exercise.name}"]
            assert not missing, (label, exercise.name)
            assert rf"\pageref{{{label}:{exercise.name}}}" in text
    kinds = [label.partition(":")[0] for label in words]
    assert kinds == sorted(kinds), "every solution comes after the last exercise"
