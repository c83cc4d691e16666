"""A reader's derivation is marked line by line, by any route."""

import pytest

from logitlab.exercises import Derive
from logitlab.symbolic import Scope

SIGMOID = Scope(real="z", define={"p": "sigma(z)"})
ROUTE = "dp/dz = e^-z/(1 + e^-z)^2\n= p(1 - p)"
DISTRIBUTIONS = Scope(
    positive="p[K] q[K]",
    indices={"k": "K"},
    define={"D": "Sum(p[k] * log(p[k] / q[k]), k)"},
    given=["Sum(p[k], k) = 1", "Sum(q[k], k) = 1"],
)


@pytest.fixture(scope="module")
def slope():
    slips = {"-p(1 - p)": "A sign is lost."}
    return Derive(SIGMOID, find="dp/dz = p(1 - p)", routes=[ROUTE], slips=slips)


@pytest.fixture(scope="module")
def gibbs():
    route = "D = -sum_k p_k log(q_k/p_k)\n>= -sum_k p_k (q_k/p_k - 1)\n= 0"
    return Derive(DISTRIBUTIONS, show="D >= 0", routes=[route], cites=["log-under-tangent"])


def statuses(verdict):
    return [line.status for line in verdict.lines]


@pytest.mark.parametrize(
    "lines",
    [
        ["= e^-z (1 + e^-z)^-2", "= p - p^2"],
        ["e^-z/(1+e^-z)^2", "(1-p)p"],
        ["σ'(z) = e^z/(1 + e^z)^2   by the quotient rule", "= p(z)(1 - p(z))"],
        ["let u = 1 + e^-z", "u' = -e^-z", "dσ/dz = -u'/u^2 = (u - 1)/u^2 = p - p²"],
        [
            r"\frac{dp}{dz} &= \frac{1}{S}\cdot\frac{S-1}{S} \text{ where } S = 1+e^{-z}",
            "&= p(1-p).",
        ],
        ["log p = -log(1 + e^-z)", "(dp/dz)/p = 1 - p, so dp/dz = p(1 - p)"],
        [
            "# first the definition",
            "p",
            "= 1/(1 + e^-z)",
            "",
            "p' = p^2 e^-z (chain rule)",
            "= p(1-p)",
        ],
    ],
)
def test_any_route_in_any_notation_is_right(slope, lines):
    verdict = slope.check(lines)
    assert verdict.status == "right", verdict.lines
    assert slope.check("\n".join(lines)).status == "right"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("dp/dz = p(1 - p)", "show where it comes from"),
        ("= p(1 - p)\n= p - p^2\n= (1 - p)p", "show where it comes from"),
        ("= e^-z/(1 + e^-z)^2", "wanted without $z$"),
        ("= d/dz (1/(1 + e^-z))", "still to be worked out"),
        ("σ(z)(1 - σ(z)) = σ(z) - σ(z)^2\n= p - p^2", "Go on"),
        ("dp/dz <= p(1 - p) + 0z\n= p(1 - p)", "Go on"),
        ("dp/dz = p(1 - p)\nlog(1) = 0\n1 = 1 if z > 0", "show where it comes from"),
        ("d/dz (0 z) + p(1 - p) = p(1 - p) + 0z = p(1 - p)", "Go on"),
        ("(dz/dz) p(1 - p) = p(1 - p) + 0z = p(1 - p)", "Go on"),
        ("d/dp (p^2/2 - p^3/3) = p - p^2 + 0z = p(1 - p)", "Go on"),
        ("z + 1 = 1 + z\np(1 - p) = p - p^2", "Go on"),
        ("= e^-z/(1+e^-z)^2\n= p(1-p)(p+1-p)(p+1-p)(p+1-p)", "much simpler"),
    ],
)
def test_true_lines_that_do_not_derive_the_result_are_unfinished(slope, text, reason):
    verdict = slope.check(text)
    assert verdict.status == "unfinished" and reason in verdict.message


def test_a_false_line_gets_numbers_and_the_lines_below_it_are_still_judged(slope):
    verdict = slope.check("dp/dz = 2e^-z/(1 + e^-z)^2\n= 2p(1 - p)\n= p(1 - p)")
    assert verdict.status == "wrong" and verdict.message == "Line 1 does not follow."
    assert statuses(verdict) == ["does not follow", "follows", "does not follow"]
    assert "$z = " in verdict.lines[0].message


def test_nothing_rests_on_a_line_that_failed(slope):
    assert statuses(slope.check("z = z + 1\n1 = 2\ndp/dz = 7")) == ["does not follow"] * 3


def test_a_known_slip_is_named_in_any_form(slope):
    assert slope.check("dp/dz = -e^-z/(1 + e^-z)^2").message.endswith("A sign is lost.")
    assert "sign" not in slope.check("dp/dz = p^2").message


