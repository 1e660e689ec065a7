"""The table of text cells that a CSV or xlsx file becomes, before any column has a type."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekapet.data.dataset import Ints
from wekapet.errors import warn
from wekapet.readers import safe_text
from wekapet.readers.options import ReadOptions

# A record is the line where it starts, and its cells.
TextRow = tuple[int, list[str]]

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """A file's cells as text. ``lines_of`` turns row positions into line numbers for messages.

    ``separator`` is None for a workbook, and '' if there is only one column.
    A column of row names is ``set_aside``, and read only on request.
    ``positions`` are the columns' places in the file. A workbook stored fractions as numbers, not
    as text, at the ``typed`` positions, and shows those at ``percentages`` a hundred times larger.
    """

    path: Path
    names: list[str]
    positions: list[int]
    columns: list[pa.ChunkedArray]
    lines_of: Callable[[Ints], list[int]]
    header_line: int
    empty_rows: int
    separator: str | None = None
    quotes_text: bool = False
    has_bare_na: bool = False
    set_aside: frozenset[str] = frozenset()
    typed: frozenset[int] = frozenset()
    percentages: frozenset[int] = frozenset()

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.lines_of(np.array([row]))[0]}"

    def text_of(self, name: str) -> list[str]:
        return list(map(safe_text.unescape, self.cells_of(name)))

    def cells_of(self, name: str) -> list[str]:
        return list(self.columns[self.names.index(name)].to_pylist())


def is_blank(cells: Sequence[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def used_width(cells: Sequence[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)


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
    keeps_empty_rows: bool,
) -> Grid:
    """Trim the cells, drop unnamed empty columns, and settle the names."""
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
    rows = np.flatnonzero(occupied | keeps_empty_rows)
    names = _names([safe_text.unescape(given[at] or f"column_{at + 1}") for at in kept], path)
    grid = Grid(
        path,
        names,
        kept,
        [columns[at] if len(rows) == len(occupied) else columns[at].take(rows) for at in kept],
        lambda positions: lines_of(rows[positions]),
        header_line,
        empty_rows=len(rows) - int(occupied.sum()),
    )
    _warn_of_total(grid)
    return grid


def _warn_of_total(grid: Grid) -> None:
    for column in grid.columns:
        last = column[-1].as_py() if len(column) else ""
        if _TOTAL.fullmatch(last) and pc.sum(pc.equal(column, last)).as_py() == 1:
            warn(
                f"{grid.place(len(column) - 1)}: the last row says {last!r}, and is read as data. "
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
