"""Cross-validation that keeps each group of rows in one fold, and leave-one-out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints
from wekapet.errors import DataError, counted
from wekapet.option_names import option
from wekapet.resampling.splits import Resampling, Split, strata

# Leave-one-out's lists of training rows then take 400 MB.
_MOST_ROWS = 10_000


@dataclass(frozen=True)
class GroupedFolds(Resampling):
    """scikit-learn's grouped splitters do not repeat, and their folds change with its version."""

    folds: int
    repeats: int
    seed: int

    def _splits(self, data: Dataset) -> Iterator[Split]:
        assert data.groups is not None
        rows = np.flatnonzero(data.has_class).astype(np.int32)
        groups = np.unique(data.groups[rows], return_inverse=True)[1]
        classes = strata(data)[rows]
        if (count := int(groups.max()) + 1) < self.folds:
            raise DataError(
                f"{counted(count, 'group')} cannot fill {self.folds} folds. Lower "
                f"{option('cv', flag='folds')}."
            )
        shares = np.zeros((count, classes.max() + 1))
        np.add.at(shares, (groups, classes), 1 / np.bincount(classes)[classes])
        for repeat in range(self.repeats):
            # NumPy promises the same draws in every version only for RandomState.
            random = np.random.RandomState(self.seed + repeat)
            fold_of_row = self._dealt(shares, random.permutation(count))[groups]
            for fold in range(self.folds):
                train = random.permutation(rows[fold_of_row != fold])
                yield Split(repeat + 1, fold + 1, train, rows[fold_of_row == fold])

    def _dealt(self, shares: Floats, order: Ints) -> Ints:
        """Each group goes to the fold that has least of its classes, or else least in all."""
        held, fold_of = np.zeros((self.folds, shares.shape[1])), np.zeros(len(shares), np.intp)
        for group in order:
            # Rounded, so that the order of a machine's additions cannot break a tie.
            keys = np.round([held.sum(axis=1), (held * shares[group]).sum(axis=1)], 12)
            fold_of[group] = np.lexsort(keys)[0]
            held[fold_of[group]] += shares[group]
        return fold_of

    def _settings(self) -> dict[str, Any]:
        seeds = list(range(self.seed, self.seed + self.repeats))
        return {"folds": self.folds, "repeats": self.repeats, "seeds": seeds, "grouped": True}

    def _title(self) -> str:
        return f"{self.repeats} × {self.folds}-fold cross-validation by groups"


class LeaveOneOut(Resampling):
    """Each row is tested alone or, where there are groups, each group."""

    def _splits(self, data: Dataset) -> Iterator[Split]:
        rows = np.flatnonzero(data.has_class).astype(np.int32)
        units = rows if data.groups is None else data.groups[rows]
        distinct = np.unique(units)
        if len(distinct) < 2:
            raise DataError("leave-one-out needs two rows or groups.")
        if len(distinct) * len(rows) > _MOST_ROWS**2:
            raise DataError(
                f"leave-one-out would fit each model {len(distinct):,} times on {len(rows):,} "
                f"rows. Use {option('cv', 10, flag='folds')}."
            )
        for fold, unit in enumerate(distinct, 1):
            yield Split(1, fold, rows[units != unit], rows[units == unit])

    def _settings(self) -> dict[str, Any]:
        return {"cv": self._title()}

    def _title(self) -> str:
        return "leave-one-out"
