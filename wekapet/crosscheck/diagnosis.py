"""Causes of a disagreement. Each is named only when the evidence supports it."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from wekapet.crosscheck import lookalikes, nodes
from wekapet.crosscheck.answers import Answer, CandidateFailure
from wekapet.crosscheck.evidence import Evidence, rows_differ
from wekapet.crosscheck.problem import Reference
from wekapet.data.dataset import Bools, Dataset, Ints, Rows
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.j48 import split_scores
from wekapet.metrics.forecasts import SUM_TOLERANCE
from wekapet.resampling.splits import Split
from wekapet.trees import routing
from wekapet.trees.tree import LEAF, Tree

# "Confined to" needs it to be less likely than this that the rows fell there by chance.
_CHANCE = 0.01


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str


def diagnose(evidence: Evidence) -> list[Finding]:
    order = list(_class_order(evidence))
    if order:
        return order
    findings = list(_sums(evidence))
    if nearest := lookalikes.nearest(evidence):
        findings.append(Finding("configuration", nearest))
    findings += _confinement(evidence, explained=bool(nearest and nearest.startswith("Equal")))
    if evidence.candidate.can_rerun and not (nearest or "").startswith("Equal"):
        # A candidate may fail on data that was not asked for. That proves nothing either way.
        with contextlib.suppress(CandidateFailure):
            if not any(finding.kind == "missing_values" for finding in findings):
                findings += _without_missing_values(evidence)
        with contextlib.suppress(CandidateFailure):
            findings += _column_order(evidence)
    return findings


def _sums(evidence: Evidence) -> Iterator[Finding]:
    given = evidence.given.probabilities
    sums = given.sum(axis=1)
    off = np.abs(sums - 1) > max(SUM_TOLERANCE, evidence.tolerance * given.shape[1])
    if off.any():
        text = (
            f"{off.sum():,} of {len(sums):,} rows do not sum to one: "
            f"the sums run from {sums.min():.4g} to {sums.max():.4g}."
        )
        if (sums > 0).all():
            normalised = Answer(given / sums[:, None])
            if not rows_differ(evidence.expected, normalised, evidence.tolerance).any():
                text += " Normalised, they equal Weka's."
        yield Finding("sums", text)


def _class_order(evidence: Evidence) -> Iterator[Finding]:
    expected, given = evidence.expected, evidence.given.probabilities
    costs = np.array([np.abs(expected - column[:, None]).sum(axis=0) for column in given.T])
    _, holds = linear_sum_assignment(costs - 1e-9 * np.eye(len(costs)))
    if len(expected) > 1 and evidence.is_matched_by(expected[:, holds]):
        classes = evidence.problem.data.schema.classes
        moves = [
            f"your {classes[at]!r} is Weka's {classes[own]!r}"
            for at, own in enumerate(holds)
            if at != own
        ]
        yield Finding(
            "class_order", f"The class columns are in another order: {', '.join(moves[:6])}."
        )


def _confinement(evidence: Evidence, explained: bool) -> Iterator[Finding]:
    data = evidence.problem.data
    groups: list[tuple[str, str, Callable[[], Bools]]] = [
        (
            "missing_values",
            "have missing values",
            lambda: np.isnan(data.values[evidence.rows]).sum(axis=1) > 0,
        ),
    ]
    if evidence.references[0].tree is not None:
        groups.append(("empty_leaves", "reach an empty leaf", lambda: _reach(evidence, _empty)))
    if not explained and lookalikes.j48_command(evidence):
        what = "pass a node where columns tie in gain ratio (J48 takes the first)"
        groups.append(("ties", what, lambda: _reach(evidence, _below_a_tie)))
    count = int(evidence.differs.sum())
    for kind, what, find in groups:
        inside = find()
        if inside[evidence.differs].all() and inside.mean() ** count < _CHANCE:
            text = f"All {count:,} rows that differ {what}; the other {(~inside).sum():,} agree."
            yield Finding(kind, text)


def _reach(evidence: Evidence, marks: Callable[[Evidence, Split, Tree, Ints], Bools]) -> Bools:
    """Whether each test row reaches a leaf that ``marks`` picks from the leaves reached."""
    parts = []
    for split, reference, _ in evidence.folds():
        assert reference.tree is not None
        tree = reference.tree.tree
        rows, leaves, _ = routing.route(tree, evidence.problem.data.values[split.test])
        parts.append(np.bincount(rows, marks(evidence, split, tree, leaves), len(split.test)) > 0)
    return np.concatenate(parts)


def _empty(evidence: Evidence, split: Split, tree: Tree, leaves: Ints) -> Bools:
    return tree.is_empty[leaves]


def _below_a_tie(evidence: Evidence, split: Split, tree: Tree, leaves: Ints) -> Bools:
    data, command = evidence.problem.data, lookalikes.j48_command(evidence) or ""
    tied = np.zeros(len(tree), dtype=bool)
    for node in sorted({step for leaf in set(leaves.tolist()) for step in tree.path(leaf)}):
        if node and tied[tree.parent[node]]:
            tied[node] = True
        elif tree.kind[node] != LEAF:
            rows, weights = nodes.rows_at(tree, data, split.train, node)
            scores = split_scores(command, Rows(data, rows), weights)
            tied[node] = bool(nodes.ties_with(scores, int(tree.column[node])))
    return tied[leaves]


def _rerun(evidence: Evidence, data: Dataset, split: Split) -> tuple[Reference, Answer]:
    return Reference.of(evidence.model, data, split), evidence.candidate.answer(data, split)


def _without_missing_values(evidence: Evidence) -> Iterator[Finding]:
    data = evidence.problem.data
    if not np.isnan(data.values).any():
        return
    fill = schemes.describe(
        "weka.filters.unsupervised.attribute.ReplaceMissingValues", "weka.filters."
    )
    _, filled = JavaFilter.fit(fill, Rows(data))
    for split in evidence.problem.splits:
        reference, answer = _rerun(evidence, filled, split)
        if rows_differ(reference.probabilities, answer, evidence.tolerance).any():
            return
    text = (
        "With the missing values filled in, every row agrees, so the fault is in how they are "
        "handled. J48 sends such a row down every branch in part, in training and in testing."
    )
    yield Finding(
        "missing_values", text if evidence.references[0].tree else text.partition(" J48")[0]
    )


def _column_order(evidence: Evidence) -> Iterator[Finding]:
    data, fold = evidence.problem.data, evidence.worst_fold
    split, before = evidence.problem.splits[fold], evidence.answers[fold].probabilities

    def changed(answer: Answer) -> int:
        return int(rows_differ(before, answer, evidence.tolerance).sum())

    if again := changed(evidence.candidate.answer(data, split)):
        text = (
            f"Run twice on fold {split.fold}, the candidate differs from itself on {again:,} rows."
        )
        yield Finding("not_repeatable", text + " Fix its seed.")
        return
    reference, answer = _rerun(evidence, data.select(range(len(data.schema.columns))[::-1]), split)
    flipped = replace(answer, probabilities=reference.probabilities, labels_only=False)
    ours = rows_differ(evidence.references[fold].probabilities, flipped, evidence.tolerance)
    # Weka's own ties move with the order too, so only changes beyond those count.
    if beyond := int((rows_differ(before, answer, evidence.tolerance) & ~ours).sum()):
        yield Finding(
            "column_order",
            f"With the columns reversed, the candidate changes on {beyond:,} of {len(before):,} "
            f"rows of fold {split.fold} where Weka does not: it depends on the column order.",
        )
