"""The cell that tells whoever opens a notebook without the package how to get it."""

from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode

_CELL = """\
# Checks that the course's package is installed.
import importlib.util

if importlib.util.find_spec("logitlab") is None:
    raise ModuleNotFoundError(
        "This notebook needs the logitlab package. In a new cell, run\\n"
        {command!r}
        "\\nthen restart the kernel and run the notebook again."
    )"""
_NO_ADDRESS = (
    "FOLDER\nwhere FOLDER is your copy of the course's repository (it holds pyproject.toml),"
)


def repository_of(notebook: Path) -> str:
    """The repository's address in the settings of the book that holds this chapter, or ""."""
    settings = notebook.resolve().parents[1] / "_config.yml"
    if not settings.exists():
        return ""
    repository = yaml.safe_load(settings.read_text(encoding="utf-8")).get("repository", {})
    return repository.get("url", "")


def setup_source(repository: str) -> str:
    return _CELL.format(
        command=f"    %pip install {f'git+{repository}' if repository else _NO_ADDRESS}"
    )


def site_setup_source(wheel: str) -> str:
    """For a notebook downloaded from the site, which carries the package as a wheel."""
    where = (
        "(if pip cannot find that file, get it from the site's page 'Running the code', "
        "and put it beside this notebook),"
    )
    return _CELL.format(command=f"    %pip install {wheel}\n{where}")


def put_setup_cell(notebook: NotebookNode, repository: str) -> None:
    """Make it the first code cell, in place of any earlier one."""
    cells = [cell for cell in notebook.cells if "setup" not in cell.metadata.get("tags", [])]
    first = next((i for i, cell in enumerate(cells) if cell.cell_type == "code"), len(cells))
    tags = {"tags": ["setup", "remove-cell"]}
    cells.insert(first, nbformat.v4.new_code_cell(setup_source(repository), metadata=tags))
    notebook.cells = cells
