"""Reads CSV and TSV. Arrow reads regular files; Python's csv reads the rest and numbers lines."""

import importlib.util
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from wekapet.data.dataset import Ints
from wekapet.errors import DataError, counted
from wekapet.readers.content import copy_for_arrow
from wekapet.readers.options import SEPARATORS, ReadOptions, read_option
from wekapet.readers.spreadsheets import grid, headers, quoting
from wekapet.readers.spreadsheets.grid import Grid, TextRow

_SEPARATOR_HINT = re.compile(rb'"?sep=(.)"?[,;]*(?=[\r\n])')
_QUOTED_NAMES_BETWEEN_SPACES = re.compile(rb'"(\\.|[^"])*+"( "(\\.|[^"])*+")++ *[\r\n]')
_LINE_END = re.compile(rb"\r\n?|\n")
# No text holds NUL, so it splits nothing.
_NO_SEPARATOR = "\0"
_SAMPLE_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 22


def _own_csv_parser() -> ModuleType:
    """A private instance of the csv module's core, whose small limit on a cell is process-wide.

    Our own limit is enforced later, with a better message.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec is not None and spec.loader is not None
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(2**31 - 1)
    return parser


csv = _own_csv_parser()


@dataclass(frozen=True)
class DelimitedText:
    """A file's UTF-8 text, rewritten so that a quotation mark inside a quoted cell is doubled."""

    content: bytes
    separator: str
    quote: str = '"'

    @classmethod
    def sniff(cls, content: bytes, separators: str = SEPARATORS) -> "DelimitedText":
        """Split by whichever of the separators gives the most regular rows."""

        def evidence(separator: str) -> tuple[bool, int]:
            start = content[:_BLOCK_BYTES]
            quote = "'" if quoting.is_single_quoted(content, separator) else '"'
            start = start.replace(b"\\" + quote.encode(), b"") if quote == "'" else start
            sample = cls(start, separator, quote).sample()
            splits_rows = sum(len(cells) > 1 for _, cells in sample) > len(sample) / 3
            return splits_rows, headers.usual_width(sample)[1] if splits_rows else separator == ","

        separator = max(separators, key=evidence) if len(separators) > 1 else separators
        if quoting.is_single_quoted(content, separator):
            return cls(quoting.doubled_single_quotes(content, separator), separator, "'")
        return cls(quoting.without_backslashes(content, separator), separator)

    def records(self, path: Path) -> Iterator[TextRow]:
        """Every record; an empty line has no cells."""
        content, quote = self.content, self.quote.encode()
        if quote + b" " in content and self.separator != " ":
            # Spaces after a closing quote are harmless, and the strict reader refuses them.
            mark = re.escape(self.separator.encode())
            cell = rb'((?:^|[\r\n]|%b) *"(?:[^"]|"")*+") *'.replace(b'"', quote) % mark
            content = re.sub(cell, rb"\1", content)
        try:
            yield from replace(self, content=content)._split(strict=True)
        except csv.Error as error:
            raise DataError(
                f"{path}, line {error}: a quotation mark opens a cell and does not close it. Write "
                'a quotation mark inside a quoted cell as "", and check that the file is whole.'
            ) from None

    def sample(self, skipped: int = 0) -> list[TextRow]:
        """The first records that are not blank."""
        sample: list[TextRow] = []
        size = 0
        for record in self._split(strict=False):
            if not grid.is_blank(record[1]):
                sample.append(record)
                size += sum(map(len, record[1])) + len(record[1])
            beyond = len(sample) - skipped
            if beyond >= headers.SAMPLE_RECORDS or (beyond >= 10 and size > _SAMPLE_BYTES):
                break
        return sample

    def start_of(self, line: int) -> int:
        ends = itertools.islice(_LINE_END.finditer(self.content), line - 1)
        offsets = [0, *(found.end() for found in ends)]
        return offsets[-1] if len(offsets) == line else len(self.content)

    def _split(self, strict: bool) -> Iterator[TextRow]:
        lines = io.TextIOWrapper(io.BytesIO(self.content), "utf-8", "replace", newline="")
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=strict,
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise csv.Error(line) from error


def read_delimited(
    content: bytes, path: Path, options: ReadOptions, model_columns: Sequence[str] = ()
) -> Grid:
    text = _sniffed(content, path, options, model_columns)
    start = replace(text, content=text.content[:_BLOCK_BYTES]).sample()
    options.enforce("columns", max((len(cells) for _, cells in start), default=0), path)
    sample = text.sample(options.header_row or 0)
    at = headers.find_header(sample, path, options, model_columns)
    line, first = sample[max(at, 0)]
    if at > 0 and options.header_row is None and not model_columns:
        above = sample[at - 1][0]
        if headers.has_row_names(sample[at - 1 :]) and _quotes_all_text(text, above, line):
            raise DataError(
                f"{path}, line {above}: this could be a title, or R's header above row names. Give "
                f"{read_option('header_row', line)} if it is a title, and otherwise {above}."
            )
    has_row_names = at >= 0 and headers.has_row_names(sample[at:])
    first = ["", *first] if has_row_names else first
    options.enforce("columns", len(first), path)
    body_line = line + 1 + len(_LINE_END.findall(",".join(first).encode())) if at >= 0 else 1
    quotes_text = _quotes_all_text(text, line, body_line)
    may_have_bare_na = quotes_text and b"NA" in text.content
    if may_have_bare_na:
        # The space keeps the label "NA" apart from R's bare NA, and is trimmed later.
        text = replace(text, content=re.sub(rb'"NA"(?<!"....)(?!")', b'"NA "', text.content))

    def body() -> Iterator[TextRow]:
        # Only where there is one column can an empty line be a row.
        return (
            (line, cells)
            for line, cells in text.records(path)
            if line >= body_line and (len(first) == 1 or len(cells) > 1 or not grid.is_blank(cells))
        )

    def lines_of(positions: Ints) -> list[int]:
        lines = [line for line, _ in itertools.islice(body(), int(positions.max()) + 1)]
        return [lines[position] for position in positions]

    columns = _read_regular(text, body_line, len(first))
    if columns is None:
        columns = _read_irregular(body(), (line, first), path, options)
    has_bare_na = may_have_bare_na and _blank_out_na(columns)
    table = grid.build(
        path, (line, first) if at >= 0 else None, columns, lines_of, options, model_columns
    )
    if has_row_names:
        is_ignored = table.names[0] in options.ignore
        headers.check_row_names(table, quotes_text or is_ignored or bool(model_columns))
    return replace(
        table,
        separator=text.separator if len(first) > 1 else "",
        quotes_text=quotes_text,
        has_bare_na=has_bare_na,
        set_aside=frozenset(table.names[:1] if has_row_names else ()),
    )


