"""Reads a file of predictions that were made elsewhere, for rows that wekapet has in folds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Bools, Column, Floats, Ints, Schema
from wekapet.errors import DataError, listing
from wekapet.readers import safe_text
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_cells, table_of

_KEYS = ("repeat", "fold", "row")
_OPENML_NAMES = {"row_id": "row", "prediction": "predicted", "correct": "actual", "truth": "actual"}
_PREFIXES = ("p_", "confidence.")


class BadPredictionError(DataError):
    """The file has a line for each test row, but what a line says is no prediction."""


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """For each fold, a row for each test row: its probabilities, or a single number.

    Where the file has ``labels_only``, the probabilities are one for that label and zero elsewhere.
    ``decisions`` are each fold's classes from a column ``predicted`` beside probabilities.
    """

    by_fold: list[Floats]
    labels_only: bool
    decisions: Sequence[Ints | None]


def read_predictions(
    path: Path,
    tested: Mapping[tuple[int, int], Ints],
    classes: Sequence[str],
    targets: Floats,
    row_numbers: Ints | None,
) -> FoldPredictions:
    """Read the predictions for the rows ``tested`` under each repeat and fold, in that order.

    The file names a test row in its column ``row``, with ``repeat`` and ``fold`` if need be. Its
    ``actual``, if any, must match ``targets``: positions among the classes or, with none, numbers.
    ``tested`` and ``targets`` are of the rows that have a class, whose ``row_numbers`` in the whole
    table, where they differ, are what the file has.
    """
    file = _PredictionsFile(path)
    lines = file.lines_for(tested, np.arange(len(targets)) if row_numbers is None else row_numbers)
    probability_columns = class_columns(file.names.values(), classes, path)
    if "actual" in file.names and file.names["actual"] not in probability_columns:
        file.require_actual(lines, targets[np.concatenate(list(tested.values()))], classes)
    if probability_columns:
        values = file.numbers(list(probability_columns))
    elif classes:
        values = file.labels(file.answer_column(), classes)[:, None]
    else:
        values = file.numbers([file.answer_column()])
    for line, at in np.argwhere(~np.isfinite(values))[:1]:
        column = [*probability_columns][at] if probability_columns else file.answer_column()
        is_label = classes and not probability_columns
        due = f"one of {listing(classes, 10)}" if is_label else "a number"
        raise BadPredictionError(f"{path}, data row {line + 1}: {column} is not {due}. Correct it.")
    if probability_columns:
        values = values @ np.equal.outer([*probability_columns.values()], classes)
    elif classes:
        values = np.eye(len(classes))[values[:, 0].astype(np.intp)]
    ends = np.cumsum([len(rows) for rows in tested.values()])
    decisions: Sequence[Ints | None] = [None] * len(tested)
    if probability_columns and file.names.get("predicted") not in (None, *probability_columns):
        decisions = np.split(file.decisions(classes, values)[lines], ends[:-1])
    labels_only = bool(classes) and not probability_columns
    return FoldPredictions(np.split(values[lines], ends[:-1]), labels_only, decisions)


def holds_predictions(path: Path) -> bool:
    return bool({"row", "row_id"} & set(map(str.lower, read_cells(path, ReadOptions()).names)))


def class_columns(header: Iterable[str], classes: Sequence[str], path: Path) -> dict[str, str]:
    """Map each column of probabilities, which is named p_<class> or <class>, to its class."""
    names = [name for name in header if name not in _KEYS]
    labels = {name: name.removeprefix(x) for name in names for x in _PREFIXES if name.startswith(x)}
    prefixed = {name: label for name, label in labels.items() if label in classes}
    bare = {name: label for name in names if (label := _spelled(name, classes)) in classes}
    found = prefixed if len(prefixed) >= len(bare) else bare
    if found and (stray := [name for name in labels if name not in found]):
        raise BadPredictionError(
            f"{path}: {listing(stray)} names no class; they are {listing(classes, 10)}."
        )
    return found


def _spelled(text: str, classes: Sequence[str]) -> str:
    """The class that a text names, with or without the apostrophes that guard it in a CSV file."""
    plain = safe_text.unescape(text)
    near = (label for label in classes if safe_text.unescape(label) == plain)
    return text if text in classes else next(near, text)


class _PredictionsFile:
    def __init__(self, path: Path) -> None:
        self.path, self._cells = path, read_cells(path, ReadOptions())
        known = (*_KEYS, "actual", "predicted")
        # The columns that have a meaning are found in any letter case.
        self.names = {
            name.lower()
            if name.lower() in known and name.lower() not in self._cells.names
            else name: name
            for name in self._cells.names
        }
        # OpenML has names of its own, and counts repeats and folds from 0.
        self._is_openmls = "row" not in self.names and "row_id" in self.names
        if self._is_openmls:
            self.names = {_OPENML_NAMES.get(key, key): name for key, name in self.names.items()}
        if "row" not in self.names:
            raise DataError(
                f"{path} has no column 'row'. Predictions have the columns repeat, fold and row, "
                "as 'wekapet folds' writes them, and then p_<class> for each class, or predicted."
            )

    def numbers(self, names: list[str]) -> Floats:
        schema = Schema(tuple(Column(name, "numeric") for name in names))
        table = table_of(self._cells, self.path, ReadOptions(percent_scale=1), schema).X[names]
        return np.asarray(table.astype(object).apply(pd.to_numeric, errors="coerce"), np.float64)

    def labels(self, name: str, classes: Sequence[str]) -> Floats:
        """Positions among the classes: NaN for any other text."""
        texts = pd.Series(self._cells.text_of(name), dtype=object)
        spellings = {text: _spelled(text, classes) for text in texts.unique()}
        return frames.positions(texts.map(spellings), classes)[0]

    def decisions(self, classes: Sequence[str], probabilities: Floats) -> Ints:
        """A row whose probabilities are all zero is unclassified, and needs no label."""
        positions = self.labels(self.names["predicted"], classes)
        for line in np.flatnonzero(np.isnan(positions) & probabilities.any(axis=1))[:1]:
            raise BadPredictionError(
                f"{self.path}, data row {line + 1}: predicted is not one of "
                f"{listing(classes, 10)}. Correct it, or remove that column."
            )
        return np.nan_to_num(positions).astype(np.intp)

    def answer_column(self) -> str:
        others = [name for key, name in self.names.items() if key not in (*_KEYS, "actual")]
        if "predicted" not in self.names and len(others) != 1:
            raise BadPredictionError(
                f"{self.path} has the columns {listing(self.names, 8)}. Name the predictions "
                "p_<class> for each class, or predicted."
            )
        return self.names.get("predicted", others[0])

    def lines_for(self, tested: Mapping[tuple[int, int], Ints], row_numbers: Ints) -> Ints:
        """For each test row, the position of its line among the file's rows."""
        keys = [key for key in _KEYS if key in self.names]
        numbers = np.repeat(list(tested), [len(rows) for rows in tested.values()], axis=0)
        due = pd.DataFrame(np.column_stack([numbers, np.concatenate(list(tested.values()))]))
        due[[0, 1]] -= int(self._is_openmls)
        wanted = pd.MultiIndex.from_frame(due.set_axis(_KEYS, axis=1)[keys].astype(float))
        if wanted.has_duplicates:
            absent = " and ".join(repr(key) for key in _KEYS if key not in keys)
            raise DataError(f"{self.path} needs {absent} too, as a row is tested more than once.")
        given = pd.MultiIndex.from_arrays(self.numbers([self.names[key] for key in keys]).T)
        if len(given) != len(wanted) or not wanted.isin(given).all():
            # Otherwise the file counts only the rows with a class, as wekapet 0.3 did. No file
            # fits both numberings, unless they are the same.
            due[2] = row_numbers[due[2]]
            wanted = pd.MultiIndex.from_frame(due.set_axis(_KEYS, axis=1)[keys].astype(float))
        for problem, odd in (
            ("is there twice", given[given.duplicated()]),
            ("is not tested there", given[~given.isin(wanted)]),
            ("has no prediction", wanted[~wanted.isin(given)]),
        ):
            for first in odd[:1]:
                place = ", ".join(f"{key} {at:.15g}" for key, at in zip(keys, first, strict=True))
                raise DataError(
                    f"{self.path}: {place} {problem} ({len(odd):,} such). Rows count from 0, and "
                    "the folds and repeats must be the same on both sides: see 'wekapet folds'."
                )
        lines: Ints = given.get_indexer(wanted)
        return lines

    def require_actual(self, lines: Ints, targets: Floats, classes: Sequence[str]) -> None:
        """Refuse predictions that were made for other data. An empty cell claims nothing."""
        name = self.names["actual"]
        texts = np.array(self._cells.text_of(name), dtype=object)[lines]
        if classes:
            wrong = self.labels(name, classes)[lines] != targets
            wrong &= ~np.isin(texts, ("", "?", "NA"))
        else:
            wrong = _differ_beyond_rounding(self.numbers([name])[lines, 0], targets)
        for at in np.flatnonzero(wrong)[:1]:
            own = repr(classes[int(targets[at])]) if classes else f"{targets[at]:.15g}"
            raise DataError(
                f"{self.path}, data row {lines[at] + 1}: 'actual' is {texts[at]}, but this data "
                f"set's target is {own} there ({wrong.sum():,} of {len(wrong):,} rows differ). "
                "Check that the predictions are of this data set, and that rows count from 0."
            )


def _differ_beyond_rounding(written: Floats, exact: Floats) -> Bools:
    """Whether each number is further off than its last digit, or single precision, explains."""
    gaps = np.abs(written - exact) - 1e-7 * np.abs(exact)
    differs: Bools = gaps > 0
    for at in np.flatnonzero(differs & np.isfinite(written)):
        last_digit = int(Decimal(repr(float(written[at]))).normalize().as_tuple().exponent)
        differs[at] = gaps[at] > 0.5 * 10.0**last_digit
    return differs
