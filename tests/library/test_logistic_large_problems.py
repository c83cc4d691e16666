"""The quick paths for tall and for wide tables end where a peer does, whatever a sample misses."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit

from logitlab import datasets, logistic
from logitlab._solver.design import design

N, D = 21_000, 32


@pytest.fixture
def tall():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, D)) + 2 * rng.normal(size=(N, 1))
    return X, 1 * (rng.random(N) < expit(X @ rng.normal(size=D) / 5))


def assert_as_statsmodels(X, t):
    model, peer = logistic.fit(X, t), sm.Logit(t, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    assert_allclose([model.bias, *model.weights], peer.params, atol=1e-8)
    assert_allclose(model.standard_errors, peer.bse, rtol=1e-4)
    assert model.loss == pytest.approx(-peer.llf / N, abs=1e-12)


def test_correlated_columns(tall):
    assert design(tall[0], 0).sample[0].step == 3  # the tests below rely on it
    assert_as_statsmodels(*tall)


def test_labels_that_leave_the_sample_one_class(tall):
    X, t = tall
    t[::3] = 0
    assert_as_statsmodels(X, t)


@pytest.mark.parametrize("rows", [[1, 2, 4], [0, 1, 2]], ids=["outside the sample", "once in it"])
def test_a_rare_flag_is_fitted_or_found_to_separate(tall, rows):
    X, t = tall
    X[:, 0] = np.isin(np.arange(N), rows)
    t[rows] = 0, 1, 1
    assert_as_statsmodels(X, t)
    t[rows] = 1
    with pytest.raises(logistic.SeparationError):
        logistic.fit(X @ np.random.default_rng(1).normal(size=(D, D)), t)


def test_a_dependent_column_is_noted(tall):
    X, t = tall
    with pytest.warns(UserWarning, match="not unique"):
        model = logistic.fit(np.c_[X, X[:, 0] - X[:, 1]], t)
    assert model.loss == pytest.approx(logistic.fit(X, t).loss, abs=1e-12)


@pytest.mark.parametrize("l2", [1e-1, 1e-3, 1e-7])
def test_the_digits_balance_under_any_penalty(l2):
    digits = datasets.digits()
    model = logistic.fit(digits.X, digits.t, l2)
    residuals = model.predict_proba(digits.X) - (digits.t[:, None] == model.classes)
    assert_allclose(
        residuals.T @ digits.X / len(digits.t), -l2 * model.weights, atol=1e-7 * l2 + 1e-12
    )
    assert_allclose(residuals.mean(axis=0), 0, atol=1e-9)


def test_the_digits_are_separable():
    with pytest.raises(logistic.SeparationError):
        logistic.fit(datasets.digits().X, datasets.digits().t)
