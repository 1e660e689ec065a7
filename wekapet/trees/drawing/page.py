"""A tree as a list of indented lines, folded to a page. Text, DOT and SVG are made from this."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from wekapet.data.dataset import Floats
from wekapet.errors import ModelError, counted
from wekapet.option_names import option

# A binary tree of 32 leaves just fits.
PAGE_LINES = 64

# A split with more branches than this shows its heaviest when the tree is folded.
_MOST_BRANCHES = 12


@dataclass(frozen=True, eq=False)
class Entry:
    """One line of an outline. ``bar`` holds any probabilities that ``answer`` gives in words.

    ``is_exact`` says that every row that ends here gets that answer. ``effects`` holds any
    points that ``answer`` gives, by class.
    """

    depth: int
    label: str
    counts: str = ""
    size: str = ""
    answer: str = ""
    bar: Floats | None = None
    is_leaf: bool = False
    is_exact: bool = False
    folded: str = ""
    effects: Floats | None = None


@dataclass(frozen=True)
class Outline:
    """A tree's lines, depth first. The ``warning`` is shown above them and the ``notes`` below."""

    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    warning: str = ""
    title: str = ""

    @property
    def has_bars(self) -> bool:
        return any(entry.bar is not None or entry.effects is not None for entry in self.entries)

    def parents(self) -> list[int]:
        """The position of each entry's parent; −1 for a root."""
        latest, parents = {-1: -1}, []
        for position, entry in enumerate(self.entries):
            parents.append(latest[entry.depth - 1])
            latest[entry.depth] = position
        return parents


@dataclass(frozen=True)
class Extent:
    """How much of a tree to show: ``max_depth`` levels, or all if ``full``, or else one page."""

    max_depth: int | None = None
    full: bool = False

    @property
    def folds(self) -> bool:
        return self.max_depth is None and not self.full

    def require_no_depth(self, kind: str) -> None:
        if self.max_depth is not None:
            depth = option("max_depth", flag="depth")
            raise ModelError(f"A {kind} has no depth to limit. Leave out {depth}.")


class Branching(Protocol):
    """Any tree whose nodes are numbered from 0, which is the root."""

    def __len__(self) -> int: ...

    def children(self, node: int) -> Sequence[int]: ...


def visible_entries(
    tree: Branching,
    extent: Extent,
    weights: Floats,
    leaves_below: Floats,
    entry_of: Callable[[int, int, str], Entry],
) -> tuple[tuple[Entry, ...], tuple[str, ...]]:
    """Gives the lines to show and a note on the rest. ``entry_of`` takes (node, depth, folded)."""
    page = _children_that_fit(tree, weights) if extent.folds and len(tree) > PAGE_LINES else None
    entries: list[Entry] = []
    pending: list[tuple[int, int] | Entry] = [(0, 0)]
    while pending:
        if isinstance(item := pending.pop(), Entry):
            entries.append(item)
            continue
        node, depth = item
        children = tree.children(node)
        shown = children if page is None else page.get(node, ())
        if depth == extent.max_depth:
            shown = ()
        is_folded = len(children) and not len(shown)
        below = f"... {counted(int(leaves_below[node]), 'leaf', 'leaves')} below"
        entries.append(entry_of(node, depth, below if is_folded else ""))
        if 0 < len(shown) < len(children):
            rest = int(leaves_below[node] - leaves_below[list(shown)].sum())
            label = counted(len(children) - len(shown), "smaller branch", "smaller branches")
            pending.append(Entry(depth + 1, label, folded=f"... {counted(rest, 'leaf', 'leaves')}"))
        pending += [(child, depth + 1) for child in reversed(shown)]
    hidden = int(leaves_below[0]) - sum(entry.is_leaf for entry in entries)
    if not hidden:
        return tuple(entries), ()
    remedy = f"For all of them, use {option('full', True)}." if extent.folds else ""
    note = f'{hidden:,} of {leaves_below[0]:,.0f} leaves are folded, at "...". {remedy}'
    return tuple(entries), (note.strip(),)


def _children_that_fit(tree: Branching, weights: Floats) -> dict[int, list[int]]:
    """Chooses the children to show of each node that is opened. The heaviest nodes open first."""
    opened, lines, waiting = {}, 1, [(0.0, 0)]
    while waiting:
        _, node = heapq.heappop(waiting)
        children = tree.children(node)
        ranked = sorted(children, key=lambda child: -weights[child])
        shown = [child for child in ranked[:_MOST_BRANCHES] if weights[child] > 0]
        if len(shown) >= len(children) - 1:
            shown = ranked
        needed = len(shown) + (len(shown) < len(children))
        if shown and lines + needed <= PAGE_LINES:
            opened[node], lines = sorted(shown), lines + needed
            for child in shown:
                heapq.heappush(waiting, (-weights[child], child))
    return opened


def outlines_text(outlines: Sequence[Outline]) -> str:
    return "\n\n".join(map(_outline_text, outlines))


def _outline_text(outline: Outline) -> str:
    lines = [line for text in (outline.title, outline.warning) if text for line in (text, "")]
    for entry in outline.entries:
        parts = (
            "|   " * entry.depth + entry.label,
            entry.counts and f"[{entry.counts}]",
            entry.answer and ("->  " if entry.is_exact else "") + entry.answer,
            entry.folded,
        )
        lines.append("  ".join(filter(None, parts)))
    return "\n".join([*lines, "", *outline.notes]).rstrip()
