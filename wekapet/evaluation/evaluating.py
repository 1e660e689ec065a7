"""Evaluates one model, on a test set or by the Explorer's pooled cross-validation."""

import contextlib
import numbers
import os
from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, ModelError, warn
from wekapet.evaluation import pooling
from wekapet.evaluation.findings import Findings, Request
from wekapet.evaluation.result import Evaluation, evaluation_of
from wekapet.metrics.forecasts import check_floor
from wekapet.models.core.base import Learner, warn_of_rows
from wekapet.models.in_studies.fitting import remarks_about
from wekapet.models.in_weka.native import AnyScheme
from wekapet.models.specs import as_learner, target_for
from wekapet.readers.options import ReadOptions
from wekapet.resampling.choosing import as_resampling, design_of, splits_of
from wekapet.resampling.weka_kfold import WekaKFold
from wekapet.study import whole_files
from wekapet.study.planning import sources


def evaluate(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    cv: Any = None,
    costs: Any = None,
    floor: float | None = None,
    positive: Any = None,
    bootstrap: int | None = None,
    seed: int = 1,
) -> Evaluation:
    """Judge a classifier or a regressor as Weka's Explorer does.

    A fitted model is tested on the rows. One that is not, or any model when ``cv`` is given, is
    cross-validated on them, and the predictions of all folds are pooled.

    Parameters
    ----------
    model : estimator or str
        wekapet's, scikit-learn's or your own; or a model's name or Weka command line.
    X : DataFrame, array, or path
        The rows, or a file that has them and their class.
    y : array-like of shape (rows,), optional
        The true labels or numbers. Rows without one are left out.
    sample_weight : array-like of shape (rows,), optional
        The row weights.
    cv : int or splitter, optional
        The folds. The default for a model that is not fitted is the Explorer's ten.
    costs : DataFrame or dict, optional
        Actual classes as rows and predicted classes as columns, matched by name.
    floor : float, optional
        The least probability that CLL and log loss count.
    positive : label, optional
        The class of the thresholds and the calibration slope. The default is the second of two.
    bootstrap : int, optional
        The samples behind the intervals; 0 for none. The default is 1,000, or 200 for over
        50,000 probabilities.
    seed : int, default 1
        The seed of Weka's folds and of the bootstrap.

    Returns
    -------
    Evaluation
        The figures. Print it, or write it as JSON or HTML.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree", rows=300)
    >>> model = wekapet.NaiveBayes().fit(X[:200], y[:200])
    >>> wekapet.evaluate(model, X[200:], y[200:]).confusion.shape
    (3, 3)
    """
    request = checked(Request(costs, floor, positive, bootstrap, seed))
    is_file = isinstance(X, str | os.PathLike)
    if (y is None) != is_file or (is_file and sample_weight is not None):
        raise DataError("Give X and y, or only the path of a file that has them both.")
    if cv is None and _is_fitted(model):
        if is_file:
            return on_test_file(model, X, ReadOptions(), request, sources.ignore_note)
        pooled = pooling.on_test_set(model, X, y, sample_weight)
        return _concluded(model, "Tested on the given rows", pooled, request)
    if is_file:
        learner, source = whole_files.learner_and_source(
            model, X, ReadOptions(), "none", sources.ignore_note
        )
        return cross_validated(learner, source.data, os.fspath(X), cv, request)
    data = inputs.dataset_of(X, y, sample_weight, target=target_for([model]))
    learner = as_learner(model, "classes" if data.schema.classes else "numbers")
    return cross_validated(learner, data, "the given rows", cv, request)


def checked(request: Request) -> Request:
    check_floor(request.floor)
    for name, value in (("bootstrap", request.bootstrap or 0), ("seed", request.seed)):
        if not (isinstance(value, numbers.Integral) and 0 <= int(value) < 2**31):
            raise DataError(f"{name} must be a whole number, 0 or more; got {value!r}.")
    return request


def cross_validated(
    model: Learner, data: Dataset, name: str, cv: Any, request: Request
) -> Evaluation:
    if cv is None or isinstance(cv, numbers.Integral):
        cv = WekaKFold(10 if cv is None else int(cv), 1, request.seed)
    resampling = as_resampling(cv, WekaKFold())
    warn_of_rows(data, name)
    if len(data.schema.classes) == 1:
        raise DataError(f"{name}: there is only one class, so nothing can be judged. See --target.")
    for remark in remarks_about(model, data):
        warn(remark)
    pooled = pooling.by_cross_validation(model, data, splits_of(data, resampling, name))
    method = f"{design_of(resampling)['title'].removeprefix('1 × ')} on {name}, pooled"
    return _concluded(model, method, pooled, request)


def on_test_file(
    model: Any, place: Any, options: ReadOptions, request: Request, note: sources.Note
) -> Evaluation:
    table, rows = whole_files.rows_for(model, place, options, note)
    if table.as_read.schema.target is None:
        assert table.model is not None
        name = getattr(table.model.target, "name", "class")
        raise DataError(
            f"{table.path} has no column {name!r}, the model's class. Name the column that has the "
            "true classes with --target, or use 'wekapet predict'."
        )
    pooled = pooling.on_test_set(model, rows, frames.to_labels(table.as_read), table.weights)
    return _concluded(model, f"Tested on {table.path}", pooled, request)


def _concluded(model: Any, method: str, pooled: pooling.Pooled, request: Request) -> Evaluation:
    findings = Findings.of(_title(model), method, pooled, request)
    for caution in findings.cautions():
        warn(caution)
    return evaluation_of(findings)


def _title(model: Any) -> str:
    if isinstance(model, AnyScheme):
        return f"{model.classname} {model.options}".strip()
    return " ".join(repr(model).split())


def _is_fitted(model: Any) -> bool:
    if isinstance(model, str):
        return False
    if not hasattr(model, "fit") or isinstance(model, type):
        raise ModelError(f"{model!r} is not a model. Give an estimator, or a model's name.")
    if not hasattr(model, "__sklearn_tags__"):
        return any(name.endswith("_") for name in vars(model))
    with contextlib.suppress(NotFittedError):
        check_is_fitted(model)
        return True
    return False
