"""What a reader takes away: each notebook, the package's wheel, and all of them in one zip."""

import json
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from .plain_notebooks import plain_notebook
from .wheel_file import WHEEL, entry, write_wheel

GUIDE = "chapters/running"  # the page that tells a reader what to do with them
FOLDER = "downloads"
ARCHIVE = "logitlab-notebooks"


def notebook_links(app: Sphinx, docname: str) -> dict[str, str]:
    """The addresses of a page's notebook and, if the book has it, of the guide."""
    here = app.builder.get_target_uri(docname)
    guide = app.builder.get_relative_uri(docname, GUIDE)
    return {
        "notebook": relative_uri(here, f"_sources/{docname}.ipynb"),
        "guide": guide if GUIDE in app.env.found_docs else "",
    }


def launch_links(context: dict[str, Any]) -> list[dict[str, str]]:
    """The `text` and `url` of each service, such as Colab, that `_config.yml` names."""
    menus = (menu for menu in context["header_buttons"] if menu["label"] == "launch-buttons")
    return [link for menu in menus for link in menu["buttons"] if "url" in link]


def name_the_wheel(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname == GUIDE:
        source[0] = source[0].replace("{{wheel}}", WHEEL)


def write_notebook(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """Sphinx would next copy the MyST notebook over ours."""
    if context.get("page_source_suffix") == ".ipynb":
        file = Path(app.outdir, "_sources", context["sourcename"])
        context["sourcename"] = ""
        text = nbformat.writes(plain_notebook(app.env, page, tree)) + "\n"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
        # From a disk a browser shows a notebook as text, and lets a page read only scripts.
        script = f"logitlab.saveNotebook({json.dumps(file.name)}, {json.dumps(text)});\n"
        copy = Path(app.outdir, FOLDER, "scripts", f"{file.stem}.js")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(script, encoding="utf-8")


def publish(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(exist_ok=True)
    sources = (Path(app.outdir, "_sources", f"{name}.ipynb") for name in sorted(app.env.found_docs))
    notebooks = [file for file in sources if file.exists()]
    names = {file.stem for file in notebooks}
    for file in [*folder.glob("*.whl"), *folder.glob("scripts/*")]:
        if file.stem not in names:  # of an earlier release, or of a page that has left the book
            file.unlink()
    with zipfile.ZipFile(folder / f"{ARCHIVE}.zip", "w") as archive:
        for file in [write_wheel(folder, app.srcdir), *notebooks]:
            archive.writestr(entry(f"{ARCHIVE}/{file.name}"), file.read_bytes())


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", name_the_wheel)
    app.connect("html-page-context", write_notebook, priority=950)
    app.connect("build-finished", publish)
    return {"parallel_read_safe": True}
