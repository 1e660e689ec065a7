"""Lays out an evaluation's figures as tables."""

import math
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from wekapet.errors import counted, visible
from wekapet.evaluation import two_classes
from wekapet.evaluation.figures import EvaluationFigures
from wekapet.metrics.catalog import declared_metrics
from wekapet.metrics.forecasts import Forecasts
from wekapet.metrics.likelihood import zeros
from wekapet.option_names import for_caller, option
from wekapet.report.document import Cell, Table, cells, number

# The lines of Weka's own summary, in its order and its words.
_WEKAS_SUMMARY = {
    "correct": "Correctly classified",
    "incorrect": "Incorrectly classified",
    "accuracy": "Accuracy",
    "kappa": "Kappa statistic",
    "correlation": "Correlation coefficient",
    "total_cost": "Total cost",
    "average_cost": "Average cost",
    "mae": "Mean absolute error",
    "rmse": "Root mean squared error",
    "rae": "Relative absolute error",
    "rrse": "Root relative squared error",
    "unclassified": "Unclassified",
    "total": "Total number of rows",
}
_BINARY_BRIER = {"binary_brier": "Brier score of the positive class alone"}
_CALIBRATION_LINE = {
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
}
_WEKAS_PERCENTAGES = ("accuracy", "rae", "rrse")
_MOST_CLASSES_IN_MATRIX = 40
_MOST_CONFUSIONS = 20
_COUNTS = ("correct", "incorrect", "unclassified", "total")
_PER_CLASS = {
    "tp_rate": "TP rate",
    "fp_rate": "FP rate",
    "precision": "Precision",
    "recall": "Recall",
    "f_measure": "F-measure",
    "mcc": "MCC",
    "roc_area": "ROC area",
    "pr_auc": "PRC area",
}


def heading(figures: EvaluationFigures) -> list[str]:
    return [visible(line) for line in (figures.model, figures.method, *figures.remarks)]


def tables(figures: EvaluationFigures) -> list[Table]:
    return [*summary_tables(figures), *class_tables(figures)]


def summary_tables(figures: EvaluationFigures) -> Iterator[Table]:
    own = declared_metrics(figures.task)
    users = {name for name, metric in figures.shown.items() if metric is not own.get(name)}
    wekas = {name: label for name, label in _WEKAS_SUMMARY.items() if name not in users}
    notes = list(_summary_notes(figures))
    yield _figures_table(figures, "Weka's summary", wekas, notes, _WEKAS_PERCENTAGES)
    further = {name: one.title for name, one in figures.shown.items() if name not in wekas}
    if figures.of_classes is not None:
        notes = list(_probability_notes(figures, figures.of_classes))
        labels: dict[str, str] = {}
        for name, title in further.items():
            labels |= {name: title} | (_BINARY_BRIER if name == "brier" else {})
        yield _figures_table(figures, "Probabilities", labels | _CALIBRATION_LINE, notes)
    elif further:
        yield _figures_table(figures, "Further metrics", further, [])


def class_tables(figures: EvaluationFigures) -> Iterator[Table]:
    if (forecasts := figures.of_classes) is None:
        return
    yield _per_class(figures.per_class, forecasts)
    is_small = forecasts.n_classes <= _MOST_CLASSES_IN_MATRIX
    yield _confusion_matrix(forecasts) if is_small else _commonest_confusions(forecasts)
    if (thresholds := figures.thresholds()) is not None and figures.positive is not None:
        yield _thresholds(thresholds, forecasts.classes[figures.positive])
    if (decided := figures.at_least_cost()) is not None:
        yield _ways_to_decide(figures)
        if is_small:
            yield _confusion_matrix(decided, " at least expected cost")


def _ways_to_decide(figures: EvaluationFigures) -> Table:
    values = figures.values
    implied = f"{values['implied_threshold']:.4g}" if "implied_threshold" in values else ""
    rows = [
        cells("As the model predicts (average cost)", "", number(values["average_cost"], 4)),
        cells("By least expected cost (expected cost)", implied, number(values["cost"], 4)),
    ]
    notes = [
        "These are what the test rows would truly have cost. Average cost is for the classes that "
        "the model predicts: the likeliest, unless it has a rule of its own. Expected cost is for "
        "the classes that its probabilities and these costs make cheapest. For a model that "
        f"decides so, use {for_caller(python='wekapet.Decided', command_line='fit --costs')}."
    ]
    if figures.cost_curve is not None:
        best, cost = repr(values["optimistic_threshold"]), number(values["optimistic_cost"], 4)
        rows.append(cells("The best threshold on these rows (optimistic)", best, cost))
        notes.append(
            "The best threshold was picked on the rows that score it, so its cost is optimistic. "
            "Take the one that the costs imply, unless the probabilities are badly calibrated."
        )
    return Table("Deciding by cost", ["Rule", "Threshold", "Cost per row"], rows, notes)


