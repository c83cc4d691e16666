"""Fit each page to the contents: renumber chapters, and turn links to dropped pages into words."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from ..plain_notebooks import Prose
from .edition import edition_of
from .introduction import cut_introduction
from .mentions import capitalised
from .reference_pages import cut_glossary, cut_notation, terms_in

CUTS = {
    "chapters/introduction": cut_introduction,
    "chapters/glossary": cut_glossary,
    "chapters/notation": cut_notation,
}
ELSEWHERE = " (in the full course)"


def fit_page(app: Sphinx, docname: str, source: list[str]) -> None:
    edition = edition_of(app.env)
    if docname in CUTS and edition.dropped:
        app.env.note_reread()  # what stays depends on the other pages
        source[0] = CUTS[docname](source[0], edition)
    if not edition.mentions.are_as_written:
        renumber = partial(edition.mentions.renumber, page=docname)
        is_notebook = str(app.env.doc2path(docname)).endswith(".ipynb")
        source[0] = _in_notebook(source[0], renumber) if is_notebook else renumber(source[0])


def _in_notebook(text: str, renumber: Callable[[str], str]) -> str:
    """In its prose and its fresh outputs, which hold its captions, exercises and results."""
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = renumber("".join(cell["source"]))
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = renumber("".join(data["text/markdown"]))
    return json.dumps(notebook)


class LinksIntoWords(SphinxPostTransform):
    """A link to what a dropped page had becomes words. Any other broken link is left to warn."""

    default_priority = 3  # before citations, MyST's links and Sphinx's own are resolved

    def run(self, **_: Any) -> None:
        self.edition = edition_of(self.env)
        if not self.edition.dropped:
            return
        glossaries = [
            pages["glossary"]
            for pages in (self.edition.shipped, self.edition.dropped, self.edition.present)
            if "glossary" in pages
        ]
        self.lost_terms = set().union(*(terms_in(page.prose) for page in glossaries))
        objects = self.env.domaindata["std"]["objects"]
        self.lost_terms -= {name.lower() for kind, name in objects if kind == "term"}
        for link in list(self.document.findall(addnodes.pending_xref)):
            if words := self._words(link):
                link.replace_self(nodes.inline("", "", *words))

    def _words(self, link: addnodes.pending_xref) -> list[nodes.Node]:
        kind, target = link["reftype"], link["reftarget"]
        if link.get("refdomain") == "cite":
            return self._citation(link)
        if kind == "term":
            return _own_words(link) if target.lower() in self.lost_terms else []
        label = target.lstrip("#")
        if label in self.env.domaindata["std"]["anonlabels"]:
            return []
        if label in self.edition.lost_labels:
            return self._label(link, label)
        if kind in ("myst", "doc"):
            file = PurePosixPath(target.partition("#")[0])
            if file.stem in self.edition.dropped and file.suffix in ("", ".md", ".ipynb"):
                return self._page(link, file.stem)
        return []

    def _label(self, link: addnodes.pending_xref, label: str) -> list[nodes.Node]:
        described = self.edition.lost_labels[label]
        if link["reftype"] == "result":  # a box's "see ...", or the meaning of its label
            return _own_words(link, ELSEWHERE if label.startswith("result-") else "")
        if link.get("refexplicit") and link["reftype"] != "numref":
            return _own_words(link, ELSEWHERE if label.startswith("experiment-") else "")
        return _in_place_of(link, described)

    def _page(self, link: addnodes.pending_xref, stem: str) -> list[nodes.Node]:
        if not link.get("refexplicit"):
            return _in_place_of(link, self.edition.place(stem))
        needs_remark = stem in self.edition.shipped and "full course" not in link.astext()
        return _own_words(link, ELSEWHERE if needs_remark else "")

    def _citation(self, link: addnodes.pending_xref) -> list[nodes.Node]:
        """With no bibliography to lead to, a citation is its authors and year."""
        cite = self.env.domaindata["cite"]
        keys = [key.strip() for key in link["reftarget"].split(",")]
        if cite["bibliographies"] or not all(key in cite["bibdata"].data.entries for key in keys):
            return []
        prose = Prose(self.env, link["refdoc"])
        return [nodes.Text(prose.citation(keys, in_brackets=link["reftype"] != "t"))]


def _own_words(link: addnodes.pending_xref, remark: str = "") -> list[nodes.Node]:
    return [*link[0].children, nodes.Text(remark)]


def _in_place_of(link: addnodes.pending_xref, words: str) -> list[nodes.Node]:
    before = "".join(node.astext() for node in link.parent[: link.parent.index(link)])
    opens_a_sentence = re.search(r"(^|[.?!])\s*$", before)
    return [nodes.Text(capitalised(words) if opens_a_sentence else words)]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", fit_page, priority=600)  # after the outputs are put in
    app.add_post_transform(LinksIntoWords)
    return {"parallel_read_safe": True}
