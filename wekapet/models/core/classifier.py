"""The base class of all classifiers."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset, Floats
from wekapet.errors import DataError, counted, warn
from wekapet.metrics.decisions import least_cost_class
from wekapet.metrics.forecasts import check_distributions, unclassified_rows
from wekapet.models.core.base import Learner
from wekapet.models.core.turns import in_turn


class Classifier(ClassifierMixin, Learner):  # type: ignore[misc]
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            Strings, categoricals and booleans are nominal. Any cell may be missing.
        y : array-like of shape (rows,)
            The labels. A categorical declares their order, and classes that have no rows.
        sample_weight : array-like of shape (rows,), optional
            Weka's instance weights, which count as that many rows.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit_rows(X, y, sample_weight)

    def _fit_rows(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> Self:
        """Do the work of ``fit``, which names ``groups`` only in a class that can use them."""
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

    @in_turn
    def predict_distribution(self, X: Any) -> pd.DataFrame:
        """The probability of every declared class, exactly as Weka gives it.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        DataFrame of shape (rows, declared classes)
            In the declared order, which is that of ``declared_classes_``. A row that Weka leaves
            unclassified is all zeros.
        """
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self._distribution(X), index=index, columns=self.declared_classes_)

    @in_turn
    def predict_proba(self, X: Any) -> Floats:
        """The probabilities of the classes that training saw, in scikit-learn's order.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of ``classes_``, and renormalised if a declared class had no training
            rows. A row that Weka leaves unclassified gets equal probabilities, with a warning.
        """
        declared = self._distribution(X)
        probabilities: Floats = declared[:, self._seen]
        if unclassified := int(unclassified_rows(declared).sum()):
            warn(
                f"Weka left {counted(unclassified, 'row')} unclassified. Here every class is "
                "equally probable for those; predict_distribution gives them zeros."
            )
        if len(self._seen) == len(self.declared_classes_):
            probabilities[unclassified_rows(probabilities)] = 1 / len(self._seen)
            return probabilities
        probabilities[probabilities.sum(axis=1) == 0] = 1
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural log of ``predict_proba``.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        ndarray of shape (rows, classes)
            Nothing is clipped: a zero gives −∞.
        """
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(self.predict_proba(X))
        return logs

    @in_turn
    def predict(self, X: Any) -> Any:
        """The most probable of ``classes_``. As in Weka, a tie goes to the one declared first.

        A model with a rule of its own, such as a threshold, decides by that.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            The labels.
        """
        if hasattr(self, "model_") and self.model_.decides:
            rows = self._rows(X)
            decisions = self.model_.decisions(rows, self.model_.distribution(rows))
            return self.declared_classes_.to_numpy()[decisions]
        probabilities = self.predict_proba(X)
        declared_order = np.argsort(self._seen)
        return self.classes_[declared_order[probabilities[:, declared_order].argmax(axis=1)]]

    def predict_least_cost(self, X: Any, costs: Any) -> Any:
        """The class of least expected cost.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.
        costs : DataFrame or dict
            Actual classes as rows and predicted classes as columns, matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            The labels.
        """
        return least_cost_class(self.predict_distribution(X), costs)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that ``predict`` gets right.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            The rows. A DataFrame's columns and values are matched by name.
        y : array-like of shape (rows,)
            The labels. A row without one is left out. A label that training never saw counts as
            an error, with a warning.
        sample_weight : array-like of shape (rows,), optional
            How much each row counts.

        Returns
        -------
        float
            The accuracy, from 0 to 1.
        """
        predicted, actual = pd.Series(self.predict(X)), inputs.as_series(y)
        if len(actual) != len(predicted):
            raise DataError(
                f"X has {len(predicted)} rows and y has {len(actual)}. They must be equal."
            )
        classes = self.schema_.classes
        labels = frames.class_positions(actual, classes)
        is_right = frames.positions(predicted, classes)[0] == labels
        weights = inputs.as_weights(sample_weight, len(actual)) * actual.notna().to_numpy()
        if not weights.any():
            raise DataError("No row has a class, so there is nothing to score.")
        return float(np.average(is_right, weights=weights))

    @in_turn
    def _fit_dataset(self, data: Dataset, y: Any = None, named: bool = True) -> None:
        if len(data.schema.classes) < 2:
            raise DataError(
                f"There is only one class, {data.schema.classes[0]!r}, and Weka needs two. "
                "Check the class column, or declare the others in a categorical."
            )
        super()._fit_dataset(data, y, named)
        declared = pd.Index(data.schema.classes) if y is None else frames.declared_values(y)
        self._remember_classes(declared, np.unique(data.labels[data.has_class]).astype(np.intp))

    @in_turn
    def _state(self) -> dict[str, Any]:
        return {**super()._state(), "classes": self.declared_classes_, "seen": self._seen}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._remember_classes(state["classes"], state["seen"])

    def _remember_classes(self, declared: pd.Index, present: Any) -> None:
        self.declared_classes_ = declared
        seen = frames.in_order(declared[present])
        self._seen = declared.get_indexer(seen)
        self.classes_ = seen.to_numpy()

    def _distribution(self, X: Any) -> Floats:
        rows = self._rows(X)
        probabilities = self.model_.distribution(rows)
        if self._sums_to_one:
            zeros = self.model_.may_leave_unclassified
            check_distributions(probabilities, type(self).__name__, may_be_unclassified=zeros)
        return probabilities
