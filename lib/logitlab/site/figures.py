"""Put a figure in the page: layers and native controls on the site, stills in print."""

import hashlib
import json
from base64 import b64decode
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.writers.html5 import HTML5Translator
from sphinx.writers.latex import LaTeXTranslator

from .templating import TEMPLATES


class Panels(nodes.General, nodes.Element):
    """A figure's pictures and controls, as the data that `logitlab.figures` made."""


class BookFigure(SphinxDirective):
    """What a figure turns into when its notebook runs for the book. Authors never write it."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        name, data = self.arguments[0], json.loads("".join(self.content))
        words, messages = self.state.inline_text(data["caption"], self.lineno)
        figure = nodes.figure(
            "",
            Panels(figure=name, data=data),
            nodes.caption(data["caption"], "", *words),
            classes=["book-figure", "live-figure" if data["controls"] else "still-figure"],
            names=[f"figure-{name}"],
        )
        self.set_source_info(figure)
        self.state.document.note_explicit_target(figure)
        return [figure, *messages]


def write_html(translator: HTML5Translator, node: Panels) -> None:
    name, data, builder = node["figure"], node["data"], translator.builder
    address = ""
    if data["controls"]:
        # A script, since a page opened from a file may not fetch.
        layers = json.dumps(
            {key: data[key] for key in ("pieces", "settings")}, separators=(",", ":")
        )
        script = f'logitlab.layers("{name}", {layers});\n'.encode()
        file = Path(builder.outdir, "_figures", f"{name}.js")
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(script)
        address = relative_uri(
            builder.get_target_uri(builder.current_docname), f"_figures/{name}.js"
        )
        address += f"?v={hashlib.sha256(script).hexdigest()[:8]}"
    template = TEMPLATES.get_template("figure.html")
    translator.body.append(template.render(data, name=name, address=address))
    raise nodes.SkipNode


def write_latex(translator: LaTeXTranslator, node: Panels) -> None:
    name, data = node["figure"], node["data"]
    width = 0.6 if len(data["stills"]) == 1 else 0.49
    for number, still in enumerate(data["stills"]):
        file = Path(translator.builder.outdir, f"figure-{name}-{number}.pdf")
        file.write_bytes(b64decode(still))
        translator.body.append(f"\\includegraphics[width={width}\\linewidth]{{{file.name}}}\n")
    if data["controls"]:
        opening = [c["start"] for c in data["controls"]], data["readout"]
        places, readout = data.get("printed", opening)
        setting = "; ".join(
            f"{c['label']}: {c['texts'][n]}" for c, n in zip(data["controls"], places)
        )
        lines = filter(None, [readout, f"Live on the website. Shown here with {setting}."])
        text = r"\par ".join(map(translator.encode, lines))
        translator.body.append(f"\\par{{\\footnotesize\\sffamily {text}\\par}}\n")
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("book-figure", BookFigure)
    app.add_node(Panels, html=(write_html, None), latex=(write_latex, None))
    return {"parallel_read_safe": True}
