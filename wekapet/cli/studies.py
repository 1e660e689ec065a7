"""wekapet compare, paper and report."""

import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.output import note, progress_bar, say, show_tables
from wekapet.errors import StudyError, suggestion, warn
from wekapet.readers.options import ReadOptions

if TYPE_CHECKING:
    from wekapet.report.tables import View
    from wekapet.study.results import Results


@dataclass
class Scoring:
    metrics: tuple[Any, ...]
    baseline: str | None
    holm: bool
    rope: float
    floor: float | None
    costs: Any

    @classmethod
    def taken_from(cls, given: dict[str, Any]) -> "Scoring":
        from wekapet.metrics.catalog import as_list
        from wekapet.models.users_code import is_reference, referred_to
        from wekapet.readers.cost_files import read_costs

        scoring = cls(**{name: given.pop(name) for name in cls.__dataclass_fields__})
        found = (referred_to(one) if is_reference(one) else one for one in scoring.metrics)
        scoring.metrics = tuple(as_list(found))
        scoring.costs = None if scoring.costs is None else read_costs(scoring.costs)
        return scoring

    def check(self, models: Mapping[str, Any]) -> None:
        """Before a long run, not after it."""
        if self.baseline and self.baseline.strip().casefold() not in map(str.casefold, models):
            hint = suggestion(self.baseline, models) or " Add it with -m."
            raise StudyError(f"The baseline {self.baseline!r} is not among the models.{hint}")

    def views(self, results: "Results") -> list["View"]:
        from wekapet.report.tables import views_of

        return views_of(results, (), self.baseline, self.holm, self.rope)

    def write(self, results: "Results", path: Path, figure_files: bool = False) -> None:
        from wekapet.report.writing import write_report

        how: dict[str, Any] = {"baseline": self.baseline, "holm": self.holm, "rope": self.rope}
        write_report(results, path, figure_files=figure_files, overwrite=True, **how)


def _run(
    data: Mapping[str, Any], models: Mapping[str, Any], scoring: Scoring, **how: Any
) -> "Results":
    from wekapet.study.comparing import Study

    scoring.check(models)
    out = how["out"]
    with progress_bar() as progress:
        results = Study(
            **how,
            floor=scoring.floor,
            costs=scoring.costs,
            metrics=scoring.metrics,
            progress=progress,
            note=note,
            command=shlex.join(["wekapet", *sys.argv[1:]]),
            when_stored=lambda stored: scoring.write(stored, out / "report.html"),
        ).run(data, models)
    kept = f"Wrote {out / 'scores.csv'} and {out / 'report.html'}" if out else None
    note(kept or "To keep scores.csv, the predictions and a report, add --out DIR.")
    return results


def _finish(results: "Results") -> None:
    from wekapet.report import tables

    show_tables(
        [
            *tables.key_tables(results),
            *tables.unclassified_tables(results),
            *tables.failure_tables(results),
        ]
    )
    if improper := tables.improper_note(results):
        say(improper)
        warn(improper)
    if len(results.failures):
        click.get_current_context().exit(1)


@click.command()
@click.argument("data", nargs=-1)
@flags.models("C4.4, C4.5-L, C4.4-M, NB and TAN")
@flags.preprocess("per-fold")
@flags.folds(repeats=10)
@flags.running
@flags.scoring
@click.option("--p-values", is_flag=True, help="List each test; the default for one data set.")
@flags.reading()
def compare(
    data: tuple[str, ...],
    models: tuple[str, ...],
    folds: int,
    repeats: int,
    p_values: bool,
    reading: ReadOptions,
    **given: Any,
) -> None:
    """Cross-validate models on the same folds, and test their differences.

    DATA is ARFF, CSV, TSV or xlsx, or generated data such as synthetic:tree. With none, the
    classification sets that come with scikit-learn are used.
    """
    from wekapet.models.specs import named_models
    from wekapet.report import tables
    from wekapet.report.conclusion import conclusion
    from wekapet.resampling.weka_kfold import WekaKFold
    from wekapet.study import sources
    from wekapet.study.comparing import DEFAULT_MODELS

    if not data and reading != ReadOptions():
        raise click.UsageError("The options for reading a file need a DATA file.")
    scoring, named = Scoring.taken_from(given), named_models(models or DEFAULT_MODELS)
    found = (
        sources.gather(data, reading, given["preprocess"], note) if data else sources.bundled(note)
    )
    results = _run(found, named, scoring, cv=WekaKFold(folds, repeats), **given)
    views = scoring.views(results)
    for view in views:
        show_tables([tables.score_table(view)])
        if len(named) > 1:
            show_tables([tables.win_tie_loss_table(view)])
        if p_values or view.rope or len(found) == 1:
            show_tables([tables.difference_table(view)])
    say(" ".join(conclusion(views[0])) + "\n")
    _finish(results)


@click.command()
@click.option(
    "--data",
    type=PATH,
    metavar="FOLDER_OR_ARCHIVE",
    help="The ARFF files, or Weka's datasets-UCI.jar, which is otherwise downloaded once.",
)
@click.option("--as-published", is_flag=True, help="Repeat the quirks of 2006's software.")
@click.option("--datasets", default="", metavar="A,B", help="Some of the 36, by name.")
@flags.models("the paper's 13")
@flags.folds(repeats=10)
@flags.running
@flags.scoring
def paper(
    data: Path | None,
    as_published: bool,
    datasets: str,
    models: tuple[str, ...],
    folds: int,
    repeats: int,
    **given: Any,
) -> None:
    """Run the study of Liang, Zhang and Yan (2006), beside its printed figures."""
    from wekapet.paper import replication
    from wekapet.resampling.weka_kfold import WekaKFold

    scoring, named = Scoring.taken_from(given), replication.chosen_models(models, as_published)
    wanted = [name.strip() for name in datasets.split(",") if name.strip()]
    found, settings = (
        replication.chosen_data(data, wanted, note),
        replication.settings(as_published),
    )
    results = _run(found, named, scoring, cv=WekaKFold(folds, repeats), settings=settings, **given)
    show_tables(replication.tables_beside_printed(scoring.views(results)))
    _finish(results)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--format", "form", type=click.Choice(["html", "markdown", "latex"]), default="html")
@flags.scoring
def report(folder: Path, form: str, **given: Any) -> None:
    """Write DIR/report.html, .md or .tex, and its figures in DIR/figures."""
    from wekapet.report.writing import FORMATS
    from wekapet.study.results import Results

    scoring = Scoring.taken_from(given)
    path = folder / f"report{FORMATS[form]}"
    scoring.write(
        Results(folder, floor=scoring.floor, costs=scoring.costs, metrics=scoring.metrics),
        path,
        figure_files=True,
    )
    print(path)
