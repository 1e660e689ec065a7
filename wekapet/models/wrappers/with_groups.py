"""The base class of the classifiers that draw folds within their training rows."""

from typing import Any, Self

from wekapet.models.core.classifier import Classifier


class ClassifierWithFolds(Classifier):
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Run the inner folds, and then learn from all the rows.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            Strings, categoricals and booleans are nominal. Any cell may be missing.
        y : array-like of shape (rows,)
            The labels.
        sample_weight : array-like of shape (rows,), optional
            The row weights, which count in fitting and in scoring.
        groups : array-like of shape (rows,), optional
            Each row's group. No group is on both sides of an inner fold.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit_rows(X, y, sample_weight, groups)
