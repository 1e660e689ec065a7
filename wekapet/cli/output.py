"""Results go to stdout. Notes, warnings and progress go to stderr."""

import contextlib
import errno
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from wekapet.report.document import Cell, Table

_PIPE_WIDTH = 160
_SECONDS_BETWEEN_LINES = 30


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit in silence."""
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def _visible(text: str) -> str:
    return "".join(
        char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text
    )


def note(text: str) -> None:
    print(_visible(text), file=sys.stderr, flush=True)


def say(text: str) -> None:
    """A paragraph, wrapped in a terminal."""
    console = Console()
    print(textwrap.fill(_visible(text), console.width) if console.is_terminal else _visible(text))


def show_tables(tables: Iterable[Table]) -> None:
    console = _Console(highlight=False, soft_wrap=True)
    width = console.width if console.is_terminal else _PIPE_WIDTH
    for table in (
        part for whole in tables if whole.rows for part in whole.fitted(width, padding=3)
    ):
        console.print(Text(_visible(table.title), style="bold"))
        for line in _lines(table):
            console.print(line)
        for text in table.notes:
            say(text)
        print()


def _lines(table: Table) -> Iterator[Text]:
    def shown(cell: Cell, column: int) -> str:
        needs_room = column in table.marked_columns and not cell.mark
        return _visible(str(cell)).replace("\n", "\\n") + ("  " if needs_room else "")

    rows = [[Cell(name) for name in table.header], *table.rows]
    texts = [[shown(cell, column) for column, cell in enumerate(row)] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for row, row_texts in zip(rows, texts, strict=True):
        line = Text()
        for column, (cell, text) in enumerate(zip(row, row_texts, strict=True)):
            space = " " * (widths[column] - cell_len(text))
            text = text + space if table.prose or column == 0 else space + text
            line.append(text + "  ", style="bold" if cell.strong else None)
        line.rstrip()
        yield line
        if row is rows[0]:
            yield Text(
                "─" * min(sum(widths) + 2 * len(widths) - 2, 80 if table.prose else 999),
                style="dim",
            )


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar in a terminal; elsewhere, a line now and then."""
    console = Console(stderr=True)
    columns = ("Folds", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    last_line: float | None = None

    def update(done: int, due: int) -> None:
        nonlocal last_line
        if last_line is None:
            note(
                f"Resuming: {done:,} of {due:,} folds are stored."
                if done
                else f"Running {due:,} folds."
            )
            last_line = time.monotonic()
            bar.add_task("", total=due, completed=done)
            bar.start()
        elif not console.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            note(f"{done:,} of {due:,} folds are done.")
            last_line = time.monotonic()
        bar.update(bar.task_ids[0], completed=done)

    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()
