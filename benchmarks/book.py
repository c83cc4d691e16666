"""How quick the book is to build, to open and to play with. Needs Chromium."""

import contextlib
import gzip
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import nbformat
from matplotlib.figure import Figure
from playwright.sync_api import sync_playwright

from logitlab.figures import LiveFigure
from logitlab.figures.layers import draw_setting
from logitlab.figures.style import book_style
from logitlab.figures.svg import Tidier
from logitlab.notebooks.course import copy_course
from logitlab.notebooks.run import execute

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import NO_BROWSER, launch, open_page, serve  # noqa: E402

# Move a control in every frame. If painting keeps up, frames come as often as on an idle page.
FRAMES_PER_INPUT = """async (figure) => {
  const frame = () => new Promise(requestAnimationFrame);
  const inputs = figure.querySelectorAll("[type=range], [type=radio]");
  const slider = figure.querySelector("[type=range]");
  async function gap(act) {
    const gaps = [];
    for (let i = 0, last = await frame(); i < 31; i++) {
      act(i);
      const now = await frame();
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b)[15];
  }
  const idle = await gap(() => {});
  return await gap((i) => {
    if (slider) slider.value = i % (Number(slider.max) + 1);
    else inputs[i % inputs.length].checked = true;
    inputs[0].dispatchEvent(new Event("input", { bubbles: true }));
  }) / idle;
}"""

# The first frame in which the text is there, its formulas are typeset and their fonts have come.
NOTE_READABLE = """window.readable = new Promise((done) => (function look() {
  const waiting = (maths) => !maths.querySelector(".katex")
    && maths.checkVisibility() && maths.getBoundingClientRect().top < innerHeight;
  const ready = document.readyState != "loading" && document.fonts.status == "loaded"
    && ![...document.querySelectorAll("article .math")].some(waiting);
  ready ? done(performance.now()) : requestAnimationFrame(look);
})())"""


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def report(measure, values, target):
    over = {name: round(value, 2) for name, value in values.items() if round(value, 2) > target}
    print(
        f"{measure}: median {median(values.values()):.2f}, worst {max(values.values()):.2f}; "
        f"{len(over)} of {len(values)} over {target}",
        over or "",
        flush=True,
    )


def build(book):
    command = [Path(sys.executable).with_name("jupyter-book"), "build", book, "-W"]
    subprocess.run(command, check=True, capture_output=True)


def builds(book, notebooks):
    runs = {path: seconds(execute, nbformat.read(path, 4), path) for path in notebooks}
    cold = seconds(build, book)
    print(f"cold build {cold:.0f} s, executing once {sum(runs.values()):.0f} s")
    report("cold build / executing once", {"the book": cold / sum(runs.values())}, 2)
    by_time, rebuilds = sorted(runs, key=runs.get), {}
    typical = by_time[len(by_time) // 2]
    for path, kind in [(typical, "markdown"), (typical, "code"), (by_time[-1], "code")]:
        notebook = nbformat.read(path, 4)
        next(cell for cell in notebook.cells if cell.cell_type == kind).source += "\n\n1"
        nbformat.write(notebook, path)
        rebuilds[f"{kind} of {path.stem}"] = seconds(build, book) / cold
    print({edit: round(ratio, 2) for edit, ratio in rebuilds.items()})
    report("rebuild after one edit / cold build", rebuilds, 0.2)


def first_visit(browser, url, site):
    """Megabytes sent, gzipped, and milliseconds until the first screen can be read."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, files = context.new_page(), set()
        page.on("request", lambda request: files.add(urlsplit(request.url).path))
        page.add_init_script(NOTE_READABLE)
        page.goto(url, wait_until="networkidle")
        sent = [(site.parent / file[1:]).read_bytes() for file in files if file.startswith("/html")]
        return sum(len(gzip.compress(body)) for body in sent) / 1e6, page.evaluate("readable")


def pages(site, names):
    with sync_playwright() as playwright, serve(site) as root:
        browser = launch(playwright) or sys.exit(NO_BROWSER)
        urls = {name: f"{root}/chapters/{name}.html" for name in ["introduction", *names]}
        rounds = [{n: first_visit(browser, url, site) for n, url in urls.items()} for _ in range(5)]
        report("first visit, MB", {name: rounds[0][name][0] for name in urls}, 0.7)
        waits = {n: median(r[n][1] / r["introduction"][1] for r in rounds) for n in names}
        report("first screen readable / the introduction's", waits, 2)
        frames = {}
        for name in names:
            page = open_page(browser, urls[name], [])
            page.locator(".optional-fold").evaluate_all("all => all.forEach(f => f.open = true)")
            for figure in page.locator(".live-figure").all():
                figure.scroll_into_view_if_needed()
                page.wait_for_function("f => 'ready' in f.dataset", arg=figure.element_handle())
                frames[figure.get_attribute("id")] = round(figure.evaluate(FRAMES_PER_INPUT), 1)
            page.context.close()
        report("frames from input to painted figure", frames, 1)


def live_figures(path):
    """Run a chapter here, and yield each live figure while its variables are as it left them."""
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell.instance()
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code":
            with contextlib.redirect_stdout(io.StringIO()):
                outcome = shell.run_cell(cell.source)
            outcome.raise_error()
            if type(outcome.result) is LiveFigure:
                yield outcome.result


def redraw(scene):
    panels = [Figure(panel.get_size_inches(), layout="constrained") for panel in scene.panels]
    axes = [panel.subplots() for panel in panels]
    scene.still(*axes)
    scene.moving(*axes, **{name: c.values[c.start] for name, c in scene.controls.items()})
    for panel in panels:
        panel.savefig(io.StringIO(), format="svg")


def settings(notebooks):
    ratios = {}
    for path in notebooks:
        for figure in live_figures(path):
            scene, tidiers = figure.scene, [Tidier("") for _ in figure.scene.panels]
            with book_style():
                ratios[figure.name] = median(
                    seconds(draw_setting, scene, scene.start, tidiers) / seconds(redraw, scene)
                    for _ in range(5)
                )
    report("one setting / redrawing the figure", ratios, 0.1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder)
        copy_course(book)
        notebooks = sorted(book.glob("chapters/*.ipynb"))
        builds(book, notebooks)
        pages(book / "_build/html", [path.stem for path in notebooks])
        settings(notebooks)
