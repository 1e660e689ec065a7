"""The JSON form of a tree: a flat list of nodes, so that depth is no limit."""

import json
from typing import Any

import numpy as np

from wekapet.data.dataset import Schema
from wekapet.trees.fitted_model import SmoothedTree
from wekapet.trees.tree import LEAF
from wekapet.trees.views.conditions import branch_condition
from wekapet.trees.views.outlines import mixing_warning, shown_probabilities

FORMAT_VERSION = 1


def tree_json(
    model: SmoothedTree, schema: Schema, max_depth: int | None = None, **more: Any
) -> str:
    tree = model.tree
    levels = tree.levels if max_depth is None else tree.levels[: max_depth + 1]
    nodes, shown = [], shown_probabilities(model) if model.mixes_leaves else model.estimates
    for node in range(levels[-1].stop):
        described: dict[str, Any] = {
            "counts": tree.counts[node].tolist(),
            "probabilities": None if np.isnan(shown[node, 0]) else shown[node].tolist(),
        }
        if tree.kind[node] != LEAF and node >= levels[-1].start:
            described["cut"] = True
        elif tree.kind[node] != LEAF:
            branches = [_branch(model, schema, child) for child in tree.children(node)]
            described = {
                "column": schema.names[tree.column[node]],
                "branches": branches,
                **described,
            }
        nodes.append(" " + json.dumps(described, ensure_ascii=False))
    head = {
        "format": "wekapet-tree",
        "version": FORMAT_VERSION,
        **more,
        "classes": schema.classes,
        "smoothing": repr(model.smoother),
    }
    if model.mixes_leaves:
        head["warning"] = mixing_warning(model)
    return json.dumps(head, ensure_ascii=False)[:-1] + ', "nodes": [\n' + ",\n".join(nodes) + "\n]}"


def _branch(model: SmoothedTree, schema: Schema, child: int) -> dict[str, Any]:
    test = branch_condition(model.tree, schema, child)
    values = [test.column.values[int(v)] if test.column.is_nominal else v for v in test.values]
    return {
        "op": test.operator,
        "value": values if test.is_set else values[0],
        "node": child,
        "share": float(model.tree.share[child]),
    }
