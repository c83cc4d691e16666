"""A typed line is read as it was meant or is refused. It is never read as an easier one."""

import pytest

from logitlab.exercises import Derive
from logitlab.exercises.working.homework import check
from logitlab.symbolic import Scope

VECTORS = "u, v, w are vectors of length 3"
MATRICES = "A, B are 2 by 2 matrices\ndet(B) > 0"


def reasons(checked):
    return " ".join(line.message for line in (*checked.given, *checked.lines))


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        ("", "if x > 0 then x^2 = 25 and x = 5", "if x > 0 then |x| = x and x^3 > 0"),
        ("", "if x > 0, x^2 = 7 and x > 0", "if x > 0 and y > 0, x y > 0"),
        ("d is positive", r"\frac{d+1}{d} = d + 1/d", r"\frac{d+1}{d} = 1 + 1/d"),
        (MATRICES, r"\frac{det(B) + 1}{det(B)} > det(B)", r"\frac{det(B) + 1}{det(B)} > 1"),
        (VECTORS, "dot(u, v) = u·v + 1", "dot(u, v) = u·v"),
        (f"{VECTORS}\nnorm(u) = 1", "u·u = 2", "u·u = 1"),
        ("", "let u = (x + 1)^2\n= x^2 + 1", "let u = (x + 1)^2\n= x^2 + 2x + 1"),
        ("", "2x = x + x\nlet u = x^2\n= 7", "2x = x + x\nlet u = x^2\n= x x"),
        ("", "logsumexp(a, b, c) = lse(a, b)", "logsumexp(a, b, c) = log(e^a + e^b + e^c)"),
    ],
)
def test_a_line_is_read_as_it_was_meant(given, false, true):
    assert (check(given, false).status, check(given, true).status) == ("wrong", "right")


