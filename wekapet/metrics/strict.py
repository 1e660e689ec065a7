"""The form of a metric that compares models, in which no model gains by not answering.

Weka leaves unclassified rows out, and has no average where a class is never predicted. That suits
the account of one model, but lets a model choose the rows and folds that it is compared on.
"""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.metric import DeclaredMetric

STRICT_RULE = (
    "Means, tests and ranks count such a row as the worst answer that could have been given, so "
    "that no model gains by not answering. Each fold's stored score is Weka's."
)


def strict(metric: DeclaredMetric) -> DeclaredMetric:
    per_row = metric.per_row and functools.partial(_worst_per_row, metric)
    return replace(metric, function=functools.partial(_score, metric), per_row=per_row)


def _score(metric: DeclaredMetric, rows: Forecasts | NumericForecasts) -> float:
    if metric.strict_function is not None:
        return float(metric.strict_function(rows))
    if not (rows.is_unclassified & (rows.weights > 0)).any():
        return metric.compute(rows)
    if isinstance(rows, NumericForecasts) or metric.needs_every_row:
        return metric.worst
    if metric.per_row is not None:
        return metric.from_rows(_worst_per_row(metric, rows), rows.weights)
    scores = [metric.compute(_answering(rows, wrong)) for wrong in _wrong_answers(metric, rows)]
    return metric.sign * float(np.fmin.reduce(metric.sign * np.array(scores)))


def _worst_per_row(metric: DeclaredMetric, rows: Forecasts | NumericForecasts) -> Floats:
    assert metric.per_row is not None
    wekas = metric.per_row(rows)
    if isinstance(rows, NumericForecasts) or not rows.is_unclassified.any():
        return wekas
    values = (metric.per_row(_answering(rows, sure)) for sure in np.eye(rows.n_classes))
    return functools.reduce(np.fmin if metric.higher_is_better else np.fmax, values, wekas)


def _wrong_answers(metric: DeclaredMetric, rows: Forecasts) -> Iterator[Floats]:
    """Be sure of each class in turn or, where that would be right, of another."""
    if metric.compares_rows:
        # First for every other class, and last for its own: untied, as a tie lifts precision.
        yield 1 - rows.outcomes * (2 + np.arange(len(rows.actual)))[:, None]
        return
    # A mistake for the commonest class raises kappa's agreement by chance the most.
    commonest = np.argsort(-rows.tally(rows.actual, rows.weights, rows.n_classes))[:2]
    other = np.where(rows.actual == commonest[0], commonest[-1], commonest[0])
    for label in range(rows.n_classes):
        yield np.eye(rows.n_classes)[np.where(rows.actual == label, other, label)]


def _answering(rows: Forecasts, answers: Floats) -> Forecasts:
    filled = np.where(rows.is_unclassified[:, None], answers, rows.probabilities)
    decisions = np.where(rows.is_unclassified, filled.argmax(axis=1), rows.predicted)
    return replace(rows, probabilities=filled, decisions=decisions)
