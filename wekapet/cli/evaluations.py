"""The commands that judge one model or one port of it: evaluate, folds and check."""

from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.model_files import open_model, opening
from wekapet.cli.output import show_tables
from wekapet.files import refuse_existing, write_atomically
from wekapet.options.judging import CheckOptions, EvaluationOptions
from wekapet.options.studies import DecisionOptions, DesignOptions, RowOptions, RunOptions
from wekapet.remarks import collected, note


@click.command()
@click.argument("places", nargs=-1, metavar="[FILE] DATA")
@click.option("-m", "--model", help=f"A model to fit, in place of FILE. {flags.MODEL_HELP}")
@flags.of(DesignOptions, without=["train_sizes", "seed"])
@flags.of(RowOptions)
@flags.of(EvaluationOptions)
@flags.of(DecisionOptions, "threshold")
@flags.of(RunOptions, "jobs", "stock")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--out", type=PATH, metavar="FILE", help="Also write one HTML page, with plots.")
@click.option(
    "--predictions", type=PATH, metavar="FILE", help="Also write each row's prediction, as CSV."
)
@flags.overwrite
@opening
@flags.reading
def evaluate(
    places: tuple[str, ...],
    model: str | None,
    as_json: bool,
    out: Path | None,
    predictions: Path | None,
    overwrite: bool,
    **given: Any,
) -> None:
    """Judge a model as Weka's Explorer does.

    \b
    wekapet evaluate FILE DATA                  a saved model, wekapet's or Weka's, on new rows
    wekapet evaluate -m MODEL DATA              ten folds, pooled: Weka's -t
    wekapet evaluate -m MODEL DATA --test NEW   Weka's -t with -T
    """
    from wekapet.evaluation import layout
    from wekapet.evaluation.evaluating import evaluate_by_resampling, evaluate_fitted
    from wekapet.evaluation.result import evaluation_of
    from wekapet.models.decided import decided_by
    from wekapet.readers.safe_text import csv_text

    if len(places) != (2 if model is None else 1):
        raise click.UsageError("Give a model FILE and DATA, or -m MODEL and DATA.")
    if model is None and "threshold" in given:
        raise click.UsageError(
            "--threshold goes with -m. A saved model has the one that fit gave it."
        )
    for path in filter(None, (out, predictions)):
        refuse_existing(path, overwrite)
    given["progress"] = True
    if model is None:
        with collected() as on_opening:
            fitted = open_model(Path(places[0]), given)
        figures = evaluate_fitted(fitted, places[1], given, on_opening)
    elif given.pop("train") or given.pop("smoothing"):
        raise click.UsageError("--train and --smoothing go with a saved model, not with -m.")
    else:
        del given["trust"]
        if "threshold" in given:
            rule = {"threshold": given.pop("threshold"), "positive": given.get("positive")}
            model = decided_by(model, rule)
        figures = evaluate_by_resampling(model, places[0], given)
    evaluation = evaluation_of(figures)
    if out is not None:
        evaluation.write_html(out, overwrite=overwrite)
        note(f"Wrote {out}")
    if predictions is not None:
        write_atomically(predictions, csv_text(evaluation.predictions), overwrite=overwrite)
        note(f"Wrote {predictions}")
    if as_json:
        print(evaluation.to_json())
    else:
        print(*layout.heading(figures), "", sep="\n")
        show_tables(layout.tables(figures))


@click.command()
@click.argument("data")
@click.option("--out", required=True, type=PATH, metavar="DIR", help="A new or empty folder.")
@flags.models("none")
@flags.one_design
@flags.reading
def folds(data: str, out: Path, models: tuple[str, ...], **given: Any) -> None:
    """Export the data, the folds and Weka's answers, for testing a port without a JVM."""
    from wekapet.crosscheck.kit import export_folds

    export_folds(data, out, models, **given)
    print(out)


@click.command()
@click.argument("data")
@click.option(
    "--against", required=True, metavar="MODEL", help="The model that yours should equal."
)
@flags.of(CheckOptions)
@click.option(
    "--minimize",
    type=PATH,
    is_flag=False,
    flag_value="minimal.arff",
    metavar="[FILE]",
    help="Shrink a disagreement, and write it here (minimal.arff).",
)
@click.option("--last-row", is_flag=True, help="Test the last row alone, as --minimize writes it.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@flags.overwrite
@flags.weka
@flags.one_design
@flags.reading
def check(data: str, against: str, last_row: bool, as_json: bool, **given: Any) -> None:
    """Run another implementation on Weka's folds, and say where it departs from Weka."""
    from wekapet.crosscheck import checking
    from wekapet.resampling.given_folds import LastRow

    if last_row:
        given |= {"cv": LastRow(), "folds": None, "repeats": None}
    verdict = checking.check(data, against, **{"timeout": checking.USUAL_SECONDS, **given})
    print(verdict.to_json() if as_json else verdict)
    click.get_current_context().exit(0 if verdict.agrees else 1)
