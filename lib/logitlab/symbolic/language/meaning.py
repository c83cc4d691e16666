"""From a syntax tree to its value, noting each side condition before any arithmetic is done.

A definition stands for its text: it is read afresh wherever it is used, so an integral over x, or a
derivative with respect to it, reaches the x inside a definition.
"""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from operator import add, mul, neg, sub
from typing import Any

import sympy as sp
from sympy import Expr

from .. import effort
from ..errors import DerivationError
from . import tensors
from .building import exponential_of, log_of, measure, power_of
from .calculus import Smoothness
from .declarations import BUILT_IN, Declarations
from .facts import OPPOSITE, Fact, range_facts
from .subterms import holds_any
from .syntax import Tree, items, name_in, sides, text_of
from .tensors import Tensor, entrywise
from .terms import (
    Binary,
    Cases,
    Entry,
    Magnitude,
    NotNegative,
    Positive,
    Variable,
    extent_of,
    is_whole,
    variable,
)

Bindings = Mapping[Any, Any]  # names to arrays or functions, and ("nudge", name) to an increment
SIGNED = {"positive": Positive, "size": Positive, "nonnegative": NotNegative, "binary": Binary}
COST_OF_READING = 3  # one node of a tree


@dataclass(frozen=True)
class Condition:
    """Something that must hold for a line to make sense.

    kind: "sign" (the fact holds), "kink" (it must hold if a derivative is taken), "converges",
    "exists" (a limit from one side), "agree" (its two sides) or "invertible".
    """

    fact: Fact
    need: str
    kind: str = "sign"
    guards: tuple[Fact, ...] = ()  # it need hold only where these do
    nudges: tuple[Expr, ...] = ()  # an integral is differentiated with respect to these, at 0
    far: Variable | None = None  # it need hold only once this variable is large
    inside: tuple[Variable, ...] = ()  # the bound letters around it, the outermost first
    source: Tree | None = None  # the limit or inverse that it is about

    def under(self, *letters: Variable) -> "Condition":
        return replace(self, inside=(*letters, *self.inside))


