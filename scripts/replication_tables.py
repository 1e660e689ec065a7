"""The tables of docs/replication.md. update_docs.py calls this."""

import itertools

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import rankdata

from wekapet import Metric, Results, stats
from wekapet.options.studies import ReportOptions
from wekapet.paper import comparison, published
from wekapet.paper.datasets import LETTER
from wekapet.report.document import Table, cells, number, p_value
from wekapet.report.view import View, views_of
from wekapet.trees.drawing.pictures import COLOURS

SIDES = ("printed", "as published", "today")
PROVOST_AND_DOMINGOS = {
    ("C4.4", "C4.5"): "18/1/6",
    ("C4.4", "C4.5-L"): "13/3/9",
    ("C4.5-L", "C4.5"): "21/2/2",
    ("C4.5-B", "C4.5"): "24/1/0",
    ("C4.4-B", "C4.4"): "23/2/0",
    ("C4.4-B", "C4.5-B"): "11/5/9",
}


def tables(old: Results, today: Results) -> dict[str, list[Table]]:
    cll, auc = zip(views_of(old, ReportOptions()), views_of(today, ReportOptions()), strict=True)
    return {
        "ranking": [ranking(old, today)],
        "agreement": [agreement(old)],
        "marks": [marks(cll[0], auc[0])],
        "auc-readings": auc_readings(old),
        "knn": [neighbours(today)],
        "five-trees": [five_trees(today)],
    }


def every_cell(old: Results, today: Results) -> dict[str, list[list[object]]]:
    """The rows of each CSV file, by its name, with the header first."""
    cll, auc = zip(views_of(old, ReportOptions()), views_of(today, ReportOptions()), strict=True)
    return {
        "replication-cll.csv": [
            ["Data set", "Model", *map(str.capitalize, SIDES)],
            *scores(*cll),
        ],
        "replication-tallies.csv": [
            ["Models", *(f"{name} {side}" for name in ("CLL", "AUC") for side in SIDES)],
            *tallies(3, cll, auc),
            *tallies(5, cll, auc),
        ],
    }


def ranking(old: Results, today: Results) -> Table:
    means = today.means()[list(published.MODELS)]
    printed, ranks = (
        published.cll()["mean"].unstack().mean(),
        means.rank(axis=1, ascending=False).mean(),
    )
    columns = (printed, old.means().mean(), means.mean(), ranks)
    rows = [
        cells(
            model,
            *(number(one[model], 2) for one in columns),
            number(today.means("auc")[model].mean(), 3),
        )
        for model in means.mean().sort_values(ascending=False).index
    ]
    return Table(
        "", ["Model", *(f"CLL {side}" for side in SIDES), "Mean rank today", "AUC today"], rows
    )


def agreement(old: Results) -> Table:
    table = comparison.agreement_table(old)
    return Table("", table.header[:4], [row[:4] for row in table.rows])


def marks(cll: View, auc: View) -> Table:
    printed = (
        published.cll()["versus_c44"].dropna().map({"better": "win", "worse": "loss", "tie": "tie"})
    )
    printed = printed.drop(index=LETTER, level="dataset").drop(
        index=list(published.NOT_RECOVERED), level="model"
    )
    same = cll.tests["outcome"][printed.index] == printed
    rows = [cells("●/○ marks, Tables 2 and 4", same.sum(), len(same))]
    for name, view in (("Tables 3 and 5 (CLL)", cll), ("Tables 6 and 7 (AUC)", auc)):
        pairs = {
            pair: tally
            for pair, tally in comparison.printed_tallies(view.metric.name).items()
            if pair[0] < pair[1] and not set(pair) & set(published.NOT_RECOVERED)
        }
        rows.append(
            cells(
                f"Win/tie/loss, {name}",
                sum(str(view.tallies[p]) == t for p, t in pairs.items()),
                len(pairs),
            )
        )
    return Table("", ["Ling&Yan aside", "Equal to the print", "Of"], rows)


def scores(old: View, today: View) -> list[list[object]]:
    printed = published.cll()
    return [
        [
            name,
            model,
            comparison.printed_cell(name, model, printed),
            old.score_cells[name, model],
            today.score_cells[name, model],
        ]
        for name in old.results.datasets
        for model in (*published.TREE_MODELS, *published.OTHER_MODELS)
    ]


