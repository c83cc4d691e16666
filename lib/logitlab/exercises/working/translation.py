"""Turn a typed expression into the checker's language.

People leave out what the page makes plain: the ends of a sum, whether a product is of numbers or
of arrays, what a prime differentiates by. The shapes of the names settle these.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..typed.notation import (
    FUNCTIONS,
    Tree,
    head_of,
    is_numeral,
    parts,
    say,
    substituted,
    ungrouped,
    variable_tex,
    vocabulary,
)
from ..typed.reading import read
from ..typed.typesetting import tex
from ..verdict import Unreadable, listed
from .ambiguity import derivative_takes_a_coefficient, limit_stops_short, looks_like_a_call
from .names import Names, Range, Shape

CHECKER_FUNCTIONS = "exp log sqrt sin cos tanh max min sigma logit softplus relu".split()  # noqa: SIM905
BINDERS = {"sum": "Sum", "product": "Product"}
TWO_LENGTHS = "Lists of two lengths need two letters, or a stated range, in place of"


class Term(NamedTuple):
    text: str  # in brackets, unless it is a name or a call
    shape: Shape = ()
    is_row: bool = False  # a vector lying down, as vᵀ is


class Translation:
    def __init__(self, names: Names, bound: frozenset[str] = frozenset()) -> None:
        self.names, self.bound = names, bound

    def __call__(self, tree: Tree) -> Term:
        if isinstance(tree, str):
            return (
                Term(tree.lstrip("0") or "0" if tree.isdigit() else tree)
                if is_numeral(tree)
                else self._name(tree)
            )
        match tree:
            case ["group", inner]:
                return self(inner)
            case ["e"]:
                return Term("exp(1)")
            case ["pi"]:
                return Term("pi")
            case ["infinity"]:
                return Term("oo")
            case ["neg", inner]:
                term = self(inner)
                return term._replace(text=f"(-{term.text})")
            case ["+" | "-" | "/" as sign, left, right]:
                if limit_stops_short(left, right, self.names):
                    raise _unreadable("Put brackets round all that the limit is taken of in", tree)
                a, b = self(left), self(right)
                if len(a.shape) == len(b.shape) == 1 and a.is_row != b.is_row:
                    raise _unreadable("A row and a column do not go together in", tree)
                if sign == "/" and b.shape:
                    raise _unreadable("One cannot divide by a vector or matrix such as", right)
                return (a if a.shape else b)._replace(text=f"({a.text} {sign} {b.text})")
            case ["@", "f" | "g" as name, ["group", _]] if self._is_undescribed(name):
                raise Unreadable(f"Say first that `` {name} is a function ``, or what it is.")
            case ["@", left, right] if looks_like_a_call(left, right, self.names):
                raise _unreadable(
                    "Put `` * `` in a product, or define a function, as in `` y(x) = x^2 ``:", tree
                )
            case ["*" | "·" | "@" as sign, left, right]:
                return self._times(sign, left, right)
            case ["^", ["diff" | "integral", *_], _]:
                raise Unreadable(
                    "Put brackets round what is raised: `` (dy/dx)^2 ``. Or write `` d^2y/dx^2 ``."
                )
            case ["^", base, exponent]:
                return self._power(base, exponent)
            case ["prime", inner] if not self._is_undescribed(str(inner)) and self(inner).shape:
                if self.names.numbers_in(self(inner).text):
                    raise _unreadable("Write `` ^T `` or `` d/dt `` for the prime in", tree)
                return self._transpose(inner)  # as in X'X
            case ["transpose", inner]:
                return self._transpose(inner)
            case ["abs", inner]:
                if head_of(inner) == "abs":  # ||v||
                    return self._call("norm", [self(inner[1])])
                term = self(inner)
                return Term(f"{'norm' if term.shape else 'abs'}({term.text})")
            case ["index", base, *indices]:
                return self._entry(base, indices)
            case ["delta", first, second]:
                return self._delta(first, second)
            case ["sum" | "product" as kind, body, list(span)]:
                return self._sum(BINDERS[kind], body, span)
            case ["call", callee, *arguments]:
                return self._call(callee, [self(one) for one in arguments])
            case [str(name), *arguments] if name in FUNCTIONS:
                return self._function(name, arguments)
        return self._calculus(tree)

    def within(self, *letters: str) -> "Translation":
        return Translation(self.names, self.bound | set(letters))

    # Names and their entries

    def _name(self, name: str) -> Term:
        if name in self.bound or name in self.names.ranges:
            return Term(name)
        if name not in self.names and self.names.open_ended:
            self.names.declare(name)
        if name not in self.names.shapes:
            known = map(variable_tex, [*self.names.shapes, *sorted(self.names.functions)])
            raise Unreadable(
                f"${variable_tex(name)}$ has no meaning here. The names are {listed(known, 'and')}."
                " Bring in one of your own with `` let ``, and put any words after `` # ``."
            )
        return Term(name, self.names.shapes[name])

    def _entry(self, base: Tree, indices: list[Tree]) -> Term:
        if is_numeral(base):
            raise _unreadable("A number takes no subscript, unlike in", ["index", base, *indices])
        if isinstance(base, str) and not self.names.shapes.get(base):
            if all(map(is_numeral, indices)):
                if 1 < len(indices) < len("".join(map(str, indices))):  # x_{1,12} is no x_{11,2}
                    raise _unreadable("Say first that this is a matrix:", base)
                return self._name(f"{base}_{''.join(map(str, indices))}")
            if base not in self.names and self.names.open_ended:
                self.declare_array(base, indices)
        array = self(base)
        if len(array.shape) == 2 and head_of(base) and re.fullmatch("[0-9]{2}", str(indices[0])):
            indices = [*str(indices[0]), *indices[1:]]  # (A B)_12
        if len(indices) > len(array.shape):
            raise _unreadable("There are too many subscripts in", ["index", base, *indices])
        for index, ends in zip(indices, array.shape):
            if self._is_new(index):
                self.names.add_index(str(index), ends)
            is_guessed = str(index) in self.names.guessed_ranges - self.bound
            if is_guessed and self.names.ranges[str(index)] != ends:
                raise _unreadable(TWO_LENGTHS, index)
        where = ", ".join(self(index).text for index in indices)
        return Term(f"{array.text}[{where}]", array.shape[len(indices) :])

    def declare_array(self, name: str, indices: Sequence[Tree], kind: str = "real") -> None:
        """Declare an array whose axes run as these letters do."""
        letters = [index for index in indices if isinstance(index, str) and index.isalpha()]
        if len(letters) < len(indices):
            raise _unreadable("Say first how long this is, or use it with a plain index:", name)
        for letter in letters:
            self.names.add_index(letter, self.usual_range(letter), is_summed=letter in self.bound)
        self.names.declare(f"{name}[{', '.join(letters)}]", kind)

    def _delta(self, first: Tree, second: Tree) -> Term:
        for index, other in ((first, second), (second, first)):
            if self._is_new(index):
                known = self.names.ranges.get(str(other))
                self.names.add_index(str(index), known or self.usual_range(str(index)))
        return Term(f"delta({self(first).text}, {self(second).text})")

    def _is_undescribed(self, name: str) -> bool:
        return self.names.open_ended and name not in self.names and name not in self.bound

    def _is_new(self, index: Tree) -> bool:
        is_letter = isinstance(index, str) and not is_numeral(index)
        return is_letter and index not in self.bound and str(index) not in self.names

    def usual_range(self, letter: str) -> Range:
        """Return an index's own range; for a new k on the reader's own page, 1 to K."""
        if letter in self.names.ranges:
            return self.names.ranges[letter]
        size = letter.upper()
        is_free = size != letter and (size not in self.names or self.names.is_size(size))
        if not (self.names.open_ended and is_free):
            raise _unreadable("Say from where to where this index runs:", letter)
        return "1", size

    # Sums

    def _sum(self, kind: str, body: Tree, span: list[Tree]) -> Term:
        how, *given = span
        letter = str(given[0]) if given else self._only_index(body)
        if letter in self.names and letter not in self.names.ranges or not letter.isalpha():
            raise _unreadable("A sum needs a letter of its own, which this is not:", letter)
        if len(given) == 3:
            if self.names.open_ended and self._is_new(given[2]):
                self.names.declare(str(given[2]), "size")
            ends = self(given[1]).text, self(given[2]).text
        else:
            ends = self.range_in(letter, body)
        if letter not in self.names and (
            len(given) < 3 or ends[0] == "1" and self.names.is_size(ends[1])
        ):
            self.names.add_index(letter, ends, is_summed=True)
        term = self.within(letter)(body)
        if kind == "Product" and term.shape:
            raise Unreadable("A product sign is for numbers, not for vectors or matrices.")
        text = term.text
        if how == "except":
            same = f"delta({letter}, {self(given[1]).text})"
            text = f"(1 - {same}) * {text}" if kind == "Sum" else f"(1 - {same}) * {text} + {same}"
        over = letter if self.names.ranges.get(letter) == ends else f"({letter}, {', '.join(ends)})"
        return term._replace(text=f"{kind}({text}, {over})")

    def range_in(self, letter: str, body: Tree) -> Range:
        """Return the range that the reader has stated for a letter, or that of what it indexes."""
        if letter in self.names.given_ranges:
            return self.names.ranges[letter]
        axes = set(self._axes_of(letter, body))
        if len(axes) > 1:
            raise _unreadable(TWO_LENGTHS, letter)
        return axes.pop() if axes else self.usual_range(letter)

    def _axes_of(self, letter: str, body: Tree) -> Iterator[Range]:
        """Yield the range of each axis along which the letter runs in the body."""
        for part in parts(body):
            if head_of(part) == "index" and isinstance(part[1], str):
                axes = zip(part[2:], self.names.shapes.get(part[1], ()))
                yield from (ends for index, ends in axes if index == letter)

    def _only_index(self, body: Tree) -> str:
        """Return the letter of a sum that names none."""
        indices = {str(i) for part in parts(body) if head_of(part) == "index" for i in part[2:]}
        inner = {str(part[1]) for part in parts(body) if head_of(part) == "range" and part[1:]}
        letters = {index for index in indices - inner - self.bound if index.isalpha()}
        letters = letters - self.names.free_indices or letters
        if len(letters) != 1:
            raise Unreadable("Say which index the sum runs over, as in `` sum_k ``.")
        return letters.pop()

    # Products, functions and powers

    def _times(self, sign: str, left: Tree, right: Tree) -> Term:
        a, b, tree = self(left), self(right), [sign, left, right]
        if derivative_takes_a_coefficient(left, self.names):
            raise _unreadable("Put one bracket round all that is differentiated in", tree)
        if b.is_row and (len(a.shape) > 1 or a.is_row and sign != "·"):
            raise _unreadable("Only a column can be multiplied by a row, unlike in", tree)
        if sign == "*" and len(a.shape) == len(b.shape) == 1 and not (a.is_row or b.is_row):
            raise Unreadable("Multiply two vectors as `` u·v `` or `` u^T v ``, or their entries.")
        if sign == "·" and head_of(left) in ("@", "/") and a.text.lstrip("(").startswith("dot("):
            raise _unreadable("Put brackets round the two vectors that are multiplied in", tree)
        return _product(a, b)

    def _transpose(self, inner: Tree) -> Term:
        term = self(inner)
        if term.shape:
            is_row = len(term.shape) == 1 and not term.is_row
            return Term(f"{term.text}.T", term.shape[::-1], is_row)
        if "dot(" not in term.text:
            raise _unreadable(
                "Only what is known to be a vector or matrix can be transposed, unlike in",
                ["transpose", inner],
            )
        return term

    def _power(self, base: Tree, exponent: Tree) -> Term:
        power = self(exponent)
        if ungrouped(base) == ["e"]:
            return _entrywise(f"exp({power.text})", [power])
        term = self(base)
        if len(term.shape) == 2 and power.text == "(-1)":
            return Term(f"inv({term.text})", term.shape)
        is_entry = head_of(base) == "index" and len(self.names.shapes.get(str(base[1]), ())) == 2
        if is_entry and power.text == "(-1)":
            raise Unreadable("Write `` (A^-1)_ij `` or `` 1/A_ij ``, whichever is meant.")
        if term.shape or power.shape:
            raise _unreadable(
                "Write out as a product, or with `` ||v||^2 ``:", ["^", base, exponent]
            )
        return Term(f"({term.text}**{power.text})")

    def _function(self, name: str, arguments: list[Tree]) -> Term:
        if name in CHECKER_FUNCTIONS:
            terms = [self(one) for one in arguments]
            return _entrywise(f"{name}({', '.join(term.text for term in terms)})", terms)
        if name == "lse":
            return self._call(name, [self(one) for one in arguments])
        if name == "cases":
            test, then, otherwise = terms = [self(one) for one in arguments]
            return _entrywise(f"({then.text} if {test.text} > 0 else {otherwise.text})", terms)
        values = dict(zip("xy", arguments))
        return self(substituted(read(FUNCTIONS[name]["is"], vocabulary("xy")), values))

    def _call(self, callee: Tree, arguments: list[Term]) -> Term:
        primes = ""
        while head_of(callee) == "prime":
            callee, primes = callee[1], primes + "'"
        name = callee if isinstance(callee, str) else callee[0]
        if name not in (*CHECKER_FUNCTIONS, *self.names.functions) and primes:
            raise Unreadable(say("derivative"))
        text = f"{name}{primes}({', '.join(argument.text for argument in arguments)})"
        if name == "lse" and len(arguments) > 1:
            total = " + ".join(f"exp({one.text})" for one in arguments)
            return _entrywise(f"log({total})", arguments)
        own = self.names.functions if self.names.open_ended else self.names.of_numbers
        if name in own and any(one.shape for one in arguments):
            raise _unreadable("This is a function for numbers, not for vectors or matrices:", name)
        first, last = arguments[0].shape, arguments[-1].shape
        if name == "norm" and not first:
            raise Unreadable("Say first what is a vector. A number takes single bars: `` |x| ``.")
        shapes = {
            "inv": first,
            "outer": first + last,
            "lse": first[:-1],
            "dot": (),
            "norm": (),
            "det": (),
        }
        if name in shapes or name in self.names.definitions:
            return Term(text, shapes.get(name, ()))
        return _entrywise(text, arguments)

    # Derivatives, integrals and limits

    def _calculus(self, tree: Tree) -> Term:
        match tree:
            case ["diff" | "nabla" | "prime", body, *wrt] if self._stands_still(body, wrt):
                raise _unreadable("Define this first, or its derivative could only be 0:", body)
            case ["diff" | "nabla", body, *wrt] if wrt:
                term, variables = self(body), [self(one) for one in wrt]
                shape = term.shape + tuple(axis for one in variables for axis in one.shape)
                inside = ", ".join(one.text for one in (term, *variables))
                return Term(f"diff({inside})", shape, term.is_row and len(shape) == 1)
            case ["nabla" | "prime" as kind, body]:
                return self(["diff", body, self._only_variable(body, axes=int(kind == "nabla"))])
            case ["integral", body, [_, str(letter), *ends]]:
                if not ends and letter not in self.names.setting["variables"]:
                    raise Unreadable(
                        "Only an integral with two ends is checked: `` int_0^1 x dx ``. To check "
                        "an antiderivative, differentiate it."
                    )
                over = ", ".join([letter, *(self(end).text for end in ends)])
                term = self.within(letter)(body)
                return term._replace(text=f"Integral({term.text}, ({over}))")
            case ["limit", body, str(letter), point, *side]:
                approach = ", ".join([letter, self(point).text, *(repr(sign) for [sign] in side)])
                term = self.within(letter)(body)
                return term._replace(text=f"limit({term.text}, {approach})")
        raise _unreadable("This cannot be checked:", tree)

    def _stands_still(self, body: Tree, wrt: list[Tree]) -> bool:
        """True for the y of dy/dx or y', where nothing says how y depends on anything."""
        names, is_lone = self.names, head_of(ungrouped(body)) in ("", "index")
        if not (names.open_ended and (wrt or is_lone)):
            return False
        text, *moved = (self(one).text for one in (body, *wrt))
        varying = {*names.definitions, *(one.partition("[")[0] for one in moved)}
        is_constant = not any(names.numbers_in(text, axes) for axes in range(3))
        return not is_constant and varying.isdisjoint(re.findall(r"\w+", text))

    def _only_variable(self, body: Tree, axes: int) -> str:
        """Return what a prime or a bare ∇ differentiates by."""
        names = self.names
        candidates = names.numbers_in(self(body).text, axes)
        # In an exercise the task settles it: where that asks for dp/dx, b' is not db/db.
        rivals = [] if names.open_ended else names.numbers_in(" ".join(names.shapes), axes)
        if names.differentiated_by or len(rivals) > 1:
            candidates = [name for name in candidates if name == names.differentiated_by]
        if names.open_ended and len(candidates) == 1 and not axes:  # u' + v' has one variable
            names.primed_by = names.primed_by or candidates[0]
            candidates = [name for name in candidates if name == names.primed_by]
        if len(candidates) != 1:
            raise Unreadable("Say what to differentiate by, as in `` dy/dx `` or `` ∇_θ L ``.")
        return candidates[0]


def _entrywise(text: str, arguments: list[Term]) -> Term:
    """Return a function of numbers or vectors. Of a matrix it could mean something else."""
    largest = max(arguments, key=lambda term: len(term.shape))
    if len(largest.shape) > 1:
        raise Unreadable("Apply a function to an entry of a matrix, as in `` exp(A_ij) ``.")
    return largest._replace(text=text)


def _product(a: Term, b: Term) -> Term:
    if not a.shape or not b.shape:
        return (a if a.shape else b)._replace(text=f"({a.text} * {b.text})")
    if len(a.shape) == len(b.shape) == 1:
        if b.is_row and not a.is_row:
            return Term(f"outer({a.text}, {b.text})", a.shape + b.shape)
        return Term(f"dot({a.text}, {b.text})")
    return Term(f"({a.text} @ {b.text})", a.shape[:-1] + b.shape[1:], len(a.shape) == 1)


def _unreadable(reason: str, tree: Tree) -> Unreadable:
    return Unreadable(f"{reason} ${tex(tree)}$.")
