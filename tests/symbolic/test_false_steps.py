"""Nothing false, undefined or circular is called proved. The second checker may not help."""

import pytest

from logitlab.symbolic import (
    DerivationError,
    Scope,
    argued,
    assumed,
    numerically,
    theorem,
    use,
    when,
)
from logitlab.symbolic.second import Finding, Trial

LINE = Scope("x y a b c h xi f(u) g(u)", positive="w", integer="n", variables={"u": "-oo, oo"})
SUMS = Scope(
    "z[K] v[K] X[N, K] A[K, K] B[K, K] c",
    positive="p[K]",
    indices={"j k l": "K", "i": "N", "r": "2, K"},
)


@pytest.fixture
def unsampled(monkeypatch):
    """Let the exact verdict stand alone, so that a counterexample cannot cover for it."""
    monkeypatch.setattr(Trial, "step", lambda *_: Finding())
    monkeypatch.setattr(Trial, "objection", lambda *_: "")


def case(scope, *lines, **options):
    return pytest.param(scope, lines, options, id=str(lines[-1])[:60])


UNDEFINED = [
    case(LINE, "x / x = 1"),
    case(LINE, "(x**2 - 1) / (x - 1) = x + 1"),
    case(LINE, "exp(log(x)) = x"),
    case(LINE, "sqrt(x)**2 = x"),
    case(LINE, "0 * log(x) = 0"),
    case(LINE, "1 = 1 + 1/x - 1/x = 1"),
    case(LINE, "1 / 0 = 1 / 0"),
    case(LINE, "x**-1 * x = 1"),
    case(LINE, "x**n * x**-n = 1"),
    case(LINE, "x**a * x**b = x**(a + b)"),
    case(LINE, "(x**(1/3))**3 = x"),
    case(LINE, "sigma(logit(x)) = x"),
    case(LINE, "a * (1 / a) - 1 = 0", given="a >= 0"),
    case(LINE, "at(x * log(x), x = 0) = 0"),
    case(LINE, "at(x / x, x = 0) = 1"),
    case(LINE, "relu'(0) = 1/2"),
    case(LINE, "diff(abs(x), x) * x = abs(x)"),
    case(LINE, "diff(sqrt(x)**2, x) = 1", given="x >= 0"),
    case(LINE, "diff(1 if x > 0 else 0, x) = 0"),
    case(LINE, "diff(norm([x, y]), x) * norm([x, y]) = x"),
    case(LINE, "(log(x) if x >= 0 else 0) * 0 = 0"),
    case(LINE, "Integral(1/x, (x, 0, 1)) = Integral(1/x, (x, 0, 1))"),
    case(LINE, "Integral(1/x, (x, 1, oo)) - Integral(1/x, (x, 1, oo)) = 0"),
    case(LINE, "Integral(1/x**2, (x, -1, 1)) = -2"),
    case(LINE, "Integral(1/x, (x, -1, 1)) = 0"),
    case(LINE, "Integral(x, (x, -oo, oo)) = 0"),
    case(LINE, "Integral(sin(x), (x, 0, oo)) = 1"),
    case(LINE, "Integral(exp(-a*x), (x, 0, oo)) = 1/a", given="a != 0"),
    case(LINE, "Integral(exp(-a*x**2), (x, -oo, oo)) = sqrt(pi/abs(a))", given="a != 0"),
    case(LINE, "Integral(f(u), u) = Integral(f(u), u)"),
    case(LINE, "Integral(f(u), u) = Integral(f(u) + g(u), u) - Integral(g(u), u)",
         given="finite(Integral(f(u) + g(u), u))", example={"f(u)": "0", "g(u)": "0"}),
    case(LINE, "Integral(f(x)**2, (x, a, b)) >= 0"),
    case(LINE, "diff(Integral(abs(x - a) / (x - a), (x, 0, 1)), a) = 0"),
    case(LINE, "at(diff(Integral(a**3 * exp(-a**2 * x), (x, 0, oo)), a), a = 0) = 0"),
    case(LINE, "limit(sin(x), x, oo) - limit(sin(x), x, oo) = 0"),
    case(LINE, "limit(abs(x) / x, x, 0) = 1"),
    case(LINE, "limit(sqrt(x), x, 0) = 0"),
    case(LINE, "limit(x, x, oo) - limit(x, x, oo) = 0"),
    case(LINE, "Sum(1, (j, 3, 1)) = -1"),
    case(LINE, "Sum(1, (j, 1, n)) = n"),
    case(SUMS, "z[k + 1] - z[k + 1] = 0"),
    case(SUMS, "z[0] = z[0]"),
    case(SUMS, "z[2] = z[2]"),
    case(SUMS, "Sum(z[i], i) = Sum(z[i], i)"),
    case(SUMS, "Sum(z[k] / z[k], k) = K"),
    case(SUMS, "Sum(z[k], k) / Sum(z[k], k) = 1"),
    case(SUMS, "log(Product(z[k], k)) = Sum(log(z[k]), k)", given="Product(z[k], k) > 0"),
    case(SUMS, "inv(X.T @ X) @ X.T @ X = eye(K)"),
    case(SUMS, "inv([[c, 1], [1, c]]) @ [c, 1] = [1, 0]"),
    case(SUMS, "Sum(1 / (K*j - j) * j * (K - 1), (j, 1, K - 1)) + 1/(K - 1) = K - 1 + 1/(K - 1)"),
]  # fmt: skip

