"""Parses the models that a caller gives, each once. A name may stand for a tuned one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from wekapet.data.inputs import TargetKind
from wekapet.errors import ModelError
from wekapet.files import StrPath
from wekapet.jvm.versions.jars import chosen_jar
from wekapet.models.in_weka.native import WekaClassifier
from wekapet.models.named import NAMED
from wekapet.models.specs import ModelSpec
from wekapet.models.tuned import Tuned


def make_model(model: str) -> Any:
    """An unfitted classifier from its name.

    Parameters
    ----------
    model : str
        A name from ``wekapet models``, in any letter case; a Weka command line; or your own
        estimator, as "FILE.py:NAME" or "MODULE:NAME".

    Returns
    -------
    classifier
        A new estimator.

    Examples
    --------
    >>> make_model("c4.4")
    J48(collapse=False, laplace=True, unpruned=True)
    """
    if not isinstance(model, str):
        raise ModelError(f"A model's name must be a string; got {model!r}.")
    if isinstance(estimator := parse_model(model).estimator, WekaClassifier):
        estimator._check()
    return estimator


def parse_model(given: Any, weka: StrPath | None = None) -> ModelSpec:
    """``weka`` is the jar for it to run on, unless it has its own or runs on none."""
    if isinstance(given, ModelSpec):
        return given
    spec = ModelSpec.of(given, chosen_jar(weka))
    named = NAMED.get(spec.model) if isinstance(spec.model, str) else None
    if named is None or named.make_grid is None:
        return spec
    grid = named.make_grid()
    return replace(spec, model=named.make()).within(lambda model: Tuned(model, grid))


def parse_models(models: Any, weka: StrPath | None = None) -> dict[str, ModelSpec]:
    """Take one model, a list of them, or a dict by name."""
    if isinstance(models, Mapping):
        return {str(name): parse_model(given, weka) for name, given in models.items()}
    specs: dict[str, ModelSpec] = {}
    for given in [models] if isinstance(models, str) or hasattr(models, "fit") else models:
        spec = parse_model(given, weka)
        other = specs.setdefault(spec.name, spec)
        if other is not spec and not (
            isinstance(given, str) and repr(other.model) == repr(spec.model)
        ):
            raise ModelError(
                f"Two models would both be {spec.name!r}. Name each, as in NAME=MODEL or a dict."
            )
    return specs


def target_for(specs: Iterable[ModelSpec]) -> TargetKind:
    """Say whether these models need classes or numbers. With "either", the data decides."""
    targets = {spec.target for spec in specs}
    return "classes" if "classes" in targets else "numbers" if "numbers" in targets else "either"
