"""A reader's function is marked on cases, here or from outcomes made in another process."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy import special

from logitlab.exercises import Code, run


def softmax(
    z,
):
    """Return softmax along the last axis."""
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def unshifted(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


def cases(rng):
    return [np.zeros(2), rng.normal(size=(2, 3)), np.array([1000.0, 1000.0])]


CODE = Code(softmax, cases, slips={unshifted: "It overflows."})


def test_another_correct_function_is_right():
    assert CODE.check(lambda z: special.softmax(z, axis=-1)).status == "right"
    assert CODE.check(lambda z: softmax(z).tolist()).status == "right"


def test_the_first_failing_input_is_shown_with_what_was_expected():
    verdict = CODE.check(unshifted)
    assert verdict.status == "wrong"
    assert verdict.message == (
        "Case 3 of 3 fails: entry [0] is nan, not 0.5.\n\nIt overflows.\n\n```text\n"
        "z = array([1000., 1000.])\nreturned array([nan, nan])\nexpected array([0.5, 0.5])\n```"
    )


@pytest.mark.parametrize(
    "function, reason",
    [
        (special.softmax, "Case 2 of 3"),
        (lambda z: 0.5, "shape (), not (2,)"),
        (lambda z: softmax(z)[None], "shape (1, 2), not (2,)"),
        (lambda z: ["0.5", "0.5"], "real numbers"),
        (lambda z: softmax(z) + 1j, "real numbers"),
        (lambda z: [[1], [1, 2]], "real numbers"),
        (lambda z: 10**5000, "real numbers"),
        (lambda z: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 1, "raised TypeError"),
    ],
)
def test_a_wrong_function_is_told_why(function, reason):
    verdict = CODE.check(function)
    assert verdict.status == "wrong"
    assert reason in verdict.message and "overflows" not in verdict.message


def test_what_a_function_returns_stays_text():
    message = CODE.check(lambda z: int("```\n<b>")).message
    assert message.count("````") == 2


def test_the_starter_is_the_signature_and_docstring_and_counts_as_blank():
    assert CODE.starter.endswith(
        '    z,\n):\n    """Return softmax along the last axis."""\n    ...'
    )
    namespace = {}
    exec(CODE.starter, namespace)
    assert CODE.check(namespace["softmax"]).blank
    assert CODE.check(np.ones(2)).status == "unreadable"


def test_a_function_that_changes_its_input_spoils_nothing():
    CODE.check(lambda z: z.fill(7))
    assert CODE.check(softmax).status == "right"


def test_outcomes_can_come_from_elsewhere():
    def elsewhere(function):
        return pickle.loads(pickle.dumps(run(function, pickle.loads(pickle.dumps(CODE.cases)))))

    assert CODE.judge(elsewhere(softmax)).status == "right"
    assert CODE.judge(elsewhere(lambda z: z[9])).status == "wrong"
    assert CODE.judge(elsewhere(softmax)[:2]).status == "unreadable"


@pytest.mark.parametrize(
    "expected, same, other",
    [
        ((np.ones(2), 0.5), [[1, 1], Fraction(1, 2)], (np.ones(2), 0.6)),
        ((1.0, 2.0), np.array([1, 2]), (1.0, 2.0, 3.0)),
        ({"w": [1.0], "b": 2}, {"b": 2.0, "w": np.ones(1)}, {"w": [1.0]}),
        ([np.ones(1), np.ones(2)], ([1], [1, 1]), [np.ones(1), np.ones(1)]),
        (np.array(["a", "b"]), ["a", "b"], ["a", "c"]),
        (["a", "b"], np.array(["a", "b"]), "ab"),
        ("", "", "a"),
        (10**9, 1e9, 10**9 + 1),
        (-np.inf, -np.inf, np.inf),
    ],
    ids=str,
)
def test_results_of_every_shape_are_compared(expected, same, other):
    code = Code(lambda x: expected, [0])
    assert [code.check(lambda x, r=r: r).status for r in (same, other)] == ["right", "wrong"]


@pytest.mark.parametrize(
    "make, reason",
    [
        (lambda: Code(softmax, []), "at least one case"),
        (lambda: Code(unshifted, cases), "solution fails"),
        (lambda: Code(softmax, [1.0]), "solution fails"),
        (lambda: Code(softmax, [np.zeros(2)], slips={unshifted: "No."}), "No case tells"),
        (lambda: Code(unshifted, [np.zeros(2)]).starter, "needs a docstring"),
    ],
)
def test_a_faulty_marker_is_refused_with_the_cause(make, reason):
    with pytest.raises(ValueError, match=reason):
        make()
