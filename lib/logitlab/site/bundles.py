"""What the site gets beside its pages: our bundled scripts, others' files, Python, and licences."""

import gzip
import json
import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from sphinx.application import Sphinx

from ..third_party import npm, python
from ..third_party.cache import digest
from .wheel_file import own_results

HERE = Path(__file__).parent
PYODIDE_NOTE = """\
Pyodide is under the Mozilla Public License 2.0, and the CPython within it under the Python
Software Foundation License. Their texts, and the source: https://github.com/pyodide/pyodide
and https://docs.python.org/3/license.html
"""


def _with_own_results(package: bytes, course: Path) -> bytes:
    """Our package's part, with a copy's results in its index. No module is compiled again."""
    if not (own := own_results(course)):
        return package
    with ZipFile(BytesIO(gzip.decompress(package))) as old:
        files = {name: old.read(name) for name in old.namelist()} | own
    archive = BytesIO()
    with ZipFile(archive, "w") as new:
        for name, content in files.items():
            new.writestr(ZipInfo(name), content)
    return gzip.compress(archive.getvalue(), mtime=0)


def _publish_python(folder: Path, course: Path) -> dict[str, dict]:
    """Copy the parts under names that change with their content, so that browsers may keep them."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    parts = {}
    for name, file in sorted(python.python_parts().items()):
        content = file.read_bytes()
        if name == "logitlab":
            content = _with_own_results(content, course)
        # Not .gz, which some hosts would have the browser unpack on the way.
        parts[name] = {"file": f"{name}-{digest([content])}.bin", "bytes": len(content)}
        (folder / str(parts[name]["file"])).write_bytes(content)
    return parts


def _licences(bundled: list[str]) -> str:
    """The licence of every package that has a file in the site."""
    paths = [Path(file).as_posix() for file in bundled]
    texts = {}
    for folder, entry in npm.locked().items():
        name = folder.rpartition("node_modules/")[2]
        if name in npm.AS_THEY_COME or any(f"/{folder}/" in path for path in paths):
            files = (npm.modules().parent / folder).glob("[Ll][Ii][Cc][Ee][Nn]*")
            text = "\n".join(file.read_text(encoding="utf-8") for file in sorted(files))
            texts[f"{name} {entry['version']}"] = text or entry["license"]
    texts[f"pyodide {npm.locked()['node_modules/pyodide']['version']}"] = PYODIDE_NOTE
    for file in sorted((python.others() / "licences").iterdir()):
        texts[file.name] = file.read_text(encoding="utf-8")
    return "".join(f"{name}\n{'=' * len(name)}\n\n{text}\n\n\n" for name, text in texts.items())


def publish(app: Sphinx) -> None:
    """Runs before any page is written, since a page's links to scripts hold their checksums."""
    if app.builder.format != "html":
        return
    static = Path(app.outdir, "_static")
    try:
        shutil.copytree(npm.static(), static / "vendor", dirs_exist_ok=True)
        parts = json.dumps(_publish_python(static / "python", app.srcdir))
        inputs = npm.run_script(HERE / "bundle.cjs", HERE / "browser", static / "bundles", parts)
    except (OSError, ValueError) as error:
        # Jupyter Book would bury any other exception under two tracebacks of its own.
        raise SystemExit(str(error)) from None
    (static / "licences.txt").write_text(_licences(json.loads(inputs)), encoding="utf-8")
    # The page's script asks for the others under its own checksum, so that must change with theirs.
    version = digest(file.read_bytes() for file in sorted((static / "bundles").iterdir()))
    with (static / "bundles/page.js").open("a", encoding="utf-8") as script:
        script.write(f"// {version}\n")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", publish)
    return {"parallel_read_safe": True}
