"""wekapet compare, paper and report."""

import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wekapet.cli import flags, study_flags
from wekapet.cli.flags import PATH
from wekapet.cli.output import note, say, show_tables
from wekapet.cli.study_flags import report_options
from wekapet.commands import join_words
from wekapet.errors import warn
from wekapet.progress import progress_bar
from wekapet.readers.options import ReadOptions
from wekapet.sharing import shareable_path

if TYPE_CHECKING:
    from wekapet.report.options import ReportOptions
    from wekapet.study.analysing.results import Results


def run_study(
    data: Mapping[str, Any],
    models: Mapping[str, Any],
    given: Mapping[str, Any],
    forms: Collection[str] = ("html",),
    **how: Any,
) -> tuple["Results", "ReportOptions"]:
    """Run a study with the report options given, and those that its folder remembers.

    The folder's reports, in these forms, are of all that it holds.
    """
    from wekapet.report.folder import REPORTS, refuse_clashes, renew
    from wekapet.report.options import ReportOptions
    from wekapet.study.study import Study

    options, out, renewed = ReportOptions(**given), how["out"], []
    options.check(models)
    with progress_bar() as progress:
        results = Study(
            **how,
            **options.scoring,
            progress=progress,
            note=note,
            command=join_words(["wekapet", *map(shareable_path, sys.argv[1:])]),
            before_storing=lambda planned: refuse_clashes(out, planned, given, forms),
            when_stored=lambda stored: renewed.append(renew(out, stored, given, note, forms)),
        ).run(data, models)
    if out is None:
        note("To keep scores.csv, the predictions and a report, add --out DIR.")
        return results, options
    files = ["scores.csv", *(REPORTS[form] for form in forms)]
    *first, last = (str(out / name) for name in files)
    note(f"Wrote {', '.join(first)} and {last}" if first else f"Wrote {last}")
    whole, options = renewed[0]
    return whole.select(results.models, results.datasets), options


def show_results(results: "Results", options: "ReportOptions", p_values: bool = False) -> None:
    from wekapet.report import remarks, tables
    from wekapet.report.conclusion import conclusion

    views = options.views(results)
    for view in views:
        show_tables([tables.score_table(view)])
        if view.test_kinds == {"none"}:
            continue
        if len(results.models) > 1:
            show_tables([tables.win_tie_loss_table(view)])
        if p_values or view.rope or len(results.datasets) == 1:
            show_tables([tables.difference_table(view)])
    show_tables(remarks.chosen_tables(results))
    say(" ".join(conclusion(views[0])) + "\n")
    _finish(results)


def _finish(results: "Results") -> None:
    from wekapet.report import remarks

    show_tables(
        [
            *remarks.key_tables(results),
            *remarks.unclassified_tables(results),
            *remarks.failure_tables(results),
        ]
    )
    if improper := remarks.improper_note(results):
        say(improper)
        warn(improper)
    if len(results.failures):
        click.get_current_context().exit(1)


@click.command()
@click.argument("data", nargs=-1)
@flags.models("C4.4, C4.5-L, C4.4-M, NB and TAN; for numbers, REPTree, M5P and LinearRegression")
@flags.weka
@flags.preprocess("per-fold")
@study_flags.design
@flags.running
@study_flags.reporting
@click.option("--p-values", is_flag=True, help="List each test; the default for one data set.")
@flags.reading()
def compare(
    data: tuple[str, ...],
    models: tuple[str, ...],
    weka: Path | None,
    test: tuple[str, ...],
    groups: str | None,
    fold_column: str | None,
    splits: tuple[str, ...],
    regression: bool,
    p_values: bool,
    reading: ReadOptions,
    **given: Any,
) -> None:
    """Score models on the same folds, and test their differences.

    DATA is a file such as ARFF, CSV, xlsx or Parquet; - for stdin; generated data such as
    synthetic:tree; or openml:ID, openml-task:ID or openml-suite:ID. With none, the classification
    sets that come with scikit-learn are used. A numeric target makes it a regression study.
    """
    from wekapet.resampling.design_settings import DesignSettings
    from wekapet.study.planning import sources
    from wekapet.study.planning.tasks import learners_for, target_kind

    if not data and (reading != ReadOptions() or test or groups or fold_column or regression):
        raise click.UsageError("The options for reading a file need a DATA file.")
    settings = ("folds", "repeats", "seed", "split", "keep_order", "leave_one_out")
    design = DesignSettings(
        **{name: given.pop(name) for name in settings},
        test=bool(test),
        groups=groups is not None,
        fold_column=fold_column is not None,
        splits=bool(splits),
    )
    cv = design.resampling() or list(splits) or None
    options, target = report_options(given), target_kind(models or None, regression, weka)
    how: dict[str, Any] = {
        "target": target,
        "test": test or None,
        "groups": groups,
        "fold_column": fold_column,
    }
    preprocess = given["preprocess"]
    found = (
        sources.gather(data, reading, preprocess, note, **how) if data else sources.bundled(note)
    )
    learners = learners_for(found, models or None, weka)
    show_results(*run_study(found, learners, options, cv=cv, **given), p_values)


