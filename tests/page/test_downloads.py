"""The site is enough: from it alone, a reader gets to a running notebook."""

import io
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import nbformat
import pytest
from book import CHAPTERS, NOTEBOOKS, TOY_PAGE
from bs4 import BeautifulSoup

RUN_NOTEBOOK = """
import sys, nbclient, nbformat, logitlab
notebook = nbformat.read(sys.argv[1], 4)
notebook.cells.append(nbformat.v4.new_code_cell("import logitlab; print(logitlab.__file__)"))
nbclient.execute(notebook)
nbformat.write(notebook, sys.argv[1])
"""


def download(page, link):
    with page.expect_download() as started:
        link.click()
    return started.value.suggested_filename, nbformat.read(started.value.path(), 4)


def test_from_the_site_alone_to_a_notebook_running_in_a_new_environment(served, tmp_path):
    def follow(address, text):
        page = BeautifulSoup(urlopen(address), "html.parser")
        return urljoin(address, page.article.find("a", string=text)["href"]), page

    guide, _ = follow(f"{served}/chapters/{CHAPTERS[0].stem}.html", "Running the code")
    archive, page = follow(guide, "the notebooks")
    zipfile.ZipFile(io.BytesIO(urlopen(archive).read())).extractall(tmp_path)
    (folder,) = tmp_path.iterdir()
    assert sorted(file.name for file in folder.glob("*.ipynb")) == [path.name for path in NOTEBOOKS]
    wanted = re.search(r'pip\s+install\s+"(.+)"', page.article.get_text())[1]
    assert (
        urlopen(follow(guide, "the package")[0]).read() == next(folder.glob("*.whl")).read_bytes()
    )

    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    # The other packages are borrowed, so that the test needs no network; pip checks that they are
    # all that the wheel asks for. The checkout's own install is a .pth file, which stays unread.
    (packages,) = folder.glob("env/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-index"]
    subprocess.run([*pip, "--ignore-installed", "--no-deps", wanted], cwd=folder, check=True)
    subprocess.run([*pip, wanted], cwd=folder, check=True)

    subprocess.run([python, "-c", RUN_NOTEBOOK, CHAPTERS[0].name], cwd=folder, check=True)
    cells = nbformat.read(folder / CHAPTERS[0].name, 4).cells
    assert Path(cells[-1].outputs[0].text.strip()).is_relative_to(packages)
    kinds = {kind for c in cells for out in c.get("outputs", []) for kind in out.get("data", {})}
    assert "application/vnd.jupyter.widget-view+json" in kinds  # a live figure


def test_from_a_disk_a_notebook_downloads_and_reads_well(visit, toy_site):
    page = visit(toy_site / TOY_PAGE)
    name, notebook = download(page, page.get_by_role("link", name="a notebook"))
    nbformat.validate(notebook)
    sources = [cell.source for cell in notebook.cells]
    assert name == "toy.ipynb"
    assert sources[1] == "See Fig. 1, Dalal et al. (1989) and the guide."
    assert "StillFigure" in sources[sources.index("**Fig. 1**") + 1]
    assert "- Dalal et al. (1989). [Risk analysis" in sources[-1]
    wheel = re.search(r"%pip install (\S+\.whl)", sources[2])[1]
    assert (toy_site / "downloads" / wheel).exists()


def test_a_published_sites_notebook_names_its_wheel_by_address(browser, toy_site):
    root = "https://course.example/logits/"
    with browser.new_context() as context:

        def from_the_folder(route):
            route.fulfill(path=toy_site / route.request.url.removeprefix(root).partition("?")[0])

        context.route("**/*", from_the_folder)
        page = context.new_page()
        page.goto(root + TOY_PAGE)
        _, notebook = download(page, page.get_by_role("link", name="a notebook"))
    assert f"%pip install {root}downloads/logitlab-" in notebook.cells[2].source


@pytest.mark.parametrize("name", ["katex", "reveal.js", "@codemirror/view", "pyodide", "numpy"])
def test_a_licence_goes_with_the_site(toy_site, name):
    licences = (toy_site / "_static/licences.txt").read_text(encoding="utf-8")
    assert re.search(rf"^{name} [\d.]+\n=+\n\n[^=]{{150}}", licences, re.MULTILINE)
