"""The reader's own table as a Dataset, with nothing guessed or dropped in silence."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from .assembly import assemble
from .columns import Column, blank_missing
from .dataset import Dataset
from .numerals import Numerals, numerals_of
from .table import File, Table, read_table, tidy
from .totals import refuse_totals

LAYOUT = ("encoding", "sep", "skiprows", "names")  # the options that a data frame has no use for


def read_csv(path: File, target: str, **options: Any) -> Dataset:
    """Read a CSV file, by its path or already open, to predict its ``target`` column.

    A text column with L labels becomes L − 1 indicator columns. Identifiers, dates and empty
    columns are left out. The result's ``notes`` tell all that was done, and whatever is
    ambiguous raises a ValueError that names the option that settles it.

    ``drop`` names columns to leave out; ``numbers`` and ``categories`` name columns to read as
    quantities or as labels whatever they look like. ``missing`` is "refuse", "drop" (the rows)
    or "fill" (with the column's median, or the label "(missing)"). ``case`` is "refuse", "merge"
    or "keep", for labels that differ only in letter case. ``encoding``, ``sep``, ``skiprows``,
    ``names``, ``na_values``, ``keep_default_na``, ``decimal``, ``thousands``, ``nrows`` and
    ``skipfooter`` mean what they do in pandas.
    """
    layout = {name: options.pop(name) for name in LAYOUT if name in options}
    return _dataset(read_table(path, target, **layout), target, **options)


def column_names(path: File, **layout: Any) -> tuple[str, ...]:
    """The columns to pick a target from. Takes ``encoding``, ``sep``, ``skiprows``, ``names``."""
    table = read_table(path, **layout)
    filled = {j for cells in table.rows.values() for j, cell in enumerate(cells) if cell}
    return tuple(name for j, name in enumerate(table.names) if j in filled)


def from_frame(frame: Any, target: str, **options: Any) -> Dataset:
    """What ``read_csv`` gives for a pandas data frame saved without its index."""
    point, rows = options.get("decimal") or ".", {}
    for number, row in enumerate(frame.astype(object).where(frame.notna(), "").values, start=2):
        rows[number] = [tidy(v) if isinstance(v, str) else tidy(v).replace(".", point) for v in row]
    return _dataset(Table(list(map(tidy, frame.columns)), rows), target, **options)


def _dataset(
    table: Table,
    target: str,
    drop: str | Iterable[str] = (),
    numbers: str | Iterable[str] = (),
    categories: str | Iterable[str] = (),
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
    if missing not in ("refuse", "drop", "fill"):
        raise ValueError('missing must be "refuse", "drop" or "fill".')
    if case not in ("refuse", "merge", "keep"):
        raise ValueError('case must be "refuse", "merge" or "keep".')
    target = table.find(target)
    asked: dict[str, str] = {}  # the option that names each column, if one does
    for option, names in {"drop": drop, "numbers": numbers, "categories": categories}.items():
        for name in map(table.find, _as_list(names)):
            if asked.setdefault(name, option) != option or asked.get(target) == "drop":
                raise ValueError(f"The options say two different things about the column {name!r}.")

    last = max(table.rows, default=0)
    rows = [n for n in table.rows if n <= last - (skipfooter or 0)][:nrows]
    cells, notes = table.cells(rows), table.notes
    numerals = Numerals(decimal or ".", re.sub(r"\s", " ", thousands or ""))
    if numerals.decimal == numerals.thousands:
        raise ValueError("decimal= and thousands= must differ; for 1.234,5 add decimal=','.")
    if not decimal and not thousands and table.sep != ",":
        unsettled = [cells[name] for name in cells if asked.get(name) not in ("drop", "categories")]
        if (numerals := numerals_of(unsettled, table.sep)) != Numerals():
            notes += (f"The numbers were read with {numerals}.",)

    if not isinstance(na_values, Mapping):
        na_values = dict.fromkeys(cells, na_values)
    marks = {table.find(name): set(map(tidy, _as_list(given))) for name, given in na_values.items()}
    columns = []
    for name in cells:
        known = blank_missing(cells[name], marks.get(name, set()), keep_default_na, numerals)
        columns.append(Column(name, known, rows, numerals, asked.get(name)))
    if skipfooter != 0:
        refuse_totals(columns, last)
    return assemble(columns, target, missing, case, notes)


def _as_list(given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return list(given) if several else [] if given is None else [given]
