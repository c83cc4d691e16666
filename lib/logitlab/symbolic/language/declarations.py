"""The names that a derivation may use: declared, defined or built in."""

import ast
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

from ..errors import DerivationError
from .syntax import (
    BINDERS,
    Tree,
    assignment,
    called,
    head,
    items,
    moved_by,
    name_in,
    names_in,
    parse,
    primed,
)

ENTRYWISE = "exp log sqrt sin cos tanh abs max min sigma logit softplus relu delta xlogy".split()  # noqa: SIM905
BUILT_IN = frozenset(
    [*ENTRYWISE, *BINDERS, "pi", "oo", "O", "at", "limit", "finite", "invertible"]
    + ["diff", "grad", "hessian", "partial", "variation"]
    + ["dot", "outer", "norm", "softmax", "lse", "inv", "det", "eye"]
)
MOST_NAMES = 500
MOST_CHARACTERS = 20_000  # in a scope, and again in the lines of one call with all their supports
PARTS = ("declare", "indices", "variables", "define", "tex")


@dataclass(frozen=True)
class Name:
    """kind: real, positive, nonnegative, binary, integer, size, index, variable or defined."""

    kind: str
    form: str = ""
    arguments: tuple[Tree, ...] = ()  # a shape, parameters, or the two ends of a range
    body: Tree | None = None
    closed: bool = False
    key: str = ""

    @property
    def is_letter(self) -> bool:
        return self.kind in ("index", "variable")


def declarations(text: str) -> list[str]:
    """Split "b x[N, D] f(u)" at the spaces and commas that are outside brackets."""
    pattern = r"[^\s,\[\]()]+(?:\[[^\]]*\]|\([^)]*\))?"
    if re.sub(pattern, "", text).strip(" ,\n"):
        raise DerivationError(f"cannot read the declarations `{text}`")
    return re.findall(pattern, text)