def _sniffed(
    content: bytes, path: Path, options: ReadOptions, model_columns: Sequence[str]
) -> DelimitedText:
    separator = options.separator
    if hint := _SEPARATOR_HINT.match(content):
        separator, content = separator or hint[1].decode(), content[hint.end() :]
    if content.endswith((b"\n\n", b"\r\r", b"\n\r\n")):
        content = content.rstrip(b"\r\n")
    if separator is None and _QUOTED_NAMES_BETWEEN_SPACES.match(content):
        separator = " "
    if separator is None and len(model_columns) == 1:
        name = re.escape(model_columns[0].encode())
        if alone := re.match(rb"""\s*(["']?)%b\1[\r\n]+("[^"\r\n]*"([ \t;|,]))?""" % name, content):
            # The comma in 12,5 separates nothing here, unless R has put row names first.
            separator = (alone[3] or b"").decode() or _NO_SEPARATOR
    text = DelimitedText.sniff(content, separator or SEPARATORS)
    if separator is None and text.separator == ";" and _commas_fit_too(content):
        raise DataError(
            f"{path}: commas and semicolons both divide every line evenly. Say which is between "
            f"the cells with {read_option('separator')}."
        )
    return text


def _commas_fit_too(content: bytes) -> bool:
    """Whether commas also split every line evenly, not counting decimal commas or prose."""
    start = content[:_SAMPLE_BYTES]
    widths = {len(cells) for _, cells in DelimitedText(start, ",").sample()}
    is_even = len(widths) == 1 and widths != {1}
    return is_even and re.search(rb"(?<!\d),(?! )|,(?![ \d])", start) is not None


def _quotes_all_text(text: DelimitedText, first_line: int, body_line: int) -> bool:
    """Whether the file quotes every name and label, as R does. Then a bare NA is not a label."""
    header, body = text.start_of(first_line), text.start_of(body_line)
    if text.quote != '"' or not text.content.startswith(b'"', header):
        return False
    bare = re.sub(rb'"[^"]*"', b"", text.content[header:body])
    return not bare.strip(b" \r\n" + text.separator.encode()) and text.content.find(b'"', body) >= 0


def _blank_out_na(columns: list[pa.ChunkedArray]) -> bool:
    found = False
    for at, column in enumerate(columns):
        is_na = pc.equal(column, "NA")
        if pc.any(is_na).as_py():
            columns[at], found = pc.if_else(is_na, "", column), True
    return found


def _read_regular(text: DelimitedText, line: int, width: int) -> list[pa.ChunkedArray] | None:
    content, block, separator = text.content, _BLOCK_BYTES, text.separator
    has_quotes = text.quote.encode() in content
    spans_lines = has_quotes and not quoting.is_tidy(
        content, separator, text.quote, line_ends=False
    )
    if spans_lines:
        if not quoting.is_tidy(content, separator, text.quote):
            return None
        # Arrow drops the LF of a quoted CRLF that straddles two blocks.
        block = len(content) + 1
    if block >= 2**31 or separator == _NO_SEPARATOR:
        return None
    names = [str(at) for at in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(copy_for_arrow(content).slice(text.start_of(line))),
            read_options=pyarrow.csv.ReadOptions(column_names=names, block_size=block),
            parse_options=pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=text.quote,
                newlines_in_values=spans_lines,
                ignore_empty_lines=width > 1,
            ),
            convert_options=pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)


def _read_irregular(
    records: Iterator[TextRow], first: TextRow, path: Path, options: ReadOptions
) -> list[pa.ChunkedArray]:
    """Reads what Arrow cannot. Rows may differ in length only by empty cells at their end."""
    least, most = grid.used_width(first[1]), len(first[1])
    chunks: list[list[pa.Array]] = [[] for _ in range(most)]
    rows = 0
    while batch := list(itertools.islice(records, 1 + 2_000_000 // most)):
        rows += len(batch)
        options.enforce("cells", rows * most, path)
        for line, cells in batch:
            is_short = len(cells) < least and not grid.is_blank(cells)
            if is_short or not grid.is_blank(cells[most:]):
                raise DataError(
                    f"{path}, line {line}: this row has {counted(len(cells), 'cell')} and line "
                    f"{first[0]} has {least}. Give every row a cell for each column, quote cells "
                    f"that hold the separator, or set {read_option('separator')} or "
                    f"{read_option('header_row')}."
                )
        for column, part in zip(chunks, grid.columns_of(batch, most), strict=True):
            column += part.chunks
    return [pa.chunked_array(column, pa.large_string()) for column in chunks]
