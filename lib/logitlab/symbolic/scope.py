"""What an author writes: a scope of names, and lines of mathematics with their supports."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sympy import Expr

from . import effort
from .audit import Line, audited
from .errors import DerivationError
from .language.chains import Record, chosen_names, declarations_of, shown_trees
from .language.declarations import MOST_CHARACTERS, PARTS, Declarations, declarations
from .language.lookalikes import refuse_lookalikes
from .language.reader import Reader
from .language.syntax import name_in, parse
from .language.terms import MOST_VALUES
from .language.tex import Printer
from .prover.walk import smoothness_for
from .records import index
from .records.derivation import Derivation
from .records.evidence import compact, verified
from .records.presentation import DISPLAY, Presentation, checked_display
from .tools.sympy_objects import to_sympy

MOST_LINES = 100
Texts = str | Sequence[str]
Table = Mapping[str, str] | None


@dataclass(frozen=True)
class Support:
    """Something that follows a line's reason, such as `use(...)`."""

    key: str
    value: Any


assumed, numerically, argued = (Support("mode", m) for m in ("assumed", "numerically", "argued"))
Written = str | tuple[str | Support, ...]


def use(name: str | Derivation, changes: Table = None, /, **more: str) -> Support:
    """Bring in an earlier result, with some of its names replaced."""
    replaced = {key: str(value) for key, value in (*_items(changes), *more.items())}
    name = name.name if isinstance(name, Derivation) else _words(name, "the name of a result")
    return Support("uses", [compact({"name": name, "with": replaced})])


def theorem(name: str, *statements: str, some: str = "") -> Support:
    """Take one instance of a named theorem on trust. `some` names what it says exists."""
    if not name.strip() or not statements:
        raise DerivationError("a theorem needs its name and the instance that is used")
    instance = {"name": name, "statements": list(statements), "some": _names(some)}
    return Support("theorems", [compact(instance)])


def by(name: str) -> Support:
    """Name the theorem behind a step that the prover makes unaided, for the label to carry."""
    if not name.strip():
        raise DerivationError("`by` needs the name of a theorem")
    return Support("by", [name])


def when(*conditions: str) -> Support:
    """A hypothesis for this chain alone."""
    return Support("when", list(conditions))


