"""The value of an expression, with every sum written out."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Protocol

from . import estimates
from .arithmetic import (
    Floats,
    Intervals,
    NoValue,
    Number,
    Unsure,
    Value,
    each,
    entries,
    middle,
    parts,
    plain,
)
from .estimates import Curve, is_endless
from .functions import Functions, transpose
from .reading import SIGNS, Names, Tree, called, comparisons, head, listed, unprimed

MODERATE = 100  # with a constant beyond this or its inverse, an estimate may miss what matters
functions_for = lru_cache(maxsize=2)(Functions)


class Source(Protocol):
    """Where the names that are neither defined nor bound get their values."""

    def value(self, name: str, evaluation: "Evaluation") -> Value: ...


@dataclass(slots=True)
class Frame:
    """The names that sums, limits, `at`, derivatives and calls have bound or nudged."""

    outer: "Frame | None" = None
    changed: frozenset[str] = frozenset()  # the names that may differ in the outer frame
    bound: dict[str, Value] = field(default_factory=dict)
    parameters: dict[str, Value] = field(default_factory=dict)  # of the function being read
    nudges: dict[str, Value] = field(default_factory=dict)
    known: dict[Any, Value] = field(default_factory=dict)  # definitions and sums, once worked out
    varied: tuple[str, Number, Number] | None = None  # a function, a point and an amount

    def bind(self, values: Mapping[str, Value]) -> "Frame":
        parameters, nudges = self.parameters, self.nudges
        if not (parameters.keys().isdisjoint(values) and nudges.keys().isdisjoint(values)):
            parameters = {name: x for name, x in parameters.items() if name not in values}
            nudges = {name: x for name, x in nudges.items() if name not in values}
        return Frame(self, frozenset(values), {**self.bound, **values}, parameters, nudges)

    def enter(self, parameters: dict[str, Value]) -> "Frame":
        """The frame for a definition's text, which sees no parameters but its own."""
        changed = frozenset([*self.parameters, *parameters])
        return Frame(self, changed, self.bound, parameters, self.nudges)

    def home(self, names: frozenset[str]) -> "Frame":
        """The outermost frame in which these names have the values that they have here."""
        frame = self
        while frame.outer and frame.changed.isdisjoint(names):
            frame = frame.outer
        return frame


def nudged(numbers: Floats, value: Value, where: Sequence[int], amount: Number) -> Value:
    if not where:
        return numbers.add(value, amount)
    return {**value, where[0]: nudged(numbers, value[where[0]], where[1:], amount)}


