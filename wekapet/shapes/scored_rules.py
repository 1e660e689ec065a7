"""PET-Score's scorecard as a fitted model, and its views. Each view gives all of the model."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekapet.data.dataset import Bools, Column, Dataset, Floats, Ints, Rows, Schema
from wekapet.errors import printable
from wekapet.shapes.explanation import Explanation
from wekapet.shapes.fitted import Shape, shares_by_name
from wekapet.trees.conditions import Condition, joined_text, quoted_word, set_condition
from wekapet.trees.drawing.page import Entry, Extent, Outline
from wekapet.trees.drawing.text import number
from wekapet.trees.score.scorecard import POINTS_TO_DOUBLE, Scorecard, ScoreTest, holding

_TOTALS_SHOWN = range(-60, 61, 10)


@dataclass(frozen=True, eq=False)
class ScoredRules(Shape):
    """The views call the base rule 0. ``positive`` is the class that they are for."""

    card: Scorecard
    positive: int | None = None

    def distribution(self, rows: Rows) -> Floats:
        return self.card.probabilities(rows.table.values)

    def trained_classes(self) -> Bools:
        return self.card.base_counts > 0

    def sizes(self) -> dict[str, float]:
        return {"rules": len(self.card.rules)}

    def columns_read(self, schema: Schema) -> set[str]:
        return {schema.names[test.column] for rule in self.card.rules for test in rule}

    def importances(self, schema: Schema) -> dict[str, float]:
        """A rule's columns share the mean distance of a training row's points from their mean."""
        card, parts = self.card, np.zeros(len(schema.columns))
        covered = card.counts.sum(axis=1) / card.base_counts.sum()
        moved = np.ptp(card.points[:, self.trained_classes()], axis=1) * covered * (1 - covered)
        for rule, own in zip(card.rules, moved, strict=True):
            columns = list({test.column for test in rule})
            parts[columns] += own / len(columns)
        return shares_by_name(schema, parts)

    def conditions(self, schema: Schema) -> list[list[Condition]]:
        rules = ((), *self.card.rules)
        return [[_condition(test, schema.columns[test.column]) for test in one] for one in rules]

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        extent.require_no_depth("scorecard")
        if format == "text":
            return "\n".join([*self._table(schema), "", *self._notes(schema)])
        names, points = self._points(schema)
        lines = list(zip(self.conditions(schema), points.tolist(), self._counts, strict=True))
        if format == "rules":
            return "\n".join(
                f"IF {' AND '.join(test.exact_text() for test in tests) or 'true'} THEN "
                f"{_signed(list(map(quoted_word, names)), own)} (support {number(counts.sum())})"
                for tests, own, counts in lines
            )
        if format != "json":
            return None
        rules = [
            {
                "tests": [
                    {"column": test.column.name, **test.as_json(), "or_missing": test.or_missing}
                    for test in tests
                ],
                "points": dict(zip(names, own, strict=True)),
                "counts": counts.tolist(),
            }
            for tests, own, counts in lines
        ]
        head = {"format": "wekapet-scorecard", "version": 1, "classes": schema.classes}
        whole = head | {"points_to_double": POINTS_TO_DOUBLE, "rules": rules}
        return json.dumps(whole, ensure_ascii=False, indent=1)

    def outline(self, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
        names, points = self._points(schema)
        entries = [
            Entry(
                0,
                f"{at or 'base'}. {words}",
                size=f"n = {number(self._counts[at].sum())}",
                answer=_signed(list(map(printable, names)), points[at].tolist()),
                is_leaf=True,
                effects=points[at].astype(np.float64),
            )
            for at, words in enumerate(self._words(schema))
        ]
        return Outline(tuple(entries), tuple(self._notes(schema)[:3]), tuple(names))

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        """Sets the positive class, or else the most probable, against the likeliest other."""
        card, answer, words = self.card, self.card.probabilities(row.values)[0], self._words(schema)
        ranked = sorted(np.flatnonzero(self.trained_classes()), key=lambda at: -answer[at])
        label = self._subject(int(ranked[0]))
        other = next((at for at in ranked if at != label), label)
        held = np.flatnonzero(holding(card.rules, row.values))
        leads = card.points[:, label] - card.points[:, other]
        held = held[np.argsort(-abs(leads[held]), kind="stable")]
        labels = {f"rule {at + 1}": f"rule {at + 1}: {words[at + 1]}" for at in held}
        name = f"{schema.classes[label]} against {schema.classes[other]}"
        return Explanation(
            probabilities=pd.Series(answer, schema.classes),
            start=pd.Series([card.base[label] - card.base[other]], [name]),
            effects=pd.DataFrame({name: leads[held]}, list(labels)),
            scale="points",
            nodes=pd.DataFrame({"rule": [words[at + 1] for at in held]}, held + 1),
            mover="rule",
            labels=labels,
            baseline="the base",
            notes=(f"0 points are even odds, and every {POINTS_TO_DOUBLE} more double them.",),
        )

    @property
    def _counts(self) -> Floats:
        return np.vstack([self.card.base_counts, self.card.counts])

    def _subject(self, otherwise: int) -> int:
        present = np.flatnonzero(self.trained_classes()).tolist()
        if self.positive is not None and self.positive in present:
            return self.positive
        return int(present[1] if len(present) == 2 else otherwise)

    def _points(self, schema: Schema) -> tuple[list[str], Ints]:
        """Gives the classes that have a column of points, and the columns. Two classes have one."""
        present = np.flatnonzero(self.trained_classes())
        points = np.vstack([self.card.base, self.card.points])
        if len(present) != 2:
            return [schema.classes[at] for at in present], points[:, present]
        label = self._subject(0)
        return [schema.classes[label]], points[:, [label]] - points[:, present[present != label]]

    def _words(self, schema: Schema) -> list[str]:
        return [joined_text(tests, exact=True) for tests in self.conditions(schema)]

    def _table(self, schema: Schema) -> list[str]:
        (names, points), words = self._points(schema), self._words(schema)
        columns = [["rule", "base", *map(str, range(1, len(points)))]]
        for name, own in zip(names, points.T, strict=True):
            columns.append([printable(name), *(f"{one:+}" if one else "0" for one in own)])
        columns.append(["rows", *map(number, self._counts.sum(axis=1))])
        padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in columns]
        return list(map("  ".join, zip(*padded, ["when", *words], strict=True)))

    def _notes(self, schema: Schema) -> list[str]:
        """The last lines are a table, which a picture would not keep aligned."""
        name, n_present = printable(self._points(schema)[0][0]), self.trained_classes().sum()
        notes = [
            "Add the points of every rule that holds to the base. Rows are those of training.",
            'A missing value or an unknown label fails every test that does not say "missing".',
            f"Each class's probability is 2^(its total/{POINTS_TO_DOUBLE}), divided by the sum of "
            "those.",
        ]
        if n_present == 2:
            notes[2] = f"The probability of {name} is 1 / (1 + 2^(-total/{POINTS_TO_DOUBLE}))."
            chances = [1 / (1 + 2 ** (-total / POINTS_TO_DOUBLE)) for total in _TOTALS_SHOWN]
            notes.append("  total      " + "".join(f"{total:6}" for total in _TOTALS_SHOWN))
            notes.append("  probability" + "".join(f"{chance:6.3f}" for chance in chances))
        if absent := len(schema.classes) - n_present:
            each = 1 / (1 / self.card.absent_odds + absent)
            notes[2] += f" Each class without training rows first takes {each:.2g} of the whole."
        return notes


def _condition(test: ScoreTest, column: Column) -> Condition:
    if not column.is_nominal:
        return Condition(column, test.operator, test.values, test.or_missing)
    passing = test.passes(np.arange(len(column.values), dtype=np.float64))
    return set_condition(column, passing, np.ones_like(passing), test.or_missing)


def _signed(names: list[str], points: list[int]) -> str:
    pairs = zip(names, points, strict=True)
    return ", ".join(f"{name} {own:+}" for name, own in pairs if own) or "0"
