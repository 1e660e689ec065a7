"""A file that has been read: its columns, its class, and what a DataFrame cannot carry."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data import declared, frames, identifiers, inputs
from wekapet.data.dataset import Dataset, Floats, Schema
from wekapet.data.overview import overview_of
from wekapet.errors import DataError, blaming, counted, listing, warn
from wekapet.readers.options import ReadOptions, find_column, find_columns, read_option
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.typed_table import TypedTable


@dataclass(frozen=True)
class DataFile:
    """A data file. ``as_read`` is its table with the file's own labels, and any class or none.

    ``model`` is the schema of the fitted model whose columns were looked for, if there is one.
    ``totals`` counts the rows that were left out because they sum up the others.
    """

    path: Path
    source: Grid | TypedTable
    as_read: Dataset
    options: ReadOptions
    model: Schema | None = None
    totals: int = 0

    @property
    def weights(self) -> Floats:
        return self.as_read.weights

    @cached_property
    def X(self) -> pd.DataFrame:
        """Every column but the class, as a DataFrame, which is dense even if the file is sparse."""
        cells = len(self.as_read) * len(self.as_read.schema.with_target)
        self.options.enforce("cells", cells, f"{self.path}, as a dense table")
        return frames.to_frame(self.as_read, copy=False)

    @cached_property
    def y(self) -> pd.Series | None:
        if self.as_read.schema.target is None:
            return None
        y = frames.to_labels(self.as_read)
        declares_numbers = isinstance(self.source, TypedTable) and self.source.declares_numbers
        declares_numbers |= y.name in self._named_numeric
        if y.dtype.kind != "f" or declares_numbers or self.model is not None:
            return y
        known = y.dropna()
        if (known != np.floor(known)).any() or (known.abs() > 2**53).any():
            return y
        y = y.astype("int64" if len(known) == len(y) else "Int64")
        y.attrs.clear()
        declared.mark_target(y, self.as_read.schema.class_position, self.as_read.cells.shape[1])
        return y

    @property
    def _named_numeric(self) -> set[str]:
        named = self.options.numeric if self.model is None else ()
        return find_columns(named, self.source.names, self.path)

    def dataset(self, target: inputs.TargetKind = "classes") -> Dataset:
        """The table to learn from, with its class checked. Rows without a class are kept."""
        y, data = self.y, self.as_read
        remedy = f"Name another column with {read_option('target')}"
        if y is None or data.schema.target is None or y.isna().all():
            raise DataError(f"{self.path}: no row has a class. {remedy}.")
        if target == "numbers" and y.dtype.kind not in "fi":
            raise DataError(
                f"{self.path}: the class {y.name!r} is not numeric, and a regressor needs numbers. "
                f"{remedy}."
            )
        if y.dtype.kind == "M" or (target == "classes" and y.dtype.kind == "f"):
            raise DataError(
                f"{self.path}: the class {y.name!r} is numeric or a date, and a classifier needs "
                f"labels. {remedy}, or make them labels with {read_option('nominal', [y.name])}."
            )
        inputs.refuse_nested(data.schema.with_target, self.path)
        if y.dtype.kind == "i" and target != "numbers":
            self.options.enforce("classes", y.nunique(), f"{self.path}, class {y.name!r}")
        column, labels = inputs.target_of(y, data.schema.target.name, target)
        self.warn_of_free_text(len(column.values))
        column = frames.with_order_noted(replace(column, notation=data.schema.target.notation), y)
        return replace(data, schema=replace(data.schema, target=column), labels=labels)

    def as_described(self) -> Dataset:
        """The table with the class that a model would take, even if it is unfit to learn from."""
        data, y = self.as_read, self.y
        assert y is not None and data.schema.target is not None
        if y.dtype.kind == "i" and y.notna().any():
            column, labels = inputs.target_of(y, data.schema.target.name, "classes")
            data = replace(data, schema=replace(data.schema, target=column), labels=labels)
        self.warn_of_free_text(len(data.schema.classes))
        return data

    def model_rows(self, *, labelled: bool = True) -> Dataset:
        """Every row, in the model's schema. A class that is absent or new to it is missing."""
        assert self.model is not None
        data = self.as_read
        data = data if labelled else replace(data, schema=Schema(data.schema.columns))
        with blaming(self.path):
            return frames.in_schema(data, self.model)

    def text_of(self, column: str) -> pd.Series:
        """The cells of any column as the file writes them, even of a column that was ignored."""
        name = find_column(column, self.source.names, self.path)
        return pd.Series(self.source.text_of(name), dtype=object, name=name)

    def cells_of(self, column: str) -> pd.Series:
        """Any column's cells for a CSV file. Those of a CSV file keep their guards and gaps."""
        name = find_column(column, self.source.names, self.path)
        return pd.Series(self.source.cells_of(name), dtype=object, name=name)

    def summary(self) -> str:
        data, y = self.as_read, self.y
        overview = overview_of(data)
        parts = [
            counted(len(data), "sparse row" if data.is_sparse else "row"),
            overview.columns_in_words(),
        ]
        if y is not None and y.dtype.kind not in "fM":
            parts.append(f"{counted(len(frames.declared_values(y)), 'class')} in {y.name!r}")
        parts.append(counted(overview.missing_cells, "missing cell"))
        if data.is_weighted:
            parts.append("row weights")
        if self.totals:
            parts.append(f"{counted(self.totals, 'row')} of totals left out")
        if isinstance(self.source, Grid):
            if self.source.empty_rows:
                parts.append(counted(self.source.empty_rows, "empty row"))
            if self.source.set_aside - {column.name for column in data.schema.with_target}:
                parts.append("row names left out")
            if self.source.header_line > 1:
                parts.append(f"header on line {self.source.header_line}")
        return f"{self.path}: {', '.join(parts)}"

    def check_row_numbers(self, *, may_stop: bool = True) -> None:
        """A model can learn from such a column where each class stands in the file."""
        is_declared = isinstance(self.source, TypedTable) and self.source.is_wekas
        names = [self.as_read.schema.names[at] for at in identifiers.row_numbers(self.as_read)]
        if names := [name for name in names if name not in self._named_numeric]:
            doubt = (
                f"{self.path}: the distinct whole numbers in {listing(names)} look like an "
                "identifier, from which a model would learn the order of the rows. Leave it out "
                f"with {read_option('ignore', names)}, or keep it with "
                f"{read_option('numeric', names)}."
            )
            if may_stop and not is_declared:
                raise DataError(doubt)
            warn(doubt)

    def warn_of_identifiers(self) -> None:
        """Columns that are read as text are passed over, as only a model knows if it needs them."""
        data = self.as_read
        for at in identifiers.identifier_columns(data):
            if (column := data.schema.columns[at]).is_free_text:
                continue
            distinct = f"{self.path}: nearly every value of {column.name!r} is distinct"
            if identifiers.is_prose(column):
                as_text = read_option("text", [column.name])
                warn(
                    f"{distinct}, as in free text. Each is read as one label, which tells a model "
                    f"nothing. A scheme that reads words needs {as_text}."
                )
            else:
                ignore = read_option("ignore", [column.name])
                warn(f"{distinct}, as in an identifier. Leave it out with {ignore}.")

    def warn_of_free_text(self, classes: int) -> None:
        rows = int(self.as_read.has_class.sum())
        is_many = classes > max(20, rows / 2) or (rows >= 5 and classes >= 0.9 * rows)
        if is_many and self.y is not None and self.y.nunique() > rows / 2:
            warn(
                f"{self.path}: most rows have a class of their own in {self.y.name!r}, which looks "
                f"like free text or an identifier. {advice_on_class(self.as_read.schema)}"
            )


def advice_on_class(schema: Schema) -> str:
    """Suggests the likeliest class among the columns: the first that has a few labels."""
    few = [c.name for c in schema.columns if c.kind == "nominal" and 1 < len(c.values) <= 100]
    if not few:
        return f"Name the class with {read_option('target')}."
    return f"Name the class, as in {read_option('target', few[0])}."
