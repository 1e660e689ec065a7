"""Converts DataFrames to data sets and back. Columns and values are matched by name."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api import types
from scipy import sparse

from wekapet.data import declared, label_order, time_zones
from wekapet.data.cell_text import missing_values
from wekapet.data.dataset import (
    FRACTION,
    Bools,
    Column,
    Dataset,
    Floats,
    Notation,
    Schema,
)
from wekapet.data.spellings import as_declared, as_inputs, labels_by_loose_form, loose_form
from wekapet.data.withheld import is_withheld
from wekapet.errors import DataError, listing, suggestion, warn
from wekapet.option_names import option

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime", "datetime64", "date"}
_FLOATS = (float, np.floating)
_EPOCH = np.datetime64(0, "ms")
_MILLISECOND = np.timedelta64(1, "ms")


def value_name(value: object) -> str:
    """A value's name in Weka. 1.0 is '1', because one NaN turns a column of integers to floats."""
    if isinstance(value, _FLOATS) and value.is_integer():
        return str(int(value))
    return str(value)


def in_order(values: Any) -> pd.Index:
    """Sorts values whose order nothing declares: by value, or by name where types are mixed."""
    index = pd.Index(values, tupleize_cols=False)
    try:
        return index.sort_values()
    except TypeError:
        return index[np.argsort([value_name(value) for value in index], kind="stable")]


def declared_values(series: pd.Series) -> pd.Index:
    series = _dictionary_as_categorical(series)
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.dtype.categories
    return in_order(_factorize(series)[1])


def with_order_noted(column: Column, series: pd.Series) -> Column:
    """Notes the order in which the series first has its labels, unless it declares an order."""
    is_declared = isinstance(_dictionary_as_categorical(series).dtype, pd.CategoricalDtype)
    if is_declared or not label_order.is_countable(column):
        return column
    return label_order.with_first_seen(column, positions(series, column.values)[0])


def as_doubles(values: NDArray[Any]) -> Floats:
    """A float32 stands for its shortest decimal, as in a CSV file: 0.7, and not 0.699999988."""
    if values.dtype != np.float32:
        return values.astype(np.float64, copy=False)
    return np.array(pa.array(values).cast(pa.large_string()).cast(pa.float64()))


def _is_single(dtype: object) -> bool:
    return str(dtype) in ("float32", "Float32", "float[pyarrow]")


def _listed(values: pd.Index) -> list[Any]:
    return list(
        (as_doubles(values.to_numpy("f4")) if _is_single(values.dtype) else values).tolist()
    )


def names_of(values: Sequence[Any], where: str) -> tuple[str, ...]:
    # Listing an index of strings is several times as quick as iterating over it.
    names = tuple(map(value_name, _listed(values) if isinstance(values, pd.Index) else values))
    if repeated := _repeated(names):
        raise DataError(
            f"{where} has different values that are both written {listing(repeated)}. "
            "Convert it to one type."
        )
    return names


def typed_series(frame: pd.DataFrame, text: Collection[str] = ()) -> list[tuple[Column, pd.Series]]:
    names = _column_names(frame)
    _require_columns(text, names)
    return [
        (_infer(name, series, name in text), series)
        for name, (_, series) in zip(names, frame.items(), strict=True)
    ]


def encode(
    frame: pd.DataFrame, columns: Sequence[Column], *, by_name: bool = True
) -> tuple[tuple[Column, ...], Floats]:
    """Encodes a frame as these columns' cells. Text columns come back with the frame's strings."""
    if by_name:
        frame = _pick(frame, [column.name for column in columns])
    series = [cells for _, cells in frame.items()]
    for at in (at for at, column in enumerate(columns) if column.written.time_zone):
        (given,) = declared.with_notations(frame, [Column(str(frame.columns[at]), "date")])
        if given.written.time_zone and types.is_datetime64_dtype(series[at]):
            series[at] = series[at].dt.tz_localize("UTC")
    return encode_series(list(zip(columns, series, strict=True)), len(frame))


def without_held_gaps(column: Column, cells: Floats) -> Column:
    """A value that was named as missing, and that training holds after all, is a value.

    So it is with the 0 of ``fillna(0)``, in a table that was read with 0 as missing.
    """

    def is_held(word: str) -> bool:
        alone = column.with_notation(missing=(word,))
        return word in column.values or bool(np.isin(cells, missing_values(alone)).any())

    kept = tuple(word for word in column.written.missing if not is_held(word))
    return column if kept == column.written.missing else column.with_notation(missing=kept)


