"""The directives of the page of results: its tables, counted from the index, and its list."""

import json
from collections import Counter
from importlib.resources import files
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from ..symbolic import index
from ..symbolic.language.chains import Record
from ..symbolic.records.labels import MEANINGS, meanings_of
from ..symbolic.records.presentation import Presentation
from .boxes import box, boxed
from .contents import numbered
from .derivations import ResultDirective
from .own_course.edition import PageFile, edition_of


def sympy_counts() -> dict[str, Counter[str]]:
    """For each result, its "equalities", and how many stock SymPy has "confirmed" in the tests."""
    text = (files("logitlab.symbolic") / "sympy-confirmed.json").read_text(encoding="utf-8")
    return {name: Counter(counts) for name, counts in json.loads(text).items()}


def sympy_remark(counts: Counter[str]) -> str:
    confirmed, equalities = counts["confirmed"], counts["equalities"]
    if not equalities:
        return ""
    return f"Equalities redone by SymPy: {confirmed} of {equalities}."


class PageDirective(ResultDirective):
    def chapters(self) -> dict[str, tuple[str, list[Record]]]:
        """The numbered title and the results of each chapter in the contents, by its page."""
        self.env.note_reread()  # the index is not among the page's sources
        stored, found = index.chapters(self.env.srcdir), {}
        for number, page in enumerate(self.config.logitlab_contents.chapters, 1):
            if records := stored.get(Path(page).name):
                title = PageFile(Path(self.env.doc2path(page))).title
                renumbered = edition_of(self.env).mentions.renumber(json.dumps(records), page)
                found[page] = (f"{number}. {title}", json.loads(renumbered))
        return found

    def markdown(self, kind: str, lines: list[str]) -> list[nodes.Node]:
        holder = boxed(kind, nodes.comment())
        self.state.nested_parse(lines, 0, holder)  # type: ignore[arg-type]
        return [holder]


class LabelCounts(PageDirective):
    """How many results have each kind of label."""

    def run(self) -> list[nodes.Node]:
        book = [record for _, records in self.chapters().values() for record in records]
        counts = Counter(meaning for record in book for meaning in meanings_of(record))
        table = ["| Label | Results |", "|:--|--:|"]
        table += [f"| {words.capitalize()} | {counts[key]} |" for key, words in MEANINGS.items()]
        return self.markdown("result-counts", table)


class ResultContents(PageDirective):
    """The chapters, with how much SymPy has redone in each."""

    def run(self) -> list[nodes.Node]:
        by_sympy, total = sympy_counts(), Counter[str]()
        table = ["| Chapter | Results | SymPy |", "|:--|--:|--:|"]
        for page, (title, records) in self.chapters().items():
            counts = Counter(results=len(records))
            for record in records:
                counts += by_sympy.get(record["name"], Counter())
            table.append(_row(f"{{ref}}`{title} <results-{Path(page).name}>`", counts))
            total += counts
        return self.markdown("result-contents", [*table, _row("**All**", total)])


def _row(heading: str, counts: Counter[str]) -> str:
    return f"| {heading} | {counts['results']} | {counts['confirmed']} of {counts['equalities']} |"


class Results(PageDirective):
    """A section for each chapter, with the statement of every result in it."""

    def run(self) -> list[nodes.Node]:
        by_sympy, labels = sympy_counts(), self.env.get_domain("std")
        sections: list[nodes.Node] = []
        for page, (title, records) in self.chapters().items():
            label = f"results-{Path(page).name}"
            labels.note_hyperlink_target(label, self.env.docname, label, title)  # type: ignore[attr-defined]
            keys = [r["name"] for r in records if "key" in r.get("display", {})]
            numbers = {name: numbered(self.env, page, n) for n, name in enumerate(keys, 1)}
            entries = [
                self.entry(r, numbers.get(r["name"]), by_sympy.get(r["name"], Counter()))
                for r in records
            ]
            sections.append(nodes.section("", nodes.title(title, title), *entries, ids=[label]))
        return sections

    def entry(self, record: Record, number: str | None, by_sympy: Counter[str]) -> box:
        shown = Presentation(record)
        title = [boxed("derivation-number", nodes.Text(f"Result {number}"))] if number else []
        title.append(
            boxed("derivation-name", self.link(f"result-{record['name']}", record["title"]))
        )
        parts = [boxed("derivation-title", *title)]
        if number:
            parts.append(boxed("derivation-words", *self.prose(record["display"]["key"])))
        parts += self.premises(shown.premises(stated=True))
        if "statement" in record:
            parts.append(boxed("derivation-prose", *self.prose(record["statement"])))
        parts += [self.statement(tex, words) for tex, words in shown.statements()]
        parts.append(self.footer(record, sympy_remark(by_sympy)))
        return boxed("result result-key" if number else "result", *parts)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("label-counts", LabelCounts)
    app.add_directive("result-contents", ResultContents)
    app.add_directive("results", Results)
    return {"parallel_read_safe": True}
