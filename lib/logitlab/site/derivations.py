"""The directive `derivation`, which a checked derivation emits."""

import json
import re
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
from ..symbolic.records.presentation import SHORT, Presentation, Row

logger = logging.getLogger(__name__)
BESIDE = 40  # letters; in print, a wider formula has its reason underneath
DENSE = 60  # letters of definitions or hypotheses
SPACING = r"\relpenalty=100\binoppenalty=200\lineskiplimit=3pt\lineskip=4pt"
LATEX = {
    "derivation": (
        r"\par\addvspace{\bigskipamount}\begingroup\parindent=0pt\parskip=0pt\raggedright"
        rf"{SPACING}"
        r"{\color{black!35}\hrule height 0.4pt}\nobreak\medskip\leavevmode ",
        r"\par\nobreak\smallskip{\color{black!35}\hrule height 0.4pt}\endgroup"
        r"\addvspace{\medskipamount}",
    ),
    "result": (
        r"\par\addvspace{\medskipamount}\begingroup\parindent=0pt\parskip=0pt\raggedright"
        rf"{SPACING} ",
        r"\par\endgroup\addvspace{\medskipamount}",
    ),
    "derivation-title": (r"\textbf{", r"}\par\nobreak\smallskip "),
    "derivation-given": (r"{\small ", r"\par}\nobreak\smallskip "),
    "derivation-word": (r"\hangindent=4.5em\makebox[4.5em][l]{", "}"),
    "derivation-item": ("", r"\hskip 1.5em plus 2em\penalty0\relax"),
    "derivation-prose": ("", r"\par\smallskip "),
    "derivation-row": (r"\par\smallskip\noindent ", r"\par\smallskip "),
    "derivation-label": (r"\nobreak{\raggedleft\footnotesize\itshape ", r"\par}"),
    "result-statement": (r"{\leftskip=1.5em ", r"\par}\nobreak\smallskip "),
}


class box(nodes.General, nodes.Element):
    """A <div> on the site, and a pair of TeX fragments in print."""


class text_box(box, nodes.TextElement):
    pass


def _visit_html(writer: Any, node: box) -> None:
    writer.body.append(writer.starttag(node, "div", "", **node.get("html", {})))


def _depart_html(writer: Any, node: box) -> None:
    writer.body.append("</div>\n")


def _visit_latex(writer: Any, node: box) -> None:
    writer.body.append("\n" * bool(node["ids"]) + node["latex"][0])
    writer.body += [writer.hypertarget(name) for name in node["ids"]]


def _depart_latex(writer: Any, node: box) -> None:
    writer.body.append(node["latex"][1] + "%\n")


def boxed(name: str, *children: nodes.Node, latex: tuple[str, str] | None = None) -> box:
    inline = all(isinstance(child, (nodes.Inline, nodes.Text)) for child in children)
    made = (text_box if inline else box)(classes=name.split())
    made["latex"] = latex or LATEX.get(name.split()[0], ("", ""))
    made.extend(children)
    return made


def maths(tex: str) -> nodes.math:
    tex = rf"\displaystyle {tex}"
    return nodes.math(tex, tex)


def _column(share: float, before: str = "") -> tuple[str, str]:
    return (
        rf"\parbox[t]{{{share:.2f}\linewidth}}{{\raggedright{SPACING}{before} ",
        "}",
    )


class ResultDirective(SphinxDirective):
    def prose(self, text: str) -> list[nodes.Node]:
        return self.state.inline_text(text, self.lineno)[0] if text else []

    def premises(self, sheet: Presentation, stated: bool) -> list[box]:
        """Sentences if there is little to say, and otherwise lists with room between the items."""
        premises = sheet.premises(stated)
        if all(len(items) < 3 or width("".join(items)) < DENSE for items in premises.values()):
            return [boxed("derivation-given", *self.prose(text)) for text in sheet.preamble(stated)]
        found = []
        for word, items in premises.items():
            cells = [boxed("derivation-item", *self.prose(item)) for item in items]
            head = boxed("derivation-word", nodes.Text(word))
            found.append(
                boxed("derivation-given derivation-list", head, boxed("derivation-items", *cells))
            )
        return [*found, boxed("derivation-given", nodes.Text("Then"))]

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
        sheet = Presentation(record)
        parts = [boxed("derivation-title", *self.prose(record["title"]))]
        parts += self.premises(sheet, stated=False)
        prose = filter(None, (record.get("statement"), record.get("reason")))
        parts += [boxed("derivation-prose", *self.prose(text)) for text in prose]
        if rows := sheet.rows():
            indent = max((width(row.left) for row in rows if row.right), default=0)
            parts.append(boxed("derivation-rows", *(self.row(r, record, indent) for r in rows)))
        parts.append(self.footer(record))
        whole = boxed("derivation", *parts)
        self.anchor(whole, record)
        return [whole]

    def anchor(self, node: box, record: Record) -> None:
        label, labels = f"result-{record['name']}", self.env.get_domain("std")
        if label in labels.data["labels"]:
            logger.warning("two results are named %s", record["name"], location=self.env.docname)
        node["ids"].append(label)
        title = re.sub(r"[$\\{}]", "", record["title"])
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


def _resolve(
    app: Sphinx, env: BuildEnvironment, node: Any, content: nodes.Node
) -> nodes.Node | None:
    """Link to a result or a label's meaning. In a part of the book built alone, leave the words."""
    if node["reftype"] != "result":
        return None
    page, place = env.get_domain("std").data["anonlabels"].get(node["reftarget"], ("", ""))
    return make_refnode(app.builder, node["refdoc"], page, place, content) if page else content


def setup(app: Sphinx) -> dict[str, bool]:
    for node in (box, text_box):
        app.add_node(node, html=(_visit_html, _depart_html), latex=(_visit_latex, _depart_latex))
    app.add_directive("derivation", DerivationDirective)
    app.connect("missing-reference", _resolve)
    return {"parallel_read_safe": True}
