"""From what a caller gave as ``cv`` to splits and their description."""

import numbers
from collections.abc import Iterable
from typing import Any

from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, StudyError
from wekapet.resampling.scikit_learn import ListedFolds, Splitter
from wekapet.resampling.splits import Resampling, Split
from wekapet.resampling.weka_kfold import WekaKFold


def as_resampling(cv: Any, default: Resampling) -> Resampling:
    if cv is None:
        return default
    if isinstance(cv, Resampling):
        return cv
    if isinstance(cv, numbers.Integral):
        return WekaKFold(int(cv))
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise StudyError(
            f"cv must be a number of folds, a splitter or a list of folds; got {cv!r}."
        )
    return Splitter(cv) if hasattr(cv, "split") else ListedFolds(list(cv))


def splits_of(data: Dataset, resampling: Resampling, name: str) -> tuple[Split, ...]:
    try:
        return tuple(resampling._splits(data))
    except DataError as error:
        raise DataError(f"{name}: {error}") from None


def settings_of(resampling: Resampling) -> dict[str, Any]:
    return resampling._settings()


def design_of(resampling: Resampling) -> dict[str, str]:
    """Its name for readers, and the test that is valid for it."""
    return {"title": resampling._title(), "test": resampling._test}
