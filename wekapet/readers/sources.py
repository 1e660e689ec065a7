"""Reads a table to learn from, wherever the caller has it: a file, OpenML, a generator, arrays."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeGuard

import pandas as pd

from wekapet.data import held_out, inputs, synthetic
from wekapet.data.dataset import Dataset
from wekapet.data.inputs import TargetKind
from wekapet.data.overview import overview_of
from wekapet.errors import DataError, Remark, blaming
from wekapet.files import StrPath
from wekapet.options.studies import RowOptions
from wekapet.readers import openml_data
from wekapet.readers.content import without_gz
from wekapet.readers.options import ReadOptions, find_column
from wekapet.readers.reading import read_table
from wekapet.readers.typed_table import TypedTable
from wekapet.remarks import collected, note

BUNDLED_ORIGIN = "scikit-learn's "
_BUNDLED = ("iris", "wine", "breast_cancer", "digits")


@dataclass(frozen=True, eq=False)
class Source:
    """A table as it was read, with any test set or column of folds, and the remarks on it.

    ``y`` has the labels in their own type, and ``relation`` is the table's name in ARFF.
    """

    data: Dataset
    origin: str
    y: pd.Series | None = None
    relation: str = ""
    test: Dataset | None = None
    fold_column: pd.Series | None = None
    remarks: Sequence[Remark] = ()


def is_path(item: object) -> TypeGuard[StrPath]:
    return isinstance(item, str | os.PathLike)


def is_arrays(item: Any) -> bool:
    is_pair = isinstance(item, tuple) and len(item) in (2, 3)
    return is_pair and not isinstance(item[0], str | os.PathLike | tuple)


def is_file(place: StrPath) -> bool:
    return not (synthetic.is_spec(os.fspath(place)) or openml_data.is_place(place))


def name_of(place: StrPath) -> str:
    text = os.fspath(place)
    if synthetic.is_spec(text):
        return text
    if text == "-":
        return "stdin"
    if openml_data.is_place(text):
        return openml_data.name_of(text)
    return without_gz(Path(text)).stem


def named(items: Sequence[Any]) -> dict[str, Any]:
    """Name each data set after its file. A suite of OpenML's gives a data set for each task."""
    items = [
        member
        for item in items
        for member in (openml_data.members(item) if is_path(item) else [item])
    ]
    names = [
        name_of(item) if is_path(item) else "data" if len(items) == 1 else f"data{at}"
        for at, item in enumerate(items, 1)
    ]
    found: dict[str, Any] = {}
    for name, item in zip(names, items, strict=True):
        # OpenML has many tasks on one data set, and many data sets of one name.
        if is_path(item) and openml_data.is_place(item) and names.count(name) > 1:
            name = f"{name} ({item})"
        if name in found:
            raise DataError(f"{found[name]} and {item} would both be {name!r}. Rename one.")
        found[name] = item
    return found


def read(
    name: str,
    table: Any,
    reading: ReadOptions,
    target: TargetKind,
    rows: RowOptions = RowOptions(),
    keeps_identifiers: bool = True,
) -> Source:
    """Read a path, (X, y) or (X, y, weights). Models never see a column of groups or of folds."""
    hidden = [column for column in (rows.groups, rows.fold_column) if isinstance(column, str)]
    if not is_path(table) and reading != ReadOptions():
        raise DataError(f"The options for reading are for files, and {name} is none.")
    columns: dict[str, pd.Series] = {}
    with collected() as remarks:
        if isinstance(table, Source) or (is_path(table) and synthetic.is_spec(os.fspath(table))):
            if hidden or (target == "numbers" and is_path(table)):
                raise DataError(f"{name} has classes, and no groups or folds. Name a file.")
            source = table if isinstance(table, Source) else _generated(table)
        elif is_path(table):
            source, columns = _from_file(table, reading, target, hidden, keeps_identifiers)
        else:
            source, columns = _from_arrays(name, table, target, hidden)
        if rows.groups is not None:
            with blaming(table if is_path(table) else name):
                groups = columns[rows.groups] if isinstance(rows.groups, str) else rows.groups
                source = replace(source, data=held_out.with_groups(source.data, groups))
        if rows.test is not None:
            source = _tested_on(rows.test, source, name, reading)
    fold_column = None if rows.fold_column is None else columns[rows.fold_column]
    return replace(source, fold_column=fold_column, remarks=[*source.remarks, *remarks])


