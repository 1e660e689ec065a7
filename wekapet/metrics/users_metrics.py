"""Calls a user's metric, which may be a function of scikit-learn's, with what it takes."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from wekapet.data.frames import value_name
from wekapet.errors import StudyError, listing
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.metric import DeclaredMetric, Metric

# What a function takes after the true classes. "own" is wekapet's convention.
Takes = Literal["own", "labels", "scores"]


def declared(metric: Metric) -> DeclaredMetric:
    try:
        parameters = list(inspect.signature(metric.function).parameters)
    except ValueError:
        parameters = []
    takes = _what_it_takes(metric.function, parameters)
    return DeclaredMetric(
        metric.name,
        metric.title,
        metric.higher_is_better,
        functools.partial(_call, metric, parameters, takes),
        decimals=metric.decimals,
        needs_only_labels=takes == "labels",
    )


def _what_it_takes(function: Callable[..., Any], parameters: list[str]) -> Takes:
    """scikit-learn says by the name of the second parameter. A user's names mean nothing."""
    function = getattr(function, "func", function)
    if not str(getattr(function, "__module__", "")).startswith(("sklearn.", "imblearn.")):
        return "own"
    # Until scikit-learn 1.8, the log loss called its probabilities y_pred too.
    takes_labels = {"y_pred", "y2"} & set(parameters) and "log_loss" not in function.__name__
    return "labels" if takes_labels else "scores"


def _call(
    metric: Metric, parameters: list[str], takes: Takes, forecasts: Forecasts | NumericForecasts
) -> float:
    if not len(forecasts.actual):
        return np.nan
    fixed = getattr(metric.function, "keywords", {})
    offered: dict[str, Any] = {}
    actual: Any = forecasts.actual
    answers: Any = forecasts.predicted
    if isinstance(forecasts, Forecasts) and takes == "own":
        answers = forecasts.probabilities
        offered = {"labels": np.arange(forecasts.n_classes), "classes": forecasts.classes}
    elif isinstance(forecasts, Forecasts):
        actual, answers, offered = _as_scikit_learn_has_them(forecasts, takes, fixed)
    is_weighted = (forecasts.weights != 1).any()
    if is_weighted and "sample_weight" not in parameters:
        raise StudyError(
            f"The rows have weights, which the metric {metric.name!r} would ignore. Give its "
            "function a parameter sample_weight, even if it is meant to leave that unused."
        )
    # Some of scikit-learn's functions refuse even weights that are all one.
    if is_weighted or takes == "own":
        offered["sample_weight"] = forecasts.weights.copy()
    keywords = {name: value for name, value in offered.items() if name in parameters}
    try:
        # Copies, so that a function that works in place cannot change the other scores.
        return float(metric.function(actual.copy(), answers.copy(), **keywords))
    except Exception as error:
        remedy = "Set its options with functools.partial"
        if takes == "own":
            remedy = "It must take (y, probabilities) and give one number"
        raise StudyError(
            f"The metric {metric.name!r} failed: {error!r}. {remedy}; see help(wekapet.Metric)."
        ) from error


def _as_scikit_learn_has_them(
    forecasts: Forecasts, takes: Takes, fixed: dict[str, Any]
) -> tuple[Any, Any, dict[str, Any]]:
    """Give the true classes, the answers and the keywords, with the classes as numbers."""
    if "labels" in fixed:
        chosen = {"labels": [_position(label, forecasts) for label in fixed["labels"]]}
    else:
        chosen = {} if takes == "labels" else {"labels": list(range(forecasts.n_classes))}
    is_binary = forecasts.n_classes == 2 and "labels" not in fixed
    if not is_binary and takes == "labels":
        return forecasts.actual, forecasts.predicted, chosen
    if not is_binary:
        return forecasts.actual, forecasts.probabilities, chosen
    if "pos_label" in fixed:
        positive = _position(fixed["pos_label"], forecasts)
    elif forecasts.positive is not None:
        positive = forecasts.positive
    else:
        positive = forecasts.classes.index("1") if "1" in forecasts.classes else 1
    actual = 1 * (forecasts.actual == positive)
    # An unclassified row is wrong, whichever its class.
    labels = np.where(forecasts.is_unclassified, 1 - actual, forecasts.predicted == positive)
    answers = labels if takes == "labels" else forecasts.probabilities[:, positive]
    return actual, answers, chosen | {"pos_label": 1}


def _position(label: object, forecasts: Forecasts) -> int:
    if (name := value_name(label)) not in forecasts.classes:
        raise StudyError(
            f"A metric names the class {label!r}, but the classes are {listing(forecasts.classes)}."
        )
    return forecasts.classes.index(name)
