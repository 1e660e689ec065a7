"""A report as plain text in blocks. Each format escapes the text as it writes it."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

_MOST_CELLS_READ = 1500
# A note that starts so is left out of text that has no bold.
BOLD_MARKS = "Bold marks"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Cell:
    """``mark`` is ● or ○, for a significant difference."""

    text: str
    strong: bool = False
    mark: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.mark}" if self.mark else self.text


@dataclass(frozen=True)
class Table:
    """The first column names the rows. The others are numbers, unless ``prose`` is set.

    When a table is split, its columns stay in groups of ``together``, and the first ``pinned`` of
    them are in every part. The last ``footer`` rows sum up the others. A table with a ``name``
    is also written to a LaTeX file of that name. ``advice`` is for the person who runs wekapet,
    so a paper's captions leave it out.
    """

    title: str
    header: list[str]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    prose: bool = False
    together: int = 1
    pinned: int = 0
    footer: int = 0
    name: str = ""
    advice: list[str] = field(default_factory=list)

    @property
    def is_too_large_to_read(self) -> bool:
        return len(self.rows) * len(self.header) > _MOST_CELLS_READ

    @cached_property
    def marked_columns(self) -> set[int]:
        """Where marks need room of their own, so that the digits line up."""
        return {at for row in self.rows for at, cell in enumerate(row) if cell.mark}

    @cached_property
    def widths(self) -> list[int]:
        columns = zip(self.header, *(map(str, row) for row in self.rows), strict=True)
        return [max(map(len, column)) for column in columns]

    def fitted(self, characters: int, padding: int) -> list["Table"]:
        """In as few parts as fit a line of that many characters."""
        for most in range(len(self.header), self.together + self.pinned, -1):
            parts = self.parts(most)
            if all(sum(part.widths) + padding * len(part.header) <= characters for part in parts):
                return parts
        return self.parts(self.together + self.pinned)

    def parts(self, most: int) -> list["Table"]:
        """Side by side in even parts of ``most`` columns or fewer, each with the row names."""
        kept = 1 + self.pinned
        groups = (len(self.header) - kept) // self.together
        count = math.ceil(groups / max((most - self.pinned) // self.together, 1))
        if count <= 1 or self.prose:
            return [self]
        size = math.ceil(groups / count) * self.together
        spans = [slice(first, first + size) for first in range(kept, len(self.header), size)]
        return [
            replace(
                self,
                title=self.title if span == spans[0] else f"{self.title} (continued)",
                header=[*self.header[:kept], *self.header[span]],
                rows=[[*row[:kept], *row[span]] for row in self.rows],
                notes=self.notes if span == spans[-1] else [],
                advice=self.advice if span == spans[-1] else [],
            )
            for span in spans
        ]


@dataclass(frozen=True)
class Picture:
    """``figure`` is Matplotlib's; ``name`` is the stem of its files."""

    name: str
    caption: str
    figure: Any
    # Its bytes by format, once drawn. A page and a figure's own file share them.
    drawn: dict[str, bytes] = field(default_factory=dict, compare=False)


Block = Heading | Paragraph | Code | Table | Picture


def cells(*texts: object) -> list[Cell]:
    return [text if isinstance(text, Cell) else Cell(str(text)) for text in texts]


def file_stem(name: str) -> str:
    """Spell a name so that a file and a LaTeX label can have it."""
    return re.sub(r"[^A-Za-z0-9_]", lambda odd: f"-{ord(odd[0]):x}", name)


def number(value: float, decimals: int) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if math.isnan(value):
        return "n/a"
    return f"{value:.{decimals}f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, 3)


def p_equals(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"
