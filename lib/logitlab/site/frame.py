"""The book's own theme: the bar, the contents and the page-turning that surround a page's text."""

from pathlib import Path
from typing import Any

from docutils import nodes
from pydata_sphinx_theme.edit_this_page import setup_edit_url
from sphinx.application import Sphinx

from . import contents


def add_navigation(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    order = [contents.page_of(app.env, app.config.root_doc), *contents.pages(app.env)]
    context["parts"] = contents.parts(app.env)
    for before, this, after in zip([None, *order], order, [*order[1:], None], strict=False):
        if this.docname == page:
            context.update(before=before, after=after, is_lesson=contents.is_lesson(app.env, page))


def add_repository_links(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """Jupyter Book makes the buttons that `_config.yml` asks for, and groups two or more."""
    buttons = [one for item in context["header_buttons"] for one in item.get("buttons", [item])]
    context["repository_links"] = [b for b in buttons if b.get("label", "").startswith("source-")]


def let_tables_scroll(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format == "html":
        for table in list(doctree.findall(nodes.table)):
            holder = nodes.container(classes=["table-holder"])
            table.parent.replace(table, holder)
            holder += table


def drop_indexes(app: Sphinx) -> None:
    """Sphinx's search and its index pages give way to the book's own search."""
    if app.builder.format == "html":
        vars(app.builder).update(search=False, use_index=False)
        app.config.html_domain_indices = False


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_theme("logitlab", str(Path(__file__).with_name("theme")))
    app.add_css_file("bundles/frame.css", priority=800)
    app.add_js_file("bundles/frame.js", priority=700, loading_method="defer")
    app.connect("builder-inited", drop_indexes)
    app.connect("doctree-resolved", let_tables_scroll)
    app.connect("html-page-context", add_navigation)
    app.connect("html-page-context", setup_edit_url)  # Jupyter Book's edit button calls on this
    app.connect("html-page-context", add_repository_links, priority=600)  # after they are made
    return {"parallel_read_safe": True}
