"""Tests two models on one data set, by the test that is valid for its splits."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from wekapet import stats
from wekapet.data.dataset import Floats
from wekapet.errors import StudyError
from wekapet.metrics.metric import DeclaredMetric
from wekapet.stats.t_tests import Posterior, TTest, paired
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

    def run(self, dataset: str, one: str, other: str, rope: float) -> tuple[TTest, Posterior]:
        """Test ``one`` minus ``other``. In the posterior, "above" means that ``one`` is better."""
        kind, table = self.kind(dataset), self.table
        a, b = self._sample((dataset, one)), self._sample((dataset, other))
        if len(a) != len(b):
            # One of them has no standard error, so only the scores can be set side by side.
            a, b = a.mean(keepdims=True), b.mean(keepdims=True)
        a, b = paired(a, b)
        ratio = 0.0
        if kind == "folds":
            tested, trained = (table.per_fold(n, (dataset, one)) for n in ("n_test", "n_train"))
            ratio = float(tested.sum() / trained.sum())
        elif kind == "pooled":
            # The values are as those of that many folds, whose training sets overlap.
            ratio = 1 / max(len(a) - 1, 1)
        test = stats.corrected_t_test(a, b, ratio)
        if kind == "mcnemar":
            test = replace(test, p=stats.sign_test(np.rint(a), np.rint(b)).p)
        sign = self.metric.sign
        return test, stats.bayesian_t_test(sign * a, sign * b, ratio, rope=rope)

    def _sample(self, pair: Pair) -> Floats:
        if self.kind(pair[0]) in ("folds", "none"):
            return self.table.per_fold(self.metric.name, pair)
        if pair not in self._values:
            self._values[pair] = jackknife.pseudo_values(self.metric, self.table.pooled(pair))
        return self._values[pair]


def check_level(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise StudyError(f"alpha must be above 0 and below 1, such as 0.05; got {alpha!r}.")


def outcome(gain: float, p: float, alpha: float, both_infinite: bool) -> str:
    """An infinite score loses to a finite one with no test, and ties with another like it."""
    if math.isinf(gain) or p <= alpha:
        return "win" if gain > 0 else "loss"
    return "undefined" if math.isnan(p) and not both_infinite else "tie"
