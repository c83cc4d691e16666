import pytest

PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
PROOF = r"""Since $\sigma' > 0$ <script>document.title = "taken"</script> and
![far](https://example.invalid/a.png) $\text{</span><b>x</b>}$, we get

$$\sigma'' < 0.$$ So
\begin{align*}
a &= b \\
- c &= d
\end{align*}
and \(x\) and \[y\], but not `\(z\)`."""
PROOF += f"\n\n![](data:image/gif;base64,{PIXEL}) ![photo](attachment:photo)"
PROOF += f'\n<img width="9" src="data:image/gif;base64,{PIXEL[:-2]}{"A" * 60_002}"> The end.'


@pytest.mark.parametrize("name", ["feedback/quiz-s001.html", "proofs.html"])
def test_mathematics_is_typeset_and_a_students_text_stays_text(course, visit, no_kernels, name):
    course.hand_out(("s001", "<b>Bold</b>"))
    notebook = course.solved("s001").write("proof-2", PROOF).write("answer-1a", "answer_1a = 'x'")
    notebook["proof-2"]["attachments"] = {"photo": {"image/gif": PIXEL}}
    course.hand_in("x.ipynb", notebook)
    course.mark()
    page = visit(course.marks / name, width=375)
    if name == "proofs.html":
        page.wait_for_selector("[data-ready]")
        assert "Bold" not in page.inner_text("main")
        page.keyboard.press("n")
    text = page.inner_text("main")
    assert "The end." in text
    assert "base64" not in text and "attachment:" not in text
    assert "<b>Bold</b>" in text
    assert '<script>document.title = "taken"</script>' in text
    assert page.locator("blockquote b, .who b, blockquote script, .katex-error").count() == 0
    assert page.locator("blockquote .katex").count() == 6
    assert page.locator("img").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert ("Rubric" in text) == (name == "proofs.html")
