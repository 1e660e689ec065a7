"""Averaging over all leaves (Ling and Yan, 2003)."""

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.parameters import float_within
from wekapet.trees import routing
from wekapet.trees.smoothers import leaves
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import Tree


class LingYan(Smoother):
    """Every leaf's Laplace estimate counts, times a confusion factor for each test the row fails.

    A missing value passes each test in proportion to the branch's share of the training weight.

    Parameters
    ----------
    factor : float, optional
        A constant from 0 to 1. The default is that share.
    """

    def __init__(self, factor: float | None = None) -> None:
        self.factor = factor

    def check(self) -> None:
        if self.factor is not None:
            float_within(self, "factor", most=1)

    def estimates(self, tree: Tree) -> Floats:
        return leaves.laplace(tree)

    def contributions(self, tree: Tree, values: Floats) -> tuple[Ints, Ints, Floats]:
        weights = self._leaf_weights(tree, values)
        at, rows = np.nonzero(weights)
        return rows, tree.leaves[at], weights[at, rows]

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        # Every row visits every node, so the rows go in batches to bound the memory.
        result = np.empty((len(values), tree.n_classes))
        at_leaves = estimates[tree.leaves]
        for rows in routing.batches(len(values), len(tree)):
            # Not a matrix product: BLAS rounds differently with the number of threads.
            result[rows] = np.einsum("lr,lc->rc", self._leaf_weights(tree, values[rows]), at_leaves)
        return result

    def _leaf_weights(self, tree: Tree, values: Floats) -> Floats:
        position = np.arange(len(tree)) - tree.first_child[tree.parent]
        subset = tree.totals / tree.totals[tree.parent].clip(min=1e-300)
        failed = subset if self.factor is None else np.full(len(tree), float(self.factor))
        unknown = tree.share + (1 - tree.share) * failed

        def factor(level: slice, branch: Floats) -> Floats:
            result = np.where(branch == position[level, None], 1, failed[level, None])
            np.copyto(result, unknown[level, None], where=np.isnan(branch))
            return result

        weights = routing.path_products(tree, values, factor)
        normalised: Floats = weights / weights.sum(axis=0)
        return normalised
