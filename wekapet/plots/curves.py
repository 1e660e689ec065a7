"""Figures of predictions: a study's, pooled over the folds of each data set, or plain arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.data.frames import value_name
from wekapet.errors import DataError, StudyError, listing
from wekapet.metrics.arrays import forecasts_of
from wekapet.metrics.forecasts import Forecasts
from wekapet.plots.style import axis, label_of, legend, literal, look_at, look_of
from wekapet.study.analysing.results import Results, table_of_scores

_RATES = np.linspace(0, 1, 101) ** 2
_THIN = {"color": "#b5b5b5", "lw": 0.6}
_BOLD = {"lw": 1.8, "ms": 3.5, "zorder": 3, "clip_on": False}


@dataclass(frozen=True)
class _Model:
    label: str
    look: dict[str, Any]
    datasets: list[Forecasts]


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

    A model's line pools the data sets, with equal weight on each. If there is one model, each data
    set has a thin line too.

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
        The class to show. The default is the second of two classes, and all of more.
    labels : array-like, optional
        The class of each column of an array. The default is the sorted labels.

    Examples
    --------
    >>> len(reliability_diagram([0, 1, 1], {"a": [0.2, 0.7, 0.9], "b": [0.4, 0.5, 0.6]}).lines)
    3
    """
    models = _models(results, model, dataset, labels)
    ax = _square(ax, f"Predicted probability{_of(models, positive)}", "Observed frequency")

    def sums(pooled: Forecasts) -> Floats:
        shown: Floats = np.array(pooled.binned)[:, _shown(pooled, positive)].sum(axis=1)
        return shown / float(pooled.total)

    def points(summed: Floats) -> tuple[Floats, Floats]:
        weight, forecast, outcome = summed[:, summed[0] > 0]
        return forecast / weight, outcome / weight

    return _draw(ax, models, sums, points, {}, "upper left")


def roc_curves(
    results: Any,
    model: Any = None,
    *,
    dataset: str | None = None,
    ax: Any = None,
    positive: Any = None,
    labels: Any = None,
) -> Any:
    """A class against the rest, or the mean of such curves.

    A model's line is the mean over the data sets. If there is one model, each data set has a thin
    line too.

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
        The class to show. The default is the second of two classes, and all of more.
    labels : array-like, optional
        The class of each column of an array. The default is the sorted labels.
    """
    models = _models(results, model, dataset, labels)
    ax = _square(ax, f"False positive rate{_of(models, positive)}", "True positive rate")
    marks = {"marker": ""} if len(models) == 1 else {"markevery": 0.2}
    return _draw(
        ax,
        models,
        lambda pooled: _roc(pooled, _shown(pooled, positive)),
        lambda curve: (np.append(0, _RATES), np.append(0, curve)),
        marks,
        "lower right",
    )


def _draw(
    ax: Any,
    models: Sequence[_Model],
    summary: Callable[[Forecasts], Floats | None],
    points: Callable[[Floats], tuple[Floats, Floats]],
    marks: dict[str, Any],
    corner: str,
) -> Any:
    handles, names = [], []
    for model in models:
        parts = [one for pooled in model.datasets if (one := summary(pooled)) is not None]
        for part in parts if len(models) == 1 < len(parts) else ():
            ax.plot(*points(part), **_THIN)
        if parts:
            handles += ax.plot(*points(np.mean(parts, axis=0)), **(_BOLD | model.look | marks))
            names.append(model.label)
    if len(models) == 1:
        ax.set_title(models[0].label, fontsize=10)
    else:
        legend(ax, handles, names, loc=corner)
    return ax


def _square(ax: Any, x: str, y: str) -> Any:
    ax = axis(ax, (4.2, 4.2))
    ax.plot([0, 1], [0, 1], color="black", lw=0.7, ls="--")
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlabel=x, ylabel=y)
    return ax


def _models(results: Any, model: Any, dataset: str | None, labels: Any) -> list[_Model]:
    if not isinstance(results, Results):
        if model is None or isinstance(model, str):
            raise DataError("Give a study's Results, or the true labels and their probabilities.")
        named = model if isinstance(model, Mapping) else {"": model}
        return [
            _Model(literal(str(name)), look_at(at), [_of_arrays(results, one, labels)])
            for at, (name, one) in enumerate(named.items())
        ]
    scores, found = table_of_scores(results), []
    if scores.task == "numbers" or not scores.is_of_predictions("auc"):
        raise StudyError("This plot needs class probabilities, which this study does not have.")
    sets = scores.independent if dataset is None else [scores.dataset(dataset)]
    for name in map(scores.model, [model] if model is None or isinstance(model, str) else model):
        pooled = (scores.pooled((one, name)) for one in sets)
        classified = [one.classified for one in pooled if isinstance(one, Forecasts)]
        found.append(_Model(label_of(results, name), look_of(results, name), classified))
    return found


def _of_arrays(y: Any, probabilities: Any, labels: Any) -> Forecasts:
    if np.ndim(probabilities) == 1:
        second = np.asarray(probabilities, dtype=np.float64)
        probabilities = np.column_stack([1 - second, second])
    return forecasts_of(y, probabilities, labels=labels).classified


def _shown(pooled: Forecasts, positive: Any) -> list[int]:
    """Both of two classes would mirror each other, which hides a bias to one side."""
    if positive is None:
        return [1] if pooled.n_classes == 2 else list(range(pooled.n_classes))
    if value_name(positive) not in pooled.classes:
        raise DataError(f"positive must be one of {listing(pooled.classes, 10)}; got {positive!r}.")
    return [pooled.classes.index(value_name(positive))]


def _of(models: Sequence[_Model], positive: Any) -> str:
    every = (pooled for model in models for pooled in model.datasets)
    names = {pooled.classes[at] for pooled in every for at in _shown(pooled, positive)}
    return f" ({literal(names.pop())})" if len(names) == 1 else ""


def _roc(pooled: Forecasts, shown: list[int]) -> Floats | None:
    curves = []
    present = np.unique(pooled.actual[pooled.weights > 0])
    for label in np.intersect1d(present, shown) if len(present) > 1 else ():
        _, level = np.unique(-pooled.probabilities[:, label], return_inverse=True)
        positive = pooled.actual == label
        hits = np.append(0, np.bincount(level, pooled.weights * positive).cumsum())
        alarms = np.append(0, np.bincount(level, pooled.weights * ~positive).cumsum())
        curves.append(np.interp(_RATES, alarms / alarms[-1], hits / hits[-1]))
    return np.mean(curves, axis=0) if curves else None
