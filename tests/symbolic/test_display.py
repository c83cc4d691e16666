"""What is shown is what was checked: in a notebook, on the site and in print."""

import os
import re
import subprocess
import sys

import pytest
from book import ROOT, TOY_PAGE, toy_book

from logitlab.symbolic import DerivationError, Scope, index, result, theorem
from logitlab.symbolic.records.presentation import Presentation

SCOPE = Scope("a b c z lambda x1 v[D] w[D] A[D, D] f(u)", indices={"j m": "D"})


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("b - 2*(a + c) + a/a", r"b - 2 (a + c) + \frac{a}{a}"),
        ("a - (b - c)", "a - (b - c)"),
        ("a * -b", "a (-b)"),
        ("(-a)**2 - -a**2", "(-a)^{2} - (-a^{2})"),
        ("(a**b)**c", "(a^{b})^{c}"),
        ("2 * 3 * (1/2)", r"2 \cdot 3 \cdot \frac{1}{2}"),
        ("exp(a / (b*c)) * exp(a / b * c)", "e^{a/(b c)} e^{(a/b) c}"),
        ("log(a) * b + log(a)**2", r"\log(a) b + (\log a)^{2}"),
        ("Sum(v[j], j) * a", r"(\sum_{j=1}^{D} v_{j}) a"),
        ("a * Sum(v[j] + b, j)", r"a \sum_{j=1}^{D} (v_{j} + b)"),
        ("A @ (v * w)", r"A (v \odot w)"),
        ("v @ A @ w + a * dot(v, w)", r"v^{\top} A w + a (v \cdot w)"),
        ("log(1e5) + log(2.5)", r"\log(1 \times 10^{5}) + \log 2.5"),
        ("exp(-2 * log(a) / 2)", r"e^{-2 \log(a)/2}"),
        ("det(2 * eye(3))", r"\det(2 I_{3})"),
        ("a * at(a, a = 1)", r"a (a\big|_{a = 1})"),
        ("2 * .5 + 2. * (1/2)", r"2 \cdot 0.5 + 2.0 \cdot \frac{1}{2}"),
        ("A @ outer(-v.T, w.T)", r"A (-v w^{\top})"),
        ("v @ u + (v @ u) * w", r"v^{\top} u + (v^{\top} u) w"),
        ("v.T + v @ A", r"v + (v^{\top} A)^{\top}"),
        ("abs(v)[1] + eye(D)[1]", r"(\lvert v \rvert)_{1} + (I_{D})_{1}"),
        ("A[j * m] * v**T", r"A_{(j m)} \odot v^{(T)}"),
        ("partial(f, 1)(a)**2", r"(\partial_{1} f(a))^{2}"),
        ("limit(a, a, 0) + a", r"(\lim_{a \to 0} a) + a"),
        ("(d * a) / (d * b)", r"\frac{d a}{d \cdot b}"),
        ("2**Sum(v[j], j)", r"2^{\sum_{j=1}^{D} v_{j}}"),
        ("A @ xlogy(v, w) + xlogy(A @ v, w)", r"A (v \odot \log w) + A v \odot \log w"),
        ("xlogy(a, w) + grad(v[1], v) * v[1]", r"a \log w + (\nabla_{v} v_{1}) v_{1}"),
        ("-grad(a, a) * a + grad(v, v) @ v", r"(-\nabla_{a} a) a + (\nabla_{v} v) v"),
        ("Product(v[j] * a, j)", r"\prod_{j=1}^{D} (v_{j} a)"),
        ("Product(a * v[j], j)", r"\prod_{j=1}^{D} a v_{j}"),
        ("2**Product(v[j] / a, j)", r"2^{\prod_{j=1}^{D} (v_{j}/a)}"),
        ("2**Product(a / v[j], j)", r"2^{\prod_{j=1}^{D} a/v_{j}}"),
        ("hessian(a, a) * a + hessian(a, a) * b", r"(\nabla^{2}_{a} a) a + \nabla^{2}_{a} a b"),
        ("2**(grad(a, a) / a)", r"2^{(\nabla_{a} a)/a}"),
        ("outer(grad(a, v), v)", r"(\nabla_{v} a) v^{\top}"),
        ("a + at(a, a = 0)", r"a + (a\big|_{a = 0})"),
        ("b + at(a, a = 0)", r"b + a\big|_{a = 0}"),
        ("A[2 * j] + A[12] + A[2] * v[2 * j]", r"A_{(2 j)} + A_{(12)} + A_{2} v_{2 j}"),
        ("7.70 * lambda * x1", r"7.70 \lambda x_{1}"),
        ("f''(a) + diff(sigma(z), z)", r"f''(a) + \frac{d\sigma(z)}{dz}"),
        ("diff(a*b, a) * c", r"(\frac{\partial}{\partial a} (a b)) c"),
    ],
)
def test_tex_keeps_the_order_and_the_grouping(text, tex):
    def bare(source):
        return re.sub(r"\\(,|left|right|bigg?[lr])| ", "", source)

    assert bare(SCOPE.tex(text)) == bare(tex)


