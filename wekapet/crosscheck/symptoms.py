"""Facts about where a candidate differs and what moves it, which narrow down an unknown cause."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from wekapet.crosscheck.running.answers import Answer
from wekapet.crosscheck.running.evidence import rows_differ
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.crosscheck.structure import nodes
from wekapet.data.dataset import Bools, Ints, Rows
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.j48 import split_scores
from wekapet.trees import routing
from wekapet.trees.tree import LEAF, Tree

# "Confined to" needs it to be less likely than this that the rows fell there by chance.
_CHANCE = 0.01
_FOLDS_WITHOUT_GAPS = 2


def confinement(bench: Bench, is_explained: bool) -> Iterator[Finding]:
    """Report each kind of row that includes all that differ, in folds and generated tables."""
    evidence, command = bench.evidence, bench.evidence.j48_command
    groups: list[tuple[str, str, Callable[[Trial], Bools]]] = [
        ("missing_values", "have missing values", lambda t: np.isnan(t.test).sum(axis=1) > 0)
    ]
    if evidence.references[0].tree is not None:
        groups.append(("empty_leaves", "reach an empty leaf", lambda t: _reach(t, None)))
    if command and not is_explained:
        what = "pass a node where columns tie in gain ratio (J48 takes the first)"
        groups.append(("ties", what, lambda t: _reach(t, command)))
    for kind, what, find in groups:
        inside = np.concatenate([find(one) for one in bench.all_folds])
        count = int(evidence.differs.sum())
        if not inside[evidence.differs].all() or inside.mean() ** count >= _CHANCE:
            continue
        if all(find(one)[_differs(bench, one)].all() for one in bench.some_generated(2)):
            text = f"All {count:,} rows that differ {what}; the other {(~inside).sum():,} agree."
            yield Finding(kind, text)


def _differs(bench: Bench, trial: Trial) -> Bools:
    return rows_differ(trial.expected, trial.answer, bench.evidence.tolerance)


def _reach(trial: Trial, command: str | None) -> Bools:
    """Whether each row reaches an empty leaf or, given J48's command, a leaf below a tie."""
    assert trial.tree is not None
    rows, leaves, _ = routing.route(trial.tree, trial.test)
    marked = _below_a_tie(trial, trial.tree, command, leaves) if command else trial.tree.is_empty
    return np.bincount(rows, marked[leaves], len(trial.test)) > 0


def _below_a_tie(trial: Trial, tree: Tree, command: str, leaves: Ints) -> Bools:
    tied = np.zeros(len(tree), dtype=bool)
    for node in sorted({step for leaf in set(leaves.tolist()) for step in tree.path(leaf)}):
        if node and tied[tree.parent[node]]:
            tied[node] = True
        elif tree.kind[node] != LEAF:
            rows, weights = nodes.rows_at(tree, trial.data, trial.split.train, node)
            scores = split_scores(command, Rows(trial.data, rows), weights)
            tied[node] = bool(nodes.ties_with(scores, int(tree.column[node])))
    return tied


def without_missing_values(bench: Bench) -> Iterator[Finding]:
    data = bench.evidence.problem.data
    worst: Sequence[Trial] = bench.folds[:_FOLDS_WITHOUT_GAPS]
    before = sum(int(_differs(bench, one).sum()) for one in worst)
    # A few rows could come to agree merely because the data has changed.
    if not data.has_missing_cells or not bench.evidence.candidate.can_rerun or before < 10:
        return
    fill = schemes.describe(
        "weka.filters.unsupervised.attribute.ReplaceMissingValues", "weka.filters."
    )
    _, filled = JavaFilter.fit(fill, Rows(data))
    for fold in worst:
        trial = bench.answered(Trial.unanswered(filled, fold.split))
        if trial is None or _differs(bench, trial).any():
            return
    text = (
        f"With the missing values filled in, the worst folds agree on every row, where {before:,} "
        "differed, so the fault is in how they are handled."
    )
    if bench.evidence.j48_command:
        text += " J48 sends such a row down every branch in part, in training and in testing."
    yield Finding("missing_values", text, "confirmed", ["missing_values"])


def instability(bench: Bench, try_reversed: bool) -> Iterator[Finding]:
    """Whether the candidate changes when it is run again, or with the columns reversed."""
    fold, tolerance = bench.folds[0], bench.evidence.tolerance
    before, where = fold.answer.probabilities, f"fold {fold.split.fold}"

    def changed(trial: Trial) -> Bools:
        answer = replace(trial.answer, probabilities=trial.answer.probabilities[fold.asked])
        return rows_differ(before, answer, tolerance)

    if (again := bench.answered(Trial.unanswered(fold.data, fold.split))) is None:
        return
    if count := int(changed(again).sum()):
        text = f"Run twice on {where}, the candidate differs from itself on {count:,} rows."
        yield Finding("not_repeatable", text + " Fix its seed.", "confirmed", ["not_repeatable"])
        return
    flipped = fold.data.select(range(len(fold.data.schema.columns))[::-1])
    if not try_reversed or (trial := bench.answered(Trial.unanswered(flipped, fold.split))) is None:
        return
    # Weka's own ties move with the order too, so only changes beyond those count.
    wekas = rows_differ(fold.expected, Answer(trial.expected[fold.asked]), tolerance)
    beyond = int((changed(trial) & ~wekas).sum())
    if beyond > max(2, 2 * wekas.sum(), _differs(bench, fold).sum() / 3):
        yield Finding(
            "column_order",
            f"With the columns reversed, the candidate changes on {beyond:,} of {len(before):,} "
            f"rows of {where} where Weka does not: it depends on the column order. That is a "
            "symptom, which ties between columns can also give.",
        )
