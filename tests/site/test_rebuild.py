"""A build never publishes a stale page, nor a false step."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from book import ROOT, TOY_PAGE, toy_book

from logitlab.notebooks.store import store
from logitlab.site import execution

COUNTED = """
from logitlab.activations import sigmoid
with open("runs.txt", "a") as runs:
    runs.write("x")
print("The sigmoid gives", sigmoid(0))
"""


def test_a_flipped_sign_fails_the_build_with_the_step_and_a_counterexample(tmp_path, build_book):
    cell = """
from logitlab.symbolic import Scope
Scope(real="z").derive(
    "toy-slope", "The slope",
    "sigma'(z)",
    ("= exp(-z) / (1 + exp(-z))**2", "the chain rule"),
    ("= sigma(z) * (1 + sigma(z))", "factor"),
)"""
    with pytest.raises(RuntimeError, match=r"(?is)DerivationError.*toy-slope.*step 2.*z = "):
        build_book(toy_book(tmp_path, [cell]))


def test_what_is_rerun_follows_what_was_edited(tmp_path, build_book, monkeypatch):
    library = shutil.copytree(ROOT / "lib", tmp_path / "lib")
    for pins in ROOT.glob("package*.json"):  # the library looks for these beside itself
        shutil.copy(pins, tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(library), prepend=os.pathsep)
    book = toy_book(tmp_path / "book", [COUNTED])
    notebook, runs = book / "chapters/toy.ipynb", book / "chapters/runs.txt"

    def rebuild():
        runs.write_text("")
        return (build_book(book) / TOY_PAGE).read_text(encoding="utf-8"), len(runs.read_text())

    def nbval():
        command = [sys.executable, "-m", "pytest", "--nbval", notebook]
        return subprocess.run(command, cwd=book, capture_output=True, text=True)

    store(notebook)
    page, count = rebuild()
    assert "The sigmoid gives 0.5" in page and "cell_input" in page and count == 1
    assert nbval().returncode == 0

    left_over = book / "_build/html/chapters/removed.html"
    left_over.touch()
    edited = nbformat.read(notebook, as_version=4)
    edited.cells[0].source += "\n\nNew prose."
    edited.cells[-1].metadata.tags = ["remove-input"]
    nbformat.write(edited, notebook)
    page, count = rebuild()
    assert "New prose." in page and "cell_input" not in page and count == 0
    assert not left_over.exists()

    source = library / "logitlab/activations.py"
    source.write_bytes(source.read_bytes().replace(b"(1 + small)", b"(3 + small)"))
    page, count = rebuild()
    assert "The sigmoid gives 0.25" in page and count == 1
    assert "Cell outputs differ" in nbval().stdout


def test_a_notebook_depends_on_the_results_that_it_cites_and_on_no_others(tmp_path, monkeypatch):
    stored = {"a-slope": {"cites": {"a-rule": {}}}, "a-rule": {}, "another": {}}
    monkeypatch.setattr(execution.index, "stored", lambda course: stored)
    config = SimpleNamespace(logitlab_library="")
    app = SimpleNamespace(config=config, srcdir=tmp_path, doctreedir=tmp_path)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell('result("a-slope")')])

    def reruns_after_rewording(name):
        before = execution._kept(app, "toy", notebook)
        stored[name]["title"] = "Reworded"
        return execution._kept(app, "toy", notebook) != before

    assert [name for name in stored if reruns_after_rewording(name)] == ["a-slope", "a-rule"]


@pytest.mark.parametrize(
    "cell, modules",
    [
        ("from logitlab.drawings import one as drawn", {"one", "two", "three"}),
        ("from logitlab.drawings.two import line", {"two", "three"}),
        ("import logitlab.drawings.three", {"three"}),
        ("drawings = 'one and two'", set()),
        ("%%time\nimport logitlab.drawings.three", {"one", "two", "three"}),
    ],
)
def test_a_notebook_depends_on_the_drawings_that_it_imports(tmp_path, monkeypatch, cell, modules):
    (folder := tmp_path / "drawings").mkdir()
    (folder / "one.py").write_text("from . import two")
    (folder / "two.py").write_text("from logitlab.drawings.three import line")
    (folder / "three.py").write_text("def line():\n    from .three import line")
    monkeypatch.setattr(execution, "DRAWINGS", folder)
    assert {file.stem for file in execution._drawn([cell])} == modules
