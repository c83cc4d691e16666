"""What a column of text holds: numbers, labels, or something that is no feature at all."""

import calendar
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .numerals import Numerals, ways_to_read

GAPS_AMONG_NUMBERS = {"none", "-", "–", "—", "."}  # among words, these could be labels
MAX_LABELS = 100
FEW_LABELS = 12
FEW_ROWS = 3  # so few may all differ by chance
SHORT_RUN = 20  # 1, 2, ..., 20 may well be hours of study
RUN_DENSITY = 0.8
YEARS = range(1500, 2101)

DATE = re.compile(
    r"(\d{4}[-/]\d\d?|\d{1,4}([-/.])\d\d?\2(\d\d?|\d{4})|\d\d?:\d\d(:\d\d)?( ?[apAP][mM])?"
    r"|\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}|[^\W\d]{3,9}\.? \d\d?, \d{4}"
    rf"|({'|'.join(calendar.month_abbr[1:])})[a-z]*[ -]\d\d(\d\d)?)([ T]\d\d?:.*)?"
)
# A number with something about it: $5, EUR 5, 12 kg, (3), 1,200. Not 2nd, nor 4B.
DRESSED = re.compile(
    r"(?!\d+(st|nd|rd|th|[A-Z])$)([A-Z]{3} |[A-Z]{1,2}\$|kr\.? ?|Rs\.? ?)?\W{0,3}"
    r"\d[\d.,'’ ]*([eE][-+]?\d+)?(?P<unit>\D{1,12}[23]?)?"
)
WITH_UNIT = re.compile(r"([$€£¥]?) ?([-+−]?[\d.,]+) ?(%|°?[^\W\d]*)")
BAND = re.compile(r"[<>≤≥]|\d ?\+|\d ?[-–] ?\d")  # <=50K, 3+, 1 - 200 DM
CODE = re.compile(r"[A-Z]|[A-Z].*\d.*")  # Q, C85, A/5 21171
# Cells cannot tell shop 7 from 7 kg, so where they are whole numbers these names decide.
NAMED_ID = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z](Id|ID)|(?i:id)[\W_].*")
NAMED_ROW_LABEL = re.compile(r"Unnamed: \d+|rownames|.*[\W_][Nn]o\.?")


