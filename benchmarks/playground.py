"""How quickly the playground answers a drag, and how quickly it trains. Needs Chromium."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from timing import table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import NO_BROWSER, launch, open_page, serve  # noqa: E402
from playing import PAGE, go, playground_book, rest  # noqa: E402

DRAGGED = {
    "logistic regression": "data=clouds",
    "separable points": "data=apart",
    "softmax regression, 4 classes": "data=four&noise=0.5",
    "4 classes, partly separable": "data=four&noise=0.1",
    "features of degree 3": "data=moons&noise=0.3&features=degree3",
    "a network of 8 units": "data=moons&model=network&layers=8&epoch=50",
}
TRAINED = "data=moons&size=200&model=network&layers=8"

# The median gap between the frames of the idle page, in milliseconds.
ONE_FRAME = """async () => {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 31; ) {
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps.sort((a, b) => a - b)[15];
}"""

# Each move is made as a frame begins, which is when a browser delivers it. The clock stops at the
# start of the frame that paints the first picture that Python made after the move.
DRAG = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const { dataset } = document.querySelector(".playground");
  const box = document.querySelector(".pg-marks path").getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const send = (type, clientX, clientY) => document.querySelector("#pg-picture").dispatchEvent(
    new MouseEvent(type, { clientX, clientY, view: window, bubbles: true }));
  const waits = [];
  send("mousedown", x, y);
  for (let i = 0; i < 41; i++) {
    if (document.querySelector("#pg-train").textContent == "Pause") {
      document.querySelector("#pg-train").click();
    }
    while (dataset.state != "resting") await frame();
    const [start, before] = [await frame(), dataset.pictures];
    send("mousemove", x + 15 * Math.cos(i), y + 15 * Math.sin(i));
    let now = await frame();
    while (dataset.pictures == before) now = await frame();
    waits.push(now - start);
  }
  send("mouseup", x, y);
  return waits;
}"""

# A picture counts only if a frame was painted with it.
TRAIN = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const { dataset } = document.querySelector(".playground");
  const epoch = () => Number(document.querySelector("#pg-epoch").textContent.replace(",", ""));
  document.querySelector("#pg-train").click();
  const [start, first, gaps] = [await frame(), epoch(), []];
  let [last, shown, pictures] = [start, dataset.pictures, 0];
  while (last - start < 5000) {
    const now = await frame();
    gaps.push(now - last);
    pictures += dataset.pictures != shown;
    [last, shown] = [now, dataset.pictures];
  }
  const seconds = (last - start) / 1000;
  const epochs = (epoch() - first) / seconds;
  document.querySelector("#pg-train").click();
  return { epochs, pictures: pictures / seconds, gaps };
}"""


def nearly_worst(values):
    """The 95th percentile."""
    return sorted(values)[int(0.95 * len(values))]


def measure(page):
    rest(page)
    frame = page.evaluate(ONE_FRAME)
    rows = []
    for name, settings in DRAGGED.items():
        go(page, f"{settings}&size=200")
        waits = [wait / frame for wait in page.evaluate(DRAG)]
        figures = f"{median(waits):.0f} ({nearly_worst(waits):.0f})"
        rows.append([f"Frames from a drag to the refitted picture: {name}", figures, "≤ 2"])
    go(page, TRAINED)
    run = page.evaluate(TRAIN)
    gaps = f"{median(run['gaps']) / frame:.0f} ({nearly_worst(run['gaps']) / frame:.0f})"
    rows += [
        ["Training 8 units: epochs a second", f"{run['epochs']:.0f}", "≥ 30"],
        ["Training 8 units: pictures a second", f"{run['pictures']:.0f}", "≥ 30"],
        ["Training 8 units: frames between the page's paints", gaps, "≤ 2"],
    ]
    print(f"One frame is {frame:.1f} ms.")
    print(table(["With 200 training points", "Median (95th percentile)", "Aim"], rows))


def built(folder):
    command = [Path(sys.executable).with_name("jupyter-book"), "build", playground_book(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return folder / "_build/html"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        site = Path(sys.argv[1]) if len(sys.argv) > 1 else built(Path(folder))
        with sync_playwright() as playwright, serve(site) as root:
            browser = launch(playwright) or sys.exit(NO_BROWSER)
            measure(open_page(browser, f"{root}/{PAGE}", []))
