"""Each column is judged by its own rounding, and none is dropped if it may have more to say."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from logitlab import least_squares, logistic, maxent

pytestmark = pytest.mark.filterwarnings("ignore:Dependent columns")

rng = np.random.default_rng(0)
year, other = rng.integers(1990, 2021, 600).astype(float), rng.normal(size=600).astype("f4")
u = (year - 2005) / 9
t = 1 * (rng.random(600) < expit(1.5 * u**3 - 2 * u))
POWERS = year[:, None] ** [1, 2, 3]


def likeliest(A):
    return -sm.Logit(t, A).fit(disp=0).llf / len(t)


MODELS = pytest.mark.parametrize(
    "fit, score, peer",
    [
        (logistic.fit, "loss", likeliest),
        (maxent.fit_conditional, "entropy", likeliest),
        (least_squares.fit, "sse", lambda A: sm.OLS(t, A).fit().ssr),
    ],
)


@MODELS
@pytest.mark.parametrize("dtype", ["float32", "Float32"])
def test_one_single_precision_column_costs_the_others_nothing(fit, score, peer, dtype):
    model = fit(pd.DataFrame(POWERS).assign(other=pd.array(other, dtype)), t)
    assert not model.notes
    assert getattr(model, score) == pytest.approx(peer(np.c_[u[:, None] ** [0, 1, 2, 3], other]))


@MODELS
@pytest.mark.parametrize(
    "X",
    [
        POWERS.astype("f4"),
        pd.DataFrame(POWERS).astype({2: "f4"}),
        ((year + 20_000)[:, None] ** [1, 2]).astype("f4"),
        year[:, None] ** np.arange(1, 9),
        (1.7e9 + 30 * u[:, None]) ** [1, 2],
    ],
    ids=["float32 cube", "only the cube", "float32 square", "eighth power", "timestamp squared"],
)
def test_a_power_that_rounding_has_drowned_is_refused(fit, score, peer, X):
    with pytest.raises(ValueError, match="Rounding in X hides whether column.*Centre each column"):
        fit(X, t)


@MODELS
@pytest.mark.parametrize(
    "X, degree",
    [(np.c_[year, year, year**2], 2), (np.c_[5 * u + 16.85, 5 * u + 290], 1)],
    ids=["a repeated year", "Celsius and kelvin"],
)
def test_true_dependence_in_single_precision_is_only_noted(fit, score, peer, X, degree):
    model = fit(X.astype("f4"), t)
    assert "not unique" in model.notes[0]
    assert getattr(model, score) == pytest.approx(peer(u[:, None] ** np.arange(degree + 1)), 1e-5)


def test_with_a_penalty_the_rounded_numbers_are_fitted_as_they_are():
    X = POWERS.astype("f4")
    assert logistic.fit(X, t, 1e-12).loss == pytest.approx(
        logistic.fit(X.astype(float), t, 1e-12).loss
    )
    assert logistic.fit(X, t, 1e-12).loss < likeliest(u[:, None] ** [0, 1, 2]) - 0.05
