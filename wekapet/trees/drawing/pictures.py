"""Draws outlines as Graphviz's DOT, and as SVG that needs no other program."""

import textwrap
import unicodedata
from collections.abc import Sequence
from html import escape

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.errors import printable
from wekapet.trees.drawing.page import Outline

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999")

_CHARACTER, _ROW, _INDENT, _GAP, _MARGIN, _BAR = 7.3, 19, 18, 14, 12, 100
_LABEL_CHARACTERS, _NOTE_CHARACTERS = 72, 100
_GREY = ' fill="#555"'


def dot_string(*lines: str) -> str:
    # Graphviz reads HTML entities even in plain labels.
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return '"' + "\\n".join(escaped).replace("&", "&amp;") + '"'


def outlines_dot(outlines: Sequence[Outline]) -> str:
    lines = ["digraph tree {", "  rankdir=LR; labelloc=t; labeljust=l;"]
    lines.append('  graph [fontname="Helvetica"]; node [shape=box, fontname="Helvetica"];')
    first = 0
    for number, outline in enumerate(outlines):
        caption = _wrapped(outline.title, outline.warning, *outline.notes)
        lines.append(f"  subgraph cluster_{number} {{ peripheries=0; label={dot_string(*caption)};")
        for at, (entry, parent) in enumerate(zip(outline.entries, outline.parents(), strict=True)):
            texts = filter(None, (entry.label, entry.size, entry.answer, entry.folded))
            style = ", style=rounded" if entry.is_leaf else ", style=dashed" * bool(entry.folded)
            lines.append(f"  n{first + at} [label={dot_string(*texts)}{style}];")
            if parent >= 0:
                lines.append(f"  n{first + parent} -> n{first + at};")
        lines.append("  }")
        first += len(outline.entries)
    return "\n".join([*lines, "}"])


def outlines_svg(outlines: Sequence[Outline]) -> str:
    """Draws an indented line for each node, with its size and probabilities in columns beside."""
    page = _Page()
    for outline in outlines:
        page.add(outline)
    across, down = page.right + _MARGIN, page.y - _ROW
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across:.0f}" height="{down:.0f}" '
            f'viewBox="0 0 {across:.0f} {down:.0f}" font-family="monospace" font-size="12">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *page.parts,
            "</svg>",
        ]
    )


class _Page:
    """An SVG in the making. ``y`` is the middle of its next line, and ``right`` its right edge."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.y = _MARGIN + _ROW // 2
        self.right = 0.0

    def add(self, outline: Outline) -> None:
        self._paragraphs([outline.title], ' font-weight="bold"')
        self._paragraphs([outline.warning], ' fill="#a33000"')
        if outline.has_bars:
            self._key(outline.classes)
        self._entries(outline)
        self.y += _ROW // 2
        self._paragraphs(outline.notes, _GREY)
        self.y += _ROW

    def _entries(self, outline: Outline) -> None:
        entries = outline.entries
        labels = [_wrapped_label(entry.label) for entry in entries]
        lefts = [_MARGIN + _INDENT * entry.depth for entry in entries]
        ends = [left + max(map(_width, lines)) for left, lines in zip(lefts, labels, strict=True)]
        sizes_at = max(ends) + _GAP
        bars_at = sizes_at + max(_width(entry.size) for entry in entries) + _GAP
        answers_at = bars_at + (_BAR + _GAP) * outline.has_bars
        longest = max(np.abs(0 if one.effects is None else one.effects).sum() for one in entries)
        bottoms: list[int] = []
        for entry, parent, lines, x in zip(entries, outline.parents(), labels, lefts, strict=True):
            if entry.is_leaf:
                top, height = self.y - _ROW // 2, _ROW * len(lines) - 1
                self._rectangle(x - 3, top, answers_at - x - 4, height, "#eef1f4")
            if parent >= 0:
                path = f"M{lefts[parent] + 4} {bottoms[parent] + 8}V{self.y}H{x - 3}"
                self.parts.append(f'<path d="{path}" fill="none" stroke="#888"/>')
            self._text(sizes_at, entry.size, _GREY)
            if entry.bar is not None:
                self._bar(bars_at, entry.bar, entry.is_exact)
            if entry.effects is not None:
                middle, parts = bars_at + _BAR / 2, entry.effects / (2 * longest or 1)
                self._bar(middle + parts.clip(max=0).sum() * _BAR, -parts.clip(max=0), True)
                self._bar(middle, parts.clip(min=0), True)
                self._rectangle(middle - 0.5, self.y - _ROW // 2, 1, _ROW, "#555")
            end = self._text(answers_at, entry.answer)
            self._text(end + _GAP * bool(entry.answer), entry.folded, _GREY)
            for line in lines:
                self._text(x, line)
                self.y += _ROW
            bottoms.append(self.y - _ROW)

    def _bar(self, x: float, probabilities: Floats, is_exact: bool) -> None:
        """A mean is drawn thinner than an answer."""
        spans, half = probabilities / max(1, probabilities.sum()) * _BAR, 6 if is_exact else 3
        for label, (end, span) in enumerate(zip(np.cumsum(spans), spans, strict=True)):
            if span > 0.1:
                colour = COLOURS[label % len(COLOURS)]
                self._rectangle(x + end - span, self.y - half, span, 2 * half, colour)

    def _key(self, classes: Sequence[str]) -> None:
        if len(classes) > len(COLOURS):
            return
        x = float(_MARGIN)
        for name, colour in zip(map(printable, classes), COLOURS, strict=False):
            if x > _MARGIN and x + _width(name) > _NOTE_CHARACTERS * _CHARACTER:
                x, self.y = _MARGIN, self.y + _ROW
            self._rectangle(x, self.y - 6, 12, 12, colour)
            x = self._text(x + 16, name) + 16
        self.y += _ROW * 3 // 2

    def _paragraphs(self, texts: Sequence[str], style: str) -> None:
        for line in _wrapped(*texts):
            self._text(_MARGIN, line, style)
            self.y += _ROW

    def _text(self, x: float, text: str, style: str = "") -> float:
        """Writes the text at x on the current line, and returns the x at which it ends."""
        if text:
            self.parts.append(f'<text x="{x:.1f}" y="{self.y + 4}"{style}>{escape(text)}</text>')
            self.right = max(self.right, x + _width(text))
        return x + _width(text)

    def _rectangle(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self.right = max(self.right, x + width)
        self.parts.append(
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{fill}"/>'
        )


def _wrapped(*texts: str) -> list[str]:
    return [line for text in texts for line in textwrap.wrap(text, _NOTE_CHARACTERS)]


def _wrapped_label(label: str) -> list[str]:
    return textwrap.wrap(label, _LABEL_CHARACTERS, break_on_hyphens=False) or [""]


def _width(text: str) -> float:
    return _CHARACTER * sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
