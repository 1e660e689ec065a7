"""A tree as indented text and as rules."""

import json
import re
from collections.abc import Iterator

import numpy as np

from wekapet.data.dataset import Column, Floats, Schema
from wekapet.trees.smoother import SmoothedTree
from wekapet.trees.tree import EACH_VALUE, LEAF, ONE_VALUE, Tree

_MOST_CLASSES_SHOWN = 6


def printable(text: str) -> str:
    """Line breaks and terminal controls in a name are shown, not obeyed."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def cell_text(column: Column, value: float, exact: bool = False) -> str:
    if np.isnan(value):
        return "?"
    if column.is_nominal:
        return printable(column.values[int(value)])
    if column.kind == "date" and abs(value) < 1e15:
        return str(np.datetime_as_string(np.datetime64(int(value), "ms"), unit="auto"))
    return repr(float(value)).removesuffix(".0") if exact else f"{value:.7g}"


def branch_test(tree: Tree, schema: Schema, node: int) -> tuple[Column, str, float]:
    """The column, operator and value of the test that leads to a node."""
    parent = int(tree.parent[node])
    column, position = schema.columns[tree.column[parent]], node - int(tree.first_child[parent])
    if tree.kind[parent] == EACH_VALUE:
        return column, "=", position
    operators = ("=", "!=") if tree.kind[parent] == ONE_VALUE else ("<=", ">")
    return column, operators[position], float(tree.value[parent])


def condition(tree: Tree, schema: Schema, node: int) -> str:
    if node == 0:
        return "all rows"
    column, operator, value = branch_test(tree, schema, node)
    return f"{printable(column.name)} {operator} {cell_text(column, value)}"


def by_class(schema: Schema, values: Floats, probabilities: bool) -> str:
    """Every class in order if they are few; otherwise the largest."""
    order = list(range(len(values)))
    if len(order) > _MOST_CLASSES_SHOWN:
        order = [at for at in np.argsort(-values, kind="stable")[:4] if values[at] > 0]
    texts = [
        f"{printable(schema.classes[at])} "
        + (f"{values[at]:.3f}" if probabilities else number(values[at]))
        for at in order
    ]
    more = len(values) > _MOST_CLASSES_SHOWN and (values > 0).sum() > len(order)
    return ", ".join([*texts, *(["..."] if more else [])]) or "none"


def walk(tree: Tree, max_depth: int | None = None) -> Iterator[tuple[int, int, bool]]:
    """(node, depth, whether it ends a branch), depth first."""
    pending = [(0, 0)]
    while pending:
        node, depth = pending.pop()
        is_end = bool(tree.kind[node] == LEAF) or depth == max_depth
        yield node, depth, is_end
        if not is_end:
            pending += [(child, depth + 1) for child in reversed(tree.children(node))]


def leaves_below(tree: Tree) -> Floats:
    below: Floats = (tree.kind == LEAF).astype(np.float64)
    for level in reversed(tree.levels[1:]):
        np.add.at(below, tree.parent[level], below[level])
    return below


def tree_text(model: SmoothedTree, schema: Schema, max_depth: int | None = None) -> str:
    tree, below = model.tree, leaves_below(model.tree)
    lines = []
    for node, depth, is_end in walk(tree, max_depth):
        line = f"{'|   ' * depth}{condition(tree, schema, node)}"
        line += f"  [{by_class(schema, tree.counts[node], False)}]"
        if tree.kind[node] == LEAF:
            line += f"  ->  {by_class(schema, model.estimates[node], True)}"
        elif is_end:
            line += f"  ... {below[node]:,.0f} leaves below"
        lines.append(line)
    size = f"Leaves: {len(tree.leaves):,}. Depth: {len(tree.levels) - 1}."
    key = f"[class counts]  ->  probabilities by {model.smoother!r}."
    return "\n".join([*lines, "", f"{size} {key}", *filter(None, [model.smoother.caveat])])


def rules_text(model: SmoothedTree, schema: Schema, max_depth: int | None = None) -> str:
    """One rule per leaf. Thresholds are exact, and a class left out has probability zero."""
    tree, lines = model.tree, []
    for node in (node for node, _, is_end in walk(tree, max_depth) if is_end):
        tests = []
        for step in tree.path(node)[1:]:
            column, operator, value = branch_test(tree, schema, step)
            text = (
                column.values[int(value)] if column.is_nominal else cell_text(column, value, True)
            )
            tests.append(f"{_word(column.name)} {operator} {_word(text)}")
        pairs = zip(schema.classes, model.estimates[node], strict=True)
        answer = ", ".join(f"{_word(name)} {p:.6g}" for name, p in pairs if p > 0)
        cut = "" if tree.kind[node] == LEAF else "; cut short"
        support = f"support {number(tree.totals[node])}{cut}"
        lines.append(f"IF {' AND '.join(tests) or 'true'} THEN {answer} ({support})")
    return "\n".join([*lines, *filter(None, [model.smoother.caveat])])


def _word(text: str) -> str:
    is_plain = re.fullmatch(r"[\w.:+-]+", text) and text not in ("AND", "THEN")
    return text if is_plain else printable(json.dumps(text, ensure_ascii=False))
