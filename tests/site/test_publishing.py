"""The settings that the publishing page gives do what it says."""

import re

from book import ROOT, TOY_PAGE, toy_book

CREST = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="200">
<rect width="600" height="200" fill="teal"/></svg>"""


def test_a_fork_gets_launch_links_to_its_own_notebooks(tmp_path, build_book, visit):
    manual = (ROOT / "docs/publishing.md").read_text(encoding="utf-8")
    book = toy_book(tmp_path, ["1 + 1"])
    with (book / "_config.yml").open("a", encoding="utf-8") as settings:
        settings.write(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    page = visit(build_book(book) / TOY_PAGE)
    links = page.eval_on_selector_all("a.launch", "all => all.map(a => a.href)")
    assert sorted(links) == [
        "https://colab.research.google.com/github/YOU/REPOSITORY/blob/main/chapters/toy.ipynb",
        "https://mybinder.org/v2/gh/YOU/REPOSITORY/main?urlpath=lab/tree/chapters/toy.ipynb",
    ]


def test_the_theme_honours_a_logo_and_the_repositorys_buttons(tmp_path, build_book, visit):
    manual = (ROOT / "docs/site.md").read_text(encoding="utf-8")
    book = toy_book(tmp_path, [])
    (book / "chapters/next.md").write_text("# Next\n")
    with (book / "_toc.yml").open("a") as contents:
        contents.write("chapters: [file: chapters/next]\n")
    (book / "crest.svg").write_text(CREST)
    with (book / "_config.yml").open("a", encoding="utf-8") as settings:
        settings.write(re.search(r"```yaml\n(logo:.*?)```", manual, re.DOTALL)[1])
    html, fork = build_book(book), "https://github.com/YOU/REPOSITORY"
    for source, width in [("toy.ipynb", 1280), ("next.md", 375)]:
        page = visit((html / "chapters" / source).with_suffix(".html"), width=width)
        logo = page.locator(".bar img")
        assert logo.is_visible() and logo.evaluate("logo => logo.naturalWidth") == 600
        assert logo.bounding_box()["height"] < page.locator(".bar").bounding_box()["height"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("link[rel=icon]").get_attribute("href") == "../_static/crest.svg"
        assert page.locator("main > [role=note] b").inner_text() == "Friday"
        assert "Taught in room 12." in page.locator(".colophon").inner_text()
        links = page.eval_on_selector_all(".colophon a", "all => all.map(a => a.href)")
        assert [link.partition("?")[0] for link in links[1:]] == [
            fork,
            f"{fork}/edit/main/chapters/{source}",
            f"{fork}/issues/new",
        ]
