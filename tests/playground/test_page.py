"""The playground in Chromium, under a sub-path, with no way out to the network."""

import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from accessibility import serious_faults
from browsing import open_page
from playing import PAGE, fields, go, rest, run
from playwright.sync_api import expect

from logitlab import datasets, logistic, mlp
from logitlab.figures.style import COLOURS
from logitlab.playground import shapes
from logitlab.playground.session import finished

LAPTOP, PROJECTOR, PHONE = (1366, 660), (1024, 768), (375, 667)
SQUARE = "points=A,-1,-1;A,1,1;B,-1,1;B,1,-0.5"

# The pixel of a place in the picture, read off the axes' ticks as a reader would.
PIXEL = """([x, y]) => [...document.querySelectorAll("#pg-picture .pg-axes > g")].map((axis, i) => {
  const ticks = [...axis.querySelectorAll(".tick")].map((tick) => {
    const box = tick.querySelector("line").getBoundingClientRect();
    return [Number(tick.textContent.replace("−", "-")), i ? box.y : box.x];
  });
  const [[a, from], [b, to]] = [ticks[0], ticks.at(-1)];
  return from + (((i ? y : x) - a) / (b - a)) * (to - from);
})"""
# The colour of the region in which each mark lies.
REGIONS = """() => [...document.querySelectorAll(".pg-marks path")].map((mark) => {
  const { e, f } = mark.transform.baseVal[0].matrix;
  const bands = [...document.querySelectorAll(".pg-band")];
  return bands.find((band) => band.isPointInFill(new DOMPoint(e, f)))?.getAttribute("color");
})"""


@pytest.fixture(scope="module")
def started(browser, served):
    """One page for all these tests, since starting Python is what takes the time."""
    faults = []
    page = open_page(browser, f"{served}/{PAGE}#data=clouds", faults, has_touch=True)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    rest(page)
    yield page, faults
    page.context.close()


@pytest.fixture
def page(started):
    page, faults = started
    resize(page, LAPTOP)
    page.emulate_media(color_scheme="light", reduced_motion="reduce")  # networks train at once
    page.evaluate("localStorage.clear(); scrollTo({top: 0, behavior: 'instant'})")
    page.get_by_label("Place class A").dispatch_event("click")
    yield page
    found, faults[:] = faults[:], []
    assert found == []


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    rest(page)


def choose(page, selector, value):
    page.select_option(selector, value)
    rest(page)


def headline(page):
    return page.inner_text("#pg-headline")


def epoch(page):
    return int(page.inner_text("#pg-epoch").replace(",", ""))


def scores(page):
    """The table of scores, by row, as numbers."""
    rows = [row.split("\t") for row in page.inner_text("#pg-scores").splitlines()[1:]]
    return {name: [float(re.sub("[,%]", "", cell)) for cell in cells] for name, *cells in rows}


def points(page):
    """The points in the address, as (class, x, y)."""
    cells = [point.split(",") for point in fields(page.url).get("points", "").split(";") if point]
    return [(letter, float(x), float(y)) for letter, x, y in cells]


def near(letter, x, y):
    return letter, pytest.approx(x, abs=0.04), pytest.approx(y, abs=0.04)


def click(page, place):
    page.mouse.click(*page.evaluate(PIXEL, place))
    rest(page)


def drag(page, start, end):
    page.mouse.move(*page.evaluate(PIXEL, start))
    page.mouse.down()
    page.mouse.move(*page.evaluate(PIXEL, end), steps=4)
    page.mouse.up()
    rest(page)


