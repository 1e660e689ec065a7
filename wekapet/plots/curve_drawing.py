"""Draws ROC, precision-recall and reliability curves, for studies and evaluations alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.metrics.forecasts import Forecasts
from wekapet.plots.style import GUIDE, axis, legend, literal

# Curves are averaged at these false positive rates, which lie closer where ROC curves bend.
_RATES = np.linspace(0, 1, 101) ** 2
_THIN = {"color": "#b5b5b5", "lw": 0.6}
_BOLD = {"lw": 1.8, "ms": 3.5, "zorder": 3, "clip_on": False}
_LEAST_ROWS_JOINED = 5
MOST_THIN_LINES = 40

Points = tuple[Floats, Floats]
# One data set's pooled predictions, and the classes to show, each against the rest.
Part = tuple[Forecasts, list[int]]


@dataclass(frozen=True)
class Curve:
    """One line of a plot: the mean over its parts. A curve that is alone shows its parts too."""

    label: str
    look: dict[str, Any]
    parts: list[Part]


def draw_reliability(ax: Any, curves: Sequence[Curve]) -> Any:
    def points(parts: Sequence[Part]) -> Points:
        weight, forecast, outcome = np.mean([_bins(*part) for part in parts], axis=0)
        # A line through nearly empty bins would show only noise, unless no bin has more.
        rows = (weight * sum(len(forecasts.actual) for forecasts, _ in parts)).round(6)
        joined = rows >= _LEAST_ROWS_JOINED if rows.max() >= _LEAST_ROWS_JOINED else rows > 0
        return forecast[joined] / weight[joined], outcome[joined] / weight[joined]

    ax = _square(ax, curves, "Predicted probability", "Observed frequency")
    for curve in (one for one in curves if len(one.parts) == 1):
        sums = _bins(*curve.parts[0])
        weight, forecast, outcome = sums[:, sums[0] > 0]
        dots = {"s": 4 + 150 * weight / weight.sum(), "clip_on": False, "linewidths": 0}
        ax.scatter(forecast / weight, outcome / weight, color=curve.look["color"], **dots)
    return _draw(ax, curves, points, {}, "upper left")


def draw_roc(ax: Any, curves: Sequence[Curve]) -> Any:
    def points(parts: Sequence[Part]) -> Points | None:
        by_part = [found for part in parts if (found := _hits_and_alarms(*part))]
        rates = [[(no / no[-1], yes / yes[-1]) for yes, no in found] for found in by_part]
        if len(rates) == 1 == len(rates[0]):
            return rates[0][0]
        means = [np.mean([np.interp(_RATES, *one) for one in part], axis=0) for part in rates]
        return (np.append(0, _RATES), np.append(0, np.mean(means, axis=0))) if means else None

    ax = _square(ax, curves, "False positive rate", "True positive rate")
    marks = {"marker": ""} if len(curves) == 1 else {"markevery": 0.2}
    return _draw(ax, curves, points, marks, "lower right")


def draw_precision_recall(ax: Any, curves: Sequence[Curve]) -> Any:
    """Each curve must be of one class on one data set, as these are not averaged."""

    def points(parts: Sequence[Part]) -> Points:
        ((hits, alarms),) = _hits_and_alarms(*parts[0])
        precision = hits[1:] / (hits + alarms)[1:]
        return hits / hits[-1], np.append(precision[0], precision)

    ax = _square(ax, curves, "Recall", "Precision", diagonal=False)
    for curve in curves:
        ax.axhline(points(curve.parts)[1][-1], **{**GUIDE, "color": curve.look["color"]})
    return _draw(ax, curves, points, {"marker": "", "drawstyle": "steps-pre"}, "lower left")


def _bins(forecasts: Forecasts, classes: list[int]) -> Floats:
    """For each bin: its share of the rows, and the sums of forecasts and outcomes per row."""
    return np.asarray(np.array(forecasts.binned)[:, classes].sum(axis=1) / float(forecasts.total))


def _hits_and_alarms(forecasts: Forecasts, classes: list[int]) -> list[Points]:
    """Weigh each present class's true and false positives as its threshold falls."""
    rows, found = forecasts.take(forecasts.weights > 0), []
    present = np.unique(rows.actual)
    for label in np.intersect1d(present, classes) if len(present) > 1 else ():
        _, level = np.unique(-rows.probabilities[:, label], return_inverse=True)
        hits, alarms = (
            np.append(0, np.bincount(level, rows.weights * side).cumsum())
            for side in (rows.actual == label, rows.actual != label)
        )
        found.append((hits, alarms))
    return found


def _square(ax: Any, curves: Sequence[Curve], x: str, y: str, diagonal: bool = True) -> Any:
    ax = axis(ax, (4.2, 4.2))
    if diagonal:
        ax.plot([0, 1], [0, 1], **GUIDE)
    names = {rows.classes[at] for one in curves for rows, shown in one.parts for at in shown}
    x += f" ({literal(names.pop())[:30]})" if len(names) == 1 else ""
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlabel=x, ylabel=y)
    return ax


def _draw(
    ax: Any,
    curves: Sequence[Curve],
    points: Callable[[Sequence[Part]], Points | None],
    marks: dict[str, Any],
    corner: str,
) -> Any:
    handles, names = [], []
    for curve in (one for one in curves if one.parts):
        for part in curve.parts if len(curves) == 1 < len(curve.parts) <= MOST_THIN_LINES else ():
            if (own := points([part])) is not None:
                ax.plot(*own, **_THIN)
        if (mean := points(curve.parts)) is not None:
            handles += ax.plot(*mean, **(_BOLD | curve.look | marks))
            names.append(curve.label)
    if len(curves) == 1:
        ax.set_title(curves[0].label, fontsize="medium")
    else:
        legend(ax, handles, names, loc=corner)
    return ax
