"""CSV files that pass through a spreadsheet, in both directions."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

MAX_BYTES = 20_000_000
_END = "(end of the file)"
Row = dict[str, str]


def tidy(text: str) -> str:
    """One spelling of text that looks the same: composed accents, single plain spaces."""
    visible = re.sub("[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def heading(text: str) -> str:
    """A column's name without case, spaces or punctuation: 'Student ID' is 'studentid'."""
    return re.sub(r"[\W_]", "", text.casefold())


@dataclass(frozen=True)
class Table:
    titles: dict[str, str]  # each column's `heading`, and its title as it was written
    rows: list[tuple[int, Row]]  # with their line numbers


def read(
    path: Path,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    matters: Callable[[str], bool] = bool,
) -> Table:
    """The rows under the header, keyed by `heading`.

    Commas, semicolons or tabs may part the cells. Titles above the header and empty rows are
    passed over. `wanted` describes the header, for the message when there is none. A column
    that `matters` may not come twice.
    """
    # A quotation mark that is never closed takes in all the later rows, and this last one too.
    text = f"{_text(path)}\n{_END}"
    tables = [_from_header(_split(path, text, mark), is_header) for mark in ",;\t|"]
    rows = max(tables, key=lambda table: len(table[0][1]) if table else 0)
    if not rows:
        raise ValueError(f"{path} has no header row with {wanted}")
    if rows.pop()[1] != [_END]:
        line = rows[-1][0] + 1 if rows else 1
        raise ValueError(f"{path}, line {line}: a quotation mark is opened and never closed")
    header = [heading(cell) for cell in rows[0][1]]
    for name in filter(matters, header):
        if header.count(name) > 1:
            raise ValueError(f"{path} has two columns called '{name}'; rename or remove one")
    found = []
    for line, cells in rows[1:]:
        if any(cells[len(header) :]):
            raise ValueError(
                f"{path}, line {line}: more cells than the header has columns. "
                "Put quotation marks round a cell that holds a comma."
            )
        if any(cells) and [heading(cell) for cell in cells] != header:
            found.append((line, dict(zip(header, cells + [""] * len(header)))))
    return Table(dict(zip(header, rows[0][1])), found)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from None


def _split(path: Path, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: {error}") from None


def _from_header(
    rows: list[tuple[int, list[str]]], is_header: Callable[[list[str]], bool]
) -> list[tuple[int, list[str]]]:
    for start, (_, cells) in enumerate(rows):
        if is_header([heading(cell) for cell in cells]):
            return rows[start:]
    return []


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    """CSV in which no cell is taken for a formula. The byte-order mark tells Excel it is UTF-8."""
    stream = io.StringIO()
    csv.writer(stream).writerows([_inert(cell) for cell in row] for row in rows)
    return "\ufeff" + stream.getvalue()


# A spreadsheet set to split at semicolons starts a new cell after each one.
_FORMULA = r"(^|;)(\s*[=+\-@])"


def _inert(cell: str) -> str:
    return re.sub(_FORMULA, r"\1'\2", cell)


def as_typed(cell: str) -> str:
    """A cell without the apostrophes that `as_csv` put in."""
    return re.sub(r"(^|;)'(\s*[=+\-@])", r"\1\2", cell)
