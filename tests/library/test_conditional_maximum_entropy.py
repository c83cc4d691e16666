"""Maximising entropy under the balance equations finds what maximum likelihood finds."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special

from logitlab import datasets, logistic, maxent

x, t = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1])
TOY = special.expit(-3.035069 + 1.214028 * x)
# Near 2000 a cube is rounded by 5e-7, and with a spread of 1 all that it adds to the lower powers
# is u³. Close to separation the weights run to thousands, and magnify that.
ROUNDED_CUBE = 2e-3


def test_the_toy_fit():
    fit = maxent.fit_conditional(x, np.array(["no", "yes"])[t])
    assert fit.classes.tolist() == ["no", "yes"] and not fit.separated and not fit.notes
    assert_allclose(fit.multipliers[1] - fit.multipliers[0], [-3.035069, 1.214028], atol=1e-6)
    assert fit.entropy == pytest.approx(0.41299781, abs=1e-8)
    assert_allclose(fit.probabilities[:, 1] @ np.c_[x**0, x], [3, 11], rtol=1e-12)


def test_on_the_penguins_the_multipliers_are_the_weights_and_the_entropy_is_the_loss():
    data = datasets.penguins().select("bill_length_mm", "flipper_length_mm")
    fit, likeliest = maxent.fit_conditional(data.X, data.t), logistic.fit(data.X, data.t)
    expected = [[-26.60606, 1.347489, -0.169660], [-119.85457, 0.481907, 0.482629]]
    assert_allclose(fit.multipliers[1:] - fit.multipliers[0], expected, rtol=3e-6)
    assert 2 * 342 * fit.entropy == pytest.approx(78.12820, abs=1e-5)
    assert fit.entropy == pytest.approx(likeliest.loss, abs=1e-12)
    assert_allclose(fit.probabilities, likeliest.predict_proba(data.X), atol=1e-8)
    assert_allclose(fit.multipliers, np.c_[likeliest.bias, likeliest.weights], rtol=1e-6)


def test_the_election_survey_with_seven_classes():
    data = sm.datasets.anes96.load_pandas()
    fit = maxent.fit_conditional(data.exog, data.endog)
    expected = [-12.105751, -0.140881, 2.070080, -0.009433, 0.321926, 0.108894]
    assert_allclose(fit.multipliers[6] - fit.multipliers[0], expected, atol=1e-6)
    assert 944 * fit.entropy == pytest.approx(1461.922747, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_random_problems_agree_with_statsmodels(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, 3))
    labels = np.argmax(X @ rng.normal(size=(3, 3)) / 2 + rng.gumbel(size=(80, 3)), axis=1)
    peer = sm.MNLogit(labels, sm.add_constant(X)).fit(disp=0)
    assert_allclose(maxent.fit_conditional(X, labels).probabilities, peer.predict(), atol=1e-9)


@pytest.mark.parametrize(
    "X", [x * 1e6, x * 1e-6, x + 1e9, 1.7e9 + 86400 * x, (50 * x).astype("u1")]
)
def test_units_change_no_probability(X):
    assert_allclose(maxent.fit_conditional(X, t).probabilities[:, 1], TOY, atol=1e-6)


@pytest.mark.parametrize("extra", [x, 1.8 * x + 32, np.full(6, 0.1), 0 * x])
def test_a_dependent_column_is_noted(extra):
    fit = maxent.fit_conditional(np.c_[x, extra], t)
    assert_allclose(fit.probabilities[:, 1], TOY, atol=1e-6)
    assert "not unique" in fit.notes[0]


@pytest.mark.parametrize("far", [1000, 1e9])
def test_a_far_point_is_not_separation(far):
    fit = maxent.fit_conditional(np.r_[x, far], np.r_[t, 1])
    assert not fit.separated
    assert_allclose(fit.probabilities[:, 1], [*TOY, 1], atol=1e-6)


def test_data_on_which_full_newton_steps_for_the_likelihood_diverge():
    X = np.c_[[-2, -4, -1, 1, 1, -58], [281, 6, -1, -12, -2, 0]]
    assert maxent.fit_conditional(X, [0, 0, 1, 1, 0, 0]).entropy == pytest.approx(0.2881763)


SEPARATED = {
    "complete": (x, x > 2, 0),
    "duplicate column": (np.c_[x, x], x > 2, 0),
    "wide": (np.random.default_rng(0).normal(size=(6, 20)), t, 0),
    "all four penguin measurements": (datasets.penguins().X, datasets.penguins().t, 0),
    "tied at the boundary": ([0, 1, 2, 2, 3, 4], [0, 0, 0, 1, 1, 1], np.log(2) / 3),
    "rare flag": (np.c_[np.r_[x, 2], np.arange(7) == 6], np.r_[t, 1], 0.41299781 * 6 / 7),
    "one class apart": (np.r_[x, 8, 9], np.r_[t, 2, 2], 0.309748),
}


@pytest.mark.parametrize("case", SEPARATED)
def test_under_separation_the_entropy_is_the_loss_that_no_finite_weights_reach(case):
    X, labels, entropy = SEPARATED[case]
    fit = maxent.fit_conditional(X, labels)
    assert fit.separated and np.isinf(fit.multipliers).any()
    assert fit.entropy == pytest.approx(entropy, abs=1e-6)
    assert ("partly" if entropy else "completely") + " separable" in fit.notes[0]


def test_bill_depth_and_flipper_length_set_only_the_gentoo_apart():
    data = datasets.penguins().select("bill_depth_mm", "flipper_length_mm")
    fit = maxent.fit_conditional(data.X, data.t)
    assert_array_equal(fit.probabilities[:, 2], data.t == "Gentoo")
    assert (fit.probabilities[data.t != "Gentoo", :2] > 0).all()


def test_forced_zeros_agree_with_a_linear_program_and_the_table_balances():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(100):
        N, D = rng.integers(6, 30), rng.integers(1, 4)
        X = rng.integers(-2, 3, (N, D))
        labels = np.argmax(X @ rng.normal(size=(D, 3)) + rng.gumbel(size=(N, 3)), axis=1)
        labels[:3] = 0, 1, 2
        Z, T = np.c_[np.ones(N), X], np.eye(3)[labels]
        G = np.einsum("iyc,ij->cjiy", np.eye(3) - T[:, None], Z).reshape(-1, 3 * N)
        costs, bounds = np.repeat([-1, 0], 3 * N), [(0, 1)] * 3 * N + [(0, None)] * 3 * N
        program = optimize.linprog(costs, None, None, np.c_[G, G], [0] * len(G), bounds)
        fit = maxent.fit_conditional((X + 1000) * 10 ** rng.uniform(-8, 8, D), labels)
        assert_array_equal(fit.probabilities.ravel() > 0, program.x[: 3 * N] > 0.5)
        assert_allclose(Z.T @ fit.probabilities, Z.T @ T, atol=1e-9)
        seen.add(fit.separated)
    assert seen == {True, False}


@pytest.mark.parametrize("seed", range(10))
def test_nearly_dependent_powers_of_a_year_are_not_mistaken_for_separation(seed):
    rng = np.random.default_rng(seed)
    u = rng.normal(size=(60, 1))
    labels = np.argmax(u * [-1, 0, 1] + rng.gumbel(size=(60, 3)), axis=1)
    peer = sm.MNLogit(labels, u ** [0, 1, 2, 3]).fit(disp=0)
    fit = maxent.fit_conditional((2000 + 5 * u) ** [1, 2, 3], labels)
    assert not fit.notes
    assert fit.entropy == pytest.approx(-peer.llf / 60, abs=1e-6)


def steep_problem(seed):
    """One column, and labels that a cubic in it often separates, or nearly."""
    rng = np.random.default_rng(seed)
    N, D, K = rng.integers(12, 120), rng.integers(1, 5), rng.integers(2, 5)
    X = rng.normal(size=(N, D))
    z = X @ rng.normal(size=(D, K)) * rng.choice([1, 3, 8])
    return X[:, :1], np.argmax(z + rng.gumbel(size=(N, K)), axis=1)


@pytest.mark.parametrize(
    "seed, spread", [(11, 5), (112, 5), (261, 5), (19, 1), (30, 1), (88, 1), (171, 1), (219, 1)]
)
def test_a_cubic_in_a_year_near_separation_has_the_entropy_of_the_centred_cubic(seed, spread):
    u, labels = steep_problem(seed)
    centred = maxent.fit_conditional(u ** [1, 2, 3], labels)
    fit = maxent.fit_conditional((2000 + spread * u) ** [1, 2, 3], labels)
    assert fit.notes == centred.notes
    assert fit.entropy == pytest.approx(centred.entropy, abs=ROUNDED_CUBE)


def test_the_multipliers_of_nearly_dependent_columns_are_in_their_own_units():
    u, labels = steep_problem(219)
    X = (100 + u) ** [1, 2, 3]
    fit = maxent.fit_conditional(X, labels)
    peer = sm.MNLogit(labels, u ** [0, 1, 2, 3]).fit(disp=0)
    z = logistic.with_ones(X) @ fit.multipliers.T
    assert_allclose(special.softmax(z, axis=1), peer.predict(), atol=1e-6)


@pytest.mark.parametrize("seed", [58, 112])
def test_where_rounding_may_decide_the_answer_is_right_or_refused(seed):
    u, labels = steep_problem(seed)
    centred = maxent.fit_conditional(u ** [1, 2, 3], labels)
    try:
        fit = maxent.fit_conditional((2000 + u) ** [1, 2, 3], labels)
    except ValueError as error:
        assert "Rounding in X hides" in str(error)
    else:
        assert fit.notes == centred.notes
        assert fit.entropy == pytest.approx(centred.entropy, abs=ROUNDED_CUBE)


@pytest.mark.parametrize("spread, kind", [(0.005, "f8"), (5, "f4")])
def test_a_cube_that_rounding_has_drowned_is_refused(spread, kind):
    u, labels = steep_problem(219)
    with pytest.raises(ValueError, match="Rounding in X hides.*Centre each column"):
        maxent.fit_conditional(((2000 + spread * u) ** [1, 2, 3]).astype(kind), labels)


def test_a_column_that_is_dependent_in_single_precision_is_noted():
    fit = maxent.fit_conditional(np.c_[x, 1.8 * x + 32].astype("f4"), t)
    assert_allclose(fit.probabilities[:, 1], TOY, atol=1e-5)
    assert "not unique" in fit.notes[0]


def test_one_class_and_oversized_problems_are_refused():
    with pytest.raises(ValueError, match="one class"):
        maxent.fit_conditional(x, np.ones(6))
    with pytest.raises(ValueError, match="limit"):
        maxent.fit_conditional(datasets.digits().X, datasets.digits().t)


def test_flags_that_differ_in_their_eighth_digit_give_the_right_table_or_a_refusal():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X, labels = 1.0 * (rng.random((40, 3)) < 0.25), rng.permutation(40) % 4
        expected = maxent.fit_conditional(X, labels).entropy
        try:
            fit = maxent.fit_conditional(X[:, :1] + 2.0**-26 * X, labels)
        except ValueError as error:
            assert "Rounding in X hides" in str(error)
        else:
            assert fit.entropy == pytest.approx(expected, abs=1e-5)
