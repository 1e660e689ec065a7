"""Other learners, written from their definitions. The defaults are Weka's; others are faults."""

import itertools
import math

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

import wekapet
from wekapet.jvm import sampling


def cells(X):
    """Nominal values as positions, and NaN where a value is missing."""
    coded = (c.cat.codes.replace(-1, np.nan) if c.dtype == "category" else c for _, c in X.items())
    return np.column_stack(list(coded)).astype(float)


def shares(masses):
    return masses / np.sum(masses, axis=-1, keepdims=True)


class Learner:
    def __init__(self, **faults):
        assert all(hasattr(self, name) for name in faults)
        vars(self).update(faults)

    def fit(self, X, y):
        self.classes_, self.names = list(y.cat.categories), list(X)
        self.sizes = [len(c.cat.categories) if c.dtype == "category" else 0 for _, c in X.items()]
        self.X, self.y = cells(X), y.cat.codes.to_numpy()
        self.learn()
        return self

    def predict_proba(self, X):
        return np.array([shares(np.array(self.masses(row))) for row in cells(X)])


class Bayes(Learner):
    alpha, prior, ddof, rounds, least_share, skipped, power = 1, 1, 0, True, 1 / 6, None, 1

    def learn(self):
        self.parts = [
            [self.likelihood(column, size, label) for label in range(len(self.classes_))]
            for column, size in zip(self.X.T, self.sizes, strict=True)
        ]

    def likelihood(self, column, size, label):
        own = column[(self.y == label) & ~np.isnan(column)]
        if size:
            table = shares(np.bincount(own.astype(int), minlength=size) + self.alpha)
            return lambda x: table[int(x)]
        steps = np.diff(np.unique(column[~np.isnan(column)])).tolist()
        step = sum(np.array(steps)) / len(steps)

        def rounded(x):
            return np.rint(x / step) * step if self.rounds else x

        mean = rounded(own).mean()
        scale = max(rounded(own).std(ddof=self.ddof), step * self.least_share) * math.sqrt(2)

        def interval(x):
            low, high = (math.erfc((mean - rounded(x) - s * step) / scale) for s in (-0.5, 0.5))
            return max((high - low) / 2 / step, 1e-75)

        return interval

    def masses(self, row):
        logs = np.log(np.bincount(self.y, minlength=len(self.classes_)) + self.prior)
        for at, (x, parts) in enumerate(zip(row, self.parts, strict=True)):
            if not np.isnan(x) and at != self.skipped:
                logs = logs + self.power * np.log([part(x) for part in parts])
        return np.exp(logs - logs.max())


class Neighbours(Learner):
    k, all_ties, added, power, skips_gaps, by_rank = 5, True, None, 2, False, False

    def learn(self):
        self.low, self.high = np.nanmin(self.X, axis=0), np.nanmax(self.X, axis=0)

    def masses(self, row):
        self.low, self.high = np.fmin(self.low, row), np.fmax(self.high, row)
        total = np.zeros(len(self.X))
        for at, size in enumerate(self.sizes):
            theirs, ours = self.X[:, at], row[at]
            gap, farthest = theirs != ours, 1
            if not size:
                width = (self.high[at] - self.low[at]) or np.inf
                theirs, ours = (theirs - self.low[at]) / width, (ours - self.low[at]) / width
                known = np.nan_to_num(np.fmax(theirs, ours))
                gap, farthest = np.abs(theirs - ours), np.maximum(known, 1 - known)
            gap = np.where(np.isnan(theirs + ours), 0 if self.skips_gaps else farthest, gap)
            total += gap**self.power
        order = np.argsort(total, kind="stable")
        near = order[: (total <= total[order[self.k - 1]]).sum() if self.all_ties else self.k]
        weights = 1 / np.arange(1, len(near) + 1) if self.by_rank else None
        added = 1 / len(self.X) if self.added is None else self.added
        return np.bincount(self.y[near], weights, len(self.classes_)) + added


