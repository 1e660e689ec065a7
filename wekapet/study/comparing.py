"""Runs a study."""

import contextlib
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count

from wekapet.errors import ModelError, StudyError, counted, warn
from wekapet.files import StrPath, write_atomically
from wekapet.models.base import Classifier
from wekapet.models.learners import whole
from wekapet.models.named import as_classifier, canonical_name
from wekapet.models.preprocessing import Preprocessed
from wekapet.readers.options import ReadOptions
from wekapet.readers.safe_text import csv_text
from wekapet.study import manifest, sources
from wekapet.study.cluster import Cluster
from wekapet.study.execution import execute
from wekapet.study.folds import WekaKFold, splits_of
from wekapet.study.plan import pending_units
from wekapet.study.record import DatasetRecord, FoldRecord, Record
from wekapet.study.results import Results
from wekapet.study.runners import InProcess, InSubprocess, Runner
from wekapet.study.scoring import Scorer
from wekapet.study.sources import Note, Source
from wekapet.study.store import Store
from wekapet.study.work import Job, Outcome

DEFAULT_MODELS = ("C4.4", "C4.5-L", "C4.4-M", "NB", "TAN")


def compare(
    data: Any,
    models: Any = DEFAULT_MODELS,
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
    progress: Callable[[int, int], None] | None = None,
) -> Results:
    """Cross-validate every model on every data set, on the same folds.

    ``data`` is a path, (X, y) or (X, y, weights); or a list of those; or a dict of them by name.
    ``models`` is a list, or a dict by name, of model names, Weka command lines and estimators.
    ``cv`` is any scikit-learn splitter, or a number of folds; the default is WekaKFold(10, 10).
    ``scheduler`` is a Dask address or Client. ``timeout`` is the seconds allowed for one fold.
    ``out`` is a study folder, from which a later call resumes. ``progress(done, due)`` is called
    as folds finish.
    """
    named = named_models(models)
    study = Study(cv, preprocess, jobs, scheduler, stock, timeout, out, floor, costs, progress)
    results = study.run(sources.gather(data, ReadOptions(), preprocess), named)
    if len(failures := results.failures):
        first = failures.iloc[0]
        warn(
            f"{counted(len(failures), 'run')} failed; see .failures. "
            f"{first['model']} on {first['dataset']}: {first['cause']}"
        )
    return results


def named_models(models: Any) -> dict[str, Classifier]:
    if isinstance(models, str) or hasattr(models, "fit"):
        models = [models]
    if not isinstance(models, Mapping):
        named: dict[str, Any] = {}
        for model in models:
            name = (
                canonical_name(model) if isinstance(model, str) else " ".join(repr(model).split())
            )
            if name in named and not isinstance(model, str):
                raise ModelError(f"Two models would both be {name!r}. Pass a dict to name them.")
            named[name] = model
        models = named
    if not models:
        raise ModelError("There is no model to compare. Give at least one.")
    return {str(name): as_classifier(model) for name, model in models.items()}


