"""The graph that a Weka scheme draws of its tree, such as REPTree's or M5P's, as an outline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekapet.errors import printable
from wekapet.trees.drawing.page import Entry, Extent, Outline, visible_entries

_STATEMENT = re.compile(r'^(N\w+)(?:\s*->\s*(N\w+))?\s*\[label="((?:[^"\\]|\\.)*)"', re.M | re.S)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def unescaped(text: str) -> str:
    """Undoes Weka's ``Utils.backQuoteChars``."""
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)


@dataclass(frozen=True)
class DrawnTree:
    """Holds each node's label, the test that leads to it, and its children. Parents come first."""

    labels: list[str]
    tests: list[str]
    below: list[list[int]]

    @classmethod
    def from_dot(cls, dot: str) -> "DrawnTree | None":
        """Reads a tree in the DOT that Weka's schemes write. Any other graph gives None."""
        statements = _STATEMENT.findall(dot)
        labels = {name: printable(unescaped(text)) for name, end, text in statements if not end}
        if dot.startswith("digraph") and all(re.match(r"\d+ ?: ", t) for t in labels.values()):
            # REPTree and RandomTree number their nodes.
            labels = {name: text.partition(": ")[2] for name, text in labels.items()}
        edges = [(start, end, text) for start, end, text in statements if end]
        numbers = {name: at for at, name in enumerate(labels)}
        is_tree = sorted(numbers.get(end, 0) for _, end, _ in edges) == [*range(1, len(labels))]
        if not labels or not is_tree or any(numbers.get(a, 1e9) >= numbers[b] for a, b, _ in edges):
            return None
        tree = cls([*labels.values()], ["all rows"] * len(labels), [[] for _ in labels])
        for start, end, text in edges:
            tree.tests[numbers[end]] = f"{labels[start]} {printable(unescaped(text).strip())}"
            tree.below[numbers[start]].append(numbers[end])
        return tree

    def __len__(self) -> int:
        return len(self.labels)

    def children(self, node: int) -> Sequence[int]:
        return self.below[node]

    def outline(self, extent: Extent) -> Outline:
        leaves = np.ones(len(self))
        for node in reversed(range(len(self))):
            leaves[node] = max(1, leaves[self.below[node]].sum())

        def entry_of(node: int, depth: int, folded: str) -> Entry:
            is_leaf = not self.below[node]
            answer = self.labels[node] if is_leaf else ""
            return Entry(depth, self.tests[node], answer=answer, is_leaf=is_leaf, folded=folded)

        entries, folding = visible_entries(self, extent, leaves, leaves, entry_of)
        key = f"Leaves: {leaves[0]:,.0f}. Their labels are Weka's own, and its text has more."
        return Outline(entries, (*folding, key))
