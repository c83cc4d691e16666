"""What automatic differentiation refuses: bad numbers, and anything that would lose a history."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab._checks import inputs
from logitlab._checks.inputs import Array


class NotAnArray:
    """NumPy's own functions refuse it, where they would drop its history in silence."""

    value: Array

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A plain array is needed here. Use autodiff's functions, or node.value.")

    __array__ = __bool__ = _refuse
    __array_ufunc__ = None  # so that NumPy leaves `array + node` to the node


def constant(a: ArrayLike) -> Array:
    """A copy, since the array's owner may change it before a rule runs. A node is refused."""
    return inputs.numbers(a, "An input").copy()


def result(a: ArrayLike) -> Array:
    return inputs.numbers(a, "The result")


def gradient(a: ArrayLike) -> Array:
    return inputs.numbers(a, "A gradient")


def rows_of_tables(rows: ArrayLike, tables: Array) -> NDArray[np.integer[Any]]:
    """A copy of N × C row numbers, for C tables of K rows each."""
    numbers = np.array(rows)
    if tables.ndim != 3 or numbers.ndim != 2 or not 0 < len(tables) == numbers.shape[1]:
        raise ValueError(
            f"C × K × M tables need N × C row numbers, not {tables.shape} and {numbers.shape}."
        )
    K = tables.shape[1]
    if numbers.dtype.kind not in "iu" or np.any((numbers < 0) | (numbers >= K)):
        raise ValueError(f"The row numbers must be integers from 0 to {K - 1}.")
    return numbers


def question(L: Any, nodes: Any) -> None:
    """One number, to be differentiated by a list of nodes."""
    if not isinstance(L, NotAnArray):
        raise ValueError("L was not computed from any Node, so it has no history to follow.")
    if L.value.size != 1:
        raise ValueError(f"L must be one number, not of shape {L.value.shape}; sum or average it.")
    if not isinstance(nodes, Sequence) or not all(isinstance(node, NotAnArray) for node in nodes):
        raise ValueError("Ask for gradients by a list of the Nodes from which L was computed.")
