"""One model for each combination of some parameters' or Weka options' values."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from wekapet.errors import ModelError, listing, suggestion
from wekapet.jvm.schemes import Scheme
from wekapet.models.adapters.foreign import unfitted_copy
from wekapet.models.adapters.users_code import is_reference
from wekapet.models.named import NAMED
from wekapet.models.specs import make_model, name_and_model

_MOST_VARIANTS = 1000


def variants(
    name: str, model: str, fixed: Mapping[str, Any], sweep: Mapping[str, Any]
) -> Iterator[tuple[str, Any]]:
    """A key is a Weka option such as "-C", a {placeholder} in the command line, or a parameter."""
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise ModelError(f"the sweep of {key!r} must be a list of values; got {values!r}.")
        if key in fixed:
            raise ModelError(f"{key!r} is both swept and among the parameters. Drop one.")
    if (count := math.prod(map(len, sweep.values()))) > _MOST_VARIANTS:
        raise ModelError(f"the sweep makes {count:,} models, and the most is {_MOST_VARIANTS:,}.")
    for values in itertools.product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        # The last part of a nested parameter's name is enough, unless two share it.
        short = [key.lstrip("-").rpartition("__")[2] for key in chosen]
        keys = short if len(set(short)) == len(short) else list(chosen)
        words = (f"{key}={_word(value)}" for key, value in zip(keys, values, strict=True))
        yield " ".join([name, *words]), _configured(model, {**fixed, **chosen})


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _configured(model: str, settings: Mapping[str, Any]) -> Any:
    parameters = {}
    # Each option goes before those that are there, so the last goes in first.
    for key, value in reversed(list(settings.items())):
        if f"{{{key}}}" in model:
            model = model.replace(f"{{{key}}}", _word(value))
        elif key.startswith("-"):
            model = _with_option(model, key, value)
        else:
            parameters[key] = value
    return _with_parameters(model, parameters) if parameters else model


def _with_option(command: str, option: str, value: Any) -> str:
    scheme = Scheme.parse(command)
    if name_and_model(scheme.class_name)[1] in NAMED.keys() - {"NBTree"} or is_reference(command):
        raise ModelError(
            f"{option!r} is a Weka option, and {scheme.class_name!r} is no Weka command line. Set "
            "one of its parameters, or name a Weka class such as J48."
        )
    if scheme.has(option):
        raise ModelError(f"{option} is in {command!r} already. Take it out there.")
    if isinstance(value, bool):
        return (scheme.with_option(option) if value else scheme).command
    return scheme.with_option(option, value).command


def _with_parameters(model: str, parameters: dict[str, Any]) -> Any:
    estimator = unfitted_copy(make_model(model))
    if not hasattr(estimator, "get_params"):
        raise ModelError(
            f"{model!r} has no get_params, so its parameters cannot be set. Derive its class from "
            "sklearn.base.BaseEstimator."
        )
    known = estimator.get_params(deep=True)
    for key in parameters.keys() - known.keys():
        hint = suggestion(key, known) or f" It has {listing(known, 12) or 'none'}."
        option = f' For a Weka option, write "-{key}".' if "classname" in known else ""
        raise ModelError(f"{model!r} has no parameter {key!r}.{hint}{option}")
    return estimator.set_params(**parameters)
