"""Run the notebooks for the build, side by side, and never publish a stale page.

Jupyter Book's own cache overlooks edits to the library and to cell tags. Here a notebook's
outputs are kept under a digest of its code, of the library that chapters import, and of the
drawings that it imports and the results that it names. All else is read afresh.
"""

import ast
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.util import resolve_name
from multiprocessing import get_context
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from .. import drawings
from ..notebooks.run import execute
from ..symbolic import index

PACKAGE = Path(__file__).parents[1]
DRAWINGS = PACKAGE / "drawings"
# These shape the pages, but not every notebook's outputs: `_kept` sees to the last two.
FOR_PAGES = (PACKAGE / "site", PACKAGE / "symbolic/sympy-confirmed.json", index.FOLDER, DRAWINGS)
UNUSED_BY_THE_BOOK = (PACKAGE / "classroom", PACKAGE / "cli.py", PACKAGE / "course")
# JupyterLab cannot number a figure, so a notebook names it in words and the book numbers it.
FIGURE_IN_WORDS = re.compile(r"\{ref\}`[\w ]*\bfigure\b[\w ]* <(figure-[\w-]+)>`")
logger = logging.getLogger(__name__)


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.relative_to(PACKAGE).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()


def note_library(app: Sphinx, config: Config) -> None:
    """Sphinx reads every page again when either of these two values changes."""
    files = {p for p in PACKAGE.rglob("*") if p.is_file() and "__pycache__" not in p.parts}
    site = {p for p in files if any(map(p.is_relative_to, FOR_PAGES))}
    unused = {p for p in files if any(map(p.is_relative_to, UNUSED_BY_THE_BOOK))}
    own_results = hashlib.sha256(b"".join(index.changed_files(app.srcdir).values())).hexdigest()
    config.logitlab_library = _digest(files - site - unused)
    config.logitlab_site = _digest(site) + own_results


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _cited(code: str, course: Path) -> list[object]:
    """The stored results that the code names, and those that they cite in turn."""
    stored = index.stored(course)
    names = [name for name in stored if name in code]
    for name in names:  # the list grows as it is read
        cites = stored[name].get("cites", {})
        names += [cited for cited in cites if cited in stored and cited not in names]
    return [stored[name] for name in names]


def _imports(source: str) -> Iterator[str]:
    """The full name of all that is imported. A relative import is taken to be a drawing's."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), drawings.__name__)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _drawn(cells: list[str]) -> set[Path]:
    """The modules of drawings that the cells import, and those that they import in turn."""
    modules = {f"{drawings.__name__}.{file.stem}": file for file in DRAWINGS.glob("*.py")}
    sources = [cell for cell in cells if DRAWINGS.name in cell]
    files: set[Path] = set()
    for source in sources:  # the list grows as it is read
        try:
            found = {modules[name] for name in _imports(source) if name in modules} - files
        except SyntaxError:  # a cell with IPython's magics, which might import any of them
            return set(modules.values())
        sources += [file.read_text(encoding="utf-8") for file in found]
        files |= found
    return files


def _kept(app: Sphinx, docname: str, notebook: NotebookNode) -> Path:
    sources = [cell.source for cell in _code(notebook)]
    cited, drawn = _cited("\n".join(sources), app.srcdir), _digest(_drawn(sources))
    key = json.dumps([app.config.logitlab_library, sources, cited, drawn])
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    return Path(app.doctreedir).parent / ".outputs" / docname / f"{name}.json"


def _run(notebook: NotebookNode, path: Path, kept: Path) -> None:
    execute(notebook, path, for_book=True)
    kept.parent.mkdir(parents=True, exist_ok=True)
    for old in kept.parent.iterdir():
        old.unlink()
    unfinished = kept.with_suffix(".part")
    unfinished.write_text(json.dumps([cell.outputs for cell in _code(notebook)]), encoding="utf-8")
    unfinished.replace(kept)


def run_notebooks(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    paths = {name: Path(env.doc2path(name)) for name in docnames}
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        runs = []
        for name, path in paths.items():
            if path.suffix == ".ipynb":
                notebook = nbformat.read(path, as_version=4)
                if not (kept := _kept(app, name, notebook)).exists():
                    logger.info(f"running {name}")
                    runs.append(pool.submit(_run, notebook, path, kept))
    if failures := [str(error) for run in runs if (error := run.exception())]:
        # Jupyter Book would bury any other exception under two tracebacks of its own.
        raise SystemExit("\n\n".join(failures))


def insert_outputs(app: Sphinx, docname: str, source: list[str]) -> None:
    if Path(app.env.doc2path(docname)).suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    outputs = json.loads(_kept(app, docname, notebook).read_text(encoding="utf-8"))
    for cell, fresh in zip(_code(notebook), outputs, strict=True):
        cell.outputs = nbformat.from_dict(fresh)
        if "exercise" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("remove-input")
    source[0] = FIGURE_IN_WORDS.sub(r"{numref}`\1`", nbformat.writes(notebook))


def sweep(app: Sphinx, error: Exception | None) -> None:
    """Remove what pages that have left the book left behind."""
    if error or app.builder.name != "html":
        return
    for folder in ("chapters", "_sources/chapters"):
        for file in Path(app.outdir, folder).glob("*.*"):
            if f"chapters/{file.stem}" not in app.env.found_docs:
                file.unlink()


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("logitlab_library", "", "env")
    app.add_config_value("logitlab_site", "", "env")
    app.connect("config-inited", note_library)
    app.connect("env-before-read-docs", run_notebooks)
    app.connect("source-read", insert_outputs)
    app.connect("build-finished", sweep)
    return {"parallel_read_safe": True}
