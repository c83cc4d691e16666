"""The tools that a reader can use on a problem of their own."""

import numpy as np
import pytest
import sympy as sp
from scipy.special import expit, softmax

from logitlab import symbolic
from logitlab.symbolic import (
    Scope,
    check,
    curvature_bound,
    functional_derivative,
    lagrange_candidates,
)

x, y = sp.symbols("x y", real=True)
c, m = sp.symbols("c m", positive=True)
j, k, K = sp.symbols("j k K", integer=True, positive=True)
z, f = sp.IndexedBase("z", real=True), sp.Function("f")
SIGMOID = 1 / (1 + sp.exp(-x))
PARTITION = sp.Sum(sp.exp(z[j]), (j, 1, K))


@pytest.mark.parametrize(
    ("lhs", "rhs", "options"),
    [
        (SIGMOID.diff(x), SIGMOID * (1 - SIGMOID), {}),
        (sp.tanh(x), 2 * SIGMOID.subs(x, 2 * x) - 1, {}),
        (sp.Max(0, x) - sp.Max(0, -x), x, {}),
        (sp.Sum(sp.exp(z[k]) / PARTITION, (k, 1, K)), 1, {}),
        (sp.Derivative(PARTITION, z[k]), sp.exp(z[k]), {"given": [k <= K]}),
        (sp.log(x * y), sp.log(x) + sp.log(y), {"given": [x > 0, y > 0]}),
        (sp.log(c), c - 1, {"relation": "<="}),
        (7.7 * x, 77 * x / 10, {}),
        (sp.Matrix([[1, x]]) * sp.Matrix([x, 1]), sp.Matrix([2 * x]), {}),
        (sp.Integral(sp.exp(-c * x), (x, 0, sp.oo)), 1 / c, {}),
        (sp.Piecewise((x, x > 0), (-x, True)), abs(x), {}),
    ],
    ids=str,
)
def test_check_proves(lhs, rhs, options):
    assert check(lhs, rhs, **options).status == "proved"


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [(sp.sqrt(x**2), x), ((x + y) ** 2, x**2 + y**2), (SIGMOID, SIGMOID + sp.Rational(1, 10**20))],
    ids=str,
)
def test_a_counterexample_can_be_substituted(lhs, rhs):
    verdict = check(lhs, rhs)
    assert verdict.status == "refuted" and not verdict
    assert (lhs - rhs).subs(verdict.counterexample).evalf(40) != 0


@pytest.mark.parametrize(
    ("lhs", "rhs", "options"),
    [
        ((x**2 - 1) / (x - 1), x + 1, {}),
        (sp.log(x**2), 2 * sp.log(x), {}),
        (sp.Integral(1 / x, (x, 0, 1)), sp.Integral(1 / y, (y, 0, 1)), {}),
        (x, x + 1, {"given": [x > 1, x < 0]}),
        (sp.gamma(c + 1), c * sp.gamma(c), {}),
    ],
    ids=str,
)
def test_check_says_why_it_cannot_decide(lhs, rhs, options):
    verdict = check(lhs, rhs, **options)
    assert verdict.status == "undecided" and verdict.message


def test_a_matrix_is_not_a_number_though_it_may_be_zero():
    ones = sp.ImmutableMatrix([1, 1])
    for sides in ((ones, 1), (1, ones), (sp.MatMul(2, ones), 2), (sp.Derivative(x * ones, x), 1)):
        assert not check(*sides) and "another matrix" in check(*sides).message
    assert check(ones - ones, 0)


def test_a_product_of_matrices_is_not_taken_entry_by_entry():
    shear = sp.ImmutableMatrix([[1, 1], [0, 1]])
    assert not check(sp.MatMul(shear, shear.T), sp.MatMul(shear.T, shear))
    assert not check(sp.Product(shear, (sp.Symbol("k", integer=True), 1, 2)), shear)
    assert check(sp.MatMul(2, shear), shear + shear)


@pytest.mark.parametrize(
    ("expression", "a", "b", "least"),
    [
        (x**2, -1, 1, 2),
        (3 * x + 1, 0, 1, 0),
        (x**3 + x**2 - x - 1, -2, 1.5, 11),
        (sp.sin(5 * x), 0, sp.pi, 25),
        (SIGMOID, -30, 30, 3**0.5 / 18),
        (sp.tanh(x), -3, 3, 4 * 3**0.5 / 9),
        (sp.sqrt(x), 0.01, 1, 250),
        (sp.exp(-(10**6) * (x - 0.3) ** 2), 0, 1, 2e6),
        (abs(x) ** 3, 1, 2, 12),
        (sp.atan(x), -2, 2, 3 * 3**0.5 / 8),
    ],
    ids=str,
)
def test_the_curvature_bound_is_safe_and_close(expression, a, b, least):
    assert least * (1 - 1e-12) <= curvature_bound(expression, a, b) <= least * 1.03


