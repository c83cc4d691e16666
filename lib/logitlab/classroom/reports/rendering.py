"""Filling in templates, in which students' Markdown is typeset and their HTML stays text.

A page fetches nothing from the network, so it can be attached to a message.
"""

import base64
import hashlib
import re
from functools import cache
from importlib import resources

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from logitlab import third_party
from logitlab.classroom.results import as_number
from logitlab.classroom.student_copy import literally
from logitlab.exercises.verdict import fenced

MAX_SHOWN = 50_000  # characters of one cell, not counting its pictures
_FONTS = re.compile(r"Main-(Regular|Bold)\.|Math-Italic|Size\d|AMS")  # the rest fall back on serif
# A picture inside the text, with the Markdown or HTML that editors put round one.
_PICTURE = re.compile(
    r"""(?:!\[(?P<alt>[^\]\n]{0,300})\]\(\s*|<img\b[^<>]{0,200}?src=["']|\[\w{1,30}\]: *<?)"""
    r"(?P<address>data:image/(?:png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=]+)"
    r"""(?:(?: "[^"\n]{0,100}")?\s*\)|["'][^<>]{0,200}>|>)?"""
)
_ATTACHED = re.compile(r"!\[[^\]\n]{0,300}\]\(attachment:[^)\n]{0,300}\)")  # shown with its cell
# Code and what is between dollars come first, so that TeX inside them is left alone.
_MATHEMATICS = re.compile(
    r"(?P<kept>```.*?```|`[^`\n]*`|\\\\|\\\$)|\$\$(?P<display>.+?)\$\$|(?P<dollars>\$[^$\n]+\$)"
    r"|\\\[(?P<bracketed>.+?)\\\]|\\\((?P<inline>.+?)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.*?\\end\{(?P=name)\})",
    re.DOTALL,
)
_UNKNOWN_TO_KATEX = {"eqnarray": "align", "multline": "gather", "flalign": "align"}


def render(template: str, *scripts: str, **values: object) -> str:
    """A page, with KaTeX and these scripts of ours in it, and leave to run no other."""
    script = _script(scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates().get_template(template).render(values, script=script, script_hash=digest)


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"markdown": as_html, "number": as_number, "shortened": _shortened}
    environment.filters |= {"literally": literally, "fenced": fenced}
    environment.globals["katex_style"] = Markup(_katex_style())
    return environment


def as_html(text: str) -> Markup:
    """Markdown, with the pictures that are inside it. Links and outside pictures stay text."""
    pieces, start, text = [], 0, _ATTACHED.sub("", text)
    for found in _PICTURE.finditer(text):
        image = Markup('<img src="{}" alt="{}">').format(
            found["address"], found["alt"] or "Picture"
        )
        pieces += [_prose(text[start : found.start()]), image]
        start = found.end()
    return Markup("").join([*pieces, _prose(text[start:])])


def _prose(text: str) -> Markup:
    return Markup(_markdown().render(_MATHEMATICS.sub(_between_dollars, _shortened(text))))


def _between_dollars(found: re.Match[str]) -> str:
    """Notebooks typeset TeX's other delimiters too. On one line, no row can be taken for a list."""
    if found["kept"] or found["dollars"]:
        return found[0]
    source = found["display"] or found["bracketed"] or found["inline"] or found["environment"]
    source = " ".join(re.sub(r"(?<!\\)%.*|\\label\{[^}]*\}", "", source).split())
    for name, known in _UNKNOWN_TO_KATEX.items():
        source = source.replace(f"{{{name}", f"{{{known}")
    return f"${source}$" if found["inline"] else f"$${source}$$"


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_tex)
    # The rule for blocks would take "$$a$$ and $$b$$" for one formula.
    return markdown.disable(["link", "image", "autolink", "math_block"])


def _tex(source: str, options: object) -> str:
    return str(escape(source))


def _shortened(text: str) -> str:
    more = "\n\n(The rest is too long to show here. See the notebook.)"
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + more


@cache
def _script(names: tuple[str, ...]) -> Markup:
    ours = [resources.files(__package__) / "scripts" / name for name in ("typeset.js", *names)]
    paths = [third_party.static() / "katex/katex.min.js", *ours]
    return Markup("\n".join(path.read_text("utf-8") for path in paths))


def _katex_style() -> str:
    katex = third_party.static() / "katex"

    def embedded(face: re.Match[str]) -> str:
        name = re.findall(r"fonts/([\w-]+\.woff2)", face[0])[0]
        if not _FONTS.search(name):
            return ""
        data = base64.b64encode((katex / "fonts" / name).read_bytes()).decode()
        return re.sub(r"src:[^;}]*", f"src:url(data:font/woff2;base64,{data})", face[0])

    return re.sub(r"@font-face\{[^}]*\}", embedded, (katex / "katex.min.css").read_text("utf-8"))
