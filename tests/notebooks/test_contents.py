"""`_toc.yml` is read in one place, for storing and for the site."""

import pytest

from logitlab.notebooks.contents import read_contents

CONTENTS = """format: jb-book
root: chapters/front.md
parts:
- {caption: First, chapters: [file: chapters/primer, {url: "https://example.org", title: Out}]}
- caption: Second
  numbered: 2
  chapters:
  - {file: chapters/z.ipynb, sections: [file: chapters/under]}
  - glob: chapters/*
"""


def test_pages_parts_and_chapters_come_in_the_order_of_the_contents(tmp_path):
    (tmp_path / "chapters").mkdir()
    for name in ("front.md", "z.ipynb", "b.md", "a.ipynb", "references.bib"):
        (tmp_path / "chapters" / name).touch()
    (tmp_path / "_toc.yml").write_text(CONTENTS)
    contents = read_contents(tmp_path)
    assert contents.stems == ["front", "primer", "z", "under", "a", "b"]
    assert contents.chapters == ["chapters/z", "chapters/a", "chapters/b"]
    assert contents.parts == [("First", ["chapters/primer"]), ("Second", contents.chapters)]


@pytest.mark.parametrize("text", ["", "root: [", "format: jb-book\nroot: a\nchapter: []"])
def test_faulty_contents_are_named(tmp_path, text):
    (tmp_path / "_toc.yml").write_text(text)
    with pytest.raises(ValueError, match=r"_toc\.yml is not a valid table of contents: ."):
        read_contents(tmp_path)
