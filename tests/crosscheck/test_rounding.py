"""Rounding is no change in a verdict's scores."""

import numpy as np

import wekapet
from tests.support import mixed


class TreeWithRounding:
    def fit(self, X, y):
        self.tree_ = wekapet.WekaClassifier("J48").fit(X, y)
        self.classes_ = self.tree_.classes_
        return self

    def predict_proba(self, X):
        exact = self.tree_.predict_proba(X)
        return exact + 2e-16 * np.random.default_rng(0).integers(2, size=exact.shape)


def test_ties_that_rounding_breaks_do_not_change_the_auc():
    verdict = wekapet.check(mixed(), "J48", estimator=TreeWithRounding(), cv=3)
    assert verdict.agrees and 0 < verdict.largest_difference < 1e-15
    assert verdict.auc[0] == verdict.auc[1]
