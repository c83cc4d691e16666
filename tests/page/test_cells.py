"""Cells and code exercises on a page, as a reader meets them."""

import pytest
from accessibility import serious_faults
from book import TOY_PAGE
from browsing import python_call
from exercise_sets import WORDS
from playwright.sync_api import expect
from running import finish, press, run, write

SLOPES = "slopes: [0.25  0.197]\n"


@pytest.fixture
def cells(shared_page):
    """The toy's runnable cells, put back as the book has them afterwards."""
    yield shared_page.locator(".runnable").all()
    for reset in shared_page.get_by_role("button", name="Reset").element_handles():
        reset.click()


def test_nothing_of_python_or_the_editor_comes_before_it_is_asked_for(visit, toy_address):
    names = visit(toy_address).evaluate("performance.getEntries().map((entry) => entry.name)")
    assert [n for n in names if "/bundles/cells.js" in n]
    assert not [n for n in names if any(w in n for w in ("worker", "editor", "python/"))]


def test_a_cell_gets_what_a_folded_figure_cell_defined_and_loading_shows(cells):
    press(cells[1], "Run")
    expect(cells[1].get_by_role("status")).to_contain_text("Python")
    assert finish(cells[1]) == SLOPES
    expect(cells[1].locator(".cell_output")).to_be_hidden()


def test_a_cell_that_needs_scipy_says_so_as_does_one_that_needs_that_cell(shared_page):
    notes = shared_page.locator(".notebook-only .cell-needs")
    expect(notes).to_contain_text(["needs SciPy"] * 2)
    assert notes.first.get_by_role("link", name="the notebook").count() == 1
    assert shared_page.locator(".notebook-only button[name=run]").count() == 0


def test_an_edit_above_counts_and_is_named_and_reset_can_be_undone(cells):
    write(cells[0], "import numpy as np\nfrom logitlab.activations import sigmoid\nz = np.zeros(1)")
    assert run(cells[1]).startswith("slopes: [0.25]\nThis used your edit of the cell “import numpy")
    press(cells[0], "Reset")
    assert run(cells[1]) == SLOPES
    press(cells[0], "Undo")
    expect(cells[0].get_by_role("textbox")).to_contain_text("np.zeros(1)")


@pytest.mark.parametrize(
    "code, expected",
    [
        ("z.sum()", "np.float64(1.0)\n"),
        ("print('<img src=x>', end='')", "<img src=x>"),
        ("x = 1\nsigmod(x)", "Line 2:\n    sigmod(x)\nNameError: name 'sigmod' is not defined"),
        ("print(1", "Line 1:\n    print(1\n         ^\nSyntaxError: '(' was never closed"),
        (
            "def f(): return f()\nf()",
            "Line 2:\n    f()\nLine 1, in f:\n    def f(): return f()\nRec",
        ),
        ("import pandas", "Line 1:\n    import pandas\nModuleNotFoundError: there is no pandas"),
        ("raise SystemExit", "Line 1:\n    raise SystemExit\nSystemExit"),
        ("input()", "Line 1:\n    input()\nUnsupportedOperation: input() cannot ask here"),
        ("import warnings\nwarnings.warn('Mind')", "UserWarning: Mind\n"),
    ],
)
def test_what_a_cell_shows(cells, code, expected):
    assert run(cells[1], code).startswith(expected)
    assert cells[1].locator("img").count() == 0


def test_an_error_above_is_traced_to_its_cell(cells):
    write(cells[0], "z = (")
    shown = run(cells[1])
    assert "Line 1 of an earlier cell" in shown and "while running the cell “z = (" in shown


@pytest.mark.parametrize(
    "code",
    [
        "np.ones(2 * 10**8)",
        "np.ones((10**6, 10**6))",
        "all = []\nwhile True: all.append(bytearray(10**8))",
    ],
)
def test_a_huge_allocation_is_an_error_and_no_more(cells, code):
    shown = run(cells[1], code)
    assert "MemoryError" in shown or "too big" in shown
    assert run(cells[1], "np.ones(10**7).sum()") == "np.float64(10000000.0)\n"


def test_of_long_output_the_start_and_the_end_are_shown(cells):
    shown = run(cells[1], "for i in range(100_000): print(i)")
    assert shown.startswith("0\n1\n") and shown.endswith("99999\n") and len(shown) < 25_000


def test_endless_output_is_stopped_with_the_text_intact_and_a_waiting_cell_released(cells):
    write(cells[1], "while True: print('again')")
    press(cells[1], "Run")
    cells[1].get_by_text("a lot of output").wait_for()
    press(cells[3], "Run")
    expect(cells[3].get_by_role("status")).to_contain_text("Waiting")
    press(cells[1], "Stop")
    for cell in (cells[1], cells[3]):
        expect(cell.get_by_role("status")).to_have_text("Stopped.")
    expect(cells[1].get_by_role("textbox")).to_have_text("while True: print('again')")
    assert run(cells[3]) == "none.csv\n"  # the loop above is nothing that this needs


def test_the_readers_file_is_there_for_later_cells(cells):
    with cells[2].page.expect_file_chooser() as chooser:
        press(cells[2], "Use my file")
    content = b"x,y\n1,a\n2,b\n3,a\n"
    chooser.value.set_files({"name": 'my "$&".csv', "mimeType": "text/csv", "buffer": content})
    expect(cells[2].get_by_role("status")).to_contain_text("name the target")
    code = "from logitlab import datasets\nprint(datasets.read_csv(file, 'y').X.ravel())"
    assert run(cells[3], code).startswith("[1. 2. 3.]\n")


