"""What a course's `_toc.yml` lists. Storing and the site both read it here."""

from dataclasses import dataclass
from pathlib import Path

import yaml
from sphinx_external_toc.api import FileItem, GlobItem, TocTree
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

SUFFIXES = (".ipynb", ".md")


@dataclass(frozen=True)
class Contents:
    """Pages go by Sphinx's names for them, such as "chapters/04-softmax", in the book's order."""

    pages: list[str]  # all of them, with the front page and any that stand under another
    parts: list[tuple[str, list[str]]]  # each one's caption and pages
    chapters: list[str]  # the pages of the numbered parts, whose numbers count from 1

    @property
    def stems(self) -> list[str]:
        return [Path(page).name for page in self.pages]


def read_contents(course: Path, file: str = "_toc.yml") -> Contents:
    try:
        book = parse_toc_yaml(course / file)
    except (yaml.YAMLError, MalformedError) as error:
        raise ValueError(f"{course / file} is not a valid table of contents: {error}") from None
    named = list(map(_page, book))
    parts = [(tree, _pages_of(tree, course, named)) for tree in book.root.subtrees]
    return Contents(
        pages=list(dict.fromkeys([*named, *(page for _, pages in parts for page in pages)])),
        parts=[(tree.caption or "", pages) for tree, pages in parts],
        chapters=[page for tree, pages in parts if tree.numbered for page in pages],
    )


def _pages_of(part: TocTree, course: Path, named: list[str]) -> list[str]:
    """A glob stands for the pages that match it and are not named anywhere."""
    pages = []
    for item in part.items:
        if isinstance(item, FileItem):
            pages.append(_page(item))
        elif isinstance(item, GlobItem):
            files = (file for suffix in SUFFIXES for file in course.glob(item + suffix))
            found = {_page(file.relative_to(course).as_posix()) for file in files}
            pages += sorted(found.difference(named, pages))
    return pages[::-1] if part.reversed else pages


def _page(file: str) -> str:
    """The contents may name a page with its suffix or without."""
    return str(file).removesuffix(".ipynb").removesuffix(".md")
