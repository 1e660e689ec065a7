"""A study's predictions and what is needed to score them. No Java."""

from dataclasses import dataclass, field
from typing import Any

from wekapet.data.dataset import Floats, Ints

Pair = tuple[str, str]  # data set, model


@dataclass(frozen=True, eq=False)
class FoldRecord:
    """``test`` counts among the rows that have a class. ``n_train``, as in Weka, counts all."""

    repeat: int
    fold: int
    n_train: int
    test: Ints


@dataclass(frozen=True, eq=False)
class DatasetRecord:
    """Of the rows that have a class."""

    classes: tuple[str, ...]
    labels: Ints
    weights: Floats
    truth: Floats | None
    folds: tuple[FoldRecord, ...]


@dataclass(eq=False)
class Record:
    """``predictions`` and ``seconds`` are keyed by the fold's position in its data set's folds."""

    manifest: dict[str, Any]
    datasets: dict[str, DatasetRecord]
    predictions: dict[Pair, dict[int, Floats]] = field(default_factory=dict)
    seconds: dict[Pair, dict[int, float]] = field(default_factory=dict)
    failures: dict[Pair, str] = field(default_factory=dict)

    def add(self, pair: Pair, split: int, probabilities: Floats, seconds: float) -> None:
        self.predictions.setdefault(pair, {})[split] = probabilities
        self.seconds.setdefault(pair, {})[split] = seconds

    def forget(self, model: str) -> None:
        for dataset in self.datasets:
            for by_pair in (self.predictions, self.seconds, self.failures):
                by_pair.pop((dataset, model), None)

    def is_complete(self, pair: Pair) -> bool:
        return len(self.predictions.get(pair, ())) == len(self.datasets[pair[0]].folds)
