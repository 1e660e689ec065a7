"""Weka's own ARFF parser."""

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
    """``relational`` has the positions of such attributes, which ``data`` holds as text.

    ``line_too_long`` is the first line that has a value too many, or 0.
    """

    data: Dataset
    relation: str
    relational: frozenset[int]
    line_too_long: int

    @property
    def stored_cells(self) -> int:
        """For a sparse table, those that its rows list."""
        return int(self.data.cells.size)


def parse_arff(utf8: bytes, most_cells: int) -> ParsedArff:
    """Stops once it has stored more than ``most_cells``."""
    is_read, *reply = runtime.call("Arff.parse", utf8, np.array([float(most_cells)]))
    if not is_read:
        message, line, token, fields = reply
        column = None if fields == -1 else instances.column_from_java(fields)
        raise ArffSyntaxError(message, line, token, column)
    table, relation, relational, line_too_long = reply
    data = replace(instances.download(table), most_dense_cells=most_cells)
    return ParsedArff(data, relation, frozenset(relational.tolist()), line_too_long)
