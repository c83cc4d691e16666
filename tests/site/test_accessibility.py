"""The check of contrast measures a sample of the text, and must still miss no kind of it."""

import pytest
from accessibility import serious_faults


@pytest.mark.parametrize(
    "last, faults",
    [
        ("<p>Last</p>", []),
        ("<p style='color: #bbb'>Last</p>", ["color-contrast"]),
        ("<div style='background: #333'><div><p>Last</p></div></div>", ["color-contrast"]),
        ("<div style='opacity: 0.2'><p>Last</p></div>", ["color-contrast"]),
        (
            f"<div style='color: #bbb'>{'<p hidden>No' * 3}<p>Last</div>",
            ["color-contrast"],
        ),
        (
            f"<style>.k {{color: #bbb}}</style><pre>{'<span class=n>no</span> ' * 5}"
            "<span class=k>last</span></pre>",
            ["color-contrast"],
        ),
        ("<button></button>", ["button-name"]),
    ],
)
def test_one_fault_after_many_sound_paragraphs_is_found(visit, last, faults):
    page = visit("about:blank")
    page.set_content(f"<html lang=en><title>A</title><main>{'<p>Words</p>' * 20}{last}</main>")
    assert [rule for rule, _ in serious_faults(page)] == faults
