"""The data sets of a study, from wherever the caller has them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import inputs, synthetic
from wekapet.data.dataset import Dataset
from wekapet.data.inputs import TargetKind
from wekapet.data.overview import overview_of
from wekapet.errors import DataError, StudyError, blaming, counted, listing, warn
from wekapet.files import StrPath
from wekapet.models.core.base import warn_of_rows
from wekapet.models.wrappers.preprocessing import Recipe, dropped_note
from wekapet.option_names import option
from wekapet.readers import openml_data
from wekapet.readers.options import ReadOptions, find_column
from wekapet.readers.reading import read_table
from wekapet.readers.typed_table import TypedTable
from wekapet.resampling.given_folds import ColumnFolds, GivenFolds
from wekapet.study.planning import held_out

PREPROCESSING = ("none", "paper", "per-fold")
BUNDLED = ("iris", "wine", "breast_cancer", "digits")

Note = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Source:
    """A data set as it was read, perhaps with a test set or folds. ``relation`` is ARFF's name."""

    data: Dataset
    origin: str
    y: pd.Series | None = None
    test: Dataset | None = None
    relation: str = ""
    folds: GivenFolds | None = None


def ignore_note(text: str) -> None:
    pass


def name_of(place: StrPath) -> str:
    text = os.fspath(place)
    if synthetic.is_spec(text):
        return text
    if text == "-":
        return "stdin"
    if openml_data.is_place(text):
        return openml_data.name_of(text)
    return Path(text[:-3] if text.lower().endswith(".gz") else text).stem


def is_file(place: StrPath) -> bool:
    return not (synthetic.is_spec(os.fspath(place)) or openml_data.is_place(place))


def named(items: Sequence[Any]) -> dict[str, Any]:
    """Name each data set after its file. A suite of OpenML's gives a data set for each task."""
    items = [
        one for item in items for one in (openml_data.members(item) if _is_path(item) else [item])
    ]
    names = [
        name_of(item) if _is_path(item) else "data" if len(items) == 1 else f"data{at}"
        for at, item in enumerate(items, 1)
    ]
    found: dict[str, Any] = {}
    for name, item in zip(names, items, strict=True):
        # OpenML has many tasks on one data set, and many data sets of one name.
        if _is_path(item) and openml_data.is_place(item) and names.count(name) > 1:
            name = f"{name} ({item})"
        if name in found:
            raise DataError(f"{found[name]} and {item} would both be {name!r}. Rename one.")
        found[name] = item
    return found


def load(
    place: StrPath,
    options: ReadOptions,
    preprocess: str,
    note: Note,
    target: TargetKind = "classes",
    groups: str | None = None,
    fold_column: str | None = None,
) -> Source:
    """Read a file, or generate data such as 'synthetic:tree'.

    Models never see the columns ``groups`` and ``fold_column``.
    """
    hidden = [name for name in (groups, fold_column) if name is not None]
    text = os.fspath(place)
    if synthetic.is_spec(text):
        if hidden or target == "numbers":
            raise DataError(f"{text} has classes, and no groups or folds. Name a file.")
        return _described(synthetic.generate(text), text, note)
    table = read_table(place, replace(options, ignore=(*options.ignore, *hidden)))
    note(table.summary())
    data = table.dataset(target)
    table.check_row_numbers()
    if preprocess == "none":
        table.warn_of_identifiers()
    if groups is not None:
        with blaming(text):
            data = held_out.with_groups(data, table.text_of(groups))
    relation = table.source.relation if isinstance(table.source, TypedTable) else ""
    folds = None if fold_column is None else ColumnFolds(table.text_of(fold_column))
    return Source(data, text, table.y, relation=relation, folds=folds)


def bundled(note: Note) -> dict[str, Source]:
    """The classification sets that come with scikit-learn."""
    from sklearn import datasets

    sources = {}
    for name in BUNDLED:
        loaded = getattr(datasets, f"load_{name}")(as_frame=True)
        y = pd.Categorical.from_codes(loaded.target, [str(one) for one in loaded.target_names])
        sources[name] = _described(
            inputs.dataset_of(loaded.data, y), f"scikit-learn's {name}", note
        )
    return sources


def gather(
    data: Any,
    options: ReadOptions,
    preprocess: str,
    note: Note = ignore_note,
    *,
    target: TargetKind = "classes",
    test: Any = None,
    groups: Any = None,
    fold_column: str | None = None,
) -> dict[str, Source]:
    """Read one data set or several, in any form that ``compare`` takes, and name each."""
    if _is_path(data) or _is_arrays(data):
        data = [data]
    if not isinstance(data, Mapping):
        data = named(data)
    if not data:
        raise StudyError("There is no data set to compare on. Give at least one.")
    names = [str(name) for name in data]
    is_one_test = _is_path(test) or _is_arrays(test)
    tests = for_each([test] if is_one_test else test, names, "test sets")
    if groups is not None and not isinstance(groups, Mapping):
        if not isinstance(groups, str) and len(names) > 1:
            raise StudyError("For several data sets, give groups as a column's name or a dict.")
        groups = [groups] * len(names)
    found = {}
    for name, item, own_test, own_groups in zip(
        names, data.values(), tests, for_each(groups, names, "groups"), strict=True
    ):
        source = _source(name, item, options, preprocess, note, target, own_groups, fold_column)
        found[name] = source if own_test is None else tested_on(own_test, source, name, options)
    return found