@dataclass(frozen=True)
class Column:
    """One column's cells, with "" for a missing value, and the file's numbers for the rows."""

    name: str
    cells: list[str]
    rows: list[int]
    numerals: Numerals

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @cached_property
    def readings(self) -> dict[str, float]:
        """The different cells that are numbers, and their values."""
        return {cell: v for cell in self.counts if (v := self.numerals.read(cell)) is not None}

    @cached_property
    def words(self) -> list[str]:
        """The different cells that are neither a number nor a mark for a missing one."""
        unread = (cell for cell in self.counts if cell not in self.readings)
        return [cell for cell in unread if cell.casefold() not in GAPS_AMONG_NUMBERS]

    @cached_property
    def values(self) -> np.ndarray:
        """The column as floats, with NaN for all that is not a number."""
        return np.array([self.readings.get(cell, np.nan) for cell in self.cells])

    @cached_property
    def meant_as_numbers(self) -> bool:
        """True for numbers with a slip or a unit too, which must not pass for labels."""
        different = len(self.counts)
        dressed = [match for word in self.words if (match := DRESSED.fullmatch(word))]
        plain = [word for word in self.words if not DRESSED.fullmatch(word)]
        few = different <= min(FEW_LABELS, self.counts.total() / 2)
        if few and any(map(BAND.search, self.words)) and self._all_whole():
            return False
        if not self.readings:  # "1 kg" and "2 kg" share a unit; "1. Male" and "2. Female" do not
            units = {match["unit"] for match in dressed}
            return len(dressed) > different / 2 and len(units) <= len(dressed) / 2
        codes = sum(bool(CODE.fullmatch(word)) for word in plain)
        coded = codes >= max(2, different / 10) and all(map(str.isdigit, self.readings))
        return not (coded or len(plain) > different / 2)

    def numbers(self) -> np.ndarray:
        """The column as floats, with NaN for missing values, or a ValueError at the first word."""
        if self.words:
            cell = self.words[0]
            raise ValueError(
                f"The column {self.name!r} looks like numbers, but row {self._row_of(cell)} has "
                f"{cell!r}. {self._cure(cell)} If the column holds labels, pass "
                f"categories=[{self.name!r}], or leave it out with drop=[{self.name!r}]."
            )
        return self.values

    def without_unit(self) -> "Column":
        """The bare numbers, if all have the same unit, as in 94% or $5. Otherwise, itself."""
        parts = {word: match for word in self.words if (match := WITH_UNIT.fullmatch(word))}
        units = {match.group(1, 3) for match in parts.values()}
        if self.readings or len(units) != 1 or units == {("", "")}:
            return self
        return replace(self, cells=[parts[c][2] if c in parts else c for c in self.cells])

    def labels(self, case: str) -> np.ndarray:
        """The column as text, with each label spelt one way."""
        spellings = defaultdict(list)
        for cell, _ in self.counts.most_common():
            spellings[unicodedata.normalize("NFKC", cell).casefold().rstrip(".")].append(cell)
        usual: dict[str, str] = {}
        for key, (first, *others) in spellings.items():
            if spellings.keys() <= {"true", "false"}:  # each program has its own capitals for these
                usual |= dict.fromkeys([first, *others], key)
            elif others and case == "refuse":
                raise ValueError(
                    f"The column {self.name!r} has both {first!r} and, in row "
                    f"{self._row_of(others[0])}, {others[0]!r}, which differ only in letter case "
                    'or form. Pass case="merge" if they mean the same, or case="keep" if not.'
                )
            elif case == "merge":
                usual |= dict.fromkeys(others, first)
        if not self.words:  # 1 and 1.0 are one label, but 01 may be another
            whole = {cell: v for cell, v in self.readings.items() if v % 1 == 0}
            usual |= {cell: f"{v:.0f}" for cell, v in whole.items() if not cell.isdigit()}
        return np.array([usual.get(cell, cell) for cell in self.cells], dtype=object)

    def why_no_feature(self) -> str | None:
        filled, different = self.counts.total(), len(set(map(str.casefold, self.counts)))
        if not filled:
            return "is empty"
        if NAMED_ID.fullmatch(self.name) and self._all_whole():
            return "is named as an identifier"
        if NAMED_ROW_LABEL.fullmatch(self.name) and different == filled and self._all_whole():
            return "labels the rows"
        if 2 * sum(bool(DATE.fullmatch(word)) for word in self.words) >= len(self.counts):
            return "holds dates or times"
        if not self.meant_as_numbers:
            lone = sum(times == 1 for times in self.counts.values())
            unique = different == filled > FEW_ROWS or different > max(FEW_LABELS, filled / 2)
            if unique or lone > MAX_LABELS:
                return "differs in most rows, like a name, a code or free text"
        elif self.all_different_whole() and any(re.match(r"0\d", cell) for cell in self.counts):
            return "has a different whole number in every row, with leading zeros, like a code"
        return None

    def all_different_whole(self) -> bool:
        return self._all_whole() and len(self.readings) == self.counts.total() > FEW_ROWS

    def counts_the_rows(self, comes_first: bool) -> bool:
        """Whether it is a long run of whole numbers with few holes, and not of years or ranks."""
        if len(run := list(self.readings.values())) <= SHORT_RUN or not self.all_different_whole():
            return False
        low, high = int(min(run)), int(max(run))
        if low < 0 or len(run) < RUN_DENSITY * (high - low) or (low in YEARS and high in YEARS):
            return False
        return comes_first or run == sorted(run)

    def _all_whole(self) -> bool:
        return all(value % 1 == 0 for value in self.readings.values())

    def _row_of(self, cell: str) -> int:
        return self.rows[self.cells.index(cell)]

    def _cure(self, cell: str) -> str:
        if ways := " or ".join(map(str, ways_to_read(self.words))):
            return f"For a decimal comma or grouped thousands, pass {ways}, as the file means."
        if self.without_unit() is not self:
            return f"To read the numbers without their unit, pass numbers=[{self.name!r}]."
        if DRESSED.fullmatch(cell):
            return "Write plain numbers such as -1234.5, with no units, brackets or other signs."
        cure = f"Correct it or, if it means a missing value, pass na_values=[{cell!r}]."
        if self._row_of(cell) == self.rows[0]:
            return f"{cure} If that is a row of units, pass skiprows=[{self.rows[0] - 1}]."
        if self._row_of(cell) == self.rows[-1]:
            return f"{cure} If that row is a footnote, pass skipfooter=1."
        return cure
