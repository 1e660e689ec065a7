"""What says which rows are tested together: a test table, or the rows' groups."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, counted, listing, warn


def with_groups(data: Dataset, groups: Any) -> Dataset:
    series = inputs.as_series(groups).astype(object)
    if len(series) != len(data):
        raise DataError(f"there are {len(data):,} rows and {len(series):,} groups. Give one a row.")
    names = series.map(frames.value_name, na_action="ignore").fillna("").astype(str).str.strip()
    if (absent := np.flatnonzero(names.isin(["", "?"]).to_numpy() & data.has_class)).size:
        raise DataError(
            f"the group is missing in {counted(len(absent), 'row')}, first in row {absent[0] + 1}. "
            "Fill it in, or remove those rows."
        )
    # If two spellings are one patient, parting them leaks. If they are two, joining them is safe.
    codes, folded = pd.factorize(names.str.casefold())
    if len(folded) < names.nunique():
        warn("Groups whose names differ only in letter case are kept together.")
    return replace(data, groups=codes)


def matched(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    """Bring both tables into one schema, finding the test table's columns by name."""
    schema, position = train.schema, {name: at for at, name in enumerate(test.schema.names)}
    if absent := [name for name in schema.names if name not in position]:
        raise DataError(f"the test set lacks the columns {listing(absent)}. Add them.")
    if test.schema.target is None or not test.has_class.any():
        raise DataError("no test row has a class, so there is nothing to score. Add the class.")
    assert schema.target is not None
    if schema.classes and (unseen := frames.positions(frames.to_labels(test), schema.classes)[1]):
        # Leaving their rows out would flatter every model.
        warn(f"Only the test set has the classes {listing(unseen)}. They count as errors.")
        classes = (*schema.classes, *map(frames.value_name, unseen))
        schema = replace(schema, target=replace(schema.target, values=classes))
    test = frames.in_schema(test.select([position[name] for name in schema.names]), schema)
    return _with_text_of(replace(train, schema=schema), test)


def _with_text_of(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    """A column of free text has other values in each table."""
    changed = {}
    for at, (own, other) in enumerate(zip(train.schema.columns, test.schema.columns, strict=True)):
        if own.values != other.values:
            values = tuple(dict.fromkeys([*own.values, *other.values]))
            cells = test.cells_at(at)
            codes = frames.positions(frames.to_series(other, cells), values)[0]
            changed[at] = replace(own, values=values), codes
    test = test.with_columns(changed)
    return replace(train, schema=test.schema), test


def stacked(train: Dataset, test: Dataset) -> Dataset:
    def joined(name: str) -> Any:
        parts = [getattr(train, name), getattr(test, name)]
        return None if any(part is None for part in parts) else np.concatenate(parts)

    cells = (
        sparse.vstack([train.cells, sparse.csr_array(test.cells)], format="csr")
        if train.is_sparse
        else np.vstack([train.values, test.values])
    )
    rows = {name: joined(name) for name in ("labels", "weights", "truth")}
    return replace(train, cells=cells, **rows)
