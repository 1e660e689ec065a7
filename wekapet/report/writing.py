"""Writes a study's report."""

from pathlib import Path
from typing import Any

from wekapet.errors import StudyError
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.report import figures
from wekapet.report.as_html import as_html
from wekapet.report.as_latex import as_floats, as_latex
from wekapet.report.as_markdown import as_markdown
from wekapet.report.document import Picture
from wekapet.report.outline import metric_tables, outline
from wekapet.report.remarks import chosen_tables, key_tables
from wekapet.report.tables import TableStyle, views_of
from wekapet.study.analysing.results import Results, table_of_scores
from wekapet.study.analysing.significance import SIGNIFICANCE

FORMATS = {"html": ".html", "markdown": ".md", "latex": ".tex"}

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
) -> None:
    """Write a study's report.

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
        Replace files that are there.
    decimals : int, optional
        The decimals of every score. The default is each metric's own.
    percent : bool, default False
        Show accuracy, AUC and the other shares as percentages.
    deviation : bool, default True
        Show ± the deviation after each mean.
    alpha : float, default 0.05
        The significance level.
    """
    target = Path(path)
    if target.suffix not in _WRITERS:
        raise StudyError(f"{path}: a report's name must end in {', '.join(_WRITERS)}.")
    refuse_existing(target, overwrite)
    style = TableStyle(decimals, percent, deviation, alpha)
    views = views_of(results, metrics, baseline, holm, rope, style)
    blocks, beside = outline(views), {}
    if figure_files or target.suffix != ".html":
        for picture in (block for block in blocks if isinstance(block, Picture)):
            for kind in ("svg", "pdf"):
                beside[f"figures/{picture.name}.{kind}"] = figures.rendered(picture.figure, kind)
    if target.suffix == ".tex":
        of_metrics = (table for view in views for table in metric_tables(view))
        for table in (*of_metrics, *chosen_tables(results), *key_tables(results)):
            beside[f"tables/{table.name}.tex"] = as_floats(table).encode()
    for name, content in beside.items():
        place = target.parent / name
        if not place.is_file() or place.read_bytes() != content:
            write_atomically(place, content, overwrite=overwrite)
    is_numeric = table_of_scores(results).task == "numbers"
    title = "Regressors compared" if is_numeric else "Probability estimates compared"
    write_atomically(target, _WRITERS[target.suffix](title, blocks))
