"""Folds that the caller gives: a column, a file, a test set, a list or a splitter."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.asking import is_scikit_learns
from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import DataError, counted, listing
from wekapet.resampling.splits import Resampling, Split

# scikit-learn's PredefinedSplit gives this fold to rows that are only trained on.
_NEVER_TESTED = "-1"
# The lists of training rows then take 400 MB.
_MOST_LISTED_ROWS = 10**8


class GivenFolds(Resampling):
    """A design in which each data set has folds of its own."""

    def _settings(self) -> dict[str, Any]:
        return {"cv": self._title()}

    def _title(self) -> str:
        return "given folds"


@dataclass(frozen=True)
class NumberedFolds(GivenFolds):
    """Training and test rows by repeat and fold. They are positions among all the rows, from 0."""

    folds: Mapping[tuple[int, int], tuple[Ints, Ints]]
    origin: str

    def _splits(self, data: Dataset) -> Iterator[Split]:
        repeats: dict[int, list[int]] = {}
        for repeat, fold in sorted(self.folds):
            repeats.setdefault(repeat, []).append(fold)
        if len({len(folds) for folds in repeats.values()}) > 1:
            raise DataError(f"the repeats in {self.origin} have different numbers of folds.")
        for repeat_number, (repeat, folds) in enumerate(repeats.items(), 1):
            for fold_number, fold in enumerate(folds, 1):
                train, test = self.folds[repeat, fold]
                _check(train, test, data, f"repeat {repeat}, fold {fold} of {self.origin}")
                yield Split(
                    repeat_number, fold_number, train.astype(np.int32), test.astype(np.int32)
                )


def _check(train: Ints, test: Ints, data: Dataset, where: str) -> None:
    for role, rows in (("training", train), ("test", test)):
        if (beyond := rows[(rows < 0) | (rows >= len(data))]).size:
            raise DataError(
                f"{where} has row {beyond[0]}, and the rows are 0 to {len(data) - 1}. Check that "
                "the folds are this data set's, and count from 0."
            )
        if not data.has_class[rows].any():
            raise DataError(f"{where} has no {role} row with a class. Correct the folds.")
    if (both := np.intersect1d(train, test)).size:
        raise DataError(f"{where} both trains on row {both[0]} and tests it. Correct the folds.")
    if len(np.unique(test)) < len(test):
        raise DataError(f"{where} tests a row twice. Correct the folds.")


@dataclass(frozen=True, eq=False)
class ColumnFolds(GivenFolds):
    """Each value of a column is tested in turn. Training rows keep the order of the table."""

    column: pd.Series

    def _splits(self, data: Dataset) -> Iterator[Split]:
        rows = np.flatnonzero(data.has_class).astype(np.int32)
        cells = self.column.astype(object).map(frames.value_name, na_action="ignore").fillna("")
        values = cells.astype(str).str.strip().str.casefold().iloc[rows]
        where = f"the fold column {self.column.name!r}"
        if (absent := rows[values.isin(["", "?", "na", "nan"]).to_numpy()]).size:
            raise DataError(
                f"{where} is missing in {counted(len(absent), 'row')}, first in row "
                f"{absent[0] + 1}. Fill it in; {_NEVER_TESTED} keeps a row for training only."
            )
        numbers = pd.to_numeric(values, errors="coerce")
        codes, distinct = pd.factorize(values if numbers.isna().any() else numbers, sort=True)
        names = list(map(frames.value_name, distinct))
        tested = _tested_values(names, where)
        if len(tested) * len(rows) > _MOST_LISTED_ROWS:
            raise DataError(
                f"{where} has {len(tested):,} values, too many for folds. Name another."
            )
        for number, name in enumerate(tested, 1):
            is_tested = codes == names.index(name)
            yield Split(1, number, rows[~is_tested], rows[is_tested])


def _tested_values(names: list[str], where: str) -> list[str]:
    if len(names) < 2:
        raise DataError(f"{where} has only the value {listing(names)}. Name another column.")
    if not {"train", "training"} & set(names):
        return [name for name in names if name != _NEVER_TESTED]
    if len(names) > 2:
        raise DataError(
            f"{where} has {listing(names)}, so it is not clear which rows to test. Give it only "
            "'train' and 'test', or the numbers of folds."
        )
    return [name for name in names if name not in ("train", "training")]


@dataclass(frozen=True)
class GivenTest(Resampling):
    """The test rows follow the first ``training_rows``."""

    training_rows: int = 0

    def _splits(self, data: Dataset) -> Iterator[Split]:
        train, test = np.split(np.arange(len(data), dtype=np.int32), [self.training_rows])
        yield Split(1, 1, train, test)

    def _settings(self) -> dict[str, Any]:
        return {"cv": self._title()}

    def _title(self) -> str:
        return "a fixed test set"


class LastRow(Resampling):
    """The last row is tested, and the rest train in their order."""

    def _splits(self, data: Dataset) -> Iterator[Split]:
        rows = np.flatnonzero(data.has_class).astype(np.int32)
        yield Split(1, 1, rows[:-1], rows[-1:])

    def _settings(self) -> dict[str, Any]:
        return {}

    def _title(self) -> str:
        return "the last row"


@dataclass(frozen=True)
class Splitter(Resampling):
    """A splitter of scikit-learn's. It gets only the rows with a class, so that it can stratify."""

    splitter: Any

    def _splits(self, data: Dataset) -> Iterator[Split]:
        labelled = data.labelled()
        X, y = np.empty((len(labelled), 1)), frames.to_labels(labelled)
        groups = {} if labelled.groups is None else {"groups": labelled.groups}
        try:
            pairs = list(self.splitter.split(X, y, **groups))
        except ValueError as error:
            needs_groups = not groups and "groups" in str(error)
            remedy = "Give groups=." if needs_groups else "Change cv."
            raise DataError(f"{self._title()} cannot divide the rows: {error} {remedy}") from None
        is_repeated = is_scikit_learns(
            self.splitter, "model_selection", "RepeatedKFold", "RepeatedStratifiedKFold"
        )
        repeats = self.splitter.n_repeats if is_repeated else 1
        return _numbered(pairs, np.flatnonzero(data.has_class), len(pairs) // repeats)

    def _settings(self) -> dict[str, Any]:
        return {"cv": self._title()}

    def _title(self) -> str:
        return repr(self.splitter)


@dataclass(frozen=True)
class ListedFolds(GivenFolds):
    """Pairs of training and test positions among all the rows."""

    pairs: list[Any]

    def _splits(self, data: Dataset) -> Iterator[Split]:
        return _numbered(self.pairs, np.arange(len(data)), len(self.pairs))


def _numbered(pairs: list[Any], rows: Ints, per_repeat: int) -> Iterator[Split]:
    """``pairs`` hold positions in ``rows``."""
    if not pairs:
        raise DataError("cv gives no folds.")
    for at, pair in enumerate(pairs):
        parts = [np.asarray(part) for part in pair]
        if len(parts) != 2 or not all(
            len(part) and part.dtype.kind in "iu" and 0 <= part.min() <= part.max() < len(rows)
            for part in parts
        ):
            raise DataError(f"folds must be row positions from 0 to {len(rows) - 1}.")
        repeat, fold = divmod(at, per_repeat)
        yield Split(repeat + 1, fold + 1, *(rows[part].astype(np.int32) for part in parts))
