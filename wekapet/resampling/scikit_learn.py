"""scikit-learn's splitters, and folds that the caller lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data import frames
from wekapet.data.asking import is_scikit_learns
from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import DataError
from wekapet.resampling.given_folds import GivenFolds
from wekapet.resampling.splits import Resampling, Split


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
    pairs: list[Any]

    def _splits(self, data: Dataset) -> Iterator[Split]:
        rows = np.flatnonzero(data.has_class)
        # Folds that stay within the number of rows that have a class count only those.
        if any(np.max(part, initial=0) >= len(rows) for pair in self.pairs for part in pair):
            rows = np.arange(len(data))
        return _numbered(self.pairs, rows, len(self.pairs))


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
