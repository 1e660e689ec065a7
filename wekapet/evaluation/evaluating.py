"""Evaluates one model on a test set, or on folds that are pooled as the Explorer pools them."""

import contextlib
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from wekapet.data import frames, synthetic
from wekapet.data.dataset import Floats
from wekapet.errors import DataError, ModelError, Remark, warn
from wekapet.evaluation import tested_rows
from wekapet.evaluation.figures import EvaluationFigures, usable_metrics
from wekapet.evaluation.result import Evaluation, evaluation_of
from wekapet.evaluation.tested_rows import TestedRows
from wekapet.files import StrPath
from wekapet.models.decided import own_scoring
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.methods import title_of
from wekapet.models.predicting import rows_for
from wekapet.option_names import for_caller, option
from wekapet.options.judging import EvaluationOptions
from wekapet.readers import sources
from wekapet.readers.options import ReadOptions
from wekapet.remarks import collected
from wekapet.sharing import shareable_path, without_folders
from wekapet.study.analysing.pooled import PooledPredictions, joined
from wekapet.study.planning.plan import Plan
from wekapet.study.planning.request import Request, report_options
from wekapet.study.running.folds import run_or_raise

_GIVEN_ROWS = "the given rows"
_NOT_OPTIONS = ("model", "X", "y", "sample_weight", "options")
# With any of these, even a fitted model is fitted anew on each fold.
_DIVIDING = ("cv", "folds", "split", "leave_one_out", "fold_column", "splits", "test")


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
    metrics: Any = (),
    groups: Any = None,
    preprocess: str = "none",
    regression: bool = False,
    weka: StrPath | None = None,
    fold_column: str | None = None,
    progress: Callable[[int, int], None] | bool | None = None,
    **options: Any,
) -> Evaluation:
    """Judge a classifier or a regressor as Weka's Explorer does.

    A fitted model is tested on the rows. One that is not, or any model when ``cv`` is given, is
    cross-validated on them, and the predictions of all folds are pooled.

    Parameters
    ----------
    model : estimator or str
        wekapet's, scikit-learn's or your own; or a model's name or Weka command line.
    X : DataFrame or array; or a path, (X, y) or (X, y, weights)
        The rows or, without ``y``, a whole data set in any form that ``compare`` takes.
    y : array-like of shape (rows,), optional
        The true labels or numbers. Rows without one are left out.
    sample_weight : array-like of shape (rows,), optional
        The row weights.
    cv : int, splitter or list of (train, test), optional
        The folds. The default for a model that is not fitted is the Explorer's ten folds. Its
        percentage split is ``split=66``; a ``WekaSplit`` is the Experimenter's.
    costs : DataFrame or dict, optional
        Actual classes as rows and predicted classes as columns, matched by name. They add the cost
        at each threshold, and the confusion matrix at least expected cost. A ``Decided`` has its
        own by default.
    floor : float, optional
        The least probability that CLL and log loss count.
    positive : label or "minority", optional
        The class of the thresholds, the calibration slope, and metrics such as recall. The
        thresholds are by default for the second of two classes.
    bootstrap : int, optional
        The samples behind the intervals; 0 for none. The default is 1,000, or 200 for over
        50,000 probabilities. Beyond 250,000, the default gives intervals only to the metrics that
        are means over rows.
    seed : int, default 1
        The seed of Weka's folds and of the bootstrap.
    metrics : list of Metric or str, optional
        Further metrics to show with an interval, which may be your own.
    groups : str or array-like of shape (rows,), optional
        Each row's group, or the column that holds it. Folds and the bootstrap keep a group whole.
    preprocess : {"none", "paper", "per-fold"}, default "none"
        Fill in missing values, make ten bins and drop identifiers, as Liang, Zhang and Yan (2006)
        did: 'paper' on the whole set, or 'per-fold' on each training fold.
    regression : bool, default False
        Take a target of whole numbers as numbers, and not as classes.
    weka : str or path-like, optional
        The weka.jar of another version, on which a model that is not fitted then runs.
    fold_column : str, optional
        The column that holds each row's test fold, in place of ``cv``. The model does not see it.
    progress : bool or callable, optional
        True shows how far a long bootstrap has come. A function is called with ``(done, due)``.
    **options
        Any other flag of the command for reading or dividing the rows, such as ``target``.

    Returns
    -------
    Evaluation
        The figures and each row's prediction. Print it, or write it as JSON or HTML.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree", rows=300)
    >>> model = wekapet.NaiveBayes().fit(X[:200], y[:200])
    >>> wekapet.evaluate(model, X[200:], y[200:]).confusion.shape
    (3, 3)
    """
    given = {name: value for name, value in locals().items() if name not in _NOT_OPTIONS} | options
    is_whole = sources.is_path(X) or (y is None and isinstance(X, tuple))
    if (y is None) != is_whole or (is_whole and sample_weight is not None):
        raise DataError("Give X and y, or only a path or a tuple that has them both.")
    data = X if is_whole else (X, y, sample_weight)
    if _asked(given, _DIVIDING) or not _is_fitted(model):
        return evaluation_of(evaluate_by_resampling(model, data, given))
    return evaluation_of(evaluate_fitted(model, data, given | {"regression": False}))


