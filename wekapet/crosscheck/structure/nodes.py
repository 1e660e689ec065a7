"""The training rows at a node of J48's tree, and how each column scores there."""

from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints
from wekapet.trees.criteria import gini
from wekapet.trees.tree import SMALL, Tree


@dataclass(frozen=True)
class ColumnScore:
    """One column's scores at a node. As in J48, a number's gain is less its threshold's cost."""

    column: str
    can_split: bool
    information_gain: float
    gain_ratio: float
    gini: float | None
    threshold: float | None


def rows_at(tree: Tree, data: Dataset, train: Ints, node: int) -> tuple[Ints, Floats]:
    rows, weights = train, data.weights[train]
    for child in tree.path(node)[1:]:
        parent = tree.parent[child : child + 1]
        branch = tree.branch(parent, data.values[rows, tree.column[parent]])
        own = branch == child - tree.first_child[parent]
        weights = weights * np.where(np.isnan(branch), tree.share[child], own)
        rows, weights = rows[weights > 0], weights[weights > 0]
    return rows, weights


def ties_with(scores: Floats, column: int) -> list[int]:
    """The other columns that J48 could as well have chosen."""
    valid, gain, ratio, _ = scores.T
    if not valid[column]:
        return []
    eligible = (valid > 0) & (gain >= gain[valid > 0].mean() - 1e-3)
    tied = eligible & (np.abs(ratio - ratio[column]) <= SMALL)
    return [int(at) for at in np.flatnonzero(tied) if at != column]


def described(scores: Floats, data: Dataset, rows: Ints, weights: Floats) -> list[ColumnScore]:
    result = []
    for at, (column, (valid, gain, ratio, cut)) in enumerate(
        zip(data.schema.columns, scores, strict=True)
    ):
        threshold = float(cut) if valid and not column.is_nominal else None
        cells, impurity = data.values[rows, at], None
        if valid:
            x = (
                cells
                if threshold is not None
                else np.where(np.isnan(cells), None, cells.astype(str))
            )
            impurity = gini(x, data.labels[rows], threshold=threshold, sample_weight=weights)
        result.append(
            ColumnScore(
                column.name, bool(valid), float(gain * valid), float(ratio), impurity, threshold
            )
        )
    return result