def _figures_table(
    figures: EvaluationFigures,
    title: str,
    names: dict[str, str],
    notes: list[str],
    percentages: Collection[str] = (),
) -> Table:
    def shown(name: str, value: float) -> str:
        if name in percentages and math.isfinite(value):
            return f"{100 * value:.2f}%"
        if name in _COUNTS:
            return _count(value)
        # A numeric target may be on any scale.
        is_tiny = figures.of_classes is None and 0 < abs(value) < 1e-3
        return f"{value:.4g}" if is_tiny else number(value, 4)

    def interval(name: str) -> list[str]:
        low, high = figures.intervals.get(name, (math.nan, math.nan))
        text = "" if math.isnan(low) else f"{shown(name, low)} to {shown(name, high)}"
        return [text] if figures.draws else []

    rows = [
        cells(label, shown(name, figures.values[name]), *interval(name))
        for name, label in names.items()
        if name in figures.values and (name != "unclassified" or figures.values[name])
    ]
    return Table(
        title, ["Figure", "Value", *(["95% interval"] if figures.draws else [])], rows, notes
    )


def _summary_notes(figures: EvaluationFigures) -> Iterator[str]:
    if figures.tested.rows_without_class:
        yield f"Left out {counted(figures.tested.rows_without_class, 'row')} without a class."
    if math.isnan(figures.values["rae"]):
        yield f"Relative errors need the training labels. Open Weka's file with {option('train')}."
    if figures.draws:
        yield (
            f"Intervals are percentiles of {figures.draws:,} bootstrap samples of the test rows "
            f"(seed {figures.seed}). They leave out how training would vary."
        )
    if not figures.has_every_interval:
        yield (
            "With so many probabilities, only sums and means over the rows get an interval. For "
            f"the others, ask for samples with {option('bootstrap', figures.draws)}."
        )


def _probability_notes(figures: EvaluationFigures, forecasts: Forecasts) -> Iterator[str]:
    if count := int(zeros(forecasts)):
        effect = (
            f"so CLL is −∞. A least probability can be set with {option('floor')}"
            if forecasts.floor is None
            else f"which counts as {forecasts.floor:g}"
        )
        yield f"The true class has probability zero in {counted(count, 'row')}, {effect}."
    elif forecasts.floor is not None:
        yield f"Probabilities under {forecasts.floor:g} count as that."
    if figures.positive is not None:
        certain = int(two_classes.is_certain(forecasts, figures.positive).sum())
        yield (
            f"The positive class is {forecasts.classes[figures.positive]!r}. A calibration slope "
            "under 1 means that its probabilities are too extreme; an intercept above 0, that they "
            "are too low."
            + (f" Both leave out {counted(certain, 'row')} given 0 or 1." if certain else "")
        )


def _per_class(every_column: pd.DataFrame, forecasts: Forecasts) -> Table:
    table = every_column[list(_PER_CLASS)]
    average = [forecasts.over_classes(table[name].to_numpy()) for name in table]
    named = [*zip(forecasts.classes, table.to_numpy(), strict=True), ("Weighted average", average)]
    rows = [cells(name, *(number(value, 3) for value in values)) for name, values in named]
    notes = []
    if np.isnan(table.to_numpy()).any():
        notes.append("n/a: the class has no rows, or is never predicted.")
    return Table("Detailed accuracy by class", ["Class", *_PER_CLASS.values()], rows, notes)


def _confusion_matrix(forecasts: Forecasts, rule: str = "") -> Table:
    rows = [
        [Cell(name), *(Cell(_count(cell), strong=at == own) for at, cell in enumerate(row))]
        for own, (name, row) in enumerate(zip(forecasts.classes, forecasts.confusion, strict=True))
    ]
    notes = ["Rows are the actual classes, and columns the predicted ones."]
    return Table(f"Confusion matrix{rule}", ["Actual", *forecasts.classes], rows, notes)


def _commonest_confusions(forecasts: Forecasts) -> Table:
    errors, names = forecasts.confusion * (1 - np.eye(forecasts.n_classes)), forecasts.classes
    commonest = np.argsort(-errors, axis=None, kind="stable")[:_MOST_CONFUSIONS]
    rows = [
        cells(names[actual], names[predicted], _count(errors[actual, predicted]))
        for actual, predicted in zip(*np.unravel_index(commonest, errors.shape), strict=True)
        if errors[actual, predicted]
    ]
    whole = for_caller(python="the attribute confusion", command_line="--json")
    note = f"The matrix of {len(names):,} classes is too large to read; {whole} has all of it."
    return Table("The commonest confusions", ["Actual", "Predicted", "Rows"], rows, [note])


def _thresholds(table: pd.DataFrame, positive: str) -> Table:
    header = ["Threshold", "Sensitivity", "Specificity", "Precision", "Net benefit", "Calling all"]
    header += ["Cost per row"] * ("cost" in table)
    rows = [cells(f"{at:g}", *(number(value, 3) for value in row)) for at, row in table.iterrows()]
    note = (
        "Net benefit is true positives per row, less false positives at the threshold's odds. A "
        "model helps where it beats both calling all rows positive, and calling none (0). "
        f"Another class can be chosen with {option('positive')}."
    )
    return Table(f"Thresholds on the probability of {positive!r}", header, rows, [note])


def _count(weight: float) -> str:
    return f"{weight:,.2f}".rstrip("0").rstrip(".")
