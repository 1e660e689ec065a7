"""Distances from the true probabilities, which generated data has."""

import functools

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold

_declare = functools.partial(declare, higher_is_better=False, decimals=4, needs="truth")


def _divergences(rows: Forecasts) -> Floats:
    truth = np.full_like(rows.probabilities, np.nan) if rows.truth is None else rows.truth
    log_ratio = np.log(np.where(truth > 0, truth, 1))
    log_ratio -= rows.floored_log(np.where(truth > 0, rows.probabilities, 1))
    return rows.where_classified((truth * log_ratio).sum(axis=-1))


@_declare(12, "kl", "KL divergence from the truth", per_row=_divergences, takes_logarithms=True)
def kl(forecasts: Forecasts) -> PerFold:
    return forecasts.classified.mean(_divergences(forecasts.classified))


def _squared_distances(rows: Forecasts) -> Floats:
    truth = np.nan if rows.truth is None else rows.truth
    return rows.where_classified(((rows.probabilities - truth) ** 2).sum(axis=-1))


@_declare(13, "truth_error", "Squared error from the truth", per_row=_squared_distances)
def truth_error(forecasts: Forecasts) -> PerFold:
    return forecasts.classified.mean(_squared_distances(forecasts.classified))
