"""The LaTeX build holds what the site holds."""

import re

import pytest
from book import CHAPTERS


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_derivation_and_still_is_in_the_latex(site, built, path):
    folder = built("latex")
    latex = (folder / "logitlab.tex").read_text(encoding="utf-8")
    html = (site / f"chapters/{path.stem}.html").read_text(encoding="utf-8")
    results = re.findall(r'id="(result-[^"]+)"', html)
    figures = re.findall(r'<figure [^>]*id="(figure-[^"]+)"', html)
    assert results and figures
    for name in results:
        assert re.search(rf"\\label{{\\detokenize{{[^}}]*:{name}}}", latex), name
    for name in figures:
        assert f"{{{name}-0.pdf}}" in latex
        assert (folder / f"{name}-0.pdf").read_bytes().startswith(b"%PDF")


def test_the_parts_are_named_and_a_long_table_may_break(built):
    latex = (built("latex") / "logitlab.tex").read_text(encoding="utf-8")
    assert latex.index(r"\contentspart{Networks}") < latex.index("{The multilayer perceptron}")
    letters = latex.partition("{Letters with more than one job}")[2].partition(r"\section")[0]
    assert r"\begin{longtable}" in letters
