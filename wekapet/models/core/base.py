"""The base classes that give every estimator scikit-learn's conventions."""

import contextlib
import copy
from collections.abc import Hashable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from wekapet.data import frames, inputs
from wekapet.data.dataset import Dataset, Floats, Ints, Rows, Schema
from wekapet.errors import DataError, ModelError, counted, warn
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.schemes import Scheme
from wekapet.metrics.forecasts import weighted_mean
from wekapet.models.core import stored_form, text_use, withholding
from wekapet.models.core.training import Training
from wekapet.shapes.fitted import Fitted, NoShapeError, Shape, column_importances
from wekapet.shapes.precision import Precision, measure_precision
from wekapet.shapes.recoded import Recoded
from wekapet.storable import Storable


class Estimator(Storable, BaseEstimator):  # type: ignore[misc]
    schema_: Schema
    model_: Any

    def command_line(self) -> str:
        """The command line of the part that runs in Weka, with every option spelled out."""
        raise NotImplementedError

    def model_text(self) -> str:
        """The fitted model as text: Weka's own, where it runs in Weka."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """The attributes by name, with what was learnt in the versioned form of a model file."""
        attributes = self._attributes()
        if not withholding.is_as_stored(attributes):
            (attributes,) = withholding.withheld([attributes])
        if type(self).__setstate__ is not Estimator.__setstate__:
            return attributes  # A subclass that restores itself may expect them as they are.
        return stored_form.pickled(type(self), attributes)

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored_form.unpickle(self, state)

    def _attributes(self) -> dict[str, Any]:
        return dict(super().__getstate__())

    def __copy__(self) -> Self:
        """A copy shares the fitted model, where one through ``__getstate__`` would withhold."""
        copied = object.__new__(type(self))
        copied.__dict__.update(vars(self))
        return copied

    def _text_columns(self) -> list[str]:
        return []

    def _runs_in_weka(self) -> bool:
        """Whether Weka alone can run it, from its command line."""
        return False

    def _schemes(self) -> list[Scheme]:
        """The schemes that the estimator itself runs in Weka, without those of any inside it."""
        return []

    def _state(self) -> dict[str, Any]:
        """What a model file holds of the fitted estimator. The keys are part of the format."""
        named = hasattr(self, "feature_names_in_")
        return {"schema": self.schema_, "named": named, "model": self.model_}

    def _restore(self, state: dict[str, Any]) -> None:
        self._remember(state["schema"], state["named"])
        self.model_ = state["model"]

    def _with_state(self, state: dict[str, Any]) -> Self:
        """A copy that is fitted as ``state`` says. An estimator that wraps this one uses it."""
        fitted = copy.copy(self)
        fitted._restore(state)
        return fitted

    def _remember(self, schema: Schema, named: bool) -> None:
        self.schema_ = schema
        self.n_features_in_ = len(schema.columns)
        if named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self)
        if isinstance(X, Dataset):
            # The command line has already read a file in this schema. Sparse rows stay sparse.
            return Rows(X)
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


class Learner(Estimator):
    """A classifier or a regressor. A subclass defines ``_learn``, which studies call directly."""

    model_: Fitted
    # The ``target_summary`` of the training rows. A model from Weka's own files may have none.
    _training_summary: Floats | None = None
    _precision: Precision | None = None  # Only a Logistic or a LinearRegression fitted here has it.

    @property
    def feature_importances_(self) -> Floats:
        """Of a tree, or the mean of a bag or forest of trees: a number for each column.

        It is the column's part of the entropy, or a regressor's squared error, that the splits
        remove from the training rows.
        """
        check_is_fitted(self)
        return column_importances(self.model_, self.schema_)

    def _check(self) -> None:
        """Raise ModelError for a wrong parameter, before any work starts."""

    def _learn(self, training: Training) -> Fitted:
        raise NotImplementedError

    def _sharing_key(self) -> Hashable:
        """Models with an equal key share work when they are given the same Training."""
        return id(self)

    def _definition(self) -> str | None:
        """The text by which a study folder knows this model. With None, its parameters are used."""
        return None

    def _remarks(self, data: Dataset) -> list[str]:
        """Warnings about how the model treats this data, which the user gets once per table."""
        return []

    def _reads_text(self) -> bool:
        """Whether free text is more than a label to this model, or to one inside it."""
        commands = map(command_of, [self, *self.get_params(deep=True).values()])
        return bool(self._text_columns()) or any(map(text_use.reads_text, commands))

    def _remarks_on_text(self, data: Dataset) -> list[str]:
        is_unread = text_use.has_text(data) and not self._reads_text()
        return text_use.remarks_on_unread_text(data) if is_unread else []

    def _as_read(self, data: Dataset) -> Dataset:
        """The table with its free text as labels, unless this model reads text."""
        if not text_use.has_text(data) or self._reads_text():
            return data
        for remark in text_use.remarks_on_unread_text(data):
            warn(remark)
        return data.with_text_as_nominal()

    @property
    def _sums_to_one(self) -> bool:
        return True

    def _training_data(
        self, X: Any, y: Any, sample_weight: Any, target: inputs.TargetKind
    ) -> Dataset:
        if y is None:
            raise DataError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        named = self._text_columns()
        data = inputs.dataset_of(X, y, sample_weight, target=target, text=named, keeps_text=True)
        warn_of_rows(data, "y")
        return self._as_read(data)

    def _fit_dataset(self, data: Dataset, y: Any = None, named: bool = True) -> None:
        """Fit the estimator. Predicted labels get the type of ``y``, or are strings without it."""
        for remark in self._remarks(data):
            warn(remark)
        self.model_ = self._learn(Training(data))
        self._remember(data.schema, named)
        self._training_summary = target_summary(data)
        self._precision = _precision_of(self.model_, data)

    def _state(self) -> dict[str, Any]:
        state = {**super()._state(), "summary": self._training_summary}
        return state if self._precision is None else {**state, "precision": self._precision}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._training_summary = state["summary"]
        self._precision = state.get("precision")


def _precision_of(model: Fitted, training: Dataset) -> Precision | None:
    """It is measured now, since the training rows are not kept."""
    if isinstance(model.core, JavaModel) and model.core.has_standard_errors():
        with contextlib.suppress(NoShapeError):
            core = model.shape().core
            assert isinstance(core, Shape)
            return measure_precision(Recoded.of(core, training.schema), training)
    return getattr(model.core, "precision", None)  # A pipeline's last step has measured its own.


def command_of(part: object) -> str:
    """The Weka command line of an estimator or of a parameter's value, or '' if it has none."""
    if isinstance(part, Estimator):
        with contextlib.suppress(ModelError, NotImplementedError):
            return part.command_line()
    return part if isinstance(part, str) else ""


def target_summary(data: Dataset, rows: Ints | None = None) -> Floats:
    """Each class's weight, or a numeric target's mean. Relative errors use it as a baseline."""
    rows = np.flatnonzero(data.has_class) if rows is None else rows[data.has_class[rows]]
    labels, weights = data.labels[rows], data.weights[rows]
    if not data.schema.classes:
        return np.array([weighted_mean(labels, weights)])
    return np.asarray(np.bincount(labels.astype(np.intp), weights, len(data.schema.classes)), float)


def training_summary(model: object) -> Floats | None:
    """The ``target_summary`` of any model's training rows, if it is one that keeps it."""
    return model._training_summary if isinstance(model, Learner) else None


def warn_of_rows(data: Dataset, source: str) -> None:
    """Warn of training rows that have no class, and refuse weights too small to learn from."""
    known = data.has_class
    if not known.all():
        warn(f"{source}: left out {counted(int((~known).sum()), 'row')} without a class.")
    if known.sum() >= 10 and data.weights[known].sum() < 2:
        raise DataError(
            f"{source}: the weights of {known.sum():,} rows sum to less than 2, and Weka counts a "
            "weight as that many rows. Scale them to a mean of 1. To boost, use Weka's AdaBoostM1."
        )
