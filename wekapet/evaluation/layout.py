"""An evaluation as the blocks of a report."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from wekapet.errors import counted
from wekapet.evaluation import summary, two_classes
from wekapet.evaluation.findings import Findings
from wekapet.metrics.forecasts import Forecasts
from wekapet.metrics.likelihood import zeros
from wekapet.report.document import Cell, Table, cells, number

_WEKAS = {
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
_OWN = {
    "cll": "CLL",
    "log_loss": "Log loss",
    "auc": "AUC (M-measure)",
    "brier": "Brier score",
    "cost": "Cost, deciding by least cost",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
}
_PERCENTAGES = ("accuracy", "rae", "rrse")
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


def summary_tables(findings: Findings) -> Iterator[Table]:
    yield _figures(findings, "Weka's summary", _WEKAS, list(_summary_notes(findings)))
    if findings.of_classes is not None:
        notes = list(_probability_notes(findings, findings.of_classes))
        yield _figures(findings, "Probabilities", _OWN, notes)


def class_tables(findings: Findings) -> Iterator[Table]:
    if (forecasts := findings.of_classes) is None:
        return
    yield _per_class(forecasts)
    rows = [
        [Cell(name), *(Cell(_count(cell), strong=at == own) for at, cell in enumerate(row))]
        for own, (name, row) in enumerate(zip(forecasts.classes, forecasts.confusion, strict=True))
    ]
    yield Table("Confusion matrix", ["Actual \\ predicted", *forecasts.classes], rows)
    if (thresholds := findings.thresholds()) is not None and findings.positive is not None:
        yield _thresholds(thresholds, forecasts.classes[findings.positive])


def _figures(findings: Findings, title: str, names: dict[str, str], notes: list[str]) -> Table:
    def shown(name: str, value: float) -> str:
        if name in _PERCENTAGES and math.isfinite(value):
            return f"{100 * value:.2f}%"
        if name in _COUNTS:
            return _count(value)
        # A numeric target may be on any scale.
        is_tiny = findings.of_classes is None and 0 < abs(value) < 1e-3
        return f"{value:.4g}" if is_tiny else number(value, 4)

    def interval(name: str) -> list[str]:
        low, high = findings.intervals.get(name, (math.nan, math.nan))
        text = "" if math.isnan(low) else f"{shown(name, low)} to {shown(name, high)}"
        return [text] if findings.draws else []

    rows = [
        cells(label, shown(name, findings.figures[name]), *interval(name))
        for name, label in names.items()
        if name in findings.figures and (name != "unclassified" or findings.figures[name])
    ]
    return Table(
        title, ["Figure", "Value", *(["95% interval"] if findings.draws else [])], rows, notes
    )


def _summary_notes(findings: Findings) -> Iterator[str]:
    if findings.pooled.without_class:
        yield f"Left out {counted(findings.pooled.without_class, 'row')} without a class."
    if math.isnan(findings.figures["rae"]):
        yield "Relative errors need the training labels. With Weka's file, give --train."
    if findings.draws:
        yield (
            f"Intervals are percentiles of {findings.draws:,} bootstrap samples of the test rows "
            f"(seed {findings.seed}). They leave out how training would vary."
        )


def _probability_notes(findings: Findings, forecasts: Forecasts) -> Iterator[str]:
    if count := int(zeros(forecasts)):
        effect = (
            "so CLL is −∞. --floor sets a least probability"
            if forecasts.floor is None
            else f"which counts as {forecasts.floor:g}"
        )
        yield f"The true class has probability zero in {counted(count, 'row')}, {effect}."
    elif forecasts.floor is not None:
        yield f"Probabilities under {forecasts.floor:g} count as that."
    if findings.positive is not None:
        certain = int(two_classes.is_certain(forecasts, findings.positive).sum())
        yield (
            f"Calibration is for {forecasts.classes[findings.positive]!r}. A slope under 1 means "
            "that the probabilities are too extreme; an intercept above 0, that they are too low."
            + (f" Both leave out {counted(certain, 'row')} given 0 or 1." if certain else "")
        )


def _per_class(forecasts: Forecasts) -> Table:
    table = summary.per_class(forecasts)[list(_PER_CLASS)]
    average = [forecasts.over_classes(table[name].to_numpy()) for name in table]
    named = [*zip(forecasts.classes, table.to_numpy(), strict=True), ("Weighted average", average)]
    rows = [cells(name, *(number(value, 3) for value in values)) for name, values in named]
    notes = []
    if np.isnan(table.to_numpy()).any():
        notes.append("n/a: the class has no rows, or is never predicted.")
    return Table("Detailed accuracy by class", ["Class", *_PER_CLASS.values()], rows, notes)


def _thresholds(table: pd.DataFrame, positive: str) -> Table:
    header = ["Threshold", "Sensitivity", "Specificity", "Precision", "Net benefit", "Calling all"]
    rows = [cells(f"{at:g}", *(number(value, 3) for value in row)) for at, row in table.iterrows()]
    note = (
        "Net benefit is true positives per row, less false positives at the threshold's odds. A "
        "model helps where it beats both calling all rows positive, and calling none (0). "
        "--positive chooses the class."
    )
    return Table(f"Thresholds on the probability of {positive!r}", header, rows, [note])


def _count(weight: float) -> str:
    return f"{weight:,.2f}".rstrip("0").rstrip(".")
