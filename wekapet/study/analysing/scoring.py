"""From stored predictions to the table of scores."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.errors import StudyError, blaming
from wekapet.metrics.catalog import (
    as_list,
    chosen_names,
    computable_metrics,
    declared_metrics,
    with_users_metrics,
)
from wekapet.metrics.decisions import cost_matrix
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.likelihood import zeros
from wekapet.metrics.metric import Metric
from wekapet.metrics.rare_classes import class_named
from wekapet.options.studies import ScoringOptions
from wekapet.study.analysing.fit_metrics import fit_metrics
from wekapet.study.analysing.pooled import PooledPredictions, joined
from wekapet.study.storing.record import MAY_BE_WRONG, Pair, Record

KEYS = ["dataset", "model", "repeat", "fold", "n_train", "n_test"]
NOT_METRICS = [*KEYS, "zeros", "floor", "sums_to_one", MAY_BE_WRONG, "unclassified"]
COUNTS = ("zeros", "unclassified")
# A larger stack would fall out of the processor's cache.
_CELLS_PER_STACK = 1 << 15


class StudyScorer:
    """Scores each model on each data set once, which a running study does as each finishes.

    ``measures`` are Weka's additional measures, such as a number of rules, that folds still to come
    will have.
    """

    def __init__(
        self, record: Record, options: ScoringOptions, measures: Iterable[str] = ()
    ) -> None:
        self.record, self.options = record, options
        metrics, costs, positive = list(options.metrics), options.costs, options.positive
        _refuse_unusable(record, (options.floor, costs, positive), as_list(metrics))
        self._matrices = {
            name: cost_matrix(costs, dataset.classes, dataset.first_seen)
            for name, dataset in (record.datasets.items() if costs is not None else ())
        }
        self.positives = {} if positive is None else _positive_classes(record, positive)
        has_truth = any(dataset.truth is not None for dataset in record.datasets.values())
        own = declared_metrics(record.task)
        stored = _measures_in(record)
        computable = computable_metrics(
            record.task, costs=costs is not None, truth=has_truth, positive=positive is not None
        )
        if record.is_imported:
            computable = {name: one for name, one in own.items() if name in stored}
        self.measures = fit_metrics(name for name in (*stored, *measures) if name not in own)
        taken = (*NOT_METRICS, "train_size", *self.measures)
        self.metrics = with_users_metrics(computable, metrics, record.task, taken)
        self.chosen = chosen_names(metrics, self.metrics | self.measures, record.task)
        self._columns: dict[Pair, dict[str, Any]] = {}

    def add_stored_measures(self) -> None:
        """Add the measures that a run stored without their being foreseen."""
        stored = (name for name in _measures_in(self.record) if name not in self.metrics)
        self.measures |= fit_metrics(stored)

    def pooled(self, pair: Pair, splits: Sequence[int] | None = None) -> PooledPredictions:
        """Put together the predictions of these folds or, by default, of all that are stored."""
        results = self.record.results[pair]
        splits = sorted(results) if splits is None else splits
        answers = joined([results[split] for split in splits])
        dataset, costs = self.record.datasets[pair[0]], self._matrices.get(pair[0])
        positive = self.positives.get(pair[0])
        return PooledPredictions(dataset, splits, *answers, self.options.floor, costs, positive)

    def columns(self, pair: Pair) -> dict[str, Any]:
        """Score a model that has finished a data set, giving an array for each column."""
        if pair not in self._columns:
            folds = self.record.datasets[pair[0]].folds
            keys = np.array([(one.repeat, one.fold, one.n_train, len(one.test)) for one in folds])
            found = self._imported(pair) if self.record.is_imported else self._scored(pair)
            self._columns[pair] = dict(zip(KEYS[2:], keys.T, strict=True)) | found
        return self._columns[pair]

    def _imported(self, pair: Pair) -> dict[str, Any]:
        results = self.record.results[pair]
        rows = [{"zeros": 0, **results[split].facts.measures} for split in sorted(results)]
        names = ("n_test", *self.metrics, *COUNTS)
        return {name: np.array([row.get(name, np.nan) for row in rows]) for name in names}

    def _scored(self, pair: Pair) -> dict[str, Any]:
        size = len(self.record.datasets[pair[0]].folds)
        columns: dict[str, Any] = {name: np.full(size, np.nan) for name in self.metrics}
        columns |= {name: np.zeros(size, np.int64) for name in COUNTS}
        has_labels_only = self.record.manifest["models"][pair[1]].get("labels_only", False)
        usable = {
            name: metric
            for name, metric in self.metrics.items()
            if metric.needs_only_labels or not has_labels_only
        }
        for splits, forecasts in self._stacks(pair):
            for name, metric in usable.items():
                columns[name][splits] = (
                    metric.function(forecasts)
                    if metric.takes_stacks
                    else [metric.compute(self.pooled(pair, [one]).forecasts) for one in splits]
                )
            if isinstance(forecasts, Forecasts) and not has_labels_only:
                columns["zeros"][splits] = zeros(forecasts)
            columns["unclassified"][splits] = forecasts.is_unclassified.sum(axis=-1)
        return columns

    def _stacks(self, pair: Pair) -> Iterator[tuple[list[int], Forecasts | NumericForecasts]]:
        """Give every fold once: stacked with others of its size if possible, or else alone."""
        dataset, by_size = self.record.datasets[pair[0]], defaultdict(list)
        for split, fold in enumerate(dataset.folds):
            by_size[len(fold.test)].append(split)
        for size, alike in by_size.items():
            step = 1 + _CELLS_PER_STACK // (1 + size * len(dataset.classes))
            for splits in (alike[first : first + step] for first in range(0, len(alike), step)):
                joined = self.pooled(pair, splits).forecasts
                stack = joined.stacked(len(splits)) if isinstance(joined, Forecasts) else None
                if stack is None or stack.is_unclassified.any():
                    yield from (([one], self.pooled(pair, [one]).forecasts) for one in splits)
                else:
                    yield splits, stack


def finished_folds(record: Record) -> Iterator[tuple[Pair, int]]:
    """Give each fold of each model that has finished a data set."""
    for pair in itertools.product(record.datasets, record.manifest["models"]):
        if record.is_complete(pair):
            yield from ((pair, split) for split in range(len(record.datasets[pair[0]].folds)))


def failures_of(record: Record) -> pd.DataFrame:
    rows = []
    for pair in itertools.product(record.datasets, record.manifest["models"]):
        if pair in record.failures:
            rows.append((*pair, "failed", record.failures[pair]))
        elif not record.is_complete(pair):
            done, due = len(record.results.get(pair, ())), len(record.datasets[pair[0]].folds)
            rows.append((*pair, "unfinished" if done else "not run", f"{done} of {due} folds done"))
    return pd.DataFrame(rows, columns=["dataset", "model", "status", "cause"])


def _measures_in(record: Record) -> list[str]:
    results = (one for by_split in record.results.values() for one in by_split.values())
    return sorted({name for one in results for name in one.facts.measures} - set(NOT_METRICS))


def _positive_classes(record: Record, wanted: object) -> dict[str, int]:
    found = {}
    for name, dataset in record.datasets.items():
        with blaming(name):
            found[name] = class_named(wanted, dataset.classes, dataset.labels, dataset.weights)
    return found


def _refuse_unusable(record: Record, options: Iterable[Any], metrics: list[str | Metric]) -> None:
    needs_probabilities = any(value is not None for value in options)
    has_own = any(isinstance(metric, Metric) for metric in metrics)
    if record.is_imported and (needs_probabilities or has_own):
        raise StudyError(
            "A floor, costs, a positive class and your own metrics need predictions, and the "
            "Experimenter's results have none. Leave them out."
        )
    if record.task == "numbers" and needs_probabilities:
        raise StudyError(
            "A floor, costs and a positive class are for classes, and the target is numeric. Drop "
            "them."
        )
