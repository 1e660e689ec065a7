"""Expands file patterns, which the shells of Windows leave to the program."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

# The arguments of these commands are names in a study.
_TAKE_NAMES = ("drop", "rename")


def expanded(words: Sequence[str], command: click.Command) -> Iterator[str]:
    """Expand only what names files. click would also take the ? of --missing ? for a pattern."""
    option: click.Option | None = None  # The one whose value comes next.
    for word in words:
        if word.startswith(("~/", "~\\")):
            word = str(Path.home() / word[2:])
        if option is not None:
            is_file, option = isinstance(option.type, click.Path), None
        elif isinstance(command, click.Group):
            is_file, command = False, command.commands.get(word, command)
        else:
            options = (one for one in command.params if isinstance(one, click.Option))
            option = next((one for one in options if word in one.opts and not one.is_flag), None)
            is_file = not word.startswith("-") and command.name not in _TAKE_NAMES
        # Path.glob takes no absolute pattern.
        is_pattern = is_file and not glob.glob(glob.escape(word))  # noqa: PTH207
        yield from (is_pattern and sorted(glob.glob(word, recursive=True))) or [word]  # noqa: PTH207
