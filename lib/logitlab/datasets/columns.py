"""What a column of text holds: numbers, labels, or something that is no feature at all."""

import re
import unicodedata
from collections import Counter

import numpy as np

from .numerals import Numerals, ways_to_read

MISSING = {"na", "n/a", "#n/a", "nan", "<na>", "null", "?"}
MISSING_AMONG_NUMBERS = {"none", "-", "–", "—", "."}  # among words, these could be labels
MAX_LABELS = 100
FEW_LABELS = 12
FEW_ROWS = 3  # so few may all differ by chance
SHORT_RUN = 20  # 1, 2, ..., 20 may well be hours of study
RUN_DENSITY = 0.8
YEARS = range(1500, 2101)

DATE = re.compile(
    r"(\d{4}[-/]\d\d?|\d{1,4}([-/.])\d\d?\2(\d\d?|\d{4})|\d\d?:\d\d(:\d\d)?( ?[apAP][mM])?"
    r"|\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}|[^\W\d]{3,9}\.? \d\d?, \d{4}"
    r"|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*[ -]\d\d(\d\d)?)([ T]\d\d?:.*)?"
)
# A number with something about it: $5, EUR 5, 12 kg, (3), 1,200. Not 2nd, nor 4B.
DRESSED = re.compile(
    r"(?!\d+(st|nd|rd|th|[A-Z])$)([A-Z]{3} |[A-Z]{1,2}\$|kr\.? ?|Rs\.? ?)?\W{0,3}"
    r"\d[\d.,'’ ]*([eE][-+]?\d+)?(?P<unit>\D{1,12}[23]?)?"
)
WITH_UNIT = re.compile(r"([$€£¥]?) ?([-+−]?[.,]?\d[\d.,' ]*?(?:[eE][-+]?\d+)?) ?(%|°?[^\W\d]*)")
BAND = re.compile(r"[<>≤≥]|\d ?\+|\d ?[-–] ?\d")  # <=50K, 3+, 1 - 200 DM
CODE = re.compile(r"[A-Z]|[A-Z].*\d.*")  # Q, C85, A/5 21171
# Cells cannot tell shop 7 from 7 kg, so where they are whole numbers these names decide.
NAMED_ID = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z](Id|ID)|(?i:id)[\W_].*")
NAMED_ROW_LABEL = re.compile(r"Unnamed: \d+|rownames|.*[\W_][Nn]o\.?")


def blank_missing(cells: tuple[str, ...], marks: set[str], usual: bool, way: Numerals) -> list[str]:
    """Put "" for each mark of a missing value. A number matches however it is written."""
    numbers = {one.read(mark) for mark in marks for one in (way, Numerals())} - {None}
    gaps = marks | {cell for cell in set(cells) if usual and cell.casefold() in MISSING}
    gaps |= {cell for cell in set(cells) if numbers and way.read(cell) in numbers}
    return ["" if cell in gaps else cell for cell in cells]


def without_unit(cells: list[str]) -> list[str]:
    """The bare numbers, if all have the same unit, as in 94% or $5. Otherwise, the same cells."""
    parts = {cell: match for cell in set(cells) if (match := WITH_UNIT.fullmatch(cell))}
    if len({match.group(1, 3) for match in parts.values()}) != 1:
        return cells
    return [parts[cell][2] if cell in parts else cell for cell in cells]


