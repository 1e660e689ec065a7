"""Figures of one model's stored predictions, pooled over the folds of each data set."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.forecasts import Forecasts
from wekapet.plots.style import axis, label_of
from wekapet.study.results import Results, table_of_scores
from wekapet.trees.drawing import COLOURS

_RATES = np.linspace(0, 1, 101) ** 2
_THIN = {"color": "#b5b5b5", "lw": 0.6}
_BOLD = {"color": COLOURS[0], "lw": 1.8, "zorder": 3, "clip_on": False}


def reliability_diagram(
    results: Results, model: str | None = None, *, dataset: str | None = None, ax: Any = None
) -> Any:
    """How often a class occurs against the probability given to it, in ten bins.

    A thin line is a data set. The bold line pools them, with equal weight on each.

    Parameters
    ----------
    results : Results
        The study.
    model : str, optional
        The default is the first.
    dataset : str, optional
        The default is all of them.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    ax = _square(ax, results, model, "Predicted probability", "Observed frequency")
    sums = [np.sum(one.binned, axis=1) / one.total for one in _pooled(results, model, dataset)]
    lines = [(one, _THIN) for one in sums if len(sums) > 1]
    lines += [(np.sum(sums, axis=0), {**_BOLD, "marker": "o", "ms": 3.5})] if sums else []
    for (weight, forecast, outcome), look in lines:
        used = weight > 0
        ax.plot(forecast[used] / weight[used], outcome[used] / weight[used], **look)
    return ax


def roc_curves(
    results: Results, model: str | None = None, *, dataset: str | None = None, ax: Any = None
) -> Any:
    """Each class against the rest, averaged over the classes.

    A thin line is a data set. The bold line is their mean.

    Parameters
    ----------
    results : Results
        The study.
    model : str, optional
        The default is the first.
    dataset : str, optional
        The default is all of them.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    ax = _square(ax, results, model, "False positive rate", "True positive rate")
    curves = [curve for one in _pooled(results, model, dataset) if (curve := _roc(one)) is not None]
    lines = [(curve, _THIN) for curve in curves if len(curves) > 1]
    lines += [(np.mean(curves, axis=0), _BOLD)] if curves else []
    for curve, look in lines:
        ax.plot([0, *_RATES], [0, *curve], **look)
    return ax


def _square(ax: Any, results: Results, model: str | None, x: str, y: str) -> Any:
    ax = axis(ax, (4.2, 4.2))
    ax.plot([0, 1], [0, 1], color="black", lw=0.7, ls="--")
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlabel=x, ylabel=y)
    ax.set_title(label_of(results, table_of_scores(results).model(model)), fontsize=10)
    return ax


def _pooled(results: Results, model: str | None, dataset: str | None) -> Iterator[Forecasts]:
    scores = table_of_scores(results)
    for name in scores.datasets if dataset is None else [scores.dataset(dataset)]:
        if (pooled := scores.pooled((name, scores.model(model)))) is not None:
            yield pooled.classified


def _roc(pooled: Forecasts) -> Floats | None:
    curves = []
    present = np.unique(pooled.actual[pooled.weights > 0])
    for label in present if len(present) > 1 else ():
        _, level = np.unique(-pooled.probabilities[:, label], return_inverse=True)
        positive = pooled.actual == label
        hits = np.append(0, np.bincount(level, pooled.weights * positive).cumsum())
        alarms = np.append(0, np.bincount(level, pooled.weights * ~positive).cumsum())
        curves.append(np.interp(_RATES, alarms / alarms[-1], hits / hits[-1]))
    return np.mean(curves, axis=0) if curves else None
