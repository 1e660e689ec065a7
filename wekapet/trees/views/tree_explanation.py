"""Explains how a tree arrives at its answer for one row."""

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats, Ints, Schema
from wekapet.errors import counted
from wekapet.trees import routing
from wekapet.trees.drawing.text import answer_names, by_class, class_columns, printable
from wekapet.trees.fitted_model import SmoothedTree
from wekapet.trees.smoothers import mean_answers
from wekapet.trees.tree import LEAF
from wekapet.trees.views.conditions import rule_text
from wekapet.trees.views.explanation import Explanation, cell_labels, mixture_lines


def explain_by_tree(model: SmoothedTree, schema: Schema, row: Floats) -> Explanation:
    tree, values, classes = model.tree, row[None, :], answer_names(schema)
    answer = model.smoother.predict(tree, model.estimates, values)[0]
    _, nodes, weights = model.smoother.contributions(tree, values)
    order = np.argsort(-weights, kind="stable")
    nodes, weights = nodes[order], weights[order]
    _, own_leaves, own_parts = routing.route(tree, values)
    own_nodes = (
        mean_answers.summed_upwards(tree, routing.sums_by(own_leaves, own_parts, len(tree))) > 0
    )
    table = pd.DataFrame(
        {
            "rule": [rule_text(tree, schema, node) for node in nodes],
            "weight": weights,
            **dict(zip(class_columns(schema), model.estimates[nodes].T, strict=True)),
            "fails": ~own_nodes[nodes],
        },
        index=nodes,
    )
    start, columns, effects = _effects(model, nodes, weights)
    # The last node that the whole row reaches.
    end = max(set.intersection(*(set(tree.path(leaf)) for leaf in own_leaves.tolist() or [0])))
    return Explanation(
        probabilities=pd.Series(answer, classes),
        start=pd.Series(start, classes),
        effects=pd.DataFrame(effects, [schema.names[at] for at in columns], classes),
        scale="probability" if schema.classes else "prediction",
        nodes=table,
        rule=rule_text(tree, schema, end),
        power=float(getattr(model.smoother, "power", 1)),
        labels=cell_labels(schema, row),
        notes=tuple(_rule_lines(model, schema, end, table)),
    )


def _effects(model: SmoothedTree, nodes: Ints, weights: Floats) -> tuple[Floats, Ints, Floats]:
    """Gives the root's mean estimate, the columns tested, and their effects on each class.

    A part of the row that goes from a node to its child changes the mean estimate that lies ahead
    of it. That change belongs to the node's column.
    """
    tree = model.tree
    ahead = mean_answers.mean_of_leaves(tree, model.estimates)
    stopping = routing.sums_by(nodes, weights, len(tree))
    passing = mean_answers.summed_upwards(tree, stopping)
    entered = 1 + np.flatnonzero(passing[1:] > 0)
    changes = passing[entered, None] * (ahead[entered] - ahead[tree.parent[entered]])
    stops = stopping[entered] > 0
    stopped = entered[stops]
    changes[stops] += stopping[stopped, None] * (model.estimates[stopped] - ahead[stopped])
    columns, which = np.unique(tree.column[tree.parent[entered]], return_inverse=True)
    effects = np.zeros((len(columns), tree.n_classes))
    np.add.at(effects, which, changes)
    order = np.argsort(-np.abs(effects).sum(axis=1), kind="stable")
    return ahead[0], columns[order], effects[order]


def _rule_lines(model: SmoothedTree, schema: Schema, end: int, table: pd.DataFrame) -> list[str]:
    tree = model.tree
    lines = [f"The row's rule: {rule_text(tree, schema, end)}"]
    lines.append(f"Training rows under that rule: {by_class(schema, tree.counts[end], False)}")
    if tree.kind[end] != LEAF and len(table):
        name = printable(schema.names[tree.column[end]])
        lines.append(f"There {name} is missing, so the row takes every branch in part.")
    if model.mixes_leaves:
        others = table["weight"][table["fails"]]
        lines.append(
            f"This model mixes leaves: {others.sum():.0%} of the answer's weight is on "
            f"{counted(len(others), 'node')} whose rules the row does not meet."
        )
    elif len(table) > 1:
        lines.append(f"The answer is the mean of {len(table):,} leaves, by weight:")
        lines += mixture_lines(schema, model.estimates[table.index], table)
    return lines
