"""Reads Parquet files and folders, Feather files and Arrow streams with pyarrow."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data import frames
from wekapet.data.dataset import Column, Notation, Schema
from wekapet.data.identifiers import INDEX_NAME
from wekapet.errors import DataError, blaming
from wekapet.readers.content import copy_for_arrow
from wekapet.readers.options import ReadOptions, read_option
from wekapet.readers.typed_table import TypedTable

_PARQUET = b"PAR1\x15"
_FEATHER = b"ARROW1\0\0"
_STREAM = b"\xff\xff\xff\xff"
# A long text that is stored once may stand in every row, so the batches are small.
_ROWS_IN_BATCH = 1 << 14
# The types, by pandas' names, that pyarrow cannot tell from the name of a partition's folder.
_PARTITION_TYPES = {
    "bool": pa.bool_(),
    "date": pa.date32(),
    **dict.fromkeys(("float32", "float64"), pa.float64()),
    **dict.fromkeys(("unicode", "object"), pa.string()),
}


def is_columnar(content: bytes) -> bool:
    # A Parquet file without rows has no first page; a CSV file may have a column named PAR1.
    is_empty_parquet = content[:4] == content[-4:] == b"PAR1"
    return content.startswith((_PARQUET, _FEATHER, _STREAM)) or is_empty_parquet


def read_columnar(content: bytes, path: Path, options: ReadOptions) -> TypedTable:
    read, kind = _parquet, "the Parquet file"
    if content.startswith(_FEATHER):
        read, kind = _feather, "the Feather file"
    elif content.startswith(_STREAM):
        read, kind = _stream, "the Arrow stream"
    return _typed_table(partial(read, copy_for_arrow(content), path, options), path, kind)


def read_parquet_folder(path: Path, options: ReadOptions, is_for_model: bool) -> TypedTable:
    """Reads a folder's Parquet files as one table. A subfolder such as year=2024 gives a column."""
    read = partial(_folder, path, options, is_for_model)
    return _typed_table(read, path, "one of its Parquet files")


def _typed_table(read: Callable[[], pa.Table], path: Path, kind: str) -> TypedTable:
    try:
        table = read()
        table.validate(full=True)
        # pandas stores its index as last columns, where one would be taken for the class.
        index = (table.schema.pandas_metadata or {}).get("index_columns", ())
        frame = _with_categoricals(table).to_pandas()
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(
            f"{path}: {kind} is damaged or cut short ({error}). Copy it again, or save it again."
        ) from None
    with blaming(path):
        data = frames.unlabelled(Schema(_columns(frame, table.schema)), frame, by_name=False)
    saved_indexes = filter(INDEX_NAME.fullmatch, table.column_names)
    set_aside = frozenset(name for name in (*index, *saved_indexes) if isinstance(name, str))
    integers = {f.name: table[f.name] for f in table.schema if pa.types.is_integer(f.type)}
    return TypedTable(data, False, is_wekas=False, set_aside=set_aside, integers=integers)


def _pandas_types(schema: pa.Schema) -> dict[str, str]:
    """The columns of the DataFrame that was saved, in its order, with pandas' names for types."""
    columns = (schema.pandas_metadata or {}).get("columns", ())
    return {column.get("field_name"): column.get("pandas_type") for column in columns}


def _with_categoricals(table: pa.Table) -> pa.Table:
    """Parquet keeps a categorical as a dictionary only if it holds text. pandas notes the rest."""
    noted = _pandas_types(table.schema)
    for at, field in enumerate(table.schema):
        if noted.get(field.name) == "categorical" and not pa.types.is_dictionary(field.type):
            cells = table[at].combine_chunks()
            labels = cells.unique().drop_null().sort()
            codes = pc.index_in(cells, labels)
            table = table.set_column(at, field.name, pa.DictionaryArray.from_arrays(codes, labels))
    return table.replace_schema_metadata()


def _columns(frame: pd.DataFrame, schema: pa.Schema) -> tuple[Column, ...]:
    nested = {field.name for field in schema if pa.types.is_nested(field.type)}
    return tuple(
        replace(column, notation=Notation(is_nested=True))
        if column.name in nested
        else frames.with_order_noted(column, series)
        for column, series in frames.typed_series(frame, text=nested)
    )


def _parquet(content: pa.Buffer, path: Path, options: ReadOptions) -> pa.Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    options.enforce("decompressed", sum(group.total_byte_size for group in groups), path)
    _enforce_shape(file.metadata.num_rows, file.schema_arrow, path, options)
    return _gathered(file.iter_batches(_ROWS_IN_BATCH), file.schema_arrow, path, options)


