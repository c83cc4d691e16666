"""The library's time as a ratio to its peers', fitting to the same loss on one BLAS thread.

python benchmarks/library.py
"""

# ruff: noqa: E402
from timing import interleaved, one_thread, table

one_thread()

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from logitlab import datasets, logistic, mlp
from logitlab._checks.inputs import Array

SAME_LOSS = 1e-8
Row = list[str]


def synthetic(N: int, D: int, K: int, correlation: float = 0.0) -> tuple[Array, Array]:
    """Overlapping classes, drawn from a softmax model, on equally correlated columns."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, D))
    if correlation:
        X = np.sqrt(1 - correlation) * X + np.sqrt(correlation) * rng.normal(size=(N, 1))
    return X, (X @ rng.normal(0, 2 / np.sqrt(D), (D, K)) + rng.gumbel(size=(N, K))).argmax(axis=1)


def objective(X: Array, t: Array, l2: float, weights: Array, bias: Array) -> float:
    """The penalised mean loss of anybody's weights, computed without the library."""
    z = X @ np.atleast_2d(weights).T + bias
    z = np.c_[np.zeros(len(z)), z] if z.shape[1] == t.max() else z
    losses = logsumexp(z, axis=1) - z[np.arange(len(t)), t]
    return losses.mean() + l2 * np.sum(weights**2) / 2


def scikit_learn(solver: str, X: Array, t: Array, l2: float, tol: float) -> tuple[Array, Array]:
    C = 1 / (len(X) * l2) if l2 else np.inf
    model = LogisticRegression(C=C, solver=solver, tol=tol, max_iter=5000, random_state=0).fit(X, t)
    return model.coef_, model.intercept_


def statsmodels(X: Array, t: Array, l2: float, tol: float) -> tuple[Array, Array]:
    model = (sm.Logit if t.max() == 1 else sm.MNLogit)(t, np.c_[np.ones(len(X)), X])
    parameters = model.fit(disp=False, tol=tol).params
    return parameters[1:].T, parameters[0]


def against_peers(work: str, X: Array, t: Array, l2: float, solvers: list[str], aim: str) -> Row:
    """Each peer runs at the loosest power of ten, as tolerance, that reaches our loss."""
    ours = logistic.fit(X, t, l2)
    floor = objective(X, t, l2, ours.weights, ours.bias)
    peers: dict[str, Any] = {f"scikit-learn {s}": partial(scikit_learn, s) for s in solvers}
    if not l2:
        peers["statsmodels"] = statsmodels
    calls: dict[str, Callable[[], object]] = {"ours": partial(logistic.fit, X, t, l2)}
    for name, peer in peers.items():
        for tol in 10.0 ** -np.arange(1, 13):
            gap = objective(X, t, l2, *peer(X, t, l2, tol)) - floor
            if gap < -SAME_LOSS:
                raise SystemExit(f"{name} found a lower loss than ours on {work}.")
            if gap <= SAME_LOSS:
                calls[name] = partial(peer, X, t, l2, tol)
                break
        else:
            print(f"{name} never reached our loss on {work}, and is left out.")
    times = interleaved(calls)
    us = times.pop("ours")
    fastest = min(times, key=times.__getitem__)
    return row(work, f"fastest: {fastest}", us, times[fastest], aim)


def network_epochs(X: Array, t: Array, epochs: int) -> Row:
    """The same network and plain SGD on both sides, set-up and input checks included."""
    peer = MLPClassifier(
        (100,), solver="sgd", batch_size=32, learning_rate_init=0.1, momentum=0, alpha=0,
        max_iter=epochs, random_state=0,
    )  # fmt: skip
    ours = partial(mlp.fit, X, t, 100, epochs=epochs, rate=0.1, batch_size=32, standardise=False)
    times = interleaved({"ours": ours, "peer": partial(peer.fit, X, t)})
    work = f"MLP on digits, {epochs} epoch{'s' * (epochs > 1)}"
    return row(work, "MLPClassifier", times["ours"], times["peer"], "≤ 0.45")


def ten_times_the_rows() -> list[Row]:
    calls = {str(N): partial(logistic.fit, *synthetic(N, 50, 2)) for N in (200_000, 20_000)}
    large, small = interleaved(calls).values()
    more, less = map(peak_megabytes, calls.values())
    work, base = "200,000 × 50", "ourselves on 20,000 × 50"
    memory = [f"{work}, memory", base, f"{more:.0f} MB", f"{less:.0f} MB", f"{more / less:.2f}"]
    return [row(work, base, large, small, "≤ 12"), [*memory, "≤ 12"]]


def wide_problem() -> Row:
    """784 features and 10 classes, as in handwriting, for which no Hessian is formed."""
    X, t = synthetic(60_000, 784, 10)
    peak = peak_megabytes(partial(logistic.fit, X, t, 1e-2)) + X.nbytes / 1e6
    return ["60,000 × 784, 10 classes, memory with X", "", f"{peak:.0f} MB", "", "", "< 1 GB"]


def peak_megabytes(call: Callable[[], object]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(work: str, peer: str, ours: float, theirs: float, aim: str) -> Row:
    return [
        work,
        peer,
        f"{ours * 1e3:.1f} ms",
        f"{theirs * 1e3:.1f} ms",
        f"{ours / theirs:.2f}",
        aim,
    ]


def main() -> None:
    warnings.simplefilter("ignore")  # the peers warn at the loose tolerances tried first
    digits = datasets.digits()
    pixels, digit = digits.X / digits.X.max(), np.asarray(digits.t, dtype=int)
    solvers = ["lbfgs", "newton-cg", "newton-cholesky"]
    small, tall = synthetic(333, 4, 3), synthetic(100_000, 50, 2)
    correlated = synthetic(100_000, 50, 2, correlation=0.9)
    rows = [
        against_peers("333 × 4, 3 classes", *small, 0, [*solvers, "sag", "saga"], "≤ 0.5"),
        against_peers("digits with L2", pixels, digit, 1 / len(digit), solvers, "≤ 0.7"),
        against_peers("100,000 × 50, independent columns", *tall, 0, solvers, "≤ 1.2"),
        against_peers("100,000 × 50, correlated at 0.9", *correlated, 0, solvers, "≤ 1.2"),
        network_epochs(pixels, digit, 1),
        network_epochs(pixels, digit, 10),
        *ten_times_the_rows(),
        wide_problem(),
    ]
    print(table(["Work", "Against", "Ours", "Theirs", "Ratio", "Aim"], rows))


if __name__ == "__main__":
    main()
