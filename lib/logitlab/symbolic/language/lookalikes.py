"""Refuses names that print alike, which would let the page say other than what was checked."""

import ast
import re

from ..errors import DerivationError
from .declarations import BUILT_IN, Declarations
from .syntax import Tree, called, names_in, text_of
from .tex import Printer


def refuse_lookalikes(vocabulary: Declarations, trees: list[Tree]) -> None:
    printer, nodes = Printer(vocabulary), vocabulary.nodes(trees)
    calls = {called(node) for node in nodes if isinstance(node, ast.Call)}
    raised = [n.left for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow)]
    entries = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Subscript)]
    seen: dict[tuple[str, bool, int], str] = {}
    known = vocabulary.mentioned(trees)
    written = ast.Tuple([*trees, *(vocabulary[name].body or ast.Name(name) for name in known)])
    parameters = ast.Tuple([part for name in known for part in vocabulary[name].arguments])
    bound = (names_in(written) | names_in(parameters)) - {*known} - (BUILT_IN - {"pi"})
    for tree in [*map(ast.Name, [*known, *sorted(bound)]), *entries]:
        text, look, rank = text_of(tree), re.sub(r"[{} ]", "", printer(tree)), printer.rank(tree)
        is_function = (name := getattr(tree, "id", "")) in known and vocabulary[name].form == "()"
        double = seen.get((look, is_function, rank))
        if look == "I" and "eye" in calls:
            double = "the identity matrix"
        # An array or function called e is told from Euler's number by its brackets or its place.
        if look == "e" and "exp" in calls and not is_function:
            double = "Euler's number" if not rank or text in map(text_of, raised) else double
        if double and not double.startswith(f"`{text.partition('[')[0]}["):  # A[i, j] is A[i][j]
            raise DerivationError(f"{double} and `{text}` would both be printed as {look}")
        if re.fullmatch(r"\w+(\[.*\])?", text):
            seen[look, is_function, rank] = f"`{text}`"
