"""Fits a model for the other packages: on one fold, or on a whole table."""

import time
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints, Rows
from wekapet.errors import ModelError
from wekapet.jvm import faults
from wekapet.jvm.experiments import WholeFold, run_whole_folds
from wekapet.jvm.fitted import Speed, wekas_procedure
from wekapet.jvm.fitted_elsewhere import require_matching_models
from wekapet.jvm.schemes import J48_CLASS, Scheme
from wekapet.metrics.forecasts import check_distributions
from wekapet.models.adapters.abilities import parts_of
from wekapet.models.adapters.inner_folds import require_no_folds_in_weka
from wekapet.models.core.base import Learner
from wekapet.models.core.label_positions import require_declared_order
from wekapet.models.core.text_use import reads_text
from wekapet.models.core.training import Training
from wekapet.models.in_studies.measures import wanted_measures
from wekapet.models.in_weka.native import NativeLearner
from wekapet.option_names import option
from wekapet.shapes.fitted import Fitted

_QUICK = (J48_CLASS, "weka.classifiers.bayes.NaiveBayes")
_FITTING_ONE_MEMBER = (
    "weka.classifiers.meta.CostSensitiveClassifier",
    "weka.classifiers.meta.FilteredClassifier",
)


@dataclass(frozen=True, eq=False)
class FoldRun:
    """One fit and its answers: ``predictions`` and ``decisions`` omit rows without a class."""

    fitted: Fitted
    predictions: Floats
    fit_seconds: float
    predict_seconds: float
    distribution: Floats
    decisions: Ints | None


@wekas_procedure()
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
    decisions = fitted.decisions(test, every)
    decisions = None if decisions is None else decisions[known]
    return FoldRun(fitted, predictions, learnt - start, end - learnt, every, decisions)


def is_quick_in_weka(model: Learner) -> bool:
    """Whether the model runs wholly in Weka, so quickly that calling Java is much of the cost."""
    return (
        isinstance(model, NativeLearner)
        and type(model)._learn is NativeLearner._learn
        and model._jar() is None
        and _is_quick(model._scheme())
        and not faults.may_skip_dates(model._scheme())
        and not (model._text_columns() or reads_text(model.command_line()))
    )


def _is_quick(scheme: Scheme) -> bool:
    member = scheme.inner() if scheme.class_name in _FITTING_ONE_MEMBER else None
    return scheme.class_name in _QUICK if member is None else _is_quick(member)


def run_quick_folds(
    model: Learner, data: Dataset, folds: Sequence[tuple[Ints, Ints]], speed: Speed, name: str
) -> list[WholeFold]:
    """Do the work of ``run_fold`` and ``describe_fit`` for several folds in one call to Java."""
    assert isinstance(model, NativeLearner)
    require_matching_models(model._scheme(), data)
    runs = run_whole_folds(model._scheme(), data, folds, speed, wanted_measures(model))
    known = data.has_class[np.concatenate([test for _, test in folds])]
    every = np.concatenate([run.distribution for run in runs])
    check_distributions(every[known], name, may_be_unclassified=True)
    return runs


def fit_table(model: Learner, data: Dataset, y: Any = None) -> None:
    """Fit on all rows. ``y`` types the labels."""
    model._fit_dataset(model._as_read(data), y)


def sharing_groups(models: Mapping[str, Learner]) -> dict[Hashable, dict[str, Learner]]:
    """Group the models that share work when they are given the same Training."""
    groups: dict[Hashable, dict[str, Learner]] = {}
    for name, model in models.items():
        groups.setdefault(model._sharing_key(), {})[name] = model
    return groups


def remarks_about(model: Learner, data: Dataset) -> list[str]:
    """Give the warnings about the model on this table, or refuse it before any fold runs."""
    if data.groups is not None:
        require_no_folds_in_weka(model)
    if isinstance(model, NativeLearner) and model._runs_in_weka():
        faults.require_working_parts(model._scheme())
    for part in parts_of(model):
        for scheme in part._schemes() if isinstance(part, Learner) else ():
            require_declared_order(scheme, data.schema)
    return [*model._remarks(data), *model._remarks_on_text(data)]


def exportable(model: Learner) -> NativeLearner:
    if not (isinstance(model, NativeLearner) and model._runs_in_weka()):
        remedy = f"Drop {option('export_weka')}."
        raise ModelError(f"This model runs partly in Python, so Weka cannot hold it. {remedy}")
    return model
