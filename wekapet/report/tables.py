"""A study's tables, for the terminal and for every report format."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wekapet.errors import counted
from wekapet.option_names import option
from wekapet.report.document import (
    BOLD_MARKS,
    Cell,
    Table,
    cells,
    number,
    p_equals,
    p_value,
)
from wekapet.report.view import MARKS, Tally, View
from wekapet.study.analysing.fit_metrics import TIMES


def score_table(view: View) -> Table:
    def row(name: str, values: pd.Series, shown: list[Cell]) -> list[Cell]:
        signed = values[view.models] * view.metric.sign
        # Equal means can differ in their last bits.
        best = np.isclose(signed, signed.max(), 1e-12, 0) & np.isfinite(signed) & (len(signed) > 1)
        return [Cell(name), *(replace(c, strong=b) for c, b in zip(shown, best, strict=True))]

    rows = [
        row(name, means, [view.score_cells[name, model] for model in view.models])
        for name, means in view.means.iterrows()
    ]
    notes, footer, independent = score_notes(view), [], view.scores.independent
    if len(view.models) > 1:
        notes.insert(1, f"{BOLD_MARKS} the {view.metric.best_end} mean in each row.")
    if len(independent) > 1:
        common = view.scores.comparable(view.metric.name)
        average = common.mean().reindex(view.models)
        if lacking := len(independent) - len(common):
            sets = counted(lacking, "data set")
            notes.append(f"The average leaves out {sets}, on which some model has no score.")
        footer.append(row("average", average, cells(*map(view.shown, average[view.models]))))
        if len(view.models) > 1 and view.test_kinds != {"none"}:
            footer.append(cells("win/tie/loss", "·", *_tallies_of_marks(view)))
        if view.metric.is_sum:
            notes.append(f"{view.metric.title} is a sum, so large data sets dominate its average.")
        elif view.metric.is_in_units_of_target:
            notes.append("Targets of a large scale dominate the average; relative errors do not.")
        if len(independent) < len(rows):
            notes.append("What sums up the data sets counts each once, at its largest size.")
    header = ["Data set", *(view.labels[model] for model in view.models)]
    title = f"{view.title} {_basis(view)} ({view.metric.direction})"
    table = Table(title, header, rows + footer, notes, pinned=1, footer=len(footer), name=view.stem)
    return replace(table, advice=_advice(view))


def _advice(view: View) -> list[str]:
    if view.metric.takes_logarithms and np.isinf(view.means.to_numpy()).any():
        return [f"A least probability can be set with {option('floor')}."]
    if view.metric.name in TIMES and (view.scores.fits["fast_path"] != "").any():
        return [f"For Weka's own times, run the study with {option('stock', True)}."]
    return []


def _basis(view: View) -> str:
    if view.test_kinds == {"pooled"}:
        return "over all the rows left out"
    if "folds" not in view.test_kinds:
        is_from_table = view.results.manifest["settings"].get("imported") == "table"
        return "as imported" if is_from_table else "on the one split"
    name, datasets = view.metric.name, view.results.datasets
    is_pooled = any(view.scores.is_pooled_over_repeats(name, one) for one in datasets)
    unit = "over each repeat's pooled rows" if is_pooled else "per fold"
    return f"{unit}, mean ± deviation" if view.options.deviation else f"{unit}, mean"


def _tallies_of_marks(view: View) -> list[Tally]:
    independent = set(view.scores.independent)
    outcomes = view.tests["outcome"].items()
    counts = Counter((model, one) for (dataset, model), one in outcomes if dataset in independent)
    kinds = ("win", "tie", "loss")
    return [Tally(*(counts[model, kind] for kind in kinds)) for model in view.models[1:]]


def score_notes(view: View) -> list[str]:
    finished, notes = view.scores.finished, []
    if view.test_kinds == {"none"}:
        notes.append("One split gives one value of this, and so no test.")
    elif len(view.models) > 1:
        notes.append(
            f"● significantly worse and ○ significantly better than {view.labels[view.baseline]} "
            f"({view.test_name})."
        )
    if view.metric.needs == "positive":
        notes.append(_positive_classes(view))
    if view.metric.takes_logarithms and np.isinf(view.means.to_numpy()).any():
        notes.append(
            "A zero probability makes the score infinite. That loses to any finite score and ties "
            "with another infinite one, with no test."
        )
    elif any(map(view.zeros, finished)):
        notes.append("The zeros counted are probabilities of the true class, raised to the floor.")
    if any(map(view.unclassified, finished)):
        notes.append("An unclassified row counts as the worst answer that could have been given.")
    if any(view.undefined_folds(one) and not math.isnan(view.means.at[one]) for one in finished):
        notes.append("[k n/a]: undefined in k folds, which the mean and the tests leave out.")
    if len(view.models) > 1 and view.test_kinds & {"rows", "jackknife", "mcnemar"}:
        notes.append("The test compares these fitted models; other training rows could differ.")
    if "pooled" in view.test_kinds and view.metric.compares_rows:
        notes.append("Pooling is biased against weak models: each row's absence shifts the prior.")
    return notes + (_time_notes(view) if view.metric.name in TIMES else [])


def _positive_classes(view: View) -> str:
    classes = {name: view.scores.positives[name] for name in view.scores.independent}
    if len(set(classes.values())) == 1:
        return f"The positive class is {next(iter(classes.values()))!r}."
    return "The positive class is the rarest of each data set, as the table of data sets lists it."


def _time_notes(view: View) -> list[str]:
    fits = view.scores.fits
    notes = ["Times are by the clock, so other work on the machine lengthens them."]
    if fast := fits["model"][fits["fast_path"] != ""].unique().tolist():
        names = ", ".join(view.labels[model] for model in fast)
        notes.append(f"On a fast path, and not in Weka's own time: {names}.")
    shared = fits["model"][fits["shared"].astype(bool)].unique().tolist()
    if shared and view.metric.name == "fit_seconds":
        names = ", ".join(view.labels[model] for model in shared)
        notes.append(f"With the time of a shared tree or step, made once for several: {names}.")
    return notes


def win_tie_loss_table(view: View) -> Table:
    labels = view.labels
    rows = [
        cells(labels[model], *(view.tallies.get((model, other), "·") for other in view.models))
        for model in view.models
    ]
    title = f"{view.title}: win/tie/loss of the row's model against the column's"
    notes = (
        ["p is Holm-adjusted over all the pairs of models on a data set."]
        if view.options.holm
        else []
    )
    header = ["Model", *(labels[model] for model in view.models)]
    return Table(title, header, rows, notes, name=f"{view.stem}-win-tie-loss")


def difference_table(view: View) -> Table:
    header = ["Data set", "Model", "Difference", "95% interval", "p"]
    header += _chance_headings(view)
    rows = []
    for test in view.tests.itertuples():
        dataset, model = test.Index
        interval = f"{view.shown(test.low)} to {view.shown(test.high)}"
        rows.append(
            cells(
                dataset,
                view.labels[model],
                view.shown(test.difference),
                "n/a" if math.isnan(test.low) else interval,
                Cell(p_value(test.p), mark=MARKS.get(test.outcome, "")),
                *(number(chance, 3) for chance in _chances(view, test)),
            )
        )
    note = f"p: {view.test_name}. P: {bayesian_title(view)}.{_equivalence(view)}"
    title = f"{view.title}: each model minus {view.labels[view.baseline]}"
    return Table(title, header, rows, [note], name=f"{view.stem}-differences")


def _chance_headings(view: View) -> list[str]:
    return ["P(worse)", *(["P(equivalent)"] if view.options.rope else []), "P(better)"]


def _chances(view: View, test: Any) -> list[float]:
    return [test.p_worse, *([test.p_equivalent] if view.options.rope else []), test.p_better]


def _equivalence(view: View) -> str:
    size = view.options.rope * (100 if view.in_percent else 1)
    return f" Differences within ±{size:g} are equivalent." if view.options.rope else ""


def bayesian_title(view: View) -> str:
    is_correlated = view.test_kinds & {"folds", "pooled"}
    return "Bayesian correlated t-test" if is_correlated else "Bayesian t-test"


def across_table(view: View) -> Table:
    tests = view.results.across(view.metric.name, baseline=view.baseline, rope=view.options.rope)
    rows = [
        cells(
            view.labels[test.model],
            f"{test.better}/{test.equal}/{test.worse}",
            *map(p_value, (test.sign_p, test.wilcoxon_p, test.wilcoxon_holm_p)),
            *(number(chance, 2) for chance in _chances(view, test)),
        )
        for test in tests.itertuples()
    ]
    form = view.scores.without_scale(view.metric.name)[1]
    return Table(
        f"{view.title} across data sets: each model's means against {view.labels[view.baseline]}'s",
        [
            "Model",
            "Better/equal/worse",
            "Sign test p",
            "Wilcoxon p",
            "Wilcoxon p, Holm",
            *_chance_headings(view),
        ],
        rows,
        [f"The tests compare the {form}. P: Bayesian signed-rank test.{_equivalence(view)}"],
        name=f"{view.stem}-across",
    )


def ranking_table(view: View) -> Table:
    ranking = view.results.ranking(view.metric.name)
    rows = [
        cells(view.labels[model], number(row.mean_rank, 2), view.shown(row["mean"]))
        for model, row in ranking.iterrows()
    ]
    header = ["Model", "Mean rank", "Mean"]
    notes = []
    if (test := view.friedman) is not None:
        notes.append(
            f"Rank 1 is best. Friedman's test that all the models are alike, over {test.n} data "
            f"sets, gives {p_equals(test.p)}. Iman and Davenport's F is {number(test.f, 2)} "
            f"({p_equals(test.f_p)})."
        )
    return Table(f"Ranking by {view.title}", header, rows, notes, name=f"{view.stem}-ranking")
