"""The second checker alone: what it refutes, what it must not, and what it cannot try."""

import ast
from pathlib import Path

import pytest

from logitlab.symbolic import Scope, index, second
from logitlab.symbolic.prover import steps

SCOPE = {
    "declare": {"x": "real", "y": "real", "a": "real", "h": "real", "f(u)": "real"}
    | {"s": "positive", "z[K]": "real", "p[K]": "positive"},
    "indices": {"j": "K", "k": "K", "d": "1, k", "r": "3, K"},
    "variables": {"u": "-oo, oo", "o": "-1, 1"},
    "define": {"g(u)": "a*u", "G(a)": "g(1) + a", "ones[r]": "1"},
}


def trial(text, *given, **more):
    return second.Trial({"scope": SCOPE, "given": given, "lines": [{"text": text}], **more})


def finding(case, effort=second.QUICK):
    made = trial(*case.split(" | "))
    assert made.objection(0) == ""
    return made.step(0, effort)


def test_it_imports_nothing_else_of_the_library():
    for file in Path(second.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                assert getattr(node, "level", 0) <= 1, file.name
                assert not any(name.startswith(("logitlab", "sympy")) for name in names), file.name


@pytest.mark.parametrize(
    "case",
    [
        "K >= 2",
        "K != 2",
        "K <= 2",
        "x**2 > 0",
        "max(x, y) > min(x, y)",
        "Sum(p[j], (j, 2, K)) > 0",
        "K - 2 = dot(ones, ones)",
        "Sum(Sum(z[d], d), k) = K * Sum(z[d], d)",
        "G(5) = 10",
        "Product(2*sqrt(2), k) = Product(sqrt(2), k) | f(u) >= 0",
        "x = x + 1e-40",
        "f'(u) >= 0 | f(u) >= 0",
        "x = y | a*x = a*y",
        "Sum(p[k]**2, k) <= 1/2 | Sum(p[k], k) = 1",
        "limit(x - limit(y, y, 0), x, oo) = 0",
        "Product(z[k] + h, k) = O(h**2) | Product(z[k], k) = 0",
        "relu(-h) = O(h**2)",
        "Integral(abs(o - 1/3), o) = 1",
        "Integral(exp(-s*u**2), u) = sqrt(pi)/s",
        "variation(Integral(f'(o)**2, o), f(o)) = 2*f''(o)",
        "hessian(lse(z), z) >= 0",
    ],
)
def test_a_false_step_is_refuted(case):
    assert finding(case).counterexample


@pytest.mark.parametrize(
    "case",
    [
        "x / x = 1",
        "z[2] = z[2]",
        "relu'(0) = 0",
        "diff(1 if x > 0 else 0, x) = 0",
        "limit(abs(x) / x, x, 0) = 1",
        "limit(x**(-K), x, 0) = oo",
        "limit(x - limit(y, y, oo), x, oo) = oo",
        "variation(Integral((1 if o > 0 else 0) * f'(o), o), f(0)) = 0",
    ],
)
def test_a_side_without_a_value_is_noticed(case):
    assert finding(case).senseless


@pytest.mark.parametrize(
    "case",
    [
        "0.1 + 0.2 = 0.3",
        "(x + 1e30) - 1e30 = x",
        "sigma(x + 200) < 1",
        "exp(-1000 * s) > 0",
        "exp(800 + x) / exp(800) = exp(x)",
        "(1 if 0.1*3 > 0.3 + x**2 else 0) = 0",
        "diff(x * abs(x), x) = 2 * abs(x)",
        "diff(norm(z)**2, z) = 2 * z",
        "x**4 = 4 | x**2 = 2",
        "x = 1 | (x - 1)**2 = 0",
        "x = 3 | Integral(x * o**2, o) = 2",
        "x**2 = 3 | Integral(x**2 * o**2, o) = 2",
        "limit((1 + x/y)**y, y, oo) = exp(x)",
        "limit(log(y), y, oo) = oo",
        "Integral(1 if abs(o - 0.3) < 0.02 else 0, o) = 0.04",
        "Integral(exp(-(u - 3)**2), u) = sqrt(pi)",
        "Integral(1 / (1 + u**2), u) = pi",
        "Integral(log(x), (x, 0, 1)) = -1",
        "cos(h) = 1 - h**2/2 + O(h**4)",
    ],
)
def test_rounding_refutes_no_true_step(case):
    found = finding(case, second.THOROUGH)
    assert found.tried and not found.counterexample and not found.senseless


@pytest.mark.parametrize(
    "case",
    [
        "log(1 + exp(-5000)) * exp(5000) > 1/2",
        "(1 if sqrt(2)**2 == 2 else 0) = 1",
        "limit(1 / log(x), x, oo) = 0",
        "limit(sigma(x - 10**99), x, oo) = 1",
        "Integral(exp(-(1e6*u - 1e7)**2), u) = sqrt(pi) / 1e6",
        "Integral(exp(-(u - 90)**2), u) = sqrt(pi)",
        "Integral(sin(x) / x, (x, 0, oo)) = pi/2",
        "Sum(Sum(1, (j, 1, 10**5)), (k, 1, 10**9)) = 10**14",
        "eye(10**6)[1, 1] = 1",
    ],
)
def test_what_is_beyond_it_is_left_untried(case):
    found = finding(case)
    assert (found.tried, found.counterexample, found.senseless) == (0, None, "")


@pytest.mark.parametrize(
    "given",
    ["exp(-100*x) = 0", "x**2 + 1e-20 = 0", "tanh(x) = 1", "u < 100", "x > 0 | x**40 = 0"],
)
def test_a_near_miss_is_no_witness(given):
    assert "no numbers were found" in trial("1 = 2", *given.split(" | ")).objection(0)


def test_a_hypothesis_over_an_interval_is_met_by_the_example():
    options = {"example": {"f(u)": "s * exp(u)"}}
    assert trial("f(1) = exp(1) * f(0)", "f'(u) = f(u)", **options).step(0).is_ample
    assert trial("f(1) = 2 * f(0)", "f'(u) = f(u)", **options).step(0).counterexample


def test_a_counterexample_is_in_round_numbers_that_meet_the_hypotheses():
    found = finding("Sum(p[k]**2, k) = 1 | Sum(p[k], k) = 1").counterexample
    p = [found.values[f"p[{k}]"] for k in range(1, found.values["K"] + 1)]
    assert sum(p) == 1 and all((8 * x).is_integer() for x in p)
    assert (found.left, found.right) == (sum(x * x for x in p), 1)


def test_it_overrules_a_prover_that_proves_everything(monkeypatch):
    monkeypatch.setattr(steps, "prove", lambda *goal: True)
    lines = Scope("x f(u)", variables={"u": "0, 1"}).audit("x = x + 1", "x/x = 1", given="f(u) > 0")
    assert [line.status for line in lines if line.status != "start"] == ["refuted", "undecided"]


def test_a_proved_step_that_it_cannot_try_is_counted():
    slow = Scope("x").derive("slow-limit", "A slow limit", "limit(1 / log(x), x, oo) = 0")
    assert slow.record["evidence"]["untried"] == 1
    assert not any(record["evidence"].get("untried") for record in index.stored().values())
