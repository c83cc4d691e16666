"""Fold Markdown away in a notebook, with or without the MyST extension.

That extension loses the mathematics inside a <details> in Markdown, and plain JupyterLab does not
fold a MyST dropdown. Both fold and typeset an HTML output that has its dollars left in. Colab
folds it and leaves the dollars, but runs an output's scripts, so there each fold brings KaTeX.
"""

from collections.abc import Callable
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from .._medium import in_colab

KATEX = "https://cdn.jsdelivr.net/npm/katex@0.19.5/dist"
_TYPESET = f"""<link rel="stylesheet" href="{KATEX}/katex.min.css">
<script type="module">
import typeset from "{KATEX}/contrib/auto-render.mjs";
const delimiters = ["$$", "$"].map((d) => ({{ left: d, right: d, display: d === "$$" }}));
for (const fold of document.querySelectorAll("details")) typeset(fold, {{ delimiters }});
</script>
"""


def _rule(show: Callable[[str], str]) -> Callable[..., str]:
    def render(renderer: Any, tokens: Any, n: int, *_: Any) -> str:
        return show(tokens[n].content)

    return render


_PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin).use(myst_role_plugin)
_PARSER.add_render_rule("math_inline", _rule(lambda tex: f"${escape(tex)}$"))
_PARSER.add_render_rule("math_block", _rule(lambda tex: f"<p>$${escape(tex)}$$</p>\n"))
# A reference to another page of the book keeps its words, and loses its link.
_PARSER.add_render_rule("myst_role", _rule(lambda role: escape(role.partition(" <")[0])))


def folded(summary: str, markdown: str) -> str:
    """Return HTML that opens on a click."""
    # The extension hides the usual triangle, so the words themselves must invite the click.
    heading = f'<summary style="cursor: pointer"><u>{summary}</u></summary>'
    fold = f"<details>{heading}\n{_PARSER.render(markdown)}</details>\n"
    return fold + _TYPESET if in_colab() else fold
