"""What every resampling is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import DataError
from wekapet.option_names import option

_MOST_SPLITS = 100_000
_LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Split:
    """One fold's rows, as positions among all the rows. ``train`` is in the order of training."""

    repeat: int
    fold: int
    train: Ints
    test: Ints

    def among_labelled(self, data: Dataset) -> "Split":
        """The same split of ``data.labelled()``."""
        if (known := data.has_class).all():
            return self
        position = (known.cumsum() - 1).astype(self.train.dtype)
        train, test = (position[rows[known[rows]]] for rows in (self.train, self.test))
        return Split(self.repeat, self.fold, train, test)


@dataclass(frozen=True, eq=False)
class DatasetFolds:
    """A data set and the splits that it is divided into: all that a worker needs of it."""

    data: Dataset
    splits: tuple[Split, ...]


def strata(data: Dataset) -> Ints:
    """Each row's class, with one more for the rows that have none. Numbers are all one class."""
    classes = len(data.schema.classes)
    known = data.labels if classes else 0
    return np.where(data.has_class, known, max(classes, 1)).astype(np.intp)


def seeds_of_repeats(first: int, repeats: int, folds: int = 1) -> list[int]:
    """Give each repeat's seed, having checked that the design is of a size that can be held."""
    if repeats * folds > _MOST_SPLITS and repeats > 1:
        raise DataError(
            f"{repeats:,} repeats make {repeats * folds:,} splits of each data set, and the limit "
            f"is {_MOST_SPLITS:,}. Lower {option('n_repeats', flag='repeats')}."
        )
    if first + repeats - 1 > _LARGEST_SEED:
        raise DataError(
            f"The last repeat would have the seed {first + repeats - 1}, and Weka's largest is "
            f"{_LARGEST_SEED}. Lower {option('seed')}."
        )
    return list(range(first, first + repeats))


class Resampling:
    """A way to divide a data set's rows into training and test parts.

    The significance test that is valid for the splits follows from their shape.

    The members are hidden because some subclasses are public. Other packages use a Design.
    """

    def _splits(self, data: Dataset) -> Iterator[Split]:
        raise NotImplementedError

    def _settings(self) -> dict[str, Any]:
        """Describe the design for the manifest. A study resumes only with equal settings."""
        raise NotImplementedError

    def _title(self) -> str:
        """Describe the design in words, for reports."""
        raise NotImplementedError


def subsample_training_rows(
    data: Dataset, splits: Sequence[Split], percent: float
) -> tuple[Split, ...]:
    """A stratified sample of each training set, in its order. A larger one holds the smaller."""
    if percent == 100:
        return tuple(splits)
    classes, smaller = strata(data), []
    for split in splits:
        random = np.random.RandomState([split.repeat, split.fold])
        own, place = classes[split.train], np.empty(len(split.train))
        for label in np.unique(own):
            count = int((own == label).sum())
            place[own == label] = (random.permutation(count) + random.uniform()) / count
        kept = np.argsort(place, kind="stable")[: math.ceil(len(own) * percent / 100)]
        smaller.append(replace(split, train=split.train[np.sort(kept)]))
    return tuple(smaller)