class Column:
    """Cells, with "" for a missing value, their rows in the file, and any option that names it."""

    def __init__(
        self, name: str, cells: list[str], rows: list[int], numerals: Numerals, asked: str | None
    ) -> None:
        self.name, self.rows, self.asked = name, rows, asked
        self.cells = without_unit(cells) if asked == "numbers" else cells
        self.counts = Counter(filter(None, self.cells))
        # Each different cell is a number, a word, or a mark that may mean a missing number.
        self.numbers = {c: value for c in self.counts if (value := numerals.read(c)) is not None}
        unread = [cell for cell in self.counts if cell not in self.numbers]
        self.words = [cell for cell in unread if cell.casefold() not in MISSING_AMONG_NUMBERS]
        self.floats = np.array([self.numbers.get(cell, np.nan) for cell in self.cells])
        self.all_whole = all(value % 1 == 0 for value in self.numbers.values())
        self.could_be_ids = self.all_whole and len(self.numbers) == self.counts.total() > FEW_ROWS
        self.is_numeric = asked == "numbers" or (asked is None and self._meant_as_numbers())
        present = {*self.numbers, *self.words} if self.is_numeric else self.counts
        self.gaps = np.array([cell not in present for cell in self.cells])

    def _meant_as_numbers(self) -> bool:
        """True for numbers with a slip or a unit too, which must not pass for labels."""
        different = len(self.counts)
        dressed = [match for word in self.words if (match := DRESSED.fullmatch(word))]
        plain = [word for word in self.words if not DRESSED.fullmatch(word)]
        few = different <= min(FEW_LABELS, self.counts.total() / 2)
        if few and self.all_whole and any(map(BAND.search, self.words)):
            return False
        if not self.numbers:  # "1 kg" and "2 kg" share a unit; "1. Male" and "2. Female" do not
            units = {match["unit"] for match in dressed}
            return len(dressed) > different / 2 and len(units) <= len(dressed) / 2
        codes = sum(bool(CODE.fullmatch(word)) for word in plain)
        coded = codes >= max(2, different / 10) and all(map(str.isdigit, self.numbers))
        return not coded and len(plain) <= different / 2

    def why_no_feature(self) -> str | None:
        filled, different = self.counts.total(), len(set(map(str.casefold, self.counts)))
        if not filled:
            return "is empty"
        if NAMED_ID.fullmatch(self.name) and self.all_whole:
            return "is named as an identifier"
        if NAMED_ROW_LABEL.fullmatch(self.name) and self.all_whole and different == filled:
            return "labels the rows"
        if sum(bool(DATE.fullmatch(word)) for word in self.words) >= len(self.counts) / 2:
            return "holds dates or times"
        if self.could_be_ids and any(re.match(r"0\d", cell) for cell in self.counts):
            return "has a different whole number in every row, with leading zeros, like a code"
        lone = sum(times == 1 for times in self.counts.values())
        unique = different == filled > FEW_ROWS or different > max(FEW_LABELS, filled / 2)
        if not self.is_numeric and (unique or lone > MAX_LABELS):
            return "differs in most rows, like a name, a code or free text"
        return None

    def counts_the_rows(self, comes_first: bool) -> bool:
        """Whether it is a long run of whole numbers with few holes, and not of years or ranks."""
        if len(run := list(self.numbers.values())) <= SHORT_RUN or not self.could_be_ids:
            return False
        low, high = int(min(run)), int(max(run))
        if low < 0 or len(run) < RUN_DENSITY * (high - low) or (low in YEARS and high in YEARS):
            return False
        return comes_first or run == sorted(run)

    def values(self, case: str) -> np.ndarray:
        """Floats or labels, whichever it holds. A word among numbers is a ValueError."""
        if self.is_numeric and self.words:
            word = self.words[0]
            raise ValueError(
                f"The column {self.name!r} looks like numbers, but row {self._row_of(word)} has "
                f"{word!r}. {self._cure(word)} If the column holds labels, pass "
                f"categories=[{self.name!r}], or leave it out with drop=[{self.name!r}]."
            )
        if self.is_numeric:
            return self.floats
        labels = self._labels(case)
        return np.array([labels.get(cell, "(missing)") for cell in self.cells], dtype=object)

    def _labels(self, case: str) -> dict[str, str]:
        """The label that each different cell stands for."""
        folded = {c: unicodedata.normalize("NFKC", c).casefold().rstrip(".") for c in self.counts}
        if set(folded.values()) <= {"true", "false"}:  # each program has its own capitals for these
            return folded
        labels, commonest = {}, dict[str, str]()
        for cell, _ in self.counts.most_common():
            usual = commonest.setdefault(folded[cell], cell)
            if usual != cell and case == "refuse":
                raise ValueError(
                    f"The column {self.name!r} has both {usual!r} and, in row "
                    f"{self._row_of(cell)}, {cell!r}, which differ only in letter case or form. "
                    'Pass case="merge" if they mean the same, or case="keep" if not.'
                )
            labels[cell] = usual if case == "merge" else cell
        if not self.words:  # 1 and 1.0 are one label, but 01 may be another
            whole = {cell: value for cell, value in self.numbers.items() if value % 1 == 0}
            labels |= {cell: f"{value:.0f}" for cell, value in whole.items() if not cell.isdigit()}
        return labels

    def _row_of(self, cell: str) -> int:
        return self.rows[self.cells.index(cell)]

    def _cure(self, word: str) -> str:
        if ways := " or ".join(map(str, ways_to_read(self.words))):
            return f"For a decimal comma or grouped thousands, pass {ways}, as the file means."
        if without_unit(self.cells) != self.cells:
            return f"To read the numbers without their unit, pass numbers=[{self.name!r}]."
        if DRESSED.fullmatch(word):
            return "Write plain numbers such as -1234.5, with no units, brackets or other signs."
        cure = f"Correct it or, if it means a missing value, pass na_values=[{word!r}]."
        if self._row_of(word) == self.rows[0]:
            return f"{cure} If that is a row of units, pass skiprows=[{self.rows[0] - 1}]."
        if self._row_of(word) == self.rows[-1]:
            return f"{cure} If that row is a footnote, pass skipfooter=1."
        return cure
