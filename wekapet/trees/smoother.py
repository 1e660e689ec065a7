"""What every smoother is: a way from a tree and rows to probabilities."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.errors import ModelError
from wekapet.storable import Storable
from wekapet.trees import routing
from wekapet.trees.fitted_model import Fitted
from wekapet.trees.mean_answers import TrainingAnswers
from wekapet.trees.tree import Tree


class Smoother(Storable, BaseEstimator):  # type: ignore[misc]
    """The base of every way to turn a tree's class counts into probabilities.

    Subclass it and write ``estimates``. A row then gets the estimate of its leaf; with a missing
    value it goes down every branch in part, as in J48. As in scikit-learn, ``__init__`` only stores
    its parameters under their own names, so that a grid search can set them.

    See Also
    --------
    Tree : What ``estimates`` is given.
    ProbabilityTree : The estimator that takes a smoother.
    register : Lets a model with your smoother be saved.

    Examples
    --------
    >>> class AddK(Smoother):
    ...     def __init__(self, k=0.5):
    ...         self.k = k
    ...
    ...     def estimates(self, tree):
    ...         mass = tree.counts[tree.answering_node] + self.k
    ...         return mass / mass.sum(axis=1, keepdims=True)
    """

    sums_to_one: ClassVar[bool] = True

    def check(self) -> None:
        """Raise ValueError if a parameter is out of range. It is called before any work starts."""

    def estimates(self, tree: Tree) -> Floats:
        """What each node would answer if it were a leaf.

        Parameters
        ----------
        tree : Tree
            The grown tree. Its arrays are read-only.

        Returns
        -------
        ndarray of shape (nodes, classes)
            A distribution for every node, the inner and the empty ones too.
        """
        raise NotImplementedError

    def contributions(self, tree: Tree, values: Floats) -> tuple[Ints, Ints, Floats]:
        """Which nodes' estimates make up each row's answer. The default is J48's routing.

        Parameters
        ----------
        tree : Tree
            The grown tree.
        values : ndarray of shape (rows, columns)
            The rows, with a nominal value as its position and a missing one as NaN.

        Returns
        -------
        rows, nodes, weights : ndarray
            An entry for each node that a row reaches. A row's weights sum to one.
        """
        return routing.route(tree, values)

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        """The estimates, summed by the weights of ``contributions``.

        Parameters
        ----------
        tree : Tree
            The grown tree.
        estimates : ndarray of shape (nodes, classes)
            What ``estimates`` gave.
        values : ndarray of shape (rows, columns)
            The rows, as in ``contributions``.

        Returns
        -------
        ndarray of shape (rows, classes)
            The probabilities.
        """
        if type(self).contributions is Smoother.contributions:
            return routing.routed_sum(tree, estimates, values)
        rows, nodes, weights = self.contributions(tree, values)
        result = np.zeros((len(values), tree.n_classes))
        np.add.at(result, rows, weights[:, None] * estimates[nodes])
        return result


@dataclass(frozen=True, eq=False)
class SmoothedTree(Fitted):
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
    def mixes_leaves(self) -> bool:
        """Whether a whole row's answer may be other than its leaf's estimate."""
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
