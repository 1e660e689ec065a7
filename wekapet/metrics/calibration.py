"""How far probabilities can be taken at their word, in ten equal bins."""

import numpy as np

from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, bin_of


@declare(6, "reliability", "Brier reliability", higher_is_better=False)
def reliability(forecasts: Forecasts) -> float:
    """Murphy's reliability part of the Brier score, in ten equal bins per class."""
    rows = forecasts.classified
    weight, forecast, outcome = rows.binned
    used = weight > 0
    return float(((forecast - outcome)[used] ** 2 / weight[used]).sum()) / rows.total


@declare(7, "resolution", "Brier resolution", higher_is_better=True)
def resolution(forecasts: Forecasts) -> float:
    """Murphy's resolution part of the Brier score, in ten equal bins per class."""
    rows = forecasts.classified
    weight, _, outcome = rows.binned
    used = weight > 0
    expected = weight * outcome.sum(axis=1, keepdims=True) / rows.total
    return float(((outcome - expected)[used] ** 2 / weight[used]).sum()) / rows.total


@declare(10, "calibration_error", "Calibration error", higher_is_better=False)
def calibration_error(forecasts: Forecasts) -> float:
    """The mean gap between the top probability and accuracy, in ten equal bins."""
    rows = forecasts.classified
    confidence = rows.probabilities.max(axis=1)
    excess = confidence - (rows.predicted == rows.actual)
    gaps = np.bincount(bin_of(confidence), excess * rows.weights)
    return float(np.abs(gaps).sum()) / rows.total
