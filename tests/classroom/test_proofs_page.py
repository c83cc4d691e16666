"""Marking by hand in a browser, the split among assistants, and the class's summary."""

import json
import zipfile

import pytest
from accessibility import serious_faults
from worksheets import read_csv

IDS = ("s001", "s002", "s003", "s004")


@pytest.fixture(autouse=True)
def _marked_once(course, no_kernels):
    course.hand_out(*((id, f"Learner {id.upper()}") for id in IDS))
    for id in IDS:
        notebook = course.solved(id).write("proof-2", f"Proof number {id[-1]}.")
        if id != "s001":
            notebook.write("answer-1a", "answer_1a = f'{slope} x + {bias}'")
        course.hand_in(f"quiz-{id}.ipynb", notebook)
    course.mark(assistants=["first", "second"])


def opened(visit, path):
    page = visit(path)
    page.wait_for_selector("[data-ready]")
    return page


def shown(page):
    return "s00" + page.inner_text(".item:visible blockquote").strip()[-2]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_class_is_marked_by_keyboard_and_a_crash_loses_nothing(course, visit):
    page, order = opened(visit, course.marks / "proofs.html"), []
    assert "Learner" not in page.inner_text("body")
    order.append(shown(page))
    press(page, "1", "c")
    page.keyboard.type("Say why $z > 0$ matters.")
    press(page, "Enter", "Enter")
    order.append(shown(page))
    press(page, "a", "1", "Shift+Digit1", "Enter")
    order.append(shown(page))
    press(page, "m", "2", "5")
    assert page.inner_text("#left") == "2 to mark"  # 25 is no mark, and leaves no 2 behind
    press(page, "Backspace", ",", "5", "Enter")
    page.evaluate("ticks.refresh()")  # a read waits for the writes before it

    again = page.context.new_page()
    with page.expect_event("crash"), pytest.raises(Exception, match="ERR_ABORTED|crash"):
        page.goto("chrome://crash")
    again.goto((course.marks / "proofs.html").as_uri())
    again.wait_for_selector("[data-ready]")
    assert again.inner_text("#left") == "1 to mark"
    order.append(shown(again))
    press(again, "0")
    assert serious_faults(again) == []

    rows = course.mark(ticked=[saved(again, course.folder)])
    assert [rows[id]["q2"] for id in order] == ["2", "1", "2.5", "0"]
    comments = {row["id"]: row["comment"] for row in read_csv(course.marks / "proofs.csv")}
    assert [comments[id] for id in order] == ["Say why $z > 0$ matters."] * 2 + [""] * 2

    summary = visit(course.marks / "summary.html", width=375, scheme="dark")
    assert "3\t\n\nThose are the log-odds." in summary.inner_text("#q1a")
    assert "mean 0.5 of 2" in summary.inner_text("#q1a")
    assert summary.locator("#q2 tr", has_text="Say why").inner_text().startswith("2")
    assert "Learner" not in summary.content()
    assert summary.evaluate("document.documentElement.scrollWidth") <= 375
    assert serious_faults(summary) == []


def test_assistants_get_equal_shares_with_no_names_and_their_marks_come_back(course, visit):
    expected = {}
    for name, key, mark in (("first", "a", "3"), ("second", "2", "1")):
        with zipfile.ZipFile(course.marks / f"assistants/quiz-{name}.zip") as share:
            share.extractall(course.folder / name)
        text = (course.folder / name / "proofs.html").read_text("utf-8").partition("</main>")[0]
        assert "Learner" not in text and "s00" not in text
        page = opened(visit, course.folder / name / "proofs.html")
        for _ in range(2):
            expected[shown(page)] = mark
            press(page, key, "Enter")
        assert page.inner_text("#left") == "all marked"
        saved(page, course.marks)  # where `mark` finds it unasked
    assert {id: row["q2"] for id, row in course.mark().items()} == expected


def test_enter_goes_on_to_a_doubtful_zero_and_a_decimal_needs_no_box(course, visit):
    for id in IDS:
        course.hand_in(f"quiz-{id}.ipynb", course.solved(id).write("proof-2", ""))
    course.hand_in("quiz-s001.ipynb", course.solved("s001").write("answer-1b", "answer1b = 2"))
    course.mark()
    page = opened(visit, course.marks / "proofs.html")
    assert page.inner_text("#left") == "1 to mark, 1 to check"
    press(page, "a", "Enter", "1", ".", "5", "Enter")
    assert course.mark(ticked=[saved(page, course.folder)])["s001"]["q1b"] == "1.5"


def ticks_file(course, marker, time, mark, seen=None):
    ref = read_csv(course.marks / "proofs.csv")[0]["ref"]
    page = (course.marks / "proofs.html").read_text("utf-8")
    handout = json.loads(page.partition('id="state">')[2].partition("</script>")[0])["handout"]
    tick = {"ref": ref, "time": time, "mark": mark, "comment": "", "points": [], "seen": seen}
    file = {"logitlab_ticks": 1, "handout": handout, "marker": marker, "ticks": [tick]}
    (path := course.folder / f"{marker}-{time}.json").write_text(json.dumps(file))
    return [path]


def test_an_old_file_undoes_nothing_and_a_disagreement_is_shown_until_settled(course):
    def after(*tick):
        row = course.mark(ticked=ticks_file(course, *tick))["s001"]
        return row["q2"], row["status"]

    assert after("first", 5, 1) == ("1", "ok")
    assert after("first", 9, 2) == ("2", "ok")
    assert after("first", 5, 1) == ("2", "ok")
    assert after("second", 10, 3) == ("2", "q2: given 2, but second gave 3")
    assert after("lecturer", 11, 2.5, 2) == ("2.5", "ok")
    assert after("second", 10, 3) == ("2.5", "ok")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"mark": 1', '"mark": 9', "out of 3"),
        ('"mark": 1', '"mark": "x"', "not a file of ticks"),
        ('"handout": "', '"handout": "x', "another worksheet"),
        ('ticks": 1', 'ticks": 2', "format 2"),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(course, old, new, cause):
    (path,) = ticks_file(course, "first", 1, 1)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=cause):
        course.mark(ticked=[path])
    assert course.mark()["s001"]["q2"] == "pending"
