"""The probability that was given to the true class."""

import math

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.arrays import on_arrays
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold


def _log_likelihood(rows: Forecasts) -> PerFold:
    return rows.sum(rows.floored_log(rows.of_actual))


def _log_of_actual(rows: Forecasts) -> Floats:
    return rows.where_classified(rows.floored_log(rows.of_actual))


@declare(
    1,
    "cll",
    "CLL",
    higher_is_better=True,
    decimals=2,
    per_row=_log_of_actual,
    is_sum=True,
    takes_logarithms=True,
    is_headline=True,
    wekas_column=("SF_scheme_entropy", -math.log(2)),
)
def cll(forecasts: Forecasts) -> PerFold:
    """The conditional log likelihood (CLL): the sum over the rows of ln p(true class).

    A zero probability gives −∞, unless ``floor`` raises it.
    """
    rows = forecasts.classified
    # A sum over no rows would be zero, the best score that there is.
    return rows.shared(_log_likelihood) if rows.actual.size else np.nan


@declare(
    4,
    "log_loss",
    "Log loss",
    higher_is_better=False,
    per_row=lambda rows: -_log_of_actual(rows),
    takes_logarithms=True,
    is_headline=True,
    wekas_column=("SF_mean_scheme_entropy", math.log(2)),
)
def log_loss(forecasts: Forecasts) -> PerFold:
    """The mean over the rows of −ln p(true class)."""
    rows = forecasts.classified
    return -rows.shared(_log_likelihood) / rows.total


def zeros(forecasts: Forecasts) -> PerFold:
    rows = forecasts.classified
    return ((rows.of_actual <= 0) & (rows.weights > 0)).sum(axis=-1)


@on_arrays
def count_zeros(forecasts: Forecasts) -> int:
    """The number of rows whose true class has probability zero."""
    return int(zeros(forecasts))
