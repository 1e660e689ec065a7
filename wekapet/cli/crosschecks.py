"""The commands that test another implementation against Weka: folds and check."""

from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.output import note
from wekapet.readers.options import ReadOptions


@click.command()
@click.argument("data")
@click.option("--out", required=True, type=PATH, metavar="DIR", help="A new or empty folder.")
@flags.models("none")
@flags.regression
@flags.preprocess()
@flags.folds(repeats=1)
@flags.reading()
def folds(
    data: str,
    out: Path,
    models: tuple[str, ...],
    regression: bool,
    preprocess: str,
    folds: int,
    repeats: int,
    reading: ReadOptions,
) -> None:
    """Export the data, the folds and Weka's answers, for testing a port without a JVM."""
    from wekapet.crosscheck.kit import write_kit
    from wekapet.crosscheck.running.problem import Problem
    from wekapet.resampling.weka_kfold import WekaKFold
    from wekapet.study.planning.tasks import target_kind

    cv, target = WekaKFold(folds, repeats), target_kind(models or None, regression)
    write_kit(Problem.of(data, preprocess, cv, target, reading, note), out, models or None)
    print(out)


@click.command()
@click.argument("data")
@click.option(
    "--against", required=True, metavar="MODEL", help="The model that yours should equal."
)
@click.option("--estimator", metavar="MODULE:NAME", help="A scikit-learn-style class or object.")
@click.option("--command", metavar="CMD", help="A command with {train}, {test} and {out}.")
@click.option("--predictions", type=PATH, metavar="FILE", help="Predictions for 'wekapet folds'.")
@click.option("--tree", type=PATH, metavar="FILE", help="Your tree, or TAN's parents, as JSON.")
@click.option(
    "--data-format",
    type=click.Choice(["csv", "arff"]),
    default="csv",
    help="The format of the files that a command gets as {train} and {test}.",
)
@click.option(
    "--tolerance",
    default=1e-6,
    show_default=True,
    help="The largest difference that counts as agreement; for a number, in standard deviations.",
)
@click.option("--label-tolerance", default=0.0, help="The share of labels that may differ.")
@click.option(
    "--timeout",
    default=60.0,
    show_default=True,
    metavar="SECONDS",
    help="The time allowed for one fold.",
)
@click.option(
    "--minimize",
    type=PATH,
    is_flag=False,
    flag_value="minimal.arff",
    metavar="[FILE]",
    help="Shrink a disagreement, and write it here (minimal.arff).",
)
@click.option("--budget", default=300, show_default=True, help="How many runs shrinking may take.")
@click.option("--last-row", is_flag=True, help="Test the last row alone, as --minimize writes it.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@flags.overwrite
@flags.weka
@flags.regression
@flags.preprocess()
@flags.folds(repeats=1)
@flags.reading()
def check(
    data: str,
    against: str,
    regression: bool,
    preprocess: str,
    folds: int,
    repeats: int,
    last_row: bool,
    as_json: bool,
    reading: ReadOptions,
    **given: Any,
) -> None:
    """Run another implementation on Weka's folds, and say where it departs from Weka."""
    from wekapet.crosscheck.checking import Check
    from wekapet.crosscheck.running.problem import Problem
    from wekapet.resampling.last_row import LastRow
    from wekapet.resampling.weka_kfold import WekaKFold
    from wekapet.study.planning.tasks import target_kind

    if sum(given[name] is not None for name in ("estimator", "command", "predictions")) != 1:
        raise click.UsageError("Give exactly one of --estimator, --command and --predictions.")
    plan = Check(against, **given)
    cv = LastRow() if last_row else WekaKFold(folds, repeats)
    target = target_kind([against], regression, plan.weka)
    verdict = plan.run(Problem.of(data, preprocess, cv, target, reading, note))
    print(verdict.to_json() if as_json else verdict)
    click.get_current_context().exit(0 if verdict.agrees else 1)
