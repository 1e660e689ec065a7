"""Decisions of least expected cost (Equation 1 of Liang, Zhang and Yan, 2006)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats, Ints
from wekapet.data.frames import value_name
from wekapet.data.label_order import both_orders
from wekapet.errors import DataError, listing
from wekapet.metrics.forecasts import check_distributions, unclassified_rows
from wekapet.option_names import option


def by_position(matrix: Floats) -> pd.DataFrame:
    """Labels a matrix that names no classes, as Weka's do, so that it fits them in their order."""
    labels = _position_labels(len(matrix))
    return pd.DataFrame(matrix, index=labels, columns=labels)


def _position_labels(count: int) -> list[str]:
    return [f"<class {number}>" for number in range(1, count + 1)]


def _named_in_order(
    costs: pd.DataFrame, names: list[str], first_seen: Sequence[str]
) -> pd.DataFrame:
    if len(costs) != len(names):
        raise DataError(
            f"The cost matrix is for {len(costs)} classes, and the data has {len(names)}: "
            f"{listing(names)}. Give it a row and a column for each."
        )
    name_of = dict(zip(_position_labels(len(names)), first_seen or names, strict=True))
    named = costs.rename(index=name_of, columns=name_of)
    if first_seen:
        table = named.to_csv(index_label="actual", float_format="%.15g", lineterminator="\n")
        raise DataError(
            f"The cost file counts the classes by position, and {both_orders(names, first_seen)}. "
            f"Give {option('costs')} a CSV file that labels them. Weka's reading is:\n\n{table}"
        )
    return named


def cost_matrix(costs: Any, classes: Sequence[Any], first_seen: Sequence[str] = ()) -> Floats:
    """[actual, predicted] in the order of ``classes``, from a labelled matrix.

    ``first_seen`` is their ``rival_order``, if any. A matrix ``by_position`` is then refused.
    """
    if isinstance(costs, Mapping):
        costs = pd.DataFrame.from_dict(dict(costs), orient="index")
    if not isinstance(costs, pd.DataFrame):
        raise DataError(
            "Costs must be labelled: a DataFrame with actual classes as rows and predicted classes "
            f"as columns, or {{actual: {{predicted: cost}}}}; got {type(costs).__name__}."
        )
    names = [value_name(label) for label in classes]
    costs = costs.rename(index=value_name, columns=value_name)
    if len(costs) and set(costs.index) == set(_position_labels(len(costs))):
        costs = _named_in_order(costs, names, first_seen)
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

    Parameters
    ----------
    probabilities : DataFrame or array of shape (rows, classes)
        The class probabilities.
    costs : DataFrame or dict
        Actual classes as rows and predicted classes as columns, matched by name.
    labels : array-like, optional
        The class of each column. An array needs it; a DataFrame has its own.

    Returns
    -------
    ndarray of shape (rows,)
        The labels; None for a row of zeros, which Weka leaves unclassified.
    """
    if labels is None and not isinstance(probabilities, pd.DataFrame):
        raise DataError("Name the columns of the probabilities, as in labels=model.classes_.")
    classes = pd.Index(probabilities.columns if labels is None else labels)
    matrix = np.asarray(probabilities, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != len(classes):
        raise DataError(f"Expected {len(classes)} columns of probabilities; got {matrix.shape}.")
    check_distributions(matrix, "probabilities", may_be_unclassified=True)
    decided = classes.to_numpy()[cheapest(matrix, cost_matrix(costs, list(classes)))]
    unclassified = unclassified_rows(matrix)
    return np.where(unclassified, np.array(None), decided) if unclassified.any() else decided


def cheapest(probabilities: Floats, costs: Floats) -> Ints:
    decisions: Ints = np.einsum("...a,ap->...p", probabilities, costs).argmin(axis=-1)
    return decisions


def implied_threshold(costs: Floats, positive: int) -> float | None:
    """Of two classes, the probability above which the positive one is the cheaper, if any."""
    if len(costs) != 2:
        return None
    alarm, miss = (
        costs[actual, 1 - actual] - costs[actual, actual] for actual in (1 - positive, positive)
    )
    return float(alarm / (alarm + miss)) if min(alarm, miss) >= 0 < alarm + miss else None


def plain_costs(costs: object) -> object:
    """As a dict, an estimator's costs fit in a model file and print in full."""
    if isinstance(costs, pd.DataFrame) and costs.index.is_unique and costs.columns.is_unique:
        return costs.to_dict("index")
    return costs
