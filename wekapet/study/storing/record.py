"""A study's predictions and what is needed to score them. No Java."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.errors import Remark, counted, listing
from wekapet.metrics.catalog import Task
from wekapet.sharing import without_folders

Pair = tuple[str, str]  # data set, model

# A measure that is 1 in the folds that a migration doubts. As a measure, it is also exported.
MAY_BE_WRONG = "may_be_wrong"
# Before a metric's name, this is the measure that holds the deviation of an imported mean.
DEVIATION_OF = "deviation_of_"
_CAUSE_OF_DOUBT = (
    "An earlier wekapet stored them, and Weka's M5 then put coefficients on the wrong columns "
    "unless the target reached it last. Run the study again in the same folder, which recomputes "
    "only those folds."
)


@dataclass(frozen=True, eq=False)
class FoldRecord:
    """One fold. ``test`` counts among the rows with a class; ``n_train``, as in Weka, counts all.

    ``prior`` is each class's training weight, or the training mean. It may be unknown.
    """

    repeat: int
    fold: int
    n_train: int
    test: Ints
    prior: Floats | None = None


@dataclass(frozen=True, eq=False)
class DatasetRecord:
    """The labels and folds of the rows that have a class. Without ``classes``, they are numbers."""

    classes: tuple[str, ...]
    labels: Any
    weights: Floats
    truth: Floats | None
    folds: tuple[FoldRecord, ...]
    groups: Ints | None = None
    first_seen: tuple[str, ...] = ()  # The classes' ``rival_order``, if they have one.
    # Each row's position in the whole table, if that has rows without a class.
    row_numbers: Ints | None = None

    def remark_on_lacking_classes(self) -> str | None:
        """Say which classes some fold tests without having trained on them."""
        lacking = [
            np.unique(labels[fold.prior[labels] == 0])
            for fold in (self.folds if self.classes else ())
            if fold.prior is not None and len(labels := self.labels[fold.test])
        ]
        if not (folds := sum(len(labels) > 0 for labels in lacking)):
            return None
        names = listing(self.classes[label] for label in np.unique(np.concatenate(lacking)))
        return (
            f"In {folds:,} of {counted(len(self.folds), 'fold')}, a test row has a class that the "
            f"training rows lack: {names}. Those rows are scored with the rest."
        )


@dataclass(frozen=True)
class FitFacts:
    """``measures`` are times and sizes or, where results were imported, all their numbers.

    ``chosen`` are the parameters that a search chose. ``shared`` says that part of the time to fit
    was spent once for several models.
    """

    measures: dict[str, float] = field(default_factory=dict)
    chosen: dict[str, Any] = field(default_factory=dict)
    fast_path: str = ""
    shared: bool = False


@dataclass(frozen=True, eq=False)
class FoldResult:
    """``predictions`` are None where only scores were imported.

    ``unlabelled`` has the probabilities and then the weight of each test row without a class.
    Only the export needs it, as the Experimenter's ROC and PRC areas count such rows as negatives.
    """

    predictions: Floats | None
    seconds: float = 0.0
    facts: FitFacts = field(default_factory=FitFacts)
    unlabelled: Floats | None = None
    decisions: Ints | None = None  # The predicted classes, if the model has its own rule for them.
    inspected: Any = (
        None  # What the caller of the run took from the fitted model. It is not stored.
    )

    @property
    def may_be_wrong(self) -> bool:
        return self.facts.measures.get(MAY_BE_WRONG) == 1


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of running one model on one fold: a result, or the cause of a failure."""

    dataset: str
    split: int
    model: str
    result: FoldResult | None = None
    failure: str = ""
    out_of_heap: bool = False
    remarks: tuple[Remark, ...] = ()
    error: Exception | None = None  # Only from a fold that ran in this process.


