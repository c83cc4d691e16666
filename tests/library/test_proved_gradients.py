"""The library's gradients against the formulas that the chapters prove, read from the index."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from logitlab import logistic, losses, mlp
from logitlab.symbolic import result

# The formulas hold for any f, and want its slope at a. The library has slopes in terms of h.
ACTIVATIONS = {
    "none": {"f": lambda a: a, "f_prime": lambda a: 1.0},
    "sigmoid": {"f": expit, "f_prime": lambda a: expit(a) * expit(-a)},
    "tanh": {"f": np.tanh, "f_prime": lambda a: np.cosh(a) ** -2},
    "relu": {"f": lambda a: max(a, 0), "f_prime": lambda a: float(a > 0)},
}
# Inputs, hidden units and outputs. Only unequal sizes fix the shapes, and only equal ones let
# a missing transpose run.
SIZES = [(2, 4, 3), (3, 3, 3)]
N = 5

each_activation = pytest.mark.parametrize("hidden", ACTIVATIONS)
each_size = pytest.mark.parametrize("sizes", SIZES, ids=str)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def proved(name, part=0):
    """The right-hand side of one chain of a result that holds at every width."""
    derivation = result(name)
    depths = ("", " for one hidden layer", " for two hidden layers")
    assert derivation.label in [f"proved{depth}" for depth in depths]
    return derivation.function(part=part)


def agree(computed, formula):
    assert np.any(formula), "a gradient of zeros would agree with too much"
    assert_allclose(computed, formula, rtol=1e-11, atol=1e-14, strict=True)


def targets(output, K, rng):
    if output == "softmax":
        return np.eye(K)[rng.integers(K, size=N)]
    return rng.integers(2, size=(N, K)) if output == "sigmoid" else rng.normal(size=(N, K))


def example(sizes, hidden, output, rng):
    """A random network and batch, with the library's gradient as pairs (W, b)."""
    network = mlp.initialise(sizes, hidden, output)
    network = network.at(rng.normal(size=network.theta.size))
    X, T = rng.normal(size=(N, sizes[0])), targets(output, sizes[-1], rng)
    return network.layers, X, T, network.at(mlp.gradient(network, X, T)).layers


@pytest.mark.parametrize(
    ("part", "output", "gradient"),
    [
        (0, "identity", losses.squared_error_gradient),
        (1, "sigmoid", losses.binary_cross_entropy_gradient),
        (2, "softmax", losses.cross_entropy_gradient),
    ],
)
def test_the_output_error(part, output, gradient, rng):
    K = 1 if output == "sigmoid" else 4
    Z, T = 3 * rng.normal(size=(N, K)), targets(output, K, rng)
    error = proved("output-error", part)
    agree(gradient(Z, T), np.array([error(z=z, t=t) for z, t in zip(Z, T)]) / N)


@each_size
@each_activation
def test_backpropagation_with_a_softmax_output(sizes, hidden, rng):
    ((U, b), (V, c)), X, T, ((dU, db), (dV, dc)) = example(sizes, hidden, "softmax", rng)
    values = {"U": U, "b": b, "V": V, "c": c} | ACTIVATIONS[hidden]

    def mean(name, part):
        formula = proved(name, part)
        return np.mean([formula(x=x, t=t, **values) for x, t in zip(X, T)], axis=0)

    agree(dV, mean("output-layer-gradient", 0).T)  # its axes come as k, m
    agree(dc, mean("output-layer-gradient", 1))
    agree(dU, mean("hidden-layer-gradient", 0))
    agree(db, mean("hidden-layer-gradient", 1))
    agree(db, mean("hidden-error", 0))


@each_size
@each_activation
@pytest.mark.parametrize(("output", "o"), [("identity", lambda z: z), ("sigmoid", expit)])
def test_backpropagation_with_the_other_outputs(sizes, hidden, output, o, rng):
    sizes = (*sizes[:2], 1) if output == "sigmoid" else sizes
    ((U, b), (V, c)), X, T, ((dU, db), (dV, dc)) = example(sizes, hidden, output, rng)
    values = {"U": U, "b": b, "V": V, "c": c, "g_prime": o} | ACTIVATIONS[hidden]
    for part, computed in enumerate([dV, dc, dU, db]):
        formula = proved("backprop-other-outputs", part)
        agree(computed, np.mean([formula(x=x, t=t, **values) for x, t in zip(X, T)], axis=0))


@each_size
@each_activation
def test_backpropagation_through_two_hidden_layers(sizes, hidden, rng):
    layers, X, labels, ((dQ, dr), *_) = example((3, *sizes), hidden, "softmax", rng)
    values = dict(zip("QrUbVc", [part for layer in layers for part in layer]))
    values |= ACTIVATIONS[hidden]
    for part, computed in enumerate([dr, dQ]):
        formula = proved("backprop-deeper", part)
        agree(computed, np.mean([formula(u=u, t=t, **values) for u, t in zip(X, labels)], axis=0))


def test_logistic_regression(rng):
    theta, X, t = rng.normal(size=4), rng.normal(size=(7, 4)), rng.integers(2, size=7)
    agree(logistic.gradient(theta, X, t), proved("logistic-gradient", -1)(theta=theta, x=X, t=t))


def test_softmax_regression(rng):
    W, X, T = rng.normal(size=(4, 2)), rng.normal(size=(N, 2)), targets("softmax", 4, rng)
    formula = proved("softmax-gradient")(W=W, x=X, t=T).T  # its axes come as j, k
    agree(logistic.softmax_gradient(W, X, T), formula)
