"""Finds the columns in which pandas or R has saved the names of the rows."""

from dataclasses import replace

import pyarrow.compute as pc

from wekapet.data.identifiers import INDEX_NAME
from wekapet.errors import DataError
from wekapet.readers.options import ReadOptions, find_columns, read_option
from wekapet.readers.spreadsheets.cells import Cells
from wekapet.readers.spreadsheets.grid import Grid


def with_row_names_set_aside(grid: Grid, options: ReadOptions) -> Grid:
    """Row names come first and have no header. A column that lost its header may look the same."""
    named = (*options.ignore, *options.nominal, *options.numeric, *options.text)
    settled = find_columns([*named, *filter(None, [options.target])], grid.names, grid.path)
    unnamed = grid.names[: grid.unnamed]
    for name, column in zip(unnamed, grid.columns, strict=False):
        if name in settled or not len(grid):
            continue
        cells = Cells(name, column)
        are_distinct = pc.count_distinct(column).as_py() == len(grid)
        has_fractions = cells.plain is not None and bool((cells.plain % 1 > 0).any())
        if has_fractions or not are_distinct:
            keep = read_option("numeric" if cells.is_all_numbers else "nominal", [name])
            raise DataError(
                f"{grid.path}: {name!r} has no name in the header, and could be an index or data. "
                f"Leave it out with {read_option('ignore', [name])}, or keep it with {keep}."
            )
    saved_again = filter(INDEX_NAME.fullmatch, grid.names)
    return replace(grid, set_aside=frozenset([*unnamed, *saved_again]))