@pytest.mark.parametrize(
    ("given", "false", "reason", "true"),
    [
        # Statements and their conditions
        ("", "x^2 > 0 if x > 0 and x = 7 if x > 1", "one case", "x y > 0 if x > 0 and y > 0"),
        ("", "for x > 0, x = 5, so x^2 > 0", "one case", "for x > 0, x^2 > 0"),
        ("", "|x| = x if x > 0, but x = 5", "one case", "|x| = u if x > 0 where u = x"),
        ("x is real", "x^2 = 25 and if x = 5", "new line", "x^2 = 25, if x = 5"),
        ("y > 0", "x, y > 0", "whole statement", "y > 0, y^3 > 0"),
        ("", "6 : 3 = 3", "whole statement", "6/3 = 2"),
        ("", "1,5 = 5", "whole statement", "1.5 = 3/2"),
        ("", "e^x > 0 and < 5", "both sides", "e^x > 0 and 0 < 5"),
        # Remarks
        ("", "6 = 6 (by algebra) = 7", "goes on", "6 = 6 (by algebra)."),
        ("", "6 = 6 by (3) = 7", "goes on", "6 = 6 by the rule (a + b)^2 = a^2 + 2ab + b^2"),
        ("", "x^2 >= 0 as it is a square, so x = 5", "goes on", "x^2 >= 0 # so x = 5"),
        ("", "7 = 7 // (1 + 1)", "goes on", "7 = 7 // a remark"),
        ("", "It is false that: 1 = 1", "deny", "First: 1 = 1"),
        # Signs and layout
        ("", r"2\frac{1}{2} = 1", "operator is missing", r"2\frac{x}{2} = x"),
        ("", r"2\,\tfrac12 = 1", "operator is missing", r"\frac12\frac12 = 1/4"),
        ("", "1 ½ = 1/2", "operator is missing", "½ = 1/2"),
        ("", "1/50% = 1/5000", "percentage", "1/(50/100) = 2"),
        ("", r"x \pm 0 = 0", "pm", r"\alpha \cdot 0 = 0"),
        ("", "lg(x + y) = lg x + lg y", "lg", "a b(x + y) = a b x + a b y"),
        ("", r"\mathcal{L} - L = 0", "typeface", r"\mathcal{L} - \mathcal{L} = 0"),
        ("", "x^{(1)} x^{(2)} = x^3", "label", "e^{(a+b)} = e^a e^b"),
        ("f is a function", "f^(2)(x) >= 0", "order", "f²(x) >= 0"),
        ("", "sum_(k=1)^n+1 k = sum_(k=1)^n k", "upper end", "sum_(k=1)^n 1 + 1 = n + 1"),
        ("", "int_0^2pi x dx = 2pi", "upper end", r"\int_0^1x dx = 1/2"),
        ("", "sum(1 for k in range(N)) = K", "from 1", "sum_(k=1)^N 1 = N"),
        ("", "2_1 = 21", "no subscript", "x_1 - x1 = 0"),
        ("", "1 +- 1 = 0", "one sign", "1 + -1 = 0"),
        ("", "(θ* - θ)^2 = θ^4", "star", "(θ * -θ)^2 = θ^4"),
        ("", "x^+ + 1 = x", "raised sign", "lim_(x->0^+) x + 1 = 1"),
        ("", r"\Delta x \, y = x \Delta y", "one letter", "Δ * x = x Δ"),
        ("", "4 = 4\n+ 5\n= 5", "one line", "4 = 4\n5\n= 5"),
        ("", "y = 2 <=> y^2 = 4", "equivalence", "y = 2 => y^2 = 4"),
        ("", "4!=20", "factorial", "x^2 + 1!=0"),
        ("", "sum(x_i - m)^2 = (sum_i x_i - I m)^2", "sum ends", "sum(e^-z_k)^2 > 0"),
        ("", "sum(x_i - 1) x_i = x_i sum_j (x_j - 1)", "sum ends", "sum(x_i - m, i)^2 >= 0"),
        # Subscripts
        ("", "x_min = n x_mi", "be a word", "x_ix_i >= 0"),
        ("", "x_{1,12} - x_{11,2} = 0", "a matrix", "x_{1,2} - x_12 = 0"),
        ("v_i > 0", "v_y > 0", "a label", "sum_c v_c > 0"),
        ("k is fixed", "p_k = 1/2\nsum_j p_j = K/2", "fixed index", "p_j = 1/2\n2 p_j = 1"),
        (MATRICES, "B^{-1}_{11} = 1/B_11 if B_11 > 0", "whichever", "(B^-1)_11 = B_22/det(B)"),
        # Values at a point
        ("u = x^2\ny = e^u", "y'(u) = 2x y", "in a product", "y'(x) = 2x y"),
        ("a is a constant\ny = x - a", "y(a) = x - a", "in a product", "y(x) = x - a"),
        ("y = e^x", "y(2x) = 2x y", "in a product", "y*(2x) = 2x y"),
        ("y = e^x", "y'(1 - 1) = 0", "in a product", "y(1 - y) = y - y^2"),
        ("y = x^2", "y(x + log 2) = y x + y log 2", "in a product", r"y\frac{x}{2} = x^3/2"),
        ("u = x^2\ny = e^u", "(dy/dx)(2x) = 4x^2 y", "in a product", "(dy/du)(2x) = 2x y"),
        ("y = a x^2", "y(a) = y(x)", "in a product", "y(x) = a x^2"),
        ("", "h(2x) + h(3x) = h(5x)", "is a function", "h(2x) + h(3x) = 5h x"),
        ("", "x[i+1] - x[i+2] = -x", "is a vector", "x*[i+1] - x*[i+2] = -x"),
        # Shapes and calculus
        (VECTORS, "|x·y| = ||x|| ||y||", "what is a vector", "||u||^2 = u·u"),
        (VECTORS, r"|\vec{a}·\vec{b}| >= 0", "is a vector", "\\vec{r} = 2u\nr·v = 2 (u·v)"),
        (MATRICES, r"\bm{P}\bm{Q} = \bm{Q}\bm{P}", "is a vector", r"\bm{A} + B = B + \bm{A}"),
        (VECTORS, "u × v = v × u", "two vectors", "u·v = v·u"),
        (VECTORS, "w u·v = (w·u) v", "two vectors", "w (u·v) = (u·v) w"),
        (VECTORS, "(a b)^T = a^T b^T", "transposed", "(u^T v)^T = v·u"),
        (f"{VECTORS}\nr = t u", "r' = r^T", "prime", "u' = u^T"),
        ("", "dy_k/dx = 0", "only be 0", "dx_k/dx_k = 1"),
        ("c is a constant", "d/dx (y^2) = 0", "only be 0", "d/dx (c^2) = 0"),
        ("c is a constant", "(3c)' = 3", "differentiate by", "(c x)' = c"),
        ("u = x^2\nv = t^3", "u' + v' = 2x + 3t^2", "differentiate by", "u' = 2x\nv' = 3t^2"),
        ("", "d/dx ½x^2 = 0", "one bracket", "d/dx (3) x + d/dx (½x^2) = x"),
        ("i = 1..N", "∇_θ (1/N) θ^2 = 0", "one bracket", "∇_θ (θ^2/N) = 2θ/N"),
        (f"{VECTORS}\nf is a function", "f(u)_1 = f(u_1)", "for numbers", "f(u·v) = f(v·u)"),
        ("y = x^2", "dy/dx^2 = 4x^2", "what is raised", "(dy/dx)^2 = 4x^2"),
        ("", "lim_(h->0) 2x + h = 2x + h", "limit", "lim_(h->0) h + lim_(h->0) 2h = 0"),
    ],
)
def test_a_line_with_two_readings_is_refused_with_what_to_type(given, false, reason, true):
    refused = check(given, false)
    assert refused.status == "unreadable" and reason in reasons(refused)
    assert check(given, true).status == "right"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("x_k > 0 for all k > 1", "limited by words"),
        ("x_k > 0 for every even k", "limited by words"),
        (r"x_k > 0 \quad \text{for all } k \ge 2", "limited by words"),
        ("x_k > 0 (assuming k > 1)", "limited by words"),
        ("There exists k: x_k > 0", "limited by words"),
        ("k is fixed\np_k is positive", "whole list"),
        ("A_ii is positive", "whole list"),
        ("u is a vector\nu_1 is positive", "whole list"),
        ("a > 0\nf(a) = 0", "is a function"),
        ("x y is positive", "not a name"),
        ("x > y is positive", "not a name"),
        ("x > 0 => y > 0", "implication"),
        ("x runs from 0 to 1", "interval"),
        ("x ≈ 3", "exact"),
        ("x > 1 & y > 0", "between two statements"),
        (r"x > 1 \quad y > 0", "between two statements"),
        ("x > 1. y > 0", "between two statements"),
        ("f is a function\nf'(x) = 0 at x = 0", "one case"),
        ("x_k > 0 (assuming even k)", "limited by words"),
        ("Sometimes: x > 0", "limited by words"),
        ("There exists k: x_k is positive", "limited by words"),
        ("x_k for all k > 1 is positive", "limited by words"),
        ("If x is positive", "limited by words"),
        ("x_k > 0, k <= 3", "limited to some values"),
        ("h(x) = x, x^3 > 0", "limited to some values"),
        ("x_k > 0\nk <= 3", "all its values"),
        ("a = 2\nf(a) = a^2", "one point"),
        ("A_k is a 2 by 2 matrix", "entry of a list is a number"),
        ("theta runs from 0 to 1", "interval"),
        ("x_i = 0..1", "interval"),
        ("p = 0..1", "interval"),
        ("f(a) = 0", "one point"),
        ("v_x > 0", "a label"),
        ("m_x = 3", "a label"),
        ("x is fixed", "is an index"),
        ("x = +-1", "one sign"),
        (r"x < 1 \quad -1 < y", "between two statements"),
    ],
)
def test_what_is_given_is_refused_if_it_would_say_more_than_was_meant(given, reason):
    verdict = check(given, "1 = 1").given[-1]
    assert verdict.status == "unreadable" and reason in verdict.message


