"""Adds predictions that were made elsewhere, on a study's folds, to it as one more model."""

from pathlib import Path

import numpy as np

from wekapet.errors import StudyError, listing
from wekapet.metrics.forecasts import check_distributions
from wekapet.readers import sources
from wekapet.readers.predictions import FoldPredictions, read_predictions
from wekapet.study.analysing.score_table import datasets_named
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FoldResult, Record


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
    predictions = _read(path, record.datasets[dataset])
    has_others = any(other == model for _, other in record.results)
    if has_others and predictions.labels_only != entry.get("labels_only", False):
        raise StudyError(
            f"{model!r} would have probabilities on one data set and only labels on another. Give "
            f"{path} another --name."
        )
    if predictions.labels_only:
        entry["labels_only"] = True
    for split, answers in enumerate(predictions.by_fold):
        record.add(
            (dataset, model), split, FoldResult(answers, decisions=predictions.decisions[split])
        )
    return record


def _read(path: Path, dataset: DatasetRecord) -> FoldPredictions:
    tested = {(fold.repeat, fold.fold): fold.test for fold in dataset.folds}
    predictions = read_predictions(
        path, tested, dataset.classes, dataset.labels, dataset.row_numbers
    )
    if dataset.classes:
        check_distributions(np.vstack(predictions.by_fold), str(path), may_be_unclassified=True)
    return predictions
