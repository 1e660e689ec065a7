"""imodels' shrunk tree and FIGS, as docs/choosing.md runs them. Install imodels first."""

import numpy as np
from imodels import FIGSClassifier, HSTreeClassifier, HSTreeClassifierCV
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import KFold


class ShrunkTree(ClassifierMixin, BaseEstimator):
    """HSTreeClassifierCV with 32 leaves.

    It fails when one of its inner folds lacks a class. Its search is then repeated here.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> "ShrunkTree":
        self.classes_, labels = np.unique(y, return_inverse=True)
        search = HSTreeClassifierCV(max_leaf_nodes=32)
        search.estimator_.set_params(random_state=0)
        tree = clone(search.estimator_)

        def loss(strength: float) -> float:
            actual = np.zeros(len(X))
            for train, test in KFold(search.cv).split(X):
                model = HSTreeClassifier(clone(tree), strength).fit(X[train], labels[train])
                is_actual = labels[test, None] == np.unique(labels[train])
                actual[test] = (model.predict_proba(X[test]) * is_actual).sum(axis=1)
            return -np.log(actual.clip(min=1e-15)).sum()

        try:
            self.model_ = search.fit(X, labels)
        except ValueError:
            strength = min(search.reg_param_list, key=loss)
            self.model_ = HSTreeClassifier(tree, strength).fit(X, labels)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(X)


class ClippedFIGS(ClassifierMixin, BaseEstimator):
    """FIGS with 32 splits, whose sums are clipped to between 0 and 1, and normalised.

    By default it takes the softmax of those sums, so that of two classes neither gets much over
    0.73, however sure the model is.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> "ClippedFIGS":
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.model_ = FIGSClassifier(max_rules=32, random_state=0).fit(X, labels)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        sums = self.model_.predict_proba(X, use_clipped_prediction=True)
        return sums / sums.sum(axis=1, keepdims=True)
