"""A scorecard as plain data. Its whole numbers are the model: nothing finer stands behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import softmax

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.storable import Storable

POINTS_TO_DOUBLE = 10
LOG_ODDS_PER_POINT = np.log(2) / POINTS_TO_DOUBLE


@dataclass(frozen=True)
class ScoreTest(Storable):
    """One test of a column. A missing value passes only with ``or_missing``.

    A set holds positions of labels. With no values, "in" is "is missing" and "not in" "is known".
    """

    column: int
    operator: Literal["<=", ">", "in", "not in"]
    values: tuple[float, ...]
    or_missing: bool

    def passes(self, cells: Floats) -> Bools:
        if self.operator in ("in", "not in"):
            known = np.isin(cells, self.values, invert=self.operator == "not in")
        else:
            known = cells <= self.values[0] if self.operator == "<=" else cells > self.values[0]
        return np.where(np.isnan(cells), self.or_missing, known)


Rule = tuple[ScoreTest, ...]


def holding(rules: Sequence[Rule], values: Floats) -> Bools:
    """Gives (rules, rows): whether the row passes all of the rule's tests."""
    holds = np.ones((len(rules), len(values)), bool)
    for row, rule in zip(holds, rules, strict=True):
        for test in rule:
            row &= test.passes(values[:, test.column])
    return holds


@dataclass(frozen=True, eq=False)
class Scorecard(Storable):
    """A class's total is its ``base`` plus its ``points`` in each rule that holds.

    A lead of ``POINTS_TO_DOUBLE`` makes one class twice as likely as another. ``points`` and
    ``counts`` are (rules, classes), and ``counts`` is the training weight that a rule covers.
    ``base_counts`` is that of all rows. A class that had none has no points, and ``absent_odds``.
    """

    rules: tuple[Rule, ...]
    base: Ints
    points: Ints
    base_counts: Floats
    counts: Floats

    @property
    def absent_odds(self) -> float:
        """The odds of a tenth of a row against all rows, and so against all other classes."""
        return 1 / (1 + 10 * float(self.base_counts.sum()))

    def probabilities(self, values: Floats) -> Floats:
        totals, present = (
            self.base + holding(self.rules, values).T @ self.points,
            self.base_counts > 0,
        )
        shares = np.full(totals.shape, self.absent_odds)
        shares[:, present] = softmax(LOG_ODDS_PER_POINT * totals[:, present], axis=1)
        return np.asarray(shares / (1 + self.absent_odds * np.count_nonzero(~present)))
