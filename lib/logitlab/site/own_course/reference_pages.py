"""The glossary and the notation, less what only dropped chapters use."""

import re
from collections.abc import Iterable

from .edition import Edition, PageFile
from .mentions import capitalised, file_number

ENTRY = re.compile(r"^((?:[^\s:`#].*\n)+) +\S.*\n(?: +.*\n|\n)*", re.MULTILINE)
GLOSSARY = re.compile(r"^(:::+|```+)\{glossary\}\n(?s:.*?)^\1$", re.MULTILINE)
TERM = re.compile(r"\{term\}`(?:[^`<]*<)?([^`>]+)>?`")
LINK = re.compile(r"\]\(([\w-]+)\.ipynb")
ONWARDS = re.compile(r"from \[[^\]]*\]\((\d\d)-")
TABLE = re.compile(r"^(\|.*\n\|[-:| ]+\n)((?:\|.*\n)+)", re.MULTILINE)
SECTION = re.compile(r"^(?=\([\w-]+\)=\n## )|(?<!\)=\n)^(?=## )", re.MULTILINE)
FORMULA = re.compile(r"\$([^$]+)\$")
SIGN = re.compile(r"\\(?:operatorname|mathrm|mathbb)\{\w+\}|\\[A-Za-z]+|[A-Za-z]")


def _lessons(pages: dict[str, PageFile]) -> list[PageFile]:
    return [page for page in pages.values() if page.file.suffix == ".ipynb"]


def _only_dropped(text: str, edition: Edition) -> bool:
    """Whether the text links to chapters, and every one of them is dropped."""
    stems = LINK.findall(text)
    return bool(stems) and all(stem in edition.dropped for stem in stems)


def _terms(names: str) -> list[str]:
    return names.lower().strip().split("\n")


def terms_in(glossary: str) -> set[str]:
    entries = (one for block in GLOSSARY.finditer(glossary) for one in ENTRY.findall(block[0]))
    return {term for names in entries for term in _terms(names)}


def cut_glossary(text: str, edition: Edition) -> str:
    """An entry stays if a chapter that teaches it does, or if a page that stays has the word."""
    others = [page for stem, page in edition.present.items() if stem != "glossary"]
    linked = {term.lower() for page in others for term in TERM.findall(page.prose + page.code)}
    prose = " ".join(" ".join(page.shown for page in _lessons(edition.present)).lower().split())

    def is_used(term: str) -> bool:
        return term in linked or bool(re.search(rf"\b{re.escape(term)}s?\b", prose))

    def cut(entry: re.Match[str]) -> str:
        goes = _only_dropped(entry[0], edition) and not any(map(is_used, _terms(entry[1])))
        return "" if goes else entry[0]

    return GLOSSARY.sub(lambda block: ENTRY.sub(cut, block[0]), text)


def _signs(pages: Iterable[PageFile]) -> set[str]:
    formulas = (one for page in pages for one in FORMULA.findall(page.shown.replace("$$", "$")))
    return {sign for formula in formulas for sign in SIGN.findall(formula)}


def _main_sign(formula: str) -> str:
    r"""Its first named sign, such as \odot in u \odot v, or else its first letter."""
    signs = SIGN.findall(formula)
    return next((sign for sign in signs if len(sign) > 1), "".join(signs[:1]))


def cut_notation(text: str, edition: Edition) -> str:
    """A row loses each clause about dropped chapters, and goes if only they show its sign."""
    lost_signs = _signs(_lessons(edition.dropped)) - _signs(_lessons(edition.present))
    latest = max((file_number(stem) or 0 for stem in edition.present), default=0)

    def stays(clause: str) -> bool:
        onwards = ONWARDS.search(clause)
        return not _only_dropped(clause, edition) or bool(onwards and int(onwards[1]) <= latest)

    def cut_row(row: str) -> str:
        symbols, _, meaning = row.strip().strip("|").strip().partition(" | ")
        signs = set(map(_main_sign, FORMULA.findall(symbols)))
        clauses = meaning.removesuffix(".").split("; ")
        kept = list(filter(stays, clauses))
        if not kept or (signs and signs <= lost_signs):
            return ""
        if kept == clauses:
            return row
        words = "; ".join(kept)
        return f"| {symbols} | {capitalised(words) + '.' if meaning.endswith('.') else words} |\n"

    def cut_table(table: re.Match[str]) -> str:
        rows = "".join(map(cut_row, table[2].splitlines(keepends=True)))
        return rows and table[1] + rows

    def cut_section(section: str) -> str:
        cut = TABLE.sub(cut_table, section)
        has_lost_its_tables = cut != section and not TABLE.search(cut)
        return "" if has_lost_its_tables else cut

    opening, *sections = SECTION.split(text)
    return TABLE.sub(cut_table, opening) + "".join(map(cut_section, sections))
