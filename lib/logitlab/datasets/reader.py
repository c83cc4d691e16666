"""The reader's own table as a Dataset, with nothing guessed or dropped in silence."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .assembly import assemble
from .columns import Column
from .dataset import Dataset
from .numerals import USUAL, Numerals, ways_to_read
from .table import File, Table, read_table, tidy
from .totals import refuse_totals

MISSING = {"na", "n/a", "#n/a", "nan", "<na>", "null", "?"}
SAMPLE_ROWS = 1000
Names = str | Iterable[str]


def read_csv(
    path: File,
    target: str,
    *,
    encoding: str = "utf-8",
    sep: str | None = None,
    skiprows: int | Iterable[int] = 0,
    names: Sequence[str] | None = None,
    **options: Any,
) -> Dataset:
    """Read a CSV file, by its path or already open, to predict its ``target`` column.

    A text column with L labels becomes L − 1 indicator columns. Identifiers, dates and empty
    columns are left out. The result's ``notes`` tell all that was done, and whatever is
    ambiguous raises a ValueError that names the option that settles it.

    ``drop`` names columns to leave out; ``numbers`` and ``categories`` name columns to read as
    quantities or as labels whatever they look like. ``missing`` is "refuse", "drop" (the rows)
    or "fill" (with the column's median, or the label "(missing)"). ``case`` is "refuse", "merge"
    or "keep", for labels that differ only in letter case. ``na_values``, ``keep_default_na``,
    ``decimal``, ``thousands``, ``nrows`` and ``skipfooter`` mean what they do in pandas.
    """
    return _dataset(read_table(path, target, encoding, sep, skiprows, names), target, **options)


def column_names(path: File, **options: Any) -> tuple[str, ...]:
    """The columns to pick a target from. Takes ``encoding``, ``sep``, ``skiprows``, ``names``."""
    table = read_table(path, **options)
    filled = {j for cells in table.rows.values() for j, cell in enumerate(cells) if cell}
    return tuple(name for j, name in enumerate(table.names) if j in filled)


def from_frame(frame: Any, target: str, **options: Any) -> Dataset:
    """What ``read_csv`` gives for a pandas data frame saved without its index."""

    def text(value: object) -> str:
        is_text = isinstance(value, str)
        return tidy(value) if is_text else tidy(value).replace(".", options.get("decimal") or ".")

    cells = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    rows = {number: list(map(text, row)) for number, row in enumerate(cells, start=2)}
    return _dataset(Table([tidy(name) for name in frame.columns], rows), target, **options)


def _dataset(
    table: Table,
    target: str,
    drop: Names = (),
    numbers: Names = (),
    categories: Names = (),
    missing: str = "refuse",
    case: str = "refuse",
    na_values: Any = (),
    keep_default_na: bool = True,
    decimal: str | None = None,
    thousands: str | None = None,
    nrows: int | None = None,
    skipfooter: int | None = None,
    **unknown: Any,
) -> Dataset:
    if unknown:
        raise ValueError(
            f"There is no option {min(unknown)}=. For one of pandas' own, read the file with "
            "pandas and give the result to datasets.from_frame."
        )
    target = table.find(target)
    drop, numbers, categories = (
        set(map(table.find, _as_list(names))) for names in (drop, numbers, categories)
    )
    if clash := drop & {target, *numbers, *categories} or numbers & categories:
        raise ValueError(f"The options say two different things about the column {min(clash)!r}.")
    last = max(table.rows, default=0)
    rows = [n for n in table.rows if n <= last - (skipfooter or 0)][:nrows]
    if not rows:
        raise ValueError("The table has a header but no rows of data.")
    cells = table.cells(rows)

    numerals = Numerals(decimal or ".", re.sub(r"\s", " ", thousands or ""))
    if numerals.decimal == numerals.thousands:
        raise ValueError("decimal= and thousands= must differ; for 1.234,5 add decimal=','.")
    notes = list(table.notes)
    if not decimal and not thousands and table.sep != ",":
        numerals = _numerals([cells[n] for n in cells if n not in drop | categories], table.sep)
        if numerals != Numerals():
            notes.append(f"The numbers were read with {numerals}.")

    if not isinstance(na_values, Mapping):
        na_values = dict.fromkeys(cells, na_values)
    marks = {table.find(name): _as_list(given) for name, given in na_values.items()}
    columns = []
    for name in cells:
        gaps = _gaps(set(cells[name]), marks.get(name, []), keep_default_na, numerals)
        columns.append(Column(name, ["" if c in gaps else c for c in cells[name]], rows, numerals))
    columns = [c.without_unit() if c.name in numbers else c for c in columns]
    if skipfooter != 0:
        refuse_totals(columns, last)
    data = assemble(columns, target, drop, numbers, categories, missing, case)
    return replace(data, notes=(*notes, *data.notes))


def _as_list(given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return list(given) if several else [] if given is None else [given]


def _numerals(columns: list[tuple[str, ...]], sep: str) -> Numerals:
    """The one way that reads the file's numbers, if its first rows settle it."""
    cells = dict.fromkeys(cell for column in columns for cell in column[:SAMPLE_ROWS])
    marked = [c for c in cells if re.search("[.,]", c) and any(way.read(c) for way in USUAL)]
    ways = ways_to_read(marked)
    if len(ways) > 1 and sep == ";":  # where 1.234 is as likely to be a thousand as it is one
        raise ValueError(f"{marked[0]!r} is ambiguous. Pass {' or '.join(map(str, ways))}.")
    return ways[0] if len(ways) == 1 else Numerals()


def _gaps(cells: set[str], marks: list[Any], usual_too: bool, numerals: Numerals) -> set[str]:
    """The cells that mean a missing value. A number matches however it is written."""
    words = set(map(tidy, marks))
    values = {way.read(word) for word in words for way in (numerals, Numerals())} - {None}
    marked = {cell for cell in cells if cell in words or values and numerals.read(cell) in values}
    return marked | {cell for cell in cells if usual_too and cell.casefold() in MISSING}
