"""A tree grown by J48 or scikit-learn, with its probabilities estimated in Python."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from wekapet.data.asking import is_scikit_learns
from wekapet.errors import ModelError
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.versions.models import without_arrays
from wekapet.models.adapters import numeric_view
from wekapet.models.adapters.foreign import ForeignModel, adapted_classifier
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.training import Training
from wekapet.models.in_weka.learners import J48
from wekapet.models.in_weka.native import NativeClassifier
from wekapet.parameters import require
from wekapet.shapes.fitted import Fitted
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.trees.drawing.page import Extent, outlines_text
from wekapet.trees.smoothers.leaves import Laplace
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import Tree


def grow(scheme: Scheme, training: Training) -> Tree:
    return training.shared(("tree", scheme), lambda: training.native(scheme).tree())


def smoothed(tree: Tree, smoother: Smoother, training: Training) -> SmoothedTree:
    model = SmoothedTree.of(tree, smoother)
    # A study's models are never shown.
    return model if training.one_use else model.ready_to_show(training.labelled())


class TreeClassifier(Classifier):
    """A classifier whose fitted model is one smoothed tree."""

    model_: SmoothedTree

    def model_text(self) -> str:
        """The whole tree, with class counts and smoothed probabilities."""
        check_is_fitted(self)
        classes = list(range(len(self.schema_.classes)))
        return outlines_text([self.model_.outline(self.schema_, Extent(full=True), classes)])


class ProbabilityTree(TreeClassifier):
    """A decision tree whose probabilities come from a smoother.

    Parameters
    ----------
    tree : J48 or sklearn.tree.DecisionTreeClassifier, optional
        What grows the tree. The default is ``J48()``.
    smoothing : Smoother, optional
        What turns its counts into probabilities. The default is ``Laplace()``.

    Examples
    --------
    >>> import wekapet
    >>> full = wekapet.J48(unpruned=True, collapse=False)
    >>> model = wekapet.ProbabilityTree(full, smoothing=wekapet.MBranch())  # C4.4-M
    """

    def __init__(self, tree: Any = None, smoothing: Smoother | None = None) -> None:
        self.tree = tree
        self.smoothing = smoothing

    def command_line(self) -> str:
        scheme = self._scheme()
        if scheme is None:
            raise ModelError("This tree is grown by scikit-learn, so it has no Weka command line.")
        return scheme.command

    def _scheme(self) -> Scheme | None:
        tree = J48() if self.tree is None else self.tree
        if is_scikit_learns(tree, "tree", "DecisionTreeClassifier"):
            return None
        if isinstance(tree, NativeClassifier) and (jar := tree._jar()) is not None:
            raise ModelError(without_arrays("A smoother", jar))
        holds = isinstance(tree, NativeClassifier) and tree._scheme().is_j48
        require(self, "tree", holds, "a J48 or a scikit-learn DecisionTreeClassifier")
        scheme: Scheme = tree._scheme()
        return scheme.without_laplace

    def _smoother(self) -> Smoother:
        smoother = Laplace() if self.smoothing is None else self.smoothing
        require(self, "smoothing", isinstance(smoother, Smoother), "a smoother such as MBranch()")
        return smoother

    def _check(self) -> None:
        self._scheme()
        self._smoother().check()

    def _sharing_key(self) -> Hashable:
        scheme = self._scheme()
        return f"{type(self.tree)}{self.tree.get_params()}" if scheme is None else scheme.command

    @property
    def _sums_to_one(self) -> bool:
        return self._smoother().sums_to_one

    def _learn(self, training: Training) -> Fitted:
        scheme = self._scheme()
        if scheme is None:
            tree = training.shared(self._sharing_key(), lambda: self._grow_in_python(training))
        elif self.tree is not None and adapted_classifier(self.tree) is not self.tree:
            tree = self._grow_by_own_fit(training)
        else:
            tree = grow(scheme, training)
        return smoothed(tree, clone(self._smoother()), training)

    def _grow_by_own_fit(self, training: Training) -> Tree:
        table, grower = training.labelled().table, clone(self.tree)
        ForeignModel.fit(grower, "frame", table, as_series=True)
        if grower.schema_.columns != table.with_text_as_nominal().schema.columns:
            raise ModelError(
                f"{type(grower).__name__}.fit changes the columns, so its tree cannot be smoothed. "
                "Change them in a Pipeline, before the ProbabilityTree."
            )
        tree: Tree = grower.model_.tree()
        return tree

    def _grow_in_python(self, training: Training) -> Tree:
        table = training.labelled().table
        grower = clone(self.tree)
        if isinstance(grower.class_weight, dict):
            raise ModelError("Give weights as sample_weight, not as the tree's class_weight dict.")
        wide = numeric_view.one_hot(table)
        grower.fit(wide, table.labels.astype(np.intp), sample_weight=table.weights)
        return numeric_view.tree_of(grower, table.schema)
