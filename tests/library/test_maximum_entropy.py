"""Entropy, KL, and the distribution of greatest entropy under moment constraints."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats

from logitlab import maxent

k = np.arange(1.0, 7)
JAYNES = [0.05435, 0.07877, 0.11416, 0.16545, 0.23977, 0.34749]


def test_zero_log_zero_is_zero():
    assert maxent.entropy([0.5, 0.5, 0]) == pytest.approx(np.log(2))
    assert str(maxent.entropy([1, 0])) == "0.0"
    assert maxent.kl([0.5, 0.5], [1, 0]) == np.inf
    assert maxent.kl([1, 0], [0.5, 0.5]) == pytest.approx(np.log(2))


def test_entropy_and_kl_match_scipy_row_by_row():
    p, q = np.random.default_rng(0).dirichlet(np.ones(5), (2, 20))
    assert_allclose(maxent.entropy(p), stats.entropy(p, axis=1))
    assert_allclose(maxent.kl(p, q), stats.entropy(p, q, axis=1))


@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (maxent.kl, ([0.5, 0.5], [0.3, 0.3]), "q sums to 0.6, not 1"),
        (maxent.kl, ([0.5, 0.5], [1.0]), "outcomes must match"),
        (maxent.entropy, ([3, 1],), "sums to 4"),
        (maxent.entropy, ([1.5, -0.5],), "between 0 and 1"),
        (maxent.entropy, ([np.nan, 1],), "NaN"),
        (maxent.fit, ([k, k**2], [3, 12]), "a row for each outcome"),
        (maxent.fit, (k, np.nan), "targets"),
        (maxent.fit, (k, 3, k - 1), "width"),
        (maxent.fit, (k, 3, [1, 2]), "6 outcomes but 2 widths"),
        (maxent.fit, (np.eye(301), np.zeros(301)), "limit"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("scale, shift", [(1, 0), (1e-6, 0), (1, 1e9), (-1e200, 0), (1e-200, 0)])
def test_jaynes_die_in_any_units(scale, shift):
    fit = maxent.fit(scale * k + shift, scale * 4.5 + shift)
    assert_allclose(fit.probabilities, JAYNES, atol=5e-6)
    assert fit.entropy == pytest.approx(1.61358, abs=5e-6)
    assert fit.multipliers * scale == pytest.approx([0.37104894], abs=1e-8)
    assert not fit.notes


def test_translating_in():
    fit = maxent.fit(np.c_[[1, 1, 0, 0, 0], [1, 0, 1, 0, 0]], [0.3, 0.5])
    assert fit.probabilities[0] == pytest.approx((9 - np.sqrt(51)) / 10, abs=1e-14)
    assert_allclose(fit.probabilities[1:], [0.114143, 0.314143, 0.192929, 0.192929], atol=5e-7)
    assert fit.entropy == pytest.approx(1.559132, abs=5e-7)


def test_no_constraints_give_the_uniform_distribution():
    assert maxent.fit(np.empty((6, 0)), []).entropy == pytest.approx(np.log(6))


@pytest.mark.parametrize(
    "features, targets, message",
    [
        (k, 7, r"must lie in \[1, 6\]"),
        (k, 6 + 1e-12, r"must lie in \[1, 6\]"),
        (np.c_[k, k**2], [3.5, 12], "together"),
        (np.c_[k, k**2], [3.5, 12.5 - 1e-10], "together"),
        (np.c_[k, 2 * k], [4.5, 8], "together"),
        (np.c_[k, np.ones(6)], [4.5, 0.9], "column 1"),
    ],
)
def test_impossible_moments_are_refused(features, targets, message):
    with pytest.raises(ValueError, match="No distribution meets the constraints.*" + message):
        maxent.fit(features, targets)


@pytest.mark.parametrize(
    "features, targets, p, multipliers",
    [
        (k, 6, [0, 0, 0, 0, 0, 1], [np.inf]),
        (k / 10, 0.1, [1, 0, 0, 0, 0, 0], [-np.inf]),
        (np.c_[k, k**2], [3.5, 12.5], [0, 0, 0.5, 0.5, 0, 0], [np.inf, -np.inf]),
        (np.c_[k * 0.1, (k * 0.1) ** 2], [0.35, 0.125], [0, 0, 0.5, 0.5, 0, 0], [np.inf, -np.inf]),
    ],
)
def test_on_the_boundary_there_are_no_finite_multipliers(features, targets, p, multipliers):
    fit = maxent.fit(features, targets)
    assert_allclose(fit.probabilities, p)
    assert fit.multipliers.tolist() == multipliers
    assert "no finite multipliers" in fit.notes[0]


def test_just_inside_the_boundary_is_no_cause_for_alarm():
    fit = maxent.fit(k, 5.999)
    assert (fit.multipliers[0], fit.probabilities[5]) == pytest.approx(
        (6.908755, 0.999001), abs=1e-6
    )
    assert not fit.notes
    assert maxent.fit(k, 6 - 2**-40).multipliers[0] == pytest.approx(40 * np.log(2))


def test_redundant_constraints_are_noted():
    fit = maxent.fit(np.c_[k, 2 * k, np.ones(6)], [4.5, 9, 1])
    assert_allclose(fit.probabilities, JAYNES, atol=5e-6)
    assert fit.multipliers @ [1, 2, 0] == pytest.approx(0.37104894)
    assert "not unique" in fit.notes[0]


def test_one_far_outcome_does_not_stop_the_search_early():
    fit = maxent.fit(np.r_[k, 1e15], 2.5)
    assert_allclose(fit.probabilities, [*JAYNES[::-1], 0], atol=5e-6)


@pytest.mark.parametrize("mean, s", [(0, 1), (30, 0.2)])
def test_a_mean_and_variance_give_the_gaussian_even_where_its_tails_underflow(mean, s):
    x, h = np.linspace(-50, 50, 2001, retstep=True)
    fit = maxent.fit(np.c_[x, x**2], [mean, mean**2 + s**2], widths=h)
    assert_allclose(fit.density, stats.norm.pdf(x, mean, s), atol=1e-9)
    assert fit.entropy == pytest.approx(stats.norm.entropy(mean, s))
    assert not fit.notes


def test_a_mean_gives_the_exponential_on_an_uneven_grid():
    edges = np.linspace(0, 9, 3001) ** 2
    x = (edges[1:] + edges[:-1]) / 2
    fit = maxent.fit(x, 2, widths=np.diff(edges))
    assert_allclose(fit.density, stats.expon.pdf(x, scale=2), atol=1e-5)
    assert fit.entropy == pytest.approx(1 + np.log(2), abs=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_an_exponential_family_is_recovered_from_its_moments(seed):
    rng = np.random.default_rng(seed)
    F = rng.standard_t(2, (40, 1 + seed % 6))
    lam = rng.normal(size=F.shape[1]) / F.std(axis=0)
    p = special.softmax(F @ lam)
    fit = maxent.fit(F, p @ F)
    assert_allclose(fit.probabilities, p, atol=1e-11)
    assert_allclose(fit.multipliers, lam, atol=1e-7)


def test_which_outcomes_are_possible_agrees_with_a_linear_program_in_any_units():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(150):
        K, M = rng.integers(3, 15), rng.integers(1, 6)
        F, counts = rng.integers(-2, 3, (K, M)), rng.integers(1, 4, K) * (rng.random(K) < 0.3)
        counts[:2] += [3, -rng.integers(2)]
        G = (F * counts.sum() - counts @ F).T  # whole numbers, so that the peer is reliable
        bounds = [(0, 1)] * K + [(0, None)] * K
        program = optimize.linprog(np.repeat([-1, 0], K), None, None, np.c_[G, G], [0] * M, bounds)
        possible = program.x[:K] > 0.5
        seen.add((possible.any(), possible.all()))
        shift, scale = 10 ** rng.uniform(0, 6, M), 10 ** rng.uniform(-8, 8, M)
        problem = (F + shift) * scale, (counts @ F / counts.sum() + shift) * scale
        if possible.any():
            assert_array_equal(maxent.fit(*problem).probabilities > 0, possible)
        else:
            with pytest.raises(ValueError, match="infeasible"):
                maxent.fit(*problem)
    assert len(seen) == 3


def test_an_unfinished_search_is_never_returned(monkeypatch):
    monkeypatch.setattr(maxent, "MAX_STEPS", 2)
    with pytest.raises(ValueError, match="did not converge"):
        maxent.fit(k, 4.5)
    with pytest.raises(ValueError, match="did not converge"):
        maxent.fit_conditional(k, [0, 0, 1, 0, 1, 1])


@pytest.mark.parametrize("spread", [1, 0.01])
def test_an_edge_or_a_redundancy_made_by_rounding_the_powers_of_a_year_is_refused(spread):
    rng = np.random.default_rng(34)
    u = rng.normal(size=(rng.integers(5, 40), 1))
    p = rng.dirichlet(np.full(len(u), rng.choice([0.05, 1])))
    F = (2000 + spread * u) ** [1, 2, 3]
    with pytest.raises(ValueError, match="Rounding in the features hides"):
        maxent.fit(F, p @ F)


GRID = np.linspace(-3, 3, 200)
SMOOTH_FEATURES = {
    "sigmoids": lambda M: special.expit(GRID[:, None] - np.linspace(-2, 2, M)),
    "powers": lambda M: (GRID[:, None] / 6 + 0.5) ** np.arange(1, M + 1),
    "bumps": lambda M: np.exp(-((GRID[:, None] - np.linspace(-3, 3, M)) ** 2) / 4),
}


@pytest.mark.parametrize("M", [12, 20, 40])
@pytest.mark.parametrize("family", SMOOTH_FEATURES)
def test_nearly_dependent_features_with_their_plain_means_give_the_uniform(family, M):
    F = SMOOTH_FEATURES[family](M)
    fit = maxent.fit(F, F.mean(axis=0))
    assert_allclose(fit.probabilities, 1 / 200, rtol=1e-12)
    assert not fit.multipliers.any()


@pytest.mark.parametrize("family", SMOOTH_FEATURES)
def test_nearly_dependent_features_recover_a_member_of_their_family(family):
    F = SMOOTH_FEATURES[family](20)
    p = special.softmax(2 * F[:, 3] - F[:, 12])
    fit = maxent.fit(F, p @ F)
    assert_allclose(fit.probabilities, p, rtol=1e-2)
    assert_allclose(fit.probabilities @ F, p @ F, rtol=1e-11)
    assert "not unique" in fit.notes[0]


def test_nearly_dependent_features_are_refused_when_the_lost_directions_matter():
    F, p = SMOOTH_FEATURES["sigmoids"](40), np.random.default_rng(0).dirichlet(np.ones(200))
    with pytest.raises(ValueError, match="Rounding in the features hides"):
        maxent.fit(F, p @ F)
