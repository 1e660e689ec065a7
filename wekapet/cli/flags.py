"""Options that several commands share."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from wekapet.readers.options import DEFAULT_LIMITS, ReadOptions

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
PATH = click.Path(path_type=Path)
MODEL_HELP = "A name from 'wekapet models', a Weka command line, or your own FILE.py:NAME."


def stacked(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(
        lambda inner, one: one(inner), decorators[::-1], command
    )


def _limits(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, int]:
    try:
        return {name: int(float(value)) for name, value in (one.split("=") for one in given)}
    except (ValueError, OverflowError):
        raise click.BadParameter("write NAME=NUMBER, as in classes=5000") from None


_FORMAT = stacked(
    click.option("--separator", metavar="CHAR", help="Between cells; 'tab' for a tab."),
    click.option("--decimal", metavar="CHAR", help="The decimal mark: '.' or ','."),
    click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1250."),
    click.option("--header-row", type=int, metavar="N", help="The header's line; 0 for none."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="Day or month first."),
    click.option("--sheet", metavar="NAME", help="The worksheet of an xlsx file."),
    click.option("--missing", multiple=True, metavar="WORD", help="Also read this as missing."),
    click.option(
        "--limit",
        "limits",
        multiple=True,
        metavar="NAME=N",
        callback=_limits,
        help=f"Raise a limit: {', '.join(DEFAULT_LIMITS)}.",
    ),
)
_COLUMNS = stacked(
    click.option("--target", metavar="COLUMN", help="The class; the last column by default."),
    click.option("--nominal", multiple=True, metavar="COLUMN", help="Read this column as labels."),
    click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave this column out."),
)


def reading(columns: bool = True) -> Decorator:
    """Gives the command one argument, ``reading``, in place of these options."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gathered(**given: Any) -> Any:
            own = {
                name: given.pop(name) for name in ReadOptions.__dataclass_fields__ if name in given
            }
            return command(reading=ReadOptions(**own), **given)

        return stacked(*([_COLUMNS] if columns else []), _FORMAT)(gathered)

    return decorate


def models(default: str) -> Decorator:
    text = f"{MODEL_HELP} NAME= before it names it. Repeatable. Default: {default}."
    return click.option("-m", "--model", "models", multiple=True, metavar="[NAME=]MODEL", help=text)


def folds(repeats: int) -> Decorator:
    return stacked(
        click.option("--folds", type=click.IntRange(2), default=10, show_default=True, metavar="N"),
        click.option(
            "--repeats", type=click.IntRange(1), default=repeats, show_default=True, metavar="N"
        ),
    )


def preprocess(*more: str) -> Decorator:
    text = "'paper' fills in missing values, makes ten bins and drops identifiers"
    return click.option(
        "--preprocess",
        type=click.Choice(["none", "paper", *more]),
        default="none",
        help=text + ("; 'per-fold' fits that on each training fold." if more else "."),
    )


overwrite = click.option("--overwrite", is_flag=True, help="Replace what is there.")
trust = click.option(
    "--trust", multiple=True, metavar="NAME", help="Also load Java classes whose names start so."
)


def _import_each(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> None:
    for place in given:
        from wekapet.models.adapters.users_code import import_code

        import_code(place)


imports = click.option(
    "--import",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_import_each,
    help="Run this first, to register the classes of your own that the model holds.",
)
costs = click.option(
    "--costs", type=PATH, metavar="FILE", help="A cost matrix: actual rows, predicted columns."
)
running = stacked(
    click.option("--out", type=PATH, metavar="DIR", help="Keep the study here; resume from here."),
    click.option(
        "--recompute",
        multiple=True,
        metavar="NAME",
        help="Drop this model's stored folds, and redo them.",
    ),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Every core by default."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    click.option("--stock", is_flag=True, help="Turn off every fast path."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="A model fails on a data set if one fold takes longer.",
    ),
)
scoring = stacked(
    click.option(
        "--metric",
        "metrics",
        multiple=True,
        metavar="NAME",
        help="Such as cll, auc, accuracy, brier or kappa; a wrong name lists them all. Or your own "
        "FILE.py:NAME. Repeatable. Default: cll and auc.",
    ),
    click.option("--baseline", metavar="MODEL", help="Test against this; the first by default."),
    click.option("--holm", is_flag=True, help="Adjust p for the number of models."),
    click.option(
        "--rope",
        type=click.FloatRange(0, math.inf, max_open=True),
        default=0.0,
        metavar="SIZE",
        help="Differences in the first metric up to this are equivalent.",
    ),
    click.option("--floor", type=float, metavar="P", help="The least probability that CLL counts."),
    costs,
)