def _feather(content: pa.Buffer, path: Path, options: ReadOptions) -> pa.Table:
    import pyarrow.dataset

    file = pa.ipc.open_file(content)
    rows = pyarrow.dataset.IpcFileFormat().make_fragment(content).count_rows()
    _enforce_shape(rows, file.schema, path, options)
    return _gathered(
        map(file.get_batch, range(file.num_record_batches)), file.schema, path, options
    )


def _stream(content: pa.Buffer, path: Path, options: ReadOptions) -> pa.Table:
    stream = pa.ipc.open_stream(content)
    return _gathered(stream, stream.schema, path, options)


def _folder(path: Path, options: ReadOptions, is_for_model: bool) -> pa.Table:
    import pyarrow.dataset

    files = _parts(path, options)
    opened = partial(pyarrow.dataset.dataset, files, partition_base_dir=path.as_posix())
    parts = list(opened().get_fragments())
    try:
        stored = pa.unify_schemas(
            [part.physical_schema for part in parts], promote_options="permissive"
        )
    except pa.ArrowException as error:
        raise DataError(
            f"{path}: its files are not parts of one table ({error}). Name one of the files."
        ) from None
    if len({frozenset(part.physical_schema.names) for part in parts}) > 1:
        raise DataError(f"{path}: its files have different columns. Name one of the files.")
    # polars keeps the subfolders' columns in the files too, and there they have their true types.
    subfolders = {name for file in files for name in Path(file).relative_to(path).parent.parts}
    are_stored = all(name.partition("=")[0] in stored.names for name in subfolders)
    noted = _pandas_types(stored)
    keys = [
        field.with_type(_PARTITION_TYPES.get(noted.get(field.name, ""), field.type))
        for field in (stored if are_stored else opened(partitioning="hive").schema)
        if field.name not in stored.names
    ]
    fields = [*stored, *keys]
    if all(field.name in noted for field in fields):
        place = {name: at for at, name in enumerate(noted)}
        fields.sort(key=lambda field: place[field.name])
    elif keys and options.target is None and not is_for_model:
        raise DataError(
            f"{path}: the last column, {keys[-1].name!r}, names the subfolders, and may not be "
            f"the class. Say which column is with {read_option('target')}."
        )
    schema = pa.schema(fields, stored.metadata)
    groups = [group for part in parts for group in part.row_groups]
    options.enforce("decompressed", sum(group.total_byte_size for group in groups), path)
    _enforce_shape(sum(group.num_rows for group in groups), schema, path, options)
    partitioning = pyarrow.dataset.partitioning(pa.schema(keys), flavor="hive")
    table = opened(schema=schema, partitioning=partitioning)
    return _gathered(table.to_batches(batch_size=_ROWS_IN_BATCH), schema, path, options)


def _parts(folder: Path, options: ReadOptions) -> list[str]:
    """The folder's files in the order of their names, with part-10 after part-9."""
    # Spark and pyarrow keep their notes, such as _SUCCESS, under names that start with _ or a dot.
    files = [
        file
        for file in folder.rglob("*")
        if file.is_file() and not any(name[0] in "_." for name in file.relative_to(folder).parts)
    ]
    remedy = "Name a data file, or a folder that holds only Parquet files."
    if not files:
        raise DataError(f"{folder}: this folder has no files. {remedy}")
    for file in files:
        with file.open("rb") as opened:
            if opened.read(4) != b"PAR1":
                raise DataError(f"{folder}: this is a folder, and {file} is not Parquet. {remedy}")
    options.enforce("size", sum(file.stat().st_size for file in files), folder)
    names = (file.as_posix() for file in files)
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name))


def _enforce_shape(rows: int, schema: pa.Schema, path: Path, options: ReadOptions) -> None:
    options.enforce("columns", len(schema), path)
    options.enforce("cells", rows * len(schema), path)


def _gathered(batches: Any, schema: pa.Schema, path: Path, options: ReadOptions) -> pa.Table:
    kept, size, rows = [], 0, 0
    for batch in batches:
        size, rows = size + batch.nbytes, rows + batch.num_rows
        _enforce_shape(rows, schema, path, options)
        options.enforce("decompressed", size, path)
        kept.append(batch)
    return pa.Table.from_batches(kept, schema)
