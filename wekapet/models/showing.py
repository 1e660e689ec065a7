"""Shows a fitted model as text, rules, JSON or a picture."""

import numbers
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from wekapet.data.dataset import Schema
from wekapet.errors import ModelError, listing
from wekapet.models.core.base import Estimator, Learner
from wekapet.models.wrappers.calibrated import ThenCalibrated
from wekapet.models.wrappers.preprocessing import AfterRecipe
from wekapet.option_names import option
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.linear_views import coefficients_text
from wekapet.shapes.rule_list import RuleList
from wekapet.shapes.rule_views import exact_rules, rule_outline
from wekapet.trees.drawing.networks import Network
from wekapet.trees.drawing.page import Extent, Outline, outlines_text
from wekapet.trees.drawing.pictures import outlines_dot, outlines_svg
from wekapet.trees.drawing.weka_graphs import DrawnTree
from wekapet.trees.fitted_model import Fitted, NoShapeError, SmoothedTree
from wekapet.trees.views.outlines import rules_text, tree_outline
from wekapet.trees.views.tree_json import tree_json

_FORMATS = ("text", "rules", "json", "dot", "svg", "weka")
_OF_OUTLINES = {"text": outlines_text, "dot": outlines_dot, "svg": outlines_svg}
_PLAIN_ONLY = "This model is no tree and has no graph, so it shows as plain text only."


class _Text(str):
    """A string that a notebook shows as lines of text, without quotes."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self)


class _Picture(str):
    """A string of SVG that a notebook draws."""

    def _repr_svg_(self) -> str:
        return str(self)


def show(
    model: Any,
    format: str = "text",
    *,
    max_depth: int | None = None,
    full: bool = False,
    member: int | None = None,
) -> str:
    """Return a fitted model as text, rules, JSON or a picture.

    A tree has every format, a rule list has all but JSON, and a bagged model gives each member. A
    Weka scheme that draws itself, such as M5P, NBTree or TAN, has text, DOT and SVG. A linear
    model's text is its coefficients, and any other model's is Weka's own.

    Parameters
    ----------
    model : estimator
        A fitted wekapet estimator, or a Pipeline that ends in one.
    format : {"text", "rules", "json", "dot", "svg", "weka"}, default "text"
        The form. In text, DOT and SVG, a large tree's lighter branches are folded to fit a page.
        "weka" is the text that Weka prints.
    max_depth : int, optional
        Show this many levels of a tree, and fold nothing else.
    full : bool, default False
        Fold nothing.
    member : int, optional
        Show only this member of a bagged model, counting from 0.

    Returns
    -------
    str
        The text, or the content of a file in that format. A notebook displays text and SVG.
    """
    if format not in _FORMATS:
        raise ModelError(f"format must be one of {', '.join(_FORMATS)}; got {format!r}.")
    if max_depth is not None and max_depth < 0:
        raise ModelError(f"max_depth must be 0 or more; got {max_depth}.")
    estimator, extent = fitted_estimator(model), Extent(max_depth, full)
    fitted = estimator.model_ if isinstance(estimator, Learner) else Fitted()
    if format == "weka" and member is None:
        return _Text(estimator.model_text())
    if format != "weka":
        fitted = _shape_or_itself(fitted)
    members = fitted.bagged()
    if member is not None:
        if not isinstance(member, numbers.Integral) or not 0 <= member < len(members):
            has = f"the members 0 to {len(members) - 1}" if members else "no members"
            raise ModelError(f"This model has {has}, so there is no member {member!r}.")
        fitted, members = members[member], members[member].bagged()
    if format == "weka":
        shown = fitted.text()
    elif members:
        shown = _members_shown(members, estimator.schema_, format, extent)
    else:
        shown = _shown(fitted, estimator.schema_, format, extent)
    return _Picture(shown) if format == "svg" else _Text(shown or estimator.model_text())


def _shape_or_itself(model: Fitted) -> Fitted:
    """A calibrated model shows as its estimator's text, which says that its answers differ."""
    try:
        shape = model.shape()
    except NoShapeError:
        return model
    first = _behind_recipes((shape.bagged() or (shape,))[0])
    return model if isinstance(first, ThenCalibrated) else shape


def _behind_recipes(model: Fitted) -> Fitted:
    return _behind_recipes(model.model) if isinstance(model, AfterRecipe) else model


