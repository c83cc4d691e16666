"""The book's parts, pages and chapter numbers, which follow `_toc.yml`."""

from pathlib import Path
from typing import NamedTuple

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import clean_astext

from ..notebooks.contents import read_contents


class Page(NamedTuple):
    docname: str
    number: str  # empty for a page that has none
    title: str

    @property
    def heading(self) -> str:
        return f"{self.number}. {self.title}" if self.number else self.title


class Part(NamedTuple):
    caption: str
    pages: list[Page]


def chapter_number(env: BuildEnvironment, docname: str) -> str:
    """Empty outside the chapters. Unlike Sphinx's own, it is known while pages are being read."""
    chapters = env.config.logitlab_contents.chapters
    return str(chapters.index(docname) + 1) if docname in chapters else ""


def numbered(env: BuildEnvironment, docname: str, count: int) -> str:
    """The number of a page's `count`th exercise or result: "4.2", or "2" outside the chapters."""
    chapter = chapter_number(env, docname)
    return f"{chapter}.{count}" if chapter else str(count)


def page_of(env: BuildEnvironment, docname: str) -> Page:
    return Page(docname, chapter_number(env, docname), clean_astext(env.titles[docname]))


def parts(env: BuildEnvironment) -> list[Part]:
    """Sphinx has already warned of any page that is listed and has no file."""
    return [
        Part(caption, [page_of(env, name) for name in names if name in env.titles])
        for caption, names in env.config.logitlab_contents.parts
    ]


def pages(env: BuildEnvironment) -> list[Page]:
    """Every page but the front one."""
    return [page for part in parts(env) for page in part.pages]


def is_lesson(env: BuildEnvironment, docname: str) -> bool:
    """Whether a page is one to work through, as opposed to one in which to look things up."""
    return str(env.doc2path(docname)).endswith(".ipynb")


def note_contents(app: Sphinx, config: Config) -> None:
    config.logitlab_contents = read_contents(Path(app.srcdir), config.external_toc_path)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("logitlab_contents", None, "env")  # a change has every page read again
    app.connect("config-inited", note_contents, priority=950)  # after Jupyter Book checks the file
    return {"parallel_read_safe": True}
