"""Converts data sets to Weka's Instances and back, as whole arrays."""

import re
import threading
import weakref
from collections.abc import Collection
from typing import Any

import numpy as np
from scipy import sparse

from wekapet.data.dataset import Column, Dataset, Floats, Notation, Schema
from wekapet.errors import DataError
from wekapet.jvm import bridges, runtime
from wekapet.jvm.wire import Handle

ALL_KINDS = frozenset({"date", "text"})

_CELLS_PER_MESSAGE = 1 << 20
_FALLBACK = {"date": "numeric", "text": "nominal"}

_uploaded: weakref.WeakKeyDictionary[Dataset, dict[frozenset[str], Handle]]
_uploaded = weakref.WeakKeyDictionary()
_uploading = threading.Lock()


def upload(data: Dataset, kinds: Collection[str] = ALL_KINDS) -> Handle:
    """Send a data set to Java once. Unless in ``kinds``, dates go as numbers and text as labels."""
    recast = frozenset(c.kind for c in data.schema.columns if c.kind in _FALLBACK) - set(kinds)
    # In a forked child this raises, where the lock might never be released.
    runtime.bridge()
    with _uploading:
        copies = _uploaded.setdefault(data, {})
        if recast not in copies:
            copies[recast] = _send(data, recast)
        return copies[recast]


def download(table: Handle) -> Dataset:
    """Fetch a table from Java. The data set is sparse if any of the table's rows is."""
    described, class_index, size, is_sparse = runtime.call("Tables.describe", table)
    columns = [column_from_java(fields) for fields in described]
    cells, weights = (_read_sparse if is_sparse else _read_dense)(table, size, len(columns))
    if class_index < 0:
        return Dataset(Schema(tuple(columns)), cells, np.full(size, np.nan), weights)
    labels: Any = cells[:, [class_index]]
    others = np.delete(np.arange(len(columns)), class_index)
    target = columns.pop(class_index)
    return Dataset(
        Schema(tuple(columns), target, class_index),
        cells[:, others],
        (labels.toarray() if is_sparse else labels).ravel(),
        weights,
    )


def _read_dense(table: Handle, size: int, width: int) -> tuple[Floats, Floats]:
    cells, weights = np.empty((size, width)), np.empty(size)
    for rows in _batches(size, width):
        flat, weights[rows] = runtime.call("Tables.read", table, rows.start, rows.stop)
        cells[rows] = flat.reshape(-1, width)
    return cells, weights


def _read_sparse(table: Handle, size: int, width: int) -> tuple[Any, Floats]:
    starts, columns, values, weights = runtime.call("Tables.readSparse", table)
    return sparse.csr_array((values, columns, starts), shape=(size, width)), weights


def column_from_java(fields: list[Any]) -> Column:
    name, kind, values, weight, date_format = fields
    notation = _notation_of_dates(*date_format) if date_format else None
    return Column(name, kind, tuple(values), float(weight[0]), notation)


def _notation_of_dates(pattern: str, zone: str) -> Notation:
    """Files are read as UTC, so that zone says something only if the dates name their own."""
    letters = re.sub(r"'[^']*'|[^a-zA-Z]", "", pattern)
    order = "dmy" if re.match("d+M", letters) else "mdy" if re.match("M+d", letters) else ""
    is_known = zone != "UTC" or re.search("[zZX]", letters)
    return Notation(date_order=order, time_zone=zone if is_known else "")


def to_wrapper(data: Dataset) -> Any:
    """Copy a data set into python-weka-wrapper3's Instances."""
    table = _send(data, frozenset())
    java_object = runtime.bridge().fetch(table.id)
    return bridges.wrapper_module("weka.core.dataset").Instances(java_object)


def from_wrapper(wrapped: Any) -> Dataset:
    if not isinstance(wrapped, bridges.wrapper_module("weka.core.dataset").Instances):
        raise DataError(f"Expected weka.core.dataset.Instances; got {type(wrapped).__name__}.")
    return download(Handle(runtime.bridge().hold(wrapped.jobject)))


def _send(data: Dataset, recast: frozenset[str]) -> Handle:
    columns = [
        [
            column.name,
            _FALLBACK[column.kind] if column.kind in recast else column.kind,
            # Some of Weka's learners fail on a nominal column without values.
            column.values or (("none",) if column.is_nominal else ()),
            np.array([column.weight]),
        ]
        for column in data.schema.with_target
    ]
    has_class, at = data.schema.target is not None, data.schema.class_position
    table: Handle = runtime.call("Tables.create", columns, at if has_class else -1, len(data))
    if data.is_sparse:
        _send_sparse(data, table)
        return table
    for rows in _batches(len(data), len(columns)):
        cells = data.values[rows]
        cells = np.insert(cells, at, data.labels[rows], axis=1) if has_class else cells
        runtime.call("Tables.append", table, cells, data.weights[rows])
    return table


def _send_sparse(data: Dataset, table: Handle) -> None:
    cells, at = data.cells, data.schema.class_position
    if data.schema.target is not None:
        labels = sparse.csr_array(data.labels[:, None])
        cells = sparse.hstack([cells[:, :at], labels, cells[:, at:]], format="csr")
    for rows in _batches(len(data), cells.nnz // max(len(data), 1)):
        part = cells[rows].sorted_indices()
        arrays = (part.indptr, part.indices, part.data, data.weights[rows])
        runtime.call("Tables.appendSparse", table, *arrays)


def _batches(size: int, width: int) -> list[slice]:
    step = max(1, _CELLS_PER_MESSAGE // max(width, 1))
    return [slice(first, min(first + step, size)) for first in range(0, size, step)]