@click.command()
@click.option(
    "--data",
    type=PATH,
    metavar="FOLDER_OR_ARCHIVE",
    help="The ARFF files, or Weka's datasets-UCI.jar, which is otherwise downloaded once.",
)
@click.option("--as-published", is_flag=True, help="Repeat the quirks of 2006's software.")
@click.option("--datasets", default="", metavar="A,B", help="Some of the 36, by name.")
@flags.models("the paper's 13; with --weka, the 9 that are Weka's own")
@flags.weka
@flags.folds(repeats=10)
@flags.running
@study_flags.reporting
def paper(
    data: Path | None,
    as_published: bool,
    datasets: str,
    models: tuple[str, ...],
    weka: Path | None,
    folds: int,
    repeats: int,
    **given: Any,
) -> None:
    """Run the study of Liang, Zhang and Yan (2006), beside its printed figures."""
    from wekapet.paper import replication
    from wekapet.resampling.weka_kfold import WekaKFold

    if as_published and weka is not None:
        raise click.UsageError(
            "--as-published imitates an old Weka, and --weka runs one. Give one."
        )
    asked = report_options(given)
    named = replication.chosen_models(models, as_published, weka)
    wanted = [name.strip() for name in datasets.split(",") if name.strip()]
    found, settings = (
        replication.chosen_data(data, wanted, note),
        replication.settings(as_published),
    )
    results, options = run_study(
        found, named, asked, cv=WekaKFold(folds, repeats), settings=settings, **given
    )
    show_tables(replication.tables_beside_printed(options.views(results)))
    _finish(results)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--format", "form", type=click.Choice(["html", "markdown", "latex"]), default="html")
@click.option("-m", "--model", "models", multiple=True, metavar="NAME", help="Only these models.")
@click.option("--dataset", "datasets", multiple=True, metavar="NAME", help="Only these data sets.")
@study_flags.reporting
def report(
    folder: Path, form: str, models: tuple[str, ...], datasets: tuple[str, ...], **given: Any
) -> None:
    """Write DIR/report.html, .md or .tex, and its figures in DIR/figures.

    LaTeX also puts each table in DIR/tables, for a paper to input. The folder remembers the options
    of its last report, apart from --model and --dataset.
    """
    from wekapet.report.folder import REPORTS, renew_if_stale
    from wekapet.report.options import ReportOptions
    from wekapet.report.remembering import remember, with_folders_options
    from wekapet.report.writing import report_files
    from wekapet.study.analysing.results import Results
    from wekapet.study.storing.own_files import OwnFiles

    asked = report_options(given)
    options = ReportOptions(**asked)
    results = Results(folder, **options.scoring, models=models or None, datasets=datasets or None)
    options.check(results.models)
    renew_if_stale(folder, Results(folder) if models or datasets else results, note)
    results, options = with_folders_options(folder, results, asked, note)
    OwnFiles(folder).write(report_files(options.views(results), [REPORTS[form]], figure_files=True))
    remember(folder, options)
    print(folder / REPORTS[form])
