"""Gives ``partial_fit`` to the estimators whose Weka scheme can learn one row at a time."""

import contextlib
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.metaestimators import available_if

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset
from wekapet.errors import DataError, ModelError, listing
from wekapet.jvm.fitted import JavaModel
from wekapet.models.core.base import target_summary
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.regressor import Regressor
from wekapet.models.core.text_use import require_text
from wekapet.models.core.turns import in_turn


def _is_updateable(estimator: Any) -> bool:
    with contextlib.suppress(ModelError):
        if "updateable" in estimator._scheme().traits:
            return True
    raise AttributeError(
        "partial_fit needs one of Weka's updateable schemes, such as NaiveBayesUpdateable, "
        "HoeffdingTree, SGD or IBk."
    )


class UpdatingClassifier(Classifier):
    @available_if(_is_updateable)  # type: ignore[untyped-decorator]
    @in_turn
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows, if the scheme is updateable, as NaiveBayesUpdateable is.

        An unfitted model starts from no rows, as on Weka's command line, so the size of the batches
        does not matter. What ``fit`` learns from the whole table is then left out: NaiveBayes's
        precision of numbers, SGD's scaling and further passes, and the pruning of rare words.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            The first batch fixes the values of each nominal column, so make those categoricals.
        y : array-like of shape (rows,)
            The labels.
        classes : array-like, optional
            Every class that any batch may have. The first call needs it, unless y is a categorical.
        sample_weight : array-like of shape (rows,), optional
            Weka's instance weights.

        Returns
        -------
        self
            The fitted estimator.
        """
        y = inputs.as_series(y)
        if hasattr(self, "model_"):
            known = (set(self.classes_), set(self.declared_classes_))
            if classes is not None and set(classes) not in known:
                raise DataError(
                    f"classes must stay {listing(self.schema_.classes)}. Only fit changes them."
                )
            _require_declared(y, self.declared_classes_)
            batch = _continue(self, X, y, sample_weight)
            present = np.union1d(self._seen, batch.labels[batch.has_class].astype(np.intp))
            self._remember_classes(self.declared_classes_, present)
            return self
        if classes is not None:
            _require_declared(y, pd.Index(classes))
            y = y.astype(object).astype(pd.CategoricalDtype(pd.Index(classes).unique()))
        elif not isinstance(y.dtype, pd.CategoricalDtype):
            raise DataError(
                "The first call of partial_fit needs classes, since a later batch may bring more. "
                "Give classes=[...], or make y a categorical."
            )
        _start(self, X, y, sample_weight, "classes")
        self._remember_classes(y.cat.categories, np.arange(len(y.cat.categories)))
        return self


class UpdatingRegressor(Regressor):
    @available_if(_is_updateable)  # type: ignore[untyped-decorator]
    @in_turn
    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from more rows, if the scheme is updateable, as SGD and IBk are.

        An unfitted model starts from no rows, as on Weka's command line. SGD then makes one pass
        and does not scale the columns, so scale them first.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, columns)
            The first batch fixes the values of each nominal column, so make those categoricals.
        y : array-like of shape (rows,)
            The numbers to predict.
        sample_weight : array-like of shape (rows,), optional
            Weka's instance weights.

        Returns
        -------
        self
            The fitted estimator.
        """
        if hasattr(self, "model_"):
            _continue(self, X, inputs.as_series(y), sample_weight)
        else:
            _start(self, X, y, sample_weight, "numbers")
        return self


def _require_declared(y: pd.Series, classes: pd.Index) -> None:
    if unknown := frames.positions(y, frames.names_of(classes, "classes"))[1]:
        raise DataError(
            f"y has {listing(unknown)}, which is not among the classes. Weka cannot add a class, "
            "so give them all in the first call of partial_fit."
        )


def _start(estimator: Any, X: Any, y: Any, sample_weight: Any, target: inputs.TargetKind) -> None:
    estimator._check()
    data = estimator._training_data(X, y, sample_weight, target)
    require_text(estimator._scheme(), data)
    estimator.model_ = JavaModel.without_rows(estimator._scheme(), data).updated(data)
    estimator._remember(data.schema, inputs.has_names(X))
    estimator._training_summary = target_summary(data)


def _continue(estimator: Any, X: Any, y: pd.Series, sample_weight: Any) -> Dataset:
    data: Dataset = estimator._rows(X).data
    if len(y) != len(data):
        raise DataError(f"X has {len(data)} rows and y has {len(y)}. They must be equal.")
    labels = frames.encode_target(y, estimator.schema_.target)
    data = replace(data, labels=labels, weights=inputs.as_weights(sample_weight, len(y)))
    estimator.model_ = estimator._java_model().updated(data)
    # Weights of classes add up. A mean cannot be continued, as its weight is not kept.
    summary = estimator._training_summary if data.schema.classes else None
    estimator._training_summary = None if summary is None else summary + target_summary(data)
    return data
