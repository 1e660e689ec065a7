"""The Weka Experimenter's percentage split."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset, Floats, Ints
from wekapet.errors import DataError, counted
from wekapet.jvm import experiments
from wekapet.option_names import option
from wekapet.parameters import int_at_least, positive_float, require
from wekapet.resampling.splits import Resampling, Split, seeds_of_repeats


class WekaSplit(Resampling, BaseCrossValidator):  # type: ignore[misc]
    """Repeated splits into training and test rows, with the Experimenter's rows and order.

    A shuffled split is stratified, and rounds each class's share at random, so its size can vary
    by a few rows. The Explorer's percentage split is another one: it is not stratified.

    Parameters
    ----------
    percent : float, default 66
        The percentage of the rows that train.
    n_repeats : int, default 1
        The number of splits.
    seed : int, default 1
        Repeat r shuffles with the seed ``seed + r - 1``.
    shuffle : bool, default True
        If False, the first rows train and the rest are tested, once.

    Examples
    --------
    >>> [test.tolist() for _, test in WekaSplit(60, shuffle=False).split([[0]] * 5)]
    [[3, 4]]
    """

    __module__ = "wekapet"  # The name that a pickle has.

    def __init__(
        self, percent: float = 66, n_repeats: int = 1, seed: int = 1, shuffle: bool = True
    ) -> None:
        self.percent = percent
        self.n_repeats = n_repeats
        self.seed = seed
        self.shuffle = shuffle

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits.

        Parameters
        ----------
        X, y, groups : ignored
            For scikit-learn's interface.
        """
        is_percentage = positive_float(self, "percent", below=100) >= 1
        require(self, "percent", is_percentage, "a percentage such as 66, not a share")
        repeats = int_at_least(self, "n_repeats", 1)
        require(self, "n_repeats", self.shuffle or repeats == 1, "1 when the order is kept")
        return repeats

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Divide the rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Only its length counts.
        y : array-like of shape (rows,), optional
            The labels to stratify by. As in Weka, their declared order counts.
        groups : ignored
            For scikit-learn's interface.

        Yields
        ------
        train, test : ndarray of int
            The positions of the training rows, in order, and of the test rows.
        """
        size = X.shape[0] if hasattr(X, "shape") else len(X)
        labels, classes = np.zeros(size), 0
        if y is not None and not inputs.is_continuous(series := inputs.as_series(y)):
            names = frames.names_of(frames.declared_values(series), "The class")
            labels, classes = frames.positions(series, names)[0], len(names)
        if len(labels) != size:
            raise DataError(f"X has {size} rows and y has {len(labels)}. They must be equal.")
        return ((split.train, split.test) for split in self._divide(labels, classes))

    def _splits(self, data: Dataset) -> Iterator[Split]:
        return self._divide(data.labels, len(data.schema.classes))

    def _settings(self) -> dict[str, Any]:
        settings = {"split": float(self.percent), "repeats": self.get_n_splits()}
        return settings | ({"seeds": self._seeds()} if self.shuffle else {"order": "kept"})

    def _title(self) -> str:
        splits = counted(self.n_repeats, "shuffled split") if self.shuffle else "one split in order"
        return f"{splits}, with {self.percent:g}% for training"

    def _seeds(self) -> list[int]:
        return seeds_of_repeats(int_at_least(self, "seed", 0), self.get_n_splits())

    def _divide(self, labels: Floats, classes: int) -> Iterator[Split]:
        codes = np.where(np.isnan(labels) | (classes == 0), classes, labels).astype(np.int32)
        for repeat, seed in enumerate(self._seeds(), 1):
            if self.shuffle:
                train, test = experiments.percentage_split(codes, classes, self.percent, seed)
            else:
                rows = np.arange(len(codes), dtype=np.int32)
                train, test = np.split(rows, [int(len(rows) * self.percent / 100 + 0.5)])
            if np.isnan(labels[train]).all() or np.isnan(labels[test]).all():
                raise DataError(
                    f"a split of {self.percent:g}% of {counted(len(codes), 'row')} leaves one side "
                    f"without a labelled row. Change {option('percent', flag='split')}."
                )
            yield Split(repeat, 1, train, test)