class Meaning(ABC):
    """Names, arithmetic and side conditions. `reader.Reader` adds the calls."""

    def __init__(self, vocabulary: Declarations, base: Bindings | None = None) -> None:
        self.vocabulary = vocabulary
        self.base = dict(base or {})
        self.letters: dict[str, Variable] = {}
        self.conditions: list[Condition] = []
        self.smoothness = Smoothness()

    @abstractmethod
    def call(self, tree: ast.Call, env: Bindings) -> Tensor: ...

    def read(self, tree: Tree, extra: Bindings | None = None) -> tuple[Tensor, list[Condition]]:
        with self.collecting() as conditions:
            value = self.value(tree, {**self.base, **(extra or {})})
        return value, [c for c in conditions if c.kind != "kink"]

    @contextmanager
    def collecting(self) -> Iterator[list[Condition]]:
        """Hold back the conditions noted inside, for the caller to pass on in another form."""
        outer, self.conditions = self.conditions, []
        try:
            yield self.conditions
        finally:
            self.conditions = outer

    def need(
        self, term: Expr, relation: str, need: str, kind: str = "sign", source: Tree | None = None
    ) -> None:
        self.conditions.append(Condition(Fact(term, relation), need, kind, source=source))

    def symbol(self, name: str) -> Expr:
        kind = self.vocabulary[name].kind
        domain = "integer" if kind in ("integer", "size", "binary") else "real"
        return SIGNED.get(kind, sp.Symbol)(name, **{domain: True})

    def number(self, tree: Tree, env: Bindings) -> Expr:
        return self.value(tree, env).number()

    def end(self, tree: Tree, env: Bindings) -> Expr:
        """The end of a range, which alone may be infinite."""
        return {"oo": sp.oo, "-oo": -sp.oo}.get(text_of(tree)) or self.number(tree, env)

    def ranging(self, name: str, env: Bindings) -> Variable:
        """A new variable with the range of a declared letter."""
        entry = self.vocabulary[name]
        if not entry.is_letter:
            raise DerivationError(f"{name} has no range; declare it in `indices` or `variables`")
        whole = entry.kind == "index"
        low, high = ((self.number if whole else self.end)(end, env) for end in entry.arguments)
        if whole and not (is_whole(low) and is_whole(high)):
            raise DerivationError(f"the range of the index {name} must have whole ends")
        if low is sp.oo or high is -sp.oo:
            raise DerivationError(f"the range of {name} must run upwards")
        return variable(low, high, whole=whole, closed=entry.closed, label=name)

    def axes(self, shape: Sequence[Tree]) -> tuple[Variable, ...]:
        found = []
        for size in shape:
            if isinstance(size, ast.Name) and self.vocabulary[size.id].kind == "index":
                found.append(self.ranging(size.id, self.base))
            elif is_whole(count := self.number(size, self.base)):
                found.append(tensors.axis(count))
            else:
                raise DerivationError(f"`{text_of(size)}` is neither a size nor an index")
        return tuple(found)

    def bind(self, env: Bindings, values: Mapping[str, Any]) -> Bindings:
        """Give names new values, which are not moved by a nudge to the old ones."""
        for name in values:
            self.require_movable(name)
        kept = {key: x for key, x in env.items() if key not in [("nudge", n) for n in values]}
        return {**kept, **values}

    def require_movable(self, name: str) -> None:
        if name in BUILT_IN:
            raise DerivationError(f"{name} is built in, and cannot be given another value")
        if name in self.vocabulary.dimensions:
            raise DerivationError(f"{name} is a size, and cannot be given another value here")

    def value(self, tree: Tree, env: Bindings) -> Tensor:
        """An array that is used whole must have an entry, or whatever is said of it is vacuous."""
        found = self._value(tree, env)
        for axis in found.axes:
            if not (isinstance(extent_of(axis), Positive) or extent_of(axis).is_positive):
                self.need(extent_of(axis), ">", f"`{text_of(tree)}` to have an entry")
        measure(found.entry)
        return found

    def _value(self, tree: Tree, env: Bindings) -> Tensor:
        effort.spend(COST_OF_READING)
        match tree:
            case ast.Constant(number):
                return Tensor(sp.Rational(repr(number)))
            case ast.Name(name):
                return self.lookup(name, env)
            case ast.UnaryOp(ast.USub(), operand):
                return entrywise(neg, self.value(operand, env))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.value(operand, env)
            case ast.BinOp(ast.Call(ast.Name("norm"), [inner]), ast.Pow(), ast.Constant(int(2))):
                return Tensor(tensors.squared_norm(self.value(inner, env)))  # which has no kink
            case ast.BinOp(left, _, right):
                return self.operation(tree, self.value(left, env), self.value(right, env))
            case ast.Attribute(inner, "T"):
                array = self.value(inner, env)
                return Tensor(array.entry, array.axes[::-1])
            case ast.List(rows):
                return tensors.stacked([self.value(row, env) for row in rows])
            case ast.Subscript(inner, where):
                indices = [self.number(index, env) for index in items(where)]
                return self.pick(self._value(inner, env), indices, tree)
            case ast.IfExp():
                return self.choice(tree, env)
            case ast.Call():
                return self.call(tree, env)
        raise DerivationError(f"`{text_of(tree)}` is not an expression that can be checked")

    def lookup(self, name: str, env: Bindings) -> Tensor:
        if name == "pi":
            return Tensor(sp.pi)
        if name == "oo":
            raise DerivationError("oo may be the end of a range or the value of a limit, no more")
        found = env[name] if name in env else self._declared(name, env)
        if not isinstance(found, Tensor):
            raise DerivationError(f"{name} is a function, and needs its arguments")
        return entrywise(add, found, env["nudge", name]) if ("nudge", name) in env else found

    def _declared(self, name: str, env: Bindings) -> Tensor | None:
        entry = self.vocabulary[name]
        if entry.form == "()":
            return None
        if entry.is_letter:
            if name not in self.letters:
                self.letters[name] = self.ranging(name, self.base)
            return Tensor(self.letters[name])
        axes = self.axes(entry.arguments)
        if entry.body is None:
            return Tensor(Entry(self.symbol(name), *axes) if axes else self.symbol(name), axes)
        values = {name_in(letter): Tensor(axis) for letter, axis in zip(entry.arguments, axes)}
        inner = self.value(entry.body, self.bind(env, values)).fresh()
        return Tensor(inner.entry, (*axes, *inner.axes))

    def pick(self, array: Tensor, indices: Sequence[Expr], tree: Tree) -> Tensor:
        if len(indices) > len(array.axes):
            raise DerivationError(f"`{text_of(tree)}` has too many indices")
        for axis, index in zip(array.axes, indices):
            if not is_whole(index):
                raise DerivationError(f"an index of `{text_of(tree)}` is not a whole number")
            if not isinstance(index, Variable) or (index.low, index.high) != (axis.low, axis.high):
                need = f"each index of `{text_of(tree)}` to be in range"
                self.conditions += [Condition(fact, need) for fact in range_facts(axis, index)]
        return array.at(indices)

    def operation(self, tree: ast.BinOp, left: Tensor, right: Tensor) -> Tensor:
        def divide(top: Expr, bottom: Expr) -> Expr:
            self.need(bottom, "!=", f"`{text_of(tree.right)} != 0`")
            return top / bottom

        match tree.op:
            case ast.MatMult():
                if isinstance(tree.right, ast.Attribute) and len(right.axes) == 1:
                    raise DerivationError("for a column times a row, write `outer(u, v)`")
                return tensors.times(left, right)
            case ast.Mult():
                has_row = any(text_of(side).endswith(".T") for side in (tree.left, tree.right))
                if has_row and len(left.axes) == len(right.axes) == 1:
                    raise DerivationError("* acts on each entry; for a row, use dot or outer")
                return entrywise(mul, left, right)
            case ast.Div():
                tensors.refuse_square("division by a square matrix", right)
                return entrywise(divide, left, right)
            case ast.Pow():
                tensors.refuse_square("a power of a square matrix", left, right)
                return entrywise(partial(self.power, text=text_of(tree.left)), left, right)
        tensors.refuse_spreading("the sum of", left, right)
        return entrywise(add if isinstance(tree.op, ast.Add) else sub, left, right)

    def power(self, base: Expr, exponent: Expr, text: str) -> Expr:
        if exponent.is_Integer:
            if exponent < 0:
                self.need(base, "!=", f"`{text} != 0`")
        elif is_whole(exponent):
            guard = (Fact(exponent, "<"),)
            self.conditions.append(Condition(Fact(base, "!="), f"`{text} != 0`", guards=guard))
            self.need(base, "!=", f"`{text} != 0`", "kink")
        elif exponent.is_Rational:
            relation = ">=" if exponent > 0 else ">"
            self.need(base, relation, f"`{text} {relation} 0`")
        else:
            self.need(base, ">", f"`{text} > 0`")
            return exponential_of(exponent * log_of(base))
        found = power_of(base, exponent)
        return found.replace(sp.Abs, Magnitude) if holds_any(found, sp.Abs) else found

    def choice(self, tree: ast.IfExp, env: Bindings) -> Tensor:
        compared, relations = sides(tree.test)
        test = self.number(compared[0], env) - self.number(compared[1], env)
        yes, no = (partial(self.value, branch, env) for branch in (tree.body, tree.orelse))
        apart = f"`{text_of(compared[0])} != {text_of(compared[1])}`"
        return self.cases(Fact(test, relations[0]), yes, no, apart)

    def cases(
        self, test: Fact, yes: Callable[[], Tensor], no: Callable[[], Tensor], apart: str
    ) -> Tensor:
        if test.term.is_Rational:
            taken, other = (yes, no) if test.allows(int(sp.sign(test.term))) else (no, yes)
            with self.collecting():  # the other branch gives only its shape
                unused = other()
            tensors.refuse_spreading("a choice between", value := taken(), unused)
            return entrywise(lambda entry, _: entry, value, unused)
        self.need(test.term, "!=", apart, "kink")
        values = []
        for branch, guard in ((yes, test), (no, Fact(test.term, OPPOSITE[test.relation]))):
            with self.collecting() as inner:
                values.append(branch())
            self.conditions += [replace(c, guards=(guard, *c.guards)) for c in inner]
        tensors.refuse_spreading("a choice between", *values)

        def join(first: Expr, second: Expr) -> Expr:
            return Cases(test.term, *(first if test.allows(s) else second for s in (-1, 0, 1)))

        return entrywise(join, *values)
