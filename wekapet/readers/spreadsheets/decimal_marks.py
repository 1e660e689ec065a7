"""Decides whether 1.250 and 1,250 mean a little over one, or over a thousand."""

from collections.abc import Callable, Mapping
from functools import cached_property

from wekapet.data.dataset import Notation
from wekapet.data.frames import value_name
from wekapet.errors import DataError, listing
from wekapet.readers.options import read_option
from wekapet.readers.spreadsheets.cells import Cells
from wekapet.readers.spreadsheets.grid import Grid


class DecimalMarks:
    """Finds each column's decimal mark from its own cells, from training, or from its neighbours.

    ``witnesses`` returns the columns that may be evidence for others, and is slow to call.
    ``trained`` has the columns that showed a mark in the file that a model learnt from.
    """

    def __init__(
        self, grid: Grid, witnesses: Callable[[], list[Cells]], trained: Mapping[str, Notation]
    ) -> None:
        self._grid, self._witnesses, self._trained = grid, witnesses, trained

    def mark_of(self, cells: Cells, is_known_numeric: bool) -> str:
        """The column's decimal mark, or '' if it makes no difference."""
        if self._shown_by(cells) == "," and self._grid.separator != ";" and not is_known_numeric:
            self._refuse_both_marks(cells)
        if mark := self._shown_by(cells):
            return mark
        if not (cells.holds(".") or cells.holds(",")) or not cells.is_mostly_numbers:
            return ""
        if mark := self._as_in_training(cells):
            return mark
        if not cells.holds(",") and self._point_is_plain:
            return "."
        if not cells.depends_on_mark.any():
            return ""
        if len(self._shown_by_file) == 1:
            return min(self._shown_by_file)
        raise self._doubt(cells)

    def _doubt(self, cells: Cells) -> DataError:
        row = int(cells.rows_with(cells.depends_on_mark)[0])
        one, other = (value_name(cells.numbers(mark)[cells.codes[row]]) for mark in ".,")
        text = cells.text_at(row)
        return DataError(
            f"{self._grid.place(row)}: {text!r} in {cells.name!r} could be {one} or {other}. "
            f"Give {read_option('decimal', '.')}, or ','."
        )

    def _shown_by(self, cells: Cells) -> str | None:
        """Between commas, points alone never show that they group thousands: 1.200.300 is text."""
        mark = cells.evident_mark
        return None if mark == self._grid.separator == "," and not cells.holds(",") else mark

    @cached_property
    def _comma_columns(self) -> list[Cells]:
        unusual = (c for c in self._witnesses() if c.plain is None or c.plain_mark == ",")
        return [cells for cells in unusual if self._shown_by(cells) == ","]

    @property
    def _point_is_plain(self) -> bool:
        separator = self._grid.separator
        return separator == "," or (separator != ";" and not self._comma_columns)

    @cached_property
    def _shown_by_file(self) -> set[str]:
        # Semicolons and workbooks come from the places that write decimal commas.
        expects_commas = self._grid.separator in (";", None)
        return {
            mark
            for cells in self._witnesses()
            if (mark := self._shown_by(cells)) and cells.is_all_numbers
            if mark == "." or expects_commas or not cells.could_be_choices
        }

    @cached_property
    def _departs_from_training(self) -> bool:
        return any(
            self._shown_by(cells) not in (None, self._trained[cells.name].decimal)
            for cells in self._witnesses()
            if cells.name in self._trained
        )

    @cached_property
    def _trained_throughout(self) -> Notation | None:
        """A column of whole numbers showed no mark in training, but its neighbours may have."""
        by_mark = {notation.decimal: notation for notation in self._trained.values()}
        return by_mark.popitem()[1] if len(by_mark) == 1 else None

    def _as_in_training(self, cells: Cells) -> str:
        """The training file's mark if this file seems to be written in the same way, or else ''."""
        trained = self._trained.get(cells.name) or self._trained_throughout
        if trained is None or self._departs_from_training:
            return ""
        mark, separator = trained.decimal, self._grid.separator
        if separator != trained.separator and cells.holds("." if mark == "," else ","):
            if (separator, mark) == (";", "."):
                return ""
            if separator == mark == "," and cells.depends_on_mark.any():
                raise self._doubt(cells)
        return mark

    def _refuse_both_marks(self, cells: Cells) -> None:
        if self._grid.separator and self._point_columns:
            raise DataError(
                f"{self._grid.path}: {cells.name!r} has commas in its numbers, and "
                f"{listing(self._point_columns, 2)} points. If it holds codes, give "
                f"{read_option('nominal', [cells.name])}; if both marks are decimal, "
                f"{read_option('numeric', [cells.name])}; if the points group thousands, "
                f"{read_option('decimal', ',')}."
            )

    @cached_property
    def _point_columns(self) -> list[str]:
        return [
            cells.name
            for cells in self._witnesses()
            if cells.evident_mark == "."
            or (self._point_is_plain and cells.plain is not None and cells.holds("."))
        ]
