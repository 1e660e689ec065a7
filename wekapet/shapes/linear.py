"""A linear model in the user's own columns: Logistic, SimpleLogistic, SMO or LinearRegression."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.shapes.explanation import Explanation, cell_labels
from wekapet.shapes.fitted import Shape
from wekapet.trees.drawing.page import Extent
from wekapet.trees.drawing.text import answer_names, printable

Link = Literal["identity", "softmax", "votes", "coupling"]
_SCALES = {
    "identity": "prediction",
    "softmax": "log odds",
    "votes": "score",
    "coupling": "log odds",
}
INTERCEPT = "(intercept)"

# Weka stops coupling once no probability has moved by more than this.
SETTLED = 1e-3


class Term(NamedTuple):
    """What one column adds to the scores. ``weights`` has a column for each score.

    A number adds (value − ``centre``) / ``scale`` × the one row of weights; a missing one counts
    as ``fill``. A nominal column has a row for each value, and a last row for a missing value.
    """

    is_nominal: bool
    fill: float
    centre: float
    weights: Floats
    scale: float = 1.0

    def added(self, cells: Floats) -> Floats:
        """Gives an array of (rows, scores)."""
        if self.is_nominal:
            return self.weights[np.nan_to_num(cells, nan=-1).astype(np.intp)]
        scaled = (np.nan_to_num(cells, nan=self.fill) - self.centre) / self.scale
        return scaled[:, None] * self.weights


class Pair(NamedTuple):
    """The two classes that one of SMO's scores decides between. Zero or more is for ``first``.

    The log odds of ``first`` are ``slope`` × score + ``intercept``, and ``weight`` is the training
    weight of both classes.
    """

    first: int
    second: int
    slope: float
    intercept: float
    weight: float


class _Contrast(NamedTuple):
    """One class against another, as ``offset`` plus a ``mix`` of the model's scores."""

    label: str
    against: str
    mix: Floats
    offset: float = 0


