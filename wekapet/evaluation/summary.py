"""The figures of Weka's Evaluation, and wekapet's own metrics beside them."""

import math

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats
from wekapet.metrics.catalog import own_scores
from wekapet.metrics.confusion import OneAgainstRest
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.ranking import areas_by_class

_OWN = ("cll", "log_loss", "auc", "brier", "calibration_error")
_AVERAGES = ("precision", "recall", "f_measure", "mcc", "roc_area", "pr_auc")


def of_numbers(forecasts: NumericForecasts) -> dict[str, float]:
    return {name: score.compute(forecasts) for name, score in own_scores("numbers").items()}


def of_classes(forecasts: Forecasts, priors: Floats | None) -> dict[str, float]:
    def scores(*names: str) -> dict[str, float]:
        return {name: own_scores()[name].compute(forecasts) for name in names}

    confusion, rows = forecasts.confusion, forecasts.classified
    figures = {
        "correct": float(confusion.trace()),
        "incorrect": float((confusion - np.diag(confusion.diagonal())).sum()),
        **scores("accuracy", "kappa"),
        "mae": rows.mean(np.abs(rows.probabilities - rows.outcomes).mean(axis=1)),
        **scores("rmse"),
        "rae": math.nan,
        "rrse": math.nan,
    }
    if priors is not None:
        # Weka sums over the classified rows, and divides by the weight of all.
        errors = np.abs(priors - forecasts.outcomes) * ~forecasts.is_unclassified[:, None]
        figures["rae"] = figures["mae"] / (forecasts.mean(errors.mean(axis=1)) or math.nan)
        squared = forecasts.mean((errors**2).mean(axis=1))
        figures["rrse"] = figures["rmse"] / (math.sqrt(squared) or math.nan)
    figures |= scores(*_OWN, *_AVERAGES)
    if (costs := forecasts.costs) is not None:
        worst = costs.max(axis=1)[forecasts.actual]
        likeliest = costs[forecasts.actual, forecasts.predicted]
        average = forecasts.mean(np.where(forecasts.is_unclassified, worst, likeliest))
        figures |= {"total_cost": average * forecasts.total, "average_cost": average}
        figures |= scores("cost")
    return {name: float(figure) for name, figure in figures.items()}


def per_class(forecasts: Forecasts) -> pd.DataFrame:
    counts, (roc, prc) = OneAgainstRest.of(forecasts.confusion), areas_by_class(forecasts)
    columns = {
        "support": np.bincount(forecasts.actual, forecasts.weights, forecasts.n_classes),
        "tp_rate": counts.recall,
        "fp_rate": counts.false_positive_rate,
        "precision": counts.precision,
        "recall": counts.recall,
        "f_measure": counts.f_measure,
        "mcc": counts.mcc,
        "roc_area": roc,
        "pr_auc": prc,
    }
    return pd.DataFrame(columns, index=pd.Index(forecasts.classes, name="class"))
