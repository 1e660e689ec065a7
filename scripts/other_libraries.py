"""The models from other libraries in docs/choosing.md. Install imodels first."""

import numpy as np
from imodels import HSTreeClassifier, HSTreeClassifierCV
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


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


def on_numbers(estimator: BaseEstimator) -> Pipeline:
    """One-hot values, with missing as one of them; standardised numbers, with a mark if missing."""
    values = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=32, sparse_output=False
    )
    numbers = make_pipeline(
        SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler()
    )
    columns = make_column_transformer(
        (values, make_column_selector(dtype_include="category")),
        (numbers, make_column_selector(dtype_exclude="category")),
    )
    return make_pipeline(columns, estimator)


MODELS = {
    "Random forest": on_numbers(RandomForestClassifier(random_state=0)),
    # The default trees and rate overfit small sets badly by log loss.
    "Gradient boosting": on_numbers(
        HistGradientBoostingClassifier(
            max_leaf_nodes=8, min_samples_leaf=10, l2_regularization=5, random_state=0
        )
    ),
    "Logistic regression": on_numbers(LogisticRegression(max_iter=1000)),
    "imodels HS": on_numbers(ShrunkTree()),
}
