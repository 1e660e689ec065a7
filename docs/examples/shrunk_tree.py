"""An estimator of one's own, for study.toml."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier


class ShrunkTree(ClassifierMixin, BaseEstimator):
    """A shallow tree whose leaves are drawn towards the shares of the classes."""

    def __init__(self, depth=3, strength=1.0):
        self.depth = depth
        self.strength = strength

    def fit(self, X, y):
        self.grown_ = DecisionTreeClassifier(max_depth=self.depth, random_state=0).fit(X, y)
        # A study finds the size of a scikit-learn tree under this name.
        self.tree_ = self.grown_.tree_
        self.classes_, counts = np.unique(y, return_counts=True)
        self.prior_ = counts / counts.sum()
        return self

    def predict_proba(self, X):
        rows = self.tree_.n_node_samples[self.grown_.apply(X), None]
        counts = rows * self.grown_.predict_proba(X)
        return (counts + self.strength * self.prior_) / (rows + self.strength)
