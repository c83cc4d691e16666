"""Checks made once, at the door, so that the mathematics behind it can stay bare.

Each function returns its input as a NumPy array, or raises a ValueError that names the array,
the fault and the first place where it occurs. Rows and columns are counted from 0.
"""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Names = tuple[str, ...] | None

EPSILON = float(np.finfo(np.float64).eps)
SINGLE_EPSILON = float(np.finfo(np.float32).eps)
SINGLE = ("float32", "float[pyarrow]")  # what data frames call single precision
MOST_FRACTIONAL_CLASSES = 10  # ratings in half stars are classes; more values are a measurement


class NotFiniteError(ValueError):
    """A NaN or an infinity where a number is needed: in the data, or from a run that blew up."""


def floats(values: ArrayLike, name: str) -> Array:
    """Any shape, as float64. Missing values become NaN; text, dates and the like are refused."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all the same length.") from None
    if array.dtype.kind in "biuf":
        array = array.astype(np.float64, copy=False)
    elif array.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations; turn them into numbers, such as days.")
    elif hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray().")
    else:
        array = _one_by_one(np.asarray(values, dtype=object), name)
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def numbers(values: ArrayLike, name: str, *, infinite: bool = False) -> Array:
    """Any shape, as float64, with no NaN, and no infinity unless ``infinite`` allows it."""
    array = floats(values, name)
    good = ~np.isnan(array) if infinite else np.isfinite(array)
    if np.count_nonzero(good) < good.size:  # on a small batch, far quicker than ``all``
        where = tuple(np.argwhere(~good)[0])
        fault = "a missing value (NaN)" if np.isnan(array[where]) else "an infinite value (inf)"
        raise NotFiniteError(f"{name} has {fault}{_place(where)}.")
    return array


def matrix(
    values: ArrayLike, name: str = "X", *, columns: int | None = None, names: Names = None
) -> Array:
    """N × D finite numbers. A flat list is one column.

    When predicting, pass the fitted number of ``columns``, so that a flat list of D > 1 numbers
    is one row, and the fitted ``names``, so that a data frame's columns are matched by name.
    """
    given = column_names(values)
    if names and given and given != names:
        if sorted(given) != sorted(names):
            raise ValueError(f"{name} has the columns {given}, but the model has {names}.")
        return matrix(values, name)[:, [given.index(column) for column in names]]
    array = numbers(values, name)
    if array.ndim > 2:
        raise ValueError(f"{name} must be a table of rows and columns, not of shape {array.shape}.")
    if array.ndim < 2:
        one_row = columns is not None and columns > 1
        array = array.reshape(1, -1) if one_row else array.reshape(-1, 1)
    if columns is None and len(array) == 0:
        raise ValueError(f"{name} has no rows.")
    if columns is not None and array.shape[1] != columns:
        raise ValueError(f"{name} has {array.shape[1]} columns, but the model has {columns}.")
    return array


def column_names(values: object) -> Names:
    """A data frame's column names, if they tell its columns apart; otherwise None."""
    names = tuple(str(column) for column in getattr(values, "columns", ()))
    return names if names and len(set(names)) == len(names) else None


def given_names(names: Iterable[str], columns: int) -> Names:
    """The names that a caller gave to the columns of a plain array."""
    given = tuple(map(str, names))
    if not len(given) == len(set(given)) == columns:
        raise ValueError(f"names must give each of {columns} columns a name of its own: {given}.")
    return given


def column(j: int, names: Names) -> str:
    """What to call column j in a message."""
    return repr(names[j]) if names else str(j)


def precision(values: object) -> Array:
    """The relative rounding error in each column as given, or one number for them all."""
    if isinstance(values, np.ndarray):
        return np.array([SINGLE_EPSILON if values.dtype.type is np.float32 else EPSILON])
    dtypes = getattr(values, "dtypes", getattr(values, "dtype", None))
    names = [str(d).lower() for d in (dtypes if isinstance(dtypes, Iterable) else [dtypes])]
    return np.array([SINGLE_EPSILON if name in SINGLE else EPSILON for name in names])


def deviations(variances: Any, rows: int) -> Array:
    """The standard deviation of each row's noise, from one variance or one for each row."""
    given = np.full(rows, variances) if np.ndim(variances) == 0 else variances
    s2 = vector(given, "variances", rows=rows)
    if (s2 <= 0).any():
        row = s2.argmin()
        raise ValueError(f"Every variance must be above zero, but row {row} has {s2[row]}.")
    return np.sqrt(s2)


def vector(values: ArrayLike, name: str, *, rows: int | None = None) -> Array:
    """N finite numbers, one for each of the ``rows`` of X. A single column is flattened."""
    return flat(numbers(values, name), name, rows)


def same_length(rows: int, values: Any, name: str) -> None:
    """Refuse ``values`` unless it has an entry for each of the ``rows`` of X."""
    if len(values) != rows:
        raise ValueError(f"X has {rows} rows but {name} has {len(values)}; the lengths must match.")


def shaped_like(theta: Array, values: ArrayLike, name: str) -> Array:
    """Numbers in exactly the shape of the parameters ``theta``, so that nothing broadcasts."""
    array = floats(values, name)
    if array.shape != theta.shape:
        raise ValueError(f"{name} has shape {array.shape}, but theta has shape {theta.shape}.")
    return array


