"""Runs a candidate beside Weka and reaches a verdict."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.crosscheck.diagnosis import diagnose
from wekapet.crosscheck.running.answers import Answer, CandidateFailure, read_tree
from wekapet.crosscheck.running.candidates import (
    Candidate,
    CommandCandidate,
    EstimatorCandidate,
    PredictionsCandidate,
)
from wekapet.crosscheck.running.evidence import Evidence
from wekapet.crosscheck.running.problem import Problem, Reference, folds_for_a_port, plan_of_check
from wekapet.crosscheck.shrinking import shrink
from wekapet.crosscheck.structure.departure import first_departure
from wekapet.crosscheck.structure.edges import first_differing_edge
from wekapet.crosscheck.verdict import Verdict, WorstRow
from wekapet.data.dataset import Floats
from wekapet.errors import DataError, ModelError, warn
from wekapet.files import StrPath, refuse_existing
from wekapet.metrics.catalog import declared_metrics
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.definition import jars_of
from wekapet.options.judging import CheckOptions
from wekapet.readers.predictions import BadPredictionError
from wekapet.remarks import collected
from wekapet.resampling.splits import DatasetFolds, Split
from wekapet.sharing import without_folders
from wekapet.study.planning.plan import Plan
from wekapet.trees import routing
from wekapet.trees.conditions import path_text
from wekapet.trees.drawing.text import cell_text

_WORST_ROWS = 3
_NOT_OPTIONS = ("data", "against", "options")
USUAL_SECONDS = 60.0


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
    **options: Any,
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
    **options
        Any other flag of the command for reading or dividing the rows, such as ``target``.
    """
    given = {name: value for name, value in locals().items() if name not in _NOT_OPTIONS} | options
    checking = CheckOptions.among(given)
    if minimize is not None:
        refuse_existing(minimize, overwrite)
    of_study = {name: value for name, value in given.items() if name not in checking.names()}
    with collected() as remarks:
        verdict = _Check(checking).run(plan_of_check(data, [against], of_study))
    texts = [remark.text for remark in remarks if remark.bears_on_results]
    return replace(verdict, remarks=without_folders(texts))


class _Check:
    def __init__(self, options: CheckOptions) -> None:
        self.options = options
        is_file = isinstance(options.tree, str | Path)
        self.tree = read_tree(Path(options.tree)) if is_file else options.tree

    def run(self, plan: Plan) -> Verdict:
        options, folds = self.options, folds_for_a_port(plan)
        ((name, model),) = plan.models.items()
        problem, references = Problem.of(folds), Reference.of_each_fold(plan)[name]
        name += "".join(f" on {jar.title}" for jar in jars_of(model))
        try:
            with contextlib.closing(self._candidate(problem)) as candidate:
                evidence = self._evidence(folds, problem, model, candidate, references)
                verdict = self._with_trees(self._measure(name, evidence), evidence)
                if verdict.agrees or not evidence.differs.any():
                    return verdict
                findings, reruns = diagnose(evidence)
                verdict = replace(
                    verdict, findings=findings, reruns=reruns, worst_rows=_worst_rows(evidence)
                )
                if options.minimize is None:
                    return verdict
                small = shrink(evidence, Path(options.minimize), options.budget, options.overwrite)
                return replace(verdict, minimized=small)
        except (BadPredictionError, CandidateFailure) as failure:
            return Verdict(name, False, options.tolerance, str(failure))

    def _evidence(
        self,
        folds: DatasetFolds,
        problem: Problem,
        model: Learner,
        candidate: Candidate,
        references: list[Reference],
    ) -> Evidence:
        """Set the candidate beside the study's answers, unless rows that it lacks shaped those."""
        labelled = DatasetFolds(problem.data, problem.splits)
        answers = _answers(candidate, folds if candidate.takes_rows_without_class else labelled)
        unit = 1 if problem.data.schema.classes else float(problem.data.labels.std()) or 1
        tolerance = self.options.tolerance * unit
        evidence = Evidence(problem, model, candidate, references, answers, tolerance)
        if folds.data.has_class.all() or not evidence.differs.any():
            return evidence
        alone = [Reference.of(model, problem.data, split) for split in problem.splits]
        without = replace(evidence, references=alone, answers=_answers(candidate, labelled))
        if np.array_equal(without.expected, evidence.expected, equal_nan=True):
            return evidence
        warn(
            "The rows without a class change the reference model's answers in a study. The "
            "candidate is not given them, so here neither side has them."
        )
        return without

    def _candidate(self, problem: Problem) -> Candidate:
        if self.options.predictions is not None:
            return PredictionsCandidate(Path(self.options.predictions), problem)
        if self.options.command is not None:
            return CommandCandidate(
                self.options.command,
                self.options.data_format,
                self.options.timeout or USUAL_SECONDS,
            )
        return EstimatorCandidate(self.options.estimator, self.options.timeout)

    def _measure(self, name: str, evidence: Evidence) -> Verdict:
        expected, given = evidence.expected, evidence.given.probabilities
        flipped = evidence.flipped(self.options.tolerance)
        verdict = Verdict(
            name,
            agrees=bool(flipped.mean() <= self.options.label_tolerance),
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


def _answers(candidate: Candidate, folds: DatasetFolds) -> list[Answer]:
    """Ask the candidate about each fold, and keep its answers for the rows that have a class."""
    answers = []
    for split in folds.splits:
        try:
            answer = candidate.answer(folds.data, split)
        except CandidateFailure as failure:
            raise CandidateFailure(f"repeat {split.repeat}, fold {split.fold}: {failure}") from None
        known = folds.data.has_class[split.test]
        answers.append(replace(answer, probabilities=answer.probabilities[known]))
    return answers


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

    expected, given = (
        [one.probabilities for one in side] for side in (evidence.references, evidence.answers)
    )
    if metric == "auc":
        # Rounding makes and breaks ties, which moves a ranking though the probabilities agree.
        slack = np.clip(evidence.tolerance, 1e-12, 1e-6)
        given = [np.where(abs(a - b) <= slack, a, b) for a, b in zip(expected, given, strict=True)]
    weka, own = (
        pd.Series(map(score, side, evidence.problem.splits)).mean() for side in (expected, given)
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
                int(evidence.problem.row_numbers[row]),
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
