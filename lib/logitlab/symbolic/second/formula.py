"""A formula from a derivation as a NumPy function, so that code can be tested against it."""

import ast
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from .arithmetic import Dual, Floats, Intervals, NoValue, Number, Unsure, Value, each, middle
from .evaluation import Evaluation
from .reading import Names, read, without_remainder


class Supplied:
    """The caller's values. One that is missing matters only if the answer depends on it."""

    def __init__(self, names: Names, values: Mapping[str, Any]) -> None:
        self.values = {("lambda_" if k == "lambda" else k): x for k, x in values.items()}
        self.missing: list[str] = []
        for name, entry in names.entries.items():
            if name in self.values and not entry.is_function and name not in names.letters:
                for size, length in zip(entry.brackets, np.shape(self.values[name])):
                    if isinstance(size, ast.Name) and names.entries[size.id].kind == "size":
                        self.values.setdefault(size.id, length)

    def value(self, name: str, at: Evaluation) -> Value:
        entry = at.names.entries[name]
        is_whole = entry.kind in ("size", "index", "integer", "binary")
        if entry.is_function:
            return partial(each, partial(self.apply, name, at))
        shape = () if name in at.names.letters else entry.brackets
        spans = [at.span(size, at.base) for size in shape]
        wanted = tuple(map(len, spans))
        if name not in self.values:
            self.missing.append(name)
        array = np.asarray(self.values.get(name, np.full(wanted, math.nan)), dtype=float)
        if array.shape != wanted:
            raise ValueError(f"{name} should have shape {wanted}, not {array.shape}")

        def number(*where: int) -> Number:
            x = float(array[tuple(i - span.start for i, span in zip(where, spans))])
            return int(x) if is_whole and x.is_integer() else at.numbers.real(x)

        return at.table(shape, number)

    def apply(self, name: str, at: Evaluation, *inputs: Number) -> Number:
        if not any(type(x) is Dual for x in inputs):
            if name not in self.values:
                self.missing.append(name)
                return math.nan
            return at.numbers.real(float(self.values[name](*map(middle, inputs))))
        if len(inputs) > 1:
            raise ValueError(f"a partial derivative of {name} cannot be supplied")
        (x,) = inputs
        value, slope = (self.apply(f, at, x.value) for f in (name, f"{name}_prime"))
        return at.numbers.chain(x, value, slope)


def as_function(scope: Mapping[str, Any], text: str) -> Callable[..., np.ndarray]:
    """Free indices that are given no value become axes, in alphabetical order."""
    names, (tree, _) = Names(scope), without_remainder(read(text))

    def evaluated(supplied: Supplied, numbers: Floats) -> np.ndarray:
        at = Evaluation(names, supplied, numbers)
        numbers.allowed = math.inf
        letters = [x for x in sorted(names.letters_in(tree)) if x not in supplied.values]
        axes = [x for x in letters if names.entries[x].kind == "index"]

        def entry(*where: int) -> Value:
            return at.whole(tree, at.base.bind(dict(zip(axes, where))))

        return np.array(_nested(at.table([ast.Name(x) for x in axes], entry)), dtype=float)

    def function(**values: Any) -> np.ndarray:
        supplied, found = Supplied(names, values), None
        for numbers in (Floats(), Intervals()):  # a limit needs the second, and so may exp(1000)
            try:
                found = evaluated(supplied, numbers)
                break
            except (NoValue, Unsure, ArithmeticError):
                if supplied.missing:
                    break
        if supplied.missing and (found is None or np.isnan(found).any()):
            needed = " and ".join(dict.fromkeys(supplied.missing))
            raise ValueError(f"the formula needs a value for {needed}")
        if found is None:
            raise ValueError("the formula could not be evaluated at these values")
        return found

    return function


def _nested(value: Value) -> Any:
    return [_nested(row) for row in value.values()] if type(value) is dict else middle(value)
