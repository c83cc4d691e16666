"""Columns become features and a target, with a note on what became of each."""

from typing import Any

import numpy as np

from .columns import MAX_LABELS, Column
from .dataset import ColumnNote, Dataset

MAX_ENTRIES = 20_000_000
MAX_NUMBERED_CLASSES = 20
FEW_CLASSES = 10  # a target may have this many labels, however short the table
PLAIN = "is a number"  # columns with no more to be said of them share one note
Arrays = dict[str, np.ndarray]  # by the name of a column or of a feature


def assemble(
    columns: list[Column], target: str, missing: str, case: str, notes: tuple[str, ...]
) -> Dataset:
    left_out = _left_out(columns, target)
    values = {c.name: _values(c, target, case) for c in columns if c.name not in left_out}
    gaps = {c.name: c.gaps for c in columns if c.name not in left_out}
    rows = np.array(columns[0].rows)
    kept, said = _rows_to_keep(gaps, rows, target, missing)

    features: list[tuple[str, np.ndarray]] = []
    column_notes = []
    for column in columns:
        name, made = column.name, Arrays()
        if name in left_out:
            role, text = "left out", left_out[name]
        elif column.gaps[kept].all():
            raise ValueError(f"The column {name!r} has no values to use; pass drop=[{name!r}].")
        elif name == target:
            role, (t, text) = "target", _target(column, values[name][kept])
        else:
            room = MAX_ENTRIES // kept.sum() - len(features)
            role, text, made = _features(column, values[name][kept], kept, room)
        features += made.items()
        if column.counts or not name.startswith("Unnamed"):  # a separator ends each line
            column_notes.append(ColumnNote(name, role, text, tuple(made), int(column.gaps.sum())))
    if not features:
        raise ValueError(
            f"No column is left to predict {target!r} from. Identifiers, dates and constant text "
            "are left out unless named in numbers= or categories=."
        )
    if plain := [note.name for note in column_notes if note.text == PLAIN]:
        said.append(f"Used as numbers: {_few(plain)}.")
    said += [f"The column {n.name!r} {n.text}." for n in column_notes if n.text != PLAIN]
    return Dataset(
        X=np.column_stack([v for _, v in features]).astype(float),
        t=t,
        feature_names=tuple(name for name, _ in features),
        target_name=target,
        categorical=t.dtype != float,
        measurements=tuple(name for name, v in features if not np.isin(v, (0, 1)).all()),
        notes=(*notes, *said),
        dropped_rows=tuple(rows[~kept].tolist()),
        filled_rows=tuple(rows[kept & np.any(list(gaps.values()), axis=0)].tolist()),
        column_notes=tuple(column_notes),
        filled={n: gaps[n][kept] for n, _ in features if n in gaps and gaps[n][kept].any()},
    )


def _left_out(columns: list[Column], target: str) -> dict[str, str]:
    """What to say of each column that is neither a feature nor the target."""
    reasons = {c.name: c.why_no_feature() for c in columns if c.name != target and not c.asked}
    if len(rest := [c for c in columns if c.name in reasons and not reasons[c.name]]) > 1:
        why = "has a different whole number in every row, in a run, like an identifier"
        reasons |= {c.name: why for c in rest if c.counts_the_rows(c is columns[0])}
    cure = "To use it, name it in numbers= or categories="
    texts = {name: f"was left out, since it {why}. {cure}" for name, why in reasons.items() if why}
    return texts | {c.name: "was left out, as asked" for c in columns if c.asked == "drop"}


def _values(column: Column, target: str, case: str) -> np.ndarray:
    name, most, cure = column.name, MAX_LABELS, f"pass drop=[{column.name!r}]"
    if name == target:
        most, cure = min(most, max(FEW_CLASSES, len(column.rows) // 2)), "choose another target"
    if not column.is_numeric and not column.asked and len(column.counts) > most:
        raise ValueError(
            f"The column {name!r} has {len(column.counts)} different labels. If each is a real "
            f"category, pass categories=[{name!r}]; if not, {cure}."
        )
    return column.values(case)


def _rows_to_keep(
    gaps: Arrays, rows: np.ndarray, target: str, missing: str
) -> tuple[np.ndarray, list[str]]:
    gappy = np.any(list(gaps.values()), axis=0)
    where = ", ".join(f"{name!r} ({gap.sum()})" for name, gap in gaps.items() if gap.any())
    if gappy.any() and missing == "refuse":
        raise ValueError(
            f'Values are missing from {where}, in {_listed(rows[gappy])}. Pass missing="drop" to '
            'leave out those rows, missing="fill" to fill the gaps, or drop=[...] to leave out '
            "columns. If a word such as NA is a real label, pass keep_default_na=False."
        )
    lost = gappy if missing == "drop" else gaps[target]
    if lost.all():
        raise ValueError(f"No rows are left: values are missing from {where}.")
    why = f"values are missing from {where}" if missing == "drop" else "the target is missing"
    note = f"Dropped {_listed(rows[lost])} ({lost.sum():,} of {len(lost):,}): {why}."
    return ~lost, [note] if lost.any() else []


def _target(column: Column, t: np.ndarray) -> tuple[np.ndarray, str]:
    if not column.is_numeric:
        return t.astype(str), f"is the target, with the classes {_few(sorted(set(t)))}"
    few = len(set(t)) <= min(MAX_NUMBERED_CLASSES, max(2, len(t) / 2))
    if column.asked == "numbers" or not few or (t % 1).any() or abs(t).max() >= 2**53:
        return t, "is the target, a quantity"
    return t.astype(int), (
        f"is the target. It has only {len(set(t))} different whole numbers, which are taken as "
        "classes; if it is a quantity, name it in numbers="
    )


def _features(
    column: Column, v: np.ndarray, kept: np.ndarray, room: int
) -> tuple[str, str, Arrays]:
    """The column's role, what to say of it, and its features, of which ``room`` still fit."""
    gap, where = column.gaps[kept], _listed(np.array(column.rows)[column.gaps & kept])
    if (1 if column.is_numeric else len(set(v)) - 1) > room:
        raise ValueError(f"The features would pass the limit of {MAX_ENTRIES:,} numbers.")
    if column.is_numeric:
        v[gap] = median = np.median(v[~gap])
        text = f"{PLAIN}, filled with its median, {median:.10g}, in {where}" if gap.any() else PLAIN
        if column.could_be_ids:
            text += ". Every value is a different whole number: if it is an identifier, drop it"
        return "number", text, {column.name: v}
    # With an indicator for every label, they would add up to the bias's column of ones.
    reference, *others = sorted(set(v))
    if not others:
        return "left out", f"was left out, since it is {reference!r} in every row", {}
    text = f"became indicators of {_few(others)}; {reference!r} is the reference label"
    if gap.any():
        text += f". The label '(missing)' fills {where}"
    return "indicators", text, {f"{column.name}={label}": v == label for label in others}


def _listed(rows: np.ndarray) -> str:
    return ("row " if len(rows) == 1 else "rows ") + _few(rows.tolist())


def _few(items: list[Any], most: int = 30) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + rest
