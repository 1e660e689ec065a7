"""Explains how a tree arrives at its probabilities for one row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats, Ints, Schema
from wekapet.errors import counted
from wekapet.trees import routing
from wekapet.trees.drawing.text import by_class, cell_text, printable
from wekapet.trees.fitted_model import SmoothedTree
from wekapet.trees.smoothers import mean_answers
from wekapet.trees.tree import LEAF
from wekapet.trees.views.conditions import rule_text

_COLUMNS_SHOWN, _LEAVES_SHOWN = 8, 5


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a tree answers one row. Printing it gives ``text``.

    Attributes
    ----------
    probabilities : pandas.Series
        The answer, by class.
    nodes : pandas.DataFrame
        A row for each node that the answer is made of, heaviest first: its ``rule``, whether the
        row ``fails`` that rule (only a model that mixes leaves uses such nodes), its ``weight``
        and its estimates, ``p_<class>``.
    power : float
        The estimates' weighted sum, raised to this and normalised, is ``probabilities``.
    text : str
        The answer, what moved it, and the row's rule.
    rule : str
        The tests that the row passes, down to its leaf or to a missing value that divides it.
    start : pandas.Series
        By class, the mean of the leaves' estimates by training weight.
    effects : pandas.DataFrame
        How much the tests on each column (the index) moved each class's probability, largest
        first. ``start`` plus their sum is the answer, before ``power``.
    """

    probabilities: pd.Series
    nodes: pd.DataFrame
    power: float
    text: str
    rule: str
    start: pd.Series
    effects: pd.DataFrame

    def __repr__(self) -> str:
        return self.text


def explain_row(model: SmoothedTree, schema: Schema, row: Floats) -> Explanation:
    tree, values, classes = model.tree, row[None, :], list(schema.classes)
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
            **{f"p_{name}": model.estimates[nodes, at] for at, name in enumerate(classes)},
            "fails": ~own_nodes[nodes],
        },
        index=nodes,
    )
    start, columns, effects = _effects(model, nodes, weights)
    # The last node that the whole row reaches.
    end = max(set.intersection(*(set(tree.path(leaf)) for leaf in own_leaves)))
    power = float(getattr(model.smoother, "power", 1))
    lines = [
        f"Probabilities: {by_class(schema, answer, True)}",
        "",
        *_effect_lines(schema, row, answer, start, columns, effects, power),
        "",
        *_rule_lines(model, schema, end, table),
    ]
    return Explanation(
        pd.Series(answer, index=classes),
        table,
        power,
        "\n".join(lines),
        rule_text(tree, schema, end),
        pd.Series(start, index=classes),
        pd.DataFrame(effects, index=[schema.names[at] for at in columns], columns=classes),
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


def _effect_lines(
    schema: Schema,
    row: Floats,
    answer: Floats,
    start: Floats,
    columns: Ints,
    effects: Floats,
    power: float,
) -> list[str]:
    top = int(answer.argmax())
    order = np.argsort(-np.abs(effects[:, top]), kind="stable")
    shown = [at for at in order[:_COLUMNS_SHOWN] if abs(effects[at, top]) >= 5e-4]
    lines = [f"What moved the probability of {printable(schema.classes[top])}:"]
    lines.append(f"  {start[top]:6.3f}  before any test")
    for at in shown:
        column, cell = schema.columns[columns[at]], row[columns[at]]
        value = "missing" if np.isnan(cell) else cell_text(column, cell)
        lines.append(f"  {effects[at, top]:+6.3f}  {printable(column.name)} is {value}")
    if abs(rest := np.delete(effects[:, top], shown).sum()) >= 5e-4:
        lines.append(f"  {rest:+6.3f}  {counted(len(columns) - len(shown), 'other column')}")
    if abs(last := answer[top] - start[top] - effects[:, top].sum()) >= 5e-4:
        how = "the smoother" if power == 1 else f"raising all to the power {power:.3g}, normalised"
        lines.append(f"  {last:+6.3f}  {how}")
    return [*lines, f"  {answer[top]:6.3f}  in all"]


def _rule_lines(model: SmoothedTree, schema: Schema, end: int, table: pd.DataFrame) -> list[str]:
    tree = model.tree
    lines = [f"The row's rule: {rule_text(tree, schema, end)}"]
    lines.append(f"Training rows under that rule: {by_class(schema, tree.counts[end], False)}")
    if tree.kind[end] != LEAF:
        name = printable(schema.names[tree.column[end]])
        lines.append(f"There {name} is missing, so the row takes every branch in part.")
    if model.mixes_leaves:
        others = table["weight"][table["fails"]]
        lines.append(
            f"This model mixes leaves: {others.sum():.0%} of the answer's weight is on "
            f"{counted(len(others), 'node')} whose rules the row does not meet."
        )
    elif len(table) > 1:
        lines += _leaf_lines(schema, model.estimates, table)
    return lines


def _leaf_lines(schema: Schema, estimates: Floats, table: pd.DataFrame) -> list[str]:
    nodes, weights = table.index.to_numpy(), table["weight"].to_numpy()
    lines = [f"The answer is the mean of {len(nodes):,} leaves, by weight:"]
    for node, weight, rule in zip(nodes[:_LEAVES_SHOWN], weights, table["rule"], strict=False):
        lines.append(f"  {weight:6.3f}  {rule}  ->  {by_class(schema, estimates[node], True)}")
    if len(rest := weights[_LEAVES_SHOWN:]):
        mean = by_class(schema, rest @ estimates[nodes[_LEAVES_SHOWN:]] / rest.sum(), True)
        lines.append(f"  {rest.sum():6.3f}  {counted(len(rest), 'other')}  ->  {mean}")
    return lines
