"""An ordered list of rules, as JRip, PART and OneR learn it."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from wekapet.data.dataset import Floats, Rows, Schema
from wekapet.trees.fitted_model import Fitted
from wekapet.trees.tree import SMALL
from wekapet.trees.views.conditions import Condition

# Model files and RuleReader.java number the operators in this order.
_OPERATORS: dict[str, Callable[[Floats, float], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "is known": lambda cells, _: ~np.isnan(cells),
}


class RuleTest(NamedTuple):
    """One test of a rule. ``share`` is the part of a row that passes if the column is missing."""

    column: int
    operator: str
    value: float
    share: float

    def condition(self, schema: Schema) -> Condition:
        column = schema.columns[self.column]
        if self.operator == "is known":
            return Condition(column, "not in", ())
        return Condition(column, self.operator, (self.value,))


@dataclass(frozen=True, eq=False)
class RuleList(Fitted):
    """Rules in order, of which the first that a row meets gives its answer.

    A row with missing values may meet a rule of PART's in part. The rest of it goes on to the later
    rules. As in Weka, a part of ``SMALL`` or less is dropped.

    ``tests`` has a row of (rule, column, operator, value, share) for each test. ``answers`` and
    ``counts`` have a row for each rule: its probabilities, and the training weight of each class
    that it covered, which is NaN where the scheme keeps none.
    """

    tests: Floats
    answers: Floats
    counts: Floats

    @cached_property
    def rules(self) -> list[list[RuleTest]]:
        rules: list[list[RuleTest]] = [[] for _ in self.answers]
        operators = list(_OPERATORS)
        for rule, column, sign, value, share in self.tests.tolist():
            rules[int(rule)].append(RuleTest(int(column), operators[int(sign)], value, share))
        return rules

    def weights(self, values: Floats) -> Iterator[Floats]:
        """Gives, for one rule after another, the part of each row that the rule answers."""
        left = np.ones(len(values))
        for rule in self.rules:
            met = np.ones(len(values))
            for test in rule:
                cells = values[:, test.column]
                passes = _OPERATORS[test.operator](cells, test.value)
                met *= np.where(np.isnan(cells), test.share, passes)
            met[(met <= SMALL) | (left <= SMALL)] = 0
            yield left * met
            left = left * (1 - met)

    def distribution(self, rows: Rows) -> Floats:
        total = np.zeros((len(rows), self.answers.shape[1]))
        for weights, answer in zip(self.weights(rows.table.values), self.answers, strict=True):
            reached = np.flatnonzero(weights)
            total[reached] += weights[reached, None] * answer
        return total

    @property
    def may_leave_unclassified(self) -> bool:
        return True

    def shape(self) -> Self:
        return self
