"""Data sets to Weka's Instances and back, in bulk."""

import threading
import weakref
from collections.abc import Collection
from typing import Any

import numpy as np

from wekapet.data.dataset import Column, Dataset, Schema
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
    """The data set in Java, sent once. Dates and text not in ``kinds`` go as numbers and labels."""
    recast = frozenset(c.kind for c in data.schema.columns if c.kind in _FALLBACK) - set(kinds)
    # In a forked child this raises, where the lock might never be released.
    runtime.bridge()
    with _uploading:
        copies = _uploaded.setdefault(data, {})
        if recast not in copies:
            copies[recast] = _send(data, recast)
        return copies[recast]


def download(table: Handle) -> Dataset:
    described, class_index, size = runtime.call("Tables.describe", table)
    columns = [column_from_java(fields) for fields in described]
    cells, weights = np.empty((size, len(columns))), np.empty(size)
    for rows in _batches(size, len(columns)):
        flat, weights[rows] = runtime.call("Tables.read", table, rows.start, rows.stop)
        cells[rows] = flat.reshape(-1, len(columns))
    if class_index < 0:
        return Dataset(Schema(tuple(columns)), cells, np.full(size, np.nan), weights)
    target = columns.pop(class_index)
    values = np.delete(cells, class_index, axis=1)
    return Dataset(Schema(tuple(columns), target), values, cells[:, class_index].copy(), weights)


def column_from_java(fields: list[Any]) -> Column:
    name, kind, values, weight = fields
    return Column(name, kind, tuple(values), float(weight[0]))


def to_wrapper(data: Dataset) -> Any:
    table = _send(data, frozenset())
    java_object = runtime.bridge().fetch(table.id)
    return bridges.wrapper_module("weka.core.dataset").Instances(java_object)


def from_wrapper(instances: Any) -> Dataset:
    if not isinstance(instances, bridges.wrapper_module("weka.core.dataset").Instances):
        raise DataError(f"Expected weka.core.dataset.Instances; got {type(instances).__name__}.")
    return download(Handle(runtime.bridge().hold(instances.jobject)))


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
    has_class = data.schema.target is not None
    class_index = len(columns) - 1 if has_class else -1
    table: Handle = runtime.call("Tables.create", columns, class_index, len(data))
    for rows in _batches(len(data), len(columns)):
        cells = np.column_stack([data.values[rows], *([data.labels[rows]] if has_class else [])])
        runtime.call("Tables.append", table, cells, data.weights[rows])
    return table


def _batches(size: int, width: int) -> list[slice]:
    step = max(1, _CELLS_PER_MESSAGE // max(width, 1))
    return [slice(first, min(first + step, size)) for first in range(0, size, step)]
