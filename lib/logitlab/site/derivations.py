"""The directive `derivation`, which a checked derivation emits."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from ..symbolic.language.chains import Record
from ..symbolic.language.tex import width
from ..symbolic.records.labels import caveat_of, phrases_of
from ..symbolic.records.presentation import SHORT, Presentation, Row, in_sentences
from .boxes import SPACING, box, boxed, fold, maths
from .contents import numbered

logger = logging.getLogger(__name__)
BESIDE = 40  # letters; in print, a wider formula has its reason underneath
DENSE = 60  # letters of definitions or hypotheses

Premises = dict[str, list[str]]  # under the word that introduces each kind


@dataclass
class Told:
    """What the boxes of one section have told the reader so far."""

    setting: set[str] = field(default_factory=set)  # definitions, signs and ranges
    given: set[str] = field(default_factory=set)  # the hypotheses of the last box


def _column(share: float, before: str = "") -> tuple[str, str]:
    return (
        rf"\parbox[t]{{{share:.2f}\linewidth}}{{\raggedright{SPACING}{before} ",
        "}",
    )


class ResultDirective(SphinxDirective):
    def prose(self, text: str) -> list[nodes.Node]:
        return self.state.inline_text(text, self.lineno)[0] if text else []

    def premises(self, premises: Premises) -> list[box]:
        """Sentences if there is little to say, and otherwise lists with room between the items."""
        if all(len(items) < 3 or width("".join(items)) < DENSE for items in premises.values()):
            text = " ".join(in_sentences(premises))
            return [boxed("derivation-given", *self.prose(text))] if text else []
        found = []
        for word, items in premises.items():
            cells = [boxed("derivation-item", *self.prose(item)) for item in items]
            head = boxed("derivation-word", nodes.Text(word))
            found.append(
                boxed("derivation-given derivation-list", head, boxed("derivation-items", *cells))
            )
        return found

    def statement(self, tex: str, words: str) -> box:
        return boxed("result-statement", maths(tex), nodes.Text(" "), *self.prose(words))

    def link(self, label: str, words: str) -> addnodes.pending_xref:
        target = {"refdomain": "std", "reftype": "result", "reftarget": label}
        return addnodes.pending_xref(
            "", nodes.inline("", "", *self.prose(words)), **target, refdoc=self.env.docname
        )

    def footer(self, record: Record, *remarks: str) -> box:
        """The label, each phrase of it linked to its meaning, and any sentences after it."""
        parts: list[nodes.Node] = []
        for meaning, phrase in phrases_of(record).items():
            words = phrase.lstrip(", ")
            if parts:
                parts.append(nodes.Text(phrase.removesuffix(words)))
            parts.append(self.link(f"label-{meaning}", words if parts else words.capitalize()))
        if after := " ".join(filter(None, [caveat_of(record), *remarks])):
            parts.append(nodes.Text(f". {after}"))
        return boxed("derivation-label", *parts)


class DerivationDirective(ResultDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        record = json.loads("\n".join(self.content))
        sheet, display = Presentation(record), record.get("display", {})
        key, folded = display.get("key"), display.get("folded")
        number = self.next_number() if key else ""
        title = [boxed("derivation-number", nodes.Text(number))] if key else []
        title.append(boxed("derivation-name", *self.prose(record["title"])))
        parts = [boxed("derivation-title", *title)]
        if key:
            parts.append(boxed("derivation-words", *self.prose(key)))
        news = {} if folded == "all" else self.news(sheet, display)
        parts += self.premises(news)
        prose = filter(None, (record.get("statement"), record.get("reason")))
        parts += [boxed("derivation-prose", *self.prose(text)) for text in prose]
        parts += self.conclusion(sheet, display)
        parts += self.proof(sheet, display, news)
        parts.append(self.footer(record))
        whole = boxed("derivation-key derivation" if key else "derivation", *parts)
        whole["classes"] += ["derivation-folded"] if folded else []
        self.anchor(whole, record, number)
        return [whole]

    def next_number(self) -> str:
        count = 1 + self.env.new_serialno("key results")
        return f"Result {numbered(self.env, self.env.docname, count)}"

    def told(self) -> Told:
        """The state of the `##` section that is being read, which is the page's last so far."""
        section = _last_section(_last_section(self.state.document))
        return self.env.temp_data.setdefault("told", {}).setdefault(section, Told())

    def news(self, sheet: Presentation, display: Record) -> Premises:
        """The premises that the reader has not just been told, which are then counted as told.

        A hypothesis is repeated unless the box before had it too, and always in a key result.
        """
        told, given = self.told(), set(sheet.given())
        premises = sheet.premises(stated=bool(display.get("folded")))
        setting = {item for items in premises.values() for item in items} - given
        known = setting if display.get("setting_above") else told.setting & setting
        if not display.get("key"):
            known = known | (told.given & given)
        told.setting, told.given = told.setting | setting, given
        news = {word: [i for i in items if i not in known] for word, items in premises.items()}
        return {word: items for word, items in news.items() if items}

    def conclusion(self, sheet: Presentation, display: Record) -> list[box]:
        """The statement that stands above a key result's proof, or in place of a folded one."""
        key, folded = display.get("key"), display.get("folded")
        if folded == "all" or not (key or folded):
            return []
        statements = sheet.statements()
        picked = sheet.featured()
        return [boxed("derivation-conclusion", *(self.statement(*statements[n]) for n in picked))]

    def proof(self, sheet: Presentation, display: Record, news: Premises) -> list[box]:
        """The steps, with the whole setting to hand if some of it was left out above."""
        if not (rows := sheet.rows()):
            return []
        indent = max((width(row.left) for row in rows if row.right), default=0)
        steps = boxed("derivation-rows", *(self.row(row, sheet.record, indent) for row in rows))
        setting = self.premises(sheet.premises()) if sheet.premises() != news else []
        if display.get("folded"):
            return [fold("derivation-steps", [nodes.Text("Show the steps")], *setting, steps)]
        parts = [boxed("derivation-caption", nodes.Text("Proof"))] if display.get("key") else []
        parts.append(steps)
        if setting:
            summary: list[nodes.Node] = [nodes.Text("The full setting")]
            parts.append(fold("derivation-setting", summary, *setting, printed=False))
        return parts

    def anchor(self, node: box, record: Record, number: str) -> None:
        """A reference with no words of its own reads as the number, or else as the title."""
        label, labels = f"result-{record['name']}", self.env.get_domain("std")
        if label in labels.data["labels"]:
            logger.warning("two results are named %s", record["name"], location=self.env.docname)
        node["ids"].append(label)
        title = number or re.sub(r"[$\\{}]", "", record["title"])
        labels.note_hyperlink_target(label, self.env.docname, label, title)  # type: ignore[attr-defined]

    def row(self, row: Row, record: Record, indent: float) -> box:
        said = [self.prose(row.reason)] if row.reason else []
        for name in row.cites:
            link = self.link(f"result-{name}", record["cites"][name]["title"])
            said.append([nodes.Text("see "), link])
        said += [[nodes.emphasis("", row.mark)]] if row.mark else []
        reason = [node for piece in said for node in (nodes.Text("; "), *piece)][1:]
        left = 0.03 + 0.0135 * indent
        beside = width(row.right or row.left) + indent * bool(row.right) <= BESIDE
        span = 0.64 if beside and reason else 0.99
        if row.right:
            start = [maths(row.left)] if row.left else []
            cells = [
                boxed(
                    "derivation-left" + " derivation-long" * (width(row.left) > SHORT),
                    *start,
                    latex=(rf"\makebox[{left:.2f}\linewidth][r]{{", "}"),
                ),
                boxed(
                    "derivation-right",
                    maths("{}" + row.right),
                    latex=_column(span - left, r"\hangindent=1.5em"),
                ),
            ]
        else:
            cells = [
                boxed(
                    "derivation-whole", maths(row.left), latex=_column(span, r"\hangindent=1.5em")
                )
            ]
        if reason:
            before, after = _column(0.33 if beside else 0.8, r"\footnotesize")
            before = (
                r"\hfill" if beside else r"\par\nobreak\smallskip\hspace*{0.19\linewidth}"
            ) + before
            cells.append(boxed("derivation-reason", *reason, latex=(before, after)))
        return boxed("derivation-row" + " derivation-opens" * row.opens, *cells)


def _last_section(outer: nodes.Element) -> nodes.Element:
    """The last section directly within it or, if it has none, itself."""
    return next((n for n in reversed(outer.children) if isinstance(n, nodes.section)), outer)


def _resolve(
    app: Sphinx, env: BuildEnvironment, node: Any, content: nodes.Node
) -> nodes.Node | None:
    """Link to a result or a label's meaning. In a part of the book built alone, leave the words."""
    if node["reftype"] != "result":
        return None
    page, place = env.get_domain("std").data["anonlabels"].get(node["reftarget"], ("", ""))
    return make_refnode(app.builder, node["refdoc"], page, place, content) if page else content


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension(f"{__package__}.boxes")
    app.add_directive("derivation", DerivationDirective)
    app.connect("missing-reference", _resolve)
    return {"parallel_read_safe": True}
