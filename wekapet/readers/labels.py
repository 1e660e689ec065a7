"""Settles a file's labels: one spelling for those such as Yes and yes, and their order."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from wekapet.data import label_order, spellings
from wekapet.data.dataset import Column, Dataset, Floats
from wekapet.errors import DataError, listing
from wekapet.readers.options import ReadOptions, find_column, read_option
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.typed_table import TypedTable


def with_one_spelling(
    data: Dataset,
    wanted: Mapping[str, Column | None],
    inferred: Collection[str],
    unified: Collection[str],
    path: Path,
) -> Dataset:
    """Respells the columns whose type was inferred, and those that are named as ``unified``."""
    changed = {}
    for at, column in enumerate(data.schema.columns):
        form, is_unified = wanted[column.name], column.name in unified
        if column.kind != "nominal" or not (is_unified or column.name in inferred):
            continue
        cells = data.cells_at(at)
        if is_unified and form is not None and form.values:
            labels = spellings.as_declared(list(column.values), form.values, "unified")
        elif alike := spellings.groups_alike(column.values):
            if not is_unified:
                _refuse_doubtful(column.name, alike, path)
            labels = _commonest_spellings(column, cells, alike)
        else:
            continue
        changed[at] = relabelled(column, cells, labels)
    return data.with_columns(changed)


def with_spelling_noted(data: Dataset, spelling_of: Mapping[str, str]) -> Dataset:
    return data.declared_as(
        column.with_notation(spelling=spelling_of[column.name])
        if column.name in spelling_of
        else column
        for column in data.schema.columns
    )


def _refuse_doubtful(name: str, alike: list[list[str]], path: Path) -> None:
    for group in alike:
        if not spellings.are_one_label(group):
            raise DataError(
                f"{path}: {name!r} has {listing(group)}, which could be one label or several. "
                f"Give {read_option('unify', [name])} if they are one, and otherwise "
                f"{read_option('nominal', [name])}."
            )


def _commonest_spellings(column: Column, cells: Floats, alike: list[list[str]]) -> list[str]:
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.intp), minlength=len(column.values))
    count_of = dict(zip(column.values, counts.tolist(), strict=True))
    chosen = {label: max(group, key=count_of.__getitem__) for group in alike for label in group}
    return [chosen.get(label, label) for label in column.values]


def relabelled(column: Column, cells: Floats, labels: list[str]) -> tuple[Column, Floats]:
    """``labels`` has the new name of each value. Those that keep their names keep their order."""
    kept = [new for old, new in zip(column.values, labels, strict=True) if old == new]
    return label_order.recoded(column, cells, labels, list(dict.fromkeys([*kept, *labels])))


def in_orders(
    data: Dataset, source: Grid | TypedTable, options: ReadOptions, path: Path
) -> Dataset:
    """Puts labels in the order that the user declared, and notes where none is declared."""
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
            data = data.with_columns({at: ordered(column, data.cells_at(at))})
            columns[at] = data.schema.columns[at]
        elif label_order.is_countable(column) and column.name not in declared:
            columns[at] = label_order.with_first_seen(column, data.cells_at(at))
    assert data.schema.target is not None
    target, classes = ordered(data.schema.target, data.labels)
    schema = replace(data.schema, columns=tuple(columns), target=target)
    return replace(data, schema=schema, labels=classes)
