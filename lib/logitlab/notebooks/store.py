"""Store a chapter's text outputs in its file, the same bytes on every run."""

import hashlib
import re
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .._course import PACKAGE
from ..symbolic import index
from .contents import read_contents
from .run import execute
from .setup_cell import put_setup_cell, repository_of

CHAPTER = re.compile(r"\d\d-")
_UNSTORED = ("image/png", "application/vnd.jupyter.widget-view+json")
_FOLDED = {"hide-input", "remove-input", "exercise", "setup"}
# Colab hides the code of a "form", and a cell is a form if it has a title.
_FORM_TITLE = "# @title Exercise\n"
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def store(path: Path) -> bool:
    """Run the notebook, then write its outputs and its results. A failure writes nothing.

    Return False if it has results that were left out, since it is a page of no course.
    """
    original = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(original, as_version=4)
    put_setup_cell(notebook, repository_of(path))
    execute(notebook, path)
    if path.read_text(encoding="utf-8") != original:
        raise ValueError(f"{path.name} was edited while it ran. Store it again.")
    tidy(notebook)
    is_whole = _enter_results(path, notebook) or not index.displayed(notebook)
    unfinished = path.with_suffix(".storing")
    unfinished.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    unfinished.replace(path)
    return is_whole


def _enter_results(path: Path, notebook: NotebookNode) -> bool:
    """Only the checkout that this package runs from may write to the package's index."""
    course = index.course_around(path.resolve().parent)
    if course is None:
        return False
    listed = read_contents(course).stems
    is_checkout = course / "lib" / PACKAGE.name == PACKAGE.resolve()
    if is_checkout and (path.stem in listed or CHAPTER.match(path.stem)):
        index.update(path.stem, notebook)
    elif path.stem in listed:
        index.update_copy(course, path.stem, notebook, listed)
    else:
        return False
    return True


def tidy(notebook: NotebookNode) -> None:
    """Drop pictures and whatever differs between runs; fold what the site folds."""
    notebook.metadata = nbformat.from_dict(_METADATA)
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        source, tags = cell.source.removeprefix(_FORM_TITLE), cell.metadata.get("tags", [])
        seen[source] += 1
        cell.id = hashlib.sha256(f"{seen[source]}{source}".encode()).hexdigest()[:8]
        cell.source = _FORM_TITLE + source if "exercise" in tags else source
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if _FOLDED.intersection(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
            cell.metadata["cellView"] = "form"
        for output in cell.get("outputs", []):
            for kind in _UNSTORED:
                output.get("data", {}).pop(kind, None)
