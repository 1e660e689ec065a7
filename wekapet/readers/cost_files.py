"""Reads a cost matrix from a CSV or xlsx file that names the classes."""

from pathlib import Path

import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Column
from wekapet.errors import DataError
from wekapet.files import StrPath
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_cells
from wekapet.readers.spreadsheets.column_types import ColumnTypes
from wekapet.readers.spreadsheets.grid import Grid


def read_costs(path: StrPath) -> pd.DataFrame:
    """The first column names the actual class; the header names the predicted ones."""
    options = ReadOptions(header_row=1)
    grid = read_cells(Path(path), options)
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
