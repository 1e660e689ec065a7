"""Keeps the files that are made from a study folder in agreement with the study."""

import contextlib
import io
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.errors import StorageError, StudyError
from wekapet.options.studies import ReportOptions, ScoringOptions
from wekapet.readers.safe_text import csv_text
from wekapet.remarks import collected, note
from wekapet.report.document import file_stem
from wekapet.report.remembering import remember, stored_options, with_folders_options
from wekapet.report.view import views_of
from wekapet.study.analysing.results import Results
from wekapet.study.storing.own_files import SET_ASIDE, OwnFiles
from wekapet.study.storing.record import MAY_BE_WRONG
from wekapet.study.storing.store import Store, read_record

REPORTS = {"html": "report.html", "markdown": "report.md", "latex": "report.tex"}

# What a report may put beside it, for the metrics that fill {stems}.
_TABLES = (
    r"tables/({stems}(-win-tie-loss|-differences|-across|-ranking)?"
    r"|data-sets|methods|chosen-parameters|short-names|remarks)\.tex"
)
_FIGURES = r"figures/(critical-difference|sweep-.+-.+|learning-curves)-{stems}(-\d+)?\.(svg|pdf)"
_FIGURES_OF_CLASSES = (
    r"figures/(overlaid|reliability|roc|cll-against-auc|large-sets|binary-sets)\.(svg|pdf)"
)


def refuse_clashes(
    folder: Path, results: Results, given: Mapping[str, Any], forms: Collection[str] = ()
) -> None:
    """Refuse, before the study changes, if ``renew`` could then meet a file of the user's."""
    stored_options(folder)
    files = OwnFiles(folder)
    reports, beside = _to_renew(files, forms)
    has_tables = "report.tex" in reports or _any_in("tables", beside)
    # The table of a metric that the reports do not show is renewed with its figures.
    has_figures = has_tables or "report.md" in reports or _any_in("figures", beside)
    wanted = {"tables": has_tables, "figures": has_figures}
    # A file where one of these folders must be is a clash too.
    names = [name for name in wanted if wanted[name] and not (folder / name).is_dir()]
    others = [name for name in files.present() if wanted.get(name.partition("/")[0])]
    if others := [name for name in others if name not in beside]:
        with collected(quietly=True):
            results, options = with_folders_options(folder, results, given, is_quiet=True)
        stems = [view.stem for view in views_of(results, options)]
        stems += [Path(name).stem for name in beside if name.startswith("tables/")]
        pattern = f"{_TABLES}|{_FIGURES}".format(stems=f"({'|'.join(map(re.escape, stems))})")
        if results.table.task == "classes":
            pattern += f"|{_FIGURES_OF_CLASSES}"
        names += [name for name in others if re.fullmatch(pattern, name)]
    files.refuse_clashes(["manifest.json", "scores.csv", "fits.csv", *reports, *names])


def renew(
    folder: Path,
    results: Results,
    given: Mapping[str, Any],
    forms: Collection[str] = (),
) -> tuple[Results, ReportOptions]:
    """After a change to the study, write its scores, these reports and all that it had before.

    A table or figure that cannot be made again is removed, as it would contradict the study.
    """
    files, had_set_aside = OwnFiles(folder), (folder / SET_ASIDE).exists()
    reports, beside = _to_renew(files, forms)
    stale = {*reports, *beside}
    try:
        results, options = with_folders_options(folder, results, given)
        if options.baseline and not options.has_baseline(results.models):
            note(
                f"The baseline {options.baseline} is gone, so {results.models[0]} takes its place."
            )
            options = replace(options, baseline=None)
        remember(folder, options)
        if stale:
            made = _made_again(results, options, reports, beside)
            files.write(made)
            stale -= made.keys()
    finally:
        for name in stale:
            with contextlib.suppress(StorageError):
                files.remove(name)
        # Last, so that current scores show that a killed run had renewed the rest.
        fits = results.fits.replace({"fast_path": {"": None}})
        tables = {"fits.csv": fits, "scores.csv": results.scores}
        files.write({name: csv_text(table).encode() for name, table in tables.items()})
    if not had_set_aside and (folder / SET_ASIDE).exists():
        note(f"{folder / SET_ASIDE} has the files that were replaced, in case you had edited any.")
    return results, options


def write_report_in(
    folder: Path,
    form: str,
    given: Mapping[str, Any],
    models: Sequence[str] | None,
    datasets: Sequence[str] | None,
) -> Path:
    """Write the report of a stored study, or of a part of it, and remember its options."""
    # Matplotlib takes long to import, and a study that has no report never needs it.
    from wekapet.report.writing import report_files

    scoring = vars(ScoringOptions.among(given))
    results = Results(folder, **scoring, models=models, datasets=datasets)
    ReportOptions(**given).require_baseline_among(results.models)
    _renew_if_stale(folder, Results(folder) if models or datasets else results)
    results, options = with_folders_options(folder, results, given)
    OwnFiles(folder).write(report_files(views_of(results, options), [REPORTS[form]], True))
    remember(folder, options)
    return folder / REPORTS[form]


def _renew_if_stale(folder: Path, results: Results) -> None:
    """Finish what a command left undone, if it was killed just after it stored a change."""
    if _has_current_scores(folder, results):
        return
    try:
        store = Store(folder)
    except StudyError:
        return  # The scores are the user's now, or a run is using the folder and will renew it.
    with contextlib.closing(store):
        refuse_clashes(folder, results, {})
        note(f"The files in {folder} were older than its study, so they are written anew.")
        store.write_manifest(read_record(folder))
        renew(folder, Results(folder), {})


def _to_renew(files: OwnFiles, forms: Collection[str]) -> tuple[list[str], set[str]]:
    """Find the reports that are asked for or are wekapet's, and its tables and figures."""
    reports = [name for form, name in REPORTS.items() if form in forms or files.owns(name)]
    return reports, {name for name in files.present() if "/" in name and files.owns(name)}


def _any_in(subfolder: str, names: Collection[str]) -> bool:
    return any(name.startswith(f"{subfolder}/") for name in names)


def _made_again(
    results: Results, options: ReportOptions, reports: list[str], beside: set[str]
) -> dict[str, bytes]:
    # Matplotlib takes long to import, and a study that has no report never needs it.
    from wekapet.report.writing import files_of_metric, report_files

    views = views_of(results, options)
    files = report_files(views, reports, _any_in("figures", beside), _any_in("tables", beside))
    for metric in results.table.metrics:
        if f"tables/{file_stem(metric)}.tex" in beside - files.keys():
            (view,) = views_of(results, replace(options, metrics=(metric,), rope=0))
            files = files_of_metric(view) | files
    return files


def _has_current_scores(folder: Path, results: Results) -> bool:
    """Compare the rows, and scores that no option changes."""
    compared = ("dataset", "model", "accuracy", "rmse", MAY_BE_WRONG)
    columns = [name for name in compared if name in results.scores]
    how: dict[str, Any] = {"usecols": columns, "dtype": dict.fromkeys(columns[:2], str)}
    try:
        stored = pd.read_csv(folder / "scores.csv", **how)
    except (OSError, ValueError):
        return False
    current = pd.read_csv(io.StringIO(csv_text(results.scores[columns])), **how)
    old, new = (table[columns[2:]].to_numpy(float) for table in (stored, current))
    return stored[columns[:2]].equals(current[columns[:2]]) and np.allclose(
        old, new, equal_nan=True
    )
