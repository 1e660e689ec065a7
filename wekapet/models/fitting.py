"""How other packages run a model: on one fold, or on a whole table."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.errors import ModelError
from wekapet.metrics.forecasts import check_distributions
from wekapet.models.base import Learner
from wekapet.models.native import NativeLearner
from wekapet.models.training import Training
from wekapet.trees.fitted_model import Fitted


@dataclass(frozen=True, eq=False)
class FoldRun:
    """``predictions`` has a row for each test row that has a class, and ``unscored`` the rest."""

    fitted: Fitted
    predictions: Floats
    fit_seconds: float
    predict_seconds: float
    unscored: Floats


def run_fold(model: Learner, training: Training, test: Rows, name: str = "") -> FoldRun:
    start = time.perf_counter()
    fitted = model._learn(training)
    learnt = time.perf_counter()
    # As in Weka, rows without a class are predicted too: IBk's ranges widen with each row.
    every, known = fitted.distribution(test), test.data.has_class[test.index]
    predictions = every[known]
    end = time.perf_counter()
    if test.data.schema.classes and model._sums_to_one:
        source, zeros = name or type(model).__name__, fitted.may_leave_unclassified
        check_distributions(predictions, source, may_be_unclassified=zeros)
    return FoldRun(fitted, predictions, learnt - start, end - learnt, every[~known])


def fit_table(model: Learner, data: Dataset, y: Any = None) -> None:
    """Text stays text only for a scheme that takes it. ``y`` gives the labels their own type."""
    in_weka = isinstance(model, NativeLearner) and model._runs_in_weka()
    takes_text = isinstance(model, NativeLearner) and in_weka and "text" in model._scheme().kinds
    model._fit_dataset(data if takes_text else data.with_text_as_nominal(), y)


def sharing_key(model: Learner) -> Hashable:
    """Models with an equal key share work when they are given the same Training."""
    return model._sharing_key()


def remarks_about(model: Learner, data: Dataset) -> list[str]:
    return model._remarks(data)


def exportable(model: Learner) -> NativeLearner:
    if not (isinstance(model, NativeLearner) and model._runs_in_weka()):
        raise ModelError(
            "This model runs partly in Python, so Weka cannot hold it. Drop --export-weka."
        )
    return model
