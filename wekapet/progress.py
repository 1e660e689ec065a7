"""Shows how far long work has come: a bar in a terminal, and elsewhere a line now and then."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

Reporter = Callable[[int, int], None]

_SECONDS_UNANNOUNCED, _SECONDS_APART = 3, 30


def progress_reporter(
    wanted: Reporter | bool | None, what: str = "folds"
) -> contextlib.AbstractContextManager[Reporter | None]:
    """Give what to call for a caller's ``progress``: a bar for True, or the caller's function."""
    return contextlib.nullcontext(wanted or None) if wanted is not True else progress_bar(what)


@contextlib.contextmanager
def progress_bar(what: str = "folds") -> Iterator[Reporter]:
    """Folds are announced at once. Other work shows itself only if it turns out to be long."""
    console = Console(stderr=True)
    columns = (what.capitalize(), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    next_line = time.monotonic() + _SECONDS_UNANNOUNCED

    def update(done: int, due: int) -> None:
        nonlocal next_line
        line = f"{done:,} of {due:,} {what} are done."
        if what == "folds" and not bar.tasks:
            resuming = f"Resuming: {done:,} of {due:,} folds are stored."
            line, next_line = resuming if done else f"Running {due:,} folds.", -math.inf
        if time.monotonic() >= next_line:
            print(line, file=sys.stderr, flush=True)
            next_line = math.inf if console.is_terminal else time.monotonic() + _SECONDS_APART
            if not bar.tasks:
                bar.add_task("", total=due, completed=done)
                bar.start()
        for task in bar.task_ids:
            bar.update(task, completed=done)

    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()
