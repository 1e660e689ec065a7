"""Decisions of least expected cost (Equation 1 of the paper)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats
from wekapet.data.frames import value_name
from wekapet.errors import DataError, listing
from wekapet.metrics.forecasts import cheapest, check_distributions


def cost_matrix(costs: Any, classes: Sequence[Any]) -> Floats:
    """[actual, predicted] in the order of ``classes``, from a labelled matrix."""
    if isinstance(costs, Mapping):
        costs = pd.DataFrame.from_dict(dict(costs), orient="index")
    if not isinstance(costs, pd.DataFrame):
        raise DataError(
            "Costs must be labelled: a DataFrame with actual classes as rows and predicted classes "
            f"as columns, or {{actual: {{predicted: cost}}}}; got {type(costs).__name__}."
        )
    names = [value_name(label) for label in classes]
    costs = costs.rename(index=value_name, columns=value_name)
    for axis, labels in (("row", costs.index), ("column", costs.columns)):
        if missing := [name for name in names if name not in labels]:
            raise DataError(f"The cost matrix has no {axis} for {listing(missing)}. Add it.")
        if labels.has_duplicates:
            repeated = listing(labels[labels.duplicated()])
            raise DataError(f"The cost matrix has more than one {axis} for {repeated}. Keep one.")
    matrix: Floats = costs.loc[names, names].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    for actual, predicted in np.argwhere(~np.isfinite(matrix)):
        raise DataError(
            f"The cost of predicting {names[predicted]!r} for {names[actual]!r} is not a number. "
            "Fill in every cell."
        )
    return matrix


def least_cost_class(probabilities: Any, costs: Any, *, labels: Any = None) -> Any:
    """For each row, the class of least expected cost; the first such class in a tie.

    ``probabilities`` is a DataFrame with a column per class, or an array with ``labels``.
    ``costs`` has actual classes as rows and predicted classes as columns, matched by name.
    """
    if labels is None and not isinstance(probabilities, pd.DataFrame):
        raise DataError("Name the columns of the probabilities, as in labels=model.classes_.")
    classes = pd.Index(probabilities.columns if labels is None else labels)
    matrix = np.asarray(probabilities, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != len(classes):
        raise DataError(f"Expected {len(classes)} columns of probabilities; got {matrix.shape}.")
    check_distributions(matrix, "probabilities")
    return classes.to_numpy()[cheapest(matrix, cost_matrix(costs, list(classes)))]
