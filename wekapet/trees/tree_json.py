"""The JSON form of a tree: a flat list of nodes, so that depth is no limit."""

import json
from typing import Any

from wekapet.data.dataset import Schema
from wekapet.trees.smoother import SmoothedTree
from wekapet.trees.text import branch_test
from wekapet.trees.tree import LEAF

FORMAT_VERSION = 1


def tree_json(
    model: SmoothedTree, schema: Schema, max_depth: int | None = None, **more: Any
) -> str:
    tree = model.tree
    levels = tree.levels if max_depth is None else tree.levels[: max_depth + 1]
    nodes = []
    for node in range(levels[-1].stop):
        described: dict[str, Any] = {
            "counts": tree.counts[node].tolist(),
            "probabilities": model.estimates[node].tolist(),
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
    return json.dumps(head, ensure_ascii=False)[:-1] + ', "nodes": [\n' + ",\n".join(nodes) + "\n]}"


def _branch(model: SmoothedTree, schema: Schema, child: int) -> dict[str, Any]:
    column, operator, value = branch_test(model.tree, schema, child)
    return {
        "op": operator,
        "value": column.values[int(value)] if column.is_nominal else value,
        "node": child,
        "share": float(model.tree.share[child]),
    }
