"""Standard errors against published values and statsmodels, and where they are refused."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit

from logitlab import datasets, least_squares, logistic

x, t = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1])


def drawn(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(120, 3))
    return rng, X, 1 * (rng.random(120) < expit(X @ [1, -0.5, 0]))


def test_the_o_rings():
    flights = datasets.challenger()
    model = pickle.loads(pickle.dumps(logistic.fit(flights.X, flights.t)))
    assert_allclose(model.standard_errors, [7.3786, 0.1082], atol=5e-5)


def test_longley_matches_the_nist_certified_values():
    data = datasets.longley()
    certified = [890420.383607373, 84.9149257747669, 0.0334910077722432, 0.488399681651699]
    certified += [0.214274163161675, 0.226073200069370, 455.478499142212]
    assert_allclose(least_squares.fit(data.X, data.t).standard_errors, certified, rtol=1e-10)


@pytest.mark.parametrize("method", ["auto", "lbfgs"])
@pytest.mark.parametrize("seed", range(5))
def test_logistic_errors_agree_with_statsmodels(seed, method):
    _, X, labels = drawn(seed)
    peer = sm.Logit(labels, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    assert_allclose(logistic.fit(X, labels, method=method).standard_errors, peer.bse, rtol=1e-6)


@pytest.mark.parametrize("fit, peer", [(logistic.fit, sm.Logit), (least_squares.fit, sm.OLS)])
@pytest.mark.parametrize(
    "change",
    [
        [[1, 1e9, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]],
        [[1, 0, 0, 0], [0, 1e150, 0, 0], [0, 0, 1e-150, 0], [0, 0, 0, 1]],
        [[1, 5, 5, 0], [0, 1, 1, 0], [0, 0, 1e-7, 0], [0, 0, 0, 1]],
    ],
    ids=["a large offset", "far units", "nearly dependent"],
)
def test_errors_follow_a_change_of_columns(fit, peer, change):
    _, X, labels = drawn(0)
    A, back = sm.add_constant(X), np.linalg.inv(change)
    expected = np.sqrt(np.diag(back @ peer(labels, A).fit(disp=0).cov_params() @ back.T))
    assert_allclose(fit((A @ change)[:, 1:], labels).standard_errors, expected, rtol=1e-5)


def test_known_variances_are_believed_and_not_estimated():
    rng, X, y = drawn(0)
    variances = 10 ** rng.uniform(-2, 2, 120)
    peer = sm.WLS(y, sm.add_constant(X), weights=1 / variances).fit(cov_type="fixed scale")
    assert_allclose(least_squares.fit(X, y, variances).standard_errors, peer.bse)
    assert_allclose(least_squares.fit([0, 1], [3, 5], 4).standard_errors, [2, 8**0.5])


@pytest.mark.filterwarnings("ignore:Dependent columns")
@pytest.mark.parametrize(
    "fitted, cause",
    [
        (lambda: logistic.fit(x, t, l2=0.1), "penalty"),
        (lambda: logistic.fit(np.ones(6), t, l2=0.1), "penalty"),
        (lambda: logistic.fit(np.c_[x, 2 * x], t), "not unique"),
        (lambda: logistic.fit(np.c_[x, np.ones(6)], t), "not unique"),
        (lambda: logistic.fit(np.arange(9), [1, 1, 2, 1, 3, 2, 3, 2, 3]), "two classes"),
        (lambda: logistic.fit_sgd(x, t, epochs=2), "SGD"),
        (lambda: least_squares.fit(np.c_[x, 2 * x], t), "not unique"),
        (lambda: least_squares.fit([0, 1], [3, 5]), "as many rows as parameters"),
    ],
)
def test_errors_that_would_mean_nothing_are_refused(fitted, cause):
    model = fitted()
    with pytest.raises(ValueError, match=f"no standard errors.*{cause}"):
        _ = model.standard_errors
