"""The numbers that chapters 13 and 14 print are those of statsmodels, scikit-learn and SciPy,
and those of chapter 15 bear out its claims.

They are read from the stored outputs, which nbval holds to the code.
"""

import re

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from book import ROOT
from scipy.integrate import cubature
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from logitlab import datasets
from logitlab.drawings import language_model, one_family

FAMILY, TRUST, LANGUAGE = "13-one-family", "14-trusting-a-fit", "15-language-model"
LINKS = {
    "sigmoid": sm.families.links.Logit(),
    "probit": sm.families.links.Probit(),
    "cloglog": sm.families.links.CLogLog(),
}
flights = datasets.challenger()
x, t = flights.column("temperature"), flights.t


def printed(chapter, start):
    """The numbers that follow `start` on the one line of output that begins with it."""
    cells = nbformat.read(ROOT / "chapters" / f"{chapter}.ipynb", as_version=4).cells
    text = "".join(output.get("text", "") for cell in cells for output in cell.get("outputs", []))
    (rest,) = re.findall(rf"(?m)^{start}(.*)", text)
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", rest)]


def peer(curve):
    return sm.GLM(t, sm.add_constant(x), sm.families.Binomial(LINKS[curve])).fit(tol=1e-12)


@pytest.mark.parametrize("curve", LINKS)
def test_each_curves_deviance_totals_and_picture(curve):
    fit = peer(curve)
    assert printed(FAMILY, f"{curve} +deviance") == pytest.approx([fit.deviance], abs=5e-4)
    assert printed(FAMILY, f"{curve} +expects") == pytest.approx(fit.mu @ fit.model.exog, abs=0.05)
    assert one_family.fitted_rival(curve, x, t)(x) == pytest.approx(fit.mu, abs=1e-5)


def test_one_descent_fits_the_coin_and_the_bell():
    assert printed(FAMILY, "coin:") == pytest.approx([peer("sigmoid").params[1]], abs=5e-4)
    assert printed(FAMILY, "bell:") == pytest.approx([np.polyfit(x, t, 1)[0]], abs=5e-4)


@pytest.mark.parametrize("hump", one_family.HUMPS.values(), ids=one_family.HUMPS)
def test_each_humps_score_is_minus_its_slope(hump):
    p, nudge = np.linspace(0.05, 0.95, 19), 1e-6
    slope = (hump.height(p + nudge) - hump.height(p - nudge)) / (2 * nudge)
    assert hump.score(p) == pytest.approx(-slope, abs=1e-7)


def test_the_poisson_trend():
    mines = datasets.explosions()
    fit = sm.GLM(mines.t, sm.add_constant(mines.X), sm.families.Poisson()).fit()
    assert printed(FAMILY, "each decade") == pytest.approx([np.exp(10 * fit.params[1])], abs=5e-3)


def test_the_count_of_records_against_a_generating_function():
    def sets(temperatures, size, total):
        ways = np.zeros((size + 1, total + 1), dtype=int)
        ways[0, 0] = 1
        for degrees in temperatures.astype(int):
            ways[1:, degrees:] += ways[:-1, :-degrees].copy()
        return ways[size, total]

    records = sets(x, 7, 446)
    shares = np.array([1 - sets(np.delete(x, i), 7, 446) / records for i in range(23)])
    fit = peer("sigmoid").mu
    assert printed(FAMILY, f"{records} possible records")
    for i in (0, 3, 10, 22):
        assert printed(FAMILY, f"{x[i]:.0f} °F:") == pytest.approx([shares[i], fit[i]], abs=5e-3)
    assert printed(FAMILY, "largest gap") == pytest.approx([abs(shares - fit).max()], abs=5e-3)


def test_every_split_has_the_same_totals_and_the_likeliest_lies_on_a_sigmoid():
    splits = np.array([one_family.split_with(middle) for middle in one_family.MIDDLE_COUNTS])
    assert set(splits.sum(axis=1)) == {510}
    assert set(splits @ one_family.GROUP_DEGREES) == {33_300}
    best = splits[binom.logpmf(splits, 600, 0.5).sum(axis=1).argmax()]
    assert best / (600 - best) == pytest.approx([1, 1 / 3, 1 / 9])


