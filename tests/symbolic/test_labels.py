"""A label names every fixed size and every quoted theorem, for any derivation and in the book."""

import ast
import re
from collections import Counter

import pytest

from logitlab.symbolic import DerivationError, Scope, by, index, result, theorem, use
from logitlab.symbolic.language.chains import declarations_of, shown_trees
from logitlab.symbolic.records.labels import caveat_of, meanings_of

LINE = Scope("a z f(u)", positive="s", variables={"x": "-oo, oo", "t": "0, 1", "w": "0, oo"})
GAUSS, LEIBNIZ = ", given the Gaussian integral", ", given Leibniz's rule"


@pytest.fixture(autouse=True)
def session(monkeypatch):
    monkeypatch.setattr(index, "session", {})


def label(scope, *lines, **options):
    return scope.derive("labelled", "Labelled", *lines, **options).label


@pytest.mark.parametrize(
    ("scope", "line", "qualification"),
    [
        (Scope("v[3]"), "dot(v, v) >= 0", " for size 3"),
        (Scope("A[N, 2]"), "A.T.T = A", " for size 2"),
        (Scope("v[r]", indices={"r": "0, 3"}), "Sum(v[r]**2, r) >= 0", " for r from 0 to 3"),
        (Scope("a", indices={"i": "N"}), "Sum(a, (i, 1, 4)) = 4 * a", " for size 4"),
        (Scope("a b", define={"v": "[a, b]"}), "dot(v, v) = a**2 + b**2", " for size 2"),
        (Scope("v[D] unused[3]"), "dot(v, v) + v[1]**2 >= 0", ""),
        (LINE, "exp(z) = 1 + z + O(z**2)", ", given Taylor's theorem"),
        (LINE, "Integral(exp(-x**2), x) = sqrt(pi)", GAUSS),
        (LINE, "Integral(exp(-x * x), (x, 0, oo)) = sqrt(pi) / 2", GAUSS),
        (
            LINE.extend(define={"e(u)": "-u**2", "g(u)": "exp(e(u))"}),
            "Integral(g(x), x) = sqrt(pi)",
            GAUSS,
        ),
        (LINE, "Integral(exp(-s * w), w) = 1 / s", ""),
        (LINE, "diff(Integral(a * t, t), a) = 1/2", LEIBNIZ),
        (LINE.extend(define={"J(a)": "Integral(a * t, t)"}), "J'(z) = 1/2", LEIBNIZ),
        (LINE, "Integral(diff(a * t, a), t) = 1/2", ""),
        (
            LINE,
            "variation(Integral(f(t)**2, t), f(t)) = 2 * f(t)",
            ", given the Euler–Lagrange formula",
        ),
    ],
)
def test_the_notation_alone_qualifies_a_label(scope, line, qualification):
    assert label(scope, line) == "proved" + qualification


def test_the_author_can_word_a_size_and_name_a_theorem():
    assert label(Scope("v[3]"), "dot(v, v) >= 0", only="three axes") == "proved for three axes"
    by_parts = ("Integral(w * exp(-w), w) = 1", by("integration by parts"))
    assert label(LINE, by_parts) == "proved, given integration by parts"


def test_naming_a_theorem_with_by_proves_nothing():
    with pytest.raises(DerivationError, match="false"):
        label(LINE, ("Integral(w * exp(-w), w) = 2", by("integration by parts")))


def test_sizes_and_theorems_pass_down_a_line_of_citations_and_join_those_already_there():
    scope = Scope("a v[K]")
    scope.derive("first", "First", ("a**2 >= 0", by("Euclid")), only="one number")
    scope.derive("second", "Second", ("a**2 + 1 > 0", use("first")))
    line = ("a**2 + 1 + dot(v, v) > 0", use("second"), theorem("Pythagoras", "dot(v, v) >= 0"))
    third = scope.derive("third", "Third", line, sizes={"K": [2, 3]})
    assert third.label == "proved for K = 2, 3 and one number, given Pythagoras and Euclid"
    assert meanings_of(third.record) == ["sizes", "theorems"]


def test_a_cited_results_sizes_are_not_reported_under_its_own_letters():
    Scope(sizes="N").derive("small", "Small", "N**2 <= 2 * N", sizes={"N": [1, 2]})
    line = ("M**2 < 2 * M + N", use("small", N="M"))
    found = Scope(sizes="M N").derive("cited", "Cited", line, given="N > 5", sizes={"M": [1, 2]})
    assert found.label == "proved for M = 1, 2"


def test_steps_that_the_second_checker_could_not_try_are_owned_up_to():
    assert caveat_of({"evidence": {"level": "proved"}}) == ""
    assert "2 steps" in caveat_of({"evidence": {"level": "proved", "untried": 2}})


BOOK = index.stored()
# Here the arguments of g are an output and its target, or a height and its place.
ARGUMENTS_ARE_NOT_A_COUNT = {"error-through-output", "functional-derivative"}
MENTIONS = {
    "by parts": "integration by parts",
    "substitut": "the substitution rule",
    "under the integral": "Leibniz's rule",
    "Taylor": "Taylor's theorem",
    "Gaussian integral": "the Gaussian integral",
}


def spelt_out(record):
    """Numbered families such as x1 and x2, and unspecified functions of several arguments."""
    names = declarations_of(record)
    used = names.mentioned(shown_trees(record))
    parameters = [ast.unparse(a) for name in used for a in names[name].arguments]
    stems = Counter(m[1] for n in {*used, *parameters} if (m := re.fullmatch(r"(\D+)\d+", n)))
    functions = [name for name in used if names[name].form == "()" and not names[name].body]
    several = [name for name in functions if len(names[name].arguments) > 1]
    return [stem for stem, count in stems.items() if count > 1] + several


def unnamed_theorems(record):
    reasons = " ".join(line.get("reason", "") for line in record.get("lines", []))
    mentioned = {name for words, name in MENTIONS.items() if words in reasons}
    mentioned |= set(re.findall(r"[A-Z][\w–]+'s (?:theorem|rule|inequality|lemma)", reasons))
    return mentioned - set(record["evidence"].get("theorems", []))


def test_a_result_of_the_book_that_spells_out_its_terms_says_how_many():
    silent = [n for n, r in BOOK.items() if spelt_out(r) and not r["evidence"].get("sizes")]
    assert set(silent) == ARGUMENTS_ARE_NOT_A_COUNT


def test_a_theorem_in_a_reason_of_the_book_is_in_the_label():
    assert {n: missing for n, r in BOOK.items() if (missing := unnamed_theorems(r))} == {}


def test_those_two_checks_notice_a_silent_label():
    record = Scope("h1 h2").derive("silent", "Silent", ("h1 + h2 = h2 + h1", "by parts")).record
    assert spelt_out(record) == ["h"]
    assert unnamed_theorems(record) == {"integration by parts"}


@pytest.mark.parametrize("name", ["gaussian-moments", "gaussian-multipliers", "gaussian-maximum"])
def test_the_results_on_the_gaussian_all_own_up_to_its_integral(name):
    assert "the Gaussian integral" in result(name).label
