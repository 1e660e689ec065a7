"""DataFrames to data sets and back. Columns and values are matched by name."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from wekapet.data import declared
from wekapet.data.dataset import Column, Dataset, Floats, Schema
from wekapet.errors import DataError, listing, suggestion, warn

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime", "datetime64", "date"}
_EPOCH = np.datetime64(0, "ms")
_MILLISECOND = np.timedelta64(1, "ms")


def value_name(value: object) -> str:
    """A value's name in Weka. 1.0 is '1', because one NaN turns a column of integers to floats."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return str(value)


def in_order(values: Any) -> pd.Index:
    """The order of values that declare none: rising, or by name where types are mixed."""
    index = pd.Index(values, tupleize_cols=False)
    try:
        return index.sort_values()
    except TypeError:
        return index[np.argsort([value_name(value) for value in index], kind="stable")]


def declared_values(series: pd.Series) -> pd.Index:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.cat.categories
    return in_order(_factorize(series)[1])


def names_of(values: Sequence[Any], where: str) -> tuple[str, ...]:
    names = tuple(value_name(value) for value in values)
    if repeated := _repeated(names):
        raise DataError(
            f"{where} has different values that are both written {listing(repeated)}. "
            "Convert it to one type."
        )
    return names


def infer_columns(frame: pd.DataFrame, text: Collection[str] = ()) -> tuple[Column, ...]:
    names = _column_names(frame)
    _require_columns(text, names)
    return tuple(
        _infer(name, series, name in text)
        for name, (_, series) in zip(names, frame.items(), strict=True)
    )


def encode(
    frame: pd.DataFrame, columns: Sequence[Column], *, by_name: bool = True
) -> tuple[tuple[Column, ...], Floats]:
    """The (rows, columns) cells, and the columns: those of text take on any new strings."""
    if by_name:
        frame = _pick(frame, [column.name for column in columns])
    cells = np.empty((len(columns), len(frame)))
    result, unseen = [], []
    for at, (column, (_, series)) in enumerate(zip(columns, frame.items(), strict=True)):
        if column.kind == "text":
            column = replace(column, values=tuple(map(value_name, declared_values(series))))
        if column.is_nominal:
            cells[at], new = positions(series, column.values)
            if new:
                unseen.append(f"{column.name!r}: {listing(new, 3)}")
        else:
            cells[at] = _dates(series, column) if column.kind == "date" else numbers(series, column)
        result.append(column)
    if unseen:
        more = f"; and {len(unseen) - 10} more columns" if len(unseen) > 10 else ""
        warn(f"Values not seen in training are treated as missing. {'; '.join(unseen[:10])}{more}.")
    return tuple(result), cells.T


def positions(series: pd.Series, names: Sequence[str]) -> tuple[Floats, list[str]]:
    """Each value's position among the names, and the values that have none."""
    codes, values = _factorize(series)
    position = {name: at for at, name in enumerate(names)}
    lookup = np.array([*(position.get(value_name(value), np.nan) for value in values), np.nan])
    unknown = np.isnan(lookup[:-1])
    if not unknown.any():
        return lookup[codes], []
    used = np.bincount(codes[codes >= 0], minlength=len(values)) > 0
    return lookup[codes], [value_name(value) for value in values[unknown & used]]


def numbers(series: pd.Series, column: Column) -> Floats:
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    if series.dtype.kind in "Mc":
        raise DataError(f"Column {column.name!r} must hold real numbers, not {series.dtype}.")
    try:
        if series.dtype.kind not in "fiub":
            series = series.astype(object).where(series.notna(), np.nan)
        values: Floats = series.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise DataError(f"Column {column.name!r} must hold numbers: {error}.") from None
    if np.isinf(values).any():
        raise DataError(
            f"Column {column.name!r} holds infinity at position {np.isinf(values).argmax()}. "
            "Replace it with a number, or with NaN for a missing value."
        )
    return values


def to_series(column: Column, cells: Floats) -> pd.Series:
    if column.is_nominal:
        codes = np.where(np.isnan(cells), -1, cells).astype(np.int32)
        if column.kind == "text":
            texts = np.array([*column.values, np.nan], dtype=object)[codes]
            return pd.Series(texts, dtype=object, name=column.name)
        return pd.Series(pd.Categorical.from_codes(codes, list(column.values)), name=column.name)
    if column.kind == "date":
        return pd.Series(cells.astype("datetime64[ms]"), name=column.name)
    return pd.Series(cells, name=column.name)


