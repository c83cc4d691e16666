"""The record of a calculation, the walk back through it, and the rules that a network needs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logitlab import losses
from logitlab._checks import nodes as check
from logitlab._checks.inputs import Array
from logitlab.autodiff.products import product
from logitlab.autodiff.shorthand import Shorthand

Rule = Callable[[Array], Array]


class Node(Shorthand):
    """An array that remembers how it was made."""

    def __init__(self, value: ArrayLike, parents: Sequence[tuple["Node", Rule]] = ()) -> None:
        self.value = check.result(value) if parents else check.constant(value)
        self.parents = parents
        self.depth: int = max((parent.depth + 1 for parent, _ in parents), default=0)

    def __add__(self, other: Any) -> Any:
        return record(self.value + value_of(other), (self, lambda e: e), (other, lambda e: e))

    def __mul__(self, other: Any) -> Any:
        x, y = self.value, value_of(other)
        return record(x * y, (self, lambda e: e * y), (other, lambda e: e * x))

    def __truediv__(self, other: Any) -> Any:
        x, y = self.value, value_of(other)
        return record(x / y, (self, lambda e: e / y), (other, lambda e: -e * (x / y) / y))

    def __pow__(self, power: ArrayLike) -> Any:
        x, n = self.value, check.constant(power)
        lower = np.where(n == 0, 0, n - 1)  # x⁰ has slope 0, even at x = 0
        return record(x**n, (self, lambda e: e * n * x**lower))

    def matrix_product(self, other: "Node") -> Any:  # what @ does with two matrices
        A, V = self.value, other.value
        rules = (self, lambda e: product(e, V.mT)), (other, lambda e: product(A.mT, e))
        return record(product(A, V), *rules)

    def __getitem__(self, index: Any) -> Any:
        x = self.value
        picked = np.arange(x.size).reshape(x.shape)[index].ravel()  # where each entry came from

        def rule(e: Array) -> Array:  # an entry that was picked twice gets both errors
            return np.bincount(picked, e.ravel(), x.size).reshape(x.shape).astype(float)

        return record(x[index], (self, rule))

    def sum(self, axis: Any = None, keepdims: bool = False) -> Any:
        """As in NumPy. Every term of a sum gets the sum's error."""
        x, kept = self.value, self.value.sum(axis, keepdims=True)
        total = kept if keepdims else kept.squeeze(axis)
        return record(total, (self, lambda e: np.broadcast_to(e.reshape(kept.shape), x.shape)))


def value_of(a: Any) -> Array:
    """The numbers in a node, or in a plain array."""
    return a.value if isinstance(a, Node) else check.constant(a)


def record(value: ArrayLike, *parents: tuple[Any, Rule]) -> Any:
    """The result of one step, given each of its inputs with that input's rule."""
    nodes = [(parent, rule) for parent, rule in parents if isinstance(parent, Node)]
    return Node(value, nodes) if nodes else value


def history(L: Node) -> list[Node]:
    """L and all that it was made from, each after every node that uses it."""
    found, seen = [L], {L}
    for node in found:  # the list grows as we go
        for parent, _ in node.parents:
            if parent not in seen:
                seen.add(parent)
                found.append(parent)
    return sorted(found, key=lambda node: -node.depth)


def unbroadcast(e: Array, shape: tuple[int, ...]) -> Array:
    """Where NumPy used an array many times over, add up the errors of all its uses."""
    if e.shape == shape:
        return e
    e = e.sum(axis=tuple(range(e.ndim - len(shape))))
    return e.sum(axis=tuple(axis for axis, n in enumerate(shape) if n == 1), keepdims=True)


def gradients(L: Node, nodes: Sequence[Node]) -> list[Array]:
    """∂L/∂node for each of the nodes, in its shape. L must be one number."""
    check.question(L, nodes)
    errors = {L: np.ones_like(L.value)}
    for node in history(L):
        for parent, rule in node.parents:
            share = unbroadcast(rule(errors[node]), parent.value.shape)
            errors[parent] = errors.get(parent, 0) + share
    return [check.gradient(errors.get(node, np.zeros_like(node.value))) for node in nodes]


def look_up(tables: Any, rows: ArrayLike) -> Any:
    """For each example i, the sum over j of row ``rows[i, j]`` of table j."""
    U = value_of(tables)
    picks = check.rows_of_tables(rows, U).T
    entries = np.arange(U[0].size).reshape(U[0].shape)  # a number for each entry of a table

    def rule(e: Array) -> Array:  # a row gets the error of every example that picked it
        sums = [np.bincount(entries[picked].ravel(), e.ravel(), entries.size) for picked in picks]
        return np.array(sums, dtype=float).reshape(U.shape)

    return record(sum(table[picked] for table, picked in zip(U, picks)), (tables, rule))


def relu(a: Any) -> Any:
    """max(0, a), entry by entry. At 0 we take the slope to be 0."""
    h = np.maximum(value_of(a), 0)
    return record(h, (a, lambda e: e * (h > 0)))


def tanh(a: Any) -> Any:
    """tanh a, entry by entry."""
    h = np.tanh(value_of(a))
    return record(h, (a, lambda e: e * (1 - h**2)))


def cross_entropy(z: Any, t: ArrayLike) -> Any:
    """``losses.cross_entropy`` as one step, whose rule is the prediction minus the target."""
    slope = losses.cross_entropy_gradient(value_of(z), t)
    return record(losses.cross_entropy(value_of(z), t), (z, lambda e: e * slope))
