"""Figures of a study. Each draws on a Matplotlib axis, a new one by default, and returns it."""

from wekapet.plots.curves import reliability_diagram, roc_curves
from wekapet.plots.scores import cll_against_auc, cll_by_dataset, critical_difference
from wekapet.plots.surface import probability_surface

__all__ = [
    "cll_against_auc",
    "cll_by_dataset",
    "critical_difference",
    "probability_surface",
    "reliability_diagram",
    "roc_curves",
]
