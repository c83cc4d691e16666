"""A deck of slides for each chapter that has a lecture written for it in `lectures/`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from ..downloads import launch_links, notebook_links
from ..own_course.edition import edition_of
from ..templating import TEMPLATES
from .outline import slides_of
from .pieces import Pieces


def lecture_of(app: Sphinx, page: str) -> Path:
    return Path(app.srcdir, "lectures", f"{Path(page).name}.md")


def deck(
    lecture: Path, page: Path, book: str, title: str, renumber: Callable[[str], str] = str
) -> str:
    """The lecture as HTML, with what it names taken from the chapter's built page."""
    pieces = Pieces(page.read_text(encoding="utf-8"), lecture.parents[1], renumber)
    slides = list(slides_of(renumber(lecture.read_text(encoding="utf-8-sig")), pieces))
    template = TEMPLATES.get_template("slides.html")
    return template.render(book=book, title=title, chapter=page.name, slides=slides)


def write_decks(app: Sphinx, error: Exception | None) -> None:
    """Write each deck that is older than its lecture or its page, and remove any left over."""
    if error or app.builder.name != "html":
        return
    folder = Path(app.outdir, "slides")
    folder.mkdir(exist_ok=True)
    pages = [page for page in sorted(app.env.found_docs) if lecture_of(app, page).exists()]
    decks = {folder / f"{Path(page).name}.html": page for page in pages}
    for left_over in set(folder.iterdir()) - set(decks):
        left_over.unlink()
    for file, page in decks.items():
        sources = lecture_of(app, page), Path(app.outdir, f"{page}.html")
        if file.exists() and all(file.stat().st_mtime > one.stat().st_mtime for one in sources):
            continue
        renumber = partial(edition_of(app.env).mentions.renumber, page=page)
        try:
            html = deck(*sources, app.config.project, app.env.titles[page].astext(), renumber)
        except ValueError as fault:
            # Jupyter Book would bury any other exception under two tracebacks of its own.
            raise SystemExit(f"lectures/{sources[0].name}: {fault}") from None
        file.write_text(html, encoding="utf-8")


def link_other_forms(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    if context.get("page_source_suffix") == ".ipynb":
        links = TEMPLATES.get_template("chapter-links.html").render(
            name=Path(page).name,
            slides=lecture_of(app, page).exists(),
            launchers=launch_links(context),
            **notebook_links(app, page),
        )
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{links}", 1)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", link_other_forms, priority=600)  # after the launch links
    app.connect("build-finished", write_decks)
    return {"parallel_read_safe": True}
