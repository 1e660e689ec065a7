"""Fills commands.md with each command's help, as click holds it."""

import inspect
import re
from collections.abc import Iterator

import click
from sphinx.application import Sphinx

from wekapet.cli.main import main


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))


def _blocks(context: click.Context) -> Iterator[str]:
    """The Markdown for one command, followed by that of the commands within it."""
    command = context.command
    yield f"## {context.command_path}"
    yield f"```text\n{context.command_path} {' '.join(command.collect_usage_pieces(context))}\n```"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        # click keeps the lines of a paragraph that starts with a backspace.
        keeps_lines = paragraph.startswith("\b")
        yield f"```text{paragraph[1:]}\n```" if keeps_lines else _escaped(paragraph)
    options = [
        option.get_help_record(context)
        for option in command.params
        if isinstance(option, click.Option) and not option.hidden
    ]
    if options:
        yield "| Option | Meaning |\n|---|---|\n" + "\n".join(
            "| `{}` | {} |".format(flags.replace("|", r"\|"), _escaped(meaning))
            for flags, meaning in options
        )
    if isinstance(command, click.Group):
        for name, inner in sorted(command.commands.items()):
            yield from _blocks(click.Context(inner, parent=context, info_name=name))


def _add_commands(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "commands":
        source[0] = "\n\n".join([source[0], *_blocks(click.Context(main, info_name="wekapet"))])


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _add_commands)
    return {"parallel_read_safe": True}
