"""A toy book for Python in the page, built once and served under a sub-path."""

import shutil
from pathlib import Path

import pytest
from book import ROOT, TOY_PAGE, toy_book
from browsing import open_page, serve
from nbformat.v4 import new_code_cell, new_markdown_cell


def _cell(part):
    heading, _, source = part.partition("\n")
    if heading == " markdown":
        return new_markdown_cell(source.strip())
    return new_code_cell(source.strip(), metadata={"tags": heading.split()})


@pytest.fixture(scope="session")
def toy_site(tmp_path_factory, build_book):
    parts = Path(__file__).with_name("toy_chapter.txt").read_text("utf-8").split("# %%")[1:]
    book = toy_book(tmp_path_factory.mktemp("page"), [_cell(part) for part in parts])
    shutil.copy(ROOT / "chapters/running.md", book / "chapters")
    with (book / "_toc.yml").open("a") as contents:
        contents.write("chapters:\n- file: chapters/running\n")
    return build_book(book)


@pytest.fixture(scope="session")
def toy_address(toy_site):
    with serve(toy_site) as url:
        yield f"{url}/{TOY_PAGE}"


@pytest.fixture(scope="module")
def shared_page(browser, toy_address):
    """One page for a whole module, since starting Python is what takes the time."""
    faults = []
    page = open_page(browser, toy_address, faults)
    yield page
    page.context.close()
    assert faults == []
