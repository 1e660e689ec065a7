"""A fitted model: steps before, a core, steps after. Also the bag, whose members are such models.

A step wraps the model inside it. ``core`` unwraps them all, and ``steps`` lists what came off.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from wekapet.data.dataset import Bools, Dataset, Floats, Ints, Rows, Schema
from wekapet.errors import ModelError
from wekapet.shapes.explanation import Explanation, cell_labels, mean_explanation
from wekapet.storable import Storable
from wekapet.trees.drawing.page import Extent, Outline

PLAIN_ONLY = "This model is no tree and has no graph, so it shows as plain text only."


class NoShapeError(ModelError):
    """What a model has learnt cannot be read as arrays. The message is a clause that says why."""


class Fitted(Storable):
    """A ``Core``, or a ``Step`` around one. A model file holds its dataclass fields."""

    def distribution(self, rows: Rows) -> Floats:
        """Predicts an array of (rows, declared classes), or (rows, 1) for a numeric target."""
        raise NotImplementedError

    @property
    def may_leave_unclassified(self) -> bool:
        """Whether a row of zeros is an answer, as it is from Weka, and not a fault."""
        return False

    @property
    def decides(self) -> bool:
        """Whether it has a rule of its own for the predicted class, such as a threshold."""
        return False

    def decisions(self, rows: Rows, answers: Floats) -> Ints | None:
        """Gives each row's class by that rule, if there is one. ``answers`` are the distribution.

        Every metric of labels, and ``predict``, takes these in place of the likeliest classes.
        """
        return None

    def shape(self) -> "Fitted":
        """Gives the same model with a ``Shape`` as its core, or raises NoShapeError."""
        raise NoShapeError(
            "it is not one of Weka's or wekapet's trees, rule lists or linear models"
        )

    def bagged(self) -> "tuple[Fitted, ...]":
        """Gives the models of whose answers this one's are the mean, if it is a bag."""
        return ()

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        """Says how the one row gets its answer. Call it on ``shape()``."""
        raise NotImplementedError

    @property
    def steps(self) -> "tuple[Step, ...]":
        """The steps around the core, outermost first."""
        return (self, *self.model.steps) if isinstance(self, Step) else ()

    @property
    def steps_after(self) -> "list[StepAfter]":
        return [step for step in self.steps if isinstance(step, StepAfter)]

    @property
    def core(self) -> "Core":
        core = self.steps[-1].model if self.steps else self
        assert isinstance(core, Core)
        return core

    def core_schema(self, schema: Schema) -> Schema:
        """Gives the columns that reach the core."""
        for step in self.steps:
            schema = step.prepared_schema(schema)
        return schema


class Step(Fitted):
    """Wraps a ``model``. A step before it writes ``prepare`` and ``prepared_schema``."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    model: Fitted

    def caveat(self, schema: Schema) -> str:
        """Says how the answers differ from those of ``model``, above each view of that."""
        return ""

    def prepare(self, rows: Rows) -> Rows:
        return rows

    def prepared_schema(self, schema: Schema) -> Schema:
        return schema

    def around(self, model: Fitted) -> Self:
        return replace(self, **{"model": model})  # noqa: PIE804 (the field is the subclass's)

    def distribution(self, rows: Rows) -> Floats:
        return self.model.distribution(self.prepare(rows))

    @property
    def may_leave_unclassified(self) -> bool:
        return self.model.may_leave_unclassified

    @property
    def decides(self) -> bool:
        # The inner model's rule was for the answers that a step after it has changed.
        return self.model.decides and not isinstance(self, StepAfter)

    def decisions(self, rows: Rows, answers: Floats) -> Ints | None:
        return self.model.decisions(self.prepare(rows), answers) if self.decides else None

    def shape(self) -> Fitted:
        return self.around(self.model.shape())

    def bagged(self) -> tuple[Fitted, ...]:
        return () if self.steps_after else tuple(map(self.around, self.model.bagged()))

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        return self.model.explain(self.prepared_schema(schema), self.prepare(Rows(row)).table)


class StepAfter(Step):
    """Changes its model's answers, by ``finish``."""

    def finish(self, answers: Floats) -> Floats:
        raise NotImplementedError

    def distribution(self, rows: Rows) -> Floats:
        return self.finish(super().distribution(rows))

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        inner = super().explain(schema, row)
        before = inner.probabilities if inner.uncalibrated is None else inner.uncalibrated
        answer = pd.Series(self.distribution(Rows(row))[0], before.index)
        return replace(inner, probabilities=answer, uncalibrated=before)


