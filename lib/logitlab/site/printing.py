"""What print needs and the site does not. The rest of its look is in templates/logitlab.sty."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.texescape import escape

from . import contents
from .boxes import box

STOP_NUMBERING = r"\edef\logitlabdepth{\arabic{secnumdepth}}\setcounter{secnumdepth}{-1}"
RESUME_NUMBERING = r"\setcounter{secnumdepth}{\logitlabdepth}"
LONG_TABLE = 1500  # letters; a table with more may not fit on a page
NARROWEST_COLUMN = 10  # per cent


def _latex(code: str) -> nodes.raw:
    return nodes.raw("", code, format="latex")


def fit_for_print(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "latex":
        return
    files = doctree.findall(addnodes.start_of_file)
    pages = [page for page in files if not _is_within_a_page(page)]
    _number(app, pages)
    _name_parts(app, pages)
    for table in doctree.findall(nodes.table):
        if len(table.astext()) > LONG_TABLE:
            _let_run_on(table)
    for label in doctree.findall(box):
        if "derivation-label" in label["classes"]:
            _unlink(label)


def _number(app: Sphinx, pages: list[addnodes.start_of_file]) -> None:
    """Chapters have the site's numbers, and unnumbered pages after them are appendices."""
    numbered = [n for n, page in enumerate(pages) if page["docname"] in app.env.toc_secnumbers]
    for n, page in enumerate(pages):
        if n > max(numbered, default=-1):
            page.insert(0, _latex("\\appendix"))
            break
        if n not in numbered:
            page.insert(0, _latex(STOP_NUMBERING))
            page.append(_latex(RESUME_NUMBERING))


def _name_parts(app: Sphinx, pages: list[addnodes.start_of_file]) -> None:
    captions = {
        part.pages[0].docname: part.caption for part in contents.parts(app.env) if part.pages
    }
    for page in pages:
        if caption := captions.get(page["docname"]):
            line = rf"\protect\contentspart{{{escape(caption, app.config.latex_engine)}}}"
            page.insert(0, _latex(rf"\addtocontents{{toc}}{{{line}}}"))


def _let_run_on(table: nodes.table) -> None:
    """A table that may break across pages must be told its columns' widths."""
    rows = list(table.findall(nodes.row))
    letters = [sum(len(cell.astext()) for cell in column) for column in zip(*rows)]
    for column, count in zip(table.findall(nodes.colspec), letters):
        column["colwidth"] = max(NARROWEST_COLUMN, 100 * count // sum(letters))
    table["classes"] += ["longtable", "colwidths-given"]


def _unlink(label: box) -> None:
    """Each phrase of each label would be followed by the same page number."""
    for link in list(label.findall(nodes.reference)):
        link.replace_self(link.children)


def _is_within_a_page(node: nodes.Element) -> bool:
    outer = node.parent
    return isinstance(outer, addnodes.start_of_file) or (
        outer is not None and _is_within_a_page(outer)
    )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", fit_for_print)
    return {"parallel_read_safe": True}
