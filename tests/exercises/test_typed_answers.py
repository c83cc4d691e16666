"""One table of typed answers, and random text too, is marked alike in Python and in Chromium."""

import random

import pytest
from exercise_sets import answer

from logitlab import exercises
from logitlab.exercises.verdict import HEADINGS

PIECES = "z z z 1 2 0.5 10 e pi + - - * / ^ ^ ( ( ) ) | ² , σ( log( log sqrt tanh( exp max( sin"
PIECES += r" = { } \frac \sqrt sum_{k=1}^2"
STATUSES = ("right", "wrong", "unreadable")
LONG = {
    "z+" * 300 + "z": "at most 500 characters",
    "(" * 240 + "z" + ")" * 240: "too many parts",
    "-" * 499 + "z": "too many parts",
    "z" * 500: "too many parts",
    "z^" * 249 + "z": "too many parts",
    "σ" * 499 + "z": "too many parts",
    # Right, but every point needs 860 digits and 12 logarithms.
    f"z/2 + 1e400 - 1e400 + 0({'+'.join(f'sp(z+{n})' for n in range(12))})": "too much arithmetic",
}


def marker(typed_answers, name):
    return eval(
        typed_answers[name]["marker"], {name: getattr(exercises, name) for name in dir(exercises)}
    )


def labelled(question):
    return {text: status for status in STATUSES for text in question.get(status, [])}


def as_on_the_site(verdict):
    return verdict.status, f"{HEADINGS[verdict.status]} {verdict.message}"


def unspaced(verdict):
    return verdict[0], "".join(verdict[1].split())


@pytest.fixture
def page(visit, toy_site):
    return visit(toy_site / "table.html")


def test_the_table_has_a_hundred_answers_and_every_verdict(typed_answers):
    statuses = [s for question in typed_answers.values() for s in labelled(question).values()]
    assert len(statuses) >= 100
    assert all(statuses.count(status) >= 30 for status in STATUSES)


def test_python_gives_each_answer_its_verdict(typed_answers, typed_question):
    formula, wanted = marker(typed_answers, typed_question), labelled(typed_answers[typed_question])
    assert {text: formula.check(text).status for text in wanted} == wanted


def test_the_site_gives_each_answer_its_verdict_in_the_same_words(page, typed_answers):
    for name, question in typed_answers.items():
        formula, wanted = marker(typed_answers, name), labelled(question)
        given = {text: answer(page, name, text) for text in wanted}
        assert {text: status for text, (status, _) in given.items()} == wanted
        assert {text: unspaced(verdict) for text, verdict in given.items()} == {
            text: unspaced(as_on_the_site(formula.check(text))) for text in wanted
        }


def test_random_text_gets_the_same_words_from_both(page, typed_answers):
    formula, rng = marker(typed_answers, "half"), random.Random(1)
    texts = [" ".join(rng.choices(PIECES.split(), k=rng.randint(2, 8))) for _ in range(8000)]
    verdicts = {text: formula.check(text) for text in texts}
    read = [text for text, verdict in verdicts.items() if verdict.status != "unreadable"]
    assert len(read) > 100
    for text in [*read, *texts[:60]]:
        assert unspaced(answer(page, "half", text)) == unspaced(as_on_the_site(verdicts[text])), (
            text
        )


def test_an_answer_past_a_limit_is_refused_by_both(page, typed_answers):
    formula = marker(typed_answers, "half")
    for text, reason in LONG.items():
        verdict = formula.check(text)
        assert verdict.status == "unreadable" and reason in verdict.message
        assert answer(page, "half", text) == as_on_the_site(verdict)
