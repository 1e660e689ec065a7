"""Scores of the most probable class, as Weka's Evaluation defines them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold, ratio


@dataclass(frozen=True, eq=False)
class OneAgainstRest:
    """Weights, and rates that are NaN where Weka prints '?'. Each has an entry per class."""

    hits: Floats
    false_alarms: Floats
    misses: Floats
    rejections: Floats

    @classmethod
    def of(cls, confusion: Floats) -> "OneAgainstRest":
        # Summed and not subtracted, so that rounding cannot turn a zero into something else.
        others = 1 - np.eye(confusion.shape[-1])
        errors, rejections = confusion * others, ((others @ confusion) * others).sum(axis=-1)
        return cls(_hits(confusion), errors.sum(axis=-2), errors.sum(axis=-1), rejections)

    @cached_property
    def precision(self) -> Floats:
        return ratio(self.hits, self.hits + self.false_alarms)

    @cached_property
    def recall(self) -> Floats:
        return ratio(self.hits, self.hits + self.misses)

    @property
    def false_positive_rate(self) -> Floats:
        return ratio(self.false_alarms, self.false_alarms + self.rejections)

    @property
    def f_measure(self) -> Floats:
        precision, recall = self.precision, self.recall
        harmonic = ratio(2 * precision * recall, precision + recall)
        return np.where(precision + recall == 0, 0, harmonic)

    @property
    def mcc(self) -> Floats:
        margins = (self.hits + self.false_alarms) * (self.hits + self.misses)
        margins *= (self.rejections + self.false_alarms) * (self.rejections + self.misses)
        agreement = self.hits * self.rejections - self.false_alarms * self.misses
        return ratio(agreement, np.sqrt(margins))


def _against_rest(forecasts: Forecasts) -> OneAgainstRest:
    return OneAgainstRest.of(forecasts.confusion)


def _hits(confusion: Floats) -> Floats:
    return confusion.diagonal(axis1=-2, axis2=-1)


@declare(3, "accuracy", "Accuracy", higher_is_better=True)
def accuracy(forecasts: Forecasts) -> PerFold:
    """The share of rows whose most probable class is right. A tie goes to the first column."""
    return forecasts.mean(forecasts.predicted == forecasts.actual)


@declare(14, "kappa", "Kappa", higher_is_better=True)
def kappa(forecasts: Forecasts) -> PerFold:
    """Cohen's kappa. As in Weka, it is 1 where chance alone would always agree."""
    confusion = forecasts.confusion
    actual, predicted = confusion.sum(axis=-1), confusion.sum(axis=-2)
    total = actual.sum(axis=-1)
    chance = ratio((actual * predicted).sum(axis=-1), total * total)
    agreement = ratio(_hits(confusion).sum(axis=-1), total)
    return np.where(chance >= 1, 1.0, ratio(agreement - chance, 1 - chance))


@declare(15, "precision", "Precision", higher_is_better=True)
def precision(forecasts: Forecasts) -> PerFold:
    """Each class's precision, weighted by its rows; NaN if one with rows is never predicted."""
    return forecasts.over_classes(forecasts.shared(_against_rest).precision)


@declare(16, "recall", "Recall", higher_is_better=True)
def recall(forecasts: Forecasts) -> PerFold:
    """Each class's recall, weighted by its rows."""
    return forecasts.over_classes(forecasts.shared(_against_rest).recall)


@declare(17, "f_measure", "F-measure", higher_is_better=True, aliases=("f1", "fmeasure"))
def f_measure(forecasts: Forecasts) -> PerFold:
    """Each class's F-measure, weighted by its rows; NaN if one with rows is never predicted."""
    return forecasts.over_classes(forecasts.shared(_against_rest).f_measure)


@declare(18, "mcc", "MCC", higher_is_better=True)
def mcc(forecasts: Forecasts) -> PerFold:
    """Matthews' correlation of each class against the rest, weighted by its rows, or NaN."""
    return forecasts.over_classes(forecasts.shared(_against_rest).mcc)