def _shown(model: Fitted, schema: Schema, format: str, extent: Extent) -> str:
    """Shows a model without members. The text is empty if only its estimator can describe it."""
    inner, inner_schema = _behind_recipes(model), model.inner_schema(schema)
    if isinstance(inner, SmoothedTree) and format not in _OF_OUTLINES:
        write = rules_text if format == "rules" else tree_json
        return write(inner, inner_schema, extent.max_depth)
    if isinstance(inner, RuleList) and format == "rules":
        return exact_rules(inner, inner_schema)
    if isinstance(inner, LinearModel) and format == "text":
        return coefficients_text(inner, inner_schema)
    graph = model.graph()
    has_outline = isinstance(inner, SmoothedTree | RuleList)
    if format == "text" and extent.max_depth is None and not has_outline:
        if isinstance(graph, Network):
            return f"{model.text().rstrip()}\n\n{graph.tables_text()}"
        return model.text()
    if format not in _OF_OUTLINES:
        if graph is None and not has_outline:
            raise ModelError(_PLAIN_ONLY)
        raise ModelError(f"This model cannot be shown as {format}. Choose text, dot or svg.")
    if isinstance(graph, Network) and format == "dot":
        return graph.dot()
    return _OF_OUTLINES[format](_outlines((model,), schema, format, extent))


def _members_shown(members: tuple[Fitted, ...], schema: Schema, format: str, extent: Extent) -> str:
    titles = [
        f"Member {at} (the model is the mean of {len(members)})" for at in range(len(members))
    ]
    # Weka's text of a hundred whole trees is no page.
    are_drawn = format == "text" and not extent.full and isinstance(members[0].graph(), DrawnTree)
    if format in ("dot", "svg") or are_drawn:
        outlines = _outlines(members, schema, format, extent)
        titled = [replace(one, title=title) for one, title in zip(outlines, titles, strict=True)]
        return _OF_OUTLINES[format](titled)
    texts = [_shown(member, schema, format, extent) for member in members]
    if format == "json":
        return "[\n" + ",\n".join(texts) + "\n]"
    sections = (f"{title}\n\n{text}" for title, text in zip(titles, texts, strict=True) if text)
    return "\n\n".join(sections)


def _outlines(
    models: tuple[Fitted, ...], schema: Schema, format: str, extent: Extent
) -> list[Outline]:
    """Pictures leave out the classes of which none of the models had any training rows."""
    is_shown = np.full(len(schema.classes), format == "text")
    for inner in map(_behind_recipes, models):
        if isinstance(inner, SmoothedTree):
            is_shown |= inner.tree.counts[0] > 0
        elif isinstance(inner, RuleList):
            is_shown |= (inner.counts != 0).any(axis=0)  # OneR's are NaN, so it shows all.
    classes = np.flatnonzero(is_shown).tolist()
    outlines = [_outline(model, schema, extent, classes) for model in models]
    if absent := [name for name, shown in zip(schema.classes, is_shown, strict=True) if not shown]:
        note = f"Classes without training rows are left out: {listing(absent)}."
        return [replace(one, notes=(*one.notes, note)) if one.classes else one for one in outlines]
    return outlines


def _outline(model: Fitted, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
    inner, schema = _behind_recipes(model), model.inner_schema(schema)
    if isinstance(inner, SmoothedTree):
        return tree_outline(inner, schema, extent, classes)
    if isinstance(graph := model.graph(), DrawnTree):
        return graph.outline(extent)
    if graph is None and not isinstance(inner, RuleList):
        raise ModelError(_PLAIN_ONLY)
    if extent.max_depth is not None:
        kind, depth = "rule list" if graph is None else "network", option("max_depth", flag="depth")
        raise ModelError(f"A {kind} has no depth to limit. Leave out {depth}.")
    if isinstance(inner, RuleList):
        return rule_outline(inner, schema, extent.full, classes)
    assert graph is not None
    return graph.outline()


def fitted_estimator(model: Any) -> Estimator:
    estimator = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(estimator, Estimator):
        raise ModelError(f"Expected a fitted wekapet estimator; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    return estimator


def required_shape(estimator: Estimator, purpose: str, remedy: str) -> Fitted:
    """Gives the model as arrays, or says that it cannot serve this purpose, and why."""
    try:
        return (estimator.model_ if isinstance(estimator, Learner) else Fitted()).shape()
    except NoShapeError as reason:
        raise ModelError(f"This model cannot {purpose}: {reason}. {remedy}") from None
