"""Options that several commands share."""

import functools
from collections.abc import Callable, Iterable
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
    click.option("--separator", metavar="CHAR", help="The character between cells, or 'tab'."),
    click.option("--decimal", metavar="CHAR", help="The decimal mark: '.' or ','."),
    click.option(
        "--encoding", metavar="NAME", help="The file's encoding, such as utf-8 or cp1250."
    ),
    click.option(
        "--header-row",
        type=int,
        metavar="N",
        help="The line that has the column names, or 0 for none.",
    ),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy"]),
        help="Whether the day or the month comes first in dates.",
    ),
    click.option("--sheet", metavar="NAME", help="The worksheet of an xlsx file."),
    click.option(
        "--missing", multiple=True, metavar="WORD", help="Also read this as missing. Repeatable."
    ),
    click.option(
        "--unify",
        multiple=True,
        metavar="COLUMN",
        help="Read this column's codes, such as AA and Aa, as one label. Repeatable.",
    ),
    click.option(
        "--totals",
        type=click.Choice(["drop", "keep"]),
        help="What to do with a row that looks like the totals of the others.",
    ),
    click.option(
        "--percent-scale",
        type=int,
        metavar="1|100",
        help="The plain number for 100%, if only this file or the training file has % signs.",
    ),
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
    click.option("--target", metavar="COLUMN", help="The column to predict. Default: the last."),
    click.option(
        "--nominal",
        multiple=True,
        metavar="COLUMN",
        help="Read this column as labels, as typed; COLUMN={b,a} sets their order. Repeatable.",
    ),
    click.option(
        "--numeric",
        multiple=True,
        metavar="COLUMN",
        help="Read this column as numbers, even if it looks like an identifier. Repeatable.",
    ),
    click.option(
        "--text",
        multiple=True,
        metavar="COLUMN",
        help="Read this column as free text, for a scheme such as StringToWordVector. Repeatable.",
    ),
    click.option(
        "--ignore", multiple=True, metavar="COLUMN", help="Leave this column out. Repeatable."
    ),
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
    text = f"{MODEL_HELP} Put NAME= before it to name its column. Repeatable. Default: {default}."
    return click.option("-m", "--model", "models", multiple=True, metavar="[NAME=]MODEL", help=text)


def folds(repeats: int) -> Decorator:
    return stacked(
        click.option(
            "--folds",
            type=click.IntRange(2),
            default=10,
            metavar="N",
            help="The number of folds. Default: 10.",
        ),
        click.option(
            "--repeats",
            type=click.IntRange(1),
            default=repeats,
            metavar="N",
            help=f"How often to shuffle and divide the rows. Default: {repeats}.",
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


overwrite = click.option("--overwrite", is_flag=True, help="Replace an output file that exists.")
weka = click.option(
    "--weka",
    type=PATH,
    metavar="JAR",
    help="Run Weka's models on the version in this weka.jar, and not on the bundled one.",
)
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
    "--costs",
    type=PATH,
    metavar="FILE",
    help="A cost matrix, with a row for each actual class and a column for each predicted one.",
)
running = stacked(
    click.option("--out", type=PATH, metavar="DIR", help="Keep the study here; resume from here."),
    click.option(
        "--recompute",
        multiple=True,
        metavar="NAME",
        help="Drop this model's stored folds, and redo them.",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="The number of folds to run at once. Default: one for each core.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    click.option(
        "--stock",
        is_flag=True,
        help="Run Weka's own code, without fast paths. The results are the same.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="A model fails on a data set if one fold takes longer.",
    ),
)
floor = click.option(
    "--floor",
    type=float,
    metavar="P",
    help="Count smaller probabilities as this in CLL and log loss.",
)
groups = click.option(
    "--groups", metavar="COLUMN", help="Keep the rows that agree in this column in one fold."
)
fold_column = click.option(
    "--fold-column", metavar="COLUMN", help="Test the rows of each value of this column in turn."
)
regression = click.option(
    "--regression",
    is_flag=True,
    help="Take a target of whole numbers as numbers, and not as classes.",
)
split = click.option(
    "--split",
    type=click.FloatRange(1, 100, max_open=True),
    metavar="PERCENT",
    help="Train on this percentage of the rows and test on the rest, as the Experimenter does.",
)


def metrics_referred_to(names: Iterable[str]) -> tuple[Any, ...]:
    """Put the Metric that a FILE.py:NAME refers to in its place."""
    from wekapet.models.adapters.users_code import is_reference, referred_to

    return tuple(referred_to(name) if is_reference(name) else name for name in names)


def metrics(default: str) -> Decorator:
    text = (
        "A metric to show, such as auc, accuracy or brier, or your own FILE.py:NAME. A wrong name "
        f"lists them all. Repeatable. {default}"
    )
    return click.option("--metric", "metrics", multiple=True, metavar="NAME", help=text)
