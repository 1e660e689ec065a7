"""Shortens a rule's thresholds where the training rows cannot tell the difference."""

from dataclasses import replace

import numpy as np

from wekapet.data.dataset import Dataset, Floats
from wekapet.trees.score.regression import log_probabilities
from wekapet.trees.score.scorecard import Rule, holding

# A threshold may pass over this part of the rows, and add this much to their summed log loss.
_MOST_PASSED, _MOST_LOSS = 0.005, 0.5


def with_round_thresholds(
    rules: list[Rule], slopes: Floats, table: Dataset, targets: Floats
) -> list[Rule]:
    """``slopes`` is (scores, rules), and ``targets`` is (classes, the table's rows)."""
    scores = slopes @ holding(rules, table.values)

    def rounded(rule: Rule, own_slopes: Floats, place: int) -> Rule:
        test = rule[place]
        if table.schema.columns[test.column].kind != "numeric" or not test.values:
            return rule
        cells = table.values[:, test.column].copy()
        for digits in range(2, 8):
            shorter = replace(test, values=(float(f"{test.values[0]:.{digits}g}"),))
            passed = table.weights @ (shorter.passes(cells) != test.passes(cells))
            if passed > _MOST_PASSED * table.weights.sum():
                continue
            trial = (*rule[:place], shorter, *rule[place + 1 :])
            before, after = holding([rule, trial], table.values)
            old = scores[:, moved := np.flatnonzero(before != after)]
            new = old + np.outer(own_slopes, np.where(after[moved], 1, -1))
            loss = np.vdot(targets[:, moved], log_probabilities(old) - log_probabilities(new))
            if loss < _MOST_LOSS:
                return trial
        return rule

    shortened = []
    for rule, own_slopes in zip(rules, slopes.T, strict=True):
        for place in range(len(rule)):
            rule = rounded(rule, own_slopes, place)
        shortened.append(rule)
    return shortened
