"""Averaging over all leaves (Ling and Yan, 2003)."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.trees import leaves, routing
from wekapet.trees.smoother import EveryLeafSmoother
from wekapet.trees.tree import Tree


class LingYan(EveryLeafSmoother):
    """Every leaf's Laplace estimate counts, times a confusion factor for each test the row fails.

    ``factor`` is a constant, or None for the branch's share of its parent's training weight.
    A missing value passes each test in proportion to that share.
    """

    def __init__(self, factor: float | None = None) -> None:
        self.factor = factor

    def check(self) -> None:
        if self.factor is not None:
            self._require("factor", most=1)

    def estimates(self, tree: Tree) -> Floats:
        return leaves.laplace(tree)

    def leaf_weights(self, tree: Tree, values: Floats) -> Floats:
        position = np.arange(len(tree)) - tree.first_child[tree.parent]
        subset = tree.totals / tree.totals[tree.parent].clip(min=1e-300)
        failed = subset if self.factor is None else np.full(len(tree), float(self.factor))
        unknown = tree.share + (1 - tree.share) * failed

        def factor(level: slice, branch: Floats) -> Floats:
            result = np.where(branch == position[level, None], 1, failed[level, None])
            np.copyto(result, unknown[level, None], where=np.isnan(branch))
            return result

        weights = routing.spread(tree, values, factor)
        normalised: Floats = weights / weights.sum(axis=0)
        return normalised
