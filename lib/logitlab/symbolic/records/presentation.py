"""What a derivation shows, whatever the medium. Prose is Markdown with $maths$; the rest is TeX."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..errors import DerivationError
from ..language.calculus import how_smooth
from ..language.chains import (
    Chain,
    Record,
    chains_of,
    declarations_of,
    is_one_line,
    shown_trees,
    stated_trees,
    theorems_of,
)
from ..language.declarations import Name
from ..language.syntax import Tree, called, parse
from ..language.tex import RELATIONS, Printer, width

SHORT, LONG, LINE = 11, 26, 48  # letters: a start that fits a phone, one that fits a desk, a row
SIGNS = {"positive": "> 0", "nonnegative": r"\ge 0", "binary": r"\in \{0, 1\}"}
SIGNS |= {"integer": r"\in \mathbb{Z}"}
MARKS = {"assumed": "by hypothesis", "numerically": "checked numerically", "argued": "argued"}
DISPLAY = ("key", "folded", "conclusion", "setting_above")


@dataclass(frozen=True)
class Row:
    """`left right`, where `right` begins with a relation; or a whole formula in `left` alone."""

    left: str
    right: str = ""
    reason: str = ""
    cites: tuple[str, ...] = ()
    mark: str = ""
    opens: bool = False  # the first row of a chain


class Presentation:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.vocabulary = declarations_of(record)
        self.tex = Printer(self.vocabulary)
        self.chains = chains_of(record)

    def definitions(self, trees: list[Tree] | None = None) -> list[str]:
        names = self.vocabulary.names
        used = self.vocabulary.mentioned(shown_trees(self.record) if trees is None else trees)
        return [
            _inline(f"{self.tex(parse(names[name].key))} = {self.tex(body)}")
            for name in used
            if (body := names[name].body) is not None
        ]

    def hypotheses(self) -> list[str]:
        free = set().union(*map(self.vocabulary.free, shown_trees(self.record)))
        chosen = {name for t in theorems_of(self.record) for name in t.get("some", [])}
        names = [name for name in self.vocabulary.names if name in free - chosen]
        found = [text for name in names if (text := self._declaration(name))]
        found += self.given()
        smooth = self.record.get("evidence", {}).get("smooth", {})
        for count in sorted(set(smooth.values())):
            functions = [f"${self.tex.name(name)}$" for name in smooth if smooth[name] == count]
            found.append(f"{', '.join(functions)} {how_smooth(count)}")
        return found

    def given(self) -> list[str]:
        """The hypotheses that were written out, as against the signs and ranges of names."""
        return list(map(self._quantified, self.record.get("given", [])))

    def _declaration(self, name: str) -> str:
        entry, tex = self.vocabulary[name], self.tex.name(name)
        if entry.kind in SIGNS:
            letters = self._letters_for(entry)
            if not letters:
                return _inline(f"{tex} {SIGNS[entry.kind]}") + " in every entry" * bool(entry.form)
            general = self.tex(parse(f"{name}{entry.form[0]}{', '.join(letters)}{entry.form[1]}"))
            every = ", ".join(map(self.tex.name, letters))
            return _inline(f"{general} {SIGNS[entry.kind]}") + f" for all ${every}$"
        if entry.kind == "size" and name not in self._evident():
            return _inline(rf"{tex} \in \{{1, 2, \dots\}}")
        if entry.is_letter and (bounds := self._range(name)):
            # An index that runs over a whole array goes without saying.
            plain = entry.kind == "index" and ast.unparse(entry.arguments[0]) == "1"
            plain = plain and isinstance(entry.arguments[1], ast.Name) and name in self._evident()
            return "" if plain else _inline(bounds)
        return ""

    def _evident(self) -> set[str]:
        """The names that the page shows to be whole numbers, by using them to index or to count."""
        trees = shown_trees(self.record)
        entries = [self.vocabulary[name] for name in self.vocabulary.mentioned(trees)]
        places = [a for e in entries if e.form == "[]" or e.kind == "index" for a in e.arguments]
        for node in self.vocabulary.nodes(trees):
            if isinstance(node, ast.Subscript):
                places.append(node.slice)
            elif isinstance(node, ast.Call) and called(node) in ("Sum", "Product", "delta"):
                places += node.args[called(node) != "delta" :]
        found = {n.id for place in places for n in ast.walk(place) if isinstance(n, ast.Name)}
        return found | set(self.record.get("sizes", {}))

    def _letters_for(self, entry: Name) -> list[str]:
        """Letters with which to write the general entry of an array, or value of a function."""
        found: list[str] = []
        for size in map(ast.unparse, entry.arguments):
            fitting = [
                name
                for name, letter in self.vocabulary.names.items()
                if letter.kind == "index" and name not in found + self.record.get("fixed", [])
                if name == size or list(map(ast.unparse, letter.arguments)) == ["1", size]
            ]
            if entry.form == "[]" and not fitting:
                return []
            found.append(fitting[0] if entry.form == "[]" else size)
        return found

    def _range(self, name: str) -> str:
        entry, tex = self.vocabulary[name], self.tex.name(name)
        low, high = map(self.tex, entry.arguments)
        if entry.kind == "index" and name not in self._evident():
            return rf"{tex} \in \{{{low}, \dots, {high}\}}"
        less = r"\le" if entry.closed else "<"
        if low == r"-\infty":
            return "" if high == r"\infty" else f"{tex} {less} {high}"
        if high == r"\infty":
            return f"{tex} {RELATIONS['>=' if entry.closed else '>']} {low}"
        return f"{low} {less} {tex} {less} {high}"

    def _quantified(self, text: str) -> str:
        free, fixed = self.vocabulary.free(parse(text)), self.record.get("fixed", [])
        letters = [n for n, entry in self.vocabulary.names.items() if entry.is_letter and n in free]
        general = ", ".join(self.tex.name(name) for name in letters if name not in fixed)
        formula = _inline(self.tex(parse(text)))
        return f"{formula} for all ${general}$" if general else formula

    def _when(self, chain: Chain) -> str:
        return r"\text{ and }".join(self.tex(parse(text)) for text in chain.when)

    def _theorem(self, theorem: Record) -> str:
        some = ", ".join(
            self._declaration(name).strip("$")
            if not self.vocabulary[name].form and self._declaration(name)
            else self.tex.name(name)
            for name in theorem.get("some", [])
        )
        statements = " and ".join(f"${self.tex(parse(text))}$" for text in theorem["statements"])
        return f"{theorem['name']} gives {statements}" + (f" for some ${some}$" if some else "")

    def rows(self) -> list[Row]:
        widest = max((width(self.tex(s.tree)) for c in self.chains for s in c.steps), default=0)
        rows: list[Row] = []
        for chain in self.chains:
            first, *rest = self._chain_rows(chain, room=max(SHORT, min(LONG, LINE - widest)))
            if chain.when and rest:
                first, *rest = Row(rf"\text{{When }} {self._when(chain)}\text{{:}}"), first, *rest
            elif chain.when:
                beside = r"\quad\allowbreak " + _unbroken(rf"\text{{when }} {self._when(chain)}")
                if first.right:
                    first = replace(first, right=first.right + beside)
                else:
                    first = replace(first, left=first.left + beside)
            rows += [replace(first, opens=True), *rest]
        return rows

    def _chain_rows(self, chain: Chain, room: float) -> Iterator[Row]:
        """A row for each line. A start that is wider than `room` gets a row of its own."""
        lines = list({id(s.line): s.line for s in chain.steps}.values())
        start, first = self.tex(chain.start), chain.first_line
        beside = width(start) <= room
        if lines[0] is not first and (first.get("reason") or not beside):
            yield self._row(start, "", first)
            start = ""
        elif not beside and not is_one_line(chain):
            yield Row(start)
            start = ""
        for line in lines:
            steps = [step for step in chain.steps if step.line is line]
            right = " ".join(f"{RELATIONS[s.relation]} {self.tex(s.tree)}" for s in steps)
            pair = (start, right) if beside or not start else (f"{start} {right}", "")
            yield self._row(*pair, line)
            start = ""

    def _row(self, left: str, right: str, line: Record) -> Row:
        said = [line.get("reason", ""), *map(self._theorem, line.get("theorems", []))]
        cites = tuple(dict.fromkeys(use["name"] for use in line.get("uses", [])))
        mark = MARKS.get(line.get("mode", ""), "")
        mark = "" if mark in line.get("reason", "") and line.get("mode") == "assumed" else mark
        return Row(left, right, "; ".join(filter(None, said)), cites, mark)

    def statements(self) -> list[tuple[str, str]]:
        """Each conclusion as TeX, with any words that qualify it."""
        found = []
        chosen = [name for t in theorems_of(self.record) for name in t.get("some", [])]
        for chain in self.chains:
            steps = [(s.relation, s.tree) for s in chain.steps]
            steps = steps if is_one_line(chain) else [(chain.relation, chain.end)]
            tex = " ".join(
                [self.tex(chain.start), *(f"{RELATIONS[r]} {self.tex(t)}" for r, t in steps)]
            )
            free = self.vocabulary.free(ast.Tuple([chain.start, *(tree for _, tree in steps)]))
            some = ", ".join(self.tex.name(name) for name in chosen if name in free)
            words = [
                f"when ${self._when(chain)}$" * bool(chain.when),
                f"for some ${some}$" * bool(some),
            ]
            found.append((tex, ", ".join(filter(None, words))))
        return found

    def premises(self, stated: bool = False) -> dict[str, list[str]]:
        """The definitions and hypotheses, under the word that introduces each kind."""
        definitions = self.definitions(stated_trees(self.record) if stated else None)
        parts = {"Let": definitions, "Suppose": self.hypotheses()}
        return {word: items for word, items in parts.items() if items}

    def preamble(self, stated: bool = False) -> list[str]:
        """The premises in sentences: as one paragraph if they are short, else two."""
        sentences = in_sentences(self.premises(stated))
        return [" ".join(sentences)] if 0 < width("".join(sentences)) < LINE else sentences


def checked_display(display: Record, record: Record) -> Record:
    """The keywords of `derive` that say how a result is shown, if they make sense."""
    if not isinstance(display.get("key", ""), str):
        raise DerivationError("`key` is the statement in words")
    if display.get("folded", True) not in (True, "all"):
        raise DerivationError('`folded` is True or "all"')
    chains, picked = range(len(chains_of(record))), display.get("conclusion", [])
    if not isinstance(picked, list) or any(place not in chains for place in picked):
        raise DerivationError(f"`conclusion` is a list of chains, from 0 to {chains[-1]}")
    return display


def _unbroken(tex: str) -> str:
    """Braces keep a short formula from breaking across lines. A long one has to break."""
    return f"{{{tex}}}" if width(tex) < LONG else tex


def _inline(tex: str) -> str:
    return rf"$\displaystyle {_unbroken(tex)}$"


def in_sentences(premises: dict[str, list[str]]) -> list[str]:
    return [f"{word} {listed(items)}." for word, items in premises.items()]


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
