"""A toy book for Python in the page, built once and served under a sub-path."""

import pytest
from book import TOY_PAGE, toy_book
from browsing import open_page, serve


@pytest.fixture(scope="session")
def toy_site(tmp_path_factory, build_book):
    return build_book(toy_book(tmp_path_factory.mktemp("page"), ["1 + 1"]))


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
