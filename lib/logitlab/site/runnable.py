"""Give each visible cell and code exercise its buttons, or say why it needs the notebook."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..page.marking import program_to_marker
from ..page.program import Program
from ..page.running import Cell
from ..third_party.cache import digest
from .downloads import notebook_links
from .templating import TEMPLATES

NOT_VISIBLE = {"exercise", "hide-cell", "hide-input", "remove-cell", "remove-input"}


class code_tools(nodes.General, nodes.Element):
    """Where a code exercise's buttons go. It has the exercise's `name` and its `function`."""


def cells_of(notebook: nbformat.NotebookNode) -> list[Cell]:
    """What the page's Python is given: one entry for each cell, empty for what it cannot read."""
    cells = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        is_code = cell.cell_type == "code" and "setup" not in tags and _is_python(cell.source)
        folded = not NOT_VISIBLE.isdisjoint(tags)
        cells.append(Cell(source=cell.source if is_code else "", folded=folded))
    return cells


def _is_python(source: str) -> bool:
    try:
        compile(source, "", "exec")
    except SyntaxError:  # such as IPython's %timeit
        return False
    return True


def _lacks(cells: list[Cell]) -> list[set[str]]:
    """For each cell, the packages that it needs and the page has not got."""
    program = Program()
    added = [program.add(number, **cell) for number, cell in enumerate(cells)]
    return [set().union(*(s.lacks for s in own)) if own else {"IPython"} for own in added]


def _publish(app: Sphinx, docname: str, cells: list[Cell]) -> str:
    content = json.dumps(cells, separators=(",", ":")).encode()
    file = Path(app.outdir, "_cells", f"{docname}.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    address = relative_uri(app.builder.get_target_uri(docname), f"_cells/{docname}.json")
    return f"{address}?v={digest([content])[:8]}"


def _tools(**values: Any) -> nodes.raw:
    return nodes.raw("", TEMPLATES.get_template("cell-tools.html").render(values), format="html")


def _equip_exercise(place: code_tools, cells: list[Cell], common: dict[str, Any]) -> None:
    try:
        lacks = program_to_marker(cells, common["number"], place["name"])[1].lacks
    except LookupError:
        lacks = {"the whole notebook"}
    key = f"answer:{place['name']}"
    place.replace_self(_tools(**common, lacks=lacks, key=key, function=place["function"]))


def equip(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    path = Path(app.env.doc2path(docname))
    if app.builder.format == "html" and path.suffix == ".ipynb":
        cells = cells_of(nbformat.read(path, as_version=4))
        page = {"address": _publish(app, docname, cells), **notebook_links(app, docname)}
        lacks = _lacks(cells)
        for node in list(doctree.findall(nodes.container)):
            if node.get("nb_element") != "cell_code":
                continue
            number = node["cell_index"]
            for place in list(node.findall(code_tools)):
                _equip_exercise(place, cells, page | {"number": number})
            if not cells[number]["folded"]:
                # An edit is kept under the code that it replaced, so that it finds its cell again
                # when others are added, and never lands on a cell that has been rewritten.
                twins = cells[:number].count(cells[number])
                name = digest([cells[number]["source"].encode(), bytes(twins)])[:8]
                tools = _tools(
                    **page,
                    number=number,
                    lacks=lacks[number],
                    key=f"cell:{path.stem}:{name}",
                    takes_file="parameters" in node["cell_metadata"].get("tags", []),
                )
                node.insert(1, tools)
                node["classes"].append("notebook-only" if lacks[number] else "runnable")
    for place in list(doctree.findall(code_tools)):
        place.parent.remove(place)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(code_tools)
    app.connect("doctree-resolved", equip)
    return {"parallel_read_safe": True}
