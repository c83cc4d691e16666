"""Every cell and code exercise of the real book, in Chromium."""

import re

import pytest
from accessibility import THIN_OUT
from book import NOTEBOOKS
from bs4 import BeautifulSoup
from exercise_sets import WORDS, exercises_in, feedback
from running import run

# Scrolling a long page to each button would take longer than running the cells.
RUN_ALL = """async () => {
  const tex = (one) => one.querySelector("annotation")?.textContent ?? one.textContent;
  const outcomes = [];
  for (const cell of document.querySelectorAll(".runnable")) {
    const tools = cell.querySelector(".cell-tools");
    await new Promise((done, fail) => {
      setTimeout(() => fail(new Error(`Five minutes, and no end: ${cell.textContent}`)), 300_000);
      tools.addEventListener("toggle", done);
      tools.querySelector("[name=run]").click();
    });
    const texts = (selector) => [...cell.querySelectorAll(selector)].map(tex).join("");
    const chart = (box) => cell.querySelector(`${box} .figure-panels`)?.ariaLabel ?? "";
    const book = texts(".cell_output pre, .cell_output .math") + chart(".cell_output");
    const page = texts(".cell-result > :not(.cell-chart)") + chart(".cell-result");
    outcomes.push([texts(".cell_input pre"), page, book]);
  }
  return outcomes;
}"""

# A slip may be a lambda, with no source of its own, and may call the solution by its name.
SLIP = """def {name}(*case):
    globals()["{name}"] = __marker__.solution
    return list(__marker__.slips)[{number}](*case)"""


def words(text):
    """Without the marks that differ between Markdown and the page."""
    return re.sub(r"```text|[`*\s]", "", text)


def test_nearly_every_visible_cell_runs_and_the_rest_say_why(site):
    pages = [(site / f"chapters/{path.stem}.html").read_text("utf-8") for path in NOTEBOOKS]
    visible = [
        code.parent
        for page in pages
        for code in BeautifulSoup(page, "html.parser").find_all(class_="cell_input")
        if code.parent.name == "div" and "cell" in code.parent.get("class", [])
    ]
    others = [cell for cell in visible if "runnable" not in cell["class"]]
    assert len(others) <= 0.05 * len(visible)
    for cell in others:
        assert re.search("needs (SciPy|scikit-learn),", cell.select_one(".cell-needs").text)
        assert cell.select_one(".cell-needs a")["href"].endswith(".ipynb")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_cells_give_the_books_output_and_exercises_the_notebooks_words(served, visit, path):
    page = visit(f"{served}/chapters/{path.stem}.html")
    outcomes = page.evaluate(RUN_ALL)
    assert outcomes
    assert [one for one in outcomes if one[1].strip() != one[2].strip()] == []

    page.evaluate(THIN_OUT)  # or each press of a button would search every formula
    exercises = [found.exercise for found in exercises_in(path, mentioning="Code(")]
    assert page.locator(".exercise .cell-tools").count() == len(exercises)
    for exercise in exercises:
        marker = exercise.answer
        box = page.locator(f"#exercise-{exercise.name}")
        verdict = box.locator(".exercise-verdict")
        for number, (slip, why) in enumerate(marker.slips.items()):
            run(box, SLIP.format(name=marker.name, number=number), button="Check")
            said = words(verdict.evaluate(WORDS))
            opening = marker.check(slip)._repr_markdown_().partition(":")[0]
            assert said.startswith(words(opening)), why
            before_the_case = said.removesuffix(words(verdict.locator("pre").last.evaluate(WORDS)))
            assert before_the_case.strip().endswith(words(feedback(page, exercise.name, number)))
        run(box, marker.source, button="Check")
        assert words(verdict.evaluate(WORDS)) == words(
            marker.check(marker.solution)._repr_markdown_()
        )
