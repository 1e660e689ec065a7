"""Scores by data set, model and fold: all that tests, plots and reports need of a study."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats
from wekapet.errors import StudyError, listing, suggestion
from wekapet.metrics.catalog import declared_metrics, usable_metric
from wekapet.metrics.metric import DeclaredMetric
from wekapet.metrics.strict import strict
from wekapet.options.studies import ScoringOptions
from wekapet.sharing import without_folders
from wekapet.stats.rounding import tied
from wekapet.study.analysing.scoring import COUNTS, KEYS, NOT_METRICS, StudyScorer, finished_folds
from wekapet.study.storing.record import (
    DEVIATION_OF,
    MAY_BE_WRONG,
    Pair,
    Record,
    curves_of,
)

# In scores.csv the columns that are not metrics follow this one, as they did when it was the last.
_LAST_BEFORE_COUNTS = {"classes": "truth_error", "numbers": "rrse"}
LOGARITHMS = "logarithms of the means"


def model_named(name: str, models: Iterable[str]) -> str:
    """Find a model by its exact name, or else by its name in any letter case."""
    models = list(models)
    name = name if name in models else without_folders(name)
    alike = (model for model in models if model.casefold() == name.strip().casefold())
    if (found := name if name in models else next(alike, None)) is None:
        hint = suggestion(name, models) or f" Its models are {listing(models, 20)}."
        raise StudyError(f"The study has no model {name!r}.{hint}")
    return found


def datasets_named(names: Iterable[str], manifest: Mapping[str, Any]) -> list[str]:
    """The name of a table stands for every size of its learning curve."""
    curves = curves_of(manifest)
    found: list[str] = []
    for name in names:
        if name not in curves and name not in manifest["datasets"]:
            hint = suggestion(name, curves) or f" Its data sets are {listing(curves, 20)}."
            raise StudyError(f"The study has no data set {name!r}.{hint}")
        found += curves[name].values() if name in curves else [name]
    return list(dict.fromkeys(found))


class ScoreTable:
    """The scores of a study, or of a selection from it, with what makes sense of them.

    ``chosen`` are the metrics that were asked for, if any. ``pooled`` gives the predictions of a
    model that has finished a data set, over all its folds or some. ``positives`` names each data
    set's positive class, if one was asked for. ``frame`` has Weka's scores, and all that compares
    models has the strict form of the ``metrics``.
    """

    def __init__(self, record: Record, scorer: StudyScorer) -> None:
        self.record, self.scorer = record, scorer
        self.manifest, self.records, self.task = record.manifest, record.datasets, record.task
        self.metrics = {name: strict(one) for name, one in scorer.metrics.items()} | scorer.measures
        self.chosen, self.floor, self.pooled = scorer.chosen, scorer.options.floor, scorer.pooled
        self.positives = {
            name: scorer.record.datasets[name].classes[at] for name, at in scorer.positives.items()
        }
        self._summaries: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = {}
        self._strict: dict[tuple[str, Pair], Floats] = {}

    def rescored(self, options: ScoringOptions) -> "ScoreTable":
        """The same predictions, with another floor, other costs, metrics or positive class."""
        return ScoreTable(self.record, StudyScorer(self.record, options, self.scorer.measures))

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The table of scores.csv."""
        record, metrics = self.record, self.scorer.metrics
        models, datasets = record.manifest["models"], record.manifest["datasets"]
        pairs = [pair for pair, _ in finished_folds(record)]
        parts = [self.scorer.columns(pair) for pair in dict.fromkeys(pairs)]
        columns = {
            name: np.concatenate([part[name] for part in parts] or [np.empty(0)])
            for name in (*KEYS[2:], *metrics, *COUNTS)
        }
        frame = pd.concat([pd.DataFrame(pairs, columns=KEYS[:2]), pd.DataFrame(columns)], axis=1)
        if self.floor is not None:
            frame["floor"] = self.floor
        if not all(model["sums_to_one"] for model in models.values()):
            frame["sums_to_one"] = [models[name]["sums_to_one"] for name in frame["model"]]
        if doubtful := record.doubtful_pairs():
            frame[MAY_BE_WRONG] = [pair in doubtful for pair in pairs]
        if any("train_size" in dataset for dataset in datasets.values()):
            frame["train_size"] = [datasets[one].get("train_size", 100) for one in frame["dataset"]]
        swept = {name: model.get("sweep", {}).get("values", {}) for name, model in models.items()}
        for parameter in dict.fromkeys(name for values in swept.values() for name in values):
            frame[f"swept_{parameter}"] = [swept[name].get(parameter) for name in frame["model"]]
        own = list(declared_metrics(record.task))
        first = own[: own.index(_LAST_BEFORE_COUNTS[record.task]) + 1]
        if record.task == "numbers":
            frame = frame.drop(columns="zeros")
        order = [*KEYS, *first, *NOT_METRICS, *metrics, *frame]
        return frame[[name for name in dict.fromkeys(order) if name in frame]]

    @cached_property
    def fits(self) -> pd.DataFrame:
        """The table of fits.csv, which has the times and sizes for each row of scores.csv."""
        record, measures = self.record, self.scorer.measures
        rows: list[dict[str, Any]] = []
        for pair, split in finished_folds(record):
            fold, facts = record.datasets[pair[0]].folds[split], record.results[pair][split].facts
            rows.append(
                dict(zip(KEYS, (*pair, fold.repeat, fold.fold), strict=False))
                | {"fast_path": facts.fast_path, "shared": facts.shared, **facts.measures}
                | {f"chosen_{name}": value for name, value in facts.chosen.items()}
            )
        chosen = sorted({name for row in rows for name in row if name.startswith("chosen_")})
        columns = [*KEYS[:4], *measures, "fast_path", "shared", *chosen]
        return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(measures, float))

    @cached_property
    def curves(self) -> dict[str, dict[float, str]]:
        return curves_of(self.manifest)

    @cached_property
    def sweeps(self) -> dict[str, dict[str, dict[str, Any]]]:
        """For each sweep, its models with their values of the swept parameters."""
        found: dict[str, dict[str, dict[str, Any]]] = {}
        for name, model in self.manifest["models"].items():
            if "sweep" in model:
                found.setdefault(model["sweep"]["name"], {})[name] = model["sweep"]["values"]
        return found

    @property
    def independent(self) -> list[str]:
        """The sizes of a learning curve are not independent, so the largest stands for all."""
        return [sizes[max(sizes)] for sizes in self.curves.values()]

    @property
    def usual_metrics(self) -> list[str]:
        """The metrics to show when none were asked for."""
        if self.task == "numbers":
            usual = ["rmse", "correlation"]
        else:
            usual = ["cll", "auc"] if "auc" in self.metrics else ["accuracy", "cll"]
        if self._leave_one_out:
            # Each row's absence moves the prior away from it, so ZeroR's pooled AUC is 0.
            usual = ["rmse", "mae"] if self.task == "numbers" else ["cll", "accuracy"]
        usual += [name for name, one in self.metrics.items() if one.needs]
        return [name for name in usual if name in self.metrics] or list(self.metrics)[:1]

    @property
    def datasets(self) -> list[str]:
        return list(self.manifest["datasets"])

    @property
    def models(self) -> list[str]:
        return list(self.manifest["models"])

    def metric(self, name: str | None) -> DeclaredMetric:
        """Find a metric by name. The default is CLL, or RMSE for a numeric target."""
        default = "cll" if self.task == "classes" else "rmse"
        return usable_metric(default if name is None else name, self.metrics, self.task)

    def model(self, name: str | None) -> str:
        """Find a model by name. The default is the first."""
        return self.models[0] if name is None else model_named(name, self.models)

    def dataset(self, name: str) -> str:
        if name not in self.datasets:
            hint = suggestion(name, self.datasets)
            raise StudyError(f"The study has no data set {name!r}.{hint}")
        return name

    @cached_property
    def finished(self) -> dict[Pair, Any]:
        """The positions in ``frame`` of each pair that has all its folds."""
        return dict(self.frame.groupby(["dataset", "model"], sort=False).indices)

    @cached_property
    def _columns(self) -> dict[str, Floats]:
        return {str(name): column.to_numpy() for name, column in self.frame.items()}

    @cached_property
    def _leave_one_out(self) -> set[str]:
        return {
            name
            for name, record in self.records.items()
            if max(len(fold.test) for fold in record.folds) == 1 < len(record.folds)
        }

    def is_of_predictions(self, metric: str) -> bool:
        return metric in self._columns and not self.record.is_imported

    def is_pooled(self, metric: str, dataset: str) -> bool:
        """One row has no AUC or correlation, so leave-one-out scores all its rows at once.

        A sum, such as CLL, stays per fold.
        """
        can_be_pooled = self.is_of_predictions(metric) and not self.metrics[metric].is_sum
        return can_be_pooled and dataset in self._leave_one_out

    def is_pooled_over_repeats(self, metric: str, dataset: str) -> bool:
        """Whether each repeat's rows are scored together, as the metric is biased on few rows."""
        is_asked = self.metrics[metric].is_pooled_over_repeat and not self.record.is_imported
        if not is_asked or self.is_pooled(metric, dataset):
            return False
        return len(self.repeats(dataset)) < len(self.records[dataset].folds)

    def repeats(self, dataset: str) -> list[list[int]]:
        """The positions of each repeat's folds."""
        by_repeat: dict[int, list[int]] = {}
        for split, fold in enumerate(self.records[dataset].folds):
            by_repeat.setdefault(fold.repeat, []).append(split)
        return list(by_repeat.values())

    def is_scored(self, metric: str, pair: Pair) -> bool:
        """A model that gives no probabilities has only the metrics of labels."""
        is_lacking = self.manifest["models"][pair[1]].get("labels_only", False)
        return pair in self.finished and (self.metrics[metric].needs_only_labels or not is_lacking)

    def scored(self, metric: str, pair: Pair) -> Floats:
        """The values that a mean is taken over: each fold's score, or those of pooled rows."""
        if self.is_pooled(metric, pair[0]) and self.is_scored(metric, pair):
            pools = [self.pooled(pair)]
        elif self.is_pooled_over_repeats(metric, pair[0]) and self.is_scored(metric, pair):
            pools = [self.pooled(pair, splits) for splits in self.repeats(pair[0])]
        else:
            return self.strict_per_fold(metric, pair)
        return np.array([self.metrics[metric].compute(one.forecasts) for one in pools])

    def per_fold(self, column: str, pair: Pair) -> Floats:
        every = self._columns[column] if column in self._columns else self.fits[column].to_numpy()
        values: Floats = every[self.finished.get(pair, [])]
        return values

    def strict_per_fold(self, name: str, pair: Pair) -> Floats:
        """Each fold's score, made anew where Weka's leaves out rows, or a class's failure."""
        metric, stored = self.metrics[name], self.per_fold(name, pair)
        if name not in self.scorer.metrics or not self.is_scored(name, pair):
            return stored
        has_gaps = self.per_fold("unclassified", pair) > 0
        if self.record.is_imported:
            return np.where(has_gaps & (not metric.is_right_or_wrong), metric.worst, stored)
        if (name, pair) not in self._strict:
            is_lenient = has_gaps | (np.isnan(stored) & (metric.strict_function is not None))
            for split in np.flatnonzero(is_lenient).tolist():
                stored[split] = metric.compute(self.pooled(pair, [split]).forecasts)
            self._strict[name, pair] = stored
        return self._strict[name, pair]

    def means(self, metric: str | None) -> pd.DataFrame:
        return self._summary(metric)[0].copy()

    def deviations(self, metric: str | None) -> pd.DataFrame:
        if (imported := DEVIATION_OF + self.metric(metric).name) in self.metrics:
            return self.means(imported)
        return self._summary(metric)[1].copy()

    def comparable(self, metric: str | None) -> pd.DataFrame:
        """The means of the models that have any, on the data sets that they all have."""
        return self.means(metric).loc[self.independent].dropna(axis=1, how="all").dropna()

    def without_scale(self, name: str | None) -> tuple[pd.DataFrame, str]:
        """The means in a form whose differences mean the same on every data set, and its name."""
        metric, means = self.metric(name), self.means(name).loc[self.independent]
        if metric.is_sum and not self.manifest["design"].get("lacks_sizes"):
            return means.div(list(map(self._test_weight, means.index)), axis=0), "means per row"
        is_own = metric.name in declared_metrics(self.task)
        may_have_units = metric.name in self.scorer.measures or self.task == "numbers"
        is_amount = not metric.higher_is_better and not (means < 0).any(axis=None)
        if metric.is_in_units_of_target or (may_have_units and is_amount and not is_own):
            with np.errstate(divide="ignore"):
                return means.apply(np.log), LOGARITHMS
        return means, "means"

    def _test_weight(self, dataset: str) -> float:
        record = self.records[dataset]
        if self.record.is_imported:
            return float(self.frame["n_test"][self.frame["dataset"] == dataset].mean())
        return float(np.mean([record.weights[fold.test].sum() for fold in record.folds]))

    def _summary(self, metric: str | None) -> tuple[pd.DataFrame, pd.DataFrame]:
        if (name := self.metric(metric).name) not in self._summaries:
            cells = np.array(
                [
                    [_mean_and_deviation(self.scored(name, (one, model))) for model in self.models]
                    for one in self.datasets
                ]
            )
            for means_of_set in cells[..., 0]:
                # A score such as kappa can be zero but for the rounding of terms near one.
                sizes = np.maximum(np.abs(means_of_set), self.task == "classes")
                means_of_set[:] = tied(means_of_set, sizes)
            axes = pd.Index(self.datasets, name="dataset"), self.models
            means, deviations = (pd.DataFrame(cells[..., at], *axes) for at in range(2))
            self._summaries[name] = means, deviations
        return self._summaries[name]


def _mean_and_deviation(values: Floats) -> tuple[float, float]:
    known = values[~np.isnan(values)]
    mean = known.mean() if len(known) else math.nan
    return mean, known.std(ddof=1) if len(known) > 1 and math.isfinite(mean) else math.nan
