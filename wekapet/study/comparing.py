"""Runs a study."""

import contextlib
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from joblib import cpu_count

from wekapet.errors import StudyError, counted, warn
from wekapet.files import StrPath
from wekapet.jvm import runtime
from wekapet.jvm.fitted import Speed
from wekapet.metrics.forecasts import UNCLASSIFIED_RULE
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.fingerprint import fingerprint
from wekapet.models.in_studies.fitting import remarks_about
from wekapet.models.in_studies.measures import measure_names
from wekapet.parameters import int_at_least
from wekapet.progress import progress_reporter
from wekapet.readers.options import ReadOptions
from wekapet.resampling.choosing import design_of, seeded
from wekapet.resampling.splits import DatasetFolds
from wekapet.resampling.train_sizes import percentages
from wekapet.study.analysing.results import Results, write_tables
from wekapet.study.analysing.score_table import model_named
from wekapet.study.analysing.scoring import StudyScorer
from wekapet.study.planning import sources
from wekapet.study.planning.design import Design, dataset_record
from wekapet.study.planning.sources import Note, Source
from wekapet.study.planning.tasks import learners_for, target_kind
from wekapet.study.running import model_warnings
from wekapet.study.running.cluster import Cluster
from wekapet.study.running.execution import execute, old_objects_frozen
from wekapet.study.running.pending import pending_units
from wekapet.study.running.runners import InProcess, InSubprocess, Runner
from wekapet.study.storing import manifest
from wekapet.study.storing.record import Outcome, Record
from wekapet.study.storing.store import Store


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
    )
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


@dataclass
class Study:
    """How a study is run. The fields up to ``train_sizes`` are those of ``compare``."""

    cv: Any = None
    preprocess: str = "none"
    jobs: int | None = None
    scheduler: Any = None
    stock: bool = False
    timeout: float | None = None
    out: StrPath | None = None
    floor: float | None = None
    costs: Any = None
    progress: Callable[[int, int], None] | None = None
    metrics: Any = ()
    recompute: str | Sequence[str] = ()
    train_sizes: Sequence[float] | None = None
    note: Note = warn
    command: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    # Called with all that the folder holds, while it is still locked.
    when_stored: Callable[[Results], None] | None = None

    def __post_init__(self) -> None:
        self._sizes = percentages(self.train_sizes)
        self.jobs = cpu_count() if self.jobs in (None, -1) else int_at_least(self, "jobs", 1)
        if self.timeout is not None and not self.timeout > 0:
            raise StudyError(f"timeout must be above 0 seconds; got {self.timeout!r}.")

    @old_objects_frozen()
    def run(self, data: Mapping[str, Source], models: Mapping[str, Learner]) -> Results:
        asked = [self.recompute] if isinstance(self.recompute, str) else self.recompute or ()
        recompute = [model_named(name, models) for name in asked]
        design = Design.of(data, self.cv, self.preprocess)
        datasets, described = design.divided(self._sizes, self.note)
        planned = Record(
            self._manifest(design, described, models),
            {name: dataset_record(folds) for name, folds in datasets.items()},
        )
        measures = [name for model in models.values() for name in measure_names(model)]
        scorer = StudyScorer(planned, self.floor, self.costs, self.metrics, measures)
        as_run = {name: design.as_run(model) for name, model in models.items()}
        if self.out is None:
            self._compute(datasets, as_run, planned, scorer, None)
            return Results._of(planned, scorer.including_measures())
        with contextlib.closing(Store(Path(self.out))) as store:
            whole_study = store.begin(planned, recompute)
            # The folder may hold more than was asked for now, and scores.csv covers it all.
            everything = StudyScorer(whole_study, *scorer.options)
            try:
                self._compute(datasets, as_run, whole_study, everything, store)
            finally:
                _accept_own_state(models, whole_study, store)
            stored = Results._of(whole_study, everything.including_measures())
            write_tables(stored, store.folder)
            if self.when_stored is not None:
                self.when_stored(stored)
        planned.results, planned.failures = whole_study.results, whole_study.failures
        return Results._of(planned, everything)

    def _manifest(
        self, design: Design, datasets: dict[str, Any], models: Mapping[str, Learner]
    ) -> dict[str, Any]:
        versions = manifest.versions()
        return {
            "format": manifest.FORMAT_VERSION,
            "versions": versions,
            "settings": {**design.settings(), **self.settings},
            "design": design_of(design.resampling),
            "datasets": datasets,
            "models": {name: design.entry_of(model) for name, model in models.items()},
            "runs": [{"command": self.command, "stock": self.stock, "versions": versions}],
        }

    def _compute(
        self,
        datasets: Mapping[str, DatasetFolds],
        models: Mapping[str, Learner],
        record: Record,
        scorer: StudyScorer,
        store: Store | None,
    ) -> None:
        _warn_of_remarks(datasets, models)
        # A time limit is for one fold, and so is what a cluster repeats when it loses a worker.
        threads = self.jobs if self.scheduler is None and self.timeout is None else None
        speed: Speed = "stock" if self.stock else "fastest"
        units = pending_units(datasets, models, record, speed, threads)
        due = {(name, one): len(folds.splits) for name, folds in datasets.items() for one in models}

        repeater = model_warnings.WarningRepeater()

        def keep(outcomes: list[Outcome]) -> None:
            if store is not None:
                store.add(outcomes)
            for one in outcomes:
                repeater.repeat(one)
                pair = (one.dataset, one.model)
                if one.result is None:
                    record.failures.setdefault(pair, one.failure)
                else:
                    record.add(pair, one.split, one.result)
                    if record.is_complete(pair):
                        # Scoring now overlaps with Java's work; afterwards it would not.
                        scorer.columns(pair)
            if self.progress is not None:
                done = (
                    folds if pair in record.failures else len(record.results.get(pair, ()))
                    for pair, folds in due.items()
                )
                self.progress(sum(done), sum(due.values()))

        keep([])
        if units:
            if not self.stock and not (java := runtime.platform()).has_fast_paths:
                warn(java.without_fast_paths)
            runners = self._runners(datasets)
            try:
                with model_warnings.hook:
                    execute(units, runners, keep)
            finally:
                for runner in dict.fromkeys(runners):
                    runner.close()

    def _runners(self, datasets: Mapping[str, DatasetFolds]) -> list[Runner]:
        if self.scheduler is not None:
            cluster = Cluster(self.scheduler, datasets, self.timeout)
            # Twice the threads, so that a worker's next unit is already there.
            return [cluster] * max(2 * cluster.threads, 4)
        assert self.jobs is not None
        if self.timeout is not None:
            return [InSubprocess(datasets, self.timeout) for _ in range(self.jobs)]
        return [InProcess(datasets)] * self.jobs


def _warn_of_remarks(datasets: Mapping[str, DatasetFolds], models: Mapping[str, Learner]) -> None:
    remarks = (
        remark
        for model in models.values()
        for folds in datasets.values()
        for remark in remarks_about(model, folds.data)
    )
    for remark in dict.fromkeys(remarks):
        warn(remark)


def _accept_own_state(models: Mapping[str, Learner], record: Record, store: Store) -> None:
    """A model may keep a cache or a count in a global. What its own run changed is no edit."""
    for name, model in models.items():
        known = record.manifest["models"][name]["code"]
        if known and (digest := fingerprint(model)[0]) not in known:
            known[1:] = [digest]
            store.update_manifest(record)