def to_frame(data: Dataset) -> pd.DataFrame:
    schema = data.schema
    columns = enumerate(schema.columns)
    series = {column.name: to_series(column, data.values[:, at]) for at, column in columns}
    frame = pd.DataFrame(series, index=pd.RangeIndex(len(data)))
    if schema.target is not None:
        declared.mark_columns(frame, schema.target.name, schema.class_position)
    return frame


def to_labels(data: Dataset) -> pd.Series:
    schema = data.schema
    labels = to_series(schema.target or Column("class", "numeric"), data.labels)
    declared.mark_target(labels, schema.class_position, len(schema.columns))
    return labels


def unlabelled(schema: Schema, frame: pd.DataFrame, *, by_name: bool = True) -> Dataset:
    columns, cells = encode(frame, schema.columns, by_name=by_name)
    labels = np.full(len(frame), np.nan)
    return Dataset(replace(schema, columns=columns), cells, labels, np.ones(len(frame)))


def with_text(data: Dataset, names: Collection[str]) -> Dataset:
    """The same table, with these columns as text."""
    _require_columns(names, data.schema.names)
    columns, cells = list(data.schema.columns), data.values.copy()
    for at, column in enumerate(columns):
        if column.name in names:
            frame = to_series(column, cells[:, at]).to_frame()
            (columns[at],), cells[:, [at]] = encode(frame, [replace(column, kind="text")])
    return replace(data, schema=replace(data.schema, columns=tuple(columns)), cells=cells)


def _require_columns(wanted: Collection[str], names: Sequence[str]) -> None:
    if unknown := [name for name in wanted if name not in names]:
        raise DataError(f"There is no column {unknown[0]!r}.{suggestion(unknown[0], names)}")


def _infer(name: str, series: pd.Series, is_text: bool) -> Column:
    if is_text:
        return Column(name, "text")
    if series.dtype.kind == "M":
        return Column(name, "date")
    if series.dtype.kind in "fiumc":
        return Column(name, "numeric")
    content = types.infer_dtype(series, skipna=True)
    if series.dtype == object and series.isna().all():
        return Column(name, "nominal")
    if content in _NUMBERS:
        return Column(name, "numeric")
    if content in _DATES:
        return Column(name, "date")
    if content.startswith("mixed"):
        warn(f"Column {name!r} mixes types, so it is nominal. Convert it if it should be numeric.")
    values = [False, True] if content == "boolean" else declared_values(series)
    return Column(name, "nominal", names_of(values, f"Column {name!r}"))


def _dates(series: pd.Series, column: Column) -> Floats:
    if series.dtype.kind != "M":
        if series.dtype.kind in "fiub" and series.notna().any():
            raise DataError(
                f"Column {column.name!r} held dates in training, and now holds numbers."
            )
        try:
            series = pd.to_datetime(series.astype(object), format="ISO8601", utc=True)
        except (TypeError, ValueError):
            raise DataError(
                f"Column {column.name!r} must hold dates. Convert it with pandas.to_datetime."
            ) from None
    if getattr(series.dtype, "tz", None) is not None:
        series = series.dt.tz_convert(None)
    milliseconds: Floats = (series.to_numpy(dtype="datetime64[ms]") - _EPOCH) / _MILLISECOND
    return milliseconds


def _factorize(series: pd.Series) -> tuple[Any, pd.Index]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.array.codes, series.array.categories
    try:
        codes, values = pd.factorize(series)
    except TypeError:
        codes, values = pd.factorize(series.map(value_name, na_action="ignore"))
    return codes, values


def _column_names(frame: pd.DataFrame) -> list[str]:
    names = [str(name) for name in frame.columns]
    if repeated := _repeated(names):
        raise DataError(f"More than one column is named {listing(repeated)}. Rename them.")
    return names


def _pick(frame: pd.DataFrame, wanted: list[str]) -> pd.DataFrame:
    names = _column_names(frame)
    if names == wanted:
        return frame
    position = {name: at for at, name in enumerate(names)}
    if missing := [name for name in wanted if name not in position]:
        near = suggestion(missing[0], set(names) - set(wanted))
        raise DataError(f"The model needs columns that are missing: {listing(missing)}.{near}")
    return frame.iloc[:, [position[name] for name in wanted]]


def _repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
