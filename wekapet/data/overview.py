"""Counts a data set's rows, columns, missing values and classes."""

import math
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import counted


@dataclass(frozen=True)
class Overview:
    """A data set in figures. Every field is a plain value, so ``asdict`` makes JSON of it.

    The counts of columns and of missing cells leave out the class. ``class_counts`` has the rows
    of each declared class, in order and not weighted; it is empty if the target is numeric.
    """

    rows: int
    rows_without_class: int
    numeric_columns: int
    nominal_columns: int
    date_columns: int
    text_columns: int
    missing_cells: int
    class_counts: dict[str, int]

    @property
    def columns(self) -> int:
        return self.numeric_columns + self.nominal_columns + self.date_columns + self.text_columns

    @property
    def missing_share(self) -> float:
        return self.missing_cells / max(self.rows * self.columns, 1)

    @property
    def imbalance(self) -> float:
        """The rows of the largest class for each row of the smallest that has any, or NaN."""
        counts = [count for count in self.class_counts.values() if count]
        return max(counts) / min(counts) if counts else math.nan

    def columns_in_words(self) -> str:
        parts = [f"{self.numeric_columns:,} numeric and {self.nominal_columns:,} nominal columns"]
        rarer = {"date column": self.date_columns, "text column": self.text_columns}
        return ", ".join(parts + [counted(count, kind) for kind, count in rarer.items() if count])


def overview_of(data: Dataset) -> Overview:
    kinds = [column.kind for column in data.schema.columns]
    classes = data.schema.classes
    known = data.labels[data.has_class].astype(np.intp) if classes else np.zeros(0, np.intp)
    return Overview(
        rows=len(data),
        rows_without_class=int((~data.has_class).sum()),
        numeric_columns=kinds.count("numeric"),
        nominal_columns=kinds.count("nominal"),
        date_columns=kinds.count("date"),
        text_columns=kinds.count("text"),
        missing_cells=int(missing_by_column(data).sum()),
        class_counts=dict(
            zip(classes, np.bincount(known, minlength=len(classes)).tolist(), strict=True)
        ),
    )


def missing_by_column(data: Dataset) -> Ints:
    if not data.is_sparse:
        counts: Ints = np.isnan(data.cells).sum(axis=0)
        return counts
    gaps = data.cells.indices[np.isnan(data.cells.data)]
    return np.bincount(gaps, minlength=len(data.schema.columns))