def encode_series(
    given: Sequence[tuple[Column, pd.Series]], rows: int, *, are_own: bool = False
) -> tuple[tuple[Column, ...], Floats]:
    """Encodes each series as its column. ``are_own`` says that the columns came from the series."""
    cells = np.empty((len(given), rows))
    result, unseen = [], []
    for at, (column, series) in enumerate(given):
        if column.kind == "text":
            column = replace(column, values=tuple(map(value_name, declared_values(series))))
        if are_own and isinstance(array := series.array, pd.Categorical):
            cells[at] = array.codes
            cells[at, array.codes < 0] = np.nan
        elif is_withheld(column):
            cells[at] = np.where(series.isna(), np.nan, 0)
        elif column.is_nominal:
            cells[at], new = positions(series, column.values, column.written.spelling, as_inputs)
            if new := [text for text in new if text not in column.written.missing]:
                _refuse_near_misses(new, column.name, column.values, column.written.spelling)
                unseen.append(f"{column.name!r}: {listing(new, 3)}")
        else:
            if column.written.missing and series.dtype.kind in "OU":
                series = series.mask(series.isin(column.written.missing))
            zone = "" if are_own else column.written.time_zone
            is_date = column.kind == "date"
            cells[at] = _dates(series, column, zone) if is_date else numbers(series, column)
            if column.written.missing:
                cells[at, np.isin(cells[at], missing_values(column))] = np.nan
        result.append(column)
    if unseen:
        more = f"; and {len(unseen) - 10} more columns" if len(unseen) > 10 else ""
        warn(f"Values not seen in training are treated as missing. {'; '.join(unseen[:10])}{more}.")
    return tuple(result), cells.T


def _refuse_near_misses(unseen: list[str], name: str, labels: Sequence[str], spelling: str) -> None:
    known = labels_by_loose_form(labels, spelling)
    for text in unseen:
        if label := known.get(loose_form(text)):
            raise DataError(
                f"{text!r} in {name!r} could be the model's label {label!r}, or one that it "
                f"never saw. Give {option('unify', [name], of='read_data')} if they are "
                f"one, and otherwise {option('missing', [text], of='read_data')}; or correct it."
            )


def positions(
    series: pd.Series,
    names: Sequence[str],
    spelling: str = "",
    respell: Callable[[list[str], Sequence[str], str], list[str]] = as_declared,
) -> tuple[Floats, list[str]]:
    """Each value's position among the names, and the values that have none."""
    codes, values = _factorize(series)
    position = {name: at for at, name in enumerate(names)}
    written = respell(list(map(value_name, _listed(values))), names, spelling)
    lookup = np.array([*(position.get(name, np.nan) for name in written), np.nan])
    unknown = np.isnan(lookup[:-1])
    if not unknown.any():
        return lookup[codes], []
    used = np.bincount(codes[codes >= 0], minlength=len(values)) > 0
    return lookup[codes], [value_name(value) for value in values[unknown & used]]


def class_positions(y: pd.Series, classes: Sequence[str], spelling: str = "") -> Floats:
    """Each label's position among the classes: NaN if it is missing or, with a warning, unknown."""
    labels, unseen = positions(y, classes, spelling)
    if unseen:
        _refuse_near_misses(unseen, str(y.name or "class"), classes, spelling)
        warn(
            f"The class has values that were not seen in training: {listing(unseen)}. The model "
            f"knows {listing(classes, 10)}, so it cannot get those rows right."
        )
    return labels


def encode_target(y: pd.Series, target: Column) -> Floats:
    if target.is_nominal:
        return class_positions(y, target.values, target.written.spelling)
    return numbers(y, target)


def numbers(series: pd.Series, column: Column) -> Floats:
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    if series.dtype.kind in "Mc":
        raise DataError(f"Column {column.name!r} must hold real numbers, not {series.dtype}.")
    try:
        if series.dtype.kind not in "fiub":
            series = series.astype(object).where(series.notna(), np.nan)
        values = as_doubles(
            series.to_numpy("f4" if _is_single(series.dtype) else "f8", na_value=np.nan)
        )
    except (TypeError, ValueError) as error:
        raise DataError(f"Column {column.name!r} must hold numbers: {error}.") from None
    if np.isinf(values).any():
        raise DataError(
            f"Column {column.name!r} holds infinity at position {np.isinf(values).argmax()}. "
            "Replace it with a number, or with NaN for a missing value."
        )
    return values


def to_series(column: Column, cells: Floats, *, copy: bool = True) -> pd.Series:
    if column.is_nominal:
        codes = np.fmax(cells, -1).astype(np.min_scalar_type(-len(column.values) - 1))
        if column.kind == "text":
            texts = np.array([*column.values, np.nan], dtype=object)[codes]
            return pd.Series(texts, dtype=object, name=column.name)
        return pd.Series(pd.Categorical.from_codes(codes, list(column.values)), name=column.name)
    if column.kind == "date":
        return pd.Series(cells.astype("datetime64[ms]"), name=column.name)
    return pd.Series(cells, name=column.name, copy=copy)


def to_frame(data: Dataset, *, copy: bool = True) -> pd.DataFrame:
    """Every column but the class. Without ``copy``, numbers may share the data set's memory."""
    schema = data.schema
    columns = data.columns_at(range(len(schema.columns)))
    series = {column.name: to_series(column, cells, copy=False) for column, cells in columns}
    frame = pd.DataFrame(series, index=pd.RangeIndex(len(data)), copy=copy)
    declared.mark_notations(frame, schema.with_target)
    declared.mark_text(frame, schema.columns)
    if data.is_sparse:
        declared.mark_sparse(frame)
    if schema.target is not None:
        declared.mark_columns(frame, schema.target.name, schema.class_position)
    return frame


