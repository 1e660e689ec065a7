"""Prints results. They go to stdout, while notes, warnings and progress go to stderr."""

import errno
import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from wekapet.errors import visible
from wekapet.report.as_text import PLAIN_WIDTH, fitted_tables, table_lines
from wekapet.report.document import Table


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which means that work failed."""
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def say(text: str) -> None:
    """A paragraph, wrapped in a terminal."""
    console = Console()
    print(textwrap.fill(visible(text), console.width) if console.is_terminal else visible(text))


def show_tables(tables: Iterable[Table]) -> None:
    console = _Console(highlight=False, soft_wrap=True)
    width = console.width if console.is_terminal else PLAIN_WIDTH
    for table in fitted_tables(tables, width, has_bold=console.color_system is not None):
        console.print(Text(visible(table.title), style="bold"))
        for line in table_lines(table):
            console.print(line)
        for text in (*table.notes, *table.advice):
            say(text)
        print()
