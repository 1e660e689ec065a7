"""Writes a study's report."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wekapet.errors import StudyError
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.migrations.unlisted_files import seems_wekapets
from wekapet.options.studies import ReportOptions
from wekapet.report import figures
from wekapet.report.as_html import as_html
from wekapet.report.as_latex import as_floats, as_latex
from wekapet.report.as_markdown import as_markdown
from wekapet.report.data_table import data_table
from wekapet.report.document import Block, Picture
from wekapet.report.methods import method_table
from wekapet.report.outline import metric_pictures, metric_tables, outline
from wekapet.report.remarks import chosen_tables, key_tables, remark_tables
from wekapet.report.view import View, views_of
from wekapet.study.analysing.results import Results
from wekapet.study.analysing.significance import SIGNIFICANCE
from wekapet.study.storing.own_files import OwnFiles
from wekapet.study.storing.store import holds_study

Files = dict[str, bytes]  # By the path from the folder of the report.

_WRITERS = {".html": as_html, ".md": as_markdown, ".tex": as_latex}


def write_report(
    results: Results,
    path: StrPath,
    *,
    metrics: Any = (),
    baseline: str | None = None,
    holm: bool = False,
    rope: float = 0.0,
    figure_files: bool = False,
    overwrite: bool = False,
    decimals: int | None = None,
    percent: bool = False,
    deviation: bool = True,
    alpha: float = SIGNIFICANCE,
    posthoc: str = "nemenyi",
) -> None:
    """Write a study's report as HTML, Markdown or LaTeX.

    Parameters
    ----------
    results : Results
        The study.
    path : str or path-like
        Its name ends in .html, .md or .tex. Markdown and LaTeX put their figures in figures/
        beside the file, as SVG and PDF. LaTeX also puts each table in tables/, for a paper.
    metrics : list of str or Metric, optional
        The first gives the answer. The default is the study's own choice, or CLL and AUC.
    baseline : str, optional
        The model to test against. The default is the first.
    holm : bool, default False
        Adjust p for the number of models.
    rope : float, default 0
        Differences in the first metric up to this size are equivalent.
    figure_files : bool, default False
        Write figures/ for a page too, which holds its own figures.
    overwrite : bool, default False
        Replace the file at ``path``, and the figures and tables that wekapet wrote beside it.
    decimals : int, optional
        The decimals of every score. The default is each metric's own.
    percent : bool, default False
        Show accuracy, AUC and the other shares as percentages.
    deviation : bool, default True
        Show ± the deviation after each mean.
    alpha : float, default 0.05
        The significance level.
    posthoc : {"nemenyi", "wilcoxon"}, default "nemenyi"
        The test of the critical-difference diagram. Wilcoxon's has Holm's adjustment.
    """
    target = Path(path)
    if target.suffix not in _WRITERS:
        raise StudyError(f"{path}: a report's name must end in {', '.join(_WRITERS)}.")
    refuse_existing(target, overwrite)
    options = ReportOptions.among(locals())
    options.require_baseline_among(results.models)
    views = views_of(results, options)
    files = report_files(views, [target.name], figure_files)
    _write_beside(target, files, overwrite)


def _write_beside(report: Path, files: Files, overwrite: bool) -> None:
    """The caller named only the report, so ``overwrite`` spares the user's figures and tables."""
    folder, own = report.parent, OwnFiles(report.parent)
    changed = [
        name
        for name, content in files.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content
    ]
    for name in changed:
        refuse_existing(folder / name, overwrite)
    beside = {name: files[name] for name in changed if name != report.name}
    if holds_study(folder):
        own.write(beside)
        own.record(files)
    else:
        own.refuse_clashes(name for name in beside if not seems_wekapets(folder, name))
        for name, content in beside.items():
            write_atomically(folder / name, content)
    write_atomically(report, files[report.name])


def report_files(
    views: Sequence[View], names: Sequence[str], figure_files: bool, table_files: bool = False
) -> Files:
    """Make the reports of these names, and the figures and tables that go beside them."""
    blocks, suffixes = outline(views), {Path(name).suffix for name in names}
    files = _figure_files(blocks) if figure_files or suffixes - {".html"} else {}
    files |= _table_files(views) if table_files or ".tex" in suffixes else {}
    is_numeric = views[0].scores.task == "numbers"
    title = "Regressors compared" if is_numeric else "Probability estimates compared"
    return files | {name: _WRITERS[Path(name).suffix](title, blocks).encode() for name in names}


def files_of_metric(view: View) -> Files:
    """Make the tables and figures of one metric alone."""
    return _figure_files(metric_pictures(view)) | _table_files([view])


def _figure_files(blocks: Iterable[Block]) -> Files:
    return {
        f"figures/{block.name}.{kind}": figures.bytes_of(block, kind)
        for block in blocks
        if isinstance(block, Picture)
        for kind in ("svg", "pdf")
    }


def _table_files(views: Sequence[View]) -> Files:
    results = views[0].results
    # A paper may input any of them, so none is left out for being long.
    tables = [table for view in views for table in metric_tables(view, however_long=True)]
    tables += [
        data_table(results),
        method_table(results),
        *chosen_tables(results),
        *key_tables(results),
        *remark_tables(results),
    ]
    return {f"tables/{table.name}.tex": as_floats(table).encode() for table in tables}
