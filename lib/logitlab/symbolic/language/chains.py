"""A derivation's record, which is plain data, read as chains of steps.

    {"name", "title", "scope", "given", "fixed", "sizes", "example",
     "lines": [{"text", "reason", "mode", "when", "uses", "theorems"}], "display",
     "evidence", "cites"}

Empty entries are left out. A result in prose has "statement" and "reason" in place of lines.
"""

import ast
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..errors import DerivationError
from .declarations import Declarations
from .syntax import Tree, continues, parse, remainder, sides

Record = dict[str, Any]


@dataclass(frozen=True)
class Link:
    relation: str
    tree: Tree
    line: Record


@dataclass
class Chain:
    start: Tree
    first_line: Record
    steps: list[Link] = field(default_factory=list)
    when: list[str] = field(default_factory=list)

    @property
    def end(self) -> Tree:
        return self.steps[-1].tree

    @property
    def pairs(self) -> list[tuple[Tree, Link]]:
        """Each link with the expression on its left."""
        return list(zip([self.start, *(link.tree for link in self.steps)], self.steps))

    @property
    def relation(self) -> str:
        """What the steps together say about the start and the end."""
        used = [step.relation for step in self.steps if step.relation != "="]
        if len({relation[0] for relation in used}) > 1 or used.count("!=") > 1:
            raise DerivationError(f"a chain cannot mix the relations {' '.join(used)}")
        if "!=" in used and any(remainder(step.tree)[1] for step in self.steps):
            raise DerivationError("a chain cannot mix != with a remainder O(...)")
        return min(used, key=len, default="=")


def chains_of(record: Record) -> list[Chain]:
    chains: list[Chain] = []
    for line in record.get("lines", []):
        more = continues(line["text"])
        trees, relations = sides(parse(f"_ {line['text']}" if more else line["text"]))
        if isinstance(trees[0], ast.Tuple):
            raise DerivationError("a line holds one expression or statement, with no bare comma")
        if more and not relations:
            raise DerivationError(f"`{line['text']}` is not a relation and an expression")
        if more and not chains:
            raise DerivationError(f"the first line, `{line['text']}`, has no left side")
        if not more:
            chains.append(Chain(trees[0], line))
        if not relations and set(line) - {"text", "reason", "when"}:
            raise DerivationError(f"`{line['text']}` is not a step, so it needs no support")
        chains[-1].when += line.get("when", [])
        chains[-1].steps += [Link(r, tree, line) for r, tree in zip(relations, trees[1:])]
    for chain in chains:
        if not chain.steps:
            raise DerivationError(f"`{chain.first_line['text']}` is followed by no step")
    return chains


def theorems_of(record: Record) -> list[Record]:
    return [theorem for line in record.get("lines", []) for theorem in line.get("theorems", [])]


def chosen_names(record: Record) -> list[str]:
    """Those that its theorems say exist."""
    return [name for theorem in theorems_of(record) for name in theorem.get("some", [])]


def shown_trees(record: Record) -> list[Tree]:
    """Every expression that appears on the page."""
    texts = [*record.get("given", [])]
    texts += [text for theorem in theorems_of(record) for text in theorem["statements"]]
    chains = chains_of(record)
    texts += [text for chain in chains for text in chain.when]
    trees = [tree for chain in chains for tree in (chain.start, *(s.tree for s in chain.steps))]
    return trees + [parse(text) for text in texts]


def stated_trees(record: Record) -> list[Tree]:
    """The expressions in the hypotheses and conclusions."""
    chains = chains_of(record)
    texts = [*record.get("given", []), *(text for chain in chains for text in chain.when)]
    claims = [claim for chain in chains for claim in claims_of(chain)]
    return [tree for left, _, right in claims for tree in (left, right)] + list(map(parse, texts))


def stated_names(record: Record) -> set[str]:
    return declarations_of(record).free(ast.Tuple(stated_trees(record)))


def claims_of(chain: Chain) -> list[tuple[Tree, str, Tree]]:
    """What a chain establishes: its ends, and for `0 < p < 1` on one line each link too."""
    found = [(chain.start, chain.relation, chain.end)]
    if len(chain.steps) > 1 and is_one_line(chain):
        found += [(left, link.relation, link.tree) for left, link in chain.pairs]
    return found


def is_one_line(chain: Chain) -> bool:
    return all(step.line is chain.first_line for step in chain.steps)


def declarations_of(record: Record) -> Declarations:
    return Declarations(record.get("scope", {}))


def size_choices(record: Record) -> Iterator[dict[str, int]]:
    sizes = record.get("sizes", {})
    return (dict(zip(sizes, choice)) for choice in itertools.product(*sizes.values()))
