"""Each lecture fits its slides and its hour, and a deck does in a room what the guide says."""

import re

import nbformat
import pytest
from book import CHAPTERS, ROOT
from prose_numbers import unsupported_numbers

from logitlab.site.slides.outline import slides_of
from logitlab.site.slides.pieces import Pieces

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
FIRST_DECK = f"slides/{CHAPTERS[0].stem}.html"

# With every line shown: whatever leaves its slide or lies over a figure, and small type.
UNREADABLE = """() => deck.getSlides().flatMap((section, n) => {
  deck.slide(n, 0, 99);
  const faults = [], edge = section.querySelector(".content").getBoundingClientRect();
  const all = (selector) => [...section.querySelectorAll(selector)];
  for (const part of all(".words :is(p, li, td, pre, .step, .katex-base), figure > *")) {
    const box = part.getBoundingClientRect();
    const beyond = Math.max(box.bottom - edge.bottom, box.right - edge.right, edge.left - box.left);
    if (box.width && beyond > 12) faults.push("runs off the slide");
  }
  const picture = all(".figure-panels")[0]?.getBoundingClientRect();
  for (const box of all(".words .katex-base").map((part) => part.getBoundingClientRect())) {
    if (picture && box.right > picture.left + 12 && box.bottom > picture.top + 12) {
      faults.push("lies over the figure");
    }
  }
  if (all(".reason").some((one) => one.scrollHeight > one.clientHeight + 12)) {
    faults.push("has too long a reason");
  }
  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  if (all(".slide :is(p, li, td, pre, label, .reason)").some((one) => size(one) < 24)) {
    faults.push("has small words");
  }
  const scale = (text) => Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  if (all("figure svg g[transform*=scale]").some((text) => 100 * scale(text) < 16)) {
    faults.push("has a small figure");
  }
  return [...new Set(faults)].map((fault) => `slide ${n + 1} ${fault}`);
})"""


def outline_of(path):
    return (ROOT / "lectures" / f"{path.stem}.md").read_text(encoding="utf-8")


def open_deck(visit, address, **options):
    page = visit(address, **options)
    page.wait_for_selector("html[data-typeset]", state="attached")
    return page


@each_chapter
def test_a_lecture_opens_on_a_question_fills_an_hour_and_stops_twice_to_vote(path):
    outline = outline_of(path)
    slides = list(slides_of(outline, str))
    assert slides[0].heading.endswith("?") and len(slides) <= 30
    assert 45 <= sum(slide.minutes for slide in slides) <= 55
    assert len(re.findall(r"^- \[x\]|\{\{ exercise-", outline, re.MULTILINE)) >= 2
    assert "{{ figure-" in outline and "{{ result-" in outline


@each_chapter
def test_a_lectures_decimals_come_from_its_chapters_code(path):
    chapter = nbformat.read(path, as_version=4)
    words = re.sub(r"> [\d.]+ min\.|\{\{.*\}\}", "", outline_of(path))
    code = [cell for cell in chapter.cells if cell.cell_type == "code"]
    chapter.cells = [*code, nbformat.v4.new_markdown_cell(words)]
    assert unsupported_numbers(chapter) == []


@each_chapter
def test_every_slide_can_be_read_from_the_back_row(site, visit, path):
    assert f"../slides/{path.stem}.html" in (site / f"chapters/{path.stem}.html").read_text("utf-8")
    page = open_deck(visit, site / f"slides/{path.stem}.html")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("document.fonts.ready.then(() => deck.layout())")
    assert page.locator(".katex-error").all_inner_texts() == []
    assert page.evaluate(UNREADABLE) == []


def go_to(page, selector):
    """Turn to the first slide that holds this. Return its number."""
    script = "(s) => deck.getSlides().findIndex((slide) => slide.querySelector(s))"
    page.evaluate("(n) => deck.slide(n, 0, -1)", number := page.evaluate(script, selector))
    return number


@pytest.mark.parametrize("key", ["PageDown", "ArrowRight", "ArrowDown", "PageUp", "ArrowLeft"])
def test_a_clicker_turns_the_slide_even_after_a_slider_was_touched(site, visit, key):
    page = open_deck(visit, site / FIRST_DECK)
    go_to(page, "section:not(:first-child) [type=range]")
    slider = page.locator(".present [type=range]").first.element_handle()
    slider.click()
    touched, place = int(slider.input_value()), page.evaluate("deck.getIndices()")
    page.keyboard.press("+")
    page.keyboard.press(key)
    assert int(slider.input_value()) == touched + 1
    assert page.evaluate("deck.getIndices()") != place


