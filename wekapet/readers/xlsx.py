"""Excel workbooks, through openpyxl."""

import datetime
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from wekapet.data.frames import value_name
from wekapet.errors import DataError, listing, suggestion, warn
from wekapet.readers import grid
from wekapet.readers.grid import Grid, TextRow
from wekapet.readers.options import ReadOptions

_ZERO_PADDED = re.compile(r"00+")


def read_xlsx(content: bytes, path: Path, options: ReadOptions) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            options.enforce("decompressed", sum(e.file_size for e in archive.infolist()), path)
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)
        with warnings.catch_warnings():
            # These are about styles and extensions, which play no part here.
            warnings.filterwarnings("ignore", module="openpyxl")
            records, typed = _records(content, path, options)
    except DataError:
        raise
    except Exception as error:
        # openpyxl lets through whatever its XML and zip readers raise.
        raise DataError(
            f"{path}: this is not an xlsx workbook, or it is damaged ({error}). "
            "Save it again as .xlsx or CSV."
        ) from None
    width = max((len(cells) for _, cells in records), default=0)
    options.enforce("columns", width, path)
    options.enforce("cells", width * len(records), path)
    first = records[: grid.SAMPLE_RECORDS + (options.header_row or 0)]
    sample = [(line, cells + [""] * (width - len(cells))) for line, cells in first]
    at = grid.find_header(sample, path, options)
    body = records[at + 1 :]
    return grid.build(
        path,
        sample[at] if at >= 0 else None,
        grid.columns_of(body, width),
        lambda positions: [body[position][0] for position in positions],
        options,
        typed=typed,
    )


def _records(content: bytes, path: Path, options: ReadOptions) -> tuple[list[TextRow], set[int]]:
    """The rows that are not blank, and the columns in which fractions are stored as numbers."""
    import openpyxl

    typed: set[int] = set()

    def text(cell: Any, at: int) -> str:
        written = _text(cell)
        if not isinstance(cell.value, float) or "." not in written:
            return written
        typed.add(at)
        # --decimal is about numbers kept as text, and must not change these.
        return written.replace(".", options.decimal or ".")

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    title = _sheet_title(book, path, options)
    book[title].reset_dimensions()
    records: dict[int, list[str]] = {}
    formulas = set()
    for line, row in enumerate(book[title].iter_rows(), 1):
        cells = [text(cell, at) for at, cell in enumerate(row)]
        if width := grid.used_width(cells):
            records[line] = cells[:width]
            formulas |= {(line, at) for at, cell in enumerate(row) if cell.data_type == "f"}
            options.enforce("cells", len(records) * width, path)
    if formulas:
        sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[title]
        sheet.reset_dimensions()
        for line, row in enumerate(sheet.iter_rows(), 1):
            for at, cell in enumerate(row):
                if (line, at) in formulas:
                    _require_result(cell, path)
                    records[line][at] = text(cell, at)
    return [record for record in records.items() if not grid.is_blank(record[1])], typed


def _sheet_title(book: Any, path: Path, options: ReadOptions) -> str:
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    if options.sheet is not None:
        if options.sheet not in titles:
            hint = suggestion(options.sheet, titles) or f" The sheets are {listing(titles)}."
            raise DataError(f"{path}: there is no sheet {options.sheet!r}.{hint}")
        return options.sheet
    filled = [
        sheet.title
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
        and any(value is not None for row in sheet.values for value in row)
    ] or titles[:1]
    if len(filled) > 1:
        warn(f"{path}: read the sheet {filled[0]!r}. For {listing(filled[1:])}, give --sheet.")
    return str(filled[0])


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
