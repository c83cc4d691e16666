"""A matrix product that is quick in the page too."""

import sys

import numpy as np

from logitlab._checks.inputs import Array

HAS_BLAS = sys.platform != "emscripten"


def product(A: Array, B: Array) -> Array:
    """A @ B, for matrices or stacks of them.

    In a browser NumPy has no BLAS, and ``@`` takes one number at a time. There ``einsum`` is
    about twice as quick, provided that the numbers which it adds up lie side by side in memory.
    """
    if HAS_BLAS or A.shape[-1] != B.shape[-2]:  # einsum would broadcast where @ refuses
        return A @ B
    return np.einsum("...ij,...kj->...ik", np.ascontiguousarray(A), np.ascontiguousarray(B.mT))