class Tan(Learner):
    """For nominal columns without gaps. With no ``root``, the edges point as Weka's do."""

    alpha, root, by_information, chain, imagined_rows = 0.5, None, False, False, None

    def counts(self, column, parent):
        above = (1, 0) if parent is None else (self.sizes[parent], self.X[:, parent].astype(int))
        table = np.zeros((len(self.classes_), above[0], self.sizes[column]))
        np.add.at(table, (self.y, above[1], self.X[:, column].astype(int)), 1)
        return table

    def score(self, column, parent):
        table = self.counts(column, parent).reshape(-1, self.sizes[column])
        if self.by_information:
            return sum(n * math.log(n / row.sum()) for row in table for n in row if n)
        even = table.shape[1] / 2
        return sum(
            sum(math.lgamma(n + 0.5) - math.lgamma(0.5) for n in row)
            - math.lgamma(row.sum() + even)
            + math.lgamma(even)
            for row in table
        )

    def learn(self):
        columns = range(len(self.sizes))
        gains = {
            (one, other): self.score(one, other) - self.score(one, None)
            for one, other in itertools.permutations(columns, 2)
        }
        self.parents, linked = dict.fromkeys(columns), set()
        while len(linked) < len(columns):
            joins = [pair for pair in gains if not linked or len(linked & set(pair)) == 1]
            parent, child = max(joins, key=gains.get)
            if self.parents[child] is not None:
                parent, child = child, parent
            self.parents[child] = parent
            linked |= {parent, child}
        if self.chain:
            self.parents = {at: at - 1 if at else None for at in columns}
        column, below = self.root, None
        while column is not None:
            above, self.parents[column] = self.parents[column], below
            column, below = above, column
        self.tables = [shares(self.smoothed(self.counts(*edge))) for edge in self.parents.items()]

    def smoothed(self, table):
        """BDeu spreads its imagined rows over the whole table."""
        return table + (self.imagined_rows / table.size if self.imagined_rows else self.alpha)

    def masses(self, row):
        masses = self.smoothed(np.bincount(self.y, minlength=len(self.classes_)))
        for (column, parent), table in zip(self.parents.items(), self.tables, strict=True):
            masses = masses * table[:, 0 if parent is None else int(row[parent]), int(row[column])]
        return masses


class TanWithParents(Tan):
    def tree_json(self):
        named = dict(enumerate(self.names))
        return {"parents": {named[at]: named.get(parent) for at, parent in self.parents.items()}}


class Bagger(BaseEstimator):
    def __init__(self, member, members=10, votes=False, own_samples=False, trimmed=False, seed=1):
        self.member, self.members, self.votes, self.seed = member, members, votes, seed
        self.own_samples, self.trimmed = own_samples, trimmed

    def fit(self, X, y):
        self.classes_, random = list(y.cat.categories), np.random.default_rng(0)
        samples = [
            random.integers(len(y), size=len(y))
            if self.own_samples
            else sampling.bag(np.ones(len(y)), seed, 100)
            for seed in range(self.seed, self.seed + self.members)
        ]
        self.fitted = [clone(self.member).fit(X.iloc[rows], y.iloc[rows]) for rows in samples]
        return self

    def predict_proba(self, X):
        each = np.array([one.predict_distribution(X) for one in self.fitted])
        each = np.eye(each.shape[2])[each.argmax(axis=2)] if self.votes else each
        return shares((np.sort(each, axis=0)[1:-1] if self.trimmed else each).sum(axis=0))


class BranchPort(wekapet.Smoother):
    """m-Branch, a path at a time."""

    def __init__(self, m=4, from_base_rate=False, heights_reversed=False):
        self.m, self.from_base_rate, self.heights_reversed = m, from_base_rate, heights_reversed

    def estimates(self, tree):
        found = np.zeros(tree.counts.shape)
        for node in range(len(tree)):
            path = tree.path(node)
            prior = shares(tree.counts[0] if self.from_base_rate else np.ones(tree.n_classes))
            for depth, step in enumerate(path):
                height = depth + 1 if self.heights_reversed else len(path) - depth
                m = self.m * (1 + (1 - 1 / height) * math.sqrt(tree.totals[0]))
                prior = (tree.counts[step] + m * prior) / (tree.totals[step] + m)
            found[node] = prior
        return found


class Altered:
    """Another estimator, whose training rows or answers pass through a function."""

    def __init__(self, estimator, answers=None, rows=None):
        self.estimator, self.answers, self.rows = estimator, answers, rows

    def fit(self, X, y):
        kept = slice(None) if self.rows is None else self.rows(X)
        self.classes_ = list(self.estimator.fit(X[kept], y[kept]).classes_)
        return self

    def predict_proba(self, X):
        found = self.estimator.predict_proba(X)
        return found if self.answers is None else self.answers(found)


class LabelsOf:
    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, X, y):
        self.estimator.fit(X, y)

    def predict(self, X):
        return pd.Index(self.estimator.classes_)[self.estimator.predict_proba(X).argmax(axis=1)]
