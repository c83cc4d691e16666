"""How long a reader waits for a line's verdict, against the desktop. Needs Chromium and a build."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright
from timing import table

from logitlab.exercises.derive import Derive, Task, mark

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # before this folder's own book.py
from book import CHAPTERS, ROOT  # noqa: E402
from browsing import NO_BROWSER, launch, open_page, serve  # noqa: E402
from exercise_sets import exercises_in  # noqa: E402

Check = tuple[Task, list[str]]

IN_THE_PAGE = """async ([task, lines]) => {
  const start = performance.now();
  await logitlab.python.call("logitlab.exercises.derive.mark", task, lines);
  return (performance.now() - start) / 1000;
}"""
# The milliseconds from a key to the next frame, while the checker is at work or is not.
TYPING = """async (busy) => {
  const input = document.querySelector("[data-noun=Line] input"), waits = [];
  for (const check of busy ?? []) logitlab.python.call("logitlab.exercises.derive.mark", ...check);
  for (const key of "d/dz (sum_k p_k log(p_k/q_k)) = sum_k (1 + log p_k) dp_k/dz") {
    const start = await new Promise(requestAnimationFrame);
    input.value += key;
    input.dispatchEvent(new Event("input"));
    waits.push(await new Promise(requestAnimationFrame) - start);
  }
  input.value = "";
  return waits;
}"""


def line_by_line(route: int) -> list[Check]:
    """Each of the book's derivations as it stands after each line of one of its routes."""
    markers = [one.exercise.answer for path in CHAPTERS for one in exercises_in(path)]
    routes = [(m.task, m.routes[route].splitlines()) for m in markers if isinstance(m, Derive)]
    return [(task, lines[: n + 1]) for task, lines in routes for n in range(len(lines))]


def on_the_desktop(check: Check) -> float:
    start = time.perf_counter()
    mark(*check)
    return time.perf_counter() - start


def main() -> None:
    checks = line_by_line(0)
    # A new process remembers no verdict, as the page's worker does not.
    desktop = ProcessPoolExecutor(1, mp_context=get_context("spawn"))
    with sync_playwright() as playwright, serve(ROOT / "_build/html") as site, desktop:
        browser = launch(playwright) or sys.exit(NO_BROWSER)
        page = open_page(browser, f"{site}/chapters/own-derivation.html", [])
        page.wait_for_selector(".working input")
        pairs = [
            (
                desktop.submit(on_the_desktop, check).result(),
                page.evaluate(IN_THE_PAGE, list(check)),
            )
            for check in checks
        ][1:]  # the first loads SymPy
        page.evaluate(TYPING, None)  # which starts the editor's own worker
        page.wait_for_timeout(20_000)
        idle = page.evaluate(TYPING, None)
        busy = page.evaluate(TYPING, [list(check) for check in line_by_line(1)])
    here, there = zip(*pairs)
    rows = [
        (f"A line's verdict, {name} of {len(pairs)}", summary(here), summary(there), "≤ 3")
        for name, summary in (
            ("mean", lambda x: sum(x) / len(x)),
            ("median", median),
            ("slowest", max),
        )
    ]
    lines = [(name, f"{a:.2f} s", f"{b:.2f} s", f"{b / a:.1f}", aim) for name, a, b, aim in rows]
    print(table(("Measure", "Desktop", "Page", "Ratio", "Aim"), lines))
    waits = [quantiles(one, n=10)[-1] for one in (idle, busy)]
    print("Key to frame, ninth decile: {:.0f} ms idle, {:.0f} ms while checking.".format(*waits))


if __name__ == "__main__":
    main()
