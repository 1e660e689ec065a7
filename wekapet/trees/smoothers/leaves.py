"""Estimates that need only a node's own counts. An empty node answers as its parent does."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.parameters import float_within
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import SMALL, Tree


def frequencies(tree: Tree) -> Floats:
    totals = np.where(tree.totals > 0, tree.totals, 1)
    return (tree.counts / totals[:, None])[tree.answering_node]


def laplace(tree: Tree) -> Floats:
    return ((tree.counts + 1) / (tree.totals[:, None] + tree.n_classes))[tree.answering_node]


def base_rate(tree: Tree, smooth: bool) -> Floats:
    extra = 1 if smooth else 0
    rate: Floats = (tree.counts[0] + extra) / (tree.totals[0] + extra * tree.n_classes)
    return rate


class Frequency(Smoother):
    """The share of each class among a leaf's training rows, as plain J48 gives."""

    def estimates(self, tree: Tree) -> Floats:
        return frequencies(tree)


class Laplace(Smoother):
    """The classes' shares in a leaf after one is added to each count, as ``J48 -A`` gives."""

    def estimates(self, tree: Tree) -> Floats:
        return laplace(tree)


class Laplace2006(Smoother):
    """Weka's fault until 2007: (n_c + 1) / (n + k), where k counts the classes in the parent."""

    sums_to_one = False

    def estimates(self, tree: Tree) -> Floats:
        present = (tree.counts > SMALL).sum(axis=1)[np.maximum(tree.parent, 0)]
        estimates: Floats = (tree.counts + 1) / (tree.totals + present)[:, None]
        return estimates


class WekasAnswers(Smoother):
    """Marks a tree whose answers were read from Weka's own leaves, and not made from its counts."""

    _key_text = "The answers are those of Weka's own leaves."


class MEstimate(Smoother):
    """The classes' shares in a leaf after m rows are added in the shares of the whole table.

    Parameters
    ----------
    m : float, default 2
        The weight of the base rate, in rows.
    smooth_root : bool, default False
        Give the root Laplace's estimate, so that a class that training lacks does not get zero.
    """

    def __init__(self, m: float = 2.0, smooth_root: bool = False) -> None:
        self.m = m
        self.smooth_root = smooth_root

    def check(self) -> None:
        float_within(self, "m")

    def estimates(self, tree: Tree) -> Floats:
        nodes = tree.answering_node
        prior = self.m * base_rate(tree, self.smooth_root)
        return (tree.counts[nodes] + prior) / (tree.totals[nodes, None] + self.m)


class Curtailment(Smoother):
    """Answers from the deepest node on a row's path that holds at least ``v`` training rows.

    Parameters
    ----------
    v : float, default 10
        The least training weight of a node that answers.
    laplace : bool, default False
        That node gives Laplace's estimate, not its frequencies.
    """

    def __init__(self, v: float = 10.0, laplace: bool = False) -> None:
        self.v = v
        self.laplace = laplace

    def check(self) -> None:
        float_within(self, "v")

    def estimates(self, tree: Tree) -> Floats:
        answering = np.arange(len(tree))
        for level in tree.levels[1:]:
            too_small = tree.totals[level] < self.v
            answering[level] = np.where(too_small, answering[tree.parent[level]], answering[level])
        return (laplace(tree) if self.laplace else frequencies(tree))[answering]
