"""A model's predictions for the rows that judge it: a test set, or all the folds together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames, inputs
from wekapet.data.asking import ask_probabilities, final_step, in_declared_order
from wekapet.data.dataset import Column, Dataset, Floats, Rows
from wekapet.errors import DataError, ModelError
from wekapet.metrics.forecasts import Forecasts, NumericForecasts, check_distributions
from wekapet.models.adapters.foreign import may_leave_unclassified
from wekapet.models.core.base import Learner, target_summary, training_summary
from wekapet.models.core.training import Training
from wekapet.models.in_studies.fitting import run_fold
from wekapet.resampling.splits import Split


@dataclass(frozen=True, eq=False)
class Pooled:
    """``priors`` is (rows, classes): the estimate from the training labels alone, where known.

    ``unseen`` are the classes of test rows that had no training rows.
    """

    forecasts: Forecasts | NumericForecasts
    priors: Floats | None
    without_class: int
    unseen: tuple[str, ...] = ()


def by_cross_validation(model: Learner, data: Dataset, splits: tuple[Split, ...]) -> Pooled:
    predictions, summaries, tested = [], [], []
    for split in splits:
        training = Training(data, split.train, "fastest", one_use=True)
        predictions.append(run_fold(model, training, Rows(data, split.test)).predictions)
        tested.append(split.test[data.has_class[split.test]])
        summaries.append(np.tile(target_summary(data, split.train), (len(tested[-1]), 1)))
    rows, answers = np.concatenate(tested), np.concatenate(predictions)
    summary = np.concatenate(summaries)
    labels, weights, classes = data.labels[rows], data.weights[rows], data.schema.classes
    without_class = sum(len(split.test) for split in splits) - len(rows)
    if not classes:
        numeric = NumericForecasts(labels, answers[:, 0], weights, summary[:, 0])
        return Pooled(numeric, None, without_class)
    forecasts = Forecasts(labels.astype(np.intp), answers, weights, classes=classes)
    return Pooled(forecasts, _laplace(summary), without_class)


def on_test_set(model: Any, X: Any, y: Any, sample_weight: Any) -> Pooled:
    """``model`` is fitted, and X is whatever it takes."""
    last, X = final_step(model, X)
    series = inputs.as_series(y)
    known, summary = series.notna().to_numpy(), training_summary(last)
    if not known.any():
        raise DataError("No test row has a class, so there is nothing to judge the model by.")
    weights = inputs.as_weights(sample_weight, len(series))
    if hasattr(last, "predict_proba"):
        forecasts = _of_classifier(last, X, series, weights)
        return _with_priors(forecasts, summary, int((~known).sum()), last)
    if not hasattr(last, "predict") or hasattr(last, "classes_"):
        raise ModelError(f"{type(last).__name__} gives neither class probabilities nor numbers.")
    predicted = _for_each_row(np.asarray(last.predict(X), dtype=np.float64), series).ravel()
    actual = frames.numbers(series, Column(str(series.name), "numeric"))
    baseline = np.full(len(actual), np.nan if summary is None else summary[0])
    arrays = (actual, predicted, weights, baseline)
    return Pooled(NumericForecasts(*(one[known] for one in arrays)), None, int((~known).sum()))


def _of_classifier(model: Any, X: Any, y: pd.Series, weights: Floats) -> Forecasts:
    """A class that the model lacks is one more column, of zeros."""
    answer, names = ask_probabilities(model, X)
    if names is None:
        raise ModelError(f"{type(model).__name__} has no classes_ to name its columns by.")
    classes = (*names, *frames.positions(y, names)[1])
    probabilities = _for_each_row(in_declared_order(answer, names, classes), y)
    zeros = may_leave_unclassified(model)
    check_distributions(probabilities, type(model).__name__, may_be_unclassified=zeros)
    actual, known = frames.positions(y, classes)[0], y.notna().to_numpy()
    return Forecasts(
        actual[known].astype(np.intp), probabilities[known], weights[known], classes=classes
    )


def _with_priors(
    forecasts: Forecasts, summary: Floats | None, without_class: int, model: Any
) -> Pooled:
    own = len(getattr(model, "declared_classes_", getattr(model, "classes_", forecasts.classes)))
    trained = np.zeros(forecasts.n_classes)
    trained[:own] = 1 if summary is None else summary
    unseen = tuple(forecasts.classes[at] for at in np.unique(forecasts.actual) if not trained[at])
    priors = None if summary is None else _laplace(np.tile(trained, (len(forecasts.actual), 1)))
    return Pooled(forecasts, priors, without_class, unseen)


def _for_each_row(answers: Floats, y: pd.Series) -> Floats:
    if len(answers) != len(y):
        raise DataError(f"X has {len(answers)} rows and y has {len(y)}. They must be equal.")
    return answers


def _laplace(class_weights: Floats) -> Floats:
    return np.asarray((class_weights + 1) / (class_weights + 1).sum(axis=1, keepdims=True))
