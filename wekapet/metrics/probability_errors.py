"""Squared and absolute errors of the probabilities."""

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold, ratio


def _squared_errors(rows: Forecasts) -> Floats:
    return rows.where_classified(((rows.probabilities - rows.outcomes) ** 2).sum(axis=-1))


def _mean_squared_error(forecasts: Forecasts) -> PerFold:
    rows = forecasts.classified
    return rows.mean(_squared_errors(rows))


@declare(
    5,
    "brier",
    "Brier score summed over the classes",
    higher_is_better=False,
    per_row=_squared_errors,
    is_headline=True,
)
def brier(forecasts: Forecasts) -> PerFold:
    """The squared error summed over the classes, per row: from 0 to 2."""
    return forecasts.shared(_mean_squared_error)


@declare(
    8,
    "rmse",
    "RMSE over all classes",
    higher_is_better=False,
    wekas_column=("Root_mean_squared_error", 1),
)
def rmse(forecasts: Forecasts) -> PerFold:
    """Weka's root mean squared error, over all rows and classes."""
    return np.sqrt(forecasts.shared(_mean_squared_error) / forecasts.n_classes)


@declare(9, "rmse_true_class", "RMSE of the true class", higher_is_better=False)
def rmse_true_class(forecasts: Forecasts) -> PerFold:
    """The root of the mean of (1 − p(true class))²."""
    rows = forecasts.classified
    return np.sqrt(rows.mean((1 - rows.of_actual) ** 2))


def _absolute_errors(rows: Forecasts) -> Floats:
    return rows.where_classified(np.abs(rows.probabilities - rows.outcomes).mean(axis=-1))


def _mean_absolute_error(forecasts: Forecasts) -> PerFold:
    rows = forecasts.classified
    return rows.mean(_absolute_errors(rows))


@declare(
    21,
    "mae",
    "Mean absolute error",
    higher_is_better=False,
    per_row=_absolute_errors,
    wekas_column=("Mean_absolute_error", 1),
)
def mae(forecasts: Forecasts) -> PerFold:
    """Weka's mean absolute error of the probabilities, over all rows and classes."""
    return forecasts.shared(_mean_absolute_error)


@declare(
    22,
    "rae",
    "Relative absolute error",
    higher_is_better=False,
    is_share=True,
    wekas_column=("Relative_absolute_error", 0.01),
)
def rae(forecasts: Forecasts) -> PerFold:
    """The mean absolute error, as a share of that of the training set's class shares."""
    return ratio(
        forecasts.shared(_mean_absolute_error) * forecasts.n_classes, _of_prior(forecasts, 0)
    )


@declare(
    23,
    "rrse",
    "Root relative squared error",
    higher_is_better=False,
    is_share=True,
    wekas_column=("Root_relative_squared_error", 0.01),
)
def rrse(forecasts: Forecasts) -> PerFold:
    """The root mean squared error, as a share of that of the training set's class shares."""
    return np.sqrt(ratio(forecasts.shared(_mean_squared_error), _of_prior(forecasts, 1)))


def _of_prior(forecasts: Forecasts, column: int) -> PerFold:
    if forecasts.prior_errors is None:
        return np.nan
    # Weka sums over the classified rows, and divides by the weight of all.
    return forecasts.mean(forecasts.prior_errors[..., column] * ~forecasts.is_unclassified)


def prior_errors(class_weights: Floats, fold_of_row: Ints, actual: Ints) -> Floats:
    """Make ``Forecasts.prior_errors`` from each fold's training weights, (folds, classes)."""
    # Weka starts each class at a count of one.
    shares = (class_weights + 1) / (class_weights + 1).sum(axis=1, keepdims=True)
    of_actual, squares = shares[fold_of_row, actual], (shares**2).sum(axis=1)[fold_of_row]
    return np.column_stack([2 * (1 - of_actual), squares - 2 * of_actual + 1])
