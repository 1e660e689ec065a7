"""The results of a study, as DataFrames."""

import copy
import html
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet import stats
from wekapet.errors import StudyError, warn
from wekapet.files import StrPath
from wekapet.metrics.rare_classes import remark_on_minority
from wekapet.migrations import study_folders
from wekapet.options.studies import ScoringOptions
from wekapet.stats.rounding import tied
from wekapet.study.analysing.score_table import ScoreTable, datasets_named, model_named
from wekapet.study.analysing.scoring import StudyScorer, failures_of
from wekapet.study.analysing.significance import SIGNIFICANCE, PairTester, check_level, outcomes
from wekapet.study.storing.record import Record
from wekapet.study.storing.store import as_bytes, from_bytes, read_record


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
    models, datasets : list of str, optional
        Only these, as in ``select``.
    positive : label or "minority", optional
        The class that precision, recall, the F-measure and the two curve areas are for, in place
        of Weka's averages. "minority" is each data set's rarest class.
    """

    __module__ = "wekapet"  # The name that a pickle has.

    def __init__(
        self,
        folder: StrPath,
        *,
        floor: float | None = None,
        costs: Any = None,
        metrics: Any = (),
        models: str | Sequence[str] | None = None,
        datasets: str | Sequence[str] | None = None,
        positive: Any = None,
    ) -> None:
        record = _selected(read_record(Path(folder)), models, datasets)
        options = ScoringOptions(floor=floor, costs=costs, metrics=metrics, positive=positive)
        # For wekapet's own plots and reports, and no part of the public interface.
        self.table = ScoreTable(record, StudyScorer(record, options))
        if doubt := record.doubt():
            warn(doubt)

    @cached_property
    def _testers(self) -> dict[str, PairTester]:
        return {name: PairTester(self.table, metric) for name, metric in self.table.metrics.items()}

    def __getstate__(self) -> dict[str, Any]:
        scorer = self.table.scorer
        scoring = {one.name: getattr(scorer.options, one.name) for one in fields(ScoringOptions)}
        scoring["measures"] = list(scorer.measures)
        return {"study": as_bytes(self.table.record), "scoring": scoring}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "study" in state:
            record, scoring = from_bytes(state["study"]), dict(state["scoring"])
        else:
            record, scoring = study_folders.pickled_study(state)
        measures = scoring.pop("measures", ())
        self.table = ScoreTable(record, StudyScorer(record, ScoringOptions(**scoring), measures))

    @property
    def datasets(self) -> list[str]:
        """The names of the data sets."""
        return list(self.table.record.datasets)

    @property
    def models(self) -> list[str]:
        """The names of the models."""
        return list(self.table.record.manifest["models"])

    @property
    def metrics(self) -> list[str]:
        """The metrics in ``scores``. The times and sizes in ``fits`` serve as metrics too."""
        return list(self.table.scorer.metrics)

    @property
    def floor(self) -> float | None:
        """The least probability that is counted, if one was set."""
        return self.table.floor

    @property
    def manifest(self) -> dict[str, Any]:
        """The settings, data fingerprints, command lines and versions."""
        return copy.deepcopy(self.table.record.manifest)

    @property
    def scores(self) -> pd.DataFrame:
        """One row per data set, model and fold: the table of scores.csv."""
        return self.table.frame

    @property
    def fits(self) -> pd.DataFrame:
        """For each row of ``scores``: times, sizes and chosen parameters. The table of fits.csv."""
        return self.table.fits

    def select(
        self,
        models: str | Sequence[str] | None = None,
        datasets: str | Sequence[str] | None = None,
    ) -> "Results":
        """A part of the study. Nothing that is stored changes.

        Parameters
        ----------
        models, datasets : str or list of str, optional
            Their names, in the order wanted. The default is all of them.

        Returns
        -------
        Results
            Its ranks and adjusted tests are among those models and data sets alone.
        """
        return results_of(
            ScoreTable(_selected(self.table.record, models, datasets), self.table.scorer)
        )

    @property
    def failures(self) -> pd.DataFrame:
        """Each data set and model without a full result: "failed", "unfinished" or "not run"."""
        return failures_of(self.table.record)

    @property
    def remarks(self) -> pd.DataFrame:
        """Each ``text`` that bears on the figures, with its ``dataset`` and ``model``, if any."""
        lacking = (
            {"dataset": name, "model": "", "text": text}
            for name, dataset in self.table.records.items()
            if not self.table.record.is_imported and (text := dataset.remark_on_lacking_classes())
        )
        record = self.table.record
        doubts = (
            {"dataset": dataset, "model": model, "text": record.doubt()}
            for dataset, model in record.doubtful_pairs()
        )
        remarks = [*doubts, *record.manifest["remarks"], *lacking]
        for name, dataset in record.datasets.items() if self.table.positives else ():
            rows = int((dataset.labels == self.table.scorer.positives[name]).sum())
            wanted = self.table.scorer.options.positive
            if text := remark_on_minority(wanted, self.table.positives[name], rows):
                remarks.append({"dataset": name, "model": "", "text": text})
        return pd.DataFrame(remarks, columns=["dataset", "model", "text"])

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
            ``repeat``, ``fold``, ``row`` (from 0, among all the rows), ``actual``,
            and ``p_<class>`` for each class or, for a numeric target, ``predicted``.
            A classifier with a ``predict`` of its own has both.
        """
        pair = self.table.dataset(dataset), self.table.model(model)
        if not self.table.record.results.get(pair) or self.table.record.is_imported:
            raise StudyError(f"There are no predictions of {pair[1]!r} on {dataset!r}.")
        study_folders.warn_of_old_row_numbers(self.table.record, pair[0])
        return self.table.pooled(pair).table()

    def means(self, metric: str | None = None) -> pd.DataFrame:
        """The mean over the folds where the metric is defined.

        A class that is never predicted scores zero, and an unclassified row counts as the worst
        answer, where ``scores`` has Weka's figures. The calibration error is the mean over the
        repeats, of each repeat's rows taken together.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.

        Returns
        -------
        DataFrame
            Data sets × models.
        """
        return self.table.means(metric)

    def deviations(self, metric: str | None = None) -> pd.DataFrame:
        """The sample standard deviation over the folds; NaN where a score is infinite.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.

        Returns
        -------
        DataFrame
            Data sets × models.
        """
        return self.table.deviations(metric)

    def tests(
        self,
        metric: str | None = None,
        *,
        baseline: str | None = None,
        holm: bool = False,
        rope: float = 0.0,
        alpha: float = SIGNIFICANCE,
    ) -> pd.DataFrame:
        """Each model against the baseline, on each data set.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.
        baseline : str, optional
            The model to test against. The default is the first.
        holm : bool, default False
            Adjust p over the models on a data set.
        rope : float, default 0
            Differences up to this size are equivalent, in the Bayesian test.
        alpha : float, default 0.05
            The significance level, which decides ``outcome``.

        Returns
        -------
        DataFrame
            ``difference`` is model − baseline, with its 95% interval, and ``p`` is from the test
            that suits the design. The last three columns are from the Bayesian t-test.
        """
        baseline = self.table.model(baseline)
        pairs = [(model, baseline) for model in self.models if model != baseline]
        return self._tested(metric, pairs, holm, rope, alpha)

    def _tested(
        self, name: str | None, pairs: list[tuple[str, str]], holm: bool, rope: float, alpha: float
    ) -> pd.DataFrame:
        """``pairs`` of models are the family that Holm's adjustment covers on each data set."""
        check_level(alpha)
        table, parts = self.table, []
        metric = table.metric(name)
        is_infinite = np.isinf(table.means(metric.name)).to_dict("index")
        for dataset in self.datasets:
            done = {model for model in self.models if (dataset, model) in table.finished}
            if not (tested := [pair for pair in pairs if done.issuperset(pair)]):
                continue
            found = self._testers[metric.name].run(dataset, tested, rope)
            found["p"] = stats.holm(found["p"]) if holm else found["p"]
            infinite = is_infinite[dataset]
            both = np.array([infinite[one] and infinite[other] for one, other in tested])
            found["outcome"] = outcomes(metric.sign * found["difference"], found["p"], alpha, both)
            found["model"], found["baseline"] = np.array(tested, dtype=object).T
            parts.append(found | {"dataset": np.full(len(tested), dataset, dtype=object)})
        columns = ["dataset", "model", "baseline", "difference", "low", "high", "t", "p", "n"]
        columns += ["outcome", "p_worse", "p_equivalent", "p_better"]
        joined = {one: np.concatenate([part[one] for part in parts] or [[]]) for one in columns}
        return pd.DataFrame(joined)

    def win_tie_loss(
        self, metric: str | None = None, *, holm: bool = False, alpha: float = SIGNIFICANCE
    ) -> pd.DataFrame:
        """On how many data sets each model wins, ties and loses against each other.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.
        holm : bool, default False
            Adjust p over all the pairs of models on a data set.
        alpha : float, default 0.05
            The significance level.

        Returns
        -------
        DataFrame
            ``model``, ``versus``, ``wins``, ``ties`` and ``losses``.
        """
        tests = self._tested(metric, list(itertools.combinations(self.models, 2)), holm, 0, alpha)
        tests = tests[tests["dataset"].isin(self.table.independent)]
        tally = Counter(tests.value_counts(["model", "baseline", "outcome"]).to_dict())
        rows = []
        for versus, model in itertools.permutations(self.models, 2):
            mirrored = (("win", "loss"), ("tie", "tie"), ("loss", "win"))
            counts = (tally[model, versus, a] + tally[versus, model, b] for a, b in mirrored)
            rows.append((model, versus, *counts))
        return pd.DataFrame(rows, columns=["model", "versus", "wins", "ties", "losses"])

    def ranking(self, metric: str | None = None) -> pd.DataFrame:
        """The models by mean rank, best first, over the data sets that all of them have.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.

        Returns
        -------
        DataFrame
            ``mean``, ``mean_rank`` and ``datasets``. A model with no result at all is left out.
        """
        means = self.table.comparable(metric)
        sign = self.table.metric(metric).sign
        ranks = means.rank(axis=1, ascending=sign < 0).mean()
        scale_free = self.table.without_scale(metric)[0].loc[means.index, means.columns]
        mean, tie_break = (tied(one.mean().to_numpy()) for one in (means, -sign * scale_free))
        table = pd.DataFrame({"mean": mean, "mean_rank": ranks, "datasets": len(means)})
        return table.iloc[np.lexsort((means.columns, tie_break, ranks))]

    def across(
        self, metric: str | None = None, *, baseline: str | None = None, rope: float = 0.0
    ) -> pd.DataFrame:
        """Each model's means against the baseline's: the sign, Wilcoxon and Bayesian tests.

        So that no data set's scale counts, CLL is taken per row, and errors in a target's units,
        times and sizes as logarithms.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.
        baseline : str, optional
            The model to test against. The default is the first.
        rope : float, default 0
            Differences up to this size are equivalent, in the Bayesian signed-rank test. They
            are differences of that form: between logarithms, 0.05 is about 5%.

        Returns
        -------
        DataFrame
            The counts of data sets, the p-values, and the Bayesian test's three chances.
        """
        baseline = self.table.model(baseline)
        means = self.table.without_scale(metric)[0] * self.table.metric(metric).sign
        rows = []
        for model in (model for model in self.models if model != baseline):
            sign = stats.sign_test(means[model], means[baseline])
            wilcoxon = stats.wilcoxon_test(means[model], means[baseline])
            chances = stats.bayesian_signed_rank_test(means[model], means[baseline], rope=rope)
            counts = (sign.wins, sign.ties, sign.losses)
            rows.append((model, baseline, *counts, sign.p, wilcoxon.p, *astuple(chances)))
        columns = ["model", "baseline", "better", "equal", "worse", "sign_p", "wilcoxon_p"]
        table = pd.DataFrame(rows, columns=[*columns, "p_worse", "p_equivalent", "p_better"])
        table.insert(len(columns), "wilcoxon_holm_p", stats.holm(table["wilcoxon_p"]))
        return table

    def friedman(self, metric: str | None = None, *, alpha: float = SIGNIFICANCE) -> Any:
        """Friedman's and Nemenyi's tests, on the same data sets as ``ranking``.

        Parameters
        ----------
        metric : str, optional
            Its name. The default is "cll", or "rmse" for a numeric target.
        alpha : float, default 0.05
            The level of the critical difference.

        Returns
        -------
        object
            As from ``wekapet.stats.friedman_test``.
        """
        scores = self.table.comparable(metric) * self.table.metric(metric).sign
        return stats.friedman_test(scores, alpha=alpha)

    def __repr__(self) -> str:
        return f"{self._caption()}\n{self.means().round(2)}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._caption())}</p>{self.means().round(2).to_html(escape=True)}"

    def _caption(self) -> str:
        floor = "" if self.floor is None else f", with a floor of {self.floor:g}"
        gaps = len(self.failures)
        missing = f"; {gaps} missing, see .failures" if gaps else ""
        title = self.table.metric(None).title
        caption = f"Mean {title} per fold{floor}{missing}"
        return ". ".join(filter(None, [caption, self.table.record.doubt()]))


def _selected(
    record: Record, models: str | Sequence[str] | None, datasets: str | Sequence[str] | None
) -> Record:
    def listed(names: str | Sequence[str]) -> list[str]:
        if not len(names):
            raise StudyError("The selection is empty. Name at least one model and one data set.")
        return [names] if isinstance(names, str) else list(names)

    every_model = list(record.manifest["models"])
    wanted = (
        every_model if models is None else [model_named(m, every_model) for m in listed(models)]
    )
    sets = (
        record.datasets if datasets is None else datasets_named(listed(datasets), record.manifest)
    )
    return record.only(sets, wanted)


def results_of(table: ScoreTable) -> Results:
    """Make the results of a study that is at hand, and need not be read from a folder."""
    results = Results.__new__(Results)
    results.table = table
    return results
