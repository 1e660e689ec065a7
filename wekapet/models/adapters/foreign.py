"""The one adapter for estimators that wekapet must run through their own ``fit``."""

import copy
import inspect
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from wekapet.data import frames
from wekapet.data.asking import ask_probabilities, in_declared_order, is_pipeline, is_scikit_learns
from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.errors import DataError, ModelError
from wekapet.models.adapters import numeric_view
from wekapet.models.core.base import Estimator, Learner
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.regressor import Regressor
from wekapet.models.core.training import Training
from wekapet.option_names import option
from wekapet.trees.fitted_model import Fitted

InputForm = Literal["frame", "codes", "one-hot"]

_READ_CATEGORIES = (
    ("compose", "ColumnTransformer"),
    ("ensemble", "HistGradientBoostingClassifier", "HistGradientBoostingRegressor"),
    ("preprocessing", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder"),
)
_TAKE_NUMBERS_ONLY = ("builtins", "numpy", "scipy", "sklearn")


def with_nested_parameters(estimator: Any) -> list[Any]:
    nested = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else []
    return [estimator, *nested]


def usual_form(estimator: Any) -> InputForm:
    parts = with_nested_parameters(estimator)
    if any(isinstance(part, Estimator) for part in parts) or any(
        is_scikit_learns(part, *kinds) for part in parts for kinds in _READ_CATEGORIES
    ):
        return "frame"
    takes_codes = any(is_scikit_learns(part, "naive_bayes", "CategoricalNB") for part in parts)
    return "codes" if takes_codes else "one-hot"


def is_scikit_learns_own(estimator: Any) -> bool:
    """Whether the estimator and all its parts come from scikit-learn, NumPy or SciPy."""
    code = (getattr(part, "fit", part) for part in with_nested_parameters(estimator))
    modules = (getattr(one, "__module__", None) or "builtins" for one in code if callable(one))
    return all(module.partition(".")[0] in _TAKE_NUMBERS_ONLY for module in modules)


def may_leave_unclassified(estimator: Any) -> bool:
    """A row of zeros is an answer from Weka, and a fault from anything else."""
    return any(isinstance(part, Classifier) for part in with_nested_parameters(estimator))


def unfitted_copy(estimator: Any) -> Any:
    return clone(estimator) if hasattr(estimator, "get_params") else copy.deepcopy(estimator)


@dataclass(eq=False)
class ForeignModel(Fitted):
    """A fitted estimator. ``means`` fill in missing numbers if it does not accept them."""

    estimator: Any
    form: InputForm
    means: Floats | None = None

    @classmethod
    def fit(
        cls, estimator: Any, form: InputForm, table: Dataset, as_series: bool
    ) -> "ForeignModel":
        """With ``as_series``, y is a categorical, which declares all classes and their order."""
        model = cls(estimator, form)
        if form == "one-hot" and not _takes_nan(estimator) and not model._stays_sparse(table):
            from sklearn.impute import SimpleImputer

            wide = numeric_view.one_hot(table)
            model.means = SimpleImputer(keep_empty_features=True).fit(wide).statistics_
        parameter = _weights_parameter(estimator) if table.is_weighted else None
        weights = {} if parameter is None else {parameter: table.weights}
        as_series = as_series or isinstance(_last_step(estimator), Learner)
        labels = frames.to_labels(table) if as_series else _plain_labels(table)
        estimator.fit(model.features(table), labels, **weights)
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
        if not classes:
            predicted = np.asarray(self.estimator.predict(features), dtype=np.float64)
            return predicted.reshape(len(rows), 1)
        probabilities = in_declared_order(*ask_probabilities(self.estimator, features), classes)
        if len(probabilities) != len(rows):
            raise DataError(f"predict_proba gave {len(probabilities)} rows for {len(rows)}.")
        return probabilities

    @property
    def may_leave_unclassified(self) -> bool:
        return may_leave_unclassified(self.estimator)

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
    name, remarks = type(_last_step(estimator)).__name__, []
    if data.is_weighted and not takes_weights(estimator):
        remarks.append(f"{name} does not use row weights, so they are ignored.")
    if form == "frame" or is_scikit_learns_own(estimator):
        return remarks
    changes = []
    if any(column.is_nominal for column in data.schema.columns):
        changes.append(
            f"nominal columns {'as positions' if form == 'codes' else 'one-hot encoded'}"
        )
    if data.has_missing_cells and not _takes_nan(estimator):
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
        methods = (hasattr(self.estimator, name) for name in ("fit", method))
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
        self._require_methods("predict_proba")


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
    base, methods = Classifier, ["fit", "predict_proba", "predict_distribution"]
    if isinstance(estimator, Regressor):
        base, methods = Regressor, ["fit", "predict"]
    return isinstance(estimator, base) and all(
        getattr(type(estimator), name) is getattr(base, name) for name in methods
    )


def _last_step(estimator: Any) -> Any:
    return estimator[-1] if is_pipeline(estimator) else estimator


def takes_weights(estimator: Any) -> bool:
    """Whether ``fit`` has ``sample_weight`` or, outside scikit-learn, takes any keyword."""
    last = _last_step(estimator)
    parameters = inspect.signature(last.fit).parameters
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    is_library = last.fit.__module__.startswith("sklearn.")
    return "sample_weight" in parameters or (takes_any and not is_library)


def _weights_parameter(estimator: Any) -> str | None:
    if not takes_weights(estimator):
        return None
    return f"{estimator.steps[-1][0]}__sample_weight" if is_pipeline(estimator) else "sample_weight"


def _takes_nan(estimator: Any) -> bool:
    if any(type(part).__name__.endswith("Imputer") for part in with_nested_parameters(estimator)):
        return True
    has_tags = hasattr(estimator, "__sklearn_tags__") and hasattr(estimator, "get_params")
    return has_tags and bool(get_tags(estimator).input_tags.allow_nan)


def _codes(table: Dataset) -> Any:
    """Give each nominal value as its position, which is all that CategoricalNB accepts."""
    if table.has_missing_cells or not all(column.is_nominal for column in table.schema.columns):
        remedy = option("preprocess", "paper")
        raise DataError(f"CategoricalNB needs nominal columns without gaps. Use {remedy}.")
    return table.values.astype(np.intp)


def _plain_labels(table: Dataset) -> Any:
    """Give the labels as whole numbers if every class is named by one, and otherwise as text."""
    if not (names := table.schema.classes):
        return table.labels.copy()
    are_whole = all(re.fullmatch(r"0|-?[1-9]\d{0,17}", name) for name in names)
    classes = np.array(list(map(int, names))) if are_whole else np.array(names, dtype=object)
    return classes[table.labels.astype(np.intp)]
