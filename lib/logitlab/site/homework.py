"""The directive `{homework}`: an editor in which a reader has any derivation checked."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ..symbolic import index
from .templating import TEMPLATES


class Homework(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # it lists the results of other pages
        stored = index.chapters(self.env.srcdir)
        chapters = {
            number: [record for record in records if "lines" in record]
            for number, page in enumerate(self.config.logitlab_contents.chapters, 1)
            if (records := stored.get(Path(page).name))
        }
        html = TEMPLATES.get_template("homework.html").render(chapters=chapters)
        return [nodes.raw("", html, format="html")]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("homework", Homework)
    return {"parallel_read_safe": True}
