"""The page of results lists and counts what the index holds, and defines every label."""

import json
from importlib.resources import files

import pytest
from bs4 import BeautifulSoup

from logitlab.symbolic import index, result


def read(site, stem):
    html = (site / f"chapters/{stem}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


@pytest.fixture(scope="module")
def listing(site):
    return read(site, "results")


def rows(listing, table):
    found = listing.select(f".{table} tbody tr")
    return [[cell.get_text(strip=True) for cell in row.select("td")] for row in found]


@pytest.mark.parametrize("stem", index.chapters())
def test_a_chapter_is_listed_under_its_number_and_its_labels_link_to_their_meanings(
    site, listing, stem
):
    chapter = read(site, stem)
    section = listing.find(id=f"results-{stem}")
    assert section.h3.get_text().startswith(f"{int(stem[:2])}. ")
    assert listing.select(f".result-contents a[href$='#results-{stem}']")
    for record in index.chapters()[stem]:
        name = record["name"]
        assert section.find("a", href=f"{stem}.html#result-{name}")
        footer = chapter.find(id=f"result-{name}").select_one(".derivation-label")
        words = footer.get_text().replace("’", "'").strip().partition(". ")[0]
        assert words.lower() == result(name).label.lower()
        links = [link["href"].partition("#") for link in footer.select("a")]
        assert len(links) == 1 + len({"sizes", "theorems"} & set(record["evidence"]))
        assert all(page == "results.html" and listing.find(id=at) for page, _, at in links)


def test_the_totals_are_those_of_the_index_and_of_sympy(listing):
    book = index.stored()
    by_sympy = json.loads((files("logitlab.symbolic") / "sympy-confirmed.json").read_text())
    equalities = sum(counts["equalities"] for counts in by_sympy.values())
    redone = sum(counts["confirmed"] for counts in by_sympy.values())
    assert rows(listing, "result-contents")[-1] == [
        "All",
        str(len(book)),
        f"{redone} of {equalities}",
    ]
    plain = sum(result(name).label == "proved" for name in book)
    assert rows(listing, "result-counts")[0] == ["Proved", str(plain)]
