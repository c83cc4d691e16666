"""Colab cannot be run here. These hold the notebooks to its format and to its way with outputs."""

import sys

import nbformat
from book import CHAPTERS
from browsing import is_outside

from logitlab.exercises import Exercise, Number, folding
from logitlab.third_party import npm


def test_each_exercise_is_a_form_whose_code_is_hidden():
    cells = [cell for path in CHAPTERS for cell in nbformat.read(path, as_version=4).cells]
    exercises = [cell for cell in cells if "Exercise(" in cell.source]
    assert len(exercises) >= len(CHAPTERS)
    for cell in exercises:
        assert cell.metadata.cellView == "form" and cell.source.startswith("# @title ")


def test_a_solution_is_folded_and_typeset_in_a_frame_that_has_no_mathjax(browser, monkeypatch):
    def help_():
        solution = "Since $a < b$,\n\n$$\\frac{a}{b} < 1.$$\n\n```python\nprice = '$1 or $2'\n```"
        words = {"question": "Ask.", "hint": "Try $x^2$.", "solution": solution}
        return Exercise("a", "A", difficulty="hard", answer=Number(2), **words).outputs[1]

    assert "<script" not in help_()["text/html"]
    monkeypatch.setitem(sys.modules, "google.colab", object())
    version = npm.locked()["node_modules/katex"]["version"]
    assert f"katex@{version}/" in folding.KATEX

    def from_the_package(route):
        file = npm.modules() / "katex/dist" / route.request.url.removeprefix(f"{folding.KATEX}/")
        kind = {".mjs": "text/javascript", ".css": "text/css"}.get(file.suffix, "font/woff2")
        route.fulfill(path=file, content_type=kind, headers={"Access-Control-Allow-Origin": "*"})

    with browser.new_page() as page:
        page.route(is_outside, from_the_package)
        page.set_content("<!doctype html>" + help_()["text/html"])
        page.wait_for_selector(".katex-display", state="attached")
        assert page.locator(".katex").count() == 3
        assert page.inner_text("body").split("\n") == ["Show a hint", "Show the solution"]
        page.get_by_text("Show the solution").click()
        assert page.locator(".katex-display").is_visible()
        assert page.inner_text("pre").strip() == "price = '$1 or $2'"
