"""A table of text cells, before any column has a type. CSV and xlsx both end here."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data.dataset import Ints
from wekapet.errors import DataError, warn
from wekapet.readers import safe_text
from wekapet.readers.options import ReadOptions

# A record is the line where it starts, and its cells.
TextRow = tuple[int, list[str]]
SAMPLE_RECORDS = 200

_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """``lines_of`` turns row positions into the file's line numbers, for messages.

    1.234 has a decimal point for certain in the ``typed`` columns, where a workbook stored numbers
    as numbers. In the rest it may be a thousand and more, above all if ``point_is_doubtful``.
    """

    path: Path
    names: list[str]
    columns: list[pa.ChunkedArray]
    lines_of: Callable[[Ints], list[int]]
    header_line: int
    point_is_doubtful: bool
    typed: frozenset[str]


def is_blank(cells: Sequence[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def used_width(cells: Sequence[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)


def usual_width(records: Iterable[TextRow]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many records have it."""
    widths = Counter(len(cells) for _, cells in records if len(cells) > 1)
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def find_header(sample: list[TextRow], path: Path, options: ReadOptions) -> int:
    """The header's position among the first records that are not blank; −1 if there is none."""
    if not sample:
        raise DataError(f"{path}: the file is empty.")
    if options.header_row == 0:
        return -1
    if options.header_row is not None:
        for at, (line, _) in enumerate(sample):
            if line == options.header_row:
                return at
        raise DataError(f"{path}: line {options.header_row} is no header. Check --header-row.")
    used = len({at for _, cells in sample[1:] for at, cell in enumerate(cells) if cell.strip()})
    width, _ = usual_width(sample)
    for at, (line, cells) in enumerate(sample):
        following = sample[at + 1][1] if at + 1 < len(sample) else None
        if following is None or not _is_title(cells, following, used, width):
            if _is_data(cells, following):
                raise DataError(
                    f"{path}, line {line}: this looks like data, not column names. Give "
                    f"--header-row 0 if there is no header, or --header-row N for its line."
                )
            return at
    return 0


def _is_title(cells: list[str], following: list[str], used: int, width: int) -> bool:
    filled = sum(1 for cell in cells if cell.strip())
    if used <= 1:
        return False
    # A header may leave names empty; a title fills the first cell or two and then stops.
    if filled <= used / 2 and used_width(cells) == filled:
        return True
    if filled == 1 and used > 2:
        return True
    has_numbers = any(_NUMBER.fullmatch(cell.strip()) for cell in following)
    too_short = len(cells) < min(used, width) and len(following) == width
    return too_short and not has_numbers


def _is_data(cells: list[str], following: list[str] | None) -> bool:
    """Numbers over numbers, unless they rise like years or like pandas' 0, 1, 2."""
    pairs = zip(cells, following or cells, strict=False)
    above = [cell.strip() for cell, below in pairs if _NUMBER.fullmatch(below.strip())]
    if not above or not all(_NUMBER.fullmatch(cell) or cell == "?" for cell in above):
        return False
    whole = [int(cell) for cell in above if cell.isdecimal() and len(cell) < 5]
    counts_up = len(whole) == len(above) and set(np.diff(whole)) <= {1}
    return not (counts_up and len(whole) > 1 and (whole[0] == 0 or 1900 <= whole[0] <= 2100))


def columns_of(records: Sequence[TextRow], width: int) -> list[pa.ChunkedArray]:
    padded = [cells + [""] * (width - len(cells)) for _, cells in records]
    columns = list(zip(*padded, strict=False))[:width] or [()] * width
    return [pa.chunked_array([pa.array(column, pa.large_string())]) for column in columns]


def build(
    path: Path,
    header: TextRow | None,
    columns: list[pa.ChunkedArray],
    lines_of: Callable[[Ints], list[int]],
    options: ReadOptions,
    *,
    point_is_doubtful: bool = False,
    typed: Collection[int] = (),
) -> Grid:
    """Trim the cells, drop blank rows and unnamed empty columns, and settle the names."""
    options.enforce("cells", len(columns) * len(columns[0]), path)
    header_line, given = header or (0, [])
    given = [cell.strip() for cell in given] + [""] * (len(columns) - len(given))
    occupied = np.zeros(len(columns[0]), dtype=bool)
    kept = []
    for at in range(len(columns)):
        columns[at] = _trimmed(columns[at])
        lengths = pc.binary_length(columns[at]).to_numpy()
        if lengths.max(initial=0) > options.limit("field"):
            where = f"{path}, line {lines_of(np.array([lengths.argmax()]))[0]}"
            options.enforce("field", pc.max(pc.utf8_length(columns[at])).as_py(), where)
        occupied |= lengths > 0
        if given[at] or lengths.any():
            kept.append(at)
    rows = np.flatnonzero(occupied)
    names = _names([safe_text.unescape(given[at] or f"column_{at + 1}") for at in kept], path)
    grid = Grid(
        path,
        names,
        [columns[at] if occupied.all() else columns[at].take(rows) for at in kept],
        lambda positions: lines_of(rows[positions]),
        header_line,
        point_is_doubtful,
        frozenset(name for at, name in zip(kept, names, strict=True) if at in typed),
    )
    _warn_of_total(grid)
    return grid


def _warn_of_total(grid: Grid) -> None:
    for column in grid.columns:
        last = column[-1].as_py() if len(column) else ""
        if _TOTAL.fullmatch(last) and pc.sum(pc.equal(column, last)).as_py() == 1:
            (line,) = grid.lines_of(np.array([len(column) - 1]))
            warn(
                f"{grid.path}, line {line}: the last row says {last!r}, and is read as data. "
                "If it sums up the other rows, delete it."
            )
        if last:
            return


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimming copies the text, so it is skipped where every byte is visible ASCII."""
    texts = (np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in column.chunks)
    is_bare = all(text.min(initial=127) > ord(" ") for text in texts)
    return column if is_bare else pc.utf8_trim_whitespace(column)


def _names(given: list[str], path: Path) -> list[str]:
    names, taken, copies = [], set(given), Counter[str]()
    for name in given:
        copies[name] += 1
        unique = name
        if copies[name] > 1:
            while (unique := f"{name}_{copies[name]}") in taken:
                copies[name] += 1
            taken.add(unique)
            warn(f"{path}: more than one column is named {name!r}; a later one is now {unique!r}.")
        names.append(unique)
    return names
