"""Scorers for scikit-learn's ``scoring=``."""

from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from wekapet.data import frames, inputs
from wekapet.metrics import arrays


def cll_scorer(estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    """CLL, from Weka's own distribution where the estimator has one."""
    return arrays.cll(y, _distribution(estimator, X, y), sample_weight=sample_weight)


def m_measure_scorer(estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    """The M-measure, from Weka's own distribution where the estimator has one."""
    return arrays.m_measure(y, _distribution(estimator, X, y), sample_weight=sample_weight)


def _distribution(estimator: Any, X: Any, y: Any) -> pd.DataFrame:
    while isinstance(estimator := getattr(estimator, "best_estimator_", estimator), Pipeline):
        X = estimator[:-1].transform(X) if len(estimator) > 1 else X
        estimator = estimator[-1]
    if hasattr(estimator, "predict_distribution"):
        table = estimator.predict_distribution(X)
    else:
        table = pd.DataFrame(estimator.predict_proba(X), columns=estimator.classes_)
    table = table.rename(columns=frames.value_name)
    # A class that training never saw has probability zero.
    _, unseen = frames.positions(inputs.as_series(y), list(table.columns))
    return table.reindex(columns=[*table.columns, *unseen], fill_value=0.0)
