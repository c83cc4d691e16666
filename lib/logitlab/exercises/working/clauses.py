"""Cut a line into its statements, and say which conditions each is under."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..typed.notation import Tree, head_of, is_numeral, parts
from ..verdict import Unreadable

Sides = list[tuple[str, Tree]]

RELATIONS = ("=", "<", ">", "<=", ">=", "!=")
# A line's outline has one sign for the word that opens each chain. Any other opening is ".".
SIGNS = {"if": "?", "both": "&", "and": ",", "so": ">", "let": "="}
OUTLINES = (
    re.compile(r"[^?]+(?P<conditions>)"),
    re.compile(r"[^?]+(?P<conditions>\?&*)(?:=[&,]*)*"),  # A if c and d, where u = …
    re.compile(r"(?P<conditions>\?&*)(?:,[&=]*|>[^?]*)"),  # if c and d, then A and B
)


class Clause(NamedTuple):
    """One chain of relations in a line, with the conditions under which it is claimed."""

    sides: Sides
    conditions: Sequence[Sides] = ()

    def parts(self) -> list[Tree]:
        return [part for _, tree in self.sides for part in parts(tree)]


def clauses_of(sides: Sides) -> list[Clause]:
    """Cut a line at its words: "so", "and", "let", "if". It must have one of the outlines."""
    chains: list[Sides] = []
    for mark, tree in sides:
        if mark not in RELATIONS or not chains:
            chains.append([])
        chains[-1].append((mark, tree))
    outline = "".join(SIGNS.get(chain[0][0], ".") for chain in chains)
    found = next(filter(None, (pattern.fullmatch(outline) for pattern in OUTLINES)), None)
    if not found:
        raise Unreadable(
            "Put a condition on the line that it belongs to, with one case on each line: "
            "`` … if k = l ``, or `` if x > 0 and y > 0, then … ``."
        )
    start, end = found.span("conditions")
    before, conditions, after = chains[:start], chains[start:end], chains[end:]
    _refuse_bare_expressions([*before, *after], outline[:start] + outline[end:])
    governed = before[-1:] or [chain for chain in after if chain[0][0] != "let"]
    return [
        Clause(chain, conditions if any(chain is one for one in governed) else ())
        for chain in (*before, *after)
    ]


def _refuse_bare_expressions(chains: list[Sides], outline: str) -> None:
    """An expression alone claims nothing, so the x of `x, y > 0` would go unchecked."""
    is_bare = [len(chain) == 1 and chain[0][0] not in RELATIONS for chain in chains]
    if any(is_bare[1:]) or (is_bare[0] and outline[1:2] not in ("", "=")):
        raise Unreadable(
            "Each part of a line must be a whole statement, as in `` x > 0 and y > 0 ``. Write "
            "decimals with a point, and divide with `` / ``."
        )


def refuse_limiting_clauses(clause: Clause, line: Sequence[Clause]) -> None:
    """In `h(x) = x, x > 0` the second part would not limit the first, as it seems to."""
    letters = [one for use in _uses(clause) for one in use[2:] if not is_numeral(one)]
    others = [other for other in line if other is not clause and not _uses(other)]
    if any(part in letters for other in others for part in other.parts()):
        raise Unreadable(
            "A hypothesis or a definition cannot be limited to some values. Give one statement on "
            "each line."
        )


def _uses(clause: Clause) -> list[Tree]:
    return [part for part in clause.parts() if head_of(part) in ("call", "index")]
