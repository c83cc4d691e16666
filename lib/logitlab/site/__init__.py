"""The book's Sphinx extension."""

from sphinx.application import Sphinx

PARTS = (
    "contents",
    "execution",
    "own_course.extension",
    "bundles",
    "assets",
    "frame",
    "cells",
    "optional",
    "figures",
    "derivations",
    "results",
    "exercises",
    "solutions",
    "playground",
    "homework",
    "runnable",
    "keeping",
    "downloads",
    "slides",
    "printing",
    "front",
    "course_map",
    "definitions",
    "previews",
    "search",
)


def setup(app: Sphinx) -> dict[str, bool]:
    for part in PARTS:
        app.setup_extension(f"{__name__}.{part}")
    return {"parallel_read_safe": True}
