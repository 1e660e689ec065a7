"""The Weka Experimenter's cross-validation folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator, check_cv

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import DataError, counted
from wekapet.jvm import runtime
from wekapet.models.learners import whole


class WekaKFold(BaseCrossValidator):  # type: ignore[misc]
    """Repeated stratified folds, with the Experimenter's rows and its training order.

    Repeat r shuffles with the seed ``seed + r - 1``. A continuous y is not stratified.
    """

    def __init__(self, n_splits: int = 10, n_repeats: int = 1, seed: int = 1) -> None:
        self.n_splits = n_splits
        self.n_repeats = n_repeats
        self.seed = seed

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return whole(self, "n_splits", 2) * whole(self, "n_repeats", 1)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """The positions of the training rows, in order, and of the test rows."""
        self.get_n_splits()
        size = X.shape[0] if hasattr(X, "shape") else len(X)
        labels, classes = np.zeros(size, dtype=np.int32), 0
        if y is not None and not inputs.is_continuous(series := inputs.as_series(y)):
            labels, distinct = series.factorize(use_na_sentinel=False)
            classes = len(distinct)
        if len(labels) != size:
            raise DataError(f"X has {size} rows and y has {len(labels)}. They must be equal.")
        if size < self.n_splits:
            raise DataError(
                f"{counted(size, 'row')} cannot fill {self.n_splits} folds. Lower --folds."
            )
        first = whole(self, "seed", 0)
        for seed in range(first, first + self.n_repeats):
            folds = runtime.call("Folds.crossValidation", labels, classes, self.n_splits, seed)
            yield from ((train, test) for train, test in folds)


@dataclass(frozen=True, eq=False)
class Split:
    repeat: int
    fold: int
    train: Ints
    test: Ints


def splits_of(data: Dataset, cv: Any, name: str) -> tuple[Split, ...]:
    """``cv`` is a WekaKFold, or anything else that scikit-learn takes as folds."""
    splitter = check_cv(cv)
    try:
        pairs = list(splitter.split(np.empty((len(data), 1)), frames.to_labels(data)))
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
    for rows in (np.asarray(part) for pair in pairs for part in pair):
        if (
            not len(rows)
            or rows.dtype.kind not in "iu"
            or rows.min() < 0
            or rows.max() >= len(data)
        ):
            raise DataError(f"{name}: folds must be row positions from 0 to {len(data) - 1}.")
    per_repeat = len(pairs) // getattr(splitter, "n_repeats", 1)
    return tuple(
        Split(at // per_repeat + 1, at % per_repeat + 1, *(np.asarray(p, np.int32) for p in pair))
        for at, pair in enumerate(pairs)
    )
