"""Assembles a request's data, models and folds. Every entry point that runs folds starts here."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from wekapet.data import held_out
from wekapet.data.dataset import Dataset
from wekapet.data.inputs import TargetKind
from wekapet.data.label_order import rival_order
from wekapet.data.overview import overview_of
from wekapet.errors import DataError, ModelError, StudyError, warn
from wekapet.metrics.catalog import Task
from wekapet.models.adapters.abilities import gives_probabilities
from wekapet.models.asking import parse_models, target_for
from wekapet.models.core.base import Learner, target_summary, warn_of_rows
from wekapet.models.in_studies import seeding
from wekapet.models.in_studies.definition import describe_model
from wekapet.models.in_studies.fitting import remarks_about
from wekapet.models.methods import method_of
from wekapet.models.packages import packages_of, schemes_in
from wekapet.models.specs import ModelSpec
from wekapet.models.wrappers.preprocessing import Preprocessed, Recipe, dropped_note
from wekapet.option_names import option
from wekapet.readers import openml_data, sources
from wekapet.readers.fold_files import read_folds
from wekapet.readers.sources import Source
from wekapet.remarks import collected
from wekapet.resampling.design import Design
from wekapet.resampling.given_folds import ColumnFolds, GivenTest, ListedFolds, NumberedFolds
from wekapet.resampling.splits import DatasetFolds, Resampling, subsample_training_rows
from wekapet.sharing import shareable_names
from wekapet.study.planning.request import Request
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FoldRecord, Record, sized_name

_USUAL_MODELS = {
    "classes": ("C4.4", "C4.5-L", "C4.4-M", "NB", "TAN"),
    "numbers": ("REPTree", "M5P", "LinearRegression"),
}


@dataclass(frozen=True, eq=False)
class Plan:
    """What will run: each model, with its seeds and preprocessing, on each data set's folds.

    ``record`` describes all that, and takes the results.
    """

    request: Request
    datasets: dict[str, DatasetFolds]
    models: dict[str, Learner]
    models_as_given: dict[str, Learner]
    specs: dict[str, ModelSpec]
    record: Record

    @classmethod
    def of(cls, request: Request) -> "Plan":
        with collected() as of_models:
            target = _target(request)
        tables = _read_tables(request, target)
        task = _task_of(tables)
        if request.design.preprocess == "per-fold" and task == "numbers":
            raise StudyError("Preprocessing per fold is for classes, and the target is numeric.")
        plan = cls(request, {}, {}, {}, {}, _empty_record(request, task))
        plan.record.add_remarks([*request.remarks, *of_models])
        specs = _specs(request, task)
        for name, short_name in shareable_names(specs).items():
            plan._add_model(short_name, specs[name])
        for name, source in tables.items():
            plan._add_table(name, source)
        plan.record.manifest = manifest.without_paths(plan.record.manifest)
        return plan

    @property
    def only_dataset(self) -> tuple[str, DatasetFolds]:
        if len(self.datasets) != 1:
            raise DataError(f"Give one data set, at one size; got {len(self.datasets)}.")
        return next(iter(self.datasets.items()))

    def _add_model(self, name: str, spec: ModelSpec) -> None:
        """The manifest has the model as it was given, and what the study makes of it."""
        with collected() as remarks:
            learner, seed = spec.learner(self.record.task), self.request.division.seed
        self.record.add_remarks(remarks, model=name)
        entry = self.record.manifest["models"][name] = describe_model(learner) | method_of(learner)
        self.specs[name] = spec
        entry["runs_weka"] = any(schemes_in(learner))
        if packages := packages_of(learner):
            entry["packages"] = packages
        if seeds := seeding.seeds_for(learner, seed):
            entry["seeded"] = seeds
        if self.record.task == "classes" and not gives_probabilities(learner):
            entry["labels_only"] = True
        if spec.sweep is not None:
            entry["sweep"] = spec.sweep
        self.models_as_given[name] = learner
        seeded = seeding.seeded(learner, seed)
        is_per_fold = self.request.design.preprocess == "per-fold"
        self.models[name] = Preprocessed(seeded) if is_per_fold else seeded

    def _add_table(self, table: str, source: Source) -> None:
        """Make a data set of the table for each training size."""
        with collected() as of_table:
            data = prepared(table, source, self.request.design.preprocess)
            own = _own_folds(table, source, self.request, data)
            splits = self.request.division.splits(data, table, own)
        of_models = {}
        for model, learner in self.models.items():
            with collected() as of_models[model]:
                for remark in remarks_about(learner, data):
                    warn(remark)
        overview = asdict(overview_of(source.data))
        for percent in sorted(set(map(float, self.request.design.train_sizes or [100]))):
            if (name := sized_name(table, percent)) in self.datasets:
                raise DataError(f"Two data sets would both be {name!r}. Rename one.")
            folds = DatasetFolds(data, subsample_training_rows(data, splits, percent))
            entry = manifest.describe_dataset(folds, source.origin) | {"overview": overview}
            entry |= {"relation": source.relation} if source.relation else {}
            entry |= {"train_size": percent} if percent < 100 else {}
            self.datasets[name], self.record.manifest["datasets"][name] = folds, entry
            self.record.datasets[name] = _dataset_record(folds)
            self.record.add_remarks([*source.remarks, *of_table], name)
            for model, remarks in of_models.items():
                self.record.add_remarks(remarks, name, model)


def whole_table(request: Request) -> tuple[Learner, Source]:
    """Give the request's one model and one table, to be fitted on all of it and not by folds."""
    ((name, source),) = (tables := _read_tables(request, _target(request))).items()
    (spec,) = _specs(request, task := _task_of(tables)).values()
    learner = spec.learner(task)
    _check_table(name, source.data, request.design.preprocess)
    if request.design.preprocess == "none":
        return learner, source
    if task == "numbers":
        raise ModelError(
            f"This preprocessing is for classifiers. Leave out {option('preprocess')}."
        )
    return Preprocessed(learner), source


