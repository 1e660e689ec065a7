"""The commands that make and use a model file: fit, predict, show and export."""

import sys
from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.model_files import open_model, opening
from wekapet.errors import DataError
from wekapet.files import refuse_existing, write_atomically
from wekapet.options.studies import DecisionOptions, DesignOptions, ScoringOptions
from wekapet.readers.options import ReadOptions
from wekapet.remarks import note

_TRAINING_TARGET = "The name of the class column in the file that --train names."
_out = click.option("--out", type=PATH, metavar="FILE", help="Write to this file, not to stdout.")


@click.command()
@click.argument("data")
@click.option("-m", "--model", required=True, help=flags.MODEL_HELP)
@click.option("--out", required=True, type=PATH, metavar="FILE", help="The model file to write.")
@click.option("--export-weka", type=PATH, metavar="FILE", help="Also write a .model file for Weka.")
@flags.of(DesignOptions, "preprocess", "regression")
@flags.of(DecisionOptions)
@flags.overwrite
@flags.weka
@flags.trust
@flags.reading
def fit(
    data: str,
    model: str,
    out: Path,
    export_weka: Path | None,
    overwrite: bool,
    trust: tuple[str, ...],
    **given: Any,
) -> None:
    """Fit a classifier, or a regressor, on all of DATA and save it. DATA may be - for stdin.

    With --costs or --threshold, the model predicts by that rule wherever it goes.
    """
    from wekapet.models.decided import decided_by
    from wekapet.models.in_studies.fitting import exportable, fit_table
    from wekapet.models.saving.model_file import require_storable, save
    from wekapet.study.planning.plan import whole_table
    from wekapet.study.planning.request import Request

    for path in filter(None, (out, export_weka)):
        refuse_existing(path, overwrite)
    rule = {name: given.pop(name) for name in DecisionOptions.names() if name in given}
    estimator, source = whole_table(Request.on_one_table({data: data}, {"": model}, given))
    estimator = decided_by(estimator, rule)
    require_storable(estimator)
    native = exportable(estimator) if export_weka else None
    fit_table(estimator, source.data, source.y)
    save(estimator, out, overwrite=overwrite, trust=trust)
    note(f"Wrote {out}")
    if native is not None and export_weka is not None:
        native.export_weka(export_weka, overwrite=overwrite)
        note(f"Wrote {export_weka}")


