"""Reads a cost matrix from a table that names the classes, or from Weka's .cost file."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Column
from wekapet.errors import DataError
from wekapet.files import StrPath
from wekapet.jvm.loaders import load_costs
from wekapet.metrics.decisions import by_position
from wekapet.readers import content
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import parse
from wekapet.readers.spreadsheets.column_types import ColumnTypes
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.weka_formats import loading

_WEKA_SIZE = re.compile(rb"(?:\s|%[^\r\n]*+)*+(\d{1,18})[ \t]+(\d+)[ \t]*[%\r\n]")
_COMMENT = re.compile(rb"%[^\r\n]*")
_WEKA_FORM = (
    "A .cost file has its numbers of rows and columns on the first line, as in '2 2', and then a "
    "row of costs for each actual class."
)


def read_costs(path: StrPath) -> pd.DataFrame:
    """In a table, the first column names the actual class and the header the predicted ones."""
    options = ReadOptions(header_row=1)
    raw, path = content.read_bytes(Path(path), options), content.shown(Path(path))
    if content.suffix_of(path) == ".cost" or _WEKA_SIZE.match(raw):
        return _read_wekas(content.to_utf8(raw, path, options), path, options)
    grid = parse(raw, path, options)
    if not isinstance(grid, Grid) or len(grid.names) < 2:
        raise DataError(
            f"{path}: a cost matrix is a CSV or xlsx table with the actual classes down its first "
            "column and the predicted classes in its header."
        )
    first = grid.names[0]
    wanted = {name: Column(name, "numeric") for name in grid.names}
    wanted[first] = Column(first, "nominal", tuple(grid.names[1:]))
    frame = frames.to_frame(ColumnTypes(grid, wanted, None, options).dataset(grid.names))
    return frame.set_axis(list(frame.pop(first)))


def _read_wekas(text: bytes, path: Path, options: ReadOptions) -> pd.DataFrame:
    text = _COMMENT.sub(b"", text)
    if (size := _WEKA_SIZE.match(text)) is None:
        raise DataError(f"{path}: the size of the matrix is missing. {_WEKA_FORM}")
    # Weka takes the memory for the whole matrix first, and ignores the rest of a long row.
    rows = [line.split() for line in text[size.end() :].splitlines()]
    lengths = [len(row) for row in rows if row]
    if set(lengths) != {len(lengths)} or len(lengths) != int(size[1]):
        shape = f"{size[1].decode()} by {size[2].decode()}"
        raise DataError(f"{path}: the costs do not form a square of {shape}. {_WEKA_FORM}")
    with loading(text, path, _WEKA_FORM):
        matrix = load_costs(text)
    for row, column in np.argwhere(~np.isfinite(matrix)):
        raise DataError(
            f"{path}: the cost in row {row + 1}, column {column + 1} is not a number. Write it "
            "with a decimal point; costs that are expressions are not read."
        )
    return by_position(matrix)
