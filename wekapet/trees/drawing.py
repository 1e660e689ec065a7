"""A tree as Graphviz's DOT, and as SVG laid out here."""

from html import escape

import numpy as np

from wekapet.data.dataset import Schema
from wekapet.trees.smoother import SmoothedTree
from wekapet.trees.text import by_class, condition, leaves_below, number, printable, walk
from wekapet.trees.tree import LEAF

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999")

_CHARACTER, _BOX_HEIGHT, _ROW, _GAP, _MARGIN = 7.3, 44, 52, 28, 12


def _boxes(
    model: SmoothedTree, schema: Schema, max_depth: int | None
) -> dict[int, tuple[str, str]]:
    tree, below, boxes = model.tree, leaves_below(model.tree), {}
    for node, _, is_end in walk(tree, max_depth):
        detail = f"n = {number(tree.totals[node])}"
        if tree.kind[node] == LEAF:
            detail += f": {by_class(schema, model.estimates[node], True)}"
        elif is_end:
            detail += f", {below[node]:,.0f} leaves below"
        boxes[node] = (condition(tree, schema, node), detail)
    return boxes


def tree_dot(model: SmoothedTree, schema: Schema, max_depth: int | None = None) -> str:
    def quoted(text: str) -> str:
        # Graphviz reads HTML entities even in plain labels.
        return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    lines = ["digraph tree {", "  rankdir=LR;", '  node [shape=box, fontname="Helvetica"];']
    for node, (test, detail) in _boxes(model, schema, max_depth).items():
        style = ", style=rounded" if model.tree.kind[node] == LEAF else ""
        lines.append(f'  n{node} [label="{quoted(test)}\\n{quoted(detail)}"{style}];')
        if node:
            lines.append(f"  n{model.tree.parent[node]} -> n{node};")
    return "\n".join([*lines, "}"])


def tree_svg(model: SmoothedTree, schema: Schema, max_depth: int | None = None) -> str:
    """Left to right, a row for each leaf. The bar under a node is its probabilities."""
    tree, boxes = model.tree, _boxes(model, schema, max_depth)
    visits = list(walk(tree, max_depth))
    width = {node: 16 + _CHARACTER * max(map(len, texts)) for node, texts in boxes.items()}
    left = {0: float(_MARGIN)}
    for node, _, _ in visits[1:]:
        parent = int(tree.parent[node])
        left[node] = left[parent] + width[parent] + _GAP
    ends = [node for node, _, is_end in visits if is_end]
    top = {node: _MARGIN + 26.0 + row * _ROW for row, node in enumerate(ends)}
    for node, _, is_end in reversed(visits):
        if not is_end:
            top[node] = top[tree.children(node)[0]]
    parts, key_width = _key(schema)
    for node, (test, detail) in boxes.items():
        x, y = left[node], top[node]
        if node:
            start = top[int(tree.parent[node])] + _BOX_HEIGHT / 2
            path = f"M{x - _GAP:.1f} {start}h{_GAP / 2}V{y + _BOX_HEIGHT / 2}h{_GAP / 2}"
            parts.append(f'<path d="{path}" fill="none" stroke="#777"/>')
        fill = "#fff" if tree.kind[node] == LEAF else "#f1f3f5"
        parts += [
            _rectangle(x, y, width[node], _BOX_HEIGHT, fill, ' stroke="#777"'),
            f'<text x="{x + 8:.1f}" y="{y + 16}" font-weight="bold">{escape(test)}</text>',
            f'<text x="{x + 8:.1f}" y="{y + 32}">{escape(detail)}</text>',
        ]
        spans = model.estimates[node] / model.estimates[node].sum() * width[node]
        for label, (end, span) in enumerate(zip(np.cumsum(spans), spans, strict=True)):
            if span > 0.1:
                colour = COLOURS[label % len(COLOURS)]
                parts.append(_rectangle(x + end - span, y + _BOX_HEIGHT - 5, span, 5, colour))
    across = max(key_width, *(left[node] + width[node] for node in boxes)) + _MARGIN
    down = top[ends[-1]] + _BOX_HEIGHT + _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across:.0f}" height="{down:.0f}" '
            f'viewBox="0 0 {across:.0f} {down:.0f}" font-family="monospace" font-size="12">',
            _rectangle(0, 0, across, down, "#fff"),
            *parts,
            "</svg>",
        ]
    )


def _key(schema: Schema) -> tuple[list[str], float]:
    parts, x = [], float(_MARGIN)
    if len(schema.classes) <= len(COLOURS):
        for name, colour in zip(map(printable, schema.classes), COLOURS, strict=False):
            parts.append(_rectangle(x, _MARGIN, 12, 12, colour))
            parts.append(f'<text x="{x + 16:.1f}" y="{_MARGIN + 10}">{escape(name)}</text>')
            x += 32 + _CHARACTER * len(name)
    return parts, x


def _rectangle(x: float, y: float, width: float, height: float, fill: str, more: str = "") -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{fill}"{more}/>'
