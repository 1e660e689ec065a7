"""Runs a candidate beside Weka and reaches a verdict."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.crosscheck.diagnosis import diagnose
from wekapet.crosscheck.running.answers import CandidateFailure, read_tree
from wekapet.crosscheck.running.candidates import (
    Candidate,
    CommandCandidate,
    EstimatorCandidate,
    PredictionsCandidate,
)
from wekapet.crosscheck.running.evidence import Evidence, labels_differ
from wekapet.crosscheck.running.problem import Problem, Reference
from wekapet.crosscheck.shrinking import shrink
from wekapet.crosscheck.structure.departure import first_departure
from wekapet.crosscheck.structure.edges import first_differing_edge
from wekapet.crosscheck.verdict import Verdict, WorstRow
from wekapet.data.dataset import Floats
from wekapet.errors import DataError, ModelError
from wekapet.files import StrPath, refuse_existing
from wekapet.metrics.catalog import declared_metrics
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.on_jars import models_on_jar
from wekapet.option_names import option
from wekapet.readers.predictions import BadPredictionError
from wekapet.resampling.splits import Split
from wekapet.study.planning.tasks import target_kind
from wekapet.trees import routing
from wekapet.trees.drawing.text import cell_text
from wekapet.trees.views.conditions import path_text

_WORST_ROWS = 3
_COMMAND_SECONDS = 60.0


def check(
    data: Any,
    against: Any,
    *,
    estimator: Any = None,
    command: Any = None,
    predictions: StrPath | None = None,
    tree: Any = None,
    cv: Any = None,
    preprocess: str = "none",
    tolerance: float = 1e-6,
    label_tolerance: float = 0.0,
    timeout: float | None = None,
    data_format: str = "csv",
    minimize: StrPath | None = None,
    budget: int = 300,
    overwrite: bool = False,
    weka: StrPath | None = None,
    regression: bool = False,
) -> Verdict:
    """Compare one implementation with a model, on Weka's folds, and say where it departs.

    Give exactly one of ``estimator``, ``command`` and ``predictions``. The verdict is true if they
    agree, prints as an explanation, and has ``to_json()``. To confirm a cause, the candidate is
    run up to 12 more times.

    Parameters
    ----------
    data : path or (X, y)
        One data set.
    against : str or estimator
        The reference model, which the candidate should equal.
    estimator : object, class, "FILE.py:NAME" or "MODULE:NAME", optional
        A candidate with ``fit``, and ``predict_proba`` or ``predict``. Your code gets DataFrames.
    command : str or list of str, optional
        A candidate that is a program. It reads {train} and {test}, and writes to {out}.
    predictions : str or path-like, optional
        A file of predictions for the folds that ``export_folds`` writes.
    tree : dict, str or path-like, optional
        The candidate's tree, or its TAN's parents, in the JSON form.
    cv : int or splitter, default 10
        The folds, as in ``compare``.
    preprocess : {"none", "paper"}, default "none"
        With "paper", both sides get the data after the preprocessing of the 2006 study.
    tolerance : float, default 1e-6
        The largest difference in a probability that counts as agreement. For a numeric target,
        it is in standard deviations of the target.
    label_tolerance : float, default 0
        The share of labels that may differ.
    timeout : float, optional
        Seconds per fold: 60 for a command, and none for an estimator, which then runs in this
        process.
    data_format : {"csv", "arff"}, default "csv"
        The format of the files that a command gets as {train} and {test}.
    minimize : str or path-like, optional
        Shrink a disagreement, and write it to this ARFF file.
    budget : int, default 300
        How often shrinking may run the candidate.
    overwrite : bool, default False
        Replace the file named by ``minimize``.
    weka : str or path-like, optional
        The weka.jar of another version, on which ``against`` then runs. No causes are looked for.
    regression : bool, default False
        Take a target of whole numbers as numbers, and not as classes.
    """
    plan = Check(
        against, estimator, command, predictions, tree, tolerance, label_tolerance, timeout,
        data_format, minimize, budget, overwrite, weka,
    )  # fmt: skip
    return plan.run(Problem.of(data, preprocess, cv, target_kind([against], regression, weka)))


@dataclass
class Check:
    """A check with its options, which ``check`` describes, ready to run on some data."""

    against: Any
    estimator: Any
    command: Any
    predictions: StrPath | None
    tree: Any
    tolerance: float
    label_tolerance: float
    timeout: float | None
    data_format: str
    minimize: StrPath | None
    budget: int
    overwrite: bool
    weka: StrPath | None = None

    def __post_init__(self) -> None:
        if sum(one is not None for one in (self.estimator, self.command, self.predictions)) != 1:
            raise ModelError("Give exactly one candidate: an estimator, a command or predictions.")
        for name in ("tolerance", "label_tolerance"):
            if not 0 <= getattr(self, name) < 1:
                rule = f"The {name.replace('_', ' ')} must be 0 or more, and below 1"
                raise ModelError(f"{rule}; got {option(name, getattr(self, name))}.")
        if self.timeout is not None and not self.timeout > 0:
            raise ModelError(f"The timeout must be above 0 seconds; got {self.timeout}.")
        if self.minimize is not None:
            if self.predictions is not None:
                raise ModelError(
                    "Shrinking reruns the candidate, so it needs an estimator or a command."
                )
            refuse_existing(self.minimize, self.overwrite)
        if isinstance(self.tree, str | Path):
            self.tree = read_tree(Path(self.tree))

    def run(self, problem: Problem) -> Verdict:
        ((name, model),) = problem.learners(models_on_jar([self.against], self.weka)).items()
        name += "".join(f" on {jar.title}" for jar in jars_of(model))
        references = [Reference.of(model, problem.data, split) for split in problem.splits]
        try:
            candidate = self._candidate(problem)
        except BadPredictionError as failure:
            return Verdict(name, False, self.tolerance, str(failure))
        with contextlib.closing(candidate):
            answers = []
            for split in problem.splits:
                try:
                    answers.append(candidate.answer(problem.data, split))
                except CandidateFailure as failure:
                    where = f"repeat {split.repeat}, fold {split.fold}"
                    return Verdict(name, False, self.tolerance, f"{where}: {failure}")
            unit = 1 if problem.data.schema.classes else float(problem.data.labels.std()) or 1
            tolerance = self.tolerance * unit
            evidence = Evidence(problem, model, candidate, references, answers, tolerance)
            verdict = self._with_trees(self._measure(name, evidence), evidence)
            if verdict.agrees or not evidence.differs.any():
                return verdict
            findings, reruns = diagnose(evidence)
            verdict = replace(
                verdict, findings=findings, reruns=reruns, worst_rows=_worst_rows(evidence)
            )
            if self.minimize is not None:
                small = shrink(evidence, Path(self.minimize), self.budget, self.overwrite)
                verdict = replace(verdict, minimized=small)
            return verdict

    def _candidate(self, problem: Problem) -> Candidate:
        if self.predictions is not None:
            return PredictionsCandidate(Path(self.predictions), problem)
        if self.command is not None:
            return CommandCandidate(
                self.command, self.data_format, self.timeout or _COMMAND_SECONDS
            )
        return EstimatorCandidate(self.estimator, self.timeout)

    def _measure(self, name: str, evidence: Evidence) -> Verdict:
        expected, given = evidence.expected, evidence.given.probabilities
        flipped = labels_differ(expected, given, self.tolerance)
        verdict = Verdict(
            name,
            agrees=bool(flipped.mean() <= self.label_tolerance),
            tolerance=evidence.tolerance,
            rows=len(expected),
            rows_differing=int(evidence.differs.sum()),
            labels_differing=int(flipped.sum()),
            label_share=float(flipped.mean()),
        )
        if evidence.given.labels_only:
            return verdict
        verdict = replace(
            verdict,
            agrees=verdict.agrees and not verdict.rows_differing,
            largest_difference=float(evidence.gaps.max()),
            mean_difference=float(np.abs(expected - given).mean()),
        )
        if not evidence.problem.data.schema.classes:
            return replace(verdict, rmse=_mean_scores("rmse", evidence))
        return replace(
            verdict, cll=_mean_scores("cll", evidence), auc=_mean_scores("auc", evidence)
        )

    def _with_trees(self, verdict: Verdict, evidence: Evidence) -> Verdict:
        """Add where the candidate's trees depart. That explains a verdict, and never decides it."""
        trees = {at: one.tree for at, one in enumerate(evidence.answers) if one.tree is not None}
        splits = evidence.problem.splits
        if self.tree is not None:
            fields = self.tree if isinstance(self.tree, dict) else {}
            key = (fields.get("repeat", 1), fields.get("fold", 1))
            trees = {
                at: self.tree for at, one in enumerate(splits) if (one.repeat, one.fold) == key
            }
            if not trees:
                raise DataError(
                    f"The tree is for repeat {key[0]}, fold {key[1]}, which is not run."
                )
        if evidence.references[0].network is not None:
            edges = [
                first_differing_edge(theirs, network, evidence.problem.data.schema, splits[at])
                for at, theirs in trees.items()
                if (network := evidence.references[at].network) is not None
            ]
            edge = min(filter(None, edges), key=lambda one: one.same_edges, default=None)
            return replace(verdict, trees_compared=len(trees), edge=edge, takes_tree=True)
        command = evidence.j48_command
        if command is None:
            if self.tree is not None:
                raise ModelError(
                    f"{verdict.against} is not one J48 tree or TAN, so there is no tree to compare."
                )
            return verdict
        found = []
        for at, theirs in trees.items():
            ours = evidence.references[at].tree
            assert ours is not None
            found.append(
                first_departure(theirs, ours.tree, command, evidence.problem.data, splits[at])
            )
        first = min(filter(None, found), key=lambda one: (one.is_tie, one.depth), default=None)
        return replace(verdict, trees_compared=len(trees), departure=first, takes_tree=True)


