"""Reads an estimator, or a pipeline of wekapet's steps, as one shape of the user's own columns."""

from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from wekapet.data import frames
from wekapet.data.asking import final_step, is_pipeline, is_sampler
from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.jvm.fitted import JavaFilter
from wekapet.jvm.selections import ColumnChoice
from wekapet.models.core.base import Estimator, Learner
from wekapet.shapes.fitted import Core, Fitted, NoShapeError
from wekapet.shapes.recoded import Derived, Recoding


class WholeShape(NamedTuple):
    shape: Fitted
    schema: Schema


def steps_of(model: Any) -> list[Any]:
    """Lists the steps that act on a new row, in order. The last is the one that answers."""
    if not is_pipeline(model):
        return [model]
    acting = (step for _, step in model.steps if step not in (None, "passthrough"))
    return [inner for step in acting if not is_sampler(step) for inner in steps_of(step)]


def whole_shape(model: Any) -> WholeShape:
    """Raises NoShapeError unless every step can be read."""
    *earlier, last = steps_of(model)
    if not isinstance(last, Learner):
        return WholeShape(Core().shape(), last.schema_)
    shape, columns = last.model_.shape(), last.schema_.columns
    for step in reversed(earlier):
        recodings = _recodings(step)
        for recoding in reversed([*recodings, _matching(recodings[-1].columns, columns)]):
            shape = recoding.before(shape)
        columns = step.schema_.columns
    return WholeShape(shape, Schema(columns, last.schema_.target) if earlier else last.schema_)


def reaching_last_step(pipeline: Any, table: Dataset) -> Dataset:
    """Gives what the earlier steps themselves make of the rows."""
    last, X = final_step(pipeline, frames.to_frame(table))
    return cast(Estimator, last)._rows(X).table


def _matching(given: tuple[Column, ...], taken: tuple[Column, ...]) -> Recoding:
    """A step takes the columns that it is given in their order, and their labels by name."""
    if [one.is_nominal for one in given] != [one.is_nominal for one in taken]:
        raise NoShapeError("a step takes its columns as other types than it is given")
    derived = []
    for at, (before, after) in enumerate(zip(given, taken, strict=True)):
        positions = {label: code for code, label in enumerate(after.values)}
        table = [positions.get(label, np.nan) for label in before.values]
        derived.append(Derived(at, table=np.array(table, dtype=np.float64)))
    named = (replace(after, name=before.name) for before, after in zip(given, taken, strict=True))
    return Recoding(tuple(named), tuple(derived))


def _recodings(step: object) -> list[Recoding]:
    if isinstance(step, Estimator) and isinstance(step.model_, ColumnChoice):
        chosen = np.flatnonzero(step.model_.is_chosen).tolist()
        return [
            Recoding(tuple(step.schema_.columns[at] for at in chosen), (*map(Derived, chosen),))
        ]
    if not (isinstance(step, Estimator) and isinstance(step.model_, JavaFilter)):
        raise NoShapeError(f"its step {type(step).__name__} is no WekaFilter or WekaSelector")
    recodings = step.model_.recodings(step.schema_)
    for made, derived in (pair for one in recodings for pair in zip(*one, strict=True)):
        if made.kind == "date" and len(derived.scalings):
            raise NoShapeError(f"it scales the date {made.name!r}, which the next step rounds")
    return recodings
