"""What a fitted model says of itself: its size, and the parameters that a search chose."""

import math
from typing import Any

import numpy as np

from wekapet.jvm import experiments
from wekapet.jvm.fitted import JavaModel
from wekapet.models.adapters.foreign import ForeignModel
from wekapet.models.core.base import Learner
from wekapet.models.in_weka.native import AnyScheme
from wekapet.models.in_weka.text_columns import OnText
from wekapet.models.wrappers.preprocessing import AfterRecipe, Preprocessed
from wekapet.trees.fitted_model import Fitted

Described = tuple[dict[str, float], dict[str, Any]]

SIZES = {"measureTreeSize": "tree_size", "measureNumLeaves": "leaves", "measureNumRules": "rules"}


def measure_names(model: Learner) -> list[str]:
    """Those that it may have besides the sizes, known before it is fitted."""
    if not isinstance(model, AnyScheme):
        return []
    return [name for name in experiments.measure_names(model.command_line()) if name not in SIZES]


def describe_fit(model: Any, fitted: Fitted) -> Described:
    """The measures, and the chosen parameters."""
    while isinstance(fitted, AfterRecipe | OnText):
        fitted = fitted.model
    model = model.estimator if isinstance(model, Preprocessed) else model
    if isinstance(fitted, JavaModel):
        return as_described(experiments.measures_and_choices(fitted, wanted_measures(model)))
    if isinstance(fitted, ForeignModel):
        return _describe_estimator(fitted.estimator)
    if (smoothed := fitted.single_tree()) is not None:
        return {"tree_size": len(smoothed.tree), "leaves": len(smoothed.tree.leaves)}, {}
    return {}, {}


def wanted_measures(model: Learner) -> tuple[str, ...]:
    """An empty tuple means all. Some, such as BayesNet's scores, can cost more than the fit."""
    return () if isinstance(model, AnyScheme) else tuple(SIZES)


def as_described(measured: experiments.Measured) -> Described:
    measures, chosen = measured
    defined = {SIZES.get(name, name): x for name, x in measures.items() if not math.isnan(x)}
    return defined, {option: _number_or_text(value) for option, value in chosen.items()}


def _describe_estimator(estimator: Any) -> Described:
    if isinstance(estimator, Learner):
        return describe_fit(estimator, estimator.model_)
    if isinstance(getattr(estimator, "best_params_", None), dict):
        measures, inner = _describe_estimator(getattr(estimator, "best_estimator_", None))
        return measures, inner | {name: _plain(x) for name, x in estimator.best_params_.items()}
    if hasattr(estimator, "named_steps"):
        return _describe_estimator(estimator[-1])
    if hasattr(tree := getattr(estimator, "tree_", None), "n_leaves") and tree is not None:
        return {"tree_size": int(tree.node_count), "leaves": int(tree.n_leaves)}, {}
    return {}, {}


def _plain(value: Any) -> Any:
    """As JSON can hold it. None is text, as an empty cell means that nothing was chosen."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, bool | int | float | str) else " ".join(repr(value).split())


def _number_or_text(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        return text
