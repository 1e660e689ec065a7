"""Figures of predictions: a study's, pooled over the folds of each data set, or plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wekapet.data.frames import value_name
from wekapet.errors import DataError, StudyError, listing
from wekapet.metrics.arrays import forecasts_of
from wekapet.metrics.forecasts import Forecasts
from wekapet.plots.curve_drawing import Curve, Part, draw_reliability, draw_roc
from wekapet.plots.style import label_of, literal, look_at, look_of
from wekapet.study.analysing.results import Results


def reliability_diagram(
    results: Any,
    model: Any = None,
    *,
    dataset: str | None = None,
    ax: Any = None,
    positive: Any = None,
    labels: Any = None,
) -> Any:
    """How often a class occurs against the probability given to it, in ten bins.

    A model's line pools the data sets, with equal weight on each. If there is one model, each of up
    to 40 data sets has a thin line too. A line joins the bins of five rows or more. On one data
    set, each bin is also a dot whose area shows its rows.

    Parameters
    ----------
    results : Results, or array-like of shape (rows,)
        The study, or the true labels.
    model : str or list of str; or array-like of shape (rows, classes), or a dict of those by name
        The study's models, the first by default; or the probabilities for those labels. Of two
        classes, the second one's probabilities are enough.
    dataset : str, optional
        The default is all of the study's.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    positive : label, optional
        The class to show. The default is the study's positive class, or the second of two classes,
        or else all.
    labels : array-like, optional
        The class of each column of an array. The default is the sorted labels.

    Examples
    --------
    >>> len(reliability_diagram([0, 1, 1], {"a": [0.2, 0.7, 0.9], "b": [0.4, 0.5, 0.6]}).lines)
    3
    """
    return draw_reliability(ax, _curves(results, model, dataset, positive, labels))


def roc_curves(
    results: Any,
    model: Any = None,
    *,
    dataset: str | None = None,
    ax: Any = None,
    positive: Any = None,
    labels: Any = None,
) -> Any:
    """Plot the ROC curve of a class against the rest, or the mean of such curves.

    A model's line is the mean over the data sets. If there is one model, each of up to 40 data sets
    has a thin line too.

    Parameters
    ----------
    results : Results, or array-like of shape (rows,)
        The study, or the true labels.
    model : str or list of str; or array-like of shape (rows, classes), or a dict of those by name
        The study's models, the first by default; or the probabilities for those labels. Of two
        classes, the second one's probabilities are enough.
    dataset : str, optional
        The default is all of the study's.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    positive : label, optional
        The class to show. The default is the study's positive class, or the second of two classes,
        or else all.
    labels : array-like, optional
        The class of each column of an array. The default is the sorted labels.
    """
    return draw_roc(ax, _curves(results, model, dataset, positive, labels))


def _curves(
    results: Any, model: Any, dataset: str | None, positive: Any, labels: Any
) -> list[Curve]:
    if not isinstance(results, Results):
        if model is None or isinstance(model, str):
            raise DataError("Give a study's Results, or the true labels and their probabilities.")
        named = model if isinstance(model, Mapping) else {"": model}
        return [
            Curve(
                literal(str(name)), look_at(at), [_part(_of_arrays(results, one, labels), positive)]
            )
            for at, (name, one) in enumerate(named.items())
        ]
    scores, found = results.table, []
    if scores.task == "numbers" or not scores.is_of_predictions("auc"):
        raise StudyError("This plot needs class probabilities, which this study does not have.")
    sets = scores.independent if dataset is None else [scores.dataset(dataset)]
    for name in map(scores.model, [model] if model is None or isinstance(model, str) else model):
        pooled = (scores.pooled((one, name)) for one in sets if (one, name) in scores.finished)
        parts = [_part(one.forecasts, positive) for one in pooled]
        found.append(Curve(label_of(results, name), look_of(results, name), parts))
    return found


def _of_arrays(y: Any, probabilities: Any, labels: Any) -> Forecasts:
    if np.ndim(probabilities) == 1:
        second = np.asarray(probabilities, dtype=np.float64)
        probabilities = np.column_stack([1 - second, second])
    return forecasts_of(y, probabilities, labels=labels)


def _part(forecasts: Any, positive: Any) -> Part:
    """Of two classes only one is shown, as both would mirror each other and hide a bias."""
    classes = forecasts.classes
    if positive is None and forecasts.positive is not None:
        return forecasts.classified, [forecasts.positive]
    if positive is None:
        return forecasts.classified, [1] if len(classes) == 2 else list(range(len(classes)))
    if value_name(positive) not in classes:
        raise DataError(f"positive must be one of {listing(classes, 10)}; got {positive!r}.")
    return forecasts.classified, [classes.index(value_name(positive))]
