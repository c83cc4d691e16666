"""The introduction, less what it promises of dropped chapters."""

import re

from ...symbolic.records.presentation import listed
from .edition import Edition

SENTENCE = re.compile(r"(?:(?<=[.?!] )|^)[A-Z].*?[.?!](?: |$)", re.MULTILINE)
LINK = re.compile(r"\[[^\]]+\]\(([\w-]+)\.ipynb\)")
LIST = re.compile(rf"{LINK.pattern}(?:, (?:and )?{LINK.pattern})+")


def cut_introduction(text: str, edition: Edition) -> str:
    """A sentence goes if it links only to dropped chapters, and a list of links loses those.

    The author's own sentences stay as they are, since they may be about what is left out.
    """

    def cut_list(links: re.Match[str]) -> str:
        kept = [link[0] for link in LINK.finditer(links[0]) if link[1] not in edition.dropped]
        return listed(kept) if kept else links[0]

    def cut(sentence: re.Match[str]) -> str:
        stems = set(LINK.findall(sentence[0]))
        is_shipped = sentence[0].strip() in edition.shipped["introduction"].prose
        if not is_shipped or stems.isdisjoint(edition.dropped):
            return sentence[0]
        return "" if stems <= edition.dropped.keys() else LIST.sub(cut_list, sentence[0])

    return SENTENCE.sub(cut, text)
