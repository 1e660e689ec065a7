"""Finds columns, such as IDs and row numbers, that name the rows and do not describe them."""

import re

import numpy as np

from wekapet.data import frames
from wekapet.data.dataset import Column, Dataset, Floats

_DISTINCT_SHARE = 0.9
_LEAST_ROWS = 10
_LEAST_COUNTED_ROWS = 30
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|row|no|nr|key)\.?$)|[a-z]I[dD]$|^column_1$")


def nearly_all_distinct(known: int, distinct: int) -> bool:
    return known >= _LEAST_ROWS and distinct >= _DISTINCT_SHARE * known


def identifier_columns(data: Dataset) -> list[int]:
    """The nominal columns in which at least nine values in ten are distinct."""
    return [
        at
        for at, column in enumerate(data.schema.columns)
        if column.is_nominal and nearly_all_distinct(_LEAST_ROWS, len(column.values))
        if _is_nearly_unique(_cells(data, at))
    ]


def is_prose(column: Column) -> bool:
    """Whether most of a column's values have several words, and so are more than a name."""
    sample = column.values[:: 1 + len(column.values) // 100]
    return sum(len(value.split()) > 2 for value in sample) > len(sample) / 2


def row_numbers(data: Dataset) -> list[int]:
    """The numeric columns that count the rows, or have an identifier's name and whole numbers."""
    counts_rows = np.zeros(len(data.schema.columns), dtype=bool)
    if len(data) >= _LEAST_COUNTED_ROWS:
        first = data.cells[:_LEAST_COUNTED_ROWS]
        steps = np.diff(first.toarray() if data.is_sparse else first, axis=0)
        counts_rows = (steps == 1).all(axis=0)
    found = []
    for at, column in enumerate(data.schema.columns):
        is_named_so = _ID_NAME.search(column.name)
        if column.kind == "numeric" and (is_named_so or counts_rows[at]):
            cells = _cells(data, at)
            fits = cells == np.floor(cells) if is_named_so else np.diff(cells) == 1
            if fits.all() and _is_nearly_unique(cells):
                found.append(at)
    return found


def _cells(data: Dataset, at: int) -> Floats:
    return next(frames.columns_at(data, [at]))[1]


def _is_nearly_unique(cells: Floats) -> bool:
    known = cells[~np.isnan(cells)]
    return nearly_all_distinct(len(known), len(np.unique(known)))