def tallies(
    number_in_paper: int, cll: tuple[View, View], auc: tuple[View, View]
) -> list[list[object]]:
    listed = published.win_tie_loss().query("table == @number_in_paper")
    printed = {name: comparison.printed_tallies(name) for name in ("cll", "auc")}
    rows = []
    for pair in zip(listed["model"], listed["versus"], strict=True):
        row = [" against ".join(pair)]
        for views in (cll, auc):
            row += [printed[views[0].metric.name][pair], *(view.tallies[pair] for view in views)]
        rows.append(row)
    return rows


def one_way_auc(y: np.ndarray, probabilities: np.ndarray) -> float:
    """The M-measure with half of each pair: A(i|j) for i declared before j, ranked by p(i)."""
    areas = []
    for first, second in itertools.combinations(np.unique(y), 2):
        own, other = probabilities[y == first, first], probabilities[y == second, first]
        ranks = rankdata(np.concatenate([own, other]))[: len(own)]
        areas.append((ranks.mean() - (len(own) + 1) / 2) / len(other))
    return float(np.mean(areas)) if areas else np.nan


def auc_readings(old: Results) -> list[Table]:
    """The printed AUC tallies beside those of two readings: in sum, and for the other models."""
    views = views_of(
        old, ReportOptions(metrics=["auc", Metric("one_way", one_way_auc, higher_is_better=True)])
    )
    printed, readings = comparison.printed_tallies("auc"), ["M-measure", "One direction"]
    listed = published.win_tie_loss().query("metric == 'auc'")
    pairs = [
        pair
        for pair in zip(listed["model"], listed["versus"], strict=True)
        if not set(pair) & set(published.NOT_RECOVERED)
    ]
    others = [pair for pair in pairs if set(pair) <= set(published.OTHER_MODELS)]
    sums = [
        cells(
            name,
            *(sum(str(view.tallies[pair]) == printed[pair] for pair in chosen) for view in views),
            len(chosen),
        )
        for name, chosen in (
            ("All, Ling&Yan aside", pairs),
            ("Those without a C4.5 or C4.4", others),
        )
    ]
    each = [
        cells(" against ".join(pair), printed[pair], *(view.tallies[pair] for view in views))
        for pair in others
    ]
    return [
        Table("", ["AUC tallies equal to the print", *readings, "Of"], sums),
        Table("", ["Models", "Printed", *readings], each),
    ]


def neighbours(today: Results) -> Table:
    cll, auc = views_of(today, ReportOptions())
    rows = [
        cells(
            model,
            number(cll.means[model].mean(), 2),
            cll.tallies.get((model, "KNN-5"), "·"),
            number(auc.means[model].mean(), 3),
        )
        for model in ("KNN-5", "KNN-10", "KNN-30", "KNN-50")
    ]
    return Table("", ["Model", "Mean CLL", "Win/tie/loss against KNN-5", "Mean AUC"], rows)


def five_trees(today: Results) -> Table:
    auc, rows = today.means("auc"), []
    for (one, other), printed in PROVOST_AND_DOMINGOS.items():
        sign, wilcoxon = (
            test(auc[one], auc[other]) for test in (stats.sign_test, stats.wilcoxon_test)
        )
        gain = number(100 * (auc[one] / auc[other] - 1).mean(), 1)
        tally = f"{sign.wins}/{sign.ties}/{sign.losses}"
        rows.append(
            cells(
                f"{one} against {other}", printed, tally, gain, p_value(sign.p), p_value(wilcoxon.p)
            )
        )
    return Table("", ["AUC", "Theirs", "Here", "Mean gain (%)", "Sign test p", "Wilcoxon p"], rows)


def finding(today: Results) -> Figure:
    models = [
        model for model in (*published.MODELS, "PET-Auto") if model not in published.NOT_RECOVERED
    ]
    now = today.means()[models].mean().sort_values()
    printed = published.cll()["mean"].unstack().mean().reindex(now.index)
    figure = Figure(figsize=(7, 3.7), layout="constrained")
    ax, rows = figure.subplots(), range(len(now))
    ax.hlines(rows, printed, now, color="#999999", lw=1)
    ax.plot(printed, rows, "o", mfc="white", color=COLOURS[5], ms=8, label="Printed in 2006")
    ax.plot(now, rows, "o", color=COLOURS[0], ms=5.5, label="Today")
    ax.set_yticks(rows, now.index)
    ax.get_yticklabels()[now.index.get_loc("C4.4")].set_fontweight("bold")
    ax.set_xlabel("Mean CLL over the 36 data sets (higher is better)")
    ax.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure
