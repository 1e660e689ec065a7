"""Runs the folds of a study that are not yet stored, and scores them."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from joblib import cpu_count

from wekapet.errors import StudyError, warn
from wekapet.files import StrPath
from wekapet.jvm import runtime
from wekapet.jvm.fitted import Speed
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.fingerprint import fingerprint
from wekapet.models.in_studies.fitting import remarks_about
from wekapet.models.in_studies.measures import measure_names
from wekapet.parameters import int_at_least
from wekapet.resampling.choosing import design_of
from wekapet.resampling.splits import DatasetFolds
from wekapet.resampling.train_sizes import percentages
from wekapet.sharing import shareable_names
from wekapet.study.analysing.results import Results
from wekapet.study.analysing.score_table import model_named
from wekapet.study.analysing.scoring import StudyScorer
from wekapet.study.planning.design import Design, dataset_record
from wekapet.study.planning.sources import Note, Source
from wekapet.study.running import model_warnings
from wekapet.study.running.cluster import Cluster
from wekapet.study.running.execution import execute, old_objects_frozen
from wekapet.study.running.pending import pending_units
from wekapet.study.running.runners import InProcess, InSubprocess, Runner
from wekapet.study.storing import manifest
from wekapet.study.storing.record import Outcome, Record
from wekapet.study.storing.store import Store


@dataclass
class Study:
    """How a study is run. The fields up to ``positive`` are those of ``compare``."""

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
    positive: Any = None
    # For each model that a sweep made, the sweep's "name" and the model's "values".
    sweeps: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    note: Note = warn
    command: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    # Refuses a folder whose files are in the way. It is given the plan, which has no scores yet.
    before_storing: Callable[[Results], object] = lambda planned: None
    # Writes the folder's tables. It is given all that the folder holds, while that is locked.
    when_stored: Callable[[Results], object] = lambda stored: None

    def __post_init__(self) -> None:
        self._sizes = percentages(self.train_sizes)
        self.jobs = cpu_count() if self.jobs in (None, -1) else int_at_least(self, "jobs", 1)
        if self.timeout is not None and not self.timeout > 0:
            raise StudyError(f"timeout must be above 0 seconds; got {self.timeout!r}.")

    @old_objects_frozen()
    def run(self, data: Mapping[str, Source], models: Mapping[str, Learner]) -> Results:
        names = shareable_names(models)
        models = {names[name]: model for name, model in models.items()}
        self.sweeps = {names.get(name, name): sweep for name, sweep in self.sweeps.items()}
        recompute = self._to_recompute(models)
        design = Design.of(data, self.cv, self.preprocess)
        datasets, described = design.divided(self._sizes, self.note)
        planned = Record(
            manifest.without_paths(self._manifest(design, described, models)),
            {name: dataset_record(folds) for name, folds in datasets.items()},
        )
        measures = [name for model in models.values() for name in measure_names(model)]
        scorer = StudyScorer(planned, self.floor, self.costs, self.metrics, measures, self.positive)
        as_run = {name: design.as_run(model) for name, model in models.items()}
        if self.out is None:
            self._compute(datasets, as_run, planned, scorer, None)
            return Results._of(planned, scorer.including_measures())
        self.before_storing(Results._of(planned, scorer))
        with contextlib.closing(Store(Path(self.out))) as store:
            whole_study = store.begin(planned, recompute)
            # The folder may hold more than was asked for now, and scores.csv covers it all.
            everything = StudyScorer(whole_study, *scorer.options)
            try:
                self._compute(datasets, as_run, whole_study, everything, store)
            finally:
                _accept_own_state(models, whole_study, store)
            self.when_stored(Results._of(whole_study, everything.including_measures()))
        planned.results, planned.failures = whole_study.results, whole_study.failures
        return Results._of(planned, everything)

    def _to_recompute(self, models: Mapping[str, Learner]) -> list[str]:
        """The name of a sweep stands for all its models."""
        members: dict[str, list[str]] = {name: [name] for name in models}
        for name, sweep in self.sweeps.items():
            members.setdefault(sweep["name"], []).append(name)
        asked = [self.recompute] if isinstance(self.recompute, str) else self.recompute or ()
        return [name for one in asked for name in members[model_named(one, members)]]

    def _manifest(
        self, design: Design, datasets: dict[str, Any], models: Mapping[str, Learner]
    ) -> dict[str, Any]:
        versions = manifest.versions()
        entries = {name: design.entry_of(model) for name, model in models.items()}
        for name, sweep in self.sweeps.items():
            entries[name]["sweep"] = sweep
        return {
            "format": manifest.FORMAT_VERSION,
            "versions": versions,
            "settings": {**design.settings(), **self.settings},
            "design": design_of(design.resampling),
            "datasets": datasets,
            "models": entries,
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
