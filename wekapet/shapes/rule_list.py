"""An ordered list of rules, as JRip, PART and OneR learn it, and its views."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekapet.data.dataset import Bools, Dataset, Floats, Rows, Schema
from wekapet.errors import counted
from wekapet.option_names import option
from wekapet.shapes.explanation import Explanation, mixture_lines
from wekapet.shapes.fitted import Shape
from wekapet.trees.conditions import Condition, exact_rule
from wekapet.trees.drawing.page import PAGE_LINES, Entry, Extent, Outline
from wekapet.trees.drawing.text import by_class, class_columns, number
from wekapet.trees.tree import SMALL

# Model files and RuleReader.java number the operators in this order.
_OPERATORS: dict[str, Callable[[Floats, float], Bools]] = {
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

    def passed(self, cells: Floats) -> Floats:
        return np.where(np.isnan(cells), self.share, _OPERATORS[self.operator](cells, self.value))

    def condition(self, schema: Schema) -> Condition:
        column = schema.columns[self.column]
        if self.operator == "is known":
            return Condition(column, "not in", ())
        return Condition(column, self.operator, (self.value,))


@dataclass(frozen=True, eq=False)
class RuleList(Shape):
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

    def _parts(self, values: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Gives, rule by rule, the part of each row that is left, and how much of that meets it."""
        left = np.ones(len(values))
        for rule in self.rules:
            passed = [test.passed(values[:, test.column]) for test in rule]
            # PART multiplies from the first test for an answer, and from the last for what is left.
            met, taken = (
                reduce(np.multiply, own, np.ones(len(left))) for own in (passed, passed[::-1])
            )
            counts = (taken > SMALL) & (left > SMALL)
            yield left, met * counts
            left = left * (1 - taken * counts)

    def distribution(self, rows: Rows) -> Floats:
        total = np.zeros((len(rows), self.answers.shape[1]))
        for (left, met), answer in zip(self._parts(rows.table.values), self.answers, strict=True):
            reached = np.flatnonzero(met)
            total[reached] += left[reached, None] * (met[reached, None] * answer)
        return total

    wekas_distribution = distribution

    @property
    def may_leave_unclassified(self) -> bool:
        return True

    def columns_read(self, schema: Schema) -> set[str]:
        return {schema.columns[test.column].name for rule in self.rules for test in rule}

    def trained_classes(self) -> Bools:
        return np.asarray((self.counts != 0).any(axis=0))  # OneR's are NaN, so it shows all.

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        if format != "rules":
            return None
        lines: list[str] = []
        for tests, answer, counts in zip(self.rules, self.answers, self.counts, strict=True):
            rule = exact_rule([test.condition(schema) for test in tests], schema, answer)
            support = "" if np.isnan(counts).any() else f" (support {number(counts.sum())})"
            lines.append(("ELSE " if lines else "") + rule + support)
        return "\n".join(lines)

    def outline(self, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
        extent.require_no_depth("rule list")
        size, is_counted = len(self.rules), not np.isnan(self.counts).any()
        entries = [
            Entry(
                0,
                f"{rule + 1}. {self._words(schema, rule)}",
                counts=by_class(schema, self.counts[rule], False, classes) if is_counted else "",
                size=f"n = {number(self.counts[rule].sum())}" if is_counted else "",
                answer=by_class(schema, self.answers[rule], True, classes),
                bar=self.answers[rule, classes],
                is_leaf=True,
                is_exact=True,
            )
            for rule in range(size if extent.full else min(size, PAGE_LINES))
        ]
        of_missing = "A missing value fails every test."
        if any(test.share for rule in self.rules for test in rule):
            of_missing = "A row with a missing value passes a test in part, and the rest goes on."
        notes = [f"Rules: {size:,}. The first that a row meets answers it. {of_missing}"]
        if is_counted:
            notes.append(
                "Counts are of the training rows that a rule covers and no earlier one does."
            )
        if hidden := size - len(entries):
            notes.insert(
                0, f"{hidden:,} more rules follow. To see them, use {option('full', True)}."
            )
        return Outline(tuple(entries), tuple(notes), tuple(schema.classes[at] for at in classes))

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        weights = np.concatenate([left * met for left, met in self._parts(row.values)])
        reached = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        nodes = pd.DataFrame(
            {
                "rule": [self._words(schema, rule) for rule in reached],
                "weight": weights[reached],
                **dict(zip(class_columns(schema), self.answers[reached].T, strict=True)),
                "fails": False,
            },
            index=reached + 1,
        )
        covered = np.nan_to_num(self.counts.sum(axis=1), nan=1)
        start = covered @ self.answers / covered.sum()
        notes = []
        if len(reached):
            notes.append(f"The row's rule, number {reached[0] + 1}: {nodes['rule'].iloc[0]}")
            if not np.isnan(counts := self.counts[reached[0]]).any():
                notes.append(f"Training rows under that rule: {by_class(schema, counts, False)}")
        if len(reached) > 1:
            notes.append(f"Missing values divide the row among {counted(len(reached), 'rule')}:")
            notes += mixture_lines(schema, self.answers[reached], nodes)
        effects = weights[reached, None] * (self.answers[reached] - start)
        names = [f"rule {rule + 1}" for rule in reached]
        return Explanation(
            probabilities=pd.Series(weights @ self.answers, schema.classes),
            nodes=nodes,
            rule=nodes["rule"].iloc[0] if len(reached) else "",
            start=pd.Series(start, schema.classes),
            effects=pd.DataFrame(effects, names, list(schema.classes)),
            mover="rule",
            labels={name: name for name in names},
            baseline="the mean of all rules",
            notes=tuple(notes),
        )

    def _words(self, schema: Schema, rule: int) -> str:
        return (
            " AND ".join(test.condition(schema).text() for test in self.rules[rule]) or "otherwise"
        )
