"""The metrics on labels and probabilities as callers hold them."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames, inputs
from wekapet.errors import DataError, counted, listing, warn
from wekapet.metrics.decisions import cost_matrix
from wekapet.metrics.forecasts import UNCLASSIFIED_RULE, Forecasts, check_distributions, check_floor

_POSITIONAL = {
    "y": "array-like of shape (rows,)\n    The true labels. Rows without one are left out.",
    "probabilities": "DataFrame or array of shape (rows, classes)\n"
    "    Each row sums to one, or is all zeros: Weka's way of leaving a row unclassified.",
    "costs": "DataFrame or dict\n"
    "    Actual classes as rows and predicted classes as columns, matched by name.",
}
_KEYWORDS = {
    "floor": "float, optional\n    The least probability that is counted.",
    "labels": "array-like, optional\n"
    "    The class of each column. The default is a DataFrame's own, or the sorted values of y.",
    "sample_weight": "array-like of shape (rows,), optional\n    The row weights.",
}


def on_arrays(
    compute: Callable[[Forecasts], Any], *, floor: bool = False, costs: bool = False
) -> Callable[..., float]:
    """The public form of a function of forecasts, with its signature and its docstring."""
    positional = [name for name in _POSITIONAL if costs or name != "costs"]
    keywords = [name for name in _KEYWORDS if floor or name != "floor"]
    parameter = inspect.Parameter
    signature = inspect.Signature(
        [parameter(name, parameter.POSITIONAL_OR_KEYWORD) for name in positional]
        + [parameter(name, parameter.KEYWORD_ONLY, default=None) for name in keywords]
    )

    returned = int if compute.__annotations__["return"] is int else float

    def public(*arguments: Any, **options: Any) -> float:
        return returned(compute(forecasts_of(**signature.bind(*arguments, **options).arguments)))

    described = [f"{name} : {(_POSITIONAL | _KEYWORDS)[name]}" for name in signature.parameters]
    sections = [
        inspect.getdoc(compute) or "",
        "\n".join(["Parameters", "----------", *described]),
        f"Returns\n-------\n{returned.__name__}\n    The score.",
    ]
    public.__doc__ = "\n\n".join(sections)
    public.__module__ = compute.__module__
    public.__name__ = public.__qualname__ = compute.__name__
    public.__dict__["__signature__"] = signature
    return public


def forecasts_of(
    y: Any,
    probabilities: Any,
    *,
    labels: Any = None,
    sample_weight: Any = None,
    floor: float | None = None,
    costs: Any = None,
) -> Forecasts:
    check_floor(floor)
    actual, matrix = inputs.as_series(y), np.asarray(probabilities, dtype=np.float64)
    if matrix.ndim != 2 or len(matrix) != len(actual) or not matrix.size:
        raise DataError(
            f"probabilities must have {len(actual)} rows, as y has, and a column per class; "
            f"got shape {matrix.shape}."
        )
    if labels is None:
        is_frame = isinstance(probabilities, pd.DataFrame)
        labels = (
            probabilities.columns if is_frame else frames.in_order(list(actual.dropna().unique()))
        )
    names = frames.names_of(list(labels), "labels")
    if len(names) != matrix.shape[1]:
        raise DataError(
            f"There are {matrix.shape[1]} columns of probabilities for {len(names)} classes. "
            "Name the columns with labels=."
        )
    positions, unknown = frames.positions(actual, names)
    if unknown:
        raise DataError(f"No column of probabilities is for {listing(unknown)}. Check labels=.")
    check_distributions(matrix, "probabilities", may_be_unclassified=True)
    known = ~np.isnan(positions)
    if not known.all():
        warn(f"Left out {counted(int((~known).sum()), 'row')} without a class.")
    weights = inputs.as_weights(sample_weight, len(actual))[known]
    matrix_of_costs = None if costs is None else cost_matrix(costs, names)
    forecasts = Forecasts(
        positions[known].astype(np.intp),
        matrix[known],
        weights,
        floor,
        matrix_of_costs,
        None,
        names,
    )
    if unclassified := int(forecasts.is_unclassified.sum()):
        warn(f"All zeros in {counted(unclassified, 'row')}: unclassified. {UNCLASSIFIED_RULE}")
    return forecasts
