"""Refuses to move a name when a reader would expect another name to move with it.

A derivative, limit, integral or `at` moves one name and what is defined from it, and holds all
others still. So with y = x² as a hypothesis, dy/dx would silently be 0.
"""

import ast
from collections.abc import Iterable

from ..errors import DerivationError
from .chains import Record, chains_of, declarations_of, shown_trees
from .declarations import Declarations
from .syntax import (
    DERIVATIVES,
    Tree,
    assignment,
    called,
    head,
    items,
    name_in,
    parse,
    sides,
    text_of,
)

CONTINUOUS = ("real", "positive", "nonnegative", "variable", "defined")


def refuse_hidden_dependence(record: Record) -> None:
    declared, shown = declarations_of(record), shown_trees(record)
    supposed = [*record.get("given", []), *(t for chain in chains_of(record) for t in chain.when)]
    equations = [
        (left, right)
        for trees, relations in (sides(parse(text)) for text in supposed)
        for left, relation, right in zip(trees, relations, trees[1:])
        if relation == "="
    ]
    fixed = record.get("fixed", [])
    bodies = [body for name in declared.mentioned(shown) if (body := declared[name].body)]
    for node in (node for tree in shown + bodies for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and (moved := _moved_by(node) & declared.names.keys()):
            if called(node) == "at":
                _refuse_single_entry(declared, node, fixed)
            for name in sorted(moved):
                _refuse_ingredients(declared, node, name, moved)
                if not declared[name].is_letter or name in fixed:
                    _refuse_ties(declared, node, name, moved, equations)


def _moved_by(call: ast.Call) -> set[str]:
    name, rest = called(call), call.args[1:]
    if name == "at":
        return {head(assignment(change)[0])[0] for change in rest}
    if name in (*DERIVATIVES, "variation", "Integral"):
        return {head(items(target)[0])[0] for target in rest}
    return {name_in(rest[0])} if name == "limit" else set()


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
    entries = ((other, declared.names.get(other)) for other in names)
    return {n for n, e in entries if e and e.kind in CONTINUOUS and (e.form == "()") == is_function}


def _refuse_ingredients(declared: Declarations, call: ast.Call, name: str, moved: set[str]) -> None:
    """With p defined as σ(z), moving p would leave z behind."""
    body = call.args[0]
    beside = set(declared.mentioned([body], opaque=moved)) & declared.free(body) - moved
    ingredients = declared.free(ast.Name(name)) if declared[name].body else set()
    if shared := sorted(_like(declared, name, beside & ingredients)):
        raise _ambiguous(call, name, shared[0], "the one is defined from the other")


def _refuse_ties(
    declared: Declarations,
    call: ast.Call,
    name: str,
    moved: set[str],
    equations: list[tuple[Tree, Tree]],
) -> None:
    """An equation is solved for a name in the body; or the body is tied to x, and has no x."""
    inside = _like(declared, name, declared.free(call.args[0]))
    still = {other for other in inside - moved if not declared[other].is_letter}
    for left, right in equations:
        solved = called(left) or text_of(left).partition("[")[0]
        if solved in still and name in declared.free(right) - declared.free(left):
            raise _ambiguous(call, name, solved, f"`{text_of(left)} = {text_of(right)}`")
    tied = {name}
    for _ in equations if name not in inside else ():
        for left, right in equations:
            names = _like(declared, name, declared.free(left) | declared.free(right))
            tied |= names if names & tied else set()
    if shared := sorted(tied & still):
        raise _ambiguous(call, name, shared[0], "the hypotheses tie them together")


def _ambiguous(call: ast.Call, name: str, other: str, tie: str) -> DerivationError:
    name, other = name.rstrip("_"), other.rstrip("_")
    return DerivationError(
        f"`{text_of(call)}` would hold `{other}` still as `{name}` moves, although {tie}. If it "
        f"should follow, define it from `{name}`; if not, give it another name there"
    )
