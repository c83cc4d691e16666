"""SGD, Newton's method and the gradient checker."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab import datasets, logistic, losses, optimize
from logitlab._checks import progress
from logitlab.optimize import DivergenceError, check_gradient, sgd

pytestmark = pytest.mark.filterwarnings("error")

x, t = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1])
A, BEST = logistic.with_ones(x), [-3.035069, 1.214028]
LOGISTIC = logistic.loss, logistic.gradient
SQUARES = (
    lambda w, X, y: losses.squared_error(X @ w, y),
    lambda w, X, y: X.T @ losses.squared_error_gradient(X @ w, y),
)


def newton(X, labels, **options):
    return optimize.newton(
        lambda w: logistic.loss(w, X, labels),
        lambda w: logistic.gradient(w, X, labels),
        lambda w: logistic.hessian(w, X),
        np.zeros(X.shape[1]),
        **options,
    )


def test_a_short_last_batch_does_not_skew_the_epoch_s_loss():
    run = sgd(*LOGISTIC, BEST, A, t, rate=0, batch_size=4, epochs=3)
    assert_allclose(run.losses, [0.412998] * 4, atol=1e-6)


@pytest.mark.parametrize("size, lengths", [(4, [4, 2]), (1, [1] * 6), (100, [6])])
def test_an_epoch_uses_each_row_once(size, lengths):
    batches = []

    def gradient(theta, X, rows):
        batches.append(rows)
        return theta

    optimize.sgd_epoch(gradient, np.zeros(2), A, x, 0.1, size, np.random.default_rng(0))
    assert [len(batch) for batch in batches] == lengths
    assert_array_equal(np.sort(np.concatenate(batches)), x)


def test_full_batch_descent_reaches_the_optimum_and_keeps_its_path():
    run = sgd(*LOGISTIC, [0, 0], A, t, rate=0.8, batch_size=None, epochs=1500)
    assert_allclose(run.theta, BEST, atol=1e-5)
    assert_allclose(run.thetas[1], [0, 0.8 * 3.5 / 6], atol=1e-15)
    assert_allclose(run.losses[:9], [logistic.loss(theta, A, t) for theta in run.thetas[:9]])
    assert run.stopped == "epochs" and len(run.thetas) == len(run.losses) == 1501


def test_a_fixed_rate_jitters_where_a_decaying_one_settles():
    def excess(rate):
        run = sgd(*LOGISTIC, BEST, A, t, rate=rate, batch_size=1, epochs=200)
        return run.losses[-50:].mean() - 0.41299781

    assert excess(optimize.decay(0.2, 5)) < excess(0.2) / 20


def test_patience_keeps_the_best_held_out_epoch():
    held_out = A, [0, 1, 0, 1, 0, 1]
    run = sgd(*LOGISTIC, [0, 0], A, t, held_out=held_out, patience=5, epochs=1000)
    assert run.stopped == "patience"
    assert 0 < run.epoch == run.held_out_losses.argmin() == len(run.losses) - 6
    assert_array_equal(run.theta, run.thetas[run.epoch])


@pytest.mark.parametrize("patience", [None, 20])
@pytest.mark.parametrize(
    "model, rate, epochs",
    [(SQUARES, 0.25, 100), (SQUARES, 0.205, 100), (SQUARES, 1e6, 100), (LOGISTIC, 100, 100)],
)
def test_too_large_a_rate_is_named(model, rate, epochs, patience):
    options = {"rate": rate, "epochs": epochs, "batch_size": None, "patience": patience}
    with pytest.raises(DivergenceError, match="loss is growing.*epoch.*Lower the learning rate"):
        sgd(*model, [0, 0], A, t, **options)


def test_a_rate_just_under_the_limit_is_left_alone():
    run = sgd(*SQUARES, [0, 0], A, t, rate=0.2, batch_size=None, epochs=800)
    assert_allclose(run.theta, [0, 0.2], atol=1e-6)


def test_unchecked_runs_can_be_watched_going_wrong():
    assert sgd(*SQUARES, [0, 0], A, t, rate=0.25, check=False).losses[-1] > 1e30
    run = sgd(*SQUARES, [0, 0], A, t, rate=1e6, check=False)
    assert run.stopped == "overflow" and np.isfinite(run.losses).all()


@pytest.mark.parametrize("X", [x * 1e-6, x * 1e6, x + 1e9, 1.7e9 + 86400 * x])
def test_awkward_units_are_standardised_by_the_fit_and_named_by_bare_sgd(X):
    model = logistic.fit_sgd(X, t, rate=2, epochs=200)
    assert_allclose(model.predict_proba(X), logistic.fit(x, t).predict_proba(x), atol=1e-6)
    with pytest.raises(ValueError, match="scale"):
        sgd(*LOGISTIC, [0, 0], logistic.with_ones(X), t)


@pytest.mark.parametrize("labels", ["aababbbab", "aabacbcbc"])
@pytest.mark.parametrize("unit", [1, 1e-6])
def test_sgd_and_newton_minimise_the_same_penalised_loss(labels, unit):
    X, labels = unit * np.arange(9.0), list(labels)
    model = logistic.fit_sgd(X, labels, 0.1, rate=1, epochs=300, held_out=(X, labels))
    exact = logistic.fit(X, labels, 0.1)
    assert_allclose(model.weights, exact.weights, atol=1e-7)
    assert_allclose(model.bias, exact.bias, atol=1e-7)
    assert_allclose(model.run.held_out_losses, model.run.losses)


def test_sgd_claims_no_optimum_on_separable_classes():
    text = repr(logistic.fit_sgd(x, x > 2))
    assert "not a converged optimum" in text and "separable" in text


def test_a_seed_fixes_the_run_and_the_start_is_not_changed():
    start = np.zeros(2)
    a, b, c = (sgd(*LOGISTIC, start, A, t, batch_size=2, epochs=9, rng=seed) for seed in (1, 1, 2))
    assert (a.theta == b.theta).all() and (a.theta != c.theta).all() and not start.any()


def test_only_long_runs_show_progress(capsys, monkeypatch):
    sgd(*LOGISTIC, [0, 0], A, t)
    logistic.fit(x, t)
    assert tuple(capsys.readouterr()) == ("", "")
    monkeypatch.setattr(progress, "LONG", 10)
    sgd(*LOGISTIC, [0, 0], A, t)
    assert "/100" in capsys.readouterr().err
    logistic.fit(x, t)
    assert "step" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name, value",
    [("rate", -1), ("rate", np.nan), ("epochs", 0), ("batch_size", 2.5), ("patience", 0)],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        sgd(*LOGISTIC, [0, 0], A, t, **{name: value})


def test_a_gradient_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="gradient has shape"):
        sgd(logistic.loss, lambda *_: np.zeros((2, 1)), [0, 0], A, t)


def test_five_newton_steps_give_challenger_s_published_weights():
    data = datasets.challenger()
    run = newton(logistic.with_ones(data.X), data.t)
    assert_allclose(run.thetas[5], [15.0429, -0.2322], atol=5e-5)
    assert run.stopped == "converged"


def test_bare_newton_claims_no_optimum_that_it_has_not_found():
    for X, labels in [(A, x > 2), (np.c_[A, x], t), (A[[0, 1, 2, 2, 3, 4]], x > 2)]:
        with pytest.raises(optimize.ConvergenceError):
            newton(X, labels)
    with pytest.raises(optimize.ConvergenceError, match="after 2 steps"):
        newton(A, t, steps=2)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_checker_passes_a_right_gradient_and_finds_a_slightly_wrong_entry(unit):
    X, theta = logistic.with_ones(x * unit), [0.5, -0.3 / unit]

    def check(factor):
        def gradient(w):
            return logistic.gradient(w, X, t) * [1, factor]

        return check_gradient(lambda w: logistic.loss(w, X, t), gradient, theta)

    assert check(1)
    for factor in 1.001, -1, 0, np.nan:
        assert not check(factor) and "wrong at [1]" in repr(check(factor))


def test_the_checker_passes_a_gradient_that_is_zero():
    assert check_gradient(lambda w: 1 + w @ w, lambda w: 2 * w, [0, 0])
    theta = newton(A, t).theta
    assert check_gradient(
        lambda w: logistic.loss(w, A, t), lambda w: logistic.gradient(w, A, t), theta
    )
