"""A table whose file states the type of each column, as ARFF and Parquet do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from wekapet.data import frames
from wekapet.data.cell_text import numbers_among
from wekapet.data.dataset import Column, Dataset, Floats, Ints
from wekapet.data.label_order import recoded
from wekapet.data.spellings import words_among_numbers
from wekapet.errors import DataError, listing
from wekapet.readers import safe_text
from wekapet.readers.options import ReadOptions, read_option


@dataclass(frozen=True)
class TypedTable:
    """A file's table before its class is chosen: ``data`` has every column, and none as the class.

    ``outputs`` are the columns that the file marks as labels, and ``marked_by`` names that mark.
    Columns in ``set_aside`` are read only on request. A class of whole numbers is labels unless
    ``declares_numbers`` is true, as in ARFF. ``integers`` holds the columns that a float may round.
    A file in one of Weka's formats ``is_wekas``, and its rows and labels stand as declared.
    """

    data: Dataset
    declares_numbers: bool
    relation: str = ""
    outputs: tuple[str, ...] = ()
    marked_by: str = ""
    set_aside: frozenset[str] = frozenset()
    integers: Mapping[str, pa.ChunkedArray] = field(default_factory=dict)
    is_wekas: bool = True

    def __len__(self) -> int:
        return len(self.data)

    def take(self, rows: Ints) -> "TypedTable":
        integers = {name: cells.take(rows) for name, cells in self.integers.items()}
        return replace(self, data=self.data.take(rows), integers=integers)

    def with_only(self, rows: Ints) -> "TypedTable":
        """These rows, without the labels that only the other rows had."""
        table, changed = self.take(rows), {}
        for at, column in enumerate(self.data.schema.columns):
            cells = table.data.values[:, at]
            if column.kind == "nominal":
                lost = set(np.setdiff1d(self.data.values[:, at], cells).tolist())
                kept = tuple(label for code, label in enumerate(column.values) if code not in lost)
                codes = frames.positions(frames.to_series(column, cells), kept)[0]
                changed[at] = replace(column, values=kept), codes
        return replace(table, data=table.data.with_columns(changed))

    @property
    def names(self) -> list[str]:
        return self.data.schema.names

    def text_of(self, name: str) -> list[str]:
        if name in self.integers:
            return list(self.integers[name].cast(pa.string()).fill_null("").to_pylist())
        ((column, cells),) = self.data.columns_at([self.names.index(name)])
        series = frames.to_series(column, cells).astype(object)
        return list(series.map(frames.value_name, na_action="ignore").fillna(""))

    def cells_of(self, name: str) -> list[str]:
        """The column as a CSV file would have it, where only a missing value is an empty cell."""
        cells = self.data.cells_at(self.names.index(name))
        pairs = zip(self.text_of(name), np.isnan(cells), strict=True)
        return ["" if is_missing else safe_text.escape(text) for text, is_missing in pairs]

    def dataset(
        self, names: Sequence[str], wanted: Mapping[str, Column | None], options: ReadOptions
    ) -> Dataset:
        """Takes these columns, as labels or text if ``wanted`` says so, with missing words NaN."""
        position = {name: at for at, name in enumerate(self.names)}
        data = self.data.select([position[name] for name in names])
        forms = [wanted[name] for name in names]
        trained = [form.written.missing if form else () for form in forms]
        for words in set(trained):
            positions = [at for at, its_words in enumerate(trained) if its_words == words]
            data = _with_words_missing(data, positions, (*options.missing, *words))

        def kind(column: Column, form: Column | None) -> str:
            return form.kind if form is not None and form.is_nominal else column.kind

        kinds = list(map(kind, data.schema.columns, forms))
        # Weka numbers strings in the order of their rows, so they are sorted here.
        positions = [
            at for at, column in enumerate(data.schema.columns)
            if column.kind == "text" or column.kind != kinds[at]
        ]  # fmt: skip
        changed = {
            at: _as_sorted_labels(column, cells, kinds[at] == "text")
            for at, (column, cells) in zip(positions, data.columns_at(positions), strict=True)
        }
        for at, (column, form) in enumerate(zip(data.schema.columns, forms, strict=True)):
            if column.is_nominal and form is not None and form.kind == "numeric":
                labels = frames.to_series(column, data.cells_at(at))
                as_numbers = replace(column, kind="numeric", values=())
                changed[at] = as_numbers, frames.numbers(labels, column)
            elif form is None and not self.is_wekas and column.kind == "nominal":
                _refuse_words_among_numbers(column)
        return data.with_columns(changed)


def _refuse_words_among_numbers(column: Column) -> None:
    if words := words_among_numbers(column.values):
        raise DataError(
            f"{column.name!r} holds numbers as text, beside {listing(words)}. If those mean a "
            f"missing value, give {read_option('missing', words[:5])} and "
            f"{read_option('numeric', [column.name])}; if all are labels, "
            f"{read_option('nominal', [column.name])}."
        )


def _as_sorted_labels(column: Column, cells: Floats, is_text: bool) -> tuple[Column, Floats]:
    series = frames.to_series(column, cells)
    values = tuple(map(frames.value_name, frames.declared_values(series)))
    labels = replace(column, kind="text" if is_text else "nominal", values=values)
    return labels, frames.positions(series, values)[0]


def _with_words_missing(data: Dataset, positions: list[int], words: tuple[str, ...]) -> Dataset:
    if not words:
        return data
    numbers, columns = numbers_among(words), list(data.schema.columns)
    has_number = np.full(len(columns), True)
    if data.is_sparse and 0 not in numbers:
        has_number[:] = False
        has_number[data.cells.indices[np.isin(data.cells.data, numbers)]] = True
    affected = []
    for at in positions:
        column = columns[at]
        columns[at] = column.with_notation(missing=words)
        if (column.kind == "numeric" and has_number[at]) or set(words) & set(column.values):
            affected.append(at)
    data = data.declared_as(columns)
    changed = {}
    for at, (column, cells) in zip(affected, data.columns_at(affected), strict=True):
        if column.is_nominal:
            kept = [value for value in column.values if value not in words]
            changed[at] = recoded(column, cells, column.values, kept)
        else:
            changed[at] = column, np.where(np.isin(cells, numbers), np.nan, cells)
    return data.with_columns(changed)
