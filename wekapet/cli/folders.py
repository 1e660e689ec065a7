"""wekapet study: list, drop, rename, merge, import and export."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wekapet.cli import flags, reproducing
from wekapet.cli.flags import PATH
from wekapet.cli.output import say, show_tables
from wekapet.errors import counted
from wekapet.remarks import collected, note

if TYPE_CHECKING:
    from wekapet.study.storing.record import Record

_folder = click.argument("folder", metavar="DIR", type=PATH)


@click.group()
def study() -> None:
    """Look into a study folder, edit it, exchange its results, and pack or verify it."""


study.add_command(reproducing.pack)
study.add_command(reproducing.verify)


def _edit(
    folder: Path,
    change: Callable[["Record"], "Record"],
    start: Any = None,
    options: dict[str, Any] | None = None,
) -> None:
    from wekapet.report import remarks
    from wekapet.report.folder import refuse_clashes, renew
    from wekapet.study.editing import edit

    results = edit(
        folder,
        change,
        lambda changed: refuse_clashes(folder, changed, options or {}, ["html"]),
        lambda stored: renew(folder, stored, options or {}, ["html"]),
        start,
    )
    held = (
        f"{counted(len(results.models), 'model')} on {counted(len(results.datasets), 'data set')}"
    )
    note(f"{folder} now holds {held}. Its scores and reports are written anew.")
    if imported := remarks.imported_note(results):
        note(imported)


@study.command("list")
@_folder
def list_(folder: Path) -> None:
    """The study's design, models and data sets, and what is missing."""
    from wekapet.report import outline, remarks
    from wekapet.study.analysing.results import Results

    results = Results(folder)
    say(outline.design_of(results) + "\n")
    show_tables(
        [
            *outline.contents(results),
            *remarks.failure_tables(results),
            *remarks.remark_tables(results),
        ]
    )


@study.command()
@_folder
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("-m", "--model", "models", multiple=True, metavar="NAME", help="This model.")
@click.option("--dataset", "datasets", multiple=True, metavar="NAME", help="This data set.")
def drop(
    folder: Path, names: tuple[str, ...], models: tuple[str, ...], datasets: tuple[str, ...]
) -> None:
    """Delete models or data sets, with all their results."""
    from wekapet.study.editing import dropped, kind_of

    if not (names or models or datasets):
        raise click.UsageError("Name the models or data sets to drop.")

    def change(record: "Record") -> "Record":
        chosen = {"model": list(models), "dataset": list(datasets)}
        for name in names:
            chosen[kind_of(name, record)].append(name)
        return dropped(record, chosen["model"], chosen["dataset"])

    _edit(folder, change)


@study.command()
@_folder
@click.argument("old")
@click.argument("new")
@click.option("-m", "--model", "is_model", is_flag=True, help="OLD is a model.")
@click.option("--dataset", "is_dataset", is_flag=True, help="OLD is a data set.")
def rename(folder: Path, old: str, new: str, is_model: bool, is_dataset: bool) -> None:
    """Give a model or a data set another name."""
    from wekapet.report.remembering import follow_renaming
    from wekapet.study.editing import kind_of, renamed

    if is_model and is_dataset:
        raise click.UsageError("Give --model or --dataset, not both.")
    kind = "model" if is_model else "dataset" if is_dataset else None
    options = None if is_dataset else follow_renaming(folder, old, new)
    _edit(
        folder,
        lambda record: renamed(record, kind or kind_of(old, record), old, new),
        options=options,
    )


@study.command()
@_folder
@click.argument("others", metavar="OTHER...", nargs=-1, required=True, type=PATH)
def merge(folder: Path, others: tuple[Path, ...]) -> None:
    """Add the results of other folders to DIR, which may be new. The others do not change.

    Other data, folds or code under one name are refused. A fold that DIR has is kept.
    """
    from wekapet.study.editing import combined
    from wekapet.study.storing.store import read_record

    records = [read_record(other) for other in others]

    def change(record: "Record") -> "Record":
        for other, its_record in zip(others, records, strict=True):
            record = combined(record, its_record, folder, other)
        return record

    _edit(folder, change, start=records[0])


@study.command("import")
@_folder
@click.argument("file", type=PATH)
@click.option("--name", help="The model that made the predictions; the file's name by default.")
@click.option("--dataset", metavar="NAME", help="What they are of, if the study has several.")
@click.option("--metric", metavar="NAME", help="What a table's scores are, if it does not say.")
def import_(
    folder: Path, file: Path, name: str | None, dataset: str | None, metric: str | None
) -> None:
    """Add the Experimenter's results, a table of scores, or predictions made elsewhere.

    Results and scores need a folder of their own. A table has the columns dataset, model and a
    metric's name, with repeat and fold unless it has means; or a row for each data set and a column
    for each model. Predictions are OpenML's, or have the columns repeat, fold and row, then p_CLASS
    for each class, or predicted for a numeric target.
    """
    from wekapet.readers.predictions import holds_predictions
    from wekapet.study import foreign_predictions, plain_scores
    from wekapet.study.editing import combined
    from wekapet.study.experimenter import importing

    with collected() as remarks:
        scores = importing.read_results(file)
    is_table = scores is None and not holds_predictions(file)
    if metric and not is_table:
        raise click.UsageError("--metric is for a table of scores.")
    if scores is None and not is_table:
        _edit(folder, lambda record: foreign_predictions.added(record, file, name, dataset))
        return
    record = scores or plain_scores.read_scores(file, metric)
    if name or dataset:
        raise click.UsageError("--name and --dataset are for predictions. Use 'study rename'.")
    record.add_remarks(remarks)
    _edit(folder, lambda own: combined(own, record, folder, file), start=record)


@study.command()
@_folder
@click.option("--out", type=PATH, required=True, metavar="FILE", help="An .arff or .csv file.")
@flags.overwrite
def export(folder: Path, out: Path, overwrite: bool) -> None:
    """Write the scores as the Experimenter's results, for its Analyse tab."""
    from wekapet.study.experimenter.exporting import export_results

    export_results(folder, out, overwrite)
    print(out)
