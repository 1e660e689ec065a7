"""A linear model in the user's own columns: Logistic, SimpleLogistic, SMO or LinearRegression."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from scipy import special

from wekapet.data.dataset import Floats, Rows
from wekapet.trees.fitted_model import Fitted

Link = Literal["identity", "softmax", "votes", "coupling"]

# Weka stops coupling once no probability has moved by more than this.
SETTLED = 1e-3


class Term(NamedTuple):
    """What one column adds to the scores. ``weights`` has a column for each score.

    A number adds (value − ``centre``) × the one row of weights, and a missing one counts as
    ``fill``. A nominal column has a row for each value, and a last row for a missing value.
    """

    is_nominal: bool
    fill: float
    centre: float
    weights: Floats

    def added(self, cells: Floats) -> Floats:
        """Gives an array of (rows, scores)."""
        if self.is_nominal:
            return self.weights[np.nan_to_num(cells, nan=-1).astype(np.intp)]
        return (np.nan_to_num(cells, nan=self.fill) - self.centre)[:, None] * self.weights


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


@dataclass(frozen=True, eq=False)
class LinearModel(Fitted):
    """Scores that are sums over the columns, and the ``link`` that makes an answer of them.

    With "identity" the one score is the prediction. With "softmax" each class has a score. With
    "votes" and "coupling" each pair of classes has one, and a row in ``pair_rows``.

    ``columns`` has a row for each column: (0, fill, centre) for a number, and (1, values, 0) for a
    nominal column. ``weights`` holds the rows of all the terms, end to end.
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
        for is_nominal, fill, centre in self.columns.tolist():
            end = first + (int(fill) + 1 if is_nominal else 1)
            terms.append(Term(bool(is_nominal), fill, centre, self.weights[first:end]))
            first = end
        return terms

    @cached_property
    def pairs(self) -> list[Pair]:
        return [Pair(int(a), int(b), *rest) for a, b, *rest in self.pair_rows.tolist()]

    def scores(self, values: Floats) -> Floats:
        # Adding in Weka's order gives its rounding, which matters where coefficients are huge.
        scores = np.tile(self.intercepts, (len(values), 1))
        for term, cells in zip(self.terms, values.T, strict=True):
            scores += term.added(cells)
        return scores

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

    def shape(self) -> Self:
        return self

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
