"""m-Branch smoothing (Ferri, Flach and Hernández-Orallo, 2003)."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.parameters import float_within
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import Tree


class MBranch(Smoother):
    """An m-estimate at each node of the path, with the estimate above it as the prior.

    Parameters
    ----------
    m : float, default 4
        A node h steps from the end of the path (h = 1 at the leaf) uses m·(1 + (1 − 1/h)·√N).
    """

    def __init__(self, m: float = 4.0) -> None:
        self.m = m

    def check(self) -> None:
        float_within(self, "m", least=1e-12)

    def estimates(self, tree: Tree) -> Floats:
        # The recurrence is linear, so it unrolls from every node upwards at once.
        result = np.zeros_like(tree.counts)
        left_for_prior = np.ones(len(tree))
        ancestor = np.arange(len(tree))
        for height, level in enumerate(tree.levels, start=1):
            m = self.m * (1 + (1 - 1 / height) * np.sqrt(tree.totals[0]))
            climbing = slice(level.start, None)
            above = ancestor[climbing]
            part = left_for_prior[climbing] / (tree.totals[above] + m)
            result[climbing] += part[:, None] * tree.counts[above]
            left_for_prior[climbing] = part * m
            ancestor[climbing] = tree.parent[above]
        return result + left_for_prior[:, None] / tree.n_classes
