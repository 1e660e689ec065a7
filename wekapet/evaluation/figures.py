"""Computes every figure of an evaluation from the model's predictions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from wekapet.data.dataset import Ints
from wekapet.errors import DataError, counted, listing
from wekapet.evaluation import bootstrap, two_classes
from wekapet.evaluation.cost_curve import CostCurve
from wekapet.evaluation.tested_rows import TestedRows
from wekapet.metrics.catalog import (
    Task,
    chosen_names,
    computable_metrics,
    with_users_metrics,
)
from wekapet.metrics.confusion import OneAgainstRest
from wekapet.metrics.costs import costs_of_decisions
from wekapet.metrics.decisions import cheapest, cost_matrix, implied_threshold
from wekapet.metrics.forecasts import UNCLASSIFIED_RULE, Forecasts, NumericForecasts
from wekapet.metrics.metric import DeclaredMetric
from wekapet.metrics.ranking import areas_by_class
from wekapet.metrics.rare_classes import positive_among, remark_on_minority
from wekapet.option_names import option
from wekapet.options.judging import EvaluationOptions
from wekapet.progress import progress_reporter

# A user's metric cannot have these names, which an evaluation's figures or its JSON use.
_NOT_METRICS = (
    *("correct", "incorrect", "unclassified", "total", "total_cost", "average_cost"),
    *("calibration_slope", "calibration_intercept", "positive", "thresholds", "floor"),
    *("format", "version", "model", "method", "rows_without_class", "intervals", "bootstrap"),
    *("classes", "unseen_classes", "confusion", "per_class", "remarks"),
    *("implied_threshold", "optimistic_threshold", "optimistic_cost", "least_cost_confusion"),
)


def usable_metrics(
    options: EvaluationOptions, task: Task, has_truth: bool
) -> tuple[dict[str, DeclaredMetric], list[str]]:
    """Give every metric that can be computed, and the names of those that were asked for."""
    for name in ("costs", "floor", "positive") if task == "numbers" else ():
        if getattr(options, name) is not None:
            raise DataError(f"The target is numeric, so leave out {option(name)}.")
    has_costs, has_positive = options.costs is not None, options.positive is not None
    own = computable_metrics(task, costs=has_costs, truth=has_truth, positive=has_positive)
    metrics = with_users_metrics(own, options.metrics, task, _NOT_METRICS)
    return metrics, chosen_names(options.metrics, metrics, task)


class EvaluationFigures:
    """``model`` and ``method`` say in words what was judged, and on which rows.

    ``values`` has every single figure. ``shown`` are the metrics that get an interval: the
    headline ones, and those that were asked for.
    """

    def __init__(
        self,
        model: str,
        method: str,
        tested: TestedRows,
        options: EvaluationOptions,
        models_positive: object = None,
    ) -> None:
        self.model, self.method, self.tested, self.seed = model, method, tested, options.seed
        data = tested.pooled.dataset
        self.task: Task = "classes" if data.classes else "numbers"
        metrics, chosen = usable_metrics(options, self.task, data.truth is not None)
        self.shown = {n: one for n, one in metrics.items() if one.is_headline or n in chosen}
        costs = options.costs
        costs = None if costs is None else cost_matrix(costs, data.classes, data.first_seen)
        self.forecasts = replace(tested.pooled, floor=options.floor, costs=costs).forecasts
        self.positive: int | None = None
        if self.of_classes is not None:
            sizes = np.bincount(self.of_classes.actual, self.of_classes.weights, len(data.classes))
            wanted = models_positive if options.positive is None else options.positive
            self.positive = positive_among(data.classes, sizes, wanted)
        if isinstance(self.forecasts, Forecasts) and options.positive is not None:
            self.forecasts = replace(self.forecasts, positive=self.positive)
        self.values = _counts(self.forecasts) | self._scores(self.forecasts, metrics)
        self.cost_curve: CostCurve | None = None
        if self.of_classes is not None and self.positive is not None and costs is not None:
            self.cost_curve = CostCurve(self.of_classes, self.positive)
            if (implied := implied_threshold(costs, self.positive)) is not None:
                self.values["implied_threshold"] = implied
            best = self.values["optimistic_threshold"] = self.cost_curve.cheapest_threshold()
            self.values["optimistic_cost"] = float(self.cost_curve.at(best))
        self.remarks = self._cautions(options.positive)
        probabilities = tested.pooled.answers.size
        self.draws = bootstrap.usual_draws(probabilities)
        self.has_every_interval = bootstrap.can_score_in_full(probabilities)
        if options.bootstrap is not None:
            self.draws, self.has_every_interval = options.bootstrap, True
        with progress_reporter(options.progress, "bootstrap samples") as progress:
            self.intervals = bootstrap.intervals(
                self._scorer_of_samples(), tested.pooled.units, self.draws, self.seed, progress
            )

    def _scores(
        self, rows: Forecasts | NumericForecasts, metrics: dict[str, DeclaredMetric]
    ) -> dict[str, float]:
        scores = {name: metric.compute(rows) for name, metric in metrics.items()}
        scores |= {one.replaces: scores[name] for name, one in metrics.items() if one.replaces}
        if isinstance(rows, Forecasts) and self.positive is not None:
            scores.setdefault("binary_brier", two_classes.brier_of_one_class(rows, self.positive))
            scores |= two_classes.calibration_line(rows, self.positive)
        return scores

    def _scorer_of_samples(self) -> Callable[[Ints], dict[str, float]]:
        if self.has_every_interval:
            return lambda rows: self._scores(self.forecasts.take(rows), self.shown)
        undefined = dict.fromkeys(self._scores(self.forecasts, self.shown), np.nan)
        by_row = {name: x.per_row(self.forecasts) for name, x in self.shown.items() if x.per_row}

        def from_rows(rows: Ints) -> dict[str, float]:
            weights = self.forecasts.weights[rows]
            return undefined | {
                name: self.shown[name].from_rows(values[rows], weights)
                for name, values in by_row.items()
            }

        return from_rows

    @property
    def of_classes(self) -> Forecasts | None:
        return self.forecasts if isinstance(self.forecasts, Forecasts) else None

    @cached_property
    def per_class(self) -> pd.DataFrame:
        forecasts = self.of_classes
        assert forecasts is not None
        counts, (roc, prc) = (
            OneAgainstRest.of(forecasts.confusion),
            forecasts.shared(areas_by_class),
        )
        columns = {
            "support": np.bincount(forecasts.actual, forecasts.weights, forecasts.n_classes),
            "tp_rate": counts.recall,
            "fp_rate": counts.false_positive_rate,
            "precision": counts.precision,
            "recall": counts.recall,
            "f_measure": counts.f_measure,
            "mcc": counts.mcc,
            "roc_area": roc,
            "pr_auc": prc,
        }
        return pd.DataFrame(columns, index=pd.Index(forecasts.classes, name="class"))

    def thresholds(self) -> pd.DataFrame | None:
        if self.of_classes is None or self.positive is None:
            return None
        table = two_classes.threshold_table(self.of_classes, self.positive)
        if self.cost_curve is not None:
            table["cost"] = self.cost_curve.at(table.index.to_numpy())
        return table

    def at_least_cost(self) -> Forecasts | None:
        """The forecasts, with each row decided by least expected cost."""
        if (rows := self.of_classes) is None or rows.costs is None:
            return None
        return replace(rows, decisions=cheapest(rows.probabilities, rows.costs))

    def _cautions(self, wanted: object) -> list[str]:
        """What a reader must know before trusting the figures."""
        names, cautions = self.tested.unseen, []
        if self.of_classes is not None and names:
            unseen = [self.of_classes.classes.index(name) for name in names]
            rows = counted(int(np.isin(self.of_classes.actual, unseen).sum()), "test row")
            cautions.append(
                f"Classes not seen in training: {listing(names)}, in {rows}. Those rows are scored "
                "with the rest."
            )
        if self.of_classes is not None and self.positive is not None and wanted is not None:
            count = int((self.tested.pooled.dataset.labels == self.positive).sum())
            name = self.of_classes.classes[self.positive]
            cautions += filter(None, [remark_on_minority(wanted, name, count)])
        if unclassified := int(self.forecasts.is_unclassified.sum()):
            rule = UNCLASSIFIED_RULE if self.of_classes else "The errors leave them out."
            cautions.append(f"The model left {counted(unclassified, 'row')} unclassified. {rule}")
        return cautions


def _counts(forecasts: Forecasts | NumericForecasts) -> dict[str, float]:
    """The figures of Weka's summary that are sums of weights or costs, and not metrics."""
    weights = forecasts.weights
    counts = {"total": weights.sum(), "unclassified": weights[forecasts.is_unclassified].sum()}
    if isinstance(forecasts, Forecasts):
        confusion = forecasts.confusion
        counts["correct"] = confusion.trace()
        counts["incorrect"] = (confusion - np.diag(confusion.diagonal())).sum()
        if forecasts.costs is not None:
            counts["total_cost"] = weights @ costs_of_decisions(forecasts, forecasts.predicted)
    return {name: float(count) for name, count in counts.items()}