FALSE = [
    case(LINE, "log(x**2) = 2 * log(abs(x)) + 1e-40", given="x != 0"),
    case(LINE, "sqrt(x**2) = x"),
    case(LINE, "sqrt(x**2 * y**2) = x * y"),
    case(LINE, "(x**2)**(3/2) = x**3"),
    case(LINE, "f(x) = f(y)"),
    case(LINE, "f(x) = g(x)", given="x = 0"),
    case(LINE, "f(x) <= f(y)", given="x <= y"),
    case(LINE, "f'(x) = 0", given="f(x) = 0"),
    case(LINE, "f'(u) = 0", given="f(u) = 0", fixed="u"),
    case(LINE, "f'(u) >= 0", given="f(u) >= 0"),
    case(LINE, "diff(x**2, x) = 0", given="x = 1"),
    case(LINE, "at(x + 2*y, x = y, y = x) = 3 * x"),
    case(LINE, "x**2 > 0"),
    case(LINE, "x**2 >= y**2", given="x >= y"),
    case(LINE, "1/x <= 1/y", given=["x >= y", "x != 0", "y != 0"]),
    case(LINE, "a * x <= a * y", given="x <= y"),
    case(LINE, "a * x < a * y", given=["x < y", "a >= 0"]),
    case(LINE, "a * x <= b * y", given=["a <= b", "x <= y"]),
    case(LINE, "x = y", given="a * x = a * y"),
    case(LINE, "x = y", given="x**2 = y**2"),
    case(LINE, "sqrt(w) = x", given="x**2 = w"),
    case(LINE, "log(w) < w - 1"),
    case(LINE, "exp(x) >= 1 + x + x**2 / 2"),
    case(LINE, "sigma'(x) < 1/4"),
    case(LINE, "x**2 - 2*x + 0.999999999999999999999999999999 >= 0"),
    case(LINE, "abs(x + y) >= abs(x) + abs(y)"),
    case(LINE, "0.1 + 0.2 = 0.30000000000000004"),
    case(LINE, "(-1)**n = 1"),
    case(LINE, "(abs(1/x) if x != 0 else -1) > 0"),
    case(LINE, "limit(x, x, oo) + limit(x, x, oo) - limit(x, x, oo) = 1"),
    case(LINE, "x >= 1", given="x > 0"),
    case(LINE, "limit(sigma(c * x), c, oo) = 1", given="x >= 0"),
    case(LINE, "limit(exp(-c * x**2), c, oo) = 0"),
    case(LINE, "limit((a*x + 1) / (a*x + 2), x, oo) = 1", given="a >= 0"),
    case(LINE, "limit(((w - 1)**2 * x + 1) / ((w - 1)**2 * x + 2), x, oo) = 1"),
    case(LINE, "limit(x, x, 0) = x"),
    case(LINE, "limit(1 / x, x, 0) = oo"),
    case(LINE, "limit((1 + 1/x)**x, x, oo) = 1"),
    case(LINE, "limit(1 if x > 0 else 0, x, 0, '+') = 0"),
    case(LINE, "sigma(x) = 1/2 + x + O(x**2)"),
    case(LINE, "sigma(x) = 1/2 + x/4 + O(x**4)"),
    case(LINE, "abs(x) = O(x**2)"),
    case(LINE, "exp(x) = 1 + O(x) = 1 + O(x**2)"),
    case(LINE, "exp(x) = 1 + O(x) = 1"),
    case(LINE, "y = O(x**2)", given=["x = 0", "y = 2*x"]),
    case(LINE, "Integral(f(x)**2, (x, 0, 1)) > 0"),
    case(LINE, "Integral(f(x), (x, 0, 1)) = 0", given="f(x) = 0"),
    case(LINE, "Integral(f(x) * g(x), (x, 0, 1)) = 0", given="Integral(f(x), (x, 0, 1)) = 0"),
    case(LINE, "diff(Integral(f(y), (y, 0, x)), x) = 0", given="x > 0"),
    case(LINE, "variation(Integral(f'(x)**2 / 2, (x, 0, 1)), f(y)) = 0", given="0 < y < 1"),
    case(LINE, ("abs(x) = x", when("x > 0")), "abs(x) = x"),
    case(LINE, ("abs(u) = u", when("u > 0")), "abs(-w) = -w"),
    case(SUMS, "diff(Sum(z[j]**2, j), z[j]) = Sum(2 * z[j], j)"),
    case(SUMS, "at(Sum(z[j] * v[k], j), k = j) = Sum(z[j] * v[j], j)"),
    case(SUMS, "Sum(z[j] * v[j], j) = Sum(z[j], j) * Sum(v[j], j)"),
    case(SUMS, "Sum(A[j, k] * z[j], j, k) = Sum(A[j, k] * z[k], j, k)"),
    case(SUMS, "Sum(A[j, k] * B[j, k], j, k) = Sum(A[j, k] * B[k, j], j, k)"),
    case(SUMS, "Sum(Sum(A[j, k], (k, 1, j)), j) = Sum(Sum(A[k, j], (k, 1, j)), j)"),
    case(SUMS, "Sum(1, i) = Sum(1, j)"),
    case(SUMS, "Sum(delta(j, k) * z[j], (j, 2, K)) = z[k]"),
    case(SUMS, "Sum(p[j], (j, 2, K)) > 0"),
    case(SUMS, "Sum(z[j], (j, 1, K - 1)) = Sum(z[j], (j, 2, K))"),
    case(SUMS, "delta(k, l) = 0"),
    case(SUMS, "A @ B = B @ A"),
    case(SUMS, "softmax(z)[k] < 1"),
    case(SUMS, "Sum(z[k]**2, k) > 0"),
    case(SUMS, "Sum(z[k] * v[k], k) = 0", given="Sum(z[k], k) = 0"),
    case(SUMS, "Sum(z[k] * p[k], k) >= 0", given="Sum(z[k], k) >= 0"),
    case(SUMS, "Sum(z[j], j) > 0", given="z[k] > 0", fixed="k"),
    case(SUMS, "Sum(z[j], j) = 0", given=["K > 1", "z[r] = 0"]),
    case(SUMS, "Sum(A[j, k], j, k) = 0", given="A[j, j] = 0"),
    case(SUMS, "Product(z[k], k) <= Product(v[k], k)", given="z[k] <= v[k]"),
    case(SUMS, "Product(-p[k], k) < 0"),
    case(SUMS, "z[k] != 0", given="z != 0"),
    case(SUMS, "K >= 2"),
    case(SUMS, "z[1] * z[K] = z[1]**2", sizes={"K": [1, 2]}),
]  # fmt: skip


