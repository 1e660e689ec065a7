"""Squared errors of the probabilities."""

import numpy as np

from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold


def _summed_over_classes(forecasts: Forecasts) -> PerFold:
    rows = forecasts.classified
    return rows.mean(((rows.probabilities - rows.outcomes) ** 2).sum(axis=-1))


@declare(5, "brier", "Brier score", higher_is_better=False)
def brier(forecasts: Forecasts) -> PerFold:
    """The squared error summed over the classes, per row: from 0 to 2."""
    return forecasts.shared(_summed_over_classes)


@declare(8, "rmse", "RMSE over all classes", higher_is_better=False)
def rmse(forecasts: Forecasts) -> PerFold:
    """Weka's root mean squared error, over all rows and classes."""
    return np.sqrt(forecasts.shared(_summed_over_classes) / forecasts.n_classes)


@declare(9, "rmse_true_class", "RMSE of the true class", higher_is_better=False)
def rmse_true_class(forecasts: Forecasts) -> PerFold:
    """The root of the mean of (1 − p(true class))²."""
    rows = forecasts.classified
    return np.sqrt(rows.mean((1 - rows.of_actual) ** 2))
