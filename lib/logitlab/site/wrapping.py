"""A node that puts its children between any two pieces of HTML, or of LaTeX."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

Pair = tuple[str, str]
BARE = ("", "")


class wrapper(nodes.General, nodes.Element):
    """Children between an opening and a closing, for each format; None leaves them out of it."""


def wrap(*children: nodes.Node, html: Pair | None = BARE, latex: Pair | None = BARE) -> wrapper:
    return wrapper("", *children, html=html, latex=latex)


def tag(name: str, **attributes: str) -> Pair:
    """Return an element's two tags. A keyword such as aria_label or class_ is spelt as in HTML."""
    written = (f' {k.strip("_").replace("_", "-")}="{escape(v)}"' for k, v in attributes.items())
    return f"<{name}{''.join(written)}>", f"</{name}>"


def web(markup: str) -> wrapper:
    return wrap(html=(markup, ""), latex=None)


def paper(tex: str) -> wrapper:
    return wrap(html=None, latex=(tex, ""))


def _visitors(format_: str) -> tuple[Any, Any]:
    def visit(translator: Any, node: wrapper) -> None:
        if node[format_] is None:
            raise nodes.SkipNode
        if format_ == "latex" and node["ids"]:
            translator.body.append(translator.hypertarget_to(node, anchor=True))
        translator.body.append(node[format_][0])

    return visit, lambda translator, node: translator.body.append(node[format_][1])


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(wrapper, html=_visitors("html"), latex=_visitors("latex"))
    return {"parallel_read_safe": True}
