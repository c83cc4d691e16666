"""Driving the playground's page, for its tests and its benchmark."""

import contextlib
import io
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

ROOT = Path(__file__).parents[1]
PAGE = "chapters/playground.html"


def playground_book(folder):
    """Write a book of the playground alone. Its links to the chapters lead nowhere."""
    (folder / "chapters").mkdir()
    for name in ("_config.yml", "chapters/references.bib", "chapters/playground.md"):
        shutil.copy(ROOT / name, folder / name)
    (folder / "_toc.yml").write_text("format: jb-book\nroot: chapters/playground\n")
    return folder


def rest(page):
    """Wait until the picture has caught up with the settings."""
    page.wait_for_selector(".playground[data-state=resting]")


def go(page, settings):
    """Change the page's address, as a link would, and wait for the result."""
    page.evaluate(
        """(hash) => new Promise((done) => {
          history.replaceState(null, "", "#");
          addEventListener("hashchange", done, { once: true });
          location.hash = hash;
        })""",
        settings,
    )
    rest(page)


def fields(text):
    """The settings in an address, or in the part of one after its #."""
    return dict(parse_qsl(urlsplit(text).fragment or text))


def run(code):
    """Run a program. Return its variables, and what it printed."""
    names = {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    return names, printed.getvalue()
