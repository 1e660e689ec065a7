"""A file that has been read: its columns, its class, and what a DataFrame cannot carry."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data import inputs
from wekapet.data.dataset import Dataset, Floats
from wekapet.data.identifiers import nearly_all_distinct
from wekapet.errors import DataError, counted, warn
from wekapet.readers.options import ReadOptions

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|row|no|nr|key)\.?$)|[a-z]I[dD]$|^column_1$")


@dataclass(frozen=True)
class DataFile:
    path: Path
    X: pd.DataFrame
    y: pd.Series | None
    weights: Floats
    options: ReadOptions
    header_line: int = 0
    column_weights: Mapping[str, float] = field(default_factory=dict)

    @property
    def text_columns(self) -> list[str]:
        """ARFF's string attributes. Every other column of strings is categorical."""
        return [str(name) for name, kind in self.X.dtypes.items() if kind == np.dtype(object)]

    def summary(self) -> str:
        kinds = [
            "date" if kind.kind == "M" else "numeric" if kind.kind == "f" else "nominal"
            for kind in self.X.dtypes
        ]
        columns = (
            f"{kinds.count('numeric'):,} numeric and {kinds.count('nominal'):,} nominal columns"
        )
        parts = [counted(len(self.X), "row"), columns]
        if "date" in kinds:
            parts.append(counted(kinds.count("date"), "date column"))
        if self.y is not None and self.y.dtype.kind not in "fM":
            declared = (
                self.y.cat.categories if self.y.dtype == "category" else self.y.dropna().unique()
            )
            parts.append(f"{counted(len(declared), 'class')} in {self.y.name!r}")
        parts.append(counted(int(self.X.isna().to_numpy().sum()), "missing cell"))
        if (self.weights != 1).any():
            parts.append("row weights")
        if self.header_line > 1:
            parts.append(f"header on line {self.header_line}")
        return f"{self.path}: {', '.join(parts)}"

    def warn_of_identifiers(self) -> None:
        for name, series in self.X.items():
            if series.dtype.kind == "M" or (series.dtype.kind == "f" and not _numbers_rows(series)):
                continue
            known = int(series.count())
            most = len(series.cat.categories) if series.dtype == "category" else known
            if nearly_all_distinct(known, most) and nearly_all_distinct(known, series.nunique()):
                warn(
                    f"{self.path}: nearly every value of {name!r} is distinct, as in an identifier "
                    f"or free text. Leave it out with --ignore {name!r}."
                )

    def dataset(self) -> Dataset:
        """For classification."""
        y = self.y
        if y is None or y.isna().all():
            raise DataError(
                f"{self.path}: no row has a class. Name the class column with --target."
            )
        if y.dtype.kind in "fM":
            raise DataError(
                f"{self.path}: the class {y.name!r} is numeric or a date, and a classifier needs "
                "labels. Name another column with --target, or make its values labels with "
                f"--nominal {y.name!r}."
            )
        data = inputs.dataset_of(self.X, y, self.weights, text=self.text_columns)
        self.options.enforce("classes", len(data.schema.classes), f"{self.path}, class {y.name!r}")
        if len(data.schema.classes) > max(20, len(data) / 2):
            warn(f"{self.path}: most rows have a class of their own in {y.name!r}. See --target.")
        columns = tuple(
            replace(column, weight=self.column_weights.get(column.name, 1.0))
            for column in data.schema.columns
        )
        return replace(data, schema=replace(data.schema, columns=columns))


def _numbers_rows(series: pd.Series) -> bool:
    values = series.to_numpy()
    if _ID_NAME.search(str(series.name)):
        return bool((values == np.floor(values)).all())
    return len(values) >= 30 and values[1] - values[0] == 1 and bool((np.diff(values) == 1).all())
