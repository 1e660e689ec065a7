"""Describes a model as a paper's table of methods does: what was set, and what was searched."""

import inspect
from collections.abc import Mapping
from typing import Any

from wekapet.data.asking import is_pipeline
from wekapet.models.adapters.abilities import has_parameters, is_distribution, parts_of
from wekapet.models.adapters.foreign import ForeignLearner
from wekapet.models.baselines import ON_NUMBERS, is_on_numbers
from wekapet.models.core.base import Estimator
from wekapet.models.in_studies.definition import definition_of
from wekapet.models.in_studies.fingerprint import repr_without_address
from wekapet.models.in_weka.native import AnyScheme
from wekapet.models.tuned import TunedLearner


def title_of(model: object) -> str:
    """Name a model for a heading: as the user wrote it, with any properties that were set."""
    if isinstance(model, AnyScheme):
        return model._command()
    if any(map(is_on_numbers, parts_of(model))):
        return ". ".join(method_of(model).values())
    return repr_without_address(model)


def method_of(model: object) -> dict[str, str]:
    """Give the "method" in words, and the "search" of a model that tunes itself."""
    while isinstance(model, ForeignLearner):
        model = model.estimator
    if isinstance(model, TunedLearner):
        return _search(model.model, model.grid, model.budget, model._metric().name, model.cv)
    own = model.get_params(deep=False) if hasattr(model, "get_params") else {}
    if grid := own.get("param_grid") or own.get("param_distributions"):
        scoring = own.get("scoring") or "its own score"
        return _search(own["estimator"], grid, own.get("n_iter"), scoring, own.get("cv") or 5)
    return {"method": _in_words(model)}


def _search(model: object, grid: Any, draws: object, metric: object, cv: object) -> dict[str, str]:
    ranges = "; or ".join(
        ", ".join(f"{key} in {_in_words(values)}" for key, values in own.items())
        for own in ([grid] if isinstance(grid, Mapping) else grid)
    )
    folds = f"{cv} inner folds" if isinstance(cv, int) else _in_words(cv)
    tried = "A grid" if draws is None else f"{draws} random draws"
    method, score = (one if isinstance(one, str) else _in_words(one) for one in (model, metric))
    return {"method": method, "search": f"{tried} of {ranges}; chosen by {score} on {folds}"}


def _in_words(value: Any) -> str:
    """Spell a model or a parameter's value, leaving out the parameters that have their defaults."""
    if isinstance(value, ForeignLearner):
        return _in_words(value.estimator)
    if isinstance(value, Estimator) and value._runs_in_weka():
        return value.command_line()
    if is_on_numbers(value):
        return f"{_in_words(value[-1])}, {ON_NUMBERS}"
    if is_pipeline(value):
        return ", then ".join(_in_words(step) for _, step in value.steps)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_in_words, value))}]"
    # SciPy's uniform(1, 8) reaches 9, and its randint(1, 8) only 7.
    if is_distribution(value) and value.dist.name in ("uniform", "randint"):
        kind = "uniform" if value.dist.name == "uniform" else "whole numbers"
        least, greatest = value.support()
        return f"{least:.12g} to {greatest:.12g} ({kind})"
    if not has_parameters(value):
        return definition_of(value)
    usual = {name: one.default for name, one in inspect.signature(type(value)).parameters.items()}
    changed = (
        f"{name}={_in_words(given)}"
        for name, given in value.get_params(deep=False).items()
        if definition_of(given) != definition_of(usual.get(name))
    )
    return f"{type(value).__name__}({', '.join(changed)})"