def drop(page, name, text):
    """Drop a file on the page."""
    before = page.get_attribute(".playground", "data-pictures")
    script = """([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, [name, text])
    page.wait_for_selector(f'.playground:not([data-pictures="{before}"]), #pg-alert:not([hidden])')
    rest(page)


def assert_the_copied_code_gives_the_scores(page):
    page.get_by_role("button", name="Copy as Python").click()
    page.locator("#pg-dialog").wait_for()
    code = page.evaluate("navigator.clipboard.readText()")
    assert code == page.input_value("#pg-dialog textarea")
    page.keyboard.press("Escape")
    printed = re.findall(r"(training|held out): loss (\S+), \D*([\d.]+)", run(code)[1])
    shown = scores(page)
    assert len(printed) == len(shown) - 1
    for name, loss, plainly in printed:
        assert [float(loss), float(plainly)] == pytest.approx(shown[name.capitalize()], rel=1e-3)
    return code


def test_a_linear_fit_is_the_desktop_librarys_and_is_drawn_where_it_lies(page):
    go(page, "data=four&noise=0.5")
    train, held_out = shapes.draw("four", 100, 0.5, 0)
    model = logistic.fit(train.X, train.t)
    right = [100 * np.mean(model.predict(rows.X) == rows.t) for rows in (train, held_out)]
    assert scores(page)["Training"] == pytest.approx([model.loss, right[0]], rel=1e-3)
    assert scores(page)["Held out"][1] == pytest.approx(right[1])
    guessed = model.predict(held_out.X)
    counts = [np.sum((held_out.t == t) & (guessed == g)) for t in "ABCD" for g in "ABCD"]
    assert page.locator("#pg-confusion th[scope=row] ~ td").all_inner_texts() == [*map(str, counts)]

    z = model.logits(np.vstack([train.X, held_out.X]))
    clear = np.diff(np.sort(z)[:, -2:])[:, 0] > 0.2  # not within a pixel or so of a boundary
    expected = np.array(COLOURS)[z.argmax(axis=1)]
    assert clear.sum() > 130
    assert np.array(page.evaluate(REGIONS))[clear].tolist() == expected[clear].tolist()


def test_a_network_is_the_desktop_librarys(page):
    go(page, "data=moons&model=network&layers=8,3&activation=relu&seed=4&epoch=40")
    train, _ = shapes.draw("moons", 100, 0.2, 0)
    start = mlp.initialise([2, 8, 3, 1], "relu", "sigmoid", rng=4)
    _, history = mlp.train(start, train.X, train.t == "B", epochs=40, batch_size=10, rng=4)
    assert epoch(page) == 40
    assert scores(page)["Training"][0] == pytest.approx(history.losses[-1], rel=1e-3)
    assert page.locator("#pg-network button").count() == 2 + 8 + 3 + 1
    assert page.get_attribute(".pg-training-loss", "d").count("L") == 40


@pytest.mark.parametrize(
    "address",
    [
        "data=apart&size=20",
        "data=challenger",
        "data=wave&size=12&features=degree9",
        "data=penguins&model=network&sample=3&epoch=10",
        f"{SQUARE};b,2,2&features=bumps&penalty=0.01",
    ],
)
def test_the_page_and_its_copied_code_agree_with_the_desktop(page, address):
    go(page, address)
    frame = finished(fields(address))
    assert headline(page) == f"{frame.remarks[0].title} {frame.remarks[0].text}"
    assert scores(page)["Training"][0] == pytest.approx(frame.scores.training.loss, rel=1e-3)
    assert_the_copied_code_gives_the_scores(page)


def test_training_runs_pauses_steps_and_its_link_gives_the_same_picture(page):
    go(page, "data=ring&model=network")
    assert headline(page).startswith("Not trained yet.")
    press(page, "Step")
    assert epoch(page) == 1
    page.click("#pg-train")
    page.wait_for_function("Number(document.querySelector('#pg-epoch').textContent) > 5")
    press(page, "Pause")
    paused, shown = epoch(page), scores(page)
    press(page, "Copy link")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.url and fields(link)["epoch"] == str(paused)
    press(page, "Restart")
    assert epoch(page) == 0
    go(page, urlsplit(link).fragment)
    assert (epoch(page), scores(page)) == (paused, shown)


def test_a_network_follows_a_dragged_point_and_the_code_follows_it(page):
    go(page, f"{SQUARE}&model=network&epoch=30")
    drag(page, (1, 1), (0, 1.5))
    assert epoch(page) > 30
    assert "Changed at epoch" in page.inner_text("#pg-remarks")
    assert_the_copied_code_gives_the_scores(page)


def test_after_a_blow_up_a_lower_rate_trains_as_far_as_was_asked(page):
    go(page, "data=wave&model=network&rate=10&epoch=30")
    assert headline(page).startswith("Training has blown up.")
    choose(page, "[name=rate]", "0.03")
    assert epoch(page) == 30


def test_points_are_placed_dragged_erased_and_undone_by_mouse(page):
    go(page, "data=points")
    click(page, (-1, 0))
    assert "at least two classes" in headline(page)
    page.get_by_label("Place class B").check()
    for place in [(1, 0), (0, 1), (0, -1)]:
        click(page, place)
    assert headline(page).startswith("These points are separable.")
    drag(page, (-1, 0), (0.4, 0))
    assert points(page)[0] == near("A", 0.4, 0) and len(points(page)) == 4
    assert "separable" not in headline(page)
    page.get_by_label("Erase").check()
    click(page, (1, 0))
    assert len(points(page)) == 3
    press(page, "Undo")
    press(page, "Undo")
    assert points(page)[:2] == [near("A", -1, 0), near("B", 1, 0)]


def test_letting_go_settles_whether_the_points_are_separable(page):
    go(page, f"{SQUARE};C,-2,-2")
    assert headline(page).startswith("Some of these points are separable.")
    drag(page, (-2, -2), (0, 0))
    assert "separable" not in headline(page)


def test_moving_one_made_up_point_leaves_the_others(page):
    go(page, "data=apart&size=12")
    train, held_out = shapes.draw("apart", 12, 0.2, 0)
    drag(page, train.X[0].tolist(), (0, 1.5))
    rows = [*zip(train.t, *train.X.T), *zip(np.char.lower(held_out.t), *held_out.X.T)]
    assert points(page) == [near("A", 0, 1.5), *rows[1:]]


def test_the_keyboard_does_all_that_the_mouse_does(page):
    go(page, "points=A,-1,0")
    page.focus("#pg-picture")
    for key in ["n", "Shift+ArrowUp", "ArrowRight", "Escape", "3", "Shift+ArrowRight", "Enter"]:
        page.keyboard.press(key)
    rest(page)
    assert points(page) == [("A", -0.95, 0.25), ("C", -0.7, 0.25)]
    assert page.inner_text("#pg-said") == "Cursor at -0.7, 0.25. 2 points."
    page.locator("#pg-network button").first.focus()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert page.inner_text("#pg-unit").startswith("Output for C = ")
    page.focus("#pg-picture")
    for key in ["p", "Delete"]:
        page.keyboard.press(key)
    assert points(page) == [("A", -0.95, 0.25)]


def test_a_finger_drags_a_point_places_one_and_still_scrolls(page):
    resize(page, PHONE)
    go(page, SQUARE)
    fingers = page.context.new_cdp_session(page)

    def swipe(start, end):
        a, b = (np.array(page.evaluate(PIXEL, place)) for place in (start, end))
        for i, (x, y) in enumerate(np.linspace(a, b, 5)):
            touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            fingers.send("Input.dispatchTouchEvent", touch)
        fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        rest(page)

    swipe((-1, -1), (-1.5, 0))
    assert points(page)[0] == near("A", -1.5, 0) and page.evaluate("scrollY") == 0
    page.touchscreen.tap(*page.evaluate(PIXEL, (0, 1.5)))
    page.wait_for_function("location.hash.split(';').length == 5")
    assert points(page)[4] == near("A", 0, 1.5)
    swipe((0, -1.5), (0, 0.5))
    page.wait_for_function("scrollY > 0")
    assert len(points(page)) == 5


def test_placed_points_outlast_clear_other_data_and_a_strangers_link(page):
    go(page, SQUARE)
    click(page, (0, 0))
    mine = points(page)
    press(page, "Clear")
    assert points(page) == []
    press(page, "Undo")
    assert points(page) == mine
    choose(page, "[name=data]", "xor")
    page.go_back()
    rest(page)
    assert points(page) == mine
    go(page, "points=C,1,1;D,0,0")
    click(page, (-1, 0))
    go(page, "data=points")
    page.select_option("#pg-drawings", index=2)  # after the prompt and the newer drawing
    assert points(page) == mine


def test_the_five_hundred_and_first_point_is_refused(page):
    go(page, "points=" + ";".join(["A,1,1", "B,-1,-1"] * 250))
    click(page, (0, 1))
    assert "The limit is 500 points." in page.inner_text("#pg-alert")
    assert len(points(page)) == 500


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("data=xor&rate=7", "rate must be one of 0.001, 0.003"),
        ("data=xor&__proto__=1", "There is no setting “__proto__”"),
        ("data=xor&layers=<img src=x onerror=alert(1)>", "it was “<img src=x onerror=alert(1)>”"),
        ("data=xor&features=__import__('os')", "features must be one of plain"),
        ("data=xor&epoch=99999999&%E0%A4%A", "epoch must be a whole number from 0 to 10000"),
        ("data=xor&points=A,1,", "points must be up to 500 points"),
        ("data=xor&data=ring", "data is given twice"),
    ],
)
def test_a_malformed_address_gets_a_message_and_the_rest_is_used(page, address, words):
    go(page, address)
    assert words in page.inner_text("#pg-alert")
    assert page.input_value("[name=data]") == "xor"
    assert headline(page).startswith("Hardly better than guessing.")


def test_experiments_open_from_their_cards_and_an_anchor_changes_nothing(page):
    go(page, "experiment-nothing")
    assert "names no experiment" in page.inner_text("#pg-alert")
    page.get_by_role("link", name="When no fit is best").click()
    page.wait_for_function("scrollY == 0 && location.hash == '#experiment-separable'")
    rest(page)
    assert headline(page).startswith("These points are separable.")
    assert "A line parts these classes" in page.inner_text("#pg-story")
    choose(page, "[name=penalty]", "0.01")
    go(page, "how-to-use-it")
    press(page, "Copy link")
    link = page.evaluate("navigator.clipboard.readText()")
    assert fields(link) == {"data": "apart", "size": "20", "penalty": "0.01"}


def test_a_dropped_file_is_fitted_stays_text_and_goes_nowhere(page, tmp_path, monkeypatch):
    go(page, "data=file&penalty=0.01")
    hostile = "<img src=x onerror=alert(1)>"
    text = datasets.path("penguins").read_text(encoding="utf-8")
    text = text.replace("bill_length_mm", hostile).replace("Gentoo", "<b>secret's</b>")
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    drop(page, "secret.csv", text)
    choose(page, "#pg-target", "species")
    fates = page.inner_text("#pg-columns")
    assert hostile in fates and "indicators of 'Dream', 'Torgersen'" in fates
    assert "<b>secret's</b>" in page.inner_text("#pg-confusion")
    assert page.locator(".playground img, .playground b:not([id])").count() == 0
    assert scores(page)["Held out"][1] > 95 > 50 > scores(page)["Baseline"][1]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.csv").write_text(text, encoding="utf-8")
    assert_the_copied_code_gives_the_scores(page)

    choose(page, "#pg-target", "body_mass_g")
    choose(page, "[aria-label='How to read year']", "drop")
    choose(page, "[name=across]", hostile)
    assert page.locator("#pg-residuals circle").count() == 83
    assert "drop=['year']" in assert_the_copied_code_gives_the_scores(page)
    assert fields(page.url) == {"data": "file", "penalty": "0.01"}
    assert "secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert requests == []


def test_a_refused_file_says_why_and_the_option_is_at_hand(page):
    go(page, "data=clouds&model=network&weights=zero")
    drop(page, "huge.csv", "x" * 5_000_001)
    assert "the limit here is 5 MB" in page.inner_text("#pg-alert")
    assert page.input_value("[name=data]") == "clouds"
    press(page, "Close")
    rows = [f"{i % 7}.5%,{['Male', 'male', 'female'][i % 3]}" for i in range(40)]
    drop(page, "people.csv", "\n".join(["size,sex", *rows]))
    for cure in ("Read size as numbers", "Treat them as one label"):
        assert "=" not in headline(page)
        box = page.get_by_role("button", name=cure).bounding_box()
        assert 0 < box["y"] < LAPTOP[1] - box["height"]
        assert not page.is_visible("#pg-legend")
        press(page, cure)
    assert "Held out" in scores(page)
    assert page.input_value("[name=case]") == "merge"
    assert fields(page.url) == {"data": "file"}  # the network was left behind


def test_every_feature_is_named_and_a_weight_of_zero_is_drawn(page):
    go(page, "data=moons&features=degree4&model=network&weights=zero")
    assert page.locator("#pg-network .pg-before").count() == 14
    assert float(page.locator(".pg-wires path").first.get_attribute("stroke-width")) > 0.5


@pytest.mark.parametrize("size", [LAPTOP, PROJECTOR, PHONE], ids=str)
def test_the_picture_is_in_view_with_each_control(page, size):
    resize(page, size)
    go(page, "experiment-ring")
    misses = page.evaluate("""() => [...document.querySelectorAll(
        "#pg-settings :is(select, button), #pg-transport button, #pg-palette button")]
      .filter((control) => control.checkVisibility())
      .filter((control) => {
        control.scrollIntoView({ block: "nearest", behavior: "instant" });
        const [box, picture] = [control, document.querySelector("#pg-picture")].map(
          (element) => element.getBoundingClientRect());
        const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return onTop != control || picture.top < 0 || picture.bottom > innerHeight;
      })
      .map((control) => control.name || control.id)""")
    assert misses == []
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


@pytest.mark.parametrize(("scheme", "size"), [("light", LAPTOP), ("dark", PHONE)], ids=str)
def test_axe_finds_nothing_serious_with_a_file_and_a_network(page, scheme, size):
    resize(page, size)
    page.emulate_media(color_scheme=scheme)
    go(page, "data=file&model=network&epoch=2&wrong=1")
    page.set_input_files("#pg-file", datasets.path("penguins"))
    page.locator("#pg-columns", has_text="island").wait_for()
    rest(page)
    assert serious_faults(page) == []


def test_a_long_headline_fits_on_a_phone(page):
    resize(page, PHONE)
    go(page, "data=xor&noise=0&features=degree2")
    assert page.eval_on_selector("#pg-headline", "p => p.scrollHeight <= p.clientHeight + 1")


def test_after_stop_python_starts_again_and_still_has_the_file(page):
    go(page, "data=file")
    drop(page, "birds.csv", datasets.path("penguins").read_text(encoding="utf-8"))
    before = scores(page)
    # In one task, so that Stop comes before the answer however fast the machine is.
    page.evaluate("""async () => {
      document.querySelector("#pg-seed").click();
      await null;
      document.querySelector("#pg-wait button").click();
    }""")
    rest(page)
    assert headline(page).startswith("Stopped.")
    choose(page, "[name=features]", "plain")
    assert scores(page) == before


def test_a_stored_verdict_goes_when_a_setting_changes_before_python_starts(served, visit):
    page = visit(f"{served}/chapters/glossary.html")
    page.add_init_script("window.Worker = class extends EventTarget { postMessage() {} }")
    page.goto(f"{served}/{PAGE}#experiment-challenger")
    expect(page.locator("#pg-headline strong")).not_to_be_empty()
    page.select_option("[name=features]", index=1)
    assert headline(page).strip() == ""


def test_from_a_disk_the_experiments_are_drawn_and_the_page_says_how_to_serve_it(site, visit):
    page = visit(f"{(site / PAGE).resolve().as_uri()}#experiment-challenger")
    page.locator("#pg-unit", has_text="15.04 − 0.2322 temperature").wait_for()
    assert "http.server" in page.inner_text("#pg-unavailable")
    assert page.is_disabled("[name=data]")
    page.get_by_role("button", name="Next experiment").click()
    page.locator("#pg-headline", has_text="These points are separable.").wait_for()
    assert page.locator(".pg-marks path").count() == 70
