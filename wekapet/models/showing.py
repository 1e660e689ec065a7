"""The public functions that show a fitted model, and say why it answers as it does."""

import contextlib
import json
import numbers
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from wekapet.data.asking import final_step
from wekapet.data.dataset import Schema
from wekapet.errors import DataError, ModelError, listing
from wekapet.jvm.fitted import JavaModel
from wekapet.metrics.rare_classes import MINORITY, positive_among
from wekapet.models.adapters.abilities import last_step
from wekapet.models.adapters.pipelines import steps_of, whole_shape
from wekapet.models.core.base import Estimator, Learner, training_summary
from wekapet.option_names import option
from wekapet.shapes.coefficients import Coefficients
from wekapet.shapes.decision import decision_of
from wekapet.shapes.explanation import Explanation
from wekapet.shapes.fitted import Core, Ensemble, Fitted, NoShapeError, Shape, Step
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.precision import Precision
from wekapet.shapes.recoded import Recoded, Recoding
from wekapet.shapes.scored_rules import ScoredRules
from wekapet.trees.drawing.page import Extent, Outline, outlines_text
from wekapet.trees.drawing.pictures import outlines_dot, outlines_svg
from wekapet.trees.drawing.weka_graphs import DrawnTree

_FORMATS = ("text", "rules", "json", "dot", "svg", "weka")
_OF_OUTLINES = {"text": outlines_text, "dot": outlines_dot, "svg": outlines_svg}
_LINEAR_SCHEMES = "Logistic, SimpleLogistic, linear SMO, LinearRegression and NaiveBayes -D"
_UNREAD = "Here the columns and units are those that the pipeline makes, and not yours, as {}."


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
    positive: Any = None,
) -> str:
    """Return a fitted model as text, rules, JSON or a picture.

    A tree or scorecard has every format, a rule list all but JSON, and a bag gives each member. A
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
    positive : label or "minority", optional
        The class that a linear model's log odds, or a scorecard's one column of points, are for.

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
    if format == "weka" and member is None:
        return _Text(estimator.model_text())
    fitted = estimator.model_ if isinstance(estimator, Learner) else Core()
    view = _View(fitted, estimator.schema_, _precision(estimator), None, "")
    if format != "weka":
        try:
            view = _view(model, positive)
        except NoShapeError as reason:
            view = view._replace(unread=str(reason) * (len(steps_of(model)) > 1))
    members = _members(view.shape)
    if member is not None:
        if not isinstance(member, numbers.Integral) or not 0 <= member < len(members):
            has = f"the members 0 to {len(members) - 1}" if members else "no members"
            raise ModelError(f"This model has {has}, so there is no member {member!r}.")
        view, members = view._replace(shape=members[member]), _members(members[member])
    if format == "weka":
        text = view.shape.core.text()
        shown = text and _headed(text, format, view)
    elif members:
        shown = _members_shown([view._replace(shape=one) for one in members], format, extent)
    else:
        shown = _shown(view, format, extent)
    return _Picture(shown) if format == "svg" else _Text(shown or estimator.model_text())


class _View(NamedTuple):
    """A model as it is shown. ``unread`` says why a pipeline's earlier steps are not part of it."""

    shape: Fitted
    schema: Schema
    precision: Precision
    positive: int | None
    unread: str

    @property
    def caveats(self) -> list[str]:
        decision = decision_of(self.shape)
        own = [decision.text(self.schema.classes)] if decision else []
        own += [step.caveat(self.schema) for step in self.shape.steps_after]
        return [_UNREAD.format(self.unread), *own] if self.unread else own

    def coefficients(self) -> Coefficients | None:
        core, schema = self.shape.core, self.shape.core_schema(self.schema)
        if isinstance(core, Shape) and isinstance(Recoded.of(core, schema).model, LinearModel):
            return Coefficients(Recoded.of(core, schema), schema, self.precision)
        return None


def _view(model: Any, wanted: object) -> _View:
    estimator, unread = fitted_estimator(model), ""
    try:
        shape, schema = whole_shape(model)
    except NoShapeError as reason:
        (shape, schema), unread = whole_shape(estimator), str(reason)
    positive = positive_class(estimator, wanted)
    return _View(for_class(shape, positive), schema, _precision(estimator), positive, unread)


