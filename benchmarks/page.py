"""What Python in the page costs a reader, in bytes and in waiting. Needs Chromium and a built site.

`python benchmarks/page.py [SITE]`
"""

import gzip
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright
from timing import table

from logitlab.third_party import npm

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
from browsing import NO_BROWSER, launch, serve  # noqa: E402

ROUNDS = 3

BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1 + 1"));"""
BARE_START = """() => new Promise((done) => {
  const start = performance.now();
  new Worker("worker.js", { type: "module" }).onmessage = () => done(performance.now() - start);
})"""
FIRST_RUN = """() => new Promise((done, failed) => {
  const cell = document.querySelector(".runnable:has(.cell_output)"), start = performance.now();
  cell.querySelector(".cell-tools").addEventListener("toggle", () =>
    cell.querySelector(".cell-result > :is(.cell-text, .math)")
      ? done(performance.now() - start) : failed(new Error(cell.innerText)));
  cell.querySelector("[name=run]").click();
})"""


def visit(context, address, site, script=None):
    """Open a page, and run a script if there is one. Return its result and the files asked for."""
    page, files = context.new_page(), set()

    def note(request):
        parts = urlsplit(request.url)
        if parts.scheme == "http" and (file := site.parent / parts.path[1:]).is_file():
            files.add(file)

    context.on("request", note)
    page.goto(address, wait_until="networkidle")
    page.wait_for_selector("html[data-typeset]", state="attached")
    page.evaluate(
        "new Promise(requestAnimationFrame).then(() => document.fonts.ready).then(String)"
    )
    result = None
    if script:
        files.clear()
        result = page.evaluate(script)
    context.remove_listener("request", note)
    page.close()
    return result, files


def kilobytes(files):
    return sum(min(len(gzip.compress(f.read_bytes())), f.stat().st_size) for f in files) / 1e3


def cold(browser, *arguments):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        return visit(context, *arguments)


def measure(browser, site, bare):
    names = sorted(file.stem for file in site.glob("chapters/[0-9][0-9]-*.html"))
    rows = []
    with serve(site) as root, serve(bare) as bare_root:
        addresses = [f"{root}/chapters/{name}.html" for name in names]
        for name, address in zip(names, addresses):
            weight, ratios = kilobytes(cold(browser, address, site)[1]), []
            for _ in range(ROUNDS):
                theirs, _ = cold(browser, f"{bare_root}/index.html", bare, BARE_START)
                ours, files = cold(browser, address, site, FIRST_RUN)
                ratios.append(ours / theirs)
            has_sympy = any(file.name.startswith("sympy") for file in files)
            rows.append([name, f"{weight:.0f}"])
            rows[-1] += [f"{median(ratios):.2f}", f"{kilobytes(files) / 1e3:.2f}"]
            rows[-1] += ["yes" if has_sympy else "no"]
        with browser.new_context() as context:
            visit(context, addresses[0], site, FIRST_RUN)
            _, again = visit(context, addresses[-1], site, FIRST_RUN)
    heads = ["Chapter", "First visit, kB", "First Run / bare (≤ 1.6)", "Its MB (≤ 12)"]
    print(table([*heads, "SymPy"], rows))
    sizes = [f"{file.name} ({kilobytes([file]):.1f} kB)" for file in again]
    print("Asked of the browser's cache or the site by a Run on the next page:", sizes)


if __name__ == "__main__":
    site = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "_build/html").resolve()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        bare = shutil.copytree(npm.modules() / "pyodide", Path(folder, "bare"))
        (bare / "index.html").write_text(
            "<!DOCTYPE html><html data-typeset><title>Bare Pyodide</title>"
        )
        (bare / "worker.js").write_text(BARE_WORKER)
        measure(launch(playwright) or sys.exit(NO_BROWSER), site, bare)
