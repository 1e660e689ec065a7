"""Tests two models on one data set, by the test that is valid for its splits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from wekapet import stats
from wekapet.data.dataset import Bools, Floats
from wekapet.errors import StudyError
from wekapet.metrics.metric import DeclaredMetric
from wekapet.stats.t_tests import Differences
from wekapet.study.analysing import jackknife
from wekapet.study.analysing.score_table import ScoreTable
from wekapet.study.storing.record import Pair

SIGNIFICANCE = 0.05

Kind = Literal["folds", "rows", "jackknife", "mcnemar", "pooled", "none"]
_TITLES: dict[Kind, str] = {
    "folds": "corrected resampled t-test",
    "rows": "paired t-test over the test rows",
    "jackknife": "paired jackknife t-test over the test rows",
    "mcnemar": "McNemar's exact test",
    "pooled": "corrected t-test over the pooled rows",
    "none": "one split gives no test of this",
}


@dataclass(eq=False)
class PairTester:
    """Tests two models against each other on one metric."""

    table: ScoreTable
    metric: DeclaredMetric
    _values: dict[Pair, Floats] = field(default_factory=dict)

    def title(self, dataset: str) -> str:
        title = _TITLES[self.kind(dataset)]
        is_grouped = self.table.records[dataset].groups is not None
        return title.replace("rows", "groups") if is_grouped else title

    def kind(self, dataset: str) -> Kind:
        record = self.table.records[dataset]
        if self.table.is_pooled(self.metric.name, dataset):
            return "pooled"
        if len(record.folds) > 1:
            return "folds"
        if not self.table.is_of_predictions(self.metric.name):
            return "none"
        is_plain = record.groups is None and (record.weights == 1).all()
        if self.metric.is_right_or_wrong and is_plain:
            return "mcnemar"
        return "jackknife" if self.metric.per_row is None else "rows"

    def run(self, dataset: str, pairs: Sequence[tuple[str, str]], rope: float) -> dict[str, Any]:
        """Test each pair's first model minus its second, giving an array for each column."""
        kind, table = self.kind(dataset), self.table
        samples = {one: self._sample((dataset, one)) for one in {x for pair in pairs for x in pair}}
        size = max(map(len, samples.values()))
        a, b = np.full((2, len(pairs), size), np.nan)
        for at, (one, other) in enumerate(pairs):
            if len(samples[one]) == size == len(samples[other]):
                a[at], b[at] = samples[one], samples[other]
            else:
                # One of them has no standard error, so only the scores can be set side by side.
                a[at, 0], b[at, 0] = samples[one].mean(), samples[other].mean()
        ratio = 0.0
        if kind == "folds":
            first = (dataset, pairs[0][0])
            ratio = table.per_fold("n_test", first).sum() / table.per_fold("n_train", first).sum()
        elif kind == "pooled":
            # The values are as those of that many folds, whose training sets overlap.
            ratio = 1 / max(size - 1, 1)
        differences = Differences.of(a, b, ratio)
        columns = differences.t_test()
        if kind == "mcnemar":
            rights = zip(np.rint(a), np.rint(b), strict=True)
            columns["p"] = np.array([stats.sign_test(*both).p for both in rights])
        chances = differences.posterior(rope)[:: self.metric.sign]
        return columns | dict(zip(("p_worse", "p_equivalent", "p_better"), chances, strict=True))

    def _sample(self, pair: Pair) -> Floats:
        if pair not in self._values:
            self._values[pair] = self._values_to_test(pair)
        return self._values[pair]

    def _values_to_test(self, pair: Pair) -> Floats:
        table, metric = self.table, self.metric
        if not table.is_scored(metric.name, pair):
            return table.strict_per_fold(metric.name, pair)
        if table.is_pooled_over_repeats(metric.name, pair[0]):
            repeats = (table.pooled(pair, splits) for splits in table.repeats(pair[0]))
            return np.concatenate([jackknife.pseudo_values_of_folds(metric, x) for x in repeats])
        if self.kind(pair[0]) in ("folds", "none"):
            return table.strict_per_fold(metric.name, pair)
        return jackknife.pseudo_values(metric, table.pooled(pair))


def check_level(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise StudyError(f"alpha must be above 0 and below 1, such as 0.05; got {alpha!r}.")


def outcomes(gains: Floats, p: Floats, alpha: float, both_infinite: Bools) -> Any:
    """An infinite score loses to a finite one with no test, and ties with another like it."""
    is_decided = np.isinf(gains) | (p <= alpha)
    cases = [is_decided & (gains > 0), is_decided, np.isnan(p) & ~both_infinite]
    return np.select(cases, ["win", "loss", "undefined"], "tie")
