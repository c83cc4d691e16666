"""The feedback pages, and the page on which the lecturer reads the proofs.

Each is one file that fetches nothing, so it can be attached to a message.
"""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from logitlab import third_party
from logitlab.classroom import files
from logitlab.classroom.handout import file_stem
from logitlab.classroom.results import Row, as_number
from logitlab.classroom.worksheet import Worksheet

MAX_SHOWN = 50_000  # characters of one cell
_FONTS = re.compile(r"Main-(Regular|Bold)\.|Math-Italic|Size\d|AMS")  # the rest fall back on serif
_TYPESET = """
for (const element of document.querySelectorAll(".math")) {
  const displayMode = !element.matches("span");
  katex.render(element.textContent, element,
               { displayMode, throwOnError: false, strict: false, maxSize: 20 });
}"""


def write(out: Path, sheet: Worksheet, rows: list[Row]) -> None:
    for row in rows:
        if row.student.id:
            page = _page("feedback.html", title=sheet.title, row=row)
            files.write(out / "feedback" / f"{file_stem(sheet, row.student)}.html", page)
    proofs: dict[str, list] = {}
    for row in rows:
        for result in row.results:
            if result.worked:
                proofs.setdefault(result.label, []).append((row, result))
    files.write(out / "proofs.html", _page("proofs.html", title=sheet.title, proofs=proofs))


def _page(template: str, **values: object) -> str:
    return _templates().get_template(template).render(**values)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("logitlab.classroom"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    # Raw HTML, links and outside pictures in a student's text all stay text.
    markdown = MarkdownIt("commonmark", {"html": False}).disable(["link", "image", "autolink"])
    markdown.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_tex)
    templates.filters["markdown"] = lambda text: Markup(markdown.render(_shortened(text)))
    templates.filters |= {"number": as_number, "shortened": _shortened}
    script = (third_party.static() / "katex/katex.min.js").read_text("utf-8") + _TYPESET
    templates.globals |= {
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "katex_style": Markup(_katex_style()),
    }
    return templates


def _tex(source: str, options: object) -> str:
    return str(escape(source))


def _shortened(text: str) -> str:
    more = "\n\n(The rest is too long to show here. See the notebook.)"
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + more


def _katex_style() -> str:
    def embedded(face: re.Match[str]) -> str:
        name = re.findall(r"fonts/([\w-]+\.woff2)", face[0])[0]
        if not _FONTS.search(name):
            return ""
        data = base64.b64encode((third_party.static() / "katex/fonts" / name).read_bytes()).decode()
        return re.sub(r"src:[^;}]*", f"src:url(data:font/woff2;base64,{data})", face[0])

    return re.sub(
        r"@font-face\{[^}]*\}",
        embedded,
        (third_party.static() / "katex/katex.min.css").read_text("utf-8"),
    )
