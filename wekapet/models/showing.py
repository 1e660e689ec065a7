"""The public functions that show a fitted model and explain its predictions."""

import numbers
from dataclasses import replace
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from wekapet.data.asking import final_step
from wekapet.data.dataset import Schema
from wekapet.errors import DataError, ModelError
from wekapet.models.core.base import Estimator, Learner
from wekapet.option_names import option
from wekapet.trees.drawing.networks import Network
from wekapet.trees.drawing.page import Extent, Outline, outlines_text
from wekapet.trees.drawing.pictures import outlines_dot, outlines_svg
from wekapet.trees.drawing.weka_graphs import DrawnTree
from wekapet.trees.fitted_model import Fitted
from wekapet.trees.views.explanation import Explanation, explain_row
from wekapet.trees.views.outlines import rules_text, tree_outline
from wekapet.trees.views.tree_json import tree_json

_FORMATS = ("text", "rules", "json", "dot", "svg")
_OF_OUTLINES = {"text": outlines_text, "dot": outlines_dot, "svg": outlines_svg}
_PLAIN_ONLY = "This model is no tree and has no graph, so it shows as plain text only."


def show(
    model: Any,
    format: str = "text",
    *,
    max_depth: int | None = None,
    full: bool = False,
    member: int | None = None,
) -> str:
    """A fitted model, for people to read.

    A C4.5, CART or PET tree has every format, and a bagged model gives each member. A Weka scheme
    that draws itself, such as REPTree, NBTree or TAN, has text, DOT and SVG. Any other has text.

    Parameters
    ----------
    model : estimator
        A fitted wekapet estimator, or a Pipeline that ends in one.
    format : {"text", "rules", "json", "dot", "svg"}, default "text"
        The form. In text, DOT and SVG, a large tree's lighter branches are folded to fit a page.
    max_depth : int, optional
        Show this many levels of a tree, and fold nothing else.
    full : bool, default False
        Fold nothing.
    member : int, optional
        Show only this member of a bagged model, counting from 0.

    Returns
    -------
    str
        The text, or the content of a file in that format.
    """
    if format not in _FORMATS:
        raise ModelError(f"format must be one of {', '.join(_FORMATS)}; got {format!r}.")
    if max_depth is not None and max_depth < 0:
        raise ModelError(f"max_depth must be 0 or more; got {max_depth}.")
    estimator, extent = _fitted_estimator(model), Extent(max_depth, full)
    fitted = estimator.model_ if isinstance(estimator, Learner) else Fitted()
    members = () if fitted.single_tree() else fitted.bagged()
    if member is not None:
        if not isinstance(member, numbers.Integral) or not 0 <= member < len(members):
            has = f"the members 0 to {len(members) - 1}" if members else "no members"
            raise ModelError(f"This model has {has}, so there is no member {member!r}.")
        fitted, members = members[member], members[member].bagged()
    if members:
        shown = _members_shown(members, estimator.schema_, format, extent)
    else:
        shown = _shown(fitted, estimator.schema_, format, extent)
    return shown or estimator.model_text()


def _shown(model: Fitted, schema: Schema, format: str, extent: Extent) -> str:
    """Shows a model without members. The text is empty if only its estimator can describe it."""
    if (tree := model.single_tree()) is not None:
        if format in _OF_OUTLINES:
            return _OF_OUTLINES[format]([_outline(model, schema, extent)])
        write = rules_text if format == "rules" else tree_json
        return write(tree, model.inner_schema(schema), extent.max_depth)
    graph = model.graph()
    if format == "text" and extent.max_depth is None:
        if isinstance(graph, Network):
            return f"{model.text().rstrip()}\n\n{graph.tables_text()}"
        return model.text()
    if graph is not None and format not in _OF_OUTLINES:
        raise ModelError(f"Only a C4.5, CART or PET tree has {format}. Choose text, dot or svg.")
    if isinstance(graph, Network) and format == "dot":
        return graph.dot()
    return _OF_OUTLINES[format]([_outline(model, schema, extent)])


def _members_shown(members: tuple[Fitted, ...], schema: Schema, format: str, extent: Extent) -> str:
    titles = [
        f"Member {at} (the model is the mean of {len(members)})" for at in range(len(members))
    ]
    # Weka's text of a hundred whole trees is no page.
    are_drawn = format == "text" and not extent.full and isinstance(members[0].graph(), DrawnTree)
    if format in ("dot", "svg") or are_drawn:
        outlines = [_outline(member, schema, extent) for member in members]
        titled = [replace(one, title=title) for one, title in zip(outlines, titles, strict=True)]
        return _OF_OUTLINES[format](titled)
    texts = [_shown(member, schema, format, extent) for member in members]
    if format == "json":
        return "[\n" + ",\n".join(texts) + "\n]"
    sections = (f"{title}\n\n{text}" for title, text in zip(titles, texts, strict=True) if text)
    return "\n\n".join(sections)


def _outline(model: Fitted, schema: Schema, extent: Extent) -> Outline:
    if (tree := model.single_tree()) is not None:
        return tree_outline(tree, model.inner_schema(schema), extent)
    if (graph := model.graph()) is None:
        raise ModelError(_PLAIN_ONLY)
    if not isinstance(graph, Network):
        return graph.outline(extent)
    if extent.max_depth is not None:
        depth = option("max_depth", flag="depth")
        raise ModelError(f"A network has no depth to limit. Leave out {depth}.")
    return graph.outline()


def explain(model: Any, row: Any) -> Explanation:
    """How a fitted tree answers one row.

    Parameters
    ----------
    model : estimator
        A fitted tree, or a Pipeline that ends in one.
    row : DataFrame of one row, Series or dict
        The row.

    Returns
    -------
    Explanation
        It prints as the answer, how much each column moved it, and the row's rule. For programs it
        has ``probabilities``, ``start``, ``effects``, ``rule``, ``nodes`` and ``power``.
    """
    estimator = _fitted_estimator(model)
    if not isinstance(estimator, Learner) or (tree := estimator.model_.single_tree()) is None:
        raise ModelError("Only a single C4.5, CART or PET tree can explain a row.")
    if isinstance(row, pd.Series | dict):
        row = pd.DataFrame([dict(row)])
    table = estimator._rows(final_step(model, row)[1]).table
    if len(table) != 1:
        raise DataError(f"explain takes one row; got {len(table)}. Pass X.iloc[[i]].")
    schema = estimator.model_.inner_schema(estimator.schema_)
    return explain_row(tree, schema, estimator.model_.inner_table(table).values[0])


def _fitted_estimator(model: Any) -> Estimator:
    estimator = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(estimator, Estimator):
        raise ModelError(f"Expected a fitted wekapet estimator; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    return estimator