@pytest.mark.parametrize(("scope", "lines", "options"), UNDEFINED)
def test_a_line_that_may_make_no_sense_names_what_it_needs(scope, lines, options, unsampled):
    with pytest.raises(DerivationError, match="it needs"):
        scope.derive("false", "A false step", *lines, **options)


@pytest.mark.parametrize(("scope", "lines", "options"), FALSE)
def test_a_false_step_is_not_proved(scope, lines, options, unsampled):
    with pytest.raises(DerivationError, match=r"step \d"):
        scope.derive("false", "A false step", *lines, **options)


def test_a_failure_names_the_derivation_the_step_and_a_counterexample():
    with pytest.raises(
        DerivationError, match=r'"slope", step 2: it is false: at x = -?\d'
    ) as error:
        LINE.derive("slope", "Slope", "sigma'(x)", "= sigma(x) * sigma(-x)", "= sigma(x)**2")
    assert error.value._render_traceback_() == [f"DerivationError: {error.value}"]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["x = y"], {"given": "x = y"}, "merely restates"),
        (["y = x"], {"given": "x - y = 0"}, "merely restates"),
        ([("x = y", assumed)], {"given": "x = y"}, "merely restates the claim"),
        (["2*x - x", "= x", "= y", "= y + 0*a + 0"], {"given": "x = y"}, "merely restates"),
        ([("x > 0", when("x > 0"))], {}, "merely restates"),
        (["x + x", ("= 2*y", assumed)], {"given": "x = y"}, "not a hypothesis"),
        (["1 = 2"], {"given": ["x > 0", "x < 0"]}, "contradict"),
        (["1 = 2"], {"given": "exp(-100 * x) = 0"}, "contradict"),
        (["1 = 2"], {"given": ["x > 0", "x**40 = 0"]}, "contradict"),
        (["1 = 2"], {"given": "x**2 + y**2 + 1e-20 = 0"}, "contradict"),
        (["1 = 2"], {"given": ["x * y = 1", "x + y = 1"]}, "contradict"),
        (["1 = 2"], {"given": "f(u) = f(u) + u"}, "contradict"),
        (["1 = 2"], {"given": "2 * n = 1", "example": {"n": "1/2"}}, "contradict"),
        (["1 = 2"], {"given": "w = -1", "example": {"w": "-1"}}, "contradict"),
        ([("1 = 2", when("w < 0"))], {}, "contradict"),
        (["w < 101"], {"given": "u < 100"}, "contradict"),
        (["1 = 1"], {"given": "log(x) = 0"}, "needs `x > 0`"),
        (["x = 1"], {"define": {"x": "1"}}, "fresh name"),
        (["d = 1"], {"define": {"d": "d + 1"}}, "in terms of itself"),
        (["log(x) = x"], {"define": {"log(u)": "u"}}, "reserved"),
        (["x <= x + 1", ">= x"], {}, "cannot mix"),
        ([("x = x + 1", theorem("a theorem", "x = x + 1"))], {}, "contradict"),
        ([("x <= y", theorem("a theorem", "x <= y"))], {}, "is false"),
        ([("x = 1", theorem("a theorem", "x = 1", some="x"))], {"given": "x > 0"}, "spoken of"),
        ([("x = x + 1e-20", numerically)], {}, "it is false"),
        ([("x / x = 1", numerically)], {}, "needs `x != 0`"),
        ([("x = x + 1", "plainly", argued)], {}, "it is false"),
        (["oo - oo = 0"], {}, "oo may be"),
        (["__import__('os').getcwd() = 0"], {}, "not"),
    ],
)
def test_what_an_author_may_not_do(lines, options, message):
    with pytest.raises(DerivationError, match=message):
        LINE.derive("false", "A false step", *lines, **options)


