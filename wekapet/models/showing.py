"""The public functions that show a fitted model, and say why it answers as it does."""

import numbers
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from wekapet.data.asking import final_step
from wekapet.data.dataset import Schema
from wekapet.errors import DataError, ModelError, listing
from wekapet.jvm.fitted import JavaModel
from wekapet.models.core.base import Estimator, Learner
from wekapet.shapes.explanation import Explanation
from wekapet.shapes.fitted import PLAIN_ONLY, Core, Fitted, NoShapeError
from wekapet.trees.drawing.page import Extent, Outline, outlines_text
from wekapet.trees.drawing.pictures import outlines_dot, outlines_svg
from wekapet.trees.drawing.weka_graphs import DrawnTree

_FORMATS = ("text", "rules", "json", "dot", "svg", "weka")
_OF_OUTLINES = {"text": outlines_text, "dot": outlines_dot, "svg": outlines_svg}
_LINEAR_SCHEMES = "Logistic, SimpleLogistic, SMO with a linear kernel and LinearRegression"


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
    fitted = estimator.model_ if isinstance(estimator, Learner) else Core()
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
        shown = _wekas_text(fitted)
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
    return model if (shape.bagged() or (shape,))[0].steps_after else shape


def _wekas_text(model: Fitted) -> str:
    text = model.core.text()
    return text and "\n\n".join([*(step.caveat for step in model.steps_after), text])


def _shown(model: Fitted, schema: Schema, format: str, extent: Extent) -> str:
    """Shows a model without members. The text is empty if only its estimator can describe it."""
    if not model.steps_after:
        written = model.core.written(model.core_schema(schema), format, extent)
    else:
        written = _wekas_text(model) if format == "text" and extent.max_depth is None else None
    if written is not None:
        return written
    if format not in _OF_OUTLINES:
        _outlines((model,), schema, format, Extent())  # A model without one has its own refusal.
        raise ModelError(f"This model cannot be shown as {format}. Choose text, dot or svg.")
    return _OF_OUTLINES[format](_outlines((model,), schema, format, extent))


def _members_shown(members: tuple[Fitted, ...], schema: Schema, format: str, extent: Extent) -> str:
    titles = [
        f"Member {at} (the model is the mean of {len(members)})" for at in range(len(members))
    ]
    # Weka's text of a hundred whole trees is no page.
    first = None if members[0].steps_after else members[0].core
    are_drawn = isinstance(first, JavaModel) and isinstance(first.graph(), DrawnTree)
    if format in ("dot", "svg") or (are_drawn and format == "text" and not extent.full):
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
    if models[0].steps_after:
        raise ModelError(PLAIN_ONLY)
    is_shown = np.full(len(schema.classes), format == "text")
    for model in models:
        is_shown |= model.core.trained_classes()
    classes = np.flatnonzero(is_shown).tolist()
    outlines = [model.core.outline(model.core_schema(schema), extent, classes) for model in models]
    if absent := [name for name, shown in zip(schema.classes, is_shown, strict=True) if not shown]:
        note = f"Classes without training rows are left out: {listing(absent)}."
        return [replace(one, notes=(*one.notes, note)) if one.classes else one for one in outlines]
    return outlines


def explain(model: Any, row: Any) -> Explanation:
    """How a fitted model answers one row.

    Parameters
    ----------
    model : estimator
        A fitted tree, bag of trees, rule list or linear model. It may be calibrated, tuned or
        preprocessed, or end a Pipeline.
    row : DataFrame of one row, Series or dict
        The row.

    Returns
    -------
    Explanation
        It prints as the answer, how much each column moved it, and the row's rule. For programs it
        has ``probabilities``, ``start``, ``effects``, ``scale``, ``rule``, ``nodes``, ``power``
        and ``uncalibrated``.
    """
    estimator = fitted_estimator(model)
    remedy = "Trees, forests, JRip, PART, OneR and linear models such as Logistic can."
    shape = required_shape(estimator, "explain a row", remedy)
    if isinstance(row, pd.Series | dict):
        row = pd.DataFrame([dict(row)])
    table = estimator._rows(final_step(model, row)[1]).table
    if len(table) != 1:
        raise DataError(f"explain takes one row; got {len(table)}. Pass X.iloc[[i]].")
    return shape.explain(estimator.schema_, table)


def coefficients(model: Any) -> pd.DataFrame:
    """A linear model's coefficients, in your own columns and units.

    For a classifier they add up to the log odds of ``for_class`` against ``against_class``. As in
    Weka, Logistic sets each class against the last, and SMO sets each against every later one.
    SMO without logistic models gives a score instead, whose sign decides the pair's vote.

    A number's coefficient is for one unit of it, with Weka's scaling undone. A nominal value's is
    measured against the first value of its column, whose own is 0.

    Parameters
    ----------
    model : estimator
        A fitted Logistic, SimpleLogistic, linear SMO or LinearRegression. It may be tuned or
        preprocessed, or end a Pipeline.

    Returns
    -------
    DataFrame
        A row for each term: ``for_class`` and ``against_class`` (of a classifier), ``column``,
        ``value`` (of a nominal column), ``coefficient`` and, for log odds, ``odds_ratio``. Each
        sum begins with the column "(intercept)".

    Examples
    --------
    >>> import wekapet
    >>> model = wekapet.WekaRegressor("LinearRegression").fit([[0], [1], [2]], [1.5, 3.5, 5.5])
    >>> wekapet.coefficients(model)["coefficient"].round(3).tolist()
    [1.5, 2.0]
    """
    estimator, remedy = fitted_estimator(model), f"{_LINEAR_SCHEMES} have them."
    shape = required_shape(estimator, "give coefficients", remedy)
    table = shape.core.coefficients(shape.core_schema(estimator.schema_))
    if table is None:
        raise ModelError(f"This model is not one linear model, so it has no coefficients. {remedy}")
    if shape.steps_after:
        raise ModelError(
            "Calibration changes the odds, so no coefficients give this model's answers. Fit the "
            "linear model without Calibrated."
        )
    return table


def fitted_estimator(model: Any) -> Estimator:
    estimator = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(estimator, Estimator):
        raise ModelError(f"Expected a fitted wekapet estimator; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    return estimator


def required_shape(estimator: Estimator, purpose: str, remedy: str) -> Fitted:
    """Gives the model as arrays, or says that it cannot serve this purpose, and why."""
    try:
        return (estimator.model_ if isinstance(estimator, Learner) else Core()).shape()
    except NoShapeError as reason:
        raise ModelError(f"This model cannot {purpose}: {reason}. {remedy}") from None
