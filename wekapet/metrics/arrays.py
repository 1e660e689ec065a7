"""The metrics on labels and probabilities as callers hold them."""

from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from wekapet.data import frames, inputs
from wekapet.errors import DataError, counted, listing, warn
from wekapet.metrics.costs import cost_matrix
from wekapet.metrics.forecasts import Forecasts, check_distributions, check_floor


class Options(TypedDict, total=False):
    """``labels`` names the columns. Without it they are a DataFrame's own, or y's sorted values."""

    labels: Any
    sample_weight: Any


def _forecasts(
    y: Any,
    probabilities: Any,
    *,
    labels: Any = None,
    sample_weight: Any = None,
    floor: float | None = None,
    costs: Any = None,
) -> Forecasts:
    check_floor(floor)
    actual, matrix = inputs.as_series(y), np.asarray(probabilities, dtype=np.float64)
    if matrix.ndim != 2 or len(matrix) != len(actual) or not matrix.size:
        raise DataError(
            f"probabilities must have {len(actual)} rows, as y has, and a column per class; "
            f"got shape {matrix.shape}."
        )
    if labels is None:
        is_frame = isinstance(probabilities, pd.DataFrame)
        labels = (
            probabilities.columns if is_frame else frames.in_order(list(actual.dropna().unique()))
        )
    names = frames.names_of(list(labels), "labels")
    if len(names) != matrix.shape[1]:
        raise DataError(
            f"There are {matrix.shape[1]} columns of probabilities for {len(names)} classes. "
            "Name the columns with labels=."
        )
    positions, unknown = frames.positions(actual, names)
    if unknown:
        raise DataError(f"No column of probabilities is for {listing(unknown)}. Check labels=.")
    check_distributions(matrix, "probabilities")
    known = ~np.isnan(positions)
    if not known.all():
        warn(f"Left out {counted(int((~known).sum()), 'row')} without a class.")
    weights = inputs.as_weights(sample_weight, len(actual))[known]
    matrix_of_costs = None if costs is None else cost_matrix(costs, names)
    return Forecasts(
        positions[known].astype(np.intp), matrix[known], weights, floor, matrix_of_costs
    )


def cll(
    y: Any, probabilities: Any, *, floor: float | None = None, **options: Unpack[Options]
) -> float:
    """The sum of ln p(true class). A zero gives −∞, unless ``floor`` raises it."""
    return _forecasts(y, probabilities, floor=floor, **options).cll()


def log_loss(
    y: Any, probabilities: Any, *, floor: float | None = None, **options: Unpack[Options]
) -> float:
    """−CLL per row."""
    return _forecasts(y, probabilities, floor=floor, **options).log_loss()


def count_zeros(y: Any, probabilities: Any, **options: Unpack[Options]) -> int:
    """The number of rows whose true class has probability zero."""
    return _forecasts(y, probabilities, **options).zeros()


def m_measure(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """Hand and Till's AUC over the pairs of classes present; NaN with fewer than two."""
    return _forecasts(y, probabilities, **options).auc()


def accuracy(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """The share of rows whose most probable class is right. A tie goes to the first column."""
    return _forecasts(y, probabilities, **options).accuracy()


def brier(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """The squared error summed over the classes, per row: from 0 to 2."""
    return _forecasts(y, probabilities, **options).brier()


def reliability(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """Murphy's reliability part of the Brier score, in ten equal bins per class."""
    return _forecasts(y, probabilities, **options).reliability()


def resolution(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """Murphy's resolution part of the Brier score, in ten equal bins per class."""
    return _forecasts(y, probabilities, **options).resolution()


def rmse(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """Weka's root mean squared error, over all rows and classes."""
    return _forecasts(y, probabilities, **options).rmse()


def rmse_true_class(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """The root of the mean of (1 − p(true class))²."""
    return _forecasts(y, probabilities, **options).rmse_true_class()


def calibration_error(y: Any, probabilities: Any, **options: Unpack[Options]) -> float:
    """The mean gap between the top probability and accuracy, in ten equal bins."""
    return _forecasts(y, probabilities, **options).calibration_error()


def expected_cost(y: Any, probabilities: Any, costs: Any, **options: Unpack[Options]) -> float:
    """The cost per row of deciding by least expected cost."""
    return _forecasts(y, probabilities, costs=costs, **options).cost()
