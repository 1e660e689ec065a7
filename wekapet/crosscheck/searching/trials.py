"""The folds and further tables on which explanations are tried, and the count of reruns."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from wekapet.crosscheck.running.answers import Answer, CandidateFailure
from wekapet.crosscheck.running.evidence import Evidence, rows_differ
from wekapet.crosscheck.running.problem import Reference
from wekapet.crosscheck.searching.generated import Shapes, generated_table
from wekapet.data.dataset import Dataset, Floats, Ints, Rows
from wekapet.errors import WekaError
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel
from wekapet.resampling.splits import Split
from wekapet.trees.tree import Tree

T = TypeVar("T")

MOST_RERUNS = 12
# Generated tables may not take every rerun, so that some are left to look for symptoms.
_MOST_GENERATED = 7
_MOST_FOLDS = 20
_MOST_ASKED = 300
_LARGE_FOLD = 1000


@dataclass(frozen=True, eq=False)
class Trial:
    """One training set, and both sides' answers for the test rows at the positions ``asked``.

    ``tree`` is the reference model's, if that is one.
    """

    data: Dataset
    split: Split
    asked: Ints
    expected: Floats
    answer: Answer
    is_generated: bool = False
    tree: Tree | None = None
    remembered: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def unanswered(cls, data: Dataset, split: Split, asked: Ints | None = None) -> "Trial":
        asked = np.arange(len(split.test)) if asked is None else asked
        classes = len(data.schema.classes)
        even = np.full((len(asked), classes), 1 / classes)
        return cls(data, split, asked, even, Answer(even), is_generated=True)

    @cached_property
    def train(self) -> Dataset:
        return self.data.take(self.split.train)

    @cached_property
    def labels(self) -> Ints:
        return self.train.labels.astype(np.intp)

    @cached_property
    def test(self) -> Floats:
        return self.data.values[self.split.test[self.asked]]

    def memo(self, key: Hashable, make: Callable[[], T]) -> T:
        """Do some work only once for this trial. It must not depend on the candidate's answer."""
        if key not in self.remembered:
            self.remembered[key] = make()
        value: T = self.remembered[key]
        return value

    def by_weka(self, command: str) -> Floats:
        def run() -> Floats:
            rows = Rows(self.data, self.split.train)
            model = JavaModel.fit(schemes.describe(command), rows, "fastest")
            model.used_once = True
            return model.distribution(Rows(self.data, self.split.test))[self.asked]

        return self.memo(command, run)


class Bench:
    """Supplies the trials of a diagnosis, and keeps its reruns of the candidate within limits."""

    def __init__(self, evidence: Evidence, shapes: Shapes) -> None:
        self.evidence, self._shapes = evidence, shapes
        self.reruns = 0
        self.generated: list[Trial] = []
        self._generated_runs = 0

    @cached_property
    def all_folds(self) -> list[Trial]:
        return [self._fold(at, None) for at in range(len(self.evidence.answers))]

    @cached_property
    def folds(self) -> list[Trial]:
        """A bounded sample of the folds, those with the most rows that differ first."""
        counts = np.bincount(self.evidence.fold_of, self.evidence.differs)
        return [
            self._fold(at, _MOST_ASKED) for at in np.argsort(-counts, kind="stable")[:_MOST_FOLDS]
        ]

    def _fold(self, at: int, most_rows: int | None) -> Trial:
        """One fold as a trial. A long fold is cut down to rows that differ, and as many others."""
        evidence = self.evidence
        differs, answer = evidence.differs[evidence.fold_of == at], evidence.answers[at]
        rank = np.where(differs, np.cumsum(differs), np.cumsum(~differs))
        asked = np.sort(np.argsort(rank, kind="stable")[:most_rows])
        reference = evidence.references[at]
        return Trial(
            evidence.problem.data,
            evidence.problem.splits[at],
            asked,
            reference.probabilities[asked],
            replace(answer, probabilities=answer.probabilities[asked]),
            tree=reference.tree.tree if reference.tree else None,
        )

    @cached_property
    def first(self) -> Trial:
        """Where the search starts: the worst fold or, if that is large, a sample of it."""
        worst = self.folds[0]
        if len(worst.split.train) <= _LARGE_FOLD:
            return worst
        rows = np.sort(np.random.default_rng(0).permutation(len(worst.split.train))[:500])
        split = Split(1, 1, worst.split.train[rows], worst.split.test[worst.asked])
        sample = self.answered(Trial.unanswered(worst.data, split))
        if sample and rows_differ(sample.expected, sample.answer, self.evidence.tolerance).any():
            return sample
        return worst

    @cached_property
    def unused_tables(self) -> list[Trial]:
        data = self.evidence.problem.data
        return [
            Trial.unanswered(*generated_table(data, seed, self._shapes))
            for seed in range(_MOST_GENERATED + 3)
        ]

    @property
    def can_generate(self) -> bool:
        return self.evidence.candidate.can_rerun and self._generated_runs < _MOST_GENERATED

    def run_generated(self, table: Trial) -> Trial | None:
        self.unused_tables.remove(table)
        self._generated_runs += 1
        trial = self.answered(table)
        self.generated += [trial] if trial else []
        return trial

    def some_generated(self, count: int) -> list[Trial]:
        """Run generated tables until there are ``count``, if possible, and return all so far."""
        while len(self.generated) < count and self.can_generate:
            self.run_generated(self.unused_tables[0])
        return self.generated

    def answered(self, table: Trial) -> Trial | None:
        """Run both sides. A failure gives None, as on data of our own making it proves nothing."""
        if not self.evidence.candidate.can_rerun or self.reruns >= MOST_RERUNS:
            return None
        try:
            reference = Reference.of(self.evidence.model, table.data, table.split)
            self.reruns += 1
            answer = self.evidence.candidate.answer(table.data, table.split)
        except (CandidateFailure, WekaError):
            return None
        tree = reference.tree.tree if reference.tree else None
        return replace(table, expected=reference.probabilities, answer=answer, tree=tree)
