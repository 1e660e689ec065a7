"""Shows how far long work has come: a bar in a terminal, and elsewhere a line now and then."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

Reporter = Callable[[int, int], None]

_SECONDS_BETWEEN_LINES = 30


def progress_reporter(
    wanted: Reporter | bool | None,
) -> contextlib.AbstractContextManager[Reporter | None]:
    """Give what to call for a caller's ``progress``: a bar for True, or the caller's function."""
    return contextlib.nullcontext(wanted or None) if wanted is not True else progress_bar()


@contextlib.contextmanager
def progress_bar() -> Iterator[Reporter]:
    console = Console(stderr=True)
    columns = ("Folds", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    last_line: float | None = None

    def update(done: int, due: int) -> None:
        nonlocal last_line
        if last_line is None:
            resuming = f"Resuming: {done:,} of {due:,} folds are stored."
            print(resuming if done else f"Running {due:,} folds.", file=sys.stderr, flush=True)
            last_line = time.monotonic()
            bar.add_task("", total=due, completed=done)
            bar.start()
        elif not console.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            print(f"{done:,} of {due:,} folds are done.", file=sys.stderr, flush=True)
            last_line = time.monotonic()
        bar.update(bar.task_ids[0], completed=done)

    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()
