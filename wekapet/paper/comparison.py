"""Sets a study's results beside those printed in the paper."""

import math

import pandas as pd

from wekapet.paper import published
from wekapet.paper.datasets import LETTER
from wekapet.report.document import Cell, Table, cells, number
from wekapet.report.tables import score_notes
from wekapet.report.view import MARKS, View
from wekapet.study.analysing.results import Results

# The paper prints two decimals.
TOLERANCE = 0.01


def beside_printed(results: Results) -> pd.DataFrame:
    """Give each (dataset, model) its mean and deviation, here and in print, and if they match."""
    found = pd.DataFrame({"mean": results.means().stack(), "std": results.deviations().stack()})
    printed = published.cll().rename(columns={"mean": "mean_printed", "std": "std_printed"})
    table = found.rename_axis(["dataset", "model"]).join(printed, how="inner")
    table = table[table["mean"].notna()]
    gaps = [(table[name] - table[f"{name}_printed"]).abs() for name in ("mean", "std")]
    return table.assign(
        matches=(gaps[0] <= TOLERANCE) & (gaps[1] <= TOLERANCE),
        relative_gap=gaps[0] / table["mean_printed"].abs(),
    )


def printed_cell(dataset: str, model: str, printed: pd.DataFrame) -> Cell:
    if (dataset, model) not in printed.index:
        return Cell("·")
    cell = printed.loc[dataset, model]
    mark = MARKS.get({"worse": "loss", "better": "win"}.get(cell["versus_c44"], ""), "")
    return Cell(f"{cell['mean']:.2f}±{cell['std']:.2f}", mark=mark)


def score_table(view: View) -> Table:
    printed, names = published.cll(), view.results.datasets
    header = [
        "Data set",
        *(name for model in view.models for name in (view.labels[model], "printed")),
    ]
    rows = []
    for name in names:
        pairs = ((view.score_cells[name, m], printed_cell(name, m, printed)) for m in view.models)
        rows.append(cells(name, *(text for pair in pairs for text in pair)))
    if len(names) > 1:
        theirs = printed["mean"].unstack().loc[names].mean()
        ours = view.means.mean(skipna=False)
        means = ((ours[model], theirs.get(model, math.nan)) for model in view.models)
        rows.append(cells("average", *(number(mean, 2) for pair in means for mean in pair)))
    notes = [*score_notes(view), "The printed marks are against C4.4."]
    if set(view.models) & set(published.NOT_RECOVERED):
        notes.append(
            "The printed Ling&Yan columns are not expected to match: their method is unknown."
        )
    if LETTER in names:
        notes.append(
            f"{LETTER} is not expected to match: the authors' sample of letter is unknown."
        )
    return Table(
        f"{view.title} per fold, beside the paper's Tables 2 and 4", header, rows, notes, together=2
    )


def agreement_table(results: Results) -> Table:
    table = beside_printed(results).drop(index=LETTER, level="dataset", errors="ignore")
    rows = [
        cells(model, len(own), own["matches"].sum(), (own["relative_gap"] <= 0.01).sum())
        for model, own in table.groupby("model", sort=False)
    ]
    header = ["Model", "Data sets", f"Mean and deviation within {TOLERANCE}", "Mean within 1%"]
    return Table(f"Agreement with the printed CLL, {LETTER} aside", header, rows)


def tally_table(view: View) -> Table:
    """Count wins, ties and losses against the baseline, with the paper's if all 36 sets ran."""
    printed = printed_tallies(view.metric.name)
    is_whole = len(view.results.datasets) == len(published.datasets())
    pairs = [(model, view.baseline) for model in view.models[1:]]
    rows = [
        cells(
            view.labels[pair[0]],
            view.tallies[pair],
            *([printed.get(pair, "·")] if is_whole else []),
        )
        for pair in pairs
    ]
    title = f"{view.title}: win/tie/loss against {view.labels[view.baseline]}"
    return Table(title, ["Model", "Here", *(["Printed"] if is_whole else [])], rows)


def printed_tallies(metric: str) -> dict[tuple[str, str], str]:
    tallies = {}
    for row in published.win_tie_loss().query("metric == @metric").itertuples():
        tallies[row.model, row.versus] = f"{row.wins}/{row.ties}/{row.losses}"
        tallies[row.versus, row.model] = f"{row.losses}/{row.ties}/{row.wins}"
    return tallies
