"""What a derivation rests on besides its hypotheses: named theorems, and sizes that are fixed."""

import ast
from collections.abc import Iterable, Iterator

from ..language.chains import Record, declarations_of, shown_trees, theorems_of
from ..language.declarations import Declarations
from ..language.syntax import DERIVATIVES, Tree, called, items, name_in, operations, text_of


def named_theorems(record: Record, cited: Iterable[Record]) -> list[str]:
    """Those that the notation calls on, those that the lines name, and those of cited results."""
    names = declarations_of(record)
    found = [_theorem_behind(node, names) for node in names.nodes(shown_trees(record))]
    found += [name for line in record["lines"] for name in line.get("by", [])]
    found += [theorem["name"] for theorem in theorems_of(record)]
    found += [name for source in cited for name in source["evidence"].get("theorems", [])]
    return list(dict.fromkeys(filter(None, found)))


def fixed_sizes(record: Record, cited: Iterable[Record]) -> list[str]:
    """Each in words that can follow "proved for". The author's `only` words the literal ones."""
    chosen = record.get("sizes", {})
    found = [f"{size} = {', '.join(map(str, values))}" for size, values in chosen.items()]
    found += [record["only"]] if "only" in record else _literal_sizes(record)
    for source in cited:
        # The source's own `sizes` were matched when it was cited, perhaps by other letters.
        inherited, matched = source["evidence"].get("sizes", []), source.get("sizes", {})
        found += [words for words in inherited if words.partition(" = ")[0] not in matched]
    return list(dict.fromkeys(found))


def _calls(function: str, tree: Tree, names: Declarations) -> list[ast.Call]:
    parts = names.nodes([tree])
    return [part for part in parts if isinstance(part, ast.Call) and called(part) == function]


def _theorem_behind(node: ast.AST, names: Declarations) -> str | None:
    """The theorem that the prover applies, unasked, to this piece of notation."""
    if not isinstance(node, ast.Call):
        return None
    if called(node) == "O":
        return "Taylor's theorem"
    if called(node) == "variation":
        return "the Euler–Lagrange formula"
    # A prime or `partial` differentiates what is called, and `diff` its first argument.
    is_primed = called(node) is None or "__" in str(called(node))
    moved = node.args[0] if called(node) in DERIVATIVES else node.func if is_primed else None
    if moved and _calls("Integral", moved, names):
        return "Leibniz's rule"
    if called(node) == "Integral" and _integrates_a_bell(node, names):
        return "the Gaussian integral"
    return None


def _integrates_a_bell(integral: ast.Call, names: Declarations) -> bool:
    """Whether an endless range meets an exponent that is not linear. It errs towards yes."""
    body, *ranges = integral.args
    spans = [items(s)[1:] or names[name_in(s)].arguments for s in ranges]
    if not any(text_of(end).lstrip("-") == "oo" for ends in spans for end in ends):
        return False
    letters = {name_in(items(span)[0]) for span in ranges}
    exponents = [call.args[0] for call in _calls("exp", body, names)]
    exponents += [power.right for power in operations(ast.Pow, names.nodes([body]))]
    products = operations(ast.Mult, names.nodes(exponents))
    is_quadratic = any(letters & names.free(p.left) & names.free(p.right) for p in products)
    return is_quadratic or bool(operations(ast.Pow, names.nodes(exponents)))


def _literal_sizes(record: Record) -> Iterator[str]:
    """Sizes written as numbers: in a shape, in the range of an index or a sum, or by a list."""
    names, trees = declarations_of(record), shown_trees(record)
    for name in names.mentioned(trees):
        entry = names[name]
        if entry.kind == "index":
            yield from _literal_range(ast.Name(name), *entry.arguments)
        elif entry.form == "[]":
            known = (s for s in entry.arguments if all(names[n].body for n in names.free(s)))
            yield from (f"size {text_of(size)}" for size in known)
    for node in names.nodes(trees):
        if isinstance(node, ast.List):
            yield f"size {len(node.elts)}"
        elif isinstance(node, ast.Call) and called(node) in ("Sum", "Product"):
            for span in map(items, node.args[1:]):
                yield from _literal_range(*span) if len(span) == 3 else ()


def _literal_range(letter: Tree, low: Tree, high: Tree) -> Iterator[str]:
    if not any(isinstance(node, ast.Name) for end in (low, high) for node in ast.walk(end)):
        first, last = text_of(low), text_of(high)
        yield f"size {last}" if first == "1" else f"{text_of(letter)} from {first} to {last}"
