"""Finds which of a table's first records holds the names of its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from wekapet.errors import DataError
from wekapet.readers import safe_text
from wekapet.readers.options import ReadOptions, read_option
from wekapet.readers.spreadsheets.grid import Grid, TextRow, used_width

SAMPLE_RECORDS = 200

_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_GAPS = ("", "?", "NA")


def usual_width(records: Iterable[TextRow]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many records have it."""
    widths = Counter(len(cells) for _, cells in records if len(cells) > 1)
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def find_header(
    sample: list[TextRow], path: Path, options: ReadOptions, model_columns: Sequence[str] = ()
) -> int:
    """The header's position among the first records that are not blank; −1 if there is none."""
    if not sample:
        raise DataError(f"{path}: the file is empty. Check that it was saved whole.")
    if options.header_row == 0:
        return -1
    lines = [line for line, _ in sample]
    remedy = f"Give {read_option('header_row', 0)} if there is no header, or the header's line."
    if options.header_row is not None:
        if options.header_row not in lines:
            raise DataError(f"{path}: line {options.header_row} is no header. {remedy}")
        return lines.index(options.header_row)
    rows = [[cell.strip() for cell in cells] for _, cells in sample]
    for at, cells in enumerate(rows if model_columns else ()):
        if set(model_columns) <= set(map(safe_text.unescape, cells)):
            return at
    used = len({at for cells in rows[1:] for at, cell in enumerate(cells) if cell})
    width, _ = usual_width(sample)
    at = 0
    while at + 1 < len(rows) and _is_title(rows[at], rows[at + 1 :], used, width):
        at += 1
    skipped = int(has_row_names(sample[at:]))
    first, below = rows[at], [cells[skipped:] for cells in rows[at + 1 :]]
    where = f"{path}, line {lines[at]}"
    if not _has_word_over_numbers(first, below):
        recurs = _recurring(first, below)
        if _has_numbers_over_numbers(first, below) or (recurs[-1] and np.mean(recurs) > 0.5):
            raise DataError(f"{where}: this looks like data, not column names. {remedy}")
        if np.mean(recurs) >= 0.5:
            raise DataError(
                f"{where}: this could be column names or data, as they recur as values. Give "
                f"{read_option('header_row', lines[at])} if they are names, and otherwise 0."
            )
    return at


def has_row_names(records: list[TextRow]) -> bool:
    """Whether the first column holds row names, to which R's write.table gives no header cell."""
    header, *body = (cells for _, cells in records)
    return (
        {len(cells) for cells in body} == {len(header) + 1}
        and any(used_width(cells) > used_width(header) for cells in body)
        and len({cells[0] for cells in body}) == len(body)
    )


def check_row_names(table: Grid, is_expected: bool) -> None:
    short = f"{table.path}, line {table.header_line}: the header is one cell short"
    if pc.count_distinct(table.columns[0]).as_py() < len(table.columns[0]):
        raise DataError(f"{short}. Give every column a name.")
    are_counted = table.cells_of(table.names[0]) == [str(at + 1) for at in range(len(table))]
    if not (is_expected or are_counted):
        raise DataError(
            f"{short}. If the first column holds row names, as R writes them, give "
            f"{read_option('ignore', table.names[:1])}. If a name is missing, add it."
        )


def _is_title(cells: list[str], below: list[list[str]], used: int, width: int) -> bool:
    filled = sum(map(bool, cells))
    if used <= 1:
        return False
    # A header may leave names empty; a title fills the first cell or two and then stops.
    if (filled <= used / 2 and used_width(cells) == filled) or (filled == 1 and used > 2):
        return True
    following, rest = below[0], below[1:]
    if len(cells) >= min(used, width) or len(following) != width:
        return False
    # A short line is a title if names follow it, and a header if data does.
    return _has_word_over_numbers(following, rest) or not (
        any(map(_NUMBER.fullmatch, following)) or any(_recurring(following, rest))
    )


def _columns(cells: list[str], below: list[list[str]]) -> Iterable[tuple[str, list[str]]]:
    """Each cell with the values beneath it."""
    for at, cell in enumerate(cells):
        yield cell, [row[at] for row in below if at < len(row) and row[at] not in _GAPS]


def _has_word_over_numbers(cells: list[str], below: list[list[str]]) -> bool:
    return any(
        cell not in _GAPS and not _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(values[0])
        for cell, values in _columns(cells, below)
        if values
    )


def _recurring(cells: list[str], below: list[list[str]]) -> list[bool]:
    return [cell in values for cell, values in _columns(cells, below) if cell] or [False]


def _has_numbers_over_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether numbers head numbers. Rising years, and pandas' 0, 1, 2, count as names."""
    above = [
        cell
        for cell, values in _columns(cells, below or [cells])
        if values and _NUMBER.fullmatch(values[0]) and _NUMBER.fullmatch(cell)
    ]
    whole = [int(cell) for cell in above if cell.isdecimal() and len(cell) < 5]
    counts_up = len(whole) == len(above) > 1 and set(np.diff(whole)) == {1}
    return bool(above) and not (counts_up and (whole[0] == 0 or 1900 <= whole[0] <= 2100))
