"""Sets one of Weka's options, or Python's parameters, on a copy of a model."""

import inspect
from typing import Any

from wekapet.errors import ModelError, listing, suggestion
from wekapet.jvm.schemes import Scheme
from wekapet.models.adapters.foreign import unfitted_copy
from wekapet.models.adapters.users_code import is_reference
from wekapet.models.core.base import Estimator
from wekapet.models.in_weka.native import AnyScheme
from wekapet.models.named import NAMED, usual_spelling


def as_word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def with_option(model: Any, option: str, value: Any) -> Any:
    if isinstance(model, AnyScheme):
        changed = Scheme.parse(with_option(model._command_before_properties(), option, value))
        return unfitted_copy(model).set_params(
            classname=changed.class_name, options=changed.options
        )
    scheme = Scheme.parse(model if isinstance(model, str) else type(model).__name__)
    is_named = usual_spelling(scheme.class_name) in NAMED.keys() - {"NBTree"}
    if not isinstance(model, str) or is_named or is_reference(model):
        shown = scheme.class_name if isinstance(model, str) else model
        raise ModelError(
            f"{option!r} is a Weka option, and {shown!r} is no Weka command line. Set one of its "
            "parameters, or name a Weka class such as 'J48'."
        )
    if isinstance(value, bool):
        return (scheme.with_option(option) if value else scheme.without_options(option)).command
    return scheme.with_option(option, value).command


def with_parameters(estimator: Any, parameters: dict[str, Any], model: object) -> Any:
    """``model`` is the estimator as the caller wrote it, for messages."""
    estimator = unfitted_copy(estimator)
    if not hasattr(estimator, "get_params"):
        raise ModelError(
            f"{model!r} has no get_params, so its parameters cannot be set. Derive its class from "
            "sklearn.base.BaseEstimator."
        )
    for key, value in sorted(parameters.items(), key=lambda pair: pair[0].count("__")):
        # Copied, because a value that is an estimator may get parameters of its own.
        own = unfitted_copy(value) if hasattr(value, "get_params") else value
        estimator.set_params(**{_full_name(key, estimator, model): own})
    return estimator


def _full_name(key: str, estimator: Any, model: Any) -> str:
    """Find a parameter by its name, or by the end of its name if it lies in a step or a wrapper."""
    known = estimator.get_params(deep=True)
    # CatBoost lists only the parameters that were set, but its constructor names them all.
    if key in known or key in inspect.signature(type(estimator)).parameters:
        return key
    nested = [name for name in known if name.endswith(f"__{key}")]
    owner = key.rpartition("__")[0]
    if not nested:
        # LightGBM takes most of its parameters as **kwargs, and lists only those that were set.
        parts = {"": estimator, **known}
        nested = [
            f"{name}__{key.rpartition('__')[2]}".removeprefix("__")
            for name, part in parts.items()
            if (not owner or f"__{name}".endswith(f"__{owner}")) and _takes_any_parameter(part)
        ]
    if len(nested) == 1:
        return str(nested[0])
    hint = suggestion(key, known) or f" It has {listing(known, 12) or 'none'}."
    hint = f" It could mean {listing(nested)}, so give the whole name." if nested else hint
    option = f' For a Weka option, write "-{key}".' if "classname" in known else ""
    raise ModelError(f"{model!r} has no parameter {key!r}.{hint}{option}")


def _takes_any_parameter(part: object) -> bool:
    is_estimator = hasattr(part, "set_params") and not isinstance(part, type)
    # A scheme's properties are all listed.
    return (
        is_estimator
        and not isinstance(part, Estimator)
        and inspect.getfullargspec(type(part).__init__).varkw is not None
    )
