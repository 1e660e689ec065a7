"""Turns what a caller gave as ``cv`` into splits and their description."""

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, StudyError, blaming
from wekapet.option_names import option
from wekapet.resampling.experimenter_folds import ExperimenterFolds
from wekapet.resampling.grouped import GroupedFolds
from wekapet.resampling.scikit_learn import ListedFolds, Splitter
from wekapet.resampling.splits import Resampling, Split

_MOST_ROWS_IN_SPLITS = 2_000_000_000


def as_resampling(cv: Any, default: Resampling) -> Resampling:
    if cv is None:
        return default
    if isinstance(cv, Resampling):
        return cv
    if isinstance(cv, numbers.Integral):
        return ExperimenterFolds(int(cv))
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise StudyError(
            f"cv must be a number of folds, a splitter or a list of folds; got {cv!r}."
        )
    return Splitter(cv) if hasattr(cv, "split") else ListedFolds(list(cv))


def seeded(cv: Any, seed: int, repeats: int) -> Any:
    """Give Weka's folds this seed. ``repeats`` is for a ``cv`` of None; a number is run once."""
    if cv is None:
        return ExperimenterFolds(10, repeats, seed)
    return ExperimenterFolds(int(cv), 1, seed) if isinstance(cv, numbers.Integral) else cv


def splits_of(data: Dataset, resampling: Resampling, name: str) -> tuple[Split, ...]:
    with blaming(name):
        _refuse_too_many_rows(resampling._settings(), len(data))
        splits = tuple(resampling._splits(data))
    if (groups := data.groups) is not None:
        for split in splits:
            if np.isin(groups[split.test], groups[split.train]).any():
                raise DataError(
                    f"{name}: {resampling._title()} puts a group on both sides of a fold. Use a "
                    "number of folds, or a splitter for groups such as GroupShuffleSplit."
                )
    return splits


def _refuse_too_many_rows(settings: dict[str, Any], rows: int) -> None:
    """Each split holds the position of every row."""
    repeats = settings.get("repeats", 1)
    if repeats > 1 and (held := rows * repeats * settings.get("folds", 1)) > _MOST_ROWS_IN_SPLITS:
        raise DataError(
            f"{repeats:,} repeats would hold {held:,} rows in their splits, and the limit is "
            f"{_MOST_ROWS_IN_SPLITS:,}. Lower {option('n_repeats', flag='repeats')}."
        )


def keeping_groups(resampling: Resampling) -> Resampling:
    """Weka's folds know no groups, so grouped ones take their place."""
    if not isinstance(resampling, ExperimenterFolds):
        return resampling
    seed = resampling._seeds()[0]
    return GroupedFolds(int(resampling.n_splits), int(resampling.n_repeats), seed)


def settings_of(resampling: Resampling) -> dict[str, Any]:
    return resampling._settings()


def design_of(resampling: Resampling) -> dict[str, str]:
    return {"title": resampling._title()}
