"""What follows from the contents, short of a build. tests/installing/test_wheel.py builds one."""

import random
import re

import pytest
from book import CHAPTERS, PAGES, ROOT

from logitlab.site.own_course.edition import Edition
from logitlab.site.own_course.introduction import cut_introduction
from logitlab.site.own_course.mentions import Mentions
from logitlab.site.own_course.reference_pages import cut_glossary, cut_notation, terms_in

STEMS = [path.stem for path in CHAPTERS]
ORDER = ["10-lagrange-multipliers", "mine", "04-softmax", "11-maximum-entropy", "01-sigmoid"]
SHORT = Mentions(STEMS, {stem: n for n, stem in enumerate(ORDER, 1)}, {"07-mlp": "Networks"})


def edition(*stems):
    pages = [f"chapters/{stem}" for stem in stems]
    return Edition(ROOT, pages, pages)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("as in chapter 4.", "as in chapter 3."),
        ("Chapter 2 shows", "The full course’s chapter 2 shows"),
        ("chapter 4's penguins", "chapter 3's penguins"),
        ("chapters 1 and 4", "chapters 3 and 5"),
        ("chapters 2 and 4", "chapter 3 and the full course’s chapter 2"),
        ("chapters 2, 3 or 5", "the full course’s chapters 2, 3 or 5"),
        ("chapters 11–15", "chapter 4 and the full course’s chapters 12 to 15"),
        ("in\\nchapter\\n10, 3 of them", "in\\nchapter 1, 3 of them"),
        ("[chapter 4](04-softmax.ipynb)", "[chapter 3](04-softmax.ipynb)"),
        ("[chapter 9](mine.ipynb)", "[chapter 2](mine.ipynb)"),
        ("see chapter 7", "see “Networks”"),
        ("The next chapter will", "Chapter 4 will"),
        ("the [next chapter](11-maximum-entropy.ipynb)", "[chapter 4](11-maximum-entropy.ipynb)"),
        ("The next two chapters do", "Chapter 4 and the full course’s chapter 12 do"),
    ],
)
def test_a_chapter_is_named_as_this_course_has_it(written, shown):
    assert SHORT.renumber(written, "chapters/10-lagrange-multipliers") == shown


@pytest.mark.parametrize(
    "text",
    [
        "chapter 4 of {cite:t}`bishop2006`",
        "{cite:t}`boyd2004`, chapter 5;",
        "Bishop (2006), chapter 4",
        "chapter 1 of *Alice*",
        "[chapter 4](https://example.org/4)",
        "the full course’s chapter 4",
        "chapter 40, chapter 4.2",
    ],
)
def test_another_works_chapter_is_left_alone(text):
    assert SHORT.renumber(text, "chapters/mine") == text


def test_nothing_changes_in_the_full_course():
    pages = [page.removesuffix(".html") for page in PAGES]
    full = Edition(ROOT, pages, [f"chapters/{stem}" for stem in STEMS])
    assert full.dropped == {} and full.mentions.are_as_written


def test_every_label_that_the_book_links_to_is_known_when_its_page_is_dropped():
    nothing = edition()
    text = "".join(page.prose + page.code for page in nothing.dropped.values())
    targets = set(re.findall(r"\{(?:num)?ref\}`(?:[^`<]*<)?([\w-]+)>?`", text))
    assert len(targets) > 100 and targets - set(nothing.lost_labels) == set()
    assert "figure-sigmoid-slope" not in nothing.lost_labels  # that is a result's name


def test_the_glossary_keeps_every_term_that_a_kept_chapter_links_to():
    glossary, draw = (ROOT / "chapters/glossary.md").read_text("utf-8"), random.Random(0)
    assert cut_glossary(glossary, edition(*STEMS)) == glossary
    for _ in range(4):
        course = edition(*draw.sample(STEMS, 3))
        text = "".join(page.prose for page in course.present.values())
        linked = set(re.findall(r"\{term\}`(?:[^`<]*<)?([^`>]+)>?`", text.lower()))
        assert linked <= terms_in(cut_glossary(glossary, course)) < terms_in(glossary)


def test_the_notation_loses_what_only_dropped_chapters_use():
    notation = (ROOT / "chapters/notation.md").read_text("utf-8")
    assert cut_notation(notation, edition(*STEMS, "primer", "lab")) == notation
    cut = cut_notation(notation, edition("01-sigmoid", "02-logistic-regression", "04-softmax"))
    for kept in (
        "the sigmoid",
        "log-sum-exp",
        "The strength of a penalty",
        "(notation-refresher)=",
    ):
        assert kept in cut
    for gone in ("a Lagrangian", "Kullback", "a tension", "looks back on", "Lagrange multiplier"):
        assert gone not in cut
    assert "{table}" not in cut_notation(notation, edition())


def test_the_introduction_promises_only_what_the_course_keeps():
    text = (ROOT / "chapters/introduction.md").read_text("utf-8")
    assert cut_introduction(text, edition(*STEMS, "primer")) == text
    own = "We leave out [networks](07-mlp.ipynb)."
    cut = cut_introduction(text + own, edition("02-logistic-regression", "04-softmax"))
    words = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", cut)
    assert "of the space shuttle and tell three species of penguin apart. You need" in words
    assert "Read the chapters in order if you can." in words and cut.endswith(own)
    for gone in ("write backpropagation", "Wonderland", "shortest road", "The primer"):
        assert gone in re.sub(r"[][]", "", text) and gone not in words
    assert "On the way" not in cut_introduction(text, edition("01-sigmoid"))
