"""Refuses to move a name when a reader would expect another name to move with it.

A derivative, limit, sum, integral or `at` moves one name and what is defined from it, and holds all
others still. So with y = x² as a hypothesis, dy/dx would silently be 0.
"""

import ast
from collections.abc import Iterable, Iterator, Set
from itertools import repeat

from .. import effort
from ..errors import DerivationError
from .chains import Record, chains_of, declarations_of, shown_trees, theorems_of
from .declarations import Declarations
from .syntax import (
    BINDERS,
    Tree,
    assignment,
    called,
    head,
    moved_by,
    name_in,
    names_in,
    parse,
    primed,
    sides,
    text_of,
)

Relation = tuple[Tree, str, Tree]


def refuse_hidden_dependence(record: Record) -> None:
    declared, shown = declarations_of(record), shown_trees(record)
    fixed = record.get("fixed", [])
    particular = _relations(text for chain in chains_of(record) for text in chain.when)
    general = _relations(record.get("given", []))
    for theorem in theorems_of(record):
        (particular if theorem.get("some") else general).extend(_relations(theorem["statements"]))
    held = set(fixed).union(*(declared.free(side) for x in particular for side in x[::2]))
    for tree, taken in _settings(declared, record):
        _refuse_single_entry(declared, tree, taken | set(fixed))
    for node in declared.nodes_and_bounds(shown):
        _refuse_operator(declared, node)
        _refuse_moved_range(declared, node)
    for call in declared.moves(shown):
        for name in sorted(moved := moved_by(call) & declared.names.keys()):
            # What is supposed for every value of a letter ties nothing to that letter.
            is_general = declared[name].is_letter and name not in fixed
            supposed = particular if is_general else particular + general
            _refuse_ingredients(declared, call, name, moved)
            _refuse_ties(declared, call, name, moved, supposed, held)


def _relations(texts: Iterable[str]) -> list[Relation]:
    statements = (sides(parse(text)) for text in texts)
    return [link for trees, relations in statements for link in zip(trees, relations, trees[1:])]


def _settings(declared: Declarations, record: Record) -> Iterator[tuple[Tree, set[str]]]:
    """Each formula, with the names that have one value in it."""
    for chain in chains_of(record):
        trees = [chain.start, *(link.tree for link in chain.steps), *map(parse, chain.when)]
        yield ast.Tuple(trees), declared.free(ast.Tuple(trees))
    yield from ((tree, declared.free(tree)) for tree in shown_trees(record))
    for entry in declared.names.values():
        if entry.body:
            yield entry.body, declared.free(entry.body) | names_in(parse(entry.key))


def _refuse_single_entry(declared: Declarations, tree: ast.AST, taken: set[str]) -> None:
    """`at(y, z[k] = 0)` replaces every entry, which it would not seem to if k named one of them.
    Likewise `at(y, f(a) = 0)` replaces every value."""
    changes = tree.args[1:] if isinstance(tree, ast.Call) and called(tree) == "at" else []
    for target, _ in map(assignment, changes):
        _, form, letters = head(target)
        numbers = {n for n, entry in declared.names.items() if entry.kind != "index"}
        what, single = ("entry", taken | numbers) if form == "[]" else ("point", taken)
        if clash := sorted(single.intersection(map(ast.unparse, letters))):
            raise DerivationError(
                f"`{text_of(target)}` stands for every {what}, but `{clash[0]}` names one {what} "
                "here. Use another letter"
            )
    for child in ast.iter_child_nodes(tree):
        _refuse_single_entry(declared, child, taken | moved_by(tree))


def _passed(declared: Declarations, tree: ast.AST) -> Iterator[tuple[Tree, str, Tree]]:
    """If the tree calls a defined function: each argument, with its parameter and the body."""
    if isinstance(tree, ast.Call):
        function = tree.func.args[0] if isinstance(tree.func, ast.Call) else tree.func
        for entry in map(declared.names.get, names_in(function)):
            if entry and entry.body:
                yield from zip(tree.args, map(name_in, entry.arguments), repeat(entry.body))


@effort.remembered
def _moved_around(declared: Declarations, name: str, tree: ast.AST) -> frozenset[str]:
    """The names that are moved where this one is read, in the tree or in its definitions."""
    effort.spend(1 / 10)
    if name not in declared.free(tree):
        return frozenset()
    inner = [(name, child) for child in ast.iter_child_nodes(tree)]
    inner += [(own, body) for x, own, body in _passed(declared, tree) if name in declared.free(x)]
    entry = declared.names.get(primed(tree.id)[0]) if isinstance(tree, ast.Name) else None
    inner += [(name, entry.body)] if entry and entry.body else []
    is_inside = isinstance(tree, ast.Call) and name in declared.free(tree.args[0])
    found = frozenset(moved_by(tree) if is_inside else ()) - {name}
    return found.union(*(_moved_around(declared, *pair) for pair in inner))


