"""Hierarchical gradient smoothing (Zhang, Petitjean and Buntine, 2020)."""

import numpy as np
from scipy import sparse

from wekapet.data.dataset import Floats
from wekapet.errors import ModelError
from wekapet.parameters import float_within
from wekapet.trees.smoothers import leaves
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import LEAF, SMALL, Tree

_LOG_ALPHA_BOUNDS = (-7.0, 7.0)


class GradientSmoothing(Smoother):
    """Draws each leaf towards its ancestors, by a weight α that is learnt for each inner node.

    Parameters
    ----------
    loss : {"log", "squared"}, default "log"
        The leave-one-out loss that the α are fitted to.
    alpha : float, default 1
        Where each α starts.
    steps : int, default 5
        The most L-BFGS steps.
    smooth_root : bool, default True
        Give the root Laplace's estimate, so that a class that training lacks does not get zero.
    """

    def __init__(
        self, loss: str = "log", alpha: float = 1.0, steps: int = 5, smooth_root: bool = True
    ) -> None:
        self.loss = loss
        self.alpha = alpha
        self.steps = steps
        self.smooth_root = smooth_root

    def check(self) -> None:
        float_within(self, "alpha", least=1e-3, most=1e3)
        float_within(self, "steps")
        if self.loss not in ("log", "squared"):
            raise ModelError(
                f"GradientSmoothing: loss must be 'log' or 'squared'; got {self.loss!r}."
            )

    def estimates(self, tree: Tree) -> Floats:
        own = leaves.frequencies(tree)
        own[0] = leaves.base_rate(tree, self.smooth_root)
        if len(tree) == 1:
            return own
        objective = LeaveOneOut(tree, self.loss, self.smooth_root)
        log_alpha = np.full(len(objective.inner), np.log(self.alpha))
        if self.steps:
            from scipy import optimize

            log_alpha = optimize.minimize(
                objective,
                log_alpha,
                jac=True,
                method="L-BFGS-B",
                bounds=optimize.Bounds(*_LOG_ALPHA_BOUNDS),
                options={"maxiter": int(self.steps)},
            ).x
        alpha, above = np.exp(log_alpha), objective.ancestors[1:]
        pull = above @ (alpha[:, None] * own[objective.inner])
        own[1:] = (tree.counts[1:] + pull) / (tree.totals[1:] + above @ alpha)[:, None]
        return own


class LeaveOneOut:
    """The loss on the training rows, each left out of every count, and its gradient in ln α."""

    def __init__(self, tree: Tree, loss: str, smooth_root: bool) -> None:
        self.loss = loss
        self.inner = np.flatnonzero(tree.kind != LEAF)
        self.ancestors = _ancestors(tree)[:, self.inner]
        self.above_leaves = self.ancestors[tree.leaves]
        self.counts = tree.counts[tree.leaves]
        # Less than a whole row of a class cannot give up a whole row.
        self.removed = np.minimum(self.counts, 1)
        self.inner_counts = tree.counts[self.inner].copy()
        self.inner_counts[0] += 1 if smooth_root else 0
        self.inner_rest = np.maximum(self.inner_counts.sum(axis=1) - 1, SMALL)

    def __call__(self, log_alpha: Floats) -> tuple[float, Floats]:
        alpha = np.exp(log_alpha)
        per_row = alpha / self.inner_rest
        mass = self.counts + self.above_leaves @ (per_row[:, None] * self.inner_counts)
        own_vote = self.removed * (1 + self.above_leaves @ per_row)[:, None]
        # Entry (leaf, c) is for a row of class c: the mass of its class and of all, without it.
        right = np.maximum(mass - own_vote, 1e-12)
        total = np.maximum(mass.sum(axis=1, keepdims=True) - own_vote, 1e-12)
        if self.loss == "log":
            value = self.counts * (np.log(total) - np.log(right))
            by_right, by_total = -self.counts / right, self.counts / total
            by_mass = np.zeros_like(mass)
        else:
            others = (mass**2).sum(axis=1, keepdims=True) - mass**2
            value = self.counts * ((total - right) ** 2 + others) / total**2
            by_right = -2 * self.counts * (total - right) / total**2
            by_total = -by_right - 2 * value / total
            by_others = self.counts / total**2
            by_mass = 2 * mass * (by_others.sum(axis=1, keepdims=True) - by_others)
        by_mass += by_right + by_total.sum(axis=1, keepdims=True)
        by_vote = -((by_right + by_total) * self.removed).sum(axis=1)
        through_mass = ((self.above_leaves.T @ by_mass) * self.inner_counts).sum(axis=1)
        return float(value.sum()), (through_mass + self.above_leaves.T @ by_vote) * per_row


def _ancestors(tree: Tree) -> sparse.csr_array:
    """Gives a square matrix whose entry (i, j) is 1 if node j is an ancestor of node i."""
    below, above = [], []
    ancestor = np.arange(len(tree))
    for level in tree.levels[1:]:
        ancestor[level.start :] = tree.parent[ancestor[level.start :]]
        below.append(np.arange(level.start, len(tree)))
        above.append(ancestor[level.start :].copy())
    rows, columns = np.concatenate(below), np.concatenate(above)
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(tree), len(tree)))
