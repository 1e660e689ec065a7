"""A linear model: a regression, a linear SMO, or naive Bayes on labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.shapes.explanation import Explanation, cell_labels
from wekapet.shapes.fitted import Shape
from wekapet.trees.drawing.text import answer_names

Link = Literal["identity", "softmax", "bayes", "votes", "coupling"]
_SCALES = {
    "identity": "prediction",
    "softmax": "log odds",
    "bayes": "log odds",
    "votes": "score",
    "coupling": "log odds",
}

# Weka stops coupling once no probability has moved by more than this.
SETTLED = 1e-3


class Term(NamedTuple):
    """What one column adds to the scores. ``weights`` has a column for each score.

    A number adds (value − ``centre``) / ``scale`` × the one row of weights; a missing one counts
    as ``fill``. A nominal column has a row for each value, and a last row for a missing value.
    Its ``centre`` is the position of its commonest value.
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


class Contrast(NamedTuple):
    """One class against another, as ``offset`` plus a ``mix`` of the model's scores."""

    label: str
    against: str
    mix: Floats
    offset: float = 0


@dataclass(frozen=True, eq=False)
class LinearModel(Shape):
    """Scores that are sums over the columns, and the ``link`` that makes an answer of them.

    With "identity" the one score is the prediction. With "softmax" each class has a score, and
    so with "bayes", where a missing value adds nothing. With "votes" and "coupling" each pair of
    classes has one, and a row in ``pair_rows``. ``positive`` is the class that the views are for.

    ``columns`` has a row for each column: (0, fill, centre, scale) for a number, and
    (1, values, the commonest, 1) for a nominal column. Without the last entry every scale is 1.
    ``weights`` holds the rows of all the terms, end to end.

    It never stands in for Weka, whose exponential and sums of indicator columns round otherwise.
    """

    link: Link
    n_answers: int
    intercepts: Floats
    columns: Floats
    weights: Floats
    pair_rows: Floats
    positive: int | None = None

    @property
    def scale(self) -> str:
        return _SCALES[self.link]

    @cached_property
    def terms(self) -> list[Term]:
        terms, first = [], 0
        for is_nominal, fill, centre, *scale in self.columns.tolist():
            end = first + (int(fill) + 1 if is_nominal else 1)
            weights = self.weights[first:end]
            if is_nominal and not scale:  # An old file tells the commonest only by what fills gaps.
                centre = abs(weights - weights[-1]).sum(axis=1)[:-1].argmin()
            terms.append(Term(bool(is_nominal), fill, centre, weights, *scale))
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
        if not self.pairs:
            return np.asarray(special.softmax(scores, axis=1))
        if self.link == "votes":
            votes = self._wins(np.where(scores >= 0, 1.0, 0.0), np.ones(len(self.pairs)))
            return votes / len(self.pairs)
        log_odds = scores * self.pair_rows[:, 2] + self.pair_rows[:, 3]
        if self.n_answers == 2:
            return np.asarray(special.expit(np.hstack([log_odds, -log_odds])))
        return self._coupled(special.expit(log_odds))

    def design(self, values: Floats) -> Floats:
        """Gives for each row the amount of the intercepts, and then of each row of ``weights``."""
        parts = (
            term._replace(weights=np.eye(len(term.weights))).added(cells)
            for term, cells in zip(self.terms, values.T, strict=True)
        )
        return np.hstack([np.ones((len(values), 1)), *parts])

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
            scale=self.scale,
            baseline="the prior" if self.link == "bayes" else "for a typical training row",
            notes=tuple(self.link_notes()),
        )

    def contrasts(self, schema: Schema) -> list[Contrast]:
        """Sets the positive class against each other. Without one they are paired as in Weka."""
        last = self.n_answers - 1
        if self.link == "identity":
            return [Contrast(answer_names(schema)[0], "", np.ones(1))]
        pairs = [(pair.first, pair.second) for pair in self.pairs]
        if self.positive is not None:
            pairs = [(self.positive, other) for other in range(last + 1) if other != self.positive]
        found = (
            self._contrast(schema, *pair) for pair in pairs or [(at, last) for at in range(last)]
        )
        return list(filter(None, found))

    def _contrast(self, schema: Schema, label: int, against: int) -> Contrast | None:
        """SMO has none for two classes of which neither had any rows."""
        names, each = (schema.classes[label], schema.classes[against]), np.eye(len(self.intercepts))
        if not self.pairs:
            return Contrast(*names, each[label] - each[against])
        for pair, own in zip(self.pairs, each, strict=True):
            if {pair.first, pair.second} == {label, against}:
                sign = 1 if pair.first == label else -1
                return Contrast(*names, sign * own * pair.slope, sign * pair.intercept)
        return None

    def _deciding_contrast(self, schema: Schema, answer: Floats) -> Contrast:
        """Sets the positive class, or else the most probable, against the likeliest other."""
        ranked = np.argsort(-answer, kind="stable").tolist()
        label = ranked[0] if self.positive is None else self.positive
        found = (self._contrast(schema, label, other) for other in ranked if other != label)
        return next(filter(None, found), None) or self.contrasts(schema)[0]

    def link_notes(self) -> list[str]:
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