@click.command()
@click.argument("file", type=PATH)
@click.argument("data", type=PATH)
@click.option(
    "--keep", multiple=True, metavar="COLUMN", help="Copy this column, such as an ID, from DATA."
)
@_out
@click.option("--raw", is_flag=True, help="Put no quote before labels that look like formulas.")
@flags.overwrite
@flags.of(ScoringOptions, "costs")
@opening
@click.option("--target", metavar="COLUMN", help=_TRAINING_TARGET)
@flags.reading_for_a_model
def predict(
    file: Path,
    data: Path,
    keep: tuple[str, ...],
    out: Path | None,
    raw: bool,
    overwrite: bool,
    **given: Any,
) -> None:
    """Predict the rows of DATA (- for stdin) with the model in FILE, wekapet's or Weka's.

    Prints CSV: the predicted class, then p_<class> for each class. With --costs the prediction is
    the class of least expected cost.
    """
    from wekapet.models.predicting import prediction_table, rows_for, with_kept_columns
    from wekapet.readers.cost_files import read_costs
    from wekapet.readers.safe_text import csv_text, escape

    if out is not None:
        refuse_existing(out, overwrite)
    model = open_model(file, given)
    matrix = read_costs(given["costs"]) if "costs" in given else None
    source, rows = rows_for(model, data, ReadOptions.among(given))
    predictions = prediction_table(model, rows, matrix)
    table = with_kept_columns(predictions, source, keep)
    kept = set(table) - set(predictions)
    _write_output(csv_text(table, str if raw else escape, kept), out, overwrite)


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "rules", "json", "dot", "svg", "weka"]),
    default="text",
    help="The form to show it in. The default is text, and weka is Weka's own text.",
)
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Show this many levels only.")
@click.option("--full", is_flag=True, help="Do not fold a large tree to a page.")
@click.option(
    "--member", type=click.IntRange(0), metavar="N", help="Show only member N of a bag, from 0."
)
@click.option("--explain", "data", type=PATH, metavar="DATA", help="Explain a row of this file.")
@click.option("--row", type=click.IntRange(0), metavar="N", help="Explain row N, counting from 0.")
@click.option(
    "--positive",
    metavar="CLASS",
    help="The class that coefficients and explanations are for. Default: the second of two.",
)
@_out
@flags.overwrite
@opening
@click.option("--target", metavar="COLUMN", help=_TRAINING_TARGET)
@flags.reading_for_a_model
def show(
    file: Path,
    form: str,
    depth: int | None,
    full: bool,
    member: int | None,
    data: Path | None,
    row: int | None,
    positive: str | None,
    out: Path | None,
    overwrite: bool,
    **given: Any,
) -> None:
    """Show the model in FILE, wekapet's or Weka's, or explain one of its predictions."""
    from wekapet.models import showing
    from wekapet.models.predicting import rows_for

    if data is None and row is not None:
        raise click.UsageError("--row goes with --explain DATA.")
    if data is not None and (form != "text" or depth is not None or member is not None):
        raise click.UsageError("An explanation is text. Leave out --format, --depth and --member.")
    model = open_model(file, given)
    if data is None:
        text = showing.show(
            model, form, max_depth=depth, full=full, member=member, positive=positive
        )
    else:
        rows, row = rows_for(model, data, ReadOptions.among(given))[0].X, row or 0
        if row >= len(rows):
            raise DataError(f"{data} has rows 0 to {len(rows) - 1}, so there is no row {row}.")
        text = str(showing.explain(model, rows.iloc[[row]], positive=positive))
    _write_output(text + "\n", out, overwrite)


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--to",
    required=True,
    type=click.Choice(["python", "sql"]),
    help="Write a module that needs only Python's standard library, or one query.",
)
@click.option(
    "--dialect", metavar="NAME", help="The database: sqlite (the default), postgres or duckdb."
)
@click.option(
    "--table", metavar="NAME", help="The table that the query reads. The default is data."
)
@click.option(
    "--prefix", default="", metavar="TEXT", help="Put this before the name of each added column."
)
@click.option(
    "--column",
    multiple=True,
    metavar="NAME=ITS_NAME_THERE",
    help="Read the model's column under another name. Repeat it for each.",
)
@_out
@flags.overwrite
@opening
@click.option("--target", metavar="COLUMN", help=_TRAINING_TARGET)
def export(
    file: Path,
    to: str,
    dialect: str | None,
    table: str | None,
    prefix: str,
    column: tuple[str, ...],
    out: Path | None,
    overwrite: bool,
    **given: Any,
) -> None:
    """Write the model in FILE, wekapet's or Weka's, as Python or SQL that gives its answers.

    It must be a tree, a forest, a rule list or a linear model. The export is checked against the
    model before it is written.
    """
    from wekapet.exporting import exports

    if out is not None:
        refuse_existing(out, overwrite)
    columns = dict(pair.rpartition("=")[::2] for pair in column)
    if len(columns) < len(column) or not all([*columns, *columns.values()]):
        raise click.UsageError("--column takes NAME=ITS_NAME_THERE, once for each name.")
    model = open_model(file, given)
    text = exports.export(model, to, dialect=dialect, table=table, prefix=prefix, columns=columns)
    _write_output(text, out, overwrite)
    if out is not None:
        note(f"Wrote {out}")


def _write_output(text: str, out: Path | None, overwrite: bool) -> None:
    if out is None:
        sys.stdout.write(text)
    else:
        write_atomically(out, text, overwrite=overwrite)
