"""A study's tables, for the terminal and for every report format."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekapet.errors import counted
from wekapet.metrics.catalog import as_list
from wekapet.metrics.forecasts import UNCLASSIFIED_RULE
from wekapet.metrics.metric import Metric, Score
from wekapet.report.document import Cell, Table, cells, number, p_value
from wekapet.study.labels import short_labels
from wekapet.study.results import Results, table_of_scores, with_metrics
from wekapet.study.score_table import ScoreTable
from wekapet.study.significance import SIGNIFICANCE, valid_test

MARKS = {"loss": "●", "win": "○"}


class Tally(NamedTuple):
    wins: int
    ties: int
    losses: int

    def __str__(self) -> str:
        return f"{self.wins}/{self.ties}/{self.losses}"


@dataclass
class View:
    """One metric of a study, seen from one baseline."""

    results: Results
    metric: Score
    baseline: str
    holm: bool = False
    rope: float = 0.0

    @property
    def scores(self) -> ScoreTable:
        return table_of_scores(self.results)

    @cached_property
    def labels(self) -> dict[str, str]:
        return short_labels(self.results.models)

    @cached_property
    def models(self) -> list[str]:
        return [self.baseline, *(model for model in self.results.models if model != self.baseline)]

    @cached_property
    def title(self) -> str:
        floor = self.results.floor
        floored = floor is not None and self.metric.takes_logarithms
        return self.metric.title + (f" with a floor of {floor:g}" if floored else "")

    @cached_property
    def means(self) -> pd.DataFrame:
        return self.results.means(self.metric.name)

    @cached_property
    def tests(self) -> pd.DataFrame:
        return self.results.tests(
            self.metric.name, baseline=self.baseline, holm=self.holm, rope=self.rope
        ).set_index(["dataset", "model"])

    @cached_property
    def tallies(self) -> dict[tuple[str, str], Tally]:
        table = self.results.win_tie_loss(self.metric.name, holm=self.holm)
        return {(a, b): Tally(*counts) for a, b, *counts in table.itertuples(index=False)}

    def zeros(self, pair: tuple[str, str]) -> int:
        """The true classes that had no probability, where those make this metric infinite."""
        is_affected = self.metric.takes_logarithms and self.metric.needs is None
        return int(self.scores.per_fold("zeros", pair).sum()) if is_affected else 0

    def undefined_folds(self, pair: tuple[str, str]) -> int:
        return int(np.isnan(self.scores.per_fold(self.metric.name, pair)).sum())

    @cached_property
    def score_cells(self) -> dict[tuple[str, str], Cell]:
        """Mean ± deviation with its mark, or why there is none."""
        results, decimals = self.results, self.metric.decimals
        deviations, outcomes = results.deviations(self.metric.name), self.tests["outcome"].to_dict()
        found = {
            (row.dataset, row.model): Cell(row.status) for row in results.failures.itertuples()
        }
        for pair in self.scores.finished.keys() - found.keys():
            mean, deviation = self.means.loc[pair], deviations.loc[pair]
            text = number(mean, decimals)
            if math.isfinite(deviation):
                text += f"±{deviation:.{decimals}f}"
            if zeros := self.zeros(pair):
                text += f" ({counted(zeros, 'zero')})"
            if (undefined := self.undefined_folds(pair)) and not math.isnan(mean):
                text += f" [{undefined} n/a]"
            found[pair] = Cell(text, mark=MARKS.get(outcomes.get(pair, ""), ""))
        return found

    @property
    def test_name(self) -> str:
        adjusted = ", Holm-adjusted" if self.holm else ""
        return f"{valid_test(self.scores).title}, p ≤ {SIGNIFICANCE}{adjusted}"


def views_of(
    results: Results,
    metrics: Any = (),
    baseline: str | None = None,
    holm: bool = False,
    rope: float = 0.0,
) -> list[View]:
    """Metrics differ in scale, so ``rope`` is for the first alone."""
    given = as_list(metrics)
    if new := [one for one in given if isinstance(one, Metric)]:
        results = with_metrics(results, new)
    scores = table_of_scores(results)
    usual = [name for name, one in scores.metrics.items() if name in ("cll", "auc") or one.needs]
    names = [one if isinstance(one, str) else one.name for one in given] or scores.chosen or usual
    return [
        View(results, scores.metric(name), scores.model(baseline), holm, 0 if at else rope)
        for at, name in enumerate(dict.fromkeys(names))
    ]


def score_table(view: View) -> Table:
    def row(name: str, values: pd.Series, shown: list[Cell]) -> list[Cell]:
        signed = values[view.models] * view.metric.sign
        best = (signed == signed.max()) & np.isfinite(signed) & (len(signed) > 1)
        return [Cell(name), *(replace(c, strong=b) for c, b in zip(shown, best, strict=True))]

    rows = [
        row(name, means, [view.score_cells[name, model] for model in view.models])
        for name, means in view.means.iterrows()
    ]
    if len(rows) > 1:
        average = view.means.dropna(how="all").mean(skipna=False)
        texts = [number(average[model], view.metric.decimals) for model in view.models]
        rows.append(row("average", average, cells(*texts)))
    title = f"{view.title} per fold, mean ± deviation ({view.metric.direction})"
    header = ["Data set", *(view.labels[model] for model in view.models)]
    return Table(title, header, rows, score_notes(view))


def score_notes(view: View) -> list[str]:
    finished, notes = view.scores.finished, []
    if len(view.models) > 1:
        notes.append(
            f"● significantly worse and ○ significantly better than {view.labels[view.baseline]} "
            f"({view.test_name})."
        )
    if view.metric.takes_logarithms and np.isinf(view.means.to_numpy()).any():
        notes.append(
            "A zero probability makes the score infinite. That loses to any finite score and ties "
            "with another infinite one, with no test. --floor sets a least probability."
        )
    elif any(map(view.zeros, finished)):
        notes.append("The zeros counted are probabilities of the true class, raised to the floor.")
    if any(map(view.undefined_folds, finished)):
        notes.append("[k n/a]: undefined in k folds, which the mean and the tests leave out.")
    return notes


def win_tie_loss_table(view: View) -> Table:
    labels = view.labels
    rows = [
        cells(labels[model], *(view.tallies.get((model, other), "·") for other in view.models))
        for model in view.models
    ]
    title = f"{view.title}: win/tie/loss of the row's model against the column's"
    return Table(title, ["Model", *(labels[model] for model in view.models)], rows)


def difference_table(view: View) -> Table:
    decimals = view.metric.decimals
    header = ["Data set", "Model", "Difference", "95% interval", "p"]
    header += ["P(worse)", *(["P(equivalent)"] if view.rope else []), "P(better)"]
    rows = []
    for (dataset, model), test in view.tests.iterrows():
        interval = f"{number(test.low, decimals)} to {number(test.high, decimals)}"
        chances = [test.p_worse, *([test.p_equivalent] if view.rope else []), test.p_better]
        rows.append(
            cells(
                dataset,
                view.labels[model],
                number(test.difference, decimals),
                "n/a" if math.isnan(test.low) else interval,
                Cell(p_value(test.p), mark=MARKS.get(test.outcome, "")),
                *(number(chance, 3) for chance in chances),
            )
        )
    rope = f"Differences within ±{view.rope:g} are equivalent." if view.rope else "See --rope."
    note = f"p: {view.test_name}. P: Bayesian correlated t-test. {rope}"
    return Table(
        f"{view.title}: each model minus {view.labels[view.baseline]}", header, rows, [note]
    )


def across_table(view: View) -> Table:
    tests = view.results.across(view.metric.name, baseline=view.baseline)
    rows = [
        cells(
            view.labels[test.model],
            f"{test.better}/{test.equal}/{test.worse}",
            *map(p_value, (test.sign_p, test.wilcoxon_p, test.wilcoxon_holm_p)),
        )
        for test in tests.itertuples()
    ]
    return Table(
        f"{view.title} across data sets: each model's means against {view.labels[view.baseline]}'s",
        ["Model", "Better/equal/worse", "Sign test p", "Wilcoxon p", "Wilcoxon p, Holm"],
        rows,
    )


def ranking_table(view: View) -> Table:
    ranking = view.results.ranking(view.metric.name)
    rows = [
        cells(
            view.labels[model], number(row.mean_rank, 2), number(row["mean"], view.metric.decimals)
        )
        for model, row in ranking.iterrows()
    ]
    return Table(f"Ranking by {view.title}", ["Model", "Mean rank", "Mean"], rows)


def failure_tables(results: Results) -> list[Table]:
    labels = short_labels(results.models)
    rows = [
        cells(row.dataset, labels[row.model], f"{row.status}: {row.cause}")
        for row in results.failures.itertuples()
    ]
    note = "A missing result is left out of each test that it would be part of."
    table = Table("Missing results", ["Data set", "Model", "Cause"], rows, [note], prose=True)
    return [table] if rows else []


def unclassified_tables(results: Results) -> list[Table]:
    labels = short_labels(results.models)
    sums = results.scores.groupby(["dataset", "model"], sort=False)[
        ["unclassified", "n_test"]
    ].sum()
    rows = [
        cells(dataset, labels[model], f"{count:,} of {tested:,}")
        for (dataset, model), count, tested in sums.itertuples()
        if count
    ]
    header = ["Data set", "Model", "Test rows, over all folds"]
    return (
        [Table("Unclassified rows", header, rows, [UNCLASSIFIED_RULE], prose=True)] if rows else []
    )


def key_tables(results: Results) -> list[Table]:
    rows = [
        cells(label, name) for name, label in short_labels(results.models).items() if label != name
    ]
    return [Table("Short names", ["Name", "Model"], rows, prose=True)] if rows else []


def improper_note(results: Results) -> str | None:
    models = [name for name, one in results.manifest["models"].items() if not one["sums_to_one"]]
    if not models:
        return None
    return (
        f"The probabilities of {', '.join(models)} do not sum to one. They repeat a fault in the "
        "Weka of 2006, which inflates CLL, so do not choose a model by them."
    )
