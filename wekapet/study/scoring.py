"""From stored predictions to the table of scores."""

from typing import Any

import pandas as pd

from wekapet.metrics.catalog import METRICS, NEED_TRUTH
from wekapet.metrics.costs import cost_matrix
from wekapet.metrics.forecasts import Forecasts, check_floor
from wekapet.study.record import DatasetRecord, Pair, Record

_KEYS = ["dataset", "model", "repeat", "fold", "n_train", "n_test"]


class Scorer:
    """Remembers each fold's scores, so that a running study can score folds as they arrive."""

    def __init__(self, datasets: dict[str, DatasetRecord], floor: float | None, costs: Any) -> None:
        check_floor(floor)
        self.floor, self.costs = floor, costs
        self._matrices = {
            name: cost_matrix(costs, dataset.classes)
            for name, dataset in (datasets.items() if costs is not None else ())
        }
        has_truth = any(dataset.truth is not None for dataset in datasets.values())
        absent = {*(() if has_truth else NEED_TRUTH), *(("cost",) if costs is None else ())}
        self.metrics = [name for name in METRICS if name not in absent]
        self._rows: dict[tuple[Pair, int], list[Any]] = {}

    def forecasts(self, record: Record, pair: Pair, split: int) -> Forecasts:
        dataset = record.datasets[pair[0]]
        test = dataset.folds[split].test
        return Forecasts(
            dataset.labels[test],
            record.predictions[pair][split],
            dataset.weights[test],
            self.floor,
            self._matrices.get(pair[0]),
            None if dataset.truth is None else dataset.truth[test],
        )

    def row(self, record: Record, pair: Pair, split: int) -> list[Any]:
        if (pair, split) not in self._rows:
            fold, forecasts = (
                record.datasets[pair[0]].folds[split],
                self.forecasts(record, pair, split),
            )
            scores = [METRICS[name].compute(forecasts) for name in self.metrics]
            keys = [*pair, fold.repeat, fold.fold, fold.n_train, len(fold.test)]
            self._rows[pair, split] = [*keys, *scores, forecasts.zeros()]
        return self._rows[pair, split]

    def table(self, record: Record) -> pd.DataFrame:
        """One row per fold, for each model that finished a data set."""
        rows = [
            self.row(record, (name, model), split)
            for name, dataset in record.datasets.items()
            for model in record.manifest["models"]
            if record.is_complete((name, model))
            for split in range(len(dataset.folds))
        ]
        table = pd.DataFrame(rows, columns=[*_KEYS, *self.metrics, "zeros"])
        table = table.astype(dict.fromkeys(self.metrics, float))
        if self.floor is not None:
            table["floor"] = self.floor
        if not all(model["sums_to_one"] for model in record.manifest["models"].values()):
            proper = {
                name: model["sums_to_one"] for name, model in record.manifest["models"].items()
            }
            table["sums_to_one"] = table["model"].map(proper)
        return table
