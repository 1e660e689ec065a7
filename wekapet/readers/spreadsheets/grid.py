"""The table of text cells that a CSV or xlsx file becomes, before any column has a type."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Grid:
    """A file's cells as text. ``lines_of`` turns row positions into line numbers for messages.

    ``separator`` is None for a workbook, and '' if there is only one column.
    The first ``unnamed`` columns have no header. Row names are ``set_aside``, and read on request.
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
    unnamed: int
    separator: str | None = None
    quotes_text: bool = False
    has_bare_na: bool = False
    set_aside: frozenset[str] = frozenset()
    typed: frozenset[int] = frozenset()
    percentages: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def take(self, rows: Ints) -> "Grid":
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, lines_of=lambda at: self.lines_of(rows[at]))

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
    model_columns: Sequence[str],
) -> Grid:
    """Trim the cells, drop unnamed empty columns, and settle the names.

    Empty rows are kept for a model, which gives each row an answer.
    """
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
    rows = np.flatnonzero(occupied | bool(model_columns))
    names = [safe_text.unescape(given[at] or f"column_{at + 1}") for at in kept]
    return Grid(
        path,
        _distinct_names(names, path, model_columns),
        kept,
        [columns[at] if len(rows) == len(occupied) else columns[at].take(rows) for at in kept],
        lambda positions: lines_of(rows[positions]),
        header_line,
        empty_rows=len(rows) - int(occupied.sum()),
        unnamed=next((count for count, at in enumerate(kept) if given[at]), 0),
    )


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimming copies the text, so it is skipped where every byte is visible ASCII."""
    texts = (np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in column.chunks)
    is_bare = all(text.min(initial=127) > ord(" ") for text in texts)
    return column if is_bare else pc.utf8_trim_whitespace(column)


def _distinct_names(given: list[str], path: Path, model_columns: Sequence[str]) -> list[str]:
    names, taken, copies = [], set(given), Counter[str]()
    for name in given:
        copies[name] += 1
        unique = name
        if copies[name] > 1:
            while (unique := f"{name}_{copies[name]}") in taken:
                copies[name] += 1
            taken.add(unique)
            if name in model_columns and unique not in model_columns:
                raise DataError(
                    f"{path}: more than one column is named {name!r}, and the model needs one of "
                    "them. Rename the others."
                )
            warn(f"{path}: more than one column is named {name!r}; a later one is now {unique!r}.")
        names.append(unique)
    return names
