"""Sets a study's results beside those printed in the paper."""

import math

import pandas as pd

from wekapet.paper import published
from wekapet.paper.datasets import LETTER
from wekapet.remarks import collected
from wekapet.report import published as against
from wekapet.report.document import Cell, Table, cells, number
from wekapet.report.tables import score_notes
from wekapet.report.view import MARKS, View
from wekapet.study.analysing.results import Results


def beside_printed(results: Results) -> pd.DataFrame:
    """Compare every cell but those of letter-2000, which are not expected to match."""
    # The paper has a known misprint, which a user need not hear of.
    with collected(quietly=True):
        printed = against.read_printed(published.path_of("cll"), results, "cll")
    kept = {pair: score for pair, score in printed.items() if pair[0] != LETTER}
    return against.beside_printed(results, kept, "cll")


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
    title = f"Agreement with the printed CLL, {LETTER} aside"
    return against.agreement_table(beside_printed(results), title)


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
