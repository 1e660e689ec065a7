"""The one way to ask a fitted classifier, wekapet's or anyone's, for its probabilities."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames
from wekapet.data.dataset import Floats, Ints
from wekapet.errors import DataError, listing


def is_scikit_learns(estimator: Any, module: str, *class_names: str) -> bool:
    """Does ``isinstance`` without a slow import: a module that is not loaded has no objects."""
    loaded = sys.modules.get(f"sklearn.{module}")
    return any(isinstance(estimator, getattr(loaded, name, ())) for name in class_names)


def is_pipeline(estimator: Any) -> bool:
    return is_scikit_learns(estimator, "pipeline", "Pipeline")


def is_sampler(step: Any) -> bool:
    """Whether a pipeline's step changes the training rows and lets test rows by, as SMOTE does."""
    return hasattr(step, "fit_resample") and not hasattr(step, "transform")


def final_step(estimator: Any, X: Any) -> tuple[Any, Any]:
    """Finds the estimator at the end of any searches and pipelines, and the X that reaches it."""
    while is_pipeline(estimator := getattr(estimator, "best_estimator_", estimator)):
        for _, step in estimator.steps[:-1]:
            if not (step is None or step == "passthrough" or is_sampler(step)):
                X = step.transform(X)
        estimator = estimator[-1]
    return estimator, X


def ask_probabilities(estimator: Any, X: Any) -> tuple[Any, list[str] | None]:
    """Returns the estimator's probabilities, unchecked, and each column's class if it names them.

    ``predict_distribution`` is preferred, unless a subclass defines its own ``predict_proba``.
    """
    estimator, X = final_step(estimator, X)
    method = next(
        (
            name
            for kind in type(estimator).__mro__
            for name in ("predict_distribution", "predict_proba")
            if name in vars(kind)
        ),
        "predict_proba",
    )
    answer = getattr(estimator, method)(X)
    is_named = isinstance(answer, pd.DataFrame) and (
        method == "predict_distribution" or not isinstance(answer.columns, pd.RangeIndex)
    )
    classes = answer.columns if is_named else getattr(estimator, "classes_", None)
    return answer, None if classes is None else [frames.value_name(name) for name in classes]


def decided_positions(predicted: Any, declared: Sequence[str], rows: int) -> Ints:
    """Finds each label that ``predict`` gave among the data's classes."""
    positions, unknown = frames.positions(pd.Series(np.ravel(predicted)), declared)
    if len(positions) != rows or np.isnan(positions).any():
        raise DataError(
            f"predict must give one of {listing(declared, 10)} for each of {rows} rows, but it "
            f"gave {listing(unknown) or f'{np.isfinite(positions).sum()} labels'}."
        )
    return positions.astype(np.intp)


def in_declared_order(answer: Any, names: Sequence[str] | None, declared: Sequence[str]) -> Floats:
    """Puts the columns in the data's order of classes, with zeros for a class that they lack."""
    names = declared if names is None else names
    if unknown := [name for name in names if name not in declared]:
        raise DataError(f"The estimator has classes that the data lacks: {listing(unknown)}.")
    matrix = np.asarray(answer, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != len(names):
        raise DataError(f"predict_proba gave shape {matrix.shape} for {len(names)} classes.")
    result = np.zeros((len(matrix), len(declared)))
    result[:, [declared.index(name) for name in names]] = matrix
    return result
