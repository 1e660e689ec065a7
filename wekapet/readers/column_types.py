"""Decides what each column of a grid holds, and says so wherever that is in doubt."""

import re
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from wekapet.data.dataset import Bools, Column, Floats
from wekapet.data.frames import value_name
from wekapet.errors import DataError, counted, listing, warn
from wekapet.readers import dates, safe_text
from wekapet.readers.cells import Cells
from wekapet.readers.grid import Grid
from wekapet.readers.options import ReadOptions

_STRAY_SHARE = 0.1
_TRIED_AS_DATES = 20
_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


class ColumnTypes:
    """``wanted`` maps each column to read to what it must be, or to None if that is open."""

    def __init__(
        self,
        grid: Grid,
        wanted: Mapping[str, Column | None],
        target: str | None,
        options: ReadOptions,
    ) -> None:
        self._grid, self._wanted, self._target, self._options = grid, wanted, target, options
        self._columns = dict(zip(grid.names, grid.columns, strict=True))
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            self._cells = {cells.name: cells for cells in pool.map(self._cells_of, wanted)}

    def frame(self) -> pd.DataFrame:
        columns = {name: self._read(self._cells[name], form) for name, form in self._wanted.items()}
        return pd.DataFrame(columns, copy=False)

    def _cells_of(self, name: str) -> Cells:
        return Cells(name, self._columns[name], self._options.missing)

    def _read(self, cells: Cells, form: Column | None) -> pd.Series:
        if form is not None and form.is_nominal:
            return self._labels(cells, form.values)
        if (
            cells.plain is not None
            and self._point_is_safe(cells)
            and (form is None or form.kind != "date")
        ):
            return pd.Series(cells.plain, copy=False)
        written = ~cells.means_no_number
        if form is None and (cells.has_codes or not written.any()):
            return self._labels(cells)
        kind = "date" if form is None and self._looks_like_dates(cells) else "numeric"
        kind = form.kind if form is not None else kind
        values = self._dates(cells) if kind == "date" else self._numbers(cells)
        if form is None and np.isnan(values).all():
            return self._labels(cells)
        words = written & np.isnan(values)
        n_words, n_written = int(cells.counts[words].sum()), int(cells.counts[written].sum())
        if n_words and form is None:
            # Many different numbers and a word or two for "unknown", however often it occurs.
            varied = (written & ~words).sum() > 10 * words.sum()
            if (n_words > n_written / 2 and not varied) or self._is_marked_as_text(cells, words):
                return self._labels(cells)
            recurs = n_words > 2 and n_words > _STRAY_SHARE * n_written
            if recurs or n_words >= n_written / 2 or cells.name == self._target:
                warn(
                    f"{self._strays(cells, words, kind)} The column is read as nominal; say so "
                    f"with --nominal {cells.name!r}, or mark a word as missing with --missing."
                )
                return self._labels(cells)
        if n_words:
            raise DataError(
                f"{self._strays(cells, words, kind)} Correct the file, mark a word as missing with "
                "--missing WORD" + ("." if form else f", or give --nominal {cells.name!r}.")
            )
        if kind == "date":
            return pd.Series(cells.spread(values).astype("datetime64[ms]"))
        if cells.unit:
            warn(f"{self._grid.path}: {cells.name!r} is read as numbers, without its {cells.unit}.")
        return pd.Series(cells.spread(values))

    @cached_property
    def _comma_columns(self) -> list[Cells]:
        unusual = (cells for cells in self._cells.values() if cells.plain is None)
        return [cells for cells in unusual if cells.evident_mark == ","]

    def _point_is_safe(self, cells: Cells) -> bool:
        if self._options.decimal is not None:
            return self._options.decimal == "."
        if cells.name in self._grid.typed:
            return True
        return not self._grid.point_is_doubtful and not self._comma_columns

    @cached_property
    def _evident_marks(self) -> set[str]:
        """A column that is not wanted is evidence too."""
        every = (self._cells.get(name) or self._cells_of(name) for name in self._columns)
        return {mark for cells in every if (mark := cells.evident_mark)}

    def _numbers(self, cells: Cells) -> Floats:
        is_typed = cells.name in self._grid.typed
        mark = self._options.decimal or ("." if is_typed else cells.evident_mark)
        if mark is None and cells.depends_on_mark.any():
            is_numeric = cells.counts[~np.isnan(cells.numbers("."))].sum() >= cells.counts.sum() / 2
            row = int(cells.rows_with(cells.depends_on_mark)[0])
            if not is_numeric or ("." in cells.text_at(row) and self._point_is_safe(cells)):
                mark = "."
            elif len(self._evident_marks) == 1:
                (mark,) = self._evident_marks
            else:
                one, other = (value_name(cells.numbers(m)[cells.codes[row]]) for m in ".,")
                raise DataError(
                    f"{self._place(row)}: {cells.text_at(row)!r} in {cells.name!r} could be {one} "
                    f"or {other}. Give the decimal mark with --decimal '.' or --decimal ','."
                )
        return cells.numbers(mark or ".")

    @staticmethod
    def _looks_like_dates(cells: Cells) -> bool:
        commonest = cells.distinct
        if len(commonest) > _TRIED_AS_DATES:
            order = np.argsort(-np.where(cells.means_no_number, 0, cells.counts), kind="stable")
            commonest = commonest.take(order[:_TRIED_AS_DATES])
        return any(dates.spelling(text) for text in commonest.to_pylist())

    def _dates(self, cells: Cells) -> Floats:
        spelled = [dates.spelling(text) for text in cells.distinct.to_pylist()]
        orders = {self._options.date_order or ""} - {""} or dates.evident_orders(spelled)
        in_doubt = np.array([dates.depends_on_order(parts) for parts in spelled], dtype=bool)
        if len(orders) != 1 and cells.counts[in_doubt].any():
            if sum(parts is not None for parts in spelled) < len(spelled) / 2:
                return dates.milliseconds(spelled, "dmy")
            row = int(cells.rows_with(in_doubt)[0])
            raise DataError(
                f"{self._place(row)}: {cells.text_at(row)!r} in {cells.name!r} could have the day "
                "or the month first. Give --date-order dmy or --date-order mdy."
            )
        return dates.milliseconds(spelled, min(orders, default="dmy"))

    @staticmethod
    def _is_marked_as_text(cells: Cells, words: Bools) -> bool:
        texts = cells.distinct.filter(words).to_pylist()
        return all(safe_text.unescape(text) != text for text in texts)

    def _labels(self, cells: Cells, declared: tuple[str, ...] = ()) -> pd.Series:
        texts = [safe_text.unescape(text) for text in cells.distinct.to_pylist()]
        if known := set(declared):
            # A column of whole numbers with a gap in it is often saved as 1.0, 2.0.
            texts = [
                value_name(float(text))
                if text not in known and re.fullmatch(r"-?\d+\.0+", text)
                else text
                for text in texts
            ]
        labels = sorted(set(texts))
        if all(_PLAIN_NUMBER.fullmatch(label) for label in labels):
            labels.sort(key=float)
        if not declared:
            self._warn_of_case(cells.name, labels)
        position = {label: at for at, label in enumerate(labels)}
        narrowest = np.min_scalar_type(-len(labels) - 1)
        codes = np.array([*(position[text] for text in texts), -1], narrowest).take(cells.codes)
        return pd.Series(pd.Categorical.from_codes(codes, labels), copy=False)

    def _warn_of_case(self, name: str, labels: list[str]) -> None:
        spellings = defaultdict(list)
        for label in labels:
            spellings[label.casefold()].append(label)
        if alike := next((group for group in spellings.values() if len(group) > 1), None):
            warn(
                f"{self._grid.path}: {name!r} has labels that differ only in case, such as "
                f"{listing(alike)}. They stay distinct; correct the file if they should not."
            )

    def _place(self, row: int) -> str:
        return f"{self._grid.path}, line {self._grid.lines_of(np.array([row]))[0]}"

    def _strays(self, cells: Cells, words: Bools, kind: str) -> str:
        rows = cells.rows_with(words)
        places = zip(rows[:5], self._grid.lines_of(rows[:5]), strict=True)
        shown = ", ".join(f"{listing([cells.text_at(row)])} on line {line}" for row, line in places)
        more = f" and {counted(len(rows) - 5, 'more row')}" if len(rows) > 5 else ""
        content = "dates" if kind == "date" else "numbers"
        return f"{self._grid.path}: {cells.name!r} holds {content}, but has {shown}{more}."
