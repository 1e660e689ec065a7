"""PET-Small: one tree that is small enough to read."""

from collections.abc import Hashable

from wekapet.errors import ModelError
from wekapet.models.core.training import Training
from wekapet.models.trees.pet_auto import is_ordered
from wekapet.models.trees.probability_tree import TreeClassifier
from wekapet.parameters import int_at_least
from wekapet.shapes.fitted import Fitted
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.trees.small.distilling import distil


class PETSmall(TreeClassifier):
    """One small tree, whose printed rules are the whole model.

    A forest labels altered copies of the training rows, and the tree learns from those and the real
    rows. The forest is then dropped. It needs no Java, and the same rows give the same tree.

    Parameters
    ----------
    max_leaves : int, default 32
        The most leaves that it may have. With more than about ten classes, raise this.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree")
    >>> model = wekapet.PETSmall(max_leaves=4).fit(X, y)
    >>> len(wekapet.show(model, "rules").splitlines())
    4
    """

    def __init__(self, max_leaves: int = 32) -> None:
        self.max_leaves = max_leaves

    def command_line(self) -> str:
        raise ModelError("PET-Small is grown in Python, so it has no Weka command line.")

    def _check(self) -> None:
        int_at_least(self, "max_leaves", 1)

    def _sharing_key(self) -> Hashable:
        return type(self).__name__, self.max_leaves

    def _learn(self, training: Training) -> Fitted:
        table = training.labelled().table
        ordered = [not column.is_nominal or is_ordered(column) for column in table.schema.columns]
        return SmoothedTree.of(*distil(table, ordered, int(self.max_leaves)))
