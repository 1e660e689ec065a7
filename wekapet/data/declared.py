"""Keeps in pandas' ``attrs`` what a file declares and a DataFrame has no other place for.

pandas copies ``attrs`` deeply in every operation, so each entry is one string.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Column, Notation

_AROUND_CLASS = "wekapet.columns_before_class"
_POSITION = "wekapet.class_position"
_NUMERIC = "wekapet.numeric_range"
_NOTATIONS = "wekapet.notations"
_TEXT = "wekapet.text_columns"
_FIRST_SEEN = "wekapet.first_seen"
_SPARSE = "wekapet.sparse"
_WEIGHTS = "wekapet.column_weights"


def mark_columns(X: pd.DataFrame, class_name: str, position: int) -> None:
    """Note that the class came after ``position`` of these columns."""
    if position != X.shape[1]:
        before = [str(name) for name in X.columns[:position]]
        X.attrs[_AROUND_CLASS] = json.dumps([class_name, X.shape[1], before])


def mark_target(y: pd.Series, position: int, width: int) -> None:
    """Note the class's place among ``width`` columns and, if it has floats, that it is numeric."""
    if position != width:
        y.attrs[_POSITION] = json.dumps([position, width])
    if y.dtype.kind == "f" and y.notna().any():
        y.attrs[_NUMERIC] = json.dumps([float(y.min()), float(y.max())])


def mark_first_seen(y: pd.Series, target: Column) -> None:
    """Note that y's categories were only sorted. A categorical that is made anew loses this."""
    if target.written.first_seen:
        y.attrs[_FIRST_SEEN] = json.dumps(target.written.first_seen)


def first_seen(y: pd.Series) -> list[str]:
    return list(json.loads(y.attrs.get(_FIRST_SEEN, "[]")))


def mark_notations(X: pd.DataFrame, columns: Sequence[Column]) -> None:
    """Note how the file wrote these columns, and the weights that it gave them."""
    if weights := {column.name: column.weight for column in columns if column.weight != 1}:
        X.attrs[_WEIGHTS] = json.dumps(weights)
    names: dict[Notation, list[str]] = {}
    for column in columns:
        if column.notation is not None:
            names.setdefault(column.notation, []).append(column.name)
    if names:
        X.attrs[_NOTATIONS] = json.dumps([[astuple(one), alike] for one, alike in names.items()])


def with_notations(X: pd.DataFrame | None, columns: Sequence[Column]) -> tuple[Column, ...]:
    by_name: dict[str, Notation] = {}
    for fields, names in json.loads("[]" if X is None else X.attrs.get(_NOTATIONS, "[]")):
        notation = Notation(*(tuple(one) if isinstance(one, list) else one for one in fields))  # type: ignore[arg-type]
        by_name |= dict.fromkeys(names, notation)
    weights = json.loads("{}" if X is None else X.attrs.get(_WEIGHTS, "{}"))
    columns = [replace(c, weight=weights[c.name]) if c.name in weights else c for c in columns]
    return tuple(replace(c, notation=by_name[c.name]) if c.name in by_name else c for c in columns)


def mark_text(X: pd.DataFrame, columns: Sequence[Column]) -> None:
    """Note which columns are free text. In a DataFrame, other strings are labels."""
    if names := [column.name for column in columns if column.is_free_text]:
        X.attrs[_TEXT] = json.dumps(names)


def text_columns(X: pd.DataFrame) -> list[str]:
    """The columns that were read as free text, and have not been converted to another type."""
    marked = set(json.loads(X.attrs.get(_TEXT, "[]")))
    return [
        name
        for name, dtype in (X.dtypes.items() if marked else ())
        if name in marked and pd.api.types.is_string_dtype(dtype)
    ]


def mark_sparse(X: pd.DataFrame) -> None:
    """Note that the rows were sparse, which changes the answers of some schemes, such as IBk."""
    X.attrs[_SPARSE] = "true"


def was_sparse(X: pd.DataFrame) -> bool:
    return _SPARSE in X.attrs


def copy_column_marks(source: Any, to: pd.DataFrame) -> None:
    if isinstance(source, pd.DataFrame) and _AROUND_CLASS in source.attrs:
        to.attrs.setdefault(_AROUND_CLASS, source.attrs[_AROUND_CLASS])


def class_position(X: pd.DataFrame | None, y: pd.Series, names: Sequence[str]) -> int:
    """How many of the columns come before the class. Either of X and y may have kept the mark."""
    if X is not None and _AROUND_CLASS in X.attrs:
        class_name, width, before = json.loads(X.attrs[_AROUND_CLASS])
        if y.name in (None, class_name) or _POSITION in y.attrs:
            return len(before) if width == len(names) else len(set(before) & set(names))
    if _POSITION in y.attrs:
        position, width = json.loads(y.attrs[_POSITION])
        if width == len(names) or position == 0:
            return int(position)
    return len(names)


def is_numeric(y: pd.Series) -> bool:
    """Whether y is a column that was declared numeric, or some rows of one.

    Labels made from such a column, as in ``(y > 5) * 1.0``, inherit its mark but not its values.
    """
    if _NUMERIC not in y.attrs or y.dtype.kind != "f":
        return False
    least, most = json.loads(y.attrs[_NUMERIC])
    known = y.dropna().to_numpy(dtype=np.float64)
    is_flag = np.isin(known, (0, 1)).all() and (least < 0 or most > 1)
    return bool(((least <= known) & (known <= most)).all() and not is_flag)
