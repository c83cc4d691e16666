"""A result of the book may not suppose what it claims. A reader's lines are not held to this."""

from collections.abc import Sequence
from itertools import pairwise

import sympy as sp

from ..errors import DerivationError
from ..language.chains import Chain
from ..language.syntax import Tree, names_in, parse, sides, text_of
from ..language.tensors import compared
from ..prover.walk import Walk


def refuse_restating(walk: Walk, chain: Chain) -> None:
    """The claim must compare like with like. Neither it nor an unmarked step may be supposed."""
    compared(walk.side(chain.start).value, chain.relation, walk.side(chain.end).value)
    texts = [*walk.record.get("given", []), *chain.when]
    supposed = [(text, pair) for text in texts for pair in pairwise(sides(parse(text))[0])]
    for left, link in chain.pairs:
        same = [text for text, pair in supposed if _reads_the_same(pair, (left, link.tree))]
        if same and link.line.get("mode") != "assumed":
            raise DerivationError(
                f"the hypothesis `{same[0]}` merely restates a step. If the step is meant to "
                "quote it, mark the step `assumed`"
            )
        if not same and link.line.get("mode") == "assumed":
            raise DerivationError(f"`{link.line['text']}` is not a hypothesis word for word")
    for text, pair in supposed:
        if _says_the_same(walk, pair, (chain.start, chain.end)):
            raise DerivationError(f"the hypothesis `{text}` merely restates the claim")


def _reads_the_same(first: Sequence[Tree], second: Sequence[Tree]) -> bool:
    return set(map(text_of, first)) == set(map(text_of, second))


def _says_the_same(walk: Walk, hypothesis: Sequence[Tree], claim: Sequence[Tree]) -> bool:
    if _reads_the_same(hypothesis, claim):
        return True
    if any(names_in(tree) & {"diff", "grad", "variation"} for tree in (*hypothesis, *claim)):
        return False  # working out a derivative is more than restating it
    values = [[walk.side(tree).value for tree in pair] for pair in (hypothesis, claim)]
    if any(value.axes for pair in values for value in pair):
        return False
    first, second = (sp.expand_mul(a.entry - b.entry, deep=False) for a, b in values)
    return first != 0 and first in (second, -second)
