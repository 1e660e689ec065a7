"""One model's predictions on one data set, with the test rows of several folds put together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats, Ints
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.probability_errors import prior_errors
from wekapet.study.storing.record import DatasetRecord, FoldResult


def joined(results: Sequence[FoldResult]) -> tuple[Floats, Ints | None]:
    """Put the folds' answers end to end, and their decisions if any fold has its own."""
    answers = [np.asarray(result.predictions) for result in results]
    if all(result.decisions is None for result in results):
        return np.concatenate(answers), None
    decisions = [
        own.argmax(axis=1) if result.decisions is None else result.decisions
        for result, own in zip(results, answers, strict=True)
    ]
    return np.concatenate(answers), np.concatenate(decisions)


@dataclass(frozen=True, eq=False)
class PooledPredictions:
    """Studies and evaluations take their scores, plots and tables of predictions from this.

    ``splits`` are positions among the data set's folds. ``answers`` has a line for each of their
    test rows in turn, with the class probabilities or the one predicted number.
    """

    dataset: DatasetRecord
    splits: Sequence[int]
    answers: Floats
    decisions: Ints | None = None
    floor: float | None = None
    costs: Floats | None = None
    positive: int | None = None

    @cached_property
    def rows(self) -> Ints:
        """The position of each prediction's row, among the rows that have a class."""
        return np.concatenate([self.dataset.folds[split].test for split in self.splits])

    @cached_property
    def fold_of_row(self) -> Ints:
        sizes = [len(self.dataset.folds[split].test) for split in self.splits]
        return np.repeat(np.arange(len(sizes)), sizes)

    @property
    def units(self) -> Ints:
        """Number what is independent of the rest: each row or, if there are any, each group."""
        groups = self.dataset.groups
        return np.unique(self.rows if groups is None else groups[self.rows], return_inverse=True)[1]

    @cached_property
    def forecasts(self) -> Forecasts | NumericForecasts:
        data, rows = self.dataset, self.rows
        actual, weights = data.labels[rows], data.weights[rows]
        unknown = np.full(len(data.classes) or 1, np.nan)
        folds = (data.folds[split] for split in self.splits)
        priors = np.array([unknown if fold.prior is None else fold.prior for fold in folds])
        if not data.classes:
            means = priors[self.fold_of_row, 0]
            return NumericForecasts(actual, self.answers[:, 0], weights, means)
        truth = None if data.truth is None else data.truth[rows]
        errors = prior_errors(priors, self.fold_of_row, actual)
        return Forecasts(
            actual,
            self.answers,
            weights,
            self.floor,
            self.costs,
            truth,
            data.classes,
            errors,
            self.positive,
            self.decisions,
        )

    def table(self, with_labels: bool = False) -> pd.DataFrame:
        """The columns repeat, fold, row and actual, then p_<class> or a number as predicted.

        The predicted class comes before the probabilities if asked for, or if the model decided it.
        """
        classes, actual = self.dataset.classes, self.dataset.labels[self.rows]
        folds = [self.dataset.folds[split] for split in self.splits]
        numbers = self.dataset.row_numbers
        names = [f"p_{name}" for name in classes] or ["predicted"]
        columns = {
            "repeat": np.array([one.repeat for one in folds])[self.fold_of_row],
            "fold": np.array([one.fold for one in folds])[self.fold_of_row],
            "row": self.rows if numbers is None else numbers[self.rows],
            "actual": pd.Categorical.from_codes(actual, classes) if classes else actual,
        }
        if classes and (with_labels or self.decisions is not None):
            columns["predicted"] = pd.Categorical.from_codes(self.forecasts.predicted, classes)
        return pd.DataFrame(columns | dict(zip(names, self.answers.T, strict=True)))
