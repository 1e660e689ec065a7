"""The header and the comments of an export, which are the same in every language."""

import textwrap
from collections.abc import Iterable, Iterator

from wekapet.exporting.computation import Computation, Step
from wekapet.trees.drawing.text import printable

WIDTH = 100
_MOST_LABELS_LISTED = 40


def header_lines(computation: Computation, use: str) -> list[str]:
    """Says what the model is and what it takes. No line holds a line break or a control."""
    lines = [line for text in computation.about for line in _wrapped(text)]
    if computation.classes:
        lines += _wrapped(f"The classes are {', '.join(map(repr, computation.classes))}.")
    lines += [
        "",
        "It reads these columns, and no others:" if computation.inputs else "It reads no column.",
    ]
    for column in computation.inputs.values():
        kind = (
            "a date, which the code holds in milliseconds since 1970"
            if column.kind == "date"
            else "a number"
        )
        if column.is_nominal:
            more = len(column.values) - _MOST_LABELS_LISTED
            kind = ", ".join(map(repr, column.values[:_MOST_LABELS_LISTED]))
            kind += f" and {more:,} more, which the code lists" * (more > 0)
        lines += _wrapped(f"{column.name!r}: {kind}", "  ", "      ")
    return [*lines, "", *_wrapped(use)]


def comment_lines(note: str, mark: str) -> list[str]:
    return _wrapped(note, f"{mark} ", f"{mark} ")


def with_new_notes(steps: Iterable[Step]) -> Iterator[tuple[str, Step]]:
    """Gives each step with its note, which is empty where it repeats that of the step before."""
    last = ""
    for step in steps:
        yield ("" if step.note == last else step.note), step
        last = step.note


def _wrapped(text: str, first: str = "", later: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH - 8,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )
