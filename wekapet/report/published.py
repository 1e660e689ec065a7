"""Holds a study's means against those that a paper printed."""

import math
from collections.abc import Collection, Iterable
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd

from wekapet.errors import DataError, listing, warn
from wekapet.readers.score_tables import Score, folded, read_score_rows, scores_in
from wekapet.report.document import Table, cells
from wekapet.study.analysing.results import Results
from wekapet.study.analysing.score_table import ScoreTable
from wekapet.study.storing.record import Pair

_REPEATS_FOR_A_SPREAD = 5
_MEANINGS = (
    "A cell agrees if its mean, and any deviation, is less than one unit of the last printed digit "
    "away, as a paper may round or cut off. It is within noise if other folds of the same design "
    "would move the mean that far in 1 study of 20 or more, or if only its deviation is off."
)


def read_printed(path: Path, results: Results, metric: str | None) -> dict[Pair, Score]:
    """Read the table. Of a cell that is printed twice, the first counts."""
    rows, declared = read_score_rows(path), results.table.metric(metric)
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    spellings = {folded(name) for name in (declared.name, *declared.aliases, metric or "")}
    column = next((name for name in columns if folded(name) in spellings), "score")
    if column not in columns or rows[0].numbers.keys() & {"repeat", "fold"}:
        raise DataError(
            f"{path} has no means of {declared.name}. Give it a row for each data set, with its "
            "name first, and a column for each model."
        )
    printed: dict[Pair, Score] = {}
    for row, score in scores_in(rows, column, declared):
        if printed.setdefault((row.dataset, row.model), score) != score:
            warn(f"{row.place}: {row.model} on {row.dataset} has an earlier cell, which counts.")
    return printed


def beside_printed(
    results: Results, printed: dict[Pair, Score], metric: str | None
) -> pd.DataFrame:
    """Give each (dataset, model) that both have its figures, here and in print, and its verdict."""
    name = results.table.metric(metric).name
    means, deviations = results.means(name), results.deviations(name)
    datasets = matched((dataset for dataset, _ in printed), results.datasets)
    models = matched((model for _, model in printed), results.models)
    rows = {}
    for pair in ((dataset, model) for dataset in results.datasets for model in results.models):
        score = printed.get((datasets.get(pair[0], ""), models.get(pair[1], "")))
        mean, deviation = float(means.loc[pair]), float(deviations.loc[pair])
        if score is None or math.isnan(mean):
            continue
        theirs, unit = float(score.value), _last_digit(score.value)
        gap = 0.0 if mean == theirs else abs(mean - theirs)
        verdict = "noise" if gap <= _noise(results.table, name, pair) + unit / 2 else "differs"
        if _agrees(mean, score.value):
            verdict = "agrees"
            if not (score.deviation is None or math.isnan(deviation)):
                verdict = "agrees" if _agrees(deviation, score.deviation) else "noise"
        scale, decimals = (100, -2) if score.is_percentage else (1, 0)
        decimals = max(decimals + 1 - round(math.log10(unit)), 0)
        rows[pair] = {
            "verdict": verdict,
            "unit": unit * scale,
            "is_within_1_percent": 0 < abs(theirs) < math.inf and gap <= 0.01 * abs(theirs),
            "printed": _written(score),
            "here": f"{mean * scale:.{decimals}f}"
            + ("" if math.isnan(deviation) else f"±{deviation * scale:.{decimals}f}"),
        }
    columns = ["verdict", "unit", "is_within_1_percent", "printed", "here"]
    index = pd.MultiIndex.from_tuples(list(rows), names=["dataset", "model"])
    return pd.DataFrame(list(rows.values()), index, columns)


def matched(printed: Iterable[str], own: Collection[str]) -> dict[str, str]:
    """Map the study's names to the printed ones: exactly or, where one alone fits, loosely."""
    printed = list(dict.fromkeys(printed))
    found = {name: name for name in own if name in printed}
    for spelling in (str.casefold, folded):
        ours, theirs = (
            [name for name in names if name not in taken]
            for names, taken in ((own, set(found)), (printed, set(found.values())))
        )
        for name in ours:
            alike = [other for other in theirs if spelling(other) == spelling(name)]
            if len(alike) == 1 == sum(spelling(other) == spelling(name) for other in ours):
                found[name] = alike[0]
    return found


