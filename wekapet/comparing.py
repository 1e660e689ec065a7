"""``compare``, which runs a study from Python."""

import numbers
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from wekapet.errors import StudyError, counted, warn
from wekapet.files import StrPath
from wekapet.metrics.forecasts import UNCLASSIFIED_RULE
from wekapet.progress import progress_reporter
from wekapet.readers.options import ReadOptions
from wekapet.report.folder import refuse_clashes, renew
from wekapet.resampling.choosing import seeded
from wekapet.study.analysing.results import Results
from wekapet.study.planning import sources
from wekapet.study.planning.tasks import learners_for, target_kind
from wekapet.study.study import Study


def compare(
    data: Any,
    models: Any = None,
    *,
    cv: Any = None,
    preprocess: str = "none",
    jobs: int | None = None,
    scheduler: Any = None,
    stock: bool = False,
    timeout: float | None = None,
    out: StrPath | None = None,
    floor: float | None = None,
    costs: Any = None,
    progress: Callable[[int, int], None] | bool | None = None,
    metrics: Any = (),
    recompute: str | Sequence[str] = (),
    test: Any = None,
    groups: Any = None,
    train_sizes: Sequence[float] | None = None,
    regression: bool = False,
    weka: StrPath | None = None,
    seed: int | None = None,
    fold_column: str | None = None,
    positive: Any = None,
) -> Results:
    """Score every model on every data set, on the same folds.

    Parameters
    ----------
    data : path, (X, y) or (X, y, weights); or a list of those, or a dict of them by name
        The data sets. A target that is declared numeric, or has fractions, makes this a
        regression study. A path may be "openml:ID", "openml-task:ID" or "openml-suite:ID".
    models : list, or dict by name, optional
        Model names, Weka command lines and estimators: wekapet's, scikit-learn's or your own. A
        string may be "FILE.py:NAME", and may start with "NAME=". An estimator that does not read
        categories gets one-hot numbers, unless it is wrapped in ``WithDataFrame``. The default is
        C4.4, C4.5-L, C4.4-M, NB and TAN or, for numbers, REPTree, M5P and LinearRegression.
    cv : int, splitter or list of (train, test), default WekaKFold(10, 10)
        A number of Weka's folds, a ``WekaSplit``, or anything that scikit-learn takes as folds.
        A dict by data set, or a list in their order, gives each its own list of (train, test) or
        its own file of splits. An OpenML task has its own folds by default.
    preprocess : {"none", "paper", "per-fold"}, default "none"
        The paper's preprocessing, fitted on the whole set or on each training fold.
    jobs : int, optional
        The number of threads. The default is every core.
    scheduler : str or distributed.Client, optional
        A Dask cluster to run on.
    stock : bool, default False
        Turn off the fast paths. The results are the same.
    timeout : float, optional
        The seconds allowed for one fold.
    out : str or path-like, optional
        A study folder, from which a later call resumes.
    floor : float, optional
        The least probability that CLL, log loss and KL divergence count.
    costs : DataFrame or dict, optional
        A labelled cost matrix, which adds the metric "cost".
    progress : bool or callable, optional
        True shows a progress bar. A function is called with ``(done, due)`` as folds finish.
    metrics : list of Metric or str, optional
        Metrics of your own to add, and the ones that a report shows.
    recompute : str or list of str, optional
        Models whose stored folds are dropped and run again, as after an edit to their code.
    test : as ``data``, optional
        A test set for each data set, in place of ``cv``.
    groups : str, array-like of shape (rows,), or a dict of those by data set, optional
        Each row's group, or the column that holds it, which the models then do not see. No group
        is on both sides of a fold.
    train_sizes : list of float, optional
        Percentages of each fold's training rows, for a learning curve. Each size below 100
        becomes a data set named as in "iris @25%".
    regression : bool, default False
        Take a target of whole numbers as numbers, and not as classes.
    weka : str or path-like, optional
        The weka.jar of another version, on which Weka's models then run. A model that has its own
        ``weka`` keeps it, so that one study can hold several versions.
    seed : int, default 1
        The seed of the first repeat of Weka's folds. A splitter has a seed of its own.
    fold_column : str, optional
        The column that holds each row's test fold, in place of ``cv``. The models do not see it.
    positive : label or "minority", optional
        The class that precision, recall, F and the areas under curves are for. "minority" is each
        data set's rarest class. By default they are weighted averages over the classes.

    Returns
    -------
    Results
        The scores, the tests and every prediction.

    Examples
    --------
    >>> compare("synthetic:tree", ["C4.4", "NB"], cv=5).means().shape
    (1, 2)
    """
    target = target_kind(models, regression, weka)
    if seed is not None and (test is not None or not isinstance(cv, numbers.Integral | None)):
        raise StudyError(
            "seed is for Weka's folds. A splitter has its own, and a test set has none."
        )
    study = Study(
        cv=cv if seed is None else seeded(cv, seed, repeats=10),
        preprocess=preprocess,
        jobs=jobs,
        scheduler=scheduler,
        stock=stock,
        timeout=timeout,
        out=out,
        floor=floor,
        costs=costs,
        metrics=metrics,
        recompute=recompute,
        train_sizes=train_sizes,
        positive=positive,
    )
    if out is not None:
        scoring = {"floor": floor, "costs": costs, "metrics": metrics, "positive": positive}
        study.before_storing = lambda planned: refuse_clashes(Path(out), planned, scoring)
        study.when_stored = lambda stored: renew(Path(out), stored, scoring, sources.ignore_note)
    found = sources.gather(
        data,
        ReadOptions(),
        preprocess,
        target=target,
        test=test,
        groups=groups,
        fold_column=fold_column,
    )
    with progress_reporter(progress) as study.progress:
        results = study.run(found, learners_for(found, models, weka))
    if len(failures := results.failures):
        first = failures.iloc[0]
        warn(
            f"{counted(len(failures), 'run')} failed; see .failures. "
            f"{first['model']} on {first['dataset']}: {first['cause']}"
        )
    counts = results.scores.groupby(["model", "dataset"], sort=False)["unclassified"].sum()
    for (model, dataset), count in counts[counts > 0].items():
        rows = counted(count, "test row")
        warn(f"{model} left {rows} of {dataset} unclassified. {UNCLASSIFIED_RULE}")
    return results
