"""The meaning of a function's value: built in, defined or unspecified."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import sympy as sp
from sympy import Expr

from ..errors import DerivationError
from . import tensors
from .building import copy_of, exponential_of, log_of, rebuilt, substitute
from .declarations import ENTRYWISE
from .facts import Fact
from .meaning import Bindings, Meaning
from .syntax import called, name_in, names_in, operations, text_of
from .tensors import Tensor, entrywise
from .terms import ONE, ZERO, Apply, Delta, Inverse, Magnitude, Matrix, Maximum, Variable, is_whole
from .tex import Printer

TWO_ARGUMENTS = ("max", "min", "delta", "xlogy", "dot", "outer")
ON_ARRAYS = ("dot", "outer", "norm", "softmax", "lse", "eye", "inv", "det")
# Of a square matrix, these have a meaning other than entry by entry.
ALSO_OF_MATRICES = ("exp", "log", "sqrt", "sin", "cos", "tanh", "abs", "xlogy")


@dataclass(frozen=True)
class Formula:
    """A function given by a formula, put in the place of an unspecified one."""

    parameters: tuple[Variable, ...]
    body: Expr


def applied(
    meaning: Meaning, name: str, inputs: Sequence[Tensor], tree: ast.Call, env: Bindings
) -> Tensor:
    built_in = name in ENTRYWISE or name in ON_ARRAYS
    entry = meaning.vocabulary.names.get(name)
    is_own = entry is not None and entry.form == "()" and not isinstance(env.get(name), Tensor)
    if not (built_in or is_own):
        hint = "O(...) must come last in a line" if name == "O" else "is a * missing?"
        raise DerivationError(f"`{text_of(tree)}` does not call a known function properly; {hint}")
    wanted = len(entry.arguments) if entry else 2 if name in TWO_ARGUMENTS else 1
    if len(inputs) != wanted and not (name in ("max", "min") and len(inputs) > 2):
        raise DerivationError(f"`{text_of(tree)}` should have {wanted} argument(s)")
    if name in ("inv", "det"):
        return _square(meaning, name, inputs[0], tree)
    if name in ON_ARRAYS:
        is_column = inputs[0].shape[1:] == ((1, 1),) and Tensor(ONE) not in meaning.base.values()
        if is_column and name in ("softmax", "lse"):  # unless it is one only at a size of 1
            raise DerivationError(f"{name} acts on each row, but one column passes for a vector")
        if name == "norm":
            meaning.need(tensors.squared_norm(inputs[0]), ">", f"`{text_of(tree)} > 0`", "kink")
        return getattr(tensors, name)(*inputs)
    if entry is None:
        if name in ALSO_OF_MATRICES:
            tensors.refuse_square(f"{name} of a square matrix", *inputs)
        return entrywise(partial(_elementary, meaning, name, text_of(tree.args[-1])), *inputs)
    if name in env:
        if env[name] is not meaning.base.get(name) and any(value.axes for value in inputs):
            raise DerivationError(
                f"`at` gives {name} a formula for one number, but `{text_of(tree)}` passes it an "
                "array. Write the indices"
            )
        parameters, body = env[name].parameters, env[name].body
        return entrywise(lambda *xs: substitute(body, dict(zip(parameters, xs))), *inputs)
    if entry.body is not None:
        values = dict(zip(map(name_in, entry.arguments), inputs))
        if any(value.axes for value in inputs):
            _refuse_hidden_matrices(Printer(meaning.vocabulary), name, entry.body, values)
        return meaning.value(entry.body, meaning.bind(env, values))
    return entrywise(partial(Apply, meaning.symbol(name), sp.Tuple(*[0] * wanted)), *inputs)


def _refuse_hidden_matrices(
    printer: Printer, name: str, body: ast.expr, values: dict[str, Tensor]
) -> None:
    """A definition is printed without knowing what is passed to it, so that must not matter."""
    passed = tuple((parameter, len(value.axes)) for parameter, value in values.items())
    parts = [part for part in ast.walk(body) if isinstance(part, ast.expr)]
    pairs = [[product.left, product.right] for product in operations(ast.Mult, parts)]
    pairs += [x.args for x in parts if isinstance(x, ast.Call) and called(x) == "xlogy"]
    multiplies = any(all(names_in(x) or "[" in text_of(x) for x in pair) for pair in pairs)
    if multiplies and any(rank > 1 for _, rank in passed):
        raise DerivationError(f"the * inside {name} would pass for matrix algebra")
    for part in parts:
        if printer.rank(part) == 1 < printer.rank(part, passed):
            raise DerivationError(f"{name} takes a matrix for `{text_of(part)}`, shown as a vector")
    rank, products = partial(printer.rank, parameters=passed), operations(ast.MatMult, parts)
    rows = [row for x in products if not rank(x) for row in _row(x.left, rank)]
    laid_down = [x.left for x in products] + [x for x in parts if isinstance(x, ast.Attribute)]
    unmarked = [x for x in laid_down if x not in rows]
    unmarked += [x for pair in pairs if products and all(map(rank, pair)) for x in pair]
    for part in unmarked:
        if printer.rank(part) != rank(part) == 1:
            raise DerivationError(
                f"{name} does not show that `{text_of(part)}` is a vector, so it could be misread. "
                "Use dot, or declare a vector with the parameter's name"
            )


def _row(tree: ast.expr, rank: Callable[[ast.expr], int]) -> list[ast.expr]:
    """If a vector is written as a row, as 2 uᵀA is: it, and its parts down to the uᵀ."""
    match tree:
        case ast.BinOp(x, ast.MatMult()) | ast.BinOp(_, ast.Mult(), x) | ast.UnaryOp(_, x):
            return (inner := _row(x, rank)) and [tree, *inner]
    return [tree] if isinstance(tree, ast.Attribute) and rank(tree) == 1 else []


def _elementary(meaning: Meaning, name: str, text: str, x: Expr, *more: Expr) -> Expr:
    match name:
        case "exp":
            return exponential_of(x)
        case "sin" | "cos":
            return rebuilt(getattr(sp, name), x)
        case "log":
            meaning.need(x, ">", f"`{text} > 0`")
            return log_of(x)
        case "sqrt":
            return meaning.power(x, sp.S.Half, text)
        case "sigma":
            return 1 / (1 + exponential_of(-x))
        case "tanh":
            return 1 - 2 / (1 + exponential_of(2 * x))
        case "softplus":
            return log_of(1 + exponential_of(x))
        case "logit":
            meaning.need(x, ">", f"`{text} > 0`")
            meaning.need(1 - x, ">", f"`{text} < 1`")
            return log_of(x / (1 - x))
        case "delta":
            if not (is_whole(x) and is_whole(more[0])):
                raise DerivationError("delta compares two whole numbers")
            return Delta(x, more[0])
        case "xlogy":
            log = partial(_elementary, meaning, "log", text, more[0])
            branches = (lambda: Tensor(ZERO), lambda: Tensor(x * log()))
            return meaning.cases(Fact(x, "="), *branches, "the factor of xlogy not to be 0").entry
        case "abs":
            meaning.need(x, "!=", f"`{text} != 0`", "kink")
            return Magnitude(x)
    sign = -1 if name == "min" else 1
    for other in more or (ZERO,):
        meaning.need(x - other, "!=", f"to stay off the kink of {name} at `{text}`", "kink")
        x = sign * Maximum(sign * x, sign * other)
    return x


def _square(meaning: Meaning, name: str, matrix: Tensor, tree: ast.Call) -> Tensor:
    need = f"`invertible({text_of(tree.args[0])})`"
    if (explicit := tensors.written_out(matrix)) is not None:
        determinant = tensors.determinant(explicit)
        if name == "det":
            return Tensor(determinant)
        meaning.need(determinant, "!=", need, "invertible", tree)
        return entrywise(lambda x: x / determinant, tensors.adjugate(explicit))
    if name == "det":
        raise DerivationError("det needs a matrix of fixed size")
    axes = tuple(map(copy_of, matrix.axes))
    inverse = Tensor(Inverse(Matrix.over(matrix.axes, matrix.entry), *axes), axes)
    for both in (tensors.times(matrix, inverse), tensors.times(inverse, matrix)):
        meaning.need(both.entry - Delta(*both.axes), "=", need, "invertible", tree)
    return inverse
