"""A decision tree as parallel arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekapet.data.dataset import Bools, Floats, Ints

LEAF = 0
EACH_VALUE = 1  # one child per value of a nominal column
THRESHOLD = 2  # values up to and including the threshold go to the first child
ONE_VALUE = 3  # one nominal value goes to the first child and the rest to the second

# Weka's Utils.SMALL: a node that weighs no more than this is empty.
SMALL = 1e-6


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are in breadth-first order, so siblings are adjacent and so are the nodes of a level.

    Every array has one entry per node. ``counts`` is (nodes, classes) of training weight.
    ``share`` is the part of a row that comes to a node when its parent's column is missing.
    """

    parent: Ints
    kind: Ints
    column: Ints
    value: Floats
    share: Floats
    counts: Floats

    def __post_init__(self) -> None:
        for array in (self.parent, self.kind, self.column, self.value, self.share, self.counts):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def n_classes(self) -> int:
        return int(self.counts.shape[1])

    @cached_property
    def totals(self) -> Floats:
        totals: Floats = self.counts.sum(axis=1)
        return totals

    @cached_property
    def is_empty(self) -> Bools:
        return self.totals <= SMALL

    @cached_property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.kind == LEAF)

    @cached_property
    def n_children(self) -> Ints:
        return np.bincount(self.parent[1:], minlength=len(self))

    @cached_property
    def first_child(self) -> Ints:
        return np.cumsum(self.n_children) - self.n_children + 1

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth, from the root's down."""
        levels = [slice(0, 1)]
        while (first := levels[-1].stop) < len(self):
            end = int(self.first_child[first - 1] + self.n_children[first - 1])
            levels.append(slice(first, end))
        return levels

    @cached_property
    def answering_node(self) -> Ints:
        """Each node itself or, if it is empty, its parent."""
        return np.where(self.is_empty, np.maximum(self.parent, 0), np.arange(len(self)))

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.n_children[node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [int(node)]
        while nodes[-1] > 0:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def branch(self, nodes: Ints, cells: Floats) -> Floats:
        """The branch that each cell takes at its node; NaN where the cell is missing."""
        kind, value = self.kind[nodes], self.value[nodes]
        second = np.where(kind == THRESHOLD, cells > value, cells != value)
        return np.where((kind == EACH_VALUE) | np.isnan(cells), cells, second)
