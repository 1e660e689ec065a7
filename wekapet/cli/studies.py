"""The commands that run a study or report on one: compare, run, paper and report."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.output import say, show_tables
from wekapet.errors import StudyError, warn
from wekapet.option_names import called_from
from wekapet.options.studies import (
    DesignOptions,
    ReportFormats,
    ReportOptions,
    RowOptions,
    RunOptions,
)
from wekapet.remarks import note

if TYPE_CHECKING:
    from wekapet.report.view import View
    from wekapet.study.analysing.results import Results
    from wekapet.study.planning.plan import Plan


def _forget_options(context: click.Context, parameter: click.Parameter, is_given: bool) -> None:
    for name, usual in vars(ReportOptions()).items() if is_given else ():
        context.params.setdefault(name, usual)


_reporting = flags.stacked(
    flags.of(ReportOptions),
    click.option(
        "--defaults",
        is_flag=True,
        expose_value=False,
        callback=_forget_options,
        help="Forget the report options that the folder remembers.",
    ),
)
_PROGRESS = {"progress": True}
_running = flags.stacked(flags.of(RunOptions), flags.of(ReportFormats))


@click.command()
@click.argument("data", nargs=-1)
@flags.models("C4.4, C4.5-L, C4.4-M, NB and TAN; for numbers, REPTree, M5P and LinearRegression")
@flags.of(DesignOptions)
@flags.of(RowOptions)
@_running
@_reporting
@click.option("--p-values", is_flag=True, help="List each test; the default for one data set.")
@flags.reading
def compare(data: tuple[str, ...], models: tuple[str, ...], p_values: bool, **given: Any) -> None:
    """Score models on the same folds, and test their differences.

    DATA is a file such as ARFF, CSV, xlsx or Parquet; - for stdin; generated data such as
    synthetic:tree; or openml:ID, openml-task:ID or openml-suite:ID. With none, the classification
    sets that come with scikit-learn are used. A numeric target makes it a regression study.
    """
    from wekapet.readers import sources
    from wekapet.study.planning.plan import Plan
    from wekapet.study.planning.request import Request

    request = Request.of(list(data) or sources.bundled(), models or None, given | _PROGRESS)
    show_results(_run(Plan.of(request)), p_values)


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Look here for the data of an Experimenter's set-up.",
)
@_running
@flags.trust
def run(file: Path, data: Path | None, trust: tuple[str, ...], **given: Any) -> None:
    """Run or resume a study file (.toml), or a set-up of Weka's Experimenter (.exp or .xml).

    The study is kept beside FILE, in a folder of its name, unless the file or --out names another.
    """
    from wekapet.study.experimenter.setups import read_setup
    from wekapet.study.planning.plan import Plan
    from wekapet.study.planning.study_file import read_study_file

    if file.suffix.lower() in (".exp", ".xml"):
        plan = Plan.of(read_setup(file, data, trust, given | _PROGRESS))
    elif file.suffix.lower() != ".toml":
        raise StudyError(f"{file}: the name must end in .toml, .exp or .xml.")
    elif data or trust:
        raise click.UsageError("--data and --trust are for the Experimenter's set-ups.")
    else:
        with called_from("study file"):
            plan = Plan.of(read_study_file(file, given | _PROGRESS))
    show_results(_run(plan))


@click.command()
@click.option(
    "--data",
    type=PATH,
    metavar="FOLDER_OR_ARCHIVE",
    help="The ARFF files, or Weka's datasets-UCI.jar, which is otherwise downloaded once.",
)
@click.option("--as-published", is_flag=True, help="Repeat the quirks of 2006's software.")
@click.option("--datasets", default="", metavar="A,B", help="Some of the 36, by name.")
@flags.models("that study's 13; with --weka, the 9 that are Weka's own")
@flags.of(DesignOptions, "folds", "repeats")
@_running
@_reporting
def paper(
    data: Path | None, as_published: bool, datasets: str, models: tuple[str, ...], **given: Any
) -> None:
    """Run the study of Liang, Zhang and Yan (2006), beside its printed figures."""
    from wekapet.paper import replication
    from wekapet.study.planning.plan import Plan

    if as_published and "weka" in given:
        raise click.UsageError(
            "--as-published imitates an old Weka, and --weka runs one. Give one."
        )
    wanted = [name.strip() for name in datasets.split(",") if name.strip()]
    request = replication.request(data, wanted, models, as_published, given | _PROGRESS)
    views = _run(Plan.of(request))
    show_tables(replication.tables_beside_printed(views))
    _finish(views[0].results)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--format", "form", type=click.Choice(["html", "markdown", "latex"]), default="html")
@click.option("-m", "--model", "models", multiple=True, metavar="NAME", help="Only these models.")
@click.option("--dataset", "datasets", multiple=True, metavar="NAME", help="Only these data sets.")
@_reporting
def report(
    folder: Path, form: str, models: tuple[str, ...], datasets: tuple[str, ...], **given: Any
) -> None:
    """Write DIR/report.html, .md or .tex, and its figures in DIR/figures.

    LaTeX also puts each table in DIR/tables, for a paper to input. The folder remembers the options
    of its last report, apart from --model and --dataset.
    """
    from wekapet.report.folder import write_report_in
    from wekapet.study.planning.request import report_options

    print(write_report_in(folder, form, report_options(given), models or None, datasets or None))


def _run(plan: "Plan") -> list["View"]:
    from wekapet.commands import join_words
    from wekapet.comparing import run_study
    from wekapet.report.folder import REPORTS
    from wekapet.report.view import views_of
    from wekapet.sharing import shareable_path

    command = join_words(["wekapet", *map(shareable_path, sys.argv[1:])])
    plan.record.manifest["runs"][0]["command"] = command
    results, options = run_study(plan)
    if (out := plan.request.run.out) is None:
        note("To keep scores.csv, the predictions and a report, add --out DIR.")
    else:
        files = ["scores.csv", *(REPORTS[form] for form in plan.request.formats)]
        *first, last = (str(Path(out, name)) for name in files)
        note(f"Wrote {', '.join(first)} and {last}" if first else f"Wrote {last}")
    return views_of(results, options)


def show_results(views: list["View"], p_values: bool = False) -> None:
    from wekapet.report import remarks, tables
    from wekapet.report.conclusion import conclusion

    results = views[0].results
    for view in views:
        show_tables([tables.score_table(view)])
        if view.test_kinds == {"none"}:
            continue
        if len(results.models) > 1:
            show_tables([tables.win_tie_loss_table(view)])
        if p_values or view.options.rope or len(results.datasets) == 1:
            show_tables([tables.difference_table(view)])
    show_tables(remarks.chosen_tables(results))
    say(" ".join(conclusion(views[0])) + "\n")
    _finish(results)


def _finish(results: "Results") -> None:
    from wekapet.report import remarks

    show_tables([*remarks.key_tables(results), *remarks.caveat_tables(results)])
    if improper := remarks.improper_note(results):
        say(improper)
        warn(improper)
    if len(results.failures):
        click.get_current_context().exit(1)
