"""A reader describes a setting in plain words, and has their own lines checked in it."""

import re
from urllib.parse import parse_qs

import pytest
from book import ROOT

from logitlab.exercises.working.homework import NOT_MET, check
from logitlab.exercises.working.steps import TOO_BIG

PAGE = (ROOT / "chapters/own-derivation.md").read_text(encoding="utf-8")


def statuses(given, lines):
    checked = check(given, lines)
    assert all(line.status == "given" for line in checked.given), checked.given
    return [line.status for line in checked.lines]


@pytest.mark.parametrize(
    ("given", "line", "without"),
    [
        ("x is positive", "sqrt(x^2) = x", "does not follow"),
        ("x and y are positive", "log(x y) = log x + log y", "needs"),
        ("t_i is 0 or 1", "sum_i t_i^2 = sum_i t_i", "does not follow"),
        ("let σ be a positive number", "(x/σ)^2 = x^2/sigma^2", "unreadable"),
        ("y = x^2", "dy/dx = 2x", "unreadable"),
        ("f(u) = u^2", "f'(x + 1) = 2x + 2", "unreadable"),
        ("f is a function", "d/dx f(x^2) = 2x f'(x^2)", "unreadable"),
        ("sum_k p_k = 1", "sum_k p_k (a + 1) = a + 1", "does not follow"),
        ("X is an N by D matrix\nθ is a vector of length D", "∇_θ ||Xθ||^2 = 2 X^T X θ", None),
        ("i = 1..3", "sum_i i = 6", "does not follow"),
        ("k is fixed\np_k = 1 - p_k", "2 p_k = 1", "does not follow"),
    ],
)
def test_a_line_follows_from_what_is_given_and_not_without_it(given, line, without):
    assert statuses(given, line) == ["follows"]
    if without:
        assert statuses("", line) == [without]


@pytest.mark.parametrize(
    "line",
    [
        "int_0^1 x^2 dx = 1/3",
        r"\lim_{z \to \infty} \sigma(z) = 1",
        "lim_(x->0) sin(x)/x = 1",
        "lim x->0 (e^x - 1)/x = 1",
        "sum_(k=1)^n 2 = 2n",
        "d^2/dx^2 (x e^x) = (2 + x) e^x",
        "(x1 + x2)^2 = x1^2 + 2 x1 x2 + x2^2",
    ],
)
def test_some_things_need_nothing_given(line):
    assert statuses("", [line, f"{line} + 1"]) == ["follows", "does not follow"]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("x > 1\nx < 0", "contradict"),
        ("x is purple", "A name can be"),
        ("x^2 is positive", "not a name"),
        ("x > 0\nx is a whole number", "has a meaning already"),
        ("x + 1", "compares two things"),
        ("O is real", "another letter"),
    ],
)
def test_a_faulty_setting_is_named_and_no_line_is_judged_in_it(given, reason):
    checked = check(given, "1 = 2")
    assert checked.status == "unreadable" and checked.lines == []
    assert reason in checked.given[-1].message


MATRICES = "A, B are 2 by 2 matrices\nu, v are vectors\nh(x) = 2x"


@pytest.mark.parametrize(
    ("given", "lines"),
    [
        ("", "x^2 = 1 if x = 1\ny = x + 1\n= 2"),
        ("", "|x| = x if x > 0\nx + |x|\n= 2x"),
        ("", "|x| = x if x > 0\n= -|x| if x < 0"),
        ("", "y = 1 if x > 0\ny = 1 if x < 0"),
        ("", "d/dx (y) = 0"),
        ("", "x^2 = 4, so x = 2"),
        ("", "x^2 = 4 and x = 2"),
        ("", "let x_1 = 5\nlet x_k = 0 y_k\nx_1 = sum_(k=1)^1 x_k + 5"),
        ("A is a 2 by 3 matrix", "sum_i A_i1 = A_11 + A_21\nsum_i A_1i = A_11 + A_12"),
        (MATRICES, "prod_(k=1)^2 ((2-k)A + (k-1)B) = prod_(k=1)^2 ((2-k)B + (k-1)A)"),
        (MATRICES, "u (d/dx (x v^T)) = v^T u"),
        (MATRICES, "u (0 u + v^T) = v^T u"),
        ("x is a vector of length 3\ni runs from 1 to 2", "sum_i x_i = x_1 + x_2 + x_3"),
        ("i runs from 0 to N", "sum_i (x_i + 1) = sum_i x_i + N"),
        (MATRICES, "h(A) B = B h(A)"),
        (MATRICES, "max(0, A) B = B max(0, A)"),
        (MATRICES, "cases(1, A, A) B = B cases(1, A, A)"),
        (MATRICES, "(lim_(t->0) (A + t B)) B = B (lim_(t->0) (A + t B))"),
        (MATRICES, "e^A e^B = e^B e^A"),
        (MATRICES, "u σ(v^T) = σ(v)^T u"),
    ],
)
def test_a_line_that_is_false_as_it_is_shown_does_not_follow(given, lines):
    assert statuses(given, lines)[-1] != "follows"


