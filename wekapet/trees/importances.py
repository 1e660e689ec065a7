"""Measures how much the splits on each column tell about the class."""

import numpy as np
from scipy.special import xlogy

from wekapet.data.dataset import Floats, Schema
from wekapet.trees.fitted_model import Fitted
from wekapet.trees.routing import sums_by
from wekapet.trees.tree import Tree


def tree_importances(model: Fitted, schema: Schema) -> list[Floats]:
    """Gives, for each tree of the model, each column's part of the entropy that splits remove."""
    if (single := model.single_tree()) is None:
        return [own for member in model.bagged() for own in tree_importances(member, schema)]
    tested = model.inner_schema(schema).names
    gains = dict(zip(tested, _gains(single.tree, len(tested)), strict=True))
    return [normalised(np.array([gains.get(name, 0.0) for name in schema.names]))]


def _gains(tree: Tree, n_columns: int) -> Floats:
    entropy = xlogy(tree.totals, tree.totals) - xlogy(tree.counts, tree.counts).sum(axis=1)
    gains = entropy - np.bincount(tree.parent[1:], entropy[1:], len(tree))
    inner = tree.n_children > 0
    return sums_by(tree.column[inner], gains[inner].clip(min=0), n_columns)


def normalised(parts: Floats) -> Floats:
    """Scales the parts to sum to one. Zeros, as of a tree that is one leaf, stay zeros."""
    return parts / (float(parts.sum()) or 1)
