"""The first node at which a candidate's tree is not J48's."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekapet.crosscheck.structure import nodes
from wekapet.crosscheck.structure.nodes import ColumnScore
from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.data.frames import value_name
from wekapet.errors import DataError
from wekapet.jvm.j48 import split_scores
from wekapet.resampling.splits import Split
from wekapet.trees.conditions import branch_condition, path_text
from wekapet.trees.tree import LEAF, THRESHOLD, Tree


@dataclass(frozen=True)
class Departure:
    repeat: int
    fold: int
    depth: int
    node: str
    weight: float
    weka: str
    candidate: str
    is_tie: bool
    reason: str
    columns: list[ColumnScore]


def first_departure(
    theirs: Any, tree: Tree, command: str, data: Dataset, split: Split
) -> Departure | None:
    """Breadth first, so that the departure nearest the root is found."""
    listed = _checked(theirs, data.schema)
    pending = deque([(0, 0)])
    while pending:
        node, position = pending.popleft()
        other = listed[position]
        if other.get("cut"):
            continue
        pairs = _matching_children(tree, data.schema, node, other)
        counts = other.get("counts")
        if pairs is None or (
            counts is not None and not np.allclose(counts, tree.counts[node], atol=1e-4)
        ):
            return _describe(tree, command, data, split, node, other, same_split=pairs is not None)
        pending += pairs
    return None


def _checked(theirs: Any, schema: Schema) -> list[dict[str, Any]]:
    def refuse(problem: str) -> DataError:
        return DataError(f"The candidate's tree {problem}. See docs/formats.md for its form.")

    listed = theirs.get("nodes") if isinstance(theirs, dict) else None
    if not isinstance(listed, list) or not listed or not all(isinstance(n, dict) for n in listed):
        raise refuse('must be an object with a list of "nodes", the root first')
    if theirs.get("version", 1) != 1:
        raise refuse(f"has the unknown version {theirs['version']!r}")
    classes = theirs.get("classes", schema.classes)
    if not isinstance(classes, list | tuple) or not set(map(value_name, classes)) <= set(
        schema.classes
    ):
        raise refuse("has classes that the data lacks")
    order = [schema.classes.index(value_name(name)) for name in classes]
    checked = []
    for at, node in enumerate(listed):
        try:
            column = (
                schema.columns[schema.names.index(node["column"])] if node.get("branches") else None
            )
            keys = {
                (
                    b["op"],
                    value_name(b["value"]) if column.is_nominal else float(b["value"]),
                ): range(len(listed)).index(b["node"])
                for b in node.get("branches") or ()
                if column is not None
            }
            counts = None
            if "counts" in node:
                counts = np.zeros(len(schema.classes))
                counts[order] = np.array(node["counts"], dtype=float).reshape(len(order))
        except (KeyError, TypeError, ValueError) as error:
            raise refuse(f"has a bad column, branch or count at node {at} ({error!r})") from None
        checked.append(
            {
                "column": column and column.name,
                "keys": keys,
                "counts": counts,
                "cut": node.get("cut"),
            }
        )
    return checked


def _matching_children(
    tree: Tree, schema: Schema, node: int, other: dict[str, Any]
) -> list[tuple[int, int]] | None:
    if tree.kind[node] == LEAF or not other["keys"]:
        return [] if tree.kind[node] == LEAF and not other["keys"] else None
    if other["column"] != schema.names[tree.column[node]]:
        return None
    left, pairs = dict(other["keys"]), []
    for child in tree.children(node):
        test = branch_condition(tree, schema, child)
        column, operator, (value,) = test.column, test.operator, test.values
        key: tuple[str, Any] = (operator, column.values[int(value)] if column.is_nominal else value)
        if not column.is_nominal:
            key = next(
                (k for k in left if k[0] == operator and np.isclose(k[1], value, 1e-9, 0)), key
            )
        if key in left:
            pairs.append((child, left.pop(key)))
        elif not tree.is_empty[child]:
            return None
    return None if left else pairs


def _describe(
    tree: Tree,
    command: str,
    data: Dataset,
    split: Split,
    node: int,
    other: dict[str, Any],
    same_split: bool,
) -> Departure:
    names = data.schema.names
    rows, weights = nodes.rows_at(tree, data, split.train, node)
    scores = split_scores(command, Rows(data, rows), weights)
    ours = None if tree.kind[node] == LEAF else int(tree.column[node])
    theirs = names.index(other["column"]) if other["keys"] else None
    weka, candidate = (
        "is a leaf" if at is None else f"splits on {names[at]!r}" for at in (ours, theirs)
    )
    is_tie = ours is not None and theirs in nodes.ties_with(scores, ours)
    if same_split:
        weka, candidate = (
            f"counts {np.round(c, 4).tolist()}" for c in (tree.counts[node], other["counts"])
        )
        reason = "The splits agree and the counts do not: see how missing values are shared out."
    elif ours is not None and ours == theirs:
        reason = "The column is the same, but its branches differ."
        if tree.kind[node] == THRESHOLD:
            cut, cells = next(iter(other["keys"]))[1], data.values[rows, ours]
            weka, candidate = f"{weka} at {float(tree.value[node])!r}", f"{candidate} at {cut!r}"
            if np.array_equal(cells <= cut, cells <= tree.value[node]):
                reason = (
                    "Both thresholds part the training rows alike. J48 moves its threshold down to "
                    "the nearest value in the training set."
                )
    else:
        reason = _why(scores, ours, theirs, is_tie)
    return Departure(
        split.repeat,
        split.fold,
        len(tree.path(node)) - 1,
        path_text(tree, data.schema, node),
        float(tree.totals[node]),
        weka,
        candidate,
        is_tie,
        reason,
        nodes.described(scores, data, rows, weights),
    )


def _why(scores: Floats, ours: int | None, theirs: int | None, is_tie: bool) -> str:
    valid, gain, ratio, _ = scores.T
    if is_tie:
        return "This is a mere tie in gain ratio. J48 takes the first such column."
    if theirs is None:
        return "The candidate stops, collapses or prunes here, and J48 does not."
    if not valid[theirs]:
        return (
            "J48 may not split on that column here. It needs two branches of -M rows each and, for "
            "a number, a gain above the cost of naming the threshold."
        )
    if ours is None:
        return "J48 stops, collapses or prunes here, and the candidate does not."
    if gain[theirs] >= gain[valid > 0].max() - 1e-9 and ratio[theirs] < ratio[ours]:
        return "The candidate's column has the highest information gain; J48 goes by gain ratio."
    if gain[theirs] < gain[valid > 0].mean() - 1e-3 and ratio[theirs] > ratio[ours]:
        return "Its gain ratio is higher, but J48 passes over columns of less than average gain."
    if ratio[theirs] > ratio[ours]:
        return "J48's own split may have been raised here from below, in pruning."
    return "It is no tie: the candidate's column has a lower gain ratio. Check that calculation."
