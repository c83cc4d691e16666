"""The lab, in Chromium, draws its charts from the reader's own file."""

import numpy as np
from running import finish, press, run, write

COLUMN, LABEL = "<b>dose</b> &amp;", "<i>$ill$</i>"


def readers_file():
    """Of 30 rows at each of three doses, 3, 9 and 18 are ill."""
    rng = np.random.default_rng(0)
    rows = [
        f"{dose},{rng.integers(20, 80)},{LABEL if row < ill else 'well'}"
        for dose, ill in [(1, 3), (2, 9), (3, 18)]
        for row in range(30)
    ]
    return "\n".join([f"{COLUMN},age,state", *rows]).encode()


def test_the_readers_file_gives_the_readers_charts_and_its_names_stay_text(served, visit):
    page = visit(f"{served}/chapters/lab.html")

    def cell_with(code):
        return page.locator(".runnable", has_text=code).first

    first = page.locator(".runnable.tag_parameters")
    with page.expect_file_chooser() as chooser:
        press(first, "Use my file")
    chooser.value.set_files({"name": "trial.csv", "mimeType": "text/csv", "buffer": readers_file()})
    first.get_by_text("name the target").wait_for()
    write(first, 'file, target, options = "trial.csv", "state", {}')
    press(first, "Run all below")
    first.get_by_text("The cells below have run.").wait_for()
    assert f"{LABEL}: precision" in finish(cell_with("precision, recall"))

    cell = cell_with("charts.columns(")
    assert not cell.locator(".book-figure").is_visible()
    panel = cell.locator(".cell-chart svg").first
    assert panel.locator("text").all_text_contents()[:2] == [f"share of {LABEL}", COLUMN]
    bars = panel.locator('path[stroke-width="22"]').get_attribute("d").split("M")[1:]
    ends = np.array([bar.replace("L", ",").split(",") for bar in bars], dtype=float)
    heights = ends[:, 1] - ends[:, 3]
    np.testing.assert_allclose(heights / heights[0], [1, 3, 6], rtol=0.01)

    cell = cell_with("charts.by_feature(")
    assert cell.locator(".cell-chart").count() == 0
    cell.evaluate("(cell) => (cell.closest('.optional-fold').open = true)")
    run(cell)
    assert {COLUMN, f"share of {LABEL}", "(30)"} <= set(cell.locator("text").all_text_contents())
    assert page.locator(".cell-result :is(b, i)").count() == 0
