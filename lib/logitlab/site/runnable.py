"""Give each visible cell and code exercise its buttons, or say why it needs the notebook."""

import ast
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx

from ..page.marking import program_to_marker
from ..page.names import called
from ..page.program import Program
from ..third_party.cache import digest
from .downloads import notebook_links
from .templating import TEMPLATES

NOT_VISIBLE = {"exercise", "hide-cell", "hide-input", "remove-cell", "remove-input"}
PROSE_OF_AN_EXERCISE = {"question", "hint", "solution"}


class code_tools(nodes.General, nodes.Element):
    """Where a code exercise's buttons go. It has the exercise's `name` and its `function`."""


def _tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def code_for_the_page(cell: NotebookNode) -> str:
    """A cell's code, less what a hidden cell has only for show; "" if it is not plain Python."""
    if cell.cell_type != "code" or "setup" in _tags(cell):
        return ""
    try:
        code = ast.parse(cell.source)
    except SyntaxError:  # such as IPython's %timeit
        return ""
    if NOT_VISIBLE.isdisjoint(_tags(cell)):
        return cell.source
    if code.body and isinstance(code.body[-1], ast.Expr):  # its figure or derivation
        code.body.pop()
    for call in ast.walk(code):
        if isinstance(call, ast.Call) and called(call) == "Exercise":
            call.keywords = [one for one in call.keywords if one.arg not in PROSE_OF_AN_EXERCISE]
    return ast.unparse(code)


class _Page:
    """Makes one page's toolbars. The first that can run anything carries the chapter's code."""

    def __init__(self, path: Path, links: dict[str, str]) -> None:
        self.name, self.links = path.stem, links
        self.cells = nbformat.read(path, as_version=4).cells
        self.sources = [code_for_the_page(cell) for cell in self.cells]
        program = Program()
        self.statements = [program.add(n, source) for n, source in enumerate(self.sources)]
        self.has_code = False

    def equip_cell(self, box: nodes.container, number: int) -> None:
        source = self.sources[number]
        lacks = set().union(*(one.lacks for one in self.statements[number]))
        # An edit is kept under the code that it replaced, so that it finds its cell again when
        # others are added, and never lands on a cell that has been rewritten.
        twins = self.sources[:number].count(source)
        key = f"cell:{self.name}:{digest([source.encode(), bytes(twins)])[:8]}"
        lacks = lacks if source else {"IPython"}
        takes_file = "parameters" in _tags(self.cells[number])
        box.insert(1, self._tools(number, lacks, key=key, takes_file=takes_file))
        box["classes"].append("notebook-only" if lacks else "runnable")

    def equip_exercise(self, place: code_tools, number: int) -> None:
        try:
            lacks = program_to_marker(self.sources, number, place["name"])[1].lacks
        except LookupError:
            lacks = {"the whole notebook"}
        key = f"answer:{place['name']}"
        place.replace_self(self._tools(number, lacks, key=key, function=place["function"]))

    def _tools(self, number: int, lacks: set[str], **values: Any) -> nodes.raw:
        if not lacks and not self.has_code:
            values["sources"], self.has_code = self.sources, True
        template = TEMPLATES.get_template("cell-tools.html")
        html = template.render(self.links, number=number, lacks=lacks, **values)
        return nodes.raw("", html, format="html")


def equip(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    path = Path(app.env.doc2path(docname))
    if app.builder.format == "html" and path.suffix == ".ipynb":
        page = _Page(path, notebook_links(app, docname))
        for box in list(doctree.findall(nodes.container)):
            if box.get("nb_element") == "cell_code":
                number = box["cell_index"]
                cell = page.cells[number]
                if cell.source.strip() and NOT_VISIBLE.isdisjoint(_tags(cell)):
                    page.equip_cell(box, number)
                for place in list(box.findall(code_tools)):
                    page.equip_exercise(place, number)
    for place in list(doctree.findall(code_tools)):
        place.parent.remove(place)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(code_tools)
    app.connect("doctree-resolved", equip)
    return {"parallel_read_safe": True}
