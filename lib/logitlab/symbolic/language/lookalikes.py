"""Refuses names that print alike, which would let the page say other than what was checked."""

import ast
import re

from sympy.printing.pretty.pretty_symbology import greek_unicode

from ..errors import DerivationError
from .declarations import BUILT_IN, Declarations
from .syntax import BINDERS, Tree, called, moved_by, names_in, operations, parse, primed, text_of
from .tex import FUNCTIONS, Printer

SPELT: dict[int, str | int] = {ord(letter): name for name, letter in greek_unicode.items()}
SPELT |= str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсух", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyx")
UNSEEN = BUILT_IN - {*FUNCTIONS, "pi", "logit", "lse", "softmax", "softplus"}  # not printed by name


def refuse_lookalikes(vocabulary: Declarations, trees: list[Tree]) -> None:
    """An array that always has its indices may share its letter with a thing of another rank."""
    printer, known = Printer(vocabulary), vocabulary.mentioned(trees)
    keys = [parse(vocabulary[name].key) for name in known if vocabulary[name].body]
    nodes = vocabulary.nodes(trees + keys)
    calls = {called(node) for node in nodes if isinstance(node, ast.Call)}
    raised = [power.left for power in operations(ast.Pow, nodes)]
    indexed = {node.value for node in nodes if isinstance(node, ast.Subscript)}
    seen: dict[tuple[str, int | None], tuple[str, str]] = {}
    indices = {name for name in known if vocabulary[name].kind == "index"}
    for tree in nodes:
        moved = moved_by(tree, (*BINDERS, "limit")) | moved_by(tree, ("at",)) & indices
        for letter in names_in(tree) & indices if tree in keys else moved:
            for name in sorted(vocabulary.free(tree) - vocabulary.tex.keys()):
                if letter in name.split("_")[1:] and letter not in vocabulary.free(ast.Name(name)):
                    raise DerivationError(f"{name} would be printed as if it moved with {letter}")
        if isinstance(tree, ast.Name) and (text := primed(tree.id)[0]) not in UNSEEN:
            tex = FUNCTIONS.get(text) or printer.name(text)
        elif isinstance(tree, ast.Subscript | ast.Call) and called(tree) in (None, "eye", "delta"):
            text, tex = text_of(tree), printer(tree)
        else:
            continue
        look = re.sub(r"\\(mathrm|operatorname)|[\\{} ]", "", tex.translate(SPELT))
        name, rank = re.split(r"[\[(]", text)[0], printer.rank(tree)  # A[i, j] is A[i][j]
        places = [(look, rank)] + [(look, None)] * (tree not in indexed)
        others = (seen.setdefault(place, (name, f"`{text}`")) for place in places if name)
        double = next((shown for other, shown in others if other != name), "")
        if look == "I" and "eye" in calls:
            double = "the identity matrix"
        # An array or function called e is told from Euler's number by its brackets or its place.
        if look == "e" and "exp" in calls and name not in calls:
            double = "Euler's number" if not rank or text in map(text_of, raised) else double
        if double:
            raise DerivationError(f"{double} and `{text}` would both be printed as {look}")
    for (look, axes), (name, shown) in seen.items():
        stem, _, low = look.partition("_")
        is_place = re.fullmatch(r"([1-9]\d*|[i-n])(,.+)?", low) or low in indices
        array = axes is not None and (seen.get((stem, axes + 1)) or seen.get((stem, axes + 2)))
        if is_place and array and shown == f"`{name}`" and name not in vocabulary.tex:
            raise DerivationError(f"{shown} would be printed as an entry of {array[1]}")
