"""Refuses to move a name when a reader would expect another name to move with it.

A derivative, limit, sum, integral or `at` moves one name and what is defined from it, and holds all
others still. So with y = x² as a hypothesis, dy/dx would silently be 0.
"""

import ast
from collections.abc import Iterable

from .. import effort
from ..errors import DerivationError
from .chains import Record, chains_of, declarations_of, shown_trees, theorems_of
from .declarations import Declarations
from .syntax import Tree, assignment, called, head, moved_by, parse, sides, text_of

Relation = tuple[Tree, str, Tree]


def refuse_hidden_dependence(record: Record) -> None:
    declared, shown = declarations_of(record), shown_trees(record)
    fixed = record.get("fixed", [])
    particular = _relations(text for chain in chains_of(record) for text in chain.when)
    general = _relations(record.get("given", []))
    for theorem in theorems_of(record):
        (particular if theorem.get("some") else general).extend(_relations(theorem["statements"]))
    for node in declared.nodes(shown):
        if isinstance(node, ast.Call) and (moved := moved_by(node) & declared.names.keys()):
            if called(node) == "at":
                _refuse_single_entry(declared, node, fixed)
            for name in sorted(moved):
                # What is supposed for every value of a letter ties nothing to that letter.
                is_general = declared[name].is_letter and name not in fixed
                supposed = particular if is_general else particular + general
                _refuse_ingredients(declared, node, name, moved)
                _refuse_ties(declared, node, name, moved, supposed)


def _relations(texts: Iterable[str]) -> list[Relation]:
    statements = (sides(parse(text)) for text in texts)
    return [link for trees, relations in statements for link in zip(trees, relations, trees[1:])]


def _refuse_single_entry(declared: Declarations, call: ast.Call, fixed: list[str]) -> None:
    """`at(y, z[k] = 0)` replaces every entry, which it would not seem to if k named one of them."""
    for target, _ in map(assignment, call.args[1:]):
        letters = set(map(text_of, head(target)[2])) if head(target)[1] == "[]" else set()
        if taken := sorted(letters & (declared.free(call.args[0]) | set(fixed))):
            raise DerivationError(
                f"`{text_of(target)}` stands for every entry, but `{taken[0]}` names one entry "
                "here. Use another letter"
            )


def _like(declared: Declarations, name: str, names: Iterable[str]) -> set[str]:
    """Those of the names that could move with this one: functions with a function, else numbers."""
    is_function = declared[name].form == "()"
    entries = ((other, declared[other]) for other in declared.names.keys() & set(names))
    return {
        n for n, e in entries if e.kind not in ("size", "index") and (e.form == "()") == is_function
    }


def _refuse_ingredients(declared: Declarations, call: ast.Call, name: str, moved: set[str]) -> None:
    """With p defined as σ(z), moving p would leave z behind."""
    body = call.args[0]
    beside = set(declared.mentioned([body], opaque=moved)) & declared.free(body) - moved
    ingredients = declared.free(ast.Name(name)) if declared[name].body else set()
    if shared := sorted(_like(declared, name, beside & ingredients)):
        raise _ambiguous(call, name, shared[0], "the one is defined from the other")


def _refuse_ties(
    declared: Declarations, call: ast.Call, name: str, moved: set[str], supposed: list[Relation]
) -> None:
    """Equations are solved for a name in the body; or the body is tied to x, and has no x."""
    inside = declared.free(call.args[0])
    still = {n for n in inside & declared.names.keys() - moved if not declared[n].is_letter}
    equations = [(left, right) for left, relation, right in supposed if relation == "="]
    equations += [(b, a) for a, b in equations if type(a) is type(b) is ast.Name]
    solutions = [
        (declared.free(right), {called(left) or text_of(left).partition("[")[0]})
        for left, right in equations
        if name not in declared.free(left)
    ]
    own = _like(declared, name, declared.free(ast.Name(name))) if declared[name].body else {name}
    ties = [
        _like(declared, name, declared.free(left) | declared.free(right))
        for left, relation, right in supposed
        if name not in inside and (relation == "=" or called(call) == "limit")
    ]
    tied = _reached({name}, solutions) | (_reached(own, list(zip(ties, ties))) - own)
    if shared := sorted(still & tied):
        raise _ambiguous(call, name, shared[0], "the hypotheses tie them together")


def _reached(start: set[str], steps: list[tuple[set[str], set[str]]]) -> set[str]:
    """Each step leads from any of its first names to all of its second."""
    effort.spend(len(steps) / 10)
    more = start.union(*(after for before, after in steps if before & start))
    return start if more == start else _reached(more, steps)


def _ambiguous(call: ast.Call, name: str, other: str, tie: str) -> DerivationError:
    name, other = name.rstrip("_"), other.rstrip("_")
    return DerivationError(
        f"`{text_of(call)}` would hold `{other}` still as `{name}` moves, although {tie}. If it "
        f"should follow, define it from `{name}`; if not, give it another name there"
    )
