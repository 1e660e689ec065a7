"""Fits PET-Score: finds its rules in a table and its teacher's lessons, and gives them points."""

from collections.abc import Sequence

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints, Schema
from wekapet.trees.routing import sums_by
from wekapet.trees.score.proposing import BinTest, Proposer
from wekapet.trees.score.regression import Regression
from wekapet.trees.score.rounding import with_round_thresholds
from wekapet.trees.score.scorecard import LOG_ODDS_PER_POINT, Rule, Scorecard, ScoreTest, holding
from wekapet.trees.score.searching import RIDGE, search
from wekapet.trees.score.teacher import teacher_probabilities
from wekapet.trees.small.binned_rows import BinnedRows, binned_rows, unweighted_sample
from wekapet.trees.small.teacher import altered_copies, matching_weights

# Time grows with copies times classes, so beyond ten classes there are fewer copies.
_COPIES, _LEAST_COPIES = 5000, 1000
# The copies count as so many rows, and as so many more for each real row if the teacher can explain
# nothing: the noisier the labels, the less a real row says that the teacher has not said better.
# They never count as more than twelve times the real rows, nor as more than ``_COPIES``.
_LEAST_IMAGINED, _IMAGINED_PER_NOISY_ROW = 500, 8
# Points take fewer rows to estimate than rules to choose, and a teacher blurs a sharp effect.
_IMAGINED_FOR_POINTS = 1500
# Beyond this much log loss to explain, weights are scaled down, so that a rule's price still tells.
_MOST_LOSS = 10_000
# The search sees at most this many rows times classes. The points are fitted to every row.
_MOST_CELLS = 100_000