def test_a_counterexample_names_its_entry_in_words():
    assert Scope().audit("[1, 2] = [0, 2]")[-1].message.startswith("In entry 1, ")
    assert Scope().audit("[[1, 2]] = [[1, 3]]")[-1].message.startswith("In row 1, column 2, ")


def test_every_hypothesis_is_on_the_page():
    scope = Scope(
        "f(u) a", positive="p[K] unused", sizes="n", indices={"k": "K"}, define={"d": "2*a"}
    )
    shown = scope.derive("shown", "Shown", "n * p[k] + f'(d)**2 > 0", given="a != 1")
    text = shown._repr_mimebundle_()["text/markdown"]
    for part in ("p_{k} > 0", r"n \in", "d = 2 a", r"a \ne 1", "$f$ continuously differentiable"):
        assert part in text
    assert "unused" not in text and text.endswith("*Proved.*")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("delta(N, 0) = 0", r"N \in \{1, 2, \dots\}"),
        ("Sum(1, (j, 0, N)) > 1", r"N \in \{1, 2, \dots\}"),
        ("delta(k, 0) = 0", r"k \in \{1, \dots, K\}"),
        ("y[k]**2 <= Sum(y[j]**2, (j, 1, K))", r"1 \le k \le K"),
        ("z[k]**2 + K >= k", r"1 \le k \le K"),
        ("at(z[k], k = 1) + k >= z[1] + 1", r"k \in \{1, \dots, K\}"),
        ("Sum(z[k]**2, (k, 1, 1)) + k > 0", r"k \in \{1, \dots, K\}"),
        ("lse(0 * y) >= log(2)", r"$y$ is indexed by $\{1, \dots, K + 1\}$"),
        ("lse(0 * z) = log(K)", r"$z$ is indexed by $\{1, \dots, K\}$"),
        ("lse(0 * q) >= log(2)", r"$q$ is indexed by $\{1, \dots, m\}$"),
        ("dot(u, u) >= 2", r"$u$ is indexed by $\{0, \dots, N\}$"),
    ],
)
def test_a_size_or_range_that_the_formula_does_not_show_is_stated(line, said):
    define = {"u[r]": "1", "m": "K + 1"}
    scope = Scope("z[K] y[K+1] q[m]", indices={"k": "K", "r": "0, N"}, define=define)
    assert said in scope.preamble(line)
    assert scope.preamble("z[k]**2 <= Sum(z[j]**2, (j, 1, K))") == ""
    assert "Suppose" not in scope.preamble("c**2 >= 0", define={"c": "z[k]"})


def premises(scope, *lines, **options):
    record = scope.derive("shown", "Shown", *lines, **options).record
    return " ".join(Presentation(record).preamble(stated=True))


def test_what_the_range_of_an_integral_holds_is_explained():
    scope = Scope(sizes="b", variables={"x": "1, b"})
    assert r"b \in \{1, 2, \dots\}" in scope.preamble("Integral(x, x) >= 0")
    scope = Scope(indices={"r": "0, N"}, variables={"x": "0, dot(u, u)"}, define={"u[r]": "1"})
    assert "$u$ is indexed by" in scope.preamble("Integral(1, x) >= 2")


