"""Columns that name rows and do not describe them."""

import numpy as np

from wekapet.data.dataset import Dataset

_DISTINCT_SHARE = 0.9
_LEAST_ROWS = 10


def nearly_all_distinct(known: int, distinct: int) -> bool:
    return known >= _LEAST_ROWS and distinct >= _DISTINCT_SHARE * known


def identifier_columns(data: Dataset) -> list[int]:
    """The nominal columns in which at least nine values in ten are distinct."""
    found = []
    for at, column in enumerate(data.schema.columns):
        if column.is_nominal and nearly_all_distinct(_LEAST_ROWS, len(column.values)):
            cells = data.values[:, at]
            known = cells[~np.isnan(cells)]
            if nearly_all_distinct(len(known), len(np.unique(known))):
                found.append(at)
    return found
