"""What must hold on any data, tried on seeded problems with independent judges."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.special import softmax

from logitlab import logistic
from logitlab._solver import separation
from logitlab._solver.design import design
from logitlab._solver.objective import Objective
from logitlab.optimize import check_gradient, numerical_gradient

pytestmark = pytest.mark.filterwarnings("error", "ignore:Dependent columns")
METHODS = pytest.mark.parametrize("method", ["newton", "lbfgs"])


def drawn(seed, K, N=80, D=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, D))
    return rng, X, (X @ rng.normal(size=(D, K)) + 2 * rng.gumbel(size=(N, K))).argmax(axis=1)


def separable(X, t):
    """The definition, as a linear program. On small whole numbers its answer is clear."""
    e = np.eye(t.max() + 1)
    margins = np.array([np.kron(e[k] - other, [1, *x]) for x, k in zip(X, t) for other in e])
    return linprog(-margins.sum(axis=0), -margins, 0 * margins[:, 0], bounds=(-1, 1)).fun < -1e-6


def precise_minimum(X, t, K):
    """The least mean loss, by damped Newton at 60 digits with class 0 pinned."""
    with mpmath.workdps(60):
        A = np.vectorize(mpmath.mpf)(np.c_[np.ones(len(X)), X])
        T = np.eye(K)[t]

        def at(W):
            E = np.vectorize(mpmath.exp)(np.c_[np.zeros(len(A)), A @ W.T])
            P = E / E.sum(axis=1, keepdims=True)
            return -sum(map(mpmath.log, (P * T).sum(axis=1))) / len(A), P

        W, others = A[: K - 1] * 0, range(1, K)
        for _ in range(300):
            loss, P = at(W)
            g = ((P - T).T[1:] @ A).ravel()
            H = np.block(
                [[A.T * (P[:, k] * ((k == l) - P[:, l])) @ A for l in others] for k in others]
            )
            step = np.array(list(mpmath.lu_solve(H.tolist(), g.tolist())))
            if g @ step < 1e-30:
                return float(loss)
            while at(W - step.reshape(W.shape))[0] > loss:
                step /= 2
            W = W - step.reshape(W.shape)
    raise AssertionError("The reference did not converge.")


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("K, prefix", [(2, ""), (2, "softmax_"), (4, "softmax_")])
def test_gradients_and_hessians_agree_with_differences(K, prefix, l2):
    rng, X, t = drawn(0, K)
    L, g, H = (getattr(logistic, prefix + name) for name in ("loss", "gradient", "hessian"))
    W = rng.normal(size=(K, 3) if prefix else 3)
    v = rng.normal(size=W.shape)
    assert check_gradient(lambda W: L(W, X, t, l2), lambda W: g(W, X, t, l2), W)
    expected = numerical_gradient(lambda W: np.vdot(g(W, X, t, l2), v), W)
    assert_allclose(H(W, X, l2=l2) @ v.ravel(), expected.ravel(), atol=1e-8)


@pytest.mark.parametrize("K", [2, 4])
def test_the_solver_computes_the_formulas_that_the_book_shows(K):
    rng, X, t = drawn(1, K)
    objective = Objective(design(X, 0), t, K)
    A, V = objective.A, rng.normal(size=(K - 1, 4))
    point, W = objective.at(V), np.vstack([np.zeros(4), V])
    H, root = logistic.softmax_hessian(W, A)[4:, 4:], objective.hessian_root(point, np.arange(80))
    assert_allclose(point.value, logistic.softmax_loss(W, A, t))
    assert_allclose(objective.gradient(point), logistic.softmax_gradient(W, A, t)[1:])
    assert_allclose(objective.hessian(point), H)
    assert_allclose(root.T @ root, H)
    assert_allclose(objective.hessian_times(point, V).ravel(), H @ V.ravel())


@pytest.mark.parametrize("seed", range(8))
def test_the_newton_fit_that_the_book_shows_ends_where_fit_does(seed):
    _, X, t = drawn(seed, K=2)
    X = (X + seed) * [1, 30, 0.01]
    model = logistic.fit(X, t)
    assert_allclose(logistic.newton(logistic.with_ones(X), t), [model.bias, *model.weights], 1e-8)


def test_the_newton_fit_that_the_book_shows_halves_its_steps_and_takes_a_penalty():
    A = logistic.with_ones(np.c_[[-2, -4, -1, 1, 1, -58], [281, 6, -1, -12, -2, 0]])
    t = [0, 0, 1, 1, 0, 0]
    assert_allclose(logistic.newton(A, t), [-0.634972, 0.060049, -0.370786], atol=1e-6)
    assert_allclose(logistic.gradient(logistic.newton(A, t, 0.1), A, t, 0.1), 0, atol=1e-9)


def test_the_newton_fit_that_the_book_shows_never_answers_for_separable_classes():
    verdicts = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X, t = rng.random((14, 2)) < 0.3, rng.permutation(14) % 2
        verdicts.append(separable(X, t))
        if verdicts[-1]:
            with pytest.raises(logistic.ConvergenceError, match="separable"):
                logistic.newton(logistic.with_ones(X), t)
    assert sum(verdicts) > 10


@METHODS
@pytest.mark.parametrize("K", [2, 3, 5])
def test_predictions_survive_new_units_column_order_and_class_names(K, method):
    for seed in range(4):
        rng, X, t = drawn(seed, K)
        model = logistic.fit(X, t, method=method)
        Y = ((X + 10.0 ** rng.integers(6, size=3)) * 10.0 ** rng.integers(-99, 99, 3))[:, [2, 0, 1]]
        names = rng.permutation(list("abcde")[:K])
        other = logistic.fit(Y, names[t], method=method)
        assert_allclose(
            other.predict_proba(Y), model.predict_proba(X)[:, names.argsort()], atol=1e-7
        )
        assert_array_equal(other.predict(Y), names[model.predict(X)])


@METHODS
@pytest.mark.parametrize("l2", [0, 1e-3, 10])
@pytest.mark.parametrize("K", [2, 3, 5])
def test_the_balance_equations_hold_at_the_reported_weights(K, l2, method):
    for seed in range(3):
        _, X, t = drawn(seed, K)
        X = np.c_[X + 3, X[:, 0] - X[:, 1]] if seed else X
        model = logistic.fit(X, t, l2, method=method)
        z = X @ model.weights.T + model.bias
        p = softmax(np.c_[0 * z, z] if K == 2 else z, axis=1)
        residuals = (p - np.eye(K)[t]).T[1 if K == 2 else slice(None)]
        assert_allclose(model.predict_proba(X), p, atol=1e-12)
        assert_allclose(residuals.mean(axis=-1), 0, atol=1e-9)
        assert_allclose(residuals @ X / len(X), -l2 * model.weights, atol=1e-8)


@METHODS
def test_separation_is_told_as_a_linear_program_tells_it(method):
    verdicts = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        N, D, K = rng.integers([10, 1, 2], [60, 5, 5])
        X = rng.integers(-3, 4, (N, D)) if seed % 2 else 1 * (rng.random((N, D)) < 0.25)
        t = (X @ rng.normal(size=(D, K)) + rng.gumbel(size=(N, K))).argmax(axis=1)
        t = np.unique(t, return_inverse=True)[1]
        verdicts.append(separable(X, t))
        for Y in X + 1e9, X @ rng.normal(size=(D, D + 1)), X[:, :1] + 2.0**-26 * X:
            try:
                logistic.fit(Y, t, method=method)
            except logistic.SeparationError:
                assert verdicts[-1], f"False alarm with seed {seed}."
            else:
                assert not verdicts[-1], f"Separation missed with seed {seed}."
    assert 15 < sum(verdicts) < 45


def test_a_raw_cubic_in_the_year_is_judged_as_the_centred_one_is():
    def loss(x, t):
        try:
            return logistic.fit(x ** [1, 2, 3], t).loss
        except logistic.SeparationError:
            return np.inf

    for seed in range(40):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(70, 1))
        t = (5 * x * rng.normal(size=4) + rng.gumbel(size=(70, 4))).argmax(axis=1)
        assert_allclose(loss(2000 + 5 * x, t), loss(x, t), atol=1e-4)


@pytest.mark.parametrize("flagged", [[0, 1, 2], [0, 0, 0], [1, 2, 2]])
def test_the_search_for_a_separating_direction_finds_the_few_rows_that_matter(flagged):
    rng, X, t = drawn(0, K=3, N=3000)
    t[:3] = flagged
    X = np.c_[X, np.arange(3000) < 3] @ rng.normal(size=(4, 4))
    X[:3] = X[0]
    objective = Objective(design(X, 0), t, 3)
    assert separation.by_search(objective) == (len(set(flagged)) < 3)


@pytest.mark.parametrize(
    "K, outliers, labels",
    [
        (2, [[1e9, 0]], [0]),
        (2, [[1e9, 0]], [1]),
        (2, [[1e9, -2e9]], [1]),
        (3, [[1e9, -2e9]], [2]),
        (3, [[1e9, 0], [1e9, 1]], [0, 1]),
        (3, [[1e9, 0], [1e9, 1]], [1, 2]),
    ],
)
def test_outliers_leave_the_loss_at_its_true_minimum(K, outliers, labels):
    _, X, t = drawn(3, K, N=16, D=2)
    X, t = np.r_[X, outliers], np.r_[t, labels]
    assert_allclose(logistic.fit(X, t).loss, precise_minimum(X, t, K), atol=1e-7)