def test_a_letter_that_is_an_index_only_where_it_is_bound_is_said_to_be_whole():
    scope = Scope("z[2]", indices={"k": "2"})
    assert r"k \in \{1, \dots, 2\}" in scope.preamble("0 * Sum(z[k], k) + k**2 = 3*k - 2")
    assert r"1 \le k \le 2" in scope.preamble("0 * z[k] + k**2 = 3*k - 2")


def test_a_step_that_may_be_out_of_sight_explains_no_size_or_index():
    scope, chains = Scope("v[n]", indices={"k": "n"}), ("Sum(1, k) = n", "n**2 >= n")
    assert r"n \in" in premises(scope, "n**2", "= Sum(n, k)", ">= n")
    assert r"k \in" in premises(scope, "k**2", "= k**2 + 0 * v[k]", ">= k")
    assert r"n \in" in premises(scope, *chains, key="Squares", folded=True)
    assert premises(scope, *chains, folded=True) == ""
    assert scope.preamble("n < n + 1", "> Sum(1, k)") == ""


def test_a_label_with_two_sizes_does_not_leave_open_which_is_whose():
    assert "$A$ is indexed by" in premises(Scope("A[1, 2]"), "(A.T @ A)[1, 1] = A[1, 1]**2")
    assert premises(Scope("A[1, 1]"), "(A.T @ A)[1, 1] = A[1, 1]**2") == ""


def test_later_cases_yield_to_earlier_ones():
    assert r"2 & \text{else if } a > 1" in SCOPE.tex("1 if a > 0 else 2 if a > 1 else 3")


def test_the_sign_of_an_array_that_a_theorem_gives_is_stated():
    line = ("z[1] > 0", theorem("T", "z = p", some="p"))
    shown = Scope("z[2]", positive="p[2]").derive("shown", "Shown", line)
    assert "p > 0" in shown._repr_mimebundle_()["text/markdown"]


def test_the_label_sees_through_a_defined_size_and_another_base():
    one = Scope("v[m]", define={"m": "1"}).derive("shown", "Shown", "dot(v, v) = v[1]**2")
    bell = Scope("x").derive("shown", "Shown", "Integral(2**(-x**2), (x, -oo, oo)) > 0")
    assert (one.label, bell.label) == ("proved for size m", "proved, given the Gaussian integral")


