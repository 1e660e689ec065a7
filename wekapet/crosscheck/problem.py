"""The data and folds on which two implementations meet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints, Rows
from wekapet.errors import DataError, StudyError, warn
from wekapet.models.base import Classifier
from wekapet.models.showing import single_tree
from wekapet.models.training import Training
from wekapet.readers.options import ReadOptions
from wekapet.study import sources
from wekapet.study.folds import Split, WekaKFold, splits_of
from wekapet.trees.smoother import SmoothedTree


class LastRow:
    """One fold: the last row is tested, and the rest train in their order."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        yield np.arange(len(X) - 1), np.array([len(X) - 1])

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    data: Dataset
    splits: tuple[Split, ...]
    preprocess: str

    @classmethod
    def of(
        cls,
        data: Any,
        preprocess: str,
        cv: Any,
        options: ReadOptions | None = None,
        note: sources.Note | None = None,
    ) -> "Problem":
        if preprocess not in ("none", "paper"):
            raise StudyError(f"preprocess must be 'none' or 'paper'; got {preprocess!r}.")
        found = sources.gather(
            data, options or ReadOptions(), preprocess, note or sources.ignore_note
        )
        if len(found) != 1:
            raise DataError(f"Give one data set; got {len(found)}.")
        ((name, source),) = found.items()
        table = sources.prepared(name, source.data, preprocess, note or warn).with_text_as_nominal()
        cv = WekaKFold(cv or 10) if cv is None or isinstance(cv, int) else cv
        return cls(name, table, splits_of(table, cv, name), preprocess)


@dataclass(frozen=True, eq=False)
class Reference:
    """What the model to be matched gave on one fold."""

    probabilities: Floats
    tree: SmoothedTree | None

    @classmethod
    def of(cls, model: Classifier, data: Dataset, split: Split) -> "Reference":
        fitted = model._learn(Training(data, split.train, "stock", one_use=True))
        return cls(fitted.distribution(Rows(data, split.test)), single_tree(model, fitted))
