"""The command that evaluates one model."""

from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.model_files import open_model, opening
from wekapet.cli.output import note, show_tables
from wekapet.files import refuse_existing, write_atomically
from wekapet.readers.options import ReadOptions


@click.command()
@click.argument("places", nargs=-1, metavar="[FILE] DATA")
@click.option("-m", "--model", help=f"A model to fit, in place of FILE. {flags.MODEL_HELP}")
@click.option("--test", type=PATH, metavar="FILE", help="Train on all of DATA, and test on this.")
@click.option(
    "--folds", type=click.IntRange(2), metavar="N", help="The number of folds. Default: 10."
)
@flags.split
@flags.groups
@flags.fold_column
@flags.preprocess("per-fold")
@flags.regression
@click.option(
    "--seed", type=click.IntRange(0), default=1, help="The seed of the folds and the bootstrap."
)
@flags.metrics("These join the usual ones.")
@click.option(
    "--bootstrap",
    type=click.IntRange(0),
    metavar="N",
    help="The number of samples behind the intervals, or 0 for none.",
)
@click.option(
    "--positive",
    metavar="CLASS",
    help="The class that the thresholds and metrics such as recall are for, or minority. "
    "Default: the second of two.",
)
@flags.floor
@flags.costs
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--out", type=PATH, metavar="FILE", help="Also write one HTML page, with plots.")
@click.option(
    "--predictions", type=PATH, metavar="FILE", help="Also write each row's prediction, as CSV."
)
@flags.overwrite
@opening
@flags.reading()
def evaluate(
    places: tuple[str, ...],
    model: str | None,
    test: Path | None,
    groups: str | None,
    fold_column: str | None,
    preprocess: str,
    regression: bool,
    costs: Path | None,
    as_json: bool,
    out: Path | None,
    predictions: Path | None,
    overwrite: bool,
    reading: ReadOptions,
    **how: Any,
) -> None:
    """Judge a model as Weka's Explorer does.

    \b
    wekapet evaluate FILE DATA                  a saved model, wekapet's or Weka's, on new rows
    wekapet evaluate -m MODEL DATA              ten folds, pooled: Weka's -t
    wekapet evaluate -m MODEL DATA --test NEW   Weka's -t with -T
    """
    from wekapet.evaluation import evaluating
    from wekapet.evaluation.figures import EvaluationOptions
    from wekapet.evaluation.result import heading_of, tables_of
    from wekapet.models.on_jars import on_jar
    from wekapet.readers.cost_files import read_costs
    from wekapet.readers.safe_text import csv_text
    from wekapet.resampling.design_settings import DesignSettings
    from wekapet.study.planning import sources
    from wekapet.study.planning.tasks import target_kind
    from wekapet.study.whole_files import fit_on, learner_and_source

    folds, split = how.pop("folds"), how.pop("split")
    design = DesignSettings(
        folds=folds,
        split=split,
        test=bool(test),
        groups=groups is not None,
        fold_column=fold_column is not None,
    )
    if len(places) != (2 if model is None else 1):
        raise click.UsageError("Give a model FILE and DATA, or -m MODEL and DATA.")
    if model is None and (design != DesignSettings() or preprocess != "none" or regression):
        raise click.UsageError(
            "--test, --folds, --split, --groups, --fold-column, --preprocess and --regression go "
            "with -m. A saved model is tested on DATA as it is."
        )
    if model is not None and (how["train"] or how["smoothing"]):
        raise click.UsageError("--train and --smoothing go with a saved model, not with -m.")
    for path in filter(None, (out, predictions)):
        refuse_existing(path, overwrite)
    asked = {name: how.pop(name) for name in ("floor", "positive", "bootstrap", "seed")}
    asked["metrics"] = flags.metrics_referred_to(how.pop("metrics"))
    asked["costs"] = None if costs is None else read_costs(costs)
    options = EvaluationOptions(**asked, progress=True)
    cv = design.resampling(usual_repeats=1, usual_seed=options.seed)
    model = model and on_jar(model, how["weka"])
    if model is None:
        fitted = open_model(Path(places[0]), target=reading.target, **how)
        found = evaluating.on_test_file(fitted, places[1], reading, options, note)
    elif test is None:
        target = target_kind({"": model}, regression)
        source = sources.load(places[0], reading, preprocess, note, target, groups, fold_column)
        found = evaluating.by_resampling(model, {places[0]: source}, cv, preprocess, options, note)
    else:
        learner, source = learner_and_source(
            model, places[0], reading, preprocess, note, regression
        )
        fit_on(learner, source)
        found = evaluating.on_test_file(learner, test, reading, options, note)
    if out is not None:
        found.write_html(out, overwrite=overwrite)
        note(f"Wrote {out}")
    if predictions is not None:
        write_atomically(predictions, csv_text(found.predictions), overwrite=overwrite)
        note(f"Wrote {predictions}")
    if as_json:
        print(found.to_json())
    else:
        print(*heading_of(found), "", sep="\n")
        show_tables(tables_of(found))
