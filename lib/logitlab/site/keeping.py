"""The directive `your-work`: buttons that save the reader's work to a file and load it again."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

PANEL = """<p class="your-work">
<button type="button" name="save" disabled>Save my work</button>
<button type="button" name="load" disabled>Load my work</button>
<span role="status"></span></p>"""


class YourWork(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", PANEL, format="html")]


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if PANEL in context.get("body", ""):
        app.add_js_file("bundles/keeping.js", priority=600, loading_method="defer")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("your-work", YourWork)
    app.connect("html-page-context", add_script)
    return {"parallel_read_safe": True}
