"""The one adapter for estimators that wekapet must run through their own ``fit``."""

import contextlib
import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import get_tags

from wekapet.data import frames
from wekapet.data.asking import ask_probabilities, decided_positions, in_declared_order
from wekapet.data.dataset import Dataset, Floats, Ints, Rows
from wekapet.errors import DataError, ModelError, listing, warn
from wekapet.models.adapters import class_labels, numeric_view
from wekapet.models.adapters.abilities import (
    InputForm,
    decides,
    gives_probabilities,
    is_any_classifier,
    is_scikit_learns_own,
    last_step,
    may_leave_unclassified,
    most_values,
    takes_nan,
    usual_form,
    will_have,
    with_nested_parameters,
)
from wekapet.models.adapters.inner_folds import (
    give_grouped_folds,
    require_folds_within_reach,
    require_no_folds_in_weka,
)
from wekapet.models.adapters.pipelines import whole_shape
from wekapet.models.adapters.row_keywords import fit_with_rows, takes_weights
from wekapet.models.core.base import Learner
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.regressor import Regressor
from wekapet.models.core.training import Training
from wekapet.option_names import option
from wekapet.shapes.fitted import Core, Fitted
from wekapet.shapes.precision import Precision
from wekapet.storable import is_own


def unfitted_copy(estimator: Any) -> Any:
    if hasattr(estimator, "get_params"):
        # clone refuses a constructor that copies an argument, as CatBoost's does with a list.
        with contextlib.suppress(RuntimeError):
            return clone(estimator)
    return copy.deepcopy(estimator)


@dataclass(eq=False)
class ForeignModel(Core):
    """A fitted estimator. ``means`` fill in missing numbers if it does not accept them.

    ``classes`` name its columns if it cannot, as when it knows the classes only by number.
    """

    estimator: Any
    form: InputForm
    means: Floats | None = None
    classes: tuple[str, ...] | None = None

    @classmethod
    def fit(
        cls, estimator: Any, form: InputForm, table: Dataset, as_series: bool
    ) -> "ForeignModel":
        """With ``as_series``, y is a categorical, which declares all classes and their order."""
        model = cls(estimator, form)
        if form == "one-hot" and not takes_nan(estimator) and not model._stays_sparse(table):
            from sklearn.impute import SimpleImputer

            wide = numeric_view.one_hot(table)
            model.means = SimpleImputer(keep_empty_features=True).fit(wide).statistics_
        if table.groups is not None:
            give_grouped_folds(estimator, table)
        if form == "frame":
            table = _without_excess_values(table, most_values(estimator))
        as_series = as_series or isinstance(last_step(estimator), Learner)
        parameters = with_nested_parameters(estimator)
        labels = class_labels.labels_for(parameters, table, as_series)
        try:
            fit_with_rows(estimator, model.features(table), labels, table)
            model.classes = class_labels.booleans_taken_as_numbers(estimator, table)
        except ValueError as error:
            if not class_labels.may_want_numbers(error, table, parameters):
                raise
            model.classes, numbers = class_labels.numbered_labels(table)
            labels = pd.Series(numbers, dtype="category") if as_series else numbers
            fit_with_rows(estimator, model.features(table), labels, table)
        _warn_of_failed_search(last_step(estimator))
        is_nameless = table.schema.classes and not hasattr(estimator, "classes_")
        if is_nameless and not as_series and model.classes is None:
            features = model.features(table)
            model.classes = class_labels.classes_of_unnamed_columns(estimator, features, table)
        return model

    def features(self, table: Dataset) -> Any:
        if self.form == "frame":
            return frames.to_frame(table)
        if self.form == "codes":
            return _codes(table)
        if self._stays_sparse(table):
            return table.cells.copy()
        wide = numeric_view.one_hot(table)
        return wide if self.means is None else np.where(np.isnan(wide), self.means, wide)

    def distribution(self, rows: Rows) -> Floats:
        features, classes = self.features(rows.table), rows.data.schema.classes
        if not len(rows):
            return np.empty((0, len(classes) or 1))
        if not classes:
            predicted = np.asarray(self.estimator.predict(features), dtype=np.float64)
            return predicted.reshape(len(rows), 1)
        probabilities = in_declared_order(*self.answer(features), classes)
        if len(probabilities) != len(rows):
            raise DataError(f"predict_proba gave {len(probabilities)} rows for {len(rows)}.")
        return probabilities

    def answer(self, features: Any) -> tuple[Any, Sequence[str] | None]:
        """Return a classifier's probabilities, unchecked, and each column's class if known."""
        if hasattr(self.estimator, "predict_proba"):
            probabilities, names = ask_probabilities(self.estimator, features)
            return probabilities, self.classes or names
        labels, positions = np.unique(self.predicted_labels(features), return_inverse=True)
        return np.eye(len(labels))[positions], labels.tolist()

    def predicted_labels(self, features: Any) -> list[str]:
        predicted = np.ravel(self.estimator.predict(features))
        names = [frames.value_name(label) for label in predicted]
        # One without classes_ has ``classes`` even if it was given the labels themselves.
        is_nameless = self.decides and not hasattr(self.estimator, "classes_")
        if self.classes is None or (is_nameless and set(names) <= set(self.classes)):
            return names
        return [self.classes[int(number)] for number in predicted]

    @property
    def decides(self) -> bool:
        return decides(self.estimator)

    def decisions(self, rows: Rows, answers: Floats) -> Ints | None:
        if not (rows.data.schema.classes and self.decides):
            return None
        labels = self.predicted_labels(self.features(rows.table)) if len(rows) else []
        return decided_positions(labels, rows.data.schema.classes, len(rows))

    @property
    def may_leave_unclassified(self) -> bool:
        return may_leave_unclassified(self.estimator)

    def shape(self) -> Fitted:
        ends_in_learner = self.form == "frame" and isinstance(last_step(self.estimator), Learner)
        if not ends_in_learner or self.classes is not None:
            return super().shape()
        return whole_shape(self.estimator).shape

    @property
    def precision(self) -> Precision | None:
        return getattr(last_step(self.estimator), "_precision", None)

    def _stays_sparse(self, table: Dataset) -> bool:
        return (
            table.is_sparse
            and self.means is None
            and is_scikit_learns_own(self.estimator)
            and get_tags(self.estimator).input_tags.sparse
            and not any(column.is_nominal for column in table.schema.columns)
            and not table.has_missing_cells
        )