class Scope:
    """The names that derivations may use. See docs/derivations.md."""

    def __init__(
        self,
        real: str = "",
        *,
        positive: str = "",
        nonnegative: str = "",
        binary: str = "",
        integer: str = "",
        sizes: str = "",
        indices: Table = None,
        variables: Table = None,
        define: Table = None,
        given: Texts = (),
        tex: Table = None,
        _parent: "Scope | None" = None,
    ) -> None:
        kinds = {"size": sizes, "real": real, "positive": positive, "nonnegative": nonnegative}
        kinds |= {"binary": binary, "integer": integer}
        new = {
            "declare": [(key, kind) for kind, text in kinds.items() for key in declarations(text)],
            "indices": _each(indices),
            "variables": _each(variables),
            "define": [(key, str(text)) for key, text in _items(define)],
            "tex": _items(tex),
        }
        self.data: dict[str, dict[str, str]] = {}
        for part in PARTS:
            entries = self.data[part] = dict(_parent.data[part]) if _parent else {}
            for key, text in new[part]:
                if entries.get(key, text) != text and part != "tex":
                    raise DerivationError(f"{key} already has a meaning in this scope")
                entries[key] = text
        self.given: list[str] = [*(_parent.given if _parent else ()), *_texts(given)]
        with effort.limited():
            self.vocabulary = Declarations(self.data)

    def extend(self, real: str = "", **more: Any) -> "Scope":
        """This scope with further names or hypotheses."""
        return Scope(real, **more, _parent=self)

    def derive(self, name: str, title: str, *lines: Written, **options: Any) -> Derivation:
        """Check the lines. Keywords: given, define, fixed, sizes, only and example say what is
        claimed; key, folded, conclusion and setting_above say how the book shows it.
        """
        display = compact({word: options.pop(word, None) for word in DISPLAY})
        try:
            with effort.limited():
                record = {**_heading(name, title), **self._record(lines, **options)}
                record["display"] = checked_display(display, record)
        except DerivationError as error:
            raise DerivationError(f'"{name}": {error}') from None

        def earlier(cited: str) -> Record:
            if cited == name:
                raise DerivationError("a result cannot use itself")
            return index.find(cited)

        return _registered(verified(record, earlier))

    def argue(self, name: str, title: str, statement: str, reason: str = "") -> Derivation:
        """Record a result that is stated, and argued or cited, in prose alone."""
        prose = {"statement": statement, "reason": reason, "evidence": {"level": "argued"}}
        return _registered(compact({**_heading(name, title), **prose}))

    def audit(self, *lines: Written, **options: Any) -> list[Line]:
        """The verdict on each step, without raising for one that is wrong."""
        with effort.limited():
            return audited(self._record(lines, **options), index.find)

    def preamble(self, *lines: Written, **options: Any) -> str:
        """The definitions and hypotheses that these lines would be shown with, as Markdown."""
        with effort.limited():
            record = self._record(lines, **options)
            smooth = smoothness_for(record, index.find)
            return " ".join(Presentation({**record, "evidence": {"smooth": smooth}}).preamble())

    def tex(self, text: str) -> str:
        with effort.limited():
            return Printer(self.vocabulary)(parse(text))

    def sympy(self, text: str) -> Expr:
        """The expression as an ordinary SymPy object, with definitions written out."""
        with effort.limited():
            refuse_lookalikes(self.vocabulary, [parse(text)])
            return to_sympy(Reader(self.vocabulary).read(parse(text))[0])

    def _record(
        self,
        lines: Iterable[Written],
        *,
        given: Texts = (),
        define: Table = None,
        fixed: Texts = (),
        sizes: Mapping[str, Iterable[int]] | None = None,
        only: str = "",
        example: Table = None,
    ) -> Record:
        vocabulary = (self.extend(define=define) if define else self).vocabulary
        record: Record = {
            "scope": {},
            "given": [*self.given, *_texts(given)],
            "fixed": _names(fixed),
            "sizes": {name: _sizes(name, values) for name, values in _items(sizes)},
            "only": _words(only, "words for `only`"),
            "example": {key: str(value) for key, value in _items(example)},
            "lines": [_line(line) for line in lines],
        }
        if len(record["lines"]) + len(record["given"]) > MOST_LINES:
            raise DerivationError(f"there may be at most {MOST_LINES} lines and hypotheses")
        if len(str(record)) > MOST_CHARACTERS:
            raise DerivationError(f"a derivation may have at most {MOST_CHARACTERS:,} characters")
        if not record["lines"]:
            raise DerivationError("a derivation needs at least one step")
        for name in record["fixed"]:
            if not vocabulary[name].is_letter:
                raise DerivationError(f"only an index or a variable can be fixed, not {name}")
        for name in record["sizes"]:
            if name not in vocabulary.sizes:
                raise DerivationError(f"{name} is not a size")
        if not 1 <= math.prod(map(len, record["sizes"].values())) <= MOST_VALUES:
            raise DerivationError(f"`sizes` must give from 1 to {MOST_VALUES} choices in all")
        shown = shown_trees(record)
        uses = [use for line in record["lines"] for use in line.get("uses", [])]
        texts = [text for use in uses for text in use.get("with", {}).values()]
        texts += [*record["sizes"], *record["example"], *record["example"].values()]
        texts += chosen_names(record)
        # A cited result's other names keep their meaning, so they too must be at hand.
        texts += [name for use in uses for name in declarations_of(index.find(use["name"])).names]
        record["scope"] = vocabulary.pruned([*shown, *map(parse, texts)])
        refuse_lookalikes(declarations_of(record), shown)
        return compact(record)


def _heading(name: str, title: str) -> Record:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise DerivationError("a name is lower-case words joined by hyphens; the title follows")
    return {"name": name, "title": title}


def _registered(record: Record) -> Derivation:
    derivation = Derivation(record)
    index.session[record["name"]] = record
    return derivation


def _sizes(name: str, values: Iterable[int]) -> list[int]:
    listed = list(islice(values, MOST_VALUES + 1)) if isinstance(values, Iterable) else []
    if not listed or not all(value in range(1, MOST_VALUES + 1) for value in listed):
        raise DerivationError(f"{name} needs a list of whole numbers from 1 to {MOST_VALUES}")
    return list(map(int, listed))


def _words(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise DerivationError(f"expected {what}, not {text!r}")
    return text.strip()


def _texts(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _names(names: Texts) -> list[str]:
    return [name_in(parse(name)) for text in _texts(names) for name in declarations(text)]


def _items(table: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    if table and not isinstance(table, Mapping):
        raise DerivationError(f"expected a dict with names for keys, not {table!r}")
    return list((table or {}).items())


def _each(table: Table) -> list[tuple[str, str]]:
    return [(key, str(text)) for keys, text in _items(table) for key in declarations(keys)]


def _line(written: Written) -> Record:
    text, *rest = written if isinstance(written, (tuple, list)) and written else (written,)
    line: Record = {"text": text}
    if rest and isinstance(rest[0], str):
        line["reason"] = rest.pop(0)
    if not isinstance(text, str) or not all(isinstance(item, Support) for item in rest):
        raise DerivationError(f"a line is (text, reason, supports...), not {written!r}")
    for support in (item for item in rest if isinstance(item, Support)):
        if support.key != "mode":
            line[support.key] = line.get(support.key, []) + support.value
        elif line.setdefault("mode", support.value) != support.value:
            raise DerivationError(f"`{text}` cannot be both {line['mode']} and {support.value}")
    if line.get("mode") == "argued" and not line.get("reason"):
        raise DerivationError(f"`{text}` is argued, so it needs its argument as the reason")
    return {"text": text, **compact(line)}
