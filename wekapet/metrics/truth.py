"""Distances from the true probabilities, which generated data has."""

import numpy as np

from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold


@declare(
    12,
    "kl",
    "KL divergence from the truth",
    higher_is_better=False,
    decimals=4,
    needs="truth",
    takes_logarithms=True,
)
def kl(forecasts: Forecasts) -> PerFold:
    rows = forecasts.classified
    if rows.truth is None:
        return np.nan
    possible = rows.truth > 0
    ratio = np.log(np.where(possible, rows.truth, 1))
    ratio -= rows.floored_log(np.where(possible, rows.probabilities, 1))
    return rows.mean((rows.truth * ratio).sum(axis=-1))


@declare(
    13,
    "truth_error",
    "Squared error from the truth",
    higher_is_better=False,
    decimals=4,
    needs="truth",
)
def truth_error(forecasts: Forecasts) -> PerFold:
    rows = forecasts.classified
    if rows.truth is None:
        return np.nan
    return rows.mean(((rows.probabilities - rows.truth) ** 2).sum(axis=-1))
