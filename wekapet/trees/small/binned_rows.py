"""A training table as bins, in a form that does not depend on the order of its rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints
from wekapet.trees.routing import sums_by
from wekapet.trees.small.bins import Bins

# A teacher learns from at most this many rows and columns.
_MOST_ROWS, _MOST_COLUMNS = 10_000, 100


class BinnedRows(NamedTuple):
    """The distinct rows, sorted by class, and the ``sample`` of them that a teacher learns from.

    ``codes`` and ``bins`` are for the useful columns, whose places in the table are ``columns``.
    """

    codes: Ints
    labels: Ints
    weights: Floats
    sample: Ints
    columns: Ints
    bins: list[Bins]


def binned_rows(table: Dataset, is_ordered: Sequence[bool]) -> BinnedRows:
    table = table.take(table.weights > 0)
    described = zip(table.schema.columns, is_ordered, table.values.T, strict=True)
    classes = table.labels.astype(np.intp)
    balanced = table.weights / sums_by(classes, table.weights)[classes]
    every_bins = [Bins.fit(*column, table.weights, balanced) for column in described]
    coded = [bins.codes(cells) for bins, cells in zip(every_bins, table.values.T, strict=True)]
    codes, labels, weights = _distinct_rows(np.column_stack(coded), classes, table.weights)
    sample = unweighted_sample(weights, _MOST_ROWS)
    columns = _useful_columns(codes[sample], labels[sample])
    bins = [every_bins[at] for at in columns]
    return BinnedRows(codes[:, columns], labels, weights, sample, columns, bins)


def _distinct_rows(codes: Ints, labels: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """Sorts and merges the rows, so that their order cannot matter and a weight of 2 is 2 rows."""
    label_bytes = labels.astype(">u4")[:, None].view(np.uint8)
    whole_rows = np.ascontiguousarray(np.hstack([label_bytes, codes]))
    keys = whole_rows.view(f"V{whole_rows.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return codes[first], labels[first], sums_by(which, weights)


def unweighted_sample(weights: Floats, most: int) -> Ints:
    """Picks rows at even steps of weight, so that a row of weight 2 is picked twice as often."""
    size = min(max(round(weights.sum()), len(weights)), most)
    steps: Floats = (np.arange(size) + 0.5) * (weights.sum() / size)
    return np.searchsorted(weights.cumsum(), steps)


def _useful_columns(codes: Ints, labels: Ints) -> Ints:
    if codes.shape[1] <= _MOST_COLUMNS:
        return np.arange(codes.shape[1])
    from sklearn.ensemble import ExtraTreesClassifier  # slow to import, and seldom needed

    forest = ExtraTreesClassifier(50, criterion="entropy", min_samples_leaf=3, random_state=0)
    importances = forest.fit(codes, labels).feature_importances_
    return np.sort(np.argsort(-importances, kind="stable")[:_MOST_COLUMNS])
