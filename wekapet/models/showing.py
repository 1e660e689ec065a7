"""A fitted model, for people to read."""

from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from wekapet.errors import DataError, ModelError
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel
from wekapet.models.base import Classifier, Estimator
from wekapet.models.preprocessing import AfterRecipe, Preprocessed
from wekapet.models.training import Fitted, is_j48
from wekapet.trees.drawing import tree_dot, tree_svg
from wekapet.trees.explanation import Explanation, explain_row
from wekapet.trees.leaves import Frequency, Laplace
from wekapet.trees.smoother import SmoothedTree
from wekapet.trees.text import rules_text, tree_text
from wekapet.trees.tree_json import tree_json

_FORMS = {
    "text": tree_text,
    "rules": rules_text,
    "json": tree_json,
    "dot": tree_dot,
    "svg": tree_svg,
}


def single_tree(estimator: Estimator, fitted: Fitted) -> SmoothedTree | None:
    """The tree behind a fitted model, if the model is one tree."""
    if isinstance(fitted, SmoothedTree):
        return fitted
    if isinstance(fitted, JavaModel) and is_j48(schemes.describe(estimator.command_line())):
        has_laplace = "-A" in estimator.command_line().split()
        return SmoothedTree.of(fitted.tree(), Laplace() if has_laplace else Frequency())
    return None


def show(model: Any, format: str = "text", *, max_depth: int | None = None) -> str:
    """A fitted tree as "text", "rules", "json", "dot" or "svg". Other models give Weka's text."""
    if format not in _FORMS:
        raise ModelError(f"format must be one of {', '.join(_FORMS)}; got {format!r}.")
    if max_depth is not None and max_depth < 0:
        raise ModelError(f"max_depth must be 0 or more; got {max_depth}.")
    estimator = _unwrapped(model)
    tree = single_tree(estimator, estimator.model_) if isinstance(estimator, Classifier) else None
    if tree is not None:
        return _FORMS[format](tree, estimator.schema_, max_depth)
    if format != "text" or max_depth is not None:
        raise ModelError(
            "This model is not a single C4.5 or CART tree, so it shows as plain text only."
        )
    text: str = estimator.model_text()
    return text


def explain(model: Any, row: Any) -> Explanation:
    """How a fitted tree answers one row, given as a one-row DataFrame, a Series or a dict."""
    estimator = _unwrapped(model)
    tree = single_tree(estimator, estimator.model_) if isinstance(estimator, Classifier) else None
    if tree is None:
        raise ModelError("Only a single C4.5 or CART tree can explain a row.")
    if isinstance(row, pd.Series | dict):
        row = pd.DataFrame([dict(row)])
    if isinstance(model, Pipeline):
        row, model = model[:-1].transform(row) if len(model) > 1 else row, model[-1]
    table = model._rows(row).table
    if len(table) != 1:
        raise DataError(f"explain takes one row; got {len(table)}. Pass X.iloc[[i]].")
    if isinstance(model.model_, AfterRecipe):
        table = model.model_.recipe.apply(table)
    return explain_row(tree, estimator.schema_, table.values[0])


def _unwrapped(model: Any) -> Any:
    estimator = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(estimator, Estimator):
        raise ModelError(f"Expected a fitted wekapet estimator; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    return estimator._inner() if isinstance(estimator, Preprocessed) else estimator
