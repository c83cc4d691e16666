"""Edit and run a page's cells as a reader does."""


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def write(box, code):
    """Put this code in place of a cell's or an exercise's."""
    press(box, "Edit")
    box.locator(".cm-focused").wait_for()
    box.page.keyboard.press("Control+a")
    box.page.keyboard.insert_text(code)


def finish(box):
    """Wait for the end of a run, and return its output, with each formula as its TeX."""
    box.locator(".cell-tools:not([data-running])").wait_for(timeout=900_000)
    parts = "(all) => all.map((one) => (one.querySelector('annotation') ?? one).textContent)"
    return "".join(box.locator(".cell-result > *").evaluate_all(parts))


def run(box, code=None, button="Run"):
    if code is not None:
        write(box, code)
    press(box, button)
    return finish(box)
