"""What a fitted model says of itself: its size, and the parameters that a search chose."""

import math
from typing import Any

import numpy as np

from wekapet.errors import SEARCH_FAILED
from wekapet.jvm import experiments
from wekapet.jvm.fitted import JavaModel
from wekapet.models.adapters.foreign import ForeignModel
from wekapet.models.core.base import Learner
from wekapet.models.in_weka.native import AnyScheme
from wekapet.models.wrappers.preprocessing import Preprocessed
from wekapet.models.wrappers.search import AfterTuning
from wekapet.shapes.fitted import Fitted, StepAfter

MeasuresAndChoices = tuple[dict[str, float], dict[str, Any]]

SIZES = {"measureTreeSize": "tree_size", "measureNumLeaves": "leaves", "measureNumRules": "rules"}


def measure_names(model: Learner) -> list[str]:
    """Name the measures, other than sizes, that Weka will report once the model is fitted."""
    if not isinstance(model, AnyScheme):
        return []
    return [
        name
        for name in experiments.measure_names(model.command_line(), model._jar())
        if name not in SIZES
    ]


def describe_fit(model: Learner, fitted: Fitted) -> MeasuresAndChoices:
    """Return a fitted model's measures, and the parameters that a search in it chose."""
    tuned: dict[str, Any] = {}
    for step in fitted.steps:
        if isinstance(step, StepAfter):
            return {}, tuned
        if isinstance(step, AfterTuning):
            model, tuned = step.learner, _choices(step.settings, step.score) | tuned
        elif isinstance(model, Preprocessed):
            model = model.estimator
    if isinstance(core := fitted.core, JavaModel):
        measured = experiments.measures_and_choices(core, wanted_measures(model))
        measures, chosen = from_wekas_measures(measured)
    elif isinstance(core, ForeignModel):
        measures, chosen = _describe_estimator(core.estimator)
    else:
        measures, chosen = core.sizes(), {}
    return measures, chosen | tuned


def wanted_measures(model: Learner) -> tuple[str, ...]:
    """Name the measures to ask Weka for, or none to mean all. Some cost more than the fit."""
    return () if isinstance(model, AnyScheme) else tuple(SIZES)


def from_wekas_measures(measured: experiments.Measured) -> MeasuresAndChoices:
    measures, chosen = measured
    defined = {SIZES.get(name, name): x for name, x in measures.items() if not math.isnan(x)}
    return defined, {option: _number_or_text(value) for option, value in chosen.items()}


def _describe_estimator(estimator: Any) -> MeasuresAndChoices:
    if isinstance(estimator, Learner):
        return describe_fit(estimator, estimator.model_)
    if isinstance(getattr(estimator, "best_params_", None), dict):
        measures, inner = _describe_estimator(getattr(estimator, "best_estimator_", None))
        score = getattr(estimator, "best_score_", 0)
        return measures, inner | _choices(estimator.best_params_, score)
    if hasattr(estimator, "named_steps"):
        return _describe_estimator(estimator[-1])
    if hasattr(tree := getattr(estimator, "tree_", None), "n_leaves") and tree is not None:
        return {"tree_size": int(tree.node_count), "leaves": int(tree.n_leaves)}, {}
    return {}, {}


def _choices(parameters: dict[str, Any], best_score: float) -> dict[str, Any]:
    """Without a finite score, a search falls back on its first candidate, which is no choice."""
    has_chosen = np.isfinite(best_score)
    return {name: _for_json(x) if has_chosen else SEARCH_FAILED for name, x in parameters.items()}


def _for_json(value: Any) -> Any:
    """Convert a value for JSON. None becomes text, as an empty cell means that none was chosen."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, bool | int | float | str) else " ".join(repr(value).split())


def _number_or_text(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        return text
