"""Keeps the files that are made from a study folder in agreement with the study."""

import contextlib
import io
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.errors import StudyError
from wekapet.readers.safe_text import csv_text
from wekapet.report.as_latex import FIRST_LINE_OF_FLOATS
from wekapet.report.document import file_stem
from wekapet.report.options import ReportOptions
from wekapet.report.remembering import remember, with_folders_options
from wekapet.study.analysing.results import Results, table_of_scores, write_tables
from wekapet.study.storing.store import Store, read_record

REPORTS = {"html": "report.html", "markdown": "report.md", "latex": "report.tex"}

_FIGURE = re.compile(
    r"((critical-difference|learning-curves|sweep)-.+|overlaid|reliability|roc|cll-against-auc"
    r"|large-sets|binary-sets)\.(svg|pdf)"
)


def renew(
    folder: Path,
    results: Results,
    given: Mapping[str, Any],
    note: Callable[[str], None],
    forms: Collection[str] = (),
) -> tuple[Results, ReportOptions]:
    """After a change to the study, write its scores, these reports and all that it had before.

    A table or figure that cannot be made again is removed, as it would contradict the study.
    """
    names = [name for form, name in REPORTS.items() if form in forms or (folder / name).exists()]
    stale = {*names, *_tables_and_figures(folder)}
    try:
        results, options = with_folders_options(folder, results, given, note)
        if options.baseline and not options.has_baseline(results.models):
            note(
                f"The baseline {options.baseline} is gone, so {results.models[0]} takes its place."
            )
            options = replace(options, baseline=None)
        remember(folder, options)
        if stale:
            stale -= _write_again(folder, results, options, names, stale)
    finally:
        for name in stale:
            with contextlib.suppress(OSError):
                (folder / name).unlink()
        # Last, so that current scores show that a killed run had renewed the rest.
        write_tables(results, folder)
    return results, options


def renew_if_stale(folder: Path, results: Results, note: Callable[[str], None]) -> None:
    """Finish what a command left undone, if it was killed just after it stored a change."""
    if _has_current_scores(folder, results):
        return
    try:
        store = Store(folder)
    except StudyError:
        return  # A run is using the folder, and will renew it when it ends.
    with contextlib.closing(store):
        note(f"The files in {folder} were older than its study, so they are written anew.")
        store.write_manifest(read_record(folder))
        renew(folder, Results(folder), {}, lambda text: None)


def _write_again(
    folder: Path, results: Results, options: ReportOptions, names: list[str], earlier: set[str]
) -> set[str]:
    # Matplotlib takes long to import, and a study that has no report never needs it.
    from wekapet.report.writing import files_of_metric, report_files, write_files

    has_figures = any(name.startswith("figures/") for name in earlier)
    files = report_files(options.views(results), names, has_figures)
    for metric in table_of_scores(results).metrics:
        if earlier - files.keys() >= {f"tables/{file_stem(metric)}.tex"}:
            (view,) = options.views(results, metric)
            files = files_of_metric(view) | files
    write_files(folder, files)
    return set(files)


def _tables_and_figures(folder: Path) -> list[str]:
    """Find the files that a report put there, and none of the user's own."""
    mark = FIRST_LINE_OF_FLOATS.encode()
    tables = [path for path in folder.glob("tables/*.tex") if path.read_bytes().startswith(mark)]
    figures = [path for path in folder.glob("figures/*") if _FIGURE.fullmatch(path.name)]
    return [path.relative_to(folder).as_posix() for path in (*tables, *figures)]


def _has_current_scores(folder: Path, results: Results) -> bool:
    """Compare the rows, and scores that no option changes."""
    columns = [name for name in ("dataset", "model", "accuracy", "rmse") if name in results.scores]
    how: dict[str, Any] = {"usecols": columns, "dtype": dict.fromkeys(columns[:2], str)}
    try:
        stored = pd.read_csv(folder / "scores.csv", **how)
    except (OSError, ValueError):
        return False
    current = pd.read_csv(io.StringIO(csv_text(results.scores[columns])), **how)
    return stored[columns[:2]].equals(current[columns[:2]]) and bool(
        np.isclose(stored[columns[2:]], current[columns[2:]], equal_nan=True).all()
    )
