"""How much a score owes to each test row, for designs that have no spread of folds to go by."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.metrics.metric import Score

# The jackknife scores the rows once for each block that it leaves out.
MOST_BLOCKS = 200


def _log_of_actual(rows: Any) -> Any:
    return rows.floored_log(rows.of_actual)


_PER_ROW: dict[str, Callable[[Any], Any]] = {
    "cll": _log_of_actual,
    "log_loss": lambda rows: -_log_of_actual(rows),
    "accuracy": lambda rows: 1.0 * (rows.predicted == rows.actual),
    "brier": lambda rows: ((rows.probabilities - rows.outcomes) ** 2).sum(axis=1),
    "mae": lambda rows: np.abs(rows.predicted - rows.actual),
}


def is_additive(metric: Score) -> bool:
    return metric.name in _PER_ROW


def pseudo_values(metric: Score, forecasts: Any, units: Ints) -> Floats:
    """Their mean is the score, and their standard error is the score's.

    ``units`` numbers the rows that are independent of each other: alone, or in their groups.
    """
    score = metric.compute(forecasts)
    if not np.isfinite(score) or units.max() == 0:
        return np.full(1, score)
    if is_additive(metric):
        counted = forecasts.weights > 0
        if metric.name != "accuracy":
            counted &= ~forecasts.is_unclassified
        weights = forecasts.weights * counted
        values = np.where(counted, _PER_ROW[metric.name](forecasts), 0)
        parts = weights * (values if metric.name == "cll" else (values - score) / weights.sum())
        spread = (units.max() + 1) * np.bincount(units, parts)
    else:
        blocks = np.random.RandomState(0).permutation(units.max() + 1)[units] % MOST_BLOCKS
        without = [metric.compute(_some(forecasts, blocks != one)) for one in np.unique(blocks)]
        spread = -(len(without) - 1) * np.array(without)
    if not np.isfinite(spread).all():
        return np.full(1, score)
    centred: Floats = score + spread - spread.mean()
    return centred


def _some(forecasts: Any, kept: Any) -> Any:
    arrays = {one.name: getattr(forecasts, one.name) for one in fields(forecasts)}
    per_row = (name for name in arrays if isinstance(arrays[name], np.ndarray) and name != "costs")
    return replace(forecasts, **{name: arrays[name][kept] for name in per_row})
