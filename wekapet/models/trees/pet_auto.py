"""PET-Auto: one C4.4 tree, smoothed as cross-validation within its training rows suggests."""

import re
from collections.abc import Hashable

import numpy as np

from wekapet.data.dataset import Column, Dataset, Floats
from wekapet.jvm.fitted import Speed
from wekapet.jvm.j48 import choose_soft_routing
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.training import Training
from wekapet.models.in_weka.learners import J48
from wekapet.models.trees.probability_tree import TreeClassifier, grow, smoothed
from wekapet.shapes.fitted import Fitted
from wekapet.trees.smoothers.soft_routing import LEAST_WEIGHT, SoftRouting

# One step between ordered values counts as much as this part of a number's deviation.
_STEP_IN_DEVIATIONS = 0.2
_FIRST_NUMBER = re.compile(
    r"['\\]*(?:[(\[]|B(?=\d+of))?\s*(-inf|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)", re.I
)


class PETAuto(TreeClassifier):
    """C4.4's full tree, with good probabilities and nothing to tune.

    A row's answer mixes many leaves. For a tree to read, see ``PETSmall``.
    """

    def command_line(self) -> str:
        return self._scheme().command

    @staticmethod
    def _scheme() -> Scheme:
        return J48(unpruned=True, collapse=False)._scheme()

    def _sharing_key(self) -> Hashable:
        return self.command_line()

    def _learn(self, training: Training) -> Fitted:
        scheme, training = self._scheme(), training.labelled()
        scales, offsets = column_scales(training.table), column_offsets(training.table)
        # The search keeps none of its trees, so they need not be portable.
        speed: Speed = "stock" if training.speed == "stock" else "fastest"
        m, leak, spread, blur, power = choose_soft_routing(
            scheme, training, scales, offsets, LEAST_WEIGHT, speed
        )
        smoother = SoftRouting(
            m, leak, spread, blur, power, tuple(scales.tolist()), tuple(offsets.tolist())
        )
        return smoothed(grow(scheme, training), smoother, training)


def column_scales(table: Dataset) -> Floats:
    scales = np.ones(len(table.schema.columns))
    for at, column in enumerate(table.schema.columns):
        if column.is_nominal:
            scales[at] = is_ordered(column)
        elif (known := table.values[~np.isnan(table.values[:, at]), at]).size:
            scales[at] = _STEP_IN_DEVIATIONS * _deviation(known) or 1
    return scales


def column_offsets(table: Dataset) -> Floats:
    """Gives each numeric column half the usual gap between its distinct values."""
    offsets = np.zeros(len(table.schema.columns))
    for at, column in enumerate(table.schema.columns):
        if not column.is_nominal:
            gaps = np.diff(np.unique(table.values[~np.isnan(table.values[:, at]), at]))
            offsets[at] = np.median(gaps) / 2 if len(gaps) else 0
    return offsets


def _deviation(cells: Floats) -> float:
    """Gives the standard deviation of the middle 98%, so that no wild value blurs every split."""
    ranked = np.sort(cells)
    trim = len(ranked) // 100
    kept = ranked[trim : len(ranked) - trim]
    largest = float(np.abs(kept).max()) or 1
    return largest * float((kept / largest).std()) or float(ranked[-1] - ranked[0])


def is_ordered(column: Column) -> bool:
    """Whether its three or more values are numbers, or ranges such as Weka's bins, in order."""
    if len(column.values) < 3:
        return False
    starts = []
    for value in column.values:
        if (found := _FIRST_NUMBER.match(value)) is None:
            return False
        starts.append(float(found[1]))
    return starts in (sorted(starts), sorted(starts, reverse=True))