def bundled(names: Sequence[str] = _BUNDLED) -> dict[str, Source]:
    """The classification sets that come with scikit-learn."""
    from sklearn import datasets

    sources = {}
    for name in (name for name in _BUNDLED if name in names):
        loaded = getattr(datasets, f"load_{name}")(as_frame=True)
        y = pd.Categorical.from_codes(loaded.target, list(map(str, loaded.target_names)))
        sources[name] = _announced(inputs.dataset_of(loaded.data, y), BUNDLED_ORIGIN + name)
    return sources


def _from_file(
    place: StrPath,
    reading: ReadOptions,
    target: TargetKind,
    hidden: list[str],
    keeps_identifiers: bool,
) -> tuple[Source, dict[str, pd.Series]]:
    file = read_table(place, replace(reading, ignore=(*reading.ignore, *hidden)))
    note(file.summary())
    data = file.dataset(target)
    file.check_row_numbers()
    if keeps_identifiers:
        file.warn_of_identifiers()
    relation = file.source.relation if isinstance(file.source, TypedTable) else ""
    columns = {column: file.text_of(column) for column in hidden}
    return Source(data, os.fspath(place), file.y, relation), columns


def _from_arrays(
    name: str, arrays: Any, target: TargetKind, hidden: list[str]
) -> tuple[Source, dict[str, pd.Series]]:
    X, *rest = _checked_arrays(arrays, name)
    columns = {}
    if hidden:
        X = inputs.as_frame(X).rename(columns=str)
        columns = {column: X[find_column(column, list(X.columns), name)] for column in hidden}
        X = X.drop(columns=[series.name for series in columns.values()])
    with blaming(name):
        data = inputs.dataset_of(X, *rest, target=target, keeps_text=True)
        inputs.refuse_identifiers(X, data)
    return Source(data, "Python"), columns


def _checked_arrays(item: Any, name: str) -> Sequence[Any]:
    if not isinstance(item, tuple | list) or len(item) not in (2, 3) or item[1] is None:
        raise DataError(
            f"{name}: give a path, (X, y) or (X, y, weights); got {type(item).__name__}."
        )
    return item


def _tested_on(item: Any, source: Source, name: str, reading: ReadOptions) -> Source:
    schema, where = source.data.schema, f"The test set of {name}"
    if not is_path(item):
        arrays = _checked_arrays(item, where)
        text = [column.name for column in schema.columns if column.kind == "text"]
        target: TargetKind = "classes" if schema.classes else "numbers"
        with blaming(where):
            test = inputs.dataset_of(*arrays, target=target, text=text)
    elif synthetic.is_spec(where := os.fspath(item)):
        test = synthetic.generate(where)
    else:
        file = read_table(item, reading, schema)
        note(file.summary())
        test = file.as_read
    with blaming(where):
        data, test = held_out.matched(source.data, test)
    return replace(source, data=data, test=test)


def _generated(spec: StrPath) -> Source:
    return _announced(synthetic.generate(os.fspath(spec)), os.fspath(spec))


def _announced(data: Dataset, origin: str) -> Source:
    note(summary_of(data, origin))
    return Source(data, origin)


def summary_of(data: Dataset, origin: str) -> str:
    """Describe a table that is no file, and so has no missing cells."""
    return (
        f"{origin}: {len(data):,} rows, {overview_of(data).columns_in_words()}, "
        f"{len(data.schema.classes)} classes, 0 missing cells"
    )