def _target(request: Request) -> TargetKind:
    """Say how the target must be read. This finds a wrong name of a model before any reading."""
    needed = target_for((request.models or {}).values())
    return "numbers" if request.design.regression else needed


def _read_tables(request: Request, target: TargetKind) -> dict[str, Source]:
    is_raw = request.design.preprocess == "none"
    return {
        name: sources.read(name, asked.table, asked.reading, target, asked.rows, is_raw)
        for name, asked in request.data.items()
    }


def _task_of(tables: Mapping[str, Source]) -> Task:
    numeric = [name for name, source in tables.items() if not source.data.schema.classes]
    if numeric and len(numeric) < len(tables):
        other = next(name for name in tables if name not in numeric)
        raise DataError(
            f"{numeric[0]} has a numeric target and {other} has classes, and a study has one kind. "
            f"Run two studies, or see {option('target')}, {option('nominal')} and "
            f"{option('regression', True)}."
        )
    return "numbers" if numeric else "classes"


def _specs(request: Request, task: Task) -> Mapping[str, ModelSpec]:
    if request.models is not None:
        return request.models
    # m-Branch reads the tree's arrays, which another Weka does not give.
    weka = request.run.weka
    return parse_models([one for one in _USUAL_MODELS[task] if not weka or one != "C4.4-M"], weka)


def prepared(name: str, source: Source, preprocess: str) -> Dataset:
    """Check a table, preprocess it, and append its test set, which does not shape that."""
    data, test = source.data, source.test
    _check_table(name, data, preprocess)
    if preprocess == "paper":
        recipe, data = Recipe.fit(data)
        test = None if test is None else replace(recipe.apply(test), truth=test.truth)
    if test is None:
        return data
    # Nothing learns from these rows, so their weights may have any scale.
    warn_of_rows(replace(test, weights=np.ones(len(test))), f"The test set of {name}")
    return held_out.stacked(data, test)


def _check_table(name: str, data: Dataset, preprocess: str) -> None:
    warn_of_rows(data, name)
    if len(data.schema.classes) == 1:
        raise DataError(
            f"{name}: there is only one class, so nothing can be judged. Choose another column "
            f"with {option('target', of='read_data')}."
        )
    if preprocess != "none" and (dropped := dropped_note(data)):
        warn(f"{name}: {dropped}.")


def _own_folds(name: str, source: Source, request: Request, data: Dataset) -> Resampling | None:
    """The folds that came with a table, unless the design divides it."""
    asked = request.data[name]
    if source.test is not None:
        return GivenTest(len(source.data))
    if source.fold_column is not None:
        return ColumnFolds(source.fold_column)
    if sources.is_path(splits := asked.rows.splits):
        return NumberedFolds(read_folds(splits, data.has_class), os.fspath(splits))
    if hasattr(splits, "__iter__"):
        return ListedFolds(list(splits))
    if splits is not None:
        raise StudyError(
            f"cv for {name} must be a list of (train, test), or a file; got {splits!r}."
        )
    if not asked.is_openml_task:
        return None
    if Design(request.design, [], 1, 1).is_given:
        warn(f"OpenML's own folds for {name!r} are not used, as a design is given.")
        return None
    return NumberedFolds(openml_data.task_folds(source.origin), source.origin)


def _empty_record(request: Request, task: Task) -> Record:
    design = request.division
    settings: dict[str, Any] = {**design.settings, "preprocess": request.design.preprocess}
    settings |= {"task": "regression"} if task == "numbers" else {}
    return Record(
        manifest.begun({**settings, **request.settings}, design.title, request.run.stock), {}
    )


def _dataset_record(folds: DatasetFolds) -> DatasetRecord:
    data, records = folds.data.labelled(), []
    for split in folds.splits:
        own = split.among_labelled(folds.data)
        prior = target_summary(data, own.train)
        records.append(FoldRecord(split.repeat, split.fold, len(split.train), own.test, prior))
    labels = data.labels.astype(np.int32) if data.schema.classes else data.labels
    return DatasetRecord(
        data.schema.classes,
        labels,
        data.weights,
        data.truth,
        tuple(records),
        data.groups,
        rival_order(data.schema.target),
        None if folds.data.has_class.all() else np.flatnonzero(folds.data.has_class),
    )
