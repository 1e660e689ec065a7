"""The Weka Experimenter's cross-validation folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import inputs
from wekapet.data.dataset import Dataset, Ints
from wekapet.errors import DataError, counted
from wekapet.jvm import sampling
from wekapet.option_names import for_caller
from wekapet.parameters import int_at_least
from wekapet.resampling.splits import Resampling, Split, seeds_of_repeats


class ExperimenterFolds(Resampling):
    """WekaKFold without scikit-learn's base class, which takes a command long to import."""

    def __init__(self, n_splits: int = 10, n_repeats: int = 1, seed: int = 1) -> None:
        self.n_splits = n_splits
        self.n_repeats = n_repeats
        self.seed = seed

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds in all repeats.

        Parameters
        ----------
        X, y, groups : ignored
            For scikit-learn's interface.
        """
        return int_at_least(self, "n_splits", 2) * int_at_least(self, "n_repeats", 1)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Divide the rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Only its length counts.
        y : array-like of shape (rows,), optional
            The labels to stratify by.
        groups : ignored
            For scikit-learn's interface.

        Yields
        ------
        train, test : ndarray of int
            The positions of the training rows, in order, and of the test rows.
        """
        size = X.shape[0] if hasattr(X, "shape") else len(X)
        is_stratified = y is not None and not inputs.is_continuous(series := inputs.as_series(y))
        splits = self._divide(size, series if is_stratified else None)
        return ((split.train, split.test) for split in splits)

    def _splits(self, data: Dataset) -> Iterator[Split]:
        return self._divide(len(data), data.labels if data.schema.classes else None)

    def _settings(self) -> dict[str, Any]:
        return {"folds": int(self.n_splits), "repeats": int(self.n_repeats), "seeds": self._seeds()}

    def _title(self) -> str:
        return f"{self.n_repeats} × {self.n_splits}-fold cross-validation"

    def _seeds(self) -> list[int]:
        self.get_n_splits()
        return seeds_of_repeats(
            int_at_least(self, "seed", 0), int(self.n_repeats), int(self.n_splits)
        )

    def _divide(self, size: int, y: Any) -> Iterator[Split]:
        """``y`` holds the classes to stratify by, or is None."""
        self.get_n_splits()
        labels, classes = np.zeros(size, dtype=np.int32), 0
        if y is not None:
            # Weka stratifies the rows without a class as one more class.
            labels, distinct = pd.factorize(y, use_na_sentinel=False)
            classes = len(distinct)
        if len(labels) != size:
            raise DataError(f"X has {size} rows and y has {len(labels)}. They must be equal.")
        if size < self.n_splits:
            raise DataError(
                f"{counted(size, 'row')} cannot fill {self.n_splits} folds. Lower "
                f"{for_caller(python='n_splits, or cv', command_line='--folds')}."
            )
        for repeat, seed in enumerate(self._seeds(), 1):
            folds = sampling.cross_validation(labels, classes, self.n_splits, seed)
            yield from (Split(repeat, fold, *rows) for fold, rows in enumerate(folds, 1))