@pytest.mark.parametrize(
    ("scope", "line", "words"),
    [
        ({"real": "x_k", "sizes": "K"}, "Sum(x_k, (k, 1, K)) = K * x_k", "as if it moved"),
        ({"real": "a_n"}, "limit(a_n, n, oo) = a_n", "as if it moved"),
        ({"real": "α alpha"}, "diff(alpha, α) = 0", "both be printed"),
        ({"real": "o \u03bf"}, "diff(o, \u03bf) = 0", "both be printed"),
        ({}, "softmax([[0], [0]]) = [[1], [1]]", "one column"),
        ({}, "lse([[1, 2]].T) = [1, 2]", "one column"),
        ({"real": "v[2] v_"}, "diff(v, v_) = 0 * v", "both be printed"),
        ({"real": "sigma_"}, "sigma_ * (0 + 0) != sigma(0 + 0)", "both be printed"),
        ({"real": "I2"}, "diff(eye(2), I2) = 0", "both be printed"),
        ({"real": "delta_[2, 2]"}, "diff(delta(1, 1), delta_[1, 1]) = 0", "both be printed"),
        ({"define": {"ReLU(u)": "0"}}, "ReLU(1) != relu(1)", "both be printed"),
        ({"real": "v[2] v1", "define": {"q": "v[1] - v1"}}, "diff(q, v1) = -1", "both be printed"),
        ({"positive": "G(u, u)"}, "G(1, 2) > 0", "repeats a parameter"),
        ({"positive": "G(u**2)"}, "G(-1) > 0", "a single name"),
        ({"real": "A[2, 2]", "define": {"F(s)": "s * [[1, 0], [0, 1]]"}},
         "F(A)[1, 2] = 0", "algebra"),
        ({"real": "X[2, 3] P[3, 2] Q[3, 2]", "define": {"F(s, r)": "(X @ s) * (X @ r)"}},
         "F(P, Q) = F(Q, P)", "algebra"),
        ({"real": "x", "define": {"g(u, v)": "u"}}, "at(partial(g, y)(x, y), y = 1) = 1",
         "takes a position"),
        ({"real": "a b f(u)"}, "at(f(a) + f(b), f(a) = 0) = 0", "names one point"),
        ({"real": "f(u)"}, "Sum(at(f(j) + f(0), f(j) = 1), (j, 1, 2)) = 4", "names one point"),
        ({}, "[1, 1] = 1 = [1, 1, 1]", "do not agree"),
        ({"real": "A[2, 2]"}, "[[A, A], [A, A]]**2 = [[A*A, A*A], [A*A, A*A]]", "block matrix"),
        ({"real": "v[2] w[2]"}, "[[v, w]] @ [1, 0] = [[v[1], w[1]]]", "block matrix"),
        ({"define": {"F(u, v)": "u.T * v"}}, "F([1, 2], [3, 4]) = [3, 8]", "misread"),
        ({"real": "u[2] v[2]"}, "u.T * v = u * v", "each entry"),
        ({"real": "A[2, 2] v[2]", "define": {"F(v)": "v.T"}}, "F(A) = A.T", "takes a matrix"),
        ({"real": "v[2]", "define": {"F(u, r)": "[u, r].T"}}, "F(v, v)[1, 2] = v[1]",
         "takes a matrix"),
        *(({"real": "A[2, 2] v[2]", "define": {"F(u, w)": body}}, "F(v, v) = F(v, v)", "misread")
          for body in ("u @ w", "u.T * 2 * w", "u.T @ (2 * w.T)", "(u.T @ A) * w", "A.T @ u @ w",
                       "A @ (u * w)", "outer(u, w.T)", "A @ xlogy(u, exp(w))")),
        *(({"real": "A[2, 2] B[2, 2] v[2]", "define": {"F(A)": body}}, "F(v) = F(v)", "misread")
          for body in ("A.T", "A @ B")),
        *(({"real": "A[2, 2] v[2] f(u)", "define": {"w": "2 * v"}}, *pair) for pair in (
            ("Integral(norm(w)**2, (w, 0, 1)) = 1/3", "moves one number"),
            ("at(f(v), f(w) = norm(w)**2) = v * v", "passes it an array"),
            ("at(f(0 * A), f(u) = exp(u)) = [[1, 1], [1, 1]]", "passes it an array"),
            ("det(A if 0 > 1 else 1) = 0", "matrix algebra"),
            ("det(A if v[1]**2 < 0 else 1) = 0", "matrix algebra"),
            ("0 * A + 1 = [[1, 1], [1, 1]]", "matrix algebra"),
            ("det(0 * A - 1) = 0", "matrix algebra"),
        )),
        ({"real": "x[2] x1"}, "diff(dot(x, x), x1) = 0", "an entry of `x`"),
        ({"real": "A[2, 2] A_1_1"}, "diff(det(A), A_1_1) = 0", "an entry of `A`"),
        ({"real": "x[K] x_k", "indices": {"j k": "K"}}, "diff(Sum(x[j], j), x_k) = 0", "an entry"),
        ({"real": "x_k", "indices": {"k": "K"}}, "at(x_k, k = 1) = x_k", "as if it moved"),
        ({"real": "x_k", "indices": {"k": "K"}, "define": {"z[k]": "x_k"}}, "z[1] = z[K]",
         "as if it moved"),
    ],
)  # fmt: skip
def test_what_would_be_false_as_shown_is_refused(scope, line, words):
    with pytest.raises(DerivationError, match=words):
        Scope(**scope).derive("shown", "Shown", line)


def test_a_defined_function_of_arrays_is_shown_as_it_was_read():
    define = {"g(r, s)": "r*A + s*B", "F(M)": "M.T", "H(v, u)": "2 * v.T @ u"}
    scope = Scope("A[2, 2] B[2, 2] v[2] w[2]", define=define)
    slopes = "partial(g, 1)(0, 0) * partial(g, 2)(0, 0)"
    lines = (f"{slopes} = B * A", "F(A) = A.T", "[v, w] @ v = [H(v, v), H(w, v)] / 2")
    assert scope.derive("shown", "Shown", *lines).label.startswith("proved")
    assert r"\odot" in scope.tex(slopes)