TIED = Scope("c lambda f(u) g(u, v) v[K] w[K]", indices={"k": "K"}, variables={"x y": "0, 1"})


@pytest.mark.parametrize(
    ("line", "options", "still"),
    [
        ("diff(Integral(f(x), x), c) = 0", {"given": "Integral(f(x), x) = c"}, "f"),
        ("limit(f(0), c, 0) > 0", {"given": "0 < f(0) < c"}, "f"),
        ("variation(c, f(x)) = 0", {"given": "Integral(f(x), x) = c"}, "c"),
        ("diff(c + f'(x), c) = 1", {"given": "f'(x) = c"}, "f"),
        ("diff(c + partial(g, 1)(0, 0), c) = 1", {"given": "partial(g, 1)(0, 0) = c"}, "g"),
        ("diff(c + v[1], c) = 1", {"given": "v.T = c * w"}, "v"),
        ("diff(y, x) = 0", {"given": "y = x**2", "fixed": "x y"}, "y"),
        (("diff(y, x) = 0", when("y = x**2")), {}, "y"),
        ("diff(Integral(f(x), x), m) = 0", {"define": {"m": "Integral(f(x), x)"}}, "f"),
        ("diff(f(0), m) = 0", {"define": {"m": "2 * r", "r": "f(0)"}}, "f"),
        ("limit(K * h, h, 0) = 0", {"define": {"h": "1 / K"}}, "K"),
        ("diff(K, c) = 0", {"given": "c = 2 * K"}, "K"),
        ("diff(lambda * c, c) = lambda", {"given": "lambda = c**2"}, "lambda"),
    ],
)
def test_a_function_a_fixed_point_or_a_size_is_not_silently_held_still(line, options, still):
    with pytest.raises(DerivationError, match=f"hold `{still}` still"):
        TIED.audit(line, **options)


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("diff(f(m), m) = f'(m)", {"define": {"m": "f(c)"}}),
        ("diff(c * (Integral(f(x), x) - c), c) = -c", {"given": "Integral(f(x), x) = c"}),
        (("diff(x * y, x) = y", when("x + y = 1")), {}),
        ("diff(dot(z, z), z) = 2 * z", {"define": {"z[k]": "1 / K"}}),
    ],
)
def test_a_partial_derivative_may_hold_them_still(line, options):
    assert TIED.audit(line, **options)[-1].status == "proved"