class Declarations:
    """Reads a scope's plain data: {"declare": {"x[N]": "real"}, "indices": {"i": "N"}, ...}."""

    def __init__(self, data: Mapping[str, Mapping[str, str]]) -> None:
        texts = [key + text for part in data.values() for key, text in part.items()]
        if len(texts) > MOST_NAMES or sum(map(len, texts)) > MOST_CHARACTERS:
            raise DerivationError(
                f"a scope may have at most {MOST_NAMES} entries, of {MOST_CHARACTERS:,} characters"
            )
        self.data = data
        self.names: dict[str, Name] = {}
        self.tex = {name_in(parse(name)): tex for name, tex in data.get("tex", {}).items()}
        for key, kind in data.get("declare", {}).items():
            name, form, arguments = head(parse(key))
            self._add(name, Name(kind, form, tuple(arguments), key=key))
        for part, kind in (("indices", "index"), ("variables", "variable")):
            for key, text in data.get(part, {}).items():
                tree = parse(text)
                ends = tree.elts if isinstance(tree, (ast.Tuple, ast.List)) else [parse("1"), tree]
                if len(ends) != 2 or kind == "variable" and ends[1] is tree:
                    raise DerivationError(f"the range of {key} needs two ends, not `{text}`")
                closed = kind == "index" or isinstance(tree, ast.List)
                self._add(name_in(parse(key)), Name(kind, "", tuple(ends), None, closed, key))
        for key, text in data.get("define", {}).items():
            name, form, arguments = head(parse(key))
            self._add(name, Name("defined", form, tuple(arguments), parse(text), key=key))
        self.sizes = self._find_sizes()
        self._free: dict[str, set[str] | None] = {}
        for name in self.names:
            self._free_in_name(name)
        self.dimensions = self._find_dimensions()
        for entry in self.names.values():
            if entry.body is not None:
                self.refuse_capture(entry.key, entry.arguments, entry.body)
        if clash := sorted(BUILT_IN & set(self.tex)):
            raise DerivationError(f"{clash[0]} is built in, and its notation cannot be changed")

    def _add(self, name: str, meaning: Name) -> None:
        if name in BUILT_IN or not re.fullmatch(r"[^\W\d_](?!.*__)\w*", name):
            raise DerivationError(f"{name} is reserved; choose another name and give it a `tex`")
        if name in self.names:
            raise DerivationError(f"{name} already has a meaning; a definition needs a fresh name")
        self.names[name] = meaning

    def _find_sizes(self) -> set[str]:
        shaped = [
            entry
            for entry in self.names.values()
            if entry.kind == "index" or entry.form == "[]" and entry.kind != "defined"
        ]
        nodes = (node for entry in shaped for end in entry.arguments for node in ast.walk(end))
        for name in [node.id for node in nodes if isinstance(node, ast.Name)]:
            if name not in self.names:
                self._add(name, Name("size"))
        return {name for name, entry in self.names.items() if entry.kind == "size"}

    def _find_dimensions(self) -> set[str]:
        """The names that give shapes and ranges of indices. They keep one value throughout."""
        found = set(self.sizes)
        for name, entry in self.names.items():
            if entry.form == "()":
                continue
            ends = set().union(*map(self._extent if entry.form else self.free, entry.arguments))
            if letters := sorted(n for n in ends if n in self.names and self[n].is_letter):
                raise DerivationError(
                    f"the range or shape of {name} depends on {letters[0]}, which has no one "
                    "value. Write such a range in its place, as in `Sum(a[j], (j, 1, i))`"
                )
            if entry.kind != "variable":
                found |= ends
        return found

    def refuse_capture(self, what: str, parameters: Iterable[Tree], body: Tree) -> None:
        """With g(u) = a u, h(a) = g(1) has two readings: g's a is the parameter, or it is not."""
        own = set(map(name_in, parameters))
        for name in sorted(names_in(body) & self.names.keys() - own):
            brings_names = self[name].body or self[name].is_letter and name in self.free(body)
            if brings_names and (captured := sorted(own & self._free_in_name(name))):
                raise DerivationError(
                    f"the parameter {captured[0]} of `{what}` is also a name in the definition of "
                    f"{name}, so it could be read in two ways. Rename it, or pass it to {name}"
                )

    def __getitem__(self, name: str) -> Name:
        if name not in self.names:
            raise DerivationError(f"{name.rstrip('_')} is not declared in this scope")
        return self.names[name]

    def _free_in_name(self, name: str) -> set[str]:
        """A name, with those that its shape, range or definition brings in."""
        if name not in self.names:
            return set() if name in BUILT_IN else {name}
        if name not in self._free:
            self._free[name] = None
            entry, found = self.names[name], {name}
            if entry.body is not None or entry.form == "()":
                parameters = {name_in(argument) for argument in entry.arguments}
                if len(parameters) < len(entry.arguments):
                    raise DerivationError(f"{entry.key} repeats a parameter")
                found |= self.free(entry.body) - parameters if entry.body else set()
            if entry.form != "()":
                for argument in entry.arguments:
                    found |= self._extent(argument) if entry.form else self.free(argument)
            self._free[name] = found
        if (known := self._free[name]) is None:
            raise DerivationError(f"{name} is defined in terms of itself")
        return known

    def _extent(self, tree: Tree) -> set[str]:
        """The names in a size, or in the range of a letter."""
        is_letter = isinstance(tree, ast.Name) and self[tree.id].is_letter
        return self.free(tree) - ({name_in(tree)} if is_letter else set())

    def free(self, tree: ast.AST) -> set[str]:
        """The names that a tree depends on, looking through definitions."""
        if isinstance(tree, ast.Name):
            return self._free_in_name(primed(tree.id)[0])
        if isinstance(tree, ast.Call) and called(tree) in (*BINDERS, "limit", "at"):
            body, *rest = tree.args
            found = self.free(body)
            if called(tree) in BINDERS:
                for letter, *ends in map(items, reversed(rest)):
                    found = found - {name_in(letter)}
                    found = (
                        found.union(*map(self.free, ends)) if ends else found | self._extent(letter)
                    )
                return found
            if called(tree) == "limit":
                return found - {name_in(rest[0])} | self.free(rest[1])
            pairs = [(head(left), right) for left, right in map(assignment, rest)]
            found = found - {name for (name, _, _), _ in pairs}
            for (_, _, parameters), right in pairs:
                found |= self.free(right) - set(map(name_in, parameters))
            return found
        return set().union(*map(self.free, ast.iter_child_nodes(tree)))

    def mentioned(self, trees: Iterable[Tree], opaque: Set[str] = frozenset()) -> list[str]:
        """Every known name that the trees need, bound or free, in the order of the scope.

        The definitions of the opaque names are not looked into.
        """
        found: set[str] = set()
        waiting = list(trees)
        while waiting:
            for name in names_in(waiting.pop()) - found:
                found.add(name)
                if (entry := self.names.get(name)) and name not in opaque:
                    waiting += [*entry.arguments, *([entry.body] if entry.body else [])]
        return [name for name in self.names if name in found]

    def nodes(self, trees: list[Tree]) -> list[ast.AST]:
        """Every part of the trees, and of the definitions that they use."""
        bodies = [body for name in self.mentioned(trees) if (body := self[name].body)]
        return [node for tree in trees + bodies for node in ast.walk(tree)]

    def nodes_and_bounds(self, trees: list[Tree]) -> list[ast.AST]:
        """What `nodes` gives, with the parts of the declared shapes and ranges in use."""
        bounds = [end for name in self.mentioned(trees) for end in self[name].arguments]
        return self.nodes(trees + bounds)

    def moves(self, trees: list[Tree]) -> list[ast.Call]:
        """The calls that move a name, in definitions and declared ranges too.

        A sum or integral with several ranges comes as one for each, a later inside an earlier.
        """
        calls = [c for c in self.nodes_and_bounds(trees) if isinstance(c, ast.Call) and moved_by(c)]
        for n, call in enumerate(calls):  # the list grows as it is read
            if called(call) in BINDERS and len(call.args) > 2:
                calls.append(inner := ast.Call(call.func, call.args[:1] + call.args[2:], []))
                calls[n] = ast.Call(call.func, [inner, call.args[1]], [])
        return calls

    def pruned(self, trees: Iterable[Tree]) -> dict[str, Any]:
        """The plain data of the part of the scope that the trees need."""
        trees = list(trees)
        names = self.mentioned(trees)
        keys = {self.names[name].key for name in names}
        kept = {p: {k: v for k, v in self.data.get(p, {}).items() if k in keys} for p in PARTS[:-1]}
        kept["declare"] |= {name: "size" for name in names if name in self.sizes}
        written = {n.id for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Name)}
        kept["tex"] = {name: tex for name, tex in self.tex.items() if name in {*names, *written}}
        return {part: entries for part, entries in kept.items() if entries}
