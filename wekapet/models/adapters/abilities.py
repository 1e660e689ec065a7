"""Finds out what another library's estimator can take and give, without fitting it."""

import inspect
from typing import Any, Literal

from sklearn.base import ClassifierMixin
from sklearn.utils import get_tags

from wekapet.data.asking import (
    is_pipeline,
    is_sampler,
    is_scikit_learns,
)
from wekapet.models.core.base import Estimator
from wekapet.models.core.classifier import Classifier

InputForm = Literal["frame", "codes", "one-hot"]
_BOOSTING = ("ensemble", "HistGradientBoostingClassifier", "HistGradientBoostingRegressor")
_ENCODERS = (
    ("compose", "ColumnTransformer"),
    ("preprocessing", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder"),
)
_TAKE_NUMBERS_ONLY = ("builtins", "numpy", "scipy", "sklearn")


def with_nested_parameters(estimator: Any) -> list[Any]:
    nested = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else []
    return [estimator, *nested]


def usual_form(estimator: Any) -> InputForm:
    parts = with_nested_parameters(estimator)
    if any(isinstance(part, Estimator) for part in parts) or any(
        is_scikit_learns(part, *kinds) for part in parts for kinds in (_BOOSTING, *_ENCODERS)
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


def gives_probabilities(estimator: Any) -> bool:
    """False for a classifier of labels only. The adapter gives its label a probability of 1."""
    return bool(getattr(estimator, "_gives_probabilities", hasattr(estimator, "predict_proba")))


def is_any_classifier(estimator: Any) -> bool:
    """Whether it has ``predict_proba``, or says in scikit-learn's way that it predicts classes."""
    if hasattr(estimator, "predict_proba") or isinstance(estimator, ClassifierMixin):
        return True
    return _has_tags(estimator) and bool(get_tags(estimator).estimator_type == "classifier")


def last_step(estimator: Any) -> Any:
    return _steps(estimator)[-1]


def _steps(estimator: Any) -> list[Any]:
    return [step for _, step in estimator.steps] if is_pipeline(estimator) else [estimator]


def takes_weights(estimator: Any) -> bool:
    """Whether ``fit`` has ``sample_weight`` or, outside scikit-learn, takes any keyword."""
    if any(map(is_sampler, _steps(estimator))):
        # A sampler changes the rows, and the weights would no longer line up with them.
        return False
    last = last_step(estimator)
    parameters = inspect.signature(last.fit).parameters
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    is_library = last.fit.__module__.startswith("sklearn.")
    return "sample_weight" in parameters or (takes_any and not is_library)


def takes_nan(estimator: Any) -> bool:
    if any(type(part).__name__.endswith("Imputer") for part in with_nested_parameters(estimator)):
        return True
    return _has_tags(estimator) and bool(get_tags(estimator).input_tags.allow_nan)


def _has_tags(estimator: Any) -> bool:
    is_instance = not isinstance(estimator, type)
    return is_instance and all(
        hasattr(estimator, one) for one in ("__sklearn_tags__", "get_params")
    )


def most_values(estimator: Any) -> int | None:
    """Find how many values a column may have, if histogram boosting gets it with no encoder."""
    parts = with_nested_parameters(estimator)
    if any(is_scikit_learns(part, *kinds) for part in parts for kinds in _ENCODERS):
        return None
    return min(
        (part.max_bins for part in parts if is_scikit_learns(part, *_BOOSTING)), default=None
    )
