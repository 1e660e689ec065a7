"""Reads what a Weka classifier has learnt out of its Java objects, at full precision."""

from dataclasses import replace
from typing import Any

from wekapet.data.dataset import Floats, Ints
from wekapet.jvm import runtime
from wekapet.jvm.instances import column_from_java
from wekapet.jvm.wire import Handle
from wekapet.shapes.fitted import Ensemble, Fitted, NoShapeError
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.recoded import Derived, Recoding
from wekapet.shapes.rule_list import RuleList
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.trees.smoothers.leaves import Frequency, Laplace, WekasAnswers
from wekapet.trees.smoothers.mean_answers import mean_of_leaves, summed_upwards
from wekapet.trees.tree import Tree


def read_shape(model: Handle) -> Fitted:
    """Return a model of arrays that predicts as Weka's does, or raise NoShapeError."""
    return _shape(*runtime.call("Shapes.read", model))


def read_filter(fitted: Handle, header: Handle) -> list[Recoding]:
    """Return what a filter does to the columns of this table, or raise NoShapeError."""
    recodings, read = [], runtime.call("FilterReader.alone", fitted, header)
    while read:
        if read[0] != "recoded":
            raise NoShapeError(read[1])
        recodings.append(_recoding(*read[1:3]))
        read = read[3]
    return recodings


def _recoding(table: list[Any], columns: list[list[Any]]) -> Recoding:
    described, class_index, *_ = table
    output = [column_from_java(fields) for at, fields in enumerate(described) if at != class_index]
    return Recoding(
        tuple(output),
        tuple(
            Derived(source, float(missing[0]), scalings.reshape(-1, 4), cuts, values)
            for source, missing, scalings, cuts, values in columns
        ),
    )


def _shape(width: int, read: list[Any]) -> Fitted:
    name, *parts = read
    if name == "bag":
        return Ensemble(tuple(map(read_shape, parts[0])))
    if name == "recoded":
        return _recoding(*parts[:2]).before(_shape(width, parts[2]))
    if name == "tree":
        smoother, answers, arrays = parts
        tree, answers = _tree(*arrays), answers.reshape(-1, width)
        if smoother != "WekasAnswers":
            return SmoothedTree(tree, Laplace() if smoother == "Laplace" else Frequency(), answers)
        tree = replace(tree, counts=summed_upwards(tree, tree.counts))
        return SmoothedTree(tree, WekasAnswers(), mean_of_leaves(tree, answers))
    if name == "rules":
        tests, answers, counts = parts
        return RuleList(tests.reshape(-1, 5), answers.reshape(-1, width), counts.reshape(-1, width))
    if name == "linear":
        link, intercepts, columns, weights, pairs = parts
        terms = columns.reshape(-1, 4), weights.reshape(-1, len(intercepts))
        return LinearModel(link, width, intercepts, *terms, pairs.reshape(-1, 5))
    if name == "unreadable":
        raise NoShapeError(
            f"Weka {runtime.platform().weka} holds this model in a way that wekapet does not know "
            f"({parts[0]}); a newer wekapet may"
        )
    raise NoShapeError(parts[0])


def j48_tree(model: Handle) -> Tree:
    return _tree(*runtime.call("TreeReader.structure", model))


def _tree(
    parent: Ints, kind: Ints, column: Ints, value: Floats, share: Floats, counts: Floats
) -> Tree:
    return Tree(parent, kind, column, value, share, counts.reshape(len(parent), -1))
