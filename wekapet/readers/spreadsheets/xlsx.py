"""Reads Excel workbooks with openpyxl."""

import datetime
import functools
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wekapet.data.frames import value_name
from wekapet.errors import DataError, listing, suggestion
from wekapet.readers.options import ReadOptions, read_option
from wekapet.readers.spreadsheets import grid, headers
from wekapet.readers.spreadsheets.grid import Grid, TextRow

_ZERO_PADDED = re.compile(r"00+")
_LITERAL_TEXT = re.compile(r'"[^"]*"|\\.')
# A cell that has content does not close in its own tag.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>/]*>')


@dataclass
class _Sheet:
    """The rows that are not blank, by line, and the positions that ``Grid`` describes."""

    rows: dict[int, list[str]] = field(default_factory=dict)
    typed: set[int] = field(default_factory=set)
    percentages: set[int] = field(default_factory=set)


def read_xlsx(
    content: bytes, path: Path, options: ReadOptions, model_columns: Sequence[str] = ()
) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            options.enforce("decompressed", sum(e.file_size for e in archive.infolist()), path)
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)
        with warnings.catch_warnings():
            # These are about styles and extensions, which play no part here.
            warnings.filterwarnings("ignore", module="openpyxl")
            sheet = _read_sheet(content, path, options)
    except DataError:
        raise
    except Exception as error:
        # openpyxl lets through whatever its XML and zip readers raise.
        raise DataError(
            f"{path}: this is not an xlsx workbook, or it is damaged ({error}). "
            "Save it again as .xlsx or CSV."
        ) from None
    records: list[TextRow] = [row for row in sheet.rows.items() if not grid.is_blank(row[1])]
    width = max((len(cells) for _, cells in records), default=0)
    options.enforce("columns", width, path)
    first = records[: headers.SAMPLE_RECORDS + (options.header_row or 0)]
    sample = [(line, cells + [""] * (width - len(cells))) for line, cells in first]
    at = headers.find_header(sample, path, options, model_columns)
    body = records[at + 1 :]
    if model_columns and body:
        lines = range(records[at][0] + 1 if at >= 0 else body[0][0], body[-1][0] + 1)
        body = [(line, sheet.rows.get(line, [])) for line in lines]
    options.enforce("cells", width * len(body), path)
    table = grid.build(
        path,
        sample[at] if at >= 0 else None,
        grid.columns_of(body, width),
        lambda positions: [body[position][0] for position in positions],
        options,
        model_columns,
    )
    return replace(table, typed=frozenset(sheet.typed), percentages=frozenset(sheet.percentages))


def _read_sheet(content: bytes, path: Path, options: ReadOptions) -> _Sheet:
    import openpyxl

    result = _Sheet()

    def text(cell: Any, at: int) -> str:
        written = _text(cell)
        if cell.data_type == "n" and written and _is_percent_format(cell.number_format):
            result.percentages.add(at)
        if not isinstance(cell.value, float) or "." not in written:
            return written
        result.typed.add(at)
        # The decimal option is about numbers kept as text, and must not change these.
        return written.replace(".", options.decimal or ".")

    def opened(**how: bool) -> Any:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, **how)
        for sheet in book.worksheets:
            # The size that a sheet states is often wrong, and openpyxl would stop there.
            sheet.reset_dimensions()
        return book

    book = opened()
    title = _sheet_title(book, path, options)
    _enforce_cells(book[title], path, options)
    formulas = set()
    for line, row in enumerate(book[title].iter_rows(), 1):
        cells = [text(cell, at) for at, cell in enumerate(row)]
        if width := grid.used_width(cells):
            result.rows[line] = cells[:width]
            formulas |= {(line, at) for at, cell in enumerate(row) if cell.data_type == "f"}
            options.enforce("cells", (len(result.rows) - 1) * width, path)
    if formulas:
        for line, row in enumerate(opened(data_only=True)[title].iter_rows(), 1):
            for at, cell in enumerate(row):
                if (line, at) in formulas:
                    _require_result(cell, path)
                    result.rows[line][at] = text(cell, at)
    return result


def _enforce_cells(sheet: Any, path: Path, options: ReadOptions) -> None:
    """Count in the sheet's XML, because openpyxl fills each row out to its last cell."""
    from openpyxl.utils import column_index_from_string

    lines: set[bytes] = set()
    width = 0
    with sheet._get_source() as xml:
        while chunk := xml.read(1 << 22):
            if found := _FILLED_CELL.findall(chunk):
                letters, numbers = map(set, zip(*found, strict=True))
                lines |= numbers
                width = max(width, *(column_index_from_string(one.decode()) for one in letters))
                options.enforce("cells", (len(lines) - 1) * width, path)


@functools.lru_cache(maxsize=256)
def _is_percent_format(number_format: str | None) -> bool:
    return "%" in _LITERAL_TEXT.sub("", number_format or "")


def _sheet_title(book: Any, path: Path, options: ReadOptions) -> str:
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    if options.sheet is not None:
        if options.sheet not in titles:
            hint = suggestion(options.sheet, titles) or f" The sheets are {listing(titles)}."
            raise DataError(f"{path}: there is no sheet {options.sheet!r}.{hint}")
        return options.sheet
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    widths = {sheet.title: _width_of_table(sheet) for sheet in visible}
    # A sheet of notes has one column.
    tables = [title for title, width in widths.items() if width > 1]
    tables = tables or [title for title, width in widths.items() if width] or titles[:1]
    if len(tables) > 1:
        raise DataError(
            f"{path}: the sheets {listing(tables)} each hold a table. Choose one, as in "
            f"{read_option('sheet', tables[0])}, or save it alone."
        )
    return str(tables[0])


def _width_of_table(sheet: Any) -> int:
    widths = (sum(value is not None for value in row) for row in sheet.values)
    return max(itertools.islice(filter(None, widths), headers.SAMPLE_RECORDS), default=0)


def _require_result(cell: Any, path: Path) -> None:
    if cell.value is None and cell.data_type not in ("s", "str"):
        raise DataError(
            f"{path}, cell {cell.coordinate}: the formula has no stored result. "
            "Open the workbook in a spreadsheet and save it."
        )


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.datetime):
        return value.date().isoformat() if value.time() == datetime.time() else value.isoformat()
    if isinstance(value, int) and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, float) and abs(value) >= 1e15:
        return f"{value:.17e}"
    return value_name(value)
