"""Reads Parquet and Feather files with pyarrow."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from wekapet.data import frames
from wekapet.data.dataset import Column, Notation, Schema
from wekapet.errors import DataError, blaming
from wekapet.readers.options import ReadOptions
from wekapet.readers.typed_table import TypedTable

_PARQUET = b"PAR1\x15"
_FEATHER = b"ARROW1\0\0"


def is_columnar(content: bytes) -> bool:
    # A Parquet file without rows has no first page; a CSV file may have a column named PAR1.
    return content.startswith((_PARQUET, _FEATHER)) or content[:4] == content[-4:] == b"PAR1"


def read_columnar(content: bytes, path: Path, options: ReadOptions) -> TypedTable:
    is_feather = content.startswith(_FEATHER)
    try:
        table = (_feather if is_feather else _parquet)(pa.py_buffer(content), path, options)
        table.validate(full=True)
        # pandas stores its index as last columns, where one would be taken for the class.
        index = (table.schema.pandas_metadata or {}).get("index_columns", ())
        frame = table.replace_schema_metadata().to_pandas()
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(
            f"{path}: the {'Feather' if is_feather else 'Parquet'} file is damaged or cut short "
            f"({error}). Copy it again, or save it again."
        ) from None
    with blaming(path):
        data = frames.unlabelled(Schema(_columns(frame, table.schema)), frame, by_name=False)
    set_aside = frozenset(name for name in index if isinstance(name, str))
    integers = {f.name: table[f.name] for f in table.schema if pa.types.is_integer(f.type)}
    return TypedTable(data, declares_numbers=False, set_aside=set_aside, integers=integers)


def _columns(frame: pd.DataFrame, schema: pa.Schema) -> tuple[Column, ...]:
    nested = {field.name for field in schema if pa.types.is_nested(field.type)}
    return tuple(
        replace(column, notation=Notation(is_nested=True)) if column.name in nested else column
        for column, _ in frames.typed_series(frame, text=nested)
    )


def _parquet(content: pa.Buffer, path: Path, options: ReadOptions) -> pa.Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    options.enforce("decompressed", sum(group.total_byte_size for group in groups), path)
    _enforce_shape(file.metadata.num_rows, file.schema_arrow, path, options)
    # A long text that is stored once may stand in every row, so the batches are small.
    return _gathered(file.iter_batches(1 << 14), file.schema_arrow, path, options)


def _feather(content: pa.Buffer, path: Path, options: ReadOptions) -> pa.Table:
    import pyarrow.dataset

    file = pa.ipc.open_file(content)
    rows = pyarrow.dataset.IpcFileFormat().make_fragment(content).count_rows()
    _enforce_shape(rows, file.schema, path, options)
    return _gathered(
        map(file.get_batch, range(file.num_record_batches)), file.schema, path, options
    )


def _enforce_shape(rows: int, schema: pa.Schema, path: Path, options: ReadOptions) -> None:
    options.enforce("columns", len(schema), path)
    options.enforce("cells", rows * len(schema), path)


def _gathered(batches: Any, schema: pa.Schema, path: Path, options: ReadOptions) -> pa.Table:
    kept, size = [], 0
    for batch in batches:
        size += batch.nbytes
        options.enforce("decompressed", size, path)
        kept.append(batch)
    return pa.Table.from_batches(kept, schema)
