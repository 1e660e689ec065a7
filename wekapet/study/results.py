"""The results of a study, as DataFrames."""

import copy
import html
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet import stats
from wekapet.errors import StudyError
from wekapet.files import StrPath
from wekapet.metrics.metric import Metric
from wekapet.study.record import Record
from wekapet.study.score_table import ScoreTable
from wekapet.study.scoring import Scorer
from wekapet.study.significance import outcome, valid_test
from wekapet.study.store import read_record


class Results:
    """A study's scores and tests. ``Results(folder)`` reopens a stored one, with no JVM.

    Scores are computed from the stored predictions, so none of the options changes the folder.

    Parameters
    ----------
    folder : str or path-like
        What was given as ``out``.
    floor : float, optional
        The least probability that CLL, log loss and KL divergence count.
    costs : DataFrame or dict, optional
        A labelled cost matrix, which adds the metric "cost".
    metrics : list of Metric or str, optional
        Metrics of your own to add, and the ones that a report shows.
    """

    def __init__(
        self, folder: StrPath, *, floor: float | None = None, costs: Any = None, metrics: Any = ()
    ) -> None:
        self._record = read_record(Path(folder))
        self._scorer = Scorer(self._record.datasets, floor, costs, metrics)

    @classmethod
    def _of(cls, record: Record, scorer: Scorer) -> "Results":
        results = cls.__new__(cls)
        results._record, results._scorer = record, scorer
        return results

    @cached_property
    def _table(self) -> ScoreTable:
        return self._scorer.table(self._record)

    def __getstate__(self) -> dict[str, Any]:
        return {"record": self._record, "scoring": self._scorer.options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._record = state["record"]
        self._scorer = Scorer(self._record.datasets, *state["scoring"])

    @property
    def datasets(self) -> list[str]:
        """The names of the data sets."""
        return list(self._record.datasets)

    @property
    def models(self) -> list[str]:
        """The names of the models."""
        return list(self._record.manifest["models"])

    @property
    def metrics(self) -> list[str]:
        """The names of the metrics that this study has."""
        return list(self._scorer.scores)

    @property
    def floor(self) -> float | None:
        """The least probability that is counted, if one was set."""
        return self._scorer.floor

    @property
    def manifest(self) -> dict[str, Any]:
        """The settings, data fingerprints, command lines and versions."""
        return copy.deepcopy(self._record.manifest)

    @property
    def scores(self) -> pd.DataFrame:
        """One row per data set, model and fold: the table of scores.csv."""
        return self._table.frame

    @property
    def failures(self) -> pd.DataFrame:
        """Each data set and model without a full result: "failed", "unfinished" or "not run"."""
        return self._table.failures.copy()

    def predictions(self, dataset: str, model: str) -> pd.DataFrame:
        """Every stored prediction of one model on one data set.

        Parameters
        ----------
        dataset : str
            Its name.
        model : str
            Its name.

        Returns
        -------
        DataFrame
            ``repeat``, ``fold``, ``row`` (from 0, among the rows that have a class), ``actual``,
            and ``p_<class>`` for each class.
        """
        pair = self._table.dataset(dataset), self._table.model(model)
        data, stored = self._record.datasets[dataset], self._record.predictions.get(pair)
        if not stored:
            raise StudyError(f"There are no predictions of {pair[1]!r} on {dataset!r}.")
        folds = [data.folds[split] for split in sorted(stored)]
        rows, sizes = np.concatenate([one.test for one in folds]), [len(one.test) for one in folds]
        probabilities = np.concatenate([stored[split] for split in sorted(stored)])
        return pd.DataFrame(
            {
                "repeat": np.repeat([one.repeat for one in folds], sizes),
                "fold": np.repeat([one.fold for one in folds], sizes),
                "row": rows,
                "actual": pd.Categorical.from_codes(data.labels[rows], list(data.classes)),
                **{f"p_{name}": probabilities[:, at] for at, name in enumerate(data.classes)},
            }
        )

    def means(self, metric: str = "cll") -> pd.DataFrame:
        """The mean over the folds where the metric is defined.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.

        Returns
        -------
        DataFrame
            Data sets × models.
        """
        return self._table.means(metric)

    def deviations(self, metric: str = "cll") -> pd.DataFrame:
        """The sample standard deviation over the folds; NaN where a score is infinite.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.

        Returns
        -------
        DataFrame
            Data sets × models.
        """
        return self._table.deviations(metric)

    def tests(
        self,
        metric: str = "cll",
        *,
        baseline: str | None = None,
        holm: bool = False,
        rope: float = 0.0,
    ) -> pd.DataFrame:
        """Each model against the baseline, on each data set.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.
        baseline : str, optional
            The model to test against. The default is the first.
        holm : bool, default False
            Adjust p over the models on a data set.
        rope : float, default 0
            Differences up to this size are equivalent, in the Bayesian test.

        Returns
        -------
        DataFrame
            ``difference`` is model − baseline, with its 95% interval and the corrected t-test's
            ``p``. The last three columns are from the Bayesian correlated t-test.
        """
        table, rows = self._table, []
        chosen, baseline, test = table.metric(metric), table.model(baseline), valid_test(table)
        for dataset in (one for one in self.datasets if (one, baseline) in table.finished):
            found = {
                model: test.run(table, chosen, (dataset, model), (dataset, baseline), rope)
                for model in self.models
                if model != baseline and (dataset, model) in table.finished
            }
            p_values = [result.p for result, _ in found.values()]
            for model, p in zip(found, stats.holm(p_values) if holm else p_values, strict=True):
                result, posterior = found[model]
                verdict = outcome(chosen.sign * result.difference, p, result.n)
                fields = {**asdict(result), "p": p}.values()
                rows.append(
                    (dataset, model, baseline, *fields, verdict, *asdict(posterior).values())
                )
        columns = ["dataset", "model", "baseline", "difference", "low", "high", "t", "p", "n"]
        return pd.DataFrame(
            rows, columns=[*columns, "outcome", "p_worse", "p_equivalent", "p_better"]
        )

    def win_tie_loss(self, metric: str = "cll", *, holm: bool = False) -> pd.DataFrame:
        """On how many data sets each model wins, ties and loses against each other.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.
        holm : bool, default False
            Adjust p over the models on a data set.

        Returns
        -------
        DataFrame
            ``model``, ``versus``, ``wins``, ``ties`` and ``losses``.
        """
        rows = []
        for versus in self.models:
            tests = self.tests(metric, baseline=versus, holm=holm)
            tally = tests.groupby(["model", "outcome"]).size()
            for model in (model for model in self.models if model != versus):
                counts = (tally.get((model, kind), 0) for kind in ("win", "tie", "loss"))
                rows.append((model, versus, *counts))
        return pd.DataFrame(rows, columns=["model", "versus", "wins", "ties", "losses"])

    def ranking(self, metric: str = "cll") -> pd.DataFrame:
        """The models by mean rank, best first, over the data sets that all of them have.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.

        Returns
        -------
        DataFrame
            ``mean``, ``mean_rank`` and ``datasets``. A model with no result at all is left out.
        """
        means = self._table.comparable(metric)
        sign = self._table.metric(metric).sign
        ranks = means.rank(axis=1, ascending=sign < 0).mean()
        table = pd.DataFrame({"mean": means.mean(), "mean_rank": ranks, "datasets": len(means)})
        order = np.lexsort((-sign * table["mean"], table["mean_rank"]))
        return table.iloc[order]

    def across(self, metric: str = "cll", *, baseline: str | None = None) -> pd.DataFrame:
        """Each model's means against the baseline's, by the sign and Wilcoxon tests.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.
        baseline : str, optional
            The model to test against. The default is the first.

        Returns
        -------
        DataFrame
            The counts of data sets, and the p-values.
        """
        baseline = self._table.model(baseline)
        means, rows = self.means(metric) * self._table.metric(metric).sign, []
        for model in (model for model in self.models if model != baseline):
            sign = stats.sign_test(means[model], means[baseline])
            wilcoxon = stats.wilcoxon_test(means[model], means[baseline])
            rows.append((model, baseline, sign.wins, sign.ties, sign.losses, sign.p, wilcoxon.p))
        columns = ["model", "baseline", "better", "equal", "worse", "sign_p", "wilcoxon_p"]
        table = pd.DataFrame(rows, columns=columns)
        return table.assign(wilcoxon_holm_p=stats.holm(table["wilcoxon_p"]))

    def friedman(self, metric: str = "cll") -> Any:
        """Friedman's and Nemenyi's tests, on the same data sets as ``ranking``.

        Parameters
        ----------
        metric : str, default "cll"
            A name from ``metrics``.

        Returns
        -------
        object
            As from ``wekapet.stats.friedman_test``.
        """
        return stats.friedman_test(self._table.comparable(metric) * self._table.metric(metric).sign)

    def __repr__(self) -> str:
        return f"{self._caption()}\n{self.means().round(2)}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._caption())}</p>{self.means().round(2).to_html(escape=True)}"

    def _caption(self) -> str:
        floor = "" if self.floor is None else f", with a floor of {self.floor:g}"
        gaps = len(self.failures)
        return f"Mean CLL per fold{floor}" + (f"; {gaps} missing, see .failures" if gaps else "")


def table_of_scores(results: Results) -> ScoreTable:
    """For plots and reports."""
    return results._table


def with_metrics(results: Results, metrics: Sequence[Metric]) -> Results:
    return Results._of(results._record, results._scorer.with_metrics(metrics))
