"""The header and the comments of an export, which are the same in every language."""

import textwrap
from collections.abc import Iterable, Iterator

from wekapet.data.dataset import FRACTION
from wekapet.errors import printable
from wekapet.exporting.computation import Computation, Step

WIDTH = 100
_MOST_LABELS_LISTED = 40
_UNITS = {"": "", "%": " with its % sign", FRACTION: ", where 0.85 is 85%"}
_ORDERS = {"": "", "dmy": " (17/03/2024 or 2024-03-17)", "mdy": " (03/17/2024 or 2024-03-17)"}


def header_lines(computation: Computation, use: str) -> list[str]:
    """Says what the model is and what it takes. No line holds a line break or a control."""
    lines = _wrapped(computation.about)
    if computation.classes:
        lines += _wrapped(f"The classes are {', '.join(map(repr, computation.classes))}.")
    lines += ["", "It reads these columns, and no others:"] * bool(computation.inputs)
    for column in computation.inputs.values():
        written = column.written
        kind = "a number" + _UNITS.get(written.unit, f", in {written.unit}")
        if column.kind == "date":
            kind = f"a date{_ORDERS[written.date_order]}, held here in milliseconds since 1970, UTC"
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
    wrapper = textwrap.TextWrapper(WIDTH - 8, first, later)
    wrapper.break_long_words = wrapper.break_on_hyphens = False
    return wrapper.wrap(printable(text))
