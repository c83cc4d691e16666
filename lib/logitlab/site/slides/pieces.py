"""What a lecture takes from the book by name: results, figures, exercises and code."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from ...symbolic import index
from ...symbolic.errors import DerivationError
from ...symbolic.records.labels import label_of
from ...symbolic.records.presentation import Presentation, in_sentences
from ..templating import TEMPLATES
from .outline import MARKDOWN, inline_maths, vote

RESULT = re.compile(r"result-(\S+)(?: (statement|lines)(?: (\d+)(?:-(\d+))?)?)?( bare)?")
CODE = re.compile(r"(code|output): *(.+)")


class Pieces:
    """Those of one chapter's page, and the results of the whole book."""

    def __init__(self, page: str, course: Path, renumber: Callable[[str], str] = str) -> None:
        self.course = course
        self.renumber = renumber  # for results, which come from the index and not from the page
        self.page = BeautifulSoup(page, "html.parser")

    def __call__(self, name: str) -> str:
        if name.startswith("figure-"):
            return self._figure(name)
        if name.startswith("exercise-"):
            return self._exercise(name)
        if match := RESULT.fullmatch(name):
            return self.renumber(_result(self.course, *match.groups()))
        if match := CODE.fullmatch(name):
            return self._cell(match[2], with_code=match[1] == "code")
        raise ValueError(f"{name!r} is no figure, exercise, result, code or output.")

    def _named(self, name: str) -> Tag:
        if found := self.page.find(id=name):
            return found
        raise ValueError(f"the chapter has no {name}.")

    def _figure(self, name: str) -> str:
        """Without its caption. It is taken out, since the ids of a second copy would clash."""
        figure = self._named(name).extract()
        for caption in figure.select("figcaption"):
            caption.decompose()
        figure["data-prevent-swipe"] = ""
        return str(figure)

    def _exercise(self, name: str) -> str:
        exercise = self._named(name)
        if exercise["data-kind"] != "choice":
            raise ValueError(f"the room can vote only on a Choice, and {name} is none.")
        question = exercise.select(":scope > :is(p, div):not(.exercise-heading)")
        keys = [option["value"] for option in exercise.select("[type=radio]")]
        options = [text.decode_contents() for text in exercise.select(".exercise-text")]
        right = json.loads(exercise.select("form > script")[0].get_text())["right"]
        why = exercise.select(f"template[data-feedback='{right}']")[0].decode_contents()
        return "".join(map(str, question)) + vote(options, keys.index(right), why)

    def _cell(self, words: str, with_code: bool) -> str:
        """The visible cell, or the listing of the library's source, that holds these words."""
        cells = self.page.select("div.cell:not(.tag_hide-input, .tag_exercise):has(pre)")
        found = [cell for cell in cells if words in cell.select("pre")[0].get_text()]
        if len(found) != 1:
            raise ValueError(f"{words!r} is in {len(found)} of the chapter's cells, not in one.")
        code = found[0].select(".cell_input .highlight") if with_code else []
        outputs = found[0].select(".cell_output > *")
        return "".join(f'<div class="listing">{part}</div>' for part in [*code, *outputs])


def _result(course: Path, name: str, form: str, first: str, last: str, bare: str) -> str:
    """A derivation's lines, to be shown one by one, or its statement. Both count from 1."""
    try:
        shown = Presentation(index.find(name, course))
    except DerivationError:
        raise ValueError(f"the book has no result-{name}.") from None
    is_statement = form == "statement"
    parts = shown.statements() if is_statement else shown.rows()
    start, stop = int(first or 1), int(last or first or len(parts))
    if not 1 <= start <= stop <= len(parts):
        raise ValueError(f"result-{name} has {len(parts)} {form or 'lines'}.")
    premises = {} if bare else shown.premises(stated=is_statement)
    return TEMPLATES.get_template("slide-result.html").render(
        premises=" ".join(in_sentences(premises)),
        label=label_of(shown.record),
        **{"statements" if is_statement else "rows": parts[start - 1 : stop]},
        prose=MARKDOWN.renderInline,
        maths=lambda tex: inline_maths(rf"\displaystyle {tex}"),
    )
