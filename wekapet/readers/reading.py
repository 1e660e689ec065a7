"""The one way in for data files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import declared, frames
from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.errors import DataError, listing, suggestion, warn
from wekapet.files import StrPath
from wekapet.readers import arff, content
from wekapet.readers.column_types import ColumnTypes
from wekapet.readers.data_file import DataFile
from wekapet.readers.delimited import read_delimited
from wekapet.readers.grid import Grid
from wekapet.readers.options import ReadOptions, find_column, find_columns
from wekapet.readers.xlsx import read_xlsx


def read_data(
    path: StrPath,
    *,
    target: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    date_order: str | None = None,
    sheet: str | None = None,
    nominal: Sequence[str] = (),
    ignore: Sequence[str] = (),
    missing: Sequence[str] = (),
    limits: Mapping[str, int] | None = None,
    model: Any = None,
    return_weights: bool = False,
) -> tuple[Any, ...]:
    """Read ARFF, CSV, TSV or xlsx, gzipped or not, as a DataFrame X and a Series y.

    The class is the last column unless ``target`` names another. Nominal columns are
    categoricals in their declared order. With a fitted ``model`` the file is read as that model's
    columns, and y is None if the class is absent. ``return_weights`` adds the row weights.
    """
    options = ReadOptions(
        target, separator, decimal, encoding, header_row, date_order, sheet,
        nominal, ignore, missing, limits or {},
    )  # fmt: skip
    if model is None:
        table = read_table(path, options)
        table.warn_of_identifiers()
    else:
        table = read_table(path, options, schema_of(model))
    if table.column_weights:
        warn(f"{path} gives its attributes weights, which a DataFrame does not carry.")
    if return_weights:
        return table.X, table.y, table.weights
    if (table.weights != 1).any():
        warn(f"{path} gives its rows weights. To have them, pass return_weights=True.")
    return table.X, table.y


def schema_of(model: Any) -> Schema:
    first = model[0] if hasattr(model, "steps") else model
    if not isinstance(getattr(first, "schema_", None), Schema):
        raise DataError(f"model must be a fitted wekapet estimator; got {model!r}.")
    schema: Schema = first.schema_
    return schema


def read_cells(path: Path, options: ReadOptions) -> Grid | Dataset:
    return parse(content.read_bytes(path, options), path, options)


def parse(raw: bytes, path: Path, options: ReadOptions) -> Grid | Dataset:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError(f"{path}: this is an old or protected Excel file. Save it as .xlsx or CSV.")
    if raw.startswith(b"PK\x03\x04") or suffix in (".xlsx", ".xlsm"):
        return read_xlsx(raw, path, options)
    text = content.to_utf8(raw, path, options)
    if suffix == ".arff" or arff.looks_like_arff(text):
        return arff.read_arff(text, path, options)
    return read_delimited(text, path, options)


def read_table(path: StrPath, options: ReadOptions, schema: Schema | None = None) -> DataFile:
    """With a schema, the file is read as the columns that a model was fitted on."""
    return table_of(read_cells(Path(path), options), Path(path), options, schema)


def table_of(
    source: Grid | Dataset, path: Path, options: ReadOptions, schema: Schema | None = None
) -> DataFile:
    names = source.names if isinstance(source, Grid) else source.schema.names
    target: str | None
    if schema is None:
        wanted, target = _open_columns(names, path, options)
    else:
        wanted, target = _model_columns(names, path, schema)
    if isinstance(source, Grid):
        frame = ColumnTypes(source, wanted, target, options).frame()
        weights, header_line, column_weights = np.ones(len(frame)), source.header_line, {}
        if target is not None:
            frame[target] = _whole_numbers_as_labels(frame[target], wanted[target])
    else:
        frame = _as_wanted(frames.to_frame(source), wanted)
        weights, header_line = source.weights, 0
        column_weights = {c.name: c.weight for c in source.schema.columns if c.weight != 1}
    if frame.empty:
        raise DataError(f"{path}: there is a header, but no rows. Check that the file is whole.")
    y = None
    if target is not None:
        position, y = frame.columns.get_loc(target), frame.pop(target)
        y = y.astype("category") if y.dtype == object else y
        if y.dtype == "category":
            options.enforce("classes", len(y.cat.categories), f"{path}, class {target!r}")
        declared.mark_columns(frame, target, position)
        declared.mark_target(y, position, frame.shape[1])
    return DataFile(path, frame, y, weights, options, header_line, column_weights)


def _open_columns(
    names: list[str], path: Path, options: ReadOptions
) -> tuple[dict[str, Column | None], str]:
    ignored = find_columns(options.ignore, names, path)
    nominal = find_columns(options.nominal, names, path)
    kept = [name for name in names if name not in ignored]
    if len(kept) < 2:
        raise DataError(
            f"{path}: a class and at least one other column are needed; found "
            f"{listing(kept) or 'none'}. Give --separator if it is an unusual one, or --sheet "
            "if the table is on another worksheet."
        )
    target = kept[-1] if options.target is None else find_column(options.target, names, path)
    if target in ignored:
        raise DataError(f"{path}: {target!r} is both the class and ignored. Choose one.")
    return {name: Column(name, "nominal") if name in nominal else None for name in kept}, target


def _model_columns(
    names: list[str], path: Path, schema: Schema
) -> tuple[dict[str, Column | None], str | None]:
    present = set(names)
    if absent := [name for name in schema.names if name not in present]:
        near = suggestion(absent[0], present - set(schema.names)) or " Add them, empty if need be."
        raise DataError(
            f"{path}: the model needs columns that are missing: {listing(absent)}.{near}"
        )
    target = schema.target.name if schema.target and schema.target.name in present else None
    return {column.name: column for column in schema.with_target if column.name in present}, target


def _as_wanted(frame: pd.DataFrame, wanted: Mapping[str, Column | None]) -> pd.DataFrame:
    frame = frame[list(wanted)].copy(deep=False)
    for name, form in wanted.items():
        if form is not None and form.kind == "nominal" and frame[name].dtype != "category":
            frame[name] = frame[name].astype("category").cat.rename_categories(frames.value_name)
    return frame


def _whole_numbers_as_labels(y: pd.Series, form: Column | None) -> pd.Series:
    if form is not None or y.dtype.kind != "f":
        return y
    known = y.dropna()
    if (known != np.floor(known)).any() or (known.abs() > 2**53).any():
        return y
    return y.astype("int64" if len(known) == len(y) else "Int64")
