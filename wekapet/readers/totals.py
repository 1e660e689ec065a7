"""Finds the rows of totals that people put below a table, or just under its header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from wekapet.data.dataset import Floats, Ints
from wekapet.errors import DataError
from wekapet.readers.options import read_option
from wekapet.readers.spreadsheets.cells import Cells
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.typed_table import TypedTable

_TOTAL = r"(grand |sub-?)?totals?|sum|summe|gesamt(ergebnis|summe)?|totale|totaal"
_PLAIN_LABEL = re.compile(rf"({_TOTAL}):?", re.IGNORECASE)
# These are everyday labels too, so they count only where the numbers agree.
_ANY_LABEL = re.compile(rf"({_TOTAL}|all|overall|mean|average|avg)\b.*", re.IGNORECASE)
_MOST_ROWS = 4
_COLUMNS_TRIED = 40
_NEARBY_ROWS = 100
# A sheet shows rounded numbers, and adds up the exact ones.
_SUM_TOLERANCE = 1e-3
_MEAN_TOLERANCE = 1e-2
# A row without a label is judged by how many cells its sums account for.
_CELLS_FOR_DOUBT = 10
_CELLS_FOR_PROOF = 20


def without_totals(
    source: Grid | TypedTable, path: Path, choice: str | None
) -> tuple[Grid | TypedTable, int]:
    """The table without its rows of totals, and their number. ``choice`` is 'drop' or 'keep'."""
    if choice == "keep" or not source.names or (isinstance(source, TypedTable) and source.is_wekas):
        return source, 0
    rows = np.arange(len(source))
    for edge in ("last", "first"):
        totals = _Edge(source, rows if edge == "last" else rows[::-1]).totals()
        if totals.is_in_doubt and choice is None:
            raise DataError(
                f"{path}: the {edge} row could be data, or the totals of the other rows. Give "
                f"{read_option('totals', 'keep')} if it is data, and otherwise "
                f"{read_option('totals', 'drop')}."
            )
        rows = rows[: len(rows) - totals.rows] if edge == "last" else rows[totals.rows :]
    if not (left_out := len(source) - len(rows)):
        return source, 0
    return source.take(rows) if isinstance(source, Grid) else source.with_only(rows), left_out


@dataclass(frozen=True)
class _Totals:
    rows: int = 0
    is_in_doubt: bool = False


class _Edge:
    """Tests whether the last of these ``rows`` sum up those before them."""

    def __init__(self, source: Grid | TypedTable, rows: Ints) -> None:
        self._source, self._rows = source, rows
        self._names = source.names[:_COLUMNS_TRIED]
        # Nearly every file is cleared by these few rows, without a pass over the rest.
        self._nearby = self._texts(rows[-_NEARBY_ROWS:])

    def totals(self) -> _Totals:
        if len(self._rows) < 3:
            return _Totals()
        count = 0
        while count < min(_MOST_ROWS, len(self._rows) - 2) and self._labels(-1 - count):
            count += 1
        return self._labelled(count) if count else self._unlabelled()

    def _texts(self, rows: Ints) -> list[list[str]]:
        part = self._source.take(rows)
        return [part.text_of(name) for name in self._names]

    def _labels(self, row: int) -> list[str]:
        return [
            texts[row]
            for texts in self._nearby
            if _ANY_LABEL.fullmatch(texts[row]) and texts.count(texts[row]) == 1
        ]

    def _labelled(self, count: int) -> _Totals:
        columns = self._texts(self._rows)
        for rows in range(count, 0, -1):
            top = len(self._rows) - rows
            numeric = [found for texts in columns if (found := [*_numbers(texts[: top + 1])])]
            sums = sum(any(map(_ends_in_sum, readings)) for readings in numeric)
            means = sum(any(map(_ends_in_mean, readings)) for readings in numeric)
            is_plain = any(map(_PLAIN_LABEL.fullmatch, self._labels(-rows)))
            if is_plain and sums:
                return _Totals(rows)
            is_recurring = any(
                texts.count(texts[top]) > 1
                for texts in columns
                if texts[top] in self._labels(-rows)
            )
            if not is_recurring and (is_plain or sums + means > len(numeric) / 2):
                # One mean may agree by chance.
                return _Totals(rows, is_in_doubt=not (sums or means >= max(2, len(numeric))))
        return _Totals()

    def _unlabelled(self) -> _Totals:
        is_candidate = (
            _stands_out(numbers) for texts in self._nearby for numbers in _numbers(texts)
        )
        if not any(is_candidate):
            return _Totals()
        summed_cells = agreeing = numeric = 0
        has_gap = has_usual_label = False
        for texts in self._texts(self._rows):
            if readings := [*_numbers(texts)]:
                sums = [numbers for numbers in readings if _ends_in_sum(numbers)]
                numeric += 1
                agreeing += bool(sums) or any(map(_ends_in_mean, readings))
                summed_cells += (len(texts) - 1) * any(map(_stands_out, sums))
            elif texts[-1]:
                has_usual_label |= texts.count(texts[-1]) > 1
            else:
                has_gap |= all(texts[:-1])
        has_only_totals = agreeing > numeric / 2 and not has_usual_label
        if summed_cells >= _CELLS_FOR_PROOF:
            return _Totals(1, is_in_doubt=not has_only_totals)
        if has_only_totals and summed_cells >= (1 if has_gap else _CELLS_FOR_DOUBT):
            return _Totals(1, is_in_doubt=True)
        return _Totals()


def _numbers(texts: list[str]) -> Iterator[Floats]:
    """The column under each decimal mark that makes its last cell a number. Words count as NaN."""
    if re.search(r"\d", texts[-1]):
        cells = Cells("", pa.chunked_array([texts], pa.large_string()))
        for mark in ".,":
            numbers = cells.spread(cells.numbers(mark))
            if not np.isnan(numbers[-1]) and not np.isnan(numbers[:-1]).all():
                yield numbers


def _ends_in_sum(numbers: Floats) -> bool:
    is_sum = abs(np.nansum(numbers[:-1]) - numbers[-1]) <= _SUM_TOLERANCE * abs(numbers[-1])
    return bool(is_sum and numbers[-1])


def _ends_in_mean(numbers: Floats) -> bool:
    is_mean = abs(np.nanmean(numbers[:-1]) - numbers[-1]) <= _MEAN_TOLERANCE * abs(numbers[-1])
    return bool(is_mean and np.nanmin(numbers) < np.nanmax(numbers))


def _stands_out(numbers: Floats) -> bool:
    """Doses that double, and small numbers of either sign, end in their sum without being one."""
    return bool(abs(numbers[-1]) > 2 * np.nanmax(np.abs(numbers[:-1])))
