"""The base class of the classifiers that draw folds within their training rows."""

from dataclasses import replace
from typing import Any, Self

from wekapet.data import inputs
from wekapet.errors import DataError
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
        self._check()
        y = None if y is None else inputs.as_series(y)
        data = self._training_data(X, y, sample_weight, "classes")
        if groups is not None:
            numbers = inputs.as_series(groups).factorize()[0]
            if len(numbers) != len(data) or (numbers < 0).any():
                raise DataError(f"groups must have a value for each of the {len(data)} rows.")
            data = replace(data, groups=numbers)
        self._fit_dataset(data, y, inputs.has_names(X))
        return self
