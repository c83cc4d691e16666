"""The data that students bring: each gets the right fit, or an error that names the cause."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy import c_, r_
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from logitlab import logistic
from logitlab._solver import descent

pytestmark = pytest.mark.filterwarnings("error")
METHODS = pytest.mark.parametrize("method", ["newton", "lbfgs"])

x, t = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1])
TOY = expit(-3.035069 + 1.214028 * x)
WIDE = np.random.default_rng(0).normal(size=(6, 20))


def cases(argument, **named):
    return pytest.mark.parametrize(argument, named.values(), ids=named)


def assert_toy(model, X):
    assert_allclose(model.predict_proba(X)[:6, 1], TOY, atol=1e-6)


@METHODS
@cases(
    "X, labels",
    complete=(x, x > 2),
    tie_on_the_boundary=([0, 1, 2, 2, 3, 4], [0, 0, 0, 1, 1, 1]),
    rare_flag=(c_[r_[x, 2], np.arange(7) == 6], r_[t, 1]),
    one_class_apart=(r_[x, 8, 9], r_[t, 2, 2]),
    more_columns_than_rows=(WIDE, t),
    duplicated_column=(c_[x, x], x > 2),
    timestamps=(1.7e9 + x, x > 2),
    with_an_outlier=(r_[x, 1e9], r_[x, 1e9] > 2),
    slanting_tie=([[0, 0], [1, -1], [1, -1], [0, 0], [3, -2], [-3, 2]], [0, 0, 1, 1, 1, 0]),
)
def test_separation_is_named_and_a_penalty_cures_it(X, labels, method):
    with pytest.raises(logistic.SeparationError, match="separable.*no finite weights.*L2"):
        logistic.fit(X, labels, method=method)
    assert logistic.fit(X, labels, l2=0.1, method=method).loss < np.log(len(set(labels)))


def test_a_column_that_separates_is_named():
    X = pd.DataFrame({"dose": r_[x, 2], "flag": np.arange(7) == 6})
    with pytest.raises(logistic.SeparationError, match="Column 'flag'"):
        logistic.fit(X, r_[t, 1])


@cases(
    "X, labels, limit",
    tie=([0, 1, 2, 2, 3, 4], [0, 0, 0, 1, 1, 1], np.log(2) / 3),
    class_apart=(r_[x, 8, 9], r_[t, 2, 2], 0.309748),
)
def test_under_partial_separation_the_loss_tends_to_its_limit(X, labels, limit):
    assert_allclose(logistic.fit(X, labels, l2=1e-12).loss, limit, atol=1e-6)


@METHODS
@pytest.mark.parametrize("far", [1e3, 1e9, 1e15, -1e9])
def test_a_far_point_on_its_own_side_changes_nothing(far, method):
    assert_toy(logistic.fit(r_[x, far], r_[t, far > 0], method=method), x)


def test_classes_that_barely_overlap_are_fitted():
    model = logistic.fit([0, 1, 2, 2 + 1e-9, 3, 4], [0, 0, 1, 0, 1, 1])
    assert_allclose(model.weights, np.log(4e9), rtol=1e-4)  # where 2·exp(−θ) = 1e-9 / 2


@METHODS
def test_steps_are_damped_where_full_newton_diverges(method):
    X = c_[[-2, -4, -1, 1, 1, -58], [281, 6, -1, -12, -2, 0]]
    model = logistic.fit(X, [0, 0, 1, 1, 0, 0], method=method)
    assert_allclose([model.bias, *model.weights], [-0.634972, 0.060049, -0.370786], atol=1e-6)
    assert_allclose(model.loss, 0.2881763, atol=1e-7)


@METHODS
@cases(
    "X",
    duplicate=c_[x, x],
    fahrenheit=c_[x, 1.8 * x + 32],
    fahrenheit_in_float32=c_[x, 1.8 * x + 32].astype("f4"),
    rounded_after_an_offset=c_[x + 1e9, 1.8 * (x + 1e9)],
    constant=c_[x, np.full(6, 0.1)],
    constant_but_for_rounding=c_[x, np.where(t, 0.1 + 0.2, 0.3)],
    zeros=c_[x, 0 * x],
)
def test_dependent_columns_give_the_same_probabilities_and_a_note(X, method):
    with pytest.warns(UserWarning, match="not unique"):
        model = logistic.fit(X, t, method=method)
    assert_toy(model, X)
    assert "not unique" in repr(model)


def test_a_full_set_of_dummies_gives_each_group_its_frequency():
    with pytest.warns(UserWarning, match="not unique"):
        model = logistic.fit(np.eye(3)[np.arange(12) // 4], [1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0])
    assert_allclose(model.predict_proba(np.eye(3))[:, 1], [0.25, 0.5, 0.75])
    assert_allclose(model.loss, 0.6059392, atol=1e-7)


@METHODS
@cases(
    "X",
    millions=x * 1e6,
    millionths=x * 1e-6,
    squares_overflow=x * 1e200,
    squares_underflow=x * 1e-200,
    offset=x + 1e9,
    offset_near_the_last_digit=x + 1e15,
    daily_timestamps=1.7e9 + 86400 * x,
    float32=x.astype("f4"),
    uint8=(50 * x).astype("u1"),
    nullable_integers=pd.Series(range(6), dtype="Int64"),
)
def test_units_and_number_types_do_not_matter(X, method):
    assert_toy(logistic.fit(X, t, method=method), X)


@METHODS
@pytest.mark.parametrize("unit", [1e-100, 1e-6, 1, 1e9, 1e100])
def test_the_penalty_spares_the_bias_and_follows_the_units(unit, method):
    model = logistic.fit(c_[x * unit, np.ones(6)], t, l2=unit**2 / 6, method=method)
    assert_allclose([model.bias, *model.weights * unit], [-1.917634, 0.767054, 0], atol=1e-6)


def test_the_penalty_shares_weight_between_huge_duplicates():
    model = logistic.fit(c_[x, 2 * x] * 1e12, t, l2=1)
    assert_allclose(model.weights * 1e12, np.array([1, 2]) * 1.214028 / 5, rtol=1e-6)


@cases(
    "labels",
    words=np.array(["no", "yes"])[t],
    signs=2 * t - 1,
    from_one=t + 1,
    booleans=t == 1,
    halves=t / 2,
    a_list=["ab"[k] for k in t],
    categorical=pd.Series(["ab"[k] for k in t], dtype="category"),
    column=t[:, None],
)
def test_any_labels_are_fitted_and_given_back(labels):
    model = logistic.fit(x, labels)
    assert_toy(model, x)
    assert model.predict([0, 5]).tolist() == model.classes.tolist() == sorted(set(np.ravel(labels)))


def test_a_few_ratings_in_half_stars_are_classes():
    stars = np.tile([1, 1.5, 2, 2.5], 5)
    assert logistic.fit(np.arange(20) % 3, stars).classes.tolist() == [1, 1.5, 2, 2.5]


def test_labels_from_one_make_no_empty_class():
    model = logistic.fit(np.arange(9.0), [1, 1, 2, 1, 3, 2, 3, 2, 3])
    assert_array_equal(model.classes, [1, 2, 3])
    assert_allclose(model.loss, 0.6991659, atol=1e-7)
    with pytest.raises(ValueError, match="1, 2, 3"):
        logistic.loss([0], np.arange(3.0), [1, 2, 3])


@pytest.mark.parametrize("fit", [logistic.fit, logistic.fit_sgd])
@cases(
    "X, labels, cause",
    one_class=(x, np.ones(6), "only one class"),
    nan=(np.where(x == 3, np.nan, x), t, "X has a missing.*row 3"),
    inf=(c_[x, np.where(x == 3, np.inf, x)], t, "X has an infinite.*row 3, column 1"),
    masked=(np.ma.masked_equal(x, 3), t, "X has a missing.*row 3"),
    pandas_na=(pd.DataFrame({"a": x, "b": pd.array([1, None] * 3)}), t, "missing.*row 1, column 1"),
    nan_label=(x, np.where(x == 3, np.nan, t), "t has a missing.*row 3"),
    inf_label=(x, np.where(x == 3, np.inf, t), "t has.*infinite.*row 3"),
    nan_among_words=(x, ["a", "b", np.nan] * 2, "t has a missing.*row 2"),
    none_label=(x, pd.Series(["a", None, "b"] * 2), "t has a missing.*row 1"),
    blank_label=(x, ["a", " ", "b"] * 2, "t has a missing.*row 1"),
    mixed_labels=(x, [0, 1, "1"] * 2, "mixes kinds of label.*row 2"),
    measurements=(x, x / 7, "continuous"),
    proportions=(np.tile(x, 9), np.tile(x / 5, 9), "look.* like proportions"),
    two_proportions=(x, 0.1 + 0.8 * t, "like proportions"),
    rounded_measurements=(np.arange(99), np.arange(99) % 20 / 10, "continuous measurement"),
    one_hot=(x, np.eye(2)[t], "one value a row"),
    lengths=(x, t[:5], "6 rows.*5"),
    text=([[1, 2]] * 5 + [[1, "two"]], t, "'two' in row 5, column 1"),
    complex=(x + 1j, t, "real numbers"),
    dates=(np.arange(6).astype("M8[D]"), t, "dates"),
    ragged=([[1, 2]] * 5 + [[1]], t, "not all the same length"),
    empty=([], [], "no rows"),
)
def test_bad_data_is_refused_by_its_cause(fit, X, labels, cause):
    with pytest.raises(ValueError, match=cause):
        fit(X, labels)


@pytest.mark.parametrize("l2", [-1, np.nan, np.inf, "0.1", None])
def test_a_bad_penalty_is_refused(l2):
    with pytest.raises(ValueError, match="l2 must be"):
        logistic.fit(x, t, l2)


def test_a_column_of_targets_does_not_broadcast_in_the_bare_formulas():
    A, theta = logistic.with_ones(x), [-3.035069, 1.214028]
    assert_allclose(logistic.loss(theta, A, t[:, None]), 0.4129978, atol=1e-7)
    assert_allclose(logistic.gradient(theta, A, t[:, None]), [0, 0], atol=1e-6)
    with pytest.raises(ValueError, match="weights need shape"):
        logistic.gradient(c_[theta], A, t)


def test_prediction_checks_its_input_and_matches_columns_by_name():
    X = pd.DataFrame({"a": x * 1e-9, "b": x % 2})
    model = logistic.fit(X, t, l2=1e-20)
    assert_array_equal(model.predict_proba(X[["b", "a"]]), model.predict_proba(X))
    assert_allclose(model.predict_proba([0, 0]), model.predict_proba(X)[:1])
    assert_array_equal(model.predict_proba([[1e100, 0]]), [[0, 1]])
    for bad, cause in [
        (np.ones((2, 3)), "3 columns, but the model has 2"),
        (X.rename(columns={"a": "c"}), "has the columns"),
        ([[np.nan, 0]], "missing"),
        ([[1e305, 0]], "too far"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict(bad)


def test_an_unfinished_fit_is_never_returned(monkeypatch):
    monkeypatch.setattr(descent, "MOST_STEPS", 2)
    for l2 in 0, 0.01:
        with pytest.raises(logistic.ConvergenceError, match="did not converge"):
            logistic.fit(x, t, l2)


def test_784_columns_and_ten_classes_need_no_hessian():
    rng = np.random.default_rng(0)
    X, labels = rng.random((1000, 784)), rng.integers(10, size=1000)
    tracemalloc.start()
    model = logistic.fit(X, labels, l2=0.1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # the Hessian alone would take 400 MB
    residuals = model.predict_proba(X) - np.eye(10)[labels]
    assert_allclose(residuals.T @ X / 1000, -0.1 * model.weights, atol=1e-9)


def test_a_factoring_that_fails_with_nans_as_in_webassembly_changes_no_verdict(monkeypatch):
    cholesky, failures = np.linalg.cholesky, []

    def silent(H):
        # Stricter than LAPACK, so that some Hessian fails on every processor.
        if np.linalg.eigvalsh(H)[0] > 1e-12:
            return cholesky(H)
        failures.append(H)
        return np.full(H.shape, np.nan)

    monkeypatch.setattr(np.linalg, "cholesky", silent)
    with pytest.raises(logistic.SeparationError):
        logistic.fit([[0, 0], [1, -1], [1, -1], [0, 0], [3, -2], [-3, 2]], [0, 0, 1, 1, 1, 0])
    assert failures
