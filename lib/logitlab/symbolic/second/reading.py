"""A record's text as syntax trees, and which names each tree depends on."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

Tree = Any  # a node of Python's syntax tree
RELATIONS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


@lru_cache(maxsize=4096)
def read(text: str) -> Tree:
    """f'' becomes the name f__2, and a decimal keeps its digits as `.digits`."""
    text = re.sub(r"\blambda\b", "lambda_", " ".join(text.split())).replace("^", "**")
    text = re.sub(r"('+)\(", lambda primes: f"__{len(primes[1])}(", text)
    text = re.sub(r"(?<![<>!=])=(?!=)", "==", text)
    tree: Tree = ast.parse(text, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, float):
            vars(node)["digits"] = str(ast.get_source_segment(text, node)).replace("_", "")
    return tree


def unprimed(name: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.+)__(\d+)", name) if "__" in name else None
    return (found[1], int(found[2])) if found else (name, 0)


def listed(tree: Tree) -> list[Tree]:
    return tree.elts if isinstance(tree, (ast.Tuple, ast.List)) else [tree]


def head(tree: Tree) -> tuple[str, list[Tree]]:
    """The name in `b`, `x[i, j]` or `f(u)`, and what is in its brackets."""
    if isinstance(tree, ast.Subscript):
        return head(tree.value)[0], listed(tree.slice)
    return (head(tree.func)[0], tree.args) if isinstance(tree, ast.Call) else (tree.id, [])


def called(tree: Tree) -> str:
    return getattr(tree.func, "id", "") if isinstance(tree, ast.Call) else ""


def comparisons(tree: Tree) -> list[tuple[Tree, str, Tree]]:
    """What `a < b <= c`, `finite(a)` or `invertible(a)` says, as (left, relation, right)."""
    if called(tree) == "finite":
        return [(ast.BinOp(read("0"), ast.Mult(), tree.args[0]), "=", read("0"))]
    if called(tree) == "invertible":
        return [(ast.Call(read("det"), tree.args, []), "!=", read("0"))]
    sides = [tree.left, *tree.comparators]
    return [(a, RELATIONS[type(op)], b) for a, op, b in zip(sides, tree.ops, sides[1:])]


def without_remainder(tree: Tree) -> tuple[Tree, Tree | None]:
    """`a + O(h**2)` as a and h**2."""
    if called(tree) == "O":
        return read("0"), tree.args[0]
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Add) and called(tree.right) == "O":
        return tree.left, head(tree.right)[1][0]
    return tree, None


@dataclass(frozen=True)
class Entry:
    """What a scope says of one name."""

    kind: str  # real, positive, nonnegative, binary, integer, size, index, variable or defined
    brackets: tuple[Tree, ...] = ()  # a shape, parameters, or the two ends of a range
    is_function: bool = False
    body: Tree = None
    is_closed: bool = False


class Names:
    def __init__(self, scope: Mapping[str, Mapping[str, str]]) -> None:
        self.entries: dict[str, Entry] = {}
        for part in ("declare", "define"):
            for key, text in scope.get(part, {}).items():
                name, brackets = head(read(key))
                kind, body = (text, None) if part == "declare" else ("defined", read(text))
                self.entries[name] = Entry(kind, tuple(brackets), bool(called(read(key))), body)
        for part, kind in (("indices", "index"), ("variables", "variable")):
            for key, text in scope.get(part, {}).items():
                ends = (read("1"), *listed(read(text)))[-2:]
                is_closed = isinstance(read(text), ast.List)
                self.entries[read(key).id] = Entry(kind, ends, is_closed=is_closed)
        for entry in list(self.entries.values()):
            if entry.kind != "defined" and not entry.is_function:
                for node in (node for end in entry.brackets for node in ast.walk(end)):
                    if isinstance(node, ast.Name) and node.id not in ("pi", "oo"):
                        self.entries.setdefault(node.id, Entry("size"))
        self.letters = {n for n, e in self.entries.items() if e.kind in ("index", "variable")}
        self.free = cache(self._free)
        self.inside = cache(self._inside)
        self.nodes = cache(self._nodes)

    def _inside(self, name: str) -> frozenset[str]:
        """The names that a name's definition, shape or range depends on."""
        entry = self.entries.get(name, Entry("real"))
        found = set() if entry.is_function else set().union(*map(self.free, entry.brackets))
        if entry.body is not None:
            found |= self.free(entry.body)
        own = {letter.id for letter in entry.brackets if isinstance(letter, ast.Name)}
        if entry.is_function and entry.body is not None:
            # A parameter does not reach into the definitions that the body uses.
            used = {unprimed(n.id)[0] for n in ast.walk(entry.body) if isinstance(n, ast.Name)}
            return frozenset(found - own.difference(*map(self.inside, used - own)))
        return frozenset(found if name in self.letters else found - (own & self.letters))

    def _free(self, tree: Tree) -> frozenset[str]:
        """The names on whose values a tree's value depends, looking through definitions."""
        if isinstance(tree, ast.Name):
            name = unprimed(tree.id)[0]
            return self.inside(name) | {name}
        call = called(tree)
        if call not in ("Sum", "Product", "Integral", "limit", "at"):
            return frozenset().union(*map(self.free, ast.iter_child_nodes(tree)))
        body, *rest = tree.args
        found = self.free(body)
        if call == "limit":
            return (found - {rest[0].id}) | self.free(rest[1])
        if call == "at":
            found -= {head(change.left)[0] for change in rest}
            for change in rest:
                parameters = {letter.id for letter in head(change.left)[1]}
                found |= self.free(change.comparators[0]) - parameters
            return found
        for letter, ends in map(self.range_in, reversed(rest)):
            found = (found - {letter}).union(*map(self.free, ends))
        return found

    def range_in(self, tree: Tree) -> tuple[str, Sequence[Tree]]:
        """The letter and the ends in `(j, 1, n)`, or in `j` alone."""
        letter, *ends = listed(tree)
        return letter.id, ends or self.entries[letter.id].brackets

    def _nodes(self, tree: Tree) -> list[Tree]:
        """The nodes of a tree and of every definition that it uses."""
        found, seen = list(ast.walk(tree)), set()
        for node in found:
            name = unprimed(node.id)[0] if isinstance(node, ast.Name) else ""
            if self.is_defined(name) and name not in seen:
                seen.add(name)
                found += ast.walk(self.entries[name].body)
        return found

    def calls(self, *trees: Tree) -> set[str]:
        return {called(node) for tree in trees for node in self.nodes(tree)}

    def most_derivatives(self, tree: Tree) -> int:
        """A bound on the order of any derivative that a tree takes."""
        calls = [(called(node), node) for node in self.nodes(tree) if called(node)]
        primes = [unprimed(name)[1] for name, _ in calls]
        defined = [n for n, (name, _) in zip(primes, calls) if self.is_defined(unprimed(name)[0])]
        written = [len(node.args) - 1 for name, node in calls if name in ("diff", "partial")]
        return max(primes, default=0) + sum(defined) + sum(written)

    def is_defined(self, name: str) -> bool:
        return name in self.entries and self.entries[name].body is not None

    def letters_in(self, *trees: Tree) -> list[str]:
        """The free indices and variables, each after those that its range depends on."""
        found = self.letters & set().union(*map(self.free, trees))
        return sorted(found, key=lambda letter: (len(self.inside(letter) & found), letter))
