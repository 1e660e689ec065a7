"""What a tree's views may show as a node's probabilities.

Where a smoother mixes leaves, a leaf's own estimate is not the answer for any row. The views then
show what the model answers the training rows that end there.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Dataset, Floats
from wekapet.storable import storable
from wekapet.trees import routing
from wekapet.trees.tree import LEAF, Tree

# Ling&Yan's time is rows × nodes, so a large training set is thinned to this.
MOST_ROWS = 10_000


@storable
@dataclass(frozen=True, eq=False)
class TrainingAnswers:
    """Sums up, by node and class, the answers for the rows that reach a node. NaN means none do."""

    mean: Floats
    least: Floats
    most: Floats
    is_sample: bool

    @classmethod
    def measure(
        cls, tree: Tree, predict: Callable[[Floats], Floats], table: Dataset
    ) -> "TrainingAnswers":
        counted = np.flatnonzero(table.weights > 0)
        chosen = np.sort(np.random.default_rng(0).permutation(counted)[:MOST_ROWS])
        sample = table.take(chosen)
        values, shape = sample.values, tree.counts.shape
        answers, sums, totals = predict(values), np.zeros(shape), np.zeros(len(tree))
        least, most = np.full(shape, np.nan), np.full(shape, np.nan)
        reach = len(tree.leaves) if np.isnan(values).any() else 1
        for batch in routing.batches(len(values), reach * tree.n_classes):
            rows, leaves, parts = routing.route(tree, values[batch])
            own, weights = answers[batch][rows], parts * sample.weights[batch][rows]
            np.add.at(sums, leaves, weights[:, None] * own)
            np.add.at(totals, leaves, weights)
            np.fmin.at(least, leaves, own)
            np.fmax.at(most, leaves, own)
        for level in reversed(tree.levels[1:]):
            np.fmin.at(least, tree.parent[level], least[level])
            np.fmax.at(most, tree.parent[level], most[level])
        return cls(_mean_below(tree, sums, totals), least, most, len(chosen) < len(counted))


def mean_of_leaves(tree: Tree, estimates: Floats) -> Floats:
    """Gives a leaf its estimate, and an inner node the mean of its leaves' by training weight."""
    # Weights that are never quite zero give a node without rows the plain mean.
    is_leaf = tree.kind == LEAF
    weights = is_leaf * (tree.totals + 1e-100)
    means = _mean_below(tree, np.where(is_leaf[:, None], weights[:, None] * estimates, 0), weights)
    return np.where(is_leaf[:, None], estimates, means)


def summed_upwards(tree: Tree, own: Floats) -> Floats:
    """Adds to each node's entry those of all the nodes below it."""
    sums = own.astype(np.float64)
    for level in reversed(tree.levels[1:]):
        np.add.at(sums, tree.parent[level], sums[level])
    return sums


def _mean_below(tree: Tree, sums: Floats, weights: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        means: Floats = summed_upwards(tree, sums) / summed_upwards(tree, weights)[:, None]
    return means
