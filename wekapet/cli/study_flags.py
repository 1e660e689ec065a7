"""The options of a study's design and of its tables, and what they ask for."""

import math
from typing import Any

import click

from wekapet.cli import flags


def _sizes(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else [float(one.strip(" %")) for one in text.split(",")]
    except ValueError:
        raise click.BadParameter("write percentages, as in 10,25,50,100") from None


design = flags.stacked(
    click.option(
        "--folds", type=click.IntRange(2), metavar="N", help="The number of folds. Default: 10."
    ),
    click.option(
        "--repeats",
        type=click.IntRange(1),
        metavar="N",
        help="How often to shuffle and divide the rows. Default: 10.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0),
        metavar="N",
        help="The seed of the first repeat. Default: 1.",
    ),
    flags.split,
    click.option("--keep-order", is_flag=True, help="Split once, without shuffling."),
    click.option(
        "--test", multiple=True, metavar="FILE", help="Test on this file. Give one for each DATA."
    ),
    flags.groups,
    flags.fold_column,
    click.option(
        "--splits",
        multiple=True,
        metavar="FILE",
        help="Take the folds from this file, with the columns repeat, fold, role and row. Give one "
        "for each DATA.",
    ),
    click.option("--leave-one-out", is_flag=True, help="Test each row, or each group, in turn."),
    click.option(
        "--train-sizes",
        callback=_sizes,
        metavar="10,25,50,100",
        help="Learning curves, on these percentages of the training rows.",
    ),
    flags.regression,
)
reporting = flags.stacked(
    flags.metrics("Default: cll and auc."),
    click.option(
        "--baseline",
        metavar="MODEL",
        help="The model that the others are tested against. Default: the first.",
    ),
    click.option(
        "--holm/--no-holm",
        default=None,
        help="Adjust p-values for the number of models, by Holm's method.",
    ),
    click.option(
        "--rope",
        type=click.FloatRange(0, math.inf, max_open=True),
        metavar="SIZE",
        help="In the Bayesian tests, count differences in the first metric up to this as none.",
    ),
    flags.floor,
    flags.costs,
    click.option(
        "--positive",
        metavar="CLASS",
        help="The class that precision, recall, F and the areas under curves are for, or minority "
        "for each data set's rarest. Default: a weighted average over the classes.",
    ),
    click.option(
        "--alpha",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        metavar="LEVEL",
        help="The significance level. Default: 0.05.",
    ),
    click.option(
        "--posthoc",
        type=click.Choice(["nemenyi", "wilcoxon"]),
        help="The test of the critical-difference diagram. Wilcoxon's has Holm's adjustment. "
        "Default: nemenyi.",
    ),
    click.option(
        "--decimals",
        type=click.IntRange(0, 15),
        metavar="N",
        help="Show every score with this many decimals.",
    ),
    click.option(
        "--percent/--no-percent", default=None, help="Show accuracy, AUC and such as percentages."
    ),
    click.option("--deviation/--no-deviation", default=None, help="Show ± after each mean."),
    click.option(
        "--defaults", is_flag=True, help="Forget the report options that the folder remembers."
    ),
)


def report_options(given: dict[str, Any]) -> dict[str, Any]:
    """Take the report options out of ``given``. Those not given are left to the study folder."""
    from wekapet.metrics.catalog import as_list
    from wekapet.readers.cost_files import read_costs
    from wekapet.report.remembering import USUAL_OPTIONS

    values = {name: given.pop(name, None) for name in USUAL_OPTIONS}
    taken = {name: value for name, value in values.items() if value not in (None, (), [])}
    if "metrics" in taken:
        taken["metrics"] = tuple(as_list(flags.metrics_referred_to(taken["metrics"])))
    if "costs" in taken:
        taken["costs"] = read_costs(taken["costs"])
    return USUAL_OPTIONS | taken if given.pop("defaults", False) else taken
