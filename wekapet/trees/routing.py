"""Sends rows down a tree, a level at a time, for all rows at once."""

from collections.abc import Callable

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.trees.tree import LEAF, Tree

# Rows go down in batches, so that at most this many (row, node) pairs are in memory.
_PAIRS = 1 << 21


def route(tree: Tree, values: Floats) -> tuple[Ints, Ints, Floats]:
    """Gives (row, leaf, weight) triples. As in J48, a missing value takes every branch in part."""
    rows: Ints = np.arange(len(values))
    nodes: Ints = np.zeros(len(values), dtype=np.intp)
    weights = np.ones(len(values))
    arrived = []
    while True:
        at_leaf = tree.kind[nodes] == LEAF
        arrived.append((rows[at_leaf], nodes[at_leaf], weights[at_leaf]))
        if at_leaf.all():
            break
        rows, nodes, weights = rows[~at_leaf], nodes[~at_leaf], weights[~at_leaf]
        branch = tree.branch(nodes, values[rows, tree.column[nodes]])
        missing = np.isnan(branch)
        if not missing.any():
            nodes = tree.first_child[nodes] + branch.astype(np.intp)
            continue
        source, sibling = fan_out(np.where(missing, tree.n_children[nodes], 1))
        branch = np.where(missing[source], sibling, branch[source])
        nodes = tree.first_child[nodes[source]] + branch.astype(np.intp)
        weights = weights[source] * np.where(missing[source], tree.share[nodes], 1)
        kept = weights > 0
        rows, nodes, weights = rows[source][kept], nodes[kept], weights[kept]
    all_rows, leaves, all_weights = map(np.concatenate, zip(*arrived, strict=True))
    return all_rows, leaves, all_weights


def fan_out(copies: Ints) -> tuple[Ints, Ints]:
    """Numbers the copies of items. [2, 1] gives the items [0, 0, 1] and the copies [0, 1, 0]."""
    source = np.repeat(np.arange(len(copies)), copies)
    return source, np.arange(len(source)) - (np.cumsum(copies) - copies)[source]


def routed_sum(tree: Tree, estimates: Floats, values: Floats) -> Floats:
    """Gives each row the weighted sum of the estimates of the leaves that it reaches."""
    result = np.zeros((len(values), estimates.shape[1]))
    # A row reaches one leaf, unless values are missing: then it may reach them all.
    incomplete = np.isnan(values).any(axis=1)
    for chosen, reach in ((~incomplete, 1), (incomplete, len(tree.leaves))):
        index = np.flatnonzero(chosen)
        for part in batches(len(index), reach * estimates.shape[1]):
            rows, leaves, weights = route(tree, values[index[part]])
            np.add.at(result, index[part][rows], weights[:, None] * estimates[leaves])
    return result


def nested_sum(tree: Tree, estimates: Floats, values: Floats, is_j48: bool) -> Floats:
    """Gives ``routed_sum`` to Weka's last bit, by adding each node's children from the leaves up.

    J48 multiplies by the branches' shares on the way down; REPTree and RandomTree on the way up.
    """
    result = routed_sum(tree, estimates, values)
    incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
    for batch in batches(len(incomplete), len(tree.leaves) * tree.n_classes):
        rows, nodes, weights = route(tree, values[incomplete[batch]])
        sums = weights[:, None] * estimates[nodes] if is_j48 else estimates[nodes]
        for level in reversed(tree.levels[1:]):
            is_here = nodes >= level.start
            here = np.flatnonzero(is_here)[np.argsort(nodes[is_here], kind="stable")]
            above = tree.parent[nodes[here]]
            if not is_j48:
                divided = here[np.isnan(values[incomplete[batch][rows[here]], tree.column[above]])]
                sums[divided] *= tree.share[nodes[divided], None]
            pairs = rows[here] * len(tree) + above
            parents, which = np.unique(pairs, return_inverse=True)
            added = np.zeros((len(parents), tree.n_classes))
            np.add.at(added, which, sums[here])
            rows = np.append(rows[~is_here], parents // len(tree))
            nodes = np.append(nodes[~is_here], parents % len(tree))
            sums = np.vstack([sums[~is_here], added])
        result[incomplete[batch][rows]] = sums
    return result


def path_products(tree: Tree, values: Floats, factor: Callable[[slice, Floats], Floats]) -> Floats:
    """Multiplies ``factor(level, branch)`` down the path to each leaf, giving (leaves, rows).

    ``branch`` is (nodes of the level, rows): the branch that the row takes at the node's parent.
    """
    weights = np.ones((len(tree), len(values)))
    for above, level in zip(tree.levels, tree.levels[1:], strict=False):
        inner = above.start + np.flatnonzero(tree.kind[above] != LEAF)
        branch = tree.branch(inner[:, None], values.T[tree.column[inner]])
        per_child = np.repeat(branch, tree.n_children[inner], axis=0)
        weights[level] = weights[tree.parent[level]] * factor(level, per_child)
    return weights[tree.leaves]


def batches(size: int, pairs_per_row: int) -> list[slice]:
    step = max(16, _PAIRS // pairs_per_row)
    return [slice(first, first + step) for first in range(0, size, step)]


def sums_by(groups: Ints, weights: Floats, size: int = 0) -> Floats:
    """Adds up the weights of each group number. The result has at least ``size`` entries."""
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)
