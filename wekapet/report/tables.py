"""A study's tables, for the terminal and for every report format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wekapet.errors import counted
from wekapet.metrics.catalog import NEED_TRUTH, USE_LOGARITHMS, Metric
from wekapet.report.document import Cell, Table, cells, number, p_value
from wekapet.study.labels import short_labels
from wekapet.study.results import Results

MARKS = {"loss": " ●", "win": " ○"}


@dataclass
class View:
    """One metric of a study, seen from one baseline."""

    results: Results
    metric: Metric
    baseline: str
    holm: bool = False
    rope: float = 0.0

    @cached_property
    def labels(self) -> dict[str, str]:
        return short_labels(self.results.models)

    @cached_property
    def models(self) -> list[str]:
        return [self.baseline, *(model for model in self.results.models if model != self.baseline)]

    @cached_property
    def title(self) -> str:
        floor = self.results.floor
        floored = floor is not None and self.metric.name in USE_LOGARITHMS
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
    def tallies(self) -> dict[tuple[str, str], str]:
        table = self.results.win_tie_loss(self.metric.name, holm=self.holm)
        return {(a, b): f"{w}/{t}/{n}" for a, b, w, t, n in table.itertuples(index=False)}

    @cached_property
    def score_texts(self) -> dict[tuple[str, str], str]:
        """Mean ± deviation with its mark, or why there is none."""
        results, decimals = self.results, self.metric.decimals
        deviations, outcomes = results.deviations(self.metric.name), self.tests["outcome"].to_dict()
        texts = {(row.dataset, row.model): row.status for row in results.failures.itertuples()}
        for pair in results._finished - texts.keys():
            mean, deviation = self.means.loc[pair], deviations.loc[pair]
            text = number(mean, decimals)
            if math.isfinite(deviation):
                text += f"±{deviation:.{decimals}f}"
            zeros = int(results._folds("zeros", pair).sum())
            if zeros and self.metric.name in ("cll", "log_loss"):
                text += f" ({counted(zeros, 'zero')})"
            undefined = int(np.isnan(results._folds(self.metric.name, pair)).sum())
            if undefined and not math.isnan(mean):
                text += f" [{undefined} n/a]"
            texts[pair] = text + MARKS.get(outcomes.get(pair, ""), "")
        return texts

    @property
    def test_name(self) -> str:
        return "corrected resampled t-test, p ≤ 0.05" + (", Holm-adjusted" if self.holm else "")


def views_of(
    results: Results,
    metrics: Sequence[str] = (),
    baseline: str | None = None,
    holm: bool = False,
    rope: float = 0.0,
) -> list[View]:
    """Metrics differ in scale, so ``rope`` is for the first alone."""
    usual = [name for name in ("cll", "auc", "cost", *NEED_TRUTH) if name in results.metrics]
    names = [metrics] if isinstance(metrics, str) else dict.fromkeys(metrics or usual)
    return [
        View(results, results._metric(name), results._model(baseline), holm, 0 if at else rope)
        for at, name in enumerate(names)
    ]


def score_table(view: View) -> Table:
    def row(name: str, values: pd.Series, texts: list[str]) -> list[Cell]:
        signed = values[view.models] * view.metric.sign
        best = (signed == signed.max()) & np.isfinite(signed) & (len(signed) > 1)
        return [Cell(name), *map(Cell, texts, best)]

    rows = [
        row(name, means, [view.score_texts[name, model] for model in view.models])
        for name, means in view.means.iterrows()
    ]
    if len(rows) > 1:
        average = view.means.dropna(how="all").mean(skipna=False)
        texts = [number(average[model], view.metric.decimals) for model in view.models]
        rows.append(row("average", average, texts))
    title = f"{view.title} per fold, mean ± deviation ({view.metric.direction})"
    header = ["Data set", *(view.labels[model] for model in view.models)]
    return Table(title, header, rows, score_notes(view))


def score_notes(view: View) -> list[str]:
    shown, notes = " ".join(view.score_texts.values()), []
    if len(view.models) > 1:
        notes.append(
            f"● significantly worse and ○ significantly better than {view.labels[view.baseline]} "
            f"({view.test_name})."
        )
    if "∞" in shown:
        notes.append(
            "A zero probability makes the score infinite. That loses to any finite score and ties "
            "with another infinite one, with no test. --floor sets a least probability."
        )
    elif "zero" in shown:
        notes.append("The zeros counted are probabilities of the true class, raised to the floor.")
    if "n/a" in shown:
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
                p_value(test.p) + MARKS.get(test.outcome, ""),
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
