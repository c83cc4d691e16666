"""Columns become features and a target, with a note on what became of each."""

from typing import Any

import numpy as np

from .columns import MAX_LABELS, Column
from .dataset import ColumnNote, Dataset

MAX_ENTRIES = 20_000_000
MAX_NUMBERED_CLASSES = 20
PLAIN = "is a number"  # columns with no more to be said of them share one note
Values = dict[str, np.ndarray]  # floats with NaN where missing, or labels with ""


def assemble(
    columns: list[Column],
    target: str,
    drop: set[str],
    numbers: set[str],
    categories: set[str],
    missing: str,
    case: str,
) -> Dataset:
    if missing not in ("refuse", "drop", "fill") or case not in ("refuse", "merge", "keep"):
        raise ValueError(
            'missing must be "refuse", "drop" or "fill", and case "refuse", "merge" or "keep".'
        )
    left_out = _left_out(
        [c for c in columns if c.name not in {target, *numbers, *categories}], drop
    )
    values = {}
    for column in columns:
        if (name := column.name) in left_out:
            continue
        numeric = name in numbers or (name not in categories and column.meant_as_numbers)
        values[name] = column.numbers() if numeric else column.labels(case)
        most = min(MAX_LABELS, max(10, len(column.rows) / 2)) if name == target else MAX_LABELS
        if not numeric and name not in categories and len(column.counts) > most:
            raise ValueError(
                f"The column {name!r} has {len(column.counts)} different labels. If each is a "
                f"real category, pass categories=[{name!r}]; if not, "
                + ("choose another target." if name == target else f"pass drop=[{name!r}].")
            )
    gaps = {name: np.isnan(v) if v.dtype == float else v == "" for name, v in values.items()}
    rows = np.array(columns[0].rows)
    kept, notes = _rows_to_keep(gaps, rows, target, missing)

    features: list[tuple[str, np.ndarray]] = []
    column_notes = []
    for column in columns:
        name, role = column.name, "left out"
        made: Values = {}
        if name in left_out:
            text = left_out[name]
        elif gaps[name][kept].all():
            raise ValueError(f"The column {name!r} has no values to use; pass drop=[{name!r}].")
        elif name == target:
            role, (t, text) = "target", _target(values[name][kept], name in numbers)
        else:
            room = MAX_ENTRIES // kept.sum() - len(features)
            role, text, made = _features(column, values[name][kept], rows[kept], room)
        features += made.items()
        if column.counts or not name.startswith("Unnamed"):  # a separator ends each line
            absent = gaps[name].sum() if name in gaps else column.cells.count("")
            column_notes.append(ColumnNote(name, role, text, tuple(made), int(absent)))
    if not features:
        raise ValueError(
            f"No column is left to predict {target!r} from. Identifiers, dates and constant text "
            "are left out unless named in numbers= or categories=."
        )
    if plain := [note.name for note in column_notes if note.text == PLAIN]:
        notes.append(f"Used as numbers: {_few(plain)}.")
    notes += [f"The column {n.name!r} {n.text}." for n in column_notes if n.text != PLAIN]
    return Dataset(
        np.column_stack([v for _, v in features]).astype(float),
        t,
        tuple(name for name, _ in features),
        target,
        t.dtype != float,
        tuple(name for name, v in features if not np.isin(v, (0, 1)).all()),
        tuple(notes),
        dropped_rows=tuple(rows[~kept].tolist()),
        filled_rows=tuple(rows[kept & np.any(list(gaps.values()), axis=0)].tolist()),
        column_notes=tuple(column_notes),
        filled={n: gaps[n][kept] for n, _ in features if n in gaps and gaps[n][kept].any()},
    )


def _left_out(columns: list[Column], drop: set[str]) -> dict[str, str]:
    reasons = {c.name: c.why_no_feature() for c in columns if c.name not in drop}
    if len(rest := [c for c in columns if reasons.get(c.name, "dropped") is None]) > 1:
        why = "has a different whole number in every row, in a run, like an identifier"
        reasons |= {c.name: why for c in rest if c.counts_the_rows(c is columns[0])}
    cure = "To use it, name it in numbers= or categories="
    texts = {name: f"was left out, since it {why}. {cure}" for name, why in reasons.items() if why}
    return texts | dict.fromkeys(drop, "was left out, as asked")


def _rows_to_keep(
    gaps: Values, rows: np.ndarray, target: str, missing: str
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
    return ~lost, [f"Dropped {_listed(rows[lost])}: {why}."] if lost.any() else []


def _target(t: np.ndarray, is_quantity: bool) -> tuple[np.ndarray, str]:
    if t.dtype != float:
        return t.astype(str), f"is the target, with the classes {_few(sorted(set(t)))}"
    few = len(set(t)) <= min(MAX_NUMBERED_CLASSES, max(2, len(t) / 2))
    if is_quantity or not few or (t % 1).any() or abs(t).max() >= 2**53:
        return t, "is the target, a quantity"
    return t.astype(int), (
        f"is the target. It has only {len(set(t))} different whole numbers, which are taken as "
        "classes; if it is a quantity, name it in numbers="
    )


def _features(
    column: Column, v: np.ndarray, rows: np.ndarray, room: int
) -> tuple[str, str, Values]:
    """The column's role, what to say of it, and its features, of which ``room`` still fit."""
    gap = np.isnan(v) if v.dtype == float else v == ""
    v[gap] = filler = np.median(v[~gap]) if v.dtype == float else "(missing)"
    labels = [] if v.dtype == float else sorted(set(v))
    if max(1, len(labels) - 1) > room:
        raise ValueError(f"The features would pass the limit of {MAX_ENTRIES:,} numbers.")
    if not labels:
        text = PLAIN
        if gap.any():
            text += f", filled with its median, {filler:.10g}, in {_listed(rows[gap])}"
        if column.all_different_whole():
            text += ". Every value is a different whole number: if it is an identifier, drop it"
        return "number", text, {column.name: v}
    # With an indicator for every label, they would add up to the bias's column of ones.
    baseline, *others = labels
    if not others:
        return "left out", f"was left out, since it is {baseline!r} in every row", {}
    text = f"became indicators of {_few(others)}; {baseline!r} is the baseline"
    if gap.any():
        text += f". The label {filler!r} fills {_listed(rows[gap])}"
    return "indicators", text, {f"{column.name}={label}": v == label for label in others}


def _listed(rows: np.ndarray) -> str:
    return ("row " if len(rows) == 1 else "rows ") + _few(rows.tolist())


def _few(items: list[Any], most: int = 30) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + rest
