"""Runs a study: the folds that are not yet stored, their scores, and the files of its folder."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from wekapet.errors import ModelError, counted, warn
from wekapet.files import StrPath
from wekapet.metrics.strict import STRICT_RULE
from wekapet.models.in_studies.fingerprint import fingerprint
from wekapet.models.in_studies.measures import measure_names
from wekapet.options.studies import ReportOptions
from wekapet.report.folder import refuse_clashes, renew
from wekapet.study.analysing.results import Results, results_of
from wekapet.study.analysing.score_table import ScoreTable, model_named
from wekapet.study.analysing.scoring import StudyScorer
from wekapet.study.planning.asked import record_request
from wekapet.study.planning.plan import Plan
from wekapet.study.planning.request import Request
from wekapet.study.running.folds import run_folds
from wekapet.study.storing.record import Outcome, Record
from wekapet.study.storing.store import Store

_NOT_OPTIONS = ("data", "models", "options")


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
    **options: Any,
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
        Listed positions count all the rows, also those without a class.
        A dict by data set, or a list in their order, gives each its own list of (train, test) or
        its own file of splits. An OpenML task has its own folds by default.
    preprocess : {"none", "paper", "per-fold"}, default "none"
        Fill in missing values, make ten bins and drop identifiers, as Liang, Zhang and Yan (2006)
        did: 'paper' on the whole set, or 'per-fold' on each training fold.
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
    **options
        Any other key of a study file, such as ``target``, ``repeats``, ``split`` or ``formats``.

    Returns
    -------
    Results
        The scores, the tests and every prediction.

    Examples
    --------
    >>> compare("synthetic:tree", ["C4.4", "NB"], cv=5).means().shape
    (1, 2)
    """
    given = {name: value for name, value in locals().items() if name not in _NOT_OPTIONS}
    results, _ = run_study(Plan.of(Request.of(data, models, {"formats": (), **given, **options})))
    if len(failures := results.failures):
        first = failures.iloc[0]
        warn(
            f"{counted(len(failures), 'run')} failed; see .failures. "
            f"{first['model']} on {first['dataset']}: {first['cause']}"
        )
    counts = results.scores.groupby(["model", "dataset"], sort=False)["unclassified"].sum()
    for (model, dataset), count in counts[counts > 0].items():
        rows = counted(count, "test row")
        warn(f"{model} left {rows} of {dataset} unclassified. {STRICT_RULE}")
    return results


def run_study(plan: Plan) -> tuple[Results, ReportOptions]:
    """Run the folds that are not yet stored, and renew the files of the study's folder, if any.

    The options that come back are the request's, and those that the folder remembers.
    """
    request, options = plan.request, ReportOptions(**plan.request.report)
    if not plan.models:
        raise ModelError("There is no model to compare. Give at least one.")
    options.require_baseline_among(plan.models)
    recompute = _to_recompute(plan)
    measures = [name for model in plan.models.values() for name in measure_names(model)]
    scorer = StudyScorer(plan.record, options, measures)
    if request.run.out is None:
        _run_and_score(plan, scorer, None)
        return _results(scorer), options
    folder = Path(request.run.out)
    refuse_clashes(folder, _results(scorer), request.report, request.formats)
    with contextlib.closing(Store(folder)) as store:
        # The folder may hold more than was asked for now, and its files cover it all.
        scorer = StudyScorer(store.begin(plan.record, recompute), options, measures)
        record_request(plan, scorer.record, folder)
        store.update_manifest(scorer.record)
        try:
            _run_and_score(plan, scorer, store)
        finally:
            _record_fingerprints_after_run(plan, scorer.record, store)
        whole, options = renew(folder, _results(scorer), request.report, request.formats)
    part = whole.table.record.only(plan.datasets, plan.models)
    return results_of(ScoreTable(part, whole.table.scorer)), options


def _results(scorer: StudyScorer) -> Results:
    return results_of(ScoreTable(scorer.record, scorer))


def _run_and_score(plan: Plan, scorer: StudyScorer, store: Store | None) -> None:
    def keep(outcomes: list[Outcome]) -> None:
        if store is not None:
            store.add(outcomes, scorer.record)
        for outcome in outcomes:
            for text, category in outcome.remarks:
                warn(f"{outcome.model} on {outcome.dataset}: {text}", category)
            if scorer.record.is_complete(pair := (outcome.dataset, outcome.model)):
                # Scoring now overlaps with Java's work; afterwards it would not.
                scorer.columns(pair)

    run_folds(plan, scorer.record, keep)
    scorer.add_stored_measures()


def _to_recompute(plan: Plan) -> list[str]:
    """The name of a sweep stands for all its models."""
    members: dict[str, list[str]] = {name: [name] for name in plan.models}
    for name, entry in plan.record.manifest["models"].items():
        if "sweep" in entry:
            members.setdefault(entry["sweep"]["name"], []).append(name)
    asked = plan.request.run.recompute or ()
    return [name for wanted in asked for name in members[model_named(wanted, members)]]


def _record_fingerprints_after_run(plan: Plan, record: Record, store: Store) -> None:
    """A model may keep a cache or a count in a global. What its own run changed is no edit."""
    for name, model in plan.models_as_given.items():
        known = record.manifest["models"][name]["code"]
        if known and (digest := fingerprint(model)[0]) not in known:
            known[1:] = [digest]
            store.update_manifest(record)
