"""Evaluates one model on a test set, or on folds that are pooled as the Explorer pools them."""

import contextlib
import os
from collections.abc import Callable
from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from wekapet.data import frames, synthetic
from wekapet.errors import DataError, ModelError, warn
from wekapet.evaluation import tested_rows
from wekapet.evaluation.figures import EvaluationFigures, EvaluationOptions
from wekapet.evaluation.result import Evaluation, evaluation_of
from wekapet.evaluation.tested_rows import TestedRows
from wekapet.files import StrPath
from wekapet.jvm.schemes import Scheme
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_studies.fitting import remarks_about
from wekapet.models.in_weka.native import AnyScheme
from wekapet.models.on_jars import on_jar
from wekapet.option_names import option
from wekapet.readers.options import ReadOptions
from wekapet.resampling.choosing import design_of, seeded
from wekapet.sharing import shareable_path, without_folders
from wekapet.study import whole_files
from wekapet.study.planning import sources
from wekapet.study.planning.design import Design
from wekapet.study.planning.sources import Note, Source
from wekapet.study.planning.tasks import learners_for, target_kind

_GIVEN_ROWS = "the given rows"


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
        The folds, or a ``WekaSplit``. The default for a model that is not fitted is the
        Explorer's ten folds.
    costs : DataFrame or dict, optional
        Actual classes as rows and predicted classes as columns, matched by name.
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
        The paper's preprocessing, fitted on the whole set or on each training fold.
    regression : bool, default False
        Take a target of whole numbers as numbers, and not as classes.
    weka : str or path-like, optional
        The weka.jar of another version, on which a model that is not fitted then runs.
    fold_column : str, optional
        The column that holds each row's test fold, in place of ``cv``. The model does not see it.
    progress : bool or callable, optional
        True shows how far a long bootstrap has come. A function is called with ``(done, due)``.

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
    options = EvaluationOptions(metrics, costs, floor, positive, bootstrap, seed, progress)
    is_whole = isinstance(X, str | os.PathLike) or (y is None and isinstance(X, tuple))
    if (y is None) != is_whole or (is_whole and sample_weight is not None):
        raise DataError("Give X and y, or only a path or a tuple that has them both.")
    data = X if is_whole else (X, y, sample_weight)
    if cv is not None or fold_column is not None or not _is_fitted(model):
        model = on_jar(model, weka)
        name = _GIVEN_ROWS if isinstance(data, tuple) else os.fspath(data)
        target = target_kind({name: model}, regression)
        found = sources.gather(
            {name: data},
            ReadOptions(),
            preprocess,
            target=target,
            groups=groups,
            fold_column=fold_column,
        )
        cv = None if cv is None else seeded(cv, seed, repeats=1)
        return by_resampling(model, found, cv, preprocess, options, warn)
    if groups is not None or preprocess != "none" or weka is not None:
        raise DataError(
            "groups, preprocess and weka are for cross-validation, and the model is fitted. Give "
            "cv= to fit it anew on each fold."
        )
    if not isinstance(data, tuple):
        return on_test_file(model, data, ReadOptions(), options, sources.ignore_note)
    tested = tested_rows.on_test_set(model, *(*data, None)[:3])
    return _concluded(model, f"Tested on {_GIVEN_ROWS}", tested, options)


def by_resampling(
    model: Any,
    data: dict[str, Source],
    cv: Any,
    preprocess: str,
    options: EvaluationOptions,
    note: Note,
) -> Evaluation:
    """Run the model on each fold of the one data set, just as a study of that design would."""
    (learner,) = learners_for(data, {"model": model}).values()
    design = Design.of(data, cv, preprocess, usual=seeded(None, options.seed, repeats=1))
    ((name, folds),) = design.divided([100], note)[0].items()
    # A wrong name of a metric is better found before the folds have run.
    options.usable_metrics(design.task, folds.data.truth is not None)
    for remark in remarks_about(design.as_run(learner), folds.data):
        warn(remark)
    tested = tested_rows.by_resampling(design.as_run(learner), folds)
    method = (
        f"{design_of(design.resampling)['title'].removeprefix('1 × ')} on {shareable_path(name)}"
    )
    method += ", pooled" if len(folds.splits) > 1 else ""
    method += "" if preprocess == "none" else f"; preprocessing: {preprocess}"
    return _concluded(learner, method, tested, options)


def on_test_file(
    model: Any, place: Any, reading: ReadOptions, options: EvaluationOptions, note: Note
) -> Evaluation:
    if synthetic.is_spec(os.fspath(place)):
        data = synthetic.generate(os.fspath(place))
        rows = frames.to_frame(data)
    else:
        table, rows = whole_files.rows_for(model, place, reading, note)
        data, place = table.as_read, table.path
    if data.schema.target is None:
        name = getattr(table.model and table.model.target, "name", "class")
        raise DataError(
            f"{place} has no column {name!r}, the model's class. Name the column that has the true "
            f"classes with {option('target', of='read_data')}, or only predict those rows."
        )
    tested = tested_rows.on_test_set(model, rows, frames.to_labels(data), data.weights)
    return _concluded(model, f"Tested on {shareable_path(os.fspath(place))}", tested, options)


def _concluded(
    model: Any, method: str, tested: TestedRows, options: EvaluationOptions
) -> Evaluation:
    is_scheme = isinstance(model, AnyScheme)
    title = Scheme(model.classname, model.options).command if is_scheme else repr(model)
    title += "".join(f" on {jar.title}" for jar in jars_of(model))
    figures = EvaluationFigures(" ".join(without_folders(title).split()), method, tested, options)
    for caution in figures.cautions():
        warn(caution)
    return evaluation_of(figures)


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
