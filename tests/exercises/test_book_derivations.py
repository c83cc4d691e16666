"""Every derivation that the book sets is right by any route, and in no other way."""

import json
import re
import tomllib
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import pytest
from book import CHAPTERS
from browsing import python_call
from exercise_sets import exercises_in

from logitlab.exercises import Derive
from logitlab.exercises.derive import mark

pytestmark = pytest.mark.slow
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
TURNED = {"<": ">", ">": "<", "≤": ">", "≥": "<"}
# Right sides that the hypotheses make zero, so that a changed sign or factor leaves a line true.
ZERO = {"0", "-2 sum_i x_i (y_i - θ x_i)/s_i^2", "-2 X^T (y - Xθ) + 2λθ", "sum_k q_k - sum_k p_k"}
RELATION = re.compile(r"(?<![_({]\w)(?<!!)[<>]?=|[<>≤≥]")


def derivations_in(path):
    found = (one.exercise for one in exercises_in(path))
    return {one.name: one.answer for one in found if isinstance(one.answer, Derive)}


def goals_alone(marker):
    stated = [goal for goal in (marker.task["find"], marker.task["show"]) if goal]
    first_lines = [route.splitlines()[0] for route in marker.routes]
    return [*first_lines, *stated, "\n".join(stated), "\n".join(["1 + 1 = 2", *stated, *stated])]


def mutants(route):
    """The route cut after each line that makes a claim, with that line made false."""
    lines = [line.partition("#")[0].strip() for line in route.splitlines()]
    for number, line in enumerate(lines):
        claim, *condition = re.split("(?= if )", line)
        if line.startswith("let ") or not (relations := list(RELATION.finditer(claim))):
            continue
        last = relations[-1]
        left, sign, right = claim[: last.start()], last[0], claim[last.end() :].strip()
        if sign == "=":
            changed = [f"{left}= {right} + 1"]
            changed += [f"{left}= -({right})", f"{left}= 2({right})"] if right not in ZERO else []
        else:
            changed = [f"{left}{TURNED[sign[0]]} {right}"]
        yield from ([*lines[:number], "".join([one, *condition])] for one in changed)


@each_chapter
def test_a_chapter_sets_two_derivations_each_with_two_routes_and_hints(path):
    assert len(derivations_in(path)) >= 2
    for exercise in (one.exercise for one in exercises_in(path)):
        if isinstance(marker := exercise.answer, Derive):
            assert len(exercise.hints) >= 2 and marker.slips, exercise.name
            first, second = ({line.tex for line in one.lines} for one in marker.worked[:2])
            assert first - second and second - first, exercise.name
            assert {marker.check(route).status for route in marker.routes} == {"right"}


@each_chapter
def test_the_goal_alone_a_first_line_and_a_blank_earn_nothing(path):
    for name, marker in derivations_in(path).items():
        assert marker.check("").blank
        for text in goals_alone(marker):
            assert marker.check(text).status == "unfinished", (name, text)


@each_chapter
def test_no_mutant_of_a_solutions_line_follows(path):
    for name, marker in derivations_in(path).items():
        tried = list(mutants(marker.solution))
        assert len(tried) >= 3, name
        for lines in tried:
            verdict = mark(marker.task | {"slips": []}, lines)  # naming a slip is the slow part
            assert verdict.status == "wrong", (name, lines[-1], verdict.lines[-1])
            assert verdict.lines[-1].status == "does not follow", (name, lines[-1])


def test_a_students_small_true_steps_follow_and_no_false_one_does():
    markers = {name: one for path in CHAPTERS for name, one in derivations_in(path).items()}
    typed = tomllib.loads(Path(__file__).with_name("typed_derivations.toml").read_text("utf-8"))
    assert typed.keys() == markers.keys()
    statuses = defaultdict(list)
    for name, students in typed.items():
        for lines in students.values():
            verdict = markers[name].check([text for _, text in lines])
            for (label, _), line in zip(lines, verdict.lines, strict=True):
                statuses[label].append(line.status)
    assert statuses["small"].count("follows") >= 0.95 * len(statuses["small"]) > 200
    assert "does not follow" not in statuses["small"] + statuses["big"]
    assert set(statuses["false"]) == {"does not follow"}


def test_chromium_gives_the_verdicts_that_python_gives(served, visit):
    page = visit(f"{served}/chapters/own-derivation.html")
    for path in CHAPTERS:
        for name, marker in derivations_in(path).items():
            for text in (marker.solution, next(iter(marker.slips)), next(mutants(marker.solution))):
                here = asdict(mark(marker.task, text))
                there = python_call(page, "logitlab.exercises.derive.mark", marker.task, text)
                assert there == here | {"lines": list(here["lines"])}, (name, text)


@each_chapter
def test_the_page_holds_each_task_as_python_has_it(path, site):
    page = (site / "chapters" / f"{path.stem}.html").read_text(encoding="utf-8")
    held = re.findall(r'<script type="application/json">(\{"task".*?)</script>', page)
    tasks = [marker.task for marker in derivations_in(path).values()]
    assert [json.loads(text)["task"] for text in held] == tasks
