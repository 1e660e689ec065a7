"""How well the probabilities order the rows."""

import functools
import math
from collections.abc import Iterator

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.metrics.catalog import declare
from wekapet.metrics.forecasts import Forecasts, PerFold, ratio, sum_where

# A ranking takes about ten times the memory of its probabilities.
_MOST_CELLS_RANKED = 1 << 20

_declare = functools.partial(declare, higher_is_better=True, is_share=True, compares_rows=True)


class _Ranking:
    """For each of some classes, the rows by its rising probability: arrays of (classes, rows).

    ``places`` are flat places in such an array before sorting, and ``rows`` among the forecasts'
    rows. A tie runs between the flat places ``firsts`` and ``lasts``, and may be a single row.
    """

    def __init__(self, forecasts: Forecasts, classes: slice = slice(None)) -> None:
        self.classes, self.labels = classes, np.arange(forecasts.n_classes)[classes, None]
        scores = np.ascontiguousarray(forecasts.probabilities[..., classes].swapaxes(-1, -2))
        # The order within a tie shows only in how unequal weights round as they are summed.
        order = scores.argsort(kind=None if forecasts.is_unweighted else "stable")
        self.places = order + _line_starts(order.shape)
        self.rows = order + _line_starts(forecasts.actual.shape)[..., None]
        self.is_own = forecasts.actual.take(self.rows) == self.labels
        ranked, starts_a_tie = scores.take(self.places), np.ones(order.shape, bool)
        starts_a_tie[..., 1:] = ranked[..., 1:] != ranked[..., :-1]
        self.firsts = np.flatnonzero(starts_a_tie)
        self.lasts = np.append(self.firsts, order.size)[1:] - 1
        # For each tie, its class or, in a stack, its fold and class as one number.
        self.line = self.firsts // max(order.shape[-1], 1)


def _rankings(forecasts: Forecasts) -> Iterator[_Ranking]:
    """Rank the rows for all the classes, a few classes at a time if memory requires."""
    step = 1 + _MOST_CELLS_RANKED // (1 + forecasts.actual.size)
    if step >= forecasts.n_classes:
        yield forecasts.shared(_Ranking)
        return
    for first in range(0, forecasts.n_classes, step):
        yield _Ranking(forecasts, slice(first, first + step))


def _line_starts(shape: tuple[int, ...]) -> Ints:
    lines = shape[:-1]
    return shape[-1] * np.arange(math.prod(lines)).reshape(*lines, 1)


@_declare(2, "auc", "AUC", aliases=("m_measure",), is_headline=True)
def m_measure(forecasts: Forecasts) -> PerFold:
    """Hand and Till's AUC over the pairs of classes present; NaN with fewer than two."""
    actual = forecasts.actual
    class_weights = forecasts.tally(actual, forecasts.weights, forecasts.n_classes)
    is_present = class_weights > 0
    shares = forecasts.weights / np.take_along_axis(class_weights + ~is_present, actual, axis=-1)
    by_class = np.empty(class_weights.shape)
    for ranking in _rankings(forecasts):
        counted = (actual[..., None, :] != ranking.labels) & is_present[..., ranking.classes, None]
        beaten = shares[..., None, :] * _own_above(ranking, shares)
        by_class[..., ranking.classes] = sum_where(beaten, counted)
    present = is_present.sum(axis=-1)
    return np.minimum(ratio(by_class.cumsum(axis=-1)[..., -1], present * (present - 1)), 1.0)


def _own_above(ranking: _Ranking, weights: Floats) -> Floats:
    """For each class and row, the share of the class's own rows that rank above. A tie is half."""
    *lines, rows = ranking.rows.shape
    below = np.zeros((*lines, rows + 1))
    (weights.take(ranking.rows) * ranking.is_own).cumsum(axis=-1, out=below[..., 1:])
    # Each line of below is one longer than a line of the ranking.
    tied = below.take(ranking.firsts + ranking.line) + below.take(ranking.lasts + ranking.line + 1)
    by_tie = 1 - ratio(tied, 2 * below[..., -1].take(ranking.line))
    by_row = np.empty(ranking.rows.shape)
    by_row.ravel()[ranking.places.ravel()] = by_tie.repeat(ranking.lasts - ranking.firsts + 1)
    return by_row


def areas_by_class(forecasts: Forecasts) -> tuple[Floats, Floats]:
    """The areas under each class's ROC and precision-recall curves, against the rest."""
    roc, prc = np.concatenate([_areas(one, forecasts) for one in _rankings(forecasts)], axis=-1)
    return roc, prc


def _areas(ranking: _Ranking, forecasts: Forecasts) -> tuple[Floats, Floats]:
    weights = forecasts.weights.take(ranking.rows)
    lines = weights.shape[:-1]

    def summed(own: Floats) -> tuple[Floats, Floats, Floats]:
        """Sum the weights in all, within each tie, and from the top down to each tie's end."""
        from_top = np.zeros((*lines, own.shape[-1] + 1))
        own[..., ::-1].cumsum(axis=-1, out=from_top[..., :-1][..., ::-1])
        through = from_top.take(ranking.firsts + ranking.line)
        return from_top[..., 0], through - from_top.take(ranking.lasts + ranking.line + 1), through

    def over_ties(terms: Floats) -> Floats:
        return np.asarray(np.bincount(ranking.line, terms, math.prod(lines)), float).reshape(lines)

    positives, tied_hits, hits = summed(weights * ranking.is_own)
    negatives, tied_alarms, alarms = summed(weights * ~ranking.is_own)
    precision = hits / np.where(hits > 0, hits + alarms, 1)
    return (
        ratio(over_ties(tied_alarms * (hits - tied_hits / 2)), positives * negatives),
        ratio(over_ties(tied_hits * precision), positives),
    )


@_declare(
    19,
    "pr_auc",
    "Weighted PR-AUC",
    aliases=("prc_area",),
    wekas_column=("Weighted_avg_area_under_PRC", 1),
)
def pr_auc(forecasts: Forecasts) -> PerFold:
    """Weka's PRC area: each class's average precision against the rest, weighted by its rows."""
    return forecasts.over_classes(forecasts.shared(areas_by_class)[1])


@_declare(
    20,
    "roc_area",
    "Weighted ROC area",
    aliases=("weighted_auc",),
    wekas_column=("Weighted_avg_area_under_ROC", 1),
)
def roc_area(forecasts: Forecasts) -> PerFold:
    """Weka's ROC area: each class's AUC against the rest, weighted by its rows."""
    return forecasts.over_classes(forecasts.shared(areas_by_class)[0])