def test_a_missing_condition_is_shown_as_mathematics_and_is_not_called_wrong(slope):
    verdict = slope.check("z/z = 1")
    assert (verdict.status, statuses(verdict)) == ("unfinished", ["needs"])
    assert r"$z \ne 0$" in verdict.lines[0].message


def test_a_leap_is_not_proved_and_not_wrong_whatever_pads_it(gibbs):
    for text in ("D >= 0", "D >= 0 + 0\n= 0", "D = D + 0\n>= 0", "D >= 0 # by log-under-tangent"):
        verdict = gibbs.check(text)
        assert verdict.status == "unfinished" and "undecided" in statuses(verdict), text
    assert "put a line between" in gibbs.check("D >= 0").lines[0].message


def test_an_earlier_result_is_fitted_to_the_step_and_credited(gibbs):
    verdict = gibbs.check("D >= sum_k p_k (1 - q_k/p_k)\n= sum_k p_k - sum_k q_k\n= 1 - 1 = 0")
    assert verdict.status == "right" and "tangent" in verdict.lines[0].message
    assert gibbs.check("D <= sum_k p_k (1 - q_k/p_k)\n= 0").status == "wrong"


def test_a_hypothesis_may_be_quoted_and_equations_solved():
    scope = Scope(real="x y lambda", define={"Lambda": "x*y + lambda*(2*x + y - 8)"})
    given = ["diff(Lambda, x) = 0", "diff(Lambda, y) = 0", "2*x + y = 8"]
    route = "∂Λ/∂x = y + 2λ = 0\nx + λ = 0\ny = 2x\n2x + y = 8\nx = 2"
    field = Derive(scope, find="x = 2", routes=[route], given=given)
    assert field.check("y/x = 2").status == "unfinished"  # the number is right by chance
    assert field.check("y = 3x").status == "wrong"


def test_cases_sums_and_arrays_are_read_by_their_shapes():
    scope = Scope(real="z[K]", indices={"k l": "K"}, define={"p[k]": "softmax(z)[k]"})
    cases = "dp_k/dz_l = p_k(1 - p_k) if k = l\ndp_k/dz_l = -pk pl for k ≠ l"
    jacobian = Derive(
        scope,
        find="dp_k/dz_l = p_k(δ_kl - p_l)",
        routes=[f"{cases}\ndp_k/dz_l = δ_kl p_k - p_k p_l"],
    )
    assert jacobian.check(cases).status == "unfinished"
    true = ["1 - p_k = sum_{j≠k} p_j", "Σ p_j = 1", "p·z = z^T p", "||p||^2 = sum_m p_m^2"]
    false = ["dp_k/dz_l = p_k(1 - p_k)", "sum_j p_j = p_k", "p = p_k", "p p^T = p^T p"]
    assert statuses(jacobian.check(true + false)) == ["follows"] * 4 + ["does not follow"] * 4


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("= q + 1", "$q$ has no meaning"),
        ("= __import__('os').getcwd()", "missing"),
        ("let u = u + 1", "in terms of itself"),
        ("p(2z) = 2z p", "in a product"),
        ("p(z + log 2) = z p + p log 2", "in a product"),
        ("2^T = 2", "transposed"),
        ("= sum_z z", "letter of its own"),
        ("= " + "z + " * 200, "500 characters"),
        ("= " + "σ(" * 70 + "z" + ")" * 70, "too many parts"),
        ("= p\n" * 41, "at most 40 lines"),
        (3, "as text"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(slope, given, reason):
    verdict = slope.check(given)
    words = " ".join([verdict.message, *(line.message for line in getattr(verdict, "lines", ()))])
    assert verdict.status == "unreadable" and reason in words


def test_a_line_is_not_blamed_for_going_on_from_one_that_could_not_be_read(slope):
    lines = ["= q", "= 7", "= 3 + 4", "let d = 1 + e^-z", "p . d = 1"]
    assert statuses(slope.check(lines)) == [
        "unreadable",
        "undecided",
        "follows",
        "definition",
        "follows",
    ]


def test_a_blank_is_not_answered(slope):
    assert all(slope.check(blank).blank for blank in ("", None, "\n \n", [], ["", "# later"]))


def test_an_authors_route_must_itself_be_right():
    for route in ("dp/dz = p(1 - p)", "dp/dz = e^z\n= p(1 - p)"):
        with pytest.raises(ValueError, match="not accepted"):
            Derive(SIGMOID, find="dp/dz = p(1 - p)", routes=[route])


def test_another_expression_with_the_same_value_is_not_the_start():
    route = "σ(-z) + σ(z) = 1/(1 + e^z) + 1/(1 + e^-z)\n= 1"
    marker = Derive(SIGMOID, find="σ(z) + σ(-z) = 1", routes=[route])
    assert marker.check("e^z e^-z = e^(z - z) = 1").status == "unfinished"