@dataclass(eq=False)
class Record:
    """All that a study folder holds. A model's ``results`` are keyed by the fold's position."""

    manifest: dict[str, Any]
    datasets: dict[str, DatasetRecord]
    results: dict[Pair, dict[int, FoldResult]] = field(default_factory=dict)
    failures: dict[Pair, str] = field(default_factory=dict)
    _gists: dict[Pair, set[str]] = field(default_factory=dict)

    @property
    def task(self) -> Task:
        return task_of(self.manifest)

    @property
    def is_imported(self) -> bool:
        """Whether it holds scores that were imported, and no predictions."""
        return bool(self.manifest["settings"].get("imported"))

    def add(self, pair: Pair, split: int, result: FoldResult) -> None:
        self.results.setdefault(pair, {})[split] = result

    def add_outcome(self, outcome: Outcome) -> Outcome:
        """Return it with only those remarks that no other fold has made in much the same words."""
        pair = (outcome.dataset, outcome.model)
        if outcome.result is None:
            self.failures.setdefault(pair, outcome.failure)
        else:
            self.add(pair, outcome.split, outcome.result)
        heard = self._gists.setdefault(pair, set())
        new = {remark.gist: remark for remark in outcome.remarks if remark.gist not in heard}
        heard.update(new)
        self.add_remarks(new.values(), *pair)
        return replace(outcome, remarks=tuple(new.values()))

    def add_remarks(self, remarks: Iterable[Remark], dataset: str = "", model: str = "") -> None:
        """A remark without a data set or a model is about all of them."""
        for remark in remarks:
            entry = {"dataset": dataset, "model": model, "text": without_folders(remark.text)}
            if remark.bears_on_results and entry not in self.manifest["remarks"]:
                self.manifest["remarks"].append(entry)

    def forget(self, model: str) -> None:
        for dataset in self.datasets:
            for by_pair in (self.results, self.failures):
                by_pair.pop((dataset, model), None)

    def is_complete(self, pair: Pair) -> bool:
        return len(self.results.get(pair, ())) == len(self.datasets[pair[0]].folds)

    def doubtful_pairs(self) -> list[Pair]:
        pairs = itertools.product(self.datasets, self.manifest["models"])
        return [
            pair
            for pair in pairs
            if any(result.may_be_wrong for result in self.results.get(pair, {}).values())
        ]

    def doubt(self) -> str | None:
        """The one remark that every table repeats, as it says that figures may be wrong."""
        if not (pairs := [f"{model} on {dataset}" for dataset, model in self.doubtful_pairs()]):
            return None
        return f"The results of {listing(pairs, 20)} may be wrong. {_CAUSE_OF_DOUBT}"

    def only(self, datasets: Iterable[str], models: Iterable[str]) -> "Record":
        return self.named({name: name for name in datasets}, {name: name for name in models})

    def named(self, datasets: Mapping[str, str], models: Mapping[str, str]) -> "Record":
        """Keep only these data sets and models, in this order, under the names that they map to."""

        def kept(by_pair: dict[Pair, Any]) -> dict[Pair, Any]:
            return {
                (datasets[dataset], models[model]): value
                for (dataset, model), value in by_pair.items()
                if dataset in datasets and model in models
            }

        new_dataset, new_model = {"": "", **datasets}, {"": "", **models}
        manifest = {
            **self.manifest,
            "remarks": [
                remark
                | {"dataset": new_dataset[remark["dataset"]], "model": new_model[remark["model"]]}
                for remark in self.manifest["remarks"]
                if remark["dataset"] in new_dataset and remark["model"] in new_model
            ],
            "datasets": {new: self.manifest["datasets"][old] for old, new in datasets.items()},
            "models": {new: self.manifest["models"][old] for old, new in models.items()},
        }
        records = {new: self.datasets[old] for old, new in datasets.items()}
        return Record(manifest, records, kept(self.results), kept(self.failures))


def task_of(manifest: Mapping[str, Any]) -> Task:
    return "numbers" if manifest["settings"].get("task") == "regression" else "classes"


def sized_name(dataset: str, percent: float) -> str:
    """Each size of a learning curve is a data set of its own. The whole keeps its name."""
    return dataset if percent == 100 else f"{dataset} @{percent:g}%"


def curves_of(manifest: Mapping[str, Any]) -> dict[str, dict[float, str]]:
    """For each table, its data sets by training size, in rising order."""
    curves: dict[str, dict[float, str]] = {}
    for name, entry in manifest["datasets"].items():
        percent = entry.get("train_size", 100)
        curves.setdefault(name.removesuffix(sized_name("", percent)), {})[percent] = name
    return {name: dict(sorted(sizes.items())) for name, sizes in curves.items()}
