"""Parses ARFF, XRFF, JSON, C4.5, LibSVM and .cost files with Weka's own loaders."""

import math
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Column, Dataset, Floats, Ints
from wekapet.jvm import instances, runtime
from wekapet.jvm.wire import Handle


@dataclass
class ArffSyntaxError(Exception):
    """Weka's message, and the line, token and column (if known) at which it stopped."""

    message: str
    line: int
    token: str
    column: Column | None


@dataclass(frozen=True)
class LoadedTable:
    """A file's table, in which no column is the class yet."""

    data: Dataset
    relation: str
    relational: frozenset[int]  # The positions of relational attributes, which are held as text.
    class_index: int  # The position of the column that the file marks as its class, or -1.


def load_arff(utf8: bytes, most_cells: int) -> tuple[LoadedTable, int]:
    """Also gives the number of the first line that has too many values, or 0.

    The parser stops early once more than ``most_cells`` cells are stored.
    """
    is_read, *reply = runtime.call("Arff.parse", utf8, np.array([float(most_cells)]))
    if not is_read:
        message, line, token, fields = reply
        column = None if fields == -1 else instances.column_from_java(fields)
        raise ArffSyntaxError(message, line, token, column)
    table, relation, relational, line_too_long = reply
    return _downloaded(table, relation, relational, -1), line_too_long


def load_xrff(utf8: bytes) -> LoadedTable:
    return _downloaded(*runtime.call("Loaders.xrff", utf8))


def load_json(utf8: bytes) -> LoadedTable:
    return _downloaded(*runtime.call("Loaders.json", utf8))


def load_c45(names: bytes, rows: bytes) -> LoadedTable:
    return _downloaded(*runtime.call("Loaders.c45", names, rows))


def load_libsvm(utf8: bytes, width: int) -> LoadedTable:
    """``width`` is the number of columns before the class."""
    return _downloaded(*runtime.call("Loaders.libsvm", utf8, width))


def load_costs(utf8: bytes) -> Floats:
    """The square matrix of a .cost file. A cell that is not a number is NaN."""
    cells: Floats = runtime.call("Loaders.costs", utf8)
    size = math.isqrt(len(cells))
    return cells.reshape(size, size)


def _downloaded(table: Handle, relation: str, relational: Ints, class_index: int) -> LoadedTable:
    data = instances.download(table)
    return LoadedTable(data, relation, frozenset(relational.tolist()), class_index)