def learn_scorecard(table: Dataset, is_ordered: Sequence[bool], max_rules: int) -> Scorecard:
    """``is_ordered`` says which columns are tested at a threshold rather than for any set."""
    table, n_classes = table.take(table.weights > 0), len(table.schema.classes)
    counts = (table.labels[:, None] == np.arange(n_classes)) * table.weights[:, None]
    present = np.flatnonzero(counts.any(axis=0))
    rules: list[Rule] = []
    slopes = np.zeros((1, 1))
    if len(present) > 1:
        rules, slopes = _rules_and_slopes(table, is_ordered, present, max_rules)
    points = np.zeros((1 + len(rules), n_classes), int)
    own = np.rint(slopes.T / LOG_ODDS_PER_POINT)
    # Only the differences between classes count, and from the median there is the least to add.
    middle = np.sort(own)[:, [len(present) // 2]] if len(present) > 2 else 0
    points[:, present] = own - middle
    covered = holding(rules, table.values) @ counts
    # First come the rules that move the most points over all rows.
    moved = (np.ptp(points[1:], axis=1) * covered.sum(axis=1) / counts.sum()).round(9)
    order = np.argsort(-moved, kind="stable")[: np.count_nonzero(moved)]
    kept = tuple(rules[at] for at in order)
    return Scorecard(kept, points[0], points[1 + order], counts.sum(axis=0), covered[order])


def _rules_and_slopes(
    table: Dataset, is_ordered: Sequence[bool], present: Ints, max_rules: int
) -> tuple[list[Rule], Floats]:
    """Gives the rules, and the log odds of the ``present`` classes for the base and each rule."""
    rows, random = binned_rows(table, is_ordered), np.random.default_rng(0)
    copies, lessons, noise = _lessons(rows, present, random)
    totals = sums_by(rows.labels, rows.weights)[present]
    total = totals.sum()
    wanted = min(_LEAST_IMAGINED + _IMAGINED_PER_NOISY_ROW * noise * total, 12 * total)
    imagined = min(wanted, _COPIES)
    # Where the copies are too few to drown the labels' noise, less weight makes rules dearer.
    scale = min((total + imagined) / (total + wanted), _MOST_LOSS / _loss_of_base_rates(totals))
    codes, counts = _rows_to_search(rows, present)
    proposer = Proposer(np.vstack([codes, copies]), rows.bins, counts)
    targets = scale * np.hstack([counts, imagined * lessons])
    found, slopes = search(proposer, targets, max_rules, random)

    real = scale * (table.labels == present[:, None]) * table.weights
    rules = [tuple(_in_own_terms(test, rows, table.schema) for test in rule) for rule in found]
    rules = with_round_thresholds(rules, slopes, table, real)
    taught = [proposer.covers(rule)[len(codes) :] for rule in found]
    inputs = np.hstack([holding(rules, table.values), taught], dtype=np.float64)
    targets = np.hstack([real, scale * min(imagined, _IMAGINED_FOR_POINTS) * lessons])
    slopes = Regression(inputs, targets, RIDGE).improved(slopes, steps=50)
    if len(slopes) == 1:
        return rules[1:], np.vstack([np.zeros_like(slopes), slopes])
    return rules[1:], slopes - slopes.mean(axis=0)


def _rows_to_search(rows: BinnedRows, present: Ints) -> tuple[Ints, Floats]:
    """Gives codes and (classes, rows) counts: all of them, or a sample that spares rare classes."""
    if len(rows.codes) * len(present) <= _MOST_CELLS:
        return rows.codes, (rows.labels == present[:, None]) * rows.weights
    totals = sums_by(rows.labels, rows.weights)
    seen = unweighted_sample(rows.weights / totals[rows.labels] ** 0.5, _MOST_CELLS // len(present))
    drawn = rows.labels[seen] == present[:, None]
    return rows.codes[seen], drawn * (totals[present] / drawn.sum(axis=1).clip(min=1))[:, None]


def _lessons(
    rows: BinnedRows, present: Ints, random: np.random.Generator
) -> tuple[Ints, Floats, float]:
    """Gives altered copies of the rows, and their (classes, copies) weights, which sum to 1.

    Last comes the noise: the teacher's log loss on unseen rows, as a part of the base rates'.
    """
    codes = rows.codes[rows.sample]
    taught, labels = np.unique(rows.labels[rows.sample], return_inverse=True)
    n_copies = np.clip(10 * _COPIES // len(present), _LEAST_COPIES, _COPIES)
    copies = altered_copies(codes, labels, rows.bins, random)[:n_copies]
    lessons = np.zeros((len(present), n_copies))
    if len(taught) == 1:  # The other classes weigh too little to be in the sample.
        return copies, lessons, 1.0
    answers = teacher_probabilities(np.vstack([codes, copies]), labels, rows.bins, random)
    held_out, answers = np.hsplit(answers, [len(codes)])
    weights = matching_weights(held_out.max(axis=0), answers.max(axis=0))
    lessons[np.isin(present, taught)] = answers * (weights / weights.sum())
    loss = -np.log(held_out[labels, np.arange(len(labels))]).sum()
    return copies, lessons, loss / _loss_of_base_rates(np.bincount(labels).astype(np.float64))


def _loss_of_base_rates(totals: Floats) -> float:
    return float(totals @ np.log(totals.sum() / totals))


def _in_own_terms(test: BinTest, rows: BinnedRows, schema: Schema) -> ScoreTest:
    at, bins = int(rows.columns[test.column]), rows.bins[test.column]
    known, or_missing = test.mask[:-1], bool(test.mask[-1])
    if schema.columns[at].is_nominal:
        known = known[bins.codes(np.arange(len(schema.columns[at].values), dtype=np.float64))]
    elif bins.cuts is not None and known[0] != known[-1]:
        cut = float(bins.cuts[np.count_nonzero(known == known[0]) - 1])
        return ScoreTest(at, "<=" if known[0] else ">", (cut,), or_missing)
    if 2 * known.sum() <= len(known):
        return ScoreTest(at, "in", tuple(np.flatnonzero(known).tolist()), or_missing)
    return ScoreTest(at, "not in", tuple(np.flatnonzero(~known).tolist()), or_missing)
