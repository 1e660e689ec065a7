"""Decides what each column of a grid holds, and says so wherever that is in doubt."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from wekapet.data import time_zones
from wekapet.data.cell_text import numbers_among
from wekapet.data.dataset import FRACTION, Bools, Column, Dataset, Floats, Notation, Schema
from wekapet.data.spellings import as_declared
from wekapet.errors import DataError, counted, listing, warn
from wekapet.readers import safe_text
from wekapet.readers.options import ReadOptions, read_option
from wekapet.readers.spreadsheets import dates
from wekapet.readers.spreadsheets.cells import MISSING_WORDS, Cells
from wekapet.readers.spreadsheets.decimal_marks import DecimalMarks
from wekapet.readers.spreadsheets.grid import Grid

_TRIED_AS_DATES = 20
_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


@dataclass
class TooManyClassesError(Exception):
    """The class has at least ``count`` values, which is over the limit, so they were not read."""

    count: int


class ColumnTypes:
    """Gives types to a grid's ``wanted`` columns: the type asked for, or else an inferred one."""

    def __init__(
        self,
        grid: Grid,
        wanted: Mapping[str, Column | None],
        target: str | None,
        options: ReadOptions,
    ) -> None:
        self._grid, self._wanted, self._target, self._options = grid, wanted, target, options
        self._columns = dict(zip(grid.names, grid.columns, strict=True))
        self._positions = dict(zip(grid.names, grid.positions, strict=True))
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            self._cells = {cells.name: cells for cells in pool.map(self._cells_of, wanted)}
        trained = {name: self._trained(name) for name in wanted if self._trained(name).decimal}
        self._marks = DecimalMarks(grid, self._witnesses_of_marks, trained)

    def dataset(self, names: Sequence[str]) -> Dataset:
        """Reads these columns into a table that has no class."""
        size = len(self._grid.columns[0])
        columns, cells = [], np.empty((len(names), size))
        for at, name in enumerate(names):
            column, cells[at] = self._read(self._cells[name], self._wanted[name])
            notation = replace(column.written, missing=self._missing_words(name))
            columns.append(replace(column, notation=None if notation == Notation() else notation))
        return Dataset(Schema(tuple(columns)), cells.T, np.full(size, np.nan), np.ones(size))

    def _trained(self, name: str) -> Notation:
        form = self._wanted.get(name)
        return form.written if form else Notation()

    def _missing_words(self, name: str) -> tuple[str, ...]:
        return (*self._options.missing, *self._trained(name).missing)

    def _cells_of(self, name: str) -> Cells:
        form = self._wanted.get(name)
        is_label = self._grid.quotes_text and form is not None and "?" in form.values
        missing = ("", *(() if is_label else ("?",)), *self._missing_words(name))
        return Cells(name, self._columns[name], missing)

    @cached_property
    def _all_cells(self) -> list[Cells]:
        """Every column, because one that is not wanted may still show how the file is written."""
        return [self._cells.get(name) or self._cells_of(name) for name in self._columns]

    def _witnesses_of_marks(self) -> list[Cells]:
        labels = {name for name, form in self._wanted.items() if form and form.is_nominal}
        return [
            cells
            for cells in self._all_cells
            if cells.name not in labels and (cells.plain is not None or not cells.has_codes)
        ]

    def _read(self, cells: Cells, form: Column | None) -> tuple[Column, Floats]:
        if form is not None and form.kind == "text":
            return _free_text(cells)
        if form is not None and form.is_nominal:
            return self._labels(cells, form)
        if form is None and cells.plain is None:
            if cells.has_codes or cells.means_no_number.all():
                return self._labels(cells)
            is_date = _looks_like_dates(cells)
        else:
            is_date = form is not None and form.kind == "date"
        if is_date:
            order = self._date_order(cells)
            values, zone = dates.milliseconds(cells.distinct, order or "dmy"), ""
            if (has_zone := time_zones.name_a_zone(cells.distinct)).any():
                zone = self._trained(cells.name).time_zone or "UTC"
                values = time_zones.localised(values, ~has_zone, zone, cells.name)
            column = Column(cells.name, "date", notation=Notation(date_order=order, time_zone=zone))
        else:
            is_typed = self._positions[cells.name] in self._grid.typed
            mark = self._options.decimal or (
                "." if is_typed else self._marks.mark_of(cells, is_known_numeric=form is not None)
            )
            # A workbook's numbers were never written with a mark.
            notation = Notation()
            if self._options.decimal or (mark and not is_typed):
                notation = Notation(decimal=mark, separator=self._grid.separator or "")
            column = Column(cells.name, "numeric", notation=notation)
            if cells.plain is not None and mark in ("", cells.plain_mark):
                return self._with_unit(column, cells.plain, mark)
            values = cells.numbers(mark or ".")
        if self._has_too_many_words(cells, values, column, form):
            return self._labels(cells)
        if is_date:
            return column, cells.spread(values)
        return self._with_unit(column, cells.spread(values), mark, cells.unit)

    def _has_too_many_words(
        self, cells: Cells, values: Floats, column: Column, form: Column | None
    ) -> bool:
        """Whether the column is labels after all. Words among numbers are an error."""
        written = ~cells.means_no_number
        words = written & np.isnan(values)
        n_words, n_written = int(cells.counts[words].sum()), int(cells.counts[written].sum())
        if not n_words:
            return False
        remedy = ""
        if form is None:
            # Different numbers and a word or two for "unknown", however often it occurs.
            varied = (written & ~words).sum() > (2 if words.sum() == 1 else 10 * words.sum())
            if (n_words > n_written / 2 and not varied) or _is_marked_as_text(cells, words):
                return True
            remedy = f"; if the column holds labels, {read_option('nominal', [cells.name])}"
        if cells.rows_with(words).tolist() == [0]:
            (line,) = self._grid.lines_of(np.array([0]))
            remedy += f"; if that line has the names, {read_option('header_row', line)}"
        strays = cells.distinct.filter(pa.array(words)).to_pylist()
        as_missing = read_option("missing", strays) if len(strays) <= 3 else read_option("missing")
        raise DataError(
            f"{self._strays(cells, words, column)} Correct the file or, for a missing value, give "
            f"{as_missing}{remedy}."
        )

    def _with_unit(
        self, column: Column, values: Floats, mark: str, unit: str = ""
    ) -> tuple[Column, Floats]:
        name = column.name
        if missing := self._missing_words(name):
            values = np.where(np.isin(values, numbers_among(missing, mark or ".")), np.nan, values)
        if unit and self._wanted[name] is None:
            warn(f"{self._grid.path}: {name!r} is read as numbers, without its {unit}.")
        unit = unit or (FRACTION if self._positions[name] in self._grid.percentages else "")
        return column.with_notation(unit=unit), values

    def _date_order(self, cells: Cells) -> str:
        """Whether the column's dates are 'dmy' or 'mdy'; '' if that makes no difference."""
        if self._options.date_order:
            return self._options.date_order
        proved, in_doubt = dates.evidence_of_order(cells.distinct)
        if len(proved) == 1:
            return min(proved)
        trained = {self._trained(cells.name).date_order} - {""}
        trained = trained or {self._trained(name).date_order for name in self._wanted} - {""}
        if not proved and len(trained) == 1:
            return min(trained)
        if not in_doubt.any() or dates.are_dates(cells.distinct).mean() < 0.5:
            return ""
        row = int(cells.rows_with(in_doubt)[0])
        raise DataError(
            f"{self._grid.place(row)}: {cells.text_at(row)!r} in {cells.name!r} could have the day "
            f"or the month first. Give {read_option('date_order', 'dmy')}, or 'mdy'."
        )

    def _labels(self, cells: Cells, form: Column | None = None) -> tuple[Column, Floats]:
        declared = form.values if form else ()
        # Some of the values may be words such as NA. The exact check follows.
        count = len(cells.distinct) - len(MISSING_WORDS)
        if cells.name == self._target and not declared and count > self._options.limit("classes"):
            raise TooManyClassesError(count)
        texts = [safe_text.unescape(text) for text in cells.distinct.to_pylist()]
        if declared:
            texts = as_declared(texts, declared, self._trained(cells.name).spelling)
            gaps = set(MISSING_WORDS) - set(declared)
        else:
            gaps = self._words_for_missing(cells, is_named_nominal=form is not None)
        labels = sorted(set(texts) - gaps)
        if all(_PLAIN_NUMBER.fullmatch(label) for label in labels):
            labels.sort(key=float)
        position = {label: at for at, label in enumerate(labels)}
        codes = np.array([position.get(text, np.nan) for text in texts], np.float64)
        return Column(cells.name, "nominal", tuple(labels)), cells.spread(codes)

    def _words_for_missing(self, cells: Cells, is_named_nominal: bool) -> set[str]:
        """NA and its like are missing if the file also has them among numbers or dates."""
        found = cells.among(MISSING_WORDS) - ({"NA"} if self._grid.has_bare_na else set())
        if not found or cells.is_all_numbers:
            return found
        if is_named_nominal:
            return set()
        where = f"{self._grid.path}: {cells.name!r}"
        as_labels = read_option("nominal", [cells.name])
        for word in sorted(found):
            if not (witness := self._words_among_numbers.get(word)):
                raise DataError(
                    f"{where} has {word!r}, which could be a label or a missing value. Give "
                    f"{read_option('missing', [word])} if it is missing, and otherwise {as_labels}."
                )
            warn(
                f"{where} has {word!r}, which is read as missing, as it is in {witness!r}. If "
                f"it is a label, give {as_labels}."
            )
        return found

    @cached_property
    def _words_among_numbers(self) -> dict[str, str]:
        return {
            word: cells.name
            for cells in reversed(self._all_cells)
            for word in cells.among(MISSING_WORDS)
            if cells.is_all_numbers or _looks_like_dates(cells)
        }

    def _strays(self, cells: Cells, words: Bools, column: Column) -> str:
        rows = cells.rows_with(words)
        places = zip(rows[:5], self._grid.lines_of(rows[:5]), strict=True)
        shown = ", ".join(f"{listing([cells.text_at(row)])} on line {line}" for row, line in places)
        more = f" and {counted(len(rows) - 5, 'more row')}" if len(rows) > 5 else ""
        content = "dates" if column.kind == "date" else "numbers"
        return f"{self._grid.path}: {cells.name!r} holds {content}, but has {shown}{more}."


def _free_text(cells: Cells) -> tuple[Column, Floats]:
    texts = [safe_text.unescape(text) for text in cells.distinct.to_pylist()]
    values, codes = np.unique(np.array(texts, dtype=object), return_inverse=True)
    return Column(cells.name, "text", tuple(values)), cells.spread(codes.astype(np.float64))


def _looks_like_dates(cells: Cells) -> bool:
    commonest = cells.distinct
    if len(commonest) > _TRIED_AS_DATES:
        order = np.argsort(-np.where(cells.means_no_number, 0, cells.counts), kind="stable")
        commonest = commonest.take(order[:_TRIED_AS_DATES])
    return bool(dates.are_dates(commonest).any())


def _is_marked_as_text(cells: Cells, words: Bools) -> bool:
    texts = cells.distinct.filter(pa.array(words)).to_pylist()
    return all(safe_text.unescape(text) != text for text in texts)
