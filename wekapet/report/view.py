"""One metric of a study as a report sees it: what its tables, figures and conclusion share."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekapet.errors import counted
from wekapet.metrics.catalog import as_list
from wekapet.metrics.metric import DeclaredMetric, Metric
from wekapet.options.studies import ReportOptions
from wekapet.report.document import (
    Cell,
    file_stem,
    number,
)
from wekapet.stats.across import Friedman
from wekapet.study.analysing.labels import short_labels
from wekapet.study.analysing.results import Results, results_of
from wekapet.study.analysing.score_table import ScoreTable
from wekapet.study.analysing.significance import PairTester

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
    metric: DeclaredMetric
    baseline: str
    options: ReportOptions

    @property
    def in_percent(self) -> bool:
        return self.options.percent and self.metric.is_share

    @property
    def stem(self) -> str:
        return file_stem(self.metric.name)

    def shown(self, value: float) -> str:
        decimals = self.options.decimals
        if decimals is None:
            decimals = self.metric.decimals - 2 * self.in_percent
        return number(100 * value if self.in_percent else value, decimals)

    @property
    def scores(self) -> ScoreTable:
        return self.results.table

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
        title = self.metric.title + (" in percent" if self.in_percent else "")
        return title + (f" with a floor of {floor:g}" if floored else "")

    @cached_property
    def means(self) -> pd.DataFrame:
        return self.results.means(self.metric.name)

    @cached_property
    def tests(self) -> pd.DataFrame:
        return self.results.tests(
            self.metric.name,
            baseline=self.baseline,
            holm=self.options.holm,
            rope=self.options.rope,
            alpha=self.options.alpha,
        ).set_index(["dataset", "model"])

    @cached_property
    def tallies(self) -> dict[tuple[str, str], Tally]:
        table = self.results.win_tie_loss(
            self.metric.name, holm=self.options.holm, alpha=self.options.alpha
        )
        return {(a, b): Tally(*counts) for a, b, *counts in table.itertuples(index=False)}

    @cached_property
    def friedman(self) -> Friedman | None:
        can_be_tested = min(self.scores.comparable(self.metric.name).shape) > 1
        return self.results.friedman(self.metric.name) if can_be_tested else None

    def zeros(self, pair: tuple[str, str]) -> int:
        """The true classes that had no probability, where those make this metric infinite."""
        is_affected = self.metric.takes_logarithms and self.metric.needs is None
        return int(self.scores.per_fold("zeros", pair).sum()) if is_affected else 0

    def unclassified(self, pair: tuple[str, str]) -> int:
        is_affected = self.metric.name in self.scores.scorer.metrics
        return int(np.nansum(self.scores.per_fold("unclassified", pair))) if is_affected else 0

    def undefined_folds(self, pair: tuple[str, str]) -> int:
        if self.scores.is_pooled(self.metric.name, pair[0]):
            return 0
        return int(np.isnan(self.scores.strict_per_fold(self.metric.name, pair)).sum())

    @cached_property
    def score_cells(self) -> dict[tuple[str, str], Cell]:
        """Mean ± deviation with its mark, or why there is none."""
        results = self.results
        means, outcomes = self.means.to_dict("index"), self.tests["outcome"].to_dict()
        deviations = results.deviations(self.metric.name).to_dict("index")
        found = {
            (row.dataset, row.model): Cell(row.status) for row in results.failures.itertuples()
        }
        doubtful = results.table.record.doubtful_pairs()
        for pair in self.scores.finished.keys() - found.keys():
            mean, deviation = means[pair[0]][pair[1]], deviations[pair[0]][pair[1]]
            text = self.shown(mean)
            if self.options.deviation and math.isfinite(deviation):
                text += f"±{self.shown(deviation)}"
            if zeros := self.zeros(pair):
                text += f" ({counted(zeros, 'zero')})"
            if unclassified := self.unclassified(pair):
                text += f" ({unclassified:,} unclassified)"
            if (undefined := self.undefined_folds(pair)) and not math.isnan(mean):
                text += f" [{undefined} n/a]"
            if pair in doubtful:
                text += " (may be wrong)"
            found[pair] = Cell(text, mark=MARKS.get(outcomes.get(pair, ""), ""))
        return found

    @property
    def test_name(self) -> str:
        adjusted = ", Holm-adjusted" if self.options.holm else ""
        return f"{self.test_title}, p ≤ {self.options.alpha:g}{adjusted}"

    @cached_property
    def test_title(self) -> str:
        tester = PairTester(self.scores, self.metric)
        return " or ".join(dict.fromkeys(map(tester.title, self.results.datasets)))

    @cached_property
    def test_kinds(self) -> set[str]:
        return set(map(PairTester(self.scores, self.metric).kind, self.results.datasets))


def views_of(results: Results, options: ReportOptions) -> list[View]:
    """Make a view of each metric that the options name, or else of the study's own choice.

    Metrics differ in scale, so ``rope`` is for the first alone. A part of a study may lack the
    baseline of the whole, and then takes its first model.
    """
    scores, asked = results.table, as_list(options.metrics)
    scored = scores.scorer.options
    if new := [one for one in asked if isinstance(one, Metric) and one not in scored.metrics]:
        own = {
            metric.name: metric for metric in (*scored.metrics, *new) if isinstance(metric, Metric)
        }
        results = results_of(
            scores := scores.rescored(replace(scored, metrics=tuple(own.values())))
        )
    names = [metric if isinstance(metric, str) else metric.name for metric in asked]
    shown = dict.fromkeys(map(scores.metric, names or scores.chosen or scores.usual_metrics))
    baseline = scores.model(options.baseline if options.has_baseline(scores.models) else None)
    return [
        View(results, metric, baseline, replace(options, rope=0) if at else options)
        for at, metric in enumerate(shown)
    ]
