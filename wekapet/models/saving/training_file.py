"""Finds the columns of a model that Weka saved without a header, and checks its training file."""

import os
from pathlib import Path
from typing import Any

from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.errors import ModelFileError, counted, listing
from wekapet.jvm import instances
from wekapet.jvm.fitted_elsewhere import FittedElsewhere, Revealed, schema_with_class_at
from wekapet.option_names import option
from wekapet.readers.options import ReadOptions, find_column
from wekapet.readers.reading import read_cells, table_of
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.typed_table import TypedTable


def rows_in_schema(train: Any, schema: Schema) -> Dataset | None:
    """Read the training rows as a model's columns, or return None if none has a class."""
    if not isinstance(train, str | os.PathLike):
        rows = instances.from_wrapper(train)
    elif _is_only_a_header(source := read_cells(Path(train), ReadOptions(), schema.names)):
        return None
    else:
        rows = table_of(source, Path(train), ReadOptions(), schema).model_rows()
    return rows if rows.has_class.any() else None


def schema_of_headerless(
    fitted: FittedElsewhere, where: str, train: Any, target: str | None
) -> Schema:
    """Take the header from inside the classifier, or else from ``train``, which must agree."""
    revealed = fitted.revealed()
    own = revealed.schema()
    if train is None:
        if own is None:
            raise ModelFileError(
                f"{where} has no header, so its columns and labels are unknown. Name the ARFF file "
                f"that it was trained on with {option('train')}."
            )
        return own
    if isinstance(train, str | os.PathLike):
        name, given = str(train), _schema_of_file(Path(train), target, revealed, where)
    else:
        name, given = "train", instances.from_wrapper(train).schema
    if given.target is None:
        raise ModelFileError(f"{name} has no class. Set its class index.")
    difference = _difference(revealed, given)
    if difference is None and not revealed.is_whole:
        difference = _other_order(fitted.inner_headers(), given)
    if difference is not None:
        remedy = (
            f"Name its training file with {option('train')}, and its class with {option('target')}."
        )
        if own is not None:
            remedy += f" It keeps its own header, so it also opens without {option('train')}."
        raise ModelFileError(f"{where} was not trained on {name}: {difference}. {remedy}")
    return own or given


def _is_only_a_header(source: Grid | TypedTable) -> bool:
    return isinstance(source, TypedTable) and not len(source.data)


def _schema_of_file(path: Path, target: str | None, revealed: Revealed, where: str) -> Schema:
    source = read_cells(path, ReadOptions())
    if target is None and revealed.class_name in source.names:
        target = revealed.class_name
    if isinstance(source, TypedTable) and _is_only_a_header(source):
        name = source.names[-1] if target is None else find_column(target, source.names, path)
        return schema_with_class_at(list(source.data.schema.columns), source.names.index(name))
    own_class = revealed.columns.get(revealed.class_index)
    is_numeric = isinstance(source, Grid) and own_class is not None and not own_class.is_nominal
    table = table_of(source, path, ReadOptions(target=target))
    schema = table.as_read.schema
    # Without any class, a file still serves if it or the model declares what the classes are.
    if table.as_read.has_class.any() or (isinstance(source, Grid) and own_class is None):
        schema = table.dataset("numbers" if is_numeric else "either").schema
    if isinstance(source, TypedTable):
        return schema
    # A spreadsheet declares neither types nor labels, so the model's own count where it has them.
    own = {column.name: column for column in revealed.columns.values()}
    undeclared = [one for one in schema.with_target if one.is_nominal and one.name not in own]
    if undeclared and not revealed.is_whole:
        raise ModelFileError(
            f"{path} does not declare the order of the labels of {undeclared[0].name!r}, which "
            f"{where} may depend on. Open it in the Explorer, save it as ARFF, and name that file."
        )
    columns = [own.get(column.name, column) for column in schema.with_target]
    return schema_with_class_at(columns, schema.class_position)


def _difference(revealed: Revealed, given: Schema) -> str | None:
    """Say how the given columns differ from those that the classifier is known to take."""
    columns = given.with_target
    own_names = [column.name for column in revealed.columns.values()]
    if revealed.is_whole and own_names != [column.name for column in columns]:
        difference = f"its columns are {listing(own_names)}"
        at = next((i for i, own in enumerate(own_names) if own != _name_at(columns, i)), 0)
        if len(own_names) > 5 and len(own_names) == len(columns):
            return f"{difference}, and column {at + 1} is {own_names[at]!r}"
        return difference
    if revealed.class_name is not None and revealed.class_index != given.class_position:
        return f"its class is {revealed.class_name!r}, in column {revealed.class_index + 1}"
    for at, own in revealed.columns.items():
        if _name_at(columns, at) != own.name:
            return f"its column {at + 1} is {own.name!r}"
        if own.kind != columns[at].kind:
            return f"its {own.name!r} is {own.kind}"
        if own.kind == "nominal" and own.values != columns[at].values:
            if set(own.values) == set(columns[at].values):
                return f"its {own.name!r} is in the order {listing(own.values)}"
            labels = counted(len(own.values), "label")
            return f"its {own.name!r} has {labels}, {listing(own.values)}"
    return None


def _name_at(columns: tuple[Column, ...], position: int) -> str | None:
    return columns[position].name if position < len(columns) else None


def _other_order(inner: list[list[Column]], given: Schema) -> str | None:
    """A filter may have changed an inner table, so only another order of the same names counts."""
    by_name = {column.name: column for column in given.with_target}
    for columns in inner:
        names = [column.name for column in columns]
        if names != list(by_name) and set(names) == set(by_name):
            return f"its columns are in the order {listing(names)}"
        for column in (column for column in columns if column.kind == "nominal"):
            values = by_name.get(column.name, column).values
            if values != column.values and set(values) == set(column.values):
                return f"its {column.name!r} is in the order {listing(column.values)}"
    return None
