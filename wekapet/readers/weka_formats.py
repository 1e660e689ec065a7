"""Reads XRFF, Weka's JSON, C4.5 and LibSVM files with Weka's own loaders, within our limits."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wekapet.data.dataset import Dataset, Notation, Schema
from wekapet.errors import DataError
from wekapet.jvm import loaders
from wekapet.jvm.failures import BadFileError
from wekapet.jvm.loaders import LoadedTable
from wekapet.readers import c45_syntax, content
from wekapet.readers.labels import relabelled
from wekapet.readers.options import ReadOptions
from wekapet.readers.typed_table import TypedTable

_JAVA_ARRAY_BYTES = 2**31 - 1024
_XML_START = re.compile(rb"\s*<(\?xml|!DOCTYPE|!--|dataset\b)")
_JSON_START = re.compile(rb'\s*\{\s*"(header|data)"\s*:')
_LIBSVM_START = re.compile(
    rb"(?:\s|#[^\r\n]*+|[-+.\d]++[ \t]*+[\r\n])*+[-+.\deE]++[ \t]++\d++:[-+.\d]"
)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "u001E": "\x1e"}
_LIBSVM_INDEX = re.compile(rb"[ \t]\+?(\d{1,18}):")


def read_weka_format(
    text: bytes, path: Path, options: ReadOptions, model_columns: Sequence[str]
) -> TypedTable | None:
    """Reads the file if its name or its start shows one of these formats."""
    suffix = content.suffix_of(path)
    if suffix == ".xrff" or (_XML_START.match(text) and b"<attributes" in text):
        return _read_xrff(text, path, options)
    if _JSON_START.match(text) and b'"relation"' in text and b'"attributes"' in text:
        return _read_json(text, path, options)
    if suffix == ".libsvm" or _is_libsvm(text):
        return _read_libsvm(text, path, options, model_columns)
    if suffix in (".names", ".c45-names"):
        if not c45_syntax.declares_columns(text):
            raise DataError(
                f"{path}: this is not a C4.5 names file, which has the classes on its first line "
                "and then a line such as 'age: continuous.' for each column. If it only describes "
                "a table, name the file that has the rows."
            )
        rows = _beside(path, ".data")
        return _read_c45(text, content.read_utf8(rows, options), rows, options)
    # The UCI repository has CSV files named .data, beside .names files that are only prose.
    is_rows = suffix in (".data", ".test") and options.header_row is None
    if is_rows and _beside(path, ".names").is_file():
        names = content.read_bytes(_beside(path, ".names"), options)
        if c45_syntax.declares_columns(names):
            names = content.to_utf8(names, _beside(path, ".names"), options)
            return _read_c45(names, text, path, options)
    return None


def require_java_room(text: bytes, path: Path) -> None:
    if len(text) > _JAVA_ARRAY_BYTES:
        raise DataError(f"{path}: Weka's parser is given 2 GB at most. Save the table as CSV.")


@contextlib.contextmanager
def loading(text: bytes, path: Path, remedy: str) -> Iterator[None]:
    """Within this block, a fault that a loader finds becomes a DataError that names the file."""
    require_java_room(text, path)
    try:
        yield
    except BadFileError as error:
        has_place = str(error).startswith(("line ", "data row ", "the header", "its .names"))
        reason = " ".join(str(error).split())[:300].rstrip(".")
        raise DataError(f"{path}{',' if has_place else ':'} {reason}. {remedy}") from None


def checked_table(loaded: LoadedTable, path: Path, options: ReadOptions) -> TypedTable:
    """Checks what one of Weka's loaders has read, ARFF's included."""
    data = loaded.data
    options.enforce("columns", len(data.schema.columns), path)
    # The size of a sparse table is the number of values that its rows list.
    options.enforce("cells", int(data.cells.size), path)
    _check_values(data, path)
    columns = tuple(
        replace(column, notation=Notation(is_nested=True)) if at in loaded.relational else column
        for at, column in enumerate(data.schema.columns)
    )
    return TypedTable(
        replace(data, schema=Schema(columns), most_dense_cells=options.limit("cells")),
        declares_numbers=True,
        relation=loaded.relation,
        outputs=(columns[loaded.class_index].name,) if loaded.class_index >= 0 else (),
        marked_by="the header",
    )


def _check_values(data: Dataset, path: Path) -> None:
    if np.isinf(data.cells.data if data.is_sparse else data.cells).any():
        rows, positions = (abs(data.cells) == np.inf).nonzero()
        raise DataError(
            f"{path}, data row {rows[0] + 1}: {data.schema.names[positions[0]]!r} is infinite. "
            "Write a number, or ? for a missing value."
        )
    for row in np.flatnonzero(~(np.isfinite(data.weights) & (data.weights >= 0))):
        raise DataError(f"{path}, data row {row + 1}: the weight must be a number, zero or more.")


def _read_xrff(text: bytes, path: Path, options: ReadOptions) -> TypedTable:
    options.enforce("columns", text.count(b"<attribute "), path)
    options.enforce("cells", text.count(b"<value"), path)
    with loading(text, path, "Correct the file, or save it again from Weka."):
        return checked_table(loaders.load_xrff(text), path, options)


def _read_json(text: bytes, path: Path, options: ReadOptions) -> TypedTable:
    options.enforce("columns", sum(1 for _ in re.finditer(rb'"type"\s*:', text)), path)
    with loading(text, path, "Correct the file, or save it again from Weka."):
        table = checked_table(loaders.load_json(text), path, options)
    # Weka's saver quotes strings as ARFF does, and its loader leaves the quotes on.
    texts = [at for at, column in enumerate(table.data.schema.columns) if column.is_free_text]
    unquoted = {
        at: relabelled(column, cells, list(map(_unquoted, column.values)))
        for at, (column, cells) in zip(texts, table.data.columns_at(texts), strict=True)
    }
    return replace(table, data=table.data.with_columns(unquoted))


def _unquoted(text: str) -> str:
    if not re.fullmatch(r"'(\\.|[^'\\])*'", text):
        return text
    return re.sub(r"\\(u001E|.)", lambda found: _ESCAPED.get(found[1], found[1]), text[1:-1])


def _is_libsvm(text: bytes) -> bool:
    # A row of CSV may start with a date and a time, as in "2024-03-05 12:30,".
    found = _LIBSVM_START.match(text)
    rest_of_line = found and re.match(rb"[^\r\n#]*", text[found.end() : found.end() + 1000])
    return bool(rest_of_line and re.fullmatch(rb"[-+.:\deE \t]*", rest_of_line[0]))


def _read_libsvm(
    text: bytes, path: Path, options: ReadOptions, model_columns: Sequence[str]
) -> TypedTable:
    text = re.sub(rb"#[^\r\n]*", b"", text)
    options.enforce("cells", text.count(b":"), path)
    indices = {int(found[1]) for found in _LIBSVM_INDEX.finditer(text)}
    if 0 in indices:
        raise DataError(
            f"{path}: a column has the number 0, and LibSVM numbers them from 1. If scikit-learn "
            "wrote the file, write it again with zero_based=False."
        )
    # The file has no header, so it does not show last columns in which all its rows have zero.
    indices |= {int(name[4:]) for name in model_columns if re.fullmatch(r"att_\d{1,9}", name)}
    width = max(indices, default=0)
    options.enforce("columns", width + 1, path)
    with loading(text, path, "A line of LibSVM is the class and then INDEX:VALUE pairs."):
        table = checked_table(loaders.load_libsvm(text, width), path, options)
    return replace(table, declares_numbers=False)


def _beside(path: Path, suffix: str) -> Path:
    """The other file of a C4.5 pair, whose ending has the same letter case and may have .gz."""
    plain = content.without_gz(path)
    other = plain.with_suffix(suffix.upper() if plain.suffix.isupper() else suffix)
    packed = other.with_name(other.name + ".gz")
    return packed if packed.is_file() and not other.is_file() else other


def _read_c45(names: bytes, rows: bytes, path: Path, options: ReadOptions) -> TypedTable:
    names, rows = c45_syntax.names_for_weka(names), c45_syntax.rows_for_weka(rows)
    options.enforce("columns", names.count(b":"), path)
    options.enforce("cells", rows.count(b","), path)
    c45_syntax.require_equal_rows(rows, path)
    with loading(rows, path, "Check the rows against the .names file."):
        return checked_table(loaders.load_c45(names, rows), path, options)
