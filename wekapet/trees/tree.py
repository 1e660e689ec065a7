"""A decision tree as parallel arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.storable import storable

LEAF = 0
EACH_VALUE = 1  # one child per value of a nominal column
THRESHOLD = 2  # values up to and including the threshold go to the first child
ONE_VALUE = 3  # one nominal value goes to the first child and the rest to the second
SOME_VALUES = 4  # a set of nominal values goes to the first child and the rest to the second
BELOW = 5  # values below the threshold go to the first child, as in REPTree and RandomTree

# Weka's Utils.SMALL: a node that weighs no more than this is empty.
SMALL = 1e-6


@storable
@dataclass(frozen=True, eq=False)
class Tree:
    """A grown tree, as a smoother is given it: read-only arrays with an entry for each node.

    Node 0 is the root. Nodes are in breadth-first order, so a parent comes before its children,
    and siblings are adjacent, as are the nodes of a level.

    Parameters
    ----------
    parent : ndarray of int
        Each node's parent; −1 for the root.
    kind : ndarray of int
        0 for a leaf; 1 for a child per nominal value; 2 for a threshold, where values up to
        ``value`` go to the first child; 3 where the nominal ``value`` alone goes to the first;
        4, in PET-Small only, where a set of nominal values does; 5, in REPTree and RandomTree
        only, where values below ``value`` do.
    column : ndarray of int
        The position in X of the column that the node tests; −1 for a leaf.
    value : ndarray of float
        The threshold, or the position of the nominal value or of the set in ``value_sets``.
    share : ndarray of float
        The part of a row that comes to the node when its parent's column is missing.
    counts : ndarray of shape (nodes, classes)
        The training weight of each declared class. It is fractional below missing values.
    value_sets : tuple of tuple of int, default ()
        Sets of the positions of nominal values.
    directed_columns : tuple of int, default ()
        Columns whose missing values take one branch, which the rules name.

    Attributes
    ----------
    n_classes : int
        The number of declared classes, with those that have no rows.
    totals : ndarray of float
        Each node's training weight.
    is_empty : ndarray of bool
        Leaves that no training row reached, as J48 makes for an absent value.
    answering_node : ndarray of int
        Each node itself or, if it is empty, its parent, which J48 then answers with.
    leaves : ndarray of int
        The nodes that are leaves.
    levels : list of slice
        The nodes at each depth, from the root's down.
    n_children, first_child : ndarray of int
        A node's children are the ``n_children`` nodes from ``first_child`` on.
    """

    parent: Ints
    kind: Ints
    column: Ints
    value: Floats
    share: Floats
    counts: Floats
    value_sets: tuple[tuple[int, ...], ...] = ()
    directed_columns: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for array in (self.parent, self.kind, self.column, self.value, self.share, self.counts):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def n_classes(self) -> int:
        """The number of declared classes."""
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
        levels = [slice(0, 1)]
        while (first := levels[-1].stop) < len(self):
            end = int(self.first_child[first - 1] + self.n_children[first - 1])
            levels.append(slice(first, end))
        return levels

    @cached_property
    def answering_node(self) -> Ints:
        return np.where(self.is_empty, np.maximum(self.parent, 0), np.arange(len(self)))

    def children(self, node: int) -> range:
        """The nodes just below a node.

        Parameters
        ----------
        node : int
            Its position.
        """
        first = int(self.first_child[node])
        return range(first, first + int(self.n_children[node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one.

        Parameters
        ----------
        node : int
            Its position.
        """
        nodes = [int(node)]
        while nodes[-1] > 0:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def branch(self, nodes: Ints, cells: Floats) -> Floats:
        """The branch that each cell takes at its node; NaN where the cell is missing.

        Parameters
        ----------
        nodes : ndarray of int
            Inner nodes.
        cells : ndarray of float
            For each, a value of the column that it tests.
        """
        kind, value = self.kind[nodes], self.value[nodes]
        second = np.where(kind == THRESHOLD, cells > value, cells != value)
        if self._has_strict_thresholds:
            second = np.where(kind == BELOW, cells >= value, second)
        if self.value_sets:
            width = self._in_set.shape[1]
            is_set = (kind == SOME_VALUES) & ~np.isnan(cells)
            sets = np.where(is_set, value, 0).astype(np.intp)
            codes = np.where(is_set, cells, 0).clip(max=width - 1).astype(np.intp)
            second = np.where(is_set, ~self._in_set[sets, codes], second)
        return np.where((kind == EACH_VALUE) | np.isnan(cells), cells, second)

    @cached_property
    def _has_strict_thresholds(self) -> bool:
        return bool((self.kind == BELOW).any())

    @cached_property
    def _in_set(self) -> Bools:
        """Says which values are in each set. A last, false column stands for all later values."""
        width = 2 + max(max(values, default=0) for values in self.value_sets)
        return np.array([np.isin(np.arange(width), values) for values in self.value_sets])