def positions(values: ArrayLike, classes: NDArray[Any], name: str) -> Indices:
    """For each label, its position among the ``classes`` that a model was trained on."""
    known = {label: k for k, label in enumerate(classes.tolist())}
    try:
        return np.array([known[label] for label in label_array(values, name).tolist()], np.intp)
    except KeyError as label:
        raise ValueError(f"{name} has the label {label}, which no training row has.") from None


def choice(value: Any, options: Iterable[str], name: str) -> None:
    """A setting that must be one of a few words."""
    if value not in list(options):
        raise ValueError(f"{name} must be one of {list(options)}, not {value!r}.")


def labels(values: ArrayLike, name: str = "t", *, rows: int | None = None) -> tuple[Any, Indices]:
    """The K ≥ 2 sorted classes, and for each row the position of its label among them."""
    t = label_array(values, name, rows=rows)
    classes = np.unique(t)
    if len(classes) < 2:
        raise ValueError(f"The target has only one class, {classes.tolist()}; it needs two.")
    if t.dtype.kind == "f":
        refuse_measurements(classes, len(t), name)
    return classes, classes.searchsorted(t)


def label_array(values: ArrayLike, name: str = "t", *, rows: int | None = None) -> NDArray[Any]:
    """N labels of one kind, none of them missing."""
    # NumPy would quietly turn the list ["yes", nan, 1] into the words "yes", "nan" and "1".
    t = flat(np.asarray(values, None if hasattr(values, "dtype") else object), name, rows)
    if t.dtype.kind in "OUST":
        missing = np.array([_is_missing(label) for label in t.tolist()], dtype=bool)
    else:
        missing = ~np.isfinite(t)
    if isinstance(values, np.ma.MaskedArray):
        missing |= np.ma.getmaskarray(values).ravel()
    if missing.any():
        row = int(missing.argmax())
        raise ValueError(f"{name} has a missing or infinite label ('{t[row]}') in row {row}.")
    if t.dtype != object:
        return t
    kinds = [_kind(label) for label in t]
    for row, kind in enumerate(kinds):
        if kind is not kinds[0]:
            raise ValueError(
                f"{name} mixes kinds of label: {t[0]!r} in row 0 and {t[row]!r} in row {row}."
            )
    if kinds and kinds[0] in (list, np.ndarray):
        raise ValueError(f"{name} must hold one label a row, but row 0 holds {t[0]!r}.")
    return np.array(t.tolist()) if kinds and kinds[0] in (Real, str) else t


def positive(value: Any, name: str, *, or_zero: bool = False) -> float:
    """A setting that must be one finite number above zero (or at it, with ``or_zero``)."""
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf or not (value or or_zero):
        bound = "zero or more" if or_zero else "above zero"
        raise ValueError(f"{name} must be a finite number, {bound}, not {value!r}.")
    return float(value)


def fraction(value: Any, name: str) -> float:
    """A setting that must be at least 0 and below 1."""
    if not isinstance(value, Real) or not 0 <= float(value) < 1:
        raise ValueError(f"{name} must be at least 0 and below 1, not {value!r}.")
    return float(value)


def count(value: Any, name: str, *, least: int = 1) -> int:
    """A setting that must be a whole number, ``least`` or more."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def refuse_measurements(values: Array, rows: int, name: str) -> None:
    """Refuse distinct sorted ``values`` that are amounts, though a softmax would fit them."""
    fractions = np.count_nonzero(values % 1)
    if not fractions or (fractions == 1 and len(values) == 2):
        return
    if values[0] >= 0 and values[-1] <= 1:
        what = "proportions, which are continuous"
        cure = "Give each trial a row of its own, with the label 0 or 1."
    elif len(values) > max(2, min(rows / 2, MOST_FRACTIONAL_CLASSES)):
        what, cure = "a continuous measurement", "Fit it by least squares."
    else:
        return
    raise ValueError(
        f"{name} looks like {what}, not class labels: it has {len(values)} different values from "
        f"{values[0]:g} to {values[-1]:g}. {cure} If they do name classes, pass them as text."
    )


def flat(array: NDArray[Any], name: str, rows: int | None = None) -> NDArray[Any]:
    """One value a row, from a flat array or a single column."""
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must hold one value a row, but it has shape {array.shape}.")
    if rows is not None:
        same_length(rows, array.ravel(), name)
    return array.ravel()


def _one_by_one(objects: NDArray[Any], name: str) -> Array:
    array = np.empty(objects.shape)
    for where, value in np.ndenumerate(objects):
        try:
            if isinstance(value, str | bytes | complex):
                raise TypeError
            array[where] = np.nan if value is None or _is_pandas_na(value) else float(value)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(
                f"{name} must hold real numbers, but it has {value!r}{_place(where)}."
            ) from None
    return array


def _is_pandas_na(value: object) -> bool:
    return type(value).__name__ in ("NAType", "NaTType")


def _is_missing(label: Any) -> bool:
    if isinstance(label, str | bytes):
        return not label.strip()
    if isinstance(label, float | np.floating):
        return not np.isfinite(label)
    return label is None or _is_pandas_na(label)


def _kind(label: object) -> type:
    if isinstance(label, Real | np.bool_):
        return Real
    return str if isinstance(label, str) else type(label)


def _place(where: tuple[int, ...]) -> str:
    if len(where) > 2:
        return f" at index {tuple(map(int, where))}"
    parts = [f"{axis} {index}" for axis, index in zip(("row", "column"), where)]
    return " in " + ", ".join(parts) if parts else ""
