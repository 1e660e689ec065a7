"""Two models on one data set, by the test that the study's resampling names as valid."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from wekapet import stats
from wekapet.metrics.metric import Score
from wekapet.stats.t_tests import Posterior, TTest, paired
from wekapet.study.record import Pair
from wekapet.study.score_table import ScoreTable

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class SignificanceTest:
    """``run(table, metric, one, other, rope)``. In its posterior, above means better."""

    title: str
    run: Callable[[ScoreTable, Score, Pair, Pair, float], tuple[TTest, Posterior]]


def _corrected_t(
    table: ScoreTable, metric: Score, one: Pair, other: Pair, rope: float
) -> tuple[TTest, Posterior]:
    a, b = paired(table.per_fold(metric.name, one), table.per_fold(metric.name, other))
    ratio = float(table.per_fold("n_test", one).sum() / table.per_fold("n_train", one).sum())
    posterior = stats.bayesian_t_test(metric.sign * a, metric.sign * b, ratio, rope=rope)
    return stats.corrected_t_test(a, b, ratio), posterior


_TESTS = {"corrected_t": SignificanceTest("corrected resampled t-test", _corrected_t)}


def valid_test(table: ScoreTable) -> SignificanceTest:
    return _TESTS[table.manifest["design"]["test"]]


def outcome(gain: float, p: float, folds: int) -> str:
    """An infinite score loses to a finite one with no test, and ties with another like it."""
    if math.isinf(gain) or p <= SIGNIFICANCE:
        return "win" if gain > 0 else "loss"
    return "undefined" if folds < 2 else "tie"
