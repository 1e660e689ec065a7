"""Fits PET-Small: grows its tree from a table, and estimates its leaves' probabilities."""

from collections.abc import Sequence

import numpy as np

from wekapet.data.dataset import Bools, Dataset, Floats, Ints, Schema
from wekapet.trees.small import teacher
from wekapet.trees.small.binned_rows import binned_rows
from wekapet.trees.small.bins import MISSING, Bins
from wekapet.trees.small.growing import Branch, Grower
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import LEAF, SOME_VALUES, THRESHOLD, Tree

# In choosing splits, the copies count this many times as much as the real rows, at most.
_COPIES_PER_ROW = 6
_PRIOR_ROWS = 50


class ForestPrior(Smoother):
    """Adds ``priors`` to each node's counts: the weights of imagined rows that a forest labels."""

    _key_text = "Probabilities mix each leaf's counts with a forest's estimate."

    def __init__(self, priors: Floats) -> None:
        self.priors = priors

    def __repr__(self) -> str:
        return "ForestPrior()"

    def estimates(self, tree: Tree) -> Floats:
        counts = tree.counts + self.priors
        estimates: Floats = counts / counts.sum(axis=1, keepdims=True)
        return estimates


def distil(table: Dataset, is_ordered: Sequence[bool], max_leaves: int) -> tuple[Tree, ForestPrior]:
    """``is_ordered`` says which columns split at a threshold rather than on any set of values."""
    codes, labels, weights, sample, columns, bins = binned_rows(table, is_ordered)
    n_classes = len(table.schema.classes)

    random = np.random.default_rng(0)
    copies = teacher.altered_copies(codes[sample], labels[sample], bins, random)
    lessons = teacher.lessons(codes[sample], labels[sample], copies, bins, n_classes, random)

    counts, total = (labels[:, None] == np.arange(n_classes)) * weights[:, None], weights.sum()
    imagined = min(_COPIES_PER_ROW * total, teacher.COPIES)
    targets = np.vstack([counts, imagined * lessons]) * (total / (total + imagined))
    real = np.append(weights, np.zeros(len(copies)))
    root = Grower(np.vstack([codes, copies]), bins, targets, real).grow(max_leaves)

    branches, parents = _breadth_first(root)
    own = np.array([counts[one.rows[one.rows < len(codes)]].sum(axis=0) for one in branches])
    taught = np.array(
        [lessons[one.rows[one.rows >= len(codes)] - len(codes)].sum(axis=0) for one in branches]
    )
    priors = _PRIOR_ROWS * taught / taught.sum(axis=1, keepdims=True).clip(min=1e-300)
    # A tenth of a row keeps every class possible.
    priors += 0.1 / n_classes
    has_missing = (codes == MISSING).any(axis=0)
    tree = _as_tree(branches, parents, own, table.schema, columns, bins, has_missing)
    return tree, ForestPrior(priors)


def _breadth_first(root: Branch) -> tuple[list[Branch], Ints]:
    branches, parents = [root], [-1]
    for position, branch in enumerate(branches):
        branches += branch.children
        parents += [position] * len(branch.children)
    return branches, np.array(parents)


def _as_tree(
    branches: list[Branch],
    parents: Ints,
    counts: Floats,
    schema: Schema,
    columns: Ints,
    bins: Sequence[Bins],
    has_missing: Bools,
) -> Tree:
    """Turns the splits on bins into a Tree that tests the table's own columns and values."""
    kind, column = np.full(len(branches), LEAF), np.full(len(branches), -1)
    value = np.zeros(len(branches))
    sets: list[tuple[int, ...]] = []
    # A column that was never missing is divided as J48 divides it.
    share = counts.sum(axis=1) / counts.sum(axis=1)[parents.clip(min=0)]
    for node, branch in enumerate(branches):
        if not branch.children:
            continue
        column[node], own = columns[branch.column], bins[branch.column]
        if (declared := schema.columns[column[node]]).is_nominal:
            codes = own.codes(np.arange(len(declared.values), dtype=np.float64))
            kind[node], value[node] = SOME_VALUES, len(sets)
            sets.append(tuple(np.flatnonzero(branch.goes_first[codes]).tolist()))
        else:
            assert own.cuts is not None
            last = branch.goes_first[: own.size].sum() - 1
            kind[node], value[node] = THRESHOLD, np.append(own.cuts, np.inf)[last]
        if has_missing[branch.column]:
            share[parents == node] = branch.goes_first[MISSING], not branch.goes_first[MISSING]
    directed = tuple(columns[has_missing].tolist())
    return Tree(parents, kind, column, value, share, counts, tuple(sets), directed)
