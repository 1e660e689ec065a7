"""Split criteria, for one column x against the class y.

A numeric x is split in two at ``threshold`` or, without one, where the gain is greatest. Missing
values count as in C4.5: they scale the gain down, and are a branch of the split information.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from wekapet.data import inputs
from wekapet.data.dataset import Floats
from wekapet.errors import DataError


def information_gain(
    x: Any, y: Any, *, threshold: float | None = None, sample_weight: Any = None
) -> float:
    """The fall in the entropy of the class, in bits, from one split on one column.

    This is a tree's split criterion, and not Weka's ranking of attributes, which cuts a number
    into any count of bins and shares out missing values. ``WekaSelector("InfoGainAttributeEval")``
    gives that ranking.

    Parameters
    ----------
    x : array-like of shape (rows,)
        One column, numeric or nominal. Missing values count as in C4.5.
    y : array-like of shape (rows,)
        The labels.
    threshold : float, optional
        Where a numeric x is split. The default is where the gain is greatest.
    sample_weight : array-like of shape (rows,), optional
        The row weights.

    Examples
    --------
    >>> information_gain(["u", "u", "v", "v"], [0, 0, 1, 1])
    1.0
    """
    return _gain(*_branches(x, y, threshold, sample_weight))


def gain_ratio(
    x: Any, y: Any, *, threshold: float | None = None, sample_weight: Any = None
) -> float:
    """The gain over the split information; 0 for a split that divides nothing.

    This is a tree's split criterion. For Weka's ranking of attributes, which differs, use
    ``WekaSelector("GainRatioAttributeEval")``.

    Parameters
    ----------
    x : array-like of shape (rows,)
        One column, numeric or nominal. Missing values count as in C4.5.
    y : array-like of shape (rows,)
        The labels.
    threshold : float, optional
        Where a numeric x is split. The default is where the gain is greatest.
    sample_weight : array-like of shape (rows,), optional
        The row weights.
    """
    table, unknown = _branches(x, y, threshold, sample_weight)
    sizes = np.append(table.sum(axis=1), unknown)
    split_information = float(_bits(sizes) / sizes.sum())
    return _gain(table, unknown) / split_information if split_information > 1e-12 else 0.0


def gini(x: Any, y: Any, *, threshold: float | None = None, sample_weight: Any = None) -> float:
    """The Gini impurity of the branches, weighted by their size. Lower is better.

    Parameters
    ----------
    x : array-like of shape (rows,)
        One column, numeric or nominal. Missing values count as in C4.5.
    y : array-like of shape (rows,)
        The labels.
    threshold : float, optional
        Where a numeric x is split. The default is where the gain is greatest.
    sample_weight : array-like of shape (rows,), optional
        The row weights.
    """
    table, _ = _branches(x, y, threshold, sample_weight)
    table = table[table.sum(axis=1) > 0]
    if not len(table):
        return float("nan")
    return float(1 - ((table**2).sum(axis=1) / table.sum(axis=1)).sum() / table.sum())


def _bits(counts: Floats) -> Any:
    """Gives the entropy of the counts along the last axis, multiplied by their total."""
    totals = counts.sum(axis=-1)
    return (xlogy(totals, totals) - xlogy(counts, counts).sum(axis=-1)) / np.log(2)


def _gain(table: Floats, unknown: float) -> float:
    return max(
        0.0, float((_bits(table.sum(axis=0)) - _bits(table).sum()) / (table.sum() + unknown))
    )


def _branches(x: Any, y: Any, threshold: float | None, sample_weight: Any) -> tuple[Floats, float]:
    """Gives the weight of each class in each branch, and that of the rows where x is missing."""
    frame = pd.DataFrame({"x": inputs.as_series(x)})
    data = inputs.dataset_of(frame, y, sample_weight).labelled()
    is_nominal, cells = data.schema.columns[0].is_nominal, data.values[:, 0]
    if is_nominal and threshold is not None:
        raise DataError("A threshold is for a numeric column, and x is nominal.")
    known = ~np.isnan(cells)
    values, branch = np.unique(cells[known], return_inverse=True)
    table = np.zeros((len(values), len(data.schema.classes)))
    np.add.at(table, (branch, data.labels[known].astype(np.intp)), data.weights[known])
    if threshold is not None:
        table = np.array([table[values <= threshold].sum(0), table[values > threshold].sum(0)])
    elif not is_nominal and len(values) > 2:
        splits = np.stack([table.cumsum(axis=0)[:-1], table[::-1].cumsum(axis=0)[-2::-1]], axis=1)
        table = splits[_bits(splits).sum(axis=1).argmin()]
    return table, float(data.weights[~known].sum())
