"""Reads what a Weka classifier has learnt out of its Java objects, at full precision."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.jvm import runtime
from wekapet.jvm.wire import Handle
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.rule_list import RuleList
from wekapet.trees.fitted_model import Ensemble, Fitted, NoShapeError, SmoothedTree
from wekapet.trees.smoothers.leaves import Frequency, Laplace, WekasAnswers
from wekapet.trees.smoothers.mean_answers import mean_of_leaves, summed_upwards
from wekapet.trees.tree import Tree


def read_shape(model: Handle) -> Fitted:
    """Return a model of arrays that predicts as Weka's does, or raise NoShapeError."""
    width, (name, *parts) = runtime.call("Shapes.read", model)
    if name == "J48":
        tree, (_, has_laplace) = j48_tree(model), runtime.call("TreeExport.describe", model)
        answers = runtime.call("TreeExport.leafAnswers", model).reshape(-1, width)
        return SmoothedTree(tree, Laplace() if has_laplace else Frequency(), answers)
    if name == "bag":
        return Ensemble(tuple(map(read_shape, runtime.call("Parts.members", model))))
    if name == "tree":
        nodes, counts, answers = parts
        return _tree(nodes.reshape(-1, 5), counts.reshape(-1, width), answers.reshape(-1, width))
    if name == "rules":
        tests, answers, counts = parts
        return RuleList(tests.reshape(-1, 5), answers.reshape(-1, width), counts.reshape(-1, width))
    if name == "linear":
        link, intercepts, columns, weights, pairs = parts
        terms = columns.reshape(-1, 3), weights.reshape(-1, len(intercepts))
        return LinearModel(link, width, intercepts, *terms, pairs.reshape(-1, 5))
    if name == "unreadable":
        raise NoShapeError(
            f"Weka {runtime.platform().weka} holds this model in a way that wekapet does not know "
            f"({parts[0]}); a newer wekapet may"
        )
    raise NoShapeError(parts[0])


def j48_tree(model: Handle) -> Tree:
    parent, kind, column, value, share, counts = runtime.call("TreeExport.arrays", model)
    return Tree(parent, kind, column, value, share, counts.reshape(len(parent), -1))


def _tree(nodes: Floats, leaf_counts: Floats, answers: Floats) -> SmoothedTree:
    parent, kind, column = (nodes[:, at].astype(np.int32) for at in range(3))
    splits = parent, kind, column, nodes[:, 3].copy(), nodes[:, 4].copy()
    tree = Tree(*splits, summed_upwards(Tree(*splits, leaf_counts), leaf_counts))
    return SmoothedTree(tree, WekasAnswers(), mean_of_leaves(tree, answers))
