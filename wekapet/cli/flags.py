"""Makes the flags of declared options, and holds the few others that several commands share."""

import functools
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import click

from wekapet.options.declaring import Option, Options
from wekapet.options.studies import DesignOptions, RowOptions, RunOptions
from wekapet.readers.options import ColumnOptions, ReadOptions

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
PATH = click.Path(path_type=Path)
MODEL_HELP = "A name from 'wekapet models', a Weka command line, or your own FILE.py:NAME."


def stacked(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(
        lambda inner, outer: outer(inner), decorators[::-1], command
    )


def of(group: type[Options], *only: str, without: Collection[str] = ()) -> Decorator:
    """Add the flags of a group's options. The command gets the ones that were given, by name."""
    return stacked(
        *(
            _flag(name, option, getattr(group, name))
            for name, option in group.declared().items()
            if name not in without and (name in only or not only)
        )
    )


def _flag(name: str, option: Option, default: object) -> Decorator:
    def keep_if_given(context: click.Context, parameter: click.Parameter, value: Any) -> None:
        if value is None or value == ():
            return
        try:
            context.params[name] = value if option.parse is None else option.parse(value)
        except (ValueError, OverflowError):
            raise click.BadParameter(f"write it as in {option.metavar}") from None

    word = (option.flag or name).replace("_", "-")
    is_repeatable = (
        option.per_dataset or option.kind is dict or (option.several and not option.parse)
    )
    text = option.help
    if is_repeatable:
        text += " Give one for each DATA." if option.per_dataset else " Repeatable."
    if default and option.kind is not bool:
        text += f" Default: {', '.join(default) if isinstance(default, tuple) else default}."
    return click.option(
        f"--{word}/--no-{word}" if option.negatable else f"--{word}",
        name,
        type=str if option.parse else PATH if option.kind is Path else option.kind,
        is_flag=option.kind is bool or None,
        multiple=is_repeatable,
        default=None,
        metavar=f"[{'|'.join(map(str, option.choices))}]" if option.choices else option.metavar,
        help=text,
        callback=keep_if_given,
        expose_value=False,
    )


def models(default: str) -> Decorator:
    text = f"{MODEL_HELP} Put NAME= before it to name its column. Repeatable. Default: {default}."
    return click.option("-m", "--model", "models", multiple=True, metavar="[NAME=]MODEL", help=text)


reading = of(ReadOptions)
reading_for_a_model = of(ReadOptions, without=ColumnOptions.names())
# The design of a command that takes one table, and so draws no learning curve.
one_design = stacked(of(DesignOptions, without=["train_sizes"]), of(RowOptions))
weka = of(RunOptions, "weka")
overwrite = click.option("--overwrite", is_flag=True, help="Replace an output file that exists.")
trust = click.option(
    "--trust", multiple=True, metavar="NAME", help="Also load Java classes whose names start so."
)
