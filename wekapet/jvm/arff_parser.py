"""Parses ARFF text with Weka's own parser."""

from dataclasses import dataclass, replace

import numpy as np

from wekapet.data.dataset import Column, Dataset
from wekapet.jvm import instances, runtime


@dataclass
class ArffSyntaxError(Exception):
    """Weka's message, and the line, token and column (if known) at which it stopped."""

    message: str
    line: int
    token: str
    column: Column | None


@dataclass(frozen=True)
class ParsedArff:
    data: Dataset
    relation: str
    relational: frozenset[int]  # The positions of relational attributes, which are held as text.
    line_too_long: int  # The number of the first line that has too many values, or 0.

    @property
    def stored_cells(self) -> int:
        """The number of cells held, which for a sparse table is only those that its rows list."""
        return int(self.data.cells.size)


def parse_arff(utf8: bytes, most_cells: int) -> ParsedArff:
    """Parse a file's text, stopping early once more than ``most_cells`` cells are stored."""
    is_read, *reply = runtime.call("Arff.parse", utf8, np.array([float(most_cells)]))
    if not is_read:
        message, line, token, fields = reply
        column = None if fields == -1 else instances.column_from_java(fields)
        raise ArffSyntaxError(message, line, token, column)
    table, relation, relational, line_too_long = reply
    data = replace(instances.download(table), most_dense_cells=most_cells)
    return ParsedArff(data, relation, frozenset(relational.tolist()), line_too_long)