def test_the_end_of_an_inner_range_is_not_left_behind_by_its_bound():
    with pytest.raises(DerivationError, match="the one bounds the other"):
        Scope(binary="c", variables={"x": "0, c + 1"}).audit(
            "Integral(1, (c, 5, 6), (y, 0, x)) < 2"
        )


def test_moving_ends_take_no_value_from_an_integrand_between_equal_ends(unsampled):
    line = "diff(Integral(t * exp(t) / (exp(t) * a), (t, x, x + a)), x) = 1"
    assert LINE.audit(line, given="a >= 0")[-1].status == "undecided"
    assert LINE.audit(line, given="a > 0")[-1].status == "proved"
    window = "diff(Integral(f(t), (t, x, x + a)), x) = f(x + a) - f(x)"
    assert LINE.audit(window, given="a >= 0")[-1].status == "proved"


MARGINS = Scope("a f(u) g(u)", positive="P(u)", integer="M(u)", variables={"y": "0, 1"})
VARIED = "variation(Integral(f(y) + 0 * {}, y), f(1/2)) = 1"


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("diff(Integral(sqrt(exp(-1/y) + a)**2 - exp(-1/y), y), a) = 1", "a >= 0"),
        ("at(diff(Integral((1 + a/y) / (1 + a/y), y), a), a = 0) = 0", []),
        ("diff(Integral(0 * log(a + (y if y > 0 else 1)), y), a) = 0", "a >= 0"),
        ("diff(Integral(0 * log(a + 1 / (1 + M(y)**2)), y), a) = 0", "a >= 0"),
        (VARIED.format("(sqrt(f(y)) if y > 1/2 else 0)"), "f(y) = y - 1/2"),
        (VARIED.format("sqrt(f(y) + (y - 1/2 if y > 1/2 else 1))"), "f(y) >= 0"),
        ("variation(Integral(f(y) * M(y), y), f(1/2)) = M(1/2)", "Integral(f(y) * M(y), y) = 0"),
    ],
)
def test_a_small_change_must_suit_the_whole_of_an_integral(line, given, unsampled):
    with pytest.raises(DerivationError, match=r"step \d"):
        MARGINS.derive("false", "A false step", line, given=given)


def test_a_margin_that_rests_on_continuity_says_so():
    line = "diff(Integral(sqrt(P(y) + a)**2 - P(y), y), a) = 1"
    last = MARGINS.audit(line, given="a >= 0")[-1]
    assert last.status == "proved" and "`P` to be continuous" in last.message
    line = "variation(Integral(f(y) * g(y), y), f(1/2)) = g(1/2)"
    last = MARGINS.audit(line, given="finite(Integral(f(y) * g(y), y))")[-1]
    assert last.status == "proved" and "`g` to be continuous" in last.message


def test_a_derivative_in_a_declared_range_does_not_hold_a_tied_name_still():
    scope = Scope("y c", variables={"x": "0, 1 + diff(y, c)"})
    with pytest.raises(DerivationError, match="hold `y` still"):
        scope.audit("Integral(1, x) = 1", given="y = c")


