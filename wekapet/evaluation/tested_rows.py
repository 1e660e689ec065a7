"""The predictions that an evaluation scores, and how a fitted model is asked for them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames, inputs
from wekapet.data.asking import ask_probabilities, decided_positions, final_step, in_declared_order
from wekapet.data.dataset import Column, Floats
from wekapet.data.label_order import rival_order
from wekapet.errors import DataError, ModelError
from wekapet.jvm.fitted import wekas_procedure
from wekapet.metrics.forecasts import check_distributions
from wekapet.models.adapters.abilities import decides, gives_probabilities, may_leave_unclassified
from wekapet.models.core.base import Learner, training_summary
from wekapet.models.core.classifier import Classifier
from wekapet.resampling.splits import DatasetFolds
from wekapet.study.analysing.pooled import PooledPredictions
from wekapet.study.storing.record import DatasetRecord, FoldRecord


@dataclass(frozen=True, eq=False)
class TestedRows:
    """The predictions for the rows that have a class.

    ``unseen`` are the classes of a test set's rows that had no training rows.
    """

    pooled: PooledPredictions
    rows_without_class: int
    unseen: tuple[str, ...] = ()


def of_test_set(pooled: PooledPredictions, folds: DatasetFolds) -> TestedRows:
    """A study appends a test set to its training rows. Here its rows count from its own first."""
    (split,), (fold,), classes = folds.splits, pooled.dataset.folds, pooled.dataset.classes
    numbers = np.flatnonzero(folds.data.has_class) - len(split.train)
    labels = np.unique(pooled.dataset.labels[fold.test]) if classes else ()
    unseen = tuple(classes[at] for at in labels if np.asarray(fold.prior)[at] == 0)
    renumbered = replace(pooled, dataset=replace(pooled.dataset, row_numbers=numbers))
    return TestedRows(renumbered, len(split.test) - len(fold.test), unseen)


@wekas_procedure()
def ask_fitted(model: Any, X: Any, y: Any, sample_weight: Any) -> TestedRows:
    """Ask a fitted model about X, which is whatever that model takes."""
    if isinstance(model, Classifier):
        require_probabilities(model)
    last, X = final_step(model, X)
    series = inputs.as_series(y)
    known, prior = series.notna().to_numpy(), training_summary(last)
    if not known.any():
        raise DataError("No test row has a class, so there is nothing to judge the model by.")
    classes, answers = _answers(last, X, series)
    if len(answers) != len(series):
        raise DataError(f"X has {len(answers)} rows and y has {len(series)}. They must be equal.")
    unseen: tuple[str, ...] = ()
    if classes:
        labels: Any = frames.positions(series, classes)[0][known].astype(np.intp)
        own = len(getattr(last, "declared_classes_", getattr(last, "classes_", classes)))
        trained = np.zeros(len(classes))
        trained[:own] = np.nan if prior is None else prior
        prior, unseen = trained, tuple(classes[at] for at in np.unique(labels) if trained[at] == 0)
    else:
        labels = frames.numbers(series, Column(str(series.name), "numeric"))[known]
        prior = np.full(1, np.nan) if prior is None else prior
    weights = inputs.as_weights(sample_weight, len(series))[known]
    fold = FoldRecord(1, 1, 0, np.arange(len(labels)), prior)
    first_seen = rival_order(last.schema_.target) if isinstance(last, Learner) else ()
    record = DatasetRecord(
        classes, labels, weights, None, (fold,), None, first_seen, np.flatnonzero(known)
    )
    decisions = None
    if classes and decides(last):
        decisions = decided_positions(last.predict(X), classes, len(series))[known]
    pooled = PooledPredictions(record, [0], answers[known], decisions)
    return TestedRows(pooled, int((~known).sum()), unseen)


def require_probabilities(model: Learner) -> None:
    if not gives_probabilities(model):
        raise ModelError(
            "The model gives no class probabilities, which an evaluation needs. 'compare' scores "
            "its labels."
        )


def _answers(model: Any, X: Any, y: pd.Series) -> tuple[tuple[str, ...], Floats]:
    """Give the classes, if any, and a column for each. A class that the model lacks has zeros."""
    name = type(model).__name__
    if not hasattr(model, "predict_proba"):
        if not hasattr(model, "predict") or hasattr(model, "classes_"):
            raise ModelError(f"{name} gives neither class probabilities nor numbers.")
        return (), np.asarray(model.predict(X), dtype=np.float64).reshape(-1, 1)
    answer, names = ask_probabilities(model, X)
    if names is None:
        raise ModelError(f"{name} has no classes_ to name its columns by.")
    classes = (*names, *frames.positions(y, names)[1])
    probabilities = in_declared_order(answer, names, classes)
    check_distributions(probabilities, name, may_be_unclassified=may_leave_unclassified(model))
    return classes, probabilities
