"""The scripts and styles of a page: all from the site itself, and none that it does not use."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

STATIC = Path(__file__).parent / "static"
# What Jupyter Book's extensions add to any theme. The book's own files do the work of these.
UNUSED = (
    *("thebe", "mathjax", "toggle", "copybutton", "clipboard", "sphinx-book-theme"),
    *("doctools", "sphinx_highlight", "documentation_options", "pygments", "mystnb"),
)
SPHINX_DESIGN = ("sphinx-design", "design-tabs")  # for cards and tabs, where a page has any


def own_styles() -> list[str]:
    plain = sorted(file.name for file in STATIC.glob("*.css"))
    return ["vendor/katex/katex.min.css", *plain, "bundles/cells.css"]


def own_scripts() -> list[str]:
    first = ["vendor/katex/katex.min.js", "maths.js", "bundles/page.js"]  # the others call these
    plain = sorted({file.name for file in STATIC.glob("*.js")} - set(first))
    bundles = [f"bundles/{name}.js" for name in ("cells", "handles", "predictions")]
    return [*first, *plain, *bundles]


def add_static(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))
    config.latex_additional_files.append(str(STATIC.with_name("templates") / "logitlab.sty"))


def drop_unused(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    has_design = re.search(r'class="[^"]*\bsd-', context.get("body", ""))
    unused = UNUSED if has_design else (*UNUSED, *SPHINX_DESIGN)
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not any(
                word in f"{asset.filename}{asset.attributes.get('body', '')}".lower()
                for word in unused
            )
        ]


def mend_roles(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Docutils gives the bibliography's entries a role that a list may not hold."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def setup(app: Sphinx) -> dict[str, bool]:
    for style in own_styles():
        app.add_css_file(style, priority=900)
    for script in own_scripts():
        app.add_js_file(script, loading_method="defer")
    app.connect("config-inited", add_static)
    app.connect("html-page-context", drop_unused, priority=900)
    app.connect("html-page-context", mend_roles)
    return {"parallel_read_safe": True}
