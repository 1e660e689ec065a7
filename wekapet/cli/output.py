"""Results go to stdout. Notes, warnings and progress go to stderr."""

import contextlib
import errno
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from wekapet.report.as_text import PLAIN_WIDTH, fitted_tables, table_lines, visible
from wekapet.report.document import Table

_SECONDS_BETWEEN_LINES = 30


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit in silence."""
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def note(text: str) -> None:
    print(visible(text), file=sys.stderr, flush=True)


def say(text: str) -> None:
    """A paragraph, wrapped in a terminal."""
    console = Console()
    print(textwrap.fill(visible(text), console.width) if console.is_terminal else visible(text))


def show_tables(tables: Iterable[Table]) -> None:
    console = _Console(highlight=False, soft_wrap=True)
    width = console.width if console.is_terminal else PLAIN_WIDTH
    for table in fitted_tables(tables, width):
        console.print(Text(visible(table.title), style="bold"))
        for line in table_lines(table):
            console.print(line)
        for text in table.notes:
            say(text)
        print()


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
