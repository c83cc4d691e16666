"""From a CSV file to named columns of tidy text, with each row's number as a spreadsheet has it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from os import PathLike
from pathlib import Path
from statistics import mode
from typing import IO

MAX_BYTES = MAX_CELLS = 20_000_000
MAX_COLUMNS = 2_000
SAMPLE_CHARACTERS, SAMPLE_ROWS = 100_000, 100  # enough to find the separator and the header
PLAIN_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")

File = str | PathLike[str] | IO[str] | IO[bytes]
Rows = dict[int, list[str]]  # each row's cells, under its number


@dataclass(frozen=True)
class Table:
    """A header and the rows under it. An empty cell is ""."""

    names: list[str]
    rows: Rows
    sep: str = ","
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.names) > MAX_COLUMNS:
            raise ValueError(f"The table has more columns than the limit of {MAX_COLUMNS:,}.")
        if twice := [name for name, times in Counter(self.names).items() if times > 1]:
            raise ValueError(f"Two columns are both called {twice[0]!r}; rename one of them.")

    def cells(self, rows: list[int]) -> dict[str, tuple[str, ...]]:
        """Each column's cells in these rows. A short row is taken to end in empty cells."""
        if not rows:
            raise ValueError("The table has a header but no rows of data.")
        width = len(self.names)
        if len(rows) * width > MAX_CELLS:
            raise ValueError(f"The table has more cells than the limit of {MAX_CELLS:,}.")
        if long := [n for n in rows if any(self.rows[n][width:])]:
            raise ValueError(
                f"The file is not a regular table: row {long[0]} has more cells than the header. "
                "Look for a separator or a decimal comma inside an unquoted cell, or give sep=."
            )
        padded = (self.rows[n] + [""] * (width - len(self.rows[n])) for n in rows)
        return dict(zip(self.names, zip(*padded)))

    def find(self, name: object) -> str:
        """The column meant by a name, whatever its letter case and spacing."""
        name = tidy(name)
        found = [name] if name in self.names else [n for n in self.names if _key(n) == _key(name)]
        if len(found) > 1:
            raise ValueError(f"{name!r} could be any of the columns {found}; spell it exactly.")
        if not found:
            raise ValueError(
                f"There is no column {name!r}. The columns are {self.names[:30]}. If those look "
                "wrong, give the separator with sep=, the number of lines above the header with "
                "skiprows=, or, if there is no header, names=[...]."
            )
        return found[0]


def tidy(text: object) -> str:
    """Text without stray or invisible spaces, and with each accent stored in one way."""
    return " ".join(unicodedata.normalize("NFC", str(text)).replace("\u200b", "").split())


def read_table(
    file: File,
    target: object = None,
    encoding: str = "utf-8",
    sep: str | None = None,
    skiprows: int | Iterable[int] = 0,
    names: Sequence[str] | None = None,
) -> Table:
    """Find the separator and the header. Knowing the target's name helps with the header."""
    text = _text(file, encoding)
    sep = " " if sep == r"\s+" else sep or _separator(text[:SAMPLE_CHARACTERS])
    if len(sep) != 1:
        raise ValueError(f"sep= is one character, or a space for any run of blanks, not {sep!r}.")
    rows = _rows(text, sep, range(skiprows) if isinstance(skiprows, int) else set(skiprows))
    if not rows:
        raise ValueError("The file is empty.")
    sample = dict(islice(rows.items(), SAMPLE_ROWS))
    first, headed = _start(sample, None if names else target)
    notes = []
    if first > min(rows):
        notes.append(f"The table starts in row {first}; what stands above it was left out.")
        rows = {number: cells for number, cells in rows.items() if number >= first}
    if names is None and headed:
        names = [name or f"Unnamed: {j}" for j, name in enumerate(rows.pop(first))]
    elif names is None:
        names = [f"column {j + 1}" for j in range(mode(map(len, sample.values())))]
        notes.append(f"Row {first} is an example, not a header, so the columns are numbered.")
    return Table([tidy(name) for name in names], rows, sep, tuple(notes))


def _key(name: str) -> str:
    return re.sub(r"[\s_]", "", name).casefold()


def _text(file: File, encoding: str) -> str:
    if isinstance(file, str | PathLike):
        if not (path := Path(file).expanduser()).is_file():
            raise ValueError(f"There is no file at {path}.")
        with path.open("rb") as opened:
            return _text(opened, encoding)
    if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise ValueError(f"The file is too large: the limit is {MAX_BYTES:,} bytes.")
    with suppress(UnicodeError, LookupError):
        text = content if isinstance(content, str) else content.decode(encoding)
        if "\0" not in text:
            return text.removeprefix("\ufeff")
    raise ValueError(
        f"The file is not {encoding} text. Save it as CSV UTF-8, or name its encoding: "
        'encoding="cp1252" suits Excel on Western Windows, and encoding="utf-16" its Unicode text.'
    )


def _reader(text: str, sep: str, strict: bool = False) -> Iterator[list[str]]:
    text = text.replace("\t", " ") if sep == " " else text
    # csv skips the spaces before a quoted cell, but not those after it.
    text = re.sub(r'" +(?=[,;|\t\r\n]|$)', '"', text)
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells. A tie goes to the first."""
    if stated := re.match(r'"?sep=(.)', text):  # as Excel writes it
        return stated[1]
    agreeing: dict[str, int] = {}
    for sep in "\t;|, ":
        widths = [len(row) for row in islice(_reader(text, sep), SAMPLE_ROWS) if any(row)]
        usual = mode(reversed(widths)) if widths else 0  # from the end, so that a title loses a tie
        if usual > 1 and (sep != " " or agreeing.keys() <= {"\t"}):  # blanks are the last resort
            agreeing[sep] = widths.count(usual)
    return max(agreeing, key=agreeing.__getitem__, default=",")


def _rows(text: str, sep: str, skipped: Container[int]) -> Rows:
    rows, reader = {}, _reader(text, sep, strict=True)
    for index in count():
        try:
            cells = [tidy(cell) for cell in next(reader)]
            if any(cells) and index not in skipped:
                rows[index + 1] = cells
        except StopIteration:
            break
        except csv.Error as error:
            if index not in skipped:
                raise ValueError(f"Row {index + 1} has an unclosed quote ({error}).") from None
    return rows


def _start(rows: Rows, target: object) -> tuple[int, bool]:
    """The row at which the table starts, under any title, and whether that row is a header."""
    widths = {n: max(j + 1 for j, cell in enumerate(cells) if cell) for n, cells in rows.items()}
    usual = mode(reversed(widths.values()))
    wanted = None if target is None else _key(tidy(target))
    if naming := [n for n in rows if widths[n] > 1 and wanted in [*map(_key, rows[n])]]:
        return max(naming, key=lambda n: min(widths[n], usual)), True

    def is_example(n: int) -> bool:
        """Its corner is filled, it holds a number, and most of its words recur in their columns."""
        words = [(j, c) for j, c in enumerate(rows[n]) if c and not PLAIN_NUMBER.fullmatch(c)]
        times = Counter(pair for cells in rows.values() for pair in enumerate(cells))
        repeated = sum(times[word] > 1 for word in words)
        numbers = sum(map(bool, rows[n])) - len(words)
        return bool(rows[n][0]) and numbers > 0 and 2 * repeated >= len(words)

    first = next(n for n in rows if widths[n] >= usual)
    if is_example(first):  # then the header is short of a name, or there is none
        first = next(n for n in rows if 2 * widths[n] > usual)
    return first, not is_example(first)
