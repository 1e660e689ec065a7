"""Scores of the most probable class, as Weka's Evaluation defines them."""

import functools
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold, ratio


@dataclass(frozen=True, eq=False)
class OneAgainstRest:
    """Each class's two-by-two table, and its rates, which are NaN where Weka prints '?'."""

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

    @functools.cached_property
    def precision(self) -> Floats:
        return ratio(self.hits, self.hits + self.false_alarms)

    @functools.cached_property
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


def strictly_against_rest(forecasts: Forecasts) -> OneAgainstRest:
    """Count an unclassified row as a miss for its class, and a false alarm for every other."""
    table, size = forecasts.shared(_against_rest), forecasts.n_classes
    own = forecasts.tally(forecasts.actual, forecasts.weights * forecasts.is_unclassified, size)
    alarms = table.false_alarms + (1 - np.eye(size)) @ own
    return OneAgainstRest(table.hits, alarms, table.misses + own, table.rejections)


def _strict_average(rate: str, forecasts: Forecasts, least_classes: int = 1) -> float:
    """A class that is never predicted scores zero, where Weka has no average."""
    table = strictly_against_rest(forecasts)
    if np.count_nonzero(weights := table.hits + table.misses) < least_classes:
        return np.nan
    return float(np.nan_to_num(getattr(table, rate)) @ weights / weights.sum())


def _hits(confusion: Floats) -> Floats:
    return confusion.diagonal(axis1=-2, axis2=-1)


# Every metric here looks only at the predicted class, and is better when higher.
_declare = functools.partial(declare, higher_is_better=True, needs_only_labels=True)


@_declare(
    3,
    "accuracy",
    "Accuracy",
    per_row=lambda rows: 1.0 * (rows.predicted == rows.actual),
    is_right_or_wrong=True,
    is_share=True,
    is_headline=True,
    wekas_column=("Percent_correct", 0.01),
)
def accuracy(forecasts: Forecasts) -> PerFold:
    """The share of rows whose most probable class is right. A tie goes to the first column."""
    return forecasts.mean(forecasts.predicted == forecasts.actual)


@_declare(14, "kappa", "Kappa", is_headline=True, wekas_column=("Kappa_statistic", 1))
def kappa(forecasts: Forecasts) -> PerFold:
    """Cohen's kappa. As in Weka, it is 1 where chance alone would always agree."""
    confusion = forecasts.confusion
    actual, predicted = confusion.sum(axis=-1), confusion.sum(axis=-2)
    total = actual.sum(axis=-1)
    chance = ratio((actual * predicted).sum(axis=-1), total * total)
    agreement = ratio(_hits(confusion).sum(axis=-1), total)
    return np.where(chance >= 1, 1.0, ratio(agreement - chance, 1 - chance))


@_declare(
    15,
    "precision",
    "Weighted precision",
    is_share=True,
    wekas_column=("Weighted_avg_IR_precision", 1),
    strict_function=functools.partial(_strict_average, "precision"),
)
def precision(forecasts: Forecasts) -> PerFold:
    """Each class's precision, weighted by its rows; NaN if one with rows is never predicted."""
    return forecasts.over_classes(forecasts.shared(_against_rest).precision)


@_declare(
    16, "recall", "Weighted recall", is_share=True, wekas_column=("Weighted_avg_IR_recall", 1)
)
def recall(forecasts: Forecasts) -> PerFold:
    """Each class's recall, weighted by its rows."""
    return forecasts.over_classes(forecasts.shared(_against_rest).recall)


@_declare(
    17,
    "f_measure",
    "Weighted F-measure",
    aliases=("f1", "fmeasure"),
    is_share=True,
    wekas_column=("Weighted_avg_F_measure", 1),
    strict_function=functools.partial(_strict_average, "f_measure"),
)
def f_measure(forecasts: Forecasts) -> PerFold:
    """Each class's F-measure, weighted by its rows; NaN if one with rows is never predicted."""
    return forecasts.over_classes(forecasts.shared(_against_rest).f_measure)


@_declare(
    18,
    "mcc",
    "Weighted MCC",
    wekas_column=("Weighted_avg_matthews_correlation", 1),
    strict_function=functools.partial(_strict_average, "mcc", least_classes=2),
)
def mcc(forecasts: Forecasts) -> PerFold:
    """Matthews' correlation of each class against the rest, weighted by its rows, or NaN."""
    return forecasts.over_classes(forecasts.shared(_against_rest).mcc)
