"""How much a score owes to each test row, for designs that have no spread of folds to go by."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.metric import DeclaredMetric
from wekapet.study.analysing.pooled import PooledPredictions

# The jackknife scores the rows once for each block that it leaves out.
MOST_BLOCKS = 200


def pseudo_values(metric: DeclaredMetric, pooled: PooledPredictions) -> Floats:
    """Give values whose mean is the score, and whose standard error is the score's.

    A metric with a score for each row has one value for each row, or each group of rows. Any other
    is computed again and again, with some rows left out each time.
    """
    forecasts, units = pooled.forecasts, pooled.units
    score = metric.compute(forecasts)
    if not np.isfinite(score) or units.max() == 0:
        return np.full(1, score)
    if metric.per_row is not None:
        values = metric.per_row(forecasts)
        counted = (forecasts.weights > 0) & ~np.isnan(values)
        weights, values = forecasts.weights * counted, np.where(counted, values, 0)
        parts = weights * (values if metric.is_sum else (values - score) / weights.sum())
        spread = (units.max() + 1) * np.bincount(units, parts)
    else:
        blocks = np.random.RandomState(0).permutation(units.max() + 1)[units] % MOST_BLOCKS
        without = [metric.compute(forecasts.take(blocks != one)) for one in np.unique(blocks)]
        spread = -(len(without) - 1) * np.array(without)
    if not np.isfinite(spread).all():
        return np.full(1, score)
    centred: Floats = score + spread - spread.mean()
    return centred


def pseudo_values_of_folds(metric: DeclaredMetric, repeat: PooledPredictions) -> Floats:
    """Give each fold of a repeat a value, so that their mean is the score of the pooled rows.

    They vary as the folds' own scores would if small folds did not bias the metric.
    """
    forecasts, folds = repeat.forecasts, range(len(repeat.splits))
    score = metric.compute(forecasts)
    if len(folds) == 1 or np.isinf(score):
        return np.full(len(folds), score)
    without = np.array([metric.compute(forecasts.take(repeat.fold_of_row != at)) for at in folds])
    centred: Floats = score - (len(folds) - 1) * (without - without.mean())
    return centred
