"""Measures how much the splits on each column tell about the target."""

import numpy as np
from scipy.special import xlogy

from wekapet.data.dataset import Floats, Schema
from wekapet.trees.fitted_model import Fitted, NoShapeError, SmoothedTree
from wekapet.trees.routing import sums_by
from wekapet.trees.tree import Tree


def column_importances(model: Fitted, schema: Schema) -> Floats:
    """Gives each column's part of the entropy or squared error that a model's splits remove.

    A model without trees raises AttributeError, as scikit-learn expects.
    """
    try:
        importances = _of_each_tree(model.shape(), schema)
    except NoShapeError as reason:
        raise AttributeError(f"This model has no feature_importances_: {reason}.") from None
    if not importances:
        raise AttributeError("Only trees and bags of trees have feature_importances_.")
    return _normalised(np.sum(importances, axis=0))


def _of_each_tree(shape: Fitted, schema: Schema) -> list[Floats]:
    if (single := shape.single_tree()) is None:
        return [own for member in shape.bagged() for own in _of_each_tree(member, schema)]
    tree, tested = single.tree, shape.inner_schema(schema).names
    inner = tree.n_children > 0
    removed = _entropy_removed(tree) if schema.classes else _error_removed(single)
    by_column = sums_by(tree.column[inner], removed[inner].clip(min=0), len(tested))
    gains = dict(zip(tested, by_column, strict=True))
    return [_normalised(np.array([gains.get(name, 0.0) for name in schema.names]))]


def _entropy_removed(tree: Tree) -> Floats:
    entropy: Floats = xlogy(tree.totals, tree.totals) - xlogy(tree.counts, tree.counts).sum(axis=1)
    return entropy - sums_by(tree.parent[1:], entropy[1:], len(tree))


def _error_removed(model: SmoothedTree) -> Floats:
    tree, means = model.tree, model.estimates[:, 0]
    between = tree.totals[1:] * (means[1:] - means[tree.parent[1:]]) ** 2
    return sums_by(tree.parent[1:], between, len(tree))


def _normalised(parts: Floats) -> Floats:
    """Scales the parts to sum to one. Zeros, as of a tree that is one leaf, stay zeros."""
    return parts / (float(parts.sum()) or 1)
