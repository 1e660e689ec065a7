"""How well the probabilities order the rows."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.catalog import declare
from wekapet.metrics.confusion import ratio
from wekapet.metrics.forecasts import Forecasts


@declare(2, "auc", "AUC", higher_is_better=True, aliases=("m_measure",))
def m_measure(forecasts: Forecasts) -> float:
    """Hand and Till's AUC over the pairs of classes present; NaN with fewer than two."""
    actual = forecasts.actual
    class_weights = np.bincount(actual, forecasts.weights, forecasts.n_classes)
    present = np.flatnonzero(class_weights > 0)
    if len(present) < 2:
        return np.nan
    per_row = forecasts.weights / np.where(class_weights > 0, class_weights, 1)[actual]
    total = 0.0
    for label in present:
        own = actual == label
        rest = ~own
        scores = forecasts.probabilities[:, label]
        mine, others = scores[own], scores[rest]
        order = mine.argsort(kind="stable")
        ranked, below = mine[order], np.zeros(len(order) + 1)
        per_row[own][order].cumsum(out=below[1:])
        tied = below[ranked.searchsorted(others)] + below[ranked.searchsorted(others, "right")]
        total += float((per_row[rest] * (1 - tied / (2 * below[-1]))).sum())
    return min(total / (len(present) * (len(present) - 1)), 1.0)


def areas_by_class(forecasts: Forecasts) -> tuple[Floats, Floats]:
    """The areas under each class's ROC and precision-recall curves, against the rest."""
    classes = np.arange(forecasts.n_classes)[:, None]
    order = np.argsort(-forecasts.probabilities.T, axis=1)
    scores = forecasts.probabilities[order, classes]
    weights = forecasts.weights[order]
    positive = weights * (forecasts.actual[order] == classes)
    negative = weights - positive
    edges = np.ones((len(scores), scores.shape[1] + 1), bool)
    edges[:, 1:-1] = scores[:, 1:] != scores[:, :-1]
    starts_a_tie, ends_a_tie = edges[:, :-1], edges[:, 1:]

    def down_to_tie_end(own: Floats) -> Floats:
        sums = np.where(ends_a_tie, own.cumsum(axis=1), np.inf)
        return np.minimum.accumulate(sums[:, ::-1], axis=1)[:, ::-1]

    hits, alarms = down_to_tie_end(positive), down_to_tie_end(negative)
    above = np.where(starts_a_tie, positive.cumsum(axis=1) - positive, 0)
    above = np.maximum.accumulate(above, axis=1)
    positives, negatives = positive.sum(axis=1), negative.sum(axis=1)
    precision = hits / np.where(positive > 0, hits + alarms, 1)
    return (
        ratio((negative * (above + hits) / 2).sum(axis=1), positives * negatives),
        ratio((positive * precision).sum(axis=1), positives),
    )


@declare(19, "pr_auc", "PR-AUC", higher_is_better=True, aliases=("prc_area",))
def pr_auc(forecasts: Forecasts) -> float:
    """Weka's PRC area: each class's average precision against the rest, weighted by its rows."""
    return forecasts.over_classes(forecasts.shared(areas_by_class)[1])


@declare(20, "roc_area", "Weighted ROC area", higher_is_better=True, aliases=("weighted_auc",))
def roc_area(forecasts: Forecasts) -> float:
    """Weka's ROC area: each class's AUC against the rest, weighted by its rows."""
    return forecasts.over_classes(forecasts.shared(areas_by_class)[0])
