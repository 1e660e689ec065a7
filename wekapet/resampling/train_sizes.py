"""The smaller training sets of a learning curve."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset
from wekapet.errors import StudyError
from wekapet.resampling.splits import Split, strata


def percentages(train_sizes: Any) -> list[float]:
    """Check the sizes and sort them. With none, the only size is all the training rows."""
    if train_sizes is None:
        return [100.0]
    sizes = list(train_sizes) if isinstance(train_sizes, Iterable) else [train_sizes]
    are_numbers = all(isinstance(size, numbers.Real) and 0 < float(size) <= 100 for size in sizes)
    if not are_numbers or max(sizes, default=0) <= 1:
        raise StudyError(
            "The training sizes are percentages of each fold's training rows, such as "
            f"10, 25, 50, 100; got {train_sizes!r}."
        )
    return sorted({float(size) for size in sizes})


def thinned(data: Dataset, splits: Sequence[Split], percent: float) -> tuple[Split, ...]:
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
