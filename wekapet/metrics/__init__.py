"""Scores for class probabilities. They work on plain arrays and need no JVM."""

from wekapet.metrics.arrays import (
    accuracy,
    brier,
    calibration_error,
    cll,
    count_zeros,
    expected_cost,
    log_loss,
    m_measure,
    reliability,
    resolution,
    rmse,
    rmse_true_class,
)
from wekapet.metrics.costs import least_cost_class
from wekapet.metrics.scorers import cll_scorer, m_measure_scorer

__all__ = [
    "accuracy",
    "brier",
    "calibration_error",
    "cll",
    "cll_scorer",
    "count_zeros",
    "expected_cost",
    "least_cost_class",
    "log_loss",
    "m_measure",
    "m_measure_scorer",
    "reliability",
    "resolution",
    "rmse",
    "rmse_true_class",
]
