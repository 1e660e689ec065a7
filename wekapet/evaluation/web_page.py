"""An evaluation as one HTML page, with its plots."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from wekapet.evaluation import layout
from wekapet.evaluation.findings import Findings
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.plots.style import axis, literal
from wekapet.report.as_html import as_html
from wekapet.report.document import Block, Code, Heading, Paragraph, Picture, number
from wekapet.trees.drawing.pictures import COLOURS

_GUIDE = {"color": "black", "lw": 0.7, "ls": "--"}
_MOST_POINTS = 2000
_LEAST_JOINED = 5


def page(findings: Findings) -> str:
    forecasts = findings.pooled.forecasts
    blocks: list[Block] = [
        Paragraph(_headline(findings), strong=True),
        Paragraph(f"{findings.method}."),
        Code(findings.model),
        *(Paragraph(f"Warning. {caution}") for caution in findings.cautions()),
        Heading("Summary"),
        *layout.summary_tables(findings),
    ]
    if isinstance(forecasts, Forecasts):
        blocks += [Heading("Classes"), *layout.class_tables(findings)]
        blocks += [Heading("Plots"), *_class_pictures(forecasts, findings.positive)]
    else:
        blocks += [Heading("Plot"), _scatter(forecasts.classified)]
    return as_html("A model evaluated", blocks)


def _headline(findings: Findings) -> str:
    figures = findings.figures
    if findings.of_classes is None:
        return f"Correlation {number(figures['correlation'], 3)}, RMSE {figures['rmse']:.4g}."
    return (
        f"Accuracy {figures['accuracy']:.1%}, AUC {number(figures['auc'], 3)}, "
        f"log loss {number(figures['log_loss'], 3)}."
    )


def _square(x: str, y: str) -> tuple[Figure, Any]:
    figure = Figure(figsize=(3.5, 3.5), layout="constrained")
    ax = axis(figure.subplots())
    ax.set(xlabel=x, ylabel=y)
    return figure, ax


def _class_pictures(forecasts: Forecasts, positive: int | None) -> Iterator[Picture]:
    weights = np.bincount(forecasts.actual, forecasts.weights, forecasts.n_classes)
    present = [int(at) for at in np.argsort(-weights, kind="stable") if weights[at] > 0]
    shown = sorted(present[: len(COLOURS)]) if positive is None else [positive]
    which = "Each class against the rest." if positive is None else ""
    if positive is None and len(present) > len(shown):
        which = f"The {len(shown)} largest of {len(present)} classes, each against the rest."
    for name, (draw, x, y, caption) in _PLOTS.items():
        # With one class among the rows, only reliability has a meaning.
        if draw is _reliability or (len(present) > 1 and set(shown) <= set(present)):
            figure, ax = _square(x, y)
            lines = [draw(ax, forecasts, at, c) for at, c in zip(shown, COLOURS, strict=False)]
            if draw is not _precision_recall:
                ax.plot([0, 1], [0, 1], **_GUIDE)
            ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
            _key(figure, lines, [literal(forecasts.classes[at])[:30] for at in shown])
            yield Picture(name, f"{caption} {which}".strip(), figure)


def _key(figure: Figure, lines: list[Any], labels: list[str]) -> None:
    columns = 2 if max(map(len, labels)) > 10 else 4
    figure.set_figheight(figure.get_figheight() + 0.22 * -(-len(labels) // columns))
    box = figure.legend(
        lines,
        ["label"] * len(labels),
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
    )
    # Set afterwards, because Matplotlib drops a label that starts with an underscore.
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)


def _against_rest(forecasts: Forecasts, label: int) -> dict[str, Any]:
    return {
        "y_true": forecasts.actual == label,
        "y_score": forecasts.probabilities[:, label],
        "sample_weight": forecasts.weights,
    }


def _roc(ax: Any, forecasts: Forecasts, label: int, colour: str) -> Any:
    alarms, hits, _ = roc_curve(**_against_rest(forecasts, label))
    return ax.plot(alarms, hits, color=colour, lw=1.6)[0]


def _precision_recall(ax: Any, forecasts: Forecasts, label: int, colour: str) -> Any:
    precision, recall, _ = precision_recall_curve(**_against_rest(forecasts, label))
    # scikit-learn ends the curve at a precision of one, which no threshold gives.
    precision[-1] = precision[-2]
    ax.axhline(forecasts.mean(forecasts.actual == label), **{**_GUIDE, "color": colour})
    return ax.step(recall, precision, where="post", color=colour, lw=1.6)[0]


def _reliability(ax: Any, forecasts: Forecasts, label: int, colour: str) -> Any:
    weight, forecast, outcome = (sums[label] for sums in forecasts.classified.binned)
    used = weight > 0
    points = forecast[used] / weight[used], outcome[used] / weight[used]
    ax.scatter(*points, s=4 + 200 * weight[used] / forecasts.total, color=colour, clip_on=False)
    # A line through nearly empty bins would show only noise.
    joined = weight[used] >= _LEAST_JOINED * forecasts.weights.mean()
    return ax.plot(*(one[joined] for one in points), color=colour, lw=1.2)[0]


_PLOTS = {
    "roc": (_roc, "False positive rate", "True positive rate", "ROC. Chance is the dashed line."),
    "precision-recall": (
        _precision_recall,
        "Recall",
        "Precision",
        "Precision and recall. Chance is a dashed line.",
    ),
    "reliability": (
        _reliability,
        "Predicted probability",
        "Observed frequency",
        "Reliability, in ten bins. Calibrated probabilities follow the dashed line, and a dot's "
        "area shows its bin's rows. Lines join the bins of five rows or more.",
    ),
}


def _scatter(forecasts: NumericForecasts) -> Picture:
    figure, ax = _square("Actual", "Predicted")
    step = -(-len(forecasts.actual) // _MOST_POINTS) or 1
    ax.scatter(
        forecasts.actual[::step], forecasts.predicted[::step], s=9, alpha=0.6, color=COLOURS[0]
    )
    ax.axline((forecasts.mean(forecasts.actual),) * 2, slope=1, **_GUIDE)
    some = "" if step == 1 else f" One row in {step} is drawn."
    return Picture("predicted", f"Predicted against actual values.{some}", figure)
