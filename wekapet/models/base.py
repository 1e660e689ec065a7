"""What all estimators have in common: scikit-learn's conventions around a data set."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.errors import DataError, ModelError, counted, warn
from wekapet.metrics.costs import least_cost_class
from wekapet.metrics.forecasts import check_distributions
from wekapet.models.training import Fitted, Training


class Estimator(BaseEstimator):  # type: ignore[misc]
    schema_: Schema

    def command_line(self) -> str:
        """The command line of the part that runs in Weka, with every option spelled out."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags

    def _text_columns(self) -> list[str]:
        return []

    def _remember(self, schema: Schema, named: bool) -> None:
        self.schema_ = schema
        self.n_features_in_ = len(schema.columns)
        if named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self)
        schema, was_named = self.schema_, hasattr(self, "feature_names_in_")
        stays_sparse = sparse.issparse(X) and all(c.kind == "numeric" for c in schema.columns)
        table = inputs.as_sparse_cells(X) if stays_sparse else inputs.as_frame(X)
        by_name = was_named and inputs.has_names(X)
        if not by_name and table.shape[1] != self.n_features_in_:
            raise DataError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        if was_named != inputs.has_names(X):
            unnamed = "X has" if was_named else "The training data had"
            warn(f"{unnamed} no column names, so columns are matched by position.")
        if stays_sparse:
            size = table.shape[0]
            return Rows(Dataset(schema, table, np.full(size, np.nan), np.ones(size)))
        return Rows(frames.unlabelled(schema, table, by_name=by_name))

    def _labelled(self, X: Any, y: Any, sample_weight: Any, target: inputs.TargetKind) -> Dataset:
        if y is None:
            raise DataError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        data = inputs.dataset_of(X, y, sample_weight, target=target, text=self._text_columns())
        if len(data) >= 10 and data.weights.sum() < 2:
            warn(
                f"The weights of {len(data):,} rows sum to less than 2. Weka counts a weight as "
                "that many rows, so it may learn nothing. Scale them to a mean of 1."
            )
        return without_unlabelled(data, "y")


def without_unlabelled(data: Dataset, source: str) -> Dataset:
    labelled = data.labelled()
    if len(labelled) < len(data):
        warn(f"{source}: left out {counted(len(data) - len(labelled), 'row')} without a class.")
    return labelled


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Subclasses say how to learn from training rows; studies call that directly."""

    model_: Fitted

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from X (rows, columns) and y (rows,). Weights become Weka's instance weights."""
        self._check()
        y = None if y is None else inputs.as_series(y)
        data = self._labelled(X, y, sample_weight, "classes")
        return self._fit_dataset(data, frames.declared_values(y), inputs.has_names(X))

    def predict_distribution(self, X: Any) -> pd.DataFrame:
        """Weka's numbers, untouched: a column for each declared class, in the declared order."""
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self._distribution(X), index=index, columns=self.declared_classes_)

    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes_). Renormalised if a declared class had no training rows."""
        probabilities: Floats = self._distribution(X)[:, self._seen]
        if len(self._seen) == len(self.declared_classes_):
            return probabilities
        probabilities[probabilities.sum(axis=1) == 0] = 1
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural log of ``predict_proba``. Nothing is clipped: a zero gives −∞."""
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(self.predict_proba(X))
        return logs

    def predict(self, X: Any) -> Any:
        """The most probable of ``classes_``. As in Weka, a tie goes to the one declared first."""
        probabilities = self.predict_proba(X)
        declared_order = np.argsort(self._seen)
        return self.classes_[declared_order[probabilities[:, declared_order].argmax(axis=1)]]

    def predict_least_cost(self, X: Any, costs: Any) -> Any:
        """The class of least expected cost. ``costs`` has actual rows and predicted columns."""
        return least_cost_class(self.predict_distribution(X), costs)

    def model_text(self) -> str:
        """Weka's own text of the fitted model."""
        raise NotImplementedError

    def _check(self) -> None:
        """Raise ModelError for a wrong parameter, before any work starts."""

    def _learn(self, training: Training) -> Fitted:
        raise NotImplementedError

    def _learner(self) -> Hashable:
        """Models with an equal learner share work when they are given the same Training."""
        return id(self)

    @property
    def _sums_to_one(self) -> bool:
        return True

    def _fit_dataset(self, data: Dataset, declared: pd.Index, named: bool = True) -> Self:
        if len(data.schema.classes) < 2:
            raise DataError(
                f"There is only one class, {data.schema.classes[0]!r}, and Weka needs two. "
                "Check the class column, or declare the others in a categorical."
            )
        self.model_ = self._learn(Training(data))
        self._remember(data.schema, named)
        self._remember_classes(declared, np.unique(data.labels).astype(np.intp))
        return self

    def _remember_classes(self, declared: pd.Index, present: Any) -> None:
        self.declared_classes_ = declared
        seen = frames.in_order(declared[present])
        self._seen = declared.get_indexer(seen)
        self.classes_ = seen.to_numpy()

    def _distribution(self, X: Any) -> Floats:
        rows = self._rows(X)
        probabilities = self.model_.distribution(rows)
        if self._sums_to_one:
            check_distributions(probabilities, type(self).__name__)
        return probabilities


def require(estimator: object, name: str, holds: bool, rule: str) -> None:
    if not holds:
        value = getattr(estimator, name)
        raise ModelError(f"{type(estimator).__name__}: {name} must be {rule}; got {value!r}.")
