"""Write out a typed answer's sums and subscripts, leaving a formula in plain variables."""

import re
from collections.abc import Mapping
from functools import reduce

from ..verdict import Unreadable
from .notation import LIMITS, Tree, Vocabulary, head_of, is_numeral, parts, say
from .tokens import unknown_name

UNEVALUATED = ("diff", "nabla", "prime", "call", "integral", "limit")
NOT_SCALAR = {"transpose": "T", "delta": "delta", "infinity": "∞"}


def written_out(tree: Tree, known: Vocabulary, letters: Mapping[str, str] | None = None) -> Tree:
    """Return the tree with `letters`, the indices of the sums around it, given their values."""
    letters = letters or {}
    if isinstance(tree, str):
        return tree if is_numeral(tree) else letters.get(tree) or _variable(tree, known)
    head, *arguments = tree
    if head in UNEVALUATED:
        raise Unreadable(say("unevaluated"))
    if head in NOT_SCALAR:
        raise unknown_name(NOT_SCALAR[head], known)
    if head == "index":
        if not all(isinstance(one, str) for one in arguments):
            raise Unreadable(say("unknown_character", word="_"))
        subscript = "".join(letters.get(one, one) for one in arguments[1:])
        return _variable(f"{arguments[0]}_{subscript}", known)
    if head in ("sum", "product"):
        body, (_, *span) = arguments
        values = _values(body, span, known, letters) if arguments[1][0] == "range" else []
        if not values:
            raise Unreadable(say("sum_range", limit=LIMITS["terms"]))
        terms = [written_out(body, known, {**letters, span[0]: str(n)}) for n in values]
        if sum(1 for term in terms for _ in parts(term)) > LIMITS["characters"]:
            raise Unreadable(say("too_deep"))
        return ["group", reduce(lambda a, b: ["+" if head == "sum" else "*", a, b], terms)]
    return ["*" if head == "·" else head, *(written_out(one, known, letters) for one in arguments)]


def _variable(name: str, known: Vocabulary) -> str:
    word = known.get(name)
    if word is None or word.kind != "variable" or word.axes:
        raise unknown_name(name, known)
    return word.name


def _values(body: Tree, span: list[Tree], known: Vocabulary, letters: Mapping[str, str]) -> range:
    """Return the values of a sum's letter. With no ends it runs over z_1, z_2 and so on."""
    if len(span) == 3 and all(isinstance(one, str) for one in span):
        first, last = (letters.get(str(end), str(end)) for end in span[1:])
        if (
            all(re.fullmatch("[0-9]{1,9}", end) for end in (first, last))
            and int(last) - int(first) < LIMITS["terms"]
        ):
            return range(int(first), int(last) + 1)
    indexed = [
        part[1]
        for part in parts(body)
        if head_of(part) == "index" and len(span) == 1 and part[2:] == span
    ]
    count = 0
    while indexed and isinstance(indexed[0], str) and f"{indexed[0]}_{count + 1}" in known:
        count += 1
    return range(1, count + 1)
