"""Scores of a numeric prediction, as Weka's Evaluation defines them."""

import functools
import math

import numpy as np

from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import NumericForecasts

_declare = functools.partial(declare, task="numbers", higher_is_better=False, is_headline=True)


@_declare(
    1,
    "correlation",
    "Correlation",
    higher_is_better=True,
    compares_rows=True,
    wekas_column=("Correlation_coefficient", 1),
)
def correlation(forecasts: NumericForecasts) -> float:
    rows = forecasts.classified
    if not len(rows.actual):
        return np.nan
    actual, predicted = (one - rows.mean(one) for one in (rows.actual, rows.predicted))
    spread = rows.mean(actual**2) * rows.mean(predicted**2)
    if not (spread > 0 and np.ptp(rows.actual) and np.ptp(rows.predicted)):
        return 0.0
    return rows.mean(actual * predicted) / math.sqrt(spread)


@_declare(
    2,
    "mae",
    "Mean absolute error",
    per_row=lambda rows: np.abs(rows.predicted - rows.actual),
    is_in_units_of_target=True,
    wekas_column=("Mean_absolute_error", 1),
)
def mae(forecasts: NumericForecasts) -> float:
    rows = forecasts.classified
    return rows.mean(np.abs(rows.predicted - rows.actual))


@_declare(
    3,
    "rmse",
    "Root mean squared error",
    is_in_units_of_target=True,
    wekas_column=("Root_mean_squared_error", 1),
)
def rmse(forecasts: NumericForecasts) -> float:
    rows = forecasts.classified
    return math.sqrt(rows.mean((rows.predicted - rows.actual) ** 2))


@_declare(
    4,
    "rae",
    "Relative absolute error",
    aliases=("relative_absolute_error",),
    is_share=True,
    wekas_column=("Relative_absolute_error", 0.01),
)
def relative_absolute_error(forecasts: NumericForecasts) -> float:
    """The error as a share of that of predicting the training mean. Weka prints a percentage."""
    return _relative(mae(forecasts), _baseline_error(forecasts, 1))


@_declare(
    5,
    "rrse",
    "Root relative squared error",
    aliases=("root_relative_squared_error",),
    is_share=True,
    wekas_column=("Root_relative_squared_error", 0.01),
)
def root_relative_squared_error(forecasts: NumericForecasts) -> float:
    """The error as a share of that of predicting the training mean. Weka prints a percentage."""
    return _relative(rmse(forecasts), math.sqrt(_baseline_error(forecasts, 2)))


@_declare(6, "r2", "R²", higher_is_better=True, compares_rows=True, is_headline=False)
def r2(forecasts: NumericForecasts) -> float:
    """One less the squared error over the variance of the test rows, as in scikit-learn."""
    rows = forecasts.classified
    if len(rows.actual) < 2:
        return np.nan
    error = rows.mean((rows.predicted - rows.actual) ** 2)
    if not np.ptp(rows.actual):
        return float(error == 0)
    return 1 - _relative(error, rows.mean((rows.actual - rows.mean(rows.actual)) ** 2))


def _baseline_error(forecasts: NumericForecasts, power: int) -> float:
    # Weka sums over the rows that got a prediction, and divides by the weight of all.
    errors = np.abs(forecasts.baseline - forecasts.actual) ** power
    return forecasts.mean(np.where(forecasts.is_unclassified, 0, errors))


def _relative(error: float, baseline_error: float) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.float64(error) / baseline_error)
