"""What a derivation shows, whatever the medium. Prose is Markdown with $maths$; the rest is TeX."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from ..errors import DerivationError
from ..language.calculus import how_smooth
from ..language.chains import (
    Chain,
    Record,
    chains_of,
    chosen_names,
    declarations_of,
    is_one_line,
    shown_trees,
    stated_trees,
)
from ..language.declarations import Name
from ..language.syntax import Tree, called, items, names_in, parse, remainder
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

    def followed_by(self, condition: str) -> "Row":
        beside = r"\quad\allowbreak " + _unbroken(condition)
        if self.right:
            return replace(self, right=self.right + beside)
        return replace(self, left=self.left + beside)


class Presentation:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.vocabulary = declarations_of(record)
        self.tex = Printer(self.vocabulary)
        self.chains = chains_of(record)
        used = map(self.vocabulary.names.get, self.vocabulary.mentioned(shown_trees(record)))
        ends = [end for x in used if x and x.kind == "variable" for end in x.arguments]
        self.nodes = self.vocabulary.nodes(shown_trees(record) + ends)

    def featured(self) -> list[int]:
        """The places of the chains whose conclusions stand above a proof, or in place of it."""
        display = self.record.get("display", {})
        return display.get("conclusion") or (
            [-1] if display.get("key") else [*range(len(self.chains))]
        )

    def _in_sight(self) -> list[Tree]:
        """What is left when the steps are folded away, as only those of a named result can be."""
        if "name" not in self.record:
            return shown_trees(self.record)
        is_folded = self.record.get("display", {}).get("folded") is True
        chains = [self.chains[n] for n in self.featured()] if is_folded else self.chains
        lines = {id(x): x for c in chains for x in (c.first_line, *(s.line for s in c.steps))}
        return stated_trees({**self.record, "lines": list(lines.values())})

    def definitions(self, trees: list[Tree] | None = None) -> list[str]:
        names = self.vocabulary.names
        used = self.vocabulary.mentioned(shown_trees(self.record) if trees is None else trees)
        return [
            _inline(f"{self.tex(parse(names[name].key))} = {self.tex(body)}")
            for name in used
            if (body := names[name].body) is not None
        ]

    def hypotheses(self) -> list[str]:
        free = self.vocabulary.free(ast.Tuple(shown_trees(self.record)))
        chosen = set(chosen_names(self.record))
        names = [name for name in self.vocabulary.names if name in free - chosen]
        found = [text for name in names if (text := self._declaration(name))]
        for name, shape in self._unusual_shapes().items():
            counts = ", ".join(self._extent(size) for size in shape)
            found.append(f"${self.tex.name(name)}$ is indexed by ${counts}$")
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
            if entry.form == "()" and any(map(self._is_bounded, letters)):
                return _inline(f"{tex} {SIGNS[entry.kind]}") + " everywhere"  # not just in range
            return _inline(f"{general} {SIGNS[entry.kind]}") + f" for all ${every}$"
        if entry.kind == "size" and name in self._unexplained():
            return _inline(rf"{tex} \in \{{1, 2, \dots\}}")
        if entry.is_letter and (bounds := self._range(name)):
            # An index that runs over whole arrays goes without saying. So does one into a formula,
            # unless something is said of its size, which may then be less than the formula's.
            ends = self._ends(ast.Name(name))
            guess = ends if ends[1] in self.vocabulary.sizes - self._sizes_spoken_of() else None
            spans = {self._ends(size) if size else guess for size in self._indexed_by(name)}
            is_plain = entry.kind == "index" and _is_usual(*ends) and not ends[1].isdigit()
            is_shown = self._picks_an_entry(name) and ends[1] not in self._unexplained()
            return "" if is_plain and is_shown and spans == {ends} else _inline(bounds)
        return ""

    def _is_bounded(self, name: str) -> bool:
        """Whether the page restricts the name, so that "for all" of it might seem to as well."""
        entry = self.vocabulary.names.get(name)
        if entry and entry.is_letter:
            return bool(self._range(name)) or name in self.record.get("fixed", [])
        given = ast.Tuple(list(map(parse, self.record.get("given", []))))
        return bool(entry and (entry.kind != "real" or name in self.vocabulary.free(given)))

    def _ends(self, size: Tree) -> tuple[str, ...]:
        """The range of a letter, or that from 1 to a size."""
        entry = self.vocabulary.names.get(ast.unparse(size))
        ends = entry.arguments if entry and entry.is_letter else (ast.Constant(1), size)
        return tuple(map(ast.unparse, ends))

    def _extent(self, size: Tree) -> str:
        low, high = (self.tex(parse(end)) for end in self._ends(size))
        return rf"\{{{low}, \dots, {high}\}}"

    def _unusual_shapes(self) -> dict[str, tuple[Tree, ...]]:
        """Of arrays that lack an index somewhere, unless their size is plain without it."""
        given = {n.value: len(items(n.slice)) for n in self.nodes if isinstance(n, ast.Subscript)}
        found, odd = {}, self._unexplained() | self.vocabulary.dimensions - self.vocabulary.sizes
        is_mixed = len(self.record.get("evidence", {}).get("sizes", [])) > 1  # in the label
        odd |= {*self.record.get("sizes", {})} if is_mixed else set()
        for node in (node for node in self.nodes if isinstance(node, ast.Name)):
            entry = self.vocabulary.names.get(node.id)
            if entry and entry.form == "[]":
                ends = map(self._ends, entry.arguments[given.get(node, 0) :])
                if any(
                    not _is_usual(a, b) or b in odd or is_mixed and b.isdigit() for a, b in ends
                ):
                    found[node.id] = entry.arguments
        return found

    def _indexed_by(self, letter: str) -> Iterator[Tree | None]:
        """For each place where the letter is an index, the size declared there, if any."""
        names = self.vocabulary.names
        passed = {ast.unparse(a) for f in names.values() if f.form == "()" for a in f.arguments}
        for node in (node for node in self.nodes if isinstance(node, ast.Subscript)):
            array = (
                None if ast.unparse(node.value) in passed else names.get(ast.unparse(node.value))
            )
            places = zip_longest(items(node.slice), array.arguments if array else ())
            yield from (size for index, size in places if index and ast.unparse(index) == letter)

    def _picks_an_entry(self, letter: str) -> bool:
        """Whether it is an index where it is free, and in the statement if it is free there."""
        names, shown = self.vocabulary, self._in_sight()
        shown = shown if letter in names.free(ast.Tuple(shown)) else shown_trees(self.record)
        through = (names[n].body for n in names.mentioned(shown) if letter in names.free(parse(n)))
        parts: list[ast.AST] = [*shown, *filter(None, through)]
        for part in parts:  # the list grows as it is read
            if letter in names.free(part):
                if isinstance(part, ast.Subscript) and letter in map(
                    ast.unparse, items(part.slice)
                ):
                    return True
                parts += ast.iter_child_nodes(part)
        return False

    def _unexplained(self) -> set[str]:
        """The sizes in use that are not in the label, nor the end of a sum from 1, nor of an I."""
        counts = {*self.record.get("sizes", {})}
        for node in (x for x in self.vocabulary.nodes(self._in_sight()) if isinstance(x, ast.Call)):
            ranges = node.args[1:] if called(node) in ("Sum", "Product") else []
            spans = (tuple(map(ast.unparse, items(r)[1:])) or self._ends(r) for r in ranges)
            counts |= {high for low, high in spans if low == "1"}
            counts |= {ast.unparse(node.args[0])} if called(node) == "eye" else set()
        return self._sizes_spoken_of() - counts

    def _sizes_spoken_of(self) -> set[str]:
        """Those that are in the label, in a formula, or in a shape or range that is not usual."""
        written = {node.id for node in self.nodes if isinstance(node, ast.Name)}
        entries = [self.vocabulary[name] for name in written & self.vocabulary.names.keys()]
        shapes = [size for entry in entries if entry.form == "[]" for size in entry.arguments]
        pairs = map(self._ends, [*map(ast.Name, written), *shapes])
        odd = (parse(end) for ends in pairs if not _is_usual(*ends) for end in ends)
        found = written.union(*map(names_in, odd), self.record.get("sizes", {}))
        return found & self.vocabulary.sizes

    def _letters_for(self, entry: Name) -> list[str]:
        """Letters with which to write the general entry of an array, or value of a function."""
        found: list[str] = []
        for size in map(ast.unparse, entry.arguments):
            fitting = [
                name
                for name, letter in self.vocabulary.names.items()
                if letter.kind == "index" and name not in found + self.record.get("fixed", [])
                if name == size or self._ends(ast.Name(name)) == ("1", size)
            ]
            if entry.form == "[]" and not fitting:
                return []
            found.append(fitting[0] if entry.form == "[]" else size)
        return found

    def _range(self, name: str) -> str:
        entry, tex = self.vocabulary[name], self.tex.name(name)
        low, high = map(self.tex, entry.arguments)
        if entry.kind == "index" and not self._picks_an_entry(name):
            return rf"{tex} \in {self._extent(ast.Name(name))}"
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

    def _vanishing(self, chain: Chain) -> str:
        """Where a remainder O(h) is meant, for a reader might take h to be large."""
        order = remainder(chain.end)[1]
        return rf"{self.tex.name(order[0])} \to 0" if order else ""

    def _theorem(self, theorem: Record) -> str:
        chosen = theorem.get("some", [])
        some = ", ".join(self._declaration(name) or f"${self.tex.name(name)}$" for name in chosen)
        statements = " and ".join(f"${self.tex(parse(text))}$" for text in theorem["statements"])
        return f"{theorem['name']} gives {statements}" + (f" for some {some}" if some else "")

    def rows(self) -> list[Row]:
        widest = max((width(self.tex(s.tree)) for c in self.chains for s in c.steps), default=0)
        rows: list[Row] = []
        for chain in self.chains:
            own = list(self._chain_rows(chain, room=max(SHORT, min(LONG, LINE - widest))))
            if vanishing := self._vanishing(chain):
                own[-1] = own[-1].followed_by(rf"\text{{as }} {vanishing}")
            if chain.when and len(own) > 1:
                own.insert(0, Row(rf"\text{{When }} {self._when(chain)}\text{{:}}"))
            elif chain.when:
                own[0] = own[0].followed_by(rf"\text{{when }} {self._when(chain)}")
            rows += [replace(own[0], opens=True), *own[1:]]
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
        chosen = chosen_names(self.record)
        for chain in self.chains:
            steps = [(s.relation, s.tree) for s in chain.steps]
            steps = steps if is_one_line(chain) else [(chain.relation, chain.end)]
            tex = self.tex(chain.start) + "".join(
                f" {RELATIONS[r]} {self.tex(t)}" for r, t in steps
            )
            free = self.vocabulary.free(ast.Tuple([chain.start, *(tree for _, tree in steps)]))
            some = ", ".join(self.tex.name(name) for name in chosen if name in free)
            words = {"as": self._vanishing(chain), "when": self._when(chain), "for some": some}
            found.append((tex, ", ".join(f"{word} ${x}$" for word, x in words.items() if x)))
        return found

    def premises(self, stated: bool = False) -> dict[str, list[str]]:
        """The definitions and hypotheses, under the word that introduces each kind."""
        definitions = self.definitions(stated_trees(self.record) if stated else None)
        parts = {"Let": definitions, "Suppose": self.hypotheses()}
        return {word: texts for word, texts in parts.items() if texts}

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
    places, picked = range(len(chains_of(record))), display.get("conclusion", [])
    if not isinstance(picked, list) or any(place not in places for place in picked):
        raise DerivationError(f"`conclusion` is a list of chains, from 0 to {places[-1]}")
    return display


def _is_usual(low: str, high: str) -> bool:
    """Whether a range is from 1 to a name, or has numbers for ends, which the label gives."""
    return low == "1" and high.isidentifier() or low.isdigit() and high.isdigit()


def _unbroken(tex: str) -> str:
    """Braces keep a short formula from breaking across lines. A long one has to break."""
    return f"{{{tex}}}" if width(tex) < LONG else tex


def _inline(tex: str) -> str:
    return rf"$\displaystyle {_unbroken(tex)}$"


def in_sentences(premises: dict[str, list[str]]) -> list[str]:
    return [f"{word} {listed(texts)}." for word, texts in premises.items()]


def listed(texts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
