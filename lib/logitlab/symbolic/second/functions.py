"""The language's built-in functions, written from their definitions."""

from collections.abc import Callable, Iterable
from functools import partial, reduce

from .arithmetic import Floats, Number, Unsure, Value, each, entries

MOST_ROWS = 6  # Laplace's expansion has rows! terms


def is_matrix(a: Value) -> bool:
    return type(a) is dict and any(type(row) is dict for row in a.values())


def transpose(a: Value) -> Value:
    """The array with its axes in the opposite order."""
    if not is_matrix(a):
        return a
    found: Value = {}
    for (first, *rest), x in entries(a):
        reduce(lambda row, n: row.setdefault(n, {}), reversed(rest), found)[first] = x
    return found


class Functions:
    def __init__(self, numbers: Floats) -> None:
        self.numbers = n = numbers
        entrywise: dict[str, Callable[..., Number]] = {
            "exp": n.exp,
            "log": n.log,
            "sin": n.sin,
            "cos": n.cos,
            "sqrt": lambda x: n.power(x, n.real(0.5)),
            "tanh": lambda x: n.add(n.multiply(2, self.sigma(n.multiply(2, x))), -1),
            "sigma": self.sigma,
            "logit": lambda p: n.subtract(n.log(p), n.log(n.subtract(1, p))),
            "softplus": lambda x: n.log(n.add(1, n.exp(x))),
            "abs": lambda x: n.multiply(n.sign(x), x),
            "relu": lambda x: x if n.sign(x) > 0 else 0,
            "max": partial(self.extreme, 1),
            "min": partial(self.extreme, -1),
            "delta": lambda a, b: int(n.sign(n.subtract(a, b)) == 0),
            "xlogy": lambda p, q: n.multiply(p, n.log(q)) if n.sign(p) else 0,
        }
        self.named: dict[str, Callable[..., Value]] = {
            **{name: partial(each, rule) for name, rule in entrywise.items()},
            "dot": self.times,
            "outer": lambda u, v: each(lambda x: self.scaled(x, v), u),
            "norm": lambda a: n.power(self.squared_length(a), n.real(0.5)),
            "lse": self.lse,
            "softmax": self.softmax,
            "eye": self.identity,
            "det": self.determinant,
            "inv": self.inverse,
        }

    def sigma(self, x: Number) -> Number:
        n = self.numbers
        return n.divide(1, n.add(1, n.exp(n.multiply(-1, x))))

    def extreme(self, sign: int, *xs: Number) -> Number:
        n = self.numbers
        return reduce(lambda a, b: b if n.sign(n.subtract(b, a)) == sign else a, xs)

    def total(self, terms: Iterable[Value]) -> Value:
        return reduce(partial(each, self.numbers.add), terms, 0)

    def squared_length(self, a: Value) -> Number:
        return self.total(self.numbers.power(x, 2) for _, x in entries(a))

    def scaled(self, x: Number, a: Value) -> Value:
        self.numbers.spend(1)
        return each(self.numbers.multiply, x, a)

    def identity(self, size: int) -> Value:
        self.numbers.spend(size**2)
        return {i: {j: int(i == j) for j in range(1, size + 1)} for i in range(1, size + 1)}

    def times(self, a: Value, b: Value) -> Value:
        if is_matrix(a):
            return {i: self.times(row, b) for i, row in a.items()}
        if type(a) is not dict or type(b) is not dict or a.keys() != b.keys():
            raise Unsure
        return self.total(self.scaled(a[i], b[i]) for i in a)

    def lse(self, z: Value) -> Value:
        if is_matrix(z):
            return {i: self.lse(row) for i, row in z.items()}
        return self.numbers.log(self.total(self.numbers.exp(x) for _, x in entries(z)))

    def softmax(self, z: Value) -> Value:
        if is_matrix(z):
            return {i: self.softmax(row) for i, row in z.items()}
        powers = each(self.numbers.exp, z)
        return each(self.numbers.divide, powers, self.total(x for _, x in entries(powers)))

    def cofactor(self, a: Value, row: int, column: int) -> Number:
        minor = {i: {j: x for j, x in a[i].items() if j != column} for i in a if i != row}
        sign = (-1) ** (list(a).index(row) + list(a[row]).index(column))
        return self.numbers.multiply(sign, self.determinant(minor))

    def determinant(self, a: Value) -> Number:
        if len(a) > MOST_ROWS:
            raise Unsure
        if not a:
            return 1
        top = min(a)
        terms = (self.numbers.multiply(x, self.cofactor(a, top, j)) for j, x in a[top].items())
        return self.total(terms)

    def inverse(self, a: Value) -> Value:
        adjugate = {i: {j: self.cofactor(a, j, i) for j in a} for i in a}
        return each(self.numbers.divide, adjugate, self.determinant(a))
