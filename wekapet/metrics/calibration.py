"""How far probabilities can be taken at their word, in ten equal bins."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import BINS, Forecasts, PerFold, bin_of, ratio, sum_where


def _mean_square(gaps: Floats, rows: Forecasts) -> PerFold:
    """The mean squared gap per row, from the sums of gaps in each class and bin."""
    weight = rows.binned[0].reshape(*gaps.shape[:-2], -1)
    return sum_where(ratio(gaps.reshape(weight.shape) ** 2, weight), weight > 0) / rows.total


@declare(6, "reliability", "Brier reliability", higher_is_better=False, needs_every_row=True)
def reliability(forecasts: Forecasts) -> PerFold:
    """Murphy's reliability part of the Brier score, in ten equal bins per class."""
    rows = forecasts.classified
    _, forecast, outcome = rows.binned
    return _mean_square(forecast - outcome, rows)


@declare(7, "resolution", "Brier resolution", higher_is_better=True, needs_every_row=True)
def resolution(forecasts: Forecasts) -> PerFold:
    """Murphy's resolution part of the Brier score, in ten equal bins per class."""
    rows = forecasts.classified
    weight, _, outcome = rows.binned
    expected = weight * outcome.sum(axis=-1, keepdims=True) / rows.total[..., None, None]
    return _mean_square(outcome - expected, rows)


@declare(
    10,
    "calibration_error",
    "Calibration error",
    higher_is_better=False,
    aliases=("ece",),
    is_pooled_over_repeat=True,
    needs_every_row=True,
)
def calibration_error(forecasts: Forecasts) -> PerFold:
    """The mean gap between the top probability and accuracy, in ten equal bins."""
    rows = forecasts.classified
    bins, excess = bin_of(rows.confidence), rows.confidence - (rows.likeliest == rows.actual)
    gaps = np.abs(rows.tally(bins, excess * rows.weights, BINS))
    return sum_where(gaps, np.arange(BINS) <= bins.max(axis=-1, initial=0)[..., None]) / rows.total
