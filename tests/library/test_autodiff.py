"""Automatic differentiation, against backpropagation by hand, differences and mpmath."""

import mpmath
import numpy as np
import pytest

from logitlab import autodiff as ad
from logitlab import mlp, optimize
from logitlab.autodiff import Node, gradients, products


def agrees_with_differences(f, *arrays):
    """Hold f of nodes to f of plain arrays, in its value and in each gradient of a random total."""
    nodes = [Node(array) for array in arrays]
    result = f(*nodes)
    np.testing.assert_allclose(result.value, f(*arrays), rtol=1e-12, atol=1e-14, strict=True)
    weights = np.random.default_rng(0).normal(size=result.value.shape)
    for n, g in enumerate(gradients((result * weights).sum(), nodes)):

        def total(array, n=n):
            return np.sum(f(*arrays[:n], array, *arrays[n + 1 :]) * weights)

        expected = optimize.numerical_gradient(total, arrays[n])
        np.testing.assert_allclose(g, expected, rtol=1e-6, atol=1e-7, strict=True)


@pytest.mark.parametrize("hidden", ["tanh", "relu", "sigmoid"])
def test_it_gives_what_backpropagation_by_hand_gives(hidden):
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(9, 4)), rng.integers(3, size=9)
    network = mlp.initialise([4, 6, 5, 3], hidden)
    layers = [(Node(W), Node(b)) for W, b in network.layers]
    h = X
    for W, b in layers[:-1]:
        h = getattr(ad, hidden)(h @ W + b)
    L = ad.cross_entropy(h @ layers[-1][0] + layers[-1][1], t)
    ours = np.concatenate(gradients(L, [node for layer in layers for node in layer]), axis=None)
    assert L.value == pytest.approx(mlp.loss(network, X, t))
    np.testing.assert_allclose(ours, mlp.gradient(network, X, t), atol=1e-14)


@pytest.mark.parametrize("seed", range(25))
def test_arithmetic_on_shapes_that_broadcast(seed):
    rng = np.random.default_rng(seed)
    full = rng.integers(1, 4, size=3)
    shapes = [np.where(rng.random(3) < 0.4, 1, full)[rng.integers(4) :] for _ in range(2)]
    a, b = (rng.uniform(1, 2, size=tuple(shape)) for shape in shapes)
    agrees_with_differences(lambda x, y: (x + y) * (x - y) / y - x**3, a, b)
    agrees_with_differences(lambda x: (b + x) * (b - x) + b * -x + b / x + x**b - 2, a)


@pytest.mark.parametrize("left", [(3,), (2, 3), (4, 2, 3), (1, 3, 3)])
@pytest.mark.parametrize("right", [(3,), (3, 2), (4, 3, 1)])
@pytest.mark.parametrize("has_blas", [True, False])
def test_products_of_vectors_matrices_and_stacks(left, right, has_blas, monkeypatch):
    monkeypatch.setattr(products, "HAS_BLAS", has_blas)
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=left), rng.normal(size=right)
    agrees_with_differences(lambda a, b: a @ b, A, B)
    agrees_with_differences(lambda b: A @ b, B)
    agrees_with_differences(lambda a: a @ B.tolist(), A)


@pytest.mark.parametrize(
    "f",
    [
        lambda x: x[[0, 0, 2, 0]],
        lambda x: x[np.array([[1, -2], [1, 0]])].sum(axis=1),
        lambda x: x[[0, 0, 1], [3, 3, 3]],
        lambda x: x[::-1, None, 1:3],
        lambda x: x[np.eye(3, 4, dtype=bool)],
        lambda x: x[1, 2][...],
        lambda x: x[:0].sum() + x[0],
        lambda x: x.T @ x,
        lambda x: x.reshape(2, -1).mean(axis=-1),
        lambda x: x - x.mean(axis=0, keepdims=True),
        lambda x: x.reshape((2, 2, 3)).sum(axis=(0, 2)),
        lambda x: x[:1].sum(axis=1),
        lambda x: sum(x) * x.mean(),
        lambda x: ad.log(1 + ad.exp(x)),
        lambda x: ad.softmax(x @ x.T) @ x,
        lambda x: 3 * ad.cross_entropy(x, [0, 3, 3]),
    ],
)
def test_picking_rearranging_and_adding_up(f):
    agrees_with_differences(f, np.random.default_rng(0).normal(size=(3, 4)))


@pytest.mark.parametrize("seed", range(20))
def test_random_graphs_that_reuse_their_nodes_agree_with_mpmath(seed):
    rng = np.random.default_rng(seed)
    plan = [(rng.integers(5), *rng.integers(2 + n, size=2)) for n in range(15)]

    def run(library, *values):
        values = list(values)
        for kind, i, j in plan:
            x, y = values[i], values[j]
            squashed = library.tanh(x) * library.exp(-y * y)
            values.append([x + y, x * y, x / (1 + y * y), library.log(2 + x**2), squashed][kind])
        return sum(values)

    point = rng.normal(size=2)
    nodes = [Node(x) for x in point]
    with mpmath.workdps(40):
        exact = [mpmath.diff(lambda *x: run(mpmath, *x), point, n) for n in [(1, 0), (0, 1)]]
    np.testing.assert_allclose(gradients(run(ad, *nodes), nodes), np.array(exact, float), 1e-10)


