"""The interface of every fitted model, and the trees and bags that any of them may hand out."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.errors import ModelError
from wekapet.storable import Storable
from wekapet.trees.smoothers.leaves import WekasAnswers
from wekapet.trees.smoothers.mean_answers import TrainingAnswers
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import Tree

if TYPE_CHECKING:
    from wekapet.trees.drawing.networks import Network
    from wekapet.trees.drawing.weka_graphs import DrawnTree


class NoShapeError(ModelError):
    """What a model has learnt cannot be read as arrays. The message is a clause that says why."""


class Fitted(Storable):
    """What a learner has learnt. A subclass is a dataclass, whose fields a model file holds."""

    def distribution(self, rows: Rows) -> Floats:
        """Predicts an array of (rows, declared classes), or (rows, 1) for a numeric target."""
        raise NotImplementedError

    @property
    def may_leave_unclassified(self) -> bool:
        """Whether a row of zeros is an answer, as it is from Weka, and not a fault."""
        return False

    def shape(self) -> "Fitted":
        """Gives the same model as arrays, for views, explanations and exports to read.

        It is a tree, a rule list or a linear model, perhaps in bags or behind preprocessing and
        calibration. It predicts without Java. Any other model raises NoShapeError.
        """
        raise NoShapeError(
            "it is not one of Weka's or wekapet's trees, rule lists or linear models"
        )

    def single_tree(self) -> "SmoothedTree | None":
        """Gives the model's tree if it is one tree whose answers a smoother makes from counts."""
        return None

    def bagged(self) -> "tuple[Fitted, ...]":
        """Gives the members of a bagged model. Any other model has none."""
        return ()

    def graph(self) -> "DrawnTree | Network | None":
        """Gives Weka's own drawing of the model, for a scheme that can draw itself."""
        return None

    def text(self) -> str:
        """Gives Weka's text of the model, which is empty if the model does not run in Weka."""
        return ""

    def inner_schema(self, schema: Schema) -> Schema:
        """Gives the columns that the learner saw, once any preprocessing had changed them."""
        return schema

    def inner_table(self, table: Dataset) -> Dataset:
        """Gives the rows as the learner sees them, after any preprocessing."""
        return table


@dataclass(frozen=True, eq=False)
class SmoothedTree(Fitted):
    """A tree with the probabilities that a smoother has estimated for each of its nodes."""

    tree: Tree
    smoother: Smoother
    estimates: Floats
    training_answers: TrainingAnswers | None = None

    @classmethod
    def of(cls, tree: Tree, smoother: Smoother) -> "SmoothedTree":
        estimates = np.asarray(smoother.estimates(tree), dtype=np.float64)
        method = f"{type(smoother).__name__}.estimates"
        if estimates.shape != tree.counts.shape:
            raise ModelError(
                f"{method} must give a row for each node and a column for each class, "
                f"{tree.counts.shape}; got the shape {estimates.shape}."
            )
        for node in tree.leaves[~np.isfinite(estimates[tree.leaves]).all(axis=1)]:
            raise ModelError(
                f"{method} gave {estimates[node].tolist()} for a leaf with the counts "
                f"{tree.counts[node].tolist()}. For empty leaves, see tree.answering_node."
            )
        return cls(tree, smoother, estimates)

    def distribution(self, rows: Rows) -> Floats:
        return self.smoother.predict(self.tree, self.estimates, rows.table.values)

    @property
    def may_leave_unclassified(self) -> bool:
        return isinstance(self.smoother, WekasAnswers)

    @property
    def mixes_leaves(self) -> bool:
        """Whether a row without missing values may get an answer other than its leaf's estimate."""
        own = type(self.smoother)
        return (
            own.contributions is not Smoother.contributions or own.predict is not Smoother.predict
        )

    def ready_to_show(self, training: Rows) -> Self:
        if not self.mixes_leaves:
            return self
        predict = partial(self.smoother.predict, self.tree, self.estimates)
        measured = TrainingAnswers.measure(self.tree, predict, training.table)
        return replace(self, training_answers=measured)

    def single_tree(self) -> "SmoothedTree":
        return self

    def shape(self) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class Ensemble(Fitted):
    """The mean of its members' answers, as Weka's Bagging takes it."""

    members: tuple[Fitted, ...]

    def distribution(self, rows: Rows) -> Floats:
        total = self.members[0].distribution(rows)
        for member in self.members[1:]:
            total += member.distribution(rows)
        if total.shape[1] == 1:  # The target is numeric.
            return total / len(self.members)
        sums = total.sum(axis=1, keepdims=True)
        normalised: Floats = total / np.where(sums == 0, 1, sums)
        return normalised

    @property
    def may_leave_unclassified(self) -> bool:
        return self.members[0].may_leave_unclassified

    def shape(self) -> "Ensemble":
        return Ensemble(tuple(member.shape() for member in self.members))

    def bagged(self) -> tuple[Fitted, ...]:
        return self.members