def evaluate_by_resampling(model: Any, data: Any, given: Mapping[str, Any]) -> EvaluationFigures:
    """Run a study of one model on one table, and pool its folds."""
    options = _evaluation_options(model, given)
    name = shareable_path(os.fspath(data)) if sources.is_path(data) else _GIVEN_ROWS
    of_study = {key: value for key, value in given.items() if key not in options.names()}
    request = Request.on_one_table(
        {name: data}, {"model": model}, of_study, usual_seed=options.seed, as_explorer=True
    )
    plan = Plan.of(request)
    name, folds = plan.only_dataset
    # A wrong name of a metric is better found before the folds have run.
    usable_metrics(options, plan.record.task, folds.data.truth is not None)
    if folds.data.schema.classes:
        tested_rows.require_probabilities(plan.models["model"])
    results = run_or_raise(plan)["model"]
    dataset, test = plan.record.datasets[name], plan.request.data[name].rows.test
    pooled = PooledPredictions(dataset, range(len(results)), *joined(results))
    remarks = [remark["text"] for remark in plan.record.manifest["remarks"]]
    if test is None:
        tested = TestedRows(pooled, int((~folds.data.has_class).sum()))
        method = f"{plan.record.manifest['design']['title'].removeprefix('1 × ')} on {name}"
        method += ", pooled" if len(folds.splits) > 1 else ""
        remarks += filter(None, [dataset.remark_on_lacking_classes()])
    else:
        tested = tested_rows.of_test_set(pooled, folds)
        method = _tested_on(test[0] if isinstance(test, list) else test)
    if (preprocess := plan.request.design.preprocess) != "none":
        method += f"; preprocessing: {preprocess}"
    return _concluded(plan.models_as_given["model"], method, tested, options, remarks)


def evaluate_fitted(
    model: Any, data: Any, given: Mapping[str, Any], earlier: Iterable[Remark] = ()
) -> EvaluationFigures:
    """Test a fitted model on a table. The ``earlier`` remarks, as on loading it, go with it."""
    options, reading = _evaluation_options(model, given), ReadOptions.among(given)
    if unusable := _asked(given, given.keys() - {*options.names(), *reading.names()}):
        refitting = for_caller(python="Give cv=", command_line="Give -m MODEL")
        raise DataError(
            f"{option(unusable[0])} is for cross-validation, and the model is fitted. {refitting} "
            "to fit it anew on each fold."
        )
    with collected() as remarks:
        X, y, weights = (
            _rows_in(data, model, reading) if sources.is_path(data) else (*data, None)[:3]
        )
        tested = tested_rows.ask_fitted(model, X, y, weights)
    texts = [remark.text for remark in (*earlier, *remarks) if remark.bears_on_results]
    return _concluded(model, _tested_on(data), tested, options, texts)


def _evaluation_options(model: object, given: Mapping[str, Any]) -> EvaluationOptions:
    if given.get("costs") is None:
        given = {**given, "costs": own_scoring(model)[0]}
    return EvaluationOptions.among({**given, **report_options(given)})


def _asked(given: Mapping[str, Any], names: Iterable[str]) -> list[str]:
    """Find the options among these that have a value other than the one for not being given."""
    values = {name: given.get(name) for name in sorted(names)}
    usual = (type(None), bool, str)
    return [
        name
        for name, value in values.items()
        if not (isinstance(value, usual) and value in (None, False, "none"))
    ]


def _tested_on(data: object) -> str:
    return f"Tested on {shareable_path(os.fspath(data)) if sources.is_path(data) else _GIVEN_ROWS}"


def _rows_in(place: StrPath, model: Any, reading: ReadOptions) -> tuple[Any, pd.Series, Floats]:
    if synthetic.is_spec(os.fspath(place)):
        data = synthetic.generate(os.fspath(place))
        return frames.to_frame(data), frames.to_labels(data), data.weights
    file, rows = rows_for(model, place, reading)
    if file.as_read.schema.target is None:
        name = getattr(file.model and file.model.target, "name", "class")
        raise DataError(
            f"{file.path} has no column {name!r}, the model's class. Name the column that has the "
            f"true classes with {option('target', of='read_data')}, or only predict those rows."
        )
    return rows, frames.to_labels(file.as_read), file.weights


def _concluded(
    model: Any, method: str, tested: TestedRows, options: EvaluationOptions, remarks: list[str]
) -> EvaluationFigures:
    title = title_of(model) + "".join(f" on {jar.title}" for jar in jars_of(model))
    title = " ".join(without_folders(title).split())
    figures = EvaluationFigures(title, method, tested, options, own_scoring(model)[1])
    for caution in figures.remarks:
        warn(caution)
    figures.remarks += without_folders(list(dict.fromkeys(remarks)))
    return figures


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
