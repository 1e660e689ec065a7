"""Models that imitate the software of 2006 where it differed from today's."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.jvm import j48, sampling, schemes
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.training import Training
from wekapet.models.in_weka.learners import J48
from wekapet.models.trees.probability_tree import ProbabilityTree, TreeClassifier, grow
from wekapet.models.wrappers.bagging import Bagging
from wekapet.shapes.fitted import Fitted
from wekapet.shapes.smoothed_tree import SmoothedTree
from wekapet.trees.smoothers.leaves import Frequency, Laplace2006
from wekapet.trees.smoothers.ling_yan import LingYan
from wekapet.trees.smoothers.m_branch import MBranch


class Bagging2006(Bagging):
    """Bagging in which one random generator serves all members, and samples keep row order."""

    def _runs_in_weka(self) -> bool:
        return False

    def _samples(self, weights: Floats) -> list[Ints]:
        size = len(weights)
        draws = sampling.uniform(self.seed, size * self.n_estimators)
        sums = draws.reshape(self.n_estimators, size).cumsum(axis=1)
        positions = sums / (sums[:, -1:] / size)
        positions[:, -1] = size
        return list(np.ceil(positions).clip(1, size).astype(np.int32) - 1)


class PrunedMBranch2006(TreeClassifier):
    """A pruned tree with m-Branch smoothing along the path that each leaf had before pruning.

    When J48 raises a subtree it drops a node, and the printed figures still count that node.
    """

    def command_line(self) -> str:
        return J48().command_line()

    def _sharing_key(self) -> Hashable:
        return self.command_line()

    def _learn(self, training: Training) -> Fitted:
        commands = (J48(unpruned=flag).command_line() for flag in (False, True))
        pruned, grown = (grow(schemes.describe(command), training) for command in commands)
        origins = j48.nodes_before_pruning(training)
        counts = grown.counts.copy()
        counts[origins] = pruned.counts
        smoother = MBranch()
        return SmoothedTree(
            pruned, smoother, smoother.estimates(replace(grown, counts=counts))[origins]
        )


def as_published() -> dict[str, Classifier]:
    """Return the named models that differed in 2006. J48 always collapsed, so C4.4 has no -O."""
    pruned, unpruned = J48(), J48(unpruned=True)
    return {
        "C4.5-L": ProbabilityTree(pruned, Laplace2006()),
        "C4.5-M": PrunedMBranch2006(),
        "C4.5-B": Bagging2006(ProbabilityTree(pruned, Frequency())),
        "C4.5-L&B": Bagging2006(ProbabilityTree(pruned, Laplace2006())),
        "C4.4": ProbabilityTree(unpruned, Laplace2006()),
        "C4.4-M": ProbabilityTree(unpruned, MBranch()),
        "C4.4-LY": ProbabilityTree(unpruned, LingYan()),
        "C4.4-B": Bagging2006(ProbabilityTree(unpruned, Laplace2006())),
    }
