"""wekapet evaluate."""

from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.model_files import open_model, opening
from wekapet.cli.output import note, show_tables
from wekapet.files import refuse_existing
from wekapet.readers.options import ReadOptions


@click.command()
@click.argument("places", nargs=-1, metavar="[FILE] DATA")
@click.option("-m", "--model", help=f"In place of FILE. {flags.MODEL_HELP}")
@click.option("--test", type=PATH, metavar="FILE", help="With -m: train on DATA, and test on this.")
@click.option("--folds", type=click.IntRange(2), metavar="N", help="With -m. The default is 10.")
@click.option("--seed", type=click.IntRange(0), default=1, help="Of the folds and the bootstrap.")
@click.option(
    "--bootstrap", type=click.IntRange(0), metavar="N", help="Samples for intervals; 0 for none."
)
@click.option(
    "--positive", metavar="CLASS", help="For the thresholds. The default is the second of two."
)
@click.option("--floor", type=float, metavar="P", help="The least probability that CLL counts.")
@flags.costs
@click.option("--json", "as_json", is_flag=True, help="Print the figures for programs.")
@click.option("--out", type=PATH, metavar="FILE", help="Also write one HTML page, with plots.")
@flags.overwrite
@opening
@flags.reading()
def evaluate(
    places: tuple[str, ...],
    model: str | None,
    test: Path | None,
    folds: int | None,
    seed: int,
    bootstrap: int | None,
    positive: str | None,
    floor: float | None,
    costs: Path | None,
    as_json: bool,
    out: Path | None,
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
    from wekapet.evaluation.findings import Request
    from wekapet.evaluation.result import heading_of, tables_of
    from wekapet.readers.cost_files import read_costs
    from wekapet.study.whole_files import fit_on, learner_and_source

    if len(places) != (2 if model is None else 1):
        raise click.UsageError("Give a model FILE and DATA, or -m MODEL and DATA.")
    if model is None and (test or folds):
        raise click.UsageError("--test and --folds go with -m. A saved model is tested on DATA.")
    if model is not None and (how["train"] or how["smoothing"]):
        raise click.UsageError("--train and --smoothing go with a saved model, not with -m.")
    if test and folds:
        raise click.UsageError("Give --folds to cross-validate, or --test, but not both.")
    if out is not None:
        refuse_existing(out, overwrite)
    matrix = None if costs is None else read_costs(costs)
    request = evaluating.checked(Request(matrix, floor, positive, bootstrap, seed))
    if model is None:
        fitted = open_model(Path(places[0]), target=reading.target, **how)
        found = evaluating.on_test_file(fitted, places[1], reading, request, note)
    else:
        learner, source = learner_and_source(model, places[0], reading, "none", note)
        if test is None:
            found = evaluating.cross_validated(learner, source.data, places[0], folds, request)
        else:
            fit_on(learner, source)
            found = evaluating.on_test_file(learner, test, reading, request, note)
    if out is not None:
        found.write_html(out, overwrite=overwrite)
        note(f"Wrote {out}")
    if as_json:
        print(found.to_json())
    else:
        print(*heading_of(found), "", sep="\n")
        show_tables(tables_of(found))
