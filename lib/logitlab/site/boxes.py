"""The nodes of which results are built, for the site and for print."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

SPACING = r"\relpenalty=100\binoppenalty=200\lineskiplimit=3pt\lineskip=4pt"
LATEX = {
    "derivation": (
        r"\par\addvspace{\bigskipamount}\begingroup\parindent=0pt\parskip=0pt\raggedright"
        rf"{SPACING}"
        r"{\color{black!35}\hrule height 0.4pt}\nobreak\medskip\leavevmode ",
        r"\par\nobreak\smallskip{\color{black!35}\hrule height 0.4pt}\endgroup"
        r"\addvspace{\medskipamount}",
    ),
    "derivation-key": (
        r"\begin{keyresult}\parindent=0pt\parskip=0pt\raggedright" rf"{SPACING}\leavevmode ",
        r"\par\end{keyresult}",
    ),
    "derivation-number": ("", r"\quad "),
    "derivation-words": ("", r"\par\nobreak\smallskip "),
    "derivation-caption": (r"\smallskip{\footnotesize\itshape ", r"\par}\nobreak "),
    "derivation-steps": (r"\smallskip{\footnotesize\itshape Proof\par}\nobreak ", ""),
    "result": (
        r"\par\addvspace{\medskipamount}\begingroup\parindent=0pt\parskip=0pt\raggedright"
        rf"{SPACING} ",
        r"\par\endgroup\addvspace{\medskipamount}",
    ),
    "derivation-title": (r"\textbf{", r"}\par\nobreak\smallskip "),
    "derivation-given": (r"{\small ", r"\par}\nobreak\smallskip "),
    "derivation-word": (r"\hangindent=4.5em\makebox[4.5em][l]{", "}"),
    "derivation-item": ("", r"\hskip 1.5em plus 2em\penalty0\relax"),
    "derivation-prose": ("", r"\par\nobreak\smallskip "),
    "derivation-row": (r"\par\addvspace{\medskipamount}\noindent ", r"\par "),
    "derivation-label": (r"\nobreak\smallskip{\raggedleft\footnotesize\itshape ", r"\par}"),
    "result-statement": (r"{\leftskip=1.5em ", r"\par}\nobreak\smallskip "),
}


class box(nodes.General, nodes.Element):
    """An element on the site, and in print a pair of TeX fragments, or nothing."""


class text_box(box, nodes.TextElement):
    pass


def _visit_html(writer: Any, node: box) -> None:
    writer.body.append(writer.starttag(node, node.get("tag", "div"), ""))


def _depart_html(writer: Any, node: box) -> None:
    writer.body.append(f"</{node.get('tag', 'div')}>\n")


def _visit_latex(writer: Any, node: box) -> None:
    if node["latex"] is None:
        raise nodes.SkipNode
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


def fold(name: str, summary: list[nodes.Node], *children: nodes.Node, printed: bool = True) -> box:
    """Children that a click on the summary opens. Print has them open, or not at all."""
    handle = boxed(f"{name}-summary", *summary)
    handle["tag"], handle["latex"] = "summary", None
    whole = boxed(name, handle, *children)
    whole["tag"] = "details"
    if not printed:
        whole["latex"] = None
    return whole


def maths(tex: str) -> nodes.math:
    tex = rf"\displaystyle {tex}"
    return nodes.math(tex, tex)


def setup(app: Sphinx) -> dict[str, bool]:
    for node in (box, text_box):
        app.add_node(node, html=(_visit_html, _depart_html), latex=(_visit_latex, _depart_latex))
    return {"parallel_read_safe": True}