def _mean_scores(metric: str, evidence: Evidence) -> tuple[float, float]:
    """Weka's mean over the folds on which the metric is defined, and then the candidate's."""
    data = evidence.problem.data

    def score(answers: Floats, split: Split) -> float:
        actual, weights = data.labels[split.test], data.weights[split.test]
        if data.schema.classes:
            forecasts = Forecasts(actual.astype(np.intp), answers, weights)
            return float(declared_metrics()[metric].compute(forecasts))
        numbers = NumericForecasts(actual, answers[:, 0], weights, np.zeros(len(actual)))
        return float(declared_metrics("numbers")[metric].compute(numbers))

    weka, own = (
        pd.Series(map(score, (one.probabilities for one in side), evidence.problem.splits)).mean()
        for side in (evidence.references, evidence.answers)
    )
    return float(weka), float(own)


def _worst_rows(evidence: Evidence) -> list[WorstRow]:
    data, worst = evidence.problem.data, []
    schema, classes = data.schema, data.schema.classes or ("predicted",)
    differing = np.flatnonzero(evidence.differs)
    for at in differing[np.argsort(-evidence.gaps[differing], kind="stable")][:_WORST_ROWS]:
        fold, row = int(evidence.fold_of[at]), int(evidence.rows[at])
        split, model = evidence.problem.splits[fold], evidence.references[fold].tree
        paths, tested = [], []
        if model is not None:
            _, leaves, weights = routing.route(model.tree, data.values[[row]])
            for leaf, weight in sorted(
                zip(leaves, weights, strict=True), key=lambda pair: -pair[1]
            )[:3]:
                part = f" (weight {weight:.3g})" if len(leaves) > 1 else ""
                empty = " (an empty leaf)" if model.tree.is_empty[leaf] else ""
                paths.append(path_text(model.tree, schema, leaf) + part + empty)
                tested += model.tree.column[model.tree.path(leaf)[:-1]].tolist()
        # The columns that the path tests come first.
        order = dict.fromkeys([*tested, *range(len(schema.columns))])
        given = evidence.given.probabilities[at]
        worst.append(
            WorstRow(
                split.repeat,
                split.fold,
                row,
                classes[int(data.labels[row])] if schema.classes else f"{data.labels[row]:.15g}",
                {
                    schema.names[c]: cell_text(schema.columns[c], data.values[row, c], True)
                    for c in order
                },
                dict(zip(classes, evidence.expected[at].tolist(), strict=True)),
                classes[given.argmax()]
                if evidence.given.labels_only
                else dict(zip(classes, given.tolist(), strict=True)),
                paths,
            )
        )
    return worst
