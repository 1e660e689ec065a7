"""The data sets of a study, from wherever the caller has them."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import datasets

from wekapet.data import inputs, synthetic
from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, StudyError, warn
from wekapet.files import StrPath
from wekapet.models.base import warn_of_rows
from wekapet.models.preprocessing import Recipe, dropped_note
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table

PREPROCESSING = ("none", "paper", "per-fold")
BUNDLED = ("iris", "wine", "breast_cancer", "digits")

Note = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Source:
    data: Dataset
    origin: str
    y: pd.Series | None = None


def ignore_note(text: str) -> None:
    pass


def name_of(place: StrPath) -> str:
    text = os.fspath(place)
    if synthetic.is_spec(text):
        return text
    return Path(text[:-3] if text.lower().endswith(".gz") else text).stem


def load(place: StrPath, options: ReadOptions, preprocess: str, note: Note) -> Source:
    """A file, or generated data such as 'synthetic:tree'."""
    text = os.fspath(place)
    if synthetic.is_spec(text):
        return _described(synthetic.generate(text), text, note)
    table = read_table(place, options)
    note(table.summary())
    data = table.dataset()
    if preprocess == "none":
        table.warn_of_identifiers()
    return Source(data, text, table.y)


def bundled(note: Note) -> dict[str, Source]:
    """The classification sets that come with scikit-learn."""
    sources = {}
    for name in BUNDLED:
        loaded = getattr(datasets, f"load_{name}")(as_frame=True)
        y = pd.Categorical.from_codes(loaded.target, [str(one) for one in loaded.target_names])
        sources[name] = _described(
            inputs.dataset_of(loaded.data, y), f"scikit-learn's {name}", note
        )
    return sources


def gather(
    data: Any, options: ReadOptions, preprocess: str, note: Note = ignore_note
) -> dict[str, Source]:
    if isinstance(data, str | os.PathLike) or _is_arrays(data):
        data = [data]
    if not isinstance(data, Mapping):
        named: dict[str, Any] = {}
        for at, item in enumerate(data, 1):
            is_path = isinstance(item, str | os.PathLike)
            name = name_of(item) if is_path else "data" if len(data) == 1 else f"data{at}"
            if name in named:
                raise DataError(f"{named[name]} and {item} would both be {name!r}. Rename one.")
            named[name] = item
        data = named
    if not data:
        raise StudyError("There is no data set to compare on. Give at least one.")
    return {
        str(name): _source(str(name), item, options, preprocess, note)
        for name, item in data.items()
    }


def prepared(name: str, data: Dataset, preprocess: str, note: Note = warn) -> Dataset:
    """After the preprocessing that covers the whole set."""
    if preprocess not in PREPROCESSING:
        raise StudyError(
            f"preprocess must be one of {', '.join(PREPROCESSING)}; got {preprocess!r}."
        )
    warn_of_rows(data, name)
    if len(data.schema.classes) < 2:
        raise DataError(
            f"{name}: there is only one class, so nothing can be compared. See --target."
        )
    if preprocess != "none" and (dropped := dropped_note(data)):
        note(f"{name}: {dropped}.")
    return Recipe.fit(data)[1] if preprocess == "paper" else data


def _is_arrays(item: Any) -> bool:
    is_pair = isinstance(item, tuple) and len(item) in (2, 3)
    return is_pair and not isinstance(item[0], str | os.PathLike | tuple)


def _source(name: str, item: Any, options: ReadOptions, preprocess: str, note: Note) -> Source:
    if isinstance(item, str | os.PathLike):
        return load(item, options, preprocess, note)
    if not isinstance(item, tuple | list) or len(item) not in (2, 3) or item[1] is None:
        raise DataError(
            f"{name}: give a path, (X, y) or (X, y, weights); got {type(item).__name__}."
        )
    try:
        return Source(inputs.dataset_of(*item), "Python")
    except DataError as error:
        raise DataError(f"{name}: {error}") from None


def _described(data: Dataset, origin: str, note: Note) -> Source:
    nominal = sum(column.is_nominal for column in data.schema.columns)
    note(
        f"{origin}: {len(data):,} rows, {len(data.schema.columns) - nominal} numeric and {nominal} "
        f"nominal columns, {len(data.schema.classes)} classes, 0 missing cells"
    )
    return Source(data, origin)