def positive_class(estimator: Estimator, wanted: object) -> int | None:
    """Finds the wanted class, or else the one that ``evaluate`` takes: the second of two."""
    classes, sizes = estimator.schema_.classes, training_summary(estimator)
    if not classes and wanted is not None:
        raise ModelError(f"This model predicts a number. Leave out {option('positive')}.")
    if sizes is None and wanted == MINORITY and MINORITY not in classes:
        raise ModelError("This model's file does not say which class is the rarest. Name one.")
    if wanted is None and isinstance(estimator, Learner) and (own := decision_of(estimator.model_)):
        return own.positive
    return positive_among(classes, np.ones(len(classes)) if sizes is None else sizes, wanted)


def for_class(shape: Fitted, positive: int | None) -> Fitted:
    """Tells each linear model in the shape which class its views are for."""
    if isinstance(shape, Step):
        return shape.around(for_class(shape.model, positive))
    if isinstance(shape, Recoded):
        return Recoding(shape.columns, shape.derived).before(for_class(shape.model, positive))
    if isinstance(shape, Ensemble):
        return Ensemble(tuple(for_class(member, positive) for member in shape.members))
    return (
        replace(shape, positive=positive) if isinstance(shape, LinearModel | ScoredRules) else shape
    )


def _precision(estimator: Estimator) -> Precision:
    return getattr(estimator, "_precision", None) or Precision(
        "only a Logistic or a LinearRegression has them, and only if wekapet 0.4 or later fitted it"
    )


def _members(model: Fitted) -> tuple[Fitted, ...]:
    """Each keeps the steps around the bag, for their caveats."""
    return (
        tuple(map(model.around, _members(model.model)))
        if isinstance(model, Step)
        else model.bagged()
    )


def _headed(text: str, format: str, view: _View) -> str:
    if format == "json" and view.caveats:
        return f'{{"caveat": {json.dumps(" ".join(view.caveats))}, {text[1:]}'
    if format == "dot":  # A network draws itself, and gives no probabilities.
        return text
    return "\n\n".join([*view.caveats, text])


def _shown(view: _View, format: str, extent: Extent) -> str:
    """Shows a model without members. The text is empty if only its estimator can describe it."""
    if format == "text" and (table := view.coefficients()):
        return _headed(table.text(), format, view)
    written = view.shape.core.written(view.shape.core_schema(view.schema), format, extent)
    if written is not None:
        return written and _headed(written, format, view)
    if format not in _OF_OUTLINES:
        _outlines([view], format, Extent())  # A model without one has its own refusal.
        raise ModelError(f"This model cannot be shown as {format}. Choose text, dot or svg.")
    return _OF_OUTLINES[format](_outlines([view], format, extent))


def _members_shown(members: list[_View], format: str, extent: Extent) -> str:
    titles = [
        f"Member {at} (the model is the mean of {len(members)})" for at in range(len(members))
    ]
    # Weka's text of a hundred whole trees is no page.
    first = members[0].shape.core
    are_drawn = isinstance(first, JavaModel) and isinstance(first.graph(), DrawnTree)
    if format in ("dot", "svg") or (are_drawn and format == "text" and not extent.full):
        outlines = _outlines(members, format, extent)
        titled = [replace(one, title=title) for one, title in zip(outlines, titles, strict=True)]
        return _OF_OUTLINES[format](titled)
    texts = [_shown(member, format, extent) for member in members]
    if format == "json":
        return "[\n" + ",\n".join(texts) + "\n]"
    sections = (f"{title}\n\n{text}" for title, text in zip(titles, texts, strict=True) if text)
    return "\n\n".join(sections)


def _outlines(views: list[_View], format: str, extent: Extent) -> list[Outline]:
    """Pictures leave out the classes of which none of the models had any training rows."""
    schema, outlines = views[0].schema, []
    is_shown = np.full(len(schema.classes), format == "text")
    for view in views:
        is_shown |= view.shape.core.trained_classes()
    classes = np.flatnonzero(is_shown).tolist()
    for view in views:
        own = view.shape.core.outline(view.shape.core_schema(schema), extent, classes)
        outlines.append(replace(own, warning=" ".join([*view.caveats, own.warning]).strip()))
    if absent := [name for name, shown in zip(schema.classes, is_shown, strict=True) if not shown]:
        note = f"Classes without training rows are left out: {listing(absent)}."
        return [replace(one, notes=(*one.notes, note)) if one.classes else one for one in outlines]
    return outlines