@dataclass
class Study:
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
    note: Note = warn
    command: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    # Called with all that the folder holds, while it is still locked.
    when_stored: Callable[[Results], None] | None = None

    def __post_init__(self) -> None:
        if self.cv is None or isinstance(self.cv, numbers.Integral):
            self.cv = WekaKFold(10, 10) if self.cv is None else WekaKFold(int(self.cv))
        elif not hasattr(self.cv, "split"):
            self.cv = list(self.cv)
        self.jobs = cpu_count() if self.jobs in (None, -1) else whole(self, "jobs", 1)
        if self.timeout is not None and not self.timeout > 0:
            raise StudyError(f"timeout must be above 0 seconds; got {self.timeout!r}.")

    def run(self, data: Mapping[str, Source], models: Mapping[str, Classifier]) -> Results:
        jobs = {name: self._job(name, source) for name, source in data.items()}
        planned = Record(
            self._manifest(data, jobs, models), {name: _record(job) for name, job in jobs.items()}
        )
        scorer = Scorer(planned.datasets, self.floor, self.costs)
        if self.preprocess == "per-fold":
            models = {name: Preprocessed(model) for name, model in models.items()}
        if self.out is None:
            self._compute(jobs, models, planned, scorer, None)
            return Results._of(planned, scorer)
        with contextlib.closing(Store(Path(self.out))) as store:
            whole_study = store.begin(planned)
            # The folder may hold more than was asked for now, and scores.csv covers it all.
            everything = Scorer(whole_study.datasets, self.floor, self.costs)
            self._compute(jobs, models, whole_study, everything, store)
            stored = Results._of(whole_study, everything)
            write_atomically(store.folder / "scores.csv", csv_text(stored.scores))
            if self.when_stored is not None:
                self.when_stored(stored)
        planned.predictions, planned.seconds = whole_study.predictions, whole_study.seconds
        planned.failures = whole_study.failures
        return Results._of(planned, everything)

    def _job(self, name: str, source: Source) -> Job:
        data = sources.prepared(name, source.data, self.preprocess, self.note)
        return Job(data, splits_of(data, self.cv, name))

    def _manifest(
        self, data: Mapping[str, Source], jobs: Mapping[str, Job], models: Mapping[str, Classifier]
    ) -> dict[str, Any]:
        cv: dict[str, Any] = {"cv": repr(self.cv) if hasattr(self.cv, "split") else "given folds"}
        if isinstance(self.cv, WekaKFold):
            first, repeats = int(self.cv.seed), int(self.cv.n_repeats)
            seeds = list(range(first, first + repeats))
            cv = {"folds": int(self.cv.n_splits), "repeats": repeats, "seeds": seeds}
        versions = manifest.versions()
        return {
            "format": manifest.FORMAT_VERSION,
            "versions": versions,
            "settings": {**cv, "preprocess": self.preprocess, **self.settings},
            "datasets": {n: manifest.describe_dataset(jobs[n], data[n].origin) for n in jobs},
            "models": {name: manifest.describe_model(model) for name, model in models.items()},
            "runs": [{"command": self.command, "stock": self.stock, "versions": versions}],
        }

    def _compute(
        self,
        jobs: Mapping[str, Job],
        models: Mapping[str, Classifier],
        record: Record,
        scorer: Scorer,
        store: Store | None,
    ) -> None:
        units = pending_units(jobs, models, record, "stock" if self.stock else "fastest")
        due = {(name, model): len(job.splits) for name, job in jobs.items() for model in models}

        def keep(outcomes: list[Outcome]) -> None:
            if store is not None:
                store.add(outcomes)
            for one in outcomes:
                pair = (one.dataset, one.model)
                if one.probabilities is None:
                    record.failures.setdefault(pair, one.failure)
                else:
                    record.add(pair, one.split, one.probabilities, one.seconds)
                    # Scoring now overlaps with Java's work; afterwards it would not.
                    scorer.row(record, pair, one.split)
            if self.progress is not None:
                done = (
                    folds if pair in record.failures else len(record.predictions.get(pair, ()))
                    for pair, folds in due.items()
                )
                self.progress(sum(done), sum(due.values()))

        keep([])
        if units:
            runners = self._runners(jobs)
            try:
                execute(units, runners, keep)
            finally:
                for runner in dict.fromkeys(runners):
                    runner.close()

    def _runners(self, jobs: Mapping[str, Job]) -> list[Runner]:
        if self.scheduler is not None:
            cluster = Cluster(self.scheduler, jobs, self.timeout)
            # Twice the threads, so that a worker's next unit is already there.
            return [cluster] * max(2 * cluster.threads, 4)
        assert self.jobs is not None
        if self.timeout is not None:
            return [InSubprocess(jobs, self.timeout) for _ in range(self.jobs)]
        return [InProcess(jobs)] * self.jobs


def _record(job: Job) -> DatasetRecord:
    data = job.data
    folds = tuple(FoldRecord(one.repeat, one.fold, len(one.train), one.test) for one in job.splits)
    return DatasetRecord(
        data.schema.classes, data.labels.astype(np.int32), data.weights, data.truth, folds
    )
