"""What the search looks through: the book's text, cut into passages that each have an address."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from . import contents
from .wrapping import wrapper

FORMULA = "\x1f"  # stands on each side of a formula's TeX
# Rows of algebra, labels, printed numbers, and what only repeats another page.
UNSEARCHED = {
    *("derivation-left", "derivation-right", "derivation-whole", "derivation-given"),
    *("derivation-label", "result", "result-statement", "result-contents"),
    *("stream", "text_plain", "toctree-wrapper", "exercise-lists"),
}
NOT_TEXT = (nodes.raw, nodes.comment, nodes.math_block, nodes.system_message)
# How much a match counts. A section that teaches comes before one that only uses or lists.
TEACHING, ASIDE, FUNCTION = 1.0, 0.3, 0.1
WEIGHTS = {"summary": 0.5, "exercises": ASIDE, "sources": ASIDE}


@dataclass
class Passage:
    anchor: str
    title: str
    weight: float
    text: str = ""
    teaches: list[str] = field(default_factory=list)


def _is_searched(node: nodes.Element) -> bool:
    # Of an exercise's parts, some are only for print, and feedback is not shown until earned.
    if isinstance(node, wrapper) and (not node["html"] or node["html"][0].startswith("<template")):
        return False
    is_folded_code = node.parent.get("hide_mode") == "input" and "cell_input" in node["classes"]
    return not (isinstance(node, NOT_TEXT) or is_folded_code or UNSEARCHED & set(node["classes"]))


def _opens(node: nodes.Element, around: Passage) -> tuple[nodes.Element, Passage] | None:
    """If the node is a passage of its own, its heading and that passage."""
    heading = node.next_node(nodes.Element)
    if isinstance(node, nodes.section):
        anchor = node["ids"][0]
        weight = min(around.weight, WEIGHTS.get(anchor, TEACHING))
    elif isinstance(node, wrapper) and node["ids"]:  # an exercise
        anchor, weight = node["ids"][0], ASIDE
    elif (
        isinstance(node, nodes.definition_list_item | addnodes.desc) and heading and heading["ids"]
    ):
        anchor = heading["ids"][0]
        weight = FUNCTION if isinstance(node, addnodes.desc) else around.weight
    else:
        return None
    assert heading is not None
    return heading, Passage(anchor, "", weight)


def _tidy(text: str) -> str:
    """One space between words, and one newline between blocks."""
    return re.sub(r" ?\n[ \n]*", "\n", re.sub(" +", " ", text)).strip(" \n")


def _text(node: nodes.Node, passage: Passage, found: list[Passage]) -> str:
    """The node's words. Those of any passage within it go to `found` instead."""
    if isinstance(node, nodes.math):
        return FORMULA + " ".join(node.astext().removeprefix(r"\displaystyle").split()) + FORMULA
    if not isinstance(node, nodes.Element):
        return node.astext().replace("\n", " ")
    if not _is_searched(node):
        return " "
    if opened := _opens(node, passage):
        heading, own = opened
        found.append(own)
        own.teaches += node.get("teaches", [])
        is_signature = isinstance(heading, addnodes.desc_signature)
        own.title = own.anchor if is_signature else _tidy(_text(heading, own, found))
        body = "".join(_text(child, own, found) for child in node.children if child is not heading)
        own.text = _tidy(body)
        return " "
    passage.teaches += node.get("teaches", [])
    words = "".join(_text(child, passage, found) for child in node.children)
    if isinstance(node, wrapper) and not node.next_node(nodes.paragraph):
        return f"{words} "  # an exercise's number and title share a line
    return words if isinstance(node, nodes.Inline) else f"{words}\n"


def _kept(app: Sphinx, docname: str) -> Path:
    """A page's passages wait here for builds that do not write the page again."""
    return Path(app.doctreedir, "passages", f"{docname}.json")


def cut_page(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    found: list[Passage] = []
    page = Passage("", "", TEACHING if contents.is_lesson(app.env, docname) else ASIDE)
    for child in doctree.children:
        _text(child, page, found)
    _kept(app, docname).parent.mkdir(parents=True, exist_ok=True)
    _kept(app, docname).write_text(json.dumps([asdict(one) for one in found]), encoding="utf-8")


def publish(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    passages = []
    for page in [contents.page_of(app.env, app.config.root_doc), *contents.pages(app.env)]:
        address = app.builder.get_target_uri(page.docname)
        for passage in json.loads(_kept(app, page.docname).read_text(encoding="utf-8")):
            anchor = passage.pop("anchor")
            passages.append(passage | {"page": page.heading, "address": f"{address}#{anchor}"})
    # A script, since a page opened from a disk may not fetch.
    script = f"logitlab.passages = {json.dumps(passages, separators=(',', ':'))};\n"
    Path(app.outdir, "_static", "passages.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", cut_page, priority=900)  # once the page has its last form
    app.connect("build-finished", publish)
    return {"parallel_read_safe": True}
