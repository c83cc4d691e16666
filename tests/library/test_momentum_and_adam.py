"""Momentum and Adam take the steps that scikit-learn's networks take, and a run can carry on."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPClassifier

from logitlab import logistic, mlp
from logitlab.optimize import Adam, Momentum

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2))
t = 1 * (X[:, 0] * X[:, 1] > 0)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "rule, settings",
    [
        (Momentum(0.8), {"solver": "sgd", "momentum": 0.8, "nesterovs_momentum": False}),
        # The peer adds epsilon before it corrects v, so the two agree only when it is negligible.
        (Adam(0.8, 0.99, 1e-14), {"beta_1": 0.8, "beta_2": 0.99, "epsilon": 1e-14}),
    ],
)
def test_thirty_steps_match_scikit_learn(rule, settings):
    start = mlp.initialise([2, 5, 1], "tanh", "sigmoid")
    peer = MLPClassifier(
        (5,), "tanh", alpha=0, learning_rate_init=0.05, max_iter=1, warm_start=True, **settings
    ).fit(X, t)
    peer.coefs_, peer.intercepts_ = (
        [part.copy() for part in parts] for parts in zip(*start.layers)
    )
    peer.set_params(max_iter=30, n_iter_no_change=99).fit(X, t)
    trained, _ = mlp.train(start, X, t, rule=rule, rate=0.05, epochs=30, batch_size=None)
    assert_allclose(trained.theta, mlp.flatten(zip(peer.coefs_, peer.intercepts_)), atol=1e-8)


@pytest.mark.parametrize("make", [lambda: None, Momentum, Adam])
def test_training_a_few_epochs_at_a_time_equals_one_long_run(make):
    network = mlp.initialise([2, 5, 1], "tanh", "sigmoid")
    whole, _ = mlp.train(network, X, t, rule=make(), epochs=6, rng=np.random.default_rng(1))
    rule, rng = make(), np.random.default_rng(1)
    for epochs in 1, 3, 2:
        network, _ = mlp.train(network, X, t, rule=rule, epochs=epochs, rng=rng)
    assert_array_equal(network.theta, whole.theta)


@pytest.mark.parametrize("make", [Momentum, Adam])
def test_the_default_rates_learn(make):
    assert mlp.fit(X, t, rule=make(), epochs=150).loss < 0.35
    labels = X[:, 0] + X[:, 0] * X[:, 1] > 0
    assert logistic.fit_sgd(X, labels, rule=make()).loss < 0.68


def test_bad_rules_are_refused():
    with pytest.raises(ValueError, match="beta must be"):
        Momentum(1)
    for rule in "adam", Adam:
        with pytest.raises(ValueError, match=r"optimize.Adam\(\)"):
            mlp.fit(X, t, rule=rule)
    used = Adam()
    mlp.fit(X, t, 3, rule=used, epochs=1)
    with pytest.raises(ValueError, match="a new rule for each model"):
        mlp.fit(X, t, 4, rule=used, epochs=1)
