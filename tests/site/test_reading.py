"""Boxes, optional sections and dragged figures, as a reader meets them on one small page."""

import pytest
from book import TOY_PAGE, toy_book
from browsing import open_page
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from logitlab.symbolic import DerivationError, Scope

CELLS = [
    new_markdown_cell("## First"),
    """from logitlab.symbolic import Scope, when
maths = Scope("x theta", define={"z": "theta * x"})
maths.derive("opening", "Opening", "2 * z = z + z", ("relu(z) = z", when("z > 0")),
    given="x > 2")""",
    """maths.derive("again", "Again", "z * z", "= z**2", ">= 0", given="x > 2")""",
    """maths.derive("key", "The key", "sigma(z)", "= 1 / (1 + exp(-z))", "> 0", given="x > 2",
    key="The sigmoid is *positive*.")""",
    """maths.derive("routine", "Routine", "3 * z", "= 2 * z + z", "= z + z + z", folded=True)""",
    """maths.derive("given-anew", "Given anew", "z * x = theta * x**2", given="x > 2")""",
    new_markdown_cell("## Second\n\nSee {ref}`result-key`."),
    """maths.derive("told", "Told", "z - z = 0", given="x > 3", setting_above=True)""",
    new_markdown_cell("## Deeper (optional)\n\nA teaser.\n\nThe depths.\n\n### Deepest\n\nMore."),
    """maths.derive("fresh", "Fresh", "z + z = 2 * z")""",
    new_markdown_cell("## Last"),
    """from logitlab.exercises import Exercise, Number
Exercise("guess", "A guess", difficulty="predict", question="Where?", answer=Number(1),
    solution="At 1.")""",
    new_markdown_cell("Drag the point."),
    """from logitlab.figures import Handle, LiveFigure, Play, Slider
def still(ax):
    ax.set(xlim=(0, 10), ylim=(0, 10))
def moving(ax, u, step, v):
    ax.plot([u, 0], [v, step], "o", color="#123456")
    return f"{u} {step} {v}"
controls = {"u": Slider("u", [1, 3, 9]), "step": Play("step", range(4), 2, printed=3),
    "v": Slider("v", [2, 8])}
LiveFigure("point", still, moving, controls, caption="A point.", alt="A point.",
    handles=[Handle(("u", "v"), lambda u, step, v: (u, v))])""",
]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_book(tmp_path_factory.mktemp("reading"), CELLS)


@pytest.fixture(scope="module")
def page(toy, build_book, browser):
    faults = []
    yield open_page(browser, build_book(toy) / TOY_PAGE, faults, has_touch=True)
    assert faults == []


def shown_premises(page, name):
    return "".join(
        page.locator(f"#result-{name} > .derivation-given annotation").all_text_contents()
    )


@pytest.mark.parametrize(
    ("name", "has_definition", "has_hypothesis"),
    [
        ("opening", True, True),
        ("again", False, False),
        ("key", False, True),
        ("given-anew", False, True),
        ("told", False, True),
        ("fresh", True, False),
    ],
)
def test_a_section_states_its_setting_once(page, name, has_definition, has_hypothesis):
    premises = shown_premises(page, name)
    assert (r"\theta" in premises, "x >" in premises) == (has_definition, has_hypothesis)
    everything = page.locator(f"#result-{name} .derivation-given annotation").all_text_contents()
    assert r"\theta" in "".join(everything)


def test_a_condition_stands_beside_its_formula(page):
    last = page.locator("#result-opening .derivation-row").last
    assert "z > 0" in last.locator(".derivation-right annotation").text_content()
    assert last.locator(".derivation-reason").count() == 0


def test_a_key_result_opens_in_words_and_is_cited_by_its_number(page):
    opening = page.locator("#result-key").inner_text()
    assert opening.startswith("Result 1 The key\nThe sigmoid is positive.")
    assert page.locator("#second p a").first.inner_text() == "Result 1"


def test_routine_steps_open_on_a_click(page):
    box = page.locator("#result-routine")
    assert box.locator(".result-statement").is_visible()
    assert not box.locator(".derivation-rows").is_visible()
    box.locator("summary").click()
    assert box.locator(".derivation-rows").is_visible()