def remarks_on(estimator: Any, form: InputForm, data: Dataset) -> list[str]:
    """Say how the estimator is given the table, or refuse it if weights or groups would be lost."""
    name, remarks = type(last_step(estimator)).__name__, []
    if data.is_weighted and not takes_weights(estimator):
        raise ModelError(
            f"{name} cannot take the rows' weights. Leave them out, or choose a model that takes "
            "them, such as wekapet.Bagging(estimator), which draws its rows by weight."
        )
    most = most_values(estimator) if form == "frame" else None
    if most and (wide := [one.name for one in data.schema.columns if len(one.values) > most]):
        remarks.append(
            f"{name} takes {most} values of a column at most, so the rarer values of "
            f"{listing(wide)} count as missing."
        )
    if data.groups is not None:
        require_folds_within_reach(estimator)
        require_no_folds_in_weka(estimator)
    if form == "frame" or is_scikit_learns_own(estimator):
        return remarks
    changes = []
    if any(column.is_nominal for column in data.schema.columns):
        changes.append(
            f"nominal columns {'as positions' if form == 'codes' else 'one-hot encoded'}"
        )
    if data.has_missing_cells and not takes_nan(estimator):
        changes.append("missing values filled in")
    if changes:
        remarks.append(
            f"{name} is given an array of numbers, with {' and '.join(changes)}. To give it the "
            "DataFrame, wrap it: wekapet.WithDataFrame(estimator)."
        )
    return remarks


class ForeignLearner(Learner):
    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def command_line(self) -> str:
        raise ModelError(f"{type(self.estimator).__name__} has no Weka command line.")

    def model_text(self) -> str:
        return repr(self.estimator)

    def _require_methods(self, method: str) -> None:
        methods = (will_have(self.estimator, name) for name in ("fit", method))
        if isinstance(self.estimator, type) or not all(methods):
            raise ModelError(
                f"{self.estimator!r} is not a model. Give a name, a Weka command line, or an "
                f"instance of a scikit-learn estimator that has fit and {method}."
            )

    def _form(self) -> InputForm:
        return usual_form(self.estimator)

    def _remarks(self, data: Dataset) -> list[str]:
        return remarks_on(self.estimator, self._form(), data)

    def _learn(self, training: Training) -> Fitted:
        table, as_series = training.labelled().table, isinstance(self, WithDataFrame)
        return ForeignModel.fit(unfitted_copy(self.estimator), self._form(), table, as_series)


