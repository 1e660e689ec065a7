"""The results of a study, as DataFrames."""

import copy
import html
import itertools
import math
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet import stats
from wekapet.data.dataset import Floats
from wekapet.errors import StudyError, listing, suggestion
from wekapet.files import StrPath
from wekapet.metrics.catalog import Metric, metric_named
from wekapet.stats.folds import paired
from wekapet.study.record import Pair, Record
from wekapet.study.scoring import Scorer
from wekapet.study.store import read_record

SIGNIFICANCE = 0.05


class Results:
    """``Results(folder)`` reopens a stored study, with no JVM.

    ``floor`` is the least probability that CLL, log loss and KL divergence count. ``costs`` is a
    labelled cost matrix, which adds the metric "cost". Neither changes what is stored.
    """

    def __init__(self, folder: StrPath, *, floor: float | None = None, costs: Any = None) -> None:
        self._record = read_record(Path(folder))
        self._scorer = Scorer(self._record.datasets, floor, costs)

    @classmethod
    def _of(cls, record: Record, scorer: Scorer) -> "Results":
        results = cls.__new__(cls)
        results._record, results._scorer = record, scorer
        return results

    @property
    def datasets(self) -> list[str]:
        return list(self._record.datasets)

    @property
    def models(self) -> list[str]:
        return list(self._record.manifest["models"])

    @property
    def metrics(self) -> list[str]:
        return list(self._scorer.metrics)

    @property
    def floor(self) -> float | None:
        return self._scorer.floor

    @property
    def manifest(self) -> dict[str, Any]:
        """The settings, data fingerprints, command lines and versions."""
        return copy.deepcopy(self._record.manifest)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row per data set, model and fold: the table of scores.csv."""
        return self._scorer.table(self._record)

    @property
    def failures(self) -> pd.DataFrame:
        """Each data set and model without a full result: "failed", "unfinished" or "not run"."""
        record, rows = self._record, []
        for pair in itertools.product(self.datasets, self.models):
            if pair in record.failures:
                rows.append((*pair, "failed", record.failures[pair]))
            elif not record.is_complete(pair):
                done, due = (
                    len(record.predictions.get(pair, ())),
                    len(record.datasets[pair[0]].folds),
                )
                rows.append(
                    (*pair, "unfinished" if done else "not run", f"{done} of {due} folds done")
                )
        return pd.DataFrame(rows, columns=["dataset", "model", "status", "cause"])

    def predictions(self, dataset: str, model: str) -> pd.DataFrame:
        """Every stored prediction. ``row`` counts from 0 among the rows that have a class."""
        pair = self._pair(dataset, model)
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
        """(data sets, models): the mean over the folds where the metric is defined."""
        return self._per_pair(metric, lambda known: known.mean() if len(known) else math.nan)

    def deviations(self, metric: str = "cll") -> pd.DataFrame:
        """(data sets, models): the sample standard deviation; NaN where a score is infinite."""
        return self._per_pair(
            metric,
            lambda known: (
                known.std(ddof=1) if len(known) > 1 and np.isfinite(known).all() else math.nan
            ),
        )

    def tests(
        self,
        metric: str = "cll",
        *,
        baseline: str | None = None,
        holm: bool = False,
        rope: float = 0.0,
    ) -> pd.DataFrame:
        """Each model against the baseline (the first by default), on each data set.

        ``difference`` is model − baseline, with its 95% interval and the corrected t-test's ``p``.
        ``holm`` adjusts p over the models on a data set. The last three columns are the Bayesian
        correlated t-test, in which differences within ±``rope`` are equivalent.
        """
        chosen, baseline = self._metric(metric), self._model(baseline)
        rows = []
        for dataset in self.datasets:
            found = [
                self._test(chosen, dataset, model, baseline, rope)
                for model in self.models
                if model != baseline and {(dataset, model), (dataset, baseline)} <= self._finished
            ]
            p_values = [row["p"] for row in found]
            for row, p in zip(found, stats.holm(p_values) if holm else p_values, strict=True):
                outcome = _outcome(chosen.sign * row["difference"], p, row["n"])
                rows.append({**row, "p": p, "outcome": outcome})
        columns = ["dataset", "model", "baseline", "difference", "low", "high", "t", "p", "n"]
        return pd.DataFrame(
            rows, columns=[*columns, "outcome", "p_worse", "p_equivalent", "p_better"]
        )

    def win_tie_loss(self, metric: str = "cll", *, holm: bool = False) -> pd.DataFrame:
        """On how many data sets ``model`` wins, ties and loses against ``versus``."""
        rows = []
        for versus in self.models:
            tests = self.tests(metric, baseline=versus, holm=holm)
            tally = tests.groupby(["model", "outcome"]).size()
            for model in (model for model in self.models if model != versus):
                counts = (tally.get((model, outcome), 0) for outcome in ("win", "tie", "loss"))
                rows.append((model, versus, *counts))
        return pd.DataFrame(rows, columns=["model", "versus", "wins", "ties", "losses"])

    def ranking(self, metric: str = "cll") -> pd.DataFrame:
        """The models by mean rank, best first, over the ``datasets`` that all of them have.

        A model with no result at all is left out.
        """
        means = self._comparable(metric)
        sign = self._metric(metric).sign
        ranks = means.rank(axis=1, ascending=sign < 0).mean()
        table = pd.DataFrame({"mean": means.mean(), "mean_rank": ranks, "datasets": len(means)})
        order = np.lexsort((-sign * table["mean"], table["mean_rank"]))
        return table.iloc[order]

    def across(self, metric: str = "cll", *, baseline: str | None = None) -> pd.DataFrame:
        """Each model's means against the baseline's, by the sign and Wilcoxon tests."""
        baseline = self._model(baseline)
        means, rows = self.means(metric) * self._metric(metric).sign, []
        for model in (model for model in self.models if model != baseline):
            sign = stats.sign_test(means[model], means[baseline])
            wilcoxon = stats.wilcoxon_test(means[model], means[baseline])
            rows.append((model, baseline, sign.wins, sign.ties, sign.losses, sign.p, wilcoxon.p))
        columns = ["model", "baseline", "better", "equal", "worse", "sign_p", "wilcoxon_p"]
        table = pd.DataFrame(rows, columns=columns)
        return table.assign(wilcoxon_holm_p=stats.holm(table["wilcoxon_p"]))

    def friedman(self, metric: str = "cll") -> Any:
        """Friedman's and Nemenyi's tests, on the same data sets as ``ranking``."""
        return stats.friedman_test(self._comparable(metric) * self._metric(metric).sign)

    def __repr__(self) -> str:
        return f"{self._caption()}\n{self.means().round(2)}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._caption())}</p>{self.means().round(2).to_html(escape=True)}"

    def _caption(self) -> str:
        floor = "" if self.floor is None else f", with a floor of {self.floor:g}"
        gaps = len(self.failures)
        return f"Mean CLL per fold{floor}" + (f"; {gaps} missing, see .failures" if gaps else "")

    @cached_property
    def _positions(self) -> dict[Pair, Any]:
        return dict(self.scores.groupby(["dataset", "model"], sort=False).indices)

    @cached_property
    def _finished(self) -> set[Pair]:
        return set(self._positions)

    @cached_property
    def _columns(self) -> dict[str, Floats]:
        return {name: self.scores[name].to_numpy() for name in [*self.metrics, "zeros"]}

    def _folds(self, metric: str, pair: Pair) -> Floats:
        values: Floats = self._columns[metric][self._positions.get(pair, [])]
        return values

    def _per_pair(self, metric: str, summarise: Any) -> pd.DataFrame:
        name = self._metric(metric).name
        folds = [
            [self._folds(name, (one, model)) for model in self.models] for one in self.datasets
        ]
        cells = [[summarise(values[~np.isnan(values)]) for values in row] for row in folds]
        return pd.DataFrame(
            cells, pd.Index(self.datasets, name="dataset"), self.models, dtype=float
        )

    def _comparable(self, metric: str) -> pd.DataFrame:
        return self.means(metric).dropna(axis=1, how="all").dropna()

    @cached_property
    def _ratios(self) -> dict[str, float]:
        return {
            name: sum(len(one.test) for one in data.folds) / sum(one.n_train for one in data.folds)
            for name, data in self._record.datasets.items()
        }

    def _test(
        self, metric: Metric, dataset: str, model: str, baseline: str, rope: float
    ) -> dict[str, Any]:
        a, b = paired(*(self._folds(metric.name, (dataset, name)) for name in (model, baseline)))
        ratio = self._ratios[dataset]
        posterior = stats.bayesian_t_test(metric.sign * a, metric.sign * b, ratio, rope=rope)
        return {
            "dataset": dataset,
            "model": model,
            "baseline": baseline,
            **asdict(stats.corrected_t_test(a, b, ratio)),
            "p_worse": posterior.below,
            "p_equivalent": posterior.equivalent,
            "p_better": posterior.above,
        }

    def _metric(self, name: str) -> Metric:
        metric = metric_named(name)
        if metric.name not in self.metrics:
            needs = "a cost matrix (--costs)" if metric.name == "cost" else "generated data"
            raise StudyError(f"The metric {metric.name!r} needs {needs}.")
        return metric

    def _model(self, name: str | None) -> str:
        if name is None or name in self.models:
            return self.models[0] if name is None else name
        for model in self.models:
            if model.casefold() == name.strip().casefold():
                return model
        hint = suggestion(name, self.models) or f" Its models are {listing(self.models, 20)}."
        raise StudyError(f"The study has no model {name!r}.{hint}")

    def _pair(self, dataset: str, model: str) -> Pair:
        if dataset not in self.datasets:
            raise StudyError(
                f"The study has no data set {dataset!r}.{suggestion(dataset, self.datasets)}"
            )
        return dataset, self._model(model)


def _outcome(gain: float, p: float, folds: int) -> str:
    """An infinite score loses to a finite one with no test, and ties with another like it."""
    if math.isinf(gain) or p <= SIGNIFICANCE:
        return "win" if gain > 0 else "loss"
    return "undefined" if folds < 2 else "tie"