@pytest.mark.parametrize(
    "expression",
    [
        abs(x - 0.3),
        sp.Max(0, x),
        sp.Piecewise((x, x > 0), (0, True)),
        sp.sign(x),
        sp.floor(x),
        1 / (3 * x - 1),
        sp.tan(2 * x),
        sp.sqrt(sp.Symbol("u") ** 2),
        sp.log(x + 1),
        (x**2 - 0.25) / (x - 0.5),
        x * y,
    ],
    ids=str,
)
def test_kinks_jumps_and_poles_are_refused(expression):
    with pytest.raises(ValueError, match="differentiable|one symbol"):
        curvature_bound(expression, -1, 1)


def test_functional_derivatives():
    p = f(x)
    assert symbolic.functional_derivative(-p * sp.log(p), p) == -sp.log(p) - 1
    assert symbolic.functional_derivative(m * p.diff(x) ** 2 / 2, p) == -m * p.diff(x, 2)
    assert symbolic.functional_derivative(p.diff(x, 2) ** 2, p) == 2 * p.diff(x, 4)
    assert symbolic.functional_derivative(p, p) == 1
    with pytest.raises(ValueError, match="only f"):
        symbolic.functional_derivative(p * f(0), p)


def test_lagrange_candidates_hold_the_minimum_too():
    circle = x**2 + y**2 - 2
    assert len(symbolic.lagrange_conditions(x + y, circle, [x, y])) == 3
    found = {tuple(s.values()) for s in symbolic.lagrange_candidates(x + y, circle, [x, y])}
    assert found == {(1, 1, -sp.S.Half), (-1, -1, sp.S.Half)}
    assert symbolic.lagrange_candidates(x, x**2 + y**2, [x, y]) == []


def test_lagrange_conditions_do_not_confuse_an_entry_with_the_terms_of_a_sum():
    def problem(size):
        return sp.Sum(z[k] ** 2, (k, 1, size)), sp.Sum(z[k], (k, 1, size)) - 1

    (found,) = symbolic.lagrange_candidates(*problem(2), [z[1], z[2]])
    assert list(found.values()) == [sp.S.Half, sp.S.Half, -1]
    slope = symbolic.lagrange_conditions(*problem(K), z[j])[0].lhs.subs({K: 3, j: 2}).doit()
    assert slope == 2 * z[2] + sp.Symbol("lambda", real=True)
    with pytest.raises(ValueError, match="also summed over"):
        symbolic.lagrange_conditions(*problem(K), z[k])
    with pytest.raises(ValueError, match="symbolic length"):
        symbolic.lagrange_candidates(*problem(K), z[j])


def test_two_symbols_of_one_name_are_refused():
    other = sp.Symbol("x")
    assert "two symbols are called x" in check(sp.Derivative(x**2, other), 0).message
    assert check(sp.Derivative(x**2, y), 0)
    with pytest.raises(ValueError, match="two symbols"):
        symbolic.lagrange_conditions(x**2 + y**2, x + y - 1, [other, y])
    with pytest.raises(ValueError, match="two symbols"):
        symbolic.functional_derivative(other * f(x).diff(x), f(x))


def test_a_curvature_bound_cancels_no_gap_in_the_domain():
    curve = sp.tan(x) * sp.cos(x)
    assert np.sin(0.5) <= curvature_bound(curve, 0, 0.5) < 0.5
    with pytest.raises(ValueError, match="not shown"):
        curvature_bound(curve, 0, 2)


def test_a_result_in_prose_has_no_formula():
    with pytest.raises(ValueError, match="in prose"):
        Scope().argue("in-prose", "In prose", "It is so.").function()


def test_a_proved_formula_runs_on_arrays():
    scope = Scope("z[K] f(u)", indices={"k l": "K"}, define={"p": "softmax(z)"})
    proved = scope.derive(
        "runnable",
        "Runnable",
        "diff(p[k], z[l]) = p[k] * (delta(k, l) - p[l])",
        "grad(Sum(f(z[k]), k), z) = f'(z)",
    )
    logits = np.array([0.5, -1.0, 2.0])
    p = softmax(logits)
    for side in ("left", "right"):
        np.testing.assert_allclose(proved.function(side)(z=logits), np.diag(p) - np.outer(p, p))
    np.testing.assert_allclose(proved.function(part=1)(z=logits, f_prime=expit), expit(logits))
    with pytest.raises(ValueError, match="needs a value for"):
        proved.function(part=1)(z=logits)


def test_an_audit_finds_the_wrong_line_and_carries_on():
    lines = Scope("z").audit("sigma(-z)", "= 1 / (1 + exp(-z))", ("= sigma(z)", "by definition"))
    assert [line.status for line in lines] == ["start", "refuted", "proved"]
    at = lines[1].counterexample["z"]
    assert f"{expit(-at):.4g}" in lines[1].message and f"{expit(at):.4g}" in lines[1].message
    assert (lines[2].tex, lines[2].reason) == (r"\sigma(z)", "by definition")


def test_an_expression_as_an_ordinary_sympy_object():
    assert Scope("x", define={"p": "sigma(x)"}).sympy("p + relu(x)") == SIGMOID + sp.Max(0, x)


