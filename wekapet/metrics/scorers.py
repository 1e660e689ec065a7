"""Scorers for scikit-learn's ``scoring=``."""

from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames, inputs
from wekapet.data.asking import ask_probabilities, in_declared_order
from wekapet.errors import ModelError
from wekapet.metrics.forecasts import unclassified_rows
from wekapet.metrics.likelihood import cll
from wekapet.metrics.ranking import m_measure


def cll_scorer(estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    """CLL, for scikit-learn's ``scoring=``.

    Parameters
    ----------
    estimator : fitted classifier
        Weka's own distribution is scored where there is one, and ``predict_proba`` otherwise.
    X : DataFrame or array of shape (rows, columns)
        The test rows.
    y : array-like of shape (rows,)
        Their labels. A class that training never saw has probability zero.
    sample_weight : array-like of shape (rows,), optional
        The row weights.

    Returns
    -------
    float
        The score; higher is better.
    """
    return cll(y, _distribution(estimator, X, y), sample_weight=sample_weight)


def m_measure_scorer(estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    """The M-measure, for scikit-learn's ``scoring=``.

    Parameters
    ----------
    estimator : fitted classifier
        Weka's own distribution is scored where there is one, and ``predict_proba`` otherwise.
    X : DataFrame or array of shape (rows, columns)
        The test rows.
    y : array-like of shape (rows,)
        Their labels. A class that training never saw has probability zero.
    sample_weight : array-like of shape (rows,), optional
        The row weights.

    Returns
    -------
    float
        The score; higher is better.
    """
    return m_measure(y, _distribution(estimator, X, y), sample_weight=sample_weight)


# With several metrics, scikit-learn asks each scorer this, as if all were made by make_scorer.
for _scorer in (cll_scorer, m_measure_scorer):
    vars(_scorer)["_accept_sample_weight"] = lambda: True


def _distribution(estimator: Any, X: Any, y: Any) -> pd.DataFrame:
    answer, names = ask_probabilities(estimator, X)
    if names is None:
        raise ModelError(f"{type(estimator).__name__} has no classes_ to name its columns by.")
    classes = [*names, *frames.positions(inputs.as_series(y), names)[1]]
    table = in_declared_order(answer, names, classes)
    # An unclassified row counts as a sure mistake, or a search would favour not answering.
    wrong = (np.nan_to_num(frames.positions(inputs.as_series(y), classes)[0]) + 1) % len(classes)
    table = np.where(
        unclassified_rows(table)[:, None], np.eye(len(classes))[wrong.astype(int)], table
    )
    return pd.DataFrame(table, columns=classes)
