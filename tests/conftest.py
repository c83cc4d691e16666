"""Fixtures that build the book and open it in a browser."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest
from book import ROOT
from browsing import NO_BROWSER, launch, open_page, serve
from filelock import FileLock
from playwright.sync_api import sync_playwright
from scheduling import fixtures_of, in_order

SLOW_FIXTURES = {"browser", "build_book"}
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def pytest_addoption(parser):
    parser.addoption("--site", type=Path, help="test this built site, and do not build the book")
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """What needs a browser or a build is slow."""
    for item in items:
        if item.path.suffix == ".ipynb" or SLOW_FIXTURES & fixtures_of(item):
            item.add_marker(pytest.mark.slow)
    items[:] = in_order(items)


def pytest_collection_finish():
    """The garbage collector would otherwise keep searching SymPy's objects and pytest's."""
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No skip is allowed: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def build_book():
    """Build a book as `make book` does and return the output's folder, or raise with the log."""

    def build(folder, builder="html"):
        command = [Path(sys.executable).with_name("jupyter-book"), "build", folder]
        options = ["-W", "-n", "--keep-going", "--builder", builder]
        run = subprocess.run(command + options, capture_output=True, text=True)
        if run.returncode:
            raise RuntimeError(f"The build failed.\n{run.stdout[-3000:]}\n{run.stderr}")
        return Path(folder, "_build", builder)

    return build


@pytest.fixture(scope="session")
def built(request, build_book, testrun_uid):
    """The real book in a builder's format, built once however many workers ask for it."""

    def build_or_stop(builder):
        try:
            build_book(ROOT, builder)
        except RuntimeError:
            request.session.shouldfail = f"the book's {builder} build failed"
            raise

    def once(builder):
        stamp = ROOT / "_build" / f".tested-{builder}"
        stamp.parent.mkdir(exist_ok=True)

        def is_built():
            return stamp.exists() and stamp.read_text() == testrun_uid

        if not is_built():  # asked first, since the lock may be held for another format
            with FileLock(ROOT / "_build/.lock"):
                if not is_built():
                    build_or_stop(builder)
                    stamp.write_text(testrun_uid)
        return ROOT / "_build" / builder

    return once


@pytest.fixture(scope="session")
def site(request, built):
    return request.config.getoption("--site") or built("html")


@pytest.fixture(scope="session")
def served(site):
    with serve(site) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    # Playwright holds an event loop while it runs, which would stand in a kernel client's way.
    with sync_playwright() as playwright:
        chromium = launch(playwright, prefer_shell=True)
        if chromium is None:
            pytest.skip(NO_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a page. An outside request, a missing file or a script error fails the test."""
    faults, pages = [], []

    def open_(address, **options):
        pages.append(open_page(browser, address, faults, **options))
        return pages[-1]

    yield open_
    for page in pages:
        page.context.close()
    assert faults == []
