"""Name what a line holds that the checker cannot read, before it is taken for a product."""

import re

from ..typed.notation import NOTATION
from ..typed.tidying import refuse_if_long, tidy
from ..typed.tokens import longest
from ..verdict import Unreadable
from .names import Names

UNSUPPORTED = {
    r"\bor\b": "“Or” cannot be checked. Take one case at a time, with `` if ``.",
    r"\[\s*\[.*,": "A matrix cannot be written out. Name it, and give entries: `` A_12 = 3 ``.",
}
LETTERS_IN_A_WORD = 3  # so many in a row, not all of them names, are a word and no product


def refuse_what_is_beyond(text: str, names: Names) -> None:
    refuse_if_long(text)
    text = tidy(re.split(NOTATION["remark"], re.sub(NOTATION["lead_in"], "", text))[0])
    for pattern, reason in UNSUPPORTED.items():
        if re.search(pattern, text):
            raise Unreadable(reason)
    for word in re.findall(r"(?<![A-Za-z_])(?<!_[{(])[A-Za-z]+", text) if names.open_ended else []:
        if not any(re.fullmatch(mark, word) for _, mark, _ in NOTATION["marks"]):
            _refuse_if_unknown(word, names)


def _refuse_if_unknown(word: str, names: Names) -> None:
    known, rest, run = names.vocabulary(), word, ""
    while rest:
        piece = longest(rest, known) or rest[0]
        rest, run = rest[len(piece) :], run + piece if len(piece) == 1 and piece != "d" else ""
        if len(run) >= LETTERS_IN_A_WORD and not all(letter in names for letter in run):
            raise Unreadable(
                f"`` {word} `` is not a function that the checker knows. If it is a product, put "
                "spaces between its letters; if it is a word, put it after `` # ``."
            )
