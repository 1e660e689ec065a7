"""Puts a file's labels in the order that the user declared, and notes where none is declared."""

from dataclasses import replace
from pathlib import Path

from wekapet.data import frames, label_order
from wekapet.data.dataset import Column, Dataset, Floats
from wekapet.readers.options import ReadOptions, find_column
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.typed_table import TypedTable


def in_orders(
    data: Dataset, source: Grid | TypedTable, options: ReadOptions, path: Path
) -> Dataset:
    orders = {
        find_column(text, source.names, path): labels
        for text in options.nominal
        if text not in source.names and (labels := label_order.parse_declaration(str(text))[1])
    }
    own = source.data.schema.columns if isinstance(source, TypedTable) else ()
    declared = {column.name for column in own if column.kind == "nominal"}

    def ordered(column: Column, cells: Floats) -> tuple[Column, Floats]:
        if column.name in orders:
            return label_order.reordered(column, cells, orders[column.name])
        if column.name in declared:
            return column, cells
        return label_order.with_first_seen(column, cells), cells

    columns = list(data.schema.columns)
    for at, column in enumerate(columns):
        if column.name in orders:
            data = frames.with_columns(data, {at: ordered(*next(frames.columns_at(data, [at])))})
            columns[at] = data.schema.columns[at]
        elif label_order.is_countable(column) and column.name not in declared:
            columns[at] = label_order.with_first_seen(*next(frames.columns_at(data, [at])))
    assert data.schema.target is not None
    target, classes = ordered(data.schema.target, data.labels)
    schema = replace(data.schema, columns=tuple(columns), target=target)
    return replace(data, schema=schema, labels=classes)