class Core(Fitted):
    """What a learner has learnt. It overrides the views that it has."""

    def text(self) -> str:
        """Gives Weka's text of the model, which is empty if the model does not run in Weka."""
        return ""

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        """Writes the model in one of ``show``'s formats. None leaves that to its outline."""
        return self.text() if format == "text" and extent.max_depth is None else None

    def outline(self, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
        """Gives the lines of text and pictures. They name the classes at these positions."""
        raise ModelError(PLAIN_ONLY)

    def trained_classes(self) -> Bools | bool:
        """Marks the classes that a picture names."""
        return True

    def importances(self, schema: Schema) -> dict[str, float]:
        """Gives each column's importance, by name. They sum to one, unless all are zero."""
        raise AttributeError("Only trees and bags of trees have feature_importances_.")

    def sizes(self) -> dict[str, float]:
        """Gives the measures that a study records, such as "leaves"."""
        return {}

    def columns_read(self, schema: Schema) -> set[str]:
        """Names the columns on which an answer may depend."""
        return set(schema.names)


class Shape(Core):
    """A core held as arrays, which shows, explains and exports without Java."""

    def shape(self) -> Fitted:
        return self

    def wekas_distribution(self, rows: Rows) -> Floats | None:
        """Repeats, to the last bit, the arithmetic of the Weka model that this was read from.

        It gives None if that cannot be done for this kind of model.
        """
        return None


@dataclass(frozen=True, eq=False)
class Ensemble(Shape):
    """The mean of its members' answers, as Weka's Bagging takes it."""

    members: tuple[Fitted, ...]

    def distribution(self, rows: Rows) -> Floats:
        total = np.asarray(sum(member.distribution(rows) for member in self.members))
        return self._mean(total, total.sum(axis=1, keepdims=True))

    def wekas_distribution(self, rows: Rows) -> Floats | None:
        total = np.zeros(1)
        for member in self.members:
            if not isinstance(member, Shape) or (own := member.wekas_distribution(rows)) is None:
                return None
            total = total + own
        # NumPy's sum adds in pairs, and Weka from left to right.
        return self._mean(total, total.cumsum(axis=1)[:, -1:])

    def _mean(self, total: Floats, row_sums: Floats) -> Floats:
        is_numeric = total.shape[1] == 1
        return total / (len(self.members) if is_numeric else np.where(row_sums == 0, 1, row_sums))

    @property
    def may_leave_unclassified(self) -> bool:
        return self.members[0].may_leave_unclassified

    def shape(self) -> "Ensemble":
        return Ensemble(tuple(member.shape() for member in self.members))

    def bagged(self) -> tuple[Fitted, ...]:
        return self.members

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        members = [member.explain(schema, row) for member in self.members]
        answer = self.distribution(Rows(row))[0]
        return mean_explanation(members, answer, cell_labels(schema, row.values[0]))

    def importances(self, schema: Schema) -> dict[str, float]:
        total = sum(column_importances(member, schema) for member in self.members)
        return shares_by_name(schema, np.asarray(total))

    def columns_read(self, schema: Schema) -> set[str]:
        read = (member.core.columns_read(member.core_schema(schema)) for member in self.members)
        return set().union(*read)


def column_importances(model: Fitted, schema: Schema) -> Floats:
    """A model that has none raises AttributeError, as scikit-learn expects."""
    try:
        shape = model.shape()
        by_name = shape.core.importances(shape.core_schema(schema))
    except NoShapeError as reason:
        raise AttributeError(f"This model has no feature_importances_: {reason}.") from None
    return np.array([by_name.get(name, 0.0) for name in schema.names])


def shares_by_name(schema: Schema, parts: Floats) -> dict[str, float]:
    """Scales the parts to sum to one. Zeros, as of a tree that is one leaf, stay zeros."""
    return dict(zip(schema.names, parts / (float(parts.sum()) or 1), strict=True))
