"""The base class of smoothers, which turn a tree's class counts into probabilities."""

from typing import ClassVar

import numpy as np
from sklearn.base import BaseEstimator

from wekapet.data.dataset import Floats, Ints
from wekapet.storable import Storable
from wekapet.trees import routing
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
