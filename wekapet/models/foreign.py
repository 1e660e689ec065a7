"""Any scikit-learn classifier as a model in a study."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from wekapet.data import frames
from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.errors import DataError, ModelError, listing, warn
from wekapet.models import numeric_view
from wekapet.models.base import Classifier, Estimator
from wekapet.models.training import Fitted, Training

_READ_CATEGORIES = (
    ColumnTransformer,
    Estimator,
    HistGradientBoostingClassifier,
    OneHotEncoder,
    OrdinalEncoder,
    TargetEncoder,
)


def parts_of(estimator: Any) -> list[Any]:
    nested = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else []
    return [estimator, *nested]


def as_codes(table: Dataset) -> Any:
    """For CategoricalNB, which takes the positions of the values and nothing else."""
    if np.isnan(table.values).any() or not all(c.is_nominal for c in table.schema.columns):
        raise DataError("CategoricalNB needs nominal columns without gaps. Use --preprocess paper.")
    return table.values.astype(np.intp)


def class_labels(table: Dataset) -> Any:
    """The labels as their owner would have them: whole numbers if they all are."""
    names = table.schema.classes
    whole = all(re.fullmatch(r"0|-?[1-9]\d{0,17}", name) for name in names)
    classes = np.array([int(name) for name in names]) if whole else np.array(names, dtype=object)
    return classes[table.labels.astype(np.intp)]


def in_declared_order(probabilities: Any, classes: Any, declared: tuple[str, ...]) -> Floats:
    columns, unknown = frames.positions(pd.Series(list(classes)), declared)
    if unknown:
        raise DataError(f"The estimator has classes that the data lacks: {listing(unknown)}.")
    matrix = np.asarray(probabilities, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != len(columns):
        raise DataError(f"predict_proba gave shape {matrix.shape} for {len(columns)} classes.")
    result = np.zeros((len(matrix), len(declared)))
    result[:, columns.astype(np.intp)] = matrix
    return result


@dataclass(eq=False)
class ForeignModel:
    estimator: Any
    imputer: SimpleImputer | None = None

    def features(self, table: Dataset) -> Any:
        parts = parts_of(self.estimator)
        if any(isinstance(part, _READ_CATEGORIES) for part in parts):
            return frames.to_frame(table)
        if any(isinstance(part, CategoricalNB) for part in parts):
            return as_codes(table)
        wide = numeric_view.one_hot(table.schema, table.values)
        imputes = any(type(part).__name__.endswith("Imputer") for part in parts)
        if imputes or get_tags(self.estimator).input_tags.allow_nan:
            return wide
        if self.imputer is None:
            self.imputer = SimpleImputer(keep_empty_features=True).fit(wide)
        return self.imputer.transform(wide)

    def distribution(self, rows: Rows) -> Floats:
        features = self.features(rows.table)
        estimator = self.estimator
        if isinstance(estimator, Pipeline) and isinstance(estimator[-1], Classifier):
            features = estimator[:-1].transform(features) if len(estimator) > 1 else features
            table = estimator[-1].predict_distribution(features)
            return in_declared_order(table, table.columns, rows.data.schema.classes)
        probabilities = estimator.predict_proba(features)
        return in_declared_order(probabilities, estimator.classes_, rows.data.schema.classes)


class Foreign(Classifier):
    """Gives the estimator a DataFrame if it reads categories, and one-hot numbers if not."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def command_line(self) -> str:
        raise ModelError("A scikit-learn estimator has no Weka command line.")

    def _check(self) -> None:
        needed = ("fit", "predict_proba", "get_params")
        if isinstance(self.estimator, type) or not all(hasattr(self.estimator, n) for n in needed):
            raise ModelError(
                f"{self.estimator!r} is not a model. Give a name, a Weka command line, or an "
                "instance of a scikit-learn classifier that has predict_proba."
            )

    def _learn(self, training: Training) -> Fitted:
        table, model = training.table, ForeignModel(clone(self.estimator))
        last, parameter = model.estimator, "sample_weight"
        if isinstance(last, Pipeline):
            last, parameter = last[-1], f"{last.steps[-1][0]}__sample_weight"
        weights = {}
        if table.is_weighted and has_fit_parameter(last, "sample_weight"):
            weights[parameter] = table.weights
        elif table.is_weighted:
            warn(f"{type(last).__name__} does not use row weights, so they are ignored.")
        labels = frames.to_labels(table) if isinstance(last, Classifier) else class_labels(table)
        model.estimator.fit(model.features(table), labels, **weights)
        return model
