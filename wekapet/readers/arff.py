"""Reads ARFF with Weka's own parser, and writes it with every number at full precision."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wekapet.data.dataset import Column, Dataset
from wekapet.errors import DataError
from wekapet.jvm.loaders import ArffSyntaxError, load_arff
from wekapet.readers import arff_errors
from wekapet.readers.options import ReadOptions, find_column
from wekapet.readers.typed_table import TypedTable
from wekapet.readers.weka_formats import checked_table, require_java_room

_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\b", re.IGNORECASE)
_KEEL_ROLES = re.compile(rb"(?i)(?<=[\r\n])[ \t]*@(input|output)s?[ \t]+([^\r\n]*)")
_MEKA_OPTION = re.compile(r"[^:]*:(?:.*\s)?-C\s+(-?[1-9]\d{0,8})(?![\d.])")
_PLAIN_WORD = re.compile(r"[\w.+-]+", re.ASCII)
_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\000"}
)


def looks_like_arff(content: bytes) -> bool:
    return _START.match(content) is not None


def read_arff(content: bytes, path: Path, options: ReadOptions) -> TypedTable:
    require_java_room(content, path)
    data_marker = re.search(rb"(?i)[\r\n][ \t]*@data\b", content)
    header = content[: data_marker.start()] if data_marker else content
    options.enforce("columns", len(re.findall(rb"(?i)[\r\n][ \t]*@attribute", header)), path)
    keel = {found[1].lower(): found[2].decode() for found in _KEEL_ROLES.finditer(header)}
    if keel:
        content = _keel_as_arff(header, content[len(header) :])
    try:
        loaded, line_too_long = load_arff(content, options.limit("cells"))
    except ArffSyntaxError as error:
        raise DataError(arff_errors.explain(path, content, error)) from None
    table = checked_table(loaded, path, options)
    if line_too_long:
        where = f"{path}, line {line_too_long}"
        phrase = arff_errors.unquoted_phrase(content, line_too_long)
        if phrase is not None and phrase.encode() in header:
            raise DataError(arff_errors.needs_quotes(where, phrase))
        raise DataError(
            f"{where}: there are more values than attributes. Remove the extra one, write decimals "
            "with a point, and put quotes round a value that has a comma."
        )
    return _with_keel_roles(table, keel, path) if keel else _with_meka_labels(table)


def _keel_as_arff(header: bytes, rows: bytes) -> bytes:
    """Rewrites a file of the KEEL suite as plain ARFF, in which every line keeps its number."""
    header = re.sub(rb"(?i)\b(real|integer)\[", rb"\1 [", _KEEL_ROLES.sub(b"", header))
    return header + rows.replace(b"<null>", b"?")


def _with_keel_roles(table: TypedTable, roles: dict[bytes, str], path: Path) -> TypedTable:
    named = {
        role: [find_column(name.strip(" \t'\""), table.names, path) for name in names.split(",")]
        for role, names in roles.items()
    }
    outputs = tuple(named.get(b"output", ()))
    unused = set(table.names) - {*named.get(b"input", table.names), *(outputs or table.names[-1:])}
    return replace(table, outputs=outputs, marked_by="@outputs", set_aside=frozenset(unused))


def _with_meka_labels(table: TypedTable) -> TypedTable:
    """In MEKA, the relation 'name: -C 3' marks the first three columns as labels (-3, the last)."""
    if not (found := _MEKA_OPTION.match(table.relation)):
        return table
    count, columns = int(found[1]), table.data.schema.columns
    labels = columns[:count] if count > 0 else columns[count:]
    if abs(count) >= len(columns) or any(column.kind != "nominal" for column in labels):
        return table
    marked_by = f"-C {count} in the relation's name"
    return replace(table, outputs=tuple(column.name for column in labels), marked_by=marked_by)


def arff_text(data: Dataset, relation: str) -> str:
    """Writes ARFF with the class last. Unlike Weka's writer, it does not round to six decimals."""
    columns = data.with_class_last().schema.with_target
    cells = [*data.values.T, data.labels][: len(columns)]
    rows = [",".join(row) for row in zip(*map(_cells, columns, cells), strict=True)]
    for row in np.flatnonzero(data.weights != 1):
        rows[row] += f",{{{float(data.weights[row])!r}}}"
    header = [f"@attribute {_quoted(column.name)} {_type(column)}" for column in columns]
    return "\n".join([f"@relation {_quoted(relation)}", "", *header, "", "@data", *rows, ""])


def _quoted(text: str) -> str:
    return text if _PLAIN_WORD.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def _type(column: Column) -> str:
    declared = {
        "nominal": f"{{{','.join(map(_quoted, column.values))}}}",
        "numeric": "numeric",
        "date": "date \"yyyy-MM-dd'T'HH:mm:ss.SSS\"",
        "text": "string",
    }[column.kind]
    return declared if column.weight == 1 else f"{declared} {{{column.weight!r}}}"


def _cells(column: Column, cells: Any) -> list[str]:
    missing = np.isnan(cells)
    if column.is_nominal:
        names = np.array([*map(_quoted, column.values), "?"], dtype=object)
        return list(names[np.where(missing, -1, cells).astype(np.intp)])
    if column.kind == "date":
        return list(np.where(missing, "?", np.datetime_as_string(cells.astype("datetime64[ms]"))))
    return ["?" if value != value else repr(value).removesuffix(".0") for value in cells.tolist()]
