"""Makes a variant of a model from settings: Weka's options, placeholders or Python parameters."""

import inspect
from collections.abc import Mapping
from typing import Any

from wekapet.errors import ModelError, listing, suggestion
from wekapet.jvm.schemes import Scheme
from wekapet.models.adapters.foreign import unfitted_copy
from wekapet.models.adapters.users_code import is_reference
from wekapet.models.decided import Decided
from wekapet.models.in_weka.native import AnyScheme, WekaClassifier
from wekapet.models.named import NAMED
from wekapet.models.specs import CommandOnJar, make_model, name_and_model


def with_settings(model: Any, settings: Mapping[str, Any]) -> Any:
    """Return the changed name, command line or estimator, and leave the one given as it is.

    A key is a Weka option such as "-C", a {placeholder} in a command line, or a parameter.
    """
    if isinstance(model, Decided):
        own = {key: value for key, value in settings.items() if key in model.get_params()}
        inner = with_settings(
            model.model, {key: settings[key] for key in settings if key not in own}
        )
        return _with_parameters(unfitted_copy(model).set_params(model=inner), own)
    parameters, jar = {}, model.jar if isinstance(model, CommandOnJar) else None
    # Each option goes before those that are there, so the last goes in first.
    for key, value in reversed(list(settings.items())):
        if isinstance(model, str) and f"{{{key}}}" in model:
            model = model.replace(f"{{{key}}}", as_word(value))
        elif key.startswith("-"):
            model = _with_option(model, key, value)
        else:
            parameters[key] = value
    model = model if jar is None else CommandOnJar(model, jar)
    return _with_parameters(model, dict(reversed(parameters.items()))) if parameters else model


def variant_for_tuning(model: Any, settings: Mapping[str, Any]) -> Any:
    """Do as ``with_settings``, but refuse FILE.py:NAME, MODULE:NAME and the path of a jar.

    A Tuned may come from a model file, and what such a file says must never import code.
    """
    if any(key.rpartition("__")[2] == "weka" for key in settings):
        raise ModelError("A grid cannot name a jar. Give weka= to the model that is tuned.")
    if isinstance(model, str):
        placeholders = {key: value for key, value in settings.items() if f"{{{key}}}" in model}
        if is_reference(text := name_and_model(with_settings(model, placeholders))[1]):
            raise ModelError(f"Tuned takes the estimator itself, so import {text} and give that.")
    return with_settings(model, settings)


def as_word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _with_option(model: Any, option: str, value: Any) -> Any:
    if isinstance(model, AnyScheme):
        changed = Scheme.parse(_with_option(model._command_before_properties(), option, value))
        return unfitted_copy(model).set_params(
            classname=changed.class_name, options=changed.options
        )
    scheme = Scheme.parse(model if isinstance(model, str) else type(model).__name__)
    is_named = name_and_model(scheme.class_name)[1] in NAMED.keys() - {"NBTree"}
    if not isinstance(model, str) or is_named or is_reference(model):
        shown = scheme.class_name if isinstance(model, str) else model
        raise ModelError(
            f"{option!r} is a Weka option, and {shown!r} is no Weka command line. Set one of its "
            "parameters, or name a Weka class such as 'J48'."
        )
    if isinstance(value, bool):
        return (scheme.with_option(option) if value else scheme.without_options(option)).command
    return scheme.with_option(option, value).command


def _with_parameters(model: Any, parameters: dict[str, Any]) -> Any:
    estimator = unfitted_copy(make_model(model) if isinstance(model, str) else model)
    if not hasattr(estimator, "get_params"):
        raise ModelError(
            f"{model!r} has no get_params, so its parameters cannot be set. Derive its class from "
            "sklearn.base.BaseEstimator."
        )
    for key, value in sorted(parameters.items(), key=lambda pair: pair[0].count("__")):
        # Copied, because a value that is an estimator may get parameters of its own.
        own = unfitted_copy(value) if hasattr(value, "get_params") else value
        estimator.set_params(**{_full_name(key, estimator, model): own})
    is_command = isinstance(model, str) and type(estimator) is WekaClassifier
    # As a command line it can still predict classes or numbers, whichever the data has.
    is_plain = is_command and not estimator.text_columns and estimator.weka is None
    return estimator.command_line() if is_plain else estimator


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
    return is_estimator and inspect.getfullargspec(type(part).__init__).varkw is not None
