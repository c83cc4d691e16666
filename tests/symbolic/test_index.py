"""The index holds exactly what the chapters display, and every citation in it is sound."""

import nbformat
import pytest
from book import CHAPTERS

from logitlab.symbolic import DerivationError, Scope, index, result, theorem, use

U = Scope(positive="u")


def notebook(*derivations):
    outputs = [nbformat.v4.new_output("display_data", d._repr_mimebundle_()) for d in derivations]
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])


def tangent(claim="log(u) <= u - 1"):
    return U.derive("tangent", "A tangent", claim)


def corollary():
    return U.derive("corollary", "A corollary", ("log(2*u) <= 2*u", use("tangent", u="2*u")))


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "FOLDER", tmp_path)
    monkeypatch.setattr(index, "session", {})
    return tmp_path


def test_the_index_is_what_the_chapters_display():
    shown = {path.stem: index.displayed(nbformat.read(path, as_version=4)) for path in CHAPTERS}
    expected = {stem: records for stem, records in shown.items() if records}
    assert index.chapters() == expected, "run `logitlab store`"


def test_names_are_unique_and_citations_are_earlier_and_current():
    assert index.faults(index.chapters()) == []


def test_a_later_chapter_uses_a_stored_result(empty):
    index.update("01-a", notebook(tangent()))
    first = (empty / "01-a.json").read_bytes()
    index.update("01-a", notebook(tangent()))
    assert (empty / "01-a.json").read_bytes() == first
    index.session.clear()
    assert result("tangent").statement == r"\log u \le u - 1"
    index.update("02-b", notebook(corollary()))
    index.update("01-a", notebook(tangent("log(u) <= u")))
    assert index.faults(index.chapters()) == [
        ("02-b", '"tangent" has changed since "corollary" used it')
    ]


def test_a_citation_is_stale_once_its_source_holds_only_for_some_value(empty):
    def square(some):
        line = ("w**2 + 1 > 0", theorem("T", "w**2 >= 0", some=some))
        return Scope("w").derive("square", "A square", line)

    index.update("01-a", notebook(square("")))
    cited = U.derive("corollary", "A corollary", ("u**2 + 1 > 0", use("square", w="u")))
    index.update("02-b", notebook(cited))
    assert index.faults(index.chapters()) == []
    index.update("01-a", notebook(square("w")))
    assert index.faults(index.chapters()) == [
        ("02-b", '"square" has changed since "corollary" used it')
    ]


def test_a_duplicate_name_or_a_later_source_is_refused_and_nothing_is_written(empty):
    index.update("02-b", notebook(tangent()))
    with pytest.raises(DerivationError, match="names two results"):
        index.update("01-a", notebook(tangent()))
    with pytest.raises(DerivationError, match="not shown before it"):
        index.update("01-a", notebook(corollary()))
    assert list(index.chapters()) == ["02-b"]


@pytest.fixture
def copy(empty, monkeypatch):
    """A copy of a course whose package holds the tangent. Python runs in its chapters' folder."""
    index.update("01-a", notebook(tangent()))
    (empty / "copy/chapters").mkdir(parents=True)
    (empty / "copy/_toc.yml").touch()
    monkeypatch.chdir(empty / "copy/chapters")
    shipped = (empty / "01-a.json").read_bytes()
    yield empty / "copy"
    assert [file.read_bytes() for file in empty.glob("*.json")] == [shipped]


def test_a_copy_keeps_its_own_results_and_finds_them_first(copy, monkeypatch):
    listed = ["mine", "01-a"]
    index.update_copy(copy, "mine", notebook(corollary()), listed)
    index.update_copy(copy, "01-a", notebook(tangent("log(u) <= u")), listed)
    index.session.clear()
    assert result("corollary").title == "A corollary"
    assert result("tangent").record["lines"][0]["text"] == "log(u) <= u"
    index.update_copy(copy, "01-a", notebook(), listed)
    assert list(index.stored()) == ["corollary"]
    monkeypatch.chdir(copy.parent)
    assert list(index.stored()) == ["tangent"]


def test_a_copy_may_reuse_a_name_only_from_a_dropped_chapter(copy):
    with pytest.raises(DerivationError, match="names two results"):
        index.update_copy(copy, "old", notebook(tangent()), ["01-a", "old"])
    index.update_copy(copy, "old", notebook(tangent("log(u) <= u + 1")), ["old"])
    index.update_copy(copy, "new", notebook(tangent("log(u) <= u")), ["new"])
    assert index.stored()["tangent"]["lines"][0]["text"] == "log(u) <= u"


def test_a_copys_chapters_may_not_cite_each_other_in_a_circle(copy):
    listed = ["01-a", "mine"]
    index.update_copy(copy, "mine", notebook(corollary()), listed)
    circle = U.derive("circle", "A circle", ("log(2*u) <= 2*u + 1", use("corollary")))
    with pytest.raises(DerivationError, match='"circle" uses "corollary"'):
        index.update_copy(copy, "01-a", notebook(tangent(), circle), listed)
