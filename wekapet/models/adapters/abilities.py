"""Finds out what another library's estimator can take and give, without fitting it."""

import inspect
import re
from collections.abc import Iterator
from typing import Any, Literal

from sklearn.base import ClassifierMixin
from sklearn.utils import get_tags

from wekapet.data.asking import is_pipeline, is_scikit_learns
from wekapet.models.core.base import Estimator
from wekapet.models.core.classifier import Classifier

InputForm = Literal["frame", "codes", "one-hot"]
_BOOSTING = ("ensemble", "HistGradientBoostingClassifier", "HistGradientBoostingRegressor")
_ENCODERS = (
    ("compose", "ColumnTransformer"),
    ("preprocessing", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder"),
)
_TAKE_NUMBERS_ONLY = ("builtins", "numpy", "scipy", "sklearn")
# Parameters that name or count columns, and so would land on others after one-hot encoding.
_ABOUT_COLUMNS = re.compile(r"(monotone|interaction)_constraints|cat(egorical)?_features?")


def has_parameters(value: object) -> bool:
    """Whether it is an estimator in scikit-learn's sense, and not the class of one."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def with_nested_parameters(estimator: Any) -> list[Any]:
    nested = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else []
    return [estimator, *nested]


def parts_of(value: Any, is_deep: bool = True) -> Iterator[Any]:
    """Yield the models in any containers and, if ``is_deep``, those among their parameters."""
    if has_parameters(value):
        yield value
        value = value.get_params(deep=False) if is_deep else None
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts_of(inner, is_deep)


def members(estimator: Any) -> list[Any]:
    """List the predictors directly inside an estimator, such as those that vote."""
    if is_pipeline(estimator):
        return [estimator.steps[-1][1]]
    parameters = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else {}
    return [part for part in parts_of(parameters, is_deep=False) if hasattr(part, "predict")]


def _takes_categoricals(estimator: Any) -> bool:
    """Whether another library's estimator says so, or each that scikit-learn hands X to."""
    if is_pipeline(estimator) or type(estimator).__module__.startswith("sklearn."):
        inner = [estimator.steps[0][1]] if is_pipeline(estimator) else members(estimator)
        return bool(inner) and all(map(_takes_categoricals, inner))
    says_so = _has_tags(estimator) and get_tags(estimator).input_tags.categorical
    # CatBoost says so, but refuses a categorical that is not among its cat_features.
    return says_so and "cat_features" not in inspect.signature(estimator.fit).parameters


def _refers_to_columns(estimator: Any) -> bool:
    return any(
        value is not None and _ABOUT_COLUMNS.fullmatch(name)
        for part in parts_of(estimator)
        for name, value in part.get_params(deep=False).items()
    )


def usual_form(estimator: Any) -> InputForm:
    parts = with_nested_parameters(estimator)
    if any(isinstance(part, Estimator) for part in parts) or any(
        is_scikit_learns(part, *kinds) for part in parts for kinds in (_BOOSTING, *_ENCODERS)
    ):
        return "frame"
    if any(is_scikit_learns(part, "naive_bayes", "CategoricalNB") for part in parts):
        return "codes"
    return "frame" if _takes_categoricals(estimator) or _refers_to_columns(estimator) else "one-hot"


def is_scikit_learns_own(estimator: Any) -> bool:
    """Whether the estimator and all its parts come from scikit-learn, NumPy or SciPy."""
    code = (getattr(part, "fit", part) for part in with_nested_parameters(estimator))
    modules = (getattr(item, "__module__", None) or "builtins" for item in code if callable(item))
    return all(module.partition(".")[0] in _TAKE_NUMBERS_ONLY for module in modules)


def may_leave_unclassified(estimator: Any) -> bool:
    """A row of zeros is an answer from Weka, and a fault from anything else."""
    return any(isinstance(part, Classifier) for part in with_nested_parameters(estimator))


def will_have(estimator: Any, method: str) -> bool:
    """Until it is fitted, a stack without a final_estimator denies the methods of its default."""
    is_stack = is_scikit_learns(estimator, "ensemble", "StackingClassifier", "StackingRegressor")
    return hasattr(estimator, method) or (is_stack and estimator.final_estimator is None)


def gives_probabilities(estimator: Any) -> bool:
    """False for a classifier of labels only. The adapter gives its label a probability of 1."""
    return bool(getattr(estimator, "_gives_probabilities", will_have(estimator, "predict_proba")))


def decides(estimator: Any) -> bool:
    """Whether a fitted classifier's ``predict`` may be other than the likeliest class."""
    while is_pipeline(estimator := getattr(estimator, "best_estimator_", estimator)):
        estimator = estimator[-1]
    if getattr(type(estimator), "predict", None) is Classifier.predict:
        return bool(estimator.model_.decides)
    return hasattr(estimator, "predict") and hasattr(estimator, "predict_proba")


def is_any_classifier(estimator: Any) -> bool:
    """Whether it has ``predict_proba``, or says in scikit-learn's way that it predicts classes."""
    if hasattr(estimator, "predict_proba") or isinstance(estimator, ClassifierMixin):
        return True
    return _has_tags(estimator) and bool(get_tags(estimator).estimator_type == "classifier")


def is_distribution(value: Any) -> bool:
    """Whether it is one of SciPy's distributions with its arguments, as ``uniform(0, 5)`` is."""
    return type(value).__module__.startswith("scipy.stats") and hasattr(value, "dist")


def last_step(estimator: Any) -> Any:
    return last_step(estimator.steps[-1][1]) if is_pipeline(estimator) else estimator


def takes_nan(estimator: Any) -> bool:
    if any(type(part).__name__.endswith("Imputer") for part in with_nested_parameters(estimator)):
        return True
    return _has_tags(estimator) and bool(get_tags(estimator).input_tags.allow_nan)


def _has_tags(estimator: Any) -> bool:
    return has_parameters(estimator) and hasattr(estimator, "__sklearn_tags__")


def most_values(estimator: Any) -> int | None:
    """Find how many values a column may have, if histogram boosting gets it with no encoder."""
    parts = with_nested_parameters(estimator)
    if any(is_scikit_learns(part, *kinds) for part in parts for kinds in _ENCODERS):
        return None
    return min(
        (part.max_bins for part in parts if is_scikit_learns(part, *_BOOSTING)), default=None
    )