@dataclass(frozen=True, eq=False)
class LinearModel(Shape):
    """Scores that are sums over the columns, and the ``link`` that makes an answer of them.

    With "identity" the one score is the prediction. With "softmax" each class has a score. With
    "votes" and "coupling" each pair of classes has one, and a row in ``pair_rows``.

    ``columns`` has a row for each column: (0, fill, centre, scale) for a number, and
    (1, values, 0, 1) for a nominal column. Without the last entry every scale is 1. ``weights``
    holds the rows of all the terms, end to end.

    It never stands in for Weka, whose exponential and sums of indicator columns round otherwise.
    """

    link: Link
    n_answers: int
    intercepts: Floats
    columns: Floats
    weights: Floats
    pair_rows: Floats

    @cached_property
    def terms(self) -> list[Term]:
        terms, first = [], 0
        for is_nominal, fill, centre, *scale in self.columns.tolist():
            end = first + (int(fill) + 1 if is_nominal else 1)
            terms.append(Term(bool(is_nominal), fill, centre, self.weights[first:end], *scale))
            first = end
        return terms

    @cached_property
    def pairs(self) -> list[Pair]:
        return [Pair(int(a), int(b), *rest) for a, b, *rest in self.pair_rows.tolist()]

    def scores(self, values: Floats) -> Floats:
        # Adding in Weka's order gives its rounding, which decides a vote on the boundary and
        # matters where coefficients are huge. SMO adds its intercept last.
        is_smo = bool(self.pairs)
        scores = np.tile(self.intercepts * (not is_smo), (len(values), 1))
        for term, cells in zip(self.terms, values.T, strict=True):
            scores += term.added(cells)
        return scores + self.intercepts if is_smo else scores

    def distribution(self, rows: Rows) -> Floats:
        scores = self.scores(rows.table.values)
        if self.link == "identity":
            return scores
        if self.link == "softmax":
            return np.asarray(special.softmax(scores, axis=1))
        if self.link == "votes":
            votes = self._wins(np.where(scores >= 0, 1.0, 0.0), np.ones(len(self.pairs)))
            return votes / len(self.pairs)
        log_odds = scores * self.pair_rows[:, 2] + self.pair_rows[:, 3]
        if self.n_answers == 2:
            return np.asarray(special.expit(np.hstack([log_odds, -log_odds])))
        return self._coupled(special.expit(log_odds))

    def coefficients(self, schema: Schema) -> pd.DataFrame:
        """Gives a nominal column's first value the coefficient 0, as a base for the others."""
        names: list[tuple[str, str | None]] = [(INTERCEPT, None)]
        rows = [self.intercepts.copy()]
        for column, term in zip(schema.columns, self.terms, strict=True):
            if term.is_nominal:
                names += [(column.name, value) for value in column.values]
                rows += list(term.weights[:-1] - term.weights[0])
            else:
                names.append((column.name, None))
                rows.append(term.weights[0] / term.scale)
            rows[0] += term.weights[0] * (1 if term.is_nominal else -term.centre / term.scale)
        tables, weights = [], np.array(rows)
        for contrast in self._contrasts(schema):
            table = pd.DataFrame(names, columns=["column", "value"])
            table["coefficient"] = weights @ contrast.mix + 0.0
            table.loc[0, "coefficient"] += contrast.offset
            if schema.classes:
                table.insert(0, "for_class", contrast.label)
                table.insert(1, "against_class", contrast.against)
            tables.append(table)
        table = pd.concat(tables, ignore_index=True)
        if _SCALES[self.link] == "log odds":
            with np.errstate(over="ignore"):
                table["odds_ratio"] = np.exp(table["coefficient"])
        return table

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        if format != "text":
            return None
        table, contrasts, sections = self.coefficients(schema), self._contrasts(schema), []
        size = len(table) // len(contrasts)
        labels = [
            printable(name if pd.isna(value) else f"{name} = {value}")
            for name, value in zip(table["column"][:size], table["value"], strict=False)
        ]
        figures = table.filter(["coefficient", "odds_ratio"]).rename(
            columns={"odds_ratio": "odds ratio"}
        )
        for at, contrast in enumerate(contrasts):
            own = figures[at * size : (at + 1) * size].set_axis(labels)
            against = f" against {printable(contrast.against)}" * (self.link != "identity")
            subject = f"{_SCALES[self.link]} of {printable(contrast.label)}{against}"
            verb = "are" if _SCALES[self.link] == "log odds" else "is"
            heading = f"The {subject} {verb} the sum of these terms:"
            sections += [heading, own.to_string(float_format="{:.6g}".format, col_space=12)]
        notes = ["A number's coefficient is for each unit of it, as it stands in your table."]
        if any(column.kind == "date" for column in schema.columns):
            notes.append("A date's is for each millisecond since 1970.")
        if any(term.is_nominal for term in self.terms):
            notes.append("A nominal value's is measured against the first value of its column.")
        notes.append("A missing value is filled in from the training rows.")
        return "\n\n".join([*sections, "\n".join([*notes, *self._link_notes()])])

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        """Compares the row with one whose values are all missing, and so filled in as typical."""
        cells, answer = row.values[0], self.distribution(Rows(row))[0]
        typical = np.full((1, len(cells)), np.nan)
        changes = [
            np.subtract(*term.added(np.array([cell, np.nan])))
            for term, cell in zip(self.terms, cells, strict=True)
        ]
        contrast = self._deciding_contrast(schema, answer)
        name = f"{contrast.label} against {contrast.against}" if schema.classes else contrast.label
        effects = np.reshape(changes, (len(cells), len(contrast.mix))) @ contrast.mix
        order = np.argsort(-abs(effects), kind="stable")
        return Explanation(
            probabilities=pd.Series(answer, answer_names(schema)),
            start=pd.Series(self.scores(typical) @ contrast.mix + contrast.offset, [name]),
            effects=pd.DataFrame({name: effects}, schema.names).iloc[order],
            labels=cell_labels(schema, cells),
            scale=_SCALES[self.link],
            baseline="for a typical training row",
            notes=tuple(self._link_notes()),
        )

    def _contrasts(self, schema: Schema) -> list[_Contrast]:
        classes, each = schema.classes, np.eye(len(self.intercepts))
        if self.link == "identity":
            return [_Contrast(answer_names(schema)[0], "", each[0])]
        if self.link == "softmax":
            # Weka measures every class against the last.
            others = zip(classes[:-1], each, strict=False)
            return [_Contrast(label, classes[-1], own - each[-1]) for label, own in others]
        return [
            _Contrast(classes[pair.first], classes[pair.second], own * pair.slope, pair.intercept)
            for pair, own in zip(self.pairs, each, strict=True)
        ]

    def _deciding_contrast(self, schema: Schema, answer: Floats) -> _Contrast:
        """Sets the most probable class against the next."""
        if self.link == "identity":
            return self._contrasts(schema)[0]
        top, next_best = np.argsort(-answer, kind="stable")[:2]
        label, against = schema.classes[top], schema.classes[next_best]
        if self.link == "softmax":
            each = np.eye(len(answer))
            return _Contrast(label, against, each[top] - each[next_best])
        of_pair = {frozenset(one[:2]): one for one in self._contrasts(schema)}
        found = of_pair[frozenset((label, against))]
        return (
            found if found.label == label else _Contrast(label, against, -found.mix, -found.offset)
        )

    def _link_notes(self) -> list[str]:
        if self.link == "votes":
            return ["Each pair of classes has one vote. It goes by the sign of the pair's score."]
        if self.link == "coupling" and self.n_answers > 2:
            return ["The probabilities are those that agree best with the odds of all the pairs."]
        return []

    def _wins(self, chances: Floats, games: Floats) -> Floats:
        """Counts each class's wins, if the first of each pair wins its games with this chance."""
        wins = np.zeros((len(chances), self.n_answers))
        for pair, chance, played in zip(self.pairs, chances.T, games, strict=True):
            wins[:, pair.first] += played * chance
            wins[:, pair.second] += played * (1 - chance)
        return wins

    def _coupled(self, chances: Floats) -> Floats:
        """Finds the probabilities that agree best with the pairs' (Hastie and Tibshirani, 1998)."""
        firsts, seconds = self.pair_rows[:, :2].T.astype(np.intp)
        games = self.pair_rows[:, 4]
        observed = self._wins(chances, games)
        answers = np.full(observed.shape, 1 / self.n_answers)
        moving = np.arange(len(answers))
        while len(moving):
            before = answers[moving]
            with np.errstate(all="ignore"):
                implied = before[:, firsts] / (before[:, firsts] + before[:, seconds])
                expected = self._wins(implied, games)
                is_impossible = (observed[moving] == 0) | (expected == 0)
                after = np.where(is_impossible, 0, before * (observed[moving] / expected))
                answers[moving] = after / after.sum(axis=1, keepdims=True)
            moving = moving[(abs(after - before) > np.where(is_impossible, 0, SETTLED)).any(axis=1)]
        return answers