class Evaluation:
    def __init__(self, names: Names, source: Source, numbers: Floats) -> None:
        self.names, self.source, self.numbers = names, source, numbers
        self.functions = functions_for(numbers)
        self.base = Frame()
        self.operators = {ast.Add: numbers.add, ast.Sub: numbers.subtract, ast.Pow: numbers.power}
        self.operators |= {ast.Mult: numbers.multiply, ast.Div: numbers.divide}

    def whole(self, tree: Tree, frame: Frame) -> Value:
        """One side of a relation, or the end of a range. Only these may be infinite."""
        match tree:
            case ast.Name("oo"):
                return math.inf
            case ast.UnaryOp(ast.USub(), ast.Name("oo")):
                return -math.inf
            case ast.Call(ast.Name("limit"), arguments):
                return self.limit(frame, *arguments)
        return self.value(tree, frame)

    def value(self, tree: Tree, frame: Frame) -> Value:
        n, kind = self.numbers, type(tree)  # quicker than `match`, and this is the inner loop
        n.operations += 1
        if kind is ast.Name:
            return self.lookup(tree.id, frame)
        if kind is ast.Subscript:
            return self.pick(self.value(tree.value, frame), self.indices(listed(tree.slice), frame))
        if kind is ast.BinOp:
            if type(tree.op) is ast.Pow and called(tree.left) == "norm":  # norm(v)**2 has no kink
                squared = self.functions.squared_length(self.value(tree.left.args[0], frame))
                return n.power(squared, n.divide(self.value(tree.right, frame), 2))
            a, b = self.value(tree.left, frame), self.value(tree.right, frame)
            if type(tree.op) is ast.MatMult:
                return self.functions.times(a, b)
            rule = self.operators[type(tree.op)]
            if type(a) is not dict and type(b) is not dict:
                return rule(a, b)
            n.spend(1)
            return each(rule, a, b)
        if kind is ast.Constant:
            return tree.value if type(tree.value) is int else n.real(tree.digits)
        if kind is ast.Call:
            n.spend(1)
            return self.call(tree, frame)
        if kind is ast.UnaryOp:
            sign = -1 if type(tree.op) is ast.USub else 1
            return each(n.multiply, sign, self.value(tree.operand, frame))
        if kind is ast.Attribute:
            return transpose(self.value(tree.value, frame))
        if kind is ast.List:
            return {i: self.value(row, frame) for i, row in enumerate(tree.elts, 1)}
        if kind is ast.IfExp:
            return self.choice(tree, frame)
        raise Unsure

    def choice(self, tree: Tree, frame: Frame) -> Value:
        ((a, relation, b),) = comparisons(tree.test)
        sign = self.numbers.sign(self.numbers.subtract(self.value(a, frame), self.value(b, frame)))
        return self.value(tree.body if sign in SIGNS[relation] else tree.orelse, frame)

    def indices(self, trees: Sequence[Tree], frame: Frame) -> list[int]:
        found = [self.value(tree, frame) for tree in trees]
        for index in found:
            if type(index) is not int:
                raise Unsure
        return found

    def pick(self, array: Value, where: Sequence[int]) -> Value:
        for index in where:
            if type(array) is not dict:
                raise Unsure  # an empty sum of arrays has lost its shape
            if index not in array:
                raise NoValue
            array = array[index]
        return array

    def span(self, size: Tree, frame: Frame) -> range:
        """What an index runs over, or 1 to a size."""
        is_letter = isinstance(size, ast.Name) and size.id in self.names.letters
        ends = self.names.entries[size.id].brackets if is_letter else (ast.Constant(1), size)
        low, high = self.indices(ends, frame)
        self.numbers.spend(max(1, high - low + 1))
        return range(low, high + 1)

    def table(self, shape: Sequence[Tree], rule: Callable[..., Value], *where: int) -> Value:
        if not shape:
            return rule(*where)
        return {i: self.table(shape[1:], rule, *where, i) for i in self.span(shape[0], self.base)}

    def lookup(self, name: str, frame: Frame) -> Value:
        if name in frame.parameters:
            return frame.parameters[name]
        if name in frame.bound:
            found = frame.bound[name]
        elif name == "pi":
            return +self.numbers.library.pi
        else:
            entry = self.names.entries[name]
            home = self.base if entry.body is None else frame.home(self.names.inside(name))
            if name not in home.known:
                is_declared = entry.body is None
                home.known[name] = (
                    self.source.value(name, self) if is_declared else self.defined(name, home)
                )
            found = home.known[name]
        for where, amount in frame.nudges.get(name, ()):
            found = nudged(self.numbers, found, where, amount)
        return found

    def defined(self, name: str, frame: Frame) -> Value:
        entry = self.names.entries[name]
        letters = [letter.id for letter in entry.brackets]
        if entry.is_function:
            return lambda *xs: self.value(entry.body, frame.enter(dict(zip(letters, xs))))
        inner = frame.enter({})
        return self.table(
            entry.brackets, lambda *at: self.value(entry.body, inner.bind(dict(zip(letters, at))))
        )

    def call(self, tree: Tree, frame: Frame) -> Value:
        name = called(tree)
        if name in ("Sum", "Product", "Integral"):
            home = frame.home(self.names.free(tree))
            if name == "Integral" and home.varied:
                return self.varied_integral(tree, home)
            if tree not in home.known:
                home.known[tree] = self.gather(name, tree.args[0], tree.args[1:], home)
            return home.known[tree]
        if name in ("diff", "grad", "hessian"):
            body, *letters = tree.args
            return self.derivative(body, letters * (2 if name == "hessian" else 1), frame)
        if name == "at":
            changes = [(change.left, change.comparators[0]) for change in tree.args[1:]]
            values = {head(old)[0]: self.replacement(old, new, frame) for old, new in changes}
            return self.value(tree.args[0], frame.bind(values))
        if name == "limit":
            found = self.limit(frame, *tree.args)
            if any(map(is_endless, parts(found))):
                raise NoValue
            return found
        if name == "variation":
            return self.variation(frame, *tree.args)
        if name:
            name, primes = unprimed(name)
            slots = [0] * primes
        else:  # partial(g, 1, 2)(u, v)
            name = tree.func.args[0].id
            slots = [slot - 1 for slot in self.indices(tree.func.args[1:], frame)]
        function = self.functions.named.get(name) or self.lookup(name, frame)
        return self.apply(function, [self.value(x, frame) for x in tree.args], slots)

    def apply(self, function: Any, inputs: list[Value], slots: Sequence[int]) -> Value:
        """A function's value, or its derivative in each of the slots."""
        if not slots:
            return function(*inputs)
        slot, *others = slots

        def moved(h: Number) -> Value:
            shifted = each(self.numbers.add, inputs[slot], h)
            return self.apply(function, [*inputs[:slot], shifted, *inputs[slot + 1 :]], others)

        return self.numbers.slope(moved)

    def replacement(self, old: Tree, new: Tree, frame: Frame) -> Value:
        """What `x = new`, `q[k] = new` or `f(u) = new` puts in the place of a name."""
        name, letters = head(old)

        def formula(*at: Value) -> Value:
            return self.value(new, frame.bind({a.id: x for a, x in zip(letters, at)}))

        if called(old):
            return partial(each, formula)
        entry = self.names.entries.get(name)
        if entry is None or name in self.names.letters:
            return formula()
        if entry.body is None:
            zeros = self.table(entry.brackets, lambda *at: 0)
        else:
            zeros = each(lambda _: 0, self.lookup(name, frame))
        return each(self.numbers.add, zeros, self.table(entry.brackets[: len(letters)], formula))

    def derivative(self, body: Tree, letters: Sequence[Tree], frame: Frame) -> Value:
        """With respect to an array, its axes come after the body's own."""
        if not letters:
            return self.value(body, frame)
        name, brackets = head(letters[-1])

        def moved(where: Sequence[int], h: Number) -> Value:
            self.numbers.spend(len(places))
            parameters, nudges = dict(frame.parameters), dict(frame.nudges)
            if name in parameters:
                parameters[name] = nudged(self.numbers, parameters[name], where, h)
            else:
                nudges[name] = (*nudges.get(name, ()), (where, h))
            inner = Frame(frame, frozenset([name]), frame.bound, parameters, nudges)
            return self.derivative(body, letters[:-1], inner)

        def shaped(*slopes: Number) -> Value:
            in_turn = iter(slopes)
            return each(lambda _: next(in_turn), part)

        part, start = self.value(letters[-1], frame), self.indices(brackets, frame)
        places = [(*start, *where) for where, _ in entries(part)]
        return each(shaped, *[self.numbers.slope(partial(moved, where)) for where in places])

    def gather(self, kind: str, body: Tree, ranges: Sequence[Tree], frame: Frame) -> Value:
        """A sum, product or integral. The first range is the outermost."""
        if not ranges:
            return self.value(body, frame)
        letter, ends = self.names.range_in(ranges[0])

        def term(x: Number) -> Value:
            return self.gather(kind, body, ranges[1:], frame.bind({letter: x}))

        if kind == "Integral":
            return self.integral(term, body, ends, frame)
        low, high = self.indices(ends, frame)
        if high < low - 1:
            raise NoValue
        self.numbers.spend(high - low + 1)
        rule, found = (self.numbers.add, 0) if kind == "Sum" else (self.numbers.multiply, 1)
        for i in range(low, high + 1):
            found = each(rule, found, term(i))
        return found

    def integral(self, term: Curve, body: Tree, ends: Sequence[Tree], frame: Frame) -> Value:
        self.require_moderate(body, *ends)
        return estimates.integral(self.numbers, term, *[self.whole(end, frame) for end in ends])

    def limit(self, frame: Frame, body: Tree, letter: Tree, to: Tree, side: Tree = None) -> Value:
        if not isinstance(self.numbers, Intervals):
            raise Unsure
        self.require_moderate(body, to)
        sides = (1, -1) if side is None else (1,) if side.value == "+" else (-1,)

        def curve(x: Number) -> Value:
            return self.value(body, frame.bind({letter.id: x}))

        return estimates.limit(self.numbers, curve, self.whole(to, frame), sides)

    def require_moderate(self, *trees: Tree) -> None:
        """A spike of width 1e-9, or a rise at x = 10**99, would slip between the points tried."""
        for node in (node for tree in trees for node in self.names.nodes(tree)):
            is_power = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow)
            is_number = isinstance(node, ast.Constant) and not isinstance(node.value, str)
            if is_number or (is_power and not self.names.free(node)):
                size = self.numbers.size(self.value(node, self.base))
                if size and not 1 / MODERATE <= size <= MODERATE:
                    raise Unsure

    def variation(self, frame: Frame, functional: Tree, where: Tree) -> Value:
        name, (place,) = head(where)
        point = self.value(place, frame)

        def moved(h: Number) -> Value:
            inner = frame.bind({name: None})  # so that it can be used only through an integral
            inner.varied = (name, point, h)
            return self.value(functional, inner)

        return self.numbers.slope(moved)

    def varied_integral(self, tree: Tree, frame: Any) -> Value:
        """By Euler and Lagrange, it grows by the amount times Σ (-d/dx)^k ∂body/∂f^(k)."""
        n, outer, (name, point, amount) = self.numbers, frame.outer, frame.varied
        body, over = tree.args
        letter, ends = self.names.range_in(over)
        low, high = (middle(self.whole(end, outer)) for end in ends)
        if not low < middle(point) < high:
            raise Unsure
        f = self.lookup(name, outer)

        def response(k: int, x: Number) -> Value:
            def bent(e: Number, u: Number) -> Number:
                if plain(u) != plain(x):
                    raise Unsure
                bump = n.divide(n.power(n.subtract(u, x), k), math.factorial(k))
                return n.add(f(u), n.multiply(e, bump))

            return n.slope(
                lambda e: self.value(body, outer.bind({letter: x, name: partial(bent, e)}))
            )

        growth = self.functions.total(
            n.multiply((-1) ** k, self.apply(partial(response, k), [point], [0] * k))
            for k in range(self.names.most_derivatives(body) + 1)
        )
        return n.add(self.value(tree, outer), n.multiply(amount, growth))