@pytest.mark.parametrize(
    "given",
    ["Given: x > 0", "x > 0 (by assumption)", "x > 0 # for now", "x > 0 and y > 0", "y > 0, x > y"],
)
def test_harmless_words_may_go_with_a_hypothesis(given):
    assert check(given, "|x| = x").status == "right"


def test_a_line_that_goes_on_from_above_a_definition_says_so():
    verdict = check("", "2x = x + x\nlet u = x^2\n= 2x").lines[-1]
    assert (verdict.status, verdict.message) == ("follows", "This goes on from $x + x$.")


def test_a_statement_in_a_remark_is_said_not_to_be_checked():
    assert "not checked" in reasons(check("", "6 = 6 since 6 = 7"))
    assert "not checked" not in reasons(check("", "6 = 6 by algebra"))


@pytest.mark.parametrize(
    ("given", "line", "is_partial"),
    [
        ("x^2 + y^2 = 1", "d/dx (x^2 + y^2) = 2x", True),
        ("x + t = 1\ny t = 1", "d/dx (x y) = y", True),
        ("", "d/dx (x y) = y if x y = 1", True),
        ("x + y = 1\nL = x y", "dL/dx = y", True),
        ("x + y > 1", "d/dx (x y) = y", False),
        ("y = x^2", "d/dx (x y) = 3y", False),
    ],
)
def test_a_derivative_that_holds_a_tied_name_still_is_shown_as_partial(given, line, is_partial):
    [verdict] = check(given, line).lines
    assert verdict.status == "follows"
    assert (r"{\partial x}" in verdict.tex) == ("holds $y$ still" in verdict.message) == is_partial


def test_in_an_exercise_a_prime_is_by_the_tasks_variable():
    scope = Scope(real="x b", define={"z": "2*x + b", "p": "exp(z)"})
    slope = Derive(scope, find="dp/dx = 2p", routes=["p'(x) = z' e^z = 2p"])
    for line in ("b' = 1", "(1 - b)' = -1", "p'(z) = 2p", "p'(b) = 2p"):
        assert slope.check(line).status == "unreadable", line


def test_a_bound_is_reached_only_by_lines_that_compare_its_sides():
    scope = Scope(real="u", positive="h", define={"a": "h - u", "g": "a * (h + u)"})
    found = "g = a h + a u = h^2 - u^2"
    endings = ["<= h^2", "h^2 >= g", "h^2 - g = u^2 >= 0", "-u^2 <= 0"]
    routes = [f"{found}\n{ending}" for ending in endings]
    bound = Derive(scope, find="g = h^2 - u^2", show="g <= h^2", routes=routes)
    for ending in ("0 = 0", "h > 0", "h^2 > 0", "h^2 = h h", "<= h^2 if u = 0"):
        assert bound.check(f"{found}\n{ending}").status == "unfinished", ending