def explain(model: Any, row: Any, *, positive: Any = None) -> Explanation:
    """How a fitted model answers one row.

    Parameters
    ----------
    model : estimator
        A fitted tree, bag of trees, rule list, scorecard or linear model. It may be calibrated,
        tuned or preprocessed, or end a Pipeline.
    row : DataFrame of one row, Series or dict
        The row.
    positive : label or "minority", optional
        The class to explain. The default is the second of two, as in ``evaluate``, and otherwise
        the most probable.

    Returns
    -------
    Explanation
        It prints as the answer, how much each column moved it, and the row's rule. For programs it
        has ``probabilities``, ``start``, ``effects``, ``scale``, ``rule``, ``nodes``, ``power``
        and ``uncalibrated``.
    """
    remedy = "Trees, forests, PET-Score, JRip, PART, OneR and linear models such as Logistic can."
    with needing_shape("explain a row", remedy):
        view = _view(model, positive)
    if isinstance(row, pd.Series | dict):
        row = pd.DataFrame([dict(row)])
    reader, row = final_step(model, row) if view.unread else (steps_of(model)[0], row)
    table = replace(reader._rows(row).table, schema=view.schema)
    if len(table) != 1:
        raise DataError(f"explain takes one row; got {len(table)}. Pass X.iloc[[i]].")
    found = view.shape.explain(view.schema, table)
    name = None if view.positive is None else view.schema.classes[view.positive]
    notes = [*found.notes, *view.caveats[: bool(view.unread)]]
    if (decision := decision_of(view.shape)) and found.probabilities.any():
        classes, (decided,) = view.schema.classes, decision.of(found.probabilities.to_numpy()[None])
        notes.append(f"The model's decision is {classes[decided]!r}. {decision.text(classes)}")
    return replace(found, positive=name, notes=tuple(notes))


def coefficients(model: Any, positive: Any = None) -> pd.DataFrame:
    """A linear model's coefficients, in your own columns and units.

    For a classifier they add up to the log odds of ``for_class`` against ``against_class``. SMO
    without logistic models gives a score instead, whose sign decides the pair's vote.

    A number's coefficient is for one unit of it, with all scaling undone. A label's or a bin's is
    measured against the commonest in its column, whose own is 0.

    Parameters
    ----------
    model : estimator
        A fitted Logistic, SimpleLogistic, linear SMO, LinearRegression, or naive Bayes on labels
        and bins. It may be filtered, tuned, calibrated or decided, or end a Pipeline.
    positive : label or "minority", optional
        The class that is set against each other. The default is the second of two, as in
        ``evaluate``. More classes are paired as in Weka: by SMO each with every later one, and
        otherwise each with the last.

    Returns
    -------
    DataFrame
        A row for each term: ``for_class`` and ``against_class`` (of a classifier), ``column``,
        ``value`` (a label or bin), ``coefficient`` and, for log odds, ``odds_ratio``. Each sum
        begins with the column "(intercept)". ``std_error``, and the coefficient's 95% interval from
        ``low`` to ``high``, are NaN unless wekapet fitted a Logistic or a LinearRegression.
        ``note`` marks the reference, a term that is left out, one that is "not fixed by the data"
        because of separation or twin columns, and figures that are "before calibration".
        ``attrs["no_standard_errors"]`` gives the reason if there are none.

    Examples
    --------
    >>> import wekapet
    >>> model = wekapet.WekaRegressor("LinearRegression").fit([[0], [1], [2]], [1.5, 3.5, 5.5])
    >>> wekapet.coefficients(model)["coefficient"].round(3).tolist()
    [1.5, 2.0]
    """
    remedy = f"{_LINEAR_SCHEMES} have them."
    with needing_shape("give coefficients", remedy):
        view = _view(model, positive)
    if (found := view.coefficients()) is None:
        raise ModelError(f"This model is not one linear model, so it has no coefficients. {remedy}")
    if view.unread:
        raise ModelError(
            f"This pipeline has no coefficients in your own units, as {view.unread}. Pass "
            "model[-1] for those of the columns that its earlier steps make."
        )
    table = found.table()
    if view.shape.steps_after:
        table["note"] = (table["note"] + ", before calibration").str.removeprefix(", ")
    if view.precision.why_not:
        table.attrs["no_standard_errors"] = view.precision.why_not
    return table


def fitted_estimator(model: Any) -> Estimator:
    estimator = last_step(model)
    if not isinstance(estimator, Estimator):
        raise ModelError(f"Expected a fitted wekapet estimator; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    return estimator


@contextlib.contextmanager
def needing_shape(purpose: str, remedy: str) -> Iterator[None]:
    """Says that a model without a shape cannot serve this purpose, and why."""
    try:
        yield
    except NoShapeError as reason:
        raise ModelError(f"This model cannot {purpose}: {reason}. {remedy}") from None
