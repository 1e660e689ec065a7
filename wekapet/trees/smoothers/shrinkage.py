"""Hierarchical shrinkage (Agarwal et al., 2022)."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.parameters import float_within
from wekapet.trees.smoothers import leaves
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import Tree


class HierarchicalShrinkage(Smoother):
    """Lets each step down a row's path change the class frequencies only in part.

    Parameters
    ----------
    strength : float, default 10
        A step's change is divided by 1 + strength / (the parent's weight).
    smooth_root : bool, default True
        Give the root Laplace's estimate, so that a class that training lacks does not get zero.
    """

    def __init__(self, strength: float = 10.0, smooth_root: bool = True) -> None:
        self.strength = strength
        self.smooth_root = smooth_root

    def check(self) -> None:
        float_within(self, "strength")

    def estimates(self, tree: Tree) -> Floats:
        own = leaves.frequencies(tree)
        own[tree.answering_node == 0] = leaves.base_rate(tree, self.smooth_root)
        result = own.copy()
        for level in tree.levels[1:]:
            parents = tree.parent[level]
            damping = 1 + self.strength / tree.totals[parents, None]
            result[level] = result[parents] + (own[level] - own[parents]) / damping
        # Rounding can leave a true zero just below it.
        return np.maximum(result, 0)
