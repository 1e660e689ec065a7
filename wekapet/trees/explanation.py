"""How one row's probabilities come about."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekapet.data.dataset import Floats, Schema
from wekapet.trees.smoother import SmoothedTree
from wekapet.trees.text import by_class, cell_text, condition
from wekapet.trees.tree import EACH_VALUE, LEAF, Tree

_NODES_SHOWN = 6


@dataclass(frozen=True, eq=False)
class Explanation:
    """``nodes`` has a row per contributing node, heaviest first: its rule, weight and estimates.

    Their weighted sum, raised to ``power`` and normalised, is ``probabilities``.
    """

    probabilities: pd.Series
    nodes: pd.DataFrame
    power: float
    text: str

    def __repr__(self) -> str:
        return self.text


def rule_of(tree: Tree, schema: Schema, node: int) -> str:
    return " AND ".join(condition(tree, schema, step) for step in tree.path(node)[1:] or [0])


def explain_row(model: SmoothedTree, schema: Schema, row: Floats) -> Explanation:
    tree, values = model.tree, row[None, :]
    answer = model.smoother.predict(tree, model.estimates, values)[0]
    _, nodes, weights = model.smoother.contributions(tree, values)
    order = np.argsort(-weights, kind="stable")
    nodes, weights = nodes[order], weights[order]
    rules = [rule_of(tree, schema, node) for node in nodes]
    lines = ["Path, with each node's [class counts] and its estimate:", *_path(model, schema, row)]
    if len(nodes) > 1:
        lines += ["", f"The answer mixes {len(nodes):,} nodes, by weight:"]
        for node, weight, rule in zip(nodes[:_NODES_SHOWN], weights, rules, strict=False):
            lines.append(
                f"  {weight:.3f}  {rule}  ->  {by_class(schema, model.estimates[node], True)}"
            )
        if len(nodes) > _NODES_SHOWN:
            rest = weights[_NODES_SHOWN:]
            mean = rest @ model.estimates[nodes[_NODES_SHOWN:]] / rest.sum()
            lines.append(
                f"  {rest.sum():.3f}  {len(rest):,} others  ->  {by_class(schema, mean, True)}"
            )
    power = float(getattr(model.smoother, "power", 1))
    if power != 1:
        mixed = by_class(schema, weights @ model.estimates[nodes], True)
        lines += [
            "",
            f"That gives {mixed}, which is raised to the power {power:.3g} and normalised.",
        ]
    lines += ["", f"Probabilities: {by_class(schema, answer, True)}"]
    estimates = {f"p_{name}": model.estimates[nodes, at] for at, name in enumerate(schema.classes)}
    table = pd.DataFrame({"rule": rules, "weight": weights, **estimates}, index=nodes)
    return Explanation(
        pd.Series(answer, index=list(schema.classes)), table, power, "\n".join(lines)
    )


def _path(model: SmoothedTree, schema: Schema, row: Floats) -> list[str]:
    """Where a value is missing, this follows the heaviest branch."""
    tree, node, because, lines = model.tree, 0, "", []
    while True:
        counts = by_class(schema, tree.counts[node], False)
        estimate = by_class(schema, model.estimates[node], True)
        lines.append(f"  {condition(tree, schema, node)}{because}  [{counts}]  ->  {estimate}")
        if tree.kind[node] == LEAF:
            return lines
        at, children = tree.column[node], tree.children(node)
        if np.isnan(row[at]):
            node = children[int(tree.share[children].argmax())]
            because = f"  (missing: {tree.share[node]:.0%} of the row comes this way)"
        else:
            is_evident = tree.kind[node] == EACH_VALUE
            because = "" if is_evident else f"  (it is {cell_text(schema.columns[at], row[at])})"
            node = children[int(tree.branch(np.array([node]), row[[at]])[0])]
