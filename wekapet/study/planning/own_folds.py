"""Gives each data set its own folds, where the caller lists them or OpenML has them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekapet.errors import StudyError, listing, warn
from wekapet.option_names import option
from wekapet.readers import openml_data
from wekapet.readers.fold_files import read_folds
from wekapet.resampling.given_folds import GivenFolds, NumberedFolds
from wekapet.resampling.scikit_learn import ListedFolds
from wekapet.study.planning.sources import Source, for_each


def with_own_folds(sources: Mapping[str, Source], cv: Any) -> tuple[Mapping[str, Source], Any]:
    """The data sets with any folds of their own, and ``cv`` unless it has supplied those."""
    if cv is not None and any(source.folds is not None for source in sources.values()):
        raise StudyError(f"{option('fold_column')} takes the place of other folds. Drop one.")
    if isinstance(cv, os.PathLike):
        cv = [cv] * len(sources)
    if _is_for_each_data_set(cv):
        pairs = zip(sources.items(), for_each(cv, list(sources), "lists of splits"), strict=True)
        return {name: replace(one, folds=_folds_of(own, name)) for (name, one), own in pairs}, None
    tasks = [
        name
        for name, source in sources.items()
        if openml_data.is_task(source.origin) and source.folds is None and source.test is None
    ]
    if cv is not None:
        if tasks:
            warn(f"OpenML's own folds for {listing(tasks)} are not used, as a design is given.")
        return sources, cv
    with_folds = dict(sources)
    for name in tasks:
        place = sources[name].origin
        folds = NumberedFolds(openml_data.task_folds(place), place)
        with_folds[name] = replace(sources[name], folds=folds)
    return with_folds, None


def _is_for_each_data_set(cv: Any) -> bool:
    """Whether ``cv`` holds files or lists of (train, test), and is not itself one such list."""
    if not isinstance(cv, list | tuple) or not cv:
        return isinstance(cv, Mapping)
    if isinstance(first := cv[0], str | os.PathLike):
        return True
    if not isinstance(first, Sequence):
        return hasattr(first, "__next__")
    # This is a pair in a list of splits, and otherwise a split's training rows.
    inner = first[0] if first else None
    return isinstance(inner, Sequence) and bool(inner) and np.ndim(inner[0]) > 0


def _folds_of(given: Any, name: str) -> GivenFolds:
    if isinstance(given, str | os.PathLike):
        return NumberedFolds(read_folds(given), os.fspath(given))
    if not hasattr(given, "__iter__"):
        raise StudyError(
            f"cv for {name} must be a list of (train, test), or a file; got {given!r}."
        )
    return ListedFolds(list(given))