def test_an_optional_section_shows_one_paragraph_until_it_is_opened(page):
    texts = [page.get_by_text(text, exact=True) for text in ("A teaser.", "The depths.", "More.")]
    assert [text.is_visible() for text in texts] == [True, False, False]
    assert page.locator("#last").is_visible() and page.locator("#deeper").count() == 1
    page.locator(".optional-fold > summary").click()
    assert all(text.is_visible() for text in texts)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def figure(page):
    page.reload()
    figure = page.locator("#figure-point")
    figure.evaluate("figure => figure.scrollIntoView({block: 'center', behavior: 'instant'})")
    page.wait_for_selector("#figure-point[data-ready]")
    return figure


def test_a_handle_snaps_to_the_nearest_setting_and_stays_on_its_dot(page, figure):
    ring, panel = figure.locator(".figure-ring"), figure.locator("svg").bounding_box()
    page.mouse.move(*centre(ring))
    page.mouse.down()
    page.mouse.move(panel["x"] + 0.4 * panel["width"], panel["y"] - 30, steps=3)
    page.mouse.up()
    assert figure.locator(".figure-readout").inner_text() == "3 2 8"
    dot = figure.locator("[data-slot] use").first
    assert centre(ring) == pytest.approx(centre(dot), abs=1)
    figure.get_by_label("u", exact=True).press("End")
    assert figure.locator(".figure-readout").inner_text() == "9 2 8"
    assert centre(ring) == pytest.approx(centre(dot), abs=1)


def test_a_finger_drags_the_handle_and_not_the_page(page, figure):
    (x, y), scrolled = centre(figure.locator(".figure-ring")), page.evaluate("scrollY")
    finger = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), ("touchMove", 40), ("touchMove", 190)]:
        points = [{"x": x, "y": y - rise}]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    figure.get_by_text("1 2 8").wait_for()
    assert page.evaluate("scrollY") == scrolled


def test_play_runs_from_the_start_and_resumes_after_a_pause(page, figure):
    presses = """(button) => {
      const slider = button.nextElementSibling;
      button.click();
      const first = slider.value;
      slider.value = 1;
      button.click();
      button.click();
      const resumed = slider.value;
      button.click();
      return [first, resumed];
    }"""
    assert figure.get_by_role("button", name="Play").evaluate(presses) == ["0", "1"]


@pytest.mark.parametrize("way", ["a wrong answer", "the solution", "a press", "the keyboard"])
def test_a_figure_is_blurred_until_its_prediction_is_answered(page, visit, way):
    page = visit(page.url)
    picture, guess = page.locator("#figure-point svg"), page.locator("#exercise-guess")
    expect(picture).to_have_css("filter", "blur(14px)")
    if way == "a wrong answer":
        guess.get_by_role("textbox").fill("2")
        guess.get_by_role("button", name="Check").click()
    elif way == "the solution":
        guess.get_by_text("Solution").click()
    elif way == "a press":
        picture.click()
    else:
        page.locator("#figure-point input").first.focus()
    expect(picture).to_have_css("filter", "none")


def test_print_has_every_step_and_the_optional_section(toy, build_book):
    (source,) = build_book(toy, builder="latex").glob("*.tex")
    latex = source.read_text(encoding="utf-8")
    for part in (r"\begin{keyresult}", "Result 1", r"= 2 z + z", "The depths.", "(optional)"):
        assert part in latex.replace(r"\,", " ").replace("  ", " ")
    assert "Show the steps" not in latex
    assert "Proof" in latex.partition("result-routine")[2].partition("result-given-anew")[0]
    assert r"1 3 2\par Live on the website. Shown here with u: 1; step: 3; v: 2." in latex


@pytest.mark.parametrize("option", [{"key": True}, {"folded": "yes"}, {"conclusion": [1]}])
def test_a_display_that_makes_no_sense_is_refused(option):
    with pytest.raises(DerivationError, match=next(iter(option))):
        Scope("x").derive("twice", "Twice", "x + x = 2 * x", **option)