def agreement_table(compared: pd.DataFrame, title: str) -> Table:
    rows = []
    for model, own in compared.groupby("model", sort=False):
        agree, noise, differ = ((own["verdict"] == x).sum() for x in ("agrees", "noise", "differs"))
        rows.append(cells(model, len(own), agree, own["is_within_1_percent"].sum(), noise, differ))
    units = {f"{unit:g}" for unit in compared["unit"]}
    has_deviations = all(compared[side].str.contains("±").all() for side in ("printed", "here"))
    agreeing = f"Mean{' and deviation' * has_deviations} within {min(units, default='')}"
    header = ["Model", "Data sets", agreeing if len(units) == 1 else "Agree", "Mean within 1%"]
    return Table(title, [*header, "Only within noise", "Differ"], rows, [_MEANINGS])


def tables_against(results: Results, path: Path, metric: str | None) -> tuple[list[Table], bool]:
    """Give the tables of the comparison, and whether no cell differs."""
    printed = read_printed(path, results, metric)
    compared = beside_printed(results, printed, metric)
    unmatched = []
    for at, (kind, own) in enumerate((("Data sets", results.datasets), ("Models", results.models))):
        theirs = list(dict.fromkeys(pair[at] for pair in printed))
        found = matched(theirs, own)
        for side, names in (
            ("table", [name for name in theirs if name not in found.values()]),
            ("study", [name for name in own if name not in found]),
        ):
            unmatched += [(f"{kind} only in the {side}", listing(names, 100))] if names else []
    if compared.empty:
        lists = "".join(f" {what}: {names}." for what, names in unmatched)
        raise DataError(
            f"{path} has no cell that the study has. Its rows must be data sets, and its columns "
            f"models, under the study's names.{lists}"
        )
    if (lacking := results.means(metric).isna().sum().sum()) > 0:
        warn(f"The study has no mean in {lacking:,} of its cells, so those are not compared.")
    words = {"noise": "within noise", "differs": "differs"}
    misses = [
        cells(f"{model} on {dataset}", cell["printed"], cell["here"], words[cell["verdict"]])
        for (dataset, model), cell in compared[compared["verdict"] != "agrees"].iterrows()
    ]
    title = f"Agreement with the {results.table.metric(metric).title} in {path.name}"
    tables = [
        agreement_table(compared, title),
        Table("The cells that do not agree", ["Cell", "Printed", "Here", "Verdict"], misses),
        Table("Not matched", ["What", "Names"], [cells(*row) for row in unmatched], prose=True),
    ]
    return [table for table in tables if table.rows], "differs" not in set(compared["verdict"])


def _last_digit(number: Decimal) -> float:
    return 10.0 ** int(number.as_tuple().exponent) if number.is_finite() else 1.0


def _agrees(own: float, printed: Decimal) -> bool:
    # Two figures that are one unit apart must not agree by the error of their binary forms.
    return own == float(printed) or abs(own - float(printed)) < _last_digit(printed) * (1 - 1e-9)


def _written(score: Score) -> str:
    numbers = (number for number in (score.value, score.deviation) if number is not None)
    return "±".join(f"{number.scaleb(2 * score.is_percentage):f}" for number in numbers)


def _noise(table: ScoreTable, metric: str, pair: Pair) -> float:
    """Half the 95% interval of the difference between this mean and one on other folds.

    The spread of the repeats' means shows it directly. With few repeats, the spread of the folds
    stands in, which overstates it. A single score has none.
    """
    from scipy.stats import t

    values, repeats = table.scored(metric, pair), table.repeats(pair[0])
    if len(repeats) >= _REPEATS_FOR_A_SPREAD and len(values) == sum(map(len, repeats)):
        values = np.array([np.nanmean(values[splits]) for splits in repeats])
    if len(values := values[~np.isnan(values)]) < 2 or not np.isfinite(values).all():
        return 0.0
    return float(t.ppf(0.975, len(values) - 1) * values.std(ddof=1) * math.sqrt(2 / len(values)))