def test_a_deep_graph_and_one_with_a_vast_number_of_routes():
    deep = doubled = x = Node(1.0)
    for _ in range(10_000):
        deep = deep + x
    for _ in range(200):
        doubled = doubled + doubled
    assert gradients(deep, [x]) == [10_001]
    assert gradients(doubled, [x]) == [2.0**200]


def test_asking_twice_and_asking_about_any_node():
    x, unused = Node([1, 2]), Node(np.ones((2, 3)))
    y = x * x
    L = (3 * y).sum()
    for _ in range(2):
        found = gradients(L, [x, y, L, unused])
        assert [g.tolist() for g in found] == [[6, 12], [3, 3], 1, [[0, 0, 0], [0, 0, 0]]]
        found[1] *= 0


def test_changing_an_array_after_its_use_changes_no_gradient():
    start, factor, index = np.array([1.0, 2.0]), np.array([3.0, 4.0]), np.array([1, 1])
    x = Node(start)
    L = (x * x * factor)[index].sum()
    start[:], factor[:], index[:] = 0, 0, 0
    assert gradients(L, [x])[0].tolist() == [0, 32]


def test_edges_and_extremes():
    x = Node([0.0, 40.0])
    assert gradients((x**0 + x**1 + ad.relu(x)).sum(), [x])[0].tolist() == [1, 2]
    assert gradients(ad.sigmoid(x)[1], [x])[0][1] == pytest.approx(np.exp(-40), rel=1e-12, abs=0)
    L = ad.cross_entropy(100 * x, 0)
    assert L.value == 4000 and gradients(L, [x])[0].tolist() == [-100, 100]


def test_a_new_step_needs_only_its_rule():
    x = Node([0.0, 1.0])
    y = ad.record(np.sin(x.value), (x, lambda e: e * np.cos(x.value)))
    np.testing.assert_allclose(gradients(y.sum(), [x])[0], [1, 0.5403023058681398])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "attempt, cause",
    [
        (lambda x: Node([1, np.nan]), "NaN. in row 1"),
        (lambda x: Node(["a"]), "real numbers"),
        (lambda x: x * 1j, "real numbers"),
        (lambda x: x + [1, 2, 3], "broadcast"),
        (lambda x: x @ np.ones((3, 3)), "mismatch"),
        (lambda x: ad.log(x - 1), "The result has .*NaN"),
        (lambda x: 1 / x, "The result has an infinite"),
        (lambda x: ad.cross_entropy(x, 2), "labels 0 to 1"),
        (lambda x: gradients((x**0.5).sum(), [x]), "A gradient has an infinite"),
        (lambda x: gradients(x, [x]), "one number"),
        (lambda x: gradients(x.value.sum(), [x]), "no history"),
        (lambda x: gradients(x.sum(), x), "a list of the Nodes"),
        (lambda x: gradients(x.sum(), [x.value]), "a list of the Nodes"),
    ],
)
def test_bad_input_is_refused_by_its_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt(Node([0.0, 1.0]))


@pytest.mark.parametrize(
    "attempt",
    [np.exp, np.asarray, bool, Node, lambda x: np.dot(x, x), lambda x: x**x, lambda x: sum(x[0])],
)
def test_a_node_never_loses_its_history_in_silence(attempt):
    with pytest.raises(TypeError):
        attempt(Node([0.0, 1.0]))


def test_a_product_in_the_page_refuses_shapes_that_do_not_fit(monkeypatch):
    monkeypatch.setattr(products, "HAS_BLAS", False)
    with pytest.raises(ValueError, match="mismatch"):
        Node(np.ones((2, 1))) @ np.ones((3, 2))


@pytest.mark.parametrize("examples", [1, 9])
def test_a_lookup_is_a_product_with_one_hot_rows(examples):
    rng = np.random.default_rng(0)
    tables, rows = rng.normal(size=(3, 4, 2)), rng.integers(4, size=(examples, 3))
    one_hot = np.eye(4)[rows].reshape(examples, 12)
    np.testing.assert_allclose(ad.look_up(tables, rows), one_hot @ tables.reshape(12, 2))
    agrees_with_differences(lambda U: ad.look_up(U, rows), tables)


@pytest.mark.parametrize("rows", [[0, 1], [[0]], [[0, 1, 2]], [[0, 4]], [[-1, 0]], [[0.5, 1]]])
def test_a_lookup_refuses_rows_that_the_tables_do_not_have(rows):
    with pytest.raises(ValueError, match="row numbers"):
        ad.look_up(np.ones((2, 4, 3)), rows)
