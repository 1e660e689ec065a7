"""Bayesian smoothing, the idea behind Buntine's IND (1992)."""

import numpy as np
from scipy.special import gammaln

from wekapet.data.dataset import Floats
from wekapet.parameters import float_within
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import LEAF, Tree


class BayesianSmoothing(Smoother):
    """The mean answer of every pruning of the tree, each weighted by its posterior probability.

    A leaf of a pruning answers (n_c + alpha) / (n + K·alpha), for K classes, so an empty leaf
    finds them all equally probable. This follows the idea of Buntine's IND (1992). It has neither
    IND's splitting rule nor its option trees, and will not give that program's figures.

    Parameters
    ----------
    alpha : float, default 0.5
        The prior count of each class at a leaf.
    stop : float, default 0.5
        The prior chance that a pruning ends at an inner node. With 0 only the whole tree counts,
        and with 1 only its root.
    """

    def __init__(self, alpha: float = 0.5, stop: float = 0.5) -> None:
        self.alpha = alpha
        self.stop = stop

    def check(self) -> None:
        float_within(self, "alpha", least=1e-12)
        float_within(self, "stop", most=1)

    def estimates(self, tree: Tree) -> Floats:
        own = (tree.counts + self.alpha) / (tree.totals + tree.n_classes * self.alpha)[:, None]
        stops = self._posterior_of_stopping(tree)
        # For each node: the chance that a pruning reaches it, and the answer of those that do not.
        reached, from_above = np.ones(len(tree)), np.zeros_like(own)
        for level in tree.levels[1:]:
            parents = tree.parent[level]
            ended = reached[parents] * stops[parents]
            from_above[level] = from_above[parents] + ended[:, None] * own[parents]
            reached[level] = reached[parents] - ended
        return from_above + reached[:, None] * own

    def _posterior_of_stopping(self, tree: Tree) -> Floats:
        """Gives the chance that a pruning which reaches a node ends there. Evidence is in logs."""
        prior_total = tree.n_classes * self.alpha
        as_leaf = (gammaln(tree.counts + self.alpha) - gammaln(self.alpha)).sum(axis=1)
        as_leaf -= gammaln(tree.totals + prior_total) - gammaln(prior_total)
        prior = np.where(tree.kind == LEAF, 1.0, self.stop)
        with np.errstate(divide="ignore"):
            if_stopped, if_split = np.log(prior) + as_leaf, np.log1p(-prior)
        for level in reversed(tree.levels[1:]):
            of_subtrees = np.logaddexp(if_stopped[level], if_split[level])
            np.add.at(if_split, tree.parent[level], of_subtrees)
        stops: Floats = np.exp(if_stopped - np.logaddexp(if_stopped, if_split))
        return stops
