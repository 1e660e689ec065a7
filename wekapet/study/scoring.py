"""From stored predictions to the table of scores."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.errors import StudyError
from wekapet.metrics.catalog import as_list, own_scores
from wekapet.metrics.decisions import cost_matrix
from wekapet.metrics.forecasts import Forecasts, check_floor
from wekapet.metrics.likelihood import zeros
from wekapet.metrics.metric import Metric, Score
from wekapet.study.record import DatasetRecord, Pair, Record
from wekapet.study.score_table import ScoreTable, usable_metric

_KEYS = ["dataset", "model", "repeat", "fold", "n_train", "n_test"]
_NOT_METRICS = [*_KEYS, "zeros", "floor", "sums_to_one", "unclassified"]
# In version 1 of scores.csv, the columns that are not metrics came after this one.
_LAST_OF_VERSION_1 = "truth_error"


class Scorer:
    """Remembers each fold's scores, so that a running study can score folds as they arrive.

    ``metrics`` are names and users' Metrics: the ones to show first.
    """

    def __init__(
        self, datasets: dict[str, DatasetRecord], floor: float | None, costs: Any, metrics: Any = ()
    ) -> None:
        check_floor(floor)
        self.floor, self._costs, self._datasets = floor, costs, datasets
        self._matrices = {
            name: cost_matrix(costs, dataset.classes)
            for name, dataset in (datasets.items() if costs is not None else ())
        }
        has_truth = any(dataset.truth is not None for dataset in datasets.values())
        at_hand = {None: True, "costs": costs is not None, "truth": has_truth}
        self._given = as_list(metrics)
        self.scores = {name: one for name, one in own_scores().items() if at_hand[one.needs]}
        for metric in dict.fromkeys(one for one in self._given if isinstance(one, Metric)):
            if metric.name in (*_NOT_METRICS, *own_scores(), *self.scores):
                raise StudyError(f"{metric.name!r} is taken. Give your metric another name.")
            self.scores[metric.name] = Score.of(metric)
        names = (one if isinstance(one, str) else one.name for one in self._given)
        self.chosen = list(dict.fromkeys(usable_metric(name, self.scores).name for name in names))
        self._rows: dict[tuple[Pair, int], dict[str, Any]] = {}

    @property
    def options(self) -> tuple[float | None, Any, list[str | Metric]]:
        return self.floor, self._costs, self._given

    def with_metrics(self, metrics: Sequence[Metric]) -> "Scorer":
        kept = (one for one in self._given if isinstance(one, Metric))
        by_name = {metric.name: metric for metric in (*kept, *metrics)}
        return Scorer(self._datasets, self.floor, self._costs, list(by_name.values()))

    def forecasts(self, record: Record, pair: Pair, splits: Sequence[int]) -> Forecasts:
        dataset = record.datasets[pair[0]]
        test = np.concatenate([dataset.folds[split].test for split in splits])
        return Forecasts(
            dataset.labels[test],
            np.concatenate([record.predictions[pair][split] for split in splits]),
            dataset.weights[test],
            self.floor,
            self._matrices.get(pair[0]),
            None if dataset.truth is None else dataset.truth[test],
            dataset.classes,
        )

    def row(self, record: Record, pair: Pair, split: int) -> dict[str, Any]:
        if (pair, split) not in self._rows:
            fold = record.datasets[pair[0]].folds[split]
            forecasts = self.forecasts(record, pair, [split])
            keys = [*pair, fold.repeat, fold.fold, fold.n_train, len(fold.test)]
            self._rows[pair, split] = {
                **dict(zip(_KEYS, keys, strict=True)),
                **{name: score.compute(forecasts) for name, score in self.scores.items()},
                "zeros": zeros(forecasts),
                "unclassified": int(forecasts.is_unclassified.sum()),
            }
        return self._rows[pair, split]

    def table(self, record: Record) -> ScoreTable:
        def pooled(pair: Pair) -> Forecasts | None:
            splits = range(len(record.datasets[pair[0]].folds))
            return self.forecasts(record, pair, splits) if record.is_complete(pair) else None

        return ScoreTable(
            record.manifest,
            self._frame(record),
            self.scores,
            _failures(record),
            self.chosen,
            self.floor,
            pooled,
        )

    def _frame(self, record: Record) -> pd.DataFrame:
        """One row per fold, for each model that finished a data set."""
        models = record.manifest["models"]
        rows = [
            self.row(record, (name, model), split)
            for name, dataset in record.datasets.items()
            for model in models
            if record.is_complete((name, model))
            for split in range(len(dataset.folds))
        ]
        frame = pd.DataFrame(rows, columns=[*_KEYS, *self.scores, "zeros", "unclassified"])
        frame = frame.astype(dict.fromkeys(self.scores, float))
        if self.floor is not None:
            frame["floor"] = self.floor
        if not all(model["sums_to_one"] for model in models.values()):
            frame["sums_to_one"] = [models[name]["sums_to_one"] for name in frame["model"]]
        own = list(own_scores())
        order = [*_KEYS, *own[: own.index(_LAST_OF_VERSION_1) + 1], *_NOT_METRICS, *self.scores]
        return frame[[name for name in dict.fromkeys(order) if name in frame]]


def _failures(record: Record) -> pd.DataFrame:
    rows = []
    for pair in itertools.product(record.datasets, record.manifest["models"]):
        if pair in record.failures:
            rows.append((*pair, "failed", record.failures[pair]))
        elif not record.is_complete(pair):
            done, due = len(record.predictions.get(pair, ())), len(record.datasets[pair[0]].folds)
            rows.append((*pair, "unfinished" if done else "not run", f"{done} of {due} folds done"))
    return pd.DataFrame(rows, columns=["dataset", "model", "status", "cause"])
