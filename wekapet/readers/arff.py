"""ARFF, read by Weka's own parser and written without loss."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from wekapet.data.dataset import Column, Dataset
from wekapet.errors import DataError, listing, suggestion, warn
from wekapet.jvm.arff_parser import ArffSyntaxError, parse_arff
from wekapet.readers.options import ReadOptions

_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\b", re.IGNORECASE)
_DECLARATION = re.compile(r"""\s*@attribute\s+('(?:\\.|[^'])*'|"(?:\\.|[^"])*"|[^\s{]+)""", re.I)
_PLAIN_WORD = re.compile(r"[\w.+-]+", re.ASCII)
_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\000"}
)
_JAVA_ARRAY_BYTES = 2**31 - 1024


def looks_like_arff(content: bytes) -> bool:
    return _START.match(content) is not None


def read_arff(content: bytes, path: Path, options: ReadOptions) -> Dataset:
    """Every column, with none yet chosen as the class."""
    if len(content) > _JAVA_ARRAY_BYTES:
        raise DataError(f"{path}: Weka's parser is given 2 GB at most. Save the table as CSV.")
    data_marker = re.search(rb"(?im)^\s*@data\b", content)
    header = content[: data_marker.start()] if data_marker else content
    options.enforce("columns", len(re.findall(rb"(?im)^[ \t]*@attribute", header)), path)
    try:
        data, line_too_long = parse_arff(content, options.limit("cells"))
    except ArffSyntaxError as error:
        raise DataError(_explain(path, content, error)) from None
    options.enforce("cells", len(data) * len(data.schema.columns), path)
    for column in data.schema.columns:
        options.enforce("field", max(map(len, (column.name, *column.values))), path)
    if line_too_long:
        warn(
            f"{path}, line {line_too_long}: there are more values than attributes. "
            "The extra one is ignored, as in Weka; check the row."
        )
    for row, at in np.argwhere(np.isinf(data.values)):
        raise DataError(
            f"{path}, data row {row + 1}: {data.schema.names[at]!r} is infinite. "
            "Write a number, or ? for a missing value."
        )
    for row in np.flatnonzero(~(np.isfinite(data.weights) & (data.weights >= 0))):
        raise DataError(f"{path}, data row {row + 1}: the weight must be a number, zero or more.")
    return data


def _explain(path: Path, content: bytes, error: ArffSyntaxError) -> str:
    message, line, token = error.message, error.line, error.token
    reason = re.sub(r", read Token\[.*", "", message, flags=re.DOTALL).strip().rstrip(".")
    if stated := re.search(r"line (\d+)$", message):
        line = int(stated[1]) - ("Token[EOL]" in message)
    if (declared := error.column) is not None:
        where = f"{path}, line {line}"
        if "not declared" in reason:
            hint = suggestion(token, declared.values)
            hint = hint or f" Add it to the header, or use one of {listing(declared.values)}."
            return f"{where}: {token!r} is not a declared value of {declared.name!r}.{hint}"
        if "number expected" in reason or "date" in reason:
            kind = "number" if declared.kind == "numeric" else "date in the declared format"
            return (
                f"{where}: {token!r} in {declared.name!r} is not a {kind}. Correct it, or write ?."
            )
        if "premature end" in reason:
            return (
                f"{where}: the row ends before {declared.name!r}. Give each attribute a value "
                "(? if it is missing), and check that the file is whole."
            )
    if duplicate := re.search(r"attribute \((.*)\) cannot have duplicate labels \((.*)\)", reason):
        line = next(iter(_lines_declaring(content, duplicate[1])), line)
        reason = f"{duplicate[1]!r} declares the value {duplicate[2]!r} twice"
    elif repeated := re.search(r"not unique! Causes: '(.*?)'", reason):
        line = (_lines_declaring(content, repeated[1]) or [line])[-1]
        reason = f"the attribute {repeated[1]!r} is declared twice"
    elif "premature end of file" in reason:
        reason = "the file ends too soon; it may have been cut short"
    elif found := re.search(r"read Token\[(.*)\]", message):
        reason += f", but found {found[1][:60]}"
    return f"{path}, line {max(line, 1)}: {reason[:300]}. Correct the ARFF there."


def _lines_declaring(content: bytes, name: str) -> list[int]:
    matches = (_DECLARATION.match(line.decode()) for line in content.splitlines())
    return [at for at, found in enumerate(matches, 1) if found and found[1].strip("'\"") == name]


def arff_text(data: Dataset, relation: str) -> str:
    """Weka's own writer rounds to six decimals; this one keeps every bit. The class is last."""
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