def test_the_force_that_holds_the_records_total_is_the_fitted_weight():
    weight, p = one_family.held_to(t @ x, x, t.sum())
    assert weight == pytest.approx(peer("sigmoid").params[1], abs=1e-6)
    assert p == pytest.approx(peer("sigmoid").mu, abs=1e-6)


@pytest.mark.parametrize("source", ["Hessian", "library"])
def test_the_standard_errors(source):
    assert printed(TRUST, f"from the {source}") == pytest.approx(peer("sigmoid").bse, abs=5e-4)


@pytest.mark.parametrize("l2", [0.1, 1, 10])
def test_the_loss_on_flights_left_out(l2):
    model = LogisticRegression(C=1 / (22 * l2), solver="newton-cholesky", tol=1e-10)
    p = cross_val_predict(model, flights.X, t, cv=LeaveOneOut(), method="predict_proba")
    assert printed(TRUST, f"λ = {l2} ")[0] == pytest.approx(log_loss(t, p), abs=5e-4)


@pytest.mark.parametrize(
    "reading, curve, degrees, l2",
    [*((curve, curve, 31, 0) for curve in LINKS), ("both at once", "sigmoid", 53, 10)],
)
def test_the_posteriors_forecasts_against_quadrature_over_a_wider_range(
    reading, curve, degrees, l2
):
    chance = LINKS[curve].inverse

    def integrands(points):
        c, theta = points[:, :1], points[:, 1:]
        p = chance(c + theta * (x - 70))
        likelihood = np.where(t == 1, p, 1 - p).prod(axis=1, keepdims=True)
        belief = likelihood * np.exp(-len(t) * l2 * theta**2 / 2)
        return belief * np.hstack([np.ones_like(c), chance(c + theta * (degrees - 70)), chance(c)])

    total, now, later = cubature(integrands, [-10, -2], [5, 1], rtol=1e-5).estimate
    assert printed(TRUST, reading) == pytest.approx(
        np.array([now, later, now - later]) / total, abs=5e-3
    )


@pytest.mark.parametrize(
    "row, reading", [("the first", "sigmoid"), ("the kindest", "both at once")]
)
def test_the_ratios_at_which_the_verdict_turns(row, reading):
    *_, fall = printed(TRUST, reading)
    by_succession = [(returns + 2) / fall for returns in (7, 107)]
    assert printed(TRUST, f"{row} {{2,}}") == pytest.approx(by_succession, rel=0.03)


def test_the_network_wins_back_half_of_what_the_capitals_cost_the_counts():
    on_book, on_note = printed(LANGUAGE, "counts:")
    (network,) = printed(LANGUAGE, "softmax regression on the hidden values:")
    assert (on_note - network) / (on_note - on_book) == pytest.approx(0.5, abs=0.05)


def test_the_final_network_is_within_its_aim():
    assert printed(LANGUAGE, "our network")[0] <= 2.05


def test_the_opening_figure_backs_off_as_one_would_by_hand():
    # "AbaB" has b twice in four characters, and "A" once, before a b. It never has "xA".
    no_context = (2 + 20 / 27) / (4 + 20)
    q = language_model.by_counting("AbaB", "xA")
    assert q[language_model.ALPHABET.index("b")] == pytest.approx((1 + 20 * no_context) / (1 + 20))


def test_a_capital_counts_as_paired_only_beside_its_own_letter():
    small = np.eye(26)
    assert language_model.capitals_paired(np.vstack([small, small])) == 26
    assert language_model.capitals_paired(np.vstack([small, small[[1, 0, *range(2, 26)]]])) == 24


def test_a_capitals_angles_leave_out_itself_and_its_own_letter():
    small = np.vstack([np.eye(13), -np.eye(13)])  # so that the mean row is zero
    own, others = language_model.capitals_angles(np.vstack([small, small]))
    assert own == pytest.approx(0, abs=1e-5)
    assert np.sort(others) == pytest.approx(np.tile([90] * 48 + [180] * 2, (26, 1)))
