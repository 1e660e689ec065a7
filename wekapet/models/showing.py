"""A fitted model, for people to read."""

from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from wekapet.data.asking import final_step
from wekapet.errors import DataError, ModelError
from wekapet.models.base import Estimator, Learner
from wekapet.trees.drawing import tree_dot, tree_svg
from wekapet.trees.explanation import Explanation, explain_row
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


def show(model: Any, format: str = "text", *, max_depth: int | None = None) -> str:
    """A fitted model, for people to read. A model that is not one tree gives Weka's text.

    Parameters
    ----------
    model : estimator
        A fitted wekapet estimator, or a Pipeline that ends in one.
    format : {"text", "rules", "json", "dot", "svg"}, default "text"
        The form of a tree.
    max_depth : int, optional
        Show this many levels only.
    """
    if format not in _FORMS:
        raise ModelError(f"format must be one of {', '.join(_FORMS)}; got {format!r}.")
    if max_depth is not None and max_depth < 0:
        raise ModelError(f"max_depth must be 0 or more; got {max_depth}.")
    estimator = _fitted_estimator(model)
    if (tree := _single_tree(estimator)) is not None:
        return _FORMS[format](tree, estimator.model_.inner_schema(estimator.schema_), max_depth)
    if format != "text" or max_depth is not None:
        raise ModelError(
            "This model is not a single C4.5 or CART tree, so it shows as plain text only."
        )
    text: str = estimator.model_text()
    return text


def explain(model: Any, row: Any) -> Explanation:
    """How a fitted tree answers one row. The result prints as the steps.

    Parameters
    ----------
    model : estimator
        A fitted tree, or a Pipeline that ends in one.
    row : DataFrame of one row, Series or dict
        The row.
    """
    estimator = _fitted_estimator(model)
    if (tree := _single_tree(estimator)) is None:
        raise ModelError("Only a single C4.5 or CART tree can explain a row.")
    if isinstance(row, pd.Series | dict):
        row = pd.DataFrame([dict(row)])
    table = estimator._rows(final_step(model, row)[1]).table
    if len(table) != 1:
        raise DataError(f"explain takes one row; got {len(table)}. Pass X.iloc[[i]].")
    schema = estimator.model_.inner_schema(estimator.schema_)
    return explain_row(tree, schema, estimator.model_.inner_table(table).values[0])


def _single_tree(estimator: Estimator) -> SmoothedTree | None:
    return estimator.model_.single_tree() if isinstance(estimator, Learner) else None


def _fitted_estimator(model: Any) -> Estimator:
    estimator = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(estimator, Estimator):
        raise ModelError(f"Expected a fitted wekapet estimator; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    return estimator
