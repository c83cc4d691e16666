"""The editor of derivations, as a reader meets it. Each test that checks lines starts Python."""

import random
import re
from urllib.parse import urlencode

from accessibility import serious_faults
from book import ROOT
from playwright.sync_api import expect

from logitlab.exercises.typed.reading import read_line
from logitlab.exercises.typed.typesetting import line_tex
from logitlab.exercises.verdict import Unreadable
from logitlab.exercises.working.names import Names

PATIENT = {"timeout": 180_000}
PIECES = r"""x x y p_k p_l z u' 1 2 + - * / ^ ( ) ( ) = = <= | σ( σ'( log e^ sum_k Σ d/dx dy/dx
    d^2y/dx^2 ∂p_k/∂z_l ∇_x δ_kl ^T \frac{x}{y} \sum_{k=1}^K int_0^1 dx
    lim_(x->0) so if let , θ · by # _"""
# The TeX of each text as it is typed into a line; None while it cannot be read.
PREVIEWS = """(texts) => texts.map((text) => {
    const row = document.querySelector("[data-noun=Line] li"), input = row.querySelector("input");
    input.value = text;
    input.dispatchEvent(new Event("input"));
    if (row.querySelector(".stale")) return null;
    if (row.querySelector(".katex-error")) return "NOT TYPESET";
    return row.querySelector("annotation")?.textContent.replace("\\\\displaystyle ", "") ?? "";
})"""


def opened(visit, address, **options):
    page = visit(address, **options)
    page.locator(".working").scroll_into_view_if_needed()
    page.wait_for_selector(".working input")
    return page


def typed(box):
    return [line.input_value() for line in box.get_by_role("textbox", name="Line").all()]


def test_a_derivation_is_written_mended_and_kept_by_keyboard_alone(visit, toy_served):
    page = opened(visit, f"{toy_served}/03-kinds.html", width=375, scheme="dark")
    box = page.locator("#exercise-slope-by-hand")
    whole, lines = box.get_by_role("status"), box.locator(".working-lines > li")
    box.get_by_role("textbox", name="Line 1").focus()
    page.keyboard.type("dp/dz = -e^-z/(1+e^-z)^2")
    expect(lines.locator("annotation")).to_contain_text(r"\frac{d p}{d z} =")  # with no Python yet
    page.keyboard.press("Enter")
    page.keyboard.type("= p(1-p)")
    expect(lines.first).to_contain_text("second minus sign", **PATIENT)
    expect(lines.first).to_contain_text("Does not follow. At")

    page.keyboard.press("ArrowUp")
    for key in ["Home", *["ArrowRight"] * len("dp/dz = "), "Delete"]:
        page.keyboard.press(key)
    expect(lines.first).not_to_contain_text("Does not follow")  # it was about another line
    page.keyboard.press("Enter")
    expect(whole).to_contain_text("Line 1: Follows. Right.", **PATIENT)
    expect(box.locator(".exercise-tick")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert serious_faults(page) == []

    page.reload()
    box.scroll_into_view_if_needed()
    expect(lines).to_have_count(2)
    assert typed(box) == ["dp/dz = e^-z/(1+e^-z)^2", "= p(1-p)"]
    expect(box.locator(".exercise-tick")).to_be_visible()


def test_lines_are_added_and_removed_and_symbols_typed_by_touch(visit, toy_site):
    page = opened(visit, toy_site / "03-kinds.html", width=375, has_touch=True)
    box = page.locator("#exercise-slope-by-hand")
    for name in ("equals", "sigmoid"):
        box.get_by_role("button", name=name, exact=True).tap()
    page.keyboard.type("z")
    box.get_by_role("button", name="Add a line").tap()
    page.keyboard.type("c")
    box.get_by_role("button", name="Put a line above line 2").tap()
    page.keyboard.type("b")
    assert typed(box) == [" = σ(z)", "b", "c"]
    box.get_by_role("button", name="Remove line 1").tap()
    assert typed(box) == ["b", "c"]
    box.get_by_role("button", name="Check").tap()
    expect(box.get_by_role("status")).to_contain_text("make serve")  # this page is on a disk


def test_own_derivation_is_checked_shared_and_copied_as_latex(visit, toy_served):
    page = opened(visit, f"{toy_served}/own-derivation.html")
    box = page.locator(".homework")
    box.get_by_role("textbox", name="Given 1").fill("x is positive")
    box.get_by_role("textbox", name="Line 1").fill("sqrt(x^2) = x # <img src=x> 100% sure")
    box.get_by_role("button", name="Check").click()
    expect(box.locator(".exercise-verdict")).to_contain_text("Every line is proved", **PATIENT)
    assert box.locator("img").count() == 0

    copied = box.get_by_label("What was copied")
    box.get_by_role("button", name="Copy as LaTeX").click()
    assert r"\sqrt{{x}^{2}} &= x && \text{<img src=x> 100\% sure}" in copied.input_value()
    assert r"x\text{: positive}" in copied.input_value()
    box.get_by_role("button", name="Copy a link").click()
    link, own = copied.input_value(), typed(box)

    page.get_by_role("link", name="a sum of squares").click()
    expect(box.get_by_role("textbox", name="Line")).to_have_count(3)
    box.get_by_role("textbox", name="Line 3").fill("= 0")
    box.get_by_role("button", name="Check").click()
    expect(box.locator(".exercise-verdict")).to_contain_text("Line 3 does not follow", **PATIENT)
    box.get_by_role("link", name="Go back to your own").click()
    expect(box.get_by_role("textbox", name="Line")).to_have_count(1)
    assert typed(box) == own
    assert serious_faults(page) == []
    assert typed(opened(visit, link).locator(".homework")) == own


def test_a_link_past_the_limit_is_refused(visit, toy_served):
    link = urlencode({"lines": "x = x\n" * 5000})
    page = opened(visit, f"{toy_served}/own-derivation.html#{link}")
    expect(page.locator(".exercise-verdict")).to_contain_text("more than 40 lines")


def test_the_page_typesets_a_line_as_python_reads_it(visit, toy_site):
    def in_python(text):
        try:
            sides = read_line(text, known).sides
        except Unreadable:
            return None
        return line_tex(sides)

    known, rng = Names({}).vocabulary(), random.Random(2)
    manual = (ROOT / "chapters/typing.md").read_text(encoding="utf-8")
    texts = re.findall("`([^`\n]+)`", manual.replace("…", "x"))
    drawn = [" ".join(rng.choices(PIECES.split(), k=rng.randint(2, 7))) for _ in range(2500)]
    read = [text for text in drawn if in_python(text)]
    assert len(read) > 200
    texts += [*read, *drawn[:300], "2(1/2) = x(1/2)"]
    shown = opened(visit, toy_site / "own-derivation.html").evaluate(PREVIEWS, texts)
    assert dict(zip(texts, shown)) == {text: in_python(text) for text in texts}
