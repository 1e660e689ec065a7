"""Finds columns, such as IDs and row numbers, that name the rows and do not describe them."""

import re

import numpy as np

from wekapet.data.dataset import Column, Dataset, Floats

_DISTINCT_SHARE = 0.9
_LEAST_ROWS = 10
_LEAST_COUNTED_ROWS = 30
# What pandas and readr call an index that was saved without a name.
INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)*|__index_level_\d+__|\.\.\.1")
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|row|no|nr|key)\.?$|^id[\W_])|[a-z]I[dD]$|^column_1$"
    r"|(?i:^(patient|subject|participant|customer|case|record|sample|serial)[ _]?(id|number)?$)"
)
# People sort tables by these, or step through them in an experiment.
_QUANTITY_NAME = re.compile(
    r"(?i:(^|[\W_])(year|month|week|day|hour|minute|second|time|age|dose|dosage|temp|temperature"
    r"|size|length|height|weight|depth|distance|area|speed|price|cost|amount|salary|income|score"
    r"|population|width|mass|volume|pressure|duration|frequency|wavelength|mileage|mile|revenue"
    r"|wage|budget|sqft|rpm|mg|kg|ml|mm|cm|km)s?($|[\W_]))|^[tx-z]\d*$"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_YEARS = (1700, 2100)


def nearly_all_distinct(known: int, distinct: int) -> bool:
    return known >= _LEAST_ROWS and distinct >= _DISTINCT_SHARE * known


def identifier_columns(data: Dataset) -> list[int]:
    """The nominal columns in which at least nine values in ten are distinct."""
    return [
        at
        for at, column in enumerate(data.schema.columns)
        if column.is_nominal and nearly_all_distinct(_LEAST_ROWS, len(column.values))
        if _is_nearly_unique(data.cells_at(at))
    ]


def is_prose(column: Column) -> bool:
    """Whether most of a column's values have several words, and so are more than a name."""
    sample = column.values[:: 1 + len(column.values) // 100]
    return sum(len(value.split()) > 2 for value in sample) > len(sample) / 2


def row_numbers(data: Dataset) -> list[int]:
    """The columns of distinct whole numbers that, by their name or their order, number the rows."""
    if len(data) < _LEAST_ROWS:
        return []
    first = data.cells[:_LEAST_ROWS]
    first = first.toarray() if data.is_sparse else first
    could_be = ~(first % 1 > 0).any(axis=0) & ((first == 0).sum(axis=0) <= 1)
    return [
        at
        for at, column in enumerate(data.schema.columns)
        if could_be[at] and column.kind == "numeric" and not column.written.unit
        if _numbers_rows(column.name, data.cells_at(at))
    ]


def _numbers_rows(name: str, cells: Floats) -> bool:
    known = cells[~np.isnan(cells)]
    if (known % 1).any():
        return False
    if _ID_NAME.search(name):
        return _is_nearly_unique(known)
    if len(known) < _LEAST_COUNTED_ROWS or _QUANTITY_NAME.search(_CAMEL_HUMP.sub(" ", name)):
        return False
    if _YEARS[0] <= known.min() and known.max() <= _YEARS[1]:
        return False
    steps = np.diff(known)
    is_shuffled_count = np.ptp(known) == len(known) - 1 and len(np.unique(known)) == len(known)
    return bool((steps > 0).all() or (steps < 0).all() or is_shuffled_count)


def _is_nearly_unique(cells: Floats) -> bool:
    known = cells[~np.isnan(cells)]
    return nearly_all_distinct(len(known), len(np.unique(known)))