def test_a_later_range_does_not_hold_a_tied_name_still():
    with pytest.raises(DerivationError, match="hold `y` still"):
        Scope("x y").audit("Integral(1, (x, 0, 1), (t, 0, y)) = y", given="y = x**2")


def test_a_formula_in_at_is_not_differentiated_across_a_jump():
    scope = Scope("f(u)", integer="m(u)", variables={"t": "-oo, oo"})
    line = "at(f'(0), f(u) = (1 if m(u) > 0 else -1)) = 0"
    assert scope.audit(line, given="m(t) != 0", example={"m(t)": "1"})[-1].status != "proved"


def test_a_function_whose_values_are_arrays_is_not_given_a_number():
    with pytest.raises(DerivationError, match="are arrays"):
        TIED.audit("at(F(c), F(u) = u) = c", define={"F(u)": "u * v"})


def test_two_names_may_not_print_alike():
    with pytest.raises(DerivationError, match="both be printed"):
        Scope("a b", tex={"b": "a"}).derive("false", "False", "a - b = 1", given="2*a = 2*b + 2")


@pytest.fixture(scope="module")
def lemmas():
    Scope(positive="u").derive("lemma-log", "Log", "log(u) <= u - 1")
    Scope("a b").derive("lemma-order", "Order", "a**2 <= b**2", given="0 <= a <= b")
    SUMS.derive("lemma-fixed", "Fixed", "K <= 3", sizes={"K": [2, 3]})
    SUMS.derive("lemma-all", "All", "Sum(z[k], k) > 0", given="z[k] > 0")
    LINE.derive("lemma-sampled", "Sampled", ("sin(x) <= abs(x)", numerically))
    LINE.derive("lemma-argued", "Argued", ("sin(x) <= 1", "look at a circle", argued))
    mean_value = theorem("the mean value theorem", "f(b) - f(a) = f'(xi) * (b - a)", some="xi")
    LINE.derive("lemma-some", "Some", ("f(b) = f(a) + f'(xi) * (b - a)", mean_value))
    LINE.derive("lemma-flat", "Flat", ("f(b) = f(a)", mean_value), given="f'(u) = 0",
                example={"f(u)": "1"})  # fmt: skip


@pytest.mark.parametrize(
    ("scope", "line", "options", "message"),
    [
        (LINE, ("x = x", use("lemma-log", u="x")), {}, "needs `x > 0`"),
        (LINE, ("x = x", use("lemma-log", u="x**2 / x**2")), {}, "needs"),
        (LINE, ("x = x", use("lemma-log", v="w")), {}, "no free name v"),
        (LINE, ("x**2 <= y**2", use("lemma-order", a="x", b="y")), {"given": "x <= y"}, "0 <= a"),
        (SUMS, ("K <= 3", use("lemma-fixed")), {}, "only for K"),
        (SUMS, ("Sum(z[j], j) > 0", use("lemma-all")), {"given": "z[k] > 0", "fixed": "k"}, "hypo"),
        (LINE, ("f(b) = f(a) + f'(xi) * (b - a)", use("lemma-some")), {}, "step 1"),
        (LINE, ("x = x", use("lemma-flat", {"f(u)": "1 if u > 0 else 0"})), {}, "smooth"),
        (LINE, ("x = x", use("lemma-missing")), {}, "no result .* in the index"),
    ],
)
def test_a_result_serves_only_under_its_hypotheses(
    lemmas, unsampled, scope, line, options, message
):
    with pytest.raises(DerivationError, match=message):
        scope.derive("false", "A false step", line, **options)


@pytest.mark.parametrize(
    ("line", "label"),
    [
        (("log(2 * w) <= 2 * w - 1", use("lemma-log", u="2 * w")), "proved"),
        (("sin(y) <= abs(y)", use("lemma-sampled", x="y")), "checked numerically"),
        (("sin(y) <= 2", use("lemma-argued", x="y")), "argued"),
        (("x = x", use("lemma-flat", {"f(u)": "2"})), "proved, given the mean value theorem"),
        (("x = x", use("lemma-fixed", K="3")), "proved"),
    ],
)
def test_a_result_passes_on_its_label(lemmas, line, label):
    assert LINE.derive("labelled", "Labelled", line).label == label
