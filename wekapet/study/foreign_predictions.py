"""Predictions that were made elsewhere on a study's folds, as one more model."""

from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Floats
from wekapet.errors import DataError, StudyError, listing
from wekapet.metrics.forecasts import check_distributions
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table
from wekapet.study.analysing.score_table import datasets_named
from wekapet.study.planning import sources
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FoldResult, Record

_KEYS = ["repeat", "fold", "row"]


def added(record: Record, path: Path, name: str | None, dataset: str | None) -> Record:
    if record.is_imported:
        raise StudyError("This study has the Experimenter's scores, and no rows to predict.")
    if dataset is None and len(record.datasets) > 1:
        raise StudyError(f"Say which of {listing(record.datasets)} {path} is of, with --dataset.")
    dataset = next(iter(record.datasets)) if dataset is None else dataset
    if dataset not in record.datasets:
        sizes = datasets_named([dataset], record.manifest)
        raise StudyError(f"Give --dataset one of {listing(sizes)}.")
    # A kit has models/NAME/probabilities.csv.
    stem = sources.name_of(path)
    model = name or (path.resolve().parent.name if stem == "probabilities" else stem)
    entry = record.manifest["models"].setdefault(
        model, manifest.foreign_model("predictions made elsewhere")
    )
    if not entry.get("imported") or (dataset, model) in record.results:
        raise StudyError(f"The study already has {model!r}. Drop it, or give another --name.")
    for split, answers in enumerate(_by_fold(path, record.datasets[dataset])):
        record.add((dataset, model), split, FoldResult(answers))
    return record


def _by_fold(path: Path, dataset: DatasetRecord) -> list[Floats]:
    table = _read(path, [f"p_{name}" for name in dataset.classes] or ["predicted"])
    answers = table.drop(columns=[*_KEYS, "actual"], errors="ignore").to_numpy(np.float64)
    if dataset.classes:
        check_distributions(answers, str(path), may_be_unclassified=True)
    sizes = [len(fold.test) for fold in dataset.folds]
    rows = np.concatenate([fold.test for fold in dataset.folds])
    numbers = np.repeat([(fold.repeat, fold.fold) for fold in dataset.folds], sizes, axis=0)
    wanted = pd.MultiIndex.from_arrays([one.astype(float) for one in (*numbers.T, rows)])
    given = pd.MultiIndex.from_frame(table[_KEYS])
    for problem, keys in (
        ("is there twice", given[given.duplicated()]),
        ("is not tested there in the study", given[~given.isin(wanted)]),
        ("has no prediction", wanted[~wanted.isin(given)]),
    ):
        for repeat, fold, row in keys[:1]:
            raise DataError(
                f"{path}: row {row:g} of repeat {repeat:g}, fold {fold:g} {problem}. Predict the "
                "study's own folds, as 'wekapet folds' writes them; rows count from 0."
            )
    order = given.get_indexer(wanted)
    if "actual" in table and dataset.classes:
        actual = frames.positions(table["actual"], dataset.classes)[0][order]
        if (actual != dataset.labels[rows]).any():
            raise DataError(f"{path}: its actual classes are not the study's. Check --dataset.")
    return np.split(answers[order], np.cumsum(sizes)[:-1])


def _read(path: Path, answers: list[str]) -> pd.DataFrame:
    file = read_table(path, ReadOptions())
    table = file.X.assign(**{str(file.y.name): file.y}) if file.y is not None else file.X
    needed = [*_KEYS, *answers]
    if absent := [name for name in needed if name not in table]:
        raise DataError(
            f"{path} lacks {listing(absent)}. Predictions have the columns {listing(needed, 8)}, "
            "and the Experimenter's results have Key_Dataset."
        )
    numbers = table[needed].astype(object).apply(pd.to_numeric, errors="coerce").astype(float)
    for row, column in np.argwhere(~np.isfinite(numbers.to_numpy()))[:1]:
        raise DataError(f"{path}: {needed[column]} is not a number in row {row + 1}. Fill it in.")
    return numbers.assign(actual=table["actual"]) if "actual" in table else numbers