TWO_LENGTHS = "x is a vector of length 3\ny is a vector of length 2"
SQUARE = "A is a 2 by 2 matrix\nu is a vector of length 2"


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        ("k is fixed\np_k = 1/2", "sum_j p_j = K/2", "2 p_k = 1"),
        ("p_k > 0 for all k", "p_1 = -1\np_1 < 0", "p_1 > 0"),
        ("u is a vector of length 2\nu_1 = 5", "d/du_1 (u·u) = 0", "u·u >= 25"),
        (TWO_LENGTHS, "sum_i (y_i + x_i) = y_1 + y_2 + x_1 + x_2", "sum_i y_i = y_1 + y_2"),
        (f"{TWO_LENGTHS}\ny_i > 0\nx_1 > 0\nx_2 > 0", "x_i > 0", "sum_i x_i > x_3"),
        ("y = e^x", "y(0) = 0", "y * (0) = 0"),
        ("y = e^x", "y'(0) = 0", "y'(x) = y(x)"),
        ("y = e^x", "1/y(0)^2 = 0", "2(3)^2 = 18"),
        ("y = e^x", "(dy/dx)(0) = 0", "(y)(2) = 2y"),
        ("y = e^x", "y(y) = y", "y(1 - y) = y - y^2"),
        ("", "h(a + b) = h(a) + h(b)", "h(a + b) = h a + h b"),
        (f"{MATRICES}\nw = t u", "w' = w", "dw/dt = u^T"),
        (SQUARE, "A (2u^T) = 2 A u", "u^T A = (A^T u)^T"),
        (MATRICES, "u^T v^T = u·v", "u^T v = u·v"),
        (MATRICES, "let w_1 = 5\nlet w = u\nw_1 + 1 = 6", "let w = u\nw_1 = u_1"),
        ("", "sum_{k≠1}^3 1 = K - 1", "sum_{k≠1} 1 = K - 1"),
        ("", "sum_{i,j≠1} 1 = I - 1", "sum_{i≠1} 1 = I - 1"),
        ("", "7 = 7 // 2", "7 = 7 // a remark"),
        ("", "let h(x) = x for all x > 0\nh(-1) = -1", "let h(x) = x for all x\nh(-1) = -1"),
    ],
)
def test_a_line_is_not_read_as_an_easier_one(given, false, true):
    assert check(given, false).status != "right"
    assert check(given, true).status == "right"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("d/dx arctan x = 1/(1 + x^2)", "not a function that the checker knows"),
        (r"\cot(x) = 1/\tan(x)", "not a function that the checker knows"),
        ("x = 2 or x = 3", "cannot be checked"),
        ("A = [[1, 2], [3, 4]]", "cannot be written out"),
        ("int x dx = x^2/2", "differentiate it"),
    ],
)
def test_what_is_beyond_the_checker_is_named_and_not_called_false(line, reason):
    [verdict] = check("", line).lines
    assert verdict.status == "unreadable" and reason in verdict.message


def test_a_number_times_a_fraction_is_not_shown_as_a_mixed_number():
    [line] = check("", "2(1/2) = 1").lines
    assert (line.status, line.tex) == ("follows", r"2 \cdot \frac{1}{2} = 1")


def test_a_sum_written_as_a_call_is_shown_with_its_brackets():
    [line] = check("", "sum(k + 1, k, 1, 3) = 9").lines
    assert (line.status, line.tex) == ("follows", r"\sum_{k=1}^{3} (k + 1) = 9")


def test_an_index_keeps_its_range_and_a_case_is_named_on_the_lines_that_go_on_from_it():
    assert statuses("i runs from 0 to N", "sum_i (x_i + 1) = sum_i x_i + N + 1") == ["follows"]
    assert check("", "2|x| = |2x| if x > 0\n= 2x").lines[1].message == "When $x > 0$."


def test_a_result_of_the_book_is_used_when_it_is_named():
    given = "p_k, q_k are positive"
    line = "sum_k p_k log(q_k/p_k) <= sum_k (q_k - p_k)"
    assert statuses(given, line) == ["undecided"]
    assert statuses(given, f"{line} # by log-under-tangent") == ["follows"]
    assert statuses(given, f"{line} # by log-under-tangent with u = q_k/p_k") == ["follows"]


def test_the_pages_examples_come_out_as_it_says():
    links = [parse_qs(link.replace("&amp;", "&")) for link in re.findall('href="#(.*?)"', PAGE)]
    verdicts = [check(link.get("given", [""])[0], link["lines"][0]).status for link in links]
    assert verdicts == ["right", "right", "wrong"]


def test_everything_that_the_page_says_can_be_given_is_understood():
    table = [row for row in PAGE.splitlines() if row.startswith("|")]
    examples = [text for row in table for text in re.findall("`(.*?)`", row)]
    assert len(examples) > 15
    for text in examples:
        before = ["L = (θ - a)^2"] if "dL" in text else []
        assert check([*before, text], "").given[-1].status == "given", text


def test_a_contradiction_and_a_leap_are_told_in_the_readers_terms():
    assert check("x^2 + y^2 < 1\nx y > 1", "x = x").given[-1].message == NOT_MET
    (leap,) = check("", "(sum_i a_i b_i)^2 <= (sum_i a_i^2)(sum_i b_i^2)").lines
    assert (leap.status, leap.message) == ("undecided", TOO_BIG)