def test_an_output_is_marked_while_code_above_it_differs_from_what_it_ran_on(cells):
    status = cells[1].get_by_role("status")
    run(cells[1])
    write(cells[0], "z = 1")
    expect(status).to_have_text("Something above has changed since this ran.")
    press(cells[0], "Reset")
    expect(status).to_have_text("")


def test_a_new_file_outdates_later_outputs_until_they_are_run_again(visit, toy_address):
    page = visit(toy_address)
    _, earlier, cell, later = page.locator(".runnable").all()
    for why in ("Not yet run with your file.", "Something above has changed since this ran."):
        with page.expect_file_chooser() as chooser:
            press(cell, "Use my file")
        chooser.value.set_files({"name": "marks.csv", "mimeType": "text/csv", "buffer": b"x,y\n"})
        expect(cell.get_by_role("status")).to_contain_text("name the target")
        expect(later.get_by_role("status")).to_have_text(why)
        press(cell, "Run all below")
        assert finish(later).startswith("marks.csv")
        expect(later.get_by_role("status")).to_have_text("Done.")
    expect(earlier.get_by_role("status")).to_have_text("")


def test_after_a_reload_the_reader_is_asked_for_their_file_again(visit, toy_address):
    page = visit(toy_address)
    cell = page.locator(".runnable").nth(2)
    with page.expect_file_chooser() as chooser:
        press(cell, "Use my file")
    chooser.value.set_files({"name": "marks.csv", "mimeType": "text/csv", "buffer": b"x,y\n"})
    expect(cell.get_by_role("status")).to_contain_text("name the target")
    page.reload()
    expect(cell.get_by_role("status")).to_contain_text("choose it again")
    later = page.locator(".runnable").nth(3)
    expect(later.get_by_role("status")).to_have_text("Not yet run with your file.")


def test_running_onwards_names_the_cell_that_failed(cells):
    write(cells[3], "1 / 0")
    press(cells[2], "Run all below")
    cells[2].get_by_text("Stopped at the cell “1 / 0…”.").wait_for()


@pytest.mark.parametrize(
    "code, expected",
    [
        (None, "Not answered yet: `` odds `` returns nothing."),
        ("x = 1", "Could not read that. Write a function called `` odds ``."),
        (
            "def odds(z): return sigmoid(z)",
            "That is $p$, the probability.\nz = 0.0\nreturned 0.5\nexpected 1.0",
        ),
        ("def odds(z): return 1 / 0", "raised ZeroDivisionError: division by zero\nexpected 1.0"),
        ("def odds(z): return np.exp(z)", "Right. `` odds `` passes all 2 cases."),
    ],
)
def test_a_code_exercise_is_marked_without_sympy(cells, shared_page, code, expected):
    exercise = shared_page.locator("#exercise-odds")
    run(exercise, code, button="Check")
    assert exercise.locator(".exercise-verdict").evaluate(WORDS).endswith(expected)
    assert exercise.locator(".exercise-tick").is_visible() == expected.startswith("Right")
    assert "sympy" not in python_call(
        shared_page, "builtins.eval", "[*__import__('sys').modules]", {}
    )


def test_by_keyboard_alone_with_a_way_out_of_the_editor(cells, shared_page):
    keyboard = shared_page.keyboard
    cells[1].get_by_role("button", name="Run").focus()
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(cells[1].get_by_role("textbox")).to_be_focused()
    keyboard.type("\nif True:\nprint(7)")
    keyboard.press("Shift+Enter")
    assert finish(cells[1]) == f"{SLOPES}7\n"
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(cells[1].get_by_role("button", name="Run")).to_be_focused()


def test_by_touch_on_a_dark_phone_and_the_next_page_downloads_nothing(visit, toy_address):
    page = visit(toy_address, width=375, scheme="dark", has_touch=True)
    cell, requests = page.locator(".runnable").nth(1), []
    page.context.on("request", lambda request: requests.append(request.url))
    cell.locator(".cell_input pre").tap()
    expect(cell.get_by_role("textbox")).to_be_focused()
    write(cell, "print('wide' * 50)  # a comment\n1 / 0")
    for is_first_page in (True, False):
        requests.clear()
        cell.get_by_role("button", name="Run").tap()
        assert finish(cell).endswith("ZeroDivisionError: division by zero")
        assert any("/python/" in address for address in requests) == is_first_page
        if is_first_page:
            page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert serious_faults(page) == []


def test_an_open_editor_and_a_verdict_pass_axe_on_a_light_desktop(cells, shared_page):
    run(cells[1], "def f(x):  # a comment\n    return 'text', 1.5\nprint(f(0))\n1 / 0")
    run(shared_page.locator("#exercise-odds"), "def odds(z): return 3", button="Check")
    assert serious_faults(shared_page) == []


def test_a_failed_download_says_so_and_can_be_tried_again(browser, toy_address):
    with browser.new_context() as context:
        context.route("**/numpy-*", lambda route: route.fulfill(body="Please log in"), times=1)
        page = context.new_page()
        page.goto(toy_address)
        cell = page.locator(".runnable").nth(1)
        assert run(cell).startswith("Python could not be loaded")
        assert run(cell) == SLOPES


def test_from_a_disk_a_cell_is_edited_and_run_says_how_to_serve(visit, toy_site):
    page = visit(toy_site / TOY_PAGE)
    cell = page.locator(".runnable").nth(1)
    assert "python3 -m http.server" in run(cell, "print(2)")
    expect(cell.locator(".cell_output")).to_be_visible()
    page.locator("#exercise-odds").get_by_label("I have solved this").check()
    expect(page.locator("#exercise-odds .exercise-tick")).to_be_visible()
