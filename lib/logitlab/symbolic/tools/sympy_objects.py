"""Between ordinary SymPy objects and the language of derivations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import sympy as sp
from sympy import Expr
from sympy.core.assumptions import assumptions
from sympy.core.function import AppliedUndef

from ..errors import DerivationError
from ..language import terms
from ..language.syntax import LONGEST
from ..language.tensors import Tensor

CALLS = {sp.exp: "exp", sp.log: "log", sp.sin: "sin", sp.cos: "cos", sp.tanh: "tanh"}
CALLS |= {sp.Abs: "abs", sp.Max: "max", sp.Min: "min", sp.KroneckerDelta: "delta"}
BINDERS = {sp.Sum: "Sum", sp.Product: "Product", sp.Integral: "Integral"}
REWRITTEN = {sp.tan: "sin({0})/cos({0})", sp.sinh: "(exp({0}) - exp(-{0}))/2"}
REWRITTEN[sp.cosh] = "(exp({0}) + exp(-{0}))/2"
REWRITTEN[sp.sign] = "1 if {0} > 0 else -1 if {0} < 0 else 0"
SIGNS = {"positive": "> 0", "nonnegative": ">= 0", "negative": "< 0", "nonpositive": "<= 0"}
SIGNS |= {"nonzero": "!= 0"}
PLAIN = {terms.Total: sp.Sum, terms.Product: sp.Product, terms.Integral: sp.Integral}
PLAIN |= {terms.Magnitude: sp.Abs, terms.Maximum: sp.Max, terms.Delta: sp.KroneckerDelta}


def to_sympy(value: Tensor) -> Any:
    """An array of fixed shape becomes a Matrix, and any other its general entry."""
    listed = [terms.values_of(axis) for axis in value.axes]
    if listed and len(listed) < 3 and None not in listed:
        rows = (to_sympy(value.at([n])) for n in listed[0] or ())
        return sp.Matrix([row.T if isinstance(row, sp.Matrix) else [row] for row in rows])
    # An axis must not take the name of a letter, nor of another axis.
    entry = value.at([terms.variable(a.low, a.high, whole=True) for a in value.axes]).entry
    taken = {x.label if isinstance(x, terms.Variable) else x.name for x in entry.atoms(sp.Symbol)}
    spare = (name for n in count(1) if (name := f"i{n}") not in taken)
    return _plain(entry, defaultdict(spare.__next__))


def _plain(term: Expr, names: dict[Expr, str]) -> Expr:
    if isinstance(term, terms.Variable):
        whole = {"integer": True} if term.is_integer else {"real": True}
        return sp.Symbol(term.label or names[term], **whole)
    if term.is_Symbol:
        sign = "positive" if isinstance(term, terms.Positive) else "nonnegative"
        signed = {sign: True} if isinstance(term, terms.NotNegative) else {}
        return sp.Symbol(term.name.rstrip("_"), **term.assumptions0, **signed)
    if isinstance(term, terms.Binder):
        letters, body = term.opened()
        ranges = [[_plain(x, names) for x in (v, v.low, v.high)] for v in letters]
        if term.func in PLAIN:
            return PLAIN[term.func](_plain(body, names), *ranges)
        return sp.Limit(_plain(body, names), ranges[0][0], sp.oo)
    args = [_plain(arg, names) for arg in term.args]
    if isinstance(term, terms.Entry):
        return sp.IndexedBase(args[0])[args[1:]]
    if isinstance(term, terms.Apply):
        slots = [x if x.is_Symbol and args[2:].count(x) == 1 else sp.Dummy() for x in args[2:]]
        found = sp.Function(args[0].name, real=True)(*slots).diff(*zip(slots, args[1]))
        return found.subs(dict(zip(slots, args[2:])), simultaneous=True)
    if isinstance(term, terms.Cases):
        return sp.Piecewise((args[1], args[0] < 0), (args[3], args[0] > 0), (args[2], True))
    return PLAIN.get(term.func, term.func)(*args) if args else term


def namesakes(things: Iterable[Any]) -> str:
    """An objection to two symbols that print alike, though SymPy takes them to be unrelated."""
    kept = [(type(x), str(x)) for x in set(things) if not isinstance(x, sp.Dummy)]
    twice = sorted(name for (_, name), times in Counter(kept).items() if times > 1)
    return f"two symbols are called {twice[0]}, with different assumptions" if twice else ""


def _parameters(inputs: Sequence[Expr]) -> str:
    return f"({', '.join('u' * (n + 1) for n in range(len(inputs)))})"


class Transcript:
    """Writes SymPy objects as text, and gathers the scope that the text needs."""

    def __init__(self) -> None:
        self.names: dict[Any, str] = {}
        self.declare: dict[str, str] = {}
        self.given: list[str] = []
        self.unread: list[Any] = []  # those with an assumption, such as even, that is left out

    def _name(self, thing: Any, model: Expr, form: str = "") -> str:
        if thing not in self.names:
            if model.is_real is False or model.is_commutative is False:
                raise DerivationError(f"{thing} is not real")
            if clash := namesakes([*self.names, thing]):
                raise Unreadable(clash)
            name = self.names[thing] = f"s{len(self.names)}"
            kinds = ("integer", "positive", "nonnegative")
            kind = next((k for k in kinds if getattr(model, f"is_{k}")), "real")
            self.declare[name + form] = kind
            sign = next((word for word in SIGNS if getattr(model, f"is_{word}") and not form), kind)
            if sign != kind:
                self.given.append(f"{name} {SIGNS[sign]}")
            kept = assumptions(sp.Dummy(**{kind: True, sign: True}))
            self.unread += [] if assumptions(model).items() <= kept.items() else [thing]
        return self.names[thing]

    def __call__(self, thing: Any) -> str:
        term = sp.sympify(thing, strict=True) if not isinstance(thing, sp.MatrixBase) else thing
        if isinstance(term, sp.MatrixBase):
            return "[" + ", ".join(f"[{', '.join(map(self, row))}]" for row in term.tolist()) + "]"
        if term.is_Float:
            is_double = term._prec <= 53 and 1e-300 < abs(term) < 1e300
            term = sp.Rational(repr(float(term)) if is_double else str(term))
        if term.is_Rational or term in (sp.pi, sp.oo, -sp.oo):
            return f"({term})"
        if term is sp.E:
            return "exp(1)"
        if isinstance(term, sp.Indexed):  # an array has whatever entries are asked of it
            return self._applied(term.base, term, term.indices)
        if term.is_Symbol:
            return self._name(term, term)
        if term.is_Relational:
            return self.relation(term.lhs, term.rel_op, term.rhs)
        if len(text := self._compound(term)) > LONGEST:
            raise Unreadable(f"written out, an expression may have at most {LONGEST:,} characters")
        return f"({text})"

    def relation(self, lhs: Any, sign: str, rhs: Any) -> str:
        if any(isinstance(side, sp.Rel) for side in (lhs, rhs)):  # the text would be one chain
            raise Unreadable("a relation between two relations cannot be used")
        left, right = self(lhs), self(rhs)
        if ("[" in left) != ("[" in right) and "(0)" not in (left, right):
            raise Unreadable("a matrix can be compared only with another matrix, or with 0")
        return f"{left} {sign} {right}"

    def _applied(self, function: Any, value: Expr, inputs: Sequence[Expr]) -> str:
        return f"{self._name(function, value, _parameters(inputs))}({', '.join(map(self, inputs))})"

    def _by_entry(self, term: sp.Derivative) -> str:
        """∂/∂z[k] as the slope in a nudge to that one entry; SymPy's own rule captures k."""
        *others, entry = term.variables
        inner = sp.Derivative(term.expr, *others) if others else term.expr
        slopes = sp.Tuple(*inner.atoms(sp.Derivative))
        if not isinstance(entry, sp.Indexed) or slopes.has(entry.base):
            raise Unreadable(f"{term} needs a `Scope`, where arrays have shapes")
        nudge, at = sp.Dummy(real=True), [sp.Dummy(real=True) for _ in entry.indices]
        entries = (e for e in inner.atoms(sp.Indexed) if e.base == entry.base)
        moved = {e: e + nudge * sp.Mul(*map(sp.KroneckerDelta, e.indices, at)) for e in entries}
        slope = sp.Derivative(inner.xreplace(moved), nudge)
        text = self(sp.Subs(slope, (nudge, *at), (0, *entry.indices)))
        form = _parameters(entry.indices)
        key = self._name(entry.base, entry, form) + form
        return f"at({text}, {key} = {key})"  # so that what is tied to the array is seen to be

    def _compound(self, term: Expr) -> str:
        parts = map(sp.preorder_traversal, term.args)
        matrices = sum(any(isinstance(x, sp.MatrixBase) for x in part) for part in parts)
        if (term.is_Mul and matrices > 1) or (
            (term.is_Pow or term.func is sp.Product) and matrices
        ):
            raise Unreadable("a product of matrices must be worked out first, with `.doit()`")
        if (term.is_Add or term.is_Piecewise) and 0 < matrices < len(term.args):
            raise Unreadable("a number cannot be added to a matrix, or stand in for one")
        if term.is_Add or term.is_Mul or term.is_Pow:
            sign = " + " if term.is_Add else " * " if term.is_Mul else "**"
            return sign.join(map(self, term.args))
        if term.func is sp.KroneckerDelta and term.delta_range:
            raise Unreadable(f"{term} has a range, outside which it is 0")
        if term.func in CALLS:
            return f"{CALLS[term.func]}({', '.join(map(self, term.args))})"
        if term.func in REWRITTEN:
            return REWRITTEN[term.func].format(self(term.args[0]))
        if isinstance(term, AppliedUndef):
            return self._applied(term.func, term, term.args)
        if term.func in BINDERS and all(len(limit) == 3 for limit in term.limits):
            text = self(term.function)
            for letter, low, high in term.limits:
                text = f"{BINDERS[term.func]}({text}, ({self(letter)}, {self(low)}, {self(high)}))"
            return text
        if isinstance(term, sp.Derivative):
            if not all(n.is_Integer for _, n in term.variable_count):
                raise Unreadable(f"{term} is a derivative whose order is not a number")
            if not all(x.is_Symbol for x in term.variables):
                return self._by_entry(term)
            return f"diff({self(term.expr)}, {', '.join(map(self, term.variables))})"
        if isinstance(term, sp.Subs):  # SymPy makes the changes one after another
            if not all(x.is_Symbol for x in term.variables):  # `at` replaces a whole function
                raise Unreadable(f"{term} replaces more than a symbol; use `.doit()` first")
            changes = (f", {self(x)} = {self(y)})" for x, y in zip(term.variables, term.point))
            return "at(" * len(term.point) + self(term.expr) + "".join(changes)
        if isinstance(term, sp.Limit):
            side = "" if str(term.args[3]) == "+-" else f', "{term.args[3]}"'
            return f"limit({', '.join(map(self, term.args[:3]))}{side})"
        if isinstance(term, sp.Piecewise):
            *cases, (last, rest) = term.args
            if rest is sp.true and all(test.is_Relational for _, test in cases):
                return "".join(f"{self(v)} if {self(test)} else " for v, test in cases) + self(last)
        raise Unreadable(f"{term} is of a kind that the checker does not know")


class Unreadable(Exception):
    """A SymPy object has no counterpart in the language."""