def test_an_entry_a_defined_number_and_a_zero_matrix_are_accepted():
    scope = Scope("A[2, 2] v[2] f(u)", define={"w": "dot(v, v)", "F(A)": "2 * A"})
    lines = ("at(f(v[1]), f(u) = u**2) = v[1]**2", "Integral(w, (w, 0, 1)) = 1/2", "F(v) = v + v",
             "det(A if v[1]**2 < 0 else 0) = 0")  # fmt: skip
    assert scope.derive("shown", "Shown", *lines).label.startswith("proved")


def test_a_function_may_be_replaced_under_the_letter_of_its_integral():
    line = "at(Integral(f(x), (x, 0, 1)), f(x) = x**2) = 1/3"
    assert Scope("x f(u)").audit(line)[-1].status == "proved"


def test_softmax_takes_one_row_and_a_size_that_may_be_1():
    line = "Sum(softmax(Z)[1, k], (k, 1, K)) = 1"
    assert Scope("Z[2, K]").audit(line, sizes={"K": [1, 2]})[-1].status == "proved"
    assert Scope().audit("softmax([[0, 0]]) = [[1/2, 1/2]]")[-1].status == "proved"


def test_a_row_that_ends_in_a_number_and_a_subscript_that_is_no_index_are_accepted():
    define = {"Q(u, r)": "-2 * u.T @ A @ r", "g(u)": "u * (1 - u)"}
    scope = Scope("A[2, 2] w[2] w0 w_min w1[2]", define=define)
    lines = ("Q(w, w1) = -2 * dot(w, A @ w1)", "diff(g(w) + w_min, w0) = 0")
    assert scope.derive("shown", "Shown", *lines).label.startswith("proved")


def test_the_examples_in_the_manual_run_alike_under_any_hash_seed():
    manual = (ROOT / "docs/derivations.md").read_text(encoding="utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.S))
    program += """
from logitlab.symbolic import index
print(index.session, model.audit("grad(L, theta) = Sum(p[i] * x[i], i)", given="norm(v) = 1"))
"""
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    ]
    assert outputs[0] == outputs[1] and b"refuted" in outputs[0]


def test_every_stored_result_can_be_shown():
    for name in index.stored():
        assert result(name).title in result(name)._repr_mimebundle_()["text/markdown"]


CELLS = [
    """from logitlab.symbolic import Scope, use
maths = Scope("z", positive="u")
maths.derive("toy-tangent", "A tangent", "log(u) <= u - 1")""",
    """maths.derive("toy-bound", "A bound", "softplus(z)",
    ("= log(1 + exp(z))", "the definition, 100% of it"),
    ("<= exp(z)", "with $u = 1 + e^z$", use("toy-tangent", u="1 + exp(z)")),
    "<= exp(z) + " + " + ".join(f"z**{2 * n}" for n in range(1, 14)))""",
]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_book(tmp_path_factory.mktemp("derivations"), CELLS)


def test_on_the_site_signs_align_and_nothing_runs_off_a_phone(toy, build_book, visit):
    build_book(toy)
    for width in (1280, 375):
        page = visit(toy / "_build/html" / TOY_PAGE, width=width)
        box = page.locator(".derivation#result-toy-bound")
        box.scroll_into_view_if_needed()
        box.locator(".katex").first.wait_for()
        steps = [cell.bounding_box() for cell in box.locator(".derivation-right").all()]
        reason = box.locator(".derivation-reason").first.bounding_box()
        assert len(steps) == 3 and len({round(step["x"]) for step in steps}) == 1
        assert (reason["y"] >= steps[0]["y"] + steps[0]["height"] - 1) == (width == 375)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert box.locator("a").get_attribute("href").endswith("#result-toy-tangent")
        assert box.locator(".derivation-label").inner_text() == "Proved"


def test_in_print_the_same_steps_appear(toy, build_book):
    build_book(toy, builder="latex")
    (source,) = (toy / "_build/latex").glob("*.tex")
    latex = source.read_text(encoding="utf-8")
    for part in (r"\le e^{z}", r"100\% of it", "result-toy-tangent", "Proved"):
        assert part in latex
