"""CSV and its kin. Arrow reads regular files; Python's csv reads the rest and finds lines."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from wekapet.data.dataset import Ints
from wekapet.errors import DataError, counted
from wekapet.readers import grid
from wekapet.readers.grid import Grid, TextRow
from wekapet.readers.options import ReadOptions

# In a tie the earlier wins: commas also turn up inside the cells of the others.
_SEPARATORS = "\t;|,"
_SEPARATOR_HINT = re.compile(rb'"?sep=(.)"?[,;]*(?=[\r\n])')
_SAMPLE_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 22


def read_delimited(content: bytes, path: Path, options: ReadOptions) -> Grid:
    # The csv module's limit is global and small. Ours is enforced later, with a better message.
    csv.field_size_limit(2**31 - 1)
    separator = options.separator
    if hint := _SEPARATOR_HINT.match(content):
        separator, content = separator or hint[1].decode(), content[hint.end() :]
    separator = separator or _sniff(content)
    sample = _sample(content, separator, options.header_row or 0)
    options.enforce("columns", max((len(cells) for _, cells in sample), default=0), path)
    at = grid.find_header(sample, path, options)
    header = sample[at] if at >= 0 else None
    first_line = sample[at + 1][0] if at + 1 < len(sample) else None

    def body() -> Iterator[TextRow]:
        records = _records(content, separator, path)
        return (record for record in records if record[0] > (header[0] if header else 0))

    def lines_of(positions: Ints) -> list[int]:
        lines = [line for line, _ in itertools.islice(body(), int(positions.max()) + 1)]
        return [lines[position] for position in positions]

    width = len(sample[max(at, 0)][1])
    columns = _read_regular(content, separator, first_line, width) if first_line else None
    if columns is None:
        columns = _read_irregular(body(), sample[max(at, 0)], path, options)
    return grid.build(path, header, columns, lines_of, options, point_is_doubtful=separator == ";")


def _reader(content: bytes, separator: str, strict: bool) -> Iterator[TextRow]:
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", errors="replace", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line) from error


def _records(content: bytes, separator: str, path: Path) -> Iterator[TextRow]:
    if b'" ' in content and separator != " ":
        # Spaces after a closing quote are harmless, and the strict reader refuses them.
        mark = re.escape(separator.encode())
        field = rb"((?:^|[\r\n]|" + mark + rb') *"(?:[^"]|"")*+") *'
        content = re.sub(field, rb"\1", content)
    try:
        yield from _reader(content, separator, strict=True)
    except csv.Error as error:
        raise DataError(
            f"{path}, line {error}: a quotation mark opens a cell and does not close it. Write a "
            'quotation mark inside a quoted cell as "", and check that the file is whole.'
        ) from None


def _sample(content: bytes, separator: str, skipped: int = 0) -> list[TextRow]:
    sample: list[TextRow] = []
    cells = 0
    for record in _reader(content, separator, strict=False):
        if not grid.is_blank(record[1]):
            sample.append(record)
            cells += sum(map(len, record[1])) + len(record[1])
        beyond = len(sample) - skipped
        if beyond >= grid.SAMPLE_RECORDS or (beyond >= 10 and cells > _SAMPLE_BYTES):
            break
    return sample


def _sniff(content: bytes) -> str:
    def evidence(separator: str) -> tuple[bool, int]:
        sample = _sample(content, separator)
        _, regular = grid.usual_width(sample)
        split = sum(len(cells) > 1 for _, cells in sample)
        return split > len(sample) / 3, regular

    best = max(_SEPARATORS, key=evidence)
    return best if evidence(best)[0] else ","


def _read_regular(
    content: bytes, separator: str, first_line: int, width: int
) -> list[pa.ChunkedArray] | None:
    breaks = itertools.islice(re.finditer(rb"\r\n?|\n", content), first_line - 1)
    start = max((found.end() for found in breaks), default=0)
    has_quotes = b'"' in content
    if has_quotes and not _quotes_are_tidy(content, separator):
        return None
    names = [str(at) for at in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(content).slice(start),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)


def _quotes_are_tidy(content: bytes, separator: str) -> bool:
    """Every quoted cell closes, with nothing around its quotes. Arrow would let the rest pass."""
    text = np.frombuffer(content, np.uint8)
    quotes = np.flatnonzero(text == ord('"'))
    quotes[0::2] -= 1
    quotes[1::2] += 1
    # At either end of the file, clipping makes a quote its own neighbour.
    neighbours = text.take(quotes, mode="clip").tobytes()
    return len(quotes) % 2 == 0 and not neighbours.translate(None, b'"\r\n' + separator.encode())


def _read_irregular(
    records: Iterator[TextRow], first: TextRow, path: Path, options: ReadOptions
) -> list[pa.ChunkedArray]:
    """Rows may differ in their empty trailing cells, and in nothing else."""
    least, most = grid.used_width(first[1]), len(first[1])
    chunks: list[list[pa.Array]] = [[] for _ in range(most)]
    rows = 0
    while batch := list(itertools.islice(records, 50_000)):
        rows += len(batch)
        options.enforce("cells", rows * most, path)
        for line, cells in batch:
            is_short = len(cells) < least and not grid.is_blank(cells)
            if is_short or not grid.is_blank(cells[most:]):
                raise DataError(
                    f"{path}, line {line}: this row has {counted(len(cells), 'cell')} and line "
                    f"{first[0]} has {least}. Give every row a cell for each column, quote cells "
                    "that hold the separator, or set --separator or --header-row."
                )
        for column, part in zip(chunks, grid.columns_of(batch, most), strict=True):
            column += part.chunks
    return [pa.chunked_array(column, pa.large_string()) for column in chunks]