class Foreign(ForeignLearner, Classifier):
    def _check(self) -> None:
        has_labels_only = is_any_classifier(self.estimator) and not self._gives_probabilities
        self._require_methods("predict" if has_labels_only else "predict_proba")

    @property
    def _gives_probabilities(self) -> bool:
        return gives_probabilities(self.estimator)


class ForeignRegressor(ForeignLearner, Regressor):
    def _check(self) -> None:
        self._require_methods("predict")


class WithDataFrame(Foreign):
    """Your own classifier, given the table as it is and not as one-hot numbers.

    Its ``fit`` and ``predict_proba`` get a DataFrame whose nominal columns are categoricals in
    their declared order, with missing values as NaN. ``y`` is a categorical Series.

    Parameters
    ----------
    estimator : classifier
        It needs ``fit(X, y)`` and ``predict_proba(X)``, whose columns follow its ``classes_`` or
        else the declared order. It gets ``sample_weight`` if its ``fit`` has that parameter.

    Examples
    --------
    >>> import wekapet
    >>> from sklearn.dummy import DummyClassifier
    >>> mine = wekapet.WithDataFrame(DummyClassifier())
    >>> wekapet.compare("synthetic:tree", {"mine": mine}, cv=2).models
    ['mine']
    """

    def _form(self) -> InputForm:
        return "frame"


class RegressorWithDataFrame(ForeignRegressor):
    def _form(self) -> InputForm:
        return "frame"


def adapted_classifier(estimator: Any) -> Classifier:
    """Return wekapet's own classifier as it is, and any other inside the adapter."""
    if isinstance(estimator, Classifier) and is_unchanged(estimator):
        return estimator
    return Foreign(estimator)


def adapted_regressor(estimator: Any) -> Regressor:
    if isinstance(estimator, WithDataFrame):
        return RegressorWithDataFrame(estimator.estimator)
    if isinstance(estimator, Regressor) and is_unchanged(estimator):
        return estimator
    return ForeignRegressor(estimator)


def is_unchanged(estimator: Any) -> bool:
    """Whether the estimator is wekapet's, with no subclass changing how it fits or predicts."""
    base: type[Learner]
    base, methods = Classifier, ["fit", "predict", "predict_proba", "predict_distribution"]
    if isinstance(estimator, Regressor):
        base, methods = Regressor, ["fit", "predict"]
    users = (kind for kind in type(estimator).__mro__ if not is_own(kind))
    return isinstance(estimator, base) and not any(
        getattr(type(estimator), name) is vars(kind).get(name) for kind in users for name in methods
    )


def _warn_of_failed_search(search: Any) -> None:
    score = getattr(search, "best_score_", None)
    if isinstance(score, float) and not np.isfinite(score) and not isinstance(search, Learner):
        warn(
            f"The search failed: its best score is {score}, so {type(search).__name__} took the "
            "first candidate. A rare class can cause that, and wekapet.Tuned allows for it."
        )


def _without_excess_values(table: Dataset, most: int | None) -> Dataset:
    """Keep each column's most frequent values. Boosting takes one that it never saw as missing."""
    for at, column in enumerate(table.schema.columns):
        if most is not None and len(column.values) > most:
            cells = table.values.copy()
            counts = pd.Series(cells[:, at]).value_counts(sort=False).sort_index()
            cells[~np.isin(cells[:, at], counts.nlargest(most).index), at] = np.nan
            table = replace(table, cells=cells)
    return table


def _codes(table: Dataset) -> Any:
    """Give each nominal value as its position, which is all that CategoricalNB accepts."""
    if table.has_missing_cells or not all(column.is_nominal for column in table.schema.columns):
        remedy = option("preprocess", "paper")
        raise DataError(f"CategoricalNB needs nominal columns without gaps. Use {remedy}.")
    return table.values.astype(np.intp)