def test_indices_keep_apart_in_a_sympy_object():
    scope = Scope("z[K]", integer="i1", indices={"k": "K"}, define={"u[k]": "z[k]"})
    assert len(scope.sympy("outer(u, u)").atoms(sp.Indexed)) == 2
    assert "i1" in map(str, scope.sympy("Sum(i1 * z[k], k)").free_symbols)


@pytest.mark.parametrize(
    ("lhs", "rhs", "relation"),
    [
        (sp.Symbol("n", even=True), 1, "!="),
        (sp.Symbol("n", prime=True), 2, ">="),
        (sp.Function("g", negative=True)(x), 0, "<"),
        (sp.IndexedBase("n", integer=True, positive=True)[k], 1, ">="),
    ],
    ids=str,
)
def test_no_counterexample_breaks_an_assumption(lhs, rhs, relation):
    assert check(lhs, rhs, relation).status == "undecided"


def test_check_reads_what_sympy_means():
    assert check(sp.Subs(x, (x, y), (y, 1)), 1)
    assert not check(sp.Float("1e-400"), 0)
    with pytest.raises(ValueError, match=r"Ne\(a, b\)"):
        check(x**2, 0, ">", given=[x != 0])


def test_a_functional_derivative_keeps_the_direction_and_refuses_hidden_kinks():
    assert symbolic.functional_derivative(sp.Integral(f(x) ** 2, (x, 1, 0)), f(x)) == -2 * f(x)
    twin = sp.Function("f", real=True)(x)
    for integrand in (sp.sqrt(f(x) ** 2), sp.arg(f(x)), sp.Derivative(f(x), (x, k)), twin):
        with pytest.raises(ValueError, match="smooth|a number|only f"):
            symbolic.functional_derivative(integrand, f(x))


@pytest.mark.parametrize("factor", [y, 1 / y])
def test_a_candidate_with_no_formula_is_not_passed_over(factor):
    with pytest.raises(ValueError, match="closed form"):
        symbolic.lagrange_candidates(x**6 / 6 - x**2 / 2 + x * factor, y - 1, [x, y])


def test_the_ends_of_a_curvature_bound_are_exact_numbers():
    with pytest.raises(ValueError, match="twice differentiable"):
        curvature_bound(1 / (x - 10**17 - 2), 0, 10**17 + 7)
    for end in (None, 1j, [1], float("inf"), float("nan")):
        with pytest.raises(ValueError, match="finite numbers"):
            curvature_bound(x**2, 0, end)
    assert curvature_bound(x**2, np.int64(0), np.float32(0.5)) == 2


@pytest.mark.parametrize("several", [sp.Matrix, sp.ImmutableMatrix, lambda xs: sp.Tuple(*xs)])
def test_variables_and_constraints_may_come_in_any_container(several):
    (found,) = lagrange_candidates(x * y, several([x + y - 2]), several([x, y]))
    assert (found[x], found[y]) == (1, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: check(x, 0, ">", given="x > 0"),
        lambda: check(x, 0, ">", given=True),
        lambda: check(x, 0, ">", given={x > 0: False}),
        lambda: lagrange_candidates(sp.Matrix([x * y]), x + y, [x, y]),
        lambda: lagrange_candidates(x * y, None, [x, y]),
        lambda: functional_derivative(sp.Eq(x, 1), sp.Function("f")(x)),
        lambda: Scope(indices="i j"),
        lambda: Scope(sizes="N").audit("N > 0", sizes=[2, 3]),
        lambda: Scope("x").audit("x = x", only=2),
        lambda: symbolic.use(None),
        lambda: symbolic.result("best-can").function(part=30),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused_in_words(call):
    with pytest.raises(ValueError, match=r"expected|takes|True or False|a constraint is"):
        call()


def test_what_sympy_would_not_work_out_is_not_read_entry_by_entry():
    row = sp.ImmutableMatrix([[x, y]])
    added, squared = sp.Add(row, 1, evaluate=False), sp.Pow(row, 2, evaluate=False)
    assert check(added, sp.Matrix([[x + 1, y + 1]])).status == "undecided"
    assert check(squared, sp.Matrix([[x**2, y**2]])).status == "undecided"


def test_a_branch_that_is_a_number_is_not_spread_over_a_matrix():
    pair = sp.ImmutableMatrix([x, x])
    assert not check(sp.Piecewise((pair, y > 0), (x, True)), pair)
    assert check(sp.Piecewise((pair, y > 0), (2 * pair, True)), pair, given=[y > 0])


def test_a_derivative_in_an_entry_is_not_silently_nought():
    for entry in (z[sp.pi], z[k + sp.S.Half]):
        assert check(sp.Derivative(entry, entry), 0).status == "undecided"
    assert "hold `y` still" in check(sp.Derivative(y, z[1]), 0, given=[sp.Eq(y, z[1] ** 2)]).message
    assert check(sp.Derivative(y * (z[1] + z[2] - 1), z[1]), y, given=[sp.Eq(z[1] + z[2], 1)])


def test_a_singularity_function_is_not_taken_to_be_smooth():
    with pytest.raises(ValueError, match="must be smooth"):
        functional_derivative(sp.SingularityFunction(x, 0, 0) * f(x).diff(x), f(x))