def _refuse_operator(declared: Declarations, call: ast.AST) -> None:
    """With E(u) = Σ p[k] u, the argument of E(v[k]) is one number, though it looks summed over."""
    for argument, parameter, body in _passed(declared, call):
        if shared := sorted(_moved_around(declared, parameter, body) & declared.free(argument)):
            raise DerivationError(
                f"`{text_of(call)}` would hold its argument still as the definition moves "
                f"`{shared[0].rstrip('_')}`, so it could be read in two ways. Write the formula "
                "out, or use another letter"
            )


def _refuse_moved_range(declared: Declarations, call: ast.AST) -> None:
    """With x declared between 0 and c, giving c another value would leave x in its old range."""
    if isinstance(call, ast.Call) and (moved := moved_by(call, (*BINDERS, "limit", "at"))):
        inside = ast.Tuple(call.args if called(call) in BINDERS else call.args[:1])
        for name in sorted(declared.free(inside) & declared.names.keys() - moved):
            if declared[name].is_letter and (ends := moved & declared.free(ast.Name(name))):
                raise _ambiguous(call, min(ends), name, "the one bounds the other")


def _movable(declared: Declarations, names: Set[str]) -> set[str]:
    return {n for n in declared.names.keys() & names if declared[n].kind not in ("size", "index")}


def _sources(declared: Declarations, name: str, ingredients: set[str]) -> set[str]:
    """What would have to move for a defined name to move: functions for a function, numbers for a
    number, and failing those whatever else it is made from."""
    form, movable = declared[name].form, _movable(declared, ingredients)
    alike = {n for n in movable if (declared[n].form == "()") == (form == "()")}
    return alike if any(not declared[n].body for n in alike) else movable if form else ingredients


def _refuse_ingredients(declared: Declarations, call: ast.Call, name: str, moved: set[str]) -> None:
    """With p defined as σ(z), moving p would leave z behind."""
    body = call.args[0]
    beside = set(declared.mentioned([body], opaque=moved)) & declared.free(body) - moved
    ingredients = declared.free(ast.Name(name)) if declared[name].body else set()
    if ingredients:  # once p has been moved, it no longer follows z
        inner = _moved_around(declared, name, body) | (set() if called(call) == "at" else moved)
        if shared := sorted(inner & ingredients - {name}):
            raise DerivationError(
                f"`{text_of(call)}` moves both `{name.rstrip('_')}` and `{shared[0].rstrip('_')}`, "
                "from which it is defined, so it could be read in two ways. Move only the second"
            )
    if shared := sorted(beside & _sources(declared, name, ingredients)):
        raise _ambiguous(call, name, shared[0], "the one is defined from the other")


def _refuse_ties(
    declared: Declarations,
    call: ast.Call,
    name: str,
    moved: set[str],
    supposed: list[Relation],
    held: set[str],
) -> None:
    """Equations are solved for a name in the body; or the body is tied to x, and has no x.

    A variable can be tied only if it is held at one point, by `fixed`, `when` or `some`.
    """
    inside = declared.free(call.args[0])
    still = {n for n in inside & declared.names.keys() - moved if not declared[n].is_letter}
    still |= _movable(declared, inside & held - moved)
    equations = [(left, right) for left, relation, right in supposed if relation == "="]
    equations += [(b, a) for a, b in equations if type(a) is type(b) is ast.Name]
    solutions = [
        (declared.free(right), {_subject(left)})
        for left, right in equations
        if name not in declared.free(left)
    ]
    own = _movable(declared, declared.free(ast.Name(name))) if declared[name].body else {name}
    ties = [
        _movable(declared, declared.free(left) | declared.free(right))
        | (names_in(left) | names_in(right)) & declared.sizes
        for left, relation, right in supposed
        if name not in inside and (relation == "=" or called(call) == "limit")
    ]
    tied = _reached({name}, solutions) | (_reached(own, list(zip(ties, ties))) - own)
    if shared := sorted(still & tied):
        raise _ambiguous(call, name, shared[0], "the hypotheses tie them together")


def _subject(side: Tree) -> str:
    """The y of y, y[i], y.T, y(u), y′(u) or partial(y, 1)(u, v)."""
    match side:
        case ast.Call(ast.Name("partial"), [inner, *_]) | ast.Call(inner):
            return _subject(inner)
        case ast.Subscript(inner) | ast.Attribute(inner):
            return _subject(inner)
    return primed(ast.unparse(side))[0]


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