def prepared(name: str, data: Dataset, preprocess: str, note: Note = warn) -> Dataset:
    """Check a data set, and apply the preprocessing that covers the whole of it."""
    return prepared_rows(name, Source(data, name), preprocess, note)


def prepared_rows(name: str, source: Source, preprocess: str, note: Note) -> Dataset:
    """Prepare a data set, and append its test set, which does not shape the preprocessing."""
    if preprocess not in PREPROCESSING:
        raise StudyError(
            f"preprocess must be one of {', '.join(PREPROCESSING)}; got {preprocess!r}."
        )
    data, test = source.data, source.test
    warn_of_rows(data, name)
    if len(data.schema.classes) == 1:
        raise DataError(
            f"{name}: there is only one class, so nothing can be judged. Choose another column "
            f"with {option('target', of='read_data')}."
        )
    if preprocess != "none" and (dropped := dropped_note(data)):
        note(f"{name}: {dropped}.")
    if preprocess == "paper":
        recipe, data = Recipe.fit(data)
        test = None if test is None else replace(recipe.apply(test), truth=test.truth)
    if test is None:
        return data
    # Nothing learns from these rows, so their weights may have any scale.
    warn_of_rows(replace(test, weights=np.ones(len(test))), f"The test set of {name}")
    return held_out.stacked(data, test)


def for_each(given: Any, names: list[str], what: str) -> list[Any]:
    if given is None:
        return [None] * len(names)
    if isinstance(given, Mapping):
        if {str(name) for name in given} != set(names):
            raise StudyError(
                f"There are {what} for {listing(given)}, and the data sets are {listing(names)}."
            )
        by_name = {str(name): one for name, one in given.items()}
        return [by_name[name] for name in names]
    if len(given) != len(names):
        raise StudyError(
            f"There are {counted(len(names), 'data set')} and {len(given)} {what}. Give one for "
            "each, in the same order."
        )
    return list(given)


def _is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _is_arrays(item: Any) -> bool:
    is_pair = isinstance(item, tuple) and len(item) in (2, 3)
    return is_pair and not isinstance(item[0], str | os.PathLike | tuple)


def _source(
    name: str,
    item: Any,
    options: ReadOptions,
    preprocess: str,
    note: Note,
    target: TargetKind,
    groups: Any,
    fold_column: str | None,
) -> Source:
    column = groups if isinstance(groups, str) else None
    if isinstance(item, str | os.PathLike):
        source = load(item, options, preprocess, note, target, column, fold_column)
        groups = groups if column is None else None
    else:
        X, *rest = _arrays(item, name)
        hidden = {}
        if wanted := [one for one in (column, fold_column) if one is not None]:
            X = inputs.as_frame(X).rename(columns=str)
            hidden = {one: X[find_column(one, list(X.columns), name)] for one in wanted}
            X = X.drop(columns=[series.name for series in hidden.values()])
        groups = groups if column is None else hidden[column]
        folds = None if fold_column is None else ColumnFolds(hidden[fold_column])
        with blaming(name):
            data = inputs.dataset_of(X, *rest, target=target, keeps_text=True)
            inputs.refuse_identifiers(X, data)
        source = Source(data, "Python", folds=folds)
    if groups is None:
        return source
    with blaming(name):
        return replace(source, data=held_out.with_groups(source.data, groups))


def _arrays(item: Any, name: str) -> Sequence[Any]:
    if not isinstance(item, tuple | list) or len(item) not in (2, 3) or item[1] is None:
        raise DataError(
            f"{name}: give a path, (X, y) or (X, y, weights); got {type(item).__name__}."
        )
    return item


def tested_on(item: Any, source: Source, name: str, options: ReadOptions) -> Source:
    schema, where = source.data.schema, f"The test set of {name}"
    if not isinstance(item, str | os.PathLike):
        arrays, text = _arrays(item, where), [c.name for c in schema.columns if c.kind == "text"]
        target: TargetKind = "classes" if schema.classes else "numbers"
        with blaming(where):
            test = inputs.dataset_of(*arrays, target=target, text=text)
    elif synthetic.is_spec(where := os.fspath(item)):
        test = synthetic.generate(where)
    else:
        test = read_table(item, options, schema).as_read
    with blaming(where):
        data, test = held_out.matched(source.data, test)
    return replace(source, data=data, test=test)


def _described(data: Dataset, origin: str, note: Note) -> Source:
    note(
        f"{origin}: {len(data):,} rows, {overview_of(data).columns_in_words()}, "
        f"{len(data.schema.classes)} classes, 0 missing cells"
    )
    return Source(data, origin)
