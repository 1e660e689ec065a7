"""Turns nominal columns into one-hot numbers, and a tree that was grown on those back again."""

from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints, Schema
from wekapet.trees.tree import LEAF, ONE_VALUE, THRESHOLD, Tree


def one_hot_layout(schema: Schema) -> tuple[Ints, Floats]:
    """For each one-hot column, its source column and the value it marks (NaN for a number)."""
    pairs = [
        (at, value)
        for at, column in enumerate(schema.columns)
        for value in (range(len(column.values) or 1) if column.is_nominal else [np.nan])
    ]
    return np.array([at for at, _ in pairs]), np.array([value for _, value in pairs], dtype=float)


def one_hot(table: Dataset) -> Floats:
    """A missing nominal value is all zeros; a missing number stays NaN."""
    source, marked = one_hot_layout(table.schema)
    wide = table.values[:, source]
    return np.where(np.isnan(marked), wide, wide == marked)


def tree_of(fitted: Any, schema: Schema) -> Tree:
    """Rewrite a scikit-learn tree, fitted on ``one_hot`` columns, to test the original columns."""
    grown = fitted.tree_
    source, marked = one_hot_layout(schema)
    is_leaf = grown.children_left < 0
    feature = np.where(is_leaf, 0, grown.feature)
    is_marker = ~is_leaf & ~np.isnan(marked[feature])
    # A marker's 1 goes right in scikit-learn, and "equals" is the first branch here.
    first = np.where(is_marker, grown.children_right, grown.children_left)
    second = np.where(is_marker, grown.children_left, grown.children_right)
    missing_goes_first = ~is_marker & grown.missing_go_to_left.astype(bool)
    order, parent, share = [0], [-1], [1.0]
    for position, node in enumerate(order):
        if not is_leaf[node]:
            order += [first[node], second[node]]
            parent += [position, position]
            share += [float(missing_goes_first[node]), float(not missing_goes_first[node])]
    counts = np.zeros((grown.node_count, len(schema.classes)))
    counts[:, fitted.classes_] = grown.value[:, 0] * grown.weighted_n_node_samples[:, None]
    rounded = np.round(counts)
    counts = np.where(np.abs(counts - rounded) < 1e-9 * rounded, rounded, counts)
    value = np.where(is_marker, marked[feature], _in_double_precision(grown.threshold))
    return Tree(
        parent=np.array(parent),
        kind=np.where(is_leaf, LEAF, np.where(is_marker, ONE_VALUE, THRESHOLD))[order],
        column=np.where(is_leaf, -1, source[feature])[order],
        value=np.where(is_leaf, 0, value)[order],
        share=np.array(share),
        counts=counts[order],
    )


def _in_double_precision(thresholds: Floats) -> Floats:
    """Find the largest doubles that pass each test once scikit-learn rounds them to float32."""
    largest = np.nextafter(np.finfo(np.float32).max, np.float32(0))
    below = np.minimum(thresholds, largest).astype(np.float32)
    below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
    halfway = (below.astype(np.float64) + np.nextafter(below, np.float32(np.inf))) / 2
    return np.where(halfway.astype(np.float32) > below, np.nextafter(halfway, -np.inf), halfway)
