"""Describes a model for a study's manifest, in words that are the same in every process."""

from typing import Any

import numpy as np

from wekapet.jvm.versions.jars import WekaJar
from wekapet.models.adapters.abilities import has_parameters, is_distribution, parts_of
from wekapet.models.adapters.foreign import is_unchanged
from wekapet.models.core.base import Learner, command_of
from wekapet.models.in_studies.fingerprint import fingerprint, repr_without_address
from wekapet.models.in_weka.native import AnyScheme


def describe_model(model: Learner) -> dict[str, Any]:
    code, libraries = fingerprint(model)
    # Tuned and Decided may hold only the name of another library's model, such as "HGB".
    for spec in (part._spec() for part in parts_of(model) if hasattr(part, "_passes_on_settings")):
        if isinstance(spec.model, str) and not spec.is_command_line:
            libraries = fingerprint(spec.estimator)[1] | libraries
    return {
        "definition": definition_of(model),
        "weka_command": command_of(model) or None,
        "sums_to_one": model._sums_to_one,
        "code": [] if code is None else [code],
        "libraries": libraries,
        **({"weka_jars": jars} if (jars := [jar.record() for jar in jars_of(model)]) else {}),
    }


def jars_of(models: Any) -> list[WekaJar]:
    """List the other versions of Weka on which some models, or those inside them, run."""
    jars = (part._jar() for part in parts_of(models) if isinstance(part, AnyScheme))
    return list(dict.fromkeys(filter(None, jars)))


def definition_of(value: Any) -> str:
    """Write a model, or one of its parameters, as text that spells out every parameter."""
    if is_unchanged(value) and (own := value._definition()) is not None:
        return str(own)
    if has_parameters(value):
        parameters = sorted(value.get_params(deep=False).items())
        # Unless it is set, a parameter that a release added must not change a stored definition.
        later = getattr(value, "_later_parameters", ())
        arguments = ", ".join(
            f"{name}={definition_of(given)}"
            for name, given in parameters
            if given is not None or name not in later
        )
        return f"{type(value).__name__}({arguments})"
    if is_distribution(value):
        keywords = (f"{name}={definition_of(given)}" for name, given in value.kwds.items())
        return f"{value.dist.name}({', '.join([*map(definition_of, value.args), *keywords])})"
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(definition_of, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {definition_of(item)}' for key, item in value.items())}}}"
    return repr_without_address(value)
