"""Put the playground in a page, with the ready experiments that the page lists.

Each experiment's last frame is worked out here, so there is a picture before Python has started.
"""

import hashlib
import json
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.writers.html5 import HTML5Translator
from sphinx.writers.latex import LaTeXTranslator

from logitlab._course import PACKAGE
from logitlab.playground import settings, upload
from logitlab.playground.session import Session, finished

from .templating import TEMPLATES

DIGITS = 4  # significant figures of a stored picture's arrays
# The page is written again when one of these files of the package changes.
MADE_FROM = ("*.py", "_solver/*.py", "datasets/*.py", "playground/*.py", "site/templates/*.html")


class Playground(nodes.General, nodes.Element):
    """The controls and the pictures."""


class Experiment(nodes.General, nodes.Element):
    """Settings that make one point, and the words that say which."""


class PlaygroundDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        for file in (file for pattern in MADE_FROM for file in PACKAGE.glob(pattern)):
            self.env.note_dependency(str(file))
        return [Playground()]


class ExperimentDirective(SphinxDirective):
    """``:::{experiment} Title``, with a ``:name:`` and ``:settings:`` as in the page's address."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = {"name": directives.unchanged_required, "settings": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        if missing := self.option_spec.keys() - self.options.keys():
            raise self.error(f"An experiment needs :{min(missing)}:.")
        try:
            fields = dict(parse_qsl(self.options["settings"], strict_parsing=True))
            settings.read(fields)
        except ValueError as error:
            raise self.error(f"The experiment's settings are wrong: {error}") from error
        node = Experiment(
            title=self.arguments[0],
            settings=self.options["settings"],
            fields=fields,
            names=[f"experiment-{self.options['name']}"],
        )
        self.set_source_info(node)
        self.state.document.note_explicit_target(node)
        self.state.nested_parse(self.content, self.content_offset, node)
        return [node]


def _plain(value: Any) -> Any:
    """What JSON has no form for, as the page would get it from Python."""
    if is_dataclass(value):
        return vars(value)
    if isinstance(value, np.ndarray):
        return [float(f"{entry:.{DIGITS}g}") for entry in value.tolist()]
    raise TypeError(f"A frame cannot hold {type(value)}.")


def _store_frame(translator: HTML5Translator, node: Experiment) -> str:
    """Write the experiment's last frame, as a script, which a page on a disk may load."""
    name, builder = node["ids"][0], translator.builder
    frame = json.dumps(finished(node["fields"]), default=_plain, separators=(",", ":"))
    script = f"document.currentScript.frame = {frame};\n".encode()
    file = Path(builder.outdir, "_playground", f"{name}.js")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(script)
    page = builder.get_target_uri(builder.current_docname)
    version = hashlib.sha256(script).hexdigest()[:8]
    return f"{relative_uri(page, f'_playground/{name}.js')}?v={version}"


def write_html(translator: HTML5Translator, node: Playground) -> None:
    template = TEMPLATES.get_template("playground.html")
    setup = {
        "rules": settings.rules(),
        "letters": settings.LETTERS,
        "reach": settings.REACH,
        "mostPoints": settings.MOST_POINTS,
        "mostBytes": upload.MOST_BYTES,
        "shapes": list(settings.SHAPES),
        "square": json.loads(json.dumps(Session().show({"data": "points"}).scene, default=_plain)),
    }
    experiments = list(node.document.findall(Experiment))
    usual = asdict(settings.Settings())
    translator.body.append(
        template.render(
            s=settings, upload=upload, usual=usual, setup=setup, experiments=experiments
        )
    )
    raise nodes.SkipNode


def open_card(translator: HTML5Translator, node: Experiment) -> None:
    # The experiment's id stands at the top of the playground, since that is where a link leads.
    name, frame = node["ids"][0], _store_frame(translator, node)
    template = TEMPLATES.get_template("experiment.html")
    translator.body.append(template.render(node.attributes, name=name, frame=frame))


def close_card(translator: HTML5Translator, node: Experiment) -> None:
    translator.body.append("</div>\n")


def write_latex(translator: LaTeXTranslator, node: Playground) -> None:
    translator.body.append("\n\\emph{The playground is a live page of the book's website.}\n")
    raise nodes.SkipNode


def open_paragraph(translator: LaTeXTranslator, node: Experiment) -> None:
    title, label = translator.encode(node["title"]), translator.hypertarget_to(node, anchor=True)
    translator.body.append(f"\n\\paragraph*{{{title}}}{label}\n")


def close_paragraph(translator: LaTeXTranslator, node: Experiment) -> None:
    translator.body.append("\n")


def add_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if tree is not None and tree.next_node(Playground):
        app.add_js_file("bundles/playground.js", priority=950, loading_method="defer")
        app.add_css_file("bundles/playground.css", priority=950)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("playground", PlaygroundDirective)
    app.add_directive("experiment", ExperimentDirective)
    app.add_node(Playground, html=(write_html, None), latex=(write_latex, None))
    app.add_node(Experiment, html=(open_card, close_card), latex=(open_paragraph, close_paragraph))
    app.connect("html-page-context", add_assets)
    return {"parallel_read_safe": True}
