"""Facts about where a candidate differs and what moves it, which narrow down an unknown cause."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from wekapet.crosscheck.running.answers import Answer
from wekapet.crosscheck.running.evidence import rows_differ
from wekapet.crosscheck.running.problem import Reference
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.crosscheck.structure import nodes
from wekapet.data.dataset import Bools, Ints, Rows
from wekapet.errors import WekaError, listing
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.j48 import split_scores
from wekapet.resampling.splits import Split
from wekapet.trees import routing
from wekapet.trees.tree import LEAF, Tree

# "Confined to" needs it to be less likely than this that the rows fell there by chance.
_CHANCE = 0.01
_FOLDS_WITHOUT_GAPS = 2
_PROBED_ROWS = 40
_MOST_PROBED_COLUMNS = 100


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


def ignored_columns(bench: Bench) -> Finding | None:
    """Look for columns that move Weka's answers and never the candidate's, in a single rerun."""
    fold, tolerance = bench.folds[0], bench.evidence.tolerance
    names, size = fold.data.schema.names, len(fold.train)
    if not 1 < len(names) <= _MOST_PROBED_COLUMNS:
        return None
    # The same rows are asked as they are, and then once for each column with other rows' values.
    rows, donors = np.random.default_rng(0).integers(size, size=(2, _PROBED_ROWS))
    table = fold.train.take(np.concatenate([np.arange(size), np.tile(rows, len(names) + 1)]))
    cells = table.values.copy()
    for at, block in enumerate(np.split(cells[size + _PROBED_ROWS :], len(names))):
        block[:, at] = cells[donors, at]
    split = Split(1, 1, np.arange(size), np.arange(size, len(table)))
    if (trial := bench.answered(Trial.unanswered(replace(table, cells=cells), split))) is None:
        return None
    wekas, own = (
        np.abs(blocks[1:] - blocks[0]).max(axis=2) > tolerance
        for answers in (trial.expected, trial.answer.probabilities)
        for blocks in [answers.reshape(len(names) + 1, _PROBED_ROWS, -1)]
    )
    idle = [int(at) for at in np.argsort(-wekas.sum(axis=1)) if wekas[at].any() > own[at].any()]
    # A tree that lacks one column may also lack those that Weka tests below it.
    for columns in [idle, *([at] for at in idle[:5] if len(idle) > 1)] if idle else ():
        if _agrees_without(bench, columns):
            ignored = listing([names[at] for at in columns])
            text = f"The candidate ignores {ignored}: on every fold, it equals Weka without that."
            return Finding("ignored_columns", text, "confirmed", ["ignored_columns"])
    plain = [names[at] for at in idle if wekas[at].mean() > 0.25]
    if not plain or trial.answer.labels_only or bench.evidence.references[0].tree is not None:
        return None
    text = f"On fold {fold.split.fold}, the candidate ignores {listing(plain)}, and Weka does not."
    return Finding("ignored_columns", text)


def _agrees_without(bench: Bench, columns: list[int]) -> bool:
    evidence, data = bench.evidence, bench.evidence.problem.data
    rest = data.select([at for at in range(len(data.schema.columns)) if at not in columns])
    expected = (Reference.of(evidence.model, rest, t.split) for t in bench.all_folds)
    try:
        return len(columns) < len(data.schema.columns) and not any(
            rows_differ(weka.probabilities, answer, evidence.tolerance).any()
            for weka, answer in zip(expected, evidence.answers, strict=True)
        )
    except WekaError:
        return False