def to_labels(data: Dataset) -> pd.Series:
    schema = data.schema
    target = schema.target or Column("class", "numeric")
    labels = to_series(target, data.labels)
    declared.mark_first_seen(labels, target)
    declared.mark_target(labels, schema.class_position, len(schema.columns))
    return labels


def unlabelled(schema: Schema, frame: pd.DataFrame, *, by_name: bool = True) -> Dataset:
    if frame.attrs:
        _require_trained_units(schema.columns, frame)
    columns, cells = encode(frame, schema.columns, by_name=by_name)
    labels = np.full(len(frame), np.nan)
    cells = stored_as_read(cells, frame)
    return Dataset(replace(schema, columns=columns), cells, labels, np.ones(len(frame)))


def _require_trained_units(columns: Sequence[Column], frame: pd.DataFrame) -> None:
    """A frame that read_data made without the model may have percentages on another scale."""
    for trained, given in zip(columns, declared.with_notations(frame, columns), strict=True):
        units = {trained.written.unit, given.written.unit}
        if trained.notation and len(units) > 1 and units & {"%", FRACTION}:
            raise DataError(
                f"Column {trained.name!r} was not written in the unit of training, and one of the "
                "two is percentages. Read the file with read_data(model=...)."
            )


def stored_as_read(cells: Floats, frame: pd.DataFrame) -> Any:
    """The frame's cells, which are sparse again if its file's rows were."""
    return sparse.csr_array(cells) if declared.was_sparse(frame) else cells


def with_text(data: Dataset, names: Collection[str]) -> Dataset:
    """The same table, with these columns as text."""
    _require_columns(names, data.schema.names)
    columns = enumerate(data.schema.columns)
    return _recoded(data, {at: replace(c, kind="text") for at, c in columns if c.name in names})


def in_schema(data: Dataset, schema: Schema) -> Dataset:
    """The same rows with a model's types and labels. The columns must be in the model's order."""
    pairs = enumerate(zip(data.schema.columns, schema.columns, strict=True))
    forms = {
        at: form
        for at, (column, form) in pairs
        if (column.kind, column.values) != (form.kind, form.values)
        or (form.written.time_zone and not column.written.time_zone)
    }
    recoded = _recoded(data, forms)
    columns = tuple(
        recoded.schema.columns[at] if at in forms else form
        for at, form in enumerate(schema.columns)
    )
    labels = np.full(len(data), np.nan)
    if data.schema.target is not None and (target := schema.target) is not None:
        labels = encode_target(to_labels(data), target)
    return replace(recoded, schema=replace(schema, columns=columns), labels=labels)


def _recoded(data: Dataset, forms: Mapping[int, Column]) -> Dataset:
    series = [to_series(column, cells, copy=False) for column, cells in data.columns_at([*forms])]
    frame = pd.DataFrame(dict(enumerate(series)), copy=False)
    columns, cells = encode(frame, list(forms.values()), by_name=False)
    return data.with_columns(dict(zip(forms, zip(columns, cells.T, strict=True), strict=True)))


def _require_columns(wanted: Collection[str], names: Sequence[str]) -> None:
    if unknown := [name for name in wanted if name not in names]:
        raise DataError(f"There is no column {unknown[0]!r}.{suggestion(unknown[0], names)}")


def _infer(name: str, series: pd.Series, is_text: bool) -> Column:
    if is_text:
        return Column(name, "text")
    series = _dictionary_as_categorical(series)
    if isinstance(dtype := series.dtype, pd.CategoricalDtype):
        return Column(name, "nominal", names_of(dtype.categories, f"Column {name!r}"))
    if series.dtype.kind == "M":
        return Column(name, "date", notation=Notation(time_zone="UTC") if series.dt.tz else None)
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
        values = series.dropna().tolist()
        if any(map(types.is_number, values)) and any(isinstance(one, str) for one in values):
            raise DataError(
                f"Column {name!r} mixes numbers and text. Convert it with pandas.to_numeric or, "
                "if they are labels, make it a categorical."
            )
        warn(f"Column {name!r} mixes types, so each value is a label, named as str() writes it.")
    values = [False, True] if content == "boolean" else declared_values(series)
    return Column(name, "nominal", names_of(values, f"Column {name!r}"))


def _dates(series: pd.Series, column: Column, zone: str) -> Floats:
    is_local: Bools | bool = series.dtype.kind == "M" and series.dt.tz is None
    if series.dtype.kind != "M":
        is_local = bool(zone) and ~time_zones.name_a_zone(pa.array(map(str, series), pa.string()))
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
    return time_zones.localised(milliseconds, is_local, zone, column.name)


def _dictionary_as_categorical(series: pd.Series) -> pd.Series:
    if not hasattr(getattr(series.dtype, "pyarrow_dtype", None), "index_type"):
        return series
    return series.array.__arrow_array__().to_pandas().set_axis(series.index).rename(series.name)


def _factorize(series: pd.Series) -> tuple[Any, pd.Index]:
    series = _dictionary_as_categorical(series)
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.array.codes, series.array.categories
    try:
        codes, values = pd.factorize(series)
    except TypeError:  # Lists and dicts cannot be hashed.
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
