"""Automatic differentiation in reverse mode: backpropagation through any calculation on arrays.

Wrap an array in a ``Node``, compute one number L from it, and ask for ``gradients``. Each step
records a *rule* for each input, which turns the error e = ∂L/∂(result) into that input's share.
Plain arrays are constants, and a function that is given nothing else returns a plain array.

A node has ``+ - * / @``, powers by a constant, indexing, ``T``, ``sum``, ``mean`` and ``reshape``.
"""

from logitlab.autodiff.core import Node, cross_entropy, gradients, look_up, record, relu, tanh
from logitlab.autodiff.functions import exp, log, sigmoid, softmax

__all__ = [
    "Node",
    "cross_entropy",
    "exp",
    "gradients",
    "log",
    "look_up",
    "record",
    "relu",
    "sigmoid",
    "softmax",
    "tanh",
]
