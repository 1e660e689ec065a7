"""A study's data, divided into the folds of its design."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from wekapet.data.label_order import rival_order
from wekapet.data.overview import overview_of
from wekapet.errors import DataError, StudyError
from wekapet.metrics.catalog import Task
from wekapet.models.adapters.abilities import gives_probabilities
from wekapet.models.core.base import Learner, target_summary
from wekapet.models.in_studies import seeding
from wekapet.models.in_studies.definition import describe_model
from wekapet.models.wrappers.preprocessing import Preprocessed
from wekapet.resampling.choosing import as_resampling, keeping_groups, settings_of, splits_of
from wekapet.resampling.experimenter_folds import ExperimenterFolds
from wekapet.resampling.given_folds import GivenFolds
from wekapet.resampling.given_test import GivenTest
from wekapet.resampling.splits import DatasetFolds, Resampling
from wekapet.resampling.train_sizes import thinned
from wekapet.study.planning.own_folds import with_own_folds
from wekapet.study.planning.sources import Note, Source, prepared_rows
from wekapet.study.planning.tasks import is_regression
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FoldRecord, sized_name


@dataclass(frozen=True)
class Design:
    """The data of a study or an evaluation, how it is divided, and how it is prepared."""

    sources: Mapping[str, Source]
    resampling: Resampling
    preprocess: str

    @classmethod
    def of(
        cls,
        sources: Mapping[str, Source],
        cv: Any,
        preprocess: str,
        usual: Resampling | None = None,
    ) -> "Design":
        """``usual`` takes the place of 10 × 10 folds where nothing else gives the design."""
        is_tested = _all_or_none({n: s.test is not None for n, s in sources.items()}, "a test set")
        is_grouped = _all_or_none(
            {name: source.data.groups is not None for name, source in sources.items()}, "groups"
        )
        if is_tested and (cv is not None or is_grouped):
            raise StudyError("A test set takes the place of cv and groups. Drop one of them.")
        sources, cv = with_own_folds(sources, cv)
        has_folds = _all_or_none(
            {name: source.folds is not None for name, source in sources.items()}, "their own folds"
        )
        if is_tested and has_folds:
            raise StudyError("A test set takes the place of given folds. Drop one of them.")
        if preprocess == "per-fold" and is_regression(sources):
            raise StudyError("Preprocessing per fold is for classes, and the target is numeric.")
        usual = GivenFolds() if has_folds else usual or ExperimenterFolds(10, 10)
        resampling = GivenTest() if is_tested else as_resampling(cv, usual)
        return cls(sources, keeping_groups(resampling) if is_grouped else resampling, preprocess)

    @property
    def task(self) -> Task:
        return "numbers" if is_regression(self.sources) else "classes"

    def as_run(self, model: Learner) -> Learner:
        model = seeding.seeded(model, self._seed)
        return Preprocessed(model) if self.preprocess == "per-fold" else model

    def entry_of(self, model: Learner) -> dict[str, Any]:
        """Describe a model for the manifest as it was given, and add what the study makes of it."""
        entry = describe_model(model)
        if seeds := seeding.seeds_for(model, self._seed):
            entry["seeded"] = seeds
        if self.task == "classes" and not gives_probabilities(model):
            entry["labels_only"] = True
        return entry

    @property
    def _seed(self) -> int:
        """The seed of the first repeat, or 1 in a design that has none."""
        return int(settings_of(self.resampling).get("seeds", [1])[0])

    def settings(self) -> dict[str, Any]:
        task = {"task": "regression"} if is_regression(self.sources) else {}
        return {**settings_of(self.resampling), "preprocess": self.preprocess, **task}

    def divided(
        self, sizes: Sequence[float], note: Note
    ) -> tuple[dict[str, DatasetFolds], dict[str, Any]]:
        """Make a data set for each table and training size, and its entry in the manifest."""
        datasets: dict[str, DatasetFolds] = {}
        entries = {}
        for table, source in self.sources.items():
            data = prepared_rows(table, source, self.preprocess, note)
            resampling = source.folds or self.resampling
            resampling = resampling if source.test is None else GivenTest(len(source.data))
            splits = splits_of(data, resampling, table)
            overview = asdict(overview_of(source.data))
            for percent in sizes:
                if (name := sized_name(table, percent)) in datasets:
                    raise DataError(f"Two data sets would both be {name!r}. Rename one.")
                datasets[name] = DatasetFolds(data, thinned(data, splits, percent))
                entries[name] = manifest.describe_dataset(datasets[name], source.origin)
                entries[name]["overview"] = overview
                entries[name] |= {"relation": source.relation} if source.relation else {}
                entries[name] |= {"train_size": percent} if percent < 100 else {}
        return datasets, entries


def _all_or_none(has: dict[str, bool], what: str) -> bool:
    if len(set(has.values())) > 1:
        without = next(name for name in has if not has[name])
        raise StudyError(
            f"Other data sets have {what}, and {without} has not. A study has one design, so give "
            "that to all or none."
        )
    return all(has.values())


def dataset_record(folds: DatasetFolds) -> DatasetRecord:
    data, records = folds.data.labelled(), []
    for split in folds.splits:
        own = split.among_labelled(folds.data)
        prior = target_summary(data, own.train)
        records.append(FoldRecord(split.repeat, split.fold, len(split.train), own.test, prior))
    labels = data.labels.astype(np.int32) if data.schema.classes else data.labels
    classes, first_seen = data.schema.classes, rival_order(data.schema.target)
    return DatasetRecord(
        classes, labels, data.weights, data.truth, tuple(records), data.groups, first_seen
    )
