"""An evaluation as one HTML page, with its plots."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from wekapet.evaluation import layout
from wekapet.evaluation.figures import EvaluationFigures
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.plots.curve_drawing import Curve, draw_precision_recall, draw_reliability, draw_roc
from wekapet.plots.style import GUIDE, axis, legend_below, literal, look_at
from wekapet.report.as_html import as_html
from wekapet.report.document import Block, Code, Heading, Paragraph, Picture, number
from wekapet.trees.drawing.pictures import COLOURS

_MOST_POINTS = 2000
_PLOTS = {
    "roc": (draw_roc, "ROC. Chance is the dashed line."),
    "precision-recall": (draw_precision_recall, "Precision and recall. Chance is a dashed line."),
    "reliability": (
        draw_reliability,
        "Reliability, in ten bins. Calibrated probabilities follow the dashed line, and a dot's "
        "area shows its bin's rows. Lines join the bins of five rows or more.",
    ),
}


def page(figures: EvaluationFigures) -> str:
    forecasts = figures.forecasts
    blocks: list[Block] = [
        Paragraph(_headline(figures), strong=True),
        Paragraph(f"{figures.method}."),
        Code(figures.model),
        *(Paragraph(f"Warning. {remark}") for remark in figures.remarks),
        Heading("Summary"),
        *layout.summary_tables(figures),
    ]
    if isinstance(forecasts, Forecasts):
        blocks += [Heading("Classes"), *layout.class_tables(figures)]
        blocks += [Heading("Plots"), *_class_pictures(forecasts, figures.positive)]
        blocks += _cost_picture(figures)
    else:
        blocks += [Heading("Plot"), _scatter(forecasts.classified)]
    return as_html("A model evaluated", blocks)


def _headline(figures: EvaluationFigures) -> str:
    values = figures.values
    if figures.of_classes is None:
        return f"Correlation {number(values['correlation'], 3)}, RMSE {values['rmse']:.4g}."
    return (
        f"Accuracy {values['accuracy']:.1%}, AUC {number(values['auc'], 3)}, "
        f"log loss {number(values['log_loss'], 3)}."
    )


def _class_pictures(forecasts: Forecasts, positive: int | None) -> Iterator[Picture]:
    weights = np.bincount(forecasts.actual, forecasts.weights, forecasts.n_classes)
    present = [int(at) for at in np.argsort(-weights, kind="stable") if weights[at] > 0]
    shown = sorted(present[: len(COLOURS)]) if positive is None else [positive]
    which = "Each class against the rest." if positive is None else ""
    if positive is None and len(present) > len(shown):
        which = f"The {len(shown)} largest of {len(present)} classes, each against the rest."
    curves = [
        Curve(literal(forecasts.classes[at])[:30], look_at(place), [(forecasts.classified, [at])])
        for place, at in enumerate(shown)
    ]
    # With one class among the rows, only reliability has a meaning.
    can_rank = len(present) > 1 and set(shown) <= set(present)
    for name, (draw, caption) in _PLOTS.items():
        if can_rank or draw is draw_reliability:
            figure = Figure(figsize=(3.5, 3.5), layout="constrained")
            draw(figure.subplots(), curves)
            legend_below(figure)
            yield Picture(name, f"{caption} {which}".strip(), figure)


def _cost_picture(figures: EvaluationFigures) -> Iterator[Picture]:
    if (curve := figures.cost_curve) is None or figures.positive is None:
        return
    figure, values = Figure(figsize=(3.5, 3.5), layout="constrained"), figures.values
    ax, best = axis(figure.subplots()), values["optimistic_threshold"]
    drawn = np.union1d(curve.thresholds[:: 1 + len(curve.thresholds) // _MOST_POINTS], [best, 1])
    ax.plot(drawn, curve.at(drawn), drawstyle="steps-pre", color=COLOURS[0], lw=1.8)
    ax.plot(best, values["optimistic_cost"], "o", color=COLOURS[1], clip_on=False, zorder=3)
    name = literal(figures.tested.pooled.dataset.classes[figures.positive])[:30]
    ax.set(xlim=(0, 1), xlabel=f"Threshold ({name})", ylabel="Cost per row")
    ax.set_ylim(bottom=min(0, ax.get_ylim()[0]))
    caption = (
        f"Cost at each threshold. The dot is the best on these rows, {best!r}, and so optimistic."
    )
    if (implied := values.get("implied_threshold")) is not None:
        ax.axvline(implied, **GUIDE)
        caption += f" The costs imply the dashed line, {implied:.4g}."
    yield Picture("cost", caption, figure)


def _scatter(forecasts: NumericForecasts) -> Picture:
    figure = Figure(figsize=(3.5, 3.5), layout="constrained")
    ax = axis(figure.subplots())
    ax.set(xlabel="Actual", ylabel="Predicted")
    step = -(-len(forecasts.actual) // _MOST_POINTS) or 1
    ax.scatter(
        forecasts.actual[::step], forecasts.predicted[::step], s=9, alpha=0.6, color=COLOURS[0]
    )
    ax.axline((forecasts.mean(forecasts.actual),) * 2, slope=1, **GUIDE)
    some = "" if step == 1 else f" One row in {step} is drawn."
    return Picture("predicted", f"Predicted against actual values.{some}", figure)
