"""Vectors and matrices of symbolic size, each held as the formula for its general entry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy import Expr

from ..errors import DerivationError
from .building import copy_of, exponential_of, log_of, power_of, substitute, total
from .subterms import variables_in
from .terms import ONE, ZERO, Delta, Variable, is_whole, variable

MOST_ROWS_TO_INVERT = 5


@dataclass(frozen=True)
class Tensor:
    """A number is an array with no axes."""

    entry: Expr
    axes: tuple[Variable, ...] = ()

    @property
    def shape(self) -> tuple[tuple[Expr, Expr], ...]:
        return tuple((axis.low, axis.high) for axis in self.axes)

    @property
    def is_square(self) -> bool:
        return len(self.axes) == 2 and self.shape[0] == self.shape[1]

    def at(self, indices: Sequence[Expr]) -> "Tensor":
        fresh = tuple(map(copy_of, self.axes[len(indices) :]))
        return Tensor(substitute(self.entry, dict(zip(self.axes, (*indices, *fresh)))), fresh)

    def fresh(self) -> "Tensor":
        return self.at(())

    def number(self) -> Expr:
        if self.axes:
            raise DerivationError(f"expected a number, but this is an array of shape {self}")
        return self.entry

    def __str__(self) -> str:
        return " × ".join(str(high - low + 1) for low, high in self.shape) or "()"


def axis(size: Expr) -> Variable:
    return variable(ONE, size, whole=True)


def entrywise(rule: Callable[..., Expr], *arrays: Tensor) -> Tensor:
    shaped = [array for array in arrays if array.axes]
    if any(array.shape != shaped[0].shape for array in shaped):
        raise DerivationError(f"the shapes {' and '.join(map(str, shaped))} do not agree")
    axes = tuple(map(copy_of, shaped[0].axes)) if shaped else ()
    return Tensor(rule(*(a.at(axes).entry if a.axes else a.entry for a in arrays)), axes)


def refuse_square(what: str, *arrays: Tensor) -> None:
    """For a square matrix, A², exp A, 1/A, |A| and A ≥ 0 do not usually mean entry by entry."""
    if any(array.is_square for array in arrays):
        raise DerivationError(
            f"{what} could be read entry by entry or as matrix algebra. For the first, write the "
            "indices; for the second, use @, inv, det, eye or a quadratic form"
        )


def refuse_spreading(what: str, first: Tensor, second: Tensor) -> None:
    """Beside a square matrix, a number other than 0 could be a multiple of the identity."""
    if any(not x.axes and x.entry != 0 for x in (first, second)):
        refuse_square(f"{what} a number and a square matrix", first, second)


def compared(left: Tensor, relation: str, right: Tensor) -> tuple[Expr, str, Expr]:
    """Arrays are compared entry by entry, except that they differ if any one entry does."""
    if relation[0] in "<>":
        refuse_square("an inequality between square matrices", left, right)
    refuse_spreading("an equation between", left, right)
    pair = entrywise(sp.Tuple, left, right)
    first, second = pair.entry
    if relation == "!=" and pair.axes:
        return squared_length(Tensor(first - second, pair.axes)), ">", ZERO
    return first, relation, second


def stacked(rows: Sequence[Tensor]) -> Tensor:
    if not rows or any(row.shape != rows[0].shape for row in rows):
        raise DerivationError("the rows of an array must have the same shape")
    if len(rows[0].axes) > 1:
        raise DerivationError("a list of matrices would pass for a block matrix; name each block")
    first = axis(sp.Integer(len(rows)))

    def choose(*entries: Expr) -> Expr:
        return sp.Add(*(Delta(first, sp.Integer(n)) * e for n, e in enumerate(entries, 1)))

    joined = entrywise(choose, *rows)
    return Tensor(joined.entry, (first, *joined.axes))


def times(left: Tensor, right: Tensor) -> Tensor:
    """left @ right"""
    if not (left.axes and right.axes) or left.shape[-1] != right.shape[0]:
        raise DerivationError(f"arrays of shapes {left} and {right} cannot be multiplied")
    left = left.fresh()
    right = right.at(left.axes[-1:])
    return Tensor(total(left.axes[-1], left.entry * right.entry), (*left.axes[:-1], *right.axes))


def dot(left: Tensor, right: Tensor) -> Tensor:
    if len(left.axes) != 1 or len(right.axes) != 1:
        raise DerivationError("dot takes two vectors")
    return times(left, right)


def outer(left: Tensor, right: Tensor) -> Tensor:
    if len(left.axes) != 1 or len(right.axes) != 1:
        raise DerivationError("outer takes two vectors")
    left, right = left.fresh(), right.fresh()
    return Tensor(left.entry * right.entry, (*left.axes, *right.axes))


def squared_length(array: Tensor) -> Expr:
    found = array.entry**2
    for index in reversed(array.axes):
        found = total(index, found)
    return found


def squared_norm(vector: Tensor) -> Expr:
    if len(vector.axes) > 1:
        raise DerivationError("a matrix has several norms; write out the sum that is meant")
    return squared_length(vector)


def norm(vector: Tensor) -> Tensor:
    return Tensor(power_of(squared_norm(vector), sp.S.Half))


def _partition(logits: Tensor) -> Expr:
    if not logits.axes:
        raise DerivationError("softmax and lse take a vector")
    return total(logits.axes[-1], exponential_of(logits.entry))


def softmax(logits: Tensor) -> Tensor:
    return Tensor(exponential_of(logits.entry) / _partition(logits), logits.axes)


def lse(logits: Tensor) -> Tensor:
    return Tensor(log_of(_partition(logits)), logits.axes[:-1])


def eye(size: Tensor) -> Tensor:
    if not is_whole(size.number()) or variables_in(size.entry):
        raise DerivationError("eye takes a size")
    row, column = axis(size.number()), axis(size.number())
    return Tensor(Delta(row, column), (row, column))


def written_out(matrix: Tensor) -> sp.Matrix | None:
    """A square matrix of fixed size as SymPy's, or None if its size is a symbol."""
    if not matrix.is_square or matrix.axes[0].low != 1:
        raise DerivationError(f"expected a square matrix, not the shape {matrix}")
    size = matrix.axes[0].high
    if not size.is_Integer:
        return None
    if size > MOST_ROWS_TO_INVERT:
        raise DerivationError(f"inv and det are written out for at most {MOST_ROWS_TO_INVERT} rows")
    size = max(size, 0)  # that it has an entry is a side condition
    return sp.Matrix(size, size, lambda i, j: matrix.at((i + 1, j + 1)).entry)


def determinant(matrix: sp.Matrix) -> Expr:
    """Laplace's expansion, which never divides."""
    if matrix.rows == 0:
        return ONE
    minors = (determinant(matrix.minor_submatrix(0, j)) for j in range(matrix.cols))
    return sp.Add(*((-1) ** j * matrix[0, j] * minor for j, minor in enumerate(minors)))


def adjugate(matrix: sp.Matrix) -> Tensor:
    def cofactor(i: int, j: int) -> Tensor:
        return Tensor((-1) ** (i + j) * determinant(matrix.minor_submatrix(j, i)))

    every = range(matrix.rows)
    return stacked([stacked([cofactor(i, j) for j in every]) for i in every])