def test_a_derivation_comes_a_line_at_a_time_and_an_answer_after_the_vote(site, visit):
    page = open_deck(visit, site / FIRST_DECK)
    go_to(page, ".step + .step")
    for clicks in (1, 2):
        page.keyboard.press("PageDown")
        assert page.locator(".present .step:visible").count() == clicks
        assert page.locator(".present .reason:visible").count() == 1
    go_to(page, ".vote")
    colours = "[...new Set($$.map((option) => getComputedStyle(option).color))].length"
    options = page.locator(".present .vote li")
    assert options.evaluate_all(f"($$) => {colours}") == 1
    page.keyboard.press("PageDown")
    assert options.evaluate_all(f"($$) => {colours}") == 2


@pytest.mark.parametrize("how", ["served", "from a file"])
def test_the_speakers_window_drives_the_rooms_figure_and_follows_it(site, served, visit, how):
    room = open_deck(visit, f"{served}/{FIRST_DECK}" if how == "served" else site / FIRST_DECK)
    go_to(room, "[type=range]")
    with room.expect_popup() as popup:
        room.keyboard.press("s")
    speaker = popup.value.frame_locator("#current-slide iframe")
    mine, theirs = (one.locator(".present [type=range]").first for one in (speaker, room))
    opening = room.locator(".present .figure-panels").inner_html()
    mine.fill("0")
    room.wait_for_function(
        "(was) => document.querySelector('.present .figure-panels').innerHTML != was", arg=opening
    )
    assert theirs.input_value() == "0"
    theirs.fill("1")
    text = theirs.get_attribute("aria-valuetext")
    speaker.locator(f".present [aria-valuetext='{text}']").first.wait_for()

    go_to(room, ".notes .math")
    notes = popup.value.locator(".speaker-controls-notes .value")
    notes.locator("math").first.wait_for()
    assert notes.locator(".katex-html").count() == 0  # which would show each formula twice


def test_an_upright_phone_shows_the_same_slide_smaller(site, visit):
    page = open_deck(visit, site / FIRST_DECK, width=375)
    go_to(page, "[type=range]")
    picture, controls = (
        page.locator(f".present .figure-{part}").bounding_box() for part in ("panels", "controls")
    )
    assert picture["y"] + picture["height"] <= controls["y"] and picture["width"] <= 375


def test_the_handout_has_every_slide_line_and_reason_and_no_answer(site, visit):
    page = open_deck(visit, site / FIRST_DECK)
    page.emulate_media(media="print")
    for kind in (".slide", ".step", ".reason:not(:empty)", ".vote li"):
        assert page.locator(f"{kind}:visible").count() == page.locator(kind).count() > 0
    assert page.locator(".notes:visible, .vote-answer:visible").count() == 0
    sheets = len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))
    assert page.locator(".slide").count() / 2 <= sheets <= page.locator(".slide").count() / 2 + 2


@pytest.mark.parametrize(
    ("outline", "cause"),
    [
        ("Words\n# Why?\n> 1 min. Say.\n", "begins with its question"),
        ("# Why?\n> Say.\n", "its time and notes"),
        ("# Why?\n- [ ] a\n- [ ] b\n\n> 1 min. Say.\n", "exactly one option"),
        ("# Why?\n{{ figure-absent }}\n> 1 min. Say.\n", '"Why\\?": the chapter has no figure-'),
        ("# Why?\n{{ result-absent }}\n> 1 min. Say.\n", "no result-absent"),
        ("# Why?\n{{ result-sigmoid-slope lines 2-99 }}\n> 1 min. Say.\n", r"has \d lines"),
        ("# Why?\n{{ code: absent }}\n> 1 min. Say.\n", "in 0 of the chapter's cells"),
        ("# Why?\n{{ table-1 }}\n> 1 min. Say.\n", "is no figure"),
    ],
)
def test_a_fault_in_an_outline_is_named(outline, cause):
    with pytest.raises(ValueError, match=cause):
        list(slides_of(outline, Pieces("", ROOT)))
